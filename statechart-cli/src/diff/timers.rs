//! Hands the old chart's timers to the runtime's loader, and gives what it makes of them.

use super::{Pairing, Version};
use statechart_dsl::__private::chart::{Chart, StateId, Time, TransitionId};
use statechart_dsl::__private::plan::{Leaves, SavedTimer, saved_timers};
use statechart_runtime::__private::snapshot::{
    self, Claim, Does, Key, Saved, Status, Target, Units,
};
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

#[derive(Default)]
pub struct Timers {
    /// Each old timer, with the new one that goes on from it.
    pub pairs: BTreeMap<TransitionId, TransitionId>,
    pub fates: Vec<Fate>,
}

/// What loading does to one of the new chart's timers, where that is more than going on.
#[derive(Clone, serde::Serialize)]
pub struct Fate {
    pub state: String,
    pub timer: String,
    pub kind: FateKind,
    pub message: String,
}

#[derive(Clone, Copy, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FateKind {
    DueAtOnce,
    StartsAfresh,
    RunsAgain,
}

/// One timer, in the loader's terms. Its lengths are nanoseconds, or ticks taken for those.
struct Described {
    id: TransitionId,
    timer: snapshot::Timer,
    target: Option<StateId>,
    length: Option<Duration>,
}

/// The loader's tables are static, and a command ends soon.
fn describe(chart: &Chart, saved: SavedTimer, was: Vec<(&'static str, Option<u128>)>) -> Described {
    let transition = &chart[saved.transition];
    Described {
        id: saved.transition,
        timer: snapshot::Timer {
            state: 0,
            key: saved.key.leak(),
            trigger: transition.written.trigger.clone().leak(),
            was: was.leak(),
            target: saved.target.map(StateId::index),
            actions: saved.actions,
            guard: saved.guard,
            leaves: match saved.leaves {
                Leaves::Always => snapshot::Leaves::Always,
                Leaves::ByPop => snapshot::Leaves::ByPop,
                Leaves::NotAlways => snapshot::Leaves::NotAlways,
            },
            may_fail: saved.may_fail,
            is_stoppable: saved.is_stoppable,
            live_slot: 0,
            frozen_slot: 0,
        },
        target: saved.target,
        length: transition
            .trigger
            .time()
            .and_then(Time::literal)
            .and_then(Duration::of),
    }
}

fn by_state(Version { chart, .. }: Version) -> BTreeMap<StateId, Vec<Described>> {
    let mut former = BTreeMap::<_, Vec<_>>::new();
    for was in &chart.former.timers {
        former
            .entry(was.timer)
            .or_default()
            .push((&*was.key.clone().leak(), was.length));
    }
    let mut timers = BTreeMap::<_, Vec<_>>::new();
    for saved in saved_timers(chart) {
        let was = former.remove(&saved.transition).unwrap_or_default();
        timers
            .entry(chart[saved.transition].source)
            .or_default()
            .push(describe(chart, saved, was));
    }
    timers
}

impl Timers {
    pub fn new(pairing: &Pairing) -> Self {
        let (old, new) = (by_state(pairing.old), by_state(pairing.new));
        let mut timers = Self::default();
        let mut kept = BTreeSet::new();
        for (from, to) in pairing.states() {
            if let Some(new) = new.get(&to) {
                let old = old.get(&from).map_or(&[][..], Vec::as_slice);
                timers.load(pairing, old, new, kept.insert(to));
            }
        }
        timers
    }

    /// Loads one state's timers twice: as they have just started, and with each spent that can be.
    fn load(&mut self, pairing: &Pairing, old: &[Described], new: &[Described], is_reported: bool) {
        let tables: Vec<_> = new.iter().map(|new| new.timer.clone()).collect();
        let lengths: Vec<_> = new.iter().map(|new| new.length).collect();
        let can_be_spent = |old: &Described| {
            old.timer.is_stoppable || old.timer.outlives_firing(old.timer.may_fail, true)
        };
        let [running, spent] = [false, true].map(|spends| {
            let mut claims = vec![Claim::NONE; new.len()];
            for (order, old) in old.iter().enumerate() {
                let target = old.target.map(|state| pairing.state(state));
                let (ran, left) = match spends && can_be_spent(old) {
                    true => (old.length.filter(|_| !old.timer.is_stoppable), None),
                    false => (
                        old.length.and(Some(Duration::ZERO)),
                        old.length.or(Some(Duration::MAX)),
                    ),
                };
                let does = Some(Does {
                    target: match target {
                        None => Target::None,
                        Some(None) => Target::Gone,
                        Some(Some(state)) => Target::State(state.index()),
                    },
                    actions: old.timer.actions,
                    guard: old.timer.guard,
                });
                let key = Key::new(old.timer.key, &tables);
                snapshot::offer(
                    Saved {
                        state: 0,
                        key,
                        does,
                        ran,
                        left,
                    },
                    order,
                    &tables,
                    &lengths,
                    &mut claims,
                );
            }
            claims
        });
        let chart = pairing.new.chart;
        for (at, new) in new.iter().enumerate() {
            let earlier = running[at].order().map(|order| &old[order]);
            self.pairs.extend(earlier.map(|old| (old.id, new.id)));
            let mut note = |kind, message: String| {
                self.fates.extend(is_reported.then(|| Fate {
                    state: pairing.new.name(chart[new.id].source),
                    timer: chart[new.id].written.line(),
                    kind,
                    message,
                }));
            };
            let Some(earlier) = earlier else {
                note(FateKind::StartsAfresh, "starts afresh".to_owned());
                continue;
            };
            if (new.length.zip(earlier.length)).is_some_and(|(new, old)| new < old) {
                let message = "is shorter, so it is due at once if it has already run that long";
                note(FateKind::DueAtOnce, message.to_owned());
            }
            if spent[at]
                .order()
                .is_some_and(|order| can_be_spent(&old[order]))
            {
                match spent[at].status(at, &tables, new.length, true) {
                    Status::Running(_) => {
                        note(FateKind::RunsAgain, "runs again if it had fired".to_owned())
                    }
                    Status::Restarted => note(
                        FateKind::StartsAfresh,
                        "starts afresh if it was spent".to_owned(),
                    ),
                    Status::New | Status::Spent => {}
                }
            }
        }
    }
}

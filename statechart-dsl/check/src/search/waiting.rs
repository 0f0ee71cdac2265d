//! Where waiting surely leads, in a space that does not know how long any timer is.
//!
//! A timer that runs has its turn in the end, unless another stops it or starts it again. So it leads
//! to a goal if it does so from every state that the others can bring the machine to meanwhile, and
//! none that is due at the same instant can lead away again. Where Rust has a say in the others'
//! guards, it is enough that the way is open when Rust says no.

use super::{Search, Set, Side, Space, Steps, doomed};
use crate::model::{Cause, Mark, bounds, declinable};
use statechart_plan::{Cond, SlotId};

/// The most times that one timer is waited for on the way to a goal. Zones do better on a long way.
const MOST_ROUNDS: usize = 8;

/// What is the same for each timer that is waited for.
struct Way<'m> {
    arrival: Option<Mark>,
    doubts: &'m [Mark],
    /// The steps that do not have to be reckoned with: those that arrive, and those that Rust can decline.
    harmless: Vec<Mark>,
    /// The states from which no call can return.
    endless: Set,
    /// Timers, each with the states between calls where it is not running. Empty until the way is stuck without it.
    idle: Vec<(Cause, Set)>,
}

fn is_by_time(cause: Cause) -> bool {
    matches!(cause, Cause::Fire(_) | Cause::Lapse(_))
}

impl Search<'_> {
    /// The states from which calls and waiting lead to the goal, whatever the timers' lengths.
    pub(super) fn leading_in_time(
        &mut self,
        goal: Set,
        arrival: Option<Mark>,
        doubts: &[Mark],
    ) -> Set {
        let unfinished = self.unfinished();
        let mut leading = self.surely_leading_to(goal, false, doubts);
        if self.space.minus(unfinished, leading) == Set::EMPTY {
            return leading;
        }
        let side = Side::Possibly {
            timers_are_free: false,
        };
        let declined = declinable(self.chart).flat_map(|id| [Mark::Attempt(id), Mark::Take(id)]);
        let mut way = Way {
            arrival,
            doubts,
            harmless: declined.chain(arrival).collect(),
            endless: doomed(self, side),
            idle: Vec::new(),
        };
        let causes = self.model.moves.iter().map(|by| by.cause);
        let timers = Vec::from_iter(causes.filter(|&cause| is_by_time(cause)));
        // Other questions need this space too.
        let meter = *self.space.meter();
        let until = meter.used + meter.limit.saturating_sub(meter.used) / 3;
        let mut in_vain = 0;
        for &timer in timers.iter().cycle().take(MOST_ROUNDS * timers.len()) {
            if in_vain == timers.len() && way.idle.is_empty() {
                (way.idle, in_vain) = (self.idle(&timers), 0);
            }
            if in_vain == timers.len() || self.space.meter().used > until {
                break;
            }
            let waiting = self.waiting_for(timer, leading, &way);
            if self.space.minus(waiting, leading) == Set::EMPTY {
                in_vain += 1;
                continue;
            }
            let more = self.space.or(leading, waiting);
            (leading, in_vain) = (self.surely_leading_to(more, false, doubts), 0);
            if self.space.minus(unfinished, leading) == Set::EMPTY {
                break;
            }
        }
        leading
    }

    /// The states from which waiting until the timer has fired ends among those that are `leading`.
    fn waiting_for(&mut self, timer: Cause, leading: Set, way: &Way) -> Set {
        let (slot, reset) = match timer {
            Cause::Fire(slot) => (Some(slot), Mark::Winds(slot)),
            Cause::Lapse(stopwatch) => (None, Mark::Zeroes(stopwatch)),
            _ => unreachable!("nothing else is waited for"),
        };
        let (hasty, others_hasty) = (self.hasty(None), self.hasty(slot));
        let may_thaw = slot.is_some_and(|slot| self.may_thaw(slot));
        let meanwhile =
            |cause| cause != timer && (is_by_time(cause) || cause.goes_on_with_a_call());
        let at_once = |cause| meanwhile(cause) || may_thaw && cause == timer;
        let is_own = |cause| cause == timer;
        let (at_rest, space) = (self.at_rest(), &mut self.space);
        let reached = space.reached();

        let lost = space.minus(at_rest, leading);
        let lost = [hasty, way.endless]
            .into_iter()
            .fold(lost, |all, more| space.or(all, more));
        let firings = Steps {
            by: &is_own,
            with: &[],
            without: way.doubts,
        };
        // Gives the states that such steps can lead astray, and those where the timer leads to none of them.
        let despite = |space: &mut dyn Space, by: &dyn Fn(Cause) -> bool| {
            let steps = Steps {
                by,
                with: &[],
                without: &way.harmless,
            };
            let astray = space.leading_to(lost, &steps);
            let safe = space.minus(reached, astray);
            (astray, space.stepping_to(safe, &firings))
        };
        let (astray, mut helped) = despite(&mut **space, &at_once);
        if let Some(arrival) = way.arrival {
            let arriving = space.before(&Steps {
                with: &[arrival],
                ..firings
            });
            helped = space.or(helped, arriving);
        }
        // A timer that only starts with this firing is not due with it.
        for &(rival, idle) in &way.idle {
            let (_, more) = despite(&mut **space, &|cause| cause != rival && at_once(cause));
            let more = space.and(more, idle);
            helped = space.or(helped, more);
        }
        if space.minus(helped, leading) == Set::EMPTY {
            return Set::EMPTY;
        }

        let spoiling = space.stepping_to(
            astray,
            &Steps {
                by: &meanwhile,
                with: &[reset],
                without: &way.harmless,
            },
        );
        let spoilt = space.minus(at_rest, helped);
        let spoilt = [spoiling, others_hasty, way.endless]
            .into_iter()
            .fold(spoilt, |all, more| space.or(all, more));
        let ends = [&way.harmless[..], &[reset]].concat();
        let hindered = space.leading_to(
            spoilt,
            &Steps {
                by: &meanwhile,
                with: &[],
                without: &ends,
            },
        );
        space.minus(helped, hindered)
    }

    /// What is thawed may have no time left. Anything else that starts in the slot is not yet due.
    fn may_thaw(&self, slot: SlotId) -> bool {
        let mut timers = self.plan.layout.timers.values();
        timers.any(|timer| timer.live == slot && timer.frozen.is_some())
    }

    fn idle(&mut self, timers: &[Cause]) -> Vec<(Cause, Set)> {
        let (chart, layout, at_rest) = (self.chart, &self.plan.layout, self.at_rest());
        let idle = |&cause: &Cause| {
            let Cause::Fire(slot) = cause else {
                return None;
            };
            let own = layout.timers.iter().filter(|(_, timer)| timer.live == slot);
            let may_be_zero = own.clone().any(|(&id, _)| bounds(chart, id).least == 0);
            if may_be_zero || self.may_thaw(slot) {
                return None;
            }
            let runs = Cond::any(own.map(|(&id, _)| layout.active(chart, chart[id].source)));
            let is_idle = self.model.variables.test(&runs.negated());
            let idle = self.space.filter(at_rest, &is_idle);
            (idle != Set::EMPTY).then_some((cause, idle))
        };
        timers.iter().filter_map(idle).collect()
    }

    /// The states between calls where a timer of no length may keep time from passing.
    fn hasty(&mut self, except: Option<SlotId>) -> Set {
        let (chart, layout) = (self.chart, &self.plan.layout);
        let zeros = layout.timers.iter().filter(|&(&id, timer)| {
            Some(timer.live) != except && bounds(chart, id).most == Some(0)
        });
        let running = Cond::any(zeros.map(|(&id, _)| layout.active(chart, chart[id].source)));
        let at_rest = self.at_rest();
        self.space
            .filter(at_rest, &self.model.variables.test(&running))
    }
}

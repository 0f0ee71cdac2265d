//! Follows a run on the interpreter, and plans again from wherever that really goes.
//!
//! This is for a model of the whole chart that lets any timer fire.

use super::calls::{Call, set_line};
use crate::model::{Cause, Mark, Values};
use crate::search::{Goal, Search};
use statechart_chart::Chart;
use statechart_interpret::{Notice, Outcome, Report, Session, Setting, format_time, time_name};
use statechart_plan::{Plan, SlotId};
use statechart_syntax::units::SECOND;

const MOST_REPLANS: usize = 12;
/// Timers outside a cone cost a search nothing, but the interpreter has to fire each.
const MOST_FIRINGS: usize = 100_000;

/// A script so far, and the machine that has run it.
#[derive(Clone)]
pub struct Replay {
    pub(super) session: Session,
    pub lines: Vec<String>,
    /// The states entered and the transitions taken, since this was last emptied.
    pub seen: Vec<Mark>,
}

pub fn takes(marks: impl Iterator<Item = Mark>) -> Vec<Mark> {
    marks.filter(|mark| matches!(mark, Mark::Take(_))).collect()
}

fn marks_in(report: &Report) -> impl Iterator<Item = Mark> {
    report.notices.iter().filter_map(|notice| match notice {
        Notice::Step(statechart_plan::Step::Enter(state), _) => Some(Mark::Enter(*state)),
        Notice::Step(statechart_plan::Step::Take(transition, _), _) => {
            Some(Mark::Take(*transition))
        }
        _ => None,
    })
}

impl Replay {
    fn start(chart: &Chart, plan: &Plan) -> Self {
        let (mut session, report) = Session::start(chart, plan);
        session.most_firings = MOST_FIRINGS;
        Self {
            session,
            lines: Vec::new(),
            seen: marks_in(&report).collect(),
        }
    }

    /// `None` if a line is refused.
    pub fn of(chart: &Chart, plan: &Plan, lines: &[String]) -> Option<Self> {
        let mut replay = Self::start(chart, plan);
        for line in lines {
            replay.say(chart, plan, line.clone())?;
        }
        Some(replay)
    }

    #[cfg(feature = "tools")]
    pub fn is_in(&self, chart: &Chart, plan: &Plan, state: statechart_chart::StateId) -> bool {
        self.session.machine.is_in(chart, plan, state)
    }

    pub(super) fn say(
        &mut self,
        chart: &Chart,
        plan: &Plan,
        line: String,
    ) -> Option<Option<Report>> {
        let report = self.session.run_line(chart, plan, &line).ok()?;
        self.lines.push(line);
        self.seen.extend(report.iter().flat_map(marks_in));
        Some(report)
    }
}

impl Search<'_> {
    pub fn start(&self) -> Replay {
        Replay::start(self.chart, self.plan)
    }

    pub fn position(&self, replay: &Replay) -> Values {
        self.model.variables.values_of(&replay.session.machine)
    }

    /// Goes on from `replay` until the interpreter really meets the goal.
    pub fn pursue(&mut self, replay: &Replay, goal: Goal) -> Option<Replay> {
        if matches!(goal, Goal::Marks(marks) if replay.seen.iter().any(|it| marks.contains(it))) {
            return Some(replay.clone());
        }
        // A computed time that is left set may later fire before the timer that is wanted.
        let is_computed = |setting: &Setting| matches!(setting, Setting::Time(_));
        let ways = 1 + usize::from(replay.session.vocabulary.settings.values().any(is_computed));
        [false, true]
            .into_iter()
            .take(ways)
            .find_map(|unsets_times| {
                let mut replay = replay.clone();
                for _ in 0..MOST_REPLANS {
                    let before = replay.session.machine.clone();
                    let calls = self.calls_to(&self.position(&replay), goal, usize::MAX)?;
                    if self.follow(&mut replay, &calls, goal, unsets_times)? {
                        return Some(replay);
                    } else if replay.session.machine == before {
                        break;
                    }
                }
                None
            })
    }

    /// Whether the goal was met; if not, the machine left the plan. `None` if a line was refused,
    /// or the machine was stopped on the way.
    fn follow(
        &self,
        replay: &mut Replay,
        calls: &[Call],
        goal: Goal,
        unsets_times: bool,
    ) -> Option<bool> {
        for (at, call) in calls.iter().enumerate() {
            let mut is_as_planned = self.prepare(replay, call)?;
            let line = match call.cause {
                Cause::Lapse(stopwatch) => {
                    let number = self.model.variables.numbers.get(stopwatch)?;
                    let due = number.start_of(number.band_in(call.end()));
                    let left = due - replay.session.machine.numbers[stopwatch.index()];
                    format!("advance {}", format_time(self.chart, left.try_into().ok()?))
                }
                Cause::Fire(slot) => {
                    let left = self.time_left(replay, slot, unsets_times)?;
                    is_as_planned &=
                        replay.session.machine.next_timer(self.plan) == Some((left, slot));
                    format!("advance {}", format_time(self.chart, left))
                }
                _ => self.line(call)?,
            };
            let report = replay.say(self.chart, self.plan, line)??;

            let position = self.position(replay);
            let is_stopped = report.reply == Ok(Outcome::Livelock);
            let is_met = match goal {
                Goal::Set(set) => self.space.contains(set, &position) && !is_stopped,
                Goal::Marks(marks) => marks_in(&report).any(|it| marks.contains(&it)),
            };
            if is_met {
                return Some(true);
            } else if at + 1 == calls.len() {
                let begins_right = takes(marks_in(&report)).starts_with(&takes(call.marks()));
                let is_met = !self.is_visible(goal, call) && is_as_planned && begins_right;
                return (is_met || !is_stopped).then_some(is_met);
            } else if is_stopped {
                return None;
            } else if position != *call.end() {
                return Some(false);
            }
        }
        Some(true)
    }

    /// Sets what the call assumes and the replay lacks. Says whether that is one thing of each name.
    pub(super) fn prepare(&self, replay: &mut Replay, call: &Call) -> Option<bool> {
        let (settings, agree) = self.settings(call);
        for (name, setting) in settings {
            if replay.session.vocabulary.settings.get(&name) != Some(&setting) {
                replay.say(self.chart, self.plan, set_line(&name, setting))?;
            }
        }
        self.give_values(replay, call)?;
        Some(agree)
    }

    /// Whether the interpreter can show that the goal, which `last` ends in, is met.
    pub(super) fn is_visible(&self, goal: Goal, last: &Call) -> bool {
        match goal {
            Goal::Set(_) => self.model.at_rest.holds(last.end()),
            Goal::Marks(marks) => marks
                .iter()
                .all(|it| matches!(it, Mark::Enter(_) | Mark::Take(_))),
        }
    }

    /// Gives the slot a time first, if its own is computed and not yet set.
    fn time_left(&self, replay: &mut Replay, slot: SlotId, unsets_times: bool) -> Option<u128> {
        let countdown = replay.session.machine.timers[slot.index()];
        if countdown.left.is_none() {
            let name = time_name(self.chart[countdown.timer?].trigger.time()?)?;
            let nearest = replay
                .session
                .machine
                .next_timer(self.plan)
                .map_or(u128::MAX, |it| it.0);
            let time = format_time(self.chart, self.some_time().min(nearest / 2).max(1));
            replay.say(self.chart, self.plan, format!("set {name} {time}"))?;
            if unsets_times {
                replay.say(self.chart, self.plan, format!("set {name} never"))?;
            }
        }
        replay.session.machine.timers[slot.index()].left
    }

    pub(super) fn some_time(&self) -> u128 {
        self.chart.clock.map_or(SECOND, u128::from)
    }
}

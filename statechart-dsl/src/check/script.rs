//! Takes a goal in a space and gives a script that gets there.
//!
//! The model lets any timer fire and any guard change between microsteps, and a script cannot. So
//! each script is tried on the interpreter, and planned again from wherever that really goes.

use super::lines::set_line;
use super::model::{Cause, InputKind, Mark, Values};
use super::search::Search;
use super::space::{Goal, Step};

use crate::interpret::{Notice, Outcome, Report, Session, Setting, format_time, time_name};
use crate::lean::{SortedMap, SortedSet};
use crate::plan::{self, SlotId};

const MOST_REPLANS: usize = 12;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Script {
    pub lines: Vec<String>,
    /// Why the lines do not bring the run about, if they do not.
    pub obstacle: Option<&'static str>,
}

/// The microsteps of one call. Those of a run's last may stop short of its end.
pub struct Call {
    pub(super) cause: Cause,
    pub(super) from: Values,
    pub steps: Vec<Step>,
}

/// A script so far, and the machine that has run it.
#[derive(Clone)]
pub struct Replay {
    session: Session,
    pub lines: Vec<String>,
    /// The states entered and the transitions taken, since this was last emptied.
    pub seen: Vec<Mark>,
}

impl Call {
    /// Whether the transitions that it takes are the first among `seen`.
    fn begins(&self, seen: &[Mark]) -> bool {
        let mut own = Vec::new();
        for step in &self.steps {
            own.extend_from_slice(&step.marks);
        }
        takes(seen).starts_with(&takes(&own))
    }

    fn inputs(&self) -> Vec<(usize, u32)> {
        let mut inputs = Vec::new();
        for step in &self.steps {
            inputs.extend_from_slice(&step.inputs);
        }
        inputs
    }

    fn end(&self) -> &Values {
        match self.steps.last() {
            Some(step) => &step.to,
            None => &self.from,
        }
    }
}

fn takes(marks: &[Mark]) -> Vec<Mark> {
    let mut takes = Vec::new();
    for &mark in marks {
        if matches!(mark, Mark::Take(_)) {
            takes.push(mark);
        }
    }
    takes
}

fn marks_in(report: &Report) -> Vec<Mark> {
    let mut marks = Vec::new();
    for notice in &report.notices {
        match notice {
            Notice::Step(plan::Step::Enter(state), _) => marks.push(Mark::Enter(*state)),
            Notice::Step(plan::Step::Take(transition, _), _) => marks.push(Mark::Take(*transition)),
            _ => {}
        }
    }
    marks
}

fn has_any(seen: &[Mark], wanted: &SortedSet<Mark>) -> bool {
    seen.iter().any(|mark| wanted.contains(mark))
}

impl Search<'_> {
    /// A shortest run to the goal, and the state where the model's run ends.
    pub fn witness(&mut self, goal: Goal, longest: usize) -> Option<(Script, Values)> {
        self.ask_aside(|search| search.find_witness(goal, longest))
    }

    fn find_witness(&mut self, goal: Goal, longest: usize) -> Option<(Script, Values)> {
        let calls = self.calls_to(&self.model.unstarted(), goal, longest)?;
        let end = calls.last()?.end().clone();
        let forced = |lines| Script {
            lines,
            obstacle: None,
        };
        let obstacle = self.likely_obstacle(&calls);
        if obstacle.is_none() && calls.iter().all(|call| self.settings(call).0.is_empty()) {
            // Nothing but events, so there is nothing that could go another way.
            return Some((forced(self.as_planned(&calls)), end));
        }
        let started = self.start();
        if let [only] = &calls[..]
            && !self.is_visible(goal, only)
            && only.begins(&started.seen)
            && self.is_plain_start(only)
        {
            return Some((forced(Vec::new()), end));
        }
        if let Some(replay) = self.pursue(&started, goal) {
            let end = self.position(&replay);
            return Some((forced(replay.lines), end));
        }
        let script = Script {
            lines: self.as_planned(&calls),
            obstacle: obstacle.or(Some("its guards would have to change within a step")),
        };
        Some((script, end))
    }

    pub fn start(&self) -> Replay {
        let (session, report) = Session::start(self.chart, self.plan);
        Replay {
            session,
            lines: Vec::new(),
            seen: marks_in(&report),
        }
    }

    pub fn position(&self, replay: &Replay) -> Values {
        self.model.variables.values_of(&replay.session.machine)
    }

    /// Goes on from `replay` until the interpreter really meets the goal.
    pub fn pursue(&mut self, replay: &Replay, goal: Goal) -> Option<Replay> {
        if matches!(goal, Goal::Marks(marks) if has_any(&replay.seen, marks)) {
            return Some(replay.clone());
        }
        if let Some(further) = self.replan(replay.clone(), goal, false) {
            return Some(further);
        }
        // A computed time that is left set may later fire before the timer that is wanted.
        for (_, setting) in &replay.session.vocabulary.settings {
            if matches!(setting, Setting::Time(_)) {
                return self.replan(replay.clone(), goal, true);
            }
        }
        None
    }

    fn replan(&mut self, mut replay: Replay, goal: Goal, unsets_times: bool) -> Option<Replay> {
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
    }

    /// `None` if there is no run, or none within `longest` microsteps.
    pub fn calls_to(&mut self, from: &[u32], goal: Goal, longest: usize) -> Option<Vec<Call>> {
        let path = self.space.path(from, goal)?;
        if path.len() > longest {
            return None;
        }
        let mut hops: Vec<Hop> = Vec::new();
        for at in 1..path.len() {
            hops.push((&path[at - 1], Some(&path[at]), None));
        }
        if let Goal::Marks(marks) = goal {
            let last = path.last()?;
            hops.push((last, None, Some(self.space.mark_from(last, marks)?)));
        }
        let (mut calls, mut start) = (Vec::new(), 0);
        for end in 1..hops.len() + 1 {
            if end == hops.len() || self.model.at_rest.holds(hops[end].0) {
                calls.push(self.agreeing_call(&hops[start..end])?);
                start = end;
            }
        }
        Some(calls)
    }

    /// An early microstep may have settled a guard that only a later one cares about.
    fn agreeing_call(&mut self, hops: &[Hop]) -> Option<Call> {
        let first_try = self.call(hops, Vec::new())?;
        if self.settings(&first_try).1 {
            return Some(first_try);
        }
        let mut wished = Vec::new();
        for &(input, value) in &first_try.inputs() {
            if value == 1 && self.is_settable(input) {
                wished.push((input, value));
            }
        }
        self.call(hops, wished)
    }

    fn call(&mut self, hops: &[Hop], mut wished: Vec<(usize, u32)>) -> Option<Call> {
        let mut steps = Vec::new();
        for (from, to, mark) in hops {
            let step = self.space.step(from, *to, mark.as_slice(), &wished)?;
            for &(input, value) in &step.inputs {
                if self.is_settable(input) && wished.iter().all(|it| it.0 != input) {
                    wished.push((input, value));
                }
            }
            steps.push(step);
        }
        let cause = self.model.moves[steps.first()?.by].cause;
        Some(Call {
            cause,
            from: hops[0].0.clone(),
            steps,
        })
    }

    fn is_settable(&self, input: usize) -> bool {
        matches!(
            self.model.inputs[input].kind,
            InputKind::Guard(_) | InputKind::Failure(_)
        )
    }

    /// What the call assumes, and whether that is one thing of each name.
    pub(super) fn settings(&self, call: &Call) -> (SortedMap<String, Setting>, bool) {
        let (mut settings, mut agree) = (SortedMap::new(), true);
        for &(input, value) in &call.inputs() {
            let (names, setting) = match &self.model.inputs[input].kind {
                InputKind::Guard(names) => (&names[..], Setting::Guard(value == 1)),
                InputKind::Failure(name) => {
                    (std::slice::from_ref(name), Setting::Fails(value == 1))
                }
                _ => continue,
            };
            for name in names {
                agree &= *settings.get_or_insert(name.clone(), setting) == setting;
            }
        }
        (settings, agree)
    }

    fn is_plain_start(&self, start: &Call) -> bool {
        let (settings, agree) = self.settings(start);
        agree
            && settings
                .iter()
                .all(|(_, it)| matches!(it, Setting::Guard(false) | Setting::Fails(false)))
    }

    fn likely_obstacle(&self, calls: &[Call]) -> Option<&'static str> {
        let (mut agree, mut fires, mut takes_kept, mut matches_pattern) =
            (true, false, false, false);
        for call in calls {
            agree &= self.settings(call).1;
            for step in &call.steps {
                let cause = self.model.moves[step.by].cause;
                fires |= matches!(cause, Cause::Fire(_));
                takes_kept |= cause == Cause::Kept;
                for &(input, _) in &step.inputs {
                    matches_pattern |=
                        matches!(self.model.inputs[input].kind, InputKind::Pattern(_));
                }
            }
        }
        if !agree {
            Some("a guard or action would have to answer differently within one step")
        } else if !self.is_plain_start(&calls[0]) {
            Some("a guard would have to hold, or an action fail, while the machine starts")
        } else if fires {
            Some("its timers would have to fire in an order that their lengths rule out")
        } else if takes_kept {
            Some("its deferred events would have to come in another order or number")
        } else if matches_pattern {
            Some("a payload would have to match patterns as no payload in a script does")
        } else {
            None
        }
    }

    /// Whether the goal was met; if not, the machine left the plan. `None` if a line was refused.
    fn follow(
        &self,
        replay: &mut Replay,
        calls: &[Call],
        goal: Goal,
        unsets_times: bool,
    ) -> Option<bool> {
        for (at, call) in calls.iter().enumerate() {
            let (settings, mut is_as_planned) = self.settings(call);
            for (name, setting) in &settings {
                if replay.session.vocabulary.settings.get(name) != Some(setting) {
                    self.say(replay, set_line(name, *setting))?;
                }
            }
            let line = match call.cause {
                Cause::Fire(slot) => {
                    let left = self.time_left(replay, slot, unsets_times)?;
                    is_as_planned &=
                        replay.session.machine.next_timer(self.plan) == Some((left, slot));
                    format!("advance {}", format_time(self.chart, left))
                }
                _ => self.line(call)?,
            };
            let report = self.say(replay, line)??;
            let seen = marks_in(&report);
            replay.seen.extend_from_slice(&seen);

            let position = self.position(replay);
            let is_stopped = report.reply == Ok(Outcome::Livelock);
            let is_met = match goal {
                Goal::Set(set) => self.space.contains(set, &position) && !is_stopped,
                Goal::Marks(marks) => has_any(&seen, marks),
            };
            if is_met {
                return Some(true);
            } else if at + 1 == calls.len() {
                return Some(!self.is_visible(goal, call) && is_as_planned && call.begins(&seen));
            } else if position != *call.end() {
                return Some(false);
            }
        }
        Some(true)
    }

    /// Whether the interpreter can show that the goal, which `last` ends in, is met.
    fn is_visible(&self, goal: Goal, last: &Call) -> bool {
        match goal {
            Goal::Set(_) => self.model.at_rest.holds(last.end()),
            Goal::Marks(marks) => marks
                .iter()
                .all(|it| matches!(it, Mark::Enter(_) | Mark::Take(_))),
        }
    }

    fn say(&self, replay: &mut Replay, line: String) -> Option<Option<Report>> {
        let report = replay.session.run_line(self.chart, self.plan, &line).ok()?;
        replay.lines.push(line);
        Some(report)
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
            self.say(replay, format!("set {name} {time}"))?;
            if unsets_times {
                self.say(replay, format!("set {name} never"))?;
            }
        }
        replay.session.machine.timers[slot.index()].left
    }
}

/// A microstep to find: from where, to where, and with what mark.
type Hop<'a> = (&'a Values, Option<&'a [u32]>, Option<Mark>);

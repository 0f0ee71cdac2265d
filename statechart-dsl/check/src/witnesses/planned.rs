//! Writes a run down as it was planned, and tries whether the interpreter takes it.

use super::calls::{Call, set_line};
use super::replay::{Replay, takes};
use crate::model::{ALARM, Cause, Mark, length};
use crate::search::Search;
use rustc_hash::FxHashMap;
use statechart_chart::TransitionId;
use statechart_interpret::{Setting, format_time, time_name};
use statechart_plan::SlotId;

/// A line of a script. Waits that follow each other are one line.
enum Line {
    Advance(u128),
    Other(String),
}

impl Search<'_> {
    pub(super) fn as_planned(&self, calls: &[Call]) -> Vec<String> {
        let mut lines = Vec::new();
        let mut current = FxHashMap::default();
        let mut values = FxHashMap::default();
        for call in calls {
            for (name, setting) in self.settings(call).0 {
                let is_unset = matches!(setting, Setting::Guard(false) | Setting::Fails(false));
                let old = current.insert(name.clone(), setting);
                if old.map_or(!is_unset, |old| old != setting) {
                    lines.push(Line::Other(set_line(&name, setting)));
                }
            }
            for given in self.givens(call) {
                if given.differs_from(values.get(given.name)) {
                    lines.push(Line::Other(given.line()));
                    values.insert(given.name, given.value);
                }
            }
            lines.extend(self.line(call).map(Line::Other));
            self.advance(call, &mut lines);
        }
        let spell = |line| match line {
            Line::Advance(time) => format!("advance {}", format_time(self.chart, time)),
            Line::Other(line) => line,
        };
        lines.into_iter().map(spell).collect()
    }

    /// Where time is not followed, a timer gets its whole time.
    fn advance(&self, call: &Call, lines: &mut Vec<Line>) {
        let chart = self.chart;
        let fired = self.fired(call);
        let whole_time = |&timer| length(chart, timer).unwrap_or(self.some_time());
        let Some(time) = call
            .wait
            .or(fired.first().map(whole_time))
            .or(self.lapse(call))
        else {
            return;
        };
        // The time goes to the timers that run now, and not to those that start later.
        let computed = fired
            .iter()
            .filter_map(|&it| time_name(chart[it].trigger.time()?));
        for name in computed {
            let amounts = [format_time(chart, time), "never".to_owned()];
            lines.extend(amounts.map(|amount| Line::Other(format!("set {name} {amount}"))));
        }
        let longest = chart.clock.map_or(u64::MAX, |_| u32::MAX.into());
        match lines.last_mut() {
            Some(Line::Advance(earlier)) if *earlier + time <= longest.into() => *earlier += time,
            _ if time == 0 && fired.is_empty() && self.model.at_rest.holds(call.end()) => {}
            _ => lines.push(Line::Advance(time)),
        }
    }

    fn lapse(&self, call: &Call) -> Option<u128> {
        let Cause::Lapse(stopwatch) = call.cause else {
            return None;
        };
        let number = self.model.variables.numbers.get(stopwatch)?;
        Some(number.length_of(number.band_in(&call.from)))
    }

    fn fired(&self, call: &Call) -> Vec<TransitionId> {
        let befores = [&call.from]
            .into_iter()
            .chain(call.steps.iter().map(|it| &it.to));
        let fired = call.steps.iter().zip(befores).filter_map(|(step, before)| {
            let slot = match self.model.moves[step.by].cause {
                Cause::Fire(slot) => slot,
                Cause::Due(clock) => self.model.clocks.slot(clock)?,
                _ => return None,
            };
            self.timer_in(slot, before)
        });
        fired.collect()
    }

    fn timer_in(&self, slot: SlotId, values: &[u32]) -> Option<TransitionId> {
        let sharers = self
            .plan
            .layout
            .timers
            .iter()
            .filter(|it| it.1.live == slot);
        let is_active =
            |&timer: &TransitionId| self.is_active(self.chart[timer].source).holds(values);
        sharers.map(|it| *it.0).find(is_active)
    }

    /// A run that ends as the alarm rings stops one tick short, where the condition still holds.
    pub(super) fn stop_before_alarm(&self, calls: &mut [Call]) {
        let is_alarm = |by: usize| self.model.moves[by].cause == Cause::Due(ALARM);
        if let Some(last) = calls.last_mut()
            && last.steps.last().is_some_and(|it| is_alarm(it.by))
        {
            last.wait = last.wait.map(|it| it.saturating_sub(1));
        }
    }

    /// The transitions that the interpreter took, of those that the model follows.
    pub(super) fn followed(&self, replay: &Replay) -> Vec<Mark> {
        let cone = self.model.cone.as_ref();
        let is_followed = |mark: &Mark| matches!(mark, Mark::Take(id) if cone.is_none_or(|it| it.transitions.contains(id)));
        replay.seen.iter().copied().filter(is_followed).collect()
    }

    /// Whether the interpreter took the transitions of the calls, and no others that the model
    /// follows, and left its vars as they do. A run that stops within a call need only begin so.
    pub(super) fn went_as_planned(&self, replay: &Replay, calls: &[Call]) -> bool {
        let taken = self.followed(replay);
        let planned = takes(calls.iter().flat_map(Call::marks));
        let is_whole = calls
            .last()
            .is_some_and(|it| self.model.at_rest.holds(it.end()));
        let end = calls.last().map_or(&[][..], |it| it.end());
        let has_values = || {
            self.model.variables.numbers.iter().all(|(var, number)| {
                number.band_of(replay.session.machine.numbers[var.index()]) == number.band_in(end)
            })
        };
        taken.starts_with(&planned) && (!is_whole || taken.len() == planned.len() && has_values())
    }
}

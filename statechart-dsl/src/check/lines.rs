//! Takes the calls of a run and gives the lines of a script that spell them.

use super::model::{Cause, InputKind, SIGNAL};
use super::script::Call;
use super::search::Search;
use crate::chart::{Signal, Time};
use crate::interpret::{Setting, format_time, time_name};
use crate::lean::{Container, SortedMap};
use crate::units::SECOND;

impl Search<'_> {
    pub(super) fn some_time(&self) -> u128 {
        self.chart.clock.map_or(SECOND, u128::from)
    }

    /// The line that begins the call, unless a timer or `start` does.
    pub(super) fn line(&self, call: &Call) -> Option<String> {
        match call.cause {
            Cause::Poll => return Some("poll".to_owned()),
            Cause::Hook(hook) => return Some(self.chart[hook].name.text.clone()),
            Cause::Send => {}
            _ => return None,
        }
        let inputs = &call.steps[0].inputs;
        let signal = inputs.iter().find(|it| it.0 == SIGNAL)?.1;
        let Signal::Event(event) = self.model.signals[signal as usize] else {
            return None;
        };
        let event = &self.chart[event];
        let is_awkward = |c: char| "#({\"".contains(c) || c.is_whitespace() || c.is_control();
        let name = if event.label.chars().any(is_awkward) {
            &event.name.text
        } else {
            &event.label
        };
        for &(input, value) in inputs {
            if let (InputKind::Pattern(payload), 1) = (&self.model.inputs[input].kind, value) {
                let space = if payload.starts_with('{') { " " } else { "" };
                return Some(format!("send {name}{space}{payload}"));
            }
        }
        Some(format!("send {name}"))
    }

    /// The run word for word, with each timer's whole time.
    pub(super) fn as_planned(&self, calls: &[Call]) -> Vec<String> {
        let mut lines = Vec::new();
        let mut current = SortedMap::new();
        for call in calls {
            for &(ref name, setting) in &self.settings(call).0 {
                let is_new = match current.insert(name.clone(), setting) {
                    Some(old) => old != setting,
                    None => !matches!(setting, Setting::Guard(false) | Setting::Fails(false)),
                };
                if is_new {
                    lines.push(set_line(name, setting));
                }
            }
            let Some(time) = self.fired(call) else {
                lines.add_all(self.line(call));
                continue;
            };
            let amount = format_time(
                self.chart,
                match time {
                    Time::Ticks(ticks) => u128::from(*ticks),
                    Time::Duration(duration) => duration.as_nanos(),
                    Time::Call(_) | Time::Value(_) => self.some_time(),
                },
            );
            if let Some(name) = time_name(time) {
                lines.push(format!("set {name} {amount}"));
            }
            lines.push(format!("advance {amount}"));
        }
        lines
    }

    /// The time of the timer that begins the call, if one does.
    fn fired(&self, call: &Call) -> Option<&Time> {
        let Cause::Fire(slot) = call.cause else {
            return None;
        };
        for &(timer, slots) in &self.plan.layout.timers {
            let timer = &self.chart[timer];
            if slots.live == slot && self.is_active(timer.source).holds(&call.from) {
                return timer.trigger.time();
            }
        }
        None
    }
}

pub(super) fn set_line(name: &str, setting: Setting) -> String {
    let value = match setting {
        Setting::Guard(true) => "true",
        Setting::Guard(false) => "false",
        Setting::Fails(true) => "fail",
        Setting::Fails(false) => "ok",
        Setting::Time(_) => "never",
    };
    format!("set {name} {value}")
}

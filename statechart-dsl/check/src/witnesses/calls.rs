//! Groups the microsteps of a run into calls, and words each as a script would.

use crate::model::{Cause, InputKind, Mark, SIGNAL, Values};
use crate::search::{Goal, Hop, Search, Step};
use rustc_hash::{FxHashMap, FxHashSet};
use statechart_chart::Signal;
use statechart_interpret::Setting;
use std::collections::BTreeMap;

/// The microsteps of one call. Those of a run's last may stop short of its end.
pub struct Call {
    pub cause: Cause,
    pub from: Values,
    pub steps: Vec<Step>,
    /// The time that an `advance` lets pass, where any clock counts it.
    pub wait: Option<u128>,
}

impl Call {
    pub fn marks(&self) -> impl Iterator<Item = Mark> {
        self.steps
            .iter()
            .flat_map(|step| step.marks.iter().copied())
    }

    pub fn end(&self) -> &Values {
        self.steps.last().map_or(&self.from, |step| &step.to)
    }
}

impl Search<'_> {
    /// `None` if there is no run, or none within `longest` microsteps.
    pub fn calls_to(&mut self, from: &[u32], goal: Goal, longest: usize) -> Option<Vec<Call>> {
        let hops = self
            .space
            .path(from, goal, longest)
            .filter(|it| it.len() <= longest)?;
        self.calls(&hops)
    }

    pub(super) fn calls(&mut self, hops: &[Hop]) -> Option<Vec<Call>> {
        let model = self.model.clone();
        let calls = hops.chunk_by(|_, next| !model.at_rest.holds(&next.from));
        calls
            .map(|hops| {
                // An early microstep may have settled a guard that only a later one cares about.
                let first_try = self.call(hops, Vec::new())?;
                if self.settings(&first_try).1 {
                    return Some(first_try);
                }
                let inputs = first_try.steps.iter().flat_map(|step| &step.inputs);
                self.call(
                    hops,
                    inputs
                        .filter(|it| it.1 == 1 && self.is_settable(it.0))
                        .copied()
                        .collect(),
                )
            })
            .collect::<Option<Vec<_>>>()
    }

    fn call(&mut self, hops: &[Hop], mut wished: Vec<(usize, u32)>) -> Option<Call> {
        let mut steps = Vec::new();
        for hop in hops {
            let step = self.space.step(hop, &wished)?;
            let known: FxHashSet<usize> = wished.iter().map(|it| it.0).collect();
            wished.extend(
                step.inputs
                    .iter()
                    .filter(|it| self.is_settable(it.0) && !known.contains(&it.0)),
            );
            steps.push(step);
        }
        let cause = self.model.moves[steps.first()?.by].cause;
        Some(Call {
            cause,
            from: hops[0].from.clone(),
            wait: hops[0].wait,
            steps,
        })
    }

    fn is_settable(&self, input: usize) -> bool {
        matches!(
            self.model.inputs[input].kind,
            InputKind::Guard(_) | InputKind::Failure(_) | InputKind::Value | InputKind::Fits
        )
    }

    /// What the call assumes, and whether that is one thing of each name.
    pub(super) fn settings(&self, call: &Call) -> (BTreeMap<String, Setting>, bool) {
        let (mut settings, mut agree) = (BTreeMap::new(), true);
        for &(input, value) in call.steps.iter().flat_map(|step| &step.inputs) {
            let (names, setting) = match &self.model.inputs[input].kind {
                InputKind::Guard(names) => (&names[..], Setting::Guard(value == 1)),
                InputKind::Failure(name) => {
                    (std::slice::from_ref(name), Setting::Fails(value == 1))
                }
                _ => continue,
            };
            for name in names {
                agree &= *settings.entry(name.clone()).or_insert(setting) == setting;
            }
        }
        let mut values = FxHashMap::default();
        for given in &self.givens(call) {
            agree &= *values.entry(given.name).or_insert(given.value.clone()) == given.value;
        }
        (settings, agree)
    }

    pub(super) fn is_plain_start(&self, start: &Call) -> bool {
        let (settings, agree) = self.settings(start);
        agree
            && self.givens(start).iter().all(|it| it.is_default)
            && settings
                .values()
                .all(|it| matches!(it, Setting::Guard(false) | Setting::Fails(false)))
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
        let signal = self.model.signals[signal as usize];
        let Signal::Event(event) = signal else {
            return None;
        };
        let event = &self.chart[event];
        let is_awkward = event
            .label
            .contains(|c: char| "#({\"".contains(c) || c.is_whitespace() || c.is_control());
        let name = if is_awkward {
            &event.name.text
        } else {
            &event.label
        };
        let model = &self.model;
        let matched = inputs
            .iter()
            .find_map(|&(input, value)| match &model.inputs[input].kind {
                InputKind::Pattern(text) if value == 1 => text.as_ref(),
                _ => None,
            });
        let payload = match matched {
            Some(text) if text.starts_with('{') => format!(" {text}"),
            Some(text) => text.clone(),
            None => model
                .payloads
                .sample(signal, &event.fields, &model.inputs, inputs),
        };
        Some(format!("send {name}{payload}"))
    }
}

pub fn set_line(name: &str, setting: Setting) -> String {
    let value = match setting {
        Setting::Guard(true) => "true",
        Setting::Guard(false) => "false",
        Setting::Fails(true) => "fail",
        Setting::Fails(false) => "ok",
        Setting::Time(_) => "never",
    };
    format!("set {name} {value}")
}

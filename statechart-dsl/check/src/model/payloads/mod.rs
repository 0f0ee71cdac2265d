//! Takes a chart's patterns, and sorts each part of a payload into the classes that they tell apart.
//!
//! A pattern is then a test of those classes, so one pattern can imply or exclude another. What only
//! Rust can judge, such as a constant, is an input of its own. The classes cover every value that
//! there can be, and so may have some that there are not: a run through one of those is *unsure*.

mod classes;
mod matching;
mod sample;
mod scale;

pub use classes::PartId;
pub use sample::Wish;

use super::Test;
use classes::Part;
use rustc_hash::FxHashMap;
use statechart_chart::pattern::{Shape, Type};
use statechart_chart::{ActionKind, Chart, EventId, Guard, Let, Pattern, Signal, Source, Value};
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Payloads {
    parts: Vec<Part>,
    /// Only for what a refutable pattern looks at. A choice's result goes by the choice's `done`.
    fields: FxHashMap<Signal, Vec<PartId>>,
    /// For each part that the model tests.
    readings: BTreeMap<PartId, Reading>,
    /// The part that each input is about.
    owners: FxHashMap<usize, PartId>,
}

/// How a model reads one part.
struct Reading {
    /// The inputs that spell its class, highest bit first.
    bits: Vec<usize>,
    /// For each of its unknown patterns, whether that matches.
    unknowns: Vec<usize>,
    /// Holds unless the value is two things at once, such as a constant and a literal.
    is_plain: Test,
    /// Holds if some value surely reads so.
    is_sure: Test,
    /// Holds if the class surely has a value, whichever of the unknowns that matches.
    exists: Test,
}

impl Payloads {
    pub(super) fn new(chart: &Chart) -> Self {
        let mut columns: BTreeMap<Signal, (&[Type], Vec<Vec<Shape>>)> = BTreeMap::new();
        for (signal, pattern) in patterns(chart).filter(|(_, pattern)| !pattern.is_irrefutable) {
            let (_, rows) = columns
                .entry(signal)
                .or_insert((&pattern.types, Vec::new()));
            rows.push(pattern.shapes.clone());
        }
        for action in chart.actions() {
            if let ActionKind::Raise(event, values) = &action.kind
                && let Some((_, rows)) = columns.get_mut(&Signal::Event(*event))
            {
                rows.push(raised_shapes(chart, *event, values));
            }
        }
        let mut payloads = Self::default();
        for (signal, (types, rows)) in columns {
            let is_result = matches!(signal, Signal::Done(_));
            let fields = types.iter().enumerate().map(|(at, ty)| {
                let column = Vec::from_iter(rows.iter().map(|row| &row[at]));
                classes::split(&mut payloads.parts, ty, &column, is_result)
            });
            let fields = fields.collect();
            payloads.fields.insert(signal, fields);
        }
        payloads
    }

    /// A value for an `if let` to match, in the classes of every `if let` that could ask the same.
    pub(super) fn add_scrutinee(&mut self, chart: &Chart, binder: &Let) -> PartId {
        let is_alike = |other: &&Let| match (&binder.scrutinee, &other.scrutinee) {
            (Source::Call(own), Source::Call(other)) => own.function == other.function,
            (Source::Value(_), Source::Value(_)) => binder.pattern.types == other.pattern.types,
            _ => false,
        };
        let all = chart.guard_atoms().into_iter().flat_map(Guard::lets);
        let column = Vec::from_iter(all.filter(is_alike).map(|other| &other.pattern.shapes[0]));
        classes::split(&mut self.parts, &binder.pattern.types[0], &column, false)
    }

    /// What is known of a raised payload. Empty if no pattern cares, or nothing is known.
    pub(super) fn known_of(&self, chart: &Chart, signal: Signal, values: &[Value]) -> Vec<Shape> {
        let event = signal.event().filter(|_| self.fields.contains_key(&signal));
        let shapes = event.map(|event| raised_shapes(chart, event, values));
        let shapes = shapes.filter(|shapes| !shapes.iter().all(Shape::matches_anything));
        shapes.unwrap_or_default()
    }

    /// Whether the model tests no payload.
    pub fn is_empty(&self) -> bool {
        self.readings.is_empty()
    }

    pub fn is_read(&self, inputs: &[(usize, u32)]) -> bool {
        self.read_by(inputs).next().is_some()
    }

    /// Holds unless some value is two things at once.
    pub fn are_plain(&self) -> Test {
        Test::All(
            self.readings
                .values()
                .map(|reading| reading.is_plain.clone())
                .collect(),
        )
    }

    /// Holds if some value surely reads so.
    pub fn are_sure(&self) -> Test {
        Test::All(
            self.readings
                .values()
                .map(|reading| reading.is_sure.clone())
                .collect(),
        )
    }

    /// Whether the inputs that one step read can be [plain](Self::are_plain), and [sure](Self::are_sure).
    pub fn judge(&self, inputs: &[(usize, u32)]) -> [bool; 2] {
        let may_hold = |test: &Test, inputs: &[_]| test.under(&[], inputs) != Some(false);
        let is_read = |unknown: &&usize| inputs.iter().any(|(input, _)| input == *unknown);
        self.read_by(inputs)
            .fold([true; 2], |[is_plain, is_sure], reading| {
                // A constant that the step never asked about shows nothing of the value.
                let unread = Vec::from_iter(reading.unknowns.iter().filter(|one| !is_read(one)));
                let sure = match unread.len() == reading.unknowns.len() {
                    true => &reading.exists,
                    false => &reading.is_sure,
                };
                let denied = unread.into_iter().map(|&one| (one, 0));
                let all = Vec::from_iter(inputs.iter().copied().chain(denied));
                [
                    is_plain && may_hold(&reading.is_plain, inputs),
                    is_sure && may_hold(sure, &all),
                ]
            })
    }

    fn read_by(&self, inputs: &[(usize, u32)]) -> impl Iterator<Item = &Reading> {
        let mut parts = Vec::from_iter(
            inputs
                .iter()
                .filter_map(|(input, _)| self.owners.get(input)),
        );
        parts.dedup();
        parts.into_iter().map(|part| &self.readings[part])
    }
}

/// Those of triggers, assertions and arms.
fn patterns(chart: &Chart) -> impl Iterator<Item = (Signal, &Pattern)> {
    let stimuli = chart
        .assertions
        .iter()
        .flat_map(|assertion| &assertion.stimulus);
    let triggers = chart
        .transitions
        .iter()
        .map(|transition| &transition.trigger);
    let triggers = triggers.chain(stimuli.map(|stimulus| &stimulus.trigger));
    let alternatives = triggers.flat_map(|trigger| trigger.alternatives());
    let arms = chart
        .transitions
        .iter()
        .filter_map(|arm| Some((Signal::Done(arm.source), arm.arm.as_deref()?)));
    alternatives
        .filter_map(|one| Some((one.signal, one.pattern.as_deref()?)))
        .chain(arms)
}

fn raised_shapes(chart: &Chart, event: EventId, values: &[Value]) -> Vec<Shape> {
    fn unnamed(shape: &Shape) -> Shape {
        shape.unnamed().map(unnamed)
    }
    let types = Type::of_fields(&chart[event].fields);
    values
        .iter()
        .zip(&types)
        .map(|(value, ty)| unnamed(&value.shape(ty)))
        .collect()
}

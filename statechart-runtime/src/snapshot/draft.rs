//! What has been read of a snapshot, and the checks that make a machine of it.

use super::timers::{Likeness, Unfit, Units};
use super::{Schema, Value};
use serde::de::Error;

#[derive(Clone, Copy)]
pub(super) enum Saved<T> {
    Missing,
    /// An `after` that has fired.
    Spent,
    Left(T, Likeness),
}

/// The numbers are those of the schema's states, variables and timers.
pub struct Draft<T, const STATES: usize, const VARS: usize, const TIMERS: usize, const OWNED: usize>
{
    pub(super) schema: &'static Schema,
    /// What is active or suspended.
    pub marks: [bool; STATES],
    pub values: [u32; VARS],
    /// For each suspended layer, its place in the snapshot's list, from one.
    pub(super) depths: [usize; STATES],
    /// The states that had data, and the histories that had a record.
    pub(super) is_filled: [bool; STATES],
    pub(super) timers: [Saved<T>; TIMERS],
    pub(super) owned: [Option<Value<T>>; OWNED],
    pub(super) format: u32,
    /// Whether a leaf went by a former path. It may have moved out of states that the snapshot holds parts of.
    pub(super) has_moved: bool,
}

impl<T: Units, const STATES: usize, const VARS: usize, const TIMERS: usize, const OWNED: usize>
    Draft<T, STATES, VARS, TIMERS, OWNED>
{
    pub(super) fn new(schema: &'static Schema) -> Self {
        Self {
            schema,
            marks: [false; STATES],
            values: [0; VARS],
            depths: [0; STATES],
            is_filled: [false; STATES],
            timers: [Saved::Missing; TIMERS],
            owned: [None; OWNED],
            format: 1,
            has_moved: false,
        }
    }

    pub(super) fn finish<E: Error>(&mut self) -> Result<(), E> {
        let schema = self.schema;
        let impossible = |state: usize, problem| {
            let path = schema.states[state].path;
            Err(E::custom(format_args!(
                "impossible configuration: `{path}` {problem}"
            )))
        };
        if !self.marks[0] && schema.children(0).next().is_some() {
            return Err(E::custom("impossible configuration: no state is active"));
        }
        self.marks[0] = true;
        schema.complete(0, &mut self.marks, Some(&self.depths))?;
        schema.contract(&self.marks, &self.depths, None, &mut self.values);
        for (at, state) in schema.states.iter().enumerate() {
            if self.depths[at] > 0
                && !(self.marks[at] && schema.suspended(&self.values).any(|layer| layer == at))
            {
                return impossible(at, "cannot be suspended");
            }
            if self.is_filled[at]
                && !self.marks[at]
                && state.kind != super::Kind::History
                && !self.has_moved
            {
                return impossible(at, "has data, but is neither active nor suspended");
            }
        }
        for (owned, saved) in schema.owned.iter().zip(&mut self.owned) {
            saved.take_if(|_| self.has_moved && !self.marks[owned.state]);
        }
        let mut owned = schema.owned.iter().zip(&self.owned);
        if let Some((stray, _)) = owned.find(|(it, saved)| saved.is_some() && !self.marks[it.state])
        {
            return impossible(
                stray.state,
                "has a var, but is neither active nor suspended",
            );
        }
        let has_ended = schema.has_ended(&self.marks);
        for (timer, saved) in schema.timers.iter().zip(&mut self.timers) {
            match (*saved, self.marks[timer.state] && !has_ended) {
                (Saved::Missing, false) => *saved = Saved::Spent,
                (_, false) if self.has_moved => *saved = Saved::Spent,
                (_, false) => {
                    return impossible(
                        timer.state,
                        "has a timer, but is neither active nor suspended",
                    );
                }
                _ => {}
            }
            if let Some(var) = schema
                .running_var(schema.slot(timer, &self.values))
                .filter(|_| !matches!(saved, Saved::Spent))
            {
                self.values[var] = 1;
            }
        }
        Ok(())
    }

    /// A var's value. One that the snapshot lacks is new, or else its state is gone.
    pub fn number(&self, var: usize) -> i64 {
        let described = &self.schema.owned[var];
        match self.owned[var] {
            Some(Value::Number(number)) => number,
            _ if self.marks[described.state] => described.initial,
            _ => *described.range().start(),
        }
    }

    pub fn time(&self, stopwatch: usize) -> Option<T> {
        match self.owned[stopwatch]? {
            Value::Time(time) => Some(time),
            Value::Number(_) => None,
        }
    }

    /// Fills the timer slots. `fixed` has the times that are constant; `compute` gives the time
    /// of any other timer that the snapshot lacks, unless that needs the context.
    pub fn times<E: Error, const SLOTS: usize>(
        &self,
        mut slots: [T; SLOTS],
        fixed: [Option<T>; TIMERS],
        compute: impl Fn(usize) -> Option<T>,
    ) -> Result<[T; SLOTS], E> {
        for (at, timer) in self.schema.timers.iter().enumerate() {
            let (path, key) = (self.schema.states[timer.state].path, timer.key());
            let left = self.timers[at].left(fixed[at], || compute(at)).map_err(|problem| match problem {
 Unfit::TooLong => E::custom(format_args!("the timer `{key}` of `{path}` has more time left than it starts with")),
 Unfit::NeedsContext => E::custom(format_args!("the snapshot lacks the timer `{key}` of `{path}`, which needs the context to start")),
 })?;
            if let Some(left) = left {
                slots[self.schema.slot(timer, &self.values)] = left;
            }
        }
        Ok(slots)
    }
}

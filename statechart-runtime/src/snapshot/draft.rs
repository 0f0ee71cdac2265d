//! What has been read of a snapshot, and the checks that make a machine of it.

use super::timers::{Claim, Status, Units};
use super::{Schema, Value};
use serde::de::Error;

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
    /// Each timer's whole time, if that is constant.
    pub(super) lengths: [Option<T>; TIMERS],
    pub(super) claims: [Claim<T>; TIMERS],
    timers: [Status<T>; TIMERS],
    pub(super) owned: [Option<Value<T>>; OWNED],
    pub(super) format: Option<u32>,
    /// Whether a leaf went by a former path. It may have moved out of states that the snapshot holds parts of.
    pub(super) has_moved: bool,
}

impl<T: Units, const STATES: usize, const VARS: usize, const TIMERS: usize, const OWNED: usize>
    Draft<T, STATES, VARS, TIMERS, OWNED>
{
    pub(super) fn new(schema: &'static Schema, lengths: [Option<T>; TIMERS]) -> Self {
        Self {
            schema,
            marks: [false; STATES],
            values: [0; VARS],
            depths: [0; STATES],
            is_filled: [false; STATES],
            lengths,
            claims: [Claim::NONE; TIMERS],
            timers: [Status::Spent; TIMERS],
            owned: [None; OWNED],
            format: None,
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
        for (at, (owned, saved)) in schema.owned.iter().zip(&mut self.owned).enumerate() {
            let may_have_moved =
                self.has_moved || schema.former.owned.iter().any(|&(_, var)| var == at);
            saved.take_if(|_| may_have_moved && !self.marks[owned.state]);
        }
        let mut owned = schema.owned.iter().zip(&self.owned);
        if let Some((stray, _)) =
            owned.find(|(owner, saved)| saved.is_some() && !self.marks[owner.state])
        {
            return impossible(
                stray.state,
                "has a var, but is neither active nor suspended",
            );
        }
        let has_ended = schema.has_ended(&self.marks);
        for (at, timer) in schema.timers.iter().enumerate() {
            let status = self.claims[at].status(
                at,
                schema.timers,
                self.lengths[at],
                schema.can_pop(timer, &self.values),
            );
            if self.marks[timer.state] && !has_ended {
                self.timers[at] = status;
            } else if !matches!(status, Status::New) && !self.marks[timer.state] && !self.has_moved
            {
                return impossible(
                    timer.state,
                    "has a timer, but is neither active nor suspended",
                );
            }
            if !matches!(self.timers[at], Status::Spent)
                && let Some(var) = schema.running_var(schema.slot(timer, &self.values))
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

    /// The time in each slot where a timer runs. `compute` gives the whole time of a timer whose
    /// time is not constant, unless that needs the context.
    pub fn times<E: Error, const SLOTS: usize>(
        &self,
        compute: impl Fn(usize) -> Option<T>,
    ) -> Result<[Option<T>; SLOTS], E> {
        let mut slots = [None; SLOTS];
        for (at, timer) in self.schema.timers.iter().enumerate() {
            let whole = || self.lengths[at].or_else(|| compute(at));
            let left = match self.timers[at] {
                Status::Spent => continue,
                Status::Running(left) => left,
                Status::Restarted => whole().unwrap_or(T::ZERO),
                Status::New => whole().ok_or_else(|| {
                    let (path, key) = (self.schema.states[timer.state].path, timer.key);
                    E::custom(format_args!(
                        "the snapshot lacks the timer `{key}` of `{path}`, which needs the context to start"
                    ))
                })?,
            };
            slots[self.schema.slot(timer, &self.values)] = Some(left);
        }
        Ok(slots)
    }
}

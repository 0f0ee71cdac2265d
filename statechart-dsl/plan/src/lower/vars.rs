//! Makes, compares and unmakes vars and stopwatches.
//!
//! One whose state is gone rests at its least value, so machines in the same situation are equal.

use super::{Job, Lowerer};
use crate::{Cond, Held, Op, Ops};
use statechart_chart::{Chart, Comparison, Relation, StateId, Sum, VarId};
use std::ops::RangeInclusive;
use std::rc::Rc;
use std::time::Duration;

/// The least and the greatest that a sum can be.
pub fn range_of(chart: &Chart, sum: &Sum) -> RangeInclusive<i64> {
    let bound = |towards: i64| {
        let terms = sum.terms.iter().filter_map(|&(sign, var)| {
            let range = chart[var].range()?;
            Some(
                sign * if sign == towards {
                    range.end()
                } else {
                    range.start()
                },
            )
        });
        sum.constant + terms.sum::<i64>()
    };
    bound(-1)..=bound(1)
}

/// Where a stopwatch stops, in ticks or nanoseconds.
pub fn longest_time(chart: &Chart) -> u128 {
    chart
        .clock
        .map_or(Duration::MAX.as_nanos(), |_| u32::MAX.into())
}

pub(super) fn compare(chart: &Chart, comparison: &Comparison) -> Cond {
    let [left, right] = [&comparison.left, &comparison.right].map(|sum| range_of(chart, sum));
    comparison
        .relation
        .settled(left.start().cmp(right.end()), left.end().cmp(right.start()))
        .map_or_else(|| Cond::Compare(Rc::new(comparison.clone())), Cond::Always)
}

pub(super) fn elapsed(chart: &Chart, stopwatch: VarId, relation: Relation, time: u128) -> Cond {
    relation
        .settled(0.cmp(&time), longest_time(chart).cmp(&time))
        .map_or(Cond::Elapsed(stopwatch, relation, time), Cond::Always)
}

fn set(chart: &Chart, var: VarId, constant: impl FnOnce(RangeInclusive<i64>) -> i64) -> Op {
    chart[var].range().map_or(Op::ResetStopwatch(var), |range| {
        let sum = Sum {
            terms: Vec::new(),
            constant: constant(range),
        };
        Op::Assign {
            var,
            sum,
            action: None,
        }
    })
}

impl Lowerer<'_> {
    pub(super) fn make_vars(&self, state: StateId) -> Ops {
        let chart = self.chart;
        let make = |&var: &VarId| {
            let hold = self
                .hold(Held::Stopwatch(var))
                .filter(|_| chart[var].range().is_none());
            [set(chart, var, |_| chart[var].initial)]
                .into_iter()
                .chain(hold)
        };
        chart[state].vars.iter().flat_map(make).collect()
    }

    fn vars_in(&self, state: StateId) -> impl Iterator<Item = VarId> + use<> {
        let (vars, last) = (&self.chart.vars, self.chart[state].last_descendant);
        (vars.partition_point(|var| var.state < state)
            ..vars.partition_point(|var| var.state <= last))
            .map(VarId::new)
    }

    /// Unmakes the vars at and under a state, or with [`Job::UnmakeInside`] only those under it.
    pub(super) fn unmake_vars(&mut self, job: Job, state: StateId) -> Ops {
        let chart = self.chart;
        let is_own = |var: &VarId| job == Job::UnmakeInside && chart[*var].state == state;
        let mut vars = self.vars_in(state).filter(|var| !is_own(var)).peekable();
        if vars.peek().is_none() {
            return Vec::new();
        }
        vec![self.call(job, state, |_| {
            vars.map(|var| set(chart, var, |range| *range.start()))
                .collect()
        })]
    }
}

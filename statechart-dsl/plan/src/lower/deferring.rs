//! What becomes of a signal that no active state takes or defers.

use super::{Job, Lowerer, when};
use crate::{Arm, Cond, Family, Layout, Op, Ops, Verdict};
use statechart_chart::{Chart, Signal, StateId};
use std::collections::BTreeMap;

pub(super) fn frozen_deferrers(chart: &Chart, layout: &Layout) -> BTreeMap<Signal, Vec<StateId>> {
    let mut deferrers: BTreeMap<Signal, Vec<StateId>> = BTreeMap::new();
    for state in chart.state_ids() {
        let can_freeze = || {
            chart
                .lineage(state)
                .any(|outer| layout.place(outer).can_be_covered)
        };
        for (event, _) in chart[state].defers.iter().filter(|_| can_freeze()) {
            deferrers
                .entry(Signal::Event(*event))
                .or_default()
                .push(state);
        }
    }
    deferrers
}

impl Lowerer<'_> {
    /// An error is returned from the call, and an event stays deferred for a suspended state.
    pub(super) fn untaken(&mut self, family: Family) -> Ops {
        let ignored = Op::Return(Verdict::Ignored);
        match family {
            Family::Error => vec![Op::ReportError, ignored],
            Family::Event if !self.frozen_deferrers.is_empty() => {
                vec![Op::Forward(self.shared(
                    Job::Ignore,
                    StateId::ROOT,
                    |lowerer| {
                        let mut ops = when(Cond::Released, lowerer.defer_for_suspended());
                        ops.push(ignored);
                        ops
                    },
                ))]
            }
            Family::Event | Family::Done | Family::Eventless => vec![ignored],
        }
    }

    fn defer_for_suspended(&self) -> Ops {
        let mut events: BTreeMap<&[StateId], Vec<Signal>> = BTreeMap::new();
        for (&signal, states) in &self.frozen_deferrers {
            events.entry(states).or_default().push(signal);
        }
        let arms = events.into_iter().map(|(states, signals)| Arm {
            signals: Some(signals),
            transition: None,
            permit: Cond::any(
                states
                    .iter()
                    .map(|&state| self.layout.suspended(self.chart, state)),
            ),
            guard: Cond::TRUE,
            body: vec![Op::Return(Verdict::Deferred)],
        });
        Self::matching(arms.collect(), true)
    }
}

//! Answers "would this event be taken?" without taking it.

use super::candidates::{Candidate, candidates};
use super::{Lowerer, split};
use crate::{Arm, Cond, Family};
use statechart_chart::{Kind, Signal, StateId};
use std::collections::BTreeMap;

impl Lowerer<'_> {
    /// Some transition is taken if any is enabled that some leaf gets as far as asking.
    pub(super) fn can(&mut self) -> Vec<Arm> {
        let chart = self.chart;
        let mut deferrers: BTreeMap<Signal, Vec<StateId>> = BTreeMap::new();
        let all = candidates(chart, Family::Event);
        for candidate in all
            .iter()
            .filter(|candidate| candidate.transition.is_none())
        {
            for &signal in candidate.signals.iter().flatten() {
                deferrers.entry(signal).or_default().push(candidate.state);
            }
        }

        let mut arms = Vec::new();
        let mut certain: BTreeMap<Option<Vec<Signal>>, Vec<Cond>> = BTreeMap::new();
        for candidate in &all {
            let Some(transition) = candidate.transition else {
                continue;
            };
            let source = candidate.state;
            let guard = chart[transition]
                .guard
                .as_ref()
                .map_or(Cond::TRUE, |guard| self.guard(guard, source));

            let has_patterns = chart[transition].trigger.can_fail();
            let running = if source == StateId::ROOT {
                self.layout.ended(chart).negated()
            } else {
                Cond::TRUE
            };

            for (signals, is_asked) in self.asked_for(candidate, &deferrers) {
                let permit = Cond::all([
                    running.clone(),
                    self.layout.active(chart, source),
                    is_asked,
                    self.permit(transition, source),
                ]);
                if guard.asks_user() || has_patterns {
                    arms.push(Arm {
                        signals,
                        transition: Some(transition),
                        permit,
                        guard: guard.clone(),
                        body: Vec::new(),
                    });
                } else {
                    certain
                        .entry(signals)
                        .or_default()
                        .push(Cond::all([permit, guard.clone()]));
                }
            }
        }
        let merged = certain.into_iter().map(|(signals, conds)| Arm {
            signals,
            transition: None,
            permit: Cond::any(conds),
            guard: Cond::TRUE,
            body: Vec::new(),
        });
        merged.chain(arms).collect()
    }

    /// Splits the events that can be sent to a candidate by when it gets to be asked about them.
    fn asked_for(
        &self,
        candidate: &Candidate,
        deferrers: &BTreeMap<Signal, Vec<StateId>>,
    ) -> Vec<(Option<Vec<Signal>>, Cond)> {
        let (chart, state) = (self.chart, candidate.state);
        let hiders = |signal: &Signal| -> Vec<StateId> {
            let states = deferrers.get(signal).into_iter().flatten().copied();
            states
                .filter(|&other| !candidate.is_first && other != state && chart.holds(state, other))
                .collect()
        };
        let signals: Vec<Signal> = match &candidate.signals {
            Some(signals) => signals.clone(),
            None if deferrers.keys().all(|signal| hiders(signal).is_empty()) => {
                return vec![(None, Cond::TRUE)];
            }
            None => chart.event_signals(),
        };
        signals
            .into_iter()
            .filter(|signal| {
                signal
                    .event()
                    .is_some_and(|event| !chart[event].is_internal)
            })
            .map(|signal| {
                (
                    Some(vec![signal]),
                    self.is_hidden(state, &hiders(&signal)).negated(),
                )
            })
            .collect()
    }

    /// Whether every active leaf under an active state lies in one of the deferring states.
    fn is_hidden(&self, state: StateId, hiders: &[StateId]) -> Cond {
        if hiders.is_empty() {
            return Cond::FALSE;
        }
        let chart = self.chart;
        let parts = split(chart, state, hiders, |&hider| hider);
        if !parts.own.is_empty() {
            return Cond::TRUE;
        }
        let covers_all = parts.children.len() == chart[state].children.len();
        let hidden = parts.children.into_iter().map(|(child, hiders)| {
            Cond::all([
                self.layout.active_given(chart, child, state),
                self.is_hidden(child, hiders),
            ])
        });
        match chart[state].kind {
            Kind::Parallel if covers_all && !chart.is_leaf(state) => Cond::all(hidden),
            Kind::Parallel => Cond::FALSE,
            _ => Cond::any(hidden),
        }
    }
}

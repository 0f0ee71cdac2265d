//! Answers "would this event be taken?" without taking it.

use super::candidates::candidates;
use super::{Lowerer, split};
use crate::chart::{Kind, Signal, StateId, Trigger};
use crate::lean::SortedMap;
use crate::plan::{Arm, Cond, Family};

impl Lowerer<'_> {
    /// Some transition is taken if any is enabled that some leaf gets as far as asking.
    pub(super) fn can(&mut self) -> Vec<Arm> {
        let chart = self.chart;
        let mut deferrers: SortedMap<Signal, Vec<StateId>> = SortedMap::new();
        let all = candidates(chart, Family::Event);
        for candidate in &all {
            if let (None, Some(signals)) = (candidate.transition, &candidate.signals) {
                for &signal in signals {
                    deferrers.get_or_default(signal).push(candidate.state);
                }
            }
        }

        let mut arms = Vec::new();
        let mut certain: SortedMap<Option<Vec<Signal>>, Vec<Cond>> = SortedMap::new();
        for candidate in &all {
            let Some(transition) = candidate.transition else {
                continue;
            };
            let source = candidate.state;
            let guard = self.guard_of(transition, source);
            let is_uncertain = guard.asks_user() || has_patterns(&chart[transition].trigger);
            let running = if source == StateId::ROOT {
                self.layout.ended(chart).negated()
            } else {
                Cond::TRUE
            };

            for (signals, is_asked) in
                self.asked_for(source, candidate.signals.as_deref(), &deferrers)
            {
                let permit = Cond::all([
                    running.clone(),
                    self.layout.active(chart, source),
                    is_asked,
                    self.permit(transition, source),
                ]);
                if is_uncertain {
                    arms.push(Arm {
                        signals,
                        transition: Some(transition),
                        permit,
                        guard: guard.clone(),
                        body: Vec::new(),
                    });
                } else {
                    certain
                        .get_or_default(signals)
                        .push(Cond::all([permit, guard.clone()]));
                }
            }
        }
        let mut merged = Vec::new();
        for (signals, conds) in certain {
            merged.push(Arm {
                signals,
                transition: None,
                permit: Cond::any(conds),
                guard: Cond::TRUE,
                body: Vec::new(),
            });
        }
        merged.append(&mut arms);
        merged
    }

    /// Splits a state's signals by when it gets to be asked about them.
    fn asked_for(
        &self,
        state: StateId,
        signals: Option<&[Signal]>,
        deferrers: &SortedMap<Signal, Vec<StateId>>,
    ) -> Vec<(Option<Vec<Signal>>, Cond)> {
        let chart = self.chart;
        let hiders = |signal: &Signal| {
            let mut inside = Vec::new();
            if let Some(states) = deferrers.get(signal) {
                for &other in states {
                    if other != state && chart.holds(state, other) {
                        inside.push(other);
                    }
                }
            }
            inside
        };
        let signals: Vec<Signal> = match signals {
            Some(signals) => signals.to_vec(),
            None if deferrers
                .iter()
                .all(|(signal, _)| hiders(signal).is_empty()) =>
            {
                return vec![(None, Cond::TRUE)];
            }
            None => chart.event_signals(),
        };
        let mut asked = Vec::new();
        for signal in &signals {
            let is_hidden = self.is_hidden(state, &hiders(signal));
            asked.push((Some(vec![*signal]), is_hidden.negated()));
        }
        asked
    }

    /// Whether every active leaf under an active state lies in one of the deferring states.
    fn is_hidden(&self, state: StateId, hiders: &[StateId]) -> Cond {
        let chart = self.chart;
        let parts = split(chart, state, hiders);
        if !parts.own.is_empty() {
            return Cond::TRUE;
        }
        let is_parallel = chart[state].kind == Kind::Parallel;
        let covers_all = parts.children.len() == chart[state].children.len();
        if is_parallel && (!covers_all || chart.is_leaf(state)) {
            return Cond::FALSE;
        }
        let mut hidden = Vec::new();
        for &(child, hiders) in &parts.children {
            hidden.push(Cond::all([
                self.layout.active_given(chart, child, state),
                self.is_hidden(child, hiders),
            ]));
        }
        if is_parallel {
            Cond::all(hidden)
        } else {
            Cond::any(hidden)
        }
    }
}

/// Whether some payload could fail to match.
fn has_patterns(trigger: &Trigger) -> bool {
    let Trigger::On(alternatives) = trigger else {
        return false;
    };
    alternatives.iter().any(|one| one.can_fail())
}

//! Takes one transition: what it exits, runs, drops and enters.

use super::enter::Way;
use super::locals::unpack_all;
use super::{Job, Lowerer, when};
use crate::{ArgumentSource, Cond, Layout, Op, Ops, Verdict};
use statechart_chart::{
    Chart, DatumId, Effect, Kind, Passing, StateId, TransitionId, Value, ValueKind, Variable,
};
use std::collections::BTreeMap;

/// The state inside which a transition exits and enters; it is not itself exited. `None` if the
/// transition has no target.
pub fn domain(chart: &Chart, transition: TransitionId) -> Option<StateId> {
    let source = chart[transition].source;
    match &chart[transition].effect {
        Effect::Stay => None,
        Effect::Pop { stack } => Some(*stack),
        Effect::Push { layer, .. } | Effect::Reset { layer, .. } => chart[*layer].parent,
        Effect::Go { targets, reenter } => {
            let encloses = |&state: &StateId| {
                chart[state].kind != Kind::Parallel
                    && targets
                        .states
                        .iter()
                        .all(|&target| target != state && chart.holds(state, target))
            };
            chart
                .lineage(source)
                .skip(usize::from(*reenter))
                .find(encloses)
                .or(Some(StateId::ROOT))
        }
    }
}

/// The datum that an argument of the transition's targets moves out of a state being left.
pub fn left_data(chart: &Chart, transition: TransitionId, argument: &Value) -> Option<DatumId> {
    let (
        ValueKind::Variable(Variable::Datum(datum), _)
        | ValueKind::Field(Variable::Datum(datum), ..),
        Passing::ByValue,
    ) = (&argument.kind, argument.passing)
    else {
        return None;
    };
    let domain = domain(chart, transition)
        .filter(|_| !matches!(chart[transition].effect, Effect::Push { .. }))?;
    (domain != datum.state && chart.holds(domain, datum.state)).then_some(*datum)
}

/// A transition in the four parts of a microstep that follow its attempt. Transitions taken together go through each
/// part before any starts the next.
pub(super) struct Phases {
    pub exit: Ops,
    pub act: Ops,
    pub drop: Ops,
    pub enter: Ops,
}

impl Lowerer<'_> {
    /// Takes a transition alone, while `known` is active.
    pub(super) fn take(&mut self, transition: TransitionId, known: StateId) -> Ops {
        self.take_with(transition, known, Vec::new(), Vec::new())
    }

    pub(super) fn take_with(
        &mut self,
        transition: TransitionId,
        known: StateId,
        after_actions: Ops,
        mut after_failure: Ops,
    ) -> Ops {
        after_failure.push(Op::Return(Verdict::Handled));
        let Phases {
            exit,
            act,
            drop,
            enter,
        } = self.phases(transition, known, &[]);
        let steps = [
            Ops::from_iter(unpack_all(self.chart, transition)),
            self.attempt(transition, after_failure),
            exit,
            act,
            after_actions,
            drop,
            enter,
            vec![Op::Return(Verdict::Handled)],
        ];
        let mut ops = Ops::with_capacity(steps.iter().map(Vec::len).sum());
        for mut step in steps {
            ops.append(&mut step);
        }
        let route = self.route(transition, known, self.needs(&ops));
        ops.splice(..0, route);
        ops
    }

    /// `others` are the transitions that may be taken with it, each with the condition that it is.
    pub(super) fn phases(
        &mut self,
        transition: TransitionId,
        known: StateId,
        others: &[(Cond, TransitionId)],
    ) -> Phases {
        let chart = self.chart;
        let mut act = self.announce(transition);
        act.extend(self.own_actions(transition, others));
        let Some(domain) = domain(chart, transition) else {
            return Phases {
                exit: Vec::new(),
                act,
                drop: Vec::new(),
                enter: Vec::new(),
            };
        };
        act.extend(self.hand(ArgumentSource::Transition(transition), domain));
        let mut enter = self.entries(transition, domain);
        enter.extend(self.defers.then_some(Op::Reconfigured));
        Phases {
            exit: self.exits(transition, domain, known),
            act,
            drop: self.drops(transition, domain, known),
            enter,
        }
    }

    pub(super) fn own_actions(
        &self,
        transition: TransitionId,
        others: &[(Cond, TransitionId)],
    ) -> Ops {
        self.actions_with(
            self.chart[transition].actions_after_attempt(),
            &|timer, change| {
                self.change_in_passing(
                    timer,
                    change,
                    &[others, &[(Cond::TRUE, transition)]].concat(),
                )
            },
        )
    }

    /// For a transition from inside a layer to a layer of the same stack, that layer.
    fn replacing_layer(&self, transition: TransitionId, domain: StateId) -> Option<StateId> {
        let (chart, transition) = (self.chart, &self.chart[transition]);
        match &transition.effect {
            Effect::Go { targets, .. }
                if chart[domain].kind == Kind::Stack && transition.source != domain =>
            {
                chart.child_towards(domain, targets.states[0])
            }
            _ => None,
        }
    }

    fn exits(&mut self, transition: TransitionId, domain: StateId, known: StateId) -> Ops {
        let own_layer = self.chart.child_towards(domain, known);
        match (
            &self.chart[transition].effect,
            self.replacing_layer(transition, domain),
        ) {
            (Effect::Push { .. }, _) => match own_layer {
                Some(layer) => self.suspend(layer),
                None => self.in_coverable_layers(domain, Self::suspend),
            },
            (Effect::Pop { .. }, _) => self.exit_top(domain, known),
            (_, Some(layer)) => {
                let mut ops = self.exit_top(domain, known);
                if own_layer != Some(layer) {
                    ops.extend(self.unwind_to(domain, layer));
                }
                ops
            }
            (_, None) => self.exit_inside(domain, known),
        }
    }

    pub(super) fn drops(
        &mut self,
        transition: TransitionId,
        domain: StateId,
        known: StateId,
    ) -> Ops {
        let (chart, layout) = (self.chart, &self.layout);
        if layout.cells.is_empty() && chart.vars.is_empty() {
            return Vec::new();
        }
        let effect = &chart[transition].effect;
        let replacing = self.replacing_layer(transition, domain);
        let keeps_layers = replacing.is_some() || matches!(effect, Effect::Pop { .. });
        let exits_one_child = match (effect, replacing) {
            (Effect::Push { .. }, _) => return Vec::new(),
            (Effect::Pop { .. }, _) => true,
            (_, Some(layer)) => !layout.place(layer).can_be_covered,
            (_, None) => chart[domain].kind != Kind::Stack,
        };
        let only = chart
            .child_towards(domain, known)
            .filter(|_| exits_one_child);
        let exited = only
            .as_ref()
            .map_or(&chart[domain].children[..], std::slice::from_ref);
        let cells: BTreeMap<_, _> = exited
            .iter()
            .filter_map(|&child| Some((layout.place(child).holding.home?, child)))
            .collect();

        let arguments = ArgumentSource::Transition(transition)
            .handed(chart)
            .iter()
            .flat_map(|(_, values)| values);
        let moved = arguments
            .filter_map(|value| left_data(chart, transition, value))
            .next();
        let mut ops: Ops = moved.map(|_| Op::MoveOut(transition)).into_iter().collect();
        let emptied = moved.and_then(|datum| {
            layout
                .place(chart.child_towards(domain, datum.state)?)
                .holding
                .home
        });
        let may_stay = keeps_layers && only.is_none();
        let is_gone = |layout: &Layout, child| {
            if may_stay {
                layout.covered(chart, child).negated()
            } else {
                Cond::TRUE
            }
        };
        for (cell, child) in cells.into_iter().filter(|(cell, _)| Some(*cell) != emptied) {
            ops.extend(when(is_gone(layout, child), vec![Op::Drop(cell)]));
        }
        if only.is_none() && !may_stay {
            ops.extend(self.unmake_vars(Job::UnmakeInside, domain));
        } else {
            for &child in exited {
                ops.extend(when(
                    is_gone(&self.layout, child),
                    self.unmake_vars(Job::Unmake, child),
                ));
            }
        }
        ops
    }

    fn entries(&mut self, transition: TransitionId, domain: StateId) -> Ops {
        let effect = &self.chart[transition].effect;
        let Some(targets) = effect.targets() else {
            let mut ops = vec![self.uncover(domain)];
            ops.push(self.call(Job::ResumeTop, domain, |lowerer| {
                lowerer.in_coverable_layers(domain, Self::resume)
            }));
            return ops;
        };
        let mut ops: Ops = matches!(effect, Effect::Push { .. })
            .then(|| self.cover(domain))
            .into_iter()
            .collect();
        ops.extend(self.enter_inside(
            domain,
            Way::to(targets, ArgumentSource::Transition(transition)),
            false,
        ));
        ops
    }
}

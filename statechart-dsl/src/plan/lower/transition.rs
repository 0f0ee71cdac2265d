//! Takes one transition: what it exits, runs, drops and enters.

use super::enter::Way;
use super::{Lowerer, when};
use crate::chart::{
    Chart, DatumId, Effect, Kind, Passing, StateId, TransitionId, Value, ValueKind, Variable,
};
use crate::lean::{Container, SortedMap};
use crate::plan::{Giver, Op, Ops, Step, Verdict};

/// The state inside which a transition exits and enters; it is not itself exited. `None` if the
/// transition has no target.
pub fn domain(chart: &Chart, transition: TransitionId) -> Option<StateId> {
    let source = chart[transition].source;
    match &chart[transition].effect {
        Effect::Stay => None,
        Effect::Pop { stack } => Some(*stack),
        Effect::Push { layer, .. } | Effect::Reset { layer, .. } => chart[*layer].parent,
        Effect::Go { targets, reenter } => {
            let encloses = |state: StateId| {
                chart[state].kind != Kind::Parallel
                    && targets
                        .states
                        .iter()
                        .all(|&target| target != state && chart.holds(state, target))
            };
            for state in chart.lineage(source) {
                if !(*reenter && state == source) && encloses(state) {
                    return Some(state);
                }
            }
            Some(StateId::ROOT)
        }
    }
}

/// The datum that an argument of the transition's targets moves out of a state being left.
pub fn left_data(chart: &Chart, transition: TransitionId, argument: &Value) -> Option<DatumId> {
    let (ValueKind::Variable(Variable::Datum(datum), _), Passing::ByValue) =
        (&argument.kind, argument.passing)
    else {
        return None;
    };
    if matches!(chart[transition].effect, Effect::Push { .. }) {
        return None;
    }
    let domain = domain(chart, transition)?;
    (domain != datum.state && chart.holds(domain, datum.state)).then_some(*datum)
}

/// The first datum that the transition moves out of a state being left.
fn first_left_data(chart: &Chart, transition: TransitionId) -> Option<DatumId> {
    for (_, values) in Giver::Transition(transition).handed(chart) {
        for value in values {
            if let Some(datum) = left_data(chart, transition, value) {
                return Some(datum);
            }
        }
    }
    None
}

/// A transition in the four parts of a microstep. Transitions taken together go through each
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
        self.take_with(transition, known, Vec::new())
    }

    pub(super) fn take_with(
        &mut self,
        transition: TransitionId,
        known: StateId,
        after_actions: Ops,
    ) -> Ops {
        let phases = self.phases(transition, known);
        let mut steps = phases.exit;
        steps.add_all(phases.act);
        steps.add_all(after_actions);
        steps.add_all(phases.drop);
        steps.add_all(phases.enter);
        steps.push(Op::Return(Verdict::Handled));
        let mut ops = self.route(transition, known, self.needs(&steps));
        ops.add_all(steps);
        ops
    }

    pub(super) fn phases(&mut self, transition: TransitionId, known: StateId) -> Phases {
        let chart = self.chart;
        let mut act = self.towards(transition, &|_, target| {
            Op::Observe(Step::Take(transition, target))
        });
        act.add_all(self.actions(&chart[transition].actions));
        let Some(domain) = domain(chart, transition) else {
            return Phases {
                exit: Vec::new(),
                act,
                drop: Vec::new(),
                enter: Vec::new(),
            };
        };
        act.add_all(self.hand(Giver::Transition(transition), domain));
        let mut enter = self.entries(transition, domain);
        enter.add_all(self.defers.then_some(Op::Reconfigured));
        Phases {
            exit: self.exits(transition, domain, known),
            act,
            drop: self.drops(transition, domain, known),
            enter,
        }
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
                    ops.add_all(self.unwind_to(domain, layer));
                }
                ops
            }
            (_, None) => self.exit_inside(domain, known),
        }
    }

    fn drops(&mut self, transition: TransitionId, domain: StateId, known: StateId) -> Ops {
        let (chart, layout) = (self.chart, &self.layout);
        let effect = &chart[transition].effect;
        let replacing = self.replacing_layer(transition, domain);
        let keeps_layers = replacing.is_some() || matches!(effect, Effect::Pop { .. });
        let exits_one_child = match (effect, replacing) {
            (Effect::Push { .. }, _) => return Vec::new(),
            (Effect::Pop { .. }, _) => true,
            (_, Some(layer)) => !layout.place(layer).can_be_covered,
            (_, None) => chart[domain].kind != Kind::Stack,
        };
        let only = if exits_one_child {
            chart.child_towards(domain, known)
        } else {
            None
        };
        let exited = match only {
            Some(_) => only.as_slice(),
            None => &chart[domain].children,
        };
        let mut cells = SortedMap::new();
        for &child in exited {
            if let Some(cell) = layout.place(child).holding.home {
                cells.insert(cell, child);
            }
        }

        let (mut ops, mut emptied) = (Vec::new(), None);
        if let Some(datum) = first_left_data(chart, transition) {
            ops.push(Op::Salvage(transition));
            if let Some(child) = chart.child_towards(domain, datum.state) {
                emptied = layout.place(child).holding.home;
            }
        }
        for &(cell, child) in &cells {
            if Some(cell) == emptied {
                continue;
            }
            let drop = vec![Op::Drop(cell)];
            let may_stay = keeps_layers && only.is_none();
            ops.add_all(if may_stay {
                when(layout.covered(chart, child).negated(), drop)
            } else {
                drop
            });
        }
        ops
    }

    fn entries(&mut self, transition: TransitionId, domain: StateId) -> Ops {
        let effect = &self.chart[transition].effect;
        let Some(targets) = effect.targets() else {
            let mut ops = vec![self.uncover(domain)];
            ops.add_all(self.in_coverable_layers(domain, Self::resume));
            return ops;
        };
        let mut ops = Vec::new();
        if matches!(effect, Effect::Push { .. }) {
            ops.push(self.cover(domain));
        }
        ops.add_all(self.enter_inside(
            domain,
            Way::to(targets, Giver::Transition(transition)),
            false,
        ));
        ops
    }
}

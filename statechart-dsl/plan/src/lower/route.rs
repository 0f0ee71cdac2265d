//! Works out `from` and `to`, for the transitions whose exits and entries read them.

use super::{Job, Lowerer};
use crate::{ArgumentSource, Needs, Observation, Op, Ops, RegisterId, Role};
use statechart_chart::{Chart, Effect, Kind, Mentions, StateId, TransitionId, Variable};

/// Whether anything in the chart reads `from`.
pub(super) fn reads_from(chart: &Chart) -> bool {
    let data = chart.states.iter().flat_map(|state| &state.data);
    let handed = chart
        .state_ids()
        .flat_map(|state| ArgumentSource::Initial(state).handed(chart));
    (chart.actions().flat_map(Mentions::mentions))
        .chain(data.flat_map(|datum| datum.init.mentions()))
        .chain(handed.flat_map(|(_, values)| values.mentions()))
        .any(|mention| mention.variable == Variable::From)
}

/// For a history, its parent.
fn first_target(chart: &Chart, transition: TransitionId) -> Option<StateId> {
    let target = chart.extent(*chart[transition].effect.targets()?.states.first()?);
    Some(target).filter(|&state| state != StateId::ROOT)
}

impl Lowerer<'_> {
    pub(super) fn route_register(&mut self, role: Role) -> RegisterId {
        self.extra_register(role, |layout, role| layout.add_register(role, Vec::new()))
    }

    fn set_route(&mut self, role: Role, state: StateId) -> Op {
        Op::Set(self.route_register(role), state.index() as u32)
    }

    pub(super) fn clear_route(&mut self, needs: Needs) -> Ops {
        let roles = [(Role::From, needs.from), (Role::To, needs.to)];
        roles
            .into_iter()
            .filter(|(_, is_read)| *is_read)
            .map(|(role, _)| self.set_route(role, StateId::ROOT))
            .collect()
    }

    pub(super) fn copy_route(&mut self, to: Role, from: Role) -> Op {
        Op::Copy {
            to: self.route_register(to),
            from: self.route_register(from),
        }
    }

    pub(super) fn remember_origin(&mut self, choice: StateId) -> Option<Op> {
        self.reads_from
            .then(|| self.copy_route(Role::Origin(choice), Role::From))
    }

    /// Runs before anything is exited.
    pub(super) fn route(&mut self, transition: TransitionId, known: StateId, needs: Needs) -> Ops {
        let source = self.chart[transition].source;
        let mut ops = Vec::new();
        if needs.from && self.chart[source].kind == Kind::Choice {
            ops.push(self.copy_route(Role::From, Role::Origin(source)));
        } else if needs.from {
            ops.extend(self.find_first_leaf(source, known));
        }
        ops.extend(needs.to.then(|| self.find_target(transition)));
        ops
    }

    fn find_first_leaf(&mut self, state: StateId, known: StateId) -> Ops {
        let chart = self.chart;
        match (
            chart[state].children.first(),
            chart.child_towards(state, known),
        ) {
            (None, _) => vec![self.set_route(Role::From, state)],
            (Some(&first), _) if chart[state].kind == Kind::Parallel => {
                self.find_first_leaf(first, known)
            }
            (_, Some(child)) => self.find_first_leaf(child, known),
            (_, None) => vec![self.call(Job::FindFirstLeaf, state, |lowerer| {
                lowerer.in_each_child(state, |lowerer, child| {
                    lowerer.find_first_leaf(child, child)
                })
            })],
        }
    }

    fn find_target(&mut self, transition: TransitionId) -> Op {
        let Effect::Pop { stack } = self.chart[transition].effect else {
            return self.set_route(
                Role::To,
                first_target(self.chart, transition).unwrap_or(StateId::ROOT),
            );
        };
        self.call(Job::FindLayerBeneath, stack, |lowerer| {
            lowerer.in_layer_beneath(stack, |lowerer, layer| {
                vec![lowerer.set_route(Role::To, layer)]
            })
        })
    }

    /// Tells of a transition, with its first target, or for `pop` the layer that is resumed.
    pub(super) fn announce(&mut self, transition: TransitionId) -> Ops {
        let towards = |target| vec![Op::Observe(Observation::Take(transition, target))];
        let Effect::Pop { stack } = self.chart[transition].effect else {
            return towards(first_target(self.chart, transition));
        };
        if self.layout.stacks[&stack].is_deep() {
            return vec![Op::ObservePop(transition, stack)];
        }
        self.in_layer_beneath(stack, |_, layer| towards(Some(layer)))
    }
}

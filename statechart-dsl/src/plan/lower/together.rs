//! Takes several regions' transitions in one microstep: all exits, all actions, then all entries.
//!
//! Each region's pick is held in a local variable, so the code grows with the sum of the regions'
//! transitions and not with their product.

use super::candidates::{Candidate, conflict};
use super::dispatch::Group;
use super::picks::{Lane, OUTWARD};
use super::transition::{Phases, domain};
use super::{Lowerer, when};
use crate::chart::{StateId, TransitionId};
use crate::lean::{Container, Order, SortedMap, SortedSet};
use crate::plan::{Cond, Label, Layout, Needs, Op, Ops, Role, VarId, Verdict};

/// A transition that a lane may pick.
struct Taken {
    lane: StateId,
    pick: VarId,
    value: u32,
    domain: Option<StateId>,
    phases: Phases,
}

type AllTaken = SortedMap<TransitionId, Taken>;

impl Taken {
    /// Appends a body that runs if this was picked.
    fn if_picked(&self, body: Ops, ops: &mut Ops) {
        if body.is_empty() {
            return;
        }
        let arm = (vec![self.value], body);
        match ops.last_mut() {
            Some(Op::Switch(pick, arms)) if *pick == self.pick => arms.push(arm),
            _ => ops.push(Op::Switch(self.pick, vec![arm])),
        }
    }
}

impl Lowerer<'_> {
    /// Falls through if nothing is picked.
    pub(super) fn together(
        &mut self,
        group: &Group,
        parallel: StateId,
        inner: &[Candidate],
        outer: &[Candidate],
    ) -> Ops {
        let (outermost, picking) = self.pick(group, parallel, inner, outer);
        let mut lanes = outermost.flattened();
        if outer.is_empty() {
            lanes.pop();
        }
        let (mut ops, mut takes, mut defers) = (Vec::new(), Vec::new(), Vec::new());
        for lane in &lanes {
            ops.push(Op::Declare(lane.pick));
            let mut values = Vec::new();
            for &(value, _) in &self.takes(lane) {
                values.push(value);
            }
            takes.push(self.layout.is(lane.pick, values));
            defers.push(self.layout.has_label(lane.pick, Label::Defer));
        }
        ops.add_all(picking);
        let microstep = self.microstep(&outermost, &lanes);
        ops.add_all(when(Cond::any(takes), vec![Op::Together(microstep)]));
        ops.add_all(when(Cond::any(defers), vec![Op::Return(Verdict::Deferred)]));
        ops
    }

    fn microstep(&mut self, outermost: &Lane, lanes: &[&Lane]) -> Ops {
        let chart = self.chart;
        let mut all = AllTaken::new();
        for lane in lanes {
            for &(value, transition) in &self.takes(lane) {
                let phases = self.phases(transition, chart[transition].source);
                let domain = domain(chart, transition);
                all.insert(
                    transition,
                    Taken {
                        lane: lane.state,
                        pick: lane.pick,
                        value,
                        domain,
                        phases,
                    },
                );
            }
        }
        let mut ops = self.settle_conflicts(lanes);
        ops.add_all(self.save_routes(&mut all));

        let mut actions = self.actions_in_turn(outermost, &[], &all, &mut ops);
        self.decide_owners(&mut actions, &all, &mut Vec::new());

        // Picks that survive have separate domains, so this is the order of the states themselves.
        let mut in_order: Vec<&Taken> = Vec::new();
        for (_, taken) in &all {
            in_order.push(taken);
        }
        in_order.order_by_key(|taken| (taken.domain, taken.pick));
        let (mut exits, mut drops, mut entries) = (Vec::new(), Vec::new(), Vec::new());
        for taken in in_order.iter().rev() {
            taken.if_picked(taken.phases.exit.clone(), &mut exits);
        }
        for taken in &in_order {
            taken.if_picked(taken.phases.drop.clone(), &mut drops);
            taken.if_picked(taken.phases.enter.clone(), &mut entries);
        }
        ops.add_all(exits);
        ops.add_all(actions);
        ops.add_all(drops);
        ops.add_all(entries);
        ops.push(Op::Return(Verdict::Handled));
        ops
    }

    /// Works out every pick's `from` and `to` before any exit, and has its phases put them back.
    fn save_routes(&mut self, all: &mut AllTaken) -> Ops {
        let mut locals = SortedSet::new();
        let mut saving = Vec::new();
        for (&transition, taken) in all.iter_mut() {
            let mut needs = Needs::default();
            self.restore_route(taken.lane, &mut taken.phases.exit, &mut needs);
            self.restore_route(taken.lane, &mut taken.phases.enter, &mut needs);
            let mut body = self.route(transition, self.chart[transition].source, needs);
            let mut save = |local, shared| {
                body.push(self.copy_route(local, shared));
                locals.insert(self.route_var(local));
            };
            if needs.from {
                save(Role::PickedFrom(taken.lane), Role::From);
            }
            if needs.to {
                save(Role::PickedTo(taken.lane), Role::To);
            }
            taken.if_picked(body, &mut saving);
        }
        let mut ops = Vec::new();
        for &local in &locals {
            ops.push(Op::Declare(local));
        }
        ops.add_all(saving);
        ops
    }

    /// Has a phase begin by putting back what it reads of the route, and adds that to `needs`.
    fn restore_route(&mut self, lane: StateId, phase: &mut Ops, needs: &mut Needs) {
        let here = self.needs(phase);
        needs.from |= here.from;
        needs.to |= here.to;
        let mut restored = Vec::new();
        if here.from {
            restored.push(self.copy_route(Role::From, Role::PickedFrom(lane)));
        }
        if here.to {
            restored.push(self.copy_route(Role::To, Role::PickedTo(lane)));
        }
        restored.append(phase);
        *phase = restored;
    }

    /// Actions run in the order of the leaves that chose them. So a transition on a state around
    /// several regions runs in the turn of the first region that left the signal to it.
    fn actions_in_turn(
        &mut self,
        lane: &Lane,
        around: &[&Lane],
        all: &AllTaken,
        locals: &mut Ops,
    ) -> Ops {
        if lane.coincides {
            locals.push(Op::Declare(self.acted_flag(lane)));
        }
        let mut path = around.to_vec();
        path.push(lane);
        let mut ops = Vec::new();
        for inner in &lane.inner {
            ops.add_all(self.actions_in_turn(inner, &path, all, locals));
        }
        // An outermost lane is only ever asked by one inside it.
        if !(around.is_empty() && lane.coincides) {
            ops.add_all(self.turn_of(&path, all, true));
        }
        ops
    }

    fn acted_flag(&mut self, lane: &Lane) -> VarId {
        self.extra_var(Role::Acted(lane.state), Layout::add_flag)
    }

    /// Gives the last lane of the path its turn. One that never coincides with the lanes inside it
    /// acts only `at_last`.
    fn turn_of(&mut self, path: &[&Lane], all: &AllTaken, at_last: bool) -> Ops {
        let Some((lane, around)) = path.split_last() else {
            return Vec::new();
        };
        let mut arms = vec![(vec![OUTWARD], self.turn_of(around, all, false))];
        if at_last || lane.coincides {
            for &(value, transition) in &self.takes(lane) {
                let mut body = all[&transition].phases.act.clone();
                if !self.chart[transition].payload_uses().is_empty() {
                    let owns = true;
                    body.insert(0, Op::Bind { transition, owns });
                }
                arms.push((vec![value], body));
            }
        }
        let mut acts = self.switch(lane.pick, arms);
        if !lane.coincides {
            return acts;
        }
        let acted = self.acted_flag(lane);
        acts.insert(0, Op::Set(acted, 1));
        when(Cond::Is(acted, vec![0]), acts)
    }

    /// A transition owns the payload unless one that can be taken with it uses the payload later.
    fn decide_owners(&self, ops: &mut Ops, all: &AllTaken, later: &mut Vec<TransitionId>) {
        for op in ops.iter_mut().rev() {
            if let Op::Bind { transition, owns } = op {
                let own = &all[transition];
                *owns = later.iter().all(|other| {
                    let other = &all[other];
                    other.pick == own.pick || conflict(self.chart, own.domain, other.domain)
                });
                later.push(*transition);
            }
            let mut blocks = op.blocks_mut();
            while let Some(block) = blocks.pop() {
                self.decide_owners(block, all, later);
            }
        }
    }
}

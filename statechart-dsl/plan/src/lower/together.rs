//! Takes several regions' transitions in one microstep: all attempts, all exits, all actions, then all entries.
//!
//! Each region's pick is held in a local register, so the code grows with the sum of the regions'
//! transitions and not with their product.

use super::candidates::{Candidate, conflict};
use super::dispatch::Group;
use super::locals::{around_attempt, unpack_rest};
use super::payload::{bind_attempt, bind_rest, share_payload};
use super::picks::{Lane, Order};
use super::transition::{Phases, domain};
use super::{Lowerer, when};
use crate::{Cond, Label, Needs, Op, Ops, RegisterId, Role, Verdict};
use statechart_chart::{StateId, TransitionId};
use std::collections::BTreeMap;

/// A transition that a lane may pick.
struct Taken {
    lane: StateId,
    pick: RegisterId,
    value: u32,
    domain: Option<StateId>,
    phases: Phases,
}

type AllTaken = BTreeMap<TransitionId, Taken>;

impl Lowerer<'_> {
    /// Falls through if nothing is picked.
    pub(super) fn together(
        &mut self,
        group: &Group,
        parallel: StateId,
        inner: &[Candidate],
        outer: &[Candidate],
    ) -> Ops {
        let order = self.order_among(&inner.iter().chain(outer).collect::<Vec<_>>());
        let (outermost, picking) = self.pick(group, parallel, inner, outer, order);
        let mut lanes = outermost.flattened();
        lanes.retain(|lane| lane.is_read);
        let mut ops: Ops = lanes.iter().map(|lane| Op::Declare(lane.pick)).collect();
        ops.extend(picking);

        let takes_any = Cond::any(lanes.iter().map(|lane| {
            self.layout.is(
                lane.pick,
                self.takes(lane).into_iter().map(|(value, _)| value),
            )
        }));
        let microstep = self.microstep(&outermost, &lanes, order);
        ops.extend(when(takes_any, vec![Op::Together(microstep)]));

        let defers = |lane: &&Lane| {
            self.layout
                .is(lane.pick, self.layout[lane.pick].value_of(Label::Defer))
        };
        ops.extend(when(
            Cond::any(lanes.iter().map(defers)),
            vec![Op::Return(Verdict::Deferred)],
        ));
        ops
    }

    fn microstep(&mut self, outermost: &Lane, lanes: &[&Lane], order: Order) -> Ops {
        let chart = self.chart;
        let picked = |lane: &&Lane| {
            let pick = lane.pick;
            self.takes(lane)
                .into_iter()
                .map(move |(value, transition)| (Cond::Is(pick, vec![value]), transition))
        };
        let others: Vec<(Cond, TransitionId)> = lanes.iter().flat_map(picked).collect();
        let mut all = AllTaken::new();
        for lane in lanes {
            for (value, transition) in self.takes(lane) {
                let phases = self.phases(transition, chart[transition].source, &others);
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
        let mut ops = self.settle_conflicts(outermost, lanes, order);
        let mut attempts = self.attempts(outermost, &all);
        let mut actions = self.in_turn(outermost, Role::Acted, &mut |lowerer, turn| {
            lowerer.actions_of(turn.lane, &all)
        });
        share_payload(chart, &mut attempts, &mut actions, &|a, b| {
            let (a, b) = (&all[&a], &all[&b]);
            a.pick != b.pick && !conflict(chart, a.domain, b.domain)
        });
        ops.extend(attempts);
        ops.extend(self.save_routes(&mut all));

        // Picks that survive have separate domains, so this is the order of the states themselves.
        let mut in_order: Vec<&Taken> = all.values().collect();
        in_order.sort_by_key(|taken| (taken.domain, taken.pick));
        let each = |phase: fn(&Phases) -> &Ops| -> Vec<_> {
            let bodies = in_order
                .iter()
                .map(|&taken| (taken, phase(&taken.phases).clone()));
            bodies.collect()
        };
        let mut exits = each(|phases| &phases.exit);
        exits.reverse();
        ops.extend(by_pick(exits));
        ops.extend(actions);
        ops.extend(by_pick(each(|phases| &phases.drop)));
        ops.extend(by_pick(each(|phases| &phases.enter)));
        ops.push(Op::Return(Verdict::Handled));
        ops
    }

    /// Works out every pick's `from` and `to` before any exit, and has its phases put them back.
    fn save_routes(&mut self, all: &mut AllTaken) -> Ops {
        let mut locals = Vec::new();
        let mut saving = Vec::new();
        for (&transition, taken) in all.iter_mut() {
            let mut needs = Needs::default();
            let saved = [
                (Role::PickedFrom(taken.lane), Role::From),
                (Role::PickedTo(taken.lane), Role::To),
            ];
            let read = |needs: Needs| {
                saved
                    .into_iter()
                    .zip([needs.from, needs.to])
                    .filter_map(|(roles, is_read)| is_read.then_some(roles))
            };
            for phase in [&mut taken.phases.exit, &mut taken.phases.enter] {
                let here = self.needs(phase);
                (needs.from, needs.to) = (needs.from || here.from, needs.to || here.to);
                let mut restored: Ops = read(here)
                    .map(|(local, shared)| self.copy_route(shared, local))
                    .collect();
                restored.append(phase);
                *phase = restored;
            }
            let mut body = self.route(transition, self.chart[transition].source, needs);
            body.extend(read(needs).map(|(local, shared)| self.copy_route(local, shared)));
            locals.extend(read(needs).map(|(local, _)| self.route_register(local)));
            saving.push(body);
        }
        locals.sort();
        locals.dedup();
        let mut ops: Ops = locals.into_iter().map(Op::Declare).collect();
        ops.extend(by_pick(all.values().zip(saving).collect()));
        ops
    }

    /// A pick whose attempt fails drops out.
    fn attempts(&mut self, outermost: &Lane, all: &AllTaken) -> Ops {
        if all.keys().all(|&id| self.chart[id].attempt().is_empty()) {
            return Vec::new();
        }
        self.in_turn(outermost, Role::Attempted, &mut |lowerer, turn| {
            let arm = |(value, transition)| {
                let attempt = lowerer.attempt(transition, vec![Op::Set(turn.lane.pick, 0)]);
                let still_stands = Cond::Is(turn.lane.pick, vec![value]);
                let attempt =
                    around_attempt(lowerer.chart, transition, attempt, still_stands.clone());
                let body = bind_attempt(lowerer.chart, transition, attempt, still_stands);
                (vec![value], body)
            };
            lowerer.takes(turn.lane).into_iter().map(arm).collect()
        })
    }

    fn actions_of(&self, lane: &Lane, all: &AllTaken) -> Vec<(Vec<u32>, Ops)> {
        let arm = |(value, transition): (u32, TransitionId)| {
            let bind = bind_rest(self.chart, transition)
                .into_iter()
                .chain(unpack_rest(self.chart, transition));
            let actions = all[&transition].phases.act.iter().cloned();
            (vec![value], bind.chain(actions).collect())
        };
        self.takes(lane).into_iter().map(arm).collect()
    }
}

/// Runs each body in turn if its transition was picked.
fn by_pick(mut bodies: Vec<(&Taken, Ops)>) -> Ops {
    bodies.retain(|(_, body)| !body.is_empty());
    let switch = |run: &[(&Taken, Ops)]| {
        let arms = run
            .iter()
            .map(|(taken, body)| (vec![taken.value], body.clone()));
        Op::Switch(run[0].0.pick, arms.collect())
    };
    bodies
        .chunk_by(|(a, _), (b, _)| a.pick == b.pick)
        .map(switch)
        .collect()
}

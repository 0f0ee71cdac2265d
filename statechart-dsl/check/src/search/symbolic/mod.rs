//! A space as decision diagrams: a set of states is one diagram, however many it holds.

mod bdd;
mod encode;

use super::{Goal, Hop, Meter, Microstep, Set, Space, Steps, concrete};
use crate::model::{Mark, Model, Test, Values};
use bdd::Direction::{Backward, Forward};
use bdd::{Bdd, Diagrams, FALSE, TRUE};
use encode::{Encoded, Encoder, Levels, Owner};
use std::rc::Rc;

/// Operations recurse once for each level, on the compiler's stack.
const MOST_BITS: usize = 2_000;

/// Rings cost far more than a closure, so after this many that tells whether the goal lies ahead.
const RINGS_ON_TRUST: usize = 16;

pub struct Symbolic {
    model: Rc<Model>,
    levels: Levels,
    dd: Diagrams,
    moves: Vec<Encoded>,
    /// The steps that begin a call, those that go on with one, and both; without their inputs.
    calls: Bdd,
    sequels: Bdd,
    steps: Bdd,
    /// The inputs under which no value is two things at once, and those under which each surely exists.
    is_plain: Bdd,
    is_sure: Bdd,
    at_rest: Bdd,
    /// One of the next two.
    reached: Bdd,
    found: Bdd,
    in_range: Bdd,
    is_closed: bool,
    is_truncated: bool,
}

/// States first met together, in a search that goes outwards.
struct Ring {
    states: Bdd,
    /// The states and the steps that led to them.
    from: Bdd,
    by: Bdd,
}

impl Symbolic {
    /// If the meter does not reach to the end, up to `spare` more goes on the nearest states.
    pub fn explore(model: Rc<Model>, meter: &mut Meter, spare: u64) -> Option<Self> {
        let levels = Levels::new(&model);
        if levels.owners.len() > MOST_BITS {
            return None;
        }
        let is_input = levels
            .owners
            .iter()
            .map(|owner| matches!(owner.0, Owner::Input(_)));
        let mut space = Self {
            dd: Diagrams::new(is_input.collect(), *meter),
            model,
            levels,
            moves: Vec::new(),
            calls: FALSE,
            sequels: FALSE,
            steps: FALSE,
            is_plain: TRUE,
            is_sure: TRUE,
            at_rest: FALSE,
            reached: FALSE,
            found: FALSE,
            in_range: FALSE,
            is_closed: false,
            is_truncated: false,
        };
        space.encode();
        let is_encoded = !space.dd.meter.is_spent();
        if is_encoded {
            space.search(spare);
            space.found = space.reached;
        }
        meter.used = space.dd.meter.used;
        is_encoded.then_some(space)
    }

    /// Whether the search came to its end within the budget.
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    /// Whether a longer queue would complete it.
    pub fn is_truncated(&self) -> bool {
        self.is_truncated
    }

    fn encode(&mut self) {
        let (model, dd) = (&self.model, &mut self.dd);
        [self.is_plain, self.is_sure] = [model.payloads.are_plain(), model.payloads.are_sure()]
            .map(|test| Encoder::new(model, &self.levels, dd).test(&test, TRUE));
        for by in &model.moves {
            let encoded = Encoder::new(model, &self.levels, dd).encode(by, self.is_sure);
            let steps = dd.forget_inputs(encoded.steps);
            let kind = if by.cause.begins_a_call() {
                &mut self.calls
            } else {
                &mut self.sequels
            };
            *kind = dd.or(*kind, steps);
            self.moves.push(encoded);
        }
        self.steps = dd.or(self.calls, self.sequels);
        self.at_rest = Encoder::new(model, &self.levels, dd).test(&model.at_rest, TRUE);
        self.in_range =
            Encoder::new(model, &self.levels, dd).test(&model.variables.are_in_range(), TRUE);
    }

    fn search(&mut self, spare: u64) {
        let start = self.point(&self.model.unstarted(), 0);
        self.reached = self.dd.closure(start, self.steps, Forward);
        self.is_truncated = self.is_live(Mark::Truncated);
        self.is_closed = !self.dd.meter.is_spent();
        if self.is_closed {
            return;
        }
        self.is_truncated = false;
        self.dd.meter.limit = self.dd.meter.used + spare;
        let mut grown = start;
        loop {
            self.reached = grown;
            let next = self.dd.image(grown, self.steps, Forward);
            grown = self.dd.or(grown, next);
            if grown == self.reached || self.dd.meter.is_spent() {
                break;
            }
        }
    }

    /// One state, as it is before a step (`shift` 0) or after it (1).
    fn point(&mut self, state: &[u32], shift: u32) -> Bdd {
        let mut point = TRUE;
        for (pair, &(owner, worth)) in self.levels.owners.iter().enumerate().rev() {
            if let Owner::Var(var) = owner {
                let (low, high) = if state[var] & worth == 0 {
                    (point, FALSE)
                } else {
                    (FALSE, point)
                };
                point = self.dd.node(2 * pair as u32 + shift, low, high);
            }
        }
        point
    }

    /// The state and the inputs in one solution.
    fn solve(&self, f: Bdd) -> (Values, Vec<u32>) {
        let (mut state, mut inputs) = (self.model.unstarted(), vec![0; self.model.inputs.len()]);
        for level in self
            .dd
            .solution(f)
            .into_iter()
            .filter(|level| level % 2 == 0)
        {
            match self.levels.owners[level as usize / 2] {
                (Owner::Var(var), worth) => state[var] |= worth,
                (Owner::Input(input), worth) => inputs[input] |= worth,
            }
        }
        (state, inputs)
    }

    /// The states and inputs with which a move takes one of the steps.
    fn marking(&mut self, by: usize, steps: &Steps) -> Bdd {
        let Encoded { enabled, marks, .. } = &self.moves[by];
        if !(steps.by)(self.model.moves[by].cause)
            || !steps.with.iter().all(|mark| marks.contains_key(mark))
        {
            return FALSE;
        }
        let mut all = *enabled;
        for mark in steps.with {
            all = self.dd.and(all, marks[mark]);
            if mark.needs_plain_payload() {
                all = self.dd.and(all, self.is_plain);
            }
        }
        let unwanted = steps.without.iter().filter_map(|mark| marks.get(mark));
        unwanted.fold(all, |all, &marked| self.dd.minus(all, marked))
    }

    /// As [`Space::before`], but unreachable states too.
    fn able_to(&mut self, steps: &Steps) -> Bdd {
        (0..self.moves.len()).fold(FALSE, |known, by| {
            let marking = self.marking(by, steps);
            let states = self.dd.forget_inputs(marking);
            self.dd.or(known, states)
        })
    }

    /// The steps, without their inputs.
    fn relation(&mut self, steps: &Steps) -> Bdd {
        let markings: Vec<Bdd> = (0..self.moves.len())
            .map(|by| self.marking(by, steps))
            .collect();
        if markings
            .iter()
            .eq(self.moves.iter().map(|own| &own.enabled))
        {
            return self.steps;
        }
        markings
            .into_iter()
            .zip(&self.moves)
            .fold(FALSE, |known, (marking, by)| {
                let own = if marking == by.enabled {
                    by.steps
                } else {
                    self.dd.and(marking, by.steps)
                };
                let own = self.dd.forget_inputs(own);
                self.dd.or(known, own)
            })
    }

    /// Goes outwards, finishing the calls under way before it begins more, until it meets `goal`.
    fn rings(&mut self, start: Bdd, goal: Bdd, mut calls_left: usize) -> Option<(Vec<Ring>, Bdd)> {
        let may_be_in_vain = self.is_closed && start != self.point(&self.model.unstarted(), 0);
        let mut rings = Vec::new();
        let (mut seen, mut latest, mut resting) = (start, start, FALSE);
        loop {
            let stopped = self.dd.and(latest, self.at_rest);
            resting = self.dd.or(resting, stopped);
            let (from, by) = match self.dd.minus(latest, self.at_rest) {
                FALSE => {
                    calls_left = calls_left.checked_sub(1)?;
                    (std::mem::replace(&mut resting, FALSE), self.calls)
                }
                // Only `start` begins a call and is not at rest.
                under_way if rings.is_empty() => (under_way, self.steps),
                under_way => (under_way, self.sequels),
            };
            if from == FALSE || goal == FALSE || self.dd.meter.is_spent() {
                return None;
            }
            if self.dd.meets(from, goal) == TRUE {
                return Some((rings, self.dd.and(from, goal)));
            }
            if may_be_in_vain && rings.len() == RINGS_ON_TRUST {
                let ahead = self.dd.closure(start, self.steps, Forward);
                if self.dd.meets(ahead, goal) == FALSE {
                    return None;
                }
            }
            let next = self.dd.image(from, by, Forward);
            latest = self.dd.minus(next, seen);
            seen = self.dd.or(seen, next);
            rings.push(Ring {
                states: latest,
                from,
                by,
            });
        }
    }
}

impl Space for Symbolic {
    fn model(&self) -> &Rc<Model> {
        &self.model
    }

    fn meter(&mut self) -> &mut Meter {
        &mut self.dd.meter
    }

    fn is_complete(&self) -> bool {
        self.is_closed && !self.is_truncated
    }

    fn set_widened(&mut self, is_widened: bool) -> bool {
        self.reached = if is_widened {
            self.in_range
        } else {
            self.found
        };
        true
    }

    fn reached(&mut self) -> Set {
        Set(self.reached)
    }

    fn frontier(&mut self) -> Set {
        match (self.is_closed, self.is_truncated) {
            (true, false) => Set::EMPTY,
            (true, true) => self.filter(Set(self.reached), &self.model.variables.is_lost()),
            (false, _) => Set(self.reached),
        }
    }

    fn filter(&mut self, set: Set, test: &Test) -> Set {
        let holds = Encoder::new(&self.model, &self.levels, &mut self.dd).test(test, TRUE);
        Set(self.dd.and(set.0, holds))
    }

    fn and(&mut self, a: Set, b: Set) -> Set {
        Set(self.dd.and(a.0, b.0))
    }

    fn or(&mut self, a: Set, b: Set) -> Set {
        Set(self.dd.or(a.0, b.0))
    }

    fn minus(&mut self, a: Set, b: Set) -> Set {
        Set(self.dd.minus(a.0, b.0))
    }

    fn contains(&self, set: Set, state: &[u32]) -> bool {
        self.dd.holds(set.0, |level| {
            match self.levels.owners[level as usize / 2] {
                (Owner::Var(var), worth) => state[var] & worth != 0,
                (Owner::Input(_), _) => false,
            }
        })
    }

    fn pick(&self, set: Set) -> Option<Values> {
        (set != Set::EMPTY).then(|| self.solve(set.0).0)
    }

    fn is_live(&mut self, mark: Mark) -> bool {
        (0..self.moves.len()).any(|by| {
            let Some(mut own) = self.moves[by].marks.get(&mark).copied() else {
                return false;
            };
            if mark.needs_plain_payload() {
                own = self.dd.and(own, self.is_plain);
            }
            let ready = self.dd.and(self.reached, self.moves[by].enabled);
            self.dd.meets(ready, own) == TRUE
        })
    }

    fn before(&mut self, steps: &Steps) -> Set {
        let able = self.able_to(steps);
        Set(self.dd.and(self.reached, able))
    }

    fn after(&mut self, steps: &Steps) -> Set {
        let relation = self.relation(steps);
        Set(self.dd.image(self.reached, relation, Forward))
    }

    fn stepping_to(&mut self, set: Set, steps: &Steps) -> Set {
        let relation = self.relation(steps);
        let earlier = self.dd.image(set.0, relation, Backward);
        Set(self.dd.and(self.reached, earlier))
    }

    fn leading_to(&mut self, set: Set, steps: &Steps) -> Set {
        // Left free, the search would wander among states that make no sense.
        let relation = self.relation(steps);
        let relation = self.dd.and(self.reached, relation);
        Set(self.dd.closure(set.0, relation, Backward))
    }

    fn path(&mut self, from: &[u32], goal: Goal, longest: usize) -> Option<Vec<Hop>> {
        let ends: Vec<(Option<Mark>, Bdd)> = match goal {
            Goal::Set(set) => vec![(None, set.0)],
            Goal::Marks(marks) => marks
                .iter()
                .map(|&mark| (Some(mark), self.able_to(&Steps::with(&[mark]))))
                .collect(),
        };
        let goal = ends
            .iter()
            .fold(FALSE, |known, end| self.dd.or(known, end.1));
        let start = self.point(from, 0);
        let (rings, met) = self.rings(start, goal, longest)?;
        let mut path = vec![self.solve(met).0];
        for ring in rings.iter().rev() {
            let state = &path[path.len() - 1];
            if self.contains(Set(ring.states), state) {
                let point = self.point(state, 0);
                let earlier = self.dd.image(point, ring.by, Backward);
                let earlier = self.dd.and(earlier, ring.from);
                path.push(self.solve(earlier).0);
            }
        }
        let last = ends
            .iter()
            .find(|end| self.contains(Set(end.1), &path[0]))?
            .0;
        path.reverse();
        (!self.dd.meter.is_spent()).then(|| Hop::along(&path, last))
    }

    fn step(&mut self, hop: &Hop, wished: &[(usize, u32)]) -> Option<Microstep> {
        let from = &hop.from;
        let (before, after) = (
            self.point(from, 0),
            hop.to.as_ref().map_or(TRUE, |to| self.point(to, 1)),
        );
        let ends = self.dd.and(before, after);
        let mut wishes = vec![self.is_sure, self.is_plain];
        for &(input, value) in wished {
            if let [level] = self.levels.inputs[input][..] {
                wishes.push(self.dd.node(level, 1 - value, value));
            }
        }
        let options = (0..self.moves.len()).filter_map(|by| {
            let marking = self.marking(by, &Steps::with(&hop.marks));
            let fitting = self.dd.and(ends, marking);
            let mut steps = self.dd.and(fitting, self.moves[by].steps);
            let mut denied = Vec::new();
            for &wish in wishes
                .iter()
                .take(if steps == FALSE { 0 } else { usize::MAX })
            {
                let granted = self.dd.and(steps, wish);
                denied.push(granted == FALSE);
                steps = if granted == FALSE { steps } else { granted };
            }
            (steps != FALSE).then_some((denied, by, steps))
        });
        let (_, by, steps) = options.min().filter(|_| !self.dd.meter.is_spent())?;
        let mut meter = Meter::UNLIMITED;
        concrete::steps(
            &self.model,
            by,
            from,
            Some(&self.solve(steps).1),
            &mut meter,
        )
        .pop()
    }
}

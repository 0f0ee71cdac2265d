//! Marks what a machine does not itself ask: that an event is one which an assertion is about, and
//! that a transition is taken while one further out is enabled.

use super::guards::cases;
use super::translate::{Translator, patterns_of};
use super::{Code, Instr, Mark, Test, Var, when};
use statechart_chart::{
    AssertionKind, Chart, Effect, Guard, Kind, Pattern, Signal, TransitionId, Trigger,
};

/// Two flags of one microstep. Beneath a parallel state, another region may yet take `outer`.
pub struct Hiding {
    outer: TransitionId,
    inner: TransitionId,
    is_hidden: Var,
    is_taken: Var,
}

/// Whether the transition leads somewhere, on a condition that a descendant may not know of.
fn is_conditional(chart: &Chart, id: TransitionId) -> bool {
    let transition = &chart[id];
    let can_fail = match &transition.trigger {
        Trigger::On(alternatives) => alternatives
            .iter()
            .any(|alternative| alternative.can_fail()),
        Trigger::Any => false,
        Trigger::After(_) | Trigger::Every(_) | Trigger::Eventless => return false,
    };
    let has_target = !matches!(transition.effect, Effect::Stay);
    !transition.is_first && has_target && (can_fail || transition.guard.is_some())
}

fn conjuncts(guard: Option<&Guard>) -> Vec<&Guard> {
    match guard {
        Some(Guard::All(parts)) => parts
            .iter()
            .flat_map(|part| conjuncts(Some(part)))
            .collect(),
        other => Vec::from_iter(other),
    }
}

impl Translator<'_> {
    /// For the start of a `send`.
    pub(super) fn prompts(&mut self) -> Code {
        let mut code = Vec::new();
        for (at, assertion) in self.chart.assertions.iter().enumerate() {
            let (AssertionKind::On, Some(stimulus)) = (assertion.kind, &assertion.stimulus) else {
                continue;
            };
            self.near = None;
            let patterns = patterns_of(&stimulus.trigger);
            let signals = patterns.iter().map(|(signal, _)| *signal);
            let mut tests = Vec::from_iter((!patterns.is_empty()).then(|| self.signal_is(signals)));
            tests.push(self.applies(&patterns, stimulus.guard.as_ref()));
            code.push(when(Test::All(tests), vec![Instr::Mark(Mark::Prompts(at))]));
        }
        code
    }

    /// For the moment that `inner` is chosen.
    pub(super) fn hides(&mut self, inner: TransitionId) -> Code {
        let (chart, own) = (self.chart, &self.chart[inner]);
        let says_not_here = matches!(own.effect, Effect::Stay) && own.actions.is_empty();
        if says_not_here || own.arm.is_some() {
            return Vec::new();
        }
        let mut code = Vec::new();
        let mut is_in_region = false;
        for state in chart.ancestors(own.source) {
            is_in_region |= chart[state].kind == Kind::Parallel;
            for &outer in &chart[state].transitions {
                if is_conditional(chart, outer)
                    && chart[outer].trigger.overlaps(&own.trigger)
                    && self.follows(outer)
                    && let Some(is_enabled) = self.is_overlooked(outer, inner)
                {
                    self.hidings.insert((outer, inner));
                    let note = match is_in_region {
                        true => Instr::Set(self.hiding(outer, inner), 1),
                        false => Instr::Mark(Mark::Hides(outer, inner)),
                    };
                    code.push(when(is_enabled, vec![note]));
                }
            }
        }
        code
    }

    /// Holds where `outer` is enabled, except for the signals on which `inner` repeats its condition.
    fn is_overlooked(&mut self, outer: TransitionId, inner: TransitionId) -> Option<Test> {
        let (outer, inner) = (&self.chart[outer], &self.chart[inner]);
        let shared: Vec<Signal> = (self.signals.iter().copied())
            .filter(|&signal| outer.trigger.hears(signal) && inner.trigger.hears(signal))
            .collect();
        let mut overlooked = Vec::new();
        for signal in shared {
            let [
                (patterns, matches, conditions),
                (_, inner_matches, inner_conditions),
            ] = [outer, inner].map(|transition| {
                let mut patterns = patterns_of(&transition.trigger);
                patterns.retain(|(own, _)| *own == signal);
                let case =
                    cases(signal, patterns.first().and_then(|(_, pattern)| *pattern)).remove(0);
                let conditions =
                    self.in_case(case, &|this| this.conditions(transition.guard.as_ref()));
                self.unnoted.clear();
                let matches = self.applies(&patterns, None);
                (patterns, matches, conditions)
            });
            let repeats_guard = conditions
                .iter()
                .all(|condition| inner_conditions.contains(condition));
            let takes_any = patterns
                .iter()
                .any(|(_, pattern)| pattern.is_none_or(|pattern| pattern.is_irrefutable));
            if !(repeats_guard && (patterns.is_empty() || takes_any || matches == inner_matches)) {
                overlooked.push(Test::All(vec![
                    self.signal_is([signal]),
                    self.applies(&patterns, outer.guard.as_ref()),
                ]));
            }
        }
        (!overlooked.is_empty()).then_some(Test::Any(overlooked))
    }

    pub(super) fn applies(
        &mut self,
        patterns: &[(Signal, Option<&Pattern>)],
        guard: Option<&Guard>,
    ) -> Test {
        self.is_enabled(patterns, guard, &|this| Test::All(this.conditions(guard)))
    }

    fn hiding(&mut self, outer: TransitionId, inner: TransitionId) -> Var {
        let is_same = |hiding: &&Hiding| (hiding.outer, hiding.inner) == (outer, inner);
        if let Some(known) = self.late_hidings.iter().find(is_same) {
            return known.is_hidden;
        }
        let (is_hidden, is_taken) = (self.variables.add(2), self.taken_flag(outer));
        self.late_hidings.push(Hiding {
            outer,
            inner,
            is_hidden,
            is_taken,
        });
        is_hidden
    }

    fn taken_flag(&mut self, outer: TransitionId) -> Var {
        let flag = self.taken_flags.entry(outer);
        *flag.or_insert_with(|| self.variables.add(2))
    }

    /// For the moment that the transition is taken.
    pub(super) fn note_taken(&mut self, id: TransitionId) -> Option<Instr> {
        let chart = self.chart;
        let mut inside = chart.subtree(chart[id].source);
        (is_conditional(chart, id) && inside.any(|state| chart[state].kind == Kind::Parallel))
            .then(|| Instr::Set(self.taken_flag(id), 1))
    }

    /// For the end of each microstep.
    pub(super) fn report_hidings(&self) -> Code {
        let reports = self.late_hidings.iter().map(|hiding| {
            let test = Test::All(vec![
                Test::is(hiding.is_hidden, 1),
                Test::is(hiding.is_taken, 0),
            ]);
            when(
                test,
                vec![Instr::Mark(Mark::Hides(hiding.outer, hiding.inner))],
            )
        });
        reports.collect()
    }

    fn conditions(&mut self, guard: Option<&Guard>) -> Vec<Test> {
        let parts = conjuncts(guard).into_iter();
        parts.map(|part| self.may_be(part, true)).collect()
    }

    /// The user's guards answer as they do for the transitions.
    fn may_be(&mut self, guard: &Guard, value: bool) -> Test {
        let mut each =
            |parts: &[Guard]| parts.iter().map(|part| self.may_be(part, value)).collect();
        let asked = match (guard, value) {
            (Guard::All(parts), true) | (Guard::Any(parts), false) => {
                return Test::All(each(parts));
            }
            (Guard::Any(parts), true) | (Guard::All(parts), false) => {
                return Test::Any(each(parts));
            }
            (Guard::Not(inner), _) => return self.may_be(inner, !value),
            (Guard::In(_) | Guard::Compare(_) | Guard::Elapsed(..), _) => {
                return self.variables.allows(self.chart, self.plan, guard, value);
            }
            (Guard::Call(call), _) => self.call_holds(call),
            (Guard::Block(block), _) => self.block_holds(block),
            (Guard::Let(binder), _) => self.let_holds(binder),
        };
        if value { asked } else { asked.negated() }
    }
}

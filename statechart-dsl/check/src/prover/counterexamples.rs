//! Takes what a search has found, and gives a run that the interpreter takes.
//!
//! A warning may rest on a model's word. An error may not: it needs a run with payloads that surely
//! exist. And a proof of an assertion must also hold after a call that is stopped with `Livelock`.

use super::{Answer, Evidence, Found, Prover, Query};
use crate::model::{Mark, Runs, Test};
use crate::search::{Search, can_go_on};
use crate::witnesses::{Unshown, Witness};
use statechart_chart::{Kind, TransitionId};

pub enum Counterexample {
    Shown(Box<Witness>),
    /// There is one, but it is too long to try.
    Unshown,
    /// There may be none.
    Doubtful,
}

/// Checks a run's end on the interpreter, and may add to it. `None` if it is no counterexample.
pub type Finish<'f> = &'f dyn Fn(&mut Search, Witness) -> Option<Witness>;

impl Prover<'_> {
    /// A run to what was found. If the interpreter does not take it, another model may have one.
    pub fn witness(
        &mut self,
        query: &mut Query,
        evidence: Evidence,
        longest: usize,
    ) -> Option<Witness> {
        self.first_run(query, evidence, longest, &|_, witness| Some(witness))
            .ok()
    }

    fn first_run(
        &mut self,
        query: &mut Query,
        evidence: Evidence,
        longest: usize,
        finish: Finish,
    ) -> Result<Witness, Unshown> {
        let run = |prover: &mut Self, query: &Query, evidence: Evidence| {
            let witness = prover.run_of(query, evidence, longest)?;
            let search = prover.search(evidence.search);
            search
                .and_then(|search| finish(search, witness))
                .ok_or(Unshown::Refuted)
        };
        let first = run(self, query, evidence);
        if !matches!(first, Err(Unshown::Refuted)) {
            return first;
        }
        let second = if !self.is_timed(evidence.search) && !self.is_orderless {
            self.find_exactly(query, None)
        } else if evidence.search != self.rough && !query.needs_time {
            self.show(query, self.rough)
        } else {
            Found::Open
        };
        match second {
            Found::Yes(other) => run(self, query, other),
            Found::No(_) | Found::Open => first,
        }
    }

    pub fn counterexample(
        &mut self,
        query: &mut Query,
        evidence: Evidence,
        finish: Finish,
    ) -> Counterexample {
        let sure = |search: &mut Search, witness| {
            finish(search, witness).filter(|witness| witness.replay.is_sure)
        };
        let mut run = self.among(evidence.runs, |prover| {
            prover.first_run(query, evidence, usize::MAX, &sure)
        });
        // With fewer payloads there would be traps that the machine has not.
        let has_payloads = self
            .rough()
            .is_none_or(|search| !search.model.payloads.is_empty());
        if run.is_err() && has_payloads && !query.is_for_traps() {
            let other = self.among(Runs::SurePayloads, |prover| match prover.find(query) {
                Found::Yes(evidence) => prover.first_run(query, evidence, usize::MAX, &sure).ok(),
                Found::No(_) | Found::Open => None,
            });
            run = other.map_or(run, Ok);
        }
        match run {
            Ok(witness) => Counterexample::Shown(Box::new(witness)),
            Err(Unshown::TooLong { is_real: true }) if evidence.runs == Runs::Usual => {
                Counterexample::Unshown
            }
            Err(_) => Counterexample::Doubtful,
        }
    }

    /// Where a model gives up on a call, the interpreter can still show what becomes of it.
    pub fn guess(&mut self, query: &mut Query, finish: Finish) -> Option<Witness> {
        let Found::Yes(evidence) = self.show(query, self.rough) else {
            return None;
        };
        let witness = self.run_of(query, evidence, usize::MAX).ok()?;
        finish(self.rough()?, witness).filter(|witness| witness.replay.is_sure)
    }

    /// As [`Self::find`], but `No` also holds of the runs in which a call gives `Livelock`. Also gives
    /// whether the answer is about those.
    pub fn find_in_every_run(&mut self, query: &mut Query) -> (Found, bool) {
        match self.find(query) {
            Found::No(_) if self.may_go_on(false) => {
                // A loop of choices may lie beyond another loop.
                let beyond = Runs::WithLivelocks { in_choices: false };
                let in_choices = self.among(beyond, |prover| prover.may_go_on(true));
                (
                    self.among(Runs::WithLivelocks { in_choices }, |prover| {
                        prover.find(query)
                    }),
                    true,
                )
            }
            found => (found, false),
        }
    }

    /// Whether a call may reach the limit of microsteps, anywhere or without ever leaving choices.
    fn may_go_on(&mut self, in_choices: bool) -> bool {
        let (chart, plan) = (self.chart, self.plan);
        let repeaters = Vec::from_iter(plan.runaways.repeaters.iter().copied());
        let is_branch = |id: TransitionId| chart[chart[id].source].kind == Kind::Choice;
        if !repeaters.iter().any(|&id| !in_choices || is_branch(id)) {
            return false;
        }
        // A model that does not follow time takes each firing for a call.
        let mut timers = repeaters
            .iter()
            .filter(|&&id| chart[id].trigger.time().is_some());
        let may_fire = |&id: &TransitionId| {
            chart[id].guard.is_some() || self.is_live(Mark::Take(id)) != Answer::No
        };
        if !in_choices && timers.any(may_fire) {
            return true;
        }
        let ends_in_time = |search: &mut Search| {
            let among = match in_choices {
                true => search.model.variables.test(&plan.layout.in_choice(chart)),
                false => Test::Always(true),
            };
            !can_go_on(search, &among)
        };
        let known = self.long_calls[usize::from(in_choices)];
        let may = known.unwrap_or_else(|| {
            let proof = self.with(self.rough, |search| {
                search.overapproximation()?.rule_out(ends_in_time)
            });
            proof.flatten().is_none()
        });
        *self.long_calls[usize::from(in_choices)].insert(may)
    }
}

//! Takes a [`Query`] and settles it with the cheapest model that can.
//!
//! The rough model has the whole chart, lets any running timer fire, and counts deferred events.
//! What it rules out is ruled out. What it finds is real too, unless the part of the chart that
//! bears on the question has timers that race or events whose order counts: only then is that
//! part searched again, with time and order followed: exactly if that is quick, else in sketches
//! that leave out what they can, and last of all exactly for as long as the budget lasts.

mod arrows;
mod counterexamples;
mod models;
mod query;
mod reachability;
mod sketches;

pub use counterexamples::Counterexample;
pub use query::{Query, Sought};
pub use reachability::{Answer, Reachability};

use super::model::{Cone, Mark, Need, Runs};
use super::search::{Doubt, Engine, RuledOut, Search, Set, Side};
use super::witnesses::{End, Unshown, Witness};
use models::Kind;
pub use models::{Progress, Prover};
use std::rc::Rc;

/// The work, for each of its transitions, that a cone gets before another model is tried.
const ALLOWANCE: u64 = 3_000;
/// A large cone gets no more than this in all, or else the next for each transition.
const LARGEST_ALLOWANCE: u64 = 100_000;
const LEAST_ALLOWANCE: u64 = 600;

/// In microsteps: the longest run that is tried on the interpreter to settle a question.
const LONGEST_PROOF: usize = 3_000;

pub enum Found {
    Yes(Evidence),
    No(RuledOut),
    Open,
}

/// Where a search found it. This is void once the prover is asked anything else.
#[derive(Clone, Copy)]
pub struct Evidence {
    search: usize,
    runs: Runs,
    /// Empty if a step was sought.
    pub states: Set,
}

impl Found {
    pub fn answer(&self) -> Answer {
        match self {
            Self::Yes(_) => Answer::Yes,
            Self::No(_) => Answer::No,
            Self::Open => Answer::Open,
        }
    }

    fn or_else(self, other: impl FnOnce() -> Self) -> Self {
        if matches!(self, Self::Open) {
            other()
        } else {
            self
        }
    }
}

/// Whether a model that follows neither time nor order may find what no run does.
fn misleads(cone: &Cone, query: &Query) -> bool {
    query.needs_time
        || cone.is_timed
        || cone.raises_deferred
        || (cone.defers && query.is_for_traps())
}

fn allowance(cone: &Cone) -> u64 {
    let transitions = cone.transitions.len() as u64;
    LARGEST_ALLOWANCE.clamp(LEAST_ALLOWANCE * transitions, ALLOWANCE * transitions)
}

impl<'a> Prover<'a> {
    pub fn is_live(&mut self, mark: Mark) -> Answer {
        let mut query = self.query_for(mark);
        query.needs_a_run = !matches!(mark, Mark::Enter(_) | Mark::Take(_));
        self.find(&mut query).answer()
    }

    pub fn query_for(&self, mark: Mark) -> Query<'static> {
        // A model without the mark would seem to rule it out.
        assert!(self.is_detailed || !mark.is_detail());
        Query::new(Sought::Step(mark), Need::of_mark(self.chart, mark))
    }

    pub fn find(&mut self, query: &mut Query) -> Found {
        let rough = if query.needs_time {
            Found::Open
        } else {
            self.find_roughly(query)
        };
        if matches!(rough, Found::No(_)) || (self.is_orderless && !query.needs_time) {
            return rough;
        }
        let wide = self.wide_cone(&query.about);
        if !misleads(&wide, query) {
            return rough;
        }
        // One search of a region confirms most of what happens in it.
        if matches!(query.sought, Sought::Step(_)) {
            let known = self
                .unhurried()
                .filter(|_| !wide.raises_deferred && !query.needs_time);
            let found = known
                .map_or(Found::Open, |at| self.show(query, at))
                .or_else(|| self.find_beside_harmless_timers(query, &wide))
                .or_else(|| self.glance(query, &wide));
            if !matches!(found, Found::Open) {
                return found;
            }
        }
        let narrow = self.cone(&query.about);
        if !misleads(&narrow, query) {
            return rough;
        }
        let rough = match rough {
            Found::Yes(evidence) => Some(evidence),
            Found::No(_) | Found::Open => None,
        };
        self.find_exactly(query, rough)
    }

    /// A `Yes` may rest on a run that time or order excludes.
    fn find_roughly(&mut self, query: &mut Query) -> Found {
        let timers_are_free =
            !query.is_for_traps() || self.is_orderless || !self.cone(&query.about).is_timed;
        let side = Side::Possibly { timers_are_free };
        if self.needs_a_cone(&query.about) {
            return self.look_in_cone(query, side);
        } else if self.has_all_runs(self.rough) {
            return self.look(query, self.rough, side);
        }
        // Most steps are there, and most faults are not.
        let at_once = if matches!(query.sought, Sought::Step(_)) {
            self.show(query, self.rough)
        } else {
            Found::Open
        };
        at_once
            .or_else(|| {
                let loose = self.search_for(Kind::Loose, None, None);
                self.refute(query, loose, side)
            })
            .or_else(|| self.show(query, self.rough))
            .or_else(|| self.look_anywhere(query, self.rough, side))
            .or_else(|| {
                let loose = self.search_for(Kind::Loose, None, None);
                self.look_anywhere(query, loose, side)
            })
            .or_else(|| {
                let cone = self.wide_cone(&query.about);
                if cone.transitions.len() == self.chart.transitions.len()
                    && cone.vars == self.deciding
                {
                    return Found::Open;
                }
                self.look_in_cone(query, side)
            })
    }

    fn look_in_cone(&mut self, query: &mut Query, side: Side) -> Found {
        let cone = self.wide_cone(&query.about);
        let sliced = self.search_for(Kind::Rough, Some(&cone), None);
        self.look(query, sliced, side)
            .or_else(|| self.look_anywhere(query, sliced, side))
    }

    /// `rough` is where the rough model has it, if its run is worth trying.
    fn find_exactly(&mut self, query: &mut Query, rough: Option<Evidence>) -> Found {
        let (wide, narrow) = (self.wide_cone(&query.about), self.cone(&query.about));
        let cone =
            if wide.timers == narrow.timers && wide.vars == narrow.vars && query.watch.is_none() {
                wide
            } else {
                narrow
            };
        let exact = Kind::Timed(Doubt::Skip);
        self.glance(query, &cone)
            .or_else(|| {
                let plain = rough.filter(|&evidence| self.is_taken_as_planned(query, evidence));
                plain.map_or(Found::Open, Found::Yes)
            })
            .or_else(|| match query.suits_a_sketch {
                true => self.find_in_sketches(query),
                false => Found::Open,
            })
            .or_else(|| {
                let forced = rough.filter(|&evidence| self.is_forced(query, evidence));
                forced.map_or(Found::Open, Found::Yes)
            })
            .or_else(|| {
                if cone.raises_deferred {
                    Found::Open
                } else {
                    self.find_unhurried(query)
                }
            })
            // The orders of deferred events are too many to try before asking whether they matter.
            .or_else(|| {
                self.find_in(query, exact, &cone, &|search| {
                    !cone.defers && !search.space.has_gaps()
                })
            })
            .or_else(|| {
                let at = self.search_for(exact, Some(&cone), query.watch);
                if cone.defers || self.ask_in(at, |search| search.space.has_gaps()) == Some(true) {
                    self.rule_out(query, &cone)
                } else {
                    Found::Open
                }
            })
            .or_else(|| self.find_in(query, exact, &cone, &|_| true))
            .or_else(|| {
                let whole = self.cone(&Need::whole(&query.about));
                self.find_in(
                    query,
                    exact,
                    if cone.can_be_nudged || cone.can_be_cut_short {
                        &whole
                    } else {
                        &cone
                    },
                    &|_| true,
                )
            })
    }

    /// Searches the cone exactly, for as long as that is cheap.
    fn glance(&mut self, query: &mut Query, cone: &Rc<Cone>) -> Found {
        if self.engine == Engine::Sketches && query.suits_a_sketch {
            return self.find_in_sketches(query);
        }
        self.find_in(query, Kind::Timed(Doubt::Skip), cone, &|search| {
            search.space.meter().used < allowance(cone)
        })
    }

    /// Regions multiply zones, but most of what a chart can do it can do with no race at all.
    fn find_unhurried(&mut self, query: &mut Query) -> Found {
        if query.is_for_traps() || query.needs_time {
            return Found::Open;
        }
        let at = self.search_for(Kind::Unhurried, None, None);
        self.show(query, at)
    }

    /// A long timer beside a short `every` takes many zones, and a long run to try. The evidence of
    /// this search leaves out what keeps the other timers harmless, so no run can be made from it.
    fn find_beside_harmless_timers(&mut self, query: &mut Query, cone: &Rc<Cone>) -> Found {
        let suits = !query.needs_a_run
            && !cone.defers
            && !cone.can_be_cut_short
            && self.has_all_runs(self.rough);
        if !suits || cone.harmless.is_empty() {
            return Found::Open;
        }
        let at = self.search_for(Kind::Unhurried, Some(cone), None);
        self.show(query, at)
    }

    /// Grows a search until it settles the question, or may not `go_on`.
    fn find_in(
        &mut self,
        query: &mut Query,
        kind: Kind,
        cone: &Rc<Cone>,
        go_on: &dyn Fn(&mut Search) -> bool,
    ) -> Found {
        let at = self.search_for(kind, Some(cone), query.watch);
        // Looking for traps costs more than growing does.
        let strides = if query.is_for_traps() { 7 } else { 1 };
        loop {
            let found = self.look(
                query,
                at,
                Side::Possibly {
                    timers_are_free: true,
                },
            );
            if !matches!(found, Found::Open)
                || (0..strides).take_while(|_| self.grow(at, go_on)).count() == 0
            {
                return found;
            }
        }
    }

    /// With a model that has every real run, and some others.
    fn rule_out(&mut self, query: &mut Query, cone: &Rc<Cone>) -> Found {
        let at = self.search_for(Kind::Timed(Doubt::Assume), Some(cone), query.watch);
        let side = Side::Possibly {
            timers_are_free: true,
        };
        while (query.is_for_traps() || self.pick(query, at, side) == Some(None))
            && self.grow(at, &|search| !search.space.has_gaps())
        {}
        self.refute(query, at, side)
    }

    /// What a search says as it stands.
    fn look(&mut self, query: &mut Query, at: usize, side: Side) -> Found {
        self.refute(query, at, side)
            .or_else(|| self.show(query, at))
    }

    /// `No` or `Open`.
    fn refute(&mut self, query: &mut Query, at: usize, side: Side) -> Found {
        let is_absent = self.has_all_runs(at) && self.pick(query, at, side) == Some(None);
        let proof = self.search(at).and_then(Search::overapproximation);
        proof
            .and_then(|search| search.concludes(is_absent))
            .map_or(Found::Open, Found::No)
    }

    /// `Yes` or `Open`.
    fn show(&mut self, query: &mut Query, at: usize) -> Found {
        // The way out of a trap may be an overflow, which only a cone that follows time allows for.
        if query.is_for_traps() && self.can_be_cut_short(at) && !self.is_timed(at) {
            return Found::Open;
        }
        let Some(states) = self.pick(query, at, Side::Surely).flatten() else {
            return Found::Open;
        };
        let evidence = Evidence {
            search: at,
            runs: self.runs,
            states,
        };
        // The rest of the chart may fill the queue on every such run.
        if self.can_be_cut_short(at) && !self.is_forced(query, evidence) {
            Found::Open
        } else {
            Found::Yes(evidence)
        }
    }

    /// Quicker than [`Self::is_forced`], which plans again where the interpreter goes another way.
    fn is_taken_as_planned(&mut self, query: &Query, evidence: Evidence) -> bool {
        let search = self.search(evidence.search);
        search.is_some_and(|search| {
            query.with_goal(evidence.states, |goal| {
                search.is_taken_as_planned(goal, LONGEST_PROOF)
            })
        })
    }

    fn is_forced(&mut self, query: &Query, evidence: Evidence) -> bool {
        self.run_of(query, evidence, LONGEST_PROOF).is_ok()
    }

    /// What no state at all allows is ruled out, however little has been searched.
    fn look_anywhere(&mut self, query: &Query, at: usize, side: Side) -> Found {
        let is_absent = |search: &mut Search| match query.sought {
            Sought::Step(mark) => !search.space.is_live(mark),
            Sought::States(pick) | Sought::Traps(pick) => {
                let states = pick(search, side);
                search
                    .space
                    .filter(states, &search.model.variables.test(&query.within))
                    == Set::EMPTY
            }
        };
        let proof = (!self.has_all_runs(at))
            .then(|| self.with(at, |search| search.rule_out_anywhere(is_absent)));
        proof.flatten().flatten().map_or(Found::Open, Found::No)
    }

    /// `None` if the budget ran out, and `Some(None)` if what is sought is not there.
    fn pick(&mut self, query: &mut Query, at: usize, side: Side) -> Option<Option<Set>> {
        let pick = match query.sought {
            // A timed search knows its marks without working.
            Sought::Step(mark) if self.is_timed(at) => {
                return self.with(at, |search| {
                    search.space.is_live(mark).then_some(Set::EMPTY)
                });
            }
            Sought::Step(mark) => {
                return self.ask_in(at, |search| {
                    search.space.is_live(mark).then_some(Set::EMPTY)
                });
            }
            Sought::States(pick) | Sought::Traps(pick) => pick,
        };
        let key = (at, self.growths(at), side);
        let states = match query.picked.get(&key) {
            Some(&states) => states,
            None => self.ask_in(at, |search| pick(search, side))?,
        };
        query.picked.insert(key, states);
        let states = match query.within.is_always(true) {
            true => states,
            false => self.ask_in(at, |search| {
                search
                    .space
                    .filter(states, &search.model.variables.test(&query.within))
            })?,
        };
        Some((states != Set::EMPTY).then_some(states))
    }

    /// Asks the search that has the evidence. `None` if the budget runs out.
    pub fn examine<T>(
        &mut self,
        evidence: Evidence,
        question: impl FnOnce(&mut Search<'a>) -> T,
    ) -> Option<T> {
        self.ask_in(evidence.search, question)
    }

    /// One place where the evidence is, for when there is no run to show.
    pub fn some_end(&mut self, evidence: Evidence) -> Option<End> {
        self.with(evidence.search, |search| {
            Some(search.end(&search.space.pick(evidence.states)?))
        })?
    }

    /// A run to the evidence, as the search that has it plans one.
    fn run_of(
        &mut self,
        query: &Query,
        evidence: Evidence,
        longest: usize,
    ) -> Result<Witness, Unshown> {
        let search = self.search(evidence.search).ok_or(Unshown::Refuted)?;
        query.with_goal(evidence.states, |goal| search.witness(goal, longest))
    }
}

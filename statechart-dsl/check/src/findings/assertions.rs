//! `assert never`, with a time or without, `assert reachable`, `assert recoverable` and `assert on`.

use super::{Checker, attach, is_allowed, labels, listed, more_budget};
use crate::model::{Mark, Need};
use crate::prover::{Answer, Evidence, Found, Query, Sought};
use crate::search::{Search, Set, Side, Steps};
use statechart_chart::{Assertion, AssertionKind, Chart, Guard, StateId};
use statechart_interpret::format_time;
use statechart_source::finding::{Code, Finding};
use std::collections::BTreeSet;

impl Checker<'_> {
    pub(super) fn assertions(&mut self, is_due: fn(AssertionKind) -> bool) {
        let chart = self.chart;
        for (at, assertion) in chart.assertions.iter().enumerate() {
            if is_due(assertion.kind)
                && !is_allowed(chart, Code::Assertion, assertion.state, &assertion.lints)
                && let Some(mut finding) = self.assertion(at, assertion)
            {
                if finding.states.is_empty() {
                    finding.states = labels(chart, &mentioned(&assertion.condition));
                }
                let finding = chart.with_includes(finding, assertion.expansion);
                self.findings
                    .extend(chart.judge(finding, assertion.state, &assertion.lints));
            }
        }
    }

    /// `None` if it holds.
    fn assertion(&mut self, at: usize, assertion: &Assertion) -> Option<Finding> {
        let (chart, text) = (self.chart, &assertion.text);
        let met = |search: &mut Search, _| meeting(search, &assertion.condition);
        let cut_off = |search: &mut Search, side| {
            let met = meeting(search, &assertion.condition);
            search.cut_off_from(met, side)
        };
        let query = |sought| Query::new(sought, Need::of_guard(chart, &assertion.condition));
        let mut query = match assertion.kind {
            AssertionKind::Never | AssertionKind::Reachable => query(Sought::States(&met)),
            AssertionKind::On => return self.response(at, assertion),
            AssertionKind::Recoverable => query(Sought::Traps(&cut_off)),
            AssertionKind::NeverFor(_) => watching(query(Sought::States(&overdue)), at),
        };
        match (self.prover.find(&mut query), assertion.kind) {
            (Found::Yes(_), AssertionKind::Reachable) => None,
            (Found::No, AssertionKind::Reachable) => {
                let message =
                    format!("`{text}` never holds between calls, whatever the guards say");
                let finding = Finding::new(Code::Assertion, assertion.span, message);
                Some(finding.help("`statechart explain FILE STATE` lists the ways into a state"))
            }
            (Found::Yes(evidence), AssertionKind::NeverFor(_)) => {
                let finding = self.failure(assertion, &mut query, evidence);
                Some(self.still_holding(at, assertion).unwrap_or(finding))
            }
            (Found::Yes(evidence), _) => Some(self.failure(assertion, &mut query, evidence)),
            (Found::No, _) => None,
            (Found::Open, AssertionKind::NeverFor(_)) if self.never_holds(&assertion.condition) => {
                None
            }
            (Found::Open, _) => Some(open(chart, assertion)),
        }
    }

    /// Looks for a state from which the event can begin a call that ends with the condition false.
    fn response(&mut self, at: usize, assertion: &Assertion) -> Option<Finding> {
        let (chart, plan, stimulus) = (self.chart, self.plan, assertion.stimulus.as_ref()?);
        let prompt = [Mark::Prompts(at)];
        let is_unmet = |search: &Search| {
            search
                .model
                .variables
                .allows(chart, plan, &assertion.condition, false)
        };
        let failing = |search: &mut Search, _| {
            let at_rest = search.at_rest();
            let unmet = search.space.filter(at_rest, &is_unmet(search));
            let doomed = search.space.leading_to(unmet, &Steps::WITHIN_A_CALL);
            search.space.stepping_to(doomed, &Steps::with(&prompt))
        };
        let guards = stimulus.guard.iter().chain([&assertion.condition]);
        let about = guards.flat_map(|it| Need::of_guard(chart, it)).collect();
        let mut query = Query::new(Sought::States(&failing), about);
        let evidence = match self.prover.find(&mut query) {
            Found::Yes(evidence) => evidence,
            Found::No => return None,
            Found::Open => return Some(open(chart, assertion)),
        };
        let run = self.prover.run_of(&query, evidence, usize::MAX);
        let witness = run.and_then(|run| {
            self.prover
                .aside(evidence, |it| it.prompted(&run, prompt[0], &is_unmet(it)))
        });
        let message = format!(
            "`{}` can be false after `{}`",
            assertion.text, stimulus.text
        );
        let mut finding = Finding::new(Code::Assertion, assertion.span, message);
        let Some(witness) = witness else {
            return Some(finding.help(no_run(chart)));
        };
        finding.states = labels(chart, &witness.end.leaves);
        finding.message += &format!(": the machine is then in {}", listed(&finding.states));
        attach(&mut finding, witness.script);
        Some(finding)
    }

    fn never_holds(&mut self, condition: &Guard) -> bool {
        let met = |search: &mut Search, _| meeting(search, condition);
        let mut query = Query::new(Sought::States(&met), Need::of_guard(self.chart, condition));
        self.prover.find(&mut query).answer() == Answer::No
    }

    /// The failure with a run that ends after the time is up. There is none if the condition always
    /// stops holding in that very tick.
    fn still_holding(&mut self, at: usize, assertion: &Assertion) -> Option<Finding> {
        let late = |search: &mut Search, _| {
            let met = meeting(search, &assertion.condition);
            search.space.filter(met, &search.model.clocks.has_rung())
        };
        let about = Need::of_guard(self.chart, &assertion.condition);
        let mut query = watching(Query::new(Sought::States(&late), about), at);
        let Found::Yes(evidence) = self.prover.find(&mut query) else {
            return None;
        };
        Some(self.failure(assertion, &mut query, evidence))
    }

    fn failure(&mut self, assertion: &Assertion, query: &mut Query, evidence: Evidence) -> Finding {
        let some_end = self.prover.some_end(evidence);
        let witness = self.prover.witness(query, evidence, usize::MAX);
        let end = witness.as_ref().map(|it| &it.end).or(some_end.as_ref());
        let states = labels(self.chart, end.map_or(&[], |it| &it.leaves));

        let (text, place) = (&assertion.text, listed(&states));
        let is_at_once = witness
            .as_ref()
            .is_some_and(|it| it.script.lines.is_empty());
        let arrives = if is_at_once { "starts" } else { "can be" };
        let message = match assertion.kind {
            AssertionKind::Never | AssertionKind::Reachable | AssertionKind::On => {
                format!("`{text}` can hold: the machine {arrives} in {place}")
            }
            AssertionKind::NeverFor(most) => {
                let most = format_time(self.chart, most);
                format!("`{text}` can hold for more than {most}: the machine is then in {place}")
            }
            AssertionKind::Recoverable => format!(
                "the machine {arrives} in {place}, from where `{text}` can never be reached"
            ),
        };
        let mut finding = Finding::new(Code::Assertion, assertion.span, message);
        finding.states = states;
        match witness {
            Some(witness) => attach(&mut finding, witness.script),
            None => finding.help = Some(no_run(self.chart)),
        }
        finding
    }
}

fn no_run(chart: &Chart) -> String {
    format!("no run was found in time; {}", more_budget(chart))
}

fn open(chart: &Chart, assertion: &Assertion) -> Finding {
    let message = format!(
        "the search ran out of budget, and left this assertion about `{}` open",
        assertion.text
    );
    Finding::new(Code::NotProven, assertion.span, message).help(more_budget(chart))
}

fn watching(mut query: Query, assertion: usize) -> Query {
    (query.needs_time, query.watch) = (true, Some(assertion));
    query
}

/// The states between calls where the condition holds.
fn meeting(search: &mut Search, condition: &Guard) -> Set {
    let holds = search
        .model
        .variables
        .allows(search.chart, search.plan, condition, true);
    let at_rest = search.at_rest();
    search.space.filter(at_rest, &holds)
}

fn overdue(search: &mut Search, _: Side) -> Set {
    search.reached_where(&search.model.clocks.has_rung())
}

fn mentioned(condition: &Guard) -> Vec<StateId> {
    let states = condition.atoms().into_iter().filter_map(|atom| match atom {
        Guard::In(state) => Some(*state),
        _ => None,
    });
    Vec::from_iter(states.collect::<BTreeSet<_>>())
}

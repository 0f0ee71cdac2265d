//! Asks a chart's space the questions behind each lint and assertion, and words the answers.

mod assertions;
mod budget;
mod endless;
mod hidden;
mod ranges;
mod regions;
mod stacks;
mod stuck;
mod unused;

use super::prover::{Answer, Evidence, Progress, Prover, Query, Reachability};
use super::search::{self, Engine};
use super::witnesses::Witness;
use statechart_chart::{AssertionKind, Chart, Level, Lint, Signal, StateId, TransitionId};
use statechart_plan::Plan;
use statechart_source::finding::{Code, Finding};
use std::collections::BTreeSet;

/// Of each kind of finding that takes a search of its own, such as dead ends.
const MOST_SEARCHED: usize = 50;
/// How many findings other than assertions get a run, and how many microsteps it may have.
const MOST_WITNESSES: usize = 20;
const LONGEST_WITNESS: usize = 200;

const SEARCHED_LINTS: [Code; 10] = [
    Code::UnreachableState,
    Code::DeadTransition,
    Code::DeadEnd,
    Code::Conflict,
    Code::HiddenTransition,
    Code::RestartsRegions,
    Code::StackMisuse,
    Code::BusyLoop,
    Code::OutOfRange,
    Code::Livelock,
];

/// The findings, at the levels that the chart sets.
pub fn run(chart: &Chart, plan: &Plan) -> Vec<Finding> {
    run_on(chart, plan, Engine::Fitting)
}

pub fn run_on(chart: &Chart, plan: &Plan, engine: Engine) -> Vec<Finding> {
    run_reporting(chart, plan, engine, &|_| {})
}

/// Calls `report` now and then during a long search.
pub fn run_reporting(
    chart: &Chart,
    plan: &Plan,
    engine: Engine,
    report: &dyn Fn(Progress),
) -> Vec<Finding> {
    let mut findings = unused::events(chart);
    let has_assertions = chart
        .assertions
        .iter()
        .any(|assertion| !is_allowed(chart, Code::Assertion, assertion.state, &assertion.lints));
    let has_doubtful_choice = chart
        .transition_ids()
        .any(|id| stacks::is_last_way_out(chart, id));
    let has_lints = SEARCHED_LINTS.iter().any(|&code| is_wanted(chart, code));
    if !has_assertions && !has_doubtful_choice && !has_lints {
        return findings;
    }
    let mut checker = Checker {
        chart,
        plan,
        prover: Prover::new(chart, plan, engine, false, search::budget(chart)),
        reachability: Reachability {
            states: Vec::new(),
            transitions: Vec::new(),
        },
        findings: Vec::new(),
        blamed: BTreeSet::new(),
        open: Vec::new(),
        open_states: Vec::new(),
        witnesses: 0,
    };
    checker.prover.report = report;
    if has_doubtful_choice && checker.refuses_choices() {
        return checker.findings;
    }
    let has_livelock = checker.livelocks();
    if has_livelock {
        checker.prover.distrust_cones();
    }
    // The budget goes first to what matters most, and last to what costs most.
    checker.assertions(|kind| kind != AssertionKind::Recoverable);
    if has_lints {
        checker.reachability = Reachability::of(&mut checker.prover);
    }
    checker.assertions(|kind| kind == AssertionKind::Recoverable);
    if has_lints {
        checker.lints(has_livelock);
    }
    checker.not_proven();
    findings.extend(checker.findings);
    findings.sort_by_key(|finding| finding.span);
    findings
}

fn is_allowed(chart: &Chart, code: Code, state: StateId, own: &[Lint]) -> bool {
    chart.level(code, state, own) == Some(Level::Allow)
}

/// Whether the lint is on anywhere.
fn is_wanted(chart: &Chart, code: Code) -> bool {
    let of_states = chart.states.iter().skip(1).flat_map(|state| &state.lints);
    let of_vars = chart.vars.iter().flat_map(|var| &var.lints);
    let mut inner = of_states.chain(of_vars).chain(
        chart
            .transitions
            .iter()
            .flat_map(|transition| &transition.lints),
    );
    !is_allowed(chart, code, StateId::ROOT, &[])
        || inner
            .any(|lint| lint.level != Level::Allow && lint.code.is_none_or(|named| named == code))
}

struct Checker<'a> {
    chart: &'a Chart,
    plan: &'a Plan,
    prover: Prover<'a>,
    reachability: Reachability,
    findings: Vec<Finding>,
    /// Transitions with a finding that accounts for whatever else is wrong with them.
    blamed: BTreeSet<TransitionId>,
    /// The questions that the budget did not reach to.
    open: Vec<String>,
    open_states: Vec<StateId>,
    witnesses: usize,
}

impl Checker<'_> {
    fn lints(&mut self, has_livelock: bool) {
        self.restarts();
        self.conflicts();
        self.hidden_transitions();
        self.stack_misuse();
        self.busy_loops();
        // What lies past a step that never ends is out of reach for that one cause.
        if !has_livelock {
            self.unreachable_states();
            self.dead_transitions();
            self.dead_ends();
        }
        self.out_of_range();
        self.overlong_steps();
    }

    fn leave_open(&mut self, question: &str) {
        if !self.open.iter().any(|known| known == question) {
            self.open.push(question.to_owned());
        }
    }

    fn is_allowed_on(&self, code: Code, transition: TransitionId) -> bool {
        let transition = &self.chart[transition];
        is_allowed(self.chart, code, transition.source, &transition.lints)
    }

    fn may_be_taken(&self, transition: TransitionId) -> bool {
        self.reachability.transitions[transition.index()] != Answer::No
    }

    fn report_on(&mut self, id: TransitionId, mut finding: Finding) {
        let transition = &self.chart[id];
        let source = (transition.source != StateId::ROOT).then_some(transition.source);
        finding
            .states
            .splice(..0, source.map(|state| self.chart[state].label.clone()));
        let finding = self.chart.with_includes(finding, transition.expansion);
        self.findings.extend(
            self.chart
                .judge(finding, transition.source, &transition.lints),
        );
    }

    /// Only the first few findings get a run.
    fn witness(&mut self, query: &mut Query, evidence: Evidence) -> Option<Witness> {
        self.witnesses += 1;
        (self.witnesses <= MOST_WITNESSES)
            .then(|| self.prover.witness(query, evidence, LONGEST_WITNESS))?
    }

    fn show(&mut self, finding: &mut Finding, query: &mut Query, evidence: Evidence) {
        if let Some(witness) = self.witness(query, evidence) {
            self.attach(finding, &witness);
        }
    }

    fn attach(&self, finding: &mut Finding, witness: &Witness) {
        finding.witness = witness.replay.lines(self.chart, self.plan);
    }

    fn not_proven(&mut self) {
        if self.open.is_empty() {
            return;
        }
        let what = format!("open {}", self.open.join("; "));
        let mut finding = self.out_of_budget(self.chart.name.span, &what);
        finding.states = labels(self.chart, &self.open_states);
        self.findings
            .extend(self.chart.judge(finding, StateId::ROOT, &[]));
    }
}

fn labels(chart: &Chart, states: &[StateId]) -> Vec<String> {
    states
        .iter()
        .map(|&state| chart[state].label.clone())
        .collect()
}

/// "`A`, `B` and `C`", or the first few and a count.
fn listed(names: &[String]) -> String {
    const SHOWN: usize = 6;
    let mut names: Vec<String> = names.iter().map(|name| format!("`{name}`")).collect();
    if names.len() > SHOWN + 1 {
        let more = names.split_off(SHOWN).len();
        names.push(format!("{more} more"));
    }
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}

/// A transition as it is written, less its actions.
pub fn spell(chart: &Chart, transition: TransitionId) -> String {
    chart[transition].written.line()
}

pub fn signal_name(chart: &Chart, signal: Signal) -> String {
    match signal {
        Signal::Event(event) => chart[event].label.clone(),
        Signal::Done(state) => format!("done({})", chart[state].label),
        Signal::Error => "error".to_owned(),
    }
}

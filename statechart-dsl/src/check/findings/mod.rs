//! Asks a chart's space the questions behind each lint and assertion, and words the answers.

mod assertions;
mod endless;
mod regions;
mod stacks;
mod stuck;
mod unused;

use super::liveness::{Answer, Liveness};
use super::model::Mark;
use super::script::Script;
use super::search::{self, Search};
use super::space::{Engine, Goal};
use crate::chart::{Assertion, Chart, Level, Lint, Signal, StateId, TransitionId};
use crate::finding::{Code, Finding};
use crate::lean::{Container, Order, SortedSet};
use crate::plan::Plan;

/// Of each kind of finding that takes a search of its own, such as dead ends.
const MOST_SEARCHED: usize = 50;
/// How many findings other than assertions get a run, and how many microsteps it may have.
const MOST_WITNESSES: usize = 20;
const LONGEST_WITNESS: usize = 200;

const SEARCHED_LINTS: [Code; 8] = [
    Code::UnreachableState,
    Code::DeadTransition,
    Code::DeadEnd,
    Code::Conflict,
    Code::RestartsRegions,
    Code::StackMisuse,
    Code::BusyLoop,
    Code::Livelock,
];

/// The findings, at the levels that the chart sets.
pub fn run(chart: &Chart, plan: &Plan) -> Vec<Finding> {
    run_on(chart, plan, Engine::Fitting)
}

pub fn run_on(chart: &Chart, plan: &Plan, engine: Engine) -> Vec<Finding> {
    let mut findings = unused::events(chart);
    let is_checked = |lints| !is_allowed(chart, Code::Assertion, StateId::ROOT, lints);
    let has_assertions = chart.assertions.iter().any(|it| is_checked(&it.lints));
    if !has_assertions && !SEARCHED_LINTS.iter().any(|&code| is_wanted(chart, code)) {
        return findings;
    }
    let mut search = Search::new(chart, plan, engine, false);
    let mut checker = Checker {
        chart,
        plan,
        liveness: Liveness::from_search(chart, search.as_mut()),
        search,
        findings: Vec::new(),
        blamed: SortedSet::new(),
        open: Vec::new(),
        open_states: Vec::new(),
        open_assertions: Vec::new(),
        witnesses: 0,
    };
    checker.assertions();
    checker.restarts();
    checker.conflicts();
    checker.stack_misuse();
    let has_livelock = checker.livelocks();
    checker.busy_loops();
    // What lies past a step that never ends is out of reach for that one cause.
    if !has_livelock {
        checker.unreachable_states();
        checker.dead_transitions();
        checker.dead_ends();
    }
    checker.open_assertions();
    checker.not_proven();
    findings.add_all(checker.findings);
    findings.order_by_key(|finding| finding.span);
    findings
}

fn is_allowed(chart: &Chart, code: Code, state: StateId, own: &[Lint]) -> bool {
    chart.level(code, state, own) == Some(Level::Allow)
}

/// Whether the lint is on anywhere.
fn is_wanted(chart: &Chart, code: Code) -> bool {
    let turn_it_on = |lints: &[Lint]| {
        lints
            .iter()
            .any(|lint| lint.level != Level::Allow && lint.code.unwrap_or(code) == code)
    };
    !is_allowed(chart, code, StateId::ROOT, &[])
        || chart.states[1..].iter().any(|it| turn_it_on(&it.lints))
        || chart.transitions.iter().any(|it| turn_it_on(&it.lints))
}

struct Checker<'a> {
    chart: &'a Chart,
    plan: &'a Plan,
    search: Option<Search<'a>>,
    liveness: Liveness,
    findings: Vec<Finding>,
    /// Transitions with a finding that accounts for whatever else is wrong with them.
    blamed: SortedSet<TransitionId>,
    /// The questions that the budget did not reach to.
    open: Vec<String>,
    open_states: Vec<StateId>,
    open_assertions: Vec<&'a Assertion>,
    witnesses: usize,
}

impl<'a> Checker<'a> {
    /// `None` if the budget has run out.
    fn ask<T>(&mut self, question: impl FnOnce(&mut Search<'a>) -> T) -> Option<T> {
        self.search.as_mut()?.ask(question)
    }

    fn ask_of_all<T>(&mut self, question: impl FnOnce(&mut Search<'a>) -> T) -> Option<T> {
        self.search.as_mut()?.ask_of_all(question)
    }

    fn holds_anywhere(&mut self, claim: impl FnOnce(&mut Search<'a>) -> bool) -> bool {
        match &mut self.search {
            Some(search) => search.holds_anywhere(claim),
            None => false,
        }
    }

    fn is_live(&mut self, mark: Mark) -> Answer {
        match &mut self.search {
            Some(search) => search.is_live(mark),
            None => Answer::Open,
        }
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
        self.liveness.transitions[transition.index()] != Answer::No
    }

    /// Reports a finding about a transition, with a run to `goal` if there is one.
    fn report_on(&mut self, id: TransitionId, mut finding: Finding, goal: Option<Goal>) {
        let transition = &self.chart[id];
        if transition.source != StateId::ROOT {
            finding
                .states
                .insert(0, self.chart[transition.source].label.clone());
        }
        if let Some(goal) = goal
            && let Some((script, _)) = self.witness(goal)
        {
            attach(&mut finding, script);
        }
        self.findings.add_all(
            self.chart
                .judge(finding, transition.source, &transition.lints),
        );
    }

    fn witness(&mut self, goal: Goal) -> Option<(Script, Vec<u32>)> {
        self.witnesses += 1;
        if self.witnesses > MOST_WITNESSES {
            return None;
        }
        self.search.as_mut()?.witness(goal, LONGEST_WITNESS)
    }

    fn not_proven(&mut self) {
        if self.open.is_empty() {
            return;
        }
        let message = format!(
            "the search ran out of budget, and left open {}",
            self.open.join("; ")
        );
        let mut finding = Finding::new(Code::NotProven, self.chart.name.span, message)
            .help(more_budget(self.chart));
        finding.states = labels(self.chart, &self.open_states);
        self.findings
            .add_all(self.chart.judge(finding, StateId::ROOT, &[]));
    }
}

fn more_budget(chart: &Chart) -> String {
    let budget = search::budget(chart);
    let more = budget.saturating_mul(10).max(1_000_000);
    format!("the budget is {budget}; raise it with `#[statechart(budget = {more})]` on the machine")
}

fn attach(finding: &mut Finding, script: Script) {
    if let Some(obstacle) = script.obstacle {
        finding.message += &format!(" (a script cannot force the run: {obstacle})");
    }
    finding.witness = script.lines;
}

fn labels(chart: &Chart, states: &[StateId]) -> Vec<String> {
    let mut labels = Vec::new();
    for &state in states {
        labels.push(chart[state].label.clone());
    }
    labels
}

/// "`A`, `B` and `C`", or the first few and a count.
fn listed(names: &[String]) -> String {
    const SHOWN: usize = 6;
    let shown = if names.len() > SHOWN + 1 {
        SHOWN
    } else {
        names.len()
    };
    let mut items = Vec::new();
    for name in &names[..shown] {
        items.push(format!("`{name}`"));
    }
    if shown < names.len() {
        items.push(format!("{} more", names.len() - shown));
    }
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} and {last}", items.join(", ")),
        only => only.unwrap_or_default(),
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

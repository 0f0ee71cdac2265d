//! Seeded random charts with assertions, and what can be checked of a finding by running it.
//!
//! `STATECHART_CHARTS` sets how many each test tries, and `STATECHART_FIRST_SEED` which.

use crate::replay;
use statechart_dsl::__private::chart::{
    Assertion, AssertionKind, Chart, Guard, Kind, Signal, Sum, VarKind,
};
use statechart_dsl::__private::finding::{Code, Finding};
use statechart_dsl::__private::interpret::{Command, Machine, Notice, Session};
use statechart_dsl::__private::plan::Plan;
use statechart_tests::planned;
use statechart_tests::random::{self, Features};
use std::ops::Range;

pub fn seeds(default_count: u64) -> Range<u64> {
    let number = |name| {
        std::env::var(name)
            .ok()
            .map(|number| number.parse::<u64>().unwrap())
    };
    let first = number("STATECHART_FIRST_SEED").unwrap_or(0);
    first..first + number("STATECHART_CHARTS").unwrap_or(default_count)
}

/// `Some` of whether the assertion holds, unless it was left open.
pub fn verdict(findings: &[Finding], assertion: &Assertion) -> Option<bool> {
    match findings
        .iter()
        .find(|finding| finding.span == assertion.span)
    {
        Some(finding) => (finding.code == Code::Assertion).then_some(false),
        // A chart that is refused is not checked further.
        None => findings
            .iter()
            .all(|finding| finding.code != Code::Invalid)
            .then_some(true),
    }
}

/// A random chart with its lints on, and one assertion of each kind.
fn chart_text(seed: u64, padding: Option<usize>) -> String {
    let some = Features::some(seed);
    let features = Features {
        data: false,
        generics: false,
        snapshots: false,
        // Brute force cannot finish with these.
        wide_vars: seed.is_multiple_of(5),
        // Nor can it try a stopwatch whole without ticks, or many vars beside everything else.
        clock: some.clock || some.vars,
        vars: some.vars && !seed.is_multiple_of(3),
        tasks: seed.is_multiple_of(2),
        stack_elses: seed % 7 == 3,
        // Every lateness is tried only on the charts that are mostly timers.
        wall: false,
        padding,
        ..some
    };
    let text = random::chart(seed, 3 + seed as usize % 8, features);
    let (chart, _) = planned(&text);
    // Those of the padding are called otherwise.
    let labels = chart.named_states().map(|state| &*chart[state].label);
    let states: Vec<&str> = labels.filter(|label| label.starts_with('S')).collect();
    let vars = Vec::from_iter(
        chart
            .vars
            .iter()
            .filter(|var| !var.name.text.starts_with("level")),
    );
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut assertions = String::new();
    for kind in ["never", "reachable", "recoverable"] {
        let [a, b] = [(); 2].map(|()| rng.choice(&states).unwrap());
        let operator = rng.choice(["&& ", "&& !", "|| "]).unwrap();
        let var = rng.choice(&vars).filter(|_| rng.bool());
        let other = match var.map(|var| (&var.label, var.kind)) {
            Some((name, VarKind::Bool)) => name.clone(),
            Some((name, VarKind::Integer { min, .. })) => {
                let relation = rng.choice(["==", "<", ">="]).unwrap();
                format!("({name} {relation} {})", min + rng.i64(0..4))
            }
            Some((_, VarKind::Stopwatch)) | None => format!("in({b})"),
        };
        assertions += &format!("    assert {kind} in({a}) {operator}{other};\n");
        if kind == "never" {
            let time = rng.u8(1..9);
            assertions += &format!("    assert on E0 if {other} => !in({a});\n");
            assertions += &format!("    assert on E1 if in({a}) => {other};\n");
            assertions += &format!("    assert handled E0 if {other};\n    assert handled E1;\n");
            assertions += &format!("    assert never in({b}) for more than {time}00ms;\n");
        }
    }
    let head = text.find("machine M").unwrap();
    let body = head + text[head..].find("{\n").unwrap() + 2;
    let text = format!("{}{assertions}{}", &text[..body], &text[body..]);
    text.replace("queue 2;", &format!("queue {};", 1 + seed % 3))
        .replace(
            "#[allow(statechart::all)]",
            "#[statechart(budget = 300_000)]",
        )
}

pub struct Case {
    pub text: String,
    pub chart: Chart,
    pub plan: Plan,
}

impl Case {
    pub fn new(seed: u64) -> Self {
        Self::of(seed, chart_text(seed, None))
    }

    pub fn padded(seed: u64, regions: usize) -> Self {
        Self::of(seed, chart_text(seed, Some(regions)))
    }

    pub fn with_budget(&self, budget: u64) -> Chart {
        let mut chart = self.chart.clone();
        chart.budget = Some(budget);
        chart
    }

    pub fn is_in_a_choice(&self, machine: &Machine) -> bool {
        let Self { chart, plan, .. } = self;
        let mut choices = chart
            .named_states()
            .filter(|&state| chart[state].kind == Kind::Choice);
        choices.any(|choice| machine.satisfies(&plan.layout.active(chart, choice)))
    }

    pub fn of(seed: u64, text: String) -> Self {
        let (mut chart, plan) = planned(&text);
        chart.budget.get_or_insert(2_000_000);
        Self {
            text: format!("seed {seed}:\n{text}"),
            chart,
            plan,
        }
    }

    pub fn holds(&self, condition: &Guard, machine: &Machine) -> bool {
        let value = |var| machine.var(&self.chart, &self.plan, var);
        let sum = |sum: &Sum| {
            let terms = sum
                .terms
                .iter()
                .map(|&(sign, var)| Some(i128::from(sign) * value(var)?));
            Some(terms.sum::<Option<i128>>()? + i128::from(sum.constant))
        };
        match condition {
            Guard::Compare(comparison) => {
                let sides = sum(&comparison.left).zip(sum(&comparison.right));
                sides.is_some_and(|(left, right)| comparison.relation.holds(left.cmp(&right)))
            }
            Guard::In(state) => machine.is_in(&self.chart, &self.plan, *state),
            Guard::Not(inner) => !self.holds(inner, machine),
            Guard::All(parts) => parts.iter().all(|part| self.holds(part, machine)),
            Guard::Any(parts) => parts.iter().any(|part| self.holds(part, machine)),
            Guard::Call(_) | Guard::Block(_) | Guard::Let(_) | Guard::Elapsed(..) => {
                unreachable!("an assertion asks only about states and vars")
            }
        }
    }

    /// The time that the script passes after the last wait that ends with the condition false.
    fn last_stretch(&self, condition: &Guard, script: &[String]) -> u128 {
        let Self { chart, plan, .. } = self;
        let (mut session, mut stretch) = (Session::start(chart, plan).0, 0);
        for line in script {
            let command = session.vocabulary.read(chart, line).unwrap().unwrap();
            session.run(chart, plan, &command).unwrap();
            if let Command::Advance(time) = command {
                let is_due = session
                    .machine
                    .next_timer(plan)
                    .is_some_and(|due| due.0 == 0);
                let goes_on = is_due || self.holds(condition, &session.machine);
                stretch = if goes_on { stretch + time } else { 0 };
            }
        }
        stretch
    }

    /// Gives whether the finding's run is one that can be checked.
    pub fn replays(&self, finding: &Finding) -> bool {
        let Self { chart, plan, text } = self;
        let (session, reports) = replay(chart, plan, &finding.witness);
        let last = reports.last().unwrap();
        let assertion = chart
            .assertions
            .iter()
            .find(|assertion| assertion.span == finding.span);
        let is_there = || {
            last.active
                .iter()
                .map(|&state| &chart[state].label)
                .eq(&finding.states)
        };
        let is_shown = match (finding.code, assertion) {
            _ if finding
                .help
                .as_ref()
                .is_some_and(|help| help.contains("before a run could be shown")) =>
            {
                return false;
            }
            (Code::Assertion, Some(assertion)) if assertion.kind == AssertionKind::Never => {
                is_there() && self.holds(&assertion.condition, &session.machine)
            }
            (
                Code::Assertion,
                Some(Assertion {
                    kind: AssertionKind::NeverFor(most),
                    condition,
                    ..
                }),
            ) => {
                is_there()
                    && self.holds(condition, &session.machine)
                    && self.last_stretch(condition, &finding.witness) >= *most
            }
            (Code::Assertion, Some(assertion)) if assertion.kind == AssertionKind::Recoverable => {
                is_there()
            }
            (Code::Assertion, Some(assertion)) if assertion.kind == AssertionKind::On => {
                is_there() && !self.holds(&assertion.condition, &session.machine)
            }
            (Code::Assertion, Some(assertion)) if assertion.kind == AssertionKind::Handled => {
                let is_named = |signal| assertion.stimulus.as_ref().unwrap().trigger.hears(signal);
                let is_lost = |notice: &Notice| matches!(*notice, Notice::Ignored(event) if is_named(Signal::Event(event)));
                last.notices.iter().any(is_lost)
                    || (last.dropped.iter()).any(|&event| is_named(Signal::Event(event)))
                    || session
                        .machine
                        .deferred()
                        .iter()
                        .any(|message| is_named(message.signal))
            }
            (Code::DeadEnd, _) if finding.witness.is_empty() => return is_there(),
            (Code::DeadEnd, _) => is_there(),
            // Another loop may keep every run from this one.
            (Code::Livelock, _) if !finding.is_error() && finding.witness.is_empty() => {
                return false;
            }
            (Code::Livelock, _) => matches!(last.outcome(), "livelock" | "error" | "full"),
            _ => return false,
        };
        assert!(is_shown, "{finding:#?} ends in {:?} in {text}", last.active);
        true
    }
}

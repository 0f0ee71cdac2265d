//! The checker against the brute-force search, on seeded random charts.

use crate::brute_force::Explored;
use crate::cases::{Case, seeds, verdict};
use crate::replay;
use statechart_dsl::__private::chart::{Assertion, AssertionKind, Chart, Signal, Time, VarKind};
use statechart_dsl::__private::check::{self, Answer, Engine, Reachability};
use statechart_dsl::__private::finding::{Code, Finding};
use statechart_dsl::__private::interpret::Notice;
use statechart_dsl::__private::plan::Observation;
use statechart_tests::timed;
use std::collections::BTreeSet;

fn has_stopwatch(chart: &Chart) -> bool {
    chart.vars.iter().any(|var| var.kind == VarKind::Stopwatch)
}

impl Case {
    /// Whatever the search met must be live; if it is `exact`, nothing else may be.
    pub fn compare_reachability(
        &self,
        explored: &Explored,
        reachability: &Reachability,
        is_exact: bool,
    ) {
        let Self { chart, text, .. } = self;
        let states = chart.named_states().map(|state| {
            (
                chart[state].label.clone(),
                explored.entered.contains(&state),
                reachability.states[state.index()],
            )
        });
        let transitions = chart.transition_ids().map(|id| {
            (
                check::spell(chart, id),
                explored.taken.contains(&id),
                reachability.transitions[id.index()],
            )
        });
        for (name, was_met, answer) in states.chain(transitions) {
            assert!(
                !was_met || answer != Answer::No,
                "`{name}` is live in {text}"
            );
            assert!(
                was_met || answer != Answer::Yes || !is_exact,
                "`{name}` is dead in {text}"
            );
        }
    }

    pub fn compare_verdicts(&self, explored: &Explored, findings: &[Finding]) {
        let Self { chart, plan, text } = self;
        let has = |code| findings.iter().any(|finding| finding.code == code);
        let machines = || explored.machines.iter().enumerate();
        let some_cannot_reach = |goals| {
            let hopeful = explored.leading_to(goals);
            machines()
                .any(|(at, machine)| !machine.has_ended(chart, plan) && !hopeful.contains(&at))
        };
        let is_open = |question| {
            findings.iter().any(|finding| {
                finding.code == Code::NotProven && finding.message.contains(question)
            })
        };
        if !is_open("step") {
            assert_eq!(
                has(Code::Livelock),
                explored.runs_away,
                "livelock in {text}"
            );
        }
        if !explored.runs_away && !is_open("dead end") {
            assert_eq!(
                has(Code::DeadEnd),
                some_cannot_reach(explored.moving.clone()),
                "dead end in {text}"
            );
        }
        // The checker counts microsteps, and this search counts calls.
        let has_one_microstep_a_call = plan.entries.eventless.is_none()
            && plan.raised_capacity == 0
            && plan.layout.live_slots == 0;
        for assertion in &chart.assertions {
            let met = self.meeting(explored, assertion);
            let finding = findings
                .iter()
                .find(|finding| finding.span == assertion.span);
            // An assertion is also about what follows a livelock, where this search stops.
            let Some(holds) = verdict(findings, assertion).filter(|_| !explored.runs_away) else {
                continue;
            };
            if let (AssertionKind::Never, Some(finding), Some(&nearest)) =
                (assertion.kind, finding, met.first())
                && finding.help.is_none()
                && !has(Code::NotProven)
                && plan.layout.live_slots == 0
                && !has_stopwatch(chart)
                && has_one_microstep_a_call
            {
                let calls = finding
                    .witness
                    .iter()
                    .filter(|line| !line.starts_with("set ") && *line != "start over")
                    .count();
                assert_eq!(calls, explored.distances[nearest], "{finding:#?} in {text}");
            }
            let fails = match assertion.kind {
                AssertionKind::Recoverable => some_cannot_reach(met),
                AssertionKind::Reachable => met.is_empty(),
                // The search does not follow an event through a queue, so such a failure rests on its run.
                AssertionKind::Handled
                    if !holds && plan.raised_capacity + plan.deferred_capacity > 0 =>
                {
                    true
                }
                // Nor does it stop between its ticks, as a host without a clock can.
                AssertionKind::NeverFor(_) if !holds && chart.clock.is_none() => true,
                // No time passes for a punctual host in a loop of zero timers, as it does for a real one.
                AssertionKind::NeverFor(_) if !holds && chart.is_wall && text.contains(" 0ms") => {
                    true
                }
                _ => self.is_broken(explored, assertion),
            };
            assert_eq!(holds, !fails, "{:?} in {text}", assertion.kind);
        }
    }

    fn meeting(&self, explored: &Explored, assertion: &Assertion) -> BTreeSet<usize> {
        let meets = |&at: &usize| self.holds(&assertion.condition, &explored.machines[at]);
        (0..explored.machines.len()).filter(meets).collect()
    }

    /// Whether one of the runs that were found breaks it.
    fn is_broken(&self, explored: &Explored, assertion: &Assertion) -> bool {
        let met = self.meeting(explored, assertion);
        match (assertion.kind, &assertion.stimulus) {
            (AssertionKind::Handled, Some(stimulus)) => {
                let is_named = |event| stimulus.trigger.hears(Signal::Event(event));
                match &stimulus.guard {
                    None => explored.ignored.iter().copied().any(is_named),
                    Some(guard) => explored.ignoring.iter().any(|&(from, event)| {
                        is_named(event) && self.holds(guard, &explored.machines[from])
                    }),
                }
            }
            (_, Some(stimulus)) => explored.sends.iter().any(|&(from, signal, to)| {
                let is_asked = stimulus
                    .guard
                    .iter()
                    .all(|guard| self.holds(guard, &explored.machines[from]));
                stimulus.trigger.hears(signal) && is_asked && !met.contains(&to)
            }),
            (AssertionKind::Never, _) => !met.is_empty(),
            (AssertionKind::NeverFor(most), _) => explored.can_stay(&met, most / self.tick()),
            (
                AssertionKind::On
                | AssertionKind::Handled
                | AssertionKind::Reachable
                | AssertionKind::Recoverable,
                _,
            ) => false,
        }
    }

    fn tick(&self) -> u128 {
        self.chart.clock.map_or(100_000_000, |_| 1)
    }

    /// Each run that was found is real, however much was given up. So none may contradict a proof.
    pub fn compare_proofs(&self, explored: &Explored, findings: &[Finding]) {
        for assertion in &self.chart.assertions {
            let contradicts = match (verdict(findings, assertion), assertion.kind) {
                (Some(false), AssertionKind::Reachable) => {
                    !self.meeting(explored, assertion).is_empty()
                }
                (Some(true), _) => self.is_broken(explored, assertion),
                _ => false,
            };
            assert!(
                !contradicts,
                "{:?} `{}` in {}",
                assertion.kind, assertion.text, self.text
            );
        }
    }
}

#[test]
fn the_checker_agrees_with_brute_force_and_its_witnesses_replay() {
    let (mut charts, mut exact, mut replayed, mut open, mut refused) = (0, 0, 0, 0, 0);
    for seed in seeds(120) {
        charts += 1;
        let case = Case::new(seed);
        let (chart, plan) = (&case.chart, &case.plan);
        // Seeds go through the sizes in eights.
        let engine = [Engine::Graph, Engine::Symbolic][seed as usize / 8 % 2];
        let explored = Explored::new(chart, plan);
        // A deferred event that only the host sends could as well be sent later, so a few are enough.
        // Time is tried whole only under a clock, and one from Rust only between calls.
        let times = || {
            chart
                .transitions
                .iter()
                .filter_map(|transition| transition.trigger.time())
        };
        let in_ticks = times().all(|time| match time {
            Time::Bounded(_, bounds) => {
                chart.clock.is_some() && bounds.least > 0 && bounds.most.is_some()
            }
            _ => matches!(time, Time::Ticks(_)),
        });
        let knows_time = match has_stopwatch(chart) {
            true => in_ticks && chart.clock.is_some(),
            false => in_ticks || plan.layout.live_slots <= 1,
        };
        let findings = check::run_on(chart, plan, engine);
        if findings.iter().any(|finding| finding.code == Code::Invalid) {
            refused += 1;
            continue;
        }
        assert!(
            !explored
                .machines
                .iter()
                .any(|machine| case.is_in_a_choice(machine)),
            "{}",
            case.text
        );
        let is_exact = !explored.is_partial
            && knows_time
            && (plan.deferred_capacity == 0 || plan.raised_capacity == 0);
        case.compare_reachability(&explored, &Reachability::new(chart, plan, engine), is_exact);

        replayed += findings
            .iter()
            .filter(|finding| case.replays(finding))
            .count() as u64;
        open += u64::from(
            findings
                .iter()
                .any(|finding| finding.code == Code::NotProven),
        );

        // However little it gets to search, what it does say is true.
        let hurried = case.with_budget(500 + seed % 50 * 200);
        case.compare_reachability(
            &explored,
            &Reachability::new(&hurried, plan, engine),
            is_exact,
        );
        let past_livelocks = explored
            .runs_away
            .then(|| Explored::past_livelocks(chart, plan));
        let is_whole = is_exact && plan.deferred_capacity == 0;
        exact += u64::from(is_whole);
        for findings in [findings, check::run_on(&hurried, plan, Engine::Symbolic)] {
            for explored in [&explored].into_iter().chain(&past_livelocks) {
                case.compare_proofs(explored, &findings);
            }
            if is_whole && findings.iter().all(|finding| finding.code != Code::Invalid) {
                case.compare_verdicts(&explored, &findings);
            }
        }
    }
    println!(
        "of {charts} charts, {exact} were compared exactly, {refused} refused and {open} left open; {replayed} runs replayed"
    );
    assert!(exact > charts / 4 && replayed > charts / 2 && open <= charts / 5);
}

#[test]
fn the_checker_agrees_with_a_search_of_every_tick() {
    let (mut charts, mut exact, mut replayed, mut open) = (0, 0, 0, 0);
    for seed in seeds(150) {
        charts += 1;
        let case = Case::of(seed, timed::random(seed, true));
        let (chart, plan) = (&case.chart, &case.plan);
        let explored = Explored::new(chart, plan);
        let is_exact = !explored.is_partial && !explored.defers_more;
        case.compare_reachability(
            &explored,
            &Reachability::new(chart, plan, Engine::Fitting),
            is_exact && !explored.runs_away,
        );

        let findings = check::run(chart, plan);
        open += u64::from(
            findings
                .iter()
                .any(|finding| finding.code == Code::NotProven),
        );
        replayed += findings
            .iter()
            .filter(|finding| case.replays(finding))
            .count() as u64;
        case.compare_proofs(&explored, &findings);
        if is_exact {
            exact += 1;
            case.compare_verdicts(&explored, &findings);
            let hurried = case.with_budget(2_000 + seed % 50 * 1_000);
            case.compare_verdicts(&explored, &check::run(&hurried, plan));
        }
    }
    println!(
        "of {charts} charts, {exact} were compared exactly and {open} left open; {replayed} runs replayed"
    );
    assert!(exact > charts / 2 && replayed > charts && open <= charts / 10);
}

#[test]
fn both_kinds_of_space_give_the_same_findings() {
    for seed in seeds(100) {
        let Case { text, chart, plan } = Case::new(seed + 1_000_000);
        let [graph, symbolic] = [Engine::Graph, Engine::Symbolic].map(|engine| {
            let findings = check::run_on(&chart, &plan, engine).into_iter();
            // Which of several dead ends or loops is shown first may differ.
            let places = findings.map(|finding| {
                (
                    finding.code,
                    (!matches!(finding.code, Code::DeadEnd | Code::Livelock))
                        .then_some(finding.span),
                )
            });
            let mut places: BTreeSet<_> = places.collect();
            if places.contains(&(Code::Livelock, None)) {
                places.retain(|place| place.0 != Code::BusyLoop);
            }
            places
        });
        if graph
            .union(&symbolic)
            .all(|place| place.0 != Code::NotProven)
        {
            assert_eq!(graph, symbolic, "{text}");
        }
    }
}

#[test]
fn covering_scripts_take_every_transition_that_they_do_not_list() {
    let (mut covered, mut unforced) = (0, 0);
    for seed in seeds(40) {
        let Case { text, chart, plan } = Case::new(seed + 2_000_000);
        let cover = check::cover(&chart, &plan);
        let reports = cover
            .scripts
            .iter()
            .flat_map(|script| replay(&chart, &plan, script).1);
        let taken = reports
            .flat_map(|report| report.notices)
            .filter_map(|notice| match notice {
                Notice::Step(Observation::Take(transition, _), _) => Some(transition),
                _ => None,
            });
        let taken: BTreeSet<_> = taken.collect();
        let reachability = Reachability::new(&chart, &plan, Engine::Fitting);
        for id in chart
            .transition_ids()
            .filter(|id| reachability.transitions[id.index()] == Answer::Yes)
        {
            assert_ne!(
                taken.contains(&id),
                cover.unforced.contains(&id),
                "{id:?} in {text}"
            );
        }
        covered += taken.len();
        unforced += cover.unforced.len();
    }
    println!("{covered} transitions were covered, and {unforced} could not be forced");
    assert!(covered > 5 * unforced);
}

//! Charts far too large to enumerate are settled exactly, within a small budget of work.

use crate::replay;
use statechart_dsl::__private::check;
use statechart_dsl::__private::finding::Code;
use statechart_tests::large::{self, Coupling};
use statechart_tests::planned;

const BUDGET: &str = "#[statechart(budget = 1_000_000)]";

#[test]
fn twenty_regions_of_five_states_are_proved_clean() {
    for coupling in [Coupling::None, Coupling::SharedEvent, Coupling::Chain] {
        let (chart, plan) = planned(&format!("{BUDGET} {}", large::regions(20, 5, coupling)));
        assert_eq!(check::run(&chart, &plan), [], "{coupling:?}");
    }
}

#[test]
fn a_fault_at_the_end_of_a_chain_of_regions_is_found_with_a_shortest_run() {
    let text =
        large::regions(20, 5, Coupling::Chain).replace("in(R0S0) && in(Stopped)", "in(R19S3)");
    let (chart, plan) = planned(&text);
    let [finding] = &check::run(&chart, &plan)[..] else {
        panic!("not one finding")
    };
    // The last region takes three steps, for which the two before it must take two and one.
    assert_eq!(finding.witness.len(), 3 + 2 + 1);
    let (_, reports) = replay(&chart, &plan, &finding.witness);
    assert_eq!(chart[reports[reports.len() - 1].active[19]].label, "R19S3");
}

#[test]
fn a_cut_in_the_chain_makes_just_the_states_that_wait_on_it_unreachable() {
    let text = large::regions(20, 5, Coupling::Chain).replace("if in(R9S2)", "if in(Stopped)");
    let (chart, plan) = planned(&text);
    let findings = check::run(&chart, &plan);
    let unreachable = findings
        .iter()
        .filter(|finding| finding.code == Code::UnreachableState);
    let unreachable: Vec<&str> = unreachable.map(|finding| &*finding.states[0]).collect();
    assert_eq!(unreachable, ["R10S3", "R10S4", "R11S4"]);
}

#[test]
fn a_plain_chart_takes_work_in_proportion_to_its_size() {
    for states in [300, 3_000] {
        let (chart, plan) = planned(&format!(
            "#[statechart(budget = {})] {}",
            1_000 * states,
            large::plain(states)
        ));
        assert_eq!(check::run(&chart, &plan), []);
    }
}

#[test]
fn many_deferred_events_stay_within_the_budget() {
    let names: Vec<String> = (0..2_000).map(|n| format!("E{n}")).collect();
    let names = names.join(" | ");
    let (chart, plan) = planned(&format!(
        "{BUDGET} machine M {{ state A {{ defer {names}; on Go => B; }} state B {{ on {names} => A; }} }}"
    ));
    let findings = check::run(&chart, &plan);
    assert!(
        findings
            .iter()
            .all(|finding| finding.code == Code::NotProven)
    );
}

#[test]
fn steps_are_proved_to_end_though_a_guard_can_fill_any_queue() {
    let (chart, plan) = planned(&format!(
            "{BUDGET} machine M {{ queue 100; parallel P {{
                state Source {{ state Off {{ if on => On do raise Up; }} state On {{ if !on => Off do raise Down; }} }}
                state Sink {{ state Low {{ on Up => High; }} state High {{ on Down => Low do raise Up; }} }}
            }} }}"
));
    assert_eq!(check::run(&chart, &plan), []);
}

#[test]
fn what_lies_behind_a_long_wait_beside_a_poll_costs_that_wait_once() {
    let links = (0..40).map(|at| {
        let next = (at + 1) % 40;
        format!("state S{at} {{ on Next => S{next}; on Poke => Asleep; after 2s => Asleep; }}")
    });
    let (chart, plan) = planned(&format!(
        "{BUDGET} machine M {{
            internal events {{ Poke }}
            parallel P {{
                state Work {{ state Asleep {{ after 1h => S0; }} {} }}
                state Poll {{
                    state Quiet {{ every 250ms if low => Rest do raise Poke; }}
                    state Rest {{ after 1s => Quiet; }}
                }}
            }}
        }}",
        String::from_iter(links)
    ));
    assert_eq!(check::run(&chart, &plan), []);
}

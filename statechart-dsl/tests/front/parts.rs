//! `first`, named timers, fields, and fragments that take arguments and bring declarations.

use crate::chart;
use quote::ToTokens;
use statechart_dsl::__private::chart::*;

fn lines(chart: &Chart) -> Vec<String> {
    let line = |transition: &Transition| {
        let actions = transition
            .actions
            .iter()
            .map(|action| format!(" / {}", action.text));
        transition.written.line() + &actions.collect::<String>()
    };
    chart.transitions.iter().map(line).collect()
}

fn names(chart: &Chart) -> Vec<&str> {
    chart
        .functions
        .iter()
        .map(|function| &*function.name.text)
        .collect()
}

#[test]
fn the_new_words_are_still_names() {
    let chart = chart(
        "machine M {
            events { first, timer, internal, var }
            state first { on first if internal => timer do stop, restart, first; }
            state timer { let stop: u8; on internal | timer => var do restart, var(stop); }
            state var { after stopwatch() => first; on var if timer => first; }
        }",
    );
    assert_eq!(
        names(&chart),
        [
            "internal",
            "stop",
            "restart",
            "first",
            "var",
            "stopwatch",
            "timer"
        ]
    );
    assert!(
        chart
            .transitions
            .iter()
            .all(|transition| !transition.is_first && transition.timer_name.is_none())
    );
}

#[test]
fn an_action_finds_the_nearest_timer_of_its_name_wherever_that_is_written() {
    let chart = chart(
        "machine M {
            state A {
                first on Go do restart t;
                state B { on Go do stop t; timer t every 2s; }
                state C { on Go do stop t; }
                timer t after 1s => A;
            }
        }",
    );
    let timer = |action: &Action| match action.kind {
        ActionKind::Restart(id) | ActionKind::Stop(id) => chart[id].written.line(),
        _ => unreachable!(),
    };
    let timers: Vec<_> = chart.actions().map(timer).collect();
    assert_eq!(
        timers,
        [
            "timer t after 1s => A",
            "timer t every 2s",
            "timer t after 1s => A"
        ]
    );
    assert!(chart.transitions[0].is_first);
}

#[test]
fn arguments_mean_what_they_do_at_the_include() {
    let chart = chart(
        "fragment Wait(pause, Next, Wake) { state Idle { after pause => Next; on Wake(..) => Next; } }
        fragment Retry(attempt, pause, limit, GaveUp) {
            state Trying { include Wait(pause, GaveUp, Key); on Key(limit) do attempt(limit, pause), { limit }; }
        }
        machine M {
            events { Key(u8) }
            action dial(limit: u8, pause: Duration);
            state A { include Retry(dial, 2s, 3, Idle); }
            state Idle;
        }",
    );
    assert_eq!(
        lines(&chart),
        [
            "on Key(3) / dial(3, 2s) / { limit }",
            "after 2s => Idle",
            "on Key(..) => Idle"
        ]
    );
    let targets = chart.transitions[1].effect.targets().unwrap();
    assert_eq!(chart[targets.states[0]].parent, Some(StateId::ROOT));
    let Trigger::On(alternatives) = &chart.transitions[0].trigger else {
        unreachable!()
    };
    assert!(alternatives[0].can_fail());
}

#[test]
fn arguments_may_have_each_others_names() {
    let chart = chart(
        "fragment F(a, b) { on Go if a do b; }
        machine M { state S { include F(b, a); } }",
    );
    assert_eq!(lines(&chart), ["on Go if b / a"]);
}

#[test]
fn a_fragments_declarations_are_made_once_and_its_assertions_for_each_copy() {
    let chart = chart(
        "fragment Button {
            #[derive(Debug, Clone)]
            events { Edge { is_down: bool, } }
            internal events { Held }
            action note(level: u8);
            assert reachable in(Down);
            state Down { on Edge { .. } do raise Held, note(1); }
        }
        fragment Lamp { #[derive(Debug, Copy)] events { Edge { is_down: bool } } }
        machine M {
            action note(level: u8);
            parallel P { state Left { include Button; } state Right { include Button; include Lamp; } }
            on Unlisted => P;
        }",
    );
    let events: Vec<_> = chart
        .events
        .iter()
        .map(|event| (&*event.label, event.is_internal))
        .collect();
    assert_eq!(
        events,
        [("Edge", false), ("Held", true), ("Unlisted", false)]
    );
    let attributes = &chart.events_item.as_ref().unwrap().attributes;
    let derives: Vec<_> = attributes
        .iter()
        .map(|attribute| attribute.meta.to_token_stream().to_string())
        .collect();
    assert_eq!(derives, ["derive (Debug , Clone)", "derive (Copy)"]);
    let state = |guard: &Guard| match guard {
        Guard::In(state) => &*chart[*state].label,
        _ => unreachable!(),
    };
    let states: Vec<_> = chart
        .assertions
        .iter()
        .map(|assertion| state(&assertion.condition))
        .collect();
    assert_eq!(states, ["Left.Down", "Right.Down"]);
}

#[test]
fn a_field_is_a_guard_an_argument_or_a_time() {
    let chart = chart(
        "machine M(config: Config) {
            events { Got(Segment) }
            action count(hits: &mut u32, low: u8);
            state A {
                let stats: Stats;
                on Got(seg) if seg.flags.rst do count(&mut stats.hits, seg.pair.0.1);
                after config.pause => A;
            }
        }",
    );
    let got = &chart.transitions[0];
    assert!(matches!(&got.guard, Some(Guard::Block(block)) if block.text == "seg.flags.rst"));
    let ActionKind::Call(call) = &got.actions[0].kind else {
        unreachable!()
    };
    let shape = |value: &Value| match &value.kind {
        ValueKind::Field(_, _, members) => (value.passing, members.len()),
        _ => unreachable!(),
    };
    assert_eq!(
        call.args.iter().map(shape).collect::<Vec<_>>(),
        [(Passing::Mutable, 1), (Passing::ByValue, 3)]
    );
    assert!(
        matches!(chart.transitions[1].trigger.time(), Some(Time::Value(value)) if shape(value).1 == 1)
    );
}

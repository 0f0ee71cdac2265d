//! Takes a chart, and names everything in it that SCXML cannot say.
//!
//! What would change which states are entered is an error; the rest is a warning.

use super::ids::{can_be_done, event_name, is_name_letter, warning};
use crate::scxml::vocabulary::{is_prefix, prefixes};
use statechart_chart::{
    ActionKind, Chart, Event, Guard, Kind, Signal, State, StateId, Time, Transition, Trigger,
};
use statechart_source::Span;
use statechart_source::finding::Finding;
use std::collections::{HashMap, HashSet};

const LEFT_OUT: &str = "it is left out";
const AS_TEXT: &str = "its Rust is copied as it is; rewrite it in the data model's language";

fn lost(span: Span, what: &str, help: &str) -> Finding {
    warning(span, format!("SCXML has no {what}"), help)
}

fn fatal(span: Span, what: &str, help: &str) -> Finding {
    Finding::invalid(span, format!("SCXML has no {what}")).help(help)
}

pub fn losses(chart: &Chart, ids: &[String]) -> Vec<Finding> {
    let mut found = Vec::new();
    let machine = [
        (
            chart.is_async,
            "awaited actions",
            "they become plain scripts",
        ),
        (
            chart.error.is_some(),
            "error type",
            "fallible actions become plain scripts",
        ),
        (
            chart.clock.is_some(),
            "clock",
            "ticks become delays in real time",
        ),
        (
            chart.is_wall,
            "`clock wall`",
            "each timer fires on time, however late the host is",
        ),
        (chart.context.is_some(), "context type", LEFT_OUT),
        (
            !chart.generics.params.is_empty(),
            "generics",
            "they are left out",
        ),
    ];
    found.extend(
        machine
            .into_iter()
            .filter(|loss| loss.0)
            .map(|(_, what, help)| lost(chart.name.span, what, help)),
    );
    found.extend(chart.hooks.iter().map(|hook| {
        lost(
            hook.name.span,
            "hooks or views",
            "this one is left out, with its `during` actions",
        )
    }));
    let with_arguments = chart
        .functions
        .iter()
        .filter(|function| !function.params.is_empty());
    found.extend(with_arguments.map(|function| {
        lost(
            function.name.span,
            "Rust arguments",
            "they are copied as text into each call",
        )
    }));
    event_names(chart, &mut found);
    overreaches(chart, ids, &mut found);

    let mut judged = Vec::new();
    let mut judge = |found: &mut Vec<Finding>, state, own| {
        judged.extend(
            found
                .drain(..)
                .filter_map(|finding| chart.judge(finding, state, own)),
        );
    };
    judge(&mut found, StateId::ROOT, &[]);
    for assertion in &chart.assertions {
        found.push(lost(assertion.span, "assertions", LEFT_OUT));
        judge(&mut found, assertion.state, &assertion.lints);
    }
    for event in &chart.events {
        in_event(chart, event, &mut found);
        judge(&mut found, StateId::ROOT, &event.lints);
    }
    for var in &chart.vars {
        let (what, help) = match var.range() {
            Some(_) => (
                "`var` with a range",
                "it becomes a number in the data model, which an import does not follow",
            ),
            None => (
                "`stopwatch`",
                "it becomes the `Date.now()` of entry, in the data model",
            ),
        };
        found.push(lost(var.name.span, what, help));
        judge(&mut found, var.state, &var.lints);
    }
    for state in chart.state_ids() {
        in_state(&chart[state], &mut found);
        judge(&mut found, state, &[]);
    }
    for task in &chart.tasks {
        found.push(lost(
            task.span,
            "tasks",
            "it is left out; send its event from outside",
        ));
        judge(&mut found, task.state, &[]);
    }
    for transition in &chart.transitions {
        in_transition(transition, &mut found);
        judge(&mut found, transition.source, &transition.lints);
    }
    judged
}

fn in_event(chart: &Chart, event: &Event, found: &mut Vec<Finding>) {
    let span = event.name.span;
    if event.is_internal {
        found.push(lost(
            span,
            "internal events",
            "this one can also be sent from outside",
        ));
    }
    if !event.fields.is_empty() {
        found.push(lost(
            span,
            "typed payloads",
            "only the event's name is kept",
        ));
    }
    let mut faults = ["error.execution", "error.communication", "error.platform"].into_iter();
    if !chart.matches_event_prefixes && faults.any(|fault| is_prefix(&event.label, fault)) {
        let message = format!(
            "in SCXML, a transition on \"{}\" also takes the processor's own errors",
            event.label
        );
        found.push(warning(span, message, "give the event another `#[name]`"));
    }
}

fn in_state(state: &State, found: &mut Vec<Finding>) {
    if state.kind == Kind::Stack {
        found.push(fatal(
            state.name.span,
            "stacks",
            "use a `state` with a history in place of `push` and `pop`",
        ));
    }
    if let Some(initial) = state
        .initial
        .as_ref()
        .filter(|_| state.kind == Kind::Parallel)
    {
        found.push(fatal(
            initial.span,
            "`initial` in a parallel state",
            "give each region its own",
        ));
    }
    found.extend(
        state
            .defers
            .iter()
            .map(|&(_, span)| fatal(span, "deferred events", "remove the `defer`")),
    );
    found.extend(state.data.iter().map(|datum| {
        lost(
            datum.name.span,
            if datum.children.is_some() {
                "child machines"
            } else {
                "typed data"
            },
            "it is left out, with its initialiser",
        )
    }));
    found.extend(state.subject.iter().map(|subject| {
        lost(
            subject.span,
            "`match` on a result",
            "each arm calls `matches(result, PATTERN)`; define that in the data model",
        )
    }));
    let suspension = state
        .suspend
        .iter()
        .chain(&state.resume)
        .filter_map(|list| list.first());
    found.extend(suspension.map(|action| lost(action.span, "`suspend` or `resume`", LEFT_OUT)));
    let lists = state
        .enter
        .iter()
        .chain(&state.exit)
        .chain(state.initial.iter().map(|initial| &initial.actions));
    let blocks = lists
        .flatten()
        .filter(|action| matches!(action.kind, ActionKind::Block(_)));
    found.extend(blocks.map(|action| lost(action.span, "Rust blocks", AS_TEXT)));
}

fn in_transition(transition: &Transition, found: &mut Vec<Finding>) {
    if transition.is_first {
        found.push(lost(
            transition.span,
            "`first`",
            "the transitions inside this state get conditions that give way to it",
        ));
    }
    found.extend(transition.timer_name.iter().map(|name| {
        lost(
            name.span,
            "named timers",
            "`stop` becomes `<cancel>`, and `restart` also a `<send>`",
        )
    }));
    match &transition.trigger {
        Trigger::On(alternatives) if alternatives[0].signal == Signal::Error => {
            found.push(fatal(
                transition.span,
                "way to take a Rust error",
                "have the host send an event instead",
            ));
        }
        Trigger::On(alternatives) if alternatives.iter().any(|one| one.can_fail()) => {
            found.push(fatal(
                transition.span,
                "payload patterns",
                "use an event for each case, or a guard",
            ));
        }
        Trigger::After(Time::Value(value)) | Trigger::Every(Time::Value(value)) => {
            found.push(lost(value.span, "Rust values", AS_TEXT))
        }
        Trigger::After(Time::Bounded(..)) | Trigger::Every(Time::Bounded(..)) => found.push(lost(
            transition.span,
            "bounds on a time",
            "the delay is written without them",
        )),
        _ => {}
    }
    let blocks = transition
        .actions
        .iter()
        .filter(|action| matches!(action.kind, ActionKind::Block(_)));
    found.extend(blocks.map(|action| lost(action.span, "Rust blocks", AS_TEXT)));
    transition
        .guard
        .iter()
        .for_each(|guard| in_guard(guard, found));
}

fn in_guard(guard: &Guard, found: &mut Vec<Finding>) {
    for atom in guard.atoms() {
        if let Guard::Block(block) = atom
            && block.text != "{ false }"
        {
            found.push(lost(block.span, "Rust blocks", AS_TEXT));
        } else if let Guard::Let(binder) = atom {
            found.push(lost(
                binder.span,
                "`if let`",
                "it is written as a call of `matches`, and binds nothing",
            ));
        }
    }
}

fn event_names(chart: &Chart, found: &mut Vec<Finding>) {
    for id in chart.event_ids() {
        let label = &*chart[id].label;
        let is_token = |part: &str| {
            !part.is_empty()
                && part
                    .chars()
                    .all(|letter| is_name_letter(letter) || letter == ':')
        };
        if label != "*" && !label.split('.').all(is_token) {
            let message = format!(
                "\"{}\" cannot be an event's name in SCXML",
                label.escape_debug()
            );
            found.push(
                Finding::invalid(chart[id].name.span, message)
                    .help("use letters, digits, `_`, `-` and `.` in its `#[name]`"),
            );
        }
    }
    for action in chart.actions() {
        if matches!(action.kind, ActionKind::Raise(event, _) if chart[event].label == "*") {
            found.push(fatal(
                action.span,
                "event named \"*\" to raise",
                "give it another `#[name]`",
            ));
        }
    }
}

/// A descriptor takes every event whose name begins with it, those that say a state is done too.
fn overreaches(chart: &Chart, ids: &[String], found: &mut Vec<Finding>) {
    let name = |signal| event_name(chart, ids, signal);
    let done = chart
        .state_ids()
        .filter(|&state| can_be_done(chart, state))
        .map(Signal::Done);
    let signals = chart.event_ids().map(Signal::Event).chain(done);
    let names: Vec<_> = signals
        .filter_map(|signal| Some((signal, name(signal)?)))
        .collect();
    let mut taken_by: HashMap<&str, Vec<_>> = HashMap::new();
    for named in &names {
        prefixes(&named.1).for_each(|prefix| taken_by.entry(prefix).or_default().push(named));
    }
    for transition in &chart.transitions {
        let Trigger::On(alternatives) = &transition.trigger else {
            continue;
        };
        let taken: HashSet<_> = alternatives
            .iter()
            .map(|alternative| alternative.signal)
            .collect();
        let overreach = alternatives.iter().find_map(|alternative| {
            let label = name(alternative.signal)?;
            let mut others = taken_by.get(&*label).into_iter().flatten();
            let other = others
                .find(|other| !taken.contains(&other.0))
                .map(|other| &*other.1);
            let other = other.or((label == "*").then_some("any event"))?;
            Some((label, other))
        });
        if let Some((label, other)) = overreach {
            let message =
                format!("in SCXML, a transition on \"{label}\" would also take \"{other}\"");
            found.push(
                Finding::invalid(transition.span, message)
                    .help("give one of the events another `#[name]`"),
            );
        }
    }
}

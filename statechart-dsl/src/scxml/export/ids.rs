//! Gives each state of a chart an id that XML allows, and each function a name that ECMAScript does.

use crate::scxml::vocabulary::prefixes;
use statechart_chart::{Chart, Kind, Signal, StateId};
use statechart_source::Span;
use statechart_source::finding::{Code, Finding};
use std::collections::HashSet;
use unicode_ident::{is_xid_continue, is_xid_start};

/// One for each state, and a last one that is free.
pub fn state_ids(chart: &Chart) -> (Vec<String>, Vec<Finding>) {
    let alternatives = chart
        .transitions
        .iter()
        .flat_map(|transition| transition.trigger.alternatives());
    let awaited = alternatives.filter_map(|alternative| match alternative.signal {
        Signal::Done(state) => Some(&*chart[state].label),
        _ => None,
    });
    let awaited: HashSet<_> = awaited.collect();
    let mut taken: HashSet<String> = chart.states[1..]
        .iter()
        .map(|state| state.label.clone())
        .collect();
    let mut fresh = |wanted: &str| {
        let mut id = wanted.replace(|letter| !is_name_letter(letter) || letter == '.', "_");
        if !id.starts_with(is_name_start) {
            id.insert(0, '_');
        }
        while !taken.insert(id.clone()) {
            id.push('_');
        }
        id
    };
    let mut ids = vec![fresh(&chart.name.text)];
    let mut findings = Vec::new();
    for (id, state) in chart.state_ids().zip(&chart.states).skip(1) {
        let label = &state.label;
        let is_valid = label.starts_with(is_name_start)
            && label.chars().all(is_name_letter)
            && !label.split('.').any(str::is_empty);
        // `done.state.A` would also take the `done.state.A.B` of another state.
        let is_mistakable = can_be_done(chart, id)
            && prefixes(label).any(|prefix| prefix != label && awaited.contains(prefix));
        if is_valid && !is_mistakable {
            ids.push(label.clone());
        } else {
            let other = fresh(label);
            let message = format!(
                "\"{}\" cannot be this state's id in SCXML, so it is `{other}`",
                label.escape_debug()
            );
            let finding = warning(state.name.span, message, "choose another with `#[name]`");
            findings.extend(chart.judge(finding, id, &[]));
            ids.push(other);
        }
    }
    ids.push(fresh("end"));
    (ids, findings)
}

pub fn can_be_done(chart: &Chart, state: StateId) -> bool {
    let mut children = chart[state].children.iter();
    match chart[state].kind {
        Kind::Parallel => children.all(|&region| can_be_done(chart, region)),
        _ => children.any(|&child| chart[child].kind == Kind::Final),
    }
}

pub fn event_name(chart: &Chart, ids: &[String], signal: Signal) -> Option<String> {
    match signal {
        Signal::Event(event) => Some(chart[event].label.clone()),
        Signal::Done(StateId::ROOT) | Signal::Error => None,
        Signal::Done(state) => Some(format!("done.state.{}", ids[state.index()])),
    }
}

/// ECMAScript's reserved words and constants, SCXML's own names, and those that export uses.
pub const RESERVED: &str = "arguments await break case catch class const continue debugger default \
    delete do else enum eval export extends false finally for function if implements import in \
    instanceof interface let new null package private protected public return static super switch \
    this throw true try typeof var void while with yield undefined NaN Infinity \
    In _event _sessionid _name _ioprocessors _x Date Math";

/// For each function, its name in a script.
pub fn function_names(chart: &Chart, findings: &mut Vec<Finding>) -> Vec<String> {
    let has_match = chart.states.iter().any(|state| state.subject.is_some());
    let reserved: HashSet<_> = RESERVED
        .split(' ')
        .chain(has_match.then_some("matches"))
        .collect();
    let mut taken: HashSet<_> = chart
        .functions
        .iter()
        .map(|function| function.name.text.clone())
        .collect();
    let names = chart.functions.iter().map(|function| {
        let (own, mut name) = (&function.name.text, function.name.text.clone());
        if reserved.contains(&**own) {
            while !taken.insert(name.clone()) {
                name.push('_');
            }
            let message =
                format!("`{own}` means something else in SCXML's ECMAScript, so it is `{name}`");
            let finding = warning(function.name.span, message, "define it by that name there");
            findings.extend(chart.judge(finding, StateId::ROOT, &[]));
        }
        name
    });
    names.collect()
}

fn is_name_start(letter: char) -> bool {
    letter == '_' || is_xid_start(letter) && is_name_letter(letter)
}

/// XML's names leave out `ª`, `µ` and `º`, which Rust's allow.
pub fn is_name_letter(letter: char) -> bool {
    matches!(letter, '.' | '-') || is_xid_continue(letter) && !matches!(letter, 'ª' | 'µ' | 'º')
}

pub fn warning(span: Span, message: impl Into<String>, help: &str) -> Finding {
    Finding::new(Code::ScxmlExport, span, message).help(help)
}

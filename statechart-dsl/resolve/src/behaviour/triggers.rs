//! Reads a trigger: `on A | B(x)` with the names that it binds, or a timer.

use super::patterns::{self, Bindings};
use crate::base::draft::Draft;
use crate::base::rust::refuses_self;
use crate::base::scope::{Clause, Scope};
use crate::base::types::{Inferred, spell};
use crate::exprs::calls::timer_length;
use crate::exprs::children;
use crate::exprs::suffixes::has_error_type;
use crate::symbols::{Env, events};
use statechart_chart::{Alternative, EventId, Name, Pattern, Signal, Trigger};
use statechart_syntax::Run;
use statechart_syntax::expr::Path;
use statechart_syntax::tree::{self, TriggerKind};
use syn::Fields;

/// The bindings are added to `scope`, also after an error.
pub fn read(env: &mut Env<'_>, trigger: &tree::Trigger, scope: &mut Scope) -> Option<Trigger> {
    let timer_scope = || Scope {
        lints: scope.lints.clone(),
        ..Scope::new(scope.state, Clause::Time)
    };
    match &trigger.kind {
        TriggerKind::On(written) => alternatives(env, written, scope).map(Trigger::On),
        TriggerKind::Any => Some(Trigger::Any),
        TriggerKind::After(time) => timer_length(env, time, &timer_scope()).map(Trigger::After),
        TriggerKind::Every(time) => timer_length(env, time, &timer_scope()).map(Trigger::Every),
        TriggerKind::Always | TriggerKind::Else | TriggerKind::Arm => Some(Trigger::Eventless),
    }
}

fn alternatives(
    env: &mut Env<'_>,
    written: &[tree::Alternative],
    scope: &mut Scope,
) -> Option<Vec<Alternative>> {
    let mut alternatives: Vec<Alternative> = Vec::with_capacity(written.len());
    for (index, alternative) in written.iter().enumerate() {
        // After an error in a name, the signal is the one most likely meant.
        let (token, signal, brackets) = match *alternative {
            tree::Alternative::Event { name, pattern } => {
                let event = env.events.resolve(&mut env.draft, name);
                (
                    name,
                    event
                        .map(Signal::Event)
                        .map_err(|meant| meant.map(Signal::Event)),
                    pattern,
                )
            }
            tree::Alternative::Error { keyword, pattern } => {
                match has_error_type(&mut env.draft, Run::single(keyword), "`on error`") {
                    true => (keyword, Ok(Signal::Error), pattern),
                    false => (keyword, Err(None), pattern),
                }
            }
            tree::Alternative::Done { keyword, ref state } => {
                (keyword, done(env, state.as_ref(), scope).ok_or(None), None)
            }
        };
        let (resolved, bindings) = match brackets {
            Some(brackets) => with_pattern(env, token, signal, brackets, scope),
            None => (
                signal.ok().map(|signal| Alternative {
                    signal,
                    pattern: None,
                }),
                Vec::new(),
            ),
        };
        if index == 0 {
            scope.bindings = bindings;
        } else if !scope.is_incomplete
            && !bind_alike(&mut env.draft, &mut scope.bindings, bindings, token)
        {
            continue;
        }
        let Some(resolved) = resolved else { continue };
        if alternatives.first().is_some_and(|first| {
            (first.signal == Signal::Error) != (resolved.signal == Signal::Error)
        }) {
            env.draft.error(
                Run::single(token),
                "`error` cannot share a transition with an event",
                "write two transitions",
            );
        } else {
            alternatives.push(resolved);
        }
    }
    (alternatives.len() == written.len()).then_some(alternatives)
}

fn done(env: &mut Env<'_>, path: Option<&Path>, scope: &Scope) -> Option<Signal> {
    let Some(path) = path else {
        return Some(Signal::Done(scope.state));
    };
    let first = path.first_name();
    if !env.states.has(env.draft.word(first)) && children::named(env, first, scope).is_some() {
        let name = env.draft.word(first);
        return env.draft.fail(
            path.run,
            format!("`{name}` is a child, and only a state's end is an event"),
            format!("write `if done({name})` in place of `on done({name})`"),
        );
    }
    let Some(name) = env.states.outside(&mut env.draft, path) else {
        return env
            .states
            .tested(&mut env.draft, path, scope)
            .map(Signal::Done);
    };
    // To a standalone fragment, the end of a state outside it is one more event.
    let (text, events) = (format!("done.{}", name.text), &mut env.draft.chart.events);
    let index = events
        .iter()
        .position(|event| event.label == text)
        .unwrap_or_else(|| {
            events.push(events::bare(Name { text, ..name }));
            events.len() - 1
        });
    Some(Signal::Event(EventId::new(index)))
}

fn with_pattern(
    env: &mut Env<'_>,
    name: usize,
    signal: Result<Signal, Option<Signal>>,
    brackets: Run,
    scope: &mut Scope,
) -> (Option<Alternative>, Bindings) {
    let draft = &mut env.draft;
    let substituted = patterns::substituted(draft, brackets);
    let Some(payload) = draft
        .reported(draft.tokens.pattern(brackets, substituted))
        .filter(|_| !refuses_self(draft, brackets))
    else {
        scope.is_incomplete = true;
        return (None, Vec::new());
    };
    let fields = match (signal.map_or_else(|meant| meant, Some), &draft.chart.error) {
        (Some(Signal::Event(event)), _) => Some(draft.chart[event].fields.clone()),
        (Some(_), Some(error)) => syn::parse2(quote::quote!((#error)))
            .ok()
            .map(Fields::Unnamed),
        _ => None,
    };
    let matched = fields.map(|fields| (patterns::match_fields(&payload, &fields), fields));
    let type_of =
        |field: &syn::Field| match events::without_lifetimes(&draft.chart, field.ty.clone()) {
            syn::Type::Infer(_) => Inferred::Error,
            ty => Inferred::Exact(ty),
        };
    let parts = match &matched {
        Some((Ok(parts), fields)) => parts.iter().zip(fields.iter().map(type_of)).collect(),
        _ => vec![(&payload, Inferred::Error)],
    };
    let Some(bindings) = patterns::bindings(draft, parts, brackets, Run::single(name), "payload")
    else {
        scope.is_incomplete = true;
        return (None, Vec::new());
    };
    let alternative = signal
        .ok()
        .zip(matched)
        .and_then(|(signal, (parts, fields))| {
            let parts = parts
                .map_err(|message| {
                    env.events
                        .report_mismatch(draft, name, brackets, &message, &fields)
                })
                .ok()?;
            Some(Alternative {
                signal,
                pattern: Some(Box::new(Pattern::new(
                    parts,
                    &fields,
                    draft.spell(brackets),
                ))),
            })
        });
    (alternative, bindings)
}

/// Checks that a later alternative, at `token`, binds the names that the first does, with the same types.
fn bind_alike(draft: &mut Draft<'_>, first: &mut Bindings, other: Bindings, token: usize) -> bool {
    let find =
        |list: &Bindings, name: &Name| list.iter().position(|(own, _)| own.text == name.text);
    let mut all = first.iter().chain(&other);
    if let Some((odd, _)) =
        all.find(|(name, _)| find(first, name).is_none() || find(&other, name).is_none())
    {
        let message = format!("`{}` is not bound by every alternative", odd.text);
        draft.error(
            Run::single(token),
            message,
            "bind the same names in each, or write two transitions",
        );
        first.extend(other);
        return false;
    }
    for (name, ty) in other {
        let Some(index) = find(first, &name) else {
            continue;
        };
        match (&first[index].1, &ty) {
            (Inferred::Exact(before), Inferred::Exact(here)) if spell(before) != spell(here) => {
                let message = format!(
                    "`{}` is `{}` here, but `{}` in an earlier alternative",
                    name.text,
                    spell(here),
                    spell(before)
                );
                draft.error(Run::single(token), message, "write two transitions");
                return false;
            }
            (Inferred::Exact(_), _) => {}
            _ => first[index].1 = ty,
        }
    }
    true
}

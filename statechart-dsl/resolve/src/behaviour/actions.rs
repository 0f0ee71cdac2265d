//! Reads the actions after `do`.

use crate::base::diagnostics::count;
use crate::base::scope::{Clause, Scope};
use crate::exprs::assignments::assignment;
use crate::exprs::suffixes::{suffix_run, suffixes};
use crate::exprs::values::{value, values};
use crate::exprs::{blocks, calls, children, outside};
use crate::symbols::functions::{Suffixes, TypedValue};
use crate::symbols::{Env, events};
use proc_macro2::Delimiter;
use statechart_chart::{
    Action, ActionKind, ActionList, Assigned, Sum, TransitionId, VarKind, Variable,
};
use statechart_source::finding::Finding;
use statechart_source::limits::FALLIBLE_ACTIONS;
use statechart_syntax::expr::{Expr, ExprKind, Payload};
use statechart_syntax::{Run, tree, trees};
use std::rc::Rc;
use syn::Fields;

pub fn actions(env: &mut Env<'_>, list: &[tree::Action], scope: &Scope) -> ActionList {
    let actions: ActionList = list
        .iter()
        .filter_map(|written| action(env, written, scope).map(Rc::new))
        .collect();
    let Some(excess) = actions
        .iter()
        .filter(|action| action.is_fallible)
        .nth(FALLIBLE_ACTIONS)
    else {
        return actions;
    };
    let message = format!("more than {FALLIBLE_ACTIONS} actions of this list can fail");
    env.draft
        .report(Finding::invalid(excess.span, message).help("call them from one action"));
    Vec::new()
}

pub fn action(env: &mut Env<'_>, written: &tree::Action, scope: &Scope) -> Option<Action> {
    let run = written.run;
    let (
        kind,
        Suffixes {
            is_async,
            is_fallible,
        },
    ) = match &written.kind {
        tree::ActionKind::Expr(expr) => expression(env, expr, scope)?,
        tree::ActionKind::Send { event, recipient } => {
            let (block, suffixes) = children::send(env, event, recipient, run, scope)?;
            (ActionKind::Block(block), suffixes)
        }
        tree::ActionKind::Assign(written) => assignment(env, written, run, scope)?,
        &tree::ActionKind::Restart { timer } if is_stopwatch(env, timer, scope) => {
            let stopwatch = env.variables.var(&mut env.draft, timer, scope)?;
            (
                ActionKind::Assign(stopwatch, Assigned::Sum(Sum::default())),
                Suffixes::default(),
            )
        }
        &tree::ActionKind::Restart { timer } => (
            timer_action(env, timer, ActionKind::Restart, run, scope)?,
            Suffixes::default(),
        ),
        &tree::ActionKind::Stop { timer } => (
            timer_action(env, timer, ActionKind::Stop, run, scope)?,
            Suffixes::default(),
        ),
    };
    Some(Action {
        kind,
        is_fallible,
        is_async,
        text: env.draft.spell(run),
        span: env.draft.span(run),
    })
}

fn expression(env: &mut Env<'_>, expr: &Expr, scope: &Scope) -> Option<(ActionKind, Suffixes)> {
    let (mut suffixes, inner) = (
        suffixes(&mut env.draft, expr, scope),
        expr.without_suffixes(),
    );
    let kind = match &inner.kind {
        ExprKind::Call(call) => ActionKind::Call(calls::call(env, call, suffixes, None, scope)?),
        ExprKind::Raise { event, payload } => raise(env, expr, *event, payload, scope)?,
        _ => {
            let mut block = blocks::block(env, inner.run, scope)?;
            if suffixes.is_async {
                let inner = &block.tokens;
                (block.tokens, block.awaits) = (
                    trees::group(Delimiter::Brace, inner.span(), quote::quote!(#inner.await)),
                    true,
                );
            }
            suffixes.is_async = block.awaits;
            ActionKind::Block(block)
        }
    };
    Some((kind, suffixes))
}

/// A timer of the same name wins.
fn is_stopwatch(env: &Env<'_>, name: usize, scope: &Scope) -> bool {
    let variable = env
        .variables
        .get(&env.draft, name, scope)
        .filter(|_| scope.clause != Clause::View);
    matches!(variable, Some(Variable::Var(var)) if env.draft.chart[var].kind == VarKind::Stopwatch)
        && !env.timers.has(&env.draft, name, scope)
}

fn timer_action(
    env: &mut Env<'_>,
    timer: usize,
    make: fn(TransitionId) -> ActionKind,
    run: Run,
    scope: &Scope,
) -> Option<ActionKind> {
    if env.timers.is_outside(&mut env.draft, timer, scope) {
        return Some(ActionKind::Block(outside::opaque_block(env, run, scope)));
    }
    if scope.clause == Clause::View {
        return env.draft.fail(
            run,
            "a view cannot restart or stop a timer",
            "a view changes nothing; do it in a `hook`",
        );
    }
    env.timers.resolve(&mut env.draft, timer, scope).map(make)
}

fn raise(
    env: &mut Env<'_>,
    expr: &Expr,
    name: usize,
    payload: &Payload,
    scope: &Scope,
) -> Option<ActionKind> {
    let draft = &mut env.draft;
    if scope.clause == Clause::View {
        return draft.fail(
            expr.run,
            "a view cannot raise an event",
            "a view changes nothing; raise it in a `hook`",
        );
    }
    if !suffix_run(expr).is_empty() {
        return draft.fail(
            suffix_run(expr),
            "`raise` neither fails nor awaits",
            "remove this",
        );
    }
    let event = env
        .events
        .resolve_plain(draft, name, "raised")
        .filter(|&event| events::can_make(draft, event, name))?;
    if draft.is_standalone() && !env.events.is_declared(event) {
        return Some(ActionKind::Raise(event, Vec::new()));
    }
    let fields = draft.chart[event].fields.clone();
    let given = match payload {
        Payload::Named(given) => named_values(env, given, &fields, scope),
        Payload::Positional(given) => match (
            values(
                env,
                given,
                &Vec::from_iter(fields.iter().map(|field| field.ty.clone())),
                scope,
            ),
            fields.len(),
        ) {
            (given, expected) if given.len() == expected => Ok(given),
            (_, 0) => Err("has no payload".to_owned()),
            (given, expected) => Err(format!(
                "has {}, not {}",
                count(expected, "field"),
                given.len()
            )),
        },
    };
    let given = given
        .map_err(|message| {
            env.events
                .report_mismatch(&mut env.draft, name, expr.run, &message, &fields)
        })
        .ok()?;
    Some(ActionKind::Raise(
        event,
        given
            .into_iter()
            .map(|typed| typed.value)
            .collect::<Option<_>>()?,
    ))
}

/// The values of `{ x: 1, y }` in the order of `fields`, or how they differ from those.
fn named_values(
    env: &mut Env<'_>,
    given: &[(usize, Expr)],
    fields: &Fields,
    scope: &Scope,
) -> Result<Vec<TypedValue>, String> {
    if !matches!(fields, Fields::Named(_)) {
        return Err("has no named fields".to_owned());
    }
    let names: Vec<_> = fields
        .iter()
        .flat_map(|field| &field.ident)
        .map(ToString::to_string)
        .collect();
    let mut values: Vec<_> = names.iter().map(|_| None).collect();
    for (name, expr) in given {
        let name = env.draft.tokens.text(*name);
        let index = names
            .iter()
            .position(|field| field == name)
            .ok_or(format!("has no field `{name}`"))?;
        if values[index]
            .replace(value(
                env,
                expr,
                fields.iter().nth(index).map(|field| &field.ty),
                scope,
            ))
            .is_some()
        {
            return Err(format!("is given `{name}` twice"));
        }
    }
    values
        .into_iter()
        .zip(names)
        .map(|(value, name)| value.ok_or(format!("also has the field `{name}`")))
        .collect()
}

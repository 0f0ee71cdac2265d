//! Reads calls of the chart's functions, and the times and initialisers that may be one.

use super::evaluate::{as_limited, constant_time, is_constant_time, time_limits};
use super::suffixes::suffixes;
use super::time::Rounding;
use super::values::{value, values};
use crate::base::rust::is_chart_name;
use crate::base::scope::{Clause, Scope};
use crate::base::types::spell;
use crate::symbols::Env;
use crate::symbols::functions::{Suffixes, Usage};
use statechart_chart::{Bounds, Call, Init, Role, Time};
use statechart_syntax::Tokens;
use statechart_syntax::expr::{self, Expr, ExprKind};

/// A call that is a whole action, guard, time, initialiser or task. `returns` is the type that it must give, if any.
pub fn call(
    env: &mut Env<'_>,
    written: &expr::Call,
    suffixes: Suffixes,
    returns: Option<syn::Type>,
    scope: &Scope,
) -> Option<Call> {
    let role = match scope.clause {
        Clause::TaskArgument => Role::Task,
        other => role_in(other),
    };
    resolve(env, written, role, suffixes, returns, scope)
}

/// A call whose value an expression uses. Unless its type is declared, that must be `expected`.
pub fn operand(
    env: &mut Env<'_>,
    written: &expr::Call,
    suffixes: Suffixes,
    expected: Option<syn::Type>,
    scope: &Scope,
) -> Option<Call> {
    let (draft, name) = (&mut env.draft, written.name);
    // What only reads may be called from anywhere.
    let known = env
        .functions
        .role_of(draft, name)
        .filter(|role| matches!(role, Role::Guard | Role::Time));
    let role = known
        .filter(|_| scope.clause != Clause::View)
        .unwrap_or(role_in(scope.clause));
    let returns = env.functions.result_of(draft, name).or(expected);
    if returns.is_none() && !draft.is_standalone() {
        let word = draft.word(name);
        let keyword = if role == Role::Guard {
            "guard"
        } else {
            "action"
        };
        draft.unknown(
            name,
            format!("the type that `{word}` gives is not known"),
            |_| format!("declare it in the machine: `{keyword} {word}(…) -> Type;`"),
        );
        return None;
    }
    let is_usual = |ty: &syn::Type| match role {
        Role::Guard => spell(ty) == "bool",
        Role::Time => spell(ty) == spell(&env.draft.chart.time_type()),
        Role::Action | Role::View | Role::Task => false,
    };
    let returns = returns.filter(|ty| !is_usual(ty));
    resolve(env, written, role, suffixes, returns, scope)
}

fn role_in(clause: Clause) -> Role {
    match clause {
        Clause::Guard => Role::Guard,
        Clause::Time => Role::Time,
        Clause::View => Role::View,
        _ => Role::Action,
    }
}

fn resolve(
    env: &mut Env<'_>,
    written: &expr::Call,
    role: Role,
    suffixes: Suffixes,
    returns: Option<syn::Type>,
    scope: &Scope,
) -> Option<Call> {
    let expected = env.functions.declared_params(&env.draft, written.name);
    let arguments = values(env, written.arguments(), &expected, scope);
    let usage = Usage {
        name: written.name,
        role,
        suffixes,
        returns,
        arguments: &arguments,
    };
    let function = env.functions.resolve(&mut env.draft, &usage)?;
    let args = arguments
        .into_iter()
        .map(|argument| argument.value)
        .collect::<Option<Vec<_>>>()?;
    Some(Call {
        function,
        name: env.draft.name(written.name),
        args,
        text: env.draft.spell(written.run),
    })
}

/// The call, if `expr` is one of a chart's function, with any `.await` and `?`. A capital would make it Rust's.
pub fn as_call<'e>(tokens: &Tokens, expr: &'e Expr) -> Option<&'e expr::Call> {
    match &expr.without_suffixes().kind {
        ExprKind::Call(call) if is_chart_name(tokens, call.run.start) => Some(call),
        _ => None,
    }
}

/// An initialiser or a time: a call, or else a value.
pub fn call_or_value(
    env: &mut Env<'_>,
    expr: &Expr,
    returns: Option<syn::Type>,
    scope: &Scope,
) -> Option<Init> {
    if let Some(written) = as_call(env.draft.tokens, expr) {
        let suffixes = suffixes(&mut env.draft, expr, scope);
        return call(env, written, suffixes, returns, scope).map(Init::Call);
    }
    if matches!(&expr.kind, ExprKind::Try(tried) if matches!(tried.kind, ExprKind::Block)) {
        // Reports that this clause cannot fail.
        suffixes(&mut env.draft, expr, scope);
        return None;
    }
    let expected = returns.unwrap_or_else(|| env.draft.chart.time_type());
    value(env, expr, Some(&expected), scope)
        .value
        .map(Init::Value)
}

/// The time of an `after` or an `every`.
pub fn timer_length(env: &mut Env<'_>, expr: &Expr, scope: &Scope) -> Option<Time> {
    if is_constant_time(env, expr) {
        return Some(constant_time(env, expr, scope)?.length(&mut env.draft, scope));
    }
    let expr = expr.without_parentheses();
    if let Some((inner, least, most)) = as_limited(env.draft.tokens, expr)
        && least
            .iter()
            .chain(&most)
            .all(|limit| is_constant_time(env, limit))
    {
        let (time, limits) = (
            timer_length(env, inner, scope),
            time_limits(env, expr, [least, most], scope),
        );
        let [least, most] = limits?
            .map(|limit| limit.map(|limit| limit.round(&mut env.draft, Rounding::Up, scope)));
        let (time, outer) = (
            time?,
            Bounds {
                least: least.unwrap_or(0),
                most,
            },
        );
        let inner = time.bounds();
        let bounds = Bounds {
            least: outer.clamp(inner.least),
            most: inner.most.map(|most| outer.clamp(most)).or(outer.most),
        };
        return Some(Time::Bounded(Box::new(time.unbounded().clone()), bounds));
    }
    match call_or_value(env, expr, None, scope)? {
        Init::Call(call) => Some(Time::Call(call.into())),
        Init::Value(value) => Some(Time::Value(value.into())),
        Init::Param | Init::Default => None,
    }
}

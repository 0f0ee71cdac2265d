//! Reads calls of the chart's functions, and the times and initialisers that may be one.

use super::evaluate::{constant_time, is_constant_time};
use super::suffixes::suffixes;
use super::values::{value, values};
use crate::base::rust::is_chart_name;
use crate::base::scope::{Clause, Scope};
use crate::symbols::Env;
use crate::symbols::functions::{Suffixes, Usage};
use statechart_chart::{Call, Init, Role, Time};
use statechart_syntax::Tokens;
use statechart_syntax::expr::{self, Expr, ExprKind};

/// `returns` is the type that it must give, if any.
pub fn call(
    env: &mut Env<'_>,
    written: &expr::Call,
    suffixes: Suffixes,
    returns: Option<syn::Type>,
    scope: &Scope,
) -> Option<Call> {
    let arguments = values(env, written.arguments(), scope);
    let role = match scope.clause {
        Clause::Guard => Role::Guard,
        Clause::Time => Role::Time,
        Clause::View => Role::View,
        Clause::TaskArgument => Role::Task,
        _ => Role::Action,
    };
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
    value(env, expr, scope).value.map(Init::Value)
}

/// The time of an `after` or an `every`.
pub fn timer_length(env: &mut Env<'_>, expr: &Expr, scope: &Scope) -> Option<Time> {
    if is_constant_time(env, expr) {
        return Some(constant_time(env, expr, scope)?.length(&mut env.draft, scope));
    }
    match call_or_value(env, expr, None, scope)? {
        Init::Call(call) => Some(Time::Call(call.into())),
        Init::Value(value) => Some(Time::Value(value.into())),
        Init::Param | Init::Default => None,
    }
}

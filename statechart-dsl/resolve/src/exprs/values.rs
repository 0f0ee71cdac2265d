//! Takes an expression whose value goes to Rust, and gives what it stands for, and its type.

use super::evaluate::constant_time;
use super::time::time_type;
use super::{blocks, outside};
use crate::base::draft::Draft;
use crate::base::rust::{first_await, is_chart_name};
use crate::base::scope::{Clause, Scope};
use crate::base::types::Inferred;
use crate::fragments::substitute;
use crate::symbols::Env;
use crate::symbols::functions::TypedValue;
use proc_macro2::Delimiter;
use quote::quote;
use statechart_chart::{Name, Passing, Symbol, Time, Value, ValueKind, Variable, naming};
use statechart_source::limits;
use statechart_syntax::expr::{Expr, ExprKind, Number, UnaryOp};
use statechart_syntax::{Run, TokenKind, Tokens, trees};
use syn::Member;

pub fn values(env: &mut Env<'_>, exprs: &[Expr], scope: &Scope) -> Vec<TypedValue> {
    exprs.iter().map(|expr| value(env, expr, scope)).collect()
}

pub fn value(env: &mut Env<'_>, expr: &Expr, scope: &Scope) -> TypedValue {
    let run = expr.written();
    let (passing, lent) = match &expr.kind {
        ExprKind::Unary(UnaryOp::BorrowMut, lent) => (Passing::Mutable, &**lent),
        ExprKind::Unary(UnaryOp::Borrow, lent) => (Passing::Shared, &**lent),
        _ => (Passing::ByValue, expr),
    };
    let Some((kind, ty)) = operand(env, lent, scope) else {
        return TypedValue {
            value: None,
            ty: Inferred::Error,
            run,
        };
    };
    // A clause that only reads can lend a `&mut` of the machine's or the event's only as a `&`.
    let is_only_read = scope.clause.only_reads()
        && !matches!(kind, ValueKind::Variable(Variable::HookParam(_), _));
    let ty = match passing {
        Passing::ByValue if is_only_read => ty.shared(),
        Passing::ByValue => ty,
        _ => ty.borrowed(passing == Passing::Mutable),
    };
    let is_allowed =
        passing == Passing::ByValue || allows_borrow(&mut env.draft, &kind, passing, run, scope);
    let value = is_allowed.then(|| Value {
        passing,
        transition: scope.transition,
        ..plain_value(&env.draft, kind, run)
    });
    TypedValue { value, ty, run }
}

/// A value that is passed by value, and uses no bindings.
pub fn plain_value(draft: &Draft<'_>, kind: ValueKind, run: Run) -> Value {
    let span = draft.span(run);
    Value {
        kind,
        passing: Passing::ByValue,
        transition: None,
        text: draft.spell(run),
        position: blocks::position(draft, span),
        span,
    }
}

fn allows_borrow(
    draft: &mut Draft<'_>,
    kind: &ValueKind,
    passing: Passing,
    run: Run,
    scope: &Scope,
) -> bool {
    let message = match (kind, scope.clause) {
        (ValueKind::Variable(Variable::Var(_), name), _) => {
            let help = format!(
                "write `{0}`; to change a var, assign it: `{0} = f({0})`",
                name.text
            );
            draft.error(run, "a var or a stopwatch is passed by value", help);
            return false;
        }
        _ if passing == Passing::Shared => return true,
        (ValueKind::Variable(Variable::From | Variable::To, name), _) => {
            format!("`{}` cannot be changed", name.text)
        }
        (_, Clause::Guard | Clause::Time)
        | (
            ValueKind::Variable(Variable::Datum(_), _) | ValueKind::Field(Variable::Datum(_), ..),
            Clause::View,
        ) => {
            format!(
                "{} must change nothing, so it cannot take `&mut`",
                scope.clause.noun()
            )
        }
        _ => return true,
    };
    draft.error(run, message, "pass it with `&`");
    false
}

fn operand(env: &mut Env<'_>, expr: &Expr, scope: &Scope) -> Option<(ValueKind, Inferred)> {
    let tokens = env.draft.tokens;
    let field = field_of(tokens, expr);
    if (expr.name().is_some() || field.is_some()) && outside::reads_outside(env, expr, scope) {
        return Some((ValueKind::Rust(quote!(_)), Inferred::Error));
    }
    if let Some((owner, members)) = field {
        let (variable, name) = field_owner(env, owner, expr.run, scope)?;
        return Some((ValueKind::Field(variable, name, members), Inferred::Unknown));
    }
    match expr.kind {
        ExprKind::Missing => env.draft.fail(
            expr.run,
            "expected a value after this",
            "write a name, a literal or a block",
        ),
        ExprKind::Number(Number::Time(_)) if expr.parameter.is_some() => {
            time_value(env, expr, scope)
        }
        ExprKind::Block => Some((
            ValueKind::Block(blocks::block(env, expr.run, scope)?),
            Inferred::Unknown,
        )),
        ExprKind::Name(name) if is_chart_name(tokens, name) => {
            match env.variables.get(&env.draft, name, scope) {
                Some(Variable::Context) => rust(env, expr.run, scope),
                Some(variable) => {
                    if let Variable::Var(var) = variable {
                        env.draft.refer(name, Symbol::Var(var));
                    }
                    let ty = type_of(&env.draft, variable, name, scope);
                    Some((ValueKind::Variable(variable, env.draft.name(name)), ty))
                }
                None => {
                    env.variables.report_unknown(&mut env.draft, name, scope);
                    None
                }
            }
        }
        _ => rust(env, expr.run, scope),
    }
}

/// A literal time, in the machine's time type.
fn time_value(env: &mut Env<'_>, expr: &Expr, scope: &Scope) -> Option<(ValueKind, Inferred)> {
    let value = match constant_time(env, expr, scope)?.length(&mut env.draft, scope) {
        Time::Ticks(ticks) => quote!(#ticks),
        Time::Duration(time) => {
            let (seconds, nanos) = (time.as_secs(), time.subsec_nanos());
            quote!(::core::time::Duration::new(#seconds, #nanos))
        }
        Time::Call(_) | Time::Value(_) => return None,
    };
    Some((
        ValueKind::Rust(value),
        Inferred::Likely(time_type(&env.draft.chart)),
    ))
}

/// Rust without braces. It may not begin with one of the chart's names, read data or await.
fn rust(env: &mut Env<'_>, run: Run, scope: &Scope) -> Option<(ValueKind, Inferred)> {
    let (tokens, (uses, _)) = (env.draft.tokens, blocks::uses(env, run, scope));
    if uses
        .iter()
        .any(|(variable, _)| matches!(variable, Variable::Datum(_) | Variable::Context))
    {
        return blocks::require_braces(&mut env.draft, run, "; in it, data is a reference");
    }
    if is_chart_name(tokens, run.start) && !tokens.is_macro_fragment(run)
        || first_await(tokens, run).is_some()
    {
        return blocks::require_braces(&mut env.draft, run, "");
    }
    let value = substitute::rust_value(&mut env.draft, run)?;
    if uses.is_empty() {
        let ty = Inferred::of_literal(&value);
        return Some((ValueKind::Rust(value), ty));
    }
    // `Some(x)` means the same in a block, where the binding is handed to it.
    let group = trees::group(Delimiter::Brace, tokens.rust_span(run.start), value);
    Some((
        ValueKind::Block(blocks::of_tokens(env, group, run, scope)),
        Inferred::Unknown,
    ))
}

/// The first name and its members, if `expr` is like `seg.flags.0`.
pub fn field_of(tokens: &Tokens, expr: &Expr) -> Option<(usize, Vec<Member>)> {
    let names = expr.dotted().filter(|names| names.len() > 1)?;
    if !is_chart_name(tokens, names[0]) || tokens.is_macro_fragment(expr.run) {
        return None;
    }
    let mut members = Vec::new();
    for &at in &names[1..] {
        let span = tokens.rust_span(at);
        if tokens[at].kind == TokenKind::Word {
            members.push(Member::Named(naming::ident(tokens.word(at), span)));
            continue;
        }
        for index in tokens.text(at).split('.') {
            members.push(Member::Unnamed(syn::Index {
                index: index.parse().ok()?,
                span,
            }));
        }
    }
    (members.len() <= limits::RUST_DEPTH).then_some((names[0], members))
}

/// What the field at `run` is taken from.
pub fn field_owner(
    env: &mut Env<'_>,
    owner: usize,
    run: Run,
    scope: &Scope,
) -> Option<(Variable, Name)> {
    match env.variables.get(&env.draft, owner, scope) {
        Some(variable @ (Variable::Datum(_) | Variable::Binding | Variable::HookParam(_))) => {
            Some((variable, env.draft.name(owner)))
        }
        Some(_) => blocks::require_braces(&mut env.draft, run, ""),
        None => {
            env.variables.report_unknown(&mut env.draft, owner, scope);
            None
        }
    }
}

fn type_of(draft: &Draft<'_>, variable: Variable, token: usize, scope: &Scope) -> Inferred {
    let chart = &draft.chart;
    match (variable, scope.hook) {
        (Variable::Datum(datum), _) => {
            let mut ty = chart.datum(datum).ty.clone();
            // A `&mut` is reborrowed, so it lasts only for the call.
            if let syn::Type::Reference(reference) = &mut ty
                && reference.mutability.is_some()
            {
                reference.lifetime = None;
            }
            Inferred::Exact(ty)
        }
        (Variable::Var(var), _) => Inferred::Exact(chart[var].ty.clone()),
        (Variable::HookParam(index), Some(hook)) => {
            Inferred::Exact(chart[hook].params[index].ty.clone())
        }
        (Variable::From | Variable::To, _) => {
            let id = naming::ident(
                &naming::machine_type(&chart.name.text, "StateId"),
                chart.name.token,
            );
            Inferred::Exact(syn::parse_quote!(::core::option::Option<#id>))
        }
        _ => {
            let binding = scope
                .bindings
                .iter()
                .find(|(name, _)| name.text == draft.word(token));
            binding.map_or(Inferred::Unknown, |(_, ty)| ty.clone())
        }
    }
}

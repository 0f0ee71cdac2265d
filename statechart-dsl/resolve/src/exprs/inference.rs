//! Takes an expression, and gives what the chart shows of its Rust type.

use super::calls::as_call;
use super::evaluate::{as_limited, is_constant};
use crate::base::draft::Draft;
use crate::base::scope::Scope;
use crate::base::types::{Inferred, spell};
use crate::symbols::Env;
use quote::format_ident;
use statechart_chart::pattern::{Integer, Type};
use statechart_chart::{ConstantValue, Interval, Variable, naming};
use statechart_syntax::expr::{BinaryOp, Expr, ExprKind, Number, UnaryOp};

pub fn type_of(env: &Env<'_>, expr: &Expr, scope: &Scope) -> Inferred {
    let (draft, of) = (&env.draft, |inner: &Expr| type_of(env, inner, scope));
    let time = || Inferred::Likely(draft.chart.time_type());
    let is_time = |ty: &Inferred| ty.is_time(&draft.chart);
    let is_integer = |ty: &Inferred| {
        ty.clone()
            .known()
            .is_some_and(|ty| !matches!(ty, syn::Type::Reference(_)) && values_of(&ty).is_some())
    };
    if let Some(call) = as_call(draft.tokens, expr) {
        return env
            .functions
            .result_of(draft, call.name)
            .map_or(Inferred::Unknown, Inferred::Exact);
    } else if let Some((receiver, ..)) = as_limited(draft.tokens, expr) {
        return Some(of(receiver))
            .filter(|ty| is_integer(ty) || is_time(ty))
            .unwrap_or(Inferred::Unknown);
    }
    match &expr.kind {
        &ExprKind::Name(name) if draft.is_constant(name) => {
            match draft.constants[draft.word(name)].map(|known| draft.chart[known.id].value) {
                Some(ConstantValue::Time(_)) => time(),
                Some(ConstantValue::Number(_, ty)) => {
                    let ty = format_ident!("{ty}");
                    Inferred::Likely(syn::parse_quote!(#ty))
                }
                None => Inferred::Error,
            }
        }
        &ExprKind::Name(name) => env
            .variables
            .get(draft, name, scope)
            .map_or(Inferred::Unknown, |variable| {
                of_variable(draft, variable, name, scope)
            }),
        ExprKind::Number(Number::Time(_)) => time(),
        ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::Rust => draft
            .tokens
            .stream(expr.run)
            .map_or(Inferred::Error, |rust| Inferred::of_literal(&rust)),
        ExprKind::Paren(inner) => of(inner),
        ExprKind::Unary(UnaryOp::Not | UnaryOp::Negate, inner) => Some(of(inner))
            .filter(|ty| {
                ty.clone()
                    .known()
                    .is_some_and(|ty| Type::primitive(&spell(&ty)).is_some())
            })
            .unwrap_or(Inferred::Unknown),
        &ExprKind::Cast(_, ty) => draft
            .tokens
            .parse(ty, "a type", <syn::Type as syn::parse::Parse>::parse)
            .map_or(Inferred::Error, Inferred::Exact),
        ExprKind::All(_) | ExprKind::Any(_) => Inferred::Exact(syn::parse_quote!(bool)),
        ExprKind::Binary(binary) => {
            let (left, right) = (of(&binary.left), of(&binary.right));
            let is_literal =
                |side: &Expr| matches!(side.kind, ExprKind::Number(Number::Integer(_)));
            match binary.op {
                BinaryOp::Compare(_) => Inferred::Exact(syn::parse_quote!(bool)),
                BinaryOp::Divide if is_time(&right) && is_constant(env, expr) => Inferred::Unknown,
                BinaryOp::Multiply
                    if is_time(&right) && (is_integer(&left) || is_literal(&binary.left)) =>
                {
                    right
                }
                _ if matches!(left, Inferred::Exact(_)) && is_integer(&left) || is_time(&left) => {
                    left
                }
                BinaryOp::Bitwise => Inferred::Unknown,
                _ if is_integer(&right) && (is_integer(&left) || is_literal(&binary.left)) => right,
                _ if is_integer(&left) && is_literal(&binary.right) => left,
                _ => Inferred::Unknown,
            }
        }
        _ => Inferred::Unknown,
    }
}

/// For an integer of at most 64 bits, or a reference to one.
pub fn values_of(ty: &syn::Type) -> Option<Interval> {
    let Type::Integer(range) = Type::of(ty) else {
        return None;
    };
    let narrow = |end: &Integer| match *end {
        Integer::Negative(number) => i64::try_from(number).ok().map(i128::from),
        Integer::Natural(number) => u64::try_from(number).ok().map(i128::from),
    };
    Some(narrow(range.start())?..=narrow(range.end())?)
}

pub fn of_variable(draft: &Draft<'_>, variable: Variable, token: usize, scope: &Scope) -> Inferred {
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
            let binding = (scope.locals.iter().rev().chain(&scope.bindings))
                .find(|(name, _)| name.text == draft.word(token));
            binding.map_or(Inferred::Unknown, |(_, ty)| ty.clone())
        }
    }
}

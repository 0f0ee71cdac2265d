//! Takes an expression whose value goes to Rust, and gives what it stands for, and its type.

use super::{blocks, expressions, inference, outside};
use crate::base::draft::Draft;
use crate::base::rust::is_chart_name;
use crate::base::scope::{Clause, Scope};
use crate::base::types::Inferred;
use crate::symbols::Env;
use crate::symbols::functions::TypedValue;
use quote::quote;
use statechart_chart::{Form, Passing, Symbol, Value, ValueKind, Variable, naming};
use statechart_source::limits;
use statechart_syntax::expr::{Expr, ExprKind, UnaryOp};
use statechart_syntax::{Run, TokenKind, Tokens};
use syn::Member;

/// `expected` has the types that they must have, as far as those are known.
pub fn values(
    env: &mut Env<'_>,
    exprs: &[Expr],
    expected: &[syn::Type],
    scope: &Scope,
) -> Vec<TypedValue> {
    exprs
        .iter()
        .enumerate()
        .map(|(at, expr)| value(env, expr, expected.get(at), scope))
        .collect()
}

pub fn value(
    env: &mut Env<'_>,
    expr: &Expr,
    expected: Option<&syn::Type>,
    scope: &Scope,
) -> TypedValue {
    let run = expr.written();
    let (passing, lent) = match &expr.kind {
        ExprKind::Unary(UnaryOp::BorrowMut, lent) => (Passing::Mutable, &**lent),
        ExprKind::Unary(UnaryOp::Borrow, lent) => (Passing::Shared, &**lent),
        _ => (Passing::ByValue, expr),
    };
    let Some((kind, ty)) = operand(
        env,
        lent,
        expected.filter(|_| passing == Passing::ByValue),
        scope,
    ) else {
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

fn operand(
    env: &mut Env<'_>,
    expr: &Expr,
    expected: Option<&syn::Type>,
    scope: &Scope,
) -> Option<(ValueKind, Inferred)> {
    let tokens = env.draft.tokens;
    if outside::reads_outside(env, expr, scope) {
        return Some((ValueKind::Rust(quote!(_)), Inferred::Error));
    }
    let first = env
        .variables
        .get(&env.draft, expr.run.start, scope)
        .filter(|_| is_chart_name(tokens, expr.run.start));
    match (&expr.kind, first, field_of(tokens, expr)) {
        (ExprKind::Missing, ..) => env.draft.fail(
            expr.run,
            "expected a value after this",
            "write a name, a literal or a block",
        ),
        (ExprKind::Block, ..) => Some((
            ValueKind::Block(blocks::block(env, expr.run, scope)?),
            Inferred::Unknown,
        )),
        (
            _,
            Some(
                variable @ (Variable::Datum(_)
                | Variable::Binding
                | Variable::Local
                | Variable::HookParam(_)),
            ),
            Some((owner, members)),
        ) => Some((
            ValueKind::Field(variable, env.draft.name(owner), members),
            Inferred::Unknown,
        )),
        (&ExprKind::Name(name), Some(variable), _) if variable != Variable::Context => {
            if let Variable::Var(var) = variable {
                env.draft.refer(name, Symbol::Var(var));
            }
            Some((
                ValueKind::Variable(variable, env.draft.name(name)),
                inference::of_variable(&env.draft, variable, name, scope),
            ))
        }
        (&ExprKind::Name(name), None, _) if is_chart_name(tokens, name) => {
            env.variables.report_unknown(&mut env.draft, name, scope);
            None
        }
        _ => {
            let block = expressions::expression(env, expr, expected, scope)?;
            let kind = match &block.form {
                Form::Expression(pieces) if expressions::is_plain(pieces) => {
                    ValueKind::Rust(block.tokens.stream())
                }
                _ => ValueKind::Block(block),
            };
            Some((kind, inference::type_of(env, expr, scope)))
        }
    }
}

/// The first name and its members, if `expr` is like `seg.flags.0`.
fn field_of(tokens: &Tokens, expr: &Expr) -> Option<(usize, Vec<Member>)> {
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

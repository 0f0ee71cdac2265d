//! Reads `var = value`, `+=` and `-=`.

use super::evaluate::{Evaluated, begins_with_state, evaluate};
use super::suffixes::suffixes;
use super::{calls, outside, values};
use crate::base::scope::{Clause, Scope};
use crate::symbols::Env;
use crate::symbols::functions::Suffixes;
use statechart_chart::{ActionKind, Assigned, Sum, ValueKind, VarId, VarKind, Variable};
use statechart_syntax::expr::{BinaryOp, Expr, ExprKind};
use statechart_syntax::tree::{AssignOp, Assignment};
use statechart_syntax::{Run, TokenKind};

/// The suffixes are those of a call on the right.
pub fn assignment(
    env: &mut Env<'_>,
    written: &Assignment,
    run: Run,
    scope: &Scope,
) -> Option<(ActionKind, Suffixes)> {
    let (name, value) = (written.var, &written.value);
    if outside::is_outside(env, name, scope) {
        return Some((
            ActionKind::Block(outside::opaque_block(env, run, scope)),
            Suffixes::default(),
        ));
    }
    let Some(var) = env.variables.var(&mut env.draft, name, scope) else {
        let rest = env.draft.tokens.spell(run.skip(1));
        env.variables
            .report_not_a_var(&mut env.draft, name, scope, &rest);
        return None;
    };
    let (is_set, is_from_rust) = (written.op == AssignOp::Set, is_from_rust(env, value, scope));
    let assign = |assigned| (ActionKind::Assign(var, assigned), Suffixes::default());
    let kind = env.draft.chart[var].kind;
    let (message, help) = match kind {
        _ if scope.clause == Clause::View => (
            "a view cannot assign a var",
            "a view changes nothing; do it in a `hook`",
        ),
        VarKind::Stopwatch => (
            "a stopwatch cannot be assigned",
            "it starts again when its state is entered: `=> reenter State`",
        ),
        VarKind::Bool if !is_set => (
            "a `bool` cannot be part of a sum",
            "assign `true` or `false` with `=`",
        ),
        _ if is_set && is_from_rust => return from_rust(env, var, value, scope),
        _ if outside::reads_outside(env, value, scope) => {
            let block = ValueKind::Block(outside::opaque_block(env, value.written(), scope));
            return Some(assign(Assigned::Value(values::plain_value(
                &env.draft,
                block,
                value.written(),
            ))));
        }
        _ if is_from_rust => (
            "only `=` takes a value from Rust",
            "let Rust do the sum, `level = next(level)`, or put the value in a var first",
        ),
        _ => return sum(env, var, written, scope).map(Assigned::Sum).map(assign),
    };
    env.draft.fail(run, message, help)
}

/// Whether the value is a call, a block, a constant, a field or a name that is not a var.
fn is_from_rust(env: &Env<'_>, value: &Expr, scope: &Scope) -> bool {
    let first = &env.draft.tokens[value.run.start];
    match &value.kind {
        ExprKind::Bool(_) => false,
        ExprKind::Binary(sum) if matches!(sum.op, BinaryOp::Add | BinaryOp::Subtract) => false,
        &ExprKind::Name(name) => !matches!(
            env.variables.get(&env.draft, name, scope),
            Some(Variable::Var(_))
        ),
        _ => {
            (first.kind == TokenKind::Word || &*first.text == "{")
                && !begins_with_state(env, value, scope)
        }
    }
}

fn from_rust(
    env: &mut Env<'_>,
    var: VarId,
    value: &Expr,
    scope: &Scope,
) -> Option<(ActionKind, Suffixes)> {
    if let Some(written) = calls::as_call(env.draft.tokens, value) {
        let (suffixes, ty) = (
            suffixes(&mut env.draft, value, scope),
            env.draft.chart[var].ty.clone(),
        );
        let call = calls::call(env, written, suffixes, Some(ty), scope)?;
        return Some((ActionKind::Assign(var, Assigned::Call(call)), suffixes));
    }
    let value = values::value(env, value, scope).value?;
    let is_async = matches!(&value.kind, ValueKind::Block(block) if block.awaits);
    Some((
        ActionKind::Assign(var, Assigned::Value(value)),
        Suffixes {
            is_async,
            is_fallible: false,
        },
    ))
}

fn sum(env: &mut Env<'_>, id: VarId, written: &Assignment, scope: &Scope) -> Option<Sum> {
    let value = evaluate(env, &written.value, scope)?;
    let var = &env.draft.chart[id];
    match (value, written.op, var.kind) {
        (Evaluated::Number(sum), AssignOp::Add, _) => Some(Sum::var(id).plus(1, sum)),
        (Evaluated::Number(sum), AssignOp::Subtract, _) => Some(Sum::var(id).plus(-1, sum)),
        (Evaluated::Number(sum), _, VarKind::Integer { .. })
        | (Evaluated::Bool(sum), _, VarKind::Bool) => Some(sum),
        (other, ..) => {
            let message = format!("`{}` cannot be given {}", var.name.text, other.noun());
            let help = format!("it is declared as `{}`", var.text);
            env.draft.fail(written.value.written(), message, help)
        }
    }
}

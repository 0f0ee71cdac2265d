//! Reads `var = value`, `+=` and `-=`.

use super::evaluate::{Evaluated, evaluate, is_known, term};
use super::formulas::{Builder, is_rust_constant, leaves};
use super::outside;
use crate::base::scope::{Clause, Scope};
use crate::symbols::Env;
use crate::symbols::functions::Suffixes;
use statechart_chart::{ActionKind, Assigned, Formula, Operator, Sum, Term, VarId, VarKind};
use statechart_syntax::Run;
use statechart_syntax::expr::{Expr, ExprKind};
use statechart_syntax::tree::{AssignOp, Assignment};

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
    let is_set = written.op == AssignOp::Set;
    let kind = env.draft.chart[var].kind;
    let (message, help) = match kind {
        _ if scope.clause == Clause::View => (
            "a view cannot assign a var",
            "a view changes nothing; do it in a `hook`",
        ),
        VarKind::Stopwatch => (
            "a stopwatch cannot be assigned",
            "to set it to zero, write `restart` before its name",
        ),
        VarKind::Bool if !is_set => (
            "a `bool` cannot be part of a sum",
            "assign `true` or `false` with `=`",
        ),
        _ if is_known(env, value, scope) => {
            return Some((
                ActionKind::Assign(var, Assigned::Sum(sum(env, var, written, scope)?)),
                Suffixes::default(),
            ));
        }
        _ => {
            let (formula, suffixes) = formula(env, var, written, scope)?;
            return Some((
                ActionKind::Assign(var, Assigned::Formula(formula)),
                suffixes,
            ));
        }
    };
    env.draft.fail(run, message, help)
}

fn formula(
    env: &mut Env<'_>,
    var: VarId,
    written: &Assignment,
    scope: &Scope,
) -> Option<(Formula, Suffixes)> {
    let (value, is_set) = (
        written.value.without_parentheses(),
        written.op == AssignOp::Set,
    );
    let (kind, range) = (env.draft.chart[var].kind, env.draft.chart[var].interval());
    let is_constant = is_set && kind != VarKind::Bool && is_rust_constant(env.draft.tokens, value);
    let is_outside = outside::reads_outside(env, value, scope);
    // Whatever Rust gives for these is in range.
    let is_safe = is_constant || is_outside || kind == VarKind::Bool;
    let mut builder = Builder::new(env.draft.chart[var].ty.clone(), scope);
    let is_whole = is_safe || is_set && leaves(env, value)[0].run == value.run;
    let term = if is_whole {
        builder.operand(env, value, !is_constant)?
    } else {
        builder.term(env, value)?
    };
    let term = match written.op {
        AssignOp::Add if !is_safe => Term::binary(Operator::Add, Term::Sum(Sum::var(var)), term),
        AssignOp::Subtract if !is_safe => {
            Term::binary(Operator::Subtract, Term::Sum(Sum::var(var)), term)
        }
        _ => term,
    };
    let (suffixes, mut formula) = (builder.suffixes, builder.finish(term));
    if is_safe {
        let operand = &mut formula.operands[0];
        (operand.bounds, operand.is_constant) = (range.clone(), is_constant);
        operand.ty = (kind == VarKind::Bool).then(|| env.draft.chart[var].ty.clone());
    }
    let bounds = formula.bounds(&env.draft.chart);
    let (least, most) = range.into_inner();
    let (way, limits) = match (*bounds.start() < least, *bounds.end() > most) {
        (false, false) => return Some((formula, suffixes)),
        // A value that had the var's type may have any once it has bounds.
        (false, true) if formula.operands.iter().all(|operand| operand.ty.is_none()) => {
            (format!("above {most}"), format!("min({most})"))
        }
        (true, false) if formula.operands.iter().all(|operand| operand.ty.is_none()) => {
            (format!("below {least}"), format!("max({least})"))
        }
        _ => (
            format!("outside `{least}..={most}`"),
            format!("clamp({least}, {most})"),
        ),
    };
    let (name, text) = (
        env.draft.word(written.var),
        env.draft.tokens.spell(written.value.written()),
    );
    let receiver = match written.op {
        AssignOp::Set if !has_operator(&written.value) => text,
        AssignOp::Set => format!("({text})"),
        AssignOp::Add => format!("({name} + {text})"),
        AssignOp::Subtract if has_operator(&written.value) => format!("({name} - ({text}))"),
        AssignOp::Subtract => format!("({name} - {text})"),
    };
    let message = format!("this may put `{}` {way}", env.draft.chart[var].label);
    env.draft.fail(
        written.value.written(),
        message,
        format!("give it bounds: `{name} = {receiver}.{limits}`"),
    )
}

fn has_operator(expr: &Expr) -> bool {
    matches!(
        expr.kind,
        ExprKind::Binary(_) | ExprKind::Unary(..) | ExprKind::Cast(..)
    )
}

fn sum(env: &mut Env<'_>, id: VarId, written: &Assignment, scope: &Scope) -> Option<Sum> {
    let value = match evaluate(env, &written.value, scope)? {
        whole @ Evaluated::Whole(_) => Evaluated::Number(term(env, whole, &written.value)?),
        other => other,
    };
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

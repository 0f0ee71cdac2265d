//! The evaluator: takes an expression that the chart itself computes, and gives its type and value.
//!
//! Every bound, first value, literal time, side of a comparison and assigned sum comes through here.

use super::time::{ExactTime, report_wrong_unit};
use crate::base::rust::is_chart_name;
use crate::base::scope::{Clause, Scope};
use crate::symbols::Env;
use statechart_chart::{Chart, StateId, Sum, VarId, VarKind};
use statechart_source::limits;
use statechart_syntax::TokenKind;
use statechart_syntax::expr::{BinaryOp, Expr, ExprKind, Number, Path, UnaryOp};

pub enum Evaluated {
    Number(Sum),
    Bool(Sum),
    Stopwatch(VarId),
    Time(ExactTime),
}

impl Evaluated {
    pub fn of_var(chart: &Chart, var: VarId) -> Self {
        match chart[var].kind {
            VarKind::Bool => Self::Bool(Sum::var(var)),
            VarKind::Integer { .. } => Self::Number(Sum::var(var)),
            VarKind::Stopwatch => Self::Stopwatch(var),
        }
    }

    pub fn noun(&self) -> &'static str {
        match self {
            Self::Number(_) => "a number",
            Self::Bool(_) => "a `bool`",
            Self::Stopwatch(_) => "a stopwatch",
            Self::Time(_) => "a time",
        }
    }
}

pub fn evaluate(env: &mut Env<'_>, expr: &Expr, scope: &Scope) -> Option<Evaluated> {
    let (tokens, run) = (env.draft.tokens, expr.written());
    if run
        .indices()
        .filter(|&at| matches!(tokens.text(at), "+" | "-" | "!"))
        .count()
        >= limits::TERMS
    {
        return env.draft.fail(
            run,
            format!("this sum has more than {} terms", limits::TERMS),
            "work it out in several steps",
        );
    }
    node(env, expr, scope)
}

/// A bound or a first value. A `bool` is 0 or 1.
pub fn constant(env: &mut Env<'_>, expr: &Expr, is_bool: bool) -> Option<i64> {
    let is_variable = |expr: &Expr| {
        !matches!(
            expr.kind,
            ExprKind::Bool(_)
                | ExprKind::Number(_)
                | ExprKind::Paren(_)
                | ExprKind::Unary(..)
                | ExprKind::Binary(_)
        )
    };
    if !expr.contains(&is_variable) {
        match (
            evaluate(env, expr, &Scope::new(StateId::ROOT, Clause::Initialiser))?,
            is_bool,
        ) {
            (Evaluated::Bool(sum), true) | (Evaluated::Number(sum), false) => {
                return Some(sum.constant);
            }
            _ => {}
        }
    }
    let expected = if is_bool {
        "`true` or `false`"
    } else {
        "a whole number"
    };
    let help = "the checker must know it, so write a literal; `enter do name = value;` takes one from Rust";
    env.draft
        .fail(expr.written(), format!("expected {expected}"), help)
}

/// Whether a time is meant to be a literal, and so is not Rust's to compute.
pub fn is_constant_time(env: &Env<'_>, expr: &Expr) -> bool {
    env.draft.tokens[expr.run.start].kind == TokenKind::Number
}

pub fn constant_time(env: &mut Env<'_>, expr: &Expr, scope: &Scope) -> Option<ExactTime> {
    if matches!(expr.kind, ExprKind::Number(Number::Time(_)))
        && let Evaluated::Time(time) = evaluate(env, expr, scope)?
    {
        return Some(time);
    }
    report_wrong_unit(&mut env.draft, expr.run);
    None
}

fn node(env: &mut Env<'_>, expr: &Expr, scope: &Scope) -> Option<Evaluated> {
    let var = match &expr.kind {
        ExprKind::Missing => {
            return env.draft.fail(
                expr.run,
                "expected a var or a number after this",
                "write a sum such as `tries + 1`",
            );
        }
        &ExprKind::Bool(value) => return Some(Evaluated::Bool(Sum::number(value.into()))),
        &ExprKind::Number(Number::Time(time)) => {
            return ExactTime::of_literal(&mut env.draft, time, expr.run).map(Evaluated::Time);
        }
        &ExprKind::Number(Number::Integer(number)) if u32::try_from(number).is_ok() => {
            return Some(Evaluated::Number(Sum::number(number as i64)));
        }
        ExprKind::Number(_) => {
            let help = "a var holds only those; keep any other number as data: `let name: f32;`";
            return env
                .draft
                .fail(expr.run, "expected a whole number that fits 32 bits", help);
        }
        ExprKind::Paren(inner) => return node(env, inner, scope),
        ExprKind::Unary(UnaryOp::Not, inner) => {
            return match node(env, inner, scope)? {
                Evaluated::Bool(sum) => Some(Evaluated::Bool(Sum::number(1).plus(-1, sum))),
                _ => env.draft.fail(
                    expr.run,
                    "`!` needs a `bool`",
                    "write `-` to negate a number",
                ),
            };
        }
        ExprKind::Unary(UnaryOp::Negate, inner) => {
            return Some(Evaluated::Number(
                Sum::default().plus(-1, term(env, inner, scope)?),
            ));
        }
        // A fragment's argument is one term, since its text is shown without parentheses.
        ExprKind::Binary(sum)
            if matches!(sum.op, BinaryOp::Add | BinaryOp::Subtract) && expr.parameter.is_none() =>
        {
            let sign = if sum.op == BinaryOp::Add { 1 } else { -1 };
            return Some(Evaluated::Number(
                term(env, &sum.left, scope)?.plus(sign, term(env, &sum.right, scope)?),
            ));
        }
        &ExprKind::Name(name) if is_chart_name(env.draft.tokens, name) => {
            let var = env.variables.var(&mut env.draft, name, scope);
            if var.is_none() {
                env.variables
                    .report_not_a_var(&mut env.draft, name, scope, "…");
            }
            var?
        }
        _ if begins_with_state(env, expr, scope) => var_of_state(env, expr, scope)?,
        _ => {
            let message = format!(
                "`{}` is neither a var nor a literal",
                env.draft.tokens.spell(expr.run)
            );
            let help = "the chart adds, subtracts and compares only those; other Rust goes in braces: `{ *lives == 0 }`";
            return env.draft.fail(expr.run, message, help);
        }
    };
    Some(Evaluated::of_var(&env.draft.chart, var))
}

/// A part of a sum.
fn term(env: &mut Env<'_>, expr: &Expr, scope: &Scope) -> Option<Sum> {
    let value = node(env, expr, scope)?;
    let help = match value {
        Evaluated::Number(sum) => return Some(sum),
        Evaluated::Bool(_) => "to count with it, give it a range: `0..=1`",
        Evaluated::Stopwatch(_) | Evaluated::Time(_) => {
            "compare a stopwatch by itself with one literal time"
        }
    };
    env.draft.fail(
        expr.written(),
        format!("{} cannot be part of a sum", value.noun()),
        help,
    )
}

/// Whether `expr` is dotted names, of which the first is a state's rather than a value's.
pub fn begins_with_state(env: &Env<'_>, expr: &Expr, scope: &Scope) -> bool {
    let dotted = expr.dotted();
    let Some(names @ &[first, _, ..]) = dotted.as_deref() else {
        return false;
    };
    let word = env.draft.word(first);
    names
        .iter()
        .all(|&name| env.draft.tokens[name].kind == TokenKind::Word)
        && env.variables.get(&env.draft, first, scope).is_none()
        && (env.states.has(word) || word.starts_with(char::is_uppercase) && scope.is_in_assertion)
}

/// `Dialling.tries`
pub fn var_of_state(env: &mut Env<'_>, expr: &Expr, scope: &Scope) -> Option<VarId> {
    let (ExprKind::Field(owner, name), true) = (&expr.kind, scope.is_in_assertion) else {
        let help = "declare the var in a state that holds both, and write its name alone";
        return env
            .draft
            .fail(expr.run, "only an assertion names a var by its state", help);
    };
    let path = Path::of_names(&owner.dotted()?, owner.written());
    let state = env.states.tested(&mut env.draft, &path, scope)?;
    env.variables.var_of(&mut env.draft, state, *name)
}

#[cfg(test)]
mod tests {
    use statechart_chart::{ActionKind, Assigned};

    #[test]
    fn signs_reach_into_parentheses() {
        let (charts, findings) = crate::from_text(
            "machine M { var a: -(1 + 1)..3 + 1 = 1 - -2; on Go do a -= 5 - (a - 2); state A; }",
        );
        assert_eq!(findings, []);
        let var = &charts[0].vars[0];
        assert_eq!((var.range(), var.initial), (Some(-2..=3), 3));
        let ActionKind::Assign(_, Assigned::Sum(sum)) = &charts[0].actions().next().unwrap().kind
        else {
            panic!("not a sum")
        };
        assert_eq!(sum.value(|_| 10), 10 - (5 - (10 - 2)));
    }
}

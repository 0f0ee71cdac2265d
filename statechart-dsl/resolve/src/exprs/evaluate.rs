//! The evaluator: takes an expression that the chart itself computes, and gives its type and value.
//!
//! Every constant, bound, first value, known time, side of a comparison and assigned sum comes through here.

use super::time::{ExactTime, report_wrong_unit};
use crate::base::rust::is_chart_name;
use crate::base::scope::{Clause, Scope};
use crate::symbols::Env;
use statechart_chart::{Chart, ConstantValue, StateId, Sum, VarId, VarKind, Variable};
use statechart_source::limits;
use statechart_syntax::expr::{Binary, BinaryOp, Call, Expr, ExprKind, Number, Path, UnaryOp};
use statechart_syntax::{Run, TokenKind, Tokens};

pub enum Evaluated {
    /// A number with no var in it.
    Whole(i128),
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
            Self::Whole(_) | Self::Number(_) => "a number",
            Self::Bool(_) => "a `bool`",
            Self::Stopwatch(_) => "a stopwatch",
            Self::Time(_) => "a time",
        }
    }
}

/// `expr` [is known](is_known).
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

/// `.min`, `.max` or `.clamp`: what it is called on, and its lower and upper limit.
pub fn as_limited<'e>(
    tokens: &Tokens,
    expr: &'e Expr,
) -> Option<(&'e Expr, Option<&'e Expr>, Option<&'e Expr>)> {
    let ExprKind::Method(receiver, call @ Call { name, .. }) = &expr.kind else {
        return None;
    };
    match (tokens.word(*name), call.arguments()) {
        ("max", [least]) => Some((receiver, Some(least), None)),
        ("min", [most]) => Some((receiver, None, Some(most))),
        ("clamp", [least, most]) => Some((receiver, Some(least), Some(most))),
        _ => None,
    }
}

/// Whether it is made of literals and the chart's constants alone.
pub fn is_constant(env: &Env<'_>, expr: &Expr) -> bool {
    first_unknown(env, expr).is_none()
}

fn first_unknown<'e>(env: &Env<'_>, expr: &'e Expr) -> Option<&'e Expr> {
    let is_known = match &expr.kind {
        &ExprKind::Name(name) => env.draft.is_constant(name),
        ExprKind::Binary(binary) => matches!(
            binary.op,
            BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply | BinaryOp::Divide
        ),
        ExprKind::Method(..) => as_limited(env.draft.tokens, expr).is_some(),
        ExprKind::Bool(_)
        | ExprKind::Number(Number::Integer(_) | Number::Time(_))
        | ExprKind::Paren(_)
        | ExprKind::Unary(UnaryOp::Not | UnaryOp::Negate, _)
        | ExprKind::Missing => true,
        _ => false,
    };
    match is_known {
        true => expr
            .children()
            .into_iter()
            .find_map(|child| first_unknown(env, child)),
        false => Some(expr),
    }
}

/// Whether [`evaluate`] can read it: a constant, or a sum of constants and vars.
pub fn is_known(env: &Env<'_>, expr: &Expr, scope: &Scope) -> bool {
    match &expr.kind {
        _ if is_constant(env, expr) => true,
        &ExprKind::Name(name) => matches!(
            env.variables.get(&env.draft, name, scope),
            Some(Variable::Var(_))
        ),
        ExprKind::Paren(inner) | ExprKind::Unary(UnaryOp::Not | UnaryOp::Negate, inner) => {
            is_known(env, inner, scope)
        }
        ExprKind::Binary(sum) if matches!(sum.op, BinaryOp::Add | BinaryOp::Subtract) => {
            is_known(env, &sum.left, scope) && is_known(env, &sum.right, scope)
        }
        _ => begins_with_state(env, expr, scope),
    }
}

/// Reports the part of `expr` that is no literal and no constant of the chart's.
pub fn refuse_unknown<T>(env: &mut Env<'_>, expr: &Expr, message: &str) -> Option<T> {
    let (culprit, draft) = (first_unknown(env, expr).unwrap_or(expr), &mut env.draft);
    match culprit.kind {
        ExprKind::Name(name) if !is_chart_name(draft.tokens, name) => {
            let word = draft.word(name);
            draft.unknown(name, format!("the chart has no constant `{word}`"), |draft| {
                let known = draft.chart.constants.iter().map(|constant| &*constant.name.text);
                let help = format!("the checker cannot see Rust's; declare it in the chart, `const {word} = 3s;` or `const {word}: u8 = 5;`, and Rust can read it from the machine");
                draft.diagnostics.did_you_mean(word, known).unwrap_or(help)
            });
        }
        ExprKind::Number(_)
            if !draft
                .tokens
                .text(culprit.run.start)
                .ends_with(char::is_numeric)
                || culprit.run.len() > 1 =>
        {
            report_wrong_unit(draft, culprit.run)
        }
        _ => draft.error(
            culprit.written(),
            message,
            "the checker must know it, so write a literal or a `const` of the chart",
        ),
    }
    None
}

/// A bound or a first value. A `bool` is 0 or 1.
pub fn constant(env: &mut Env<'_>, expr: &Expr, is_bool: bool) -> Option<i64> {
    let expected = if is_bool {
        "expected `true` or `false`"
    } else {
        "expected a whole number"
    };
    if !is_constant(env, expr) {
        return refuse_unknown(env, expr, expected);
    }
    match (
        evaluate(env, expr, &Scope::new(StateId::ROOT, Clause::Initialiser))?,
        is_bool,
    ) {
        (Evaluated::Bool(sum), true) => Some(sum.constant),
        (Evaluated::Whole(number), false) => Some(narrow(env, number, expr.written())?.constant),
        (other, _) => env.draft.fail(
            expr.written(),
            expected,
            format!("this is {}", other.noun()),
        ),
    }
}

/// Whether a time is meant to be known to the chart, and so is not Rust's to compute.
pub fn is_constant_time(env: &Env<'_>, expr: &Expr) -> bool {
    is_constant(env, expr) || matches!(expr.kind, ExprKind::Number(_))
}

pub fn constant_time(env: &mut Env<'_>, expr: &Expr, scope: &Scope) -> Option<ExactTime> {
    if !matches!(
        expr.kind,
        ExprKind::Number(Number::Integer(_) | Number::Rate(_) | Number::Other)
    ) {
        return match evaluate(env, expr, scope)? {
            Evaluated::Time(time) => Some(time),
            other => {
                let text = env.draft.tokens.spell(expr.run);
                env.draft.fail(
                    expr.run,
                    format!("`{text}` is {}, not a time", other.noun()),
                    "multiply it by a time, such as `1s` or `1 tick`",
                )
            }
        };
    }
    report_wrong_unit(&mut env.draft, expr.run);
    None
}

/// A number as a part of a sum with vars.
pub fn narrow(env: &mut Env<'_>, number: i128, run: Run) -> Option<Sum> {
    if u32::try_from(number.unsigned_abs()).is_ok() {
        return Some(Sum::number(number as i64));
    }
    let help = "a var holds only those; keep any other number as data: `let name: f32;`";
    env.draft
        .fail(run, "expected a whole number that fits 32 bits", help)
}

fn node(env: &mut Env<'_>, expr: &Expr, scope: &Scope) -> Option<Evaluated> {
    if let Some((value, least, most)) = as_limited(env.draft.tokens, expr) {
        return limited(env, expr, value, [least, most], scope);
    }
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
        &ExprKind::Number(Number::Integer(number)) => return Some(Evaluated::Whole(number)),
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
            return Some(match node(env, inner, scope)? {
                Evaluated::Whole(number) => Evaluated::Whole(number.saturating_neg()),
                Evaluated::Time(_) => {
                    return env
                        .draft
                        .fail(expr.run, "a time cannot be negative", "remove the `-`");
                }
                other => Evaluated::Number(Sum::default().plus(-1, term(env, other, inner)?)),
            });
        }
        ExprKind::Binary(binary) => return operation(env, expr, binary, scope),
        &ExprKind::Name(name) if env.draft.is_constant(name) => {
            let known = env.draft.constant(name)?;
            return Some(match (known.billionths, env.draft.chart[known.id].value) {
                (None, ConstantValue::Number(number, _)) => Evaluated::Whole(number),
                (billionths, _) => Evaluated::Time(ExactTime {
                    billionths: billionths?,
                    run: expr.run,
                }),
            });
        }
        &ExprKind::Name(name) => env.variables.var(&mut env.draft, name, scope)?,
        _ => var_of_state(env, expr, scope)?,
    };
    Some(Evaluated::of_var(&env.draft.chart, var))
}

fn operation(env: &mut Env<'_>, expr: &Expr, binary: &Binary, scope: &Scope) -> Option<Evaluated> {
    use BinaryOp::{Add, Divide, Multiply, Subtract};
    use Evaluated::{Time, Whole};
    let (left, right) = (
        node(env, &binary.left, scope),
        node(env, &binary.right, scope),
    );
    let (left, right, draft) = (left?, right?, &mut env.draft);
    let billionths = match (&left, binary.op, &right) {
        (_, Divide, Whole(0) | Time(ExactTime { billionths: 0, .. })) => {
            return draft.fail(
                expr.run,
                "this divides by zero",
                format!(
                    "make `{}` more than zero",
                    draft.spell(binary.right.written())
                ),
            );
        }
        (&Whole(a), op, &Whole(b)) => {
            let result = match op {
                Add => a.checked_add(b),
                Subtract => a.checked_sub(b),
                Multiply => a.checked_mul(b),
                _ => a.checked_div(b),
            };
            return result.map(Whole).or_else(|| {
                draft.fail(
                    expr.run,
                    "this number overflows",
                    "keep it within an `i128`",
                )
            });
        }
        (Time(a), Divide, Time(b)) => return Some(Whole((a.billionths / b.billionths) as i128)),
        (Time(a), Add, Time(b)) => i128::checked_add(a.billionths as i128, b.billionths as i128),
        (Time(a), Subtract, Time(b)) => Some(a.billionths as i128 - b.billionths as i128),
        (Time(time), Multiply, &Whole(factor)) | (&Whole(factor), Multiply, Time(time)) => {
            factor.checked_mul(time.billionths as i128)
        }
        (Time(time), Divide, &Whole(divisor)) => Some(time.billionths as i128 / divisor),
        (Time(_), op, Whole(_) | Time(_)) | (Whole(_), op, Time(_)) => {
            let (a, b) = (left.noun(), right.noun());
            let (message, help) = match op {
                Add => (
                    format!("{b} cannot be added to {a}"),
                    "give the number a unit, or multiply it by a time",
                ),
                Subtract => (
                    format!("{b} cannot be taken from {a}"),
                    "give the number a unit, or multiply it by a time",
                ),
                Multiply => (
                    format!("{a} cannot be multiplied by {b}"),
                    "make one of them a number",
                ),
                _ => (
                    format!("{a} cannot be divided by {b}"),
                    "divide a time by a number, or by a time",
                ),
            };
            return draft.fail(expr.run, message, help);
        }
        (_, op, _) => {
            let (left, right) = (
                term(env, left, &binary.left)?,
                term(env, right, &binary.right)?,
            );
            return Some(Evaluated::Number(
                left.plus(if op == Add { 1 } else { -1 }, right),
            ));
        }
    };
    if billionths.is_some_and(|billionths| billionths < 0) {
        return draft.fail(
            expr.run,
            "this time is negative",
            "a time is zero or more; check the order and the signs of its parts",
        );
    }
    ExactTime::new(
        draft,
        billionths.map(|billionths| billionths as u128),
        expr.run,
    )
    .map(Time)
}

/// `.min`, `.max` or `.clamp` of constants.
fn limited(
    env: &mut Env<'_>,
    expr: &Expr,
    value: &Expr,
    limits: [Option<&Expr>; 2],
    scope: &Scope,
) -> Option<Evaluated> {
    match node(env, value, scope)? {
        Evaluated::Time(time) => {
            let [least, most] = time_limits(env, expr, limits, scope)?
                .map(|limit| limit.map(|limit| limit.billionths));
            let billionths = time
                .billionths
                .clamp(least.unwrap_or(0), most.unwrap_or(u128::MAX));
            Some(Evaluated::Time(ExactTime {
                billionths,
                run: expr.run,
            }))
        }
        Evaluated::Whole(number) => {
            let [least, most] = number_limits(env, expr, limits, scope)?;
            Some(Evaluated::Whole(number.clamp(
                least.unwrap_or(i128::MIN),
                most.unwrap_or(i128::MAX),
            )))
        }
        other => env.draft.fail(
            value.written(),
            format!("{} has no bounds", other.noun()),
            "remove them",
        ),
    }
}

/// The limits of `expr`, which are constants.
pub fn time_limits(
    env: &mut Env<'_>,
    expr: &Expr,
    limits: [Option<&Expr>; 2],
    scope: &Scope,
) -> Option<[Option<ExactTime>; 2]> {
    let [least, most] = limits.map(|limit| {
        limit.map_or(Some(None), |limit| {
            constant_time(env, limit, scope).map(Some)
        })
    });
    let both = [least?, most?];
    are_in_order(
        env,
        expr,
        both.map(|limit| limit.map(|limit| limit.billionths)),
    )
    .then_some(both)
}

pub fn number_limits(
    env: &mut Env<'_>,
    expr: &Expr,
    limits: [Option<&Expr>; 2],
    scope: &Scope,
) -> Option<[Option<i128>; 2]> {
    let mut number = |limit: &Expr| match node(env, limit, scope)? {
        Evaluated::Whole(number) => Some(Some(number)),
        other => env.draft.fail(
            limit.written(),
            format!("a number cannot be bounded by {}", other.noun()),
            "write a whole number",
        ),
    };
    let [least, most] = limits.map(|limit| limit.map_or(Some(None), &mut number));
    let both = [least?, most?];
    are_in_order(env, expr, both).then_some(both)
}

fn are_in_order<T: Ord>(env: &mut Env<'_>, expr: &Expr, limits: [Option<T>; 2]) -> bool {
    let is_reversed = matches!(limits, [Some(least), Some(most)] if least > most);
    if let (true, ExprKind::Method(_, call)) = (is_reversed, &expr.kind) {
        let [least, most] = [0, 1].map(|at| env.draft.spell(call.arguments()[at].written()));
        env.draft.error(
            call.run,
            "these bounds are the wrong way round",
            format!("write the lesser first: `.clamp({most}, {least})`"),
        );
    }
    !is_reversed
}

/// A part of a sum, which is written as `expr`.
pub fn term(env: &mut Env<'_>, value: Evaluated, expr: &Expr) -> Option<Sum> {
    let help = match value {
        Evaluated::Whole(number) => return narrow(env, number, expr.written()),
        Evaluated::Number(sum) => return Some(sum),
        Evaluated::Bool(_) => "to count with it, give it a range: `0..=1`",
        Evaluated::Stopwatch(_) | Evaluated::Time(_) => {
            "compare a stopwatch by itself with one time"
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

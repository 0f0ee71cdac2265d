//! Takes the expression after `if` or in an assertion, and gives the guard.

use super::evaluate::{
    Evaluated, begins_with_state, evaluate, is_constant, is_known, refuse_unknown, term,
    var_of_state,
};
use super::formulas::{Builder, leaves};
use super::inference::{type_of, values_of};
use super::suffixes::suffixes;
use super::time::{ExactTime, Rounding};
use super::{blocks, calls, children, expressions, outside};
use crate::base::draft::Draft;
use crate::base::rust::is_chart_name;
use crate::base::scope::{Clause, Scope};
use crate::symbols::Env;
use proc_macro2::TokenStream;
use statechart_chart::{
    Chart, Comparison, Form, Formula, Guard, Operator, Relation, Sum, Term, VarId, VarKind,
    Variable,
};
use statechart_source::finding::{Code, Finding};
use statechart_syntax::Run;
use statechart_syntax::expr::{self, Binary, BinaryOp, Expr, ExprKind, UnaryOp};

/// A comparison of one var is followed exactly if this many halvings of its range settle it.
const MOST_HALVINGS: usize = 100;

pub fn guard(env: &mut Env<'_>, expr: &Expr, scope: &Scope) -> Option<Guard> {
    // Every part is read, so that each reports its errors.
    let mut all = |parts: &[Expr]| -> Option<Vec<Guard>> {
        Vec::from_iter(parts.iter().map(|part| guard(env, part, scope)))
            .into_iter()
            .collect()
    };
    match &expr.kind {
        ExprKind::All(parts) => all(parts).map(Guard::All),
        ExprKind::Any(parts) => all(parts).map(Guard::Any),
        ExprKind::Paren(inner) => guard(env, inner, scope),
        ExprKind::Unary(UnaryOp::Not, inner) => match &inner.kind {
            ExprKind::Unary(UnaryOp::Not, twice_negated) => guard(env, twice_negated, scope),
            _ => Some(Guard::Not(Box::new(guard(env, inner, scope)?))),
        },
        ExprKind::In(path) if env.states.outside(&mut env.draft, path).is_some() => {
            opaque(env, expr.run, scope)
        }
        ExprKind::In(path) => env
            .states
            .tested(&mut env.draft, path, scope)
            .map(Guard::In),
        ExprKind::Binary(binary) => comparison(env, expr, binary, scope),
        ExprKind::Field(..)
            if begins_with_state(env, expr, scope) && !outside::reads_outside(env, expr, scope) =>
        {
            let var = var_of_state(env, expr, scope)?;
            flag(&mut env.draft, var, expr.run)
        }
        _ if matches!(
            expr.without_suffixes().kind,
            ExprKind::Name(_) | ExprKind::Call(_) | ExprKind::Block
        ) =>
        {
            atom(env, expr, scope)
        }
        _ => rust(env, expr, scope),
    }
}

/// A guard about what lies outside a standalone fragment. An assertion about that is left out.
fn opaque(env: &mut Env<'_>, run: Run, scope: &Scope) -> Option<Guard> {
    (!scope.is_in_assertion).then(|| Guard::Block(outside::opaque_block(env, run, scope).into()))
}

fn refuse_in_assertion(draft: &mut Draft<'_>, run: Run) -> Option<Guard> {
    draft.fail(
        run,
        "an assertion can only ask about states and vars",
        "combine `in(State)` and comparisons of vars with `!`, `&&` and `||`",
    )
}

/// A var, a call or a block.
fn atom(env: &mut Env<'_>, expr: &Expr, scope: &Scope) -> Option<Guard> {
    if let Some(name) = expr.name() {
        if let Some(var) = env.variables.var(&mut env.draft, name, scope) {
            return flag(&mut env.draft, var, expr.run);
        }
        let word = env.draft.word(name);
        if env.draft.is_constant(name) {
            return env.draft.fail(
                expr.run,
                format!("`{word}` is a constant, not a `bool`"),
                format!("compare it: `{word} > 0`"),
            );
        }
        if scope.is_in_assertion && env.draft.chart.vars.iter().any(|var| var.name.text == word) {
            env.variables
                .report_not_a_var(&mut env.draft, name, scope, "");
            return None;
        }
        if scope.clause == Clause::Assertion && outside::is_outside(env, name, scope) {
            return None;
        }
    }
    if scope.clause == Clause::Assertion {
        return refuse_in_assertion(&mut env.draft, expr.run);
    }
    let (suffixes, inner) = (
        suffixes(&mut env.draft, expr, scope),
        expr.without_suffixes(),
    );
    let call = match &inner.kind {
        &ExprKind::Name(name) => {
            warn_of_namesake(env, name, scope);
            &expr::Call {
                name,
                args: None,
                run: inner.run,
            }
        }
        ExprKind::Call(call) if env.draft.tokens.text(call.name) == "in" => {
            return env.draft.fail(
                call.run,
                "expected a state's name in `in(…)`",
                "write `in(State)`; for several, `in(A) || in(B)`",
            );
        }
        ExprKind::Call(call) => match children::done(env, call, scope) {
            Some(block) => return Some(Guard::Block(block.into())),
            None => call,
        },
        _ => return blocks::block(env, inner.run, scope).map(|block| Guard::Block(block.into())),
    };
    calls::call(env, call, suffixes, None, scope).map(|call| Guard::Call(call.into()))
}

/// A bare name in a guard calls a method, even where it looks like reading a value.
fn warn_of_namesake(env: &mut Env<'_>, token: usize, scope: &Scope) {
    let (what, star) = match env.variables.get(&env.draft, token, scope) {
        Some(Variable::Datum(_)) => ("data", "*"),
        Some(Variable::Binding | Variable::Local) => ("binding", ""),
        _ => return,
    };
    let (word, written) = (env.draft.word(token), &env.draft.tokens[token]);
    let message = format!("this calls the method `{word}`, and does not read the {what} `{word}`");
    let help = format!(
        "to read it, write `{{ {star}{0} }}`; to call the method, `{0}()`",
        written.text
    );
    scope.warn(
        &mut env.draft,
        Finding::new(Code::AmbiguousGuard, written.span, message).help(help),
    );
}

/// A var that is a guard by itself.
fn flag(draft: &mut Draft<'_>, var: VarId, run: Run) -> Option<Guard> {
    let value = Evaluated::of_var(&draft.chart, var);
    let example = match value {
        Evaluated::Bool(left) => {
            return Some(Guard::Compare(Comparison {
                left,
                relation: Relation::Unequal,
                right: Sum::number(0),
            }));
        }
        Evaluated::Whole(_) | Evaluated::Number(_) => "> 0",
        Evaluated::Stopwatch(_) | Evaluated::Time(_) => ">= 2s",
    };
    let text = draft.spell(run);
    draft.fail(
        run,
        format!("`{text}` is {}, not a `bool`", value.noun()),
        format!("compare it: `{text} {example}`"),
    )
}

/// An expression that only Rust can answer.
fn rust(env: &mut Env<'_>, expr: &Expr, scope: &Scope) -> Option<Guard> {
    if outside::reads_outside(env, expr, scope) {
        return opaque(env, expr.run, scope);
    } else if scope.clause == Clause::Assertion {
        return refuse_in_assertion(&mut env.draft, expr.run);
    } else if matches!(expr.without_suffixes().kind, ExprKind::Raise { .. }) {
        return env.draft.fail(
            expr.run,
            "a guard cannot raise an event",
            "raise it after `do`",
        );
    }
    let block = expressions::expression(env, expr, Some(&syn::parse_quote!(bool)), scope)?;
    let is_stopwatch = |(variable, _): &(Variable, _)| matches!(*variable, Variable::Var(var) if env.draft.chart[var].kind == VarKind::Stopwatch);
    if scope.is_eventless && block.uses.iter().any(is_stopwatch) {
        return refuse_stopwatch(&mut env.draft, expr.run);
    }
    Some(Guard::Block(block.into()))
}

fn refuse_stopwatch(draft: &mut Draft<'_>, run: Run) -> Option<Guard> {
    draft.fail(
        run,
        "a stopwatch fires nothing, so this would be noticed late or never",
        "use a timer: `after 2s => Target;`",
    )
}

/// A comparison of whole numbers that is more than one of sums. `None` if these may not be whole numbers.
fn exact_comparison(
    env: &mut Env<'_>,
    expr: &Expr,
    binary: &Binary,
    relation: Relation,
    scope: &Scope,
) -> Option<Option<Guard>> {
    let parts = [leaves(env, &binary.left), leaves(env, &binary.right)].concat();
    let integer = |part: &&Expr| {
        type_of(env, part, scope)
            .known()
            .filter(|ty| values_of(ty).is_some())
    };
    let is_var = |part: &&&Expr| is_known(env, part, scope) && !is_constant(env, part);
    let has_stopwatch = parts.iter().filter_map(|part| env.variables.get(&env.draft, part.name()?, scope)).any(|variable| matches!(variable, Variable::Var(var) if env.draft.chart[var].kind == VarKind::Stopwatch));
    let of_var = parts.iter().filter(is_var).find_map(|part| {
        integer(part).or(begins_with_state(env, part, scope).then(|| syn::parse_quote!(i64)))
    });
    let are_integers = parts.iter().all(|part| {
        integer(part).is_some() || matches!(part.kind, ExprKind::Number(expr::Number::Integer(_)))
    });
    let has_time = parts
        .iter()
        .any(|part| is_constant(env, part) && type_of(env, part, scope).is_time(&env.draft.chart));
    let usual = of_var
        .or(parts.iter().find_map(integer).filter(|_| are_integers))
        .filter(|_| !has_stopwatch && !has_time)?;
    let mut builder = Builder::new(usual, scope);
    let (left, right) = (
        builder.term(env, &binary.left),
        builder.term(env, &binary.right),
    );
    let Some((left, right)) = left.zip(right) else {
        return Some(None);
    };
    let formula = builder.finish(Term::binary(Operator::Compare(relation), left, right));
    Some(by_ranges(&env.draft.chart, &formula).or_else(|| {
        match scope.clause {
            Clause::Assertion => env.draft.fail(
                expr.run,
                "the checker cannot follow this comparison",
                "compare sums of vars and constants",
            ),
            _ => Some(Guard::Block(
                expressions::block_of(env, Form::Comparison(formula), TokenStream::new(), expr.run)
                    .into(),
            )),
        }
    }))
}

/// A comparison such as `hp * 2 < 9`, as the ranges of its one var in which it holds.
fn by_ranges(chart: &Chart, formula: &Formula) -> Option<Guard> {
    let vars = formula.term.vars();
    let var = *vars
        .first()
        .filter(|first| formula.operands.is_empty() && vars.iter().all(|var| var == *first))?;
    let (all, mut holding) = (chart[var].range()?, Vec::<(i64, i64)>::new());
    let (mut ahead, mut halvings) = (vec![(*all.start(), *all.end())], 0..MOST_HALVINGS);
    while let Some((first, last)) = ahead.pop() {
        match (
            formula
                .term
                .interval(&|_| first.into()..=last.into(), &|_| 0..=0)
                .into_inner(),
            holding.last_mut(),
        ) {
            ((0, 0), _) => {}
            ((1, 1), Some((_, end))) if *end + 1 == first => *end = last,
            ((1, 1), _) => holding.push((first, last)),
            _ => {
                let middle = halvings.next().map(|_| (first + last).div_euclid(2))?;
                ahead.extend([(middle + 1, last), (first, middle)]);
            }
        }
    }
    let compare = |relation, number| {
        Guard::Compare(Comparison {
            left: Sum::var(var),
            relation,
            right: Sum::number(number),
        })
    };
    let within = |&(first, last): &(i64, i64)| match first == last {
        true => compare(Relation::Equal, first),
        false => Guard::All(vec![
            compare(Relation::AtLeast, first),
            compare(Relation::AtMost, last),
        ]),
    };
    Some(Guard::Any(holding.iter().map(within).collect()))
}

/// `a & b` or `a | b`, where a side is plainly a guard.
fn is_single_for_double(env: &Env<'_>, binary: &Binary, scope: &Scope) -> bool {
    let is_guard = |side: &Expr| match side.kind {
        ExprKind::Name(name) => {
            is_chart_name(env.draft.tokens, name)
                && env.variables.get(&env.draft, name, scope).is_none()
        }
        _ => matches!(side.kind, ExprKind::In(_)),
    };
    matches!(env.draft.tokens.text(binary.op_run.start), "&" | "|")
        && (is_guard(&binary.left) || is_guard(&binary.right))
}

fn comparison(env: &mut Env<'_>, expr: &Expr, binary: &Binary, scope: &Scope) -> Option<Guard> {
    let operator = env.draft.tokens.spell(binary.op_run);
    let relation = match binary.op {
        BinaryOp::Compare(_)
            if matches!(binary.left.kind, ExprKind::Unary(UnaryOp::Not, _))
                && !type_of(env, &binary.right, scope).is_bool()
                && is_known(env, &binary.left, scope) =>
        {
            return env.draft.fail(
                expr.run,
                "this `!` applies to the left side alone",
                "put the comparison in parentheses: `!(tries < 3)`",
            );
        }
        BinaryOp::Compare(Some(relation)) => relation,
        BinaryOp::Bitwise if is_single_for_double(env, binary, scope) => {
            return env.draft.fail(
                binary.op_run,
                format!("`{operator}` does not join guards"),
                format!("write `{operator}{operator}`"),
            );
        }
        BinaryOp::Bitwise => return rust(env, expr, scope),
        _ => {
            return env.draft.fail(
                binary.op_run,
                format!("`{operator}` is not a comparison"),
                "write `==`, `!=`, `<`, `<=`, `>` or `>=`",
            );
        }
    };
    let relation = match relation {
        expr::Relation::Equal => Relation::Equal,
        expr::Relation::Unequal => Relation::Unequal,
        expr::Relation::Less => Relation::Less,
        expr::Relation::AtMost => Relation::AtMost,
        expr::Relation::Greater => Relation::Greater,
        expr::Relation::AtLeast => Relation::AtLeast,
    };
    if outside::reads_outside(env, expr, scope)
        || scope.clause == Clause::Assertion && outside::needs_constant(env, expr)
    {
        return opaque(env, expr.run, scope);
    }
    if !is_known(env, &binary.left, scope) || !is_known(env, &binary.right, scope) {
        let parts = [leaves(env, &binary.left), leaves(env, &binary.right)].concat();
        return match parts
            .into_iter()
            .find(|part| scope.clause == Clause::Assertion && !is_known(env, part, scope))
        {
            Some(part)
                if part
                    .name()
                    .is_some_and(|name| is_chart_name(env.draft.tokens, name)) =>
            {
                env.variables
                    .report_not_a_var(&mut env.draft, part.run.start, scope, "…");
                None
            }
            Some(part) => {
                refuse_unknown(env, part, "an assertion can only ask about states and vars")
            }
            None => exact_comparison(env, expr, binary, relation, scope)
                .unwrap_or_else(|| rust(env, expr, scope)),
        };
    }
    let mut side = |side: &Expr| match evaluate(env, side, scope)? {
        whole @ Evaluated::Whole(_) => term(env, whole, side).map(Evaluated::Number),
        other => Some(other),
    };
    let (left, right) = (side(&binary.left)?, side(&binary.right)?);
    let (draft, message) = (
        &mut env.draft,
        format!("{} cannot be compared with {}", left.noun(), right.noun()),
    );
    match (left, right) {
        (Evaluated::Bool(_), Evaluated::Bool(_))
            if !matches!(relation, Relation::Equal | Relation::Unequal) =>
        {
            draft.fail(
                expr.run,
                "a `bool` has no order",
                "write `==` or `!=`, or the var by itself",
            )
        }
        (Evaluated::Number(left), Evaluated::Number(right))
        | (Evaluated::Bool(left), Evaluated::Bool(right)) => Some(Guard::Compare(Comparison {
            left,
            relation,
            right,
        })),
        (Evaluated::Stopwatch(var), Evaluated::Time(time)) => {
            elapsed(draft, var, relation, time, expr.run, scope)
        }
        (Evaluated::Time(time), Evaluated::Stopwatch(var)) => {
            elapsed(draft, var, relation.mirrored(), time, expr.run, scope)
        }
        (Evaluated::Stopwatch(_), _) | (_, Evaluated::Stopwatch(_)) => draft.fail(
            expr.run,
            message,
            "compare a stopwatch with a time, such as `2s`",
        ),
        (Evaluated::Time(left), Evaluated::Time(right)) => Some(Guard::Compare(Comparison {
            left: Sum::number(left.billionths.cmp(&right.billionths) as i64),
            relation,
            right: Sum::number(0),
        })),
        (Evaluated::Time(_), _) | (_, Evaluated::Time(_)) => draft.fail(
            expr.run,
            message,
            "only a `stopwatch` is compared with a time",
        ),
        _ => draft.fail(expr.run, message, "a `bool` var is a guard by itself"),
    }
}

/// A stopwatch reads whole ticks, so the time is rounded whichever way keeps the comparison exact.
fn elapsed(
    draft: &mut Draft<'_>,
    stopwatch: VarId,
    relation: Relation,
    time: ExactTime,
    run: Run,
    scope: &Scope,
) -> Option<Guard> {
    if scope.clause == Clause::Assertion {
        return draft.fail(
            run,
            "an assertion cannot ask a stopwatch",
            "write `assert never in(State) for more than 2s;`",
        );
    }
    if scope.is_eventless {
        return refuse_stopwatch(draft, run);
    }
    let rounding = match relation {
        Relation::Equal | Relation::Unequal
            if !time.is_whole(&draft.chart) && !draft.is_clock_assumed =>
        {
            time.warn(
                draft,
                scope,
                "the stopwatch never equals it; write a number of ticks, or compare with `>=`"
                    .to_owned(),
            );
            let constant = if relation == Relation::Equal {
                Relation::Less
            } else {
                Relation::AtLeast
            };
            return Some(Guard::Elapsed(stopwatch, constant, 0));
        }
        Relation::AtMost | Relation::Greater => Rounding::Down,
        Relation::Less | Relation::AtLeast | Relation::Equal | Relation::Unequal => Rounding::Up,
    };
    Some(Guard::Elapsed(
        stopwatch,
        relation,
        time.round(draft, rounding, scope),
    ))
}

#[cfg(test)]
mod tests {
    use statechart_chart::{Guard, Relation};

    #[test]
    fn a_stopwatch_is_compared_exactly_with_a_time_between_two_ticks() {
        for relation in Relation::ALL {
            let operator = relation.operator();
            for (condition, meant) in [
                (format!("held {operator} 25ms"), relation),
                (format!("25ms {operator} held"), relation.mirrored()),
            ] {
                let (charts, _) = crate::from_text(&format!(
                    "machine M {{ clock 100hz; state A {{ stopwatch held; on Go if {condition}; }} }}"
                ));
                let Some(Guard::Elapsed(_, lowered, ticks)) = charts[0].transitions[0].guard else {
                    panic!("no comparison in `{condition}`")
                };
                for held in 0..5 {
                    assert_eq!(
                        lowered.holds(held.cmp(&ticks)),
                        meant.holds((held * 10).cmp(&25)),
                        "{condition} at {held} ticks"
                    );
                }
            }
        }
    }
}

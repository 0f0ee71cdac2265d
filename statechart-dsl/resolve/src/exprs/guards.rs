//! Takes the expression after `if` or in an assertion, and gives the guard.

use super::evaluate::{Evaluated, begins_with_state, evaluate, var_of_state};
use super::suffixes::suffixes;
use super::time::{ExactTime, Rounding};
use super::{blocks, calls, outside, values};
use crate::base::draft::Draft;
use crate::base::scope::{Clause, Scope};
use crate::symbols::Env;
use proc_macro2::Delimiter;
use statechart_chart::{Block, Comparison, Guard, Relation, Sum, VarId, Variable};
use statechart_source::finding::{Code, Finding};
use statechart_syntax::expr::{self, Binary, BinaryOp, Expr, ExprKind, UnaryOp};
use statechart_syntax::{Run, trees};
use std::rc::Rc;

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
        ExprKind::Field(..) => field(env, expr, scope),
        _ => atom(env, expr, scope),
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
        ExprKind::Call(call) => call,
        ExprKind::Block => {
            return blocks::block(env, inner.run, scope).map(|block| Guard::Block(block.into()));
        }
        ExprKind::Raise { .. } => {
            return env.draft.fail(
                expr.run,
                "a guard cannot raise an event",
                "raise it after `do`",
            );
        }
        _ => return blocks::require_braces(&mut env.draft, expr.run, ""),
    };
    calls::call(env, call, suffixes, None, scope).map(|call| Guard::Call(call.into()))
}

/// A bare name in a guard calls a method, even where it looks like reading a value.
fn warn_of_namesake(env: &mut Env<'_>, token: usize, scope: &Scope) {
    let (what, star) = match env.variables.get(&env.draft, token, scope) {
        Some(Variable::Datum(_)) => ("data", "*"),
        Some(Variable::Binding) => ("binding", ""),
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
        Evaluated::Number(_) => "> 0",
        Evaluated::Stopwatch(_) | Evaluated::Time(_) => ">= 2s",
    };
    let text = draft.spell(run);
    draft.fail(
        run,
        format!("`{text}` is {}, not a `bool`", value.noun()),
        format!("compare it: `{text} {example}`"),
    )
}

/// `seg.rst`, which means what it would in braces; or in an assertion, `Dialling.warned`.
fn field(env: &mut Env<'_>, expr: &Expr, scope: &Scope) -> Option<Guard> {
    if outside::reads_outside(env, expr, scope) {
        return opaque(env, expr.run, scope);
    }
    if begins_with_state(env, expr, scope) {
        let var = var_of_state(env, expr, scope)?;
        return flag(&mut env.draft, var, expr.run);
    }
    if scope.clause == Clause::Assertion {
        return refuse_in_assertion(&mut env.draft, expr.run);
    }
    let Some((owner, members)) = values::field_of(env.draft.tokens, expr) else {
        return blocks::require_braces(&mut env.draft, expr.run, "");
    };
    let (variable, name) = values::field_owner(env, owner, expr.run, scope)?;
    let (owner, span) = (name.ident(), env.draft.span(expr.run));
    Some(Guard::Block(Rc::new(Block {
        tokens: trees::group(
            Delimiter::Brace,
            name.token,
            quote::quote!(#owner #(.#members)*),
        ),
        uses: vec![(variable, name)],
        awaits: false,
        may_leave: false,
        position: blocks::position(&env.draft, span),
        text: env.draft.spell(expr.run),
        span,
    })))
}

fn comparison(env: &mut Env<'_>, expr: &Expr, binary: &Binary, scope: &Scope) -> Option<Guard> {
    let BinaryOp::Compare(Some(relation)) = binary.op else {
        let message = format!(
            "`{}` is not a comparison",
            env.draft.tokens.spell(binary.op_run)
        );
        return env.draft.fail(
            binary.op_run,
            message,
            "write `==`, `!=`, `<`, `<=`, `>` or `>=`",
        );
    };
    let relation = match relation {
        expr::Relation::Equal => Relation::Equal,
        expr::Relation::Unequal => Relation::Unequal,
        expr::Relation::Less => Relation::Less,
        expr::Relation::AtMost => Relation::AtMost,
        expr::Relation::Greater => Relation::Greater,
        expr::Relation::AtLeast => Relation::AtLeast,
    };
    if outside::reads_outside(env, expr, scope) {
        return opaque(env, expr.run, scope);
    }
    let (left, right) = (
        evaluate(env, &binary.left, scope)?,
        evaluate(env, &binary.right, scope)?,
    );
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
            "compare a stopwatch with a literal time, such as `2s`",
        ),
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
        return draft.fail(
            run,
            "a stopwatch fires nothing, so this would be noticed late or never",
            "use a timer: `after 2s => Target;`",
        );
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

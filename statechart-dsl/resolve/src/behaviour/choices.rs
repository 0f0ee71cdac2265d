//! Reads `choice C match f() { … }`, and checks that every choice can be left.

use super::{actions, patterns};
use crate::base::draft::Draft;
use crate::base::scope::{Clause, Scope};
use crate::base::types::Inferred;
use crate::exprs::suffixes::suffix_run;
use crate::symbols::Env;
use statechart_chart::{ActionKind, Kind, Pattern, StateId};
use statechart_source::finding::Finding;
use statechart_syntax::expr::{Expr, ExprKind};
use statechart_syntax::{Run, tree};
use std::rc::Rc;

/// What follows `match`.
pub fn subject(env: &mut Env<'_>, state: StateId, expr: &Expr) {
    let draft = &mut env.draft;
    if draft.chart[state].kind != Kind::Choice {
        return draft.error(
            Run::single(expr.run.start - 1),
            "only a choice can `match`",
            "write `choice Name match action() { … }`",
        );
    }
    let ExprKind::Call(call) = &expr.without_suffixes().kind else {
        return draft.error(
            expr.run,
            "`match` needs a call of an action",
            "declare one, `action decide() -> Type;`, and put the Rust there",
        );
    };
    if let Some(mark) = suffix_run(expr)
        .indices()
        .find(|&at| draft.tokens.text(at) == "?")
    {
        return draft.error(
            Run::single(mark),
            "a choice must be left, so its call cannot fail",
            "remove the `?`, and give `Err(cause)` an arm",
        );
    }
    if env.functions.has_declared_result(draft, call.name) || draft.is_standalone() {
        let written = tree::Action {
            kind: tree::ActionKind::Expr(expr.clone()),
            run: expr.run,
        };
        env.draft.chart[state].subject =
            actions::action(env, &written, &Scope::new(state, Clause::Action)).map(Rc::new);
    } else if draft.diagnostics.should_report(draft.word(call.name)) {
        let word = draft.tokens.text(call.name);
        let help = format!("declare it: `action {word}(…) -> Result<Value, Fault>;`");
        draft.error(
            expr.run,
            format!("the type that `{word}` gives is not known"),
            help,
        );
    }
}

/// The pattern of an arm. Its bindings are added to `scope`, also after an error.
pub fn arm(draft: &mut Draft<'_>, run: Run, scope: &mut Scope) -> Option<Pattern> {
    scope.is_incomplete = true;
    if draft.tokens.spell(run) == "else" {
        return draft.fail(run, "a `match` has no `else`", "write `_ => Target;`");
    }
    let result = draft.chart[scope.state]
        .subject
        .as_ref()
        .and_then(|action| match &action.kind {
            ActionKind::Call(call) => Some(
                draft.chart[call.function]
                    .returns
                    .clone()
                    .unwrap_or_else(|| syn::parse_quote!(_)),
            ),
            _ => None,
        });
    let ty = result.clone().map_or(Inferred::Error, Inferred::Exact);
    let (pattern, bindings) = patterns::of_value(draft, run, ty)?;
    (scope.bindings, scope.is_incomplete) = (bindings, false);
    result.map(|_| pattern)
}

/// `is_whole` is false if a branch was left out, which may have been the `else`.
pub fn finish(draft: &mut Draft<'_>, choice: StateId, is_whole: bool) {
    let state = &draft.chart[choice];
    if state
        .transitions
        .last()
        .is_some_and(|&last| draft.chart[last].guard.is_none())
    {
        return;
    }
    if is_whole {
        let (message, last) = match state.subject {
            Some(_) => ("does not end with an arm that has no guard", "_"),
            None => ("has no `else`", "else"),
        };
        let finding = Finding::invalid(
            state.name.span,
            format!("choice `{}` {message}", state.name.text),
        );
        draft.report(finding.help(format!(
            "end it with `{last} => Target;`, so that it can always be left"
        )));
    }
    let chart = &mut draft.chart;
    chart[choice].kind = Kind::Plain;
    // Its arms were the last transitions to be read, and mean nothing without their `match`.
    if chart[choice].subject.take().is_some() {
        let arms = std::mem::take(&mut chart[choice].transitions);
        chart
            .transitions
            .truncate(chart.transitions.len() - arms.len());
    }
}

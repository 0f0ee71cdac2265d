//! Checks that a call or a block may await or fail where it stands.

use crate::base::draft::Draft;
use crate::base::scope::{Clause, Scope};
use crate::symbols::functions::Suffixes;
use statechart_syntax::Run;
use statechart_syntax::expr::{Expr, ExprKind};

/// Gives only those of `expr` that are allowed here.
pub fn suffixes(draft: &mut Draft<'_>, expr: &Expr, scope: &Scope) -> Suffixes {
    let run = suffix_run(expr);
    let (inner, is_tried) = match &expr.kind {
        ExprKind::Try(inner) => (&**inner, true),
        _ => (expr, false),
    };
    let (inner, is_awaited) = match &inner.kind {
        ExprKind::Await(inner) => (&**inner, true),
        _ => (inner, false),
    };
    if matches!(inner.kind, ExprKind::Await(_) | ExprKind::Try(_)) {
        draft.error(
            run,
            format!("`{}` cannot follow a call", draft.tokens.spell(run)),
            "write `.await`, `?` or `.await?`",
        );
        return Suffixes::default();
    }
    Suffixes {
        is_async: is_awaited && allows_await(draft, Run::new(run.start, run.start + 2), scope),
        is_fallible: is_tried && allows_failure(draft, Run::single(run.end - 1), scope),
    }
}

/// Every `.await` and `?` at the end of `expr`.
pub fn suffix_run(expr: &Expr) -> Run {
    let start = match &expr.kind {
        ExprKind::Await(_) | ExprKind::Try(_) => expr.without_suffixes().written().end,
        _ => expr.run.end,
    };
    Run::new(start, expr.run.end)
}

pub fn allows_await(draft: &mut Draft<'_>, run: Run, scope: &Scope) -> bool {
    if scope.clause.only_reads() || scope.clause == Clause::TaskArgument {
        draft.error(
            run,
            format!("{} cannot await", scope.clause.noun()),
            "await in an action, and keep the result",
        );
        return false;
    }
    if !std::mem::replace(&mut draft.chart.is_async, true)
        && !draft.require_setting("async", run.start)
    {
        draft.error(
            run,
            "`.await` needs an async machine",
            format!("write `async machine {}`", draft.chart.name.text),
        );
    }
    true
}

fn allows_failure(draft: &mut Draft<'_>, run: Run, scope: &Scope) -> bool {
    if scope.clause != Clause::Action {
        draft.error(
            run,
            format!("{} cannot fail", scope.clause.noun()),
            "do what may fail in an action, and keep the result",
        );
        return false;
    }
    has_error_type(draft, run, "`?`")
}

/// If the machine has none, reports that `what` needs one.
pub fn has_error_type(draft: &mut Draft<'_>, run: Run, what: &str) -> bool {
    if draft.chart.error.is_none() && draft.require_setting("error", run.start) {
        draft.chart.error = Some(syn::parse_quote!(_));
    }
    if draft.chart.error.is_none() && !draft.diagnostics.was_skipped("error") {
        draft.error(
            run,
            format!("{what} needs the machine's error type"),
            "add `error MyError;` to the machine",
        );
    }
    draft.chart.error.is_some()
}

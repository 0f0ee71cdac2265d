//! Reads what follows a transition's `if`, with the names that an `if let` binds.

use super::patterns;
use crate::base::scope::Scope;
use crate::base::types::Inferred;
use crate::exprs::guards::guard;
use crate::exprs::suffixes::suffixes;
use crate::exprs::{blocks, calls, inference, values};
use crate::symbols::Env;
use statechart_chart::{Guard, Let, Source};
use statechart_syntax::Run;
use statechart_syntax::expr::{Expr, ExprKind};

/// The bindings are added to `scope`, also after an error.
pub fn read(env: &mut Env<'_>, expr: &Expr, scope: &mut Scope) -> Option<Guard> {
    let mut part = |part: &Expr| match &part.kind {
        ExprKind::Let(pattern, scrutinee) => binder(env, part.run, *pattern, scrutinee, scope)
            .map(|binder| Guard::Let(binder.into())),
        _ => guard(env, part, scope),
    };
    match &expr.kind {
        // Every part is read, so that each reports its errors.
        ExprKind::All(parts) => Vec::from_iter(parts.iter().map(part))
            .into_iter()
            .collect::<Option<_>>()
            .map(Guard::All),
        _ => part(expr),
    }
}

fn binder(
    env: &mut Env<'_>,
    run: Run,
    pattern: Run,
    scrutinee: &Expr,
    scope: &mut Scope,
) -> Option<Let> {
    let (source, ty) = match calls::as_call(env.draft.tokens, scrutinee) {
        Some(call) => {
            let suffixes = suffixes(&mut env.draft, scrutinee, scope);
            (
                calls::operand(env, call, suffixes, None, scope).map(Source::Call),
                inference::type_of(env, scrutinee, scope),
            )
        }
        None => {
            let typed = values::value(env, scrutinee, None, scope);
            (typed.value.map(Source::Value), typed.ty)
        }
    };
    let draft = &mut env.draft;
    let ty = if source.is_some() {
        ty
    } else {
        Inferred::Error
    };
    let Some((pattern, bindings)) = patterns::of_value(draft, pattern, ty) else {
        scope.is_incomplete = true;
        return None;
    };
    let (names, span) = (
        bindings.iter().map(|(name, _)| name.clone()).collect(),
        draft.span(run),
    );
    scope.locals.extend(bindings);
    Some(Let {
        pattern,
        scrutinee: source?,
        bindings: names,
        transition: scope.transition,
        position: blocks::position(draft, span),
        text: draft.spell(run),
        span,
    })
}

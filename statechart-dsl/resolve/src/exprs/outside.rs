//! Finds the values that a standalone fragment takes from outside. An expression that has one is
//! treated as Rust, which the checker lets go either way.

use super::blocks;
use crate::base::rust::is_chart_name;
use crate::base::scope::Scope;
use crate::symbols::Env;
use proc_macro2::{Delimiter, Group, TokenStream};
use statechart_chart::Block;
use statechart_syntax::Run;
use statechart_syntax::expr::Expr;

/// Whether `expr` reads any. Each is noted as required.
pub fn reads_outside(env: &mut Env<'_>, expr: &Expr, scope: &Scope) -> bool {
    if !env.draft.is_standalone() {
        return false;
    }
    let Some(names) = expr.dotted() else {
        let children = expr.children().into_iter();
        return children
            .filter(|child| reads_outside(env, child, scope))
            .count()
            > 0;
    };
    let is_value = is_chart_name(env.draft.tokens, names[0]);
    let mut reads_any = is_outside(env, names[0], scope);
    // Only an assertion names a var by its state.
    for &owner in names[..names.len() - 1].iter().skip(is_value.into()) {
        if scope.is_in_assertion && !env.states.has(env.draft.word(owner)) {
            reads_any |= env.draft.require("state", env.draft.name(owner));
        }
    }
    reads_any
}

/// Whether `expr`, which the checker must know, names a parameter or a constant from outside.
pub fn needs_constant(env: &mut Env<'_>, expr: &Expr) -> bool {
    let Some(name) = expr.name() else {
        let needs = expr
            .children()
            .into_iter()
            .filter(|child| expr.dotted().is_none() && needs_constant(env, child));
        return needs.count() > 0;
    };
    let draft = &mut env.draft;
    let is_missing = !is_chart_name(draft.tokens, name) && !draft.is_constant(name);
    (is_missing || draft.unbound.contains(draft.word(name)))
        && draft.require("constant", draft.name(name))
}

/// Whether the name is a value from outside.
pub fn is_outside(env: &mut Env<'_>, name: usize, scope: &Scope) -> bool {
    env.draft.is_standalone()
        && is_chart_name(env.draft.tokens, name)
        && env.variables.get(&env.draft, name, scope).is_none()
        && !env.states.has(env.draft.word(name))
        && env.draft.require("value", env.draft.name(name))
}

/// An empty block with the text of `run`.
pub fn opaque_block(env: &mut Env<'_>, run: Run, scope: &Scope) -> Block {
    blocks::of_tokens(
        env,
        Group::new(Delimiter::Brace, TokenStream::new()),
        run,
        scope,
    )
}

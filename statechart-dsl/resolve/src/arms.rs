//! Reads `choice C match f() { … }`: the call, and the patterns of its arms.

use super::Resolver;
use super::functions::Known;
use super::patterns::bindings;
use super::questions::Payload;
use super::values::{Place, Scope};
use statechart_chart::{ActionKind, Kind, Pattern, Signal, StateId};
use statechart_source::limits;
use statechart_syntax::tree::{self, ItemKind, Work, WorkKind};
use statechart_syntax::{Run, pattern};
use std::rc::Rc;
use syn::{GenericArgument, Pat, PathArguments, Type};

impl<'a> Resolver<'a> {
    /// What follows `match`, if the state has one.
    pub(super) fn written_subject(&self, state: StateId) -> Option<&'a Work> {
        match &self.declarations[state.index()]?.kind {
            ItemKind::State(tree::State { subject, .. }) => subject.as_ref(),
            _ => None,
        }
    }

    pub(super) fn subject(&mut self, state: StateId) {
        let Some(work) = self.written_subject(state) else {
            return;
        };
        self.expansion = self.chart[state].expansion;
        let keyword = Run::single(work.run.start - 1);
        if self.chart[state].kind != Kind::Choice {
            return self.error(
                keyword,
                "only a choice can `match`",
                "write `choice Name match action() { … }`",
            );
        }
        let WorkKind::Call { name, .. } = work.kind else {
            return self.error(
                work.run,
                "`match` needs a call of an action",
                "declare one, `action decide() -> Type;`, and put the Rust there",
            );
        };
        if let Some(mark) = work
            .suffixes
            .indices()
            .find(|&at| self.tokens.text(at) == "?")
        {
            return self.error(
                Run::single(mark),
                "a choice must be left, so its call cannot fail",
                "remove the `?`, and give `Err(cause)` an arm",
            );
        }
        let Some(name) = self.meant(name, "a function's name") else {
            return;
        };
        if self.declared_result(name).is_none() && !self.is_alone() {
            if self.is_news(name) {
                let word = self.tokens.text(name);
                self.error(
                    work.run,
                    format!("the type that `{word}` gives is not known"),
                    format!("declare it: `action {word}(…) -> Result<Value, Fault>;`"),
                );
            }
            return;
        }
        self.chart[state].subject = self
            .action(work, &Scope::new(state, Place::Action))
            .map(Rc::new);
    }

    /// Adds the bindings to `scope`, also after an error.
    pub(super) fn arm(&mut self, run: Run, scope: &mut Scope) -> Option<Pattern> {
        let (tokens, was_doubtful) = (self.tokens, std::mem::replace(&mut scope.is_doubtful, true));
        if tokens.spell(run) == "else" {
            self.error(run, "a `match` has no `else`", "write `_ => Target;`");
            return None;
        }
        let filled = self.filled_pattern(run);
        let pat = self
            .reported(tokens.arm(run, filled))
            .filter(|_| !self.refuses_self(run))?;
        let result =
            self.chart[scope.state]
                .subject
                .as_ref()
                .and_then(|action| match &action.kind {
                    ActionKind::Call(call) => Some(
                        self.chart[call.function]
                            .returns
                            .clone()
                            .unwrap_or_else(|| syn::parse_quote!(_)),
                    ),
                    _ => None,
                });
        let mut found = Vec::new();
        match &result {
            Some(ty) => {
                let (part, ty) = unwrapped(&pat, ty);
                bindings(part, Known::Exactly(ty.clone()), &mut found);
            }
            None => bindings(&pat, Known::Faulty, &mut found),
        }
        if found.len() > limits::FIELDS {
            self.error(
                run,
                format!("this pattern binds more than {} names", limits::FIELDS),
                "bind the result whole",
            );
            return None;
        }
        scope.bindings = found
            .into_iter()
            .map(|(ident, known)| (self.binding_name(ident, run), known))
            .collect();
        scope.is_doubtful = was_doubtful;
        let result = result?;
        let arm = Pattern {
            is_irrefutable: pattern::matches_anything(&pat),
            fields: vec![pat],
            declared: syn::Fields::Unnamed(syn::parse_quote!((#result))),
            borrows_mutably: self.binds_mutably(run),
            text: self.spell(run),
        };
        scope.payloads = [(
            Signal::Done(scope.state),
            Payload::of_arm(scope.state, &arm),
        )]
        .into();
        Some(arm)
    }
}

/// Looks inside `Ok`, `Err` and `Some`, whose contents the type spells out.
fn unwrapped<'p>(pat: &'p Pat, ty: &'p Type) -> (&'p Pat, &'p Type) {
    let inner = || {
        let (Pat::TupleStruct(variant), Type::Path(named)) = (pat, ty) else {
            return None;
        };
        let last = named.path.segments.last()?;
        let index = match (
            &*last.ident.to_string(),
            &*variant.path.get_ident()?.to_string(),
        ) {
            ("Result", "Ok") | ("Option", "Some") => 0,
            ("Result", "Err") => 1,
            _ => return None,
        };
        let PathArguments::AngleBracketed(list) = &last.arguments else {
            return None;
        };
        match list.args.get(index)? {
            GenericArgument::Type(ty) if variant.elems.len() == 1 => {
                Some(unwrapped(&variant.elems[0], ty))
            }
            _ => None,
        }
    };
    inner().unwrap_or((pat, ty))
}

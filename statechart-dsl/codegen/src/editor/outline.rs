//! Takes the syntax of a macro's input, and gives each machine as one function to complete in.
//!
//! To complete, rust-analyzer expands the macro a second time with a marker at the cursor, and then
//! looks at the marker's first offset in the ordinary expansion. So the two expansions must be the
//! same up to there, even if only one of them parses. A machine's code cannot promise that. The
//! outline does: it comes before that code, and repeats the user's tokens in the order written, with
//! a block for each state and a `let` for each name in scope.

use super::items::{Items, Scope};
use crate::api::attributes::Attributes;
use crate::names::Names;
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use statechart_chart::{Chart, naming};
use statechart_syntax::tree::{Body, Fragment, Item, ItemKind, Machine, Param, Setting};
use statechart_syntax::{Run, Syntax};
use std::collections::{BTreeMap, BTreeSet};

pub fn outline(chart: &Chart, syntax: &Syntax) -> Option<TokenStream> {
    let (document, tokens) = (syntax.documents.first()?, &syntax.tokens);
    let machine = document.items.iter().find_map(|item| match &item.kind {
        ItemKind::Machine(machine) if tokens[machine.name].span == chart.name.span => Some(machine),
        _ => None,
    })?;
    let file = Vec::from_iter(document.items.iter().chain(&document.imported));
    let fragments = file.iter().filter_map(|item| match &item.kind {
        ItemKind::Fragment(fragment) => Some((tokens.word(fragment.name), fragment)),
        _ => None,
    });
    let mut declarations = Vec::new();
    for &item in &file {
        let is_another =
            matches!(&item.kind, ItemKind::Machine(other) if other.name != machine.name);
        if !is_another {
            item.walk(&mut |item| declarations.push(item));
        }
    }
    let mut outline = Outline {
        items: Items::new(chart, &Names::new(chart), tokens, &declarations),
        fragments: fragments.collect(),
        written: BTreeSet::new(),
    };
    let function = outline.function(machine, &file);
    let everywhere = Attributes::new(&chart.attributes).for_every_item();
    // rust-analyzer reports nothing in a discriminant. Its errors are to come from the machine alone.
    Some(
        quote!(#everywhere #[allow(warnings)] const _: () = { enum __Outline { Of = { #function 0 } } };),
    )
}

struct Outline<'a> {
    items: Items<'a>,
    fragments: BTreeMap<&'a str, &'a Fragment>,
    /// The names of the fragments whose items stand in the outline already.
    written: BTreeSet<usize>,
}

impl<'a> Outline<'a> {
    fn function(&mut self, machine: &'a Machine, file: &[&'a Item]) -> TokenStream {
        let (chart, mut scope) = (self.items.chart, Scope::default());
        let name = self.items.inert(Run::single(machine.name));
        let events = self.items.event_enum();
        let context = chart.context.as_ref().map(|context| {
            let (name, ty) = (context.name.ident(), &context.ty);
            scope.data.push(name.clone());
            quote!(#name: #ty)
        });
        let constants: TokenStream = (file.iter())
            .filter_map(|item| self.declaration(item, &mut scope))
            .collect();
        let params = self.params(&machine.params, &mut scope);
        // These leave the names of the root in `scope`, for a fragment that nothing includes yet.
        let declarations = self.declarations(&machine.body, &mut scope, &mut BTreeSet::new());
        let mut body = self.statements(&machine.body, &scope, false);
        let mut unused = self.fragments.clone();
        for item in file {
            item.walk(&mut |item| {
                if let ItemKind::Include { name, .. } = item.kind {
                    unused.remove(self.items.tokens.word(name));
                }
            });
        }
        for fragment in unused.into_values() {
            if self.is_new(fragment) {
                body.extend(self.block(&fragment.body, &scope));
            }
        }
        let (generics, _, bounds) = chart.generics.split_for_impl();
        let states = BTreeSet::from_iter(chart.states[1..].iter().map(|state| &state.name.text));
        let states = (states.into_iter()).map(|name| naming::ident(name, Span::call_site()));
        quote! {
            #name
            #events
            async fn __outline #generics(#context) #bounds { #constants #params #declarations #body }
            enum __State { #(#states),* }
        }
    }

    /// Whether the fragment is in the macro and has yet to be written, which the caller then does.
    fn is_new(&mut self, fragment: &Fragment) -> bool {
        let tokens = self.items.tokens;
        tokens.rust_spans(tokens[fragment.name].span).is_some()
            && self.written.insert(fragment.name)
    }

    fn included(&self, item: &Item) -> Option<&'a Fragment> {
        let ItemKind::Include { name, .. } = item.kind else {
            return None;
        };
        self.fragments.get(self.items.tokens.word(name)).copied()
    }

    fn block(&mut self, body: &'a Body, outer: &Scope) -> TokenStream {
        let mut scope = outer.clone();
        let declarations = self.declarations(body, &mut scope, &mut BTreeSet::new());
        let statements = self.statements(body, &scope, false);
        quote!({ #declarations #statements })
    }

    fn statements(&mut self, body: &'a Body, scope: &Scope, are_arms: bool) -> TokenStream {
        let mut code = TokenStream::new();
        let (tokens, mut items) = (self.items.tokens, body.items.iter().peekable());
        while let Some(item) = items.next() {
            let ItemKind::State(state) = &item.kind else {
                // The grammar breaks a half-typed guard before its `if`, and before each `let`.
                let mut run = item.run;
                while let Some(rest) = items.next_if(|next| {
                    matches!(next.kind, ItemKind::Junk)
                        && tokens.text(run.end - 1) != ";"
                        && matches!(tokens.nth(next.run, 0), "if" | "let")
                }) {
                    run.end = rest.run.end;
                }
                code.extend(self.items.item(&item.kind, run, scope, are_arms));
                if let Some(fragment) = self.included(item).filter(|one| self.is_new(one)) {
                    code.extend(self.statements(&fragment.body, scope, false));
                }
                continue;
            };
            let mut scope = scope.clone();
            let name = self.items.inert(Run::new(item.run.start, state.name + 1));
            let params = self.params(&state.params, &mut scope);
            let inside = state.body.as_ref().map(|body| match &state.subject {
                Some(subject) => {
                    let subject = self.items.expression(subject.run, &scope, true);
                    let arms = self.statements(body, &scope, true);
                    quote!(let __subject = #subject; #arms)
                }
                None => self.block(body, &scope),
            });
            code.extend(quote!({ #name #params #inside }));
        }
        code
    }

    fn params(&self, params: &[Param], scope: &mut Scope) -> TokenStream {
        let params = params.iter().filter_map(|param| param.typed_name);
        params
            .map(|(name, ty)| self.datum(name, ty, scope))
            .collect()
    }

    /// `seen` has the fragments that are declared already, since they may form a cycle.
    fn declarations(
        &self,
        body: &Body,
        scope: &mut Scope,
        seen: &mut BTreeSet<usize>,
    ) -> TokenStream {
        let mut code = TokenStream::new();
        for item in body.items.iter() {
            code.extend(match self.included(item) {
                Some(fragment) => seen
                    .insert(fragment.name)
                    .then(|| self.declarations(&fragment.body, scope, seen)),
                None => self.declaration(item, scope),
            });
        }
        code
    }

    fn declaration(&self, item: &Item, scope: &mut Scope) -> Option<TokenStream> {
        let (items, chart) = (&self.items, self.items.chart);
        let value = |name, ty: &dyn ToTokens| {
            let name = items.ident(name);
            Some(quote!(let #name: #ty = loop {};))
        };
        match &item.kind {
            &ItemKind::Data { name, ty, .. } => Some(self.datum(name, ty, scope)),
            &ItemKind::Stopwatch { name } => value(name, &chart.time_type()),
            ItemKind::Var(var) => {
                let span = items.tokens[var.name].span;
                match chart.vars.iter().find(|known| known.name.span == span) {
                    Some(known) => value(var.name, &known.ty),
                    None => value(var.name, &quote!(_)),
                }
            }
            ItemKind::Constant(constant) => match constant.ty {
                Some(ty) => value(constant.name, &items.rust(ty)),
                None => value(constant.name, &chart.time_type()),
            },
            // The rest declare no value, but may have a type to complete.
            ItemKind::Signature(signature) => {
                let params = signature.params.iter().filter_map(|param| param.typed_name);
                let types = params.map(|(_, ty)| ty).chain(signature.returns);
                Some(types.map(|ty| items.type_only(ty)).collect())
            }
            &ItemKind::Setting(Setting::Error(ty)) => Some(items.type_only(ty)),
            ItemKind::Events(events) => Some(items.type_only(events.existing?.skip(1))),
            _ => None,
        }
    }

    fn datum(&self, name: usize, ty: Run, scope: &mut Scope) -> TokenStream {
        let (ident, ty) = (self.items.ident(name), self.items.rust(ty));
        scope.data.push(ident.clone());
        scope.children.extend(self.items.child(name));
        quote!(let #ident: #ty = loop {};)
    }
}

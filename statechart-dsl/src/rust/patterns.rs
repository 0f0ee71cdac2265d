//! Spells a transition's patterns, with each binding moved, borrowed or left out as its use needs.

use super::Writer;
use crate::chart::{Alternative, Mention, Passing, Signal, TransitionId, Trigger};
use crate::plan::Family;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use std::collections::{BTreeMap, BTreeSet};
use syn::Pat;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mode {
    AsWritten,
    Mutable,
    Borrowed,
    BorrowedMutably,
}

/// How each binding is wanted. One that is not listed is left out.
pub type Modes = BTreeMap<String, Mode>;

/// The strongest mode that any use of each binding asks for.
pub fn modes(uses: &[Mention], mode: impl Fn(Option<Passing>) -> Mode) -> Modes {
    let mut modes = Modes::new();
    for mention in uses
        .iter()
        .filter(|mention| mention.variable == crate::chart::Variable::Binding)
    {
        let strongest = modes
            .entry(mention.name.text.clone())
            .or_insert(Mode::AsWritten);
        *strongest = mode(mention.passing).max(*strongest);
    }
    modes
}

/// The mode of a binding whose payload is there to be moved.
pub fn moved(passing: Option<Passing>) -> Mode {
    if passing == Some(Passing::Mutable) {
        Mode::Mutable
    } else {
        Mode::AsWritten
    }
}

pub struct Spelt {
    pub pattern: TokenStream,
    /// The bindings that became references.
    pub borrowed: BTreeSet<String>,
}

impl Writer<'_> {
    /// A transition's alternatives for some signals, or else for a whole family.
    pub(super) fn alternatives(
        &self,
        transition: TransitionId,
        family: Option<Family>,
        signals: Option<&[Signal]>,
    ) -> Vec<&Alternative> {
        let Trigger::On(all) = &self.chart[transition].trigger else {
            return Vec::new();
        };
        let is_wanted = |one: &&Alternative| {
            family == Some(Family::of(one.signal))
                && signals.is_none_or(|signals| signals.contains(&one.signal))
        };
        all.iter().filter(is_wanted).collect()
    }

    pub(super) fn signal_pattern(&self, signal: Signal) -> TokenStream {
        match signal {
            Signal::Event(event) => self.any_payload(event),
            Signal::Done(state) => self.state_id(state),
            Signal::Error => quote!(_),
        }
    }

    pub(super) fn spell(&self, alternatives: &[&Alternative], modes: &Modes) -> Spelt {
        let mut rewriter = Rewriter {
            modes,
            borrowed: BTreeSet::new(),
        };
        let mut spelt = Vec::new();
        for alternative in alternatives {
            let mut pat = alternative
                .pattern
                .as_ref()
                .map(|pattern| pattern.pat.clone());
            spelt.push(match (alternative.signal, &mut pat) {
                (Signal::Event(event), Some(Pat::TupleStruct(tuple))) => {
                    let (fields, count) = (&self.chart[event].fields, tuple.elems.len());
                    let rest = tuple.elems.iter().position(|part| matches!(part, Pat::Rest(_)));
                    for (at, part) in tuple.elems.iter_mut().enumerate() {
                        let field = if rest.is_some_and(|rest| at > rest) { at + fields.len() - count } else { at };
                        rewriter.field(part, fields.iter().nth(field).map(|field| &field.ty));
                    }
                    let (path, parts) = (self.event_path(event), &tuple.elems);
                    quote!(#path(#parts))
                }
                (Signal::Event(event), Some(Pat::Struct(named))) => {
                    for part in &mut named.fields {
                        let is_it = |field: &&syn::Field| matches!(&part.member, syn::Member::Named(name) if field.ident.as_ref() == Some(name));
                        rewriter.field(&mut part.pat, self.chart[event].fields.iter().find(is_it).map(|field| &field.ty));
                        keep_member(part);
                    }
                    let (path, parts, rest) = (self.event_path(event), named.fields.iter(), &named.rest);
                    quote!(#path { #(#parts,)* #rest })
                }
                (Signal::Error, Some(Pat::TupleStruct(tuple))) if !matches!(tuple.elems.first(), None | Some(Pat::Rest(_))) => {
                    rewriter.field(&mut tuple.elems[0], self.chart.error.as_ref());
                    tuple.elems[0].to_token_stream()
                }
                (signal, _) => self.signal_pattern(signal),
            });
        }
        Spelt {
            pattern: quote!(#(#spelt)|*),
            borrowed: rewriter.borrowed,
        }
    }
}

/// `{ x }` needs its colon once `x` has become `_`.
fn keep_member(field: &mut syn::FieldPat) {
    if !matches!(*field.pat, Pat::Ident(_)) {
        field.colon_token.get_or_insert_default();
    }
}

struct Rewriter<'a> {
    modes: &'a Modes,
    borrowed: BTreeSet<String>,
}

impl Rewriter<'_> {
    /// Inside a reference that a pattern looks through, bindings are references already, and
    /// Rust 2024 lets none say how it binds.
    fn field(&mut self, pat: &mut Pat, ty: Option<&syn::Type>) {
        let looks_through = matches!(ty, Some(syn::Type::Reference(_)))
            && !matches!(pat, Pat::Ident(_) | Pat::Reference(_));
        self.rewrite(pat, looks_through);
    }

    fn rewrite(&mut self, pat: &mut Pat, is_fixed: bool) {
        let inner: Vec<&mut Pat> = match pat {
            Pat::Ident(binding) if !binding.ident.to_string().starts_with(char::is_uppercase) => {
                if let Some((_, inner)) = &mut binding.subpat {
                    self.rewrite(inner, is_fixed);
                }
                let name = binding
                    .ident
                    .to_string()
                    .trim_start_matches("r#")
                    .to_owned();
                match self.modes.get(&name) {
                    None => {
                        *pat = binding
                            .subpat
                            .take()
                            .map_or_else(|| Pat::Verbatim(quote!(_)), |(_, inner)| *inner)
                    }
                    Some(_) if is_fixed || binding.by_ref.is_some() => {}
                    Some(Mode::AsWritten) => {}
                    Some(Mode::Mutable) => binding.mutability = Some(Default::default()),
                    Some(mode) => {
                        binding.by_ref = Some(Default::default());
                        binding.mutability =
                            (*mode == Mode::BorrowedMutably).then(Default::default);
                        self.borrowed.insert(name);
                    }
                }
                return;
            }
            Pat::Struct(named) => {
                for field in &mut named.fields {
                    self.rewrite(&mut field.pat, is_fixed);
                    keep_member(field);
                }
                return;
            }
            Pat::Or(cases) => cases.cases.iter_mut().collect(),
            Pat::Paren(inner) => vec![&mut inner.pat],
            Pat::Reference(inner) => vec![&mut inner.pat],
            Pat::Slice(slice) => slice.elems.iter_mut().collect(),
            Pat::Tuple(tuple) => tuple.elems.iter_mut().collect(),
            Pat::TupleStruct(tuple) => tuple.elems.iter_mut().collect(),
            _ => Vec::new(),
        };
        for pat in inner {
            self.rewrite(pat, is_fixed);
        }
    }
}

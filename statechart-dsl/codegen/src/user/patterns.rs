//! Spells a transition's patterns, with each binding moved, borrowed or left out as its use needs.

use crate::api::Api;
use crate::names::Scope;
use crate::output::Output;
use crate::user::site::Site;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use rustc_hash::FxHashMap;
use statechart_chart::pattern;
use statechart_chart::{Alternative, Chart, EventId, Mention, Passing, Signal, TransitionId};
use statechart_plan::Family;
use std::collections::BTreeSet;
use syn::ext::IdentExt;
use syn::{Fields, Pat, PatIdent};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mode {
    AsWritten,
    /// As written, unless it is a `&mut`, which is borrowed.
    Copied,
    /// `mut`, unless it is a `&mut`, whose fields can be changed as it is.
    FieldsMutable,
    Mutable,
    Borrowed,
    BorrowedMutably,
}

/// How each binding is wanted. One that is not listed is left out.
pub type Modes = FxHashMap<String, Mode>;

/// The strongest mode that any use of each binding asks for.
pub fn modes(uses: &[Mention], mode: impl Fn(Option<Passing>) -> Mode) -> Modes {
    let mut modes = Modes::default();
    for mention in uses
        .iter()
        .filter(|mention| mention.variable == statechart_chart::Variable::Binding)
    {
        let strongest = modes
            .entry(mention.name.text.clone())
            .or_insert(Mode::AsWritten);
        // A field can be read from behind a reference, where the whole could not be moved.
        let wanted = match (mention.is_field, mention.passing, mode(mention.passing)) {
            (true, Some(Passing::ByValue), _) => mode(Some(Passing::Shared)),
            (true, _, Mode::Mutable) => Mode::FieldsMutable,
            (.., whole) => whole,
        };
        *strongest = wanted.max(*strongest);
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

pub fn any_borrows_mutably(chart: &Chart) -> bool {
    let borrows =
        |one: &Alternative| matches!(&one.pattern, Some(pattern) if pattern.borrows_mutably);
    (chart.transitions.iter())
        .any(|transition| transition.trigger.alternatives().iter().any(borrows))
}

pub struct Spelt {
    pub pattern: TokenStream,
    /// The bindings that became references.
    pub borrowed: BTreeSet<String>,
    /// Whether one of those lies deep in a field, where it may have been a reference already.
    pub is_doubtful: bool,
}

/// Fits the user's patterns into generated code.
pub struct Patterns<'a> {
    pub chart: &'a Chart,
    pub scope: &'a Scope,
    pub output: &'a Output,
    pub api: &'a Api<'a>,
}

impl Patterns<'_> {
    /// A transition's alternatives for some signals, or else for a whole family.
    pub fn alternatives(
        &self,
        transition: TransitionId,
        family: Option<Family>,
        signals: Option<&[Signal]>,
    ) -> Vec<&Alternative> {
        let all = self.chart[transition].trigger.alternatives();
        let is_wanted = |one: &&Alternative| {
            family == Some(Family::of(one.signal))
                && signals.is_none_or(|signals| signals.contains(&one.signal))
        };
        all.iter().filter(is_wanted).collect()
    }

    fn event_pattern(&self, event: EventId, parts: &[Pat]) -> TokenStream {
        let (path, fields) = (self.api.events.event_path(event), &self.chart[event].fields);
        if !matches!(fields, Fields::Named(_)) {
            return quote!(#path(#(#parts),*));
        }
        let is_wild = |part: &Pat| matches!(part, Pat::Wild(_));
        let named = fields
            .members()
            .zip(parts)
            .filter(|(_, part)| !is_wild(part));
        let named = named.map(|(name, part)| match is_shorthand(&name, part) {
            true => quote!(#part),
            false => quote!(#name: #part),
        });
        let has_more = self.chart[event].has_more_fields || parts.iter().any(is_wild);
        let all = named.chain(has_more.then(|| quote!(..)));
        quote!(#path { #(#all),* })
    }

    /// As [`Self::offered`], unless what is matched is of the public enum.
    fn offered_at(&self, event: EventId, public: TokenStream, site: &Site) -> TokenStream {
        if site.is_sent {
            public
        } else {
            self.api.events.offered(event, public)
        }
    }

    pub fn signal_pattern(&self, signal: Signal, site: &Site) -> TokenStream {
        match signal {
            Signal::Event(event) => {
                self.offered_at(event, self.api.events.any_payload(event), site)
            }
            Signal::Done(state) => self.scope.state_id(state),
            Signal::Error => quote!(_),
        }
    }

    /// The pattern of an arm of a choice's `match`, whose result is of this type.
    pub fn spell_arm(
        &self,
        transition: TransitionId,
        ty: Option<&syn::Type>,
        modes: &Modes,
    ) -> Option<TokenStream> {
        let mut pattern = self.chart[transition]
            .arm
            .as_deref()?
            .fields
            .first()?
            .clone();
        let mut rewriter = Rewriter {
            modes,
            is_read_only: false,
            borrowed: BTreeSet::new(),
            is_doubtful: false,
        };
        rewriter.field(&mut pattern, ty);
        Some(
            self.output
                .written_at(self.chart[transition].span, pattern.into_token_stream()),
        )
    }

    /// If `is_read_only`, the payload may lie behind a `&`, so that nothing in it can be lent as `&mut`.
    pub fn spell(
        &self,
        transition: TransitionId,
        alternatives: &[&Alternative],
        modes: &Modes,
        is_read_only: bool,
        site: &Site,
    ) -> Spelt {
        let mut rewriter = Rewriter {
            modes,
            is_read_only,
            borrowed: BTreeSet::new(),
            is_doubtful: false,
        };
        let spelt = alternatives.iter().map(|alternative| {
            let parts = alternative
                .pattern
                .as_ref()
                .map(|pattern| pattern.fields.clone());
            match (alternative.signal, parts) {
                (Signal::Event(event), Some(mut parts)) => {
                    for (part, field) in parts.iter_mut().zip(&self.chart[event].fields) {
                        rewriter.field(part, Some(&field.ty));
                    }
                    self.offered_at(event, self.event_pattern(event, &parts), site)
                }
                (Signal::Error, Some(mut parts)) => {
                    rewriter.field(&mut parts[0], self.chart.error.as_ref());
                    parts[0].to_token_stream()
                }
                (signal, _) => self.signal_pattern(signal, site),
            }
        });
        let pattern = self
            .output
            .written_at(self.chart[transition].span, quote!(#(#spelt)|*));
        Spelt {
            pattern,
            borrowed: rewriter.borrowed,
            is_doubtful: rewriter.is_doubtful,
        }
    }
}

/// Whether `field: pat` can be written as `pat` alone.
fn is_shorthand(field: &syn::Member, pat: &Pat) -> bool {
    matches!((field, pat), (syn::Member::Named(field), Pat::Ident(name)) if name.ident == *field && name.subpat.is_none())
}

struct Rewriter<'a> {
    modes: &'a Modes,
    is_read_only: bool,
    borrowed: BTreeSet<String>,
    is_doubtful: bool,
}

/// Where in a field a binding lies.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Depth {
    Whole,
    /// The whole of a `&mut`, which cannot be copied.
    WholeMutable,
    Part,
    /// Inside a reference that the pattern looks through. The binding is a reference already, and
    /// Rust 2024 does not let it say how it binds.
    LookedThrough,
    /// The same, once the pattern has been given the `&mut` that it left out.
    Opened,
}

impl Rewriter<'_> {
    fn field(&mut self, pat: &mut Pat, ty: Option<&syn::Type>) {
        let Some(syn::Type::Reference(reference)) = ty else {
            return self.rewrite(pat, Depth::Whole);
        };
        let is_locked = self.is_read_only && reference.mutability.is_some();
        match pat {
            Pat::Ident(_) if is_locked => self.rewrite(pat, Depth::WholeMutable),
            Pat::Ident(name)
                if self.modes.get(&name.ident.unraw().to_string())
                    == Some(&Mode::FieldsMutable) => {}
            Pat::Ident(_) | Pat::Reference(..) => self.rewrite(pat, Depth::Whole),
            Pat::Slice(_)
            | Pat::Struct(_)
            | Pat::Tuple(_)
            | Pat::TupleStruct(_)
            | Pat::Or(_)
            | Pat::Paren(_)
                if is_locked =>
            {
                self.rewrite(pat, Depth::Opened);
                *pat = Pat::Verbatim(match &*pat {
                    Pat::Or(_) => quote!(&mut (#pat)),
                    _ => quote!(&mut #pat),
                });
            }
            _ => self.rewrite(pat, Depth::LookedThrough),
        }
    }

    fn rewrite(&mut self, pat: &mut Pat, depth: Depth) {
        let inside = match depth {
            Depth::Whole | Depth::WholeMutable => Depth::Part,
            other => other,
        };
        match pat {
            Pat::Ident(name) if pattern::is_binding(name) => {
                if let Some((_, inner)) = &mut name.subpat {
                    self.rewrite(inner, inside);
                }
                if !self.bind(name, depth) {
                    *pat = name
                        .subpat
                        .take()
                        .map_or(syn::parse_quote!(_), |(_, inner)| *inner);
                }
            }
            Pat::Or(or) => or
                .cases
                .iter_mut()
                .for_each(|case| self.rewrite(case, depth)),
            Pat::Paren(paren) => self.rewrite(&mut paren.pat, depth),
            Pat::Reference(reference) => self.rewrite(&mut reference.pat, inside),
            Pat::Slice(syn::PatSlice { elems, .. })
            | Pat::Tuple(syn::PatTuple { elems, .. })
            | Pat::TupleStruct(syn::PatTupleStruct { elems, .. }) => {
                elems.iter_mut().for_each(|part| self.rewrite(part, inside));
            }
            Pat::Struct(named) => {
                for field in &mut named.fields {
                    self.rewrite(&mut field.pat, inside);
                    field.colon_token =
                        (!is_shorthand(&field.member, &field.pat)).then(Default::default);
                }
            }
            _ => {}
        }
    }

    /// Gives whether the binding is wanted at all.
    fn bind(&mut self, name: &mut PatIdent, depth: Depth) -> bool {
        let text = name.ident.to_string().trim_start_matches("r#").to_owned();
        match (self.modes.get(&text), depth) {
            (None, _) => return false,
            (_, Depth::LookedThrough) => {}
            (_, Depth::Opened) => name.by_ref = Some(Default::default()),
            _ if name.by_ref.is_some() => {
                name.mutability = name.mutability.filter(|_| !self.is_read_only)
            }
            (Some(Mode::Mutable | Mode::FieldsMutable), _) => {
                name.mutability = Some(Default::default())
            }
            (Some(Mode::AsWritten), _) | (Some(Mode::Copied), Depth::Whole | Depth::Part) => {}
            (Some(mode), _) => {
                name.by_ref = Some(Default::default());
                name.mutability = (*mode == Mode::BorrowedMutably).then(Default::default);
                self.borrowed.insert(text);
                self.is_doubtful |= depth == Depth::Part;
            }
        }
        true
    }
}

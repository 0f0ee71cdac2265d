//! Names the types that a snapshot holds, so that a format which stores none can refuse a changed one.

use crate::api::attributes::Attributes;
use crate::output::number;
use crate::snapshot::Snapshots;
use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use statechart_chart::{Datum, EventId};

/// Stored snapshots hold this spelling, so it may not change.
fn spelt(ty: &syn::Type) -> String {
    ty.to_token_stream()
        .to_string()
        .split_whitespace()
        .collect()
}

/// Each word in some attributes, with the strings that follow it: `rename = "a"`, `rename(serialize = "a")`.
fn find_settings(tokens: TokenStream, found: &mut Vec<(String, Vec<String>)>) {
    for tree in tokens {
        match tree {
            TokenTree::Ident(word) if word == "serialize" || word == "deserialize" => {}
            TokenTree::Ident(word) => found.push((word.to_string(), Vec::new())),
            TokenTree::Group(group) => find_settings(group.stream(), found),
            TokenTree::Literal(literal) => {
                if let (syn::Lit::Str(text), Some((_, values))) =
                    (syn::Lit::new(literal), found.last_mut())
                {
                    values.push(text.value());
                }
            }
            TokenTree::Punct(_) => {}
        }
    }
}

/// The name that a field is saved by, and then its aliases. `None` if serde skips it.
fn saved_names(datum: &Datum) -> Option<Vec<String>> {
    let mut settings = Vec::new();
    find_settings(
        Attributes::new(&datum.attributes).others(&|name| name == "serde"),
        &mut settings,
    );
    let values = |wanted: &'static str| {
        let matching = settings.iter().filter(move |(word, _)| word == wanted);
        matching.flat_map(|(_, values)| values.clone())
    };
    let mut names: Vec<String> = values("rename").collect();
    if names.is_empty() {
        names.push(datum.name.text.clone());
    }
    names.extend(values("alias"));
    settings
        .iter()
        .all(|(word, _)| word != "skip")
        .then_some(names)
}

impl Snapshots<'_> {
    pub(super) fn described_fields(&self, snapshot: &TokenStream) -> Vec<TokenStream> {
        let states = self.chart.state_ids();
        let data = states.flat_map(|state| {
            self.chart[state]
                .data
                .iter()
                .map(move |datum| (state, datum))
        });
        data.filter_map(|(state, datum)| {
            let (state, names, ty) = (number(state.index()), saved_names(datum)?, spelt(&datum.ty));
            Some(quote!(#snapshot::Field { state: #state, names: &[#(#names),*], ty: #ty }))
        })
        .collect()
    }

    /// Empty unless the event has several named fields, which could take each other's values.
    pub(super) fn payload_names(&self, event: EventId) -> String {
        let fields = self.chart[event].fields.iter();
        let names = fields.filter_map(|field| field.ident.as_ref().map(ToString::to_string));
        match &self.in_saved_order(event, names)[..] {
            [_] => String::new(),
            names => names.join(","),
        }
    }

    pub(super) fn payload_types(&self, event: EventId) -> String {
        let types = self.chart[event]
            .fields
            .iter()
            .map(|field| spelt(&field.ty));
        self.in_saved_order(event, types).join(",")
    }
}

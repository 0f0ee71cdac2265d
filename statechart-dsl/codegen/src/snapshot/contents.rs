//! What a snapshot holds of a chart's data and payloads, and what loading can do without.

use crate::api::attributes::Attributes;
use crate::api::needed_generics::{Mentioned, subset};
use crate::names::NameSet;
use crate::snapshot::skipping::Skipping;
use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use statechart_chart::{
    Calls, Chart, Datum, Event, Init, Mentions, StateId, Time, Value, ValueKind, Variable,
};

pub struct SavedField {
    /// Its place in its state's data.
    pub field: usize,
    /// The name that it is saved by, and then its aliases.
    pub names: Vec<String>,
    pub ty: String,
    /// Whether a snapshot that lacks it is refused.
    pub is_needed: bool,
}

/// Whether the machine derives this trait, under any `cfg`.
pub fn derives(chart: &Chart, name: &str) -> bool {
    Attributes::new(&chart.attributes).derived(name).is_some()
}

pub fn saved_fields(chart: &Chart, state: StateId) -> Vec<SavedField> {
    let describe = |(field, datum): (usize, &Datum)| {
        let has_own_default = matches!(datum.init, Init::Default)
            || has_serde_default(datum)
            || Skipping::of(&datum.attributes).is_some_and(|skipping| skipping.is_of_none())
            || standalone(chart, state, datum).is_some();
        Some(SavedField {
            field,
            names: saved_names(datum)?,
            ty: saved_type(datum),
            is_needed: !has_own_default && data_setting(chart, state, "default").is_none(),
        })
    };
    let data = chart[state].data.iter().enumerate();
    data.filter_map(describe).collect()
}

/// The strings of a setting of serde's on a state's data as a whole, such as `rename_all`.
pub fn data_setting(chart: &Chart, state: StateId, name: &str) -> Option<Vec<String>> {
    let mut settings = Vec::new();
    for attributes in [&chart[state].attributes, &chart.attributes] {
        find_settings(serde_attributes(attributes), &mut settings);
    }
    let (_, values) = settings.into_iter().find(|(word, _)| word == name)?;
    Some(values)
}

fn serde_attributes(attributes: &[syn::Attribute]) -> TokenStream {
    Attributes::new(attributes).others(&|name| name == "serde")
}

pub(super) fn serde_words(datum: &Datum) -> NameSet {
    let mut words = NameSet::default();
    words.add_all(&serde_attributes(&datum.attributes));
    words
}

pub(super) fn has_serde_default(datum: &Datum) -> bool {
    let words = serde_words(datum);
    words.has("default") || words.has("flatten")
}

/// The value that a datum starts with, if making it needs neither the context, nor other data, nor
/// generics that the data's type lacks.
pub(super) fn standalone<'d>(chart: &Chart, state: StateId, datum: &'d Datum) -> Option<&'d Value> {
    let Init::Value(value) = &datum.init else {
        return None;
    };
    let rust = match &value.kind {
        ValueKind::Block(block) if block.uses.is_empty() && !block.awaits => {
            Mentioned::of(&block.tokens)
        }
        ValueKind::Rust(rust) => Mentioned::of(rust),
        _ => return None,
    };
    let types = chart[state].data.iter().map(|datum| &datum.ty);
    let generics = subset(&chart.generics, &quote!(#(#types,)*));
    (!rust.goes_beyond(&generics, &chart.generics)).then_some(value)
}

/// Whether a time that is not constant can be worked out from the machine alone.
pub fn needs_only_data(time: &Time) -> bool {
    let is_own = |variable| matches!(variable, Variable::Datum(_) | Variable::Var(_));
    let Time::Value(value) = time.unbounded() else {
        return false;
    };
    !time.is_constant()
        && value.calls().is_empty()
        && (value.mentions().iter()).all(|mention| is_own(mention.variable))
}

/// Its type, and any function that writes it in another form.
pub(super) fn saved_type(datum: &Datum) -> String {
    let settings = serde_settings(datum).into_iter();
    let writers = settings.filter(|(word, _)| word == "with" || word == "serialize_with");
    writers.fold(spelt(&datum.ty), |ty, (_, paths)| {
        format!("{ty} with {}", paths.concat())
    })
}

/// Each word in a datum's `#[serde(…)]`, with the strings that follow it.
pub fn serde_settings(datum: &Datum) -> Vec<(String, Vec<String>)> {
    let mut settings = Vec::new();
    find_settings(serde_attributes(&datum.attributes), &mut settings);
    let from_serde = settings.into_iter().skip_while(|(word, _)| word != "serde");
    from_serde.filter(|(word, _)| word != "serde").collect()
}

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
pub(super) fn saved_names(datum: &Datum) -> Option<Vec<String>> {
    let settings = serde_settings(datum);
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

/// Sorts what there is one of for each of the event's fields. Named fields go by their names'
/// order, so that reordering them changes nothing.
pub(super) fn in_saved_order<T>(event: &Event, parts: impl IntoIterator<Item = T>) -> Vec<T> {
    let names = (event.fields.iter()).map(|field| field.ident.as_ref().map(ToString::to_string));
    let mut fields: Vec<_> = names.zip(parts).collect();
    fields.sort_by(|(a, _), (b, _)| a.cmp(b));
    fields.into_iter().map(|(_, part)| part).collect()
}

/// Empty unless the event has several named fields, which could take each other's values.
pub fn payload_names(event: &Event) -> String {
    let fields = event.fields.iter();
    let names = fields.filter_map(|field| field.ident.as_ref().map(ToString::to_string));
    match &in_saved_order(event, names)[..] {
        [_] => String::new(),
        names => names.join(","),
    }
}

pub fn payload_types(event: &Event) -> String {
    let types = event.fields.iter().map(|field| spelt(&field.ty));
    in_saved_order(event, types).join(",")
}

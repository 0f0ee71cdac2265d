//! Takes a chart, and gives each mention of a state or an event as a use of what its declaration made.
//!
//! Hover, definition and rename go by these, since a machine's code has no token for `=> Open`.

use super::at;
use crate::api::attributes::Attributes;
use crate::names::Names;
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use statechart_chart::{Chart, EventId, Kind, Name, StateId, Symbol};
use statechart_syntax::Tokens;
use std::collections::BTreeMap;

pub fn mentions(chart: &Chart, tokens: &Tokens) -> TokenStream {
    let names = &Names::new(chart);
    let mut places: BTreeMap<Symbol, Vec<Span>> = BTreeMap::new();
    for &(span, symbol) in &chart.references {
        let name = match symbol {
            Symbol::State(state) if state != StateId::ROOT => &chart[state].name,
            Symbol::Event(event) => &chart[event].name,
            _ => continue,
        };
        // A fragment's parameter stands for the name, and does not change with it.
        let spells_name = matches!(tokens.within(span), [token] if token.text.trim_start_matches("r#") == name.text);
        if let Some([place, _]) = tokens.rust_spans(span).filter(|_| spells_name) {
            places.entry(symbol).or_default().push(place);
        }
    }
    let uses = places.iter().map(|(symbol, places)| match *symbol {
        Symbol::State(state) => of_state(chart, names, state, places),
        Symbol::Event(event) => of_event(chart, names, event, places),
        _ => TokenStream::new(),
    });
    let everywhere = Attributes::new(&chart.attributes).for_every_item();
    quote!(#everywhere #[allow(warnings)] const _: () = { #({ #uses })* };)
}

fn of_state(chart: &Chart, names: &Names, state: StateId, places: &[Span]) -> TokenStream {
    let own = &names[state];
    let mut variants = Vec::new();
    if !chart.is_history(state) {
        variants.push((&names.state_id, &own.id));
    }
    let parent = chart[state].parent.unwrap_or(StateId::ROOT);
    if let Some(shape) = &names[parent].shape
        && chart[parent].kind != Kind::Parallel
        && chart[state].kind != Kind::Choice
        && !chart.is_history(state)
    {
        variants.push((shape, &own.member));
    }
    let name = chart[state].name.ident();
    let has_namesake = variants.iter().any(|(_, variant)| **variant == name);
    let mut code: TokenStream = variants
        .iter()
        .map(|(ty, variant)| variant_uses(ty, variant, places))
        .collect();
    // These are named after the state, and so are renamed with it.
    for ty in own.shape.iter().chain(own.data.iter().map(|data| &data.ty)) {
        let uses = places.iter().map(|&place| at(ty, place));
        code.extend(quote!(#(use #uses as _;)*));
    }
    if !has_namesake {
        code.extend(stand_in(&chart[state].name, &chart[state].docs, places));
    }
    code
}

/// A search for uses goes by their text, so it needs an item that is spelt as the chart spells it.
fn stand_in(name: &Name, docs: &[String], places: &[Span]) -> TokenStream {
    let (ty, name) = (Ident::new("__State", Span::call_site()), name.ident());
    let uses = variant_uses(&ty, &name, places);
    quote!(enum #ty { #(#[doc = #docs])* #name } #uses)
}

fn of_event(chart: &Chart, names: &Names, event: EventId, places: &[Span]) -> TokenStream {
    let name = chart[event].name.ident();
    let ids = variant_uses(&names.event_id, &name, places);
    if chart[event].is_internal {
        return ids;
    }
    // The enum may be an alias of the user's own, which a `use` cannot look into.
    let ty = at(&names.event, Span::call_site());
    let uses = places.iter().map(|&place| at(&name, place));
    quote!(#ids #(if let #ty::#uses { .. } = loop {} {})*)
}

fn variant_uses(ty: &Ident, variant: &Ident, places: &[Span]) -> TokenStream {
    let ty = at(ty, Span::call_site());
    let uses = places.iter().map(|&place| at(variant, place));
    quote!(#(use #ty::#uses as _;)*)
}

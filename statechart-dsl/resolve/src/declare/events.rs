//! Reads `events { … }`, and `events: Input { … }` for an enum that exists already.

use super::repeats::Repeats;
use crate::base::attributes::{self, Attributes, Owner};
use crate::base::draft::Draft;
use crate::base::rust;
use crate::base::types::spell;
use crate::fragments::substitute;
use crate::symbols::{Env, events};
use quote::ToTokens;
use statechart_chart::{Event, EventsItem, Symbol};
use statechart_source::finding::Finding;
use statechart_source::limits;
use statechart_syntax::Run;
use statechart_syntax::tree::{self, Item, Variant};
use syn::parse::{Parse, ParseStream};

pub fn declare<'a>(
    env: &mut Env<'a>,
    repeats: &mut Repeats<'a>,
    item: &Item,
    written: &tree::Events,
) {
    let draft = &mut env.draft;
    let owner = if written.is_internal {
        Owner::Checked
    } else {
        Owner::RustItem
    };
    let Attributes {
        docs,
        others,
        lints,
        ..
    } = attributes::read(draft, &item.attributes, owner);
    if !written.is_internal {
        let lifetimes = written
            .lifetimes
            .map_or(Vec::new(), |run| lifetimes(draft, run));
        let head = EventsItem {
            docs,
            attributes: others,
            lifetimes,
            existing: None,
        };
        match &mut draft.chart.events_item {
            Some(first) => merge(first, head),
            None => draft.chart.events_item = Some(head),
        }
    } else if let Some(run) = written.lifetimes {
        draft.error(
            run,
            "`internal events` takes no lifetimes",
            "make these events own their payloads",
        );
    }
    for variant in &written.variants {
        let Some((name, mut event)) = event(draft, variant) else {
            draft.skip(variant.run);
            continue;
        };
        let own = attributes::read(draft, &variant.attributes, Owner::Named);
        (event.is_internal, event.label) = (written.is_internal, own.label.unwrap_or(event.label));
        (event.docs, event.attributes, event.lints) =
            (own.docs, own.others, [&lints[..], &own.lints].concat());
        let text = declaration(&event, &draft.tokens.spell(variant.run.skip(1)));
        if repeats.is_repeat(draft, "event", name, item, text) {
            if let Some(first) = env.events.get(draft.word(name)) {
                draft.refer(name, Symbol::Event(first));
            }
        } else if let Some(id) = env.events.declare(draft, name, event) {
            draft.add_former_names(Symbol::Event(id), own.settings.was);
        }
    }
    if let Some(run) = written.existing {
        existing(draft, run, written.is_internal);
    }
}

/// The first docs stand. Attributes and lifetimes add up, each once.
fn merge(head: &mut EventsItem, later: EventsItem) {
    let text = |attribute: &syn::Attribute| attribute.to_token_stream().to_string();
    for attribute in later.attributes.iter().flat_map(one_derive_each) {
        if !head
            .attributes
            .iter()
            .flat_map(one_derive_each)
            .any(|known| text(&known) == text(&attribute))
        {
            head.attributes.push(attribute);
        }
    }
    for param in later.lifetimes {
        if !head
            .lifetimes
            .iter()
            .any(|known| known.lifetime == param.lifetime)
        {
            head.lifetimes.push(param);
        }
    }
}

/// What two declarations of one event must agree on.
fn declaration(event: &Event, payload: &str) -> String {
    let kind = if event.is_internal { "internal " } else { "" };
    let label = match event.label == event.name.text {
        true => String::new(),
        false => format!("#[name = {:?}] ", event.label),
    };
    let payload = payload
        .replace(", }", " }")
        .replace(", )", ")")
        .replace(",)", ")");
    let gap = if payload.starts_with(['{', '=']) {
        " "
    } else {
        ""
    };
    format!("{kind}{label}{}{gap}{payload}", event.name.text)
}

fn lifetimes(draft: &mut Draft<'_>, run: Run) -> Vec<syn::LifetimeParam> {
    let generics = draft
        .reported(draft.tokens.parse(run, "lifetimes", syn::Generics::parse))
        .unwrap_or_default();
    if generics.lifetimes().count() < generics.params.len() {
        draft.error(
            run,
            "`events` takes only lifetimes",
            "put type parameters on the machine: `machine M<T>`",
        );
    }
    generics.lifetimes().cloned().collect()
}

/// The token of the event's name, and the event without its attributes.
fn event(draft: &mut Draft<'_>, variant: &Variant) -> Option<(usize, Event)> {
    let (tokens, first) = (draft.tokens, Run::single(variant.run.start));
    let Some(name) = variant.name else {
        return draft.fail(
            first,
            "expected an event's name",
            "write `events { Start, Hit(u32) }`",
        );
    };
    if let Some(at) = variant
        .run
        .indices()
        .find(|&at| tokens.text(at) == "#" && tokens.text(at + 2) == "cfg")
    {
        attributes::refuse_cfg(draft, Run::new(at, tokens[at + 1].last + 1));
    }
    let mut event = events::bare(draft.name(name));
    if let Some(fields) = variant.fields {
        (event.fields, event.has_more_fields) =
            draft.reported(tokens.parse(fields, "an event's fields", parse_fields))?;
        for field in &mut event.fields {
            field.ty = rust::with_constants(draft, fields, field.ty.clone());
        }
        // Without the braces, which open no block here.
        if rust::refuses_self(draft, fields.inside()) {
            return None;
        }
        if event.fields.len() > limits::FIELDS {
            return draft.fail(
                first,
                format!("this event has more than {} fields", limits::FIELDS),
                "put them in a struct",
            );
        }
    }
    match tokens.nth(variant.tail, 0) {
        "" => {}
        "=" => event.discriminant = substitute::rust_value(draft, variant.tail.skip(1)),
        found => {
            draft.error(
                Run::single(variant.tail.start),
                format!("expected `,`, found `{found}`"),
                "separate events with commas, as in an enum",
            );
            draft.skip(variant.tail);
        }
    }
    (!draft.is_parameter(name)).then_some((name, event))
}

/// `run` begins with the `:`.
fn existing(draft: &mut Draft<'_>, run: Run, is_internal: bool) {
    const HELP: &str = "write `events: crate::Input { Jump }`";
    if is_internal {
        return draft.error(
            run,
            "`internal events` are always the machine's own",
            "remove this",
        );
    }
    if run.len() == 1 {
        return draft.error(run, "expected an enum after `:`", HELP);
    }
    let ty = rust::ty(draft, run.skip(1));
    match (&ty, draft.chart.existing_events().map(spell)) {
        (_, Some(first)) if first != spell(&ty) => {
            let message = format!("the machine's events are already those of `{first}`");
            draft.error(
                run.skip(1),
                message,
                "a machine takes one enum: make them the same",
            );
        }
        (syn::Type::Path(_), _) => draft
            .chart
            .events_item
            .iter_mut()
            .for_each(|item| item.existing = Some(ty.clone())),
        _ if spell(&ty) == "()" && draft.diagnostics.errors() > 0 => {}
        _ => draft.error(run.skip(1), "expected the path of an enum", HELP),
    }
}

/// Refuses what only an enum of the machine's own can have, and what only an existing one can.
pub fn check_existing(draft: &mut Draft<'_>) {
    let (chart, existing) = (&draft.chart, draft.chart.existing_events().map(spell));
    let mut report = |span, message: String, help: &str| {
        draft
            .diagnostics
            .add(Finding::invalid(span, message).help(help), None)
    };
    for event in &chart.events {
        let (name, span) = (&event.name.text, event.name.span);
        match existing.as_ref().filter(|_| !event.is_internal) {
            Some(existing) if event.discriminant.is_some() || !event.attributes.is_empty() => {
                let message =
                    format!("`{name}` is only listed here, so it takes no Rust attribute or value");
                report(
                    span,
                    message,
                    &format!("put that on the variant of `{existing}`"),
                );
            }
            None if event.has_more_fields => {
                let message =
                    format!("`{name}` is declared here, so `..` cannot stand for more fields");
                report(
                    span,
                    message,
                    "remove it; it is for a variant of an enum that exists already",
                );
            }
            _ => {}
        }
    }
    let mut attributes = chart.events_item.iter().flat_map(|item| &item.attributes);
    if let (Some(existing), Some(attribute)) = (existing, attributes.next()) {
        let message = format!(
            "nothing is added to `{existing}`, so its `events` takes no `#[{}]`",
            attribute.path().to_token_stream()
        );
        report(
            chart
                .events
                .first()
                .map_or(chart.name.span, |event| event.name.span),
            message,
            "put it on the enum itself",
        );
    }
}

/// `#[derive(A, B)]` as `#[derive(A)]` and `#[derive(B)]`; any other attribute as it is.
fn one_derive_each(attribute: &syn::Attribute) -> Vec<syn::Attribute> {
    let list = syn::punctuated::Punctuated::<syn::Path, syn::Token![,]>::parse_terminated;
    match attribute.parse_args_with(list) {
        Ok(paths) if attribute.path().is_ident("derive") => paths
            .iter()
            .map(|path| syn::parse_quote!(#[derive(#path)]))
            .collect(),
        _ => vec![attribute.clone()],
    }
}

/// The fields, and whether `..` follows them.
fn parse_fields(input: ParseStream<'_>) -> syn::Result<(syn::Fields, bool)> {
    if !input.peek(syn::token::Brace) {
        return Ok((syn::Fields::Unnamed(input.parse()?), false));
    }
    let inside;
    let mut fields = syn::FieldsNamed {
        brace_token: syn::braced!(inside in input),
        named: syn::punctuated::Punctuated::new(),
    };
    while !inside.is_empty() && !inside.peek(syn::Token![..]) {
        fields.named.push(syn::Field::parse_named(&inside)?);
        if !inside.is_empty() {
            fields.named.push_punct(inside.parse()?);
        }
    }
    let rest: Option<syn::Token![..]> = inside.parse()?;
    Ok((syn::Fields::Named(fields), rest.is_some()))
}

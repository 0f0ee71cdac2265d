//! Declares a machine's events, and looks up their names.

use super::attributes::Owner;
use super::{Resolver, twice};
use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use statechart_chart::{Event, EventId, EventsItem, StateId, Symbol};
use statechart_source::finding::Finding;
use statechart_source::suggest;
use statechart_source::{Span, limits};
use statechart_syntax::lifetimes;
use statechart_syntax::tree::Item;
use statechart_syntax::{Run, TokenKind};

use syn::parse::{Parse, ParseStream};

type FormerNames = Vec<(String, Span)>;

impl Resolver<'_> {
    pub(super) fn declare_events(
        &mut self,
        item: &Item,
        is_internal: bool,
        lifetimes: Option<Run>,
        variants: Run,
    ) {
        let owner = if is_internal {
            Owner::Checked
        } else {
            Owner::RustItem
        };
        let attributes = self.attributes(&item.attributes, owner);
        if !is_internal {
            let lifetimes = lifetimes.map_or(Vec::new(), |run| self.event_lifetimes(run));
            self.add_events_head(attributes.docs, attributes.others, lifetimes);
        } else if let Some(run) = lifetimes {
            self.error(
                run,
                "`internal events` takes no lifetimes",
                "make these events own their payloads",
            );
        }
        for variant in self.tokens.split(variants.inside(), true) {
            let Some((token, mut event, was)) = self.variant(variant) else {
                self.lose(variant);
                continue;
            };
            let (word, span) = (self.tokens.word(token), event.name.span);
            event.is_internal = is_internal;
            let payload = self.tokens.split_attributes(variant).1.skip(1);
            if self.is_repeated("event", token, item, self.declaration_of(&event, payload)) {
                let first = self.event_named.get(word);
                self.chart
                    .references
                    .extend(first.map(|&id| (span, Symbol::Event(id))));
                continue;
            }
            if let Some(&first) = self.event_named.get(word) {
                self.report(
                    twice(span, self.chart[first].name.span, "event", word)
                        .help("remove one of them"),
                );
                continue;
            }
            if let Some(first) = self.event_labels.insert(event.label.clone(), span) {
                let finding = Finding::invalid(
                    span,
                    format!("two events have the name \"{}\"", event.label),
                );
                self.report(
                    finding
                        .label(first, "the other one")
                        .help("change the `#[name]`"),
                );
                event.label = format!("{}#{}", event.label, self.chart.events.len());
            }
            event.lints.splice(0..0, attributes.lints.iter().copied());
            let id = self.add_event(token, event);
            self.former.add(Symbol::Event(id), was);
        }
    }

    /// The first docs stand; attributes and lifetimes add up, each once.
    fn add_events_head(
        &mut self,
        docs: Vec<String>,
        attributes: Vec<syn::Attribute>,
        lifetimes: Vec<syn::LifetimeParam>,
    ) {
        let Some(head) = &mut self.chart.events_item else {
            self.chart.events_item = Some(EventsItem {
                docs,
                attributes,
                lifetimes,
                existing: None,
            });
            return;
        };
        let text = |tokens: &dyn ToTokens| tokens.to_token_stream().to_string();
        for attribute in attributes.iter().flat_map(one_derive_each) {
            if !head
                .attributes
                .iter()
                .flat_map(one_derive_each)
                .any(|known| text(&known) == text(&attribute))
            {
                head.attributes.push(attribute);
            }
        }
        for param in lifetimes {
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
    fn declaration_of(&self, event: &Event, payload: Run) -> String {
        let kind = if event.is_internal { "internal " } else { "" };
        let label = match event.label == event.name.text {
            true => String::new(),
            false => format!("#[name = {:?}] ", event.label),
        };
        let payload = self
            .tokens
            .spell(payload)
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

    fn event_lifetimes(&mut self, run: Run) -> Vec<syn::LifetimeParam> {
        let generics = self.tokens.parse(run, "lifetimes", syn::Generics::parse);
        let generics = self.reported(generics).unwrap_or_default();
        if generics.lifetimes().count() < generics.params.len() {
            self.error(
                run,
                "`events` takes only lifetimes",
                "put type parameters on the machine: `machine M<T>`",
            );
        }
        generics.lifetimes().cloned().collect()
    }

    /// The token of an event's name, the event, and the names that it had.
    fn variant(&mut self, variant: Run) -> Option<(usize, Event, FormerNames)> {
        let tokens = self.tokens;
        let (attributes, run) = tokens.split_attributes(variant);
        if run.is_empty()
            || tokens[run.start].kind != TokenKind::Word
            || tokens.text(run.start) == "_"
        {
            self.error(
                Run::single(run.start),
                "expected an event's name",
                "write `events { Start, Hit(u32) }`",
            );
            return None;
        }
        if let Some(at) = run
            .indices()
            .find(|&at| tokens.text(at) == "#" && tokens.text(at + 2) == "cfg")
        {
            self.refuse_cfg(Run::new(at, tokens[at + 1].last + 1));
        }
        let name = self.meant(run.start, "an event")?;
        let mut event = self.bare_event(name);
        let mut rest = run.skip(1);
        if matches!(tokens.nth(rest, 0), "(" | "{") {
            let fields = tokens.tree(rest.start);
            (event.fields, event.has_more_fields) =
                self.reported(tokens.parse(fields, "an event's fields", parse_fields))?;
            // A brace here opens no block, so it does not count.
            if self.refuses_self(fields.inside()) {
                return None;
            }
            if event.fields.len() > limits::FIELDS {
                let message = format!("this event has more than {} fields", limits::FIELDS);
                self.error(Run::single(run.start), message, "put them in a struct");
                return None;
            }
            rest.start = fields.end;
        }
        if tokens.nth(rest, 0) == "=" {
            event.discriminant = self.rust_value(rest.skip(1));
        } else if !rest.is_empty() {
            let message = format!("expected `,`, found `{}`", tokens.text(rest.start));
            self.error(
                Run::single(rest.start),
                message,
                "separate events with commas, as in an enum",
            );
            self.lose(rest);
        }
        let attributes = self.attributes(&attributes, Owner::Named);
        event.label = attributes.label.map_or(event.label, |(label, _)| label);
        (event.docs, event.attributes, event.lints) =
            (attributes.docs, attributes.others, attributes.lints);
        Some((name, event, attributes.settings.was))
    }

    /// Rather than just used.
    pub(super) fn is_declared(&self, event: EventId) -> bool {
        self.shared
            .contains_key(&("event", &*self.chart[event].name.text))
    }

    pub(super) fn bare_event(&self, token: usize) -> Event {
        Event {
            name: self.name(token),
            is_internal: false,
            label: self.tokens.word(token).to_owned(),
            docs: Vec::new(),
            attributes: Vec::new(),
            fields: syn::Fields::Unit,
            has_more_fields: false,
            discriminant: None,
            lints: Vec::new(),
        }
    }

    fn add_event(&mut self, token: usize, event: Event) -> EventId {
        let id = EventId::new(self.chart.events.len());
        self.event_named.insert(self.tokens.word(token), id);
        self.chart.events.push(event);
        id
    }

    /// On an error, gives the event most likely meant, whose payload still tells of types.
    pub(super) fn event(&mut self, token: usize) -> Result<EventId, Option<EventId>> {
        let token = self.meant(token, "an event").ok_or(None)?;
        let word = self.tokens.word(token);
        let id = match self.event_named.get(word) {
            Some(&id) => id,
            None if !self.lists_events => self.add_event(token, self.bare_event(token)),
            None if !self.is_news(token) => return Err(None),
            None => {
                let known = self.chart.events.iter().map(|event| &*event.name.text);
                let meant =
                    suggest::closest(word, known.clone().take(suggest::effort(self.errors)))
                        .map(|name| self.event_named[name]);
                let help = match word {
                    "enter" | "entry" => "for an entry action, write `enter do …;`",
                    "exit" => "for an exit action, write `exit do …;`",
                    _ => "add it to `events`",
                };
                self.report_if(self.unknown(token, "event", known, help));
                return Err(meant);
            }
        };
        self.chart
            .references
            .push((self.tokens[token].span, Symbol::Event(id)));
        Ok(id)
    }

    /// `done` and `error` are not events, unless written raw.
    pub(super) fn plain_event(&mut self, token: usize, verb: &str) -> Option<EventId> {
        let text = self.tokens.text(token);
        if matches!(text, "done" | "error") && !self.event_named.contains_key(text) {
            let message = format!("`{text}` cannot be {verb}");
            self.error(
                Run::single(token),
                message,
                format!("the machine raises it itself; an event of that name is `r#{text}`"),
            );
            return None;
        }
        self.event(token).ok()
    }

    pub(super) fn defer(&mut self, state: StateId, token: usize) {
        let Some(event) = self.plain_event(token, "deferred") else {
            return;
        };
        let whole = self
            .chart
            .existing_events()
            .filter(|_| !self.chart[event].is_internal);
        if whole.is_some_and(|ty| self.borrows(ty)) {
            let message = format!(
                "`{}` would be kept whole, and its enum borrows",
                self.tokens.word(token)
            );
            self.error(
                Run::single(token),
                message,
                "give the lifetime to the machine, `machine M<'a>`, and not to `events`",
            );
        } else if self.borrows(&self.chart[event].fields) {
            let message = format!(
                "`{}` borrows its payload, so it cannot be deferred",
                self.tokens.word(token)
            );
            self.error(
                Run::single(token),
                message,
                "make the event own its payload",
            );
        } else {
            self.chart[state]
                .defers
                .push((event, self.tokens[token].span));
        }
    }

    /// The type with `'_` for each lifetime of `events<…>`, unless it has a function's signature in it,
    /// where `'_` would mean any lifetime.
    pub(super) fn without_event_lifetimes(&self, ty: syn::Type) -> syn::Type {
        if self
            .chart
            .events_item
            .as_ref()
            .is_none_or(|item| item.lifetimes.is_empty())
        {
            return ty;
        }
        let tokens = ty.to_token_stream();
        if lifetimes::has_signature(tokens.clone()) {
            return ty;
        }
        syn::parse2(self.elide(tokens, &mut false)).unwrap_or(ty)
    }

    /// Whether it has a lifetime of `events<…>`, which lasts for one call.
    pub(super) fn borrows(&self, rust: &dyn ToTokens) -> bool {
        let mut found = false;
        self.elide(rust.to_token_stream(), &mut found);
        found
    }

    fn elide(&self, stream: TokenStream, found: &mut bool) -> TokenStream {
        let items = &self.chart.events_item;
        lifetimes::rename(stream, &mut |name| {
            let is_declared = items
                .iter()
                .flat_map(|item| &item.lifetimes)
                .any(|own| own.lifetime.ident == *name);
            *found |= is_declared;
            is_declared.then(|| Ident::new("_", name.span()))
        })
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

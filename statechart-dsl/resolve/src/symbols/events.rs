//! Adds events to the chart, and looks up their names.

use crate::base::diagnostics::twice;
use crate::base::draft::Draft;
use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use rustc_hash::FxHashMap;
use statechart_chart::{Chart, Event, EventId, Name, StateId, Symbol};
use statechart_source::Span;
use statechart_source::finding::{Code, Finding};
use statechart_source::suggest::are_one_slip_apart;
use statechart_syntax::{Run, lifetimes};
use std::collections::{BTreeMap, BTreeSet};
use syn::Fields;

/// In letters of a name, and in names that are alike. It keeps the search for slips quick.
const LONGEST_COMPARED: usize = 48;

#[derive(Default)]
pub struct Events<'a> {
    named: FxHashMap<&'a str, EventId>,
    labels: FxHashMap<String, Span>,
    /// All declarations are read before any use, so the declared events have the lowest ids.
    declared: usize,
    /// Whether the machine lists its events, so that any other name is a mistake.
    pub is_closed: bool,
}

/// An event with nothing but its name.
pub fn bare(name: Name) -> Event {
    Event {
        label: name.text.clone(),
        name,
        is_internal: false,
        docs: Vec::new(),
        attributes: Vec::new(),
        fields: Fields::Unit,
        has_more_fields: false,
        discriminant: None,
        lints: Vec::new(),
    }
}

impl<'a> Events<'a> {
    pub fn get(&self, word: &str) -> Option<EventId> {
        self.named.get(word).copied()
    }

    /// Whether an `events` item has it. Otherwise it is only used.
    pub fn is_declared(&self, event: EventId) -> bool {
        event.index() < self.declared
    }

    pub fn declare(
        &mut self,
        draft: &mut Draft<'a>,
        token: usize,
        mut event: Event,
    ) -> Option<EventId> {
        let (word, span) = (draft.word(token), event.name.span);
        if let Some(first) = self.get(word) {
            draft.report(
                twice(span, draft.chart[first].name.span, "event", word).help("remove one of them"),
            );
            return None;
        }
        if let Some(first) = self.labels.insert(event.label.clone(), span) {
            let finding = Finding::invalid(
                span,
                format!("two events have the name \"{}\"", event.label),
            );
            draft.report(
                finding
                    .label(first, "the other one")
                    .help("change the `#[name]`"),
            );
            event.label = format!("{}#{}", event.label, draft.chart.events.len());
        }
        self.declared += 1;
        Some(self.add(draft, token, event))
    }

    fn add(&mut self, draft: &mut Draft<'a>, token: usize, event: Event) -> EventId {
        let id = EventId::new(draft.chart.events.len());
        self.named.insert(draft.word(token), id);
        draft.chart.events.push(event);
        id
    }

    /// The error is the event most likely meant, whose payload still shows the bindings' types.
    pub fn resolve(
        &mut self,
        draft: &mut Draft<'a>,
        token: usize,
    ) -> Result<EventId, Option<EventId>> {
        let word = draft.word(token);
        let id = match self.get(word) {
            _ if draft.is_parameter(token) => return Err(None),
            Some(id) => id,
            None if !self.is_closed => self.add(draft, token, bare(draft.name(token))),
            None => {
                let mut meant = None;
                draft.unknown(token, format!("there is no event `{word}`"), |draft| {
                    let known = draft.chart.events.iter().map(|event| &*event.name.text);
                    let closest = draft.diagnostics.closest(word, known);
                    meant = closest.and_then(|name| self.get(name));
                    let help = match word {
                        "enter" | "entry" => "for an entry action, write `enter do …;`",
                        "exit" => "for an exit action, write `exit do …;`",
                        _ => "add it to `events`",
                    };
                    draft
                        .diagnostics
                        .did_you_mean(word, closest)
                        .unwrap_or(help.to_owned())
                });
                return Err(meant);
            }
        };
        draft.refer(token, Symbol::Event(id));
        Ok(id)
    }

    /// For a use other than a trigger. There, `done` and `error` are not events, unless written raw.
    pub fn resolve_plain(
        &mut self,
        draft: &mut Draft<'a>,
        token: usize,
        verb: &str,
    ) -> Option<EventId> {
        let text = draft.tokens.text(token);
        if matches!(text, "done" | "error") && self.get(text).is_none() {
            let help = format!("the machine raises it itself; an event of that name is `r#{text}`");
            return draft.fail(
                Run::single(token),
                format!("`{text}` cannot be {verb}"),
                help,
            );
        }
        self.resolve(draft, token).ok()
    }

    /// Where no list names the events, a slip makes a new one.
    pub fn warn_of_slips(&self, draft: &mut Draft<'a>) {
        let chart = &draft.chart;
        if self.declared == chart.events.len() || draft.is_standalone() {
            return;
        }
        let mut uses = vec![BTreeSet::new(); chart.events.len()];
        for &(span, symbol) in &chart.references {
            if let Symbol::Event(event) = symbol {
                uses[event.index()].insert(span);
            }
        }
        // Names that are one slip apart are alike once each has lost at most one letter.
        let mut alike: BTreeMap<String, Vec<EventId>> = BTreeMap::new();
        for event in chart
            .event_ids()
            .filter(|&event| !chart[event].name.text.ends_with(char::is_numeric))
        {
            let name = &chart[event].name.text;
            let shorter = name
                .char_indices()
                .take(LONGEST_COMPARED)
                .map(|(at, letter)| [&name[..at], &name[at + letter.len_utf8()..]].concat());
            shorter
                .chain([name.clone()])
                .for_each(|key| alike.entry(key).or_default().push(event));
        }
        let is_lone = |event: EventId| !self.is_declared(event) && uses[event.index()].len() == 1;
        let mut slips = BTreeMap::new();
        for events in alike
            .values()
            .filter(|events| events.len() <= LONGEST_COMPARED)
        {
            for (&slip, &meant) in events
                .iter()
                .flat_map(|slip| events.iter().map(move |meant| (slip, meant)))
            {
                if is_lone(slip)
                    && (meant < slip || !is_lone(meant))
                    && are_one_slip_apart(&chart[slip].name.text, &chart[meant].name.text)
                {
                    slips.insert(slip, meant);
                }
            }
        }
        for (slip, meant) in slips {
            let (slip, meant) = (&draft.chart[slip].name, &draft.chart[meant].name);
            let message = format!(
                "`{}` is used only here, and is one slip from `{}`",
                slip.text, meant.text
            );
            let warning = Finding::new(Code::MisspeltEvent, slip.span, message)
                .label(meant.span, "the other event")
                .help("mend the spelling; or if they are two events, list the machine's events: `events { … }`");
            let user = draft
                .chart
                .transitions
                .iter()
                .find(|transition| transition.span.holds(slip.span));
            let (state, lints) =
                user.map_or((StateId::ROOT, &[][..]), |user| (user.source, &user.lints));
            if let Some(warning) = draft.chart.judge(warning, state, lints) {
                draft.report(warning);
            }
        }
    }

    /// Reports that a pattern or a `raise` at `run` does not fit the fields of the event at `name`.
    pub fn report_mismatch(
        &self,
        draft: &mut Draft<'a>,
        name: usize,
        run: Run,
        message: &str,
        fields: &Fields,
    ) {
        let word = draft.word(name);
        let help = match fields {
            Fields::Unit if self.get(word).is_some_and(|event| self.is_declared(event)) => {
                format!("write `{word}` alone")
            }
            Fields::Unit if draft.diagnostics.was_skipped("events") => return,
            Fields::Unit => format!("declare its payload: `events {{ {word}(u32) }}`"),
            Fields::Unnamed(_) => format!("write `{word}({})`", vec!["…"; fields.len()].join(", ")),
            Fields::Named(_) => {
                let names: Vec<_> = fields
                    .iter()
                    .map(|field| field.ident.to_token_stream().to_string())
                    .collect();
                format!("write `{word} {{ {} }}`", names.join(", "))
            }
        };
        draft.error(run, format!("`{word}` {message}"), help);
    }
}

/// Whether `raise` or a task can make the event, which is named at `token`.
pub fn can_make(draft: &mut Draft<'_>, event: EventId, token: usize) -> bool {
    let has_more_fields = draft.chart[event].has_more_fields;
    if has_more_fields {
        let message = format!(
            "`{}` has fields that the chart does not list, so it cannot make one",
            draft.word(token)
        );
        draft.error(
            Run::single(token),
            message,
            "list them all, or use another event",
        );
    }
    !has_more_fields
}

/// The type with `'_` for each lifetime of `events<…>`, unless it has a function's signature in it,
/// where `'_` would mean any lifetime.
pub fn without_lifetimes(chart: &Chart, ty: syn::Type) -> syn::Type {
    let has_none = chart
        .events_item
        .as_ref()
        .is_none_or(|item| item.lifetimes.is_empty());
    if has_none || lifetimes::has_signature(ty.to_token_stream()) {
        return ty;
    }
    syn::parse2(elide(chart, &ty).0).unwrap_or(ty)
}

/// Whether the Rust has a lifetime of `events<…>`, which lasts for one call.
pub fn borrows(chart: &Chart, rust: &dyn ToTokens) -> bool {
    elide(chart, rust).1
}

/// Also gives whether there was any lifetime to elide.
fn elide(chart: &Chart, rust: &dyn ToTokens) -> (TokenStream, bool) {
    let mut has_any = false;
    let elided = lifetimes::rename(rust.to_token_stream(), &mut |name| {
        let mut declared = chart.events_item.iter().flat_map(|item| &item.lifetimes);
        let is_declared = declared.any(|own| own.lifetime.ident == *name);
        has_any |= is_declared;
        is_declared.then(|| Ident::new("_", name.span()))
    });
    (elided, has_any)
}

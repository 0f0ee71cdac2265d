//! Takes a fragment by itself, and gives it as the one state of a machine, with a list of what it needs from outside.
//!
//! A state outside it becomes a final one beside it. Whatever else only an `include` could explain is
//! taken for Rust, which the checker lets go either way.

use crate::base::attributes::{self, Attributes, Owner};
use crate::declare::outline::Outline;
use crate::declare::{self, labels};
use crate::fragments::include::Includer;
use crate::passes;
use crate::symbols::{Env, states};
use statechart_chart::{ActionKind, Kind, Level, Lint, Outside, StateId};
use statechart_source::finding::Code;
use statechart_syntax::TokenKind;
use statechart_syntax::tree::{
    Alternative, Assertion, Claim, Fragment, Item, ItemKind, TriggerKind,
};
use syn::{Fields, Member, Pat};

/// `None` if the fragment is past a limit on size.
pub fn fragment<'a>(
    env: &mut Env<'a>,
    includer: Includer<'a>,
    item: &'a Item,
    fragment: &'a Fragment,
) -> Option<()> {
    let (tokens, draft) = (env.draft.tokens, &mut env.draft);
    draft
        .unbound
        .extend(fragment.params.iter().map(|param| tokens.word(param.start)));
    let docs = item
        .attributes
        .iter()
        .copied()
        .filter(|run| tokens[run.start].kind == TokenKind::Doc);
    draft.chart.docs = attributes::read(draft, &Vec::from_iter(docs), Owner::Other).docs;
    // The including state may use its events, and lead out of any of its states.
    let lints = [Code::UnusedEvent, Code::DeadEnd].map(|code| Lint {
        code: Some(code),
        level: Level::Allow,
    });
    let (name, span) = (draft.name(fragment.name), draft.span(item.run));
    let root = states::push(
        draft,
        name.clone(),
        span,
        Kind::Plain,
        None,
        Attributes {
            lints: lints.into(),
            ..Attributes::default()
        },
    );
    let top = states::push(
        draft,
        name,
        span,
        Kind::Plain,
        Some(root),
        Attributes::default(),
    );
    draft.chart.outside = Some(Outside {
        state: top,
        needs: Vec::new(),
        is_partial: false,
    });

    let constants = &includer.catalog.constants;
    let outline = Outline::build(env, includer, top, &fragment.body.items)?;
    env.draft.chart[root].last_descendant = env.draft.chart[top].last_descendant;
    labels::label_states(&mut env.draft);
    declare::machine::clock(env, &outline);
    outline.for_each(env, |env, _, item| assume_clock(env, item));
    declare::constants::declare(env, constants, &outline, &[item.run]);
    declare::machine::items(env, &outline);
    outline.for_each(env, |env, _, item| assume_payloads(env, item));
    passes::states_and_behaviour(env, &outline);
    list_needs(env, top);
    Some(())
}

/// A time in ticks means that the machine has a clock.
fn assume_clock(env: &mut Env<'_>, item: &Item) {
    let (tokens, draft) = (env.draft.tokens, &mut env.draft);
    let is_ticks = |&at: &usize| {
        matches!(tokens.text(at), "ticks" | "tick") && tokens[at - 1].kind == TokenKind::Number
    };
    if draft.chart.clock.is_none()
        && item.body().is_none()
        && let Some(at) = item.run.indices().find(is_ticks)
    {
        draft.require_setting("clock", at);
        (draft.chart.clock, draft.is_clock_assumed) = (Some(1_000), true);
    }
}

/// Gives each undeclared event the fields that its patterns show.
fn assume_payloads(env: &mut Env<'_>, item: &Item) {
    let trigger = match &item.kind {
        ItemKind::Transition(transition) => transition.trigger.as_ref(),
        ItemKind::Assertion(Assertion {
            claim: Claim::On(stimulus) | Claim::Handled(stimulus),
            ..
        }) => Some(&stimulus.trigger),
        _ => None,
    };
    let Some(TriggerKind::On(alternatives)) = trigger.map(|trigger| &trigger.kind) else {
        return;
    };
    for alternative in alternatives {
        if let Alternative::Event {
            name,
            pattern: Some(brackets),
        } = *alternative
            && let Ok(event) = env.events.resolve(&mut env.draft, name)
            && !env.events.is_declared(event)
            && let Ok(payload) = env.draft.tokens.pattern(brackets, None)
        {
            widen(&mut env.draft.chart[event].fields, &payload);
        }
    }
}

fn list_needs(env: &mut Env<'_>, top: StateId) {
    let draft = &mut env.draft;
    let first = draft.chart[top]
        .children
        .first()
        .filter(|_| draft.chart[top].initial.is_none());
    if first.is_some_and(|&first| draft.chart.params(first).next().is_some()) {
        draft.depends_on_includer(top);
    }
    let raised = Vec::from_iter(
        draft
            .chart
            .actions()
            .filter_map(|action| match action.kind {
                ActionKind::Raise(event, _) => Some(event),
                _ => None,
            }),
    );
    for event in draft.chart.event_ids() {
        // The includer may raise it.
        draft.chart[event].is_internal &= raised.contains(&event);
        let name = draft.chart[event].name.clone();
        if !env.events.is_declared(event) && env.events.get(&name.text).is_some() {
            draft.require("event", name);
        }
    }
    if let Some(Outside { needs, .. }) = &mut draft.chart.outside {
        needs.sort_by_key(|need| (need.kind, need.name.text.clone()));
        needs.dedup_by_key(|need| (need.kind, need.name.text.clone()));
    }
}

fn widen(fields: &mut Fields, payload: &Pat) {
    match payload {
        Pat::TupleStruct(tuple) => {
            let shown = tuple
                .elems
                .iter()
                .filter(|part| !statechart_chart::pattern::is_rest(part));
            let types = (0..shown.count().max(fields.len())).map(|_| quote::quote!(_));
            *fields = Fields::Unnamed(syn::parse_quote!((#(#types),*)));
        }
        Pat::Struct(named) => {
            let mut names: Vec<_> = fields
                .iter()
                .filter_map(|field| field.ident.clone())
                .collect();
            for field in &named.fields {
                if let Member::Named(name) = &field.member
                    && !names.contains(name)
                {
                    names.push(name.clone());
                }
            }
            *fields = Fields::Named(syn::parse_quote!({ #(#names: _),* }));
        }
        _ => {}
    }
}

//! Names for generated code's own locals and imports that hide nothing the user wrote.
//!
//! Code in a file has no hygiene, so this does not rely on it.

use super::names::Names;
use crate::chart::{ActionKind, Chart, Guard, Init, Time, Trigger, Value, ValueKind};
use crate::lean::{Container, Gather, SortedMap, SortedSet};
use crate::naming::ident;
use crate::plan::Giver;
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};

/// A set of names, which can give one more.
#[derive(Clone, Default)]
pub struct Taken {
    names: SortedSet<String>,
    /// How often each name has been claimed, so that a thousand namesakes need not count from two.
    claims: SortedMap<String, usize>,
}

impl Taken {
    pub fn of(names: &[&str]) -> Self {
        Self {
            names: names.iter().map(|&name| name.to_owned()).gather(),
            claims: SortedMap::new(),
        }
    }

    pub fn add(&mut self, name: &Ident) {
        self.names
            .insert(name.to_string().trim_start_matches("r#").to_owned());
    }

    pub fn has(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    /// Adds every identifier among the tokens.
    pub fn add_all(&mut self, tokens: &dyn ToTokens) {
        for tree in tokens.to_token_stream() {
            match tree {
                TokenTree::Ident(name) => self.add(&name),
                TokenTree::Group(group) => self.add_all(&group.stream()),
                _ => {}
            }
        }
    }

    /// `wanted`, with a number if it is taken.
    pub fn free(&self, wanted: &str) -> Ident {
        let mut name = wanted.to_owned();
        let mut number = self.claims.get(wanted).copied().unwrap_or(0).max(2);
        while self.has(&name) {
            name = format!("{wanted}{number}");
            number += 1;
        }
        ident(&name, Span::call_site())
    }

    pub fn claim(&mut self, wanted: &str) -> Ident {
        let name = self.free(wanted);
        self.add(&name);
        *self.claims.get_or_default(wanted.to_owned()) += 1;
        name
    }
}

pub struct Scope {
    pub taken: Taken,
    pub cx: Ident,
    pub run: Ident,
    pub event: Ident,
    pub done: Ident,
    pub error: Ident,
    /// The id of the event being offered.
    pub id: Ident,
    pub machine: Ident,
    pub cell: Ident,

    pub state_id: Ident,
    pub event_id: Ident,
    pub run_type: Ident,
    pub outcome: TokenStream,
    pub step: TokenStream,
    pub some: TokenStream,
    pub none: TokenStream,
    pub ok: TokenStream,
    pub err: TokenStream,
    pub duration: TokenStream,
    pub sized: TokenStream,
    /// Makes the step of a transition that has a source, a target and an event.
    pub transition: Ident,
    pub private: Ident,
    imports: TokenStream,
}

impl Scope {
    pub fn new(chart: &Chart, names: &Names, runtime: &TokenStream) -> Self {
        let mut taken = users_names(chart);
        for (name, _) in &names.types.0 {
            taken.names.insert(name.clone());
        }
        let mut imports = TokenStream::new();
        let mut import = |module: &TokenStream, name: &str| {
            let short = Ident::new(name, Span::call_site());
            if taken.has(name) {
                return quote!(#module::#short);
            }
            imports.add(quote!(use #module::#short;));
            taken.add(&short);
            quote!(#short)
        };
        let (option, result) = (
            quote!(::core::option::Option),
            quote!(::core::result::Result),
        );
        let (outcome, step) = (import(runtime, "Outcome"), import(runtime, "Step"));
        let (some, none) = (import(&option, "Some"), import(&option, "None"));
        let (ok, err) = (import(&result, "Ok"), import(&result, "Err"));
        let duration = import(&quote!(::core::time), "Duration");
        let sized = import(&quote!(::core::marker), "Sized");
        let transition = taken.claim("transition");

        let (state_id, event_id) = (taken.claim("Id"), taken.claim("EventId"));
        let private = taken.claim("runtime");
        let (full_state_id, full_event_id) = (&names.state_id, &names.event_id);
        imports.add(quote! {
            use #runtime::__private as #private;
            type #state_id = #full_state_id;
            type #event_id = #full_event_id;

            #[inline]
            fn #transition(source: #state_id, target: #state_id, event: #event_id) -> #step<#state_id, #event_id> {
                #step::Transition { source: #some(source), target: #some(target), event: #some(event) }
            }
        });
        Self {
            cx: taken.claim("cx"),
            run: taken.claim("run"),
            event: taken.claim("event"),
            done: taken.claim("done"),
            error: taken.claim("error"),
            id: taken.claim("id"),
            machine: taken.claim("machine"),
            cell: taken.claim("cell"),
            run_type: taken.claim("Run"),
            taken,
            state_id,
            event_id,
            outcome,
            step,
            some,
            none,
            ok,
            err,
            duration,
            sized,
            transition,
            private,
            imports,
        }
    }

    pub fn imports(&self) -> TokenStream {
        self.imports.clone()
    }
}

/// Every identifier in the user's Rust that ends up beside generated code.
fn users_names(chart: &Chart) -> Taken {
    let mut taken = Taken::default();
    let mut values: Vec<&Value> = Vec::new();
    for guard in chart.guard_atoms() {
        match guard {
            Guard::Call(call) => values.add_all(&call.args),
            Guard::Block(block) => taken.add_all(&block.tokens),
            _ => {}
        }
    }
    for action in chart.actions() {
        match &action.kind {
            ActionKind::Call(call) => values.add_all(&call.args),
            ActionKind::Block(block) => taken.add_all(&block.tokens),
            ActionKind::Raise(_, payload) => values.add_all(payload),
        }
    }
    for state in chart.state_ids() {
        for datum in &chart[state].data {
            match &datum.init {
                Init::Call(call) => values.add_all(&call.args),
                Init::Value(value) => values.push(value),
                Init::Param | Init::Default => {}
            }
        }
        for (_, handed) in Giver::Initial(state).handed(chart) {
            values.add_all(handed);
        }
    }
    for transition in chart.transition_ids() {
        match chart[transition].trigger.time() {
            Some(Time::Call(call)) => values.add_all(&call.args),
            Some(Time::Value(value)) => values.push(value),
            _ => {}
        }
        for (_, handed) in Giver::Transition(transition).handed(chart) {
            values.add_all(handed);
        }
    }
    for value in values {
        match &value.kind {
            ValueKind::Rust(expr) => taken.add_all(expr),
            ValueKind::Block(block) => taken.add_all(&block.tokens),
            ValueKind::Variable(..) => {}
        }
    }

    // Blocks get the context under its own name, so generated code can use that name too.
    if let Some(context) = &chart.context {
        taken.names.remove(&context.name.text);
        taken.add_all(&context.ty);
    }
    for transition in &chart.transitions {
        if let Trigger::On(alternatives) = &transition.trigger {
            for one in alternatives {
                if let Some(pattern) = &one.pattern {
                    taken.add_all(&pattern.fields);
                }
            }
        }
    }
    for hook in &chart.hooks {
        for param in &hook.params {
            taken.names.insert(param.name.text.clone());
            taken.add_all(&param.ty);
        }
    }
    for state in &chart.states {
        for datum in &state.data {
            taken.names.insert(datum.name.text.clone());
            taken.add_all(&datum.ty);
        }
    }
    for function in &chart.functions {
        for param in &function.params {
            taken.add_all(&param.ty);
        }
    }
    for event in &chart.events {
        taken.add_all(&event.fields);
    }
    taken.add_all(&chart.error);
    taken.add_all(&chart.generics);
    taken.add_all(&chart.generics.where_clause);
    taken
}

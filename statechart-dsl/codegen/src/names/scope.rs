//! Names for generated code's own locals and imports that hide nothing the user wrote, and that
//! nothing in the user's module can change the meaning of.
//!
//! Code in a file has no hygiene, so this does not rely on it.

use crate::names::public::Names;
use crate::names::set::{NameSet, mentions};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use rustc_hash::FxHashMap;
use statechart_chart::{
    ActionKind, Block, Call, Calls, Chart, Form, Guard, Init, Source, StateId, Time, Trigger,
    Value, ValueKind,
};
use statechart_plan::{ArgumentSource, Family};
use std::cell::RefCell;
use std::collections::BTreeSet;

/// What is imported from each of `core`'s modules.
const STANDARD: &[(&str, &[&str])] = &[
    (
        "::core::prelude::v1",
        &[
            "Clone", "Default", "Err", "From", "Iterator", "None", "Ok", "Option", "Result",
            "Sized", "Some",
        ],
    ),
    (
        "::core::primitive",
        &[
            "bool", "i8", "i16", "i32", "str", "u8", "u16", "u32", "u64", "usize",
        ],
    ),
    ("::core::convert", &["TryFrom"]),
    ("::core::time", &["Duration"]),
    ("::core", &["fmt"]),
];

pub struct Scope {
    taken: NameSet,
    /// How each imported name is spelt.
    imported: FxHashMap<&'static str, TokenStream>,
    /// For each module, the names that may be used bare.
    imports: Vec<(TokenStream, Vec<&'static str>)>,
    locals: RefCell<BTreeSet<Ident>>,
    aliases: [(Ident, Ident); 2],
    state_variants: Vec<Ident>,

    pub cx: Ident,
    pub run: Ident,
    pub event: Ident,
    pub done: Ident,
    pub error: Ident,
    /// The id of the event being offered.
    pub id: Ident,
    pub cell: Ident,

    pub state_id: Ident,
    pub event_id: Ident,
    pub run_type: Ident,
    /// The enum that dispatch goes by: the events, or if some are internal, a private one of those and the rest.
    pub offered: Ident,
    /// The runtime's path.
    pub runtime: TokenStream,
    /// The runtime's hidden module.
    pub private: Ident,
    pub outcome: TokenStream,
    pub step: TokenStream,
    pub some: TokenStream,
    pub none: TokenStream,
    pub ok: TokenStream,
    pub err: TokenStream,
}

impl Scope {
    pub fn new(chart: &Chart, names: &Names, runtime: &TokenStream) -> Self {
        let mut taken = users_names(chart);
        names.types.0.keys().for_each(|name| taken.add_text(name));
        let modules = STANDARD
            .iter()
            .map(|&(path, names)| (path.parse().expect("it is a path"), names));
        let (mut imported, mut imports) = (FxHashMap::default(), Vec::new());
        for (module, wanted) in modules.chain([(
            runtime.clone(),
            &["Error", "Outcome", "StartError", "Step"][..],
        )]) {
            let is_free = |name: &&str| !taken.has(name) && !taken.has_opaque_macro;
            for &name in wanted {
                let short = format_ident!("{name}");
                imported.insert(
                    name,
                    if is_free(&name) {
                        quote!(#short)
                    } else {
                        quote!(#module::#short)
                    },
                );
            }
            imports.push((module, wanted.iter().copied().filter(is_free).collect()));
        }
        imported.keys().for_each(|name| taken.add_text(name));

        let mut claim = |name| taken.claim(&unlikely(&taken, name));
        let locals = ["cx", "run", "event", "done", "error", "id", "cell"].map(&mut claim);
        let [state_id, event_id, run_type, private, any_event] =
            ["Id", "EventId", "Run", "runtime", "AnyEvent"].map(claim);
        let offered = if chart.events.iter().any(|event| event.is_internal) {
            any_event
        } else {
            names.event.clone()
        };
        let [outcome, step, some, none, ok, err] =
            ["Outcome", "Step", "Some", "None", "Ok", "Err"].map(|name| imported[name].clone());
        let [cx, run, event, done, error, id, cell] = locals.clone();
        Self {
            taken,
            imported,
            imports,
            runtime: runtime.clone(),
            state_variants: chart
                .state_ids()
                .map(|state| names[state].id.clone())
                .collect(),
            locals: RefCell::new(locals.into()),
            aliases: [
                (state_id.clone(), names.state_id.clone()),
                (event_id.clone(), names.event_id.clone()),
            ],
            cx,
            run,
            event,
            done,
            error,
            id,
            cell,
            state_id,
            event_id,
            run_type,
            offered,
            private,
            outcome,
            step,
            some,
            none,
            ok,
            err,
        }
    }

    /// How to spell names of the standard library or the runtime.
    pub fn imported<const N: usize>(&self, names: [&str; N]) -> [&TokenStream; N] {
        names.map(|name| &self.imported[name])
    }

    /// `Some(value)`, or `None`.
    pub fn optional(&self, value: Option<impl ToTokens>) -> TokenStream {
        let some = &self.some;
        value.map_or_else(|| self.none.clone(), |value| quote!(#some(#value)))
    }

    /// `Id::Walking`
    pub fn state_id(&self, state: StateId) -> TokenStream {
        let (ty, id) = (&self.state_id, &self.state_variants[state.index()]);
        quote!(#ty::#id)
    }

    /// `Some(Id::Walking)`, or `None` for none and for the root.
    pub fn optional_state_id(&self, state: Option<StateId>) -> TokenStream {
        let named = state.filter(|&state| state != StateId::ROOT);
        self.optional(named.map(|state| self.state_id(state)))
    }

    /// The local that holds the signal being offered.
    pub fn subject(&self, family: Option<Family>) -> &Ident {
        match family {
            Some(Family::Done) => &self.done,
            Some(Family::Error) => &self.error,
            Some(Family::Event | Family::Eventless) | None => &self.event,
        }
    }

    /// A name for an item or a generic parameter.
    pub fn free(&self, wanted: &str) -> Ident {
        self.taken.free(&unlikely(&self.taken, wanted))
    }

    /// As [`Self::free`], for a name that no later one may have.
    pub fn claim(&mut self, wanted: &str) -> Ident {
        self.taken.claim(&unlikely(&self.taken, wanted))
    }

    pub fn local(&self, wanted: &str) -> Ident {
        self.as_local(self.free(wanted))
    }

    pub fn locals<const N: usize>(&self, wanted: [&str; N]) -> [Ident; N] {
        wanted.map(|name| self.local(name))
    }

    /// A public method's parameter, which `body` knows as `local`, and what must come before `body`.
    /// Rustdoc shows the name, so it is `plain` wherever that hides no item of the user's.
    pub fn parameter(
        &self,
        plain: &str,
        local: &Ident,
        body: &TokenStream,
    ) -> (TokenStream, TokenStream) {
        if !mentions(body, local) {
            return (quote!(_), TokenStream::new());
        }
        if local == plain || self.taken.may_be_item(plain) {
            return (quote!(#local), TokenStream::new());
        }
        let plain = self.as_local(format_ident!("{plain}"));
        (quote!(#plain), quote!(let #local = #plain;))
    }

    pub fn context_parameter(&self, body: &TokenStream) -> (TokenStream, TokenStream) {
        self.parameter("cx", &self.cx, body)
    }

    pub fn as_local(&self, name: Ident) -> Ident {
        self.locals.borrow_mut().insert(name.clone());
        name
    }

    /// What comes first in the constant that holds every `impl`.
    pub fn prelude(&self, is_used: &dyn Fn(&str) -> bool) -> TokenStream {
        let private = &self.private;
        let last = self.imports.len() - 1;
        let imports = self
            .imports
            .iter()
            .enumerate()
            .map(|(at, (module, names))| {
                let names = names
                    .iter()
                    .filter(|name| is_used(name))
                    .map(|name| format_ident!("{name}"));
                let mut names: Vec<TokenStream> = names.map(|name| quote!(#name)).collect();
                names.extend((at == last).then(|| quote!(__private as #private)));
                (!names.is_empty()).then(|| quote!(use #module::{#(#names),*};))
            });
        let is_named = |name: &Ident| is_used(&name.to_string());
        let aliases = self.aliases.iter().filter(|(short, _)| is_named(short));
        // A `use` would be ambiguous where the machine hides another of its name.
        let aliases = aliases.map(|(short, full)| quote!(type #short = #full;));
        let locals = self.locals.borrow();
        let locals = locals.iter().filter(|name| is_named(name));
        quote! {
            #(#imports)*
            #(#aliases)*
            #private::locals!(#(#locals),*);
        }
    }
}

/// A macro of the user's may mention any name, so beside one ours are names that nobody would pick.
fn unlikely(taken: &NameSet, name: &str) -> String {
    format!("{name}{}", if taken.has_opaque_macro { "_" } else { "" })
}

fn add_block(taken: &mut NameSet, block: &Block) {
    let is_of_chart = |word: &str| block.uses.iter().any(|(_, name)| name.text == word);
    taken.add_all_binding(&block.tokens, is_of_chart);
}

/// Every identifier in the user's Rust that ends up beside generated code.
fn users_names(chart: &Chart) -> NameSet {
    let mut taken = NameSet::default();
    let (mut values, mut calls): (Vec<&Value>, Vec<&Call>) = (Vec::new(), Vec::new());
    let mut sources = Vec::new();
    for guard in chart.guard_atoms() {
        calls.extend(guard.calls());
        match guard {
            Guard::Block(block) => {
                add_block(&mut taken, block);
                if let Form::Comparison(formula) = &block.form {
                    sources.extend(formula.operands.iter().map(|operand| &operand.source));
                }
            }
            Guard::Let(binder) => {
                taken.add_all_binding(&binder.pattern.fields[0], |_| true);
                sources.push(&binder.scrutinee);
            }
            _ => {}
        }
    }
    for action in chart.actions() {
        calls.extend(action.calls());
        sources.extend(action.operands().iter().map(|operand| &operand.source));
        match &action.kind {
            ActionKind::Block(block) => add_block(&mut taken, block),
            ActionKind::Raise(_, payload) => values.extend(payload),
            _ => {}
        }
    }
    for source in sources {
        if let Source::Value(value) = source {
            values.push(value);
        }
    }
    calls.extend(chart.tasks.iter().flat_map(|task| task.call.calls()));
    let data = || chart.states.iter().flat_map(|state| &state.data);
    for datum in data() {
        calls.extend(datum.init.calls());
        if let Init::Value(value) = &datum.init {
            values.push(value);
        }
    }
    for time in chart
        .transitions
        .iter()
        .filter_map(|transition| transition.trigger.time())
    {
        calls.extend(time.calls());
        if let Time::Value(value) = time.unbounded() {
            values.push(value);
        }
    }
    chart
        .constants
        .iter()
        .for_each(|constant| taken.add_all(&constant.name.ident()));
    let sources = chart
        .transition_ids()
        .map(ArgumentSource::Transition)
        .chain(chart.state_ids().map(ArgumentSource::Initial));
    for (_, handed) in sources.flat_map(|source| source.handed(chart)) {
        values.extend(handed);
        calls.extend(handed.calls());
    }
    values.extend(calls.into_iter().flat_map(|call| &call.args));
    for value in values {
        match &value.kind {
            ValueKind::Rust(expr) => taken.add_all(expr),
            ValueKind::Block(block) => add_block(&mut taken, block),
            ValueKind::Variable(..) | ValueKind::Field(..) => {}
        }
    }

    // Blocks get the context under its own name, so generated code can use that name too.
    if let Some(context) = &chart.context {
        taken.remove(&context.name.text);
        taken.add_all(&context.ty);
    }
    for transition in &chart.transitions {
        if let Trigger::On(alternatives) = &transition.trigger {
            alternatives
                .iter()
                .filter_map(|one| one.pattern.as_deref())
                .flat_map(|pattern| &pattern.fields)
                .for_each(|part| taken.add_all_binding(part, |_| true));
        }
    }
    let arms = chart
        .transitions
        .iter()
        .flat_map(|transition| &transition.arm);
    arms.flat_map(|arm| &arm.fields)
        .for_each(|part| taken.add_all_binding(part, |_| true));
    chart
        .vars
        .iter()
        .for_each(|var| taken.add_text(&var.name.text));
    let params = chart
        .hooks
        .iter()
        .flat_map(|hook| &hook.params)
        .map(|param| (&param.name, &param.ty));
    for (name, ty) in params.chain(data().map(|datum| (&datum.name, &datum.ty))) {
        taken.add_text(&name.text);
        taken.add_all(ty);
    }
    chart
        .functions
        .iter()
        .flat_map(|function| &function.params)
        .for_each(|param| taken.add_all(&param.ty));
    chart
        .events
        .iter()
        .for_each(|event| taken.add_all(&event.fields));
    // These stand in one list of parameters with a generated one.
    let mut of_hooks = chart.hooks.iter().flat_map(|hook| &hook.params);
    if of_hooks.any(|param| param.name.text == "cx") {
        taken.add_item("cx");
    }
    (chart.params(StateId::ROOT))
        .filter(|param| matches!(&*param.name.text, "cx" | "ids"))
        .for_each(|param| taken.add_item(&param.name.text));
    // rustc refuses a binding that is named like a variant of its type.
    let variants = (chart.states.iter().map(|state| &state.name))
        .chain(chart.events.iter().map(|event| &event.name));
    variants.for_each(|name| taken.add_item(&name.text));
    taken.add_all(&chart.error);
    taken.add_all(&chart.existing_events());
    taken.add_all(&chart.generics);
    taken.add_all(&chart.generics.where_clause);
    taken
}

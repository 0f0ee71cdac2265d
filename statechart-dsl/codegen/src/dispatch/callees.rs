//! Calls of the core's methods, and which of them have been called.

use crate::dispatch::arguments::Arguments;
use crate::names::{NameSet, Scope};
use crate::storage::Storage;
use crate::user::site::Site;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use rustc_hash::FxHashMap;
use statechart_chart::Chart;
use statechart_plan::{ArgumentSource, Ending, Input, Plan, ProcId, Verdict};
use std::cell::RefCell;

/// The core's methods that are not procedures.
const OWN_METHODS: &[&str] = &[
    "offer",
    "settle",
    "defer",
    "next_timer",
    "elapse",
    "fire_due",
    "observe",
    "begin_late",
    "poll_children",
];

/// The names of the methods that procedures become. One that nothing calls has none.
struct Methods {
    taken: NameSet,
    names: FxHashMap<ProcId, Ident>,
}

impl Methods {
    fn new() -> Self {
        Self {
            taken: NameSet::of(OWN_METHODS),
            names: FxHashMap::default(),
        }
    }

    fn name(&mut self, plan: &Plan, id: ProcId) -> Ident {
        let name = self.names.entry(id).or_insert_with(|| {
            // Two underscores in a row are not snake case.
            let words = plan[id].name.split('_').filter(|word| !word.is_empty());
            self.taken.claim(&Vec::from_iter(words).join("_"))
        });
        name.clone()
    }
}

/// Writes calls of the core's methods, and remembers which are called.
pub struct Callees<'a> {
    chart: &'a Chart,
    plan: &'a Plan,
    scope: &'a Scope,
    storage: &'a Storage<'a>,
    arguments: &'a Arguments<'a>,
    methods: RefCell<Methods>,
    defers: std::cell::Cell<bool>,
}

impl<'a> Callees<'a> {
    pub fn new(
        chart: &'a Chart,
        plan: &'a Plan,
        scope: &'a Scope,
        storage: &'a Storage<'a>,
        arguments: &'a Arguments<'a>,
    ) -> Self {
        Self {
            chart,
            plan,
            scope,
            storage,
            arguments,
            methods: RefCell::new(Methods::new()),
            defers: false.into(),
        }
    }

    /// `input` are the arguments for the procedure's `Input`.
    pub fn invoke(&self, id: ProcId, input: &[TokenStream], core: &TokenStream) -> TokenStream {
        let (name, needs) = (self.method_name(id), self.plan[id].needs);
        let own = [
            (needs.context, &self.scope.cx),
            (needs.run, &self.scope.run),
        ];
        let own = own
            .into_iter()
            .filter(|(is_needed, _)| *is_needed)
            .map(|(_, name)| quote!(#name));
        let args = input.iter().cloned().chain(own);
        let awaits = needs.awaits.then(|| quote!(.await));
        quote!(#core.#name(#(#args),*) #awaits)
    }

    pub fn call_proc(
        &self,
        proc: ProcId,
        source: Option<ArgumentSource>,
        site: &Site,
    ) -> TokenStream {
        let input: Vec<TokenStream> = match self.plan[proc].input {
            Input::Nothing => Vec::new(),
            Input::Signal(family) => vec![self.scope.subject(Some(family)).to_token_stream()],
            Input::Hook(hook) => self.chart[hook]
                .params
                .iter()
                .map(|param| param.name.ident().into_token_stream())
                .collect(),
            Input::Params(state) => (0..self.chart.params(state).count())
                .map(|at| {
                    match source
                        .map(|source| self.arguments.argument_local(source, state, at, site))
                    {
                        Some(local) if site.is_together => quote!(#local.unwrap()),
                        Some(local) => quote!(#local),
                        None => quote!(::core::unreachable!()),
                    }
                })
                .collect(),
        };
        self.invoke(proc, &input, &site.core)
    }

    pub fn drive(
        &self,
        core: &TokenStream,
        name: &TokenStream,
        input: &TokenStream,
    ) -> TokenStream {
        let (cx, run) = (
            &self.scope.cx,
            self.storage.run.shape.is_needed.then_some(&self.scope.run),
        );
        let awaits = self.storage.run.shape.awaits.then(|| quote!(.await));
        quote!(#core.#name(#input, #cx, #run) #awaits)
    }

    pub fn settled(&self, core: &TokenStream) -> TokenStream {
        let outcome = &self.scope.outcome;
        if self.storage.run.shape.settles {
            self.drive(core, &quote!(settle), &quote!(&mut 0))
        } else {
            quote!(#outcome::Ignored)
        }
    }

    pub fn verdict(&self, ending: Ending, site: &Site) -> TokenStream {
        let (outcome, core, event, run) = (
            &self.scope.outcome,
            &site.core,
            &self.scope.event,
            &self.scope.run,
        );
        match ending {
            Ending::Forward(proc) => self.call_proc(proc, None, site),
            Ending::Return(Verdict::Handled) => quote!(#outcome::Handled),
            Ending::Return(Verdict::Ignored) => quote!(#outcome::Ignored),
            Ending::Return(Verdict::Deferred) => {
                self.defers.set(true);
                quote!(#core.defer(#event, #run))
            }
        }
    }

    /// A procedure's name. Whatever asks for it counts as a caller.
    pub fn method_name(&self, id: ProcId) -> Ident {
        self.methods.borrow_mut().name(self.plan, id)
    }

    pub fn is_called(&self, id: ProcId) -> bool {
        self.methods.borrow().names.contains_key(&id)
    }

    /// Whether anything written so far defers an event.
    pub fn is_defer_called(&self) -> bool {
        self.defers.get()
    }
}

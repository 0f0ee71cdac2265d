//! The plan's procedures as methods, and calls of them.

use super::OWN_METHODS;
use crate::Writer;
use crate::lints::Mutability;
use crate::names::{Scope, Taken, mentions};
use crate::user::expressions::{Site, is_mutable_reference, mutability};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use rustc_hash::FxHashMap;
use statechart_chart::{HookId, Mention, Mentions, Variable};
use statechart_plan::{ArgumentSource, Family, Input, Needs, Plan, ProcId};
use std::collections::BTreeMap;

/// The names of the methods that procedures become. Most of a large chart's never become one.
pub struct Methods {
    taken: Taken,
    names: FxHashMap<ProcId, Ident>,
}

impl Methods {
    pub fn new() -> Self {
        Self {
            taken: Taken::of(OWN_METHODS),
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

/// All of a call but its receiver.
pub(super) fn method_call(
    name: &Ident,
    needs: Needs,
    input: &[TokenStream],
    scope: &Scope,
) -> TokenStream {
    let own = [(needs.context, &scope.cx), (needs.run, &scope.run)];
    let own = own
        .into_iter()
        .filter(|(is_needed, _)| *is_needed)
        .map(|(_, name)| name as &dyn ToTokens);
    let args = input
        .iter()
        .map(|argument| argument as &dyn ToTokens)
        .chain(own);
    let awaits = needs.awaits.then(|| quote!(.await));
    quote!(.#name(#(#args),*) #awaits)
}

impl Writer<'_> {
    /// Those that are called. `start` and the hooks are written out in their public methods.
    /// Gives the statics that they read too.
    pub fn procs(&self) -> (Option<TokenStream>, TokenStream) {
        // A procedure calls only those before it, but the table and they call each other.
        let mut written = BTreeMap::new();
        let write_called = |written: &mut BTreeMap<ProcId, TokenStream>| {
            for id in self.plan.proc_ids().rev() {
                if self.used.borrow().procs.contains(&id) {
                    written.entry(id).or_insert_with(|| self.proc(id));
                }
            }
        };
        write_called(&mut written);
        let looks_up = self.used.borrow().looks_up;
        let table = self.plan.table.as_ref().filter(|_| looks_up);
        let (statics, look_up) = table.map(|table| self.table(table)).unzip();
        write_called(&mut written);
        (statics, written.into_values().chain(look_up).collect())
    }

    fn proc(&self, id: ProcId) -> TokenStream {
        let (proc, scope) = (&self.plan[id], &self.scope);
        let mut site = Site::new(quote!(self));
        match proc.input {
            Input::Signal(family) => site.family = Some(family),
            Input::Hook(hook) => site.hook = Some(hook),
            Input::Nothing | Input::Params(_) => {}
        }
        let mut body = self.body(&proc.body, &site, proc.gives_verdict);
        if site.family == Some(Family::Event)
            && self.observes_event_id(&proc.body)
            && mentions(&body, &scope.id)
        {
            let let_id = self.let_event_id();
            body = quote!(#let_id #body);
        }

        // Only views are ever split into procedures.
        let is_view = site.hook.is_some();
        let mutability = (!is_view).then(|| quote!(mut));
        let mut params = self.input_params(proc.input, &body);
        if proc.needs.context {
            let (cx, context) = (
                self.param_name(&scope.cx, &body),
                self.context_type(is_view),
            );
            params.push(quote!(#cx: &#mutability #context));
        }
        params.extend(proc.needs.run.then(|| self.run_param(&body)));
        let params = quote!(#(, #params)*);

        let (name, outcome) = (
            self.methods.borrow_mut().name(self.plan, id),
            &scope.outcome,
        );
        let (generics, asyncness) = (
            self.method_generics(&params),
            proc.needs.awaits.then(|| quote!(async)),
        );
        let bound = self
            .context_bound()
            .filter(|_| proc.needs.context && !is_view);
        let (allow, inline) = (
            self.allow_in(&body, false),
            self.inline(proc.needs.run || proc.gives_verdict),
        );
        let output = proc.gives_verdict.then(|| quote!(-> #outcome));
        quote!(#allow #inline #asyncness fn #name #generics(&#mutability self #params) #output #bound { #body })
    }

    fn input_params(&self, input: Input, body: &TokenStream) -> Vec<TokenStream> {
        match input {
            Input::Nothing => Vec::new(),
            Input::Signal(family) => {
                let (state_id, error) = (&self.scope.state_id, &self.chart.error);
                let ty = match family {
                    Family::Done => quote!(#state_id),
                    Family::Error => quote!(#error),
                    Family::Event | Family::Eventless => self.offered_type(),
                };
                let name = self.subject(Some(family));
                if !mentions(body, name) {
                    return vec![quote!(_: #ty)];
                }
                let mutability = self.payload_mutability();
                let allow = mutability.allow();
                vec![quote!(#allow #mutability #name: #ty)]
            }
            Input::Hook(hook) => {
                self.hook_params(hook, body, |at| self.chart[hook].params[at].ty.clone())
            }
            Input::Params(state) => {
                let param = |datum: &statechart_chart::Datum| {
                    let (name, ty) = (datum.name.ident(), &datum.ty);
                    self.written_at(datum.name.span, quote!(#name: #ty))
                };
                self.chart.params(state).map(param).collect()
            }
        }
    }

    pub(super) fn payload_mutability(&self) -> Mutability {
        if self.borrows_payload_mutably {
            Mutability::Perhaps
        } else {
            Mutability::No
        }
    }

    /// A hook's parameters, for a function with this body.
    pub fn hook_params(
        &self,
        hook: HookId,
        body: &TokenStream,
        ty: impl Fn(usize) -> syn::Type,
    ) -> Vec<TokenStream> {
        let uses: Vec<Mention> = self
            .chart
            .during(hook)
            .flat_map(|list| list.mentions())
            .collect();
        let params = self.chart[hook]
            .params
            .iter()
            .enumerate()
            .map(|(at, param)| {
                let (mut name, ty) = (param.name.ident(), ty(at));
                let own = uses
                    .iter()
                    .copied()
                    .filter(|mention| mention.variable == Variable::HookParam(at));
                // A block is lent a `&mut` again, and a view's procedures each use only some.
                let mut mutability = mutability(own.clone().filter(|mention| {
                    mention.passing.is_some() && !mention.is_field || !is_mutable_reference(&ty)
                }));
                if self.chart[hook].is_view {
                    mutability = mutability.min(Mutability::Perhaps);
                }
                // A block may name it only in a format string.
                if !mentions(body, &name) && own.clone().all(|mention| mention.passing.is_some()) {
                    (name, mutability) = (format_ident!("_{}", name), Mutability::No);
                }
                let in_block = own.clone().any(|mention| mention.passing.is_none());
                let allow = crate::lints::allow([
                    ("unused_mut", mutability == Mutability::Perhaps),
                    ("unused_variables", in_block && self.chart[hook].is_view),
                ]);
                self.written_at(param.name.span, quote!(#allow #mutability #name: #ty))
            });
        params.collect()
    }

    /// An event that the chart does not list is ignored here, unseen.
    pub fn let_event_id(&self) -> TokenStream {
        let Scope {
            id,
            event_id,
            event,
            outcome,
            ok,
            ..
        } = &self.scope;
        let [from, try_from] = self.scope.imported(["From", "TryFrom"]);
        if self.chart.existing_events().is_some() {
            quote!(let #ok(#id) = <#event_id as #try_from<_>>::try_from(&#event) else { return #outcome::Ignored; };)
        } else {
            quote!(let #id = <#event_id as #from<_>>::from(&#event);)
        }
    }

    /// `input` are the arguments for the procedure's [`Input`].
    pub fn invoke(&self, id: ProcId, input: &[TokenStream], core: &TokenStream) -> TokenStream {
        if let Some(state) = self.asked_by(id) {
            return self.looking_up(&self.optional_state_id(Some(state)), core);
        }
        self.used.borrow_mut().procs.insert(id);
        let call = method_call(
            &self.methods.borrow_mut().name(self.plan, id),
            self.plan[id].needs,
            input,
            &self.scope,
        );
        quote!(#core #call)
    }

    pub fn call_proc(
        &self,
        proc: ProcId,
        giver: Option<ArgumentSource>,
        site: &Site,
    ) -> TokenStream {
        let input: Vec<TokenStream> = match self.plan[proc].input {
            Input::Nothing => Vec::new(),
            Input::Signal(family) => vec![self.subject(Some(family)).to_token_stream()],
            Input::Hook(hook) => self.chart[hook]
                .params
                .iter()
                .map(|param| param.name.ident().into_token_stream())
                .collect(),
            Input::Params(state) => (0..self.chart.params(state).count())
                .map(
                    |at| match giver.map(|giver| self.handed_local(giver, state, at, site)) {
                        Some(local) if site.is_together => quote!(#local.unwrap()),
                        Some(local) => quote!(#local),
                        None => quote!(::core::unreachable!()),
                    },
                )
                .collect(),
        };
        self.invoke(proc, &input, &site.core)
    }
}

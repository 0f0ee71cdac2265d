//! The runtime's traits for all machines, and the tasks that its driver runs.

use crate::api::Api;
use crate::api::generics::applied;
use crate::dispatch::conditions::Conditions;
use crate::dispatch::settling::Drivers;
use crate::names::{Names, Scope, param_name};
use crate::output::{Output, number};
use crate::storage::Storage;
use crate::user::expressions::UserCode;
use crate::user::site::Site;
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use statechart_chart::{Chart, StateId, TaskId};
use statechart_plan::Plan;
use syn::Generics;

/// What the head of an impl for the machine's calls has.
struct ImplHeader {
    generics: Generics,
    context: TokenStream,
    error: TokenStream,
}

/// Pairs of pairs, so that rustc need not recurse once for each.
fn balanced(parts: &[TokenStream]) -> TokenStream {
    if let [only] = parts {
        return only.clone();
    }
    let (first, second) = parts.split_at(parts.len() / 2);
    let (first, second) = (balanced(first), balanced(second));
    quote!((#first, #second))
}

/// Behind a method's `&mut`, a `dyn Trait` may borrow. Anywhere else it must say so.
fn with_object_lifetime(ty: &syn::Type) -> syn::Type {
    let bare = match syn::parse2(quote!(#ty)) {
        Ok(syn::Type::Paren(inner)) => *inner.elem,
        parsed => parsed.unwrap_or_else(|_| ty.clone()),
    };
    match bare {
        syn::Type::TraitObject(object)
            if !object
                .bounds
                .iter()
                .any(|bound| matches!(bound, syn::TypeParamBound::Lifetime(_))) =>
        {
            syn::Type::Verbatim(quote!((#object + '_)))
        }
        _ => ty.clone(),
    }
}

/// Implements the runtime's traits.
pub struct CommonTraits<'a> {
    pub chart: &'a Chart,
    pub plan: &'a Plan,
    pub names: &'a Names,
    pub scope: &'a Scope,
    pub output: &'a Output,
    pub api: &'a Api<'a>,
    pub storage: &'a Storage<'a>,
    pub user: &'a UserCode<'a>,
    pub conditions: &'a Conditions<'a>,
    pub drivers: &'a Drivers<'a>,
}

impl CommonTraits<'_> {
    pub fn common_traits(&self) -> TokenStream {
        let (
            chart,
            Scope {
                private,
                runtime,
                state_id,
                event_id,
                ..
            },
        ) = (self.chart, &self.scope);
        let (parameters, _, where_clause) = chart.generics.split_for_impl();
        let (name, machine, time) = (
            &chart.name.text,
            applied(&self.names.machine, &chart.generics),
            self.api.clock.time_type(),
        );
        let clock = self.scope.optional(chart.clock.map(number));
        let hearers = self.hearers();
        let (calls, as_child) = (self.call_traits(), self.drivers.as_child());
        quote! {
            impl #parameters #runtime::machine::Machine for #machine #where_clause {
                #private::machine!(items #time, #clock);
                #as_child
            }
            #private::machine!(impl[#parameters] #name for #machine where [#where_clause]; #state_id, #event_id; [#(#hearers),*]);
            #calls
        }
    }

    /// For each event, the states that name it, as the runtime's `Probe` has them.
    fn hearers(&self) -> impl Iterator<Item = TokenStream> {
        let chart = self.chart;
        let mut hearers: Vec<Vec<(usize, u64)>> = vec![Vec::new(); chart.events.len()];
        for (place, state) in chart.named_states().chain([StateId::ROOT]).enumerate() {
            let named = chart[state]
                .transitions
                .iter()
                .flat_map(|&id| chart[id].trigger.alternatives())
                .filter_map(|one| one.signal.event());
            for event in named.filter(|&event| !chart[event].is_internal) {
                match hearers[event.index()].last_mut() {
                    Some((first, bits)) if place - *first < 64 => *bits |= 1 << (place - *first),
                    _ => hearers[event.index()].push((place, 1)),
                }
            }
        }
        hearers.into_iter().map(|words| {
            let words = words.into_iter().map(|(first, bits)| {
                let (first, bits) = (number(first), self.output.table_number(bits));
                quote!((#first, #bits))
            });
            quote!(&[#(#words),*])
        })
    }

    /// `None` if the context is an `impl Trait`, which the head of an impl cannot name.
    fn call_traits(&self) -> Option<TokenStream> {
        let (chart, private) = (self.chart, &self.scope.private);
        if self.api.context.has_opaque_context() {
            return None;
        }
        let by_pointer = chart
            .context
            .as_ref()
            .filter(|_| !chart.is_async && chart.tasks.is_empty());
        let kind = match by_pointer {
            Some(context) => {
                let ty = with_object_lifetime(&context.ty);
                quote!([#ty])
            }
            None if chart.is_async => quote!(async),
            None => quote!(plain),
        };
        let head = self.head_of_calls(by_pointer.is_some());
        let (parameters, _, where_clause) = head.generics.split_for_impl();
        let (bounds, context, error) = (
            where_clause.map(|clause| &clause.predicates),
            &head.context,
            &head.error,
        );
        let [machine, core] =
            [&self.names.machine, &self.names.core].map(|name| applied(name, &chart.generics));
        let reply = match (self.plan.deferred_capacity, &chart.error) {
            (0, None) => quote!(of_outcome),
            (0, Some(_)) => quote!(of_result),
            _ => quote!(typed),
        };
        let driver = (!chart.tasks.is_empty()).then(|| self.scope.free("drive_with_tasks"));
        let (event, time, tasks) = (
            self.api.events.event_type(),
            self.api.clock.time_type(),
            driver.as_ref().map(|name| self.task_driver(name, &head)),
        );
        let driver = driver.iter();
        Some(quote! {
            #private::calls!(#kind impl[#parameters] <#event, #context, #error> for #machine, #core where [#bounds]; #time, #private::#reply #(, #driver)*);
            #tasks
        })
    }

    fn head_of_calls(&self, is_by_pointer: bool) -> ImplHeader {
        let (chart, mut generics) = (self.chart, self.api.events.machine_and_event_generics());
        let (any, [sized]) = (self.scope.free("Cx"), self.scope.imported(["Sized"]));
        let context = match &chart.context {
            Some(context) if !is_by_pointer => {
                let (lifetimes, ty) = self
                    .api
                    .context
                    .with_named_lifetimes(&with_object_lifetime(&context.ty));
                lifetimes
                    .into_iter()
                    .for_each(|lifetime| generics.params.insert(0, syn::parse_quote!(#lifetime)));
                ty
            }
            named => {
                let actions = named
                    .is_none()
                    .then(|| applied(&self.names.actions, &chart.generics))
                    .into_iter();
                generics
                    .params
                    .push(syn::parse_quote!(#any: #(#actions +)* ?#sized));
                quote!(#any)
            }
        };
        self.api.context.add_context_bound(&mut generics);
        let [_, error] = self.storage.run.error_parameters();
        ImplHeader {
            generics,
            context,
            error,
        }
    }

    /// Pins a place for each task's future, and runs the driver over them.
    fn task_driver(&self, name: &Ident, head: &ImplHeader) -> TokenStream {
        let (
            chart,
            runtime,
            Scope {
                private, cx, none, ..
            },
        ) = (self.chart, &self.scope.runtime, &self.scope);
        let [machine, driver, events, between, tasks] = self
            .scope
            .locals(["machine", "driver", "events", "between", "tasks"]);
        let (ImplHeader { context, error, .. }, host, mut generics) =
            (head, self.scope.free("Between"), head.generics.clone());
        let [own, core] =
            [&self.names.machine, &self.names.core].map(|name| applied(name, &chart.generics));
        generics
            .params
            .push(syn::parse_quote!(#host: #runtime::driver::Between<#own, #context>));
        let (parameters, _, where_clause) = generics.split_for_impl();
        let event = self.api.events.event_type();
        let futures: Vec<Ident> = chart
            .task_ids()
            .map(|task| self.scope.local(&format!("future_{}", task.index())))
            .collect();
        let all: Vec<_> = chart
            .task_ids()
            .zip(&futures)
            .map(|(task, future)| self.task(task, future, &own, context))
            .collect();
        let all = balanced(&all);
        let body = quote! {
            #(let #futures = ::core::pin::pin!(#none);)*
            let #tasks = #all;
            #private::drive::<#core, _, _, _>(#machine, #driver, #events, #cx, #between, #tasks).await
        };
        quote! {
            async fn #name #parameters(
                #machine: &mut #own,
                #driver: &mut #runtime::driver::Driver<impl #runtime::driver::Clock>,
                #events: impl #runtime::driver::Source<Event = #event>,
                #cx: &mut #context,
                #between: #host,
            ) -> #private::Ended<#host::Break, #event, #error> #where_clause { #body }
        }
    }

    fn task(
        &self,
        id: TaskId,
        future: &Ident,
        own: &TokenStream,
        context: &TokenStream,
    ) -> TokenStream {
        let (chart, layout, Scope { private, cx, .. }) =
            (self.chart, &self.plan.layout, &self.scope);
        let (task, machine, at) = (&chart[id], self.scope.local("machine"), number(id.index()));
        let site = Site::new(quote!(#machine.core));
        let [exists, is_active] = [
            layout.exists(chart, task.state),
            layout.active(chart, task.state),
        ]
        .map(|cond| self.conditions.cond(&cond, &site));
        let (call, fields) = (
            self.user.call(&task.call, &site),
            self.api.events.field_names(task.event),
        );
        let (lent, path) = (
            param_name(&machine, &call),
            self.api.events.event_path(task.event),
        );
        let event = self.api.events.with_fields(&path, task.event, &fields);
        let event = match (&fields[..], &chart[task.event].fields) {
            ([_], syn::Fields::Unnamed(_)) => path,
            ([only], _) => quote!(|#only| #event),
            (several, _) => quote!(|(#(#several),*)| #event),
        };
        quote! {
            #private::Task::new(
                #future,
                |#machine: &mut #own| #private::Presence { exists: #exists, is_active: #is_active, visit: &mut #machine.core.visits[#at] },
                |#lent: &mut #own, #cx: &mut #context| #call,
                #event,
            )
        }
    }
}

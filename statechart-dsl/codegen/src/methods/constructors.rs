//! `start`, and the two that start somewhere else.

use crate::api::Api;
use crate::core_value::CoreValue;
use crate::dispatch::bodies::Bodies;
use crate::dispatch::callees::Callees;
use crate::docs::{doc, errors_doc};
use crate::lints::Mutability;
use crate::names::{Names, Scope, mentions};
use crate::output::{Output, number};
use crate::storage::Storage;
use crate::trace::tracer::Tracer;
use crate::user::expressions::{UserCode, after};
use crate::user::site::Site;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use statechart_chart::{Chart, Kind, StateId};
use statechart_plan::{Anywhere, Plan, ProcId, walk};

/// What tells one constructor from another.
struct Constructor {
    about: TokenStream,
    name: TokenStream,
    entry: ProcId,
    /// A parameter before the machine's own, and what looks at it before anything is made.
    asked: Option<(TokenStream, TokenStream)>,
    output: TokenStream,
    /// Statements that settle `machine`, and then the output.
    ending: [TokenStream; 2],
}

/// Writes the methods that make a machine.
pub struct Constructors<'a> {
    pub chart: &'a Chart,
    pub plan: &'a Plan,
    pub names: &'a Names,
    pub scope: &'a Scope,
    pub output: &'a Output,
    pub api: &'a Api<'a>,
    pub storage: &'a Storage<'a>,
    pub user: &'a UserCode<'a>,
    pub tracer: &'a Tracer<'a>,
    pub core_value: &'a CoreValue<'a>,
    pub callees: &'a Callees<'a>,
    pub bodies: &'a Bodies<'a>,
}

impl Constructors<'_> {
    pub fn constructors(&self) -> TokenStream {
        let others = self.plan.entries.anywhere.iter().flat_map(|anywhere| {
            [
                (quote!(start_in), anywhere.start, "Makes the machine and enters these states, with their `enter` actions."),
                (quote!(restore_in), anywhere.restore, "Makes the machine in these states, with their data and timers but without their `enter` actions."),
            ]
            .map(|(name, entry, about)| self.start_in(name, entry, about, anywhere))
        });
        let own = [self.start()]
            .into_iter()
            .chain(others)
            .map(|constructor| self.constructor(constructor));
        own.chain([self.other_start()]).collect()
    }

    fn start(&self) -> Constructor {
        let (machine, run, [result]) = (
            self.scope.local("machine"),
            &self.scope.run,
            self.scope.imported(["Result"]),
        );
        let settling = self
            .storage
            .run
            .shape
            .settles
            .then(|| self.callees.settled(&quote!(#machine.core)))
            .into_iter();
        let settling = quote!(#(#settling;)*);
        let (about, name, output, reply) = if self.chart.error.is_some() {
            let (outcome, [error], [unkept, fault]) = (
                &self.scope.outcome,
                self.scope.imported(["Error"]),
                self.storage.run.error_parameters(),
            );
            (
                quote!(#[doc(hidden)]),
                quote!(__start),
                quote!((Self, #result<#outcome, #error<#unkept, #fault>>)),
                quote!((#machine, #run.reply(#outcome::Handled))),
            )
        } else {
            (
                self.about_start(),
                quote!(start),
                quote!(Self),
                quote!(#machine),
            )
        };
        Constructor {
            about,
            name,
            entry: self.plan.entries.start,
            asked: None,
            output,
            ending: [settling, reply],
        }
    }

    fn about_start(&self) -> TokenStream {
        let errors = errors_doc(self.chart.error.is_some(), false);
        quote! {
            /// Makes the machine and enters its initial states.
            #errors
        }
    }

    /// A parent calls `__start`, which gives it the child even if an action has failed. One of the two calls the other.
    fn other_start(&self) -> TokenStream {
        let (chart, Scope { private, .. }, [result]) =
            (self.chart, &self.scope, self.scope.imported(["Result"]));
        let (cx, _) = self
            .scope
            .context_parameter(&self.scope.cx.to_token_stream());
        let (names, types): (Vec<_>, Vec<_>) = chart
            .params(StateId::ROOT)
            .map(|param| (param.name.ident(), &param.ty))
            .unzip();
        let (asyncness, awaits) = chart
            .is_async
            .then(|| (quote!(async), quote!(.await)))
            .unzip();
        let (bound, context) = (
            self.api.context.context_bound(),
            self.api.context.context_type(false),
        );
        let params = quote!(#(#names: #types,)* #cx: &mut #context);
        match &chart.error {
            Some(error) => {
                let about = self.about_start();
                quote!(#about pub #asyncness fn start(#params) -> #result<Self, #error> #bound { #private::unless_failed(Self::__start(#(#names,)* #cx) #awaits) })
            }
            None => {
                quote!(#[doc(hidden)] pub #asyncness fn __start(#params) -> Self #bound { Self::start(#(#names,)* #cx) #awaits })
            }
        }
    }

    fn start_in(
        &self,
        name: TokenStream,
        entry: ProcId,
        about: &str,
        anywhere: &Anywhere,
    ) -> Constructor {
        let (
            chart,
            Scope {
                run,
                private,
                state_id,
                ok,
                ..
            },
        ) = (self.chart, &self.scope);
        let [machine, ids, outcome] = self.scope.locals(["machine", "ids", "outcome"]);
        let [result, start_error] = self.scope.imported(["Result", "StartError"]);
        let of_kind = |kind| {
            chart
                .named_states()
                .filter(move |&state| chart[state].kind == kind)
                .map(|state| self.scope.state_id(state))
        };
        let (parallels, choices) = (of_kind(Kind::Parallel), of_kind(Kind::Choice));
        let unhanded = anywhere
            .unhanded
            .iter()
            .map(|&state| self.scope.state_id(state));
        let inside = anywhere
            .unhanded_inside
            .iter()
            .filter(|(outer, _)| *outer != StateId::ROOT)
            .map(|&(outer, inner)| {
                let (outer, inner) = (self.scope.state_id(outer), self.scope.state_id(inner));
                quote!((#outer, #inner))
            });
        let places = number(chart.named_states().count() + 1);
        let ways = quote! {
            #private::Starts::<#state_id> {
                parallels: &[#(#parallels),*],
                choices: &[#(#choices),*],
                unhanded: &[#(#unhanded),*],
                unhanded_inside: &[#(#inside),*],
            }.ways::<_, #places>(#ids)?
        };
        let [_, error] = self.storage.run.error_parameters();
        let made = if chart.error.is_some() {
            quote!(#run.started(#machine))
        } else {
            quote!(#ok(#machine))
        };
        let (settled, public_id) = (
            self.callees.settled(&quote!(#machine.core)),
            &self.names.state_id,
        );
        let (ids, renaming) = self.scope.parameter("ids", &ids, &ways);
        let ways = after(&renaming, ways);
        Constructor {
            about: doc(&format!(
                "{about} What they leave open starts as usual.\n\n# Errors\nThe states cannot be started in, an action failed, or the machine did not settle."
            )),
            name,
            entry,
            asked: Some((quote!(#ids: &[#public_id],), ways)),
            output: quote!(#result<Self, #start_error<#error>>),
            ending: [
                quote!(let #outcome = #settled;),
                quote!(#private::started_in(#made, #outcome)),
            ],
        }
    }

    fn constructor(
        &self,
        Constructor {
            about,
            name,
            entry,
            asked,
            output,
            ending: [settling, reply],
        }: Constructor,
    ) -> TokenStream {
        let (chart, root, Scope { private, .. }) = (self.chart, StateId::ROOT, &self.scope);
        let ([machine, ways], ops) = (
            self.scope.locals(["machine", "ways"]),
            &self.plan[entry].body,
        );
        let site = Site::new(quote!(#machine.core));
        let params = chart.params(root).map(|param| {
            let (name, ty) = (param.name.ident(), &param.ty);
            self.output.written_at(param.name.span, quote!(#name: #ty))
        });
        let (lets, data) = self.user.initialise(root, &site);
        let core = after(
            &lets,
            self.core_value.new_core(
                &|cell| self.storage.cells.empty_cell(cell),
                &data,
                &quote!(#private::DeferredQueue::new()),
            ),
        );
        let (projections, entering) = (
            self.core_value.projections(),
            self.bodies.statements(ops, &site).into_token_stream(),
        );
        let is_changed =
            self.storage.run.shape.settles || walk(ops).any(|op| op.callee().is_some());
        let mutability = if is_changed {
            Mutability::Yes
        } else {
            Mutability::Perhaps
        };
        let call = if asked.is_some() {
            quote!(StartIn)
        } else {
            quote!(Start)
        };
        let (first, checked) = asked.unzip();
        let checked = checked.map(|checked| {
            if mentions(&entering, &ways) {
                quote!(let #ways = #checked;)
            } else {
                quote!(#checked;)
            }
        });
        let starting = self
            .tracer
            .traced_start(&call, &machine, quote!(#entering #settling));
        let allow_mut = mutability.allow();
        let rest = self.storage.run.with_run(quote!(#allow_mut let mut #machine = Self { core: #core, #projections }; #starting #reply));
        let body = quote!(#checked #rest);
        let (asyncness, bound, context) = (
            chart.is_async.then(|| quote!(async)),
            self.api.context.context_bound(),
            self.api.context.context_type(false),
        );
        let (cx, renaming) = self.scope.context_parameter(&body);
        let generics = self.api.events.method_generics(&output);
        quote!(#about pub #asyncness fn #name #generics(#first #(#params,)* #cx: &mut #context) -> #output #bound { #renaming #body })
    }
}

//! The type of what lasts for one call, cut down to what the plan uses.

use crate::api::Api;
use crate::names::{Scope, mentions, param_name};
use crate::output::number;
use proc_macro2::TokenStream;
use quote::quote;
use statechart_chart::Chart;
use statechart_plan::{Family, Lifespan, Op, Plan, Role, walk};

const MOST_OPS_FORCED_INLINE: usize = 400;

/// What a call has to keep track of.
pub struct RunShape {
    pub is_needed: bool,
    /// Whether anything can follow a microstep.
    pub settles: bool,
    raises_events: bool,
    raises_done: bool,
    has_route: bool,
    origins: usize,
    flags: usize,
    pub awaits: bool,
    is_small: bool,
}

impl RunShape {
    pub fn new(chart: &Chart, plan: &Plan) -> Self {
        let raises = |family| plan.settling.raises(family);
        let vars = &plan.layout.registers;
        let all_needs = || plan.procs.iter().map(|proc| proc.needs);
        Self {
            is_needed: all_needs().any(|needs| needs.run)
                || chart.error.is_some()
                || chart.is_parent()
                || plan.deferred_capacity > 0,
            settles: !plan.settling.stages.is_empty(),
            raises_events: raises(Family::Event),
            raises_done: raises(Family::Done),
            is_small: expanded_size(plan) <= MOST_OPS_FORCED_INLINE,
            has_route: vars
                .iter()
                .any(|register| register.lifespan() == Lifespan::Call && register.is_route())
                || all_needs().any(|needs| needs.from || needs.to),
            origins: vars
                .iter()
                .filter(|register| matches!(register.role, Role::Origin(_)))
                .count(),
            flags: vars
                .iter()
                .filter(|register| register.lifespan() == Lifespan::Call && register.is_flag())
                .count(),
            awaits: all_needs().any(|needs| needs.awaits) || chart.is_async && chart.is_parent(),
        }
    }
}

/// How many instructions the entries would have, with every procedure that takes the run or gives a
/// verdict written out in its callers.
fn expanded_size(plan: &Plan) -> usize {
    let mut sizes: Vec<usize> = Vec::new();
    for proc in &plan.procs {
        let size = |op: &Op| {
            let inlined = op
                .callee()
                .filter(|&callee| plan[callee].needs.run || plan[callee].gives_verdict);
            inlined.map_or(usize::from(op.observed().is_none()), |callee| {
                sizes[callee.index()]
            })
        };
        sizes.push(walk(&proc.body).map(size).fold(0, usize::saturating_add));
    }
    let families = [
        Family::Event,
        Family::Done,
        Family::Error,
        Family::Eventless,
    ];
    let entries = families
        .into_iter()
        .filter_map(|family| plan.entries.of(family));
    entries
        .map(|entry| sizes[entry.index()])
        .fold(0, usize::saturating_add)
}

/// Spells what lasts for one call.
pub struct Run<'a> {
    chart: &'a Chart,
    plan: &'a Plan,
    scope: &'a Scope,
    api: &'a Api<'a>,
    pub shape: RunShape,
}

impl<'a> Run<'a> {
    pub fn new(chart: &'a Chart, plan: &'a Plan, scope: &'a Scope, api: &'a Api<'a>) -> Self {
        Self {
            chart,
            plan,
            scope,
            api,
            shape: RunShape::new(chart, plan),
        }
    }

    /// In a small machine, whatever takes the run is always inlined. The run then lives in registers,
    /// and a raised event becomes a jump to its handler.
    pub fn inline(&self, takes_run: bool) -> TokenStream {
        self.inline_always_if(takes_run && self.shape.is_needed)
    }

    /// Only in a small machine.
    pub fn inline_always_if(&self, is_wanted: bool) -> TokenStream {
        if is_wanted && self.shape.is_small && !self.shape.awaits {
            quote!(#[cfg_attr(not(debug_assertions), inline(always))])
        } else {
            quote!(#[inline])
        }
    }

    fn or_infallible(is_used: bool, ty: TokenStream) -> TokenStream {
        if is_used {
            ty
        } else {
            quote!(::core::convert::Infallible)
        }
    }

    /// The parameters of the runtime's `Error`.
    pub fn error_parameters(&self) -> [TokenStream; 2] {
        let error = &self.chart.error;
        [
            Self::or_infallible(
                self.plan.deferred_capacity > 0,
                self.api.events.event_type(),
            ),
            Self::or_infallible(error.is_some(), quote!(#error)),
        ]
    }

    fn full_run_type(&self, event: TokenStream) -> TokenStream {
        let (private, state_id) = (&self.scope.private, &self.scope.state_id);
        let event = Self::or_infallible(self.shape.raises_events, event);
        let done = Self::or_infallible(self.shape.raises_done, quote!(#state_id));
        let [unkept, fault] = self.error_parameters();
        let route = Self::or_infallible(self.shape.has_route, quote!(#state_id));
        let sizes = [
            self.plan.raised_capacity,
            self.plan.error_capacity,
            self.shape.origins,
            self.shape.flags,
        ]
        .map(number);
        quote!(#private::Run<#event, #done, #fault, #unkept, #route, #(#sizes),*>)
    }

    fn has_run_alias(&self) -> bool {
        self.shape.is_needed
            && self.chart.generics.params.is_empty()
            && self.api.events.offered_generics().params.is_empty()
    }

    pub fn run_alias(&self, impls: &[TokenStream]) -> Option<TokenStream> {
        let (alias, ty) = (
            &self.scope.run_type,
            self.full_run_type(self.api.events.offered_type()),
        );
        let is_used = self.has_run_alias() && impls.iter().any(|code| mentions(code, alias));
        is_used.then(|| quote!(type #alias = #ty;))
    }

    fn run_type(&self) -> TokenStream {
        let alias = &self.scope.run_type;
        if self.has_run_alias() {
            quote!(#alias)
        } else {
            self.full_run_type(self.api.events.offered_type())
        }
    }

    /// The run, as a parameter of a function with this body.
    pub fn run_param(&self, body: &TokenStream) -> TokenStream {
        let (run, ty) = (param_name(&self.scope.run, body), self.run_type());
        quote!(#run: &mut #ty)
    }

    /// The statements, after one that makes the run if they use it.
    pub fn with_run(&self, body: TokenStream) -> TokenStream {
        let run = &self.scope.run;
        if !self.shape.is_needed || !mentions(&body, run) {
            return body;
        }
        let ty = self.api.events.with_elided_event_lifetimes(self.run_type());
        quote!(let #run = &mut <#ty>::new(); #body)
    }

    /// A panic could leave data half made, and a dropped future could leave anything.
    pub fn can_be_poisoned(&self) -> bool {
        self.chart.is_async || self.has_data()
    }

    pub fn has_data(&self) -> bool {
        self.chart.states.iter().any(|state| !state.data.is_empty())
    }

    pub fn can_fail(&self) -> bool {
        self.chart.error.is_some() || self.plan.deferred_capacity > 0
    }
}

//! The machine's public methods that only look at it.

use super::docs::{code, doc};
use super::names::shown_children;
use super::values::Site;
use super::{Writer, commas, in_turn, number, token_if};
use crate::chart::{Kind, StateId};
use crate::lean::{Container, SortedSet};
use crate::plan::{Cond, Family, Label, SlotId};
use proc_macro2::TokenStream;
use quote::quote;
use syn::{ConstParam, GenericParam, LifetimeParam, TypeParam};

impl Writer<'_> {
    pub(super) fn queries(&self) -> TokenStream {
        let (chart, layout, site) = (self.chart, &self.plan.layout, Site::new(quote!(self.core)));
        let (state_id, root) = (&self.names.state_id, &self.names[StateId::ROOT].shape);
        let state = self.region_value(StateId::ROOT, &site.core);
        let is_in = self.by_state(&quote!(false), &|state| {
            self.unless_false(&layout.shown(chart, state), &site)
        });
        let is_suspended = self.by_state(&quote!(false), &|state| {
            self.unless_false(&layout.suspended(chart, state), &site)
        });
        let is_done = self.cond(&layout.ended(chart), &site);
        let is_poisoned = if self.can_be_poisoned() {
            quote!(self.core.is_poisoned)
        } else {
            quote!(false)
        };
        let mut leaves = Vec::new();
        for state in chart.named_states() {
            if chart[state].kind != Kind::Choice && self.names[state].shape.is_none() {
                leaves.push(self.state_id(state));
            }
        }
        let (leaves, captures) = (commas(&leaves), self.captures());
        let others = in_turn(&[self.can(), self.deadlines(), self.accessors_of_data()]);
        quote! {
            /// The active states, as nested enums.
            #[inline]
            #[must_use]
            pub fn state(&self) -> #root {
                #state
            }

            /// Whether a state is active. A suspended one is not.
            #[inline]
            #[must_use]
            pub fn is_in(&self, state: #state_id) -> bool {
                #is_in
            }

            /// Whether a state is in a layer that another has been pushed over.
            #[inline]
            #[must_use]
            pub fn is_suspended(&self, state: #state_id) -> bool {
                #is_suspended
            }

            /// Whether the machine has reached a final state of its own, and so has ended.
            #[inline]
            #[must_use]
            pub fn is_done(&self) -> bool {
                #is_done
            }

            /// Whether a panic or a dropped future has left the machine unable to run.
            #[inline]
            #[must_use]
            pub fn is_poisoned(&self) -> bool {
                #is_poisoned
            }

            /// The active states that have none inside them, in the order they are written.
            pub fn active(&self) -> impl ::core::iter::Iterator<Item = #state_id> + ::core::clone::Clone + use<'_ #captures> {
                let leaves: &'static [#state_id] = &[#leaves];
                leaves.iter().copied().filter(move |leaf| self.is_in(*leaf))
            }

            #others
        }
    }

    /// The machine's generics for a `use<…>`, each after a comma.
    fn captures(&self) -> TokenStream {
        let (mut lifetimes, mut others) = (TokenStream::new(), TokenStream::new());
        for param in &self.chart.generics.params {
            match param {
                GenericParam::Lifetime(LifetimeParam { lifetime, .. }) => {
                    lifetimes.add(quote!(, #lifetime))
                }
                GenericParam::Type(TypeParam { ident, .. })
                | GenericParam::Const(ConstParam { ident, .. }) => others.add(quote!(, #ident)),
            }
        }
        quote!(#lifetimes #others)
    }

    fn unless_false(&self, cond: &Cond, site: &Site) -> Option<TokenStream> {
        (!cond.is_always(false)).then(|| self.cond(cond, site))
    }

    /// A `match` on the parameter `state`.
    fn by_state(
        &self,
        otherwise: &TokenStream,
        answer: &dyn Fn(StateId) -> Option<TokenStream>,
    ) -> TokenStream {
        let (mut arms, mut rest) = (TokenStream::new(), TokenStream::new());
        for state in self.chart.named_states() {
            match answer(state) {
                Some(answer) => {
                    let id = self.state_id(state);
                    arms.add(quote!(#id => #answer,));
                }
                None if rest.is_empty() => rest = quote!(_ => #otherwise),
                None => {}
            }
        }
        if arms.is_empty() {
            otherwise.clone()
        } else {
            quote!(match state { #arms #rest })
        }
    }

    /// The value of the enum or struct of the root, a region or a layer.
    fn region_value(&self, region: StateId, core: &TokenStream) -> TokenStream {
        let var = self.plan.layout.place(region).region;
        match &self.state_values(region, core)[..] {
            [(_, only)] => quote!(#only),
            several => {
                let mut arms = TokenStream::new();
                for (values, value) in several {
                    let values = self.one_of(var, values);
                    arms.add(quote!(#values => #value,));
                }
                let read = self.read(var, core);
                quote!(match #read { #arms })
            }
        }
    }

    /// The state's own enum or struct, if it has one, for each value of its region's variable.
    fn state_values(
        &self,
        state: StateId,
        core: &TokenStream,
    ) -> Vec<(Vec<u32>, Option<TokenStream>)> {
        let (chart, layout) = (self.chart, &self.plan.layout);
        let own = |value| vec![(layout.shown_values(chart, state), value)];
        let Some(shape) = &self.names[state].shape else {
            return own(None);
        };
        let variant = |child: StateId, inner: Option<TokenStream>| {
            let member = &self.names[child].member;
            match inner {
                Some(inner) => quote!(#shape::#member(#inner)),
                None => quote!(#shape::#member),
            }
        };
        let region = |child: StateId| {
            self.names[child].shape.as_ref()?;
            Some(self.region_value(child, core))
        };
        let children = shown_children(chart, state);
        match (chart[state].kind, &children[..]) {
            (Kind::Parallel, _) | (_, []) => {
                let mut fields = Vec::new();
                for &child in &children {
                    if let Some(value) = region(child) {
                        let member = &self.names[child].member;
                        fields.push(quote!(#member: #value));
                    }
                }
                let fields = commas(&fields);
                own(Some(quote!(#shape { #fields })))
            }
            (Kind::Stack, &[layer]) => own(Some(variant(layer, region(layer)))),
            (Kind::Stack, layers) => {
                let (top, mut arms) = (layout.stacks[&state].top, TokenStream::new());
                for &layer in layers {
                    if let Some(value) = layout[top].value_of(Label::State(layer)) {
                        let (pattern, value) =
                            (self.constant(top, value), variant(layer, region(layer)));
                        arms.add(quote!(#pattern => #value,));
                    }
                }
                let read = self.read(top, core);
                own(Some(quote!(match #read { #arms })))
            }
            _ => {
                let mut all = Vec::new();
                for &child in &children {
                    for (values, inner) in self.state_values(child, core) {
                        all.push((values, Some(variant(child, inner))));
                    }
                }
                all
            }
        }
    }

    fn can(&self) -> TokenStream {
        let (event, cx, ty, context) = (
            &self.scope.event,
            &self.scope.cx,
            self.event_type(),
            self.context_type(false),
        );
        let site = Site {
            family: Some(Family::Event),
            ..Site::new(quote!(self.core))
        };
        let subject = quote!(*#event);
        let mut arms = TokenStream::new();
        for arm in &self.plan.can {
            if !arm.permit.is_always(false) && !arm.guard.is_always(false) {
                let head = self.head(arm, false, &subject, &site).tokens();
                arms.add(quote!(#head => true,));
            }
        }
        let refuse = self.can_be_poisoned().then(|| {
            quote!(if self.core.is_poisoned {
                return false;
            })
        });
        let (generics, bound) = (self.method_generics(&ty), self.context_bound());
        quote! {
            /// Whether a transition would take the event if it were sent now.
            #[must_use]
            pub fn can #generics(&self, #event: &#ty, #cx: &#context) -> bool #bound {
                #refuse
                match #subject {
                    #arms
                    _ => false,
                }
            }
        }
    }

    fn deadlines(&self) -> TokenStream {
        let (layout, site) = (&self.plan.layout, Site::new(quote!(self.core)));
        let (state_id, time, none) = (&self.names.state_id, self.time_type(), &self.scope.none);
        let refuse = (self.can_be_poisoned() && layout.live_slots > 0)
            .then(|| quote!(if self.core.is_poisoned { return #none; }));
        let next = if layout.live_slots > 0 {
            quote!(self.core.next_timer().map(|(left, _)| left))
        } else {
            none.clone()
        };
        let time_left = self.by_state(none, &|state| self.time_left(state, &site));
        quote! {
            /// How long the host may wait before it must call `advance`, if any timer is running.
            #[inline]
            #[must_use]
            pub fn next_deadline(&self) -> ::core::option::Option<#time> {
                #refuse
                #next
            }

            /// The time left on the nearest of a state's own timers. It stands still while the state is suspended.
            #[must_use]
            pub fn time_left(&self, state: #state_id) -> ::core::option::Option<#time> {
                #refuse
                #time_left
            }
        }
    }

    /// Nothing for a state without timers.
    fn time_left(&self, state: StateId, site: &Site) -> Option<TokenStream> {
        let (chart, layout, none) = (self.chart, &self.plan.layout, &self.scope.none);
        chart.timers(state).next()?;
        let (mut live, mut frozen) = (Vec::new(), Vec::new());
        for (_, timer) in layout.timers_of(chart, state) {
            live.push(timer.live);
            frozen.add_all(timer.frozen);
        }
        let if_active = self.nearest_time(&layout.active(chart, state), &live, site);
        let if_suspended = self.nearest_time(&layout.suspended(chart, state), &frozen, site);
        Some(quote!(#if_active #if_suspended { #none }))
    }

    /// `if cond { … } else`, unless there are no slots.
    fn nearest_time(&self, cond: &Cond, slots: &[SlotId], site: &Site) -> TokenStream {
        let mut times = Vec::new();
        for &slot in slots {
            let (runs, slot) = (
                self.read(self.plan.layout[slot].running, &site.core),
                number(slot.index()),
            );
            times.push(quote!(#runs.then_some(self.core.timers[#slot])));
        }
        let (cond, list) = (self.cond(cond, site), commas(&times));
        match times.len() {
            0 => TokenStream::new(),
            1 => quote!(if #cond { #list } else),
            _ => quote!(if #cond { [#list].iter().flatten().min().copied() } else),
        }
    }

    fn accessors_of_data(&self) -> TokenStream {
        let (some, none) = (&self.scope.some, &self.scope.none);
        let mut methods = TokenStream::new();
        for state in self.chart.state_ids() {
            let (Some(names), Some(ty)) = (&self.names[state].data, self.data_type(state)) else {
                continue;
            };
            for (name, is_mutable) in &[(&names.getter, false), (&names.mutable_getter, true)] {
                let mutability = token_if(*is_mutable, "mut");
                let borrows = self.borrows(
                    &SortedSet::of(state),
                    None,
                    mutability.is_some(),
                    &quote!(self.core),
                );
                let (about, output, body) = match borrows.first() {
                    None => (
                        "The machine's parameters and its own data.".to_owned(),
                        quote!(&#mutability #ty),
                        quote!(&#mutability self.core.data),
                    ),
                    Some((pattern, borrow)) => {
                        let local = self.data_local(state);
                        (
                            format!(
                                "The data of {}, while it is active or suspended.",
                                code(&self.chart[state].label)
                            ),
                            quote!(::core::option::Option<&#mutability #ty>),
                            quote!(match #borrow { #pattern => #some(#local), _ => #none }),
                        )
                    }
                };
                let about = doc(&about);
                methods.add(quote!(#about #[inline] #[must_use] pub fn #name(&#mutability self) -> #output { #body }));
            }
        }
        methods
    }
}

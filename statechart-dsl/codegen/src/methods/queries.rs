//! The machine's public methods that only look at it.

use crate::api::Api;
use crate::api::generics::parameter_names;
use crate::dispatch::arms::Arms;
use crate::dispatch::conditions::Conditions;
use crate::dispatch::settling::Drivers;
use crate::docs::{code, doc, docs};
use crate::names::{Names, Scope, shown_children};
use crate::output::{is_large, number};
use crate::storage::Storage;
use crate::tree::code::{Code, Head, Rest};
use crate::tree::test::Test;
use crate::user::site::Site;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use statechart_chart::naming::ident;
use statechart_chart::{Chart, Kind, StateId, VarId};
use statechart_plan::{Cond, Family, Label, Plan, SlotId};
use std::collections::{BTreeMap, BTreeSet};

/// With more leaves, `state()` has a `match` for each level: rustc's time for one grows with the square of its arms.
const MOST_ARMS_BY_NAME: usize = 256;

/// Writes the methods that look at a machine.
pub struct Queries<'a> {
    pub chart: &'a Chart,
    pub plan: &'a Plan,
    pub names: &'a Names,
    pub scope: &'a Scope,
    pub api: &'a Api<'a>,
    pub storage: &'a Storage<'a>,
    pub conditions: &'a Conditions<'a>,
    pub arms: &'a Arms<'a>,
    pub drivers: &'a Drivers<'a>,
}

impl Queries<'_> {
    pub fn queries(&self) -> TokenStream {
        let (chart, layout, site) = (self.chart, &self.plan.layout, Site::new(quote!(self.core)));
        let (state_id, root, [boolean]) = (
            &self.names.state_id,
            &self.names[StateId::ROOT].shape,
            self.scope.imported(["bool"]),
        );
        let is_poisoned = if self.storage.run.can_be_poisoned() {
            quote!(self.core.is_poisoned)
        } else {
            quote!(false)
        };
        let is_suspended = self.by_state(None, |state| layout.suspended(chart, state), &site);
        let queries = [
            (
                "The active states, as nested enums.",
                quote!(state),
                None,
                quote!(#root),
                self.region_value(StateId::ROOT, &site.core),
            ),
            (
                "Whether a state is active. A suspended one is not.",
                quote!(is_in),
                Some(state_id),
                boolean.clone(),
                self.is_in(&site),
            ),
            (
                "Whether a state is in a layer that another has been pushed over.",
                quote!(is_suspended),
                Some(state_id),
                boolean.clone(),
                is_suspended,
            ),
            (
                "Whether the machine has reached a final state of its own, and so has ended.",
                quote!(is_done),
                None,
                boolean.clone(),
                self.conditions.cond(&layout.ended(chart), &site),
            ),
            (
                "Whether a panic or a dropped future has left the machine unable to run.",
                quote!(is_poisoned),
                None,
                boolean.clone(),
                is_poisoned,
            ),
        ];
        let queries = queries
            .into_iter()
            .map(|(about, name, state, output, body)| {
                self.query(about, &name, state, &output, &body)
            });
        queries
            .chain([
                self.active(),
                self.can(),
                self.deadlines(),
                self.accessors_of_data(),
                self.accessors_of_vars(),
            ])
            .collect()
    }

    /// A method that takes nothing but perhaps the `state` that it is about.
    fn query(
        &self,
        about: &str,
        name: &TokenStream,
        state: Option<&Ident>,
        output: &TokenStream,
        body: &TokenStream,
    ) -> TokenStream {
        let parameter = |ty| {
            let (state, renaming) = self
                .scope
                .parameter("state", &self.scope.local("state"), body);
            (quote!(, #state: #ty), renaming)
        };
        let (param, renaming) = state.map(parameter).unzip();
        let about = doc(about);
        quote!(#about #[inline] #[must_use] pub fn #name(&self #param) -> #output { #renaming #body })
    }

    /// A large chart has a table for the states that are some leaves in a row.
    fn is_in(&self, site: &Site) -> TokenStream {
        let (chart, layout) = (self.chart, &self.plan.layout);
        let (leaf, has_table) = (layout.place(StateId::ROOT).region, is_large(chart));
        let span = |cond: &Cond| match cond {
            Cond::Is(var, values)
                if has_table
                    && *var == leaf
                    && values.windows(2).all(|pair| pair[0] + 1 == pair[1]) =>
            {
                Some([values[0], values.len() as u32])
            }
            _ => None,
        };
        let shown: Vec<Cond> = chart
            .named_states()
            .map(|state| layout.shown(chart, state))
            .collect();
        let spans: Vec<_> = shown.iter().map(span).collect();
        let otherwise = spans.iter().any(Option::is_some).then(|| {
            let (private, state, [usize]) = (
                &self.scope.private,
                self.scope.local("state"),
                self.scope.imported(["usize"]),
            );
            let (numbers, leaf) = (
                spans
                    .iter()
                    .flat_map(|span| span.unwrap_or_default())
                    .map(number),
                self.storage.registers.read(leaf, &site.core),
            );
            quote!(#private::is_within(&[#(#numbers),*], #state as #usize, #leaf as #usize))
        });
        let unless_spanned = |state: StateId| {
            let place = self.names[state].place;
            spans[place].map_or_else(|| shown[place].clone(), |_| Cond::FALSE)
        };
        self.by_state(otherwise, unless_spanned, site)
    }

    fn active(&self) -> TokenStream {
        let (chart, state_id, Scope { private, id, .. }) =
            (self.chart, &self.names.state_id, &self.scope);
        let is_leaf = |&state: &StateId| {
            chart[state].kind != Kind::Choice && self.names[state].shape.is_none()
        };
        let leaves = chart
            .named_states()
            .filter(is_leaf)
            .map(|state| self.scope.state_id(state));
        let (lifetimes, parameters) = parameter_names(&chart.generics);
        let body = if is_large(chart) {
            quote!(#private::innermost(move |#id| self.is_in(#id)))
        } else {
            quote!(#private::filter(&[#(#leaves),*], move |#id| self.is_in(#id)))
        };
        let [iterator, clone] = self.scope.imported(["Iterator", "Clone"]);
        quote! {
            /// The active states that have none inside them, in the order they are written.
            pub fn active(&self) -> impl #iterator<Item = #state_id> + #clone + use<'_ #(, #lifetimes)* #(, #parameters)*> { #body }
        }
    }

    /// A `match` on the parameter `state`. Those for which `answer` is never true are left to `otherwise`, if there is one.
    fn by_state(
        &self,
        otherwise: Option<TokenStream>,
        answer: impl Fn(StateId) -> Cond,
        site: &Site,
    ) -> TokenStream {
        let (mut always, mut never, mut cases) = (Vec::new(), Vec::new(), Vec::new());
        for state in self.chart.named_states() {
            let id = self.scope.state_id(state);
            match answer(state) {
                Cond::Always(true) => always.push(id),
                Cond::Always(false) => never.push(id),
                cond => cases.push((Head::of(id), self.conditions.cond(&cond, site))),
            }
        }
        let state = self.scope.local("state");
        if !always.is_empty() {
            let always = quote!(#(#always)|*);
            match (&cases[..], &never[..], &otherwise) {
                ([], [], _) => return quote!(true),
                ([], _, None) => return quote!(::core::matches!(#state, #always)),
                _ => cases.push((Head::of(always), quote!(true))),
            }
        }
        let pattern = match &never[..] {
            [] => None,
            [only] => Some(only.clone()),
            _ => Some(quote!(_)),
        };
        let rest = Rest {
            pattern,
            is_doubtful: false,
        };
        let otherwise = otherwise.unwrap_or_else(|| quote!(false));
        Code::choose(&quote!(#state), cases, &rest, otherwise).into_token_stream()
    }

    /// The value of the enum or struct of the root, a region or a layer.
    fn region_value(&self, region: StateId, core: &TokenStream) -> TokenStream {
        let var = self.plan.layout.place(region).region;
        match &self.state_values(region, core)[..] {
            [(_, only)] => quote!(#only),
            several => {
                let arms = several
                    .iter()
                    .map(|(values, value)| (self.storage.registers.one_of(var, values), value))
                    .map(|(values, value)| quote!(#values => #value,));
                let read = self.storage.registers.read(var, core);
                quote!(match #read { #(#arms)* })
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
            let (member, inner) = (&self.names[child].member, inner.into_iter());
            quote!(#shape::#member #((#inner))*)
        };
        let region = |child: StateId| {
            self.names[child]
                .shape
                .as_ref()
                .map(|_| self.region_value(child, core))
        };
        let children: Vec<StateId> = shown_children(chart, state).collect();
        match (chart[state].kind, &children[..]) {
            (Kind::Parallel, _) | (_, []) => {
                let fields = children
                    .iter()
                    .filter_map(|&child| Some((&self.names[child].member, region(child)?)));
                let fields = fields.map(|(member, value)| quote!(#member: #value));
                own(Some(quote!(#shape { #(#fields),* })))
            }
            (Kind::Stack, &[layer]) => own(Some(variant(layer, region(layer)))),
            (Kind::Stack, layers) => {
                let top = layout.stacks[&state].top;
                let arms = layers.iter().filter_map(|&layer| {
                    let (pattern, value) = (
                        self.storage
                            .registers
                            .constant(top, layout[top].value_of(Label::State(layer))?),
                        variant(layer, region(layer)),
                    );
                    Some(quote!(#pattern => #value,))
                });
                let read = self.storage.registers.read(top, core);
                own(Some(quote!(match #read { #(#arms)* })))
            }
            _ => {
                let inside = |&child: &StateId| {
                    self.state_values(child, core)
                        .into_iter()
                        .map(move |(values, inner)| (values, Some(variant(child, inner))))
                };
                let cases = children.iter().flat_map(inside).collect();
                let var = layout.place(state).region;
                if layout[var].labels.len() > MOST_ARMS_BY_NAME {
                    own(Some(
                        self.by_number(&self.storage.registers.read(var, core), cases),
                    ))
                } else {
                    cases
                }
            }
        }
    }

    /// A `match` on ranges of a variable's values. The last case takes whatever is left.
    fn by_number(
        &self,
        read: &TokenStream,
        cases: Vec<(Vec<u32>, Option<TokenStream>)>,
    ) -> TokenStream {
        let (last, others) = cases
            .split_last()
            .map_or((&None, &[][..]), |((_, last), others)| (last, others));
        if others.is_empty() {
            return quote!(#last);
        }
        let arms = others.iter().map(|(values, value)| {
            let runs = values.chunk_by(|a, b| a + 1 == *b).map(|run| {
                let (first, last) = (
                    number(run[0]),
                    run[1..].last().map(|&last| number(last)).into_iter(),
                );
                quote!(#first #(..=#last)*)
            });
            quote!(#(#runs)|* => #value,)
        });
        let [u32] = self.scope.imported(["u32"]);
        quote!(match #read as #u32 { #(#arms)* _ => #last })
    }

    fn can(&self) -> TokenStream {
        let (Scope { event, .. }, ty, context) = (
            &self.scope,
            self.api.events.event_type(),
            self.api.context.context_type(false),
        );
        let site = Site {
            family: Some(Family::Event),
            is_sent: true,
            ..Site::new(quote!(self.core))
        };
        let (subject, arms) = (quote!(*#event), &self.plan.can);
        let open = self.arms.open_arms(arms, false, &site);
        let heads: Vec<Head> = open
            .iter()
            .map(|arm| self.arms.head(arm, false, &subject, &site))
            .collect();
        let is_plain = heads.is_empty();
        let mut body = if !is_plain
            && !open.iter().any(|arm| self.arms.has_lost_guard(arm))
            && (heads.len() == 1
                || heads
                    .iter()
                    .all(|head| head.guard.is_none() && head.pattern.is_some()))
        {
            // Each of the user's patterns has a test of its own, where it overlaps with no other.
            let heads = heads.iter().map(ToTokens::to_token_stream).zip(&open);
            let (plain, own): (Vec<_>, Vec<_>) =
                heads.partition(|(_, arm)| arm.transition.is_none());
            let plain = plain.iter().map(|(head, _)| head);
            let plain = Some(quote!(#(#plain)|*)).filter(|pattern| !pattern.is_empty());
            let patterns: Vec<_> = plain
                .into_iter()
                .chain(own.into_iter().map(|(head, _)| head))
                .collect();
            quote!(#(::core::matches!(#subject, #patterns))||*)
        } else {
            let cases = heads.into_iter().map(|head| (head, quote!(true)));
            Code::choose(
                &subject,
                cases.collect(),
                &self.arms.signals_left(arms, false, &site),
                quote!(false),
            )
            .into_token_stream()
        };
        if self.storage.run.can_be_poisoned() && !is_plain {
            body = quote!(if self.core.is_poisoned { return false; } #body);
        }
        if self.chart.existing_events().is_some() && open.iter().any(|arm| arm.signals.is_none()) {
            let (event_id, [try_from]) = (&self.scope.event_id, self.scope.imported(["TryFrom"]));
            body = quote!(if <#event_id as #try_from<_>>::try_from(#event).is_err() { return false; } #body);
        }
        let ((event, renaming), (cx, lending)) = (
            self.scope.parameter("event", event, &body),
            self.scope.context_parameter(&body),
        );
        let (generics, bound, [boolean]) = (
            self.api.events.method_generics(&ty),
            self.api.context.context_bound(),
            self.scope.imported(["bool"]),
        );
        quote! {
            /// Whether a transition would take the event if it were sent now.
            #[must_use]
            pub fn can #generics(&self, #event: &#ty, #cx: &#context) -> #boolean #bound { #renaming #lending #body }
        }
    }

    fn deadlines(&self) -> TokenStream {
        let (chart, layout, site) = (self.chart, &self.plan.layout, Site::new(quote!(self.core)));
        let (Scope { private, none, .. }, time, [option]) = (
            &self.scope,
            self.api.clock.time_type(),
            self.scope.imported(["Option"]),
        );
        let unless_poisoned = |body: TokenStream| {
            let can_refuse = self.storage.run.can_be_poisoned() && self.drivers.fires();
            let refuse = can_refuse.then(|| quote!(if self.core.is_poisoned { return #none; }));
            quote!(#refuse #body)
        };
        let next = if layout.live_slots > 0 {
            quote!(#private::time_of(self.core.next_timer()))
        } else {
            none.clone()
        };
        let next = self.drivers.earliest(next, &quote!(next_deadline));
        let state = self.scope.local("state");
        let mut sharers: BTreeMap<(&str, Vec<SlotId>), Vec<TokenStream>> = BTreeMap::new();
        for owner in chart.named_states() {
            let timers = || layout.timers_of(chart, owner).map(|(_, timer)| timer);
            let live = (
                "is_in",
                timers().map(|timer| timer.live).collect::<Vec<_>>(),
            );
            let frozen = (
                "is_suspended",
                timers().filter_map(|timer| timer.frozen).collect(),
            );
            for place in [live, frozen]
                .into_iter()
                .filter(|(_, slots)| !slots.is_empty())
            {
                sharers
                    .entry(place)
                    .or_default()
                    .push(self.scope.state_id(owner));
            }
        }
        let cases = sharers.into_iter().map(|((question, slots), owners)| {
            let times: Vec<_> = slots
                .iter()
                .map(|&slot| self.storage.timers.time_in(slot, &site.core))
                .collect();
            let time = match &times[..] {
                [only] => only.clone(),
                several => quote!(#private::time_of(#private::nearest(&[#(#several),*]))),
            };
            let question = format_ident!("{question}");
            (
                Head {
                    guard: Some(Test::of(quote!(self.#question(#state)))),
                    ..Head::of(quote!(#(#owners)|*))
                },
                time,
            )
        });
        let (cases, pattern) = (cases.collect(), Some(quote!(_)));
        let time_left = Code::choose(
            &quote!(#state),
            cases,
            &Rest {
                pattern,
                is_doubtful: false,
            },
            none.clone(),
        );
        let output = quote!(#option<#time>);
        [
            self.query("How long the host may wait before it must call `advance`, if any timer is running.", &quote!(next_deadline), None, &output, &unless_poisoned(next)),
            self.query("The time left on the nearest of a state's own timers. It stands still while the state is suspended.", &quote!(time_left), Some(&self.names.state_id), &output, &unless_poisoned(time_left.into_token_stream())),
        ]
        .into_iter()
        .collect()
    }

    fn accessors_of_vars(&self) -> TokenStream {
        let (chart, site, [option]) = (
            self.chart,
            Site::new(quote!(self.core)),
            self.scope.imported(["Option"]),
        );
        let accessor = |id: VarId| {
            let (var, ty, value) = (
                &chart[id],
                self.storage.vars.number_type(id),
                self.storage.vars.read_number(id, &site.core),
            );
            let (name, exists) = (
                ident(&var.accessor, var.name.token),
                self.plan.layout.exists(chart, var.state),
            );
            let (output, body, lifetime) = if var.state == StateId::ROOT {
                (quote!(#ty), value, String::new())
            } else {
                let (some, none, test) = (
                    &self.scope.some,
                    &self.scope.none,
                    self.conditions.cond(&exists, &site),
                );
                let body = if exists.is_always(true) {
                    quote!(#some(#value))
                } else {
                    quote!(if #test { #some(#value) } else { #none })
                };
                (
                    quote!(#option<#ty>),
                    body,
                    format!(
                        ", while {} is active or suspended",
                        code(&chart[var.state].label)
                    ),
                )
            };
            let about = docs(
                &var.docs,
                &format!("The value of {}{lifetime}.", code(&var.text)),
            );
            quote!(#about #[inline] #[must_use] pub fn #name(&self) -> #output { #body })
        };
        chart.var_ids().map(accessor).collect()
    }

    fn accessors_of_data(&self) -> TokenStream {
        let of_state = |state: StateId| {
            let (names, ty) = (
                self.names[state].data.as_ref()?,
                self.storage.cells.data_type(state)?,
            );
            let getters = [
                (&names.getter, None),
                (&names.mutable_getter, Some(quote!(mut))),
            ];
            Some(getters.map(|(name, mutability)| {
                self.accessor_of_data(state, name, &ty, mutability.as_ref())
            }))
        };
        self.chart
            .state_ids()
            .filter_map(of_state)
            .flatten()
            .collect()
    }

    fn accessor_of_data(
        &self,
        state: StateId,
        name: &Ident,
        ty: &TokenStream,
        mutability: Option<&TokenStream>,
    ) -> TokenStream {
        let (Scope { some, none, .. }, [option]) = (&self.scope, self.scope.imported(["Option"]));
        let borrows = self.storage.cells.borrows(
            &BTreeSet::from([state]),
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
                let local = self.storage.cells.data_local(state);
                (
                    format!(
                        "The data of {}, while it is active or suspended.",
                        code(&self.chart[state].label)
                    ),
                    quote!(#option<&#mutability #ty>),
                    quote!(if let #pattern = #borrow { #some(#local) } else { #none }),
                )
            }
        };
        let about = doc(&about);
        quote!(#about #[inline] #[must_use] pub fn #name(&#mutability self) -> #output { #body })
    }
}

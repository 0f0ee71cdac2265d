//! A parent's time, shared with its children; and what any machine offers to a parent.

use crate::dispatch::settling::Drivers;
use crate::names::Scope;
use crate::output::number;
use crate::user::expressions::{at, relocated};
use crate::user::site::Site;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use statechart_chart::{Children, DatumId, Form, Guard, Kind, Mentions, Trigger, Variable};
use statechart_plan::Cond;
use std::collections::BTreeMap;

impl Drivers<'_> {
    /// What `work` writes for each `child` and `children`, with its number, under the test that its state is active.
    fn in_active_children(
        &self,
        site: &Site,
        work: impl Fn(DatumId, TokenStream) -> TokenStream,
    ) -> TokenStream {
        let guarded = self
            .chart
            .all_children()
            .enumerate()
            .map(|(at, (datum, _))| {
                let (is_active, group) = (
                    self.plan.layout.runs_children(self.chart, datum.state),
                    number(at),
                );
                let (test, work) = (
                    self.conditions.cond(&is_active, site),
                    work(datum, quote!(#group)),
                );
                if is_active.is_always(true) || work.is_empty() {
                    work
                } else {
                    quote!(if #test #work)
                }
            });
        guarded.collect()
    }

    fn for_active_children(&self, site: &Site, statements: &TokenStream) -> TokenStream {
        self.in_active_children(site, |datum, _| {
            self.user.for_each_child(datum, site, statements)
        })
    }

    /// The earliest of `own` and what the method of the trait `Machine` gives for each active child.
    pub fn earliest(&self, own: TokenStream, method: &TokenStream) -> TokenStream {
        if !self.chart.is_parent() {
            return own;
        }
        let (
            Scope {
                private, runtime, ..
            },
            left,
            site,
        ) = (
            &self.scope,
            self.scope.local("left"),
            Site::new(quote!(self.core)),
        );
        let children = self.in_active_children(&site, |datum, _| {
            self.user.with_children(datum, false, &site, |machine, members| {
                quote!(#left = #private::children::earliest::<#machine>(#left, #members, #runtime::machine::Machine::#method);)
            })
        });
        quote!(let mut #left = #own; #children #left)
    }

    pub fn begin_late(&self) -> Option<TokenStream> {
        let (runtime, [dt, child], [option], time) = (
            &self.scope.runtime,
            self.scope.locals(["dt", "child"]),
            self.scope.imported(["Option"]),
            self.api.clock.time_type(),
        );
        let children = self.for_active_children(
            &Site::new(quote!(self)),
            &quote!(#runtime::machine::Machine::__begin(#child, #dt);),
        );
        self.chart.is_wall.then(|| quote!(#[inline] fn begin_late(&mut self, #dt: #option<#time>) { self.late.begin(#dt); #children }))
    }

    /// Lets the children take their eventless transitions, and then the parent.
    pub fn poll_children(&self) -> Option<TokenStream> {
        if !self.chart.is_parent() {
            return None;
        }
        let (
            Scope {
                private,
                runtime,
                outcome,
                run,
                ..
            },
            site,
        ) = (&self.scope, Site::new(quote!(self)));
        let ([result, steps], [u32]) = (
            self.scope.locals(["outcome", "steps"]),
            self.scope.imported(["u32"]),
        );
        let children = self.in_active_children(&site, |datum, _| {
            let reply = self.user.call_child(datum, &quote!(poll), None);
            let polling = self.user.for_each_child(
                datum,
                &site,
                &quote!(#result = #private::followed_by(#result, #run.absorb(#reply));),
            );
            let machine = self
                .chart
                .datum(datum)
                .children
                .as_ref()
                .map(|children| &children.machine);
            quote!({ if <#machine as #runtime::machine::Machine>::__POLLS #polling })
        });
        let (steps, last) = if self.storage.run.shape.settles {
            let settle = self
                .callees
                .drive(&site.core, &quote!(settle), &quote!(#steps));
            (
                quote!(#steps),
                quote!(#private::followed_by(#result, #settle)),
            )
        } else {
            (quote!(_), quote!(#result))
        };
        let checks = self.child_checks(true);
        let body = quote!(#checks let mut #result = #outcome::Ignored; #children #last);
        let method = self.driver(&quote!(poll_children), &quote!(#steps: &mut #u32), &body);
        Some(quote!(#[inline] #method))
    }

    /// Whether an eventless guard could see that these children lag behind the parent's time.
    fn is_watched(&self, datum: DatumId) -> bool {
        let chart = self.chart;
        let eventless = chart
            .transitions
            .iter()
            .filter(|transition| matches!(transition.trigger, Trigger::Eventless));
        let is_done = |atom: &Guard| matches!(atom, Guard::Block(block) if matches!(block.form, Form::Child(_)));
        eventless
            .filter(|transition| chart[transition.source].kind != Kind::Choice)
            .flat_map(|transition| &transition.guard)
            .flat_map(Guard::atoms)
            .filter(|atom| !is_done(atom))
            .flat_map(Mentions::mentions)
            .any(|mention| mention.variable == Variable::Datum(datum))
    }

    /// The children that wait for their time while an agenda lasts. The others are given it at each step.
    fn on_agenda(&self) -> BTreeMap<DatumId, &Children> {
        let mut unwatched: BTreeMap<_, _> = self
            .chart
            .all_children()
            .filter(|&(datum, _)| !self.is_watched(datum))
            .collect();
        if !unwatched.values().any(|children| children.is_collection) {
            unwatched.clear();
        }
        unwatched
    }

    fn agenda_length(&self) -> TokenStream {
        let on_agenda = self.on_agenda();
        if on_agenda.is_empty() {
            return quote!(0);
        }
        let counts = on_agenda.values().map(|children| {
            if children.is_collection {
                children.capacity.as_ref().map(ToTokens::to_token_stream)
            } else {
                Some(quote!(1))
            }
        });
        // A length cannot be worked out from a generic parameter.
        let most = counts
            .collect::<Option<Vec<_>>>()
            .filter(|_| self.chart.generics.params.is_empty())
            .map(|counts| quote!(#(#counts)+*));
        let (private, most) = (&self.scope.private, self.scope.optional(most));
        quote!({ #private::children::agenda_length(#most) })
    }

    /// What `work` writes for a borrow of each active group that is on the agenda, or of each that is not.
    fn in_groups(
        &self,
        is_on_agenda: bool,
        is_mutable: bool,
        work: impl Fn(&syn::Path, TokenStream, TokenStream) -> TokenStream,
    ) -> TokenStream {
        let (site, on_agenda) = (Site::new(quote!(self)), self.on_agenda());
        self.in_active_children(&site, |datum, group| {
            if on_agenda.contains_key(&datum) != is_on_agenda {
                return TokenStream::new();
            }
            self.user
                .with_children(datum, is_mutable, &site, |machine, members| {
                    work(machine, group, members)
                })
        })
    }

    /// Statements for when `left` has passed.
    fn spend(&self) -> TokenStream {
        let ([dt, left], private, zero, begin_instant) = (
            self.scope.locals(["dt", "left"]),
            &self.scope.private,
            self.api.clock.amount(0),
            self.begin_instant(),
        );
        let pass = self.in_groups(
            false,
            true,
            |machine, _, members| quote!(#private::children::pass::<#machine>(#members, #left);),
        );
        let elapse = self.keeps_time().then(|| quote!(self.elapse(#left);));
        let begin_instant = self.counts_steps().then_some(begin_instant);
        quote!(if #left > #zero { #pass #elapse #dt -= #left; #begin_instant })
    }

    fn counts_steps(&self) -> bool {
        self.storage.run.shape.settles || self.plan.layout.live_slots > 0
    }

    /// Statements that fire the timers of `child`.
    fn step_child(&self, datum: DatumId) -> TokenStream {
        let (Scope { private, run, .. }, result) = (&self.scope, self.scope.local("outcome"));
        let reply = self
            .user
            .call_child(datum, &quote!(advance), Some(&self.api.clock.amount(0)));
        quote!(#result = #private::followed_by(#result, #run.absorb(#reply));)
    }

    fn must_act(&self, site: &Site) -> TokenStream {
        let run = &self.scope.run;
        match &self.plan.may_move {
            Cond::Always(false) => quote!(#run.runaway.is_some()),
            may_move => {
                let may_move = self.conditions.cond(may_move, site);
                quote!(#run.runaway.is_some() || (#may_move))
            }
        }
    }

    /// Gives the children on the agenda their turns.
    fn turns(&self, site: &Site) -> Option<TokenStream> {
        let (some, [agenda, group, left, child, is_cut_short]) = (
            &self.scope.some,
            self.scope
                .locals(["agenda", "group", "left", "child", "is_cut_short"]),
        );
        let on_agenda = self.on_agenda();
        let groups = self.chart.all_children().enumerate();
        let (mut groups, mut turns): (Vec<_>, Vec<_>) = groups
            .filter(|(_, (datum, _))| on_agenda.contains_key(datum))
            .map(|(at, (datum, _))| {
                let step = self.step_child(datum);
                let turn = self.user.with_children(datum, true, site, |machine, members| quote!(let #child = #agenda.take::<#machine>(#members); #step #agenda.put_back(#child);));
                (number(at), turn)
            })
            .unzip();
        let (_, last) = groups.pop().zip(turns.pop())?;
        let (group, turn) = if turns.is_empty() {
            (quote!(_), quote!(#last))
        } else {
            (
                quote!(#group),
                quote!(match #group { #(#groups => #turns)* _ => #last }),
            )
        };
        let (spend, must_act) = (self.spend(), self.must_act(site));
        Some(quote! {
            #agenda.sort();
            while let #some((#group, #left)) = #agenda.next_turn() {
                #spend
                #turn
                #is_cut_short = #must_act;
                if #is_cut_short { break; }
            }
        })
    }

    /// Fires the children that are due now, when all have been given the same time.
    fn sweep(&self, site: &Site) -> TokenStream {
        let (Scope { private, some, .. }, [cursor, child, is_cut_short]) = (
            &self.scope,
            self.scope.locals(["cursor", "child", "is_cut_short"]),
        );
        self.in_active_children(site, |datum, _| {
            let (step, must_act) = (self.step_child(datum), self.must_act(site));
            let stepping = self.user.with_children(datum, true, site, |machine, members| {
                quote!(let #some(#child) = #private::children::next_due::<#machine>(#members, &mut #cursor) else { break }; #step)
            });
            quote!({ let mut #cursor = 0; while !#is_cut_short { #stepping #is_cut_short = #must_act; } })
        })
    }

    /// Each round runs the children up to the parent's next timer, or until the parent has something to do.
    pub(super) fn fire_due_with_children(&self) -> TokenStream {
        let (
            Scope {
                outcome,
                some,
                private,
                run,
                ..
            },
            site,
        ) = (&self.scope, Site::new(quote!(self)));
        let [dt, steps, left, result, agenda, own, is_cut_short, runaway] = self.scope.locals([
            "dt",
            "steps",
            "left",
            "outcome",
            "agenda",
            "own",
            "is_cut_short",
            "runaway",
        ]);
        let ([u32], time, zero) = (
            self.scope.imported(["u32"]),
            self.api.clock.time_type(),
            self.api.clock.amount(0),
        );
        let end_before = self.in_groups(
            false,
            false,
            |machine, _, members| quote!(#agenda.end_before::<#machine>(#members);),
        );
        let [gather, catch_up] =
            [(quote!(gather), false), (quote!(catch_up), true)].map(|(method, is_mutable)| {
                self.in_groups(
                    true,
                    is_mutable,
                    |machine, group, members| quote!(#agenda.#method::<#machine>(#group, #members);),
                )
            });
        let (next, length) = (self.next_own(&site.core), self.agenda_length());
        let fire_own = (self.plan.layout.live_slots > 0).then(|| {
            let (slot, fire) = self.fire_slot();
            quote!(if let #some((_, #slot)) = #private::due(#next, #zero) { #fire continue; })
        });
        let (turns, spend, sweep, settle) = (
            self.turns(&site),
            self.spend(),
            self.sweep(&site),
            self.settle_or_return(),
        );
        let body = quote! {
            let mut #result = #outcome::Ignored;
            loop {
                let #own = #private::time_of(#private::due(#next, #dt));
                let mut #agenda = #private::children::Agenda::<#time, #length>::until(#own, #dt);
                let mut #is_cut_short = false;
                #end_before
                #gather
                #turns
                let #left = #agenda.close(#is_cut_short);
                #catch_up
                #spend
                if !#is_cut_short {
                    #fire_own
                    if #agenda.is_due_at_end { #sweep }
                }
                if #is_cut_short {
                    #settle
                    if let #some(#runaway) = #run.runaway { return #runaway; }
                } else if #dt == #zero {
                    return #result;
                }
            }
        };
        let steps = if self.counts_steps() {
            quote!(mut #steps)
        } else {
            quote!(_)
        };
        self.driver(
            &quote!(fire_due),
            &quote!(mut #dt: #time, #steps: #u32),
            &body,
        )
    }

    /// The hidden items of the trait `Machine`, where they differ from its defaults.
    pub fn as_child(&self) -> TokenStream {
        let (
            chart,
            Scope {
                private,
                runtime,
                none,
                ..
            },
            site,
        ) = (self.chart, &self.scope, Site::new(quote!(self.core)));
        let ([dt, child], [option, boolean], time) = (
            self.scope.locals(["dt", "child"]),
            self.scope.imported(["Option", "bool"]),
            self.api.clock.time_type(),
        );
        let flags = [
            (quote!(__IS_WALL), chart.is_wall),
            (quote!(__HAS_TASKS), !chart.tasks.is_empty()),
            (
                quote!(__POLLS),
                chart.is_parent() || self.asks_rust_eventlessly(),
            ),
        ];
        let flags = flags
            .into_iter()
            .filter(|(_, is_set)| *is_set)
            .map(|(name, _)| name);
        let unless_poisoned = |value: TokenStream| {
            self.storage
                .run
                .can_be_poisoned()
                .then(|| quote!(if self.core.is_poisoned { return #value; }))
        };
        let passing = [
            self.tracer.trace_passing(),
            self.keeps_time().then(|| quote!(self.core.elapse(#dt);)),
            chart.is_parent().then(|| {
                self.for_active_children(
                    &site,
                    &quote!(#runtime::machine::Machine::__pass(#child, #dt);),
                )
            }),
        ];
        let pass = passing.iter().any(Option::is_some).then(|| {
            let refusal = unless_poisoned(TokenStream::new());
            quote!(#[inline] fn __pass(&mut self, #dt: #time) { #refusal #(#passing)* })
        });
        let late = chart.is_wall.then(|| {
            let (refusal, own) = (unless_poisoned(quote!(#none)), self.next_own(&site.core));
            let earliest = self.earliest(quote!(#private::time_of(#own)), &quote!(__next_due));
            let unmoved = unless_poisoned(TokenStream::new());
            quote! {
                #[inline] fn __begin(&mut self, #dt: #option<#time>) { #unmoved self.core.begin_late(#dt); }
                #[inline] fn __next_due(&self) -> #option<#time> { #refusal #earliest }
                #[inline] fn __continue(&mut self) { self.core.late.go_on(); }
            }
        });
        quote!(#(const #flags: #boolean = true;)* #pass #late)
    }

    /// Any other eventless transition is taken in the call that enables it.
    fn asks_rust_eventlessly(&self) -> bool {
        let chart = self.chart;
        let mut eventless = chart.transitions.iter().filter(|transition| {
            matches!(transition.trigger, Trigger::Eventless)
                && chart[transition.source].kind != Kind::Choice
        });
        self.plan.runaways.are_possible() && self.plan.entries.eventless.is_some()
            || eventless.any(|transition| {
                let mut atoms = transition.guard.iter().flat_map(Guard::atoms);
                !transition.attempt().is_empty()
                    || atoms.any(|atom| {
                        matches!(atom, Guard::Call(_) | Guard::Block(_) | Guard::Let(_))
                    })
            })
    }

    /// Has rustc refuse a child that cannot live in this machine. As an item, that is seen by `cargo check`
    /// and comes before the errors that follow from it. But an item cannot name a generic parameter.
    pub fn child_checks(&self, is_in_method: bool) -> TokenStream {
        if is_in_method == self.chart.generics.params.is_empty() {
            return TokenStream::new();
        }
        let (clock, time, is_wall) = (
            self.scope.optional(self.chart.clock.map(number)),
            self.api.clock.time_type(),
            self.chart.is_wall,
        );
        let checks = self.chart.all_children().map(|(datum, children)| {
            let (machine, name) = (&children.machine, &self.chart.datum(datum).name);
            let private = relocated(self.scope.private.to_token_stream(), at(name));
            let check = quote_spanned!(at(name)=> #private::children::check::<#machine, #time>(#clock, #is_wall));
            let check = if is_in_method {
                quote!(const { #check };)
            } else {
                quote!(const _: () = #check;)
            };
            self.user.written_at(name.span, check)
        });
        checks.collect()
    }
}

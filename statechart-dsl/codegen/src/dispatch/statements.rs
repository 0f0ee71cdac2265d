//! Prints the plan's instructions that run straight through.

use crate::dispatch::bodies::Bodies;
use crate::names::Scope;
use crate::output::number;
use crate::tree::code::Code;
use crate::user::pieces::is_infix;
use crate::user::site::{Access, Site};
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use statechart_chart::{Action, ActionKind, Assigned, Name, Signal, VarId, VarKind};
use statechart_plan::{Held, Observation, Op};
use std::borrow::Cow;

impl Bodies<'_> {
    /// Any but those that [`Self::statements`] sees to itself.
    pub(super) fn statement(&self, op: &Op, site: &mut Cow<Site>) -> Code {
        let (core, scope) = (&site.core, &self.scope);
        let (run, err) = (&scope.run, &scope.err);
        let tokens = match op {
            Op::Declare(var) => {
                let (register, cases) = (
                    self.storage.registers.declare(*var),
                    self.arms.declare_cases(*var),
                );
                quote!(#register #cases)
            }
            Op::Set(var, value) => self.storage.registers.write(
                *var,
                &self.storage.registers.value_of(*var, *value),
                core,
            ),
            Op::Cancel(var, _) => {
                self.storage
                    .registers
                    .write(*var, &self.storage.registers.value_of(*var, 0), core)
            }
            Op::Copy { to, from } => self.storage.registers.copy(*to, *from, core),
            Op::While(cond, body) => {
                return Code::repeat(
                    self.conditions.test_of(cond, site),
                    self.statements(body, site),
                );
            }
            Op::Call(proc, source) => {
                return Code::statement(&self.callees.call_proc(*proc, *source, site));
            }
            Op::Act(action) => self.act(action, site),
            Op::Assign { var, sum, .. } => match self.storage.vars.step_by_one(*var, sum, core) {
                Some((has_room, step)) => {
                    return Code::when(has_room, step.into(), Code::default());
                }
                None => self.storage.vars.assign_sum(*var, sum, core),
            },
            Op::ResetStopwatch(stopwatch) => {
                self.storage
                    .vars
                    .write_number(*stopwatch, &self.api.clock.amount(0), core)
            }
            Op::Receive {
                var,
                action,
                failed,
                rest,
            } => self.receive(*var, action, [failed, rest], site),
            Op::Try {
                action,
                failed,
                rest,
            } => {
                let action = self.tracer.traced_action(action, site);
                let ((error, failed), rest) =
                    (self.on_failure(failed, site), self.statements(rest, site));
                return Code::when_let(quote!(#err(#error)), action, failed, rest);
            }
            Op::Raise(Signal::Event(event), payload) => {
                let field = |(value, field): (_, &syn::Field)| {
                    self.user
                        .evaluate(value, Some(&field.ty), Access::Lends, site)
                };
                let fields: Vec<TokenStream> = payload
                    .iter()
                    .zip(&self.chart[*event].fields)
                    .map(field)
                    .collect();
                let event = self.api.events.event_with(*event, &fields);
                quote!(#run.raise(#event);)
            }
            Op::Raise(Signal::Done(state), _) => {
                let state = self.scope.state_id(*state);
                quote!(#run.raise_done(#state);)
            }
            Op::Raise(Signal::Error, _) => {
                let error = self.current_error(site);
                quote!(#run.raise_error(#error);)
            }
            Op::ReportError => {
                let error = self.current_error(site);
                quote!(#run.report(#error);)
            }
            Op::Reconfigured => quote!(#run.release.rewind();),
            Op::Observe(Observation::Attempt(_)) => TokenStream::new(),
            Op::Observe(step) => {
                let (noting, observing) = (
                    self.tracer.trace_step(*step, site),
                    self.api.context.observe(&self.steps.step(*step, site)),
                );
                quote!(#noting #observing)
            }
            Op::ObservePop(transition, stack) => {
                let noting = self
                    .tracer
                    .trace_step(Observation::Take(*transition, None), site);
                let observing = self.api.context.observe(&self.steps.transition_step(
                    *transition,
                    &self.storage.registers.layer_beneath(*stack, core),
                    site,
                ));
                quote!(#noting #observing)
            }
            Op::EvaluateArguments(source) => self.arguments.evaluate_arguments(*source, site),
            Op::MoveOut(transition) => self.arguments.move_out(*transition, site),
            Op::Make(state) => self.user.make(*state, site),
            Op::Drop(cell) => {
                let ((opening, place), empty) = (
                    self.storage.cells.open_cell(*cell, core),
                    self.storage.cells.empty_cell(*cell),
                );
                quote!(#opening #place = #empty;)
            }
            Op::StartTimer(slot, transition) => self.chart[*transition]
                .trigger
                .time()
                .map(|time| {
                    self.storage.timers.write_slot(
                        *slot,
                        &self.tracer.traced_time(time, site),
                        core,
                    )
                })
                .unwrap_or_default(),
            Op::ClearTimer(slot) => self.storage.timers.clear_timer(*slot, core),
            Op::CopyTimer { to, from } => self.storage.timers.copy_timer(*to, *from, core),
            Op::Hold(Held::Started(slot) | Held::Resumed(slot)) => {
                let held = self.storage.timers.held(slot.index(), core);
                quote!(#held = true;)
            }
            Op::Hold(Held::Stopwatch(stopwatch)) => {
                let held = self.storage.held_stopwatch(*stopwatch, core);
                quote!(#held = true;)
            }
            Op::Hold(Held::Children(state)) => {
                let (runtime, child, none) = (&scope.runtime, scope.local("child"), &scope.none);
                let holding = quote!(#runtime::machine::Machine::__begin(#child, #none););
                self.chart
                    .children_of(*state)
                    .map(|(datum, _)| self.user.for_each_child(datum, site, &holding))
                    .collect()
            }
            Op::StopChildren(state) => {
                let stop = |(datum, _)| {
                    let reply = self.user.call_child(datum, &quote!(__stop), None);
                    self.user
                        .for_each_child(datum, site, &quote!(#run.absorb(#reply);))
                };
                self.chart.children_of(*state).rev().map(stop).collect()
            }
            Op::BeginVisit(task) => {
                let (at, private) = (number(task.index()), &scope.private);
                quote!(#core.visits[#at] = #private::Visit::NEW;)
            }
            Op::Bind {
                transition,
                part,
                owns,
            } => self.arms.bind(*transition, part, *owns, site.to_mut()),
            Op::Carry(transition, names) => {
                let (local, some) = (self.arms.carried_local(*transition), &scope.some);
                let names = names.iter().map(Name::ident);
                quote!(#local = #some((#(#names,)*));)
            }
            Op::Unpack(transition, names) => {
                let (some, locals) = (
                    &scope.some,
                    names
                        .iter()
                        .map(|name| self.user.bound_local(*transition, name)),
                );
                let names = names.iter().map(Name::ident);
                quote!(#(#[allow(unused_mut)] let #some(mut #names) = #locals.take() else { ::core::unreachable!() };)*)
            }
            Op::Repack(transition, names) => {
                let (some, locals) = (
                    &scope.some,
                    names
                        .iter()
                        .map(|name| self.user.bound_local(*transition, name)),
                );
                let names = names.iter().map(Name::ident);
                quote!(#(#locals = #some(#names);)*)
            }
            Op::If(..)
            | Op::Switch(..)
            | Op::Match { .. }
            | Op::Choose { .. }
            | Op::Steer { .. }
            | Op::Together(_)
            | Op::Forward(_)
            | Op::Return(_) => {
                return self.statements(std::slice::from_ref(op), site);
            }
        };
        tokens.into()
    }

    fn receive(
        &self,
        var: VarId,
        action: &Action,
        [failed, rest]: [&[Op]; 2],
        site: &Site,
    ) -> TokenStream {
        let ActionKind::Assign(_, Assigned::Formula(formula)) = &action.kind else {
            unreachable!("only a formula is received")
        };
        let (
            Scope {
                private, ok, err, ..
            },
            value,
        ) = (self.scope, self.scope.local("value"));
        let is_flag = self.chart[var].kind == VarKind::Bool;
        let (mut assigning, mut locals) = (TokenStream::new(), Vec::new());
        for (at, operand) in formula.operands.iter().enumerate() {
            let local = if at == 0 {
                value.clone()
            } else {
                self.scope.local(&format!("value_{at}"))
            };
            let given = if at == 0 && action.is_fallible {
                quote!(#value)
            } else {
                self.user.operand(operand, var, site)
            };
            let ty = operand
                .ty
                .as_ref()
                .map(|_| self.storage.vars.number_type(var));
            let given = match ty {
                Some(ty) if is_flag => quote!(#private::typed::<#ty>(#given)),
                Some(ty) => quote!(#private::exact(#private::typed::<#ty>(#given))),
                None => quote!(#private::exact(#given)),
            };
            let (given, noting) = (
                self.output.written_at(action.span, given),
                self.tracer.trace_value(var, operand, &local, site),
            );
            assigning.extend(quote!(let #local = #given; #noting));
            locals.push(quote!(#local));
        }
        let (result, ty) = (
            self.user.term(formula, &formula.term, &locals, site),
            self.storage.vars.number_type(var),
        );
        let result = match is_infix(&formula.term) {
            _ if is_flag => result,
            true => quote!((#result) as #ty),
            false => quote!(#result as #ty),
        };
        let stored = self.storage.vars.write_number(var, &result, &site.core);
        assigning.extend(if stored.is_empty() {
            quote!(_ = #result;)
        } else {
            stored
        });
        if !action.is_fallible {
            return quote!({ #assigning });
        }
        let (given, (error, failed), rest) = (
            self.tracer.traced_action(action, site),
            self.on_failure(failed, site),
            self.statements(rest, site),
        );
        quote!({
            let #value = #given;
            match #value {
                #ok(#value) => { #assigning #rest }
                #err(#error) => { #failed }
            }
        })
    }

    fn act(&self, action: &Action, site: &Site) -> TokenStream {
        let ActionKind::Call(call) = &action.kind else {
            let block = self.user.action(action, site);
            return quote!(#block;);
        };
        let discard = self.chart[call.function]
            .returns
            .as_ref()
            .map(|_| quote!(_ =));
        let (before, call) = self.user.call_parts(call, site);
        if before.is_empty() {
            quote!(#discard #call;)
        } else {
            quote!({ #before #discard #call; })
        }
    }

    /// What follows an action's failure, and the name that it expects the error under.
    fn on_failure(&self, ops: &[Op], site: &Site) -> (Ident, Code) {
        let site = Site {
            has_failed: true,
            ..site.clone()
        };
        (self.current_error(&site), self.statements(ops, &site))
    }

    /// A new failure has a name of its own, or it would pass for a use of the error being offered.
    fn current_error(&self, site: &Site) -> Ident {
        if site.has_failed {
            self.scope.local("failure")
        } else {
            self.scope.error.clone()
        }
    }
}

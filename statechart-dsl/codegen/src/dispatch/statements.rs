//! Prints the plan's instructions that run straight through.

use super::code::{Code, Test};
use crate::names::Scope;
use crate::user::expressions::{Access, Site};
use crate::{Writer, number};
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use statechart_chart::{Action, ActionKind, EventId, Name, Signal, StateId, TransitionId};
use statechart_plan::{Family, Op, Step, walk};
use std::borrow::Cow;

impl Writer<'_> {
    /// Any but those that [`Self::statements`] sees to itself.
    pub fn statement(&self, op: &Op, site: &mut Cow<Site>) -> Code {
        let (core, scope) = (&site.core, &self.scope);
        let (run, err) = (&scope.run, &scope.err);
        let tokens = match op {
            Op::Declare(var) => self.declare(*var),
            Op::Set(var, value) => self.write(*var, &self.value_of(*var, *value), core),
            Op::Cancel(var, _) => self.write(*var, &self.value_of(*var, 0), core),
            Op::Copy { to, from } => self.copy(*to, *from, core),
            Op::While(cond, body) => {
                let (cond, body) = (self.cond(cond, site), self.statements(body, site).tokens);
                quote!(while #cond { #body })
            }
            Op::Call(proc, giver) => return Code::statement(&self.call_proc(*proc, *giver, site)),
            Op::Act(action) => self.act(action, site),
            Op::Assign { var, sum, .. } => match self.step_by_one(*var, sum, core) {
                Some((has_room, step)) => {
                    return Code::when(&Test::of(has_room), step.into(), &Code::default());
                }
                None => self.assign_sum(*var, sum, core),
            },
            Op::ResetStopwatch(stopwatch) => self.write_number(*stopwatch, &self.amount(0), core),
            Op::Receive {
                var,
                action,
                failed,
                rest,
            } => {
                let (value, ty, given) = (
                    scope.local("value"),
                    self.number_type(*var),
                    self.traced_action(action, site),
                );
                let (noting, assigning) = (
                    self.trace_value(*var, action, &value, site),
                    self.assign_value(*var, &value, core),
                );
                let assigning = quote!(#noting #assigning);
                if action.is_fallible {
                    let ((error, failed), rest) =
                        (self.on_failure(failed, site), self.statements(rest, site));
                    let (failed, rest, ok) = (failed.tokens, rest.tokens, &scope.ok);
                    quote!({ let #value = #given; match #value { #ok(#value) => { #assigning #rest } #err(#error) => { #failed } } })
                } else {
                    let given = self.written_at(action.span, given);
                    quote!({ let #value: #ty = #given; #assigning })
                }
            }
            Op::Try {
                action,
                failed,
                rest,
            } => {
                let action = self.traced_action(action, site);
                let ((error, failed), rest) =
                    (self.on_failure(failed, site), self.statements(rest, site));
                return Code::when_let(&quote!(#err(#error) = #action), &failed, &rest);
            }
            Op::Raise(Signal::Event(event), payload) => {
                let field = |(value, field): (_, &syn::Field)| {
                    self.evaluate(value, Some(&field.ty), Access::Lends, site)
                };
                let fields: Vec<TokenStream> = payload
                    .iter()
                    .zip(&self.chart[*event].fields)
                    .map(field)
                    .collect();
                let event = self.event_with(*event, &fields);
                quote!(#run.raise(#event);)
            }
            Op::Raise(Signal::Done(state), _) => {
                let state = self.state_id(*state);
                quote!(#run.raise_done(#state);)
            }
            Op::Raise(Signal::Error, _) => {
                let error = self.error_in_hand(site);
                quote!(#run.raise_error(#error);)
            }
            Op::ReportError => {
                let error = self.error_in_hand(site);
                quote!(#run.report(#error);)
            }
            Op::Reconfigured => quote!(#run.release.rewind();),
            Op::Observe(Step::Attempt(_)) => TokenStream::new(),
            Op::Observe(step) => {
                let (noting, observing) = (
                    self.trace_step(*step, site),
                    self.observe(&self.step(*step, site)),
                );
                quote!(#noting #observing)
            }
            Op::ObservePop(transition, stack) => {
                let noting = self.trace_step(Step::Take(*transition, None), site);
                let observing = self.observe(&self.transition_step(
                    *transition,
                    &self.layer_beneath(*stack, core),
                    site,
                ));
                quote!(#noting #observing)
            }
            Op::Hand(giver) => self.hand(*giver, site),
            Op::MoveOut(transition) => self.salvage(*transition, site),
            Op::Make(state) => self.make(*state, site),
            Op::Drop(cell) => {
                let ((opening, place), empty) =
                    (self.open_cell(*cell, core), self.empty_cell(*cell));
                quote!(#opening #place = #empty;)
            }
            Op::StartTimer(slot, transition) => self.chart[*transition]
                .trigger
                .time()
                .map(|time| self.write_slot(*slot, &self.traced_time(time, site), core))
                .unwrap_or_default(),
            Op::ClearTimer(slot) => self.clear_timer(*slot, core),
            Op::CopyTimer { to, from } => self.copy_timer(*to, *from, core),
            Op::BeginVisit(task) => {
                let (at, private) = (number(task.index()), &scope.private);
                quote!(#core.visits[#at] = #private::Visit::NEW;)
            }
            Op::Bind {
                transition,
                part,
                owns,
            } => self.bind(*transition, part, *owns, site.to_mut()),
            Op::Carry(transition, names) => {
                let (local, some) = (self.carried_local(*transition), &scope.some);
                let names = names.iter().map(Name::ident);
                quote!(#local = #some((#(#names,)*));)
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

    fn act(&self, action: &Action, site: &Site) -> TokenStream {
        let ActionKind::Call(call) = &action.kind else {
            let block = self.action(action, site);
            return quote!(#block;);
        };
        let discard = self.chart[call.function]
            .returns
            .as_ref()
            .map(|_| quote!(_ =));
        let (before, call) = self.call_parts(call, site);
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
        (self.error_in_hand(&site), self.statements(ops, &site))
    }

    /// A new failure has a name of its own, or it would pass for a use of the error being offered.
    fn error_in_hand(&self, site: &Site) -> Ident {
        if site.has_failed {
            self.scope.local("failure")
        } else {
            self.scope.error.clone()
        }
    }

    fn only_event(&self, transition: TransitionId) -> Option<EventId> {
        let alternatives = self.chart[transition].trigger.alternatives();
        let mut events = alternatives.iter().filter_map(|one| one.signal.event());
        events
            .next()
            .filter(|first| events.all(|other| other == *first))
    }

    /// Whether a step must tell of whichever event is in hand.
    pub fn observes_event_id(&self, ops: &[Op]) -> bool {
        let mut steps = walk(ops).filter_map(Op::observed);
        steps.any(|step| matches!(step, Step::Take(transition, _) if self.only_event(transition).is_none()))
    }

    fn step(&self, step: Step, site: &Site) -> TokenStream {
        let (variant, state) = match step {
            Step::Enter(state) => (quote!(Enter), state),
            Step::Exit(state) => (quote!(Exit), state),
            Step::Suspend(state) => (quote!(Suspend), state),
            Step::Resume(state) => (quote!(Resume), state),
            Step::Attempt(_) => unreachable!("an attempt is not observed"),
            Step::Take(transition, Some(target))
                if self.chart[transition].source != StateId::ROOT =>
            {
                let (private, [source, target]) = (
                    &self.scope.private,
                    [self.chart[transition].source, target].map(|state| self.state_id(state)),
                );
                return match self.cause_of(transition, site) {
                    Some(event) => quote!(#private::taken_on(#source, #target, #event)),
                    None => quote!(#private::taken(#source, #target)),
                };
            }
            Step::Take(transition, target) => {
                return self.transition_step(transition, &self.optional_state_id(target), site);
            }
        };
        let (ty, state) = (&self.scope.step, self.state_id(state));
        quote!(#ty::#variant(#state))
    }

    /// `target` is an `Option` of an id.
    fn transition_step(
        &self,
        transition: TransitionId,
        target: &TokenStream,
        site: &Site,
    ) -> TokenStream {
        let step = &self.scope.step;
        let source = self.optional_state_id(Some(self.chart[transition].source));
        let event = self.scope.optional(self.cause_of(transition, site));
        quote!(#step::Transition { source: #source, target: #target, event: #event })
    }

    /// The id of the event that the transition is taken on, if it is taken on one.
    fn cause_of(&self, transition: TransitionId, site: &Site) -> Option<TokenStream> {
        let Scope { event_id, id, .. } = &self.scope;
        let name = self
            .only_event(transition)
            .map(|event| self.chart[event].name.ident());
        (site.family == Some(Family::Event))
            .then(|| name.map_or_else(|| quote!(#id), |name| quote!(#event_id::#name)))
    }
}

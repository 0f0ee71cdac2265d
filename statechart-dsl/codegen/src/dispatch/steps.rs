//! The plan's observations as values of the runtime's `Step`.

use crate::names::Scope;
use crate::user::site::Site;
use proc_macro2::TokenStream;
use quote::quote;
use statechart_chart::{Chart, EventId, StateId, TransitionId};
use statechart_plan::{Family, Observation, Op, walk};

/// Spells what `observe` is told.
pub struct Steps<'a> {
    pub chart: &'a Chart,
    pub scope: &'a Scope,
}

impl Steps<'_> {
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
        steps.any(|step| matches!(step, Observation::Take(transition, _) if self.only_event(transition).is_none()))
    }

    pub fn step(&self, step: Observation, site: &Site) -> TokenStream {
        let (variant, state) = match step {
            Observation::Enter(state) => (quote!(Enter), state),
            Observation::Exit(state) => (quote!(Exit), state),
            Observation::Suspend(state) => (quote!(Suspend), state),
            Observation::Resume(state) => (quote!(Resume), state),
            Observation::Attempt(_) => unreachable!("an attempt is not observed"),
            Observation::Take(transition, Some(target))
                if self.chart[transition].source != StateId::ROOT =>
            {
                let (private, [source, target]) = (
                    &self.scope.private,
                    [self.chart[transition].source, target].map(|state| self.scope.state_id(state)),
                );
                return match self.cause_of(transition, site) {
                    Some(event) => quote!(#private::taken_on(#source, #target, #event)),
                    None => quote!(#private::taken(#source, #target)),
                };
            }
            Observation::Take(transition, target) => {
                return self.transition_step(
                    transition,
                    &self.scope.optional_state_id(target),
                    site,
                );
            }
        };
        let (ty, state) = (&self.scope.step, self.scope.state_id(state));
        quote!(#ty::#variant(#state))
    }

    /// `target` is an `Option` of an id.
    pub fn transition_step(
        &self,
        transition: TransitionId,
        target: &TokenStream,
        site: &Site,
    ) -> TokenStream {
        let step = &self.scope.step;
        let source = self
            .scope
            .optional_state_id(Some(self.chart[transition].source));
        let event = self.scope.optional(self.cause_of(transition, site));
        quote!(#step::Transition { source: #source, target: #target, event: #event })
    }

    /// The id of the event that the transition is taken on, if it is taken on one.
    fn cause_of(&self, transition: TransitionId, site: &Site) -> Option<TokenStream> {
        let Scope { event_id, id, .. } = &self.scope;
        let name = (site.event)
            .or_else(|| self.only_event(transition))
            .map(|event| self.chart[event].name.ident());
        (site.family == Some(Family::Event))
            .then(|| name.map_or_else(|| quote!(#id), |name| quote!(#event_id::#name)))
    }
}

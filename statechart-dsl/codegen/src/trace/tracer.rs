//! Tells the recorder what a call does, and what Rust decides on the way.

use crate::names::{Names, Scope};
use crate::output::number;
use crate::storage::Storage;
use crate::tree::code::{Code, Head};
use crate::tree::test::Test;
use crate::user::expressions::UserCode;
use crate::user::site::Site;
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use statechart_chart::traced::{
    fingerprint, traced_action, traced_source, traced_time, transition_names,
};
use statechart_chart::{Action, Chart, Operand, Time, Trigger, VarId, VarKind};
use statechart_plan::{Arm, Observation, Plan};

/// What the trace calls the chart and its transitions.
struct TraceNames {
    fingerprint: String,
    transitions: Vec<String>,
}

impl TraceNames {
    fn of(chart: &Chart) -> Self {
        Self {
            fingerprint: fingerprint(chart),
            transitions: transition_names(chart),
        }
    }
}

/// Wraps code in calls on the recorder. For an untraced machine it changes nothing.
pub struct Tracer<'a> {
    pub(super) chart: &'a Chart,
    pub(super) plan: &'a Plan,
    pub(super) names: &'a Names,
    pub(super) scope: &'a Scope,
    pub(super) storage: &'a Storage<'a>,
    pub(super) user: &'a UserCode<'a>,
    trace: Option<TraceNames>,
}

impl<'a> Tracer<'a> {
    pub fn new(
        chart: &'a Chart,
        plan: &'a Plan,
        names: &'a Names,
        scope: &'a Scope,
        storage: &'a Storage<'a>,
        user: &'a UserCode<'a>,
        is_traced: bool,
    ) -> Self {
        Self {
            chart,
            plan,
            names,
            scope,
            storage,
            user,
            trace: is_traced.then(|| TraceNames::of(chart)),
        }
    }

    pub fn is_traced(&self) -> bool {
        self.trace.is_some()
    }

    /// `None` also in `can`, which is no step.
    fn recorder(&self, site: &Site) -> Option<TokenStream> {
        let core = &site.core;
        (self.trace.is_some() && !site.is_sent).then(|| quote!(#core.recorder))
    }

    /// `value`, by way of the runtime's function that notes it.
    fn noted(
        &self,
        function: &TokenStream,
        name: &str,
        value: TokenStream,
        site: &Site,
    ) -> TokenStream {
        let private = &self.scope.private;
        match self.recorder(site) {
            Some(recorder) => quote!(#private::trace::#function(#value, &mut #recorder, #name)),
            None => value,
        }
    }

    pub fn traced_guard(&self, name: &str, answer: TokenStream, site: &Site) -> TokenStream {
        self.noted(&quote!(guard), name, answer, site)
    }

    /// An answer that is known where it stands.
    pub fn traced_test_of(&self, name: &str, answer: bool, site: &Site) -> Test {
        match self.recorder(site) {
            Some(_) => Test::of(self.traced_guard(name, quote!(#answer), site)),
            None => Test::Always(answer),
        }
    }

    /// The action, and if it can fail, whether it did.
    pub fn traced_action(&self, action: &Action, site: &Site) -> TokenStream {
        let result = self.user.action(action, site);
        if !action.is_fallible {
            return result;
        }
        self.noted(&quote!(action), traced_action(action), result, site)
    }

    pub fn traced_time(&self, time: &Time, site: &Site) -> TokenStream {
        let value = self.user.time(time, site);
        match (traced_time(time), self.chart.clock) {
            (Some(name), Some(_)) => self.noted(&quote!(ticks), name, value, site),
            (Some(name), None) => self.noted(&quote!(duration), name, value, site),
            (None, _) => value,
        }
    }

    pub fn trace_value(
        &self,
        var: VarId,
        operand: &Operand,
        value: &Ident,
        site: &Site,
    ) -> Option<TokenStream> {
        let (recorder, name) = (self.recorder(site)?, traced_source(&operand.source));
        Some(match self.chart[var].kind {
            VarKind::Bool => quote!(#recorder.flag(#name, #value);),
            VarKind::Integer { .. } | VarKind::Stopwatch => {
                quote!(#recorder.number(#name, #value);)
            }
        })
    }

    pub fn trace_step(&self, step: Observation, site: &Site) -> Option<TokenStream> {
        let (recorder, names) = (self.recorder(site)?, self.trace.as_ref()?);
        match step {
            Observation::Take(transition, _) => {
                let name = &names.transitions[transition.index()];
                Some(quote!(#recorder.take(#name);))
            }
            Observation::Enter(state) => {
                let name = &self.chart[state].label;
                Some(quote!(#recorder.enter(#name);))
            }
            Observation::Attempt(_)
            | Observation::Exit(_)
            | Observation::Suspend(_)
            | Observation::Resume(_) => None,
        }
    }

    pub fn trace_offer(&self) -> Option<TokenStream> {
        let (id, _) = (&self.scope.id, self.trace.as_ref()?);
        Some(quote!(self.recorder.offer(#id.name());))
    }

    pub fn trace_error(&self) -> Option<TokenStream> {
        self.trace
            .as_ref()
            .map(|_| quote!(self.recorder.offer_error();))
    }

    /// The arm's name, if to take it or not would not tell enough: a pattern may match, or a timer
    /// fire, for a transition that then loses to its guard, to its attempt or to another.
    fn worth_trying(&self, arm: &Arm) -> Option<&str> {
        let (names, id) = (self.trace.as_ref()?, arm.transition?);
        let is_worth_it = match &self.chart[id].trigger {
            Trigger::On(alternatives) => alternatives.iter().any(|one| one.can_fail()),
            Trigger::After(_) | Trigger::Every(_) => is_guarded(arm),
            Trigger::Eventless => {
                self.chart[id].arm.is_some()
                    && (is_guarded(arm) || !self.chart[id].attempt().is_empty())
            }
            Trigger::Any => false,
        };
        is_worth_it.then(|| &*names.transitions[id.index()])
    }

    /// An arm's guard, which is asked once its pattern has matched.
    pub fn traced_test(&self, arm: &Arm, test: Test, site: &Site) -> Test {
        match (self.recorder(site), self.worth_trying(arm)) {
            (Some(recorder), Some(name)) if is_guarded(arm) => {
                Test::all([Test::of(quote!(#recorder.reaches(#name))), test])
            }
            _ => test,
        }
    }

    pub fn traced_head(&self, arm: &Arm, head: Head, site: &Site) -> Head {
        Head {
            guard: head.guard.map(|test| self.traced_test(arm, test, site)),

            ..head
        }
    }

    /// With a guard of ours, an arm that has none would no longer cover its pattern.
    pub fn traced_body(&self, arm: &Arm, body: Code, site: &Site) -> Code {
        match (self.recorder(site), self.worth_trying(arm)) {
            (Some(recorder), Some(name)) if !is_guarded(arm) => {
                Code::in_turn([Code::statement(&quote!(#recorder.reach(#name))), body])
            }
            _ => body,
        }
    }

    pub fn recorder_field(&self) -> Option<TokenStream> {
        let (runtime, _) = (&self.scope.runtime, self.trace.as_ref()?);
        Some(quote!(recorder: #runtime::__private::trace::Recorder))
    }

    pub fn new_recorder(&self) -> Option<TokenStream> {
        let (TraceNames { fingerprint, .. }, scope) = (self.trace.as_ref()?, &self.scope);
        let (private, machine) = (&scope.private, &self.chart.name.text);
        let clock = scope.optional(self.chart.clock.map(number));
        Some(quote! {
            recorder: #private::trace::Recorder::new(&#private::trace::About {
                machine: #machine, fingerprint: #fingerprint, clock: #clock,
            })
        })
    }
}

fn is_guarded(arm: &Arm) -> bool {
    !arm.permit.is_always(true) || !arm.guard.is_always(true)
}

//! Chooses among a few states or events by comparisons, where rustc would make a jump table.
//!
//! Two or three comparisons are quicker than an indirect jump, predicted or not, and steadier: the
//! jump's cost was seen to double with nothing but its address.

use super::values::Site;
use super::{Writer, in_turn};
use crate::chart::Signal;
use crate::plan::{Arm, Family, Op, VarId};
use proc_macro2::TokenStream;
use quote::quote;

/// Fewer make no table, and more need too many comparisons.
const FEW: std::ops::RangeInclusive<usize> = 4..=8;

/// A variant, and the verdict for it. A list has all of an enum's, in order.
type Case<'a> = (TokenStream, &'a Op);

impl Writer<'_> {
    /// A switch that only passes the event on to each state's procedure.
    pub(super) fn halve_states(
        &self,
        var: VarId,
        arms: &[(Vec<u32>, Vec<Op>)],
        site: &Site,
    ) -> Option<TokenStream> {
        let count = self.plan.layout[var].labels.len();
        if site.family != Some(Family::Event) || !FEW.contains(&count) || arms.len() != count {
            return None;
        }
        let mut cases = Vec::new();
        for (values, body) in arms {
            match (&values[..], &body[..]) {
                (&[value], [verdict @ Op::Forward(_)]) if value as usize == cases.len() => {
                    cases.push((self.constant(var, value), verdict));
                }
                _ => return None,
            }
        }
        Some(self.halve(&self.read(var, &site.core), &cases, site))
    }

    /// Arms that only pass each event on to its procedure, as in a parallel state.
    pub(super) fn halve_events(
        &self,
        arms: &[Arm],
        otherwise: &Op,
        site: &Site,
    ) -> Option<TokenStream> {
        let only_forwards =
            |arm: &Arm| arm.transition.is_none() && matches!(arm.body[..], [Op::Forward(_)]);
        if site.family != Some(Family::Event)
            || !FEW.contains(&self.chart.events.len())
            || !FEW.contains(&arms.len())
            || !arms.iter().all(only_forwards)
        {
            return None;
        }
        let (id, event_id) = (&self.scope.id, &self.scope.event_id);
        let mut cases = Vec::new();
        for event in self.chart.event_ids() {
            let hears = |arm: &&Arm| {
                arm.signals
                    .as_ref()
                    .is_none_or(|all| all.contains(&Signal::Event(event)))
            };
            let (name, arm) = (self.chart[event].name.ident(), arms.iter().find(hears));
            cases.push((
                quote!(#event_id::#name),
                arm.map_or(otherwise, |arm| &arm.body[0]),
            ));
        }
        let (let_id, choice) = (self.let_event_id(), self.halve(&quote!(#id), &cases, site));
        Some(quote!(#let_id #choice))
    }

    fn halve(&self, subject: &TokenStream, cases: &[Case], site: &Site) -> TokenStream {
        if cases.len() >= *FEW.start() {
            let (low, high) = cases.split_at(cases.len() / 2);
            let middle = &high[0].0;
            let (low, high) = (
                self.halve(subject, low, site),
                self.halve(subject, high, site),
            );
            return quote!(if (#subject as u8) < #middle as u8 { #low } else { #high });
        }
        let mut arms = Vec::new();
        for (variant, verdict) in cases {
            let verdict = self.verdict(verdict, site);
            arms.push(match arms.len() + 1 < cases.len() {
                true => quote!(#variant => #verdict,),
                false => quote!(_ => #verdict,),
            });
        }
        let arms = in_turn(&arms);
        quote!(match #subject { #arms })
    }
}

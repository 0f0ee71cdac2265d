//! Chooses among a few states or events by testing bits, where rustc would make a jump table.
//!
//! A few tests are quicker than an indirect jump, predicted or not. Testing bits also did better than
//! halving by `<`, on flat charts.

use super::values::Site;
use super::{Writer, number};
use crate::chart::Signal;
use crate::plan::{Arm, Family, Lifespan, Op, VarId};
use proc_macro2::TokenStream;
use quote::quote;

/// Fewer make no table, and more need too many tests.
const FEW: std::ops::RangeInclusive<usize> = 4..=16;

struct Choice<'a> {
    /// A value of an enum.
    subject: TokenStream,
    /// One for each variant, in order.
    verdicts: Vec<&'a Op>,
    /// Lets the last test name a state. One that named an event would be made a jump table again.
    var: Option<VarId>,
}

impl Writer<'_> {
    /// A switch that only passes the event on to each state's procedure.
    pub(super) fn halve_states(
        &self,
        var: VarId,
        arms: &[(Vec<u32>, Vec<Op>)],
        otherwise: &Op,
        site: &Site,
    ) -> Option<TokenStream> {
        let described = &self.plan.layout[var];
        if site.family != Some(Family::Event)
            || described.lifespan() != Lifespan::Machine
            || !FEW.contains(&described.labels.len())
            || !FEW.contains(&arms.len())
        {
            return None;
        }
        let mut verdicts = vec![otherwise; described.labels.len()];
        for (values, body) in arms {
            let [verdict @ Op::Forward(_)] = &body[..] else {
                return None;
            };
            for &value in values {
                verdicts[value as usize] = verdict;
            }
        }
        let choice = Choice {
            subject: self.read(var, &site.core),
            verdicts,
            var: Some(var),
        };
        Some(self.halve(&choice, 0, 1, site))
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
        let mut verdicts = Vec::new();
        for event in self.chart.event_ids() {
            let hears = |arm: &&Arm| {
                arm.signals
                    .as_ref()
                    .is_none_or(|all| all.contains(&Signal::Event(event)))
            };
            let arm = arms.iter().find(hears);
            verdicts.push(arm.map_or(otherwise, |arm| &arm.body[0]));
        }
        let (id, let_id) = (&self.scope.id, self.let_event_id());
        let choice = Choice {
            subject: quote!(#id),
            verdicts,
            var: None,
        };
        let tests = self.halve(&choice, 0, 1, site);
        Some(quote!(#let_id #tests))
    }

    /// Chooses among the variants whose bits below `bit` are those of `first`.
    fn halve(&self, choice: &Choice, first: usize, bit: usize, site: &Site) -> TokenStream {
        let (subject, count) = (&choice.subject, choice.verdicts.len());
        if first + bit >= count {
            return self.verdict(choice.verdicts[first], site);
        }
        let test = match choice.var {
            Some(var) if first + 2 * bit >= count => {
                self.test(var, &[first as u32], true, &site.core)
            }
            _ => {
                let mask = number(bit);
                quote!(#subject as u8 & #mask == 0)
            }
        };
        let (clear, set) = (
            self.halve(choice, first, 2 * bit, site),
            self.halve(choice, first + bit, 2 * bit, site),
        );
        let set = match first + 3 * bit < count {
            true => set,
            false => quote!({ #set }),
        };
        quote!(if #test { #clear } else #set)
    }
}

//! Chooses among a few states or events by testing bits, where rustc would make a jump table.
//!
//! A few tests are quicker than an indirect jump, predicted or not. Testing bits also did better than
//! halving by `<`, on flat charts.

use crate::lints::allow;
use crate::user::expressions::Site;
use crate::{Writer, number};
use proc_macro2::TokenStream;
use quote::quote;
use statechart_chart::Signal;
use statechart_plan::{Arm, Ending, Family, Lifespan, Op, RegisterId};

/// Fewer make no table, and more need too many tests.
const FEW: std::ops::RangeInclusive<usize> = 4..=16;

struct Choice {
    /// A value of an enum.
    subject: TokenStream,
    /// One for each variant, in order.
    endings: Vec<Ending>,
    /// Lets the last test name a state. One that named an event would be made a jump table again.
    var: Option<RegisterId>,
}

impl Choice {
    /// What all the variants whose bits below `bit` are those of `first` do, if they agree.
    fn common(&self, first: usize, bit: usize) -> Option<Ending> {
        let mut endings = self.endings[first..].iter().step_by(bit);
        Some(self.endings[first]).filter(|own| endings.all(|other| other == own))
    }

    /// Whether, among those variants, some `if` does the same as the `else if` after it.
    fn repeats(&self, first: usize, bit: usize) -> bool {
        if self.common(first, bit).is_some() {
            return false;
        }
        let clear = self.common(first, 2 * bit);
        clear.is_some() && clear == self.common(first + bit, 4 * bit)
            || self.repeats(first, 2 * bit)
            || self.repeats(first + bit, 2 * bit)
    }
}

fn forwarding(body: &[Op]) -> Option<Ending> {
    Ending::alone(body).filter(|ending| matches!(ending, Ending::Forward(_)))
}

impl Writer<'_> {
    /// A switch that only passes the event on to each state's procedure.
    pub fn states_by_bits(
        &self,
        var: RegisterId,
        arms: &[(Vec<u32>, Vec<Op>)],
        otherwise: Ending,
        site: &Site,
    ) -> Option<TokenStream> {
        let described = &self.plan.layout[var];
        if site.family != Some(Family::Event)
            || self.plan.table.is_some()
            || described.lifespan() != Lifespan::Machine
            || !FEW.contains(&described.labels.len())
            || !FEW.contains(&arms.len())
        {
            return None;
        }
        let mut endings = vec![otherwise; described.labels.len()];
        for (values, body) in arms {
            for &value in values {
                endings[value as usize] = forwarding(body)?;
            }
        }
        let choice = Choice {
            subject: self.read(var, &site.core),
            endings,
            var: Some(var),
        };
        Some(self.test_bits(&choice, site))
    }

    /// Arms that only pass each event on to its procedure, as in a parallel state.
    pub fn events_by_bits(
        &self,
        arms: &[Arm],
        otherwise: Ending,
        site: &Site,
    ) -> Option<TokenStream> {
        let only_forwards = |arm: &Arm| arm.transition.is_none() && forwarding(&arm.body).is_some();
        if site.family != Some(Family::Event)
            || !FEW.contains(&self.chart.events.len())
            || !FEW.contains(&arms.len())
            || !arms.iter().all(only_forwards)
        {
            return None;
        }
        let ending = |signal: Signal| {
            let arm = arms
                .iter()
                .find(|arm| arm.signals.as_ref().is_none_or(|all| all.contains(&signal)));
            arm.and_then(|arm| forwarding(&arm.body))
                .unwrap_or(otherwise)
        };
        let (id, let_id) = (&self.scope.id, self.let_event_id());
        let choice = Choice {
            subject: quote!(#id),
            endings: self.chart.event_signals().into_iter().map(ending).collect(),
            var: None,
        };
        let tests = self.test_bits(&choice, site);
        Some(quote!(#let_id #tests))
    }

    fn test_bits(&self, choice: &Choice, site: &Site) -> TokenStream {
        let repeats = self.is_file && choice.repeats(0, 1);
        let allow = allow([("clippy::if_same_then_else", repeats)]);
        let tests = self.test_bit(choice, 0, 1, site);
        quote!(#allow #tests)
    }

    /// Chooses among the variants whose bits below `bit` are those of `first`.
    fn test_bit(&self, choice: &Choice, first: usize, bit: usize, site: &Site) -> TokenStream {
        if let Some(ending) = choice.common(first, bit) {
            return self.verdict(ending, site);
        }
        let (subject, mask, [u8]) = (&choice.subject, number(bit), self.scope.imported(["u8"]));
        let test = match choice.var {
            Some(var) if first + 2 * bit >= choice.endings.len() => {
                self.test(var, &[first as u32], true, &site.core)
            }
            _ => quote!(#subject as #u8 & #mask == 0),
        };
        let [clear, set] =
            [first, first + bit].map(|first| self.test_bit(choice, first, 2 * bit, site));
        match choice.common(first + bit, 2 * bit) {
            Some(_) => quote!(if #test { #clear } else { #set }),
            None => quote!(if #test { #clear } else #set),
        }
    }
}

//! Chooses among a few states by testing bits, where rustc would make a jump table.
//!
//! A few tests are quicker than an indirect jump, predicted or not. Testing bits also did better than
//! halving by `<`, on flat charts.

use crate::dispatch::bodies::Bodies;
use crate::output::number;
use crate::tree::code::Code;
use crate::tree::test::Test;
use crate::user::site::Site;
use quote::quote;
use statechart_chart::Relation;
use statechart_plan::{Ending, Family, Lifespan, Op, RegisterId};

/// Fewer make no table, and more need too many tests.
const FEW: std::ops::RangeInclusive<usize> = 4..=16;

struct Choice {
    register: RegisterId,
    /// One for each of its values, in order.
    endings: Vec<Ending>,
}

impl Choice {
    /// What all the values whose bits below `bit` are those of `first` do, if they agree.
    fn common(&self, first: usize, bit: usize) -> Option<Ending> {
        let mut endings = self.endings[first..].iter().step_by(bit);
        Some(self.endings[first]).filter(|own| endings.all(|other| other == own))
    }
}

fn forwarding(body: &[Op]) -> Option<Ending> {
    Ending::alone(body).filter(|ending| matches!(ending, Ending::Forward(_)))
}

impl Bodies<'_> {
    /// A switch that only passes the event on to each state's procedure.
    pub(super) fn states_by_bits(
        &self,
        register: RegisterId,
        arms: &[(Vec<u32>, Vec<Op>)],
        otherwise: Ending,
        site: &Site,
    ) -> Option<Code> {
        let described = &self.plan.layout[register];
        if site.family != Some(Family::Event)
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
        let choice = Choice { endings, register };
        Some(self.test_bit(&choice, 0, 1, site))
    }

    /// Chooses among the values whose bits below `bit` are those of `first`.
    fn test_bit(&self, choice: &Choice, first: usize, bit: usize, site: &Site) -> Code {
        if let Some(ending) = choice.common(first, bit) {
            return Code::value(self.callees.verdict(ending, site));
        }
        let (value, mask, [u8]) = (
            self.storage.registers.read(choice.register, &site.core),
            number(bit),
            self.scope.imported(["u8"]),
        );
        // The last test names a state.
        let test = if first + 2 * bit >= choice.endings.len() {
            self.storage
                .registers
                .test(choice.register, &[first as u32], &site.core)
        } else {
            Test::Compare(quote!(#value as #u8 & #mask), Relation::Equal, quote!(0))
        };
        let [clear, set] =
            [first, first + bit].map(|first| self.test_bit(choice, first, 2 * bit, site));
        Code::when(test, clear, set)
    }
}

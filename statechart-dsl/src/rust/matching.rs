//! Prints the plan's arms as a `match` on the signal, or as `if`s where the signal is known.

use super::Writer;
use super::patterns::{Mode, modes, moved};
use super::values::Site;
use crate::chart::{Alternative, Mention, Mentions, Passing, TransitionId};
use crate::plan::{Arm, Cond, Family};
use proc_macro2::TokenStream;
use quote::quote;

/// What stands before an arm's `=>`.
pub struct Head {
    /// `None` matches anything.
    pub pattern: Option<TokenStream>,
    pub guard: Option<TokenStream>,
}

impl Head {
    pub fn is_total(&self) -> bool {
        self.pattern.is_none() && self.guard.is_none()
    }

    pub fn tokens(&self) -> TokenStream {
        let (pattern, guard) = (
            self.pattern.clone().unwrap_or_else(|| quote!(_)),
            self.guard.iter(),
        );
        quote!(#pattern #(if #guard)*)
    }
}

fn guard_uses(guard: &Cond) -> Vec<Mention<'_>> {
    let mut uses = Vec::new();
    guard.visit_atoms(&mut |atom| match atom {
        Cond::Call(call) => uses.extend(call.mentions()),
        Cond::Block(block) => uses.extend(block.mentions()),
        _ => {}
    });
    uses.retain(|mention| mention.variable == crate::chart::Variable::Binding);
    uses
}

impl Writer<'_> {
    /// The local that holds the signal being offered.
    pub(super) fn subject(&self, family: Option<Family>) -> TokenStream {
        let name = match family {
            Some(Family::Done) => &self.scope.done,
            Some(Family::Error) => &self.scope.error,
            _ => &self.scope.event,
        };
        quote!(#name)
    }

    /// Unless it `consumes`, the arm leaves `subject` whole.
    pub(super) fn head(
        &self,
        arm: &Arm,
        consumes: bool,
        subject: &TokenStream,
        site: &Site,
    ) -> Head {
        let cond = Cond::all([arm.permit.clone(), arm.guard.clone()]);
        let guard = |site: &Site| (!cond.is_always(true)).then(|| self.cond(&cond, site));
        let plain = arm
            .signals
            .as_ref()
            .filter(|_| site.family != Some(Family::Error))
            .map(|signals| {
                let patterns = signals.iter().map(|&signal| self.signal_pattern(signal));
                quote!(#(#patterns)|*)
            });
        let Some(transition) = arm.transition else {
            return Head {
                pattern: plain,
                guard: guard(site),
            };
        };
        let alternatives = self.alternatives(transition, site.family, arm.signals.as_deref());
        let mut uses = guard_uses(&arm.guard);
        let guard_has_block = uses.iter().any(|mention| mention.passing.is_none());
        if consumes {
            uses.extend(self.chart[transition].payload_uses());
        }
        let can_fail = |one: &&Alternative| {
            one.pattern
                .as_ref()
                .is_some_and(|pattern| !pattern.is_irrefutable)
        };
        if uses.is_empty() && !alternatives.iter().any(can_fail) {
            return Head {
                pattern: plain,
                guard: guard(site),
            };
        }
        if consumes {
            return Head {
                pattern: Some(self.spell(&alternatives, &modes(&uses, moved)).pattern),
                guard: guard(site),
            };
        }
        if guard_has_block {
            // A block must see its bindings as written. Those are only moved once the guard has
            // passed, so leaving from inside the guard keeps the payload whole.
            let (pattern, guard) = (
                self.spell(&alternatives, &modes(&uses, moved)).pattern,
                guard(site),
            );
            let asked = quote!('guard: { match #subject { #pattern if break 'guard (#guard) => {} _ => {} } false });
            return Head {
                pattern: plain,
                guard: Some(asked),
            };
        }
        let borrowing = |passing| {
            if passing == Some(Passing::ByValue) {
                Mode::AsWritten
            } else {
                Mode::Borrowed
            }
        };
        let spelt = self.spell(&alternatives, &modes(&uses, borrowing));
        Head {
            pattern: Some(spelt.pattern),
            guard: guard(&Site {
                borrowed: spelt.borrowed,
                ..site.clone()
            }),
        }
    }

    /// Takes a transition's bindings from the shared payload, and notes which are references.
    pub(super) fn bind(
        &self,
        transition: TransitionId,
        owns: bool,
        site: &mut Site,
    ) -> TokenStream {
        let (some, subject) = (&self.scope.some, self.subject(site.family));
        let alternatives = self.alternatives(transition, site.family, None);
        let uses = self.chart[transition].payload_uses();
        if owns {
            let pattern = self.spell(&alternatives, &modes(&uses, moved)).pattern;
            return quote!(let #some(#pattern) = #subject.take() else { ::core::unreachable!() };);
        }
        let borrowing = |passing| {
            if passing == Some(Passing::Mutable) {
                Mode::BorrowedMutably
            } else {
                Mode::Borrowed
            }
        };
        let mut spelt = self.spell(&alternatives, &modes(&uses, borrowing));
        let by_value = uses
            .iter()
            .filter(|mention| matches!(mention.passing, None | Some(Passing::ByValue)));
        let cloned = by_value
            .filter(|mention| spelt.borrowed.remove(&mention.name.text))
            .map(|mention| mention.name.ident());
        let clones: TokenStream = cloned.map(|name| quote::quote_spanned!(name.span()=> let mut #name = ::core::clone::Clone::clone(&*#name);)).collect();
        site.borrowed = spelt.borrowed;
        let pattern = spelt.pattern;
        quote!(let #some(#pattern) = #subject else { ::core::unreachable!() }; #clones)
    }
}

//! The heads of the plan's arms: their patterns and guards, and which signals they leave over.

use crate::api::Api;
use crate::dispatch::conditions::Conditions;
use crate::names::Scope;
use crate::trace::tracer::Tracer;
use crate::tree::code::{Head, Rest};
use crate::tree::test::Test;
use crate::user::expressions::mutability;
use crate::user::patterns::{Mode, Patterns, modes, moved};
use crate::user::site::Site;
use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use statechart_chart::{
    Alternative, Chart, Mention, Mentions, Name, Passing, Signal, TransitionId, Variable,
};
use statechart_plan::{Arm, Cond, Family, Part};
use std::collections::BTreeSet;

fn guard_uses(guard: &Cond) -> Vec<Mention<'_>> {
    let uses = guard.atoms().into_iter().flat_map(|atom| match atom {
        Cond::Call(call) => call.mentions(),
        Cond::Block(block) => block.mentions(),
        Cond::Always(_)
        | Cond::Is(..)
        | Cond::Released
        | Cond::Compare(_)
        | Cond::Elapsed(..)
        | Cond::Not(_)
        | Cond::All(_)
        | Cond::Any(_) => Vec::new(),
    });
    uses.filter(|mention| mention.variable == Variable::Binding)
        .collect()
}

fn is_unguarded(arm: &Arm) -> bool {
    arm.permit.is_always(true) && arm.guard.is_always(true)
}

/// Writes the heads of arms, and binds their payloads.
pub struct Arms<'a> {
    pub chart: &'a Chart,
    pub scope: &'a Scope,
    pub api: &'a Api<'a>,
    pub patterns: &'a Patterns<'a>,
    pub tracer: &'a Tracer<'a>,
    pub conditions: &'a Conditions<'a>,
}

impl Arms<'_> {
    /// The uses of the payload that an arm's pattern must bind.
    pub fn bound_by<'a>(&'a self, arm: &'a Arm, consumes: bool) -> Vec<Mention<'a>> {
        let mut uses = guard_uses(&arm.guard);
        let taken = arm.transition.filter(|_| consumes);
        uses.extend(
            taken
                .into_iter()
                .flat_map(|transition| self.chart[transition].payload_uses()),
        );
        uses
    }

    /// The alternatives that the arm's head spells out, if its signals alone will not do.
    fn spelt_by(&self, arm: &Arm, consumes: bool, site: &Site) -> Option<Vec<&Alternative>> {
        let alternatives =
            self.patterns
                .alternatives(arm.transition?, site.family, arm.signals.as_deref());
        let is_needed = alternatives.iter().any(|one| one.can_fail())
            || !self.bound_by(arm, consumes).is_empty();
        is_needed.then_some(alternatives)
    }

    /// The signals that the arm's pattern matches, each with whether it surely does; `None` for all.
    fn matched_by(&self, arm: &Arm, consumes: bool, site: &Site) -> Option<Vec<(Signal, bool)>> {
        match self.spelt_by(arm, consumes, site) {
            Some(alternatives) => Some(
                alternatives
                    .iter()
                    .map(|one| (one.signal, !one.can_fail()))
                    .collect(),
            ),
            None if site.family == Some(Family::Error) => None,
            None => Some(
                arm.signals
                    .as_ref()?
                    .iter()
                    .map(|&signal| (signal, true))
                    .collect(),
            ),
        }
    }

    fn signals_of(&self, site: &Site) -> Vec<Signal> {
        match site.family {
            Some(Family::Event) if site.is_sent => {
                self.api.events.public_events().map(Signal::Event).collect()
            }
            Some(Family::Event) => self.chart.event_signals(),
            Some(Family::Done) => self.chart.named_states().map(Signal::Done).collect(),
            Some(Family::Error | Family::Eventless) | None => vec![Signal::Error],
        }
    }

    /// Follows the arms as rustc does, and gives those that can be reached and what they leave.
    fn coverage<'a>(&self, arms: &'a [Arm], consumes: bool, site: &Site) -> (Vec<&'a Arm>, Rest) {
        let count = match site.family {
            Some(Family::Event) if !site.is_sent => self.chart.events.len(),
            _ => self.signals_of(site).len(),
        };
        // A pattern that can fail by its spelling may yet be irrefutable, alone or with others.
        let (mut covered, mut perhaps) = (BTreeSet::new(), BTreeSet::new());
        let (mut open, mut is_doubtful) = (Vec::new(), false);
        for arm in arms
            .iter()
            .filter(|arm| !arm.permit.is_always(false) && !arm.guard.is_always(false))
        {
            let matched = self.matched_by(arm, consumes, site);
            let is_hidden = |signals: &BTreeSet<Signal>| match &matched {
                Some(matched) => matched.iter().all(|(signal, _)| signals.contains(signal)),
                None => signals.len() == count,
            };
            if is_hidden(&covered) {
                continue;
            }
            is_doubtful |= is_hidden(&perhaps)
                || matched
                    .iter()
                    .flatten()
                    .any(|(signal, _)| perhaps.contains(signal));
            open.push(arm);
            match matched {
                _ if !is_unguarded(arm) => {}
                None => {
                    return (
                        open,
                        Rest {
                            pattern: None,
                            is_doubtful,
                        },
                    );
                }
                Some(matched) => {
                    covered.extend(
                        matched
                            .iter()
                            .filter(|(_, surely)| *surely)
                            .map(|(signal, _)| *signal),
                    );
                    perhaps.extend(matched.iter().map(|(signal, _)| *signal));
                }
            }
        }
        // Only rustc knows whether the user's own enum has more variants than are listed.
        let may_have_more =
            site.family == Some(Family::Event) && self.chart.existing_events().is_some();
        let pattern = match count - covered.len() {
            _ if may_have_more => Some(quote!(_)),
            0 => None,
            1 if !open.is_empty() => self
                .signals_of(site)
                .into_iter()
                .find(|signal| !covered.contains(signal))
                .map(|only| self.patterns.signal_pattern(only, site)),
            _ => Some(quote!(_)),
        };
        is_doubtful |= pattern.is_some() && perhaps.len() == count;
        (
            open,
            Rest {
                pattern,
                is_doubtful,
            },
        )
    }

    pub fn open_arms<'a>(&self, arms: &'a [Arm], consumes: bool, site: &Site) -> Vec<&'a Arm> {
        self.coverage(arms, consumes, site).0
    }

    pub fn signals_left(&self, arms: &[Arm], consumes: bool, site: &Site) -> Rest {
        self.coverage(arms, consumes, site).1
    }

    /// Unless it `consumes`, the arm leaves `subject` whole.
    pub fn head(&self, arm: &Arm, consumes: bool, subject: &TokenStream, site: &Site) -> Head {
        let cond = Cond::all([arm.permit.clone(), arm.guard.clone()]);
        let plain = arm
            .signals
            .as_ref()
            .filter(|_| site.family != Some(Family::Error))
            .map(|signals| {
                let patterns = signals
                    .iter()
                    .map(|&signal| self.patterns.signal_pattern(signal, site));
                quote!(#(#patterns)|*)
            });
        let Some((transition, alternatives)) =
            arm.transition.zip(self.spelt_by(arm, consumes, site))
        else {
            return self
                .tracer
                .traced_head(arm, self.conditions.guarded(plain, &cond, site), site);
        };
        let uses = self.bound_by(arm, consumes);
        let spell = |mode, is_read_only| {
            self.patterns.spell(
                transition,
                &alternatives,
                &modes(&uses, mode),
                is_read_only,
                site,
            )
        };
        if consumes {
            let head = self.conditions.guarded(
                Some(spell(moved as fn(_) -> _, false).pattern),
                &cond,
                site,
            );
            return self.tracer.traced_head(arm, head, site);
        }
        if uses.iter().any(|mention| mention.passing.is_none()) {
            // A block must see its bindings as written. Those are only moved once the guard has
            // passed, so leaving from inside the guard keeps the payload whole.
            let (private, pattern, guard) = (
                &self.scope.private,
                spell(moved, true).pattern,
                self.tracer
                    .traced_test(arm, self.conditions.test_of(&cond, site), site),
            );
            let asked = quote!(#private::peek!(#subject, #pattern => #guard, false));
            let guard = Some(Test::of(asked));
            return Head {
                pattern: plain,
                guard,
            };
        }
        let spelt = spell(
            |passing| {
                if passing == Some(Passing::ByValue) {
                    Mode::Copied
                } else {
                    Mode::Borrowed
                }
            },
            true,
        );
        let head = self.conditions.guarded(
            Some(spelt.pattern),
            &cond,
            &Site {
                borrowed: spelt.borrowed,
                ..site.clone()
            },
        );
        self.tracer.traced_head(arm, head, site)
    }

    /// Where a transition's bindings wait between its attempt and its other actions.
    pub fn carried_local(&self, transition: TransitionId) -> Ident {
        self.scope.local(&format!("carried_{}", transition.index()))
    }

    /// Makes the bindings that a part of a transition uses, and notes which are references.
    pub fn bind(
        &self,
        transition: TransitionId,
        part: &Part,
        owns: bool,
        site: &mut Site,
    ) -> TokenStream {
        match part {
            Part::Attempt { carried } => {
                let mut uses = self.chart[transition].payload_uses_in_attempt();
                uses.extend(carried.iter().map(|name| Mention {
                    variable: Variable::Binding,
                    name,
                    passing: Some(Passing::ByValue),
                    is_field: false,
                }));
                self.bind_from_payload(transition, uses, owns, site)
            }
            Part::Rest { carried } => {
                let mut uses = self.chart[transition].payload_uses_after_attempt();
                uses.retain(|used| carried.iter().all(|name| name.text != used.name.text));
                let (some, local) = (&self.scope.some, self.carried_local(transition));
                let names = carried.iter().map(Name::ident);
                let unpacked = (!carried.is_empty()).then(|| {
                    quote!(#[allow(unused_mut)] let #some((#(mut #names,)*)) = #local.take() else { ::core::unreachable!() };)
                });
                let others = (!uses.is_empty())
                    .then(|| self.bind_from_payload(transition, uses, owns, site));
                quote!(#unpacked #others)
            }
        }
    }

    fn bind_from_payload(
        &self,
        transition: TransitionId,
        mut uses: Vec<Mention>,
        owns: bool,
        site: &mut Site,
    ) -> TokenStream {
        let (some, private, subject) = (
            &self.scope.some,
            &self.scope.private,
            self.scope.subject(site.family),
        );
        let alternatives = self.patterns.alternatives(transition, site.family, None);
        let outer = site.clone();
        let spell = |uses: &[Mention], mode: fn(_) -> _| {
            self.patterns
                .spell(transition, &alternatives, &modes(uses, mode), false, &outer)
        };
        if owns {
            let pattern = spell(&uses, moved).pattern;
            return quote!(let #some(#pattern) = #subject.take() else { ::core::unreachable!() };);
        }
        let borrowing = |passing| {
            if passing == Some(Passing::Mutable) {
                Mode::BorrowedMutably
            } else {
                Mode::Borrowed
            }
        };
        let mut spelt = spell(&uses, borrowing);
        let mut cloned = uses.clone();
        cloned.retain(|mention| {
            !mention.is_field
                && matches!(mention.passing, None | Some(Passing::ByValue))
                && spelt.borrowed.remove(&mention.name.text)
        });
        site.borrowed = spelt.borrowed;
        let names: Vec<Ident> = cloned.iter().map(|mention| mention.name.ident()).collect();
        let mutabilities: Vec<_> = cloned
            .iter()
            .map(|clone| {
                mutability(
                    uses.iter()
                        .copied()
                        .filter(|other| other.name.text == clone.name.text),
                )
            })
            .collect();
        let allows = mutabilities.iter().map(|mutability| mutability.allow());
        if spelt.is_doubtful && !cloned.is_empty() {
            // In a guard, a binding has the type that the user expects, and has moved nothing yet.
            let (written, allow) = (
                spell(&cloned, moved).pattern,
                allows.into_iter().find(|allow| !allow.is_empty()),
            );
            uses.retain(|mention| {
                !cloned
                    .iter()
                    .any(|clone| clone.name.text == mention.name.text)
            });
            let others = spell(&uses, borrowing).pattern;
            let clones = names
                .iter()
                .map(|name| quote_spanned!(name.span()=> ::core::clone::Clone::clone(&#name)));
            return quote! {
                #allow let (#(#mutabilities #names,)*) = #private::peek!(#subject, #some(#written) => (#(#clones,)*), ::core::unreachable!());
                let #some(#others) = #subject else { ::core::unreachable!() };
            };
        }
        let pattern = spelt.pattern;
        let clones = names
            .iter()
            .map(|name| quote_spanned!(name.span()=> ::core::clone::Clone::clone(#name)));
        quote! {
            let #some(#pattern) = #subject else { ::core::unreachable!() };
            #(#allows let #mutabilities #names = #clones;)*
        }
    }
}

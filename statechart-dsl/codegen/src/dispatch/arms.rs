//! The heads of the plan's arms: their patterns and guards, and which signals they leave over.

use crate::api::Api;
use crate::dispatch::conditions::Conditions;
use crate::names::Scope;
use crate::output::number;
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
use statechart_plan::{Arm, Cond, Family, Label, Op, Part, Plan, RegisterId, Role};
use std::collections::BTreeSet;

fn guard_uses(guard: &Cond) -> Vec<Mention<'_>> {
    let uses = guard.atoms().into_iter().flat_map(|atom| match atom {
        Cond::Call(call) => call.mentions(),
        Cond::Block(block) => block.mentions(),
        Cond::Let(binder) => binder.scrutinee.mentions(),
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
    pub plan: &'a Plan,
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

    /// Whether a guard that told the pattern's cases apart always holds here, so that they may overlap.
    pub fn has_lost_guard(&self, arm: &Arm) -> bool {
        is_unguarded(arm)
            && (arm.transition).is_some_and(|id| !self.chart[id].guarded_cases().is_empty())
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
            is_doubtful |= self.has_lost_guard(arm);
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
        let cases = self.cases_at(transition, site);
        if !cases.is_empty() && !uses.is_empty() {
            return Head {
                pattern: plain,
                guard: Some(self.try_cases(arm, transition, &cases, subject, site)),
            };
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

    /// The transition's [guarded cases](statechart_chart::Transition::guarded_cases) for the site's family.
    fn cases_at(&self, transition: TransitionId, site: &Site) -> Vec<Alternative> {
        let mut cases = self.chart[transition].guarded_cases();
        cases.retain(|case| site.family == Some(Family::of(case.signal)));
        cases
    }

    /// Where a pick notes how many cases came before the one that passed the guard, if its actions need to know.
    fn case_local(&self, transition: TransitionId) -> Option<Ident> {
        let picked = &self.chart[transition];
        (!picked.guarded_cases().is_empty() && !picked.payload_uses().is_empty())
            .then(|| self.scope.local(&format!("case_{}", transition.index())))
    }

    /// Those for the transitions that a register can pick.
    pub fn declare_cases(&self, register: RegisterId) -> TokenStream {
        let labels = self.plan.layout[register].labels.iter();
        let locals = labels.filter_map(|label| match label {
            Label::Take(transition) => self.case_local(*transition),
            _ => None,
        });
        quote!(#(let #locals = &mut 0_usize;)*)
    }

    /// Tries the guard on each case in turn, and leaves `subject` whole.
    fn try_cases(
        &self,
        arm: &Arm,
        transition: TransitionId,
        cases: &[Alternative],
        subject: &TokenStream,
        site: &Site,
    ) -> Test {
        let picks = |op: &Op| matches!(op, Op::Set(pick, _) if matches!(self.plan.layout[*pick].role, Role::Pick(_)));
        let local = self
            .case_local(transition)
            .filter(|_| arm.body.iter().any(picks));
        let cond = Cond::all([arm.permit.clone(), arm.guard.clone()]);
        let guard = self
            .tracer
            .traced_test(arm, self.conditions.test_of(&cond, site), site);
        let (private, modes) = (&self.scope.private, modes(&guard_uses(&arm.guard), moved));
        let is_own = |case: &Alternative| {
            (arm.signals.as_ref()).is_none_or(|signals| signals.contains(&case.signal))
        };
        let own = cases.iter().enumerate().filter(|(_, case)| is_own(case));
        Test::any(own.map(|(at, case)| {
            let pattern = self
                .patterns
                .spell(transition, &[case], &modes, true, site)
                .pattern;
            let passes = Test::of(quote!(#private::peek!(#subject, #pattern => #guard, false)));
            let at = number(at);
            let noted = local
                .as_ref()
                .map(|local| Test::of(quote!({ *#local = #at; true })));
            Test::all([passes].into_iter().chain(noted))
        }))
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
        let cases = self.cases_at(transition, site);
        let skipped = self.case_local(transition).filter(|_| !cases.is_empty());
        let alternatives = match skipped {
            Some(_) => cases.iter().collect(),
            None => self.patterns.alternatives(transition, site.family, None),
        };
        let outer = site.clone();
        let spell = |uses: &[Mention], mode: fn(_) -> _| {
            self.patterns
                .spell(transition, &alternatives, &modes(uses, mode), false, &outer)
        };
        // Binds by the first alternative that matches, of those that the guard has not turned down.
        let unpack = |uses: &[Mention], mode: fn(_) -> _| {
            let Some(skipped) = &skipped else {
                let (pattern, taken) = (spell(uses, mode).pattern, owns.then(|| quote!(.take())));
                return quote!(let #some(#pattern) = #subject #taken else { ::core::unreachable!() };);
            };
            let (reference, payload) = match owns {
                true => (None, quote!(#subject.take())),
                false => (Some(quote!(&mut)), quote!(&mut #subject)),
            };
            let modes = modes(uses, mode);
            let patterns = cases.iter().enumerate().map(|(at, case)| {
                let (at, spelt) = (
                    number(at),
                    self.patterns
                        .spell(transition, &[case], &modes, false, &outer),
                );
                let pattern = spelt.pattern;
                quote!((..=#at, #reference #some(#pattern)))
            });
            quote!(let (#(#patterns)|*) = (*#skipped, #payload) else { ::core::unreachable!() };)
        };
        if owns {
            return unpack(&uses, moved);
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
            let allow = allows.into_iter().find(|allow| !allow.is_empty());
            let modes = modes(&cloned, moved);
            let peek = |from: usize| {
                let written = self
                    .patterns
                    .spell(transition, &alternatives[from..], &modes, false, &outer)
                    .pattern;
                quote!(#private::peek!(#subject, #some(#written) => (#(::core::clone::Clone::clone(&#names),)*), ::core::unreachable!()))
            };
            let clones = match &skipped {
                Some(skipped) => {
                    let later = (1..cases.len()).map(|at| {
                        let (clones, at) = (peek(at), number(at));
                        quote!(#at => #clones)
                    });
                    let first = peek(0);
                    quote!(match *#skipped { #(#later,)* _ => #first })
                }
                None => peek(0),
            };
            uses.retain(|mention| {
                !cloned
                    .iter()
                    .any(|clone| clone.name.text == mention.name.text)
            });
            let others = unpack(&uses, borrowing);
            return quote!(#allow let (#(#mutabilities #names,)*) = #clones; #others);
        }
        let unpacked = unpack(&uses, borrowing);
        let clones = names
            .iter()
            .map(|name| quote_spanned!(name.span()=> ::core::clone::Clone::clone(#name)));
        quote! {
            #unpacked
            #(#allows let #mutabilities #names = #clones;)*
        }
    }
}

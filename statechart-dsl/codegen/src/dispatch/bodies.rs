//! Lists of instructions as blocks, and the instructions that choose among them.

use crate::api::Api;
use crate::dispatch::arguments::Arguments;
use crate::dispatch::arms::Arms;
use crate::dispatch::callees::Callees;
use crate::dispatch::conditions::Conditions;
use crate::dispatch::steps::Steps;
use crate::names::Scope;
use crate::output::{Output, number};
use crate::storage::Storage;
use crate::trace::tracer::Tracer;
use crate::tree::code::{Code, Head, Rest};
use crate::user::expressions::UserCode;
use crate::user::patterns::{Patterns, modes, moved};
use crate::user::site::Site;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use statechart_chart::{Action, ActionKind, Chart, StateId};
use statechart_plan::{ArgumentSource, Arm, Cond, Ending, Op, Plan, RegisterId, straight, walk};
use std::borrow::Cow;
use std::collections::BTreeSet;

/// rustc recurses once for each `else if`, but not for each arm.
const LONGEST_ELSE_IF: usize = 16;

/// Where a list of instructions stands.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Position {
    /// A verdict is the block's value.
    Tail,
    /// A verdict is returned.
    Inner,
}

impl Position {
    fn giving(self, verdict: TokenStream) -> Code {
        match self {
            Self::Tail => Code::value(verdict),
            Self::Inner => Code::returning(verdict),
        }
    }
}

/// Turns lists of the plan's instructions into statements.
pub struct Bodies<'a> {
    pub chart: &'a Chart,
    pub plan: &'a Plan,
    pub scope: &'a Scope,
    pub output: &'a Output,
    pub api: &'a Api<'a>,
    pub storage: &'a Storage<'a>,
    pub user: &'a UserCode<'a>,
    pub patterns: &'a Patterns<'a>,
    pub tracer: &'a Tracer<'a>,
    pub conditions: &'a Conditions<'a>,
    pub arms: &'a Arms<'a>,
    pub arguments: &'a Arguments<'a>,
    pub callees: &'a Callees<'a>,
    pub steps: &'a Steps<'a>,
}

impl Bodies<'_> {
    pub fn body(&self, ops: &[Op], site: &Site, gives_verdict: bool) -> Code {
        let position = if gives_verdict {
            Position::Tail
        } else {
            Position::Inner
        };
        let unpacked = walk(ops).filter_map(|op| match op {
            Op::Unpack(transition, _) => Some(self.user.bound_locals(*transition)),
            _ => None,
        });
        let (none, locals) = (
            &self.scope.none,
            BTreeSet::from_iter(unpacked.flatten().map(|(_, local)| local)).into_iter(),
        );
        Code::in_turn([
            quote!(#(let mut #locals = #none;)*).into(),
            self.block_of(ops, site, position),
        ])
    }

    pub fn statements(&self, ops: &[Op], site: &Site) -> Code {
        self.block_of(ops, site, Position::Inner)
    }

    /// Whether rustc can see that every path through it gives a verdict.
    fn ends(&self, op: &Op, site: &Site) -> bool {
        let is_total = match op {
            Op::Return(_) | Op::Forward(_) | Op::Together(_) => return true,
            Op::If(..) => true,
            Op::Switch(register, arms) => self.values_left(*register, arms).is_none(),
            Op::Match { arms, consumes } => self
                .arms
                .signals_left(arms, *consumes, site)
                .pattern
                .is_none(),
            Op::Choose { arms, .. } => arms.iter().all(|arm| arm.permit.is_always(true)),
            Op::While(..)
            | Op::Try { .. }
            | Op::Receive { .. }
            | Op::Steer { .. }
            | Op::Call(..)
            | straight!() => false,
        };
        is_total && self.branches_end(op, site)
    }

    fn branches_end(&self, op: &Op, site: &Site) -> bool {
        let ends = |body: &[Op]| body.iter().any(|op| self.ends(op, site));
        match op {
            Op::If(_, then, otherwise) => ends(then) && ends(otherwise),
            Op::Switch(_, arms) => arms.iter().all(|(_, body)| ends(body)),
            Op::Match { arms, .. } | Op::Choose { arms, .. } => self.arms_end(arms, site),
            Op::Return(_)
            | Op::Forward(_)
            | Op::Together(_)
            | Op::While(..)
            | Op::Try { .. }
            | Op::Receive { .. }
            | Op::Call(..)
            | Op::Steer { .. }
            | straight!() => false,
        }
    }

    fn arms_end(&self, arms: &[Arm], site: &Site) -> bool {
        let mut open = arms.iter().filter(|arm| !arm.permit.is_always(false));
        open.all(|arm| arm.body.iter().any(|op| self.ends(op, site)))
    }

    fn block_of(&self, ops: &[Op], site: &Site, position: Position) -> Code {
        let (mut site, mut parts) = (Cow::Borrowed(site), Vec::new());
        for (at, op) in ops.iter().enumerate() {
            // A choice among verdicts becomes one expression, with what follows it as its last case.
            let (after, ends) = (&ops[at + 1..], self.ends(op, &site));
            let is_last = ends
                || self.branches_end(op, &site) && after.iter().all(|op| op.blocks().is_empty());
            let (after, own) = if position == Position::Tail && is_last {
                (after, Position::Tail)
            } else {
                (&[][..], Position::Inner)
            };
            parts.push(match op {
                Op::If(cond, then, otherwise) => {
                    let [then, otherwise] =
                        [then, otherwise].map(|ops| self.block_of(ops, &site, own));
                    Code::when(self.conditions.test_of(cond, &site), then, otherwise)
                }
                Op::Switch(register, arms) => self.switch(*register, arms, after, &site, own),
                Op::Match { arms, consumes } => self.matching(arms, *consumes, after, &site, own),
                Op::Choose { subject, arms } => self.on_result(subject, arms, after, &site, own),
                Op::Steer { state, ways, open } => self.steer(*state, ways, open, &site),
                Op::Together(body) => self.together(body, &site, own),
                Op::Return(verdict) => self.ending(Ending::Return(*verdict), &site, own),
                Op::Forward(proc) => self.ending(Ending::Forward(*proc), &site, own),
                Op::While(..)
                | Op::Try { .. }
                | Op::Receive { .. }
                | Op::Call(..)
                | straight!() => self.statement(op, &mut site),
            });
            if ends || own == Position::Tail {
                break;
            }
        }
        Code::in_turn(parts)
    }

    fn ending(&self, ending: Ending, site: &Site, position: Position) -> Code {
        position.giving(self.callees.verdict(ending, site))
    }

    fn values_left(
        &self,
        register: RegisterId,
        arms: &[(Vec<u32>, Vec<Op>)],
    ) -> Option<TokenStream> {
        self.storage.registers.rest_of(
            register,
            arms.iter().flat_map(|(values, _)| values).copied(),
        )
    }

    fn switch(
        &self,
        register: RegisterId,
        arms: &[(Vec<u32>, Vec<Op>)],
        after: &[Op],
        site: &Site,
        position: Position,
    ) -> Code {
        if let Some(tests) = Ending::alone(after)
            .and_then(|otherwise| self.states_by_bits(register, arms, otherwise, site))
        {
            return tests;
        }
        let left = self.values_left(register, arms);
        let otherwise = self.block_of(if left.is_none() { &[] } else { after }, site, position);
        let mut cases: Vec<_> = arms
            .iter()
            .map(|(values, body)| (values, self.block_of(body, site, position)))
            .collect();
        if let ([(values, _)], Some(_)) = (&cases[..], &left) {
            let head = self
                .conditions
                .guarded(None, &Cond::Is(register, (*values).clone()), site);
            return Code::if_chain(vec![(head, cases.remove(0).1)], otherwise);
        }
        let cases = cases
            .into_iter()
            .map(|(values, code)| {
                (
                    Head::of(self.storage.registers.one_of(register, values)),
                    code,
                )
            })
            .collect();
        let rest = Rest {
            pattern: left,
            is_doubtful: false,
        };
        Code::match_on(
            &self.storage.registers.read(register, &site.core),
            cases,
            &rest,
            otherwise,
        )
    }

    fn matching(
        &self,
        arms: &[Arm],
        consumes: bool,
        after: &[Op],
        site: &Site,
        position: Position,
    ) -> Code {
        let name = self.scope.subject(site.family);
        let (subject, rest) = (quote!(#name), self.arms.signals_left(arms, consumes, site));
        let case = |arm: &Arm| {
            (
                self.arms.head(arm, consumes, &subject, site),
                self.tracer
                    .traced_body(arm, self.block_of(&arm.body, site, position), site),
            )
        };
        let mut cases: Vec<_> = self
            .arms
            .open_arms(arms, consumes, site)
            .into_iter()
            .map(case)
            .collect();
        let mut otherwise = self.block_of(
            if rest.pattern.is_some() { after } else { &[] },
            site,
            position,
        );
        if cases.iter().any(|(head, _)| head.pattern.is_some()) {
            return Code::match_on(&subject, cases, &rest, otherwise);
        }
        if let Some((_, last)) = cases.pop_if(|(head, _)| head.guard.is_none()) {
            otherwise = last;
        }
        if position == Position::Inner && self.arms_end(arms, site) {
            let ifs = cases
                .into_iter()
                .map(|case| Code::if_chain(vec![case], Code::default()));
            return Code::in_turn(ifs.chain([otherwise]));
        }
        if cases.len() > LONGEST_ELSE_IF {
            cases
                .iter_mut()
                .for_each(|(head, _)| head.pattern = Some(quote!(())));
            let rest = Rest {
                pattern: Some(quote!(())),
                is_doubtful: false,
            };
            return Code::match_on(&quote!(()), cases, &rest, otherwise);
        }
        Code::if_chain(cases, otherwise)
    }

    /// It has no wildcard of its own, so that rustc reports a missing arm, at the call.
    fn on_result(
        &self,
        subject: &Action,
        arms: &[Arm],
        after: &[Op],
        site: &Site,
        position: Position,
    ) -> Code {
        let ActionKind::Call(call) = &subject.kind else {
            unreachable!("a choice matches a call")
        };
        let mut result = self.scope.local("result");
        result.set_span(result.span().located_at(call.name.token));
        let ty = self.chart[call.function].returns.as_ref();
        let open = arms.iter().filter(|arm| !arm.permit.is_always(false));
        let cases = open.filter_map(|arm| {
            let pattern = self.patterns.spell_arm(
                arm.transition?,
                ty,
                &modes(&self.arms.bound_by(arm, true), moved),
            );
            let cond = Cond::all([arm.permit.clone(), arm.guard.clone()]);
            Some((
                self.tracer
                    .traced_head(arm, self.conditions.guarded(pattern, &cond, site), site),
                self.tracer
                    .traced_body(arm, self.block_of(&arm.body, site, position), site),
            ))
        });
        // A stack may not let an arm be taken, and the plan may have settled a guard.
        let may_stay = !arms.iter().all(|arm| arm.permit.is_always(true));
        let is_settled = |arm: &Arm| {
            arm.guard.is_always(true)
                && arm
                    .transition
                    .is_some_and(|transition| self.chart[transition].guard.is_some())
        };
        let rest = Rest {
            pattern: may_stay.then(|| quote!(_)),
            is_doubtful: may_stay || arms.iter().any(is_settled),
        };
        let otherwise = self.block_of(if may_stay { after } else { &[] }, site, position);
        let (value, subject) = (
            self.user.call(call, site),
            self.output.written_at(subject.span, quote!(#result)),
        );
        let matching = Code::match_on(&subject, cases.collect(), &rest, otherwise);
        Code::in_turn([quote!(let #result = #value;).into(), matching])
    }

    /// A constructor's `ways` has a place for each state id, and then one for the root.
    fn steer(
        &self,
        state: StateId,
        ways: &[(Vec<StateId>, Vec<Op>)],
        open: &[Op],
        site: &Site,
    ) -> Code {
        let (some, [usize]) = (&self.scope.some, self.scope.imported(["usize"]));
        let place = match state {
            StateId::ROOT => number(self.chart.named_states().count()).into_token_stream(),
            _ => {
                let id = self.scope.state_id(state);
                quote!(#id as #usize)
            }
        };
        let cases = ways.iter().map(|(children, body)| {
            let children = children.iter().map(|&child| self.scope.state_id(child));
            (
                Head::of(quote!(#some(#(#children)|*))),
                self.statements(body, site),
            )
        });
        let ways = self.scope.local("ways");
        Code::match_on(
            &quote!(#ways[#place]),
            cases.collect(),
            &Rest::wildcard(),
            self.statements(open, site),
        )
    }

    fn together(&self, body: &[Op], site: &Site, position: Position) -> Code {
        let site = Site {
            is_together: true,
            ..site.clone()
        };
        let (some, none, subject, [option]) = (
            &self.scope.some,
            &self.scope.none,
            self.scope.subject(site.family),
            self.scope.imported(["Option"]),
        );
        let share = walk(body)
            .any(|op| matches!(op, Op::Bind { .. }))
            .then(|| quote!(let mut #subject = #some(#subject);));
        let sources: BTreeSet<ArgumentSource> =
            walk(body).filter_map(Op::argument_source).collect();
        let handed = sources
            .into_iter()
            .flat_map(|source| self.arguments.arguments_of(source, &site));
        let locals = handed.map(|(local, ty, _)| quote!(let mut #local: #option<#ty> = #none;));
        let carriers = walk(body).filter_map(|op| match op {
            Op::Carry(transition, _) => Some(*transition),
            _ => None,
        });
        let carried = BTreeSet::from_iter(carriers).into_iter();
        let carried = carried.map(|transition| self.arms.carried_local(transition));
        let body = self.block_of(body, &site, position);
        let lets = quote!(#share #(#locals)* #(let mut #carried = #none;)*);
        Code::in_turn([lets.into(), body])
    }
}

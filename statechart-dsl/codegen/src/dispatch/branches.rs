//! Lists of instructions as blocks, and the instructions that choose among them.

use super::code::{Code, Head, Rest};
use crate::lints::allow;
use crate::user::expressions::Site;
use crate::user::patterns::{modes, moved};
use crate::{Writer, number};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use rustc_hash::FxHashSet;
use statechart_chart::{Action, ActionKind, StateId};
use statechart_plan::straight;
use statechart_plan::{ArgumentSource, Arm, Cond, Ending, Op, RegisterId, Verdict, walk};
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
            Self::Inner => Code::returning(&verdict),
        }
    }
}

impl Writer<'_> {
    pub fn body(&self, ops: &[Op], site: &Site, gives_verdict: bool) -> TokenStream {
        self.block_of(
            ops,
            site,
            if gives_verdict {
                Position::Tail
            } else {
                Position::Inner
            },
        )
        .tokens
    }

    pub fn statements(&self, ops: &[Op], site: &Site) -> Code {
        self.block_of(ops, site, Position::Inner)
    }

    /// Whether rustc can see that every path through it gives a verdict.
    fn ends(&self, op: &Op, site: &Site) -> bool {
        let is_total = match op {
            Op::Return(_) | Op::Forward(_) | Op::Together(_) => return true,
            Op::If(..) => true,
            Op::Switch(var, arms) => self.values_left(*var, arms).is_none(),
            Op::Match { arms, consumes } => {
                self.signals_left(arms, *consumes, site).pattern.is_none()
            }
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
                Op::If(cond, then, otherwise) => self.either(cond, then, otherwise, &site, own),
                Op::Switch(var, arms) => self.switch(*var, arms, after, &site, own),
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
        position.giving(self.verdict(ending, site))
    }

    pub fn verdict(&self, ending: Ending, site: &Site) -> TokenStream {
        let (outcome, core, event, run) = (
            &self.scope.outcome,
            &site.core,
            &self.scope.event,
            &self.scope.run,
        );
        match ending {
            Ending::Forward(proc) => self.call_proc(proc, None, site),
            Ending::Return(Verdict::Handled) => quote!(#outcome::Handled),
            Ending::Return(Verdict::Ignored) => quote!(#outcome::Ignored),
            Ending::Return(Verdict::Deferred) => {
                self.used.borrow_mut().keeps_events = true;
                quote!(#core.keep(#event, #run))
            }
        }
    }

    fn either(
        &self,
        cond: &Cond,
        then: &[Op],
        otherwise: &[Op],
        site: &Site,
        position: Position,
    ) -> Code {
        let [then, otherwise] = [then, otherwise].map(|ops| self.block_of(ops, site, position));
        if then.tokens.is_empty() {
            return Code::when(
                &self.test_of(&cond.clone().negated(), site),
                otherwise,
                &then,
            );
        }
        self.if_chain(vec![(self.guarded(None, cond, site), then)], otherwise)
    }

    fn values_left(&self, var: RegisterId, arms: &[(Vec<u32>, Vec<Op>)]) -> Option<TokenStream> {
        self.rest_of(var, arms.iter().flat_map(|(values, _)| values).copied())
    }

    /// If most leaves ask the table, they share one arm, and only the others are listed.
    fn switch_to_table(
        &self,
        var: RegisterId,
        arms: &[(Vec<u32>, Vec<Op>)],
        after: &[Op],
        site: &Site,
        position: Position,
    ) -> Option<Code> {
        let looks_up = |body: &[Op]| matches!(Ending::alone(body), Some(Ending::Forward(proc)) if self.asked_by(proc).is_some());
        let (asking, others): (Vec<_>, Vec<_>) = arms.iter().partition(|(_, body)| looks_up(body));
        let in_table: usize = asking.iter().map(|(values, _)| values.len()).sum();
        let count = self.plan.layout[var].labels.len();
        if in_table <= count / 2 || var != self.plan.layout.place(StateId::ROOT).region {
            return None;
        }
        let listed: FxHashSet<&u32> = arms.iter().flat_map(|(values, _)| values).collect();
        let left = Vec::from_iter((0..count as u32).filter(|value| !listed.contains(value)));
        let others = others.into_iter().map(|(values, body)| (values, &body[..]));
        let cases: Vec<_> = others
            .chain((!left.is_empty()).then_some((&left, after)))
            .map(|(values, body)| {
                (
                    Head::of(self.one_of(var, values)),
                    self.block_of(body, site, position),
                )
            })
            .collect();
        let from_leaf = position.giving(self.looking_up_from_leaf(&site.core));
        if cases.is_empty() {
            return Some(from_leaf);
        }
        Some(self.match_on(
            &self.read(var, &site.core),
            cases,
            &Rest::wildcard(),
            from_leaf,
        ))
    }

    fn switch(
        &self,
        var: RegisterId,
        arms: &[(Vec<u32>, Vec<Op>)],
        after: &[Op],
        site: &Site,
        position: Position,
    ) -> Code {
        if let Some(tests) = Ending::alone(after)
            .and_then(|otherwise| self.states_by_bits(var, arms, otherwise, site))
        {
            return tests.into();
        }
        if let Some(code) = self.switch_to_table(var, arms, after, site, position) {
            return code;
        }
        let left = self.values_left(var, arms);
        let otherwise = self.block_of(if left.is_none() { &[] } else { after }, site, position);
        let mut cases: Vec<_> = arms
            .iter()
            .map(|(values, body)| (values, self.block_of(body, site, position)))
            .collect();
        if let ([(values, _)], Some(_)) = (&cases[..], &left) {
            let head = self.guarded(None, &Cond::Is(var, (*values).clone()), site);
            return self.if_chain(vec![(head, cases.remove(0).1)], otherwise);
        }
        let mut cases: Vec<_> = cases
            .into_iter()
            .map(|(values, code)| (Head::of(self.one_of(var, values)), code))
            .collect();
        let mut rest = Rest {
            pattern: left,
            is_doubtful: false,
        };
        // No value has two arms, so one whose guard fails does nothing.
        if rest.pattern.is_some() && otherwise.tokens.is_empty() {
            for (head, code) in &mut cases {
                head.guard = code.take_test();
                rest.pattern = head.guard.as_ref().map(|_| quote!(_)).or(rest.pattern);
            }
        }
        self.match_on(&self.read(var, &site.core), cases, &rest, otherwise)
    }

    fn matching(
        &self,
        arms: &[Arm],
        consumes: bool,
        after: &[Op],
        site: &Site,
        position: Position,
    ) -> Code {
        if let Some(tests) =
            Ending::alone(after).and_then(|otherwise| self.events_by_bits(arms, otherwise, site))
        {
            return tests.into();
        }
        let name = self.subject(site.family);
        let (subject, rest) = (quote!(#name), self.signals_left(arms, consumes, site));
        let case = |arm: &Arm| {
            (
                self.head(arm, consumes, &subject, site),
                self.traced_body(arm, self.block_of(&arm.body, site, position), site),
            )
        };
        let mut cases: Vec<_> = self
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
            return self.match_on(&subject, cases, &rest, otherwise);
        }
        if let Some((_, last)) = cases.pop_if(|(head, _)| head.guard.is_none()) {
            otherwise = last;
        }
        if position == Position::Inner && self.arms_end(arms, site) {
            let ifs = cases
                .into_iter()
                .map(|case| self.if_chain(vec![case], Code::default()));
            return Code::in_turn(ifs.chain([otherwise]).collect());
        }
        if cases.len() > LONGEST_ELSE_IF {
            cases
                .iter_mut()
                .for_each(|(head, _)| head.pattern = Some(quote!(())));
            let rest = Rest {
                pattern: Some(quote!(())),
                is_doubtful: false,
            };
            return self.match_on(&quote!(()), cases, &rest, otherwise);
        }
        self.if_chain(cases, otherwise)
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
            let pattern = self.spell_arm(
                arm.transition?,
                ty,
                &modes(&self.bound_by(arm, true), moved),
            );
            let cond = Cond::all([arm.permit.clone(), arm.guard.clone()]);
            Some((
                self.traced_head(arm, self.guarded(pattern, &cond, site), site),
                self.traced_body(arm, self.block_of(&arm.body, site, position), site),
            ))
        });
        // A stack may not let an arm be taken, and the plan may have settled a guard.
        let may_stay = !arms.iter().all(|arm| arm.permit.is_always(true));
        let is_settled = |arm: &Arm| {
            arm.guard.is_always(true)
                && arm
                    .transition
                    .is_some_and(|it| self.chart[it].guard.is_some())
        };
        let rest = Rest {
            pattern: may_stay.then(|| quote!(_)),
            is_doubtful: may_stay || arms.iter().any(is_settled),
        };
        let otherwise = self.block_of(if may_stay { after } else { &[] }, site, position);
        let (value, subject) = (
            self.call(call, site),
            self.written_at(subject.span, quote!(#result)),
        );
        let matching = self
            .match_on(&subject, cases.collect(), &rest, otherwise)
            .tokens;
        let allow = allow([("clippy::single_match_else", self.is_file && arms.len() == 2)]);
        quote!(let #result = #value; #allow #matching).into()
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
                let id = self.state_id(state);
                quote!(#id as #usize)
            }
        };
        let cases = ways.iter().map(|(children, body)| {
            let children = children.iter().map(|&child| self.state_id(child));
            (
                Head::of(quote!(#some(#(#children)|*))),
                self.statements(body, site),
            )
        });
        let ways = self.scope.local("ways");
        self.match_on(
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
            self.subject(site.family),
            self.scope.imported(["Option"]),
        );
        let share = walk(body)
            .any(|op| matches!(op, Op::Bind { .. }))
            .then(|| quote!(let mut #subject = #some(#subject);));
        let givers: BTreeSet<ArgumentSource> = walk(body).filter_map(Op::giver).collect();
        let handed = givers
            .into_iter()
            .flat_map(|giver| self.handed(giver, &site));
        let locals = handed.map(|(local, ty, _)| quote!(let mut #local: #option<#ty> = #none;));
        let carriers = walk(body).filter_map(|op| match op {
            Op::Carry(transition, _) => Some(*transition),
            _ => None,
        });
        let carried = BTreeSet::from_iter(carriers).into_iter();
        let carried = carried.map(|transition| self.carried_local(transition));
        let body = self.block_of(body, &site, position).tokens;
        quote!(#share #(#locals)* #(let mut #carried = #none;)* #body).into()
    }
}

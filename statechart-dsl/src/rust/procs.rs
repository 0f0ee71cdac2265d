//! Prints the plan's procedures as methods of the machine's core.

use super::scope::Taken;
use super::values::Site;
use super::{Writer, driver};
use crate::lean::{Container, Gather, SortedSet};
use crate::plan::{Arm, Family, Giver, Input, Op, Plan, ProcId, Step, VarId, Verdict, visit};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

const LONGEST_ELSE_IF: usize = 16;

pub fn names(plan: &Plan) -> Vec<Ident> {
    let mut taken = Taken::of(driver::METHODS);
    plan.procs
        .iter()
        .map(|proc| taken.claim(&proc.name))
        .gather()
}

/// Statements, and whether they end in a verdict on every path.
#[derive(Default)]
struct Printed {
    tokens: TokenStream,
    ends: bool,
}

impl Writer<'_> {
    /// `start` and the hooks are written out in their public methods.
    pub(super) fn procs(&self) -> TokenStream {
        let entries = &self.plan.entries;
        let is_method = |proc: &ProcId| *proc != entries.start && !entries.hooks.contains(proc);
        self.plan
            .proc_ids()
            .filter(is_method)
            .map(|proc| self.proc(proc))
            .gather()
    }

    fn proc(&self, id: ProcId) -> TokenStream {
        let (chart, proc, scope) = (self.chart, &self.plan[id], &self.scope);
        let mut site = Site::new(quote!(self));
        let mut params = Vec::new();
        match proc.input {
            Input::Nothing => {}
            Input::Signal(family) => {
                site.family = Some(family);
                let (name, state_id, error) =
                    (self.subject(site.family), &scope.state_id, &chart.error);
                let ty = match family {
                    Family::Done => quote!(#state_id),
                    Family::Error => quote!(#error),
                    _ => self.event_type(),
                };
                let mutability = self.borrows_payload_mutably.then(|| quote!(mut));
                params.push(quote!(#mutability #name: #ty));
            }
            Input::Hook(hook) => {
                site.hook = Some(hook);
                params.add_all(
                    chart[hook]
                        .params
                        .iter()
                        .map(|param| (param.name.ident(), &param.ty))
                        .map(|(name, ty)| quote!(mut #name: #ty)),
                );
            }
            Input::Params(state) => params.add_all(
                chart
                    .params(state)
                    .map(|param| (param.name.ident(), &param.ty))
                    .map(|(name, ty)| quote!(#name: #ty)),
            ),
        }
        // Only views are ever split into procedures.
        let is_view = site.hook.is_some();
        let mutability = (!is_view).then(|| quote!(mut));
        let (cx, context, outcome) = (&scope.cx, self.context_type(is_view), &scope.outcome);
        params.add_all(
            proc.needs
                .context
                .then(|| quote!(#cx: &#mutability #context)),
        );
        params.add_all(proc.needs.run.then(|| self.run_param()));

        let mut needs_id = false;
        visit(&proc.body, &mut |op| {
            needs_id |= matches!(op, Op::Observe(Step::Take(transition, _)) if site.family == Some(Family::Event) && self.only_event(*transition).is_none());
        });
        let id_of_event = needs_id.then(|| self.let_event_id());
        let body = self.block_of(&proc.body, &site, proc.gives_verdict).tokens;
        let (name, params) = (&self.procs[id.index()], quote!(#(, #params)*));
        let (generics, asyncness) = (
            self.method_generics(&params),
            proc.needs.awaits.then(|| quote!(async)),
        );
        let bound = self
            .context_bound()
            .filter(|_| proc.needs.context && !is_view);
        let inline = self.inline(proc.needs.run || proc.gives_verdict);
        let output = proc.gives_verdict.then(|| quote!(-> #outcome));
        quote! {
            #inline
            #asyncness fn #name #generics(&#mutability self #params) #output #bound {
                #id_of_event
                #body
            }
        }
    }

    pub(super) fn let_event_id(&self) -> TokenStream {
        let (id, event_id, event) = (&self.scope.id, &self.scope.event_id, &self.scope.event);
        quote!(let #id = <#event_id as ::core::convert::From<_>>::from(&#event);)
    }

    /// `input` are the arguments for the procedure's [`Input`].
    pub(super) fn invoke(
        &self,
        id: ProcId,
        input: Vec<TokenStream>,
        core: &TokenStream,
    ) -> TokenStream {
        let (name, needs, cx, run) = (
            &self.procs[id.index()],
            self.plan[id].needs,
            &self.scope.cx,
            &self.scope.run,
        );
        let args = input
            .into_iter()
            .chain(needs.context.then(|| quote!(#cx)))
            .chain(needs.run.then(|| quote!(#run)));
        let awaits = needs.awaits.then(|| quote!(.await));
        quote!(#core.#name(#(#args),*) #awaits)
    }

    pub(super) fn call_proc(&self, proc: ProcId, giver: Option<Giver>, site: &Site) -> TokenStream {
        let input = match self.plan[proc].input {
            Input::Nothing => Vec::new(),
            Input::Signal(family) => vec![self.subject(Some(family))],
            Input::Hook(hook) => self.chart[hook]
                .params
                .iter()
                .map(|param| param.name.ident())
                .map(|name| quote!(#name))
                .gather(),
            Input::Params(state) => (0..self.chart.params(state).count())
                .map(
                    |at| match giver.map(|giver| self.handed_local(giver, state, at, site)) {
                        Some(local) if site.is_together => quote!(#local.unwrap()),
                        Some(local) => quote!(#local),
                        None => quote!(::core::unreachable!()),
                    },
                )
                .gather(),
        };
        self.invoke(proc, input, &site.core)
    }

    pub(super) fn statements(&self, ops: &[Op], site: &Site) -> TokenStream {
        self.block_of(ops, site, false).tokens
    }

    /// In `tail` position a verdict is the block's value rather than a `return`.
    fn block_of(&self, ops: &[Op], site: &Site, tail: bool) -> Printed {
        let mut site = std::borrow::Cow::Borrowed(site);
        let mut tokens = TokenStream::new();
        for (at, op) in ops.iter().enumerate() {
            // A choice among verdicts that is followed only by one more becomes one expression.
            let fallback = match &ops[at + 1..] {
                [last @ (Op::Return(_) | Op::Forward(_))]
                    if tail
                        && op
                            .blocks()
                            .iter()
                            .all(|body| body.is_empty() || crate::plan::ends_in_verdict(body)) =>
                {
                    Some(last)
                }
                _ => None,
            };
            let printed = match op {
                Op::Bind { transition, owns } => Printed {
                    tokens: self.bind(*transition, *owns, site.to_mut()),
                    ends: false,
                },
                Op::Switch(var, arms) => self.switch(*var, arms, fallback, &site),
                Op::Match { arms, consumes } => self.matching(arms, *consumes, fallback, &site),
                Op::Together(body) => self.together(body, &site, tail),
                Op::Return(_) | Op::Forward(_) => {
                    let verdict = self.verdict(op, &site);
                    Printed {
                        tokens: if tail {
                            verdict
                        } else {
                            quote!(return #verdict;)
                        },
                        ends: true,
                    }
                }
                _ => Printed {
                    tokens: self.statement(op, &site),
                    ends: false,
                },
            };
            tokens.add(printed.tokens);
            if printed.ends {
                return Printed { tokens, ends: true };
            }
        }
        Printed {
            tokens,
            ends: false,
        }
    }

    pub(super) fn verdict(&self, op: &Op, site: &Site) -> TokenStream {
        let (outcome, core, event, run) = (
            &self.scope.outcome,
            &site.core,
            &self.scope.event,
            &self.scope.run,
        );
        match op {
            Op::Forward(proc) => self.call_proc(*proc, None, site),
            Op::Return(Verdict::Handled) => quote!(#outcome::Handled),
            Op::Return(Verdict::Deferred) => quote!(#core.keep(#event, #run)),
            _ => quote!(#outcome::Ignored),
        }
    }

    fn arm_body(&self, ops: &[Op], site: &Site, tail: bool) -> Printed {
        match ops {
            [only @ (Op::Return(_) | Op::Forward(_))] => {
                let (verdict, keyword) =
                    (self.verdict(only, site), (!tail).then(|| quote!(return)));
                Printed {
                    tokens: quote!(#keyword #verdict,),
                    ends: true,
                }
            }
            [Op::Call(proc, giver)] => {
                let call = self.call_proc(*proc, *giver, site);
                Printed {
                    tokens: quote!(#call,),
                    ends: false,
                }
            }
            _ => {
                let Printed { tokens, ends } = self.block_of(ops, site, tail);
                Printed {
                    tokens: quote!({ #tokens }),
                    ends,
                }
            }
        }
    }

    /// `is_total` says that the arms leave nothing over for `fallback`.
    fn match_on(
        &self,
        subject: &TokenStream,
        arms: Vec<(TokenStream, &[Op])>,
        is_total: bool,
        fallback: Option<&Op>,
        site: &Site,
    ) -> Printed {
        let mut ends = is_total || fallback.is_some();
        let mut tokens = TokenStream::new();
        for (head, body) in arms {
            let body = self.arm_body(body, site, fallback.is_some());
            ends &= body.ends;
            tokens.add_all([head, quote!(=>), body.tokens]);
        }
        let otherwise = fallback.map_or_else(|| quote!({}), |verdict| self.verdict(verdict, site));
        let otherwise = (!is_total).then(|| quote!(_ => #otherwise));
        Printed {
            tokens: quote!(match #subject { #tokens #otherwise }),
            ends,
        }
    }

    fn switch(
        &self,
        var: VarId,
        arms: &[(Vec<u32>, Vec<Op>)],
        fallback: Option<&Op>,
        site: &Site,
    ) -> Printed {
        let described = &self.plan.layout[var];
        let is_total =
            arms.iter().map(|(values, _)| values.len()).sum::<usize>() == described.labels.len();
        if let Some(tokens) = fallback.and_then(|_| self.halve_states(var, arms, site)) {
            return Printed { tokens, ends: true };
        }
        if let ([(values, body)], None) = (arms, fallback) {
            let (test, body) = (
                self.test(var, values, true, &site.core),
                self.statements(body, site),
            );
            return Printed {
                tokens: if body.is_empty() {
                    body
                } else {
                    quote!(if #test { #body })
                },
                ends: false,
            };
        }
        let arms = arms
            .iter()
            .map(|(values, body)| (self.one_of(var, values), &body[..]))
            .gather();
        self.match_on(&self.read(var, &site.core), arms, is_total, fallback, site)
    }

    fn matching(
        &self,
        arms: &[Arm],
        consumes: bool,
        fallback: Option<&Op>,
        site: &Site,
    ) -> Printed {
        if let Some(tokens) =
            fallback.and_then(|otherwise| self.halve_events(arms, otherwise, site))
        {
            return Printed { tokens, ends: true };
        }
        let subject = self.subject(site.family);
        let mut heads = Vec::new();
        for arm in arms.iter().filter(|arm| !arm.permit.is_always(false)) {
            heads.push((self.head(arm, consumes, &subject, site), &arm.body[..]));
            if heads.last().is_some_and(|(head, _)| head.is_total()) {
                break;
            }
        }
        let is_total = heads.last().is_some_and(|(head, _)| head.is_total());
        let tests_signal = heads.iter().any(|(head, _)| head.pattern.is_some());
        // rustc recurses once for each `else if`, but not for each arm.
        if tests_signal || heads.len() > LONGEST_ELSE_IF {
            let subject = if tests_signal { subject } else { quote!(()) };
            let arms = heads
                .iter()
                .map(|(head, body)| (head.tokens(), *body))
                .gather();
            return self.match_on(&subject, arms, is_total, fallback, site);
        }
        if let ([(_, body)], true) = (&heads[..], is_total) {
            return self.block_of(body, site, fallback.is_some());
        }
        let mut ends = is_total;
        let branches = heads.iter().map(|(head, body)| {
            let (
                guard,
                Printed {
                    tokens,
                    ends: branch_ends,
                },
            ) = (head.guard.iter(), self.block_of(body, site, false));
            ends &= branch_ends;
            quote!(#(if #guard)* { #tokens })
        });
        let tokens = quote!(#(#branches)else*);
        Printed { tokens, ends }
    }

    fn together(&self, body: &[Op], site: &Site, tail: bool) -> Printed {
        let site = Site {
            is_together: true,
            ..site.clone()
        };
        let (some, none, subject) = (
            &self.scope.some,
            &self.scope.none,
            self.subject(site.family),
        );
        let (mut binds, mut givers) = (false, SortedSet::new());
        visit(body, &mut |op| match op {
            Op::Bind { .. } => binds = true,
            Op::Hand(giver) => givers.add_all([*giver]),
            _ => {}
        });
        let share = binds.then(|| quote!(let mut #subject = #some(#subject);));
        let locals = givers
            .into_iter()
            .flat_map(|giver| self.handed(giver, &site))
            .map(|(local, ty, _)| quote!(let mut #local: ::core::option::Option<#ty> = #none;));
        let body = self.block_of(body, &site, tail).tokens;
        Printed {
            tokens: quote!(#share #(#locals)* #body),
            ends: true,
        }
    }
}

//! Reads calls, blocks and `raise`, and checks where they may fail or await.

use super::functions::Usage;
use super::values::{Argument, Place, Scope};
use super::{Resolver, count};
use proc_macro2::Delimiter;
use statechart_chart::{Action, ActionKind, ActionList, Call, Guard, Init, Role, Value};
use statechart_source::finding::Finding;
use statechart_source::limits::FALLIBLE_ACTIONS;
use statechart_syntax::Run;
use statechart_syntax::tree::{Work, WorkKind};
use statechart_syntax::trees;
use std::rc::Rc;
use syn::Fields;

/// What follows a call or a block.
#[derive(Clone, Copy, Default)]
pub struct Suffixes {
    pub is_async: bool,
    pub is_fallible: bool,
}

impl Resolver<'_> {
    pub(super) fn actions(&mut self, list: &[Work], scope: &Scope) -> ActionList {
        let mut actions = ActionList::with_capacity(list.len());
        actions.extend(
            list.iter()
                .filter_map(|work| self.action(work, scope).map(Rc::new)),
        );
        if let Some(excess) = actions
            .iter()
            .filter(|action| action.is_fallible)
            .nth(FALLIBLE_ACTIONS)
        {
            let message = format!("more than {FALLIBLE_ACTIONS} actions of this list can fail");
            self.report(Finding::invalid(excess.span, message).help("call them from one action"));
            actions.clear();
        }
        actions
    }

    pub(super) fn action(&mut self, work: &Work, scope: &Scope) -> Option<Action> {
        let mut suffixes = self.suffixes(work.suffixes, scope);
        let kind = match work.kind {
            WorkKind::Call { name, args } => {
                ActionKind::Call(self.call(name, args, suffixes, None, scope)?)
            }
            WorkKind::Block(run) => {
                let mut block = self.block(run, scope)?;
                if suffixes.is_async {
                    let inner = &block.tokens;
                    let awaited =
                        trees::group(Delimiter::Brace, inner.span(), quote::quote!(#inner.await));
                    (block.tokens, block.awaits) = (awaited, true);
                }
                suffixes.is_async = block.awaits;
                ActionKind::Block(block)
            }
            WorkKind::Raise { event, args } => self.raise(work, event, args, scope)?,
            WorkKind::Assign { name, .. } if self.reads_outside(Run::single(name), scope) => {
                ActionKind::Block(self.unknown_block(work.run, scope))
            }
            WorkKind::Restart { timer } | WorkKind::Stop { timer }
                if self.is_outside_timer(timer, scope) =>
            {
                ActionKind::Block(self.unknown_block(work.run, scope))
            }
            WorkKind::Assign {
                name,
                operator,
                value,
            } => {
                let kind;
                (kind, suffixes) = self.assignment(name, operator, value, scope)?;
                kind
            }
            WorkKind::Restart { timer } => ActionKind::Restart(self.timer(timer, work.run, scope)?),
            WorkKind::Stop { timer } => ActionKind::Stop(self.timer(timer, work.run, scope)?),
        };
        let Suffixes {
            is_async,
            is_fallible,
        } = suffixes;
        Some(Action {
            kind,
            is_fallible,
            is_async,
            text: self.spell(work.run),
            span: self.span(work.run),
        })
    }

    pub(super) fn refuse_in_assertion(&mut self, run: Run) {
        self.error(
            run,
            "an assertion can only ask about states and vars",
            "combine `in(State)` and comparisons of vars with `!`, `&&` and `||`",
        );
    }

    pub(super) fn guard_work(&mut self, work: &Work, scope: &Scope) -> Option<Guard> {
        if let Some(var) = self.plain_var(work.run, scope) {
            return self.flag(var, work.run);
        }
        let names_a_var = work.run.len() == 1
            && scope.is_in_assertion
            && self
                .chart
                .vars
                .iter()
                .any(|var| var.name.text == self.tokens.word(work.run.start));
        if names_a_var {
            self.not_a_var(work.run.start, scope, "");
            return None;
        }
        if scope.place == Place::Assertion
            && work.run.len() == 1
            && self.reads_outside(work.run, scope)
        {
            return None;
        }
        if scope.place == Place::Assertion {
            self.refuse_in_assertion(work.run);
            return None;
        }
        let suffixes = self.suffixes(work.suffixes, scope);
        match work.kind {
            WorkKind::Call { name, args: None }
                if matches!(self.tokens.text(name), "true" | "false") =>
            {
                self.needs_block(work.run, "");
                None
            }
            WorkKind::Call { name, args } => {
                if args.is_none() {
                    self.warn_of_namesake(name, scope);
                }
                self.call(name, args, suffixes, None, scope)
                    .map(|call| Guard::Call(call.into()))
            }
            WorkKind::Block(run) => self
                .block(run, scope)
                .map(|block| Guard::Block(block.into())),
            _ => {
                self.error(
                    work.run,
                    "a guard cannot raise an event",
                    "raise it after `do`",
                );
                None
            }
        }
    }

    /// An initialiser or a time: a call, or else a value.
    pub(super) fn computed(
        &mut self,
        run: Run,
        scope: &Scope,
        returns: Option<syn::Type>,
    ) -> Option<Init> {
        if let Some((args, rest)) = self.call_parts(run) {
            let suffixes = self.suffixes(rest, scope);
            return self
                .call(run.start, Some(args), suffixes, returns, scope)
                .map(Init::Call);
        }
        if self.tokens.nth(run, 0) == "{" {
            let rest = run.skip(self.tokens.tree(run.start).len());
            if self.tokens.nth(rest, 0) == "?" && self.are_suffixes(rest) {
                self.suffixes(rest, scope);
                return None;
            }
        }
        self.argument(run, scope).value.map(Init::Value)
    }

    /// The arguments and what follows them, if `run` is a call of one of the chart's functions.
    pub(super) fn call_parts(&self, run: Run) -> Option<(Run, Run)> {
        if self.tokens.nth(run, 1) != "(" || !self.is_chart_name(run.start) {
            return None;
        }
        let args = self.tokens.tree(run.start + 1);
        let rest = Run::new(args.end, run.end);
        self.are_suffixes(rest).then_some((args, rest))
    }

    fn are_suffixes(&self, run: Run) -> bool {
        run.indices()
            .all(|at| matches!(self.tokens.text(at), "." | "await" | "?"))
    }

    /// Gives only those that are allowed here.
    pub(super) fn suffixes(&mut self, run: Run, scope: &Scope) -> Suffixes {
        if run.is_empty() {
            return Suffixes::default();
        }
        let text = self.tokens.spell(run);
        if !matches!(&*text, ".await" | "?" | ".await?") {
            self.error(
                run,
                format!("`{text}` cannot follow a call"),
                "write `.await`, `?` or `.await?`",
            );
            return Suffixes::default();
        }
        Suffixes {
            is_async: text.starts_with('.')
                && self.allows_await(Run::new(run.start, run.start + 2), scope),
            is_fallible: text.ends_with('?')
                && self.allows_failure(Run::single(run.end - 1), scope),
        }
    }

    pub(super) fn allows_await(&mut self, run: Run, scope: &Scope) -> bool {
        if scope.place.only_reads() || scope.place == Place::Task {
            self.error(
                run,
                format!("{} cannot await", scope.place.noun()),
                "await in an action, and keep the result",
            );
            return false;
        }
        if !std::mem::replace(&mut self.chart.is_async, true)
            && !self.needs_setting("async", run.start)
        {
            let help = format!("write `async machine {}`", self.chart.name.text);
            self.error(run, "`.await` needs an async machine", help);
        }
        true
    }

    fn allows_failure(&mut self, run: Run, scope: &Scope) -> bool {
        if scope.place != Place::Action {
            self.error(
                run,
                format!("{} cannot fail", scope.place.noun()),
                "do what may fail in an action, and keep the result",
            );
            return false;
        }
        self.needs_error_type(run, "`?`")
    }

    /// Whether the machine has one.
    pub(super) fn needs_error_type(&mut self, run: Run, what: &str) -> bool {
        if self.chart.error.is_none() && self.needs_setting("error", run.start) {
            self.chart.error = Some(syn::parse_quote!(_));
        }
        if self.chart.error.is_none() && !self.lost_words.contains("error") {
            self.error(
                run,
                format!("{what} needs the machine's error type"),
                "add `error MyError;` to the machine",
            );
        }
        self.chart.error.is_some()
    }

    pub(super) fn call(
        &mut self,
        name: usize,
        args: Option<Run>,
        suffixes: Suffixes,
        returns: Option<syn::Type>,
        scope: &Scope,
    ) -> Option<Call> {
        let arguments = args.map_or(Vec::new(), |args| self.arguments(args, scope));
        let written = Run::new(name, args.map_or(name + 1, |args| args.end));
        let name = self.meant(name, "a function's name")?;
        let role = match scope.place {
            Place::Guard => Role::Guard,
            Place::Time => Role::Time,
            Place::View => Role::View,
            Place::Task => Role::Task,
            _ => Role::Action,
        };
        let function = self.use_function(&Usage {
            name,
            role,
            suffixes,
            returns,
            arguments: &arguments,
        })?;
        let text = self.spell(written);
        let args = arguments
            .into_iter()
            .map(|argument| argument.value)
            .collect::<Option<Vec<_>>>()?;
        Some(Call {
            function,
            name: self.name(name),
            question: self.call_question(function, &args, scope),
            args,
            text,
        })
    }

    fn raise(
        &mut self,
        work: &Work,
        name: usize,
        args: Option<Run>,
        scope: &Scope,
    ) -> Option<ActionKind> {
        if scope.place == Place::View {
            self.error(
                work.run,
                "a view cannot raise an event",
                "a view changes nothing; raise it in a `hook`",
            );
            return None;
        }
        if !work.suffixes.is_empty() {
            self.error(
                work.suffixes,
                "`raise` neither fails nor awaits",
                "remove this",
            );
            return None;
        }
        let event = self
            .plain_event(name, "raised")
            .filter(|&event| self.can_make(event, name))?;
        let fields = self.chart[event].fields.clone();
        if self.is_alone() && !self.is_declared(event) {
            return Some(ActionKind::Raise(event, Vec::new()));
        }
        let values = match args {
            Some(args) if self.tokens.text(args.start) == "{" => {
                self.named_values(args, &fields, scope)
            }
            _ => {
                let values = args.map_or(Vec::new(), |args| self.arguments(args, scope));
                match fields.len() {
                    expected if expected == values.len() => Ok(values),
                    0 => Err("has no payload".to_owned()),
                    expected => Err(format!(
                        "has {}, not {}",
                        count(expected, "field"),
                        values.len()
                    )),
                }
            }
        };
        let values = values
            .map_err(|message| self.misfit(name, work.run, &message, &fields))
            .ok()?;
        let values: Option<Vec<Value>> =
            values.into_iter().map(|argument| argument.value).collect();
        Some(ActionKind::Raise(event, values?))
    }

    /// The values of `{ x: 1, y }`, in the order of `fields`.
    fn named_values(
        &mut self,
        braces: Run,
        fields: &Fields,
        scope: &Scope,
    ) -> Result<Vec<Argument>, String> {
        if !matches!(fields, Fields::Named(_)) {
            return Err("has no named fields".to_owned());
        }
        let names: Vec<_> = fields
            .iter()
            .flat_map(|field| &field.ident)
            .map(ToString::to_string)
            .collect();
        let mut values: Vec<_> = names.iter().map(|_| None).collect();
        for part in self.tokens.split(braces.inside(), true) {
            let name = self.tokens.text(part.start);
            let index = names
                .iter()
                .position(|field| field == name)
                .ok_or(format!("has no field `{name}`"))?;
            let value = if self.tokens.nth(part, 1) == ":" {
                part.skip(2)
            } else {
                part
            };
            if values[index].replace(self.argument(value, scope)).is_some() {
                return Err(format!("is given `{name}` twice"));
            }
        }
        let filled = values.into_iter().zip(names);
        filled
            .map(|(value, name)| value.ok_or(format!("also has the field `{name}`")))
            .collect()
    }
}

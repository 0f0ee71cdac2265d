//! Gives a fragment's parameters their arguments, each of which means what it does at its `include`.

use super::values::Scope;
use super::{Resolver, count};
use proc_macro2::TokenStream;
use rustc_hash::FxHashMap;
use statechart_chart::{ExpansionId, StateId, Symbol};
use statechart_source::finding::Finding;
use statechart_syntax::{Run, TokenKind};

#[derive(Default)]
pub struct Arguments<'a> {
    given: FxHashMap<(ExpansionId, &'a str), Given>,
    /// What each use of a parameter stood for, in the copy that was read last.
    substitutes: FxHashMap<usize, Run>,
}

/// One argument of an `include`.
#[derive(Clone, Copy)]
pub struct Given {
    pub run: Run,
    /// The state, and the copy of a fragment, that the `include` is written in.
    pub state: StateId,
    expansion: Option<ExpansionId>,
    parameter: usize,
    symbol: Symbol,
    /// The fragment's body.
    body: Run,
}

impl Given {
    /// What the argument can see, where it is used in `scope`.
    pub fn scope(&self, scope: &Scope) -> Scope {
        let mut outer = Scope {
            lints: scope.lints.clone(),
            is_in_assertion: scope.is_in_assertion,
            ..Scope::new(self.state, scope.place)
        };
        if self.state == scope.state {
            outer.own_data = scope.own_data;
        }
        outer
    }
}

impl Resolver<'_> {
    /// The arguments of the `include` at `name`, if there is one for each parameter.
    pub(super) fn include_arguments(
        &mut self,
        name: usize,
        list: Option<Run>,
        params: &[usize],
    ) -> Option<Vec<Run>> {
        let tokens = self.tokens;
        let args = list.map_or(Vec::new(), |list| tokens.split(list.inside(), true));
        if args.len() != params.len() {
            let names: Vec<_> = params.iter().map(|&param| tokens.text(param)).collect();
            let word = tokens.text(name);
            let help = match params {
                [] => format!("write `include {word};`"),
                _ => format!("it is declared as `fragment {word}({})`", names.join(", ")),
            };
            let message = format!(
                "`{word}` takes {}, not {}",
                count(params.len(), "argument"),
                args.len()
            );
            self.error(list.unwrap_or(Run::single(name)), message, help);
            return None;
        }
        let is_odd = |arg: &&Run| {
            arg.is_empty()
                || !matches!(tokens[arg.start].kind, TokenKind::Word | TokenKind::Number)
                    && (tokens.text(arg.start) != "-" || arg.len() != 2)
        };
        if let Some(&odd) = args.iter().find(is_odd) {
            self.error(
                odd,
                "a fragment's argument is a name, a time or a number",
                "put any other Rust in an action or a constant, and pass its name",
            );
            return None;
        }
        Some(args)
    }

    pub(super) fn give(&mut self, copy: ExpansionId, body: Run, params: &[usize], args: &[Run]) {
        let (state, expansion) = (self.chart[copy].state, self.chart[copy].outer);
        for (index, (&parameter, &run)) in params.iter().zip(args).enumerate() {
            let (symbol, param) = (
                Symbol::Parameter(copy, index),
                (self.name(parameter), self.tokens.spell(run)),
            );
            self.chart[copy].params.push(param);
            let given = Given {
                run,
                state,
                expansion,
                parameter,
                symbol,
                body,
            };
            self.arguments
                .given
                .insert((copy, self.tokens.word(parameter)), given);
        }
    }

    fn argument_of(&self, token: usize) -> Option<Given> {
        let given = self
            .arguments
            .given
            .get(&(self.expansion?, self.tokens.word(token)))?;
        given.body.indices().contains(&token).then_some(*given)
    }

    /// The argument that `run` stands for, if it is a parameter.
    pub(super) fn given(&mut self, run: Run) -> Option<Given> {
        let given = self.argument_of(run.start).filter(|_| run.len() == 1)?;
        self.arguments.substitutes.insert(run.start, given.run);
        self.chart.references.push((self.span(run), given.symbol));
        Some(given)
    }

    /// Reads an argument as if at its `include`.
    pub(super) fn at_include<T>(&mut self, given: Given, read: impl FnOnce(&mut Self) -> T) -> T {
        let inner = std::mem::replace(&mut self.expansion, given.expansion);
        let result = read(self);
        self.expansion = inner;
        result
    }

    /// The outermost argument that `run` stands for, through any fragments that pass it on.
    pub(super) fn origin(&mut self, run: Run) -> Option<Given> {
        let given = self.given(run)?;
        Some(
            self.at_include(given, |outer| outer.origin(given.run))
                .unwrap_or(given),
        )
    }

    /// The name that is meant at `token`, where `what` is needed: "an event".
    pub(super) fn meant(&mut self, token: usize, what: &str) -> Option<usize> {
        let Some(Given { run, .. }) = self.origin(Run::single(token)) else {
            return Some(token);
        };
        if run.len() == 1 && self.tokens[run.start].kind == TokenKind::Word {
            return Some(run.start);
        }
        self.misgiven(token, run, what);
        None
    }

    /// The same, with the scope to look it up in.
    pub(super) fn meant_in(
        &mut self,
        token: usize,
        what: &str,
        scope: &Scope,
    ) -> Option<(usize, Scope)> {
        let given = self.origin(Run::single(token));
        Some((
            self.meant(token, what)?,
            given.map_or_else(|| scope.clone(), |given| given.scope(scope)),
        ))
    }

    pub(super) fn misgiven(&mut self, parameter: usize, argument: Run, what: &str) {
        let (word, text) = (self.tokens.word(parameter), self.tokens.spell(argument));
        let finding = Finding::invalid(self.span(argument), format!("`{text}` is not {what}"))
            .label(
                self.tokens[parameter].span,
                format!("`{word}` is used as {what} here"),
            )
            .help("check the order of the arguments");
        self.report(finding);
    }

    /// Reports a declaration that a parameter of the same name would hide.
    pub(super) fn refuse_parameter(&mut self, token: usize) {
        if let Some(given) = self.argument_of(token) {
            let message = format!(
                "`{}` is a parameter of this fragment",
                self.tokens.word(token)
            );
            let finding = Finding::invalid(self.tokens[token].span, message)
                .label(self.tokens[given.parameter].span, "declared here");
            self.report(finding.help("rename one of them"));
        }
    }

    /// The text of what has been read, with its arguments in place.
    pub(super) fn spell(&self, run: Run) -> String {
        self.tokens
            .spell_with(run, &|at| self.arguments.substitutes.get(&at).copied())
    }

    pub(super) fn filled_pattern(&mut self, run: Run) -> Option<TokenStream> {
        let filled = self.filled(run);
        match self.own_unknowns.is_empty() {
            true => filled,
            false => Some(self.with_constants(self.spell(run).parse().ok()?)),
        }
    }

    /// A pattern or a Rust value with its arguments in place, if it names any parameter.
    pub(super) fn filled(&mut self, run: Run) -> Option<TokenStream> {
        let tokens = self.tokens;
        let mut is_filled = false;
        for at in run.indices() {
            let is_member = tokens.text(at - 1) == "." && !tokens.is_pair(at - 2, "..")
                || tokens.is_pair(at - 2, "::");
            if is_member || tokens.text(at + 1) == ":" {
                continue;
            }
            let Some(given) = self.origin(Run::single(at)) else {
                continue;
            };
            let operand = given
                .run
                .skip(usize::from(tokens.text(given.run.start) == "-"));
            let is_plain = |at| {
                matches!(tokens[at].kind, TokenKind::Word | TokenKind::Number)
                    || tokens.text(at) == ":"
            };
            let is_value = self.is_chart_name(given.run.start)
                && !self.own_unknowns.contains(tokens.word(given.run.start));
            if is_value || !operand.indices().all(is_plain) {
                self.misgiven(at, given.run, "a number or a constant");
                return None;
            }
            is_filled = true;
        }
        is_filled.then(|| self.spell(run).parse().ok())?
    }
}

//! Reads arguments and blocks: what each name in them stands for, and the type of the whole.

use super::Resolver;
use super::functions::Known;
use super::questions::Payload;
use proc_macro2::Delimiter;
use statechart_chart::naming;
use statechart_chart::{
    DatumId, HookId, Lint, Name, Passing, Signal, StateId, Symbol, TransitionId, Value, ValueKind,
    Variable,
};
use statechart_source::finding::Finding;
use statechart_source::suggest;
use statechart_syntax::trees;
use statechart_syntax::{Run, TokenKind};
use std::collections::BTreeMap;

/// What a piece of a chart can see, and may do.
#[derive(Clone)]
pub struct Scope {
    pub state: StateId,
    pub place: Place,
    /// How much of the state's own data exists yet.
    pub own_data: usize,
    pub bindings: Vec<(Name, Known)>,
    pub transition: Option<TransitionId>,
    /// Where the bindings lie in each signal's payload.
    pub payloads: BTreeMap<Signal, Payload>,
    pub hook: Option<HookId>,
    /// Those of the transition or assertion.
    pub lints: Vec<Lint>,
    /// Whether `from` and `to` are there.
    pub has_route: bool,
    pub is_in_assertion: bool,
    /// Whether it is in a transition that waits for nothing but its guard.
    pub is_eventless: bool,
    /// Whether names may be missing for a fault that has been reported.
    pub is_doubtful: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Action,
    View,
    Guard,
    Time,
    Initialiser,
    /// An argument of a target.
    Handed,
    /// An argument of a task.
    Task,
    Assertion,
}

impl Place {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Action => "an action",
            Self::View => "a view",
            Self::Guard => "a guard",
            Self::Time => "a time",
            Self::Initialiser => "an initialiser",
            Self::Handed => "a target's argument",
            Self::Task => "a task's argument",
            Self::Assertion => "an assertion",
        }
    }

    /// Whether it must leave the machine as it is.
    pub fn only_reads(self) -> bool {
        matches!(self, Self::View | Self::Guard | Self::Time)
    }

    /// Whether a block there has the context and data as `&mut`.
    pub fn may_change(self) -> bool {
        matches!(self, Self::Action | Self::Initialiser)
    }
}

impl Scope {
    pub fn new(state: StateId, place: Place) -> Self {
        Self {
            state,
            place,
            own_data: usize::MAX,
            bindings: Vec::new(),
            transition: None,
            payloads: BTreeMap::new(),
            hook: None,
            lints: Vec::new(),
            has_route: false,
            is_in_assertion: false,
            is_eventless: false,
            is_doubtful: false,
        }
    }
}

pub struct Argument {
    /// `None` after an error.
    pub value: Option<Value>,
    pub known: Known,
    pub run: Run,
}

impl Resolver<'_> {
    /// `list` has its parentheses.
    pub(super) fn arguments(&mut self, list: Run, scope: &Scope) -> Vec<Argument> {
        let parts = self.tokens.split(list.inside(), true);
        parts
            .into_iter()
            .map(|run| self.argument(run, scope))
            .collect()
    }

    pub(super) fn argument(&mut self, run: Run, scope: &Scope) -> Argument {
        let (passing, operand) = match (self.tokens.nth(run, 0), self.tokens.nth(run, 1)) {
            ("&", "mut") => (Passing::Mutable, run.skip(2)),
            ("&", _) => (Passing::Shared, run.skip(1)),
            _ => (Passing::ByValue, run),
        };
        let Some((kind, known)) = self.operand(operand, scope) else {
            return Argument {
                value: None,
                known: Known::Faulty,
                run,
            };
        };
        // What only reads can lend a `&mut` of the machine's or the event's only as a `&`.
        let is_only_read = scope.place.only_reads()
            && !matches!(kind, ValueKind::Variable(Variable::HookParam(_), _));
        let known = match passing {
            Passing::ByValue if is_only_read => known.shared(),
            Passing::ByValue => known,
            _ => known.borrowed(passing == Passing::Mutable),
        };
        let is_allowed = match (&kind, passing) {
            (_, Passing::ByValue) => true,
            (ValueKind::Variable(Variable::Var(_), name), _) => {
                let help = format!(
                    "write `{0}`; to change a var, assign it: `{0} = f({0})`",
                    name.text
                );
                self.error(run, "a var or a stopwatch is passed by value", help);
                false
            }
            _ => passing == Passing::Shared || self.allows_mutable(&kind, run, scope),
        };
        let value = Value {
            kind,
            passing,
            transition: scope.transition,
            text: self.spell(run),
            span: self.span(run),
        };
        Argument {
            value: is_allowed.then_some(value),
            known,
            run,
        }
    }

    fn allows_mutable(&mut self, kind: &ValueKind, run: Run, scope: &Scope) -> bool {
        let message = match (kind, scope.place) {
            (ValueKind::Variable(Variable::From | Variable::To, name), _) => {
                format!("`{}` cannot be changed", name.text)
            }
            (_, Place::Guard | Place::Time)
            | (
                ValueKind::Variable(Variable::Datum(_), _)
                | ValueKind::Field(Variable::Datum(_), ..),
                Place::View,
            ) => {
                format!(
                    "{} must change nothing, so it cannot take `&mut`",
                    scope.place.noun()
                )
            }
            _ => return true,
        };
        self.error(run, message, "pass it with `&`");
        false
    }

    fn operand(&mut self, run: Run, scope: &Scope) -> Option<(ValueKind, Known)> {
        let tokens = self.tokens;
        if run.is_empty() {
            self.error(
                run,
                "expected a value after this",
                "write a name, a literal or a block",
            );
            return None;
        }
        if let Some(given) = self.given(run) {
            return self.at_include(given, |outer| match outer.is_time(given.run) {
                true => outer.time_as_value(given.run, &given.scope(scope)),
                false => outer.operand(given.run, &given.scope(scope)),
            });
        }
        if (run.len() == 1 || self.members(run).is_some()) && self.reads_outside(run, scope) {
            return Some((ValueKind::Rust(quote::quote!(_)), Known::Faulty));
        }
        if let Some(members) = self.members(run) {
            let (variable, name) = self.field_owner(run, scope)?;
            return Some((ValueKind::Field(variable, name, members), Known::Nothing));
        }
        let first = tokens.text(run.start);
        if first == "{" && tokens.tree(run.start) == run {
            return Some((ValueKind::Block(self.block(run, scope)?), Known::Nothing));
        }
        let is_ours = self.is_chart_name(run.start);
        if is_ours && run.len() == 1 {
            let Some(variable) = self.variable(tokens.word(run.start), scope) else {
                self.unknown_variable(run.start, scope);
                return None;
            };
            if let Variable::Var(var) = variable {
                self.chart
                    .references
                    .push((self.span(run), Symbol::Var(var)));
            }
            if variable != Variable::Context {
                let known = self.type_of(variable, run.start, scope);
                return Some((ValueKind::Variable(variable, self.name(run.start)), known));
            }
        }
        let uses = self.uses(run, scope);
        let reads_data = uses
            .iter()
            .any(|(variable, _)| matches!(variable, Variable::Datum(_) | Variable::Context));
        if reads_data || (is_ours && !tokens.is_macro_fragment(run)) || self.awaits(run).is_some() {
            let note = if reads_data {
                "; in it, data is a reference"
            } else {
                ""
            };
            self.needs_block(run, note);
            return None;
        }
        let expr = self.rust_value(run)?;
        if uses.is_empty() {
            let known = Known::of_literal(&expr);
            return Some((ValueKind::Rust(expr), known));
        }
        // `Some(x)` means the same in a block, where the binding is handed to it.
        let group = trees::group(Delimiter::Brace, tokens.rust_span(run.start), expr);
        Some((
            ValueKind::Block(self.block_of(group, run, scope)),
            Known::Nothing,
        ))
    }

    pub(super) fn needs_block(&mut self, run: Run, note: &str) {
        let help = format!("write `{{ {} }}`{note}", self.tokens.spell(run));
        self.error(run, "this Rust needs a block", help);
    }

    /// A word in lower case that begins no path or macro.
    pub(super) fn is_chart_name(&self, at: usize) -> bool {
        let tokens = self.tokens;
        tokens[at].kind == TokenKind::Word
            && !tokens.word(at).starts_with(char::is_uppercase)
            && !matches!(tokens.text(at), "true" | "false")
            && !tokens.is_pair(at + 1, "::")
            && (tokens.text(at + 1) != "!" || tokens.is_pair(at + 1, "!="))
    }

    pub(super) fn variable(&self, word: &str, scope: &Scope) -> Option<Variable> {
        if scope.bindings.iter().any(|(name, _)| name.text == word) {
            return Some(Variable::Binding);
        }
        let hook_params = scope.hook.map_or(&[][..], |hook| &self.chart[hook].params);
        if let Some(index) = hook_params.iter().position(|param| param.name.text == word) {
            return Some(Variable::HookParam(index));
        }
        let owned = self.chart.lineage(scope.state).find_map(|state| {
            if !self.chart[state].vars.is_empty()
                && let Some(&var) = self.var_named.get(&(state, word))
            {
                return Some(Variable::Var(var));
            }
            self.chart[state].data.first()?;
            let field = *self.datum_named.get(&(state, word))?;
            (state != scope.state || field < scope.own_data)
                .then_some(Variable::Datum(DatumId { state, field }))
        });
        let is_context = self
            .chart
            .context
            .as_ref()
            .is_some_and(|context| context.name.text == word);
        owned.or(match word {
            _ if is_context && scope.place != Place::View => Some(Variable::Context),
            "from" if scope.has_route => Some(Variable::From),
            "to" if scope.has_route => Some(Variable::To),
            _ => None,
        })
    }

    fn type_of(&self, variable: Variable, token: usize, scope: &Scope) -> Known {
        match (variable, scope.hook) {
            (Variable::Datum(datum), _) => {
                let mut ty = self.chart.datum(datum).ty.clone();
                // A `&mut` is reborrowed, so it lasts only for the call.
                if let syn::Type::Reference(reference) = &mut ty
                    && reference.mutability.is_some()
                {
                    reference.lifetime = None;
                }
                Known::Exactly(ty)
            }
            (Variable::Var(var), _) => Known::Exactly(self.chart[var].ty.clone()),
            (Variable::HookParam(index), Some(hook)) => {
                Known::Exactly(self.chart[hook].params[index].ty.clone())
            }
            (Variable::From | Variable::To, _) => {
                let id = naming::ident(
                    &naming::machine_type(&self.chart.name.text, "StateId"),
                    self.chart.name.token,
                );
                Known::Exactly(syn::parse_quote!(::core::option::Option<#id>))
            }
            _ => {
                let binding = scope
                    .bindings
                    .iter()
                    .find(|(name, _)| name.text == self.tokens.word(token));
                binding.map_or(Known::Nothing, |(_, known)| known.clone())
            }
        }
    }

    pub(super) fn unknown_variable(&mut self, token: usize, scope: &Scope) {
        if scope.is_doubtful || !self.is_news(token) {
            return;
        }
        let (chart, word) = (&self.chart, self.tokens.word(token));
        let data = chart
            .lineage(scope.state)
            .flat_map(|state| &chart[state].data)
            .map(|datum| &datum.name);
        let hook_params = scope
            .hook
            .iter()
            .flat_map(|&hook| &chart[hook].params)
            .map(|param| &param.name);
        let known: Vec<_> = scope
            .bindings
            .iter()
            .map(|(name, _)| name)
            .chain(hook_params)
            .chain(data)
            .chain(
                chart
                    .lineage(scope.state)
                    .flat_map(|state| &chart[state].vars)
                    .map(|&var| &chart[var].name),
            )
            .collect();
        let owner = chart
            .state_ids()
            .find(|&state| self.datum_named.contains_key(&(state, word)));
        if chart.vars.iter().any(|var| var.name.text == word) {
            return self.not_a_var(token, scope, "");
        }
        let help = match (owner, word) {
            (Some(owner), _) if owner == scope.state => "an initialiser sees only the data declared before it".to_owned(),
            (Some(owner), _) => format!("it is data of `{}`; move it to a state that holds both, or hand it over", chart[owner].label),
            (None, "from" | "to") => "`from` and `to` are known in entry and exit actions and in initialisers".to_owned(),
            _ => suggest::did_you_mean(word, known.iter().map(|name| &*name.text).take(suggest::effort(self.errors))).unwrap_or_else(|| match scope.place {
                Place::Time | Place::Initialiser => format!("to call a function, write `{word}()`"),
                _ => "an argument is a payload's binding, a hook's parameter, a state's data, a literal or a block".to_owned(),
            }),
        };
        self.report(
            Finding::invalid(
                self.tokens[token].span,
                format!("there is no `{word}` here"),
            )
            .help(help),
        );
    }
}

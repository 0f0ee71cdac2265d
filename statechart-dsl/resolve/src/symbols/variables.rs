//! Adds data and vars to the chart, and finds what a lower-case name stands for.

use crate::base::diagnostics::twice;
use crate::base::draft::Draft;
use crate::base::scope::{Clause, Scope};
use rustc_hash::FxHashMap;
use statechart_chart::{Datum, DatumId, StateId, Symbol, Var, VarId, VarKind, Variable, naming};
use statechart_syntax::Run;

#[derive(Default)]
pub struct Variables<'a> {
    /// Each datum's index in its state.
    data: FxHashMap<(StateId, &'a str), usize>,
    vars: FxHashMap<(StateId, &'a str), VarId>,
}

impl<'a> Variables<'a> {
    pub fn declare_datum(
        &mut self,
        draft: &mut Draft<'a>,
        state: StateId,
        token: usize,
        datum: Datum,
    ) {
        check_name(draft, token, "data");
        let (word, data) = (draft.word(token), &mut draft.chart[state].data);
        let first = *self.data.entry((state, word)).or_insert(data.len());
        match data.get(first).map(|first| first.name.span) {
            Some(first) => draft.report(twice(datum.name.span, first, "data", word)),
            None => data.push(datum),
        }
    }

    pub fn declare_var(&mut self, draft: &mut Draft<'a>, token: usize, var: Var) -> Option<VarId> {
        check_name(
            draft,
            token,
            if var.kind == VarKind::Stopwatch {
                "a stopwatch"
            } else {
                "a var"
            },
        );
        let (key, chart) = ((var.state, draft.word(token)), &mut draft.chart);
        let datum = self
            .data
            .get(&key)
            .map(|&field| chart[var.state].data[field].name.span);
        if let Some(other) = datum.or(self.vars.get(&key).map(|&other| chart[other].name.span)) {
            draft.report(twice(
                other.max(var.name.span),
                other.min(var.name.span),
                "the name",
                key.1,
            ));
            return None;
        }
        let id = VarId::new(chart.vars.len());
        self.vars.insert(key, id);
        chart[var.state].vars.push(id);
        chart.vars.push(var);
        Some(id)
    }

    pub fn datum_of(&self, state: StateId, word: &'a str) -> Option<DatumId> {
        self.data
            .get(&(state, word))
            .map(|&field| DatumId { state, field })
    }

    /// What the name at `token` stands for.
    pub fn get(&self, draft: &Draft<'a>, token: usize, scope: &Scope) -> Option<Variable> {
        self.get_word(draft, draft.word(token), &scope.at(draft, token))
    }

    pub fn get_word(&self, draft: &Draft<'a>, word: &'a str, scope: &Scope) -> Option<Variable> {
        let chart = &draft.chart;
        if scope.locals.iter().any(|(name, _)| name.text == word) {
            return Some(Variable::Local);
        }
        if scope.bindings.iter().any(|(name, _)| name.text == word) {
            return Some(Variable::Binding);
        }
        let hook_params = scope.hook.map_or(&[][..], |hook| &chart[hook].params);
        if let Some(index) = hook_params.iter().position(|param| param.name.text == word) {
            return Some(Variable::HookParam(index));
        }
        let mut owners = chart
            .lineage(scope.state)
            .filter(|&state| !chart[state].vars.is_empty() || !chart[state].data.is_empty());
        let owned = owners.find_map(|state| {
            let datum = self
                .datum_of(state, word)
                .filter(|datum| state != scope.state || datum.field < scope.own_data);
            self.vars
                .get(&(state, word))
                .map(|&var| Variable::Var(var))
                .or(datum.map(Variable::Datum))
        });
        let is_context = chart
            .context
            .as_ref()
            .is_some_and(|context| context.name.text == word);
        owned.or(match word {
            _ if is_context && scope.clause != Clause::View => Some(Variable::Context),
            "from" if scope.has_route => Some(Variable::From),
            "to" if scope.has_route => Some(Variable::To),
            _ => None,
        })
    }

    /// The var or stopwatch, if the name at `token` stands for one.
    pub fn var(&self, draft: &mut Draft<'a>, token: usize, scope: &Scope) -> Option<VarId> {
        let Variable::Var(var) = self.get(draft, token, scope)? else {
            return None;
        };
        draft.refer(token, Symbol::Var(var));
        Some(var)
    }

    /// The `tries` of `Dialling.tries`.
    pub fn var_of(&self, draft: &mut Draft<'a>, state: StateId, token: usize) -> Option<VarId> {
        let word = draft.word(token);
        let var = self.vars.get(&(state, word)).copied();
        match var {
            Some(var) => draft.refer(token, Symbol::Var(var)),
            None => draft.unknown(
                token,
                format!("`{}` has no var `{word}`", draft.chart[state].label),
                |draft| {
                    let known = draft.chart[state]
                        .vars
                        .iter()
                        .map(|&var| &*draft.chart[var].name.text);
                    let help = draft.diagnostics.did_you_mean(word, known);
                    help.unwrap_or_else(|| format!("declare it there: `var {word}: 0..=3;`"))
                },
            ),
        }
        var
    }

    /// Reports that the name at `token` is no var here. `rust` is what follows the name in a block that does the same.
    pub fn report_not_a_var(&self, draft: &mut Draft<'a>, token: usize, scope: &Scope, rust: &str) {
        let (word, scope) = (draft.word(token), scope.at(draft, token));
        match self.get_word(draft, word, &scope) {
            Some(Variable::Datum(_)) => draft.error(
                Run::single(token),
                format!("`{word}` is data, not a var"),
                format!("write Rust in braces, `{{ *{word} {rust} }}`; or let the chart own it: `var {word}: 0..=3;`"),
            ),
            Some(_) => draft.error(Run::single(token), format!("`{word}` is not a var"), format!("write Rust in braces: `{{ {word} {rust} }}`")),
            None if scope.is_incomplete => {}
            None => draft.unknown(token, format!("there is no var `{word}` here"), |Draft { chart, diagnostics, .. }| {
                let known = chart.lineage(scope.state).flat_map(|state| &chart[state].vars);
                match chart.vars.iter().find(|var| var.name.text == word) {
                    Some(var) if scope.is_in_assertion => format!("write `{}`", var.label),
                    Some(var) => format!("it belongs to `{}`; move it to a state that holds both", chart[var.state].label),
                    None => diagnostics
                        .did_you_mean(word, known.map(|&var| &*chart[var].name.text))
                        .unwrap_or_else(|| format!("declare it in this state or an ancestor: `var {word}: 0..=3;`")),
                }
            }),
        }
    }

    /// Reports that the name at `token` stands for nothing here.
    pub fn report_unknown(&self, draft: &mut Draft<'a>, token: usize, scope: &Scope) {
        let (word, scope) = (draft.word(token), scope.at(draft, token));
        if scope.is_incomplete || !draft.diagnostics.should_report(word) {
            return;
        }
        let chart = &draft.chart;
        let is_operand = !matches!(
            (draft.tokens.text(token - 1), draft.tokens.text(token + 1)),
            ("(" | "," | "&" | "mut" | ":", _) | (_, ".")
        );
        if chart.vars.iter().any(|var| var.name.text == word) {
            return self.report_not_a_var(draft, token, &scope, "");
        }
        let mut known = Vec::from_iter(
            scope
                .bindings
                .iter()
                .chain(&scope.locals)
                .map(|(name, _)| name),
        );
        let params = scope.hook.iter().flat_map(|&hook| &chart[hook].params);
        known.extend(params.map(|param| &param.name));
        let owners = || chart.lineage(scope.state).map(|state| &chart[state]);
        let data = owners().flat_map(|state| &state.data);
        known.extend(data.map(|datum| &datum.name));
        let vars = owners().flat_map(|state| &state.vars);
        known.extend(vars.map(|&var| &chart[var].name));
        let owner = chart
            .state_ids()
            .find(|&state| self.datum_of(state, word).is_some());
        let help = if owner == Some(scope.state) {
            "an initialiser sees only the data declared before it".to_owned()
        } else if let Some(owner) = owner {
            format!(
                "it is data of `{}`; move it to a state that holds both, or hand it over",
                chart[owner].label
            )
        } else if matches!(word, "from" | "to") {
            "`from` and `to` are known in entry and exit actions and in initialisers".to_owned()
        } else if let Some(help) = draft
            .diagnostics
            .did_you_mean(word, known.iter().map(|name| &*name.text))
        {
            help
        } else if is_operand {
            format!(
                "declare it, as in `var {word}: 0..=3;` or `let {word}: Type;`; or to call a function, write `{word}()`"
            )
        } else if matches!(scope.clause, Clause::Time | Clause::Initialiser) {
            format!("to call a function, write `{word}()`")
        } else {
            "an argument is a payload's binding, a hook's parameter, a state's data, or any Rust expression of those".to_owned()
        };
        draft.error(
            Run::single(token),
            format!("there is no `{word}` here"),
            help,
        );
    }
}

fn check_name(draft: &mut Draft<'_>, token: usize, what: &str) {
    let word = draft.word(token);
    if word.starts_with(char::is_uppercase) {
        let help = format!(
            "in a chart such a name is Rust's; write `{}`",
            naming::snake(word)
        );
        draft.error(
            Run::single(token),
            format!("the name of {what} cannot begin with a capital"),
            help,
        );
    }
    draft.refuse_parameter(token);
}

//! Declares vars and stopwatches, and looks up their names.

use super::attributes::Owner;
use super::fragments::Placed;
use super::values::Scope;
use super::{Resolver, twice};
use statechart_chart::{Kind, StateId, Symbol, Var, VarId, VarKind, Variable};
use statechart_source::finding::Finding;
use statechart_source::suggest;
use statechart_syntax::Run;
use statechart_syntax::tree::{Item, ItemKind};

/// Each type that a var may have, narrowest first.
const INTEGERS: [(&str, i64, i64); 6] = [
    ("u8", 0, u8::MAX as i64),
    ("u16", 0, u16::MAX as i64),
    ("u32", 0, u32::MAX as i64),
    ("i8", i8::MIN as i64, i8::MAX as i64),
    ("i16", i16::MIN as i64, i16::MAX as i64),
    ("i32", i32::MIN as i64, i32::MAX as i64),
];

fn integer_type(min: i64, max: i64) -> Option<&'static str> {
    let fitting = INTEGERS
        .iter()
        .find(|&&(_, least, most)| least <= min && max <= most);
    fitting.map(|&(name, ..)| name)
}

impl Resolver<'_> {
    pub(super) fn declare_vars(&mut self) {
        for (state, Placed { item, expansion }) in self.placed_items() {
            self.expansion = expansion;
            let (name, declared) = match item.kind {
                _ if self.chart[state].kind == Kind::Choice => continue,
                ItemKind::Var { name, rest }
                    if rest.indices().any(|at| self.is_own_unknown(at)) =>
                {
                    self.own_unknowns.insert(self.tokens.word(name));
                    continue;
                }
                ItemKind::Var { name, rest } => (name, self.var_kind(rest)),
                ItemKind::Stopwatch { name } => (name, Some((VarKind::Stopwatch, 0))),
                _ => continue,
            };
            match declared {
                Some((kind, initial)) => self.add_var(state, item, name, kind, initial),
                None => self.lose(Run::single(name)),
            }
        }
    }

    /// Reads `bool` or a range, and the first value.
    fn var_kind(&mut self, run: Run) -> Option<(VarKind, i64)> {
        let tokens = self.tokens;
        let equals = tokens
            .trees(run)
            .find(|&at| tokens.text(at) == "=" && tokens.text(at - 1) != ".");
        let range = Run::new(run.start, equals.unwrap_or(run.end));
        let first = equals.map(|at| Run::new(at + 1, run.end));
        if tokens.spell(range) == "bool" {
            return Some((
                VarKind::Bool,
                first.map_or(Some(0), |run| self.constant(run, true))?,
            ));
        }
        let (min, max) = self.range(range)?;
        let initial = first.map_or(Some(min), |run| self.constant(run, false))?;
        if !(min..=max).contains(&initial) {
            self.error(
                first?,
                format!("{initial} is not in `{min}..={max}`"),
                "start within the range, or widen it",
            );
            return None;
        }
        Some((VarKind::Integer { min, max }, initial))
    }

    fn range(&mut self, run: Run) -> Option<(i64, i64)> {
        let tokens = self.tokens;
        let dots = tokens.trees(run).find(|&at| tokens.is_pair(at, ".."));
        let is_closed = dots.is_some_and(|at| tokens.text(at + 2) == "=");
        let sides = dots.map(|at| {
            (
                Run::new(run.start, at),
                Run::new(at, run.end).skip(2 + usize::from(is_closed)),
            )
        });
        let Some((from, to)) = sides.filter(|(from, to)| !from.is_empty() && !to.is_empty()) else {
            let help = match INTEGERS
                .iter()
                .find(|(name, ..)| *name == tokens.spell(run))
            {
                Some((_, min, max)) => {
                    format!("write `{min}..={max}`, or just the values that it needs")
                }
                None => {
                    "write `0..=3` or `bool`; any other type is data: `let name: Type;`".to_owned()
                }
            };
            self.error(
                run,
                "a var is a `bool`, or has a range with both its ends",
                help,
            );
            return None;
        };
        let (min, end) = (self.constant(from, false), self.constant(to, false));
        let (min, max) = (min?, end? - i64::from(!is_closed));
        let (message, help) = if min > max {
            (
                "this range is empty",
                "write the least value first, and `..=` before the greatest",
            )
        } else if integer_type(min, max).is_none() {
            (
                "this range fits neither a `u32` nor an `i32`",
                "narrow it, or make it data: `let name: i64;`",
            )
        } else {
            return Some((min, max));
        };
        self.error(run, message, help);
        None
    }

    fn add_var(&mut self, state: StateId, item: &Item, token: usize, kind: VarKind, initial: i64) {
        let attributes = self.attributes(&item.attributes, Owner::Saved);
        let what = if kind == VarKind::Stopwatch {
            "a stopwatch"
        } else {
            "a var"
        };
        self.check_value_name(token, what);
        let (name, word) = (self.name(token), self.tokens.word(token));
        let datum = self
            .datum_named
            .get(&(state, word))
            .map(|&field| &self.chart[state].data[field].name);
        if let Some(other) =
            datum.or_else(|| Some(&self.chart[*self.var_named.get(&(state, word))?].name))
        {
            let (first, second) = (other.span.min(name.span), other.span.max(name.span));
            return self.report(twice(second, first, "the name", word).help("rename one of them"));
        }
        let ty = match kind {
            VarKind::Bool => syn::parse_quote!(bool),
            VarKind::Integer { min, max } => {
                let name = quote::format_ident!("{}", integer_type(min, max).unwrap_or("i32"));
                syn::parse_quote!(#name)
            }
            VarKind::Stopwatch => self.time_type(),
        };
        let (label, accessor) = match state {
            StateId::ROOT => (word.to_owned(), word.to_owned()),
            _ => (
                format!("{}.{word}", self.chart[state].label),
                format!("{}_{word}", self.method_stem(state)),
            ),
        };
        let id = VarId::new(self.chart.vars.len());
        self.var_named.insert((state, word), id);
        self.chart[state].vars.push(id);
        self.former.add(
            Symbol::Var(VarId::new(self.chart.vars.len())),
            attributes.settings.was,
        );
        self.chart.vars.push(Var {
            name,
            state,
            kind,
            initial,
            ty,
            label,
            accessor,
            docs: attributes.docs,
            lints: attributes.lints,
            text: self.spell(item.run).trim_end_matches(';').to_owned(),
        });
    }

    /// The var that `run` names, if it is one name that stands for one.
    pub(super) fn plain_var(&mut self, run: Run, scope: &Scope) -> Option<VarId> {
        if let Some(given) = self.given(run) {
            return self.at_include(given, |outer| {
                outer.plain_var(given.run, &given.scope(scope))
            });
        }
        let Variable::Var(var) = self
            .variable(self.tokens.word(run.start), scope)
            .filter(|_| run.len() == 1)?
        else {
            return None;
        };
        self.chart
            .references
            .push((self.span(run), Symbol::Var(var)));
        Some(var)
    }

    /// Whether `run` is dotted, and begins with a state's name rather than a value's.
    pub(super) fn begins_with_state(&mut self, run: Run, scope: &Scope) -> bool {
        let first = self
            .origin(Run::single(run.start))
            .map_or(run.start, |given| given.run.start);
        let word = self.tokens.word(first);
        run.len() > 1
            && self.dotted_path(run).is_some()
            && self.variable(word, scope).is_none()
            && (self.states_named.contains_key(word)
                || word.starts_with(char::is_uppercase) && scope.is_in_assertion)
    }

    /// `Dialling.tries`
    pub(super) fn states_var(&mut self, run: Run, scope: &Scope) -> Option<VarId> {
        if !scope.is_in_assertion {
            self.error(
                run,
                "only an assertion names a var by its state",
                "declare the var in a state that holds both, and write its name alone",
            );
            return None;
        }
        let path = self.dotted_path(Run::new(run.start, run.end - 2))?;
        let (state, token) = (self.tested_state(&path, scope)?, run.end - 1);
        let (word, span) = (self.tokens.word(token), self.tokens[token].span);
        let var = self.var_named.get(&(state, word)).copied();
        self.chart
            .references
            .extend(var.map(|var| (span, Symbol::Var(var))));
        if var.is_none() && self.is_news(token) {
            let known = self.chart[state]
                .vars
                .iter()
                .map(|&var| &*self.chart[var].name.text);
            let finding = Finding::invalid(
                span,
                format!("`{}` has no var `{word}`", self.chart[state].label),
            )
            .help(format!("declare it there: `var {word}: 0..=3;`"))
            .help_if(suggest::did_you_mean(word, known));
            self.report(finding);
        }
        var
    }

    /// Reports that the name at `token` is no var here. `block` is the Rust to write if it is data.
    pub(super) fn not_a_var(&mut self, token: usize, scope: &Scope, block: &str) {
        let Some((token, scope)) = self.meant_in(token, "a var", scope) else {
            return;
        };
        let (chart, word) = (&self.chart, self.tokens.word(token));
        let (message, help) = match self.variable(word, &scope) {
            Some(Variable::Datum(_)) => (
                format!("`{word}` is data, not a var"),
                format!(
                    "write Rust in braces, `{{ *{word} {block} }}`; or let the chart own it: `var {word}: 0..=3;`"
                ),
            ),
            Some(_) => (
                format!("`{word}` is not a var"),
                format!("write Rust in braces: `{{ {word} {block} }}`"),
            ),
            None if scope.is_doubtful || !self.is_news(token) => return,
            None => {
                let known = chart
                    .lineage(scope.state)
                    .flat_map(|state| &chart[state].vars);
                let help = match chart.vars.iter().find(|var| var.name.text == word) {
                    Some(var) if scope.is_in_assertion => format!("write `{}`", var.label),
                    Some(var) => format!(
                        "it belongs to `{}`; move it to a state that holds both",
                        chart[var.state].label
                    ),
                    None => suggest::did_you_mean(
                        word,
                        known
                            .map(|&var| &*chart[var].name.text)
                            .take(suggest::effort(self.errors)),
                    )
                    .unwrap_or_else(|| {
                        format!("declare it in this state or an ancestor: `var {word}: 0..=3;`")
                    }),
                };
                (format!("there is no var `{word}` here"), help)
            }
        };
        self.error(Run::single(token), message, help);
    }
}

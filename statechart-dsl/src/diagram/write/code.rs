//! Writes guards and actions. What a chart can say stays, and the rest becomes named functions.

use super::Writer;
use crate::diagram::label::{self, Rule, part};
use crate::diagram::sketch::Arrow;
use crate::translation::conditions::{self, Condition};
use crate::translation::functions::Purpose;
use crate::translation::names::{plain_call, raw, summary};
use pest::iterators::Pair;
use statechart_source::Span;

/// The `f` of a call that has no arguments but plain names.
fn callee(code: &str) -> Option<&str> {
    let call = label::parse(Rule::step, code)?
        .next()
        .filter(|pair| pair.as_rule() == Rule::call)?;
    part(&call, Rule::name)
}

impl Writer<'_> {
    pub(super) fn function(&mut self, purpose: Purpose, code: &str, span: Span) -> String {
        let code = plain_call(code).unwrap_or(code.trim());
        let own_name = callee(code).filter(|&name| self.sketch.is_ours || name == code);
        let steps = [
            ("++", " increment "),
            ("--", " decrement "),
            ("+=", " add "),
            ("-=", " subtract "),
        ];
        let spelt = || {
            steps.iter().fold(code.to_owned(), |text, (sign, word)| {
                text.replace(sign, word)
            })
        };
        let wanted = own_name.map_or_else(|| summary(&spelt()), str::to_owned);
        let what = match purpose {
            Purpose::Guard => "this condition",
            Purpose::Time => "this delay",
            Purpose::Value => "this value",
            Purpose::Action | Purpose::Stop => "this action",
        };
        self.functions
            .add(purpose, &wanted, code, (what, span), self.findings)
    }

    /// The declaration of a var or a stopwatch that the state can see.
    fn var(&self, name: &str, state: usize) -> Option<Pair<'_, Rule>> {
        let mut around = self.sketch.lineage(state);
        around.find_map(|outer| self.vars.get(&(outer, name)).cloned())
    }

    fn can_time(&self, step: &Pair<Rule>, name: &str, state: usize) -> bool {
        let is_stopwatch = self
            .var(name, state)
            .is_some_and(|var| var.as_rule() == Rule::stopwatch);
        is_stopwatch && part(step, Rule::verb) == Some("restart")
            || self
                .sketch
                .lineage(state)
                .any(|outer| self.timers.contains(&(outer, name)))
    }

    /// What keeps a value from Rust in the var's range.
    fn clamp(&self, name: &str, state: usize) -> Option<String> {
        let var = self.var(name, state)?;
        let bound = |rule| part(&var, rule)?.replace('_', "").parse::<i64>().ok();
        let end = bound(Rule::end)? - i64::from(!var.as_str().contains("..="));
        Some(format!(".clamp({}, {end})", bound(Rule::start)?))
    }

    /// Whether the parts name vars that the state can see, and nothing else.
    fn are_vars<'i>(&self, parts: impl Iterator<Item = Pair<'i, Rule>>, state: usize) -> bool {
        let mut names = parts.filter(|pair| pair.as_rule() == Rule::name).peekable();
        names.peek().is_some()
            && names.all(|name| {
                self.var(name.as_str().trim_start_matches("r#"), state)
                    .is_some()
            })
    }

    fn tests_vars(&self, code: &str, state: usize) -> bool {
        label::parse(Rule::test, code).is_some_and(|parts| self.are_vars(parts, state))
    }

    pub(super) fn guard(&mut self, code: &str, arrow: &Arrow, is_operand: bool) -> String {
        let is_plain = |part: &str| {
            self.sketch.is_ours || callee(part).is_some() || self.tests_vars(part, arrow.from)
        };
        let condition = conditions::parse(code, &is_plain);
        self.condition(&condition, arrow, is_operand)
    }

    fn condition(&mut self, condition: &Condition<'_>, arrow: &Arrow, is_operand: bool) -> String {
        let text = match condition {
            Condition::Not(inner) => return format!("!{}", self.condition(inner, arrow, true)),
            Condition::In(path) => {
                return match self.states.find(path, arrow.from) {
                    Some(state) => format!("in({})", self.states.path(state)),
                    None => self.function(Purpose::Guard, &format!("in {path}"), arrow.span),
                };
            }
            Condition::Joined(operator, parts) => {
                let parts = parts.iter().map(|part| self.condition(part, arrow, true));
                parts.collect::<Vec<_>>().join(&format!(" {operator} "))
            }
            Condition::Script(code) if self.tests_vars(code, arrow.from) => (*code).to_owned(),
            Condition::Script(code) => return self.function(Purpose::Guard, code, arrow.span),
        };
        if is_operand && text.contains(['<', '>', '=', '&', '|']) {
            format!("({text})")
        } else {
            text
        }
    }

    /// With its ` do `, if there are any.
    pub(super) fn actions(&mut self, arrow: &Arrow) -> String {
        let mut actions = Vec::new();
        for code in arrow
            .label
            .actions
            .iter()
            .filter(|code| !matches!(code.as_str(), "–" | "-"))
        {
            let inside = code
                .strip_prefix('{')
                .and_then(|rest| rest.strip_suffix('}'));
            let inside = inside.filter(|inside| {
                !self.sketch.is_ours && conditions::outer_offsets(inside).is_some()
            });
            let statements = label::statements(inside.unwrap_or(code));
            let is_plain = |code: &&str| {
                label::parse(Rule::step, code).is_some_and(|mut pairs| {
                    pairs.all(|pair| pair.as_rule() != Rule::assignment)
                        || self.assigns_a_var(code, arrow)
                })
            };
            if self.sketch.is_ours || statements.iter().all(is_plain) {
                actions.extend(
                    statements
                        .into_iter()
                        .map(|statement| self.action(statement, arrow)),
                );
            } else {
                actions.push(self.function(Purpose::Action, inside.unwrap_or(code), arrow.span));
            }
        }
        if actions.is_empty() {
            String::new()
        } else {
            format!(" do {}", actions.join(", "))
        }
    }

    fn assigns_a_var(&self, code: &str, arrow: &Arrow) -> bool {
        let step = label::parse(Rule::step, code).and_then(|mut pairs| pairs.next());
        step.and_then(|step| part(&step, Rule::name))
            .is_some_and(|var| self.var(var, arrow.from).is_some())
    }

    fn action(&mut self, code: &str, arrow: &Arrow) -> String {
        let Some(step) = label::parse(Rule::step, code).and_then(|mut pairs| pairs.next()) else {
            return self.function(Purpose::Action, code, arrow.span);
        };
        let name = part(&step, Rule::name).unwrap_or("");
        match step.as_rule() {
            Rule::raise if part(&step, Rule::patterns).is_none() => {
                if label::has_payload(&step) {
                    self.leave_payload_out(name, arrow);
                }
                format!("raise {}", self.events.named(name, arrow.span))
            }
            Rule::timing if self.can_time(&step, name, arrow.from) => code.to_owned(),
            Rule::assignment if self.assigns_a_var(code, arrow) => {
                if part(&step, Rule::total).is_some()
                    && self.are_vars(step.clone().into_inner().flatten(), arrow.from)
                {
                    return code.to_owned();
                }
                match part(&step, Rule::rest)
                    .or(part(&step, Rule::total))
                    .filter(|_| part(&step, Rule::assigner) == Some("="))
                {
                    Some(value) => {
                        // Its result is inferred from the var, so it has no signature.
                        let declared = self.functions.declarations.len();
                        let value = [".clamp(", ".min(", ".max("]
                            .iter()
                            .fold(value, |value, bound| {
                                value.split(bound).next().unwrap_or(value)
                            });
                        let source = if value.contains('(') { value } else { code };
                        let function = self.function(Purpose::Value, source, arrow.span);
                        self.functions.declarations.truncate(declared);
                        let bounds = self.clamp(name, arrow.from).unwrap_or_default();
                        format!("{} = {function}(){bounds}", raw(name))
                    }
                    None => self.function(Purpose::Action, code, arrow.span),
                }
            }
            _ => self.function(Purpose::Action, code, arrow.span),
        }
    }
}

//! Gives each `const` its value: the machine's own, its fragments', and those of the file that it names.

use super::outline::Outline;
use crate::base::attributes;
use crate::base::constants::{Known, stands_alone};
use crate::base::diagnostics::twice;
use crate::base::scope::{Clause, Scope};
use crate::exprs::evaluate::{Evaluated, evaluate, is_constant};
use crate::exprs::outside;
use crate::symbols::Env;
use rustc_hash::FxHashMap;
use statechart_chart::pattern::{Integer, Type};
use statechart_chart::{Constant, ConstantId, ConstantValue, ExpansionId, StateId, Symbol, naming};
use statechart_source::finding::Finding;
use statechart_source::limits;
use statechart_syntax::Run;
use statechart_syntax::expr::Expr;
use statechart_syntax::tree::{self, Item, ItemKind};

const INTEGERS: [&str; 12] = [
    "u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64", "i128", "isize",
];

struct Declaration<'i> {
    item: &'i Item,
    written: &'i tree::Constant,
    expansion: Option<ExpansionId>,
}

struct Table<'i, 'a> {
    /// Fragments may declare a name again.
    declarations: FxHashMap<&'a str, Vec<Declaration<'i>>>,
    /// The constants that are being evaluated, each of which names the next.
    open: Vec<&'a str>,
}

/// `file` has the items at the top of the file and of those that it imports. `own` is the machine's text.
pub fn declare<'a>(env: &mut Env<'a>, file: &[&Item], outline: &Outline<'a>, own: &[Run]) {
    let tokens = env.draft.tokens;
    let mut table = Table {
        declarations: FxHashMap::default(),
        open: Vec::new(),
    };
    let members = env
        .draft
        .chart
        .state_ids()
        .flat_map(|state| outline.body(state));
    let members = members.map(|member| (&*member.item, member.expansion));
    for (item, expansion) in file.iter().map(|&item| (item, None)).chain(members) {
        if let ItemKind::Constant(written) = &item.kind {
            let namesakes = table
                .declarations
                .entry(tokens.word(written.name))
                .or_default();
            namesakes.push(Declaration {
                item,
                written,
                expansion,
            });
        }
    }
    if table.declarations.is_empty() {
        return;
    }
    let texts = Vec::from_iter(env.draft.expansions.bodies().chain(own.iter().copied()));
    for at in texts.into_iter().flat_map(Run::indices) {
        if table.declarations.contains_key(tokens.word(at))
            && (tokens.text(at - 1) == "const" || stands_alone(tokens, at))
        {
            table.evaluate(env, at);
        }
    }
    env.draft.expansions.current = None;
}

impl<'a> Table<'_, 'a> {
    /// Gives a value to the constant that the token names, after those that it needs.
    fn evaluate(&mut self, env: &mut Env<'a>, token: usize) {
        let word = env.draft.word(token);
        if env.draft.constants.contains_key(word) || env.draft.unbound.contains(word) {
            return;
        }
        if let Some(first) = self.open.iter().position(|open| *open == word) {
            let message = format!(
                "`{word}` needs its own value: {} → {word}",
                self.open[first..].join(" → ")
            );
            env.draft.error(
                Run::single(token),
                message,
                "give one of these constants a literal",
            );
            env.draft.constants.insert(word, None);
            return;
        } else if self.open.len() == limits::CONSTANT_DEPTH {
            let message = format!(
                "more than {} constants each need the next",
                limits::CONSTANT_DEPTH
            );
            env.draft.error(
                Run::single(token),
                message,
                "write the value of one of them",
            );
            env.draft.constants.insert(word, None);
            return;
        }
        let Some(declarations) = self.declarations.remove(word) else {
            return;
        };
        // It stays known by name, so that a cycle is found.
        self.declarations.insert(word, Vec::new());
        self.open.push(word);
        let mut needed = Vec::new();
        declarations
            .iter()
            .flat_map(|one| &one.written.value)
            .for_each(|value| names_in(value, &mut needed));
        needed.into_iter().for_each(|name| self.evaluate(env, name));
        self.open.pop();
        if let [first, others @ ..] = &declarations[..]
            && !env.draft.constants.contains_key(word)
        {
            define(env, first, others);
        }
    }
}

fn names_in(expr: &Expr, names: &mut Vec<usize>) {
    names.extend(expr.name());
    expr.children()
        .into_iter()
        .for_each(|child| names_in(child, names));
}

fn define<'a>(env: &mut Env<'a>, first: &Declaration<'_>, others: &[Declaration<'_>]) {
    let (token, word) = (first.written.name, env.draft.word(first.written.name));
    if first
        .written
        .value
        .as_ref()
        .is_some_and(|value| outside::needs_constant(env, value))
    {
        env.draft.unbound.insert(word);
        return;
    }
    let value = value_of(env, first);
    let draft = &mut env.draft;
    let (id, name, docs) = (
        ConstantId::new(draft.chart.constants.len()),
        draft.name(token),
        attributes::docs(draft, first.item),
    );
    let written = first
        .written
        .value
        .as_ref()
        .map(|value| draft.tokens.spell(value.run));
    let text = format!("const {word} = {}", written.unwrap_or_default());
    draft
        .chart
        .constants
        .extend(value.map(|(value, _)| Constant {
            name,
            docs,
            value,
            text,
        }));
    draft
        .constants
        .insert(word, value.map(|(_, billionths)| Known { id, billionths }));
    for other in others {
        let (other_value, draft) = (value_of(env, other), &mut env.draft);
        let (span, first_span) = (
            draft.tokens[other.written.name].span,
            draft.tokens[token].span,
        );
        if first.expansion.or(other.expansion).is_none() {
            draft.report(twice(span, first_span, "constant", word));
        } else if value.is_some() && other_value == value {
            draft.refer(other.written.name, Symbol::Constant(id));
        } else if value.and(other_value).is_some() {
            let finding =
                Finding::invalid(span, format!("the machine has two values for `{word}`"));
            let finding = if span == first_span {
                finding
            } else {
                finding.label(first_span, "the other one")
            };
            draft.report(finding.help("rename one of them; or if it depends on a fragment's argument, write its value where it is used"));
        }
    }
}

/// With a time's exact length.
fn value_of(
    env: &mut Env<'_>,
    declaration: &Declaration<'_>,
) -> Option<(ConstantValue, Option<u128>)> {
    env.draft.expansions.current = declaration.expansion;
    let tree::Constant { name, ty, value } = declaration.written;
    let (word, place) = (env.draft.word(*name), Run::single(*name));
    env.draft.refuse_parameter(*name);
    if !word.starts_with(char::is_uppercase) {
        let help = format!("write `{}`", naming::snake(word).to_uppercase());
        return env
            .draft
            .fail(place, "the name of a constant begins with a capital", help);
    } else if word == "DOT" {
        return env.draft.fail(
            place,
            "the machine already has a constant `DOT`",
            "give this one another name",
        );
    }
    let Some(value) = value else {
        return env.draft.fail(
            place,
            format!("`{word}` has no value"),
            format!("write `const {word} = 3s;` or `const {word}: u8 = 5;`"),
        );
    };
    let scope = Scope::new(StateId::ROOT, Clause::Initialiser);
    if !is_constant(env, value) {
        return crate::exprs::evaluate::refuse_unknown(
            env,
            value,
            "a constant is made of literals and other constants, with `+ - * /`",
        );
    }
    let (evaluated, draft) = (evaluate(env, value, &scope)?, &mut env.draft);
    let text = draft.tokens.spell(value.written());
    match (evaluated, *ty) {
        (Evaluated::Time(time), None) => Some((
            ConstantValue::Time(time.rounded_up(&draft.chart)),
            Some(time.billionths),
        )),
        (Evaluated::Time(_), Some(ty)) => draft.fail(
            ty,
            "a time has the machine's own time type",
            format!("write `const {word} = {text};`"),
        ),
        (Evaluated::Whole(number), ty) => {
            let fits = |name: &&str| matches!(Type::primitive(name), Some(Type::Integer(range)) if range.contains(&Integer::from(number)));
            let help = format!(
                "write `const {word}: {} = {text};`",
                INTEGERS.into_iter().find(fits).unwrap_or("i128")
            );
            let Some(ty) = ty else {
                return draft.fail(place, "a number needs its Rust type", help);
            };
            match INTEGERS
                .into_iter()
                .find(|name| *name == draft.tokens.spell(ty))
            {
                Some(name) if fits(&name) => Some((ConstantValue::Number(number, name), None)),
                Some(name) => draft.fail(
                    value.written(),
                    format!("{number} does not fit a `{name}`"),
                    help,
                ),
                None => draft.fail(ty, "a constant's type is one of Rust's integers", help),
            }
        }
        (other, _) => draft.fail(
            value.written(),
            format!(
                "a constant is a time or a whole number, not {}",
                other.noun()
            ),
            "declare this one in Rust",
        ),
    }
}

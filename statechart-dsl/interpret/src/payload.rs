//! Matches a payload that is only text against a pattern, knowing nothing of the user's types.
//!
//! A payload is read as a pattern too, in which `_` or a lower-case name is a value that only Rust knows.

use super::Message;
use super::literal::{Literal, literal, same_path};
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use rustc_hash::FxHashMap;
use statechart_chart::{
    Chart, Pattern, Signal, StateId, Transition, Value, ValueKind, VarKind, Variable,
};
use statechart_syntax::{pattern, trees};
use syn::ext::IdentExt;
use syn::parse::Parser;
use syn::{Fields, Pat};

/// Payloads go to a recursive parser, so their bytes and their brackets have limits.
pub(super) const LONGEST: usize = 512;
pub(super) const DEEPEST: usize = 64;

pub(super) fn is_too_long(text: &str) -> bool {
    let nesting = text.matches(['(', '[', '{', '&', '<', '@', '-', '!', '*']);
    text.len() > LONGEST || nesting.count() > DEEPEST
}

/// Reads what follows an event's name, and gives the value of each field that it has.
pub(super) fn parse(text: &str, fields: &Fields) -> Option<Vec<Option<Pat>>> {
    let payload = pattern::parse(&text.parse().ok()?).ok()?;
    pattern::by_field(&payload, fields).ok()
}

/// `None` if only Rust can tell.
pub fn matches(pattern: &Pattern, message: &Message) -> Option<bool> {
    Bindings::default().payload(pattern, message)
}

/// Whether an arm of a choice surely fits the result that a script spells so.
pub fn fits_result(arm: &Transition, text: &str) -> bool {
    let fits =
        |it: &Pattern| it.is_irrefutable || matches(it, &result(arm.source, text)) == Some(true);
    arm.arm.as_deref().is_some_and(fits)
}

/// Whether `text` could be a value, or a pattern of values.
pub(super) fn is_value(text: &str) -> bool {
    !is_too_long(text)
        && Pat::parse_single
            .parse_str(text)
            .is_ok_and(|pat| !pattern::is_rest(&pat))
}

/// A whole number, or 0 or 1 for a `bool`.
pub(super) fn number(text: &str) -> Option<i64> {
    match literal(&Pat::parse_single.parse_str(text).ok()?)? {
        Literal::Bool(value) => Some(value.into()),
        Literal::Integer(true, number) => Some(i64::try_from(number).unwrap_or(i64::MAX)),
        Literal::Integer(false, number) => {
            Some(i64::try_from(number.cast_signed()).unwrap_or(i64::MIN))
        }
        _ => None,
    }
}

/// The result of a choice's call, as the payload that its arms match.
pub(super) fn result(choice: StateId, text: &str) -> Message {
    Message {
        signal: Signal::Done(choice),
        payload: format!("({text})"),
    }
}

/// The text of `value`, as far as `cause` tells it.
pub(super) fn evaluated(chart: &Chart, value: &Value, cause: Option<&Message>) -> String {
    let bindings = value
        .transition
        .and_then(|transition| Bindings::of(&chart[transition], cause?));
    bindings.unwrap_or_default().evaluate(value)
}

/// The text of a raised event's payload. `cause` is what the raising transition was taken for.
pub(super) fn raised(
    chart: &Chart,
    signal: Signal,
    values: &[Value],
    cause: Option<&Message>,
    numbers: &[i128],
) -> String {
    let Signal::Event(event) = signal else {
        return String::new();
    };
    let text = |value: &Value| match value.kind {
        ValueKind::Variable(Variable::Var(var), _) => match chart[var].kind {
            VarKind::Bool => (numbers[var.index()] == 1).to_string(),
            VarKind::Stopwatch if chart.clock.is_none() => "_".to_owned(),
            VarKind::Integer { .. } | VarKind::Stopwatch => numbers[var.index()].to_string(),
        },
        _ => evaluated(chart, value, cause),
    };
    let fields = chart[event].fields.iter().zip(values);
    let fields = fields.map(|(field, value)| match &field.ident {
        Some(name) => format!("{name}: {}", text(value)),
        None => text(value),
    });
    let fields = fields.collect::<Vec<_>>().join(", ");
    match chart[event].fields {
        Fields::Unit => String::new(),
        Fields::Unnamed(_) => format!("({fields})"),
        Fields::Named(_) => format!("{{ {fields} }}"),
    }
}

/// The values of the names that a match has bound so far.
#[derive(Default)]
struct Bindings(FxHashMap<String, TokenStream>);

impl Bindings {
    fn of(transition: &Transition, message: &Message) -> Option<Self> {
        let alternatives = transition.trigger.alternatives();
        let own = alternatives.iter().filter(|it| it.signal == message.signal);
        own.filter_map(|it| it.pattern.as_deref())
            .chain(transition.arm.as_deref())
            .find_map(|pattern| {
                let mut bindings = Self::default();
                (bindings.payload(pattern, message)?).then_some(bindings)
            })
    }

    fn evaluate(&self, value: &Value) -> String {
        let tokens = match &value.kind {
            ValueKind::Variable(Variable::Binding, name) => name.ident().into_token_stream(),
            ValueKind::Variable(_, name) => return name.ident().to_string(),
            ValueKind::Field(..) => return "_".to_owned(),
            ValueKind::Rust(tokens) => tokens.clone(),
            ValueKind::Block(block) => block.tokens.stream(),
        };
        let filled = self.filled(tokens);
        let text = filled.to_string();
        let is_plain = !is_too_long(&text) && Pat::parse_single.parse2(filled).is_ok();
        if is_plain && text != ".." {
            text
        } else {
            "_".to_owned()
        }
    }

    /// With each bound name replaced by its value.
    fn filled(&self, tokens: TokenStream) -> TokenStream {
        let mut trees = tokens.into_iter().peekable();
        let mut filled = TokenStream::new();
        while let Some(tree) = trees.next() {
            // A field's name, or the start of a path.
            let is_label = trees::is_mark(trees.peek(), ':');
            match &tree {
                TokenTree::Group(group) => {
                    filled.extend([trees::refilled(group, self.filled(group.stream()))])
                }
                TokenTree::Ident(name) if !is_label => {
                    match self.0.get(&name.unraw().to_string()) {
                        Some(value) => filled.extend(value.clone()),
                        None => filled.extend([tree]),
                    }
                }
                _ => filled.extend([tree]),
            }
        }
        filled
    }

    fn payload(&mut self, pattern: &Pattern, message: &Message) -> Option<bool> {
        let values = match message.signal {
            Signal::Event(_) | Signal::Done(_) => parse(&message.payload, &pattern.declared)?,
            Signal::Error => return None,
        };
        let pairs = pattern.fields.iter().zip(&values);
        all(pairs.map(|(part, value)| self.maybe(part, value.as_ref())))
    }

    /// The value may have been left out.
    fn maybe(&mut self, pattern: &Pat, value: Option<&Pat>) -> Option<bool> {
        match value {
            Some(value) => self.part(pattern, value),
            None => pattern::matches_anything(pattern).then_some(true),
        }
    }

    fn part(&mut self, pat: &Pat, value: &Pat) -> Option<bool> {
        let answer = self.compare(pat, value);
        let spelt = |pat: &Pat| pat.to_token_stream().to_string();
        // So that a script can say "one that matches this" by giving the pattern itself.
        let is_certain = || pattern::matches_anything(pat) || spelt(pat) == spelt(value);
        answer.or_else(|| is_certain().then_some(true))
    }

    fn compare(&mut self, pat: &Pat, value: &Pat) -> Option<bool> {
        match (pat, value) {
            (
                _,
                Pat::Paren(syn::PatParen { pat: inner, .. })
                | Pat::Reference(syn::PatReference { pat: inner, .. }),
            ) => self.part(pat, inner),
            (
                Pat::Paren(syn::PatParen { pat: inner, .. })
                | Pat::Reference(syn::PatReference { pat: inner, .. }),
                _,
            ) => self.part(inner, value),
            (
                _,
                Pat::Ident(syn::PatIdent {
                    subpat: Some((_, inner)),
                    ..
                }),
            ) => self.part(pat, inner),
            (Pat::Ident(name), _) if pattern::is_binding(name) => {
                self.0
                    .insert(name.ident.unraw().to_string(), value.to_token_stream());
                name.subpat
                    .as_ref()
                    .map_or(Some(true), |(_, inner)| self.part(inner, value))
            }
            (Pat::Or(or), _) => self.cases(or, value),
            (Pat::Range(range), _) => literal(value)?.is_in(range),
            (Pat::Tuple(_), Pat::Tuple(_)) | (Pat::Slice(_), Pat::Slice(_)) => {
                self.list(pat, value)
            }
            (Pat::Slice(_), Pat::Lit(_)) => self.list(pat, &Literal::as_slice(value)?),
            (Pat::Lit(_), Pat::Slice(_)) => self.list(&Literal::as_slice(pat)?, value),
            (Pat::TupleStruct(_), Pat::TupleStruct(_)) if same_path(pat, value)? => {
                self.list(pat, value)
            }
            (Pat::Struct(wanted), Pat::Struct(given)) if same_path(pat, value)? => {
                all(wanted.fields.iter().map(|field| {
                    let given = given
                        .fields
                        .iter()
                        .find(|given| given.member == field.member);
                    self.maybe(&field.pat, given.map(|given| &*given.pat))
                }))
            }
            _ => match (literal(pat), literal(value)) {
                (Some(wanted), Some(given)) => wanted.compare(&given).map(|order| order.is_eq()),
                (None, None) if !same_path(pat, value)? => Some(false),
                (None, None) => (pattern::parts(pat).is_empty()
                    && pattern::parts(value).is_empty())
                .then_some(true),
                _ => None,
            },
        }
    }

    /// The first case that matches binds the names, so they are unknown if an earlier one may.
    fn cases(&mut self, or: &syn::PatOr, value: &Pat) -> Option<bool> {
        let mut is_certain = true;
        for case in &or.cases {
            let mut own = Self::default();
            match own.part(case, value) {
                Some(true) => {
                    self.0.extend(own.0.into_iter().filter(|_| is_certain));
                    return Some(true);
                }
                Some(false) => {}
                None => is_certain = false,
            }
        }
        is_certain.then_some(false)
    }

    fn list(&mut self, pat: &Pat, value: &Pat) -> Option<bool> {
        let (parts, values) = (pattern::parts(pat), pattern::parts(value));
        if values.iter().any(|value| pattern::is_rest(value)) {
            return None;
        }
        let Some(parts) = pattern::by_position(&parts, values.len()) else {
            return matches!(pat, Pat::Slice(_)).then_some(false);
        };
        let pairs = parts.into_iter().zip(values);
        all(pairs.map(|(part, value)| part.map_or(Some(true), |part| self.part(part, value))))
    }
}

/// One `false` decides, even beside answers that are unknown.
fn all(answers: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut all = Some(true);
    for answer in answers {
        match answer {
            Some(true) => {}
            Some(false) => return answer,
            None => all = None,
        }
    }
    all
}

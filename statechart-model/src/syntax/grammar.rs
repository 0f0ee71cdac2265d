//! Runs `grammar.pest` on pest's own parser state, from the table in `generated.rs`.
//!
//! `pest_derive` would write a closure for each part of each rule, which every user of the macro
//! would have to compile. The grammar has no implicit white space, so this is all it needs.

pub use super::generated::Rule;

use super::generated::RULES;
use pest::iterators::Pairs;
use pest::{Atomicity, ParseResult, ParserState};

pub enum Definition {
    Normal(Expr),
    /// `_{ … }`
    Silent(Expr),
    /// `@{ … }`
    Atomic(Expr),
}

pub enum Expr {
    Text(&'static str),
    Between(char, char),
    Any,
    End,
    Call(Rule),
    Sequence(&'static [Expr]),
    Choice(&'static [Expr]),
    Optional(&'static Expr),
    Repeat(&'static Expr),
    Ahead(&'static Expr),
    NotAhead(&'static Expr),
    Until(&'static [&'static str]),
}

type State<'i> = Box<ParserState<'i, Rule>>;

/// For a rule that matches any text.
pub fn parse(rule: Rule, text: &str) -> Pairs<'_, Rule> {
    let parser = Parser {
        text: Some(text.as_bytes()),
    };
    pest::state(text, |state| parser.call(rule, state)).expect("the rule matches any text")
}

/// Tries every rule that could come next, so that the error lists them all.
pub fn error_in(rule: Rule, text: &str) -> Option<pest::error::Error<Rule>> {
    pest::state(text, |state| Parser { text: None }.call(rule, state)).err()
}

struct Parser<'i> {
    /// With it, a rule is not tried where its first letter is not. Most tries end so.
    text: Option<&'i [u8]>,
}

impl<'i> Parser<'i> {
    fn call(&self, rule: Rule, state: State<'i>) -> ParseResult<State<'i>> {
        match &RULES[rule as usize] {
            Definition::Normal(expr) => state.rule(rule, |state| self.run(expr, state)),
            Definition::Silent(expr) => self.run(expr, state),
            Definition::Atomic(expr) => state.rule(rule, |state| {
                state.atomic(Atomicity::Atomic, |state| self.run(expr, state))
            }),
        }
    }

    fn is_hopeless(&self, expr: &Expr, state: &State<'i>) -> bool {
        let (Some(text), at) = (self.text, state.position().pos()) else {
            return false;
        };
        at < text.len() && !may_begin(expr, text[at])
    }

    fn run(&self, expr: &Expr, mut state: State<'i>) -> ParseResult<State<'i>> {
        match *expr {
            Expr::Text(_) | Expr::Call(_) if self.is_hopeless(expr, &state) => Err(state),
            Expr::Optional(inner) | Expr::Repeat(inner) | Expr::NotAhead(inner)
                if self.is_hopeless(inner, &state) =>
            {
                Ok(state)
            }
            Expr::Text(text) => state.match_string(text),
            Expr::Between(first, last) => state.match_range(first..last),
            Expr::Any => state.skip(1),
            Expr::End => state.end_of_input(),
            Expr::Call(rule) => self.call(rule, state),
            Expr::Sequence(parts) => state.sequence(|mut state| {
                for part in parts {
                    state = self.run(part, state)?;
                }
                Ok(state)
            }),
            Expr::Choice(cases) => {
                for case in cases {
                    match self.run(case, state) {
                        Ok(matched) => return Ok(matched),
                        Err(unmatched) => state = unmatched,
                    }
                }
                Err(state)
            }
            Expr::Optional(inner) => state.optional(|state| self.run(inner, state)),
            Expr::Repeat(inner) => state.repeat(|state| self.run(inner, state)),
            Expr::Ahead(inner) | Expr::NotAhead(inner) => state
                .lookahead(matches!(expr, Expr::Ahead(_)), |state| {
                    self.run(inner, state)
                }),
            Expr::Until(ends) => state.skip_until(ends),
        }
    }
}

/// False only if it cannot match text that begins with this byte.
fn may_begin(expr: &Expr, byte: u8) -> bool {
    match *expr {
        Expr::Text(text) => !matches!(*text.as_bytes(), [first, ..] if first != byte),
        Expr::Call(rule) => {
            let (Definition::Normal(expr) | Definition::Silent(expr) | Definition::Atomic(expr)) =
                &RULES[rule as usize];
            may_begin(expr, byte)
        }
        Expr::Sequence([first, ..]) | Expr::Ahead(first) => may_begin(first, byte),
        Expr::Choice(cases) => cases.iter().any(|case| may_begin(case, byte)),
        _ => true,
    }
}

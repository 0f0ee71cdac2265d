//! Runs `grammar.pest` on pest's own parser state, from the table in `generated.rs`.
//!
//! `pest_derive` would write a closure for each part of each rule, which every user of the macro
//! would have to compile. The grammar has no implicit white space, so this is all it needs.

pub use super::generated::Rule;

use super::generated::RULES;
use pest::error::Error;
use pest::iterators::Pairs;
use pest::{Atomicity, ParseResult, ParserState};
use std::sync::LazyLock;

pub enum Definition {
    Normal(Expr),
    /// `_{ … }`
    Silent(Expr),
    /// `@{ … }`
    Atomic(Expr),
}

impl Definition {
    fn expr(&self) -> &Expr {
        let (Self::Normal(expr) | Self::Silent(expr) | Self::Atomic(expr)) = self;
        expr
    }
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
    Parser::choosy(text)
        .parse(rule, text)
        .expect("the rule matches any text")
}

pub fn error_in(rule: Rule, text: &str) -> Option<Error<Rule>> {
    Parser::THOROUGH.parse(rule, text).err()
}

struct Parser<'i> {
    /// As far as this goes, a rule is not tried where it cannot begin. Most tries would end so.
    text: &'i [u8],
    openings: &'i [Opening],
}

impl<'i> Parser<'i> {
    /// Tries every rule that could come next, so that an error lists them all.
    const THOROUGH: Self = Self {
        text: &[],
        openings: &[],
    };

    fn choosy(text: &'i str) -> Self {
        Self {
            text: text.as_bytes(),
            openings: &OPENINGS,
        }
    }

    fn parse(&self, rule: Rule, text: &'i str) -> Result<Pairs<'i, Rule>, Error<Rule>> {
        pest::state(text, |state| self.call(rule, state))
    }

    fn call(&self, rule: Rule, state: State<'i>) -> ParseResult<State<'i>> {
        match &RULES[rule as usize] {
            Definition::Normal(expr) => state.rule(rule, |state| self.run(expr, state)),
            Definition::Silent(expr) => self.run(expr, state),
            Definition::Atomic(expr) => state.rule(rule, |state| {
                state.atomic(Atomicity::Atomic, |state| self.run(expr, state))
            }),
        }
    }

    /// False only if it cannot match text that begins with this byte.
    fn may_begin(&self, expr: &Expr, byte: u8) -> bool {
        match *expr {
            Expr::Text(text) => !matches!(*text.as_bytes(), [first, ..] if first != byte),
            Expr::Call(rule) => self.openings[rule as usize].admits(byte),
            Expr::Sequence([first, ..]) => self.may_begin(first, byte),
            _ => true,
        }
    }

    fn is_hopeless(&self, expr: &Expr, state: &State<'i>) -> bool {
        let at = state.position().pos();
        at < self.text.len() && !self.may_begin(expr, self.text[at])
    }

    fn run(&self, expr: &Expr, mut state: State<'i>) -> ParseResult<State<'i>> {
        match *expr {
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
                    if self.is_hopeless(case, &state) {
                        continue;
                    }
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

static OPENINGS: LazyLock<Vec<Opening>> = LazyLock::new(|| {
    RULES
        .iter()
        .map(Definition::expr)
        .map(Opening::of)
        .collect()
});

/// How the text may begin where an expression matches.
#[derive(Clone, Copy)]
struct Opening {
    /// A bit for each ASCII byte. The last stands for all higher bytes too.
    bytes: u128,
    /// Whether it can match nothing, before any text at all.
    is_optional: bool,
}

impl Opening {
    fn of(expr: &Expr) -> Self {
        let new = |bytes, is_optional| Self { bytes, is_optional };
        let bit = |letter: char| 1_u128 << u32::from(letter).min(127);
        match *expr {
            Expr::Text(text) => new(text.chars().next().map_or(0, bit), text.is_empty()),
            Expr::Between(first, last) => new(bit(last) | (bit(last) - bit(first)), false),
            Expr::Any | Expr::Until(_) => new(u128::MAX, true),
            Expr::End | Expr::NotAhead(_) => new(0, true),
            Expr::Call(rule) => Self::of(RULES[rule as usize].expr()),
            Expr::Ahead(inner) => Self::of(inner),
            Expr::Optional(inner) | Expr::Repeat(inner) => new(Self::of(inner).bytes, true),
            Expr::Choice(cases) => cases.iter().map(Self::of).fold(new(0, false), |a, b| {
                new(a.bytes | b.bytes, a.is_optional || b.is_optional)
            }),
            Expr::Sequence(parts) => parts.iter().fold(new(0, true), |so_far, part| {
                if !so_far.is_optional {
                    return so_far;
                }
                let next = Self::of(part);
                new(so_far.bytes | next.bytes, next.is_optional)
            }),
        }
    }

    fn admits(self, byte: u8) -> bool {
        let bit = if byte.is_ascii() { byte } else { 127 };
        self.is_optional || self.bytes >> bit & 1 == 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use fastrand::Rng;

    /// Roughly what `expr` matches: it does not look ahead, and now and then leaves a part out.
    fn write(expr: &Expr, depth: usize, rng: &mut Rng, text: &mut String) {
        if depth > 40 || rng.u8(..60) == 0 {
            return;
        }
        let parts: Vec<&Expr> = match *expr {
            Expr::Text(word) => return text.push_str(word),
            Expr::Between(first, last) => return text.push(rng.char(first..=last)),
            Expr::Any => return text.push('x'),
            Expr::End | Expr::Ahead(_) | Expr::NotAhead(_) | Expr::Until(_) => return,
            Expr::Call(rule) => vec![RULES[rule as usize].expr()],
            Expr::Sequence(parts) => parts.iter().collect(),
            Expr::Choice(cases) => vec![&cases[rng.usize(..cases.len())]],
            Expr::Optional(inner) | Expr::Repeat(inner) => vec![inner; rng.usize(..2)],
        };
        for part in parts {
            write(part, depth + 1, rng, text);
        }
    }

    #[test]
    fn skipping_what_cannot_begin_changes_no_tree() {
        let mut rules_met = std::collections::BTreeSet::new();
        for seed in 0..20_000 {
            let mut text = String::new();
            write(
                &Expr::Call(Rule::item),
                0,
                &mut Rng::with_seed(seed),
                &mut text,
            );
            let tokens = |parser: Parser| {
                let pairs = parser.parse(Rule::file, &text).ok()?.flatten();
                Some(Vec::from_iter(pairs.map(|pair| {
                    (pair.as_rule(), pair.as_span().start(), pair.as_span().end())
                })))
            };
            let expected = tokens(Parser::THOROUGH);
            assert_eq!(tokens(Parser::choosy(&text)), expected, "{text}");
            rules_met.extend(expected.into_iter().flatten().map(|(rule, ..)| rule));
        }
        assert!(
            rules_met.len() > 90,
            "only {} rules matched",
            rules_met.len()
        );
    }
}

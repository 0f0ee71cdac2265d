//! The constants that a machine declares or uses, once they have their values.

use super::draft::Draft;
use proc_macro2::{Literal, TokenStream, TokenTree};
use rustc_hash::FxHashMap;
use statechart_chart::{ConstantId, ConstantValue, Symbol};
use statechart_syntax::{Run, TokenKind, Tokens, trees};

/// `None` for a constant whose declaration has an error.
pub type Constants<'a> = FxHashMap<&'a str, Option<Known>>;

#[derive(Clone, Copy)]
pub struct Known {
    pub id: ConstantId,
    /// If it is a time: before it is rounded to ticks.
    pub billionths: Option<u128>,
}

/// Whether the token is a name by itself, as a constant's would be, and no part of a path or a call.
pub fn stands_alone(tokens: &Tokens, at: usize) -> bool {
    let is_member =
        tokens.is_pair(at - 2, "::") || tokens.text(at - 1) == "." && !tokens.is_pair(at - 2, "..");
    tokens[at].kind == TokenKind::Word && !is_member && !matches!(tokens.text(at + 1), "(" | ":")
}

impl Draft<'_> {
    pub fn is_constant(&self, token: usize) -> bool {
        self.constants.contains_key(self.word(token)) && !self.is_parameter(token)
    }

    /// The constant that the token names. This notes the use.
    pub fn constant(&mut self, token: usize) -> Option<Known> {
        let known = (*self.constants.get(self.word(token))?)?;
        self.refer(token, Symbol::Constant(known.id));
        Some(known)
    }

    /// Notes the constants in `run`, and gives whether there are any.
    pub fn refer_to_constants(&mut self, run: Run) -> bool {
        let tokens = self.tokens;
        let names = run.indices().take_while(|_| !self.constants.is_empty());
        let uses =
            Vec::from_iter(names.filter(|&at| self.is_constant(at) && stands_alone(tokens, at)));
        uses.iter().for_each(|&at| _ = self.constant(at));
        !uses.is_empty()
    }

    /// A type or a pattern, with its value in place of each constant that is a number.
    pub fn with_numbers(&self, rust: TokenStream) -> TokenStream {
        let all = Vec::from_iter(rust);
        let is = |at: usize, back: usize, mark| {
            trees::is_mark(at.checked_sub(back).and_then(|at| all.get(at)), mark)
        };
        let replace = |(at, tree): (usize, &TokenTree)| match tree {
            TokenTree::Group(group) => trees::refilled(group, self.with_numbers(group.stream())),
            TokenTree::Ident(name)
                if !(is(at, 1, ':') && is(at, 2, ':')
                    || is(at + 1, 0, ':')
                    || matches!(all.get(at + 1), Some(TokenTree::Group(_)))) =>
            {
                let known = self.constants.get(&*name.to_string()).copied().flatten();
                match known.map(|known| self.chart[known.id].value) {
                    Some(ConstantValue::Number(number, _)) => {
                        let mut literal = Literal::i128_unsuffixed(number);
                        literal.set_span(name.span());
                        literal.into()
                    }
                    Some(ConstantValue::Time(_)) | None => tree.clone(),
                }
            }
            _ => tree.clone(),
        };
        all.iter().enumerate().map(replace).collect()
    }
}

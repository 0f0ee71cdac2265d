//! Conditions.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use statechart_chart::Relation;

/// rustc recurses once for each operator in a chain, so a longer one is split in halves.
const LONGEST_CHAIN: usize = 32;

/// A condition in which only the leaves are ever negated.
#[derive(Clone)]
pub enum Test {
    Always(bool),
    /// A `bool` that can follow a `!` without parentheses, and the value that it must have.
    Is(TokenStream, bool),
    Compare(TokenStream, Relation, TokenStream),
    All(Vec<Test>),
    Any(Vec<Test>),
}

impl Test {
    pub fn of(operand: TokenStream) -> Self {
        Self::Is(operand, true)
    }

    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut kept = Vec::new();
        for part in parts {
            match part {
                Self::Always(true) => {}
                Self::All(inner) => kept.extend(inner),
                other => kept.push(other),
            }
        }
        match kept.len() {
            0 => Self::Always(true),
            1 => kept.remove(0),
            _ => Self::All(kept),
        }
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::all(parts.into_iter().map(Self::negated)).negated()
    }

    /// It evaluates the same leaves, in the same order.
    pub fn negated(self) -> Self {
        let each = |parts: Vec<Self>| parts.into_iter().map(Self::negated).collect();
        match self {
            Self::Always(value) => Self::Always(!value),
            Self::Is(operand, value) => Self::Is(operand, !value),
            Self::Compare(left, relation, right) => Self::Compare(left, opposite(relation), right),
            Self::All(parts) => Self::Any(each(parts)),
            Self::Any(parts) => Self::All(each(parts)),
        }
    }

    /// Whether its opposite reads better.
    pub(super) fn is_negative(&self) -> bool {
        matches!(
            self,
            Self::Is(_, false) | Self::Compare(_, Relation::Unequal, _)
        )
    }
}

fn opposite(relation: Relation) -> Relation {
    match relation {
        Relation::Equal => Relation::Unequal,
        Relation::Unequal => Relation::Equal,
        Relation::Less => Relation::AtLeast,
        Relation::AtLeast => Relation::Less,
        Relation::Greater => Relation::AtMost,
        Relation::AtMost => Relation::Greater,
    }
}

impl ToTokens for Test {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match self {
            Self::Always(value) => quote!(#value),
            Self::Is(operand, true) => quote!(#operand),
            Self::Is(operand, false) => quote!(!#operand),
            Self::Compare(left, relation, right) => match relation {
                Relation::Equal => quote!(#left == #right),
                Relation::Unequal => quote!(#left != #right),
                Relation::Less => quote!(#left < #right),
                Relation::AtMost => quote!(#left <= #right),
                Relation::Greater => quote!(#left > #right),
                Relation::AtLeast => quote!(#left >= #right),
            },
            Self::All(parts) => chain(parts, &quote!(&&)),
            Self::Any(parts) => chain(parts, &quote!(||)),
        });
    }
}

fn chain(parts: &[Test], operator: &TokenStream) -> TokenStream {
    if parts.len() > LONGEST_CHAIN {
        let (first, second) = parts.split_at(parts.len() / 2);
        let (first, second) = (chain(first, operator), chain(second, operator));
        return quote!((#first) #operator (#second));
    }
    let mut operands = parts.iter().map(|part| match part {
        Test::Any(_) => quote!((#part)),
        _ => quote!(#part),
    });
    let first = operands.next();
    quote!(#first #(#operator #operands)*)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_negation_goes_down_to_the_leaves() {
        let less = Test::Compare(quote!(n), Relation::Less, quote!(3));
        let both = Test::all([Test::of(quote!(b)), Test::Always(true), less]);
        let test = Test::any([Test::of(quote!(a)), both]);
        assert_eq!(quote!(#test).to_string(), "a || b && n < 3");
        let test = test.negated();
        assert_eq!(quote!(#test).to_string(), "! a && (! b || n >= 3)");
    }
}

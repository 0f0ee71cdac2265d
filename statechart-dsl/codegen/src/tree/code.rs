//! Statements.

use crate::tree::test::Test;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

/// Statements, of which the last may be an expression.
#[derive(Default)]
pub struct Code(Vec<Statement>);

enum Statement {
    /// One or more whole statements, which take no part in control flow.
    Verbatim(TokenStream),
    Value(TokenStream),
    Return(TokenStream),
    If {
        test: Test,
        then: Code,
        otherwise: Code,
    },
    IfLet {
        pattern: TokenStream,
        value: TokenStream,
        then: Code,
        otherwise: Code,
    },
    While(Test, Code),
    Match {
        subject: TokenStream,
        arms: Vec<(Head, Code)>,
        may_overlap: bool,
    },
}

/// What stands before an arm's `=>`.
pub struct Head {
    /// `None` matches anything.
    pub pattern: Option<TokenStream>,
    pub guard: Option<Test>,
}

/// What the arms of a `match` leave over.
pub struct Rest {
    /// `None` if they leave nothing.
    pub pattern: Option<TokenStream>,
    /// Whether the user's patterns may cover more than can be seen here.
    pub is_doubtful: bool,
}

impl Head {
    pub fn of(pattern: TokenStream) -> Self {
        Self {
            pattern: Some(pattern),
            guard: None,
        }
    }
}

impl Rest {
    pub fn wildcard() -> Self {
        Self {
            pattern: Some(quote!(_)),
            is_doubtful: false,
        }
    }
}

impl From<TokenStream> for Code {
    fn from(statements: TokenStream) -> Self {
        if statements.is_empty() {
            return Self::default();
        }
        Statement::Verbatim(statements).into()
    }
}

impl From<Statement> for Code {
    fn from(statement: Statement) -> Self {
        Self(vec![statement])
    }
}

impl Code {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn statement(expression: &TokenStream) -> Self {
        quote!(#expression;).into()
    }

    pub fn value(expression: TokenStream) -> Self {
        Statement::Value(expression).into()
    }

    pub fn returning(value: TokenStream) -> Self {
        Statement::Return(value).into()
    }

    pub fn in_turn(parts: impl IntoIterator<Item = Self>) -> Self {
        Self(parts.into_iter().flat_map(|part| part.0).collect())
    }

    pub fn repeat(test: Test, body: Self) -> Self {
        Statement::While(test, body).into()
    }

    pub fn when(test: Test, then: Self, otherwise: Self) -> Self {
        let (test, mut then, otherwise) = match &otherwise.0[..] {
            [] if then.is_empty() => return then,
            _ if then.is_empty() => (test.negated(), otherwise, then),
            [] | [Statement::If { .. }] => (test, then, otherwise),
            _ if test.is_negative() => (test.negated(), otherwise, then),
            _ => (test, then, otherwise),
        };
        if let [
            Statement::If {
                test: inner,
                otherwise: inner_otherwise,
                ..
            },
        ] = &mut then.0[..]
            && otherwise.is_empty()
            && inner_otherwise.is_empty()
        {
            *inner = Test::all([test, inner.clone()]);
            return then;
        }
        Statement::If {
            test,
            then,
            otherwise,
        }
        .into()
    }

    pub fn when_let(pattern: TokenStream, value: TokenStream, then: Self, otherwise: Self) -> Self {
        Statement::IfLet {
            pattern,
            value,
            then,
            otherwise,
        }
        .into()
    }

    /// Runs the first case whose guard passes. Their patterns are not looked at.
    pub fn if_chain(cases: Vec<(Head, Self)>, otherwise: Self) -> Self {
        let link = |rest, (head, then): (Head, Self)| match head.guard {
            Some(test) => Self::when(test, then, rest),
            None => then,
        };
        cases.into_iter().rev().fold(otherwise, link)
    }

    /// `otherwise` is for the rest.
    pub fn match_on(
        subject: &TokenStream,
        mut arms: Vec<(Head, Self)>,
        rest: &Rest,
        otherwise: Self,
    ) -> Self {
        if let [
            (
                Head {
                    pattern: Some(pattern),
                    guard: None,
                },
                then,
            ),
        ] = &mut arms[..]
            && rest.pattern.is_some()
            && !rest.is_doubtful
        {
            return Self::when_let(
                pattern.clone(),
                subject.clone(),
                std::mem::take(then),
                otherwise,
            );
        }
        arms.extend(
            rest.pattern
                .clone()
                .map(|pattern| (Head::of(pattern), otherwise)),
        );
        Statement::Match {
            subject: subject.clone(),
            arms,
            may_overlap: rest.is_doubtful,
        }
        .into()
    }

    /// A `match` whose arms are each one expression.
    pub fn choose(
        subject: &TokenStream,
        cases: Vec<(Head, TokenStream)>,
        rest: &Rest,
        otherwise: TokenStream,
    ) -> Self {
        let otherwise = Self::value(otherwise);
        if cases.is_empty() && rest.pattern.is_some() {
            return otherwise;
        }
        let arms = cases
            .into_iter()
            .map(|(head, value)| (head, Self::value(value)));
        Self::match_on(subject, arms.collect(), rest, otherwise)
    }

    fn as_else(&self) -> Option<TokenStream> {
        match &self.0[..] {
            [] => None,
            [Statement::If { .. } | Statement::IfLet { .. }] => Some(quote!(else #self)),
            _ => Some(quote!(else { #self })),
        }
    }

    fn as_arm(&self) -> TokenStream {
        match &self.0[..] {
            [Statement::Value(value)] => quote!(#value,),
            [Statement::Return(value)] => quote!(return #value,),
            _ => quote!({ #self }),
        }
    }
}

impl ToTokens for Code {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(self.0.iter().map(Statement::printed));
    }
}

impl Statement {
    fn printed(&self) -> TokenStream {
        match self {
            Self::Verbatim(tokens) | Self::Value(tokens) => tokens.clone(),
            Self::Return(value) => quote!(return #value;),
            Self::If {
                test,
                then,
                otherwise,
            } => {
                let otherwise = otherwise.as_else();
                quote!(if #test { #then } #otherwise)
            }
            Self::IfLet {
                pattern,
                value,
                then,
                otherwise,
            } => {
                let otherwise = otherwise.as_else();
                quote!(if let #pattern = #value { #then } #otherwise)
            }
            Self::While(test, body) => quote!(while #test { #body }),
            Self::Match {
                subject,
                arms,
                may_overlap,
            } => {
                let allow = may_overlap.then(|| quote!(#[allow(unreachable_patterns)]));
                let arms = arms.iter().map(|(head, code)| {
                    let body = code.as_arm();
                    quote!(#head => #body)
                });
                quote!(#allow match #subject { #(#arms)* })
            }
        }
    }
}

impl ToTokens for Head {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let pattern = self.pattern.clone().unwrap_or_else(|| quote!(_));
        let guard = self.guard.iter();
        tokens.extend(quote!(#pattern #(if #guard)*));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_if_is_turned_round_joined_or_dropped() {
        let (a, b) = (|| Test::of(quote!(a)), || Test::of(quote!(b)));
        let (f, g) = (
            || Code::statement(&quote!(f)),
            || Code::statement(&quote!(g)),
        );
        let nothing = Code::default;
        for (code, expected) in [
            (Code::when(a(), nothing(), nothing()), quote!()),
            (
                Code::when(a(), nothing(), f()),
                quote!(if !a {
                    f;
                }),
            ),
            (
                Code::when(a().negated(), f(), g()),
                quote!(if a {
                    g;
                } else {
                    f;
                }),
            ),
            (
                Code::when(a(), Code::when(b(), f(), nothing()), nothing()),
                quote!(if a && b {
                    f;
                }),
            ),
            (
                Code::when(a(), Code::when(b(), f(), nothing()), g()),
                quote!(if a {
                    if b {
                        f;
                    }
                } else {
                    g;
                }),
            ),
            (
                Code::when(a(), f(), Code::when(b(), g(), nothing())),
                quote!(if a {
                    f;
                } else if b {
                    g;
                }),
            ),
        ] {
            assert_eq!(quote!(#code).to_string(), expected.to_string());
        }
    }
}

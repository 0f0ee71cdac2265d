//! Puts statements together into the `if` or `match` that a person would write.

use crate::lints::allow;
use crate::{Writer, file};
use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use rustc_hash::FxHashSet;

/// Statements.
#[derive(Default)]
pub struct Code {
    pub tokens: TokenStream,
    shape: Shape,
}

/// What they amount to, so that an `if` around them can merge with them.
#[derive(Default)]
enum Shape {
    #[default]
    Other,
    /// One expression, which needs no braces in an arm.
    Expression(TokenStream),
    /// An `if` without `else`.
    When { test: Test, body: TokenStream },
    /// An `if let` without `else`.
    WhenLet,
    /// One of those inside another, with an `allow` because they could not be joined.
    Nested,
    /// An `if` with an `else`.
    Either,
}

impl From<TokenStream> for Code {
    fn from(tokens: TokenStream) -> Self {
        Self {
            tokens,
            shape: Shape::Other,
        }
    }
}

impl Code {
    pub fn statement(expression: &TokenStream) -> Self {
        quote!(#expression;).into()
    }

    pub fn in_turn(mut parts: Vec<Self>) -> Self {
        parts.retain(|part| !part.tokens.is_empty());
        if parts.len() == 1 {
            return parts.remove(0);
        }
        parts
            .into_iter()
            .map(|part| part.tokens)
            .collect::<TokenStream>()
            .into()
    }

    pub fn returning(value: &TokenStream) -> Self {
        Self {
            tokens: quote!(return #value;),
            shape: Shape::Expression(quote!(return #value)),
        }
    }

    pub fn value(expression: TokenStream) -> Self {
        Self {
            tokens: expression.clone(),
            shape: Shape::Expression(expression),
        }
    }

    /// `if let #test`, with an `else` unless `otherwise` is empty.
    pub fn when_let(test: &TokenStream, then: &Self, otherwise: &Self) -> Self {
        let (body, rest) = (&then.tokens, otherwise.after_else());
        let is_nested = rest.is_none()
            && matches!(
                then.shape,
                Shape::When { .. } | Shape::WhenLet | Shape::Nested
            );
        // Joining the two would need the 2024 edition.
        let allow = allow([("clippy::collapsible_if", is_nested)]);
        let shape = match rest {
            _ if is_nested => Shape::Nested,
            Some(_) => Shape::Either,
            None => Shape::WhenLet,
        };
        Self {
            tokens: quote!(#allow if let #test { #body } #rest),
            shape,
        }
    }

    /// `if`, with an `else` unless `otherwise` is empty.
    pub fn when(test: &Test, then: Self, otherwise: &Self) -> Self {
        let (alone, operand, body) = (&test.alone, &test.operand, &then.tokens);
        match (otherwise.after_else(), &then.shape) {
            (Some(rest), _) => Self {
                tokens: quote!(if #alone { #body } #rest),
                shape: Shape::Either,
            },
            (None, _) if body.is_empty() => then,
            (None, Shape::When { test, body }) => {
                let inner = &test.operand;
                let test = quote!(#operand && #inner);
                Self {
                    tokens: quote!(if #test { #body }),
                    shape: Shape::When {
                        test: Test::of(test),
                        body: body.clone(),
                    },
                }
            }
            (None, Shape::WhenLet | Shape::Nested) => Self {
                tokens: quote!(#[allow(clippy::collapsible_if)] if #alone { #body }),
                shape: Shape::Nested,
            },
            (None, _) => Self {
                tokens: quote!(if #alone { #body }),
                shape: Shape::When {
                    test: test.clone(),
                    body: then.tokens,
                },
            },
        }
    }

    /// Leaves only the body of an `if` without `else`, and gives its test.
    pub fn take_test(&mut self) -> Option<Test> {
        let Shape::When { test, body } = &self.shape else {
            return None;
        };
        let test = test.clone();
        *self = body.clone().into();
        Some(test)
    }

    /// Of an `if`, what it does when its test passes.
    fn first_body(&self) -> Option<TokenStream> {
        let is_else = |tree: &TokenTree| matches!(tree, TokenTree::Ident(word) if word == "else");
        let before_else = self
            .tokens
            .clone()
            .into_iter()
            .take_while(|it| !is_else(it));
        match (&self.shape, before_else.last()?) {
            (Shape::When { .. } | Shape::Either, TokenTree::Group(body)) => Some(body.stream()),
            _ => None,
        }
    }

    fn after_else(&self) -> Option<TokenStream> {
        let tokens = &self.tokens;
        match self.shape {
            _ if tokens.is_empty() => None,
            Shape::When { .. } | Shape::WhenLet | Shape::Either => Some(quote!(else #tokens)),
            Shape::Other | Shape::Nested | Shape::Expression(_) => Some(quote!(else { #tokens })),
        }
    }

    fn as_arm(&self) -> TokenStream {
        let tokens = &self.tokens;
        match &self.shape {
            Shape::Expression(expression) => quote!(#expression,),
            _ => quote!({ #tokens }),
        }
    }
}

/// A condition, as an `if` takes it and as `&&` does.
#[derive(Clone)]
pub struct Test {
    pub alone: TokenStream,
    pub operand: TokenStream,
}

impl Test {
    pub fn of(single: TokenStream) -> Self {
        Self {
            alone: single.clone(),
            operand: single,
        }
    }
}

/// What stands before an arm's `=>`.
pub struct Head {
    /// `None` matches anything.
    pub pattern: Option<TokenStream>,
    pub guard: Option<Test>,
    /// The guard's opposite, if that reads better.
    pub opposite: Option<Test>,
}

impl Head {
    pub fn of(pattern: TokenStream) -> Self {
        Self {
            pattern: Some(pattern),
            guard: None,
            opposite: None,
        }
    }

    pub fn tokens(&self) -> TokenStream {
        let guard = self.guard.iter().map(|test| &test.alone);
        let pattern = self.pattern.clone().unwrap_or_else(|| quote!(_));
        quote!(#pattern #(if #guard)*)
    }
}

/// What the arms of a `match` leave over.
pub struct Rest {
    /// `None` if they leave nothing.
    pub pattern: Option<TokenStream>,
    /// Whether the user's patterns may cover more than can be seen here.
    pub is_doubtful: bool,
}

impl Rest {
    pub fn wildcard() -> Self {
        Self {
            pattern: Some(quote!(_)),
            is_doubtful: false,
        }
    }
}

impl Writer<'_> {
    pub fn if_chain(&self, mut cases: Vec<(Head, Code)>, otherwise: Code) -> Code {
        if cases.is_empty() {
            return otherwise;
        }
        let tests = cases
            .iter()
            .filter_map(|(head, _)| head.guard.as_ref())
            .map(|test| &test.alone);
        let next_body = self.is_file.then(|| otherwise.first_body()).flatten();
        let bodies = cases
            .iter()
            .map(|(_, code)| code)
            .chain([&otherwise])
            .map(|code| &code.tokens)
            .chain(&next_body);
        let allow = allow([
            (
                "clippy::same_functions_in_if_condition",
                self.repeats(tests.clone()),
            ),
            ("clippy::ifs_same_cond", self.repeats(tests)),
            ("clippy::if_same_then_else", self.repeats(bodies)),
        ]);
        let mut chain = otherwise;
        if let [
            (
                Head {
                    opposite: Some(test),
                    ..
                },
                then,
            ),
        ] = &mut cases[..]
            && !chain.tokens.is_empty()
        {
            chain = Code::when(test, chain, then);
            cases.clear();
        }
        for (head, then) in cases.into_iter().rev() {
            chain = match &head.guard {
                Some(test) => Code::when(test, then, &chain),
                None => then,
            };
        }
        let tokens = &chain.tokens;
        if allow.is_empty() || tokens.is_empty() {
            chain
        } else {
            quote!(#allow #tokens).into()
        }
    }

    /// `otherwise` is for the rest.
    pub fn match_on(
        &self,
        subject: &TokenStream,
        mut cases: Vec<(Head, Code)>,
        rest: &Rest,
        otherwise: Code,
    ) -> Code {
        cases.extend(
            rest.pattern
                .clone()
                .map(|pattern| (Head::of(pattern), otherwise)),
        );
        if let [
            (
                Head {
                    pattern: Some(pattern),
                    guard: None,
                    ..
                },
                only,
            ),
        ] = &cases[..]
            && !rest.is_doubtful
            && !file::plain(pattern.clone()).to_string().contains('|')
        {
            let body = &only.tokens;
            return quote!(let #pattern = #subject; #body).into();
        }
        let is_wild = |head: &Head| {
            head.guard.is_none()
                && (rest.pattern.is_some()
                    || head
                        .pattern
                        .as_ref()
                        .is_none_or(|it| file::plain(it.clone()).to_string() == "_"))
        };
        if let [
            (
                Head {
                    pattern: Some(pattern),
                    guard: None,
                    ..
                },
                then,
            ),
            (last, otherwise),
        ] = &cases[..]
            && is_wild(last)
            && !rest.is_doubtful
        {
            return Code::when_let(&quote!(#pattern = #subject), then, otherwise);
        }

        let allow = allow(
            [
                ("unreachable_patterns", rest.is_doubtful),
                ("clippy::single_match", rest.is_doubtful && cases.len() == 2),
            ]
            .into_iter()
            .chain(
                self.is_file
                    .then(|| lints_of_arms(&cases))
                    .into_iter()
                    .flatten(),
            ),
        );
        let arms = cases.iter().map(|(head, code)| {
            let (head, body) = (head.tokens(), code.as_arm());
            quote!(#head => #body)
        });
        quote!(#allow match #subject { #(#arms)* }).into()
    }

    /// A `match` whose arms are each one expression.
    pub fn choose(
        &self,
        subject: &TokenStream,
        cases: Vec<(Head, TokenStream)>,
        rest: &Rest,
        otherwise: TokenStream,
    ) -> TokenStream {
        if cases.is_empty() && rest.pattern.is_some() {
            return otherwise;
        }
        let cases = cases
            .into_iter()
            .map(|(head, value)| (head, Code::value(value)));
        self.match_on(subject, cases.collect(), rest, Code::value(otherwise))
            .tokens
    }
}

/// Arms follow the chart's states and events, also where two of those do the same.
fn lints_of_arms(cases: &[(Head, Code)]) -> [(&'static str, bool); 2] {
    let text = |tokens: &TokenStream| file::plain(tokens.clone()).to_string();
    let mut seen = FxHashSet::default();
    let are_distinct = cases.iter().all(|(head, code)| {
        // Clippy sees through the order of a guard's operands.
        let mut guard: Vec<char> = head
            .guard
            .iter()
            .flat_map(|test| text(&test.alone).chars().collect::<Vec<_>>())
            .collect();
        guard.sort_unstable();
        seen.insert((guard, text(&code.tokens)))
    });
    let last = cases
        .last()
        .and_then(|(_, code)| code.after_else())
        .map(|rest| text(&rest));
    let ends_like_last = |(_, code): &(Head, Code)| match (&code.shape, &last) {
        (Shape::When { .. } | Shape::WhenLet | Shape::Nested, None) => true,
        (Shape::Either, Some(last)) => text(&code.tokens).ends_with(last),
        _ => false,
    };
    [
        ("clippy::match_same_arms", !are_distinct),
        (
            "clippy::collapsible_match",
            cases.iter().any(ends_like_last),
        ),
    ]
}

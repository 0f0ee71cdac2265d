//! Takes a run of tokens, and gives the Rust in it, with rustc's own spans where there are any.

use crate::pattern;
use crate::token::{Run, TokenKind, Tokens};
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use statechart_source::finding::Finding;
use statechart_source::limits;
use syn::parse::{ParseStream, Parser};

type Parsed<T> = Result<T, Box<Finding>>;

const NESTING_WORDS: &[&str] = &[
    "as", "become", "box", "break", "dyn", "for", "if", "impl", "let", "match", "return", "while",
    "yield",
];

impl Tokens {
    /// `what` names what was expected: "a Rust type".
    pub fn parse<T>(
        &self,
        run: Run,
        what: &str,
        parser: fn(ParseStream<'_>) -> syn::Result<T>,
    ) -> Parsed<T> {
        self.check_depth(run, limits::RUST_DEPTH, false)?;
        parser
            .parse2(self.stream(run)?)
            .map_err(|error| self.rejection(run, what, &error))
    }

    /// The payload pattern in `brackets`, which may list any number of alternatives. `filled` is read
    /// in its place, if there is one.
    pub fn pattern(&self, brackets: Run, filled: Option<TokenStream>) -> Parsed<syn::Pat> {
        pattern::parse(&self.pattern_stream(brackets, filled)?)
            .map_err(|error| self.rejection(brackets, "a Rust pattern", &error))
    }

    /// The same for the pattern of an arm.
    pub fn arm(&self, run: Run, filled: Option<TokenStream>) -> Parsed<syn::Pat> {
        syn::Pat::parse_multi_with_leading_vert
            .parse2(self.pattern_stream(run, filled)?)
            .map_err(|error| self.rejection(run, "a Rust pattern", &error))
    }

    fn pattern_stream(&self, run: Run, filled: Option<TokenStream>) -> Parsed<TokenStream> {
        // Only these let an expression into a pattern, and with it a `|` that nests.
        let holds_values = run
            .indices()
            .any(|at| matches!(self.text(at), "<" | "const" | "#"));
        self.check_depth(run, limits::RUST_DEPTH, !holds_values)?;
        filled.map_or_else(|| self.stream(run), Ok)
    }

    /// An expression, as it was written.
    pub fn value(&self, run: Run) -> Parsed<TokenStream> {
        self.check_depth(run, limits::RUST_DEPTH, false)?;
        let value = self.stream(run)?;
        syn::parse2::<syn::Expr>(value.clone())
            .map_err(|error| self.rejection(run, "a Rust value", &error))?;
        Ok(value)
    }

    pub fn check_rust_depth(&self, run: Run) -> Parsed<()> {
        self.check_depth(run, limits::RUST_DEPTH, false)
    }

    fn rejection(&self, run: Run, what: &str, error: &syn::Error) -> Box<Finding> {
        let cause = error.to_string();
        let finding = Finding::invalid(self.span(run), format!("expected {what}"));
        // syn's lists of every token that could come next help nobody.
        Box::new(finding.help_if((!cause.contains("expected one of")).then_some(cause)))
    }

    /// A block, which is passed on unread.
    pub fn block(&self, run: Run) -> Parsed<Group> {
        self.check_depth(run, limits::BLOCK_DEPTH, false)?;
        if let Some(TokenTree::Group(group)) = self.originals.get(run.start) {
            return Ok(group.clone());
        }
        let inside = self.stream(run.inside())?;
        Ok(Group::new(Delimiter::Brace, inside))
    }

    /// Whether `run` is one fragment of a `macro_rules!`.
    pub fn is_macro_fragment(&self, run: Run) -> bool {
        self.invisible.contains_key(&(run.start, run.end))
    }

    /// The longest fragment of a `macro_rules!` that `run` begins with.
    pub fn macro_fragment_at(&self, run: Run) -> Option<Run> {
        let (&(start, end), _) = self.invisible.range(..=(run.start, run.end)).next_back()?;
        (start == run.start).then_some(Run::new(start, end))
    }

    pub fn stream(&self, run: Run) -> Parsed<TokenStream> {
        if run.start < self.originals.len() {
            return Ok(self.original_trees(run).into_iter().collect());
        }
        let mut text = String::new();
        for token in &self.list[run.indices()] {
            text.push_str(&token.text);
            text.push_str(if token.is_joint { "" } else { "\n" });
        }
        text.parse().map_err(|_| {
            let is_bad = |&at: &usize| {
                !matches!(
                    self[at].kind,
                    TokenKind::Open | TokenKind::Close | TokenKind::Punct
                ) && self.text(at).parse::<TokenStream>().is_err()
            };
            let culprit = run.indices().find(is_bad).map_or(run, Run::single);
            let finding = Finding::invalid(self.span(culprit), "this is not a Rust token");
            Box::new(finding.help("check its quotes, escapes and digits"))
        })
    }

    fn original_trees(&self, run: Run) -> Vec<TokenTree> {
        let mut trees = Vec::new();
        let mut at = run.start;
        while at < run.end {
            if let Some((&(start, end), group)) = self.invisible.range(..=(at, run.end)).next_back()
                && start == at
            {
                trees.push(group.clone().into());
                at = end;
            } else {
                trees.push(self.originals[at].clone());
                at = self[at].last + 1;
            }
        }
        trees
    }

    /// syn recurses for each bracket, and for most operators. This bounds both from above.
    fn check_depth(&self, run: Run, limit: usize, is_pattern: bool) -> Parsed<()> {
        // A comma goes back to `base`, the depth just inside the nearest bracket, unless it may
        // belong to an unfinished `<…>` or `|…|`.
        let mut outer = Vec::new();
        let (mut base, mut depth, mut angles, mut bars) = (0, 0, 0_usize, 0);
        for at in run.indices() {
            match (self[at].kind, self.text(at)) {
                (TokenKind::Open, _) => {
                    outer.push((base, depth + 1, angles, bars));
                    (base, depth, angles, bars) = (depth + 2, depth + 2, 0, 0);
                }
                (TokenKind::Close, _) => {
                    (base, depth, angles, bars) = outer.pop().unwrap_or_default()
                }
                (_, ";") => (depth, angles, bars) = (base, 0, 0),
                (_, "|") if is_pattern => depth = base,
                (_, ",") if angles == 0 && bars % 2 == 0 => depth = base,
                (_, "," | ":" | "'" | "#") => {}
                (_, ">") if angles > 0 && !self.is_pair(at - 1, "->") => angles -= 1,
                (TokenKind::Punct, text) => {
                    depth += 1 + usize::from(text == "<");
                    angles += usize::from(text == "<");
                    bars += usize::from(text == "|");
                }
                (TokenKind::Word, word) => depth += usize::from(NESTING_WORDS.contains(&word)),
                _ => {}
            }
            if depth > limit {
                let finding = Finding::invalid(self[at].span, "this Rust is nested too deeply");
                return Err(Box::new(finding.help(format!(
                    "the limit is {limit} operators, a bracket counting as two; give a part of it a name outside the chart"
                ))));
            }
        }
        Ok(())
    }
}

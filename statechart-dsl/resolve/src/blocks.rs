//! Reads inline Rust just far enough to know which of the chart's names it uses, and how it may end.

use super::Resolver;
use super::values::Scope;
use proc_macro2::{Delimiter, Group, TokenTree};
use rustc_hash::FxHashSet;
use statechart_chart::{Block, Name, Symbol, Variable};
use statechart_source::{FileId, Span};
use statechart_syntax::trees;
use statechart_syntax::{Run, TokenKind};

/// Those of `core`, `std` and the logging crates. Any other may hide a `return` or an `.await`.
const PLAIN_MACROS: &[&str] = &[
    "assert",
    "assert_eq",
    "assert_ne",
    "cfg",
    "concat",
    "dbg",
    "debug",
    "debug_assert",
    "debug_assert_eq",
    "debug_assert_ne",
    "eprint",
    "eprintln",
    "format",
    "format_args",
    "info",
    "matches",
    "panic",
    "print",
    "println",
    "stringify",
    "todo",
    "trace",
    "unimplemented",
    "unreachable",
    "vec",
    "warn",
    "write",
    "writeln",
];

impl Resolver<'_> {
    pub(super) fn block(&mut self, run: Run, scope: &Scope) -> Option<Block> {
        let mut group = self.reported(self.tokens.block(run))?;
        // Rust takes an inner attribute on a block only where that ends another.
        if self.tokens.nth(run, 1) == "#" && self.tokens.nth(run, 2) == "!" {
            group = trees::group(
                Delimiter::Brace,
                group.span(),
                TokenTree::Group(group).into(),
            );
        }
        let is_allowed = !self.refuses_self(run)
            && self
                .awaits(run)
                .is_none_or(|at| self.allows_await(at, scope));
        is_allowed.then(|| self.block_of(group, run, scope))
    }

    pub(super) fn block_of(&mut self, tokens: Group, run: Run, scope: &Scope) -> Block {
        let span = self.span(run);
        let (text, uses) = (self.spell(run), self.uses(run, scope));
        self.refer_to_vars(run, &uses);
        let has_exit = run
            .indices()
            .any(|at| matches!(self.tokens.text(at), "return" | "?"));
        let may_hide =
            scope.place.may_change() && run.indices().any(|at| self.is_unknown_macro(at));
        Block {
            tokens,
            question: self.block_question(&text, &uses, scope),
            uses,
            awaits: self.awaits(run).is_some() || may_hide && self.chart.is_async,
            may_leave: has_exit || may_hide,
            position: self.position(span),
            text,
            span,
        }
    }

    /// Every mention counts, so that renaming a var misses none.
    fn refer_to_vars(&mut self, block: Run, uses: &[(Variable, Name)]) {
        for (variable, name) in uses {
            let Variable::Var(var) = *variable else {
                continue;
            };
            let tokens = self.tokens;
            let mentions = block
                .indices()
                .filter(|&at| tokens.word(at) == name.text && self.is_free_name(at, block));
            let in_strings = block
                .indices()
                .filter(|&at| tokens[at].kind == TokenKind::Quoted)
                .flat_map(|at| {
                    let (text, span) = (tokens.text(at), tokens[at].span);
                    let names = format_names(text).filter(|&word| word == name.text);
                    names.map(move |word| {
                        let start =
                            span.start as usize + word.as_ptr().addr() - text.as_ptr().addr();
                        Span::new(span.file, start..start + word.len())
                    })
                });
            let spans: Vec<_> = mentions
                .map(|at| tokens[at].span)
                .chain(in_strings)
                .collect();
            self.chart
                .references
                .extend(spans.into_iter().map(|span| (span, Symbol::Var(var))));
        }
    }

    /// Whether the word at `at` may be one of the chart's names, and not a member's or a field's.
    pub(super) fn is_free_name(&self, at: usize, within: Run) -> bool {
        let tokens = self.tokens;
        let is_member = at > within.start + 1 && tokens.is_pair(at - 2, "::")
            || at > within.start
                && matches!(tokens.text(at - 1), "." | "'")
                && !tokens.is_pair(at - 2, "..");
        let is_field = tokens.text(at + 1) == ":" && matches!(tokens.text(at - 1), "{" | ",");
        !is_member && !is_field && self.is_chart_name(at)
    }

    /// One word of a script, whatever the file is called.
    pub(super) fn position(&self, span: Span) -> String {
        let (line, column) = self.sources.position(span);
        if span.file == FileId(0) {
            return format!("{line}:{column}");
        }
        let escape = |letter: char| match letter {
            _ if letter.is_alphanumeric() || "./-_".contains(letter) => letter.to_string(),
            _ => format!("%{:02X}", u32::from(letter)),
        };
        let file: String = self
            .sources
            .short_name(span.file)
            .chars()
            .map(escape)
            .collect();
        format!("{file}:{line}:{column}")
    }

    fn is_unknown_macro(&self, at: usize) -> bool {
        let (tokens, name) = (self.tokens, self.tokens.text(at));
        tokens[at].kind == TokenKind::Word
            && tokens.text(at + 1) == "!"
            && matches!(tokens.text(at + 2), "(" | "[" | "{")
            && !matches!(name, "if" | "while" | "match")
            && !PLAIN_MACROS.contains(&name)
    }

    /// Reports `self` or `Self`, which would mean whichever generated item the Rust ends up in.
    pub(super) fn refuses_self(&mut self, run: Run) -> bool {
        let tokens = self.tokens;
        let mut found = None;
        for at in run.indices() {
            match tokens.text(at) {
                // An item of its own may give them a meaning.
                "impl" | "trait" | "struct" | "enum" | "use" | "macro_rules"
                    if tokens.text(run.start) == "{" =>
                {
                    return false;
                }
                "self" if tokens.is_pair(at + 1, "::") => {}
                "self" | "Self" => found = found.or(Some(at)),
                _ => {}
            }
        }
        let Some(at) = found else { return false };
        let help = match tokens.text(at) {
            "Self" => "write the type's name",
            _ => "data is in scope by its own name, and `context cx: Type;` names the context",
        };
        let message = format!("`{}` has no meaning in a chart", tokens.text(at));
        self.error(Run::single(at), message, help);
        true
    }

    /// The first `.await` that is not in an `async` block of its own.
    pub(super) fn awaits(&self, run: Run) -> Option<Run> {
        let (mut at, mut in_async) = (run.start, false);
        while at < run.end {
            match self.tokens.text(at) {
                "async" => in_async = true,
                "{" if std::mem::take(&mut in_async) => at = self.tokens[at].last,
                "await" if at > run.start && self.tokens.text(at - 1) == "." => {
                    return Some(Run::new(at - 1, at + 1));
                }
                _ => {}
            }
            at += 1;
        }
        None
    }

    pub(super) fn uses(&self, run: Run, scope: &Scope) -> Vec<(Variable, Name)> {
        let tokens = self.tokens;
        let (mut uses, mut seen) = (Vec::new(), FxHashSet::default());
        let mut mention = |word: &str, at: usize| {
            if let Some(variable) = self.variable(word, scope)
                && seen.insert(word.to_owned())
            {
                uses.push((
                    variable,
                    Name {
                        text: word.to_owned(),
                        ..self.name(at)
                    },
                ));
            }
        };
        // Where the outermost macro call that is open ends: only there can a string name things.
        let mut macro_end = 0;
        for at in run.indices() {
            match tokens[at].kind {
                TokenKind::Word if self.is_free_name(at, run) => mention(tokens.word(at), at),
                TokenKind::Open if tokens.text(at - 1) == "!" => {
                    macro_end = macro_end.max(tokens[at].last)
                }
                TokenKind::Quoted if at < macro_end => {
                    format_names(tokens.text(at)).for_each(|word| mention(word, at))
                }
                _ => {}
            }
        }
        uses
    }
}

/// The names in `"{x} {y:width$}"`.
fn format_names(string: &str) -> impl Iterator<Item = &str> {
    let holes = string.split("{{").flat_map(|text| text.split('{').skip(1));
    holes
        .filter_map(|hole| Some(hole.split_once('}')?.0))
        .flat_map(|hole| {
            let (name, format) = hole.split_once(':').unwrap_or((hole, ""));
            let counts = format
                .split_inclusive('$')
                .filter_map(|part| part.strip_suffix('$'));
            let counts = counts.filter_map(|part| {
                part.rsplit(|letter| !unicode_ident::is_xid_continue(letter))
                    .next()
            });
            std::iter::once(name.trim()).chain(counts.map(|name| name.trim_start_matches('0')))
        })
}

//! Takes inline Rust, and gives a block that knows which of the chart's names it uses, and how it may end.

use super::suffixes::allows_await;
use crate::base::draft::Draft;
use crate::base::rust::{first_await, format_names, is_free_name, refuses_self};
use crate::base::scope::Scope;
use crate::symbols::Env;
use proc_macro2::{Delimiter, Group, TokenTree};
use rustc_hash::FxHashSet;
use statechart_chart::{Block, Form, Name, Symbol, Variable};
use statechart_source::{FileId, Span};
use statechart_syntax::{Run, TokenKind, Tokens, trees};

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

/// `run` has its braces.
pub fn block(env: &mut Env<'_>, run: Run, scope: &Scope) -> Option<Block> {
    let (tokens, draft) = (env.draft.tokens, &mut env.draft);
    let mut group = draft.reported(tokens.block(run))?;
    // Rust takes an inner attribute on a block only where that block ends another.
    if tokens.nth(run, 1) == "#" && tokens.nth(run, 2) == "!" {
        group = trees::group(
            Delimiter::Brace,
            group.span(),
            TokenTree::Group(group).into(),
        );
    }
    let is_allowed = !refuses_self(draft, run)
        && first_await(tokens, run).is_none_or(|at| allows_await(draft, at, scope));
    is_allowed.then(|| of_tokens(env, group, run, scope))
}

/// A block that runs `group`, and is written as `run`.
pub fn of_tokens(env: &mut Env<'_>, group: Group, run: Run, scope: &Scope) -> Block {
    let (tokens, span) = (env.draft.tokens, env.draft.span(run));
    let (uses, var_mentions) = uses(env, run, scope);
    let draft = &mut env.draft;
    draft.chart.references.extend(var_mentions);
    draft.refer_to_constants(run);
    let has_exit = run
        .indices()
        .any(|at| matches!(tokens.text(at), "return" | "?"));
    let may_hide =
        scope.clause.may_change() && run.indices().any(|at| is_unknown_macro(tokens, at));
    Block {
        form: Form::Braces,
        tokens: group,
        uses,
        awaits: first_await(tokens, run).is_some() || may_hide && draft.chart.is_async,
        may_leave: has_exit || may_hide,
        position: position(draft, span),
        text: draft.spell(run),
        span,
    }
}

/// A use of one of the chart's names, as in [`Block::uses`].
type Use = (Variable, Name);

/// The first mention of each of the chart's names in `run`. Also every mention of a var, so that renaming it misses none.
fn uses(env: &Env<'_>, run: Run, scope: &Scope) -> (Vec<Use>, Vec<(Span, Symbol)>) {
    let (draft, tokens) = (&env.draft, env.draft.tokens);
    let scope = scope.at(draft, run.start);
    let (mut uses, mut var_mentions, mut seen) = (Vec::new(), Vec::new(), FxHashSet::default());
    let mut mention = |word, at, span| {
        let Some(variable) = env.variables.get_word(draft, word, &scope) else {
            return;
        };
        if let Variable::Var(var) = variable {
            var_mentions.push((span, Symbol::Var(var)));
        }
        if seen.insert(word) {
            uses.push((
                variable,
                Name {
                    text: word.to_owned(),
                    ..draft.name(at)
                },
            ));
        }
    };
    // Where the outermost open macro call ends. Only inside one can a string name things.
    let mut macro_end = 0;
    for at in run.indices() {
        let (text, span) = (tokens.text(at), tokens[at].span);
        match tokens[at].kind {
            TokenKind::Word if is_free_name(tokens, at, run) => mention(tokens.word(at), at, span),
            TokenKind::Open if tokens.text(at - 1) == "!" => {
                macro_end = macro_end.max(tokens[at].last)
            }
            TokenKind::Quoted if at < macro_end => {
                for word in format_names(text) {
                    let start = span.start as usize + word.as_ptr().addr() - text.as_ptr().addr();
                    mention(word, at, Span::new(span.file, start..start + word.len()));
                }
            }
            _ => {}
        }
    }
    (uses, var_mentions)
}

/// One word of a script, whatever the file is called.
pub fn position(draft: &Draft<'_>, span: Span) -> String {
    let (line, column) = draft.sources.position(span);
    if span.file == FileId(0) {
        return format!("{line}:{column}");
    }
    let escape = |letter: char| match letter {
        _ if letter.is_alphanumeric() || "./-_".contains(letter) => letter.to_string(),
        _ => format!("%{:02X}", u32::from(letter)),
    };
    let file: String = draft
        .sources
        .short_name(span.file)
        .chars()
        .map(escape)
        .collect();
    format!("{file}:{line}:{column}")
}

fn is_unknown_macro(tokens: &Tokens, at: usize) -> bool {
    let name = tokens.text(at);
    tokens[at].kind == TokenKind::Word
        && tokens.text(at + 1) == "!"
        && matches!(tokens.text(at + 2), "(" | "[" | "{")
        && !matches!(name, "if" | "while" | "match")
        && !PLAIN_MACROS.contains(&name)
}

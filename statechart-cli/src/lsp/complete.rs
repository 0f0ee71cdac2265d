//! Takes a cursor, and gives the names that can stand there.
//!
//! The item being typed is seldom whole, so the tokens before the cursor say what is wanted.

use super::names::{Cursor, place};
use super::workspace::{Unit, Workspace};
use lsp_types::{CompletionItem, CompletionItemKind as Kind, TextDocumentPositionParams};
use statechart_dsl::__private::chart::{Chart, StateId};
use statechart_dsl::__private::source::FileId;
use statechart_dsl::__private::syntax::{Item, ItemKind, Var};
use statechart_dsl::__private::syntax::{Syntax, TokenKind, Tokens, block_comment_len};
use std::collections::BTreeMap;

enum Wanted<'a> {
    Events,
    States,
    /// After `=>`, where `push` and the like may also stand.
    Target,
    ChildrenOf(&'a str),
    Fragments,
    Timers,
    Constants,
    /// In a guard, an action or an assertion.
    Vars,
}

pub fn complete(
    workspace: &Workspace,
    at: &TextDocumentPositionParams,
) -> Option<Vec<CompletionItem>> {
    let cursor = Cursor::new(workspace, at)?;
    let syntax = &cursor.units[0].syntax;
    let (tokens, document) = (&syntax.tokens, &syntax.documents[0]);
    let before = token_before(syntax, cursor.offset)?;
    let wanted = wanted(tokens, before)?;
    let item_so_far = (0..=before).rev().map(|at| tokens.text(at));
    let is_in_assertion = item_so_far
        .take_while(|&text| text != ";")
        .any(|text| text == "assert");
    let around = document
        .items
        .iter()
        .rfind(|item| tokens.span(item.run).start <= cursor.offset)?;
    let charts = charts_around(&cursor, around);

    let mut names = BTreeMap::new();
    let mut offer = |name: &str, kind| _ = names.insert(name.to_owned(), kind);
    for &(unit, chart) in &charts {
        for state in chart.state_ids().skip(1) {
            match wanted {
                Wanted::States | Wanted::Target => {
                    offer(&distinct_name(chart, state), Kind::ENUM_MEMBER)
                }
                Wanted::ChildrenOf(parent)
                    if chart[state]
                        .parent
                        .is_some_and(|own| chart[own].name.text == parent) =>
                {
                    offer(&chart[state].name.text, Kind::ENUM_MEMBER);
                }
                _ => {}
            }
        }
        for var in &chart.vars {
            let owner = &chart[var.state].name.text;
            if matches!(wanted, Wanted::ChildrenOf(parent) if parent == owner) && is_in_assertion {
                offer(&var.name.text, Kind::VARIABLE);
            }
        }
        // Where events are not declared, the half-typed word is one too.
        let events = chart
            .events
            .iter()
            .filter(|event| !cursor.touches(place(unit, event.name.span)));
        if let Wanted::Events = wanted {
            events.for_each(|event| offer(&event.name.text, Kind::EVENT));
        }
    }
    if let (Wanted::States | Wanted::Target, ItemKind::Fragment(_)) = (&wanted, &around.kind) {
        around.walk(&mut |item| {
            if let ItemKind::State(state) = &item.kind {
                offer(tokens.word(state.name), Kind::ENUM_MEMBER);
            }
        });
    }
    if let ItemKind::Fragment(fragment) = &around.kind
        && !matches!(wanted, Wanted::Fragments | Wanted::ChildrenOf(_))
    {
        for param in &fragment.params {
            offer(tokens.word(param.start), Kind::TYPE_PARAMETER);
        }
    }
    for item in in_scope(tokens, around, cursor.offset) {
        match (&wanted, &item.kind) {
            (Wanted::Vars, ItemKind::Var(Var { name, .. }) | ItemKind::Stopwatch { name }) => {
                offer(tokens.word(*name), Kind::VARIABLE)
            }
            (Wanted::Timers, ItemKind::Stopwatch { name }) if tokens.text(before) == "restart" => {
                offer(tokens.word(*name), Kind::VARIABLE)
            }
            (Wanted::Vars | Wanted::Constants, ItemKind::Constant(constant)) => {
                offer(tokens.word(constant.name), Kind::CONSTANT)
            }
            (Wanted::Timers, ItemKind::Transition(transition)) => transition
                .timer
                .iter()
                .for_each(|&name| offer(tokens.word(name), Kind::PROPERTY)),
            _ => {}
        }
    }
    for item in document.items.iter().chain(&document.imported) {
        match (&wanted, &item.kind) {
            (Wanted::Fragments, ItemKind::Fragment(fragment)) => {
                offer(tokens.word(fragment.name), Kind::MODULE)
            }
            (Wanted::Vars | Wanted::Constants, ItemKind::Constant(constant)) => {
                offer(tokens.word(constant.name), Kind::CONSTANT)
            }
            _ => {}
        }
    }
    if let Wanted::Target = wanted {
        for keyword in ["pop", "push", "reenter", "reset"] {
            offer(keyword, Kind::KEYWORD);
        }
    }
    let item = |(label, kind)| CompletionItem {
        label,
        kind: Some(kind),
        ..CompletionItem::default()
    };
    Some(names.into_iter().map(item).collect())
}

/// The items of each body that the cursor is in.
fn in_scope<'a>(
    tokens: &Tokens,
    outermost: &'a Item,
    offset: u32,
) -> impl Iterator<Item = &'a Item> {
    let holds_cursor = move |item: &&Item| {
        let span = tokens.span(item.run);
        item.body().is_some() && (span.start..=span.end).contains(&offset)
    };
    let bodies = std::iter::successors(outermost.body(), move |body| {
        body.items.iter().find(holds_cursor)?.body()
    });
    bodies.flat_map(|body| body.items.iter())
}

/// The machine that the cursor is in or, in a fragment, each that has a part of it.
fn charts_around<'a>(cursor: &'a Cursor, item: &Item) -> Vec<(&'a Unit, &'a Chart)> {
    let whole = place(
        &cursor.units[0],
        cursor.units[0].syntax.tokens.span(item.run),
    );
    let mut charts: Vec<_> = cursor
        .units
        .iter()
        .flat_map(|unit| unit.charts.iter().map(move |chart| (unit, chart)))
        .collect();
    charts.retain(|(unit, chart)| {
        let states = chart.states.iter().map(|state| state.name.span);
        let mut spans = states.chain(chart.transitions.iter().map(|transition| transition.span));
        spans.any(|span| {
            let place = place(unit, span);
            place.path == whole.path && (whole.start..whole.end).contains(&place.start)
        })
    });
    charts
}

/// With as many ancestors as tell it from its namesakes.
fn distinct_name(chart: &Chart, state: StateId) -> String {
    let lineage = chart.lineage(state).take(chart[state].prefixes + 1);
    let mut names: Vec<&str> = lineage.map(|id| &*chart[id].name.text).collect();
    names.reverse();
    names.join(".")
}

/// The last token before the word being typed. `None` in a comment.
fn token_before(syntax: &Syntax, offset: u32) -> Option<usize> {
    let tokens = &syntax.tokens;
    let own =
        (0..).take_while(|&at| !tokens.text(at).is_empty() && tokens[at].span.file == FileId(0));
    // A bracket that the lexer closed for the user is nowhere in the text.
    let text = &syntax.sources[FileId(0)].text;
    let written = own.filter(|&at| text.get(tokens[at].span.range()) == Some(tokens.text(at)));
    let last = written
        .take_while(|&at| tokens[at].span.start < offset)
        .last()?;
    let token = &tokens[last];
    if token.kind == TokenKind::Word && offset <= token.span.end {
        return last.checked_sub(1);
    }
    let mut gap = text
        .get(token.span.end as usize..offset as usize)?
        .trim_start();
    while gap.starts_with('/') {
        let length = if gap.starts_with("/*") {
            block_comment_len(gap)
        } else {
            gap.find('\n')
        };
        gap = gap[length?..].trim_start();
    }
    Some(last)
}

fn wanted(tokens: &Tokens, at: usize) -> Option<Wanted<'_>> {
    let before = at.checked_sub(1).map_or("", |before| tokens.text(before));
    Some(match (before, tokens.text(at)) {
        (_, "on" | "raise" | "defer") | ("assert", "handled") => Wanted::Events,
        (_, "after" | "every" | "queue") | ("more", "than") => Wanted::Constants,
        (_, "include") => Wanted::Fragments,
        (_, "initial" | "push" | "reset" | "reenter") | ("in" | "done", "(") => Wanted::States,
        ("=", ">") if is_in_task(tokens, at) => Wanted::Events,
        ("=", ">") => Wanted::Target,
        (_, "restart" | "stop") => Wanted::Timers,
        (_, "if" | "do" | "never" | "reachable" | "recoverable") | ("|", "|") | ("&", "&") => {
            Wanted::Vars
        }
        (_, "," | "!" | "=" | "<" | ">" | "+" | "-") if is_in_guard_or_action(tokens, at) => {
            Wanted::Vars
        }
        (_, "|") if matches!(clause(tokens, at), "on" | "defer") => Wanted::Events,
        (_, "&") if matches!(clause(tokens, at), ">" | "initial") => Wanted::States,
        (")", ".") => {
            let open = (1..at).rfind(|&open| tokens.tree(open).end == at && open != at - 1)?;
            Wanted::ChildrenOf(tokens.word(open - 1))
        }
        (_, ".") => Wanted::ChildrenOf(tokens.word(at.checked_sub(1)?)),
        _ => return None,
    })
}

fn is_in_task(tokens: &Tokens, at: usize) -> bool {
    let first = (0..at)
        .rev()
        .take_while(|&before| {
            !matches!(tokens.text(before), ";" | "{" | "}" | "]")
                && tokens[before].kind != TokenKind::Doc
        })
        .last();
    first.is_some_and(|first| tokens.text(first) == "task")
}

fn is_in_guard_or_action(tokens: &Tokens, at: usize) -> bool {
    let earlier = (0..at).rev().map(|before| tokens.text(before));
    earlier
        .take_while(|&text| !matches!(text, ";" | "{"))
        .any(|text| matches!(text, "if" | "do" | "assert"))
}

/// The token that opens the clause, or the brackets, that `at` is in.
fn clause(tokens: &Tokens, at: usize) -> &str {
    let mut depth = 0_usize;
    let opener = (0..at).rfind(|&before| match tokens[before].kind {
        TokenKind::Close => {
            depth += 1;
            false
        }
        TokenKind::Open if depth > 0 => {
            depth -= 1;
            false
        }
        TokenKind::Open => true,
        _ => {
            depth == 0
                && matches!(
                    tokens.text(before),
                    ";" | ">" | "on" | "defer" | "initial" | "if" | "do"
                )
        }
    });
    opener.map_or("", |opener| tokens.text(opener))
}

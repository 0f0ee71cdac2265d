//! Takes a file, and gives its machines, fragments, events, states, data, vars and timers as a tree.

use super::places;
use super::workspace::Workspace;
use lsp_types::{DocumentSymbol, SymbolKind, Uri};
use statechart_dsl::__private::syntax::{Item, ItemKind};
use statechart_dsl::__private::syntax::{Run, Syntax};

pub fn outline(workspace: &Workspace, uri: &Uri) -> Option<Vec<DocumentSymbol>> {
    let path = places::path(uri);
    let syntax = Syntax::without_imports(&path, workspace.text(&path)?.as_bytes());
    Some(symbols(&syntax, &syntax.documents[0].items))
}

fn symbols(syntax: &Syntax, items: &[Item]) -> Vec<DocumentSymbol> {
    let tokens = &syntax.tokens;
    let of_item = |item: &Item| {
        let (name, kind, detail) = match &item.kind {
            ItemKind::Machine(machine) => (machine.name, SymbolKind::CLASS, "machine"),
            ItemKind::Fragment(fragment) => (fragment.name, SymbolKind::MODULE, "fragment"),
            ItemKind::State(state) => (
                state.name,
                SymbolKind::ENUM_MEMBER,
                tokens.text(state.keyword),
            ),
            ItemKind::History { name, .. } => (*name, SymbolKind::ENUM_MEMBER, "history"),
            ItemKind::Data { name, .. } => (*name, SymbolKind::FIELD, tokens.text(item.run.start)),
            ItemKind::Constant(constant) => (constant.name, SymbolKind::CONSTANT, "const"),
            ItemKind::Var(var) => (var.name, SymbolKind::VARIABLE, "var"),
            ItemKind::Stopwatch { name } => (*name, SymbolKind::VARIABLE, "stopwatch"),
            ItemKind::Transition(transition) => (transition.timer?, SymbolKind::PROPERTY, "timer"),
            ItemKind::Events(_) => (item.run.start, SymbolKind::ENUM, ""),
            _ => return None,
        };
        let children = match (&item.kind, item.body()) {
            (ItemKind::Events(events), _) => {
                let variants = events
                    .variants
                    .iter()
                    .filter(|variant| !variant.run.is_empty());
                variants
                    .map(|variant| {
                        symbol(syntax, variant.run.start, SymbolKind::EVENT, variant.run)
                    })
                    .collect()
            }
            (_, Some(body)) => symbols(syntax, &body.items),
            (_, None) => Vec::new(),
        };
        Some(DocumentSymbol {
            detail: Some(detail.to_owned()),
            children: Some(children),
            ..symbol(syntax, name, kind, item.run)
        })
    };
    items.iter().filter_map(of_item).collect()
}

#[expect(
    deprecated,
    reason = "the protocol's struct cannot be made without the field"
)]
fn symbol(syntax: &Syntax, name: usize, kind: SymbolKind, whole: Run) -> DocumentSymbol {
    let (sources, tokens) = (&syntax.sources, &syntax.tokens);
    DocumentSymbol {
        name: tokens.word(name).to_owned(),
        detail: None,
        kind,
        tags: None,
        deprecated: None,
        range: places::range(sources, tokens.span(whole).to(tokens[name].span)),
        selection_range: places::range(sources, tokens[name].span),
        children: None,
    }
}

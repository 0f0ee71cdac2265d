//! Lists the fragments that a document can include, and finds their cycles.

use crate::base::diagnostics::twice;
use crate::base::graph::cycles;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;
use statechart_source::finding::Finding;
use statechart_source::limits;
use statechart_syntax::tree::{Fragment, Item, ItemKind};
use statechart_syntax::{Document, Run, TokenKind, Tokens};

#[derive(Default)]
pub struct Catalog<'a> {
    list: Vec<&'a Fragment>,
    named: FxHashMap<&'a str, usize>,
    /// For the name token of each `include` on a cycle, which of `cycle_errors` reports it.
    cyclic: FxHashMap<usize, usize>,
    cycle_errors: Vec<Finding>,
    /// The constants at the top of the same files.
    pub constants: Vec<&'a Item>,
    /// Whether a fragment may be missing because of an error that has been reported.
    pub is_incomplete: bool,
}

impl<'a> Catalog<'a> {
    pub fn collect(tokens: &'a Tokens, document: &'a Document) -> (Self, Vec<Finding>) {
        let mut catalog = Self {
            is_incomplete: !document.has_all_imports,
            ..Self::default()
        };
        let (mut findings, mut includes) = (Vec::new(), Vec::new());
        for item in document.imported.iter().chain(&document.items) {
            catalog.is_incomplete |= matches!(item.kind, ItemKind::Junk);
            catalog
                .constants
                .extend(matches!(item.kind, ItemKind::Constant(_)).then_some(item));
            let ItemKind::Fragment(fragment) = &item.kind else {
                continue;
            };
            let word = tokens.word(fragment.name);
            if let Some(first) = catalog.get(word) {
                findings.push(twice(
                    tokens[fragment.name].span,
                    tokens[first.name].span,
                    "fragment",
                    word,
                ));
                continue;
            }
            let mut own = Vec::new();
            item.walk(&mut |item| {
                if let ItemKind::Include { name, .. } = item.kind {
                    own.push(name);
                }
            });
            includes.push(own);
            findings.extend(parameter_errors(tokens, &fragment.params).take(limits::ERRORS));
            catalog.named.insert(word, catalog.list.len());
            catalog.list.push(fragment);
        }
        catalog.find_cycles(tokens, &includes);
        findings.extend_from_slice(&catalog.cycle_errors);
        (catalog, findings)
    }

    pub fn get(&self, name: &str) -> Option<&'a Fragment> {
        self.named.get(name).map(|&index| self.list[index])
    }

    pub fn names(&self) -> impl Iterator<Item = usize> {
        self.list.iter().map(|fragment| fragment.name)
    }

    /// The error, if the `include` with this name token is on a cycle.
    pub fn cycle_through(&self, include: usize) -> Option<&Finding> {
        self.cyclic
            .get(&include)
            .map(|&error| &self.cycle_errors[error])
    }

    /// `includes` has, for each fragment, the name token of each `include` in it at any depth.
    fn find_cycles(&mut self, tokens: &Tokens, includes: &[Vec<usize>]) {
        let edges = |from: NodeIndex| {
            includes[from.index()].iter().filter_map(|&include| {
                Some((
                    include,
                    NodeIndex::new(*self.named.get(tokens.word(include))?),
                ))
            })
        };
        let mut graph = DiGraph::<(), ()>::new();
        let fragments = (0..self.list.len()).map(NodeIndex::new);
        graph.extend_with_edges(
            fragments.flat_map(|from| edges(from).map(move |(_, to)| (from, to))),
        );
        for cycle in cycles(&graph) {
            let closing = |from| edges(from).find(|&(_, to)| to == cycle[0]);
            let is_last = |node| closing(node).is_some();
            if self.cycle_errors.len() < limits::ERRORS
                && let Some((_, path)) =
                    petgraph::algo::astar(&graph, cycle[0], is_last, |_| 1, |_| 0)
                && let Some((include, _)) = closing(path[path.len() - 1])
            {
                let names = path.iter().map(|node| self.list[node.index()].name);
                self.cycle_errors.push(cycle_error(tokens, names, include));
            }
            let within = cycle.iter().flat_map(|&from| edges(from));
            for (include, _) in within.filter(|(_, to)| cycle.binary_search(to).is_ok()) {
                self.cyclic.insert(include, self.cycle_errors.len() - 1);
            }
        }
    }
}

fn parameter_errors(tokens: &Tokens, params: &[Run]) -> impl Iterator<Item = Finding> {
    let mut firsts = FxHashMap::default();
    params.iter().filter_map(move |&param| {
        let (word, span) = (tokens.word(param.start), tokens.span(param));
        if param.len() != 1 || tokens[param.start].kind != TokenKind::Word {
            let finding = Finding::invalid(span, "a fragment's parameter is just a name");
            return Some(
                finding.help("write `fragment Retry(attempt, pause) { … }`, with no types"),
            );
        }
        Some(twice(span, firsts.insert(word, span)?, "parameter", word))
    })
}

fn cycle_error(tokens: &Tokens, cycle: impl Iterator<Item = usize>, include: usize) -> Finding {
    let names: Vec<_> = cycle
        .chain([include])
        .map(|name| tokens.word(name))
        .collect();
    let message = format!(
        "fragment `{}` includes itself: {}",
        names[0],
        names.join(" → ")
    );
    Finding::invalid(tokens[include].span, message).help("remove one `include` of the cycle")
}

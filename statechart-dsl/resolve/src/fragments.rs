//! Finds a document's fragments and their cycles, and expands `include`s.

use super::{Resolver, cycles, twice};
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;
use statechart_chart::{Expansion, ExpansionId, StateId};
use statechart_source::finding::Finding;
use statechart_source::limits;
use statechart_syntax::tree::{Body, Item, ItemKind};
use statechart_syntax::{Document, Run, TokenKind, Tokens};

/// An item of a state's body.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub item: &'a Item,
    /// The copy of a fragment that it is written in.
    pub expansion: Option<ExpansionId>,
}

pub struct Fragments<'a> {
    list: Vec<Fragment<'a>>,
    named: FxHashMap<&'a str, usize>,
    /// For the name token of each `include` on a cycle, which of `cycle_errors` tells of it.
    cyclic: FxHashMap<usize, usize>,
    cycle_errors: Vec<Finding>,
    /// Whether one may be missing for a fault that has been reported.
    has_gaps: bool,
}

struct Fragment<'a> {
    name: usize,
    params: Vec<usize>,
    body: &'a Body,
    /// The name token of each `include` in it, at any depth.
    includes: Vec<usize>,
}

impl<'a> Fragments<'a> {
    pub fn collect(tokens: &'a Tokens, document: &'a Document) -> (Self, Vec<Finding>) {
        let mut findings = Vec::new();
        let mut fragments = Self {
            list: Vec::new(),
            named: FxHashMap::default(),
            cyclic: FxHashMap::default(),
            cycle_errors: Vec::new(),
            has_gaps: !document.has_all_imports,
        };
        for item in document.imported.iter().chain(&document.items) {
            fragments.has_gaps |= matches!(item.kind, ItemKind::Junk);
            let ItemKind::Fragment {
                name,
                params,
                ref body,
            } = item.kind
            else {
                continue;
            };
            let word = tokens.word(name);
            if let Some(&first) = fragments.named.get(word) {
                let first = tokens[fragments.list[first].name].span;
                findings.push(
                    twice(tokens[name].span, first, "fragment", word).help("rename one of them"),
                );
                continue;
            }
            let mut includes = Vec::new();
            item.walk(&mut |item| {
                if let ItemKind::Include { name, .. } = item.kind {
                    includes.push(name);
                }
            });
            fragments.named.insert(word, fragments.list.len());
            fragments.list.push(Fragment {
                name,
                params: params.map_or(Vec::new(), |list| parameters(tokens, list, &mut findings)),
                body,
                includes,
            });
        }
        fragments.find_cycles(tokens);
        findings.extend_from_slice(&fragments.cycle_errors);
        (fragments, findings)
    }

    fn find_cycles(&mut self, tokens: &Tokens) {
        // Each `include` of a fragment's, with the fragment that it names.
        let includes = |from: NodeIndex| {
            self.list[from.index()]
                .includes
                .iter()
                .filter_map(|&include| {
                    Some((
                        include,
                        NodeIndex::new(*self.named.get(tokens.word(include))?),
                    ))
                })
        };
        let mut graph = DiGraph::<(), ()>::new();
        let fragments = (0..self.list.len()).map(NodeIndex::new);
        graph.extend_with_edges(
            fragments.flat_map(|from| includes(from).map(move |(_, to)| (from, to))),
        );
        for cycle in cycles(&graph) {
            let closing = |from| includes(from).find(|&(_, to)| to == cycle[0]);
            let is_last = |node| closing(node).is_some();
            if self.cycle_errors.len() < limits::ERRORS
                && let Some((_, path)) =
                    petgraph::algo::astar(&graph, cycle[0], is_last, |_| 1, |_| 0)
                && let Some((include, _)) = closing(path[path.len() - 1])
            {
                let names = path.iter().map(|node| self.list[node.index()].name);
                self.cycle_errors.push(cycle_error(tokens, names, include));
            }
            let within = cycle.iter().flat_map(|&from| includes(from));
            for (include, _) in within.filter(|(_, to)| cycle.binary_search(to).is_ok()) {
                self.cyclic.insert(include, self.cycle_errors.len() - 1);
            }
        }
    }
}

/// The first token of each.
fn parameters(tokens: &Tokens, list: Run, findings: &mut Vec<Finding>) -> Vec<usize> {
    let params = tokens.split(list.inside(), false);
    let mut firsts = FxHashMap::default();
    let faults = params.iter().filter_map(|&param| {
        let (word, span) = (tokens.word(param.start), tokens.span(param));
        if param.len() != 1 || tokens[param.start].kind != TokenKind::Word {
            let finding = Finding::invalid(span, "a fragment's parameter is just a name");
            return Some(
                finding.help("write `fragment Retry(attempt, pause) { … }`, with no types"),
            );
        }
        Some(twice(span, firsts.insert(word, span)?, "parameter", word).help("rename one of them"))
    });
    findings.extend(faults.take(limits::ERRORS));
    params.iter().map(|param| param.start).collect()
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

impl<'a> Resolver<'a> {
    /// Each item of each state, in document order of the states.
    pub(super) fn placed_items(&self) -> Vec<(StateId, Placed<'a>)> {
        let bodies = self.chart.state_ids().zip(&self.bodies);
        bodies
            .flat_map(|(state, body)| body.iter().map(move |&placed| (state, placed)))
            .collect()
    }

    /// Whether an item of `state` in this copy stands directly in the machine or in its fragment.
    pub(super) fn is_outermost(&self, state: StateId, copy: Option<ExpansionId>) -> bool {
        state == copy.map_or(self.top, |copy| self.chart[copy].state)
    }

    /// Appends `items` to `body`, each `include` replaced by its fragment's items.
    pub(super) fn expand(
        &mut self,
        state: StateId,
        items: &'a [Item],
        expansion: Option<ExpansionId>,
        body: &mut Vec<Placed<'a>>,
    ) {
        for item in items {
            let ItemKind::Include { name, args } = item.kind else {
                body.push(Placed { item, expansion });
                continue;
            };
            self.expansion = expansion;
            self.plain_attributes(item);
            // Those further out are past a state, whose depth has a limit of its own.
            let around = std::iter::successors(expansion, |&copy| self.chart[copy].outer);
            let depth = around
                .take_while(|&copy| self.chart[copy].state == state)
                .count();
            let included = self.fragment(name, depth).and_then(|fragment| {
                Some((
                    fragment,
                    self.include_arguments(name, args, &fragment.params)?,
                ))
            });
            let Some((fragment, args)) = included else {
                self.has_gaps = true;
                continue;
            };
            let copy = ExpansionId::new(self.chart.expansions.len());
            self.chart.expansions.push(Expansion {
                include: self.name(name),
                params: Vec::new(),
                body: self.span(fragment.body.run),
                state,
                outer: expansion,
            });
            self.give(copy, fragment.body.run, &fragment.params, &args);
            self.expand(state, &fragment.body.items, Some(copy), body);
        }
    }

    fn fragment(&mut self, name: usize, depth: usize) -> Option<&'a Fragment<'a>> {
        let (fragments, tokens) = (self.fragments, self.tokens);
        let Some(&index) = fragments.named.get(tokens.word(name)) else {
            if !fragments.has_gaps {
                let had_gaps = std::mem::take(&mut self.has_gaps);
                let known = fragments
                    .list
                    .iter()
                    .map(|fragment| tokens.word(fragment.name));
                self.report_if(self.unknown(
                    name,
                    "fragment",
                    known,
                    "declare it, or `import` its file",
                ));
                self.has_gaps = had_gaps;
            }
            return None;
        };
        self.is_too_big |= self.copied_tokens > limits::TOKENS;
        if let Some(&error) = fragments.cyclic.get(&name) {
            self.report(fragments.cycle_errors[error].clone());
            return None;
        }
        if self.is_too_big {
            return None;
        }
        let fragment = &fragments.list[index];
        self.copied_tokens += fragment.body.run.len();
        let excess = if depth >= limits::INCLUDE_DEPTH {
            format!(
                "fragments are nested more than {} deep",
                limits::INCLUDE_DEPTH
            )
        } else if self.copied_tokens > limits::TOKENS {
            format!("fragments expand to more than {} tokens", limits::TOKENS)
        } else {
            return Some(fragment);
        };
        self.is_too_big = true;
        self.error(
            Run::single(name),
            excess,
            "each `include` makes a copy; use fewer of them",
        );
        None
    }
}

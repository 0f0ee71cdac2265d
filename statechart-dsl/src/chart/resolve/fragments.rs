//! Finds a document's fragments and their cycles, and expands `include`s.

use super::{Resolver, twice};
use crate::finding::Finding;
use crate::limits;
use crate::syntax::tree::{Body, Item, ItemKind};
use crate::syntax::{Document, Run, Tokens};
use std::collections::{HashMap, HashSet};

pub struct Fragments<'a> {
    list: Vec<Fragment<'a>>,
    named: HashMap<&'a str, usize>,
    /// The name token of each `include` that closes a cycle.
    cyclic: HashSet<usize>,
    /// Whether one may be missing for a fault that has been reported.
    has_gaps: bool,
}

struct Fragment<'a> {
    name: usize,
    body: &'a Body,
    /// The name token of each `include` in it, at any depth.
    includes: Vec<usize>,
}

impl<'a> Fragments<'a> {
    pub fn collect(
        tokens: &'a Tokens,
        document: &'a Document,
        findings: &mut Vec<Finding>,
    ) -> Self {
        let mut fragments = Self {
            list: Vec::new(),
            named: HashMap::new(),
            cyclic: HashSet::new(),
            has_gaps: !document.has_all_imports,
        };
        for item in &document.imported {
            fragments.add(tokens, item, findings);
        }
        for item in &document.items {
            fragments.add(tokens, item, findings);
        }
        fragments.find_cycles(tokens, findings);
        fragments
    }

    fn add(&mut self, tokens: &'a Tokens, item: &'a Item, findings: &mut Vec<Finding>) {
        self.has_gaps |= matches!(item.kind, ItemKind::Junk);
        let ItemKind::Fragment { name, ref body } = item.kind else {
            return;
        };
        let word = tokens.word(name);
        if let Some(&first) = self.named.get(word) {
            let first = tokens[self.list[first].name].span;
            findings
                .push(twice(tokens[name].span, first, "fragment", word).help("rename one of them"));
            return;
        }
        let mut includes = Vec::new();
        item.walk(&mut |item| {
            if let ItemKind::Include { name } = item.kind {
                includes.push(name);
            }
        });
        self.named.insert(word, self.list.len());
        self.list.push(Fragment {
            name,
            body,
            includes,
        });
    }

    /// A depth-first search with its own stack, since a chain may be as long as the file.
    fn find_cycles(&mut self, tokens: &Tokens, findings: &mut Vec<Finding>) {
        let mut is_seen = vec![false; self.list.len()];
        let mut place_on_path = vec![None; self.list.len()];
        for start in 0..self.list.len() {
            // Each fragment, with how many of its includes have been followed.
            let mut path: Vec<(usize, usize)> = Vec::new();
            let mut next = Some(start);
            loop {
                if let Some(fragment) = next.take()
                    && !is_seen[fragment]
                {
                    (is_seen[fragment], place_on_path[fragment]) = (true, Some(path.len()));
                    path.push((fragment, 0));
                }
                let Some((fragment, followed)) = path.pop() else {
                    break;
                };
                let Some(&include) = self.list[fragment].includes.get(followed) else {
                    place_on_path[fragment] = None;
                    continue;
                };
                path.push((fragment, followed + 1));
                next = self.named.get(tokens.word(include)).copied();
                if let Some(next) = next
                    && let Some(place) = place_on_path[next]
                {
                    self.cyclic.insert(include);
                    if self.cyclic.len() <= limits::ERRORS {
                        let mut names = Vec::new();
                        for &(fragment, _) in &path[place..] {
                            names.push(tokens.word(self.list[fragment].name));
                        }
                        findings.push(cycle_error(tokens, names, include));
                    }
                }
            }
        }
    }
}

fn cycle_error<'a>(tokens: &'a Tokens, mut names: Vec<&'a str>, include: usize) -> Finding {
    names.push(tokens.word(include));
    let message = format!(
        "fragment `{}` includes itself: {}",
        names[0],
        names.join(" → ")
    );
    Finding::invalid(tokens[include].span, message).help("remove one `include` of the cycle")
}

impl<'a> Resolver<'a> {
    /// Appends `items` to `body`, each `include` replaced by its fragment's items.
    pub(super) fn expand(&mut self, items: &'a [Item], depth: usize, body: &mut Vec<&'a Item>) {
        for item in items {
            match item.kind {
                ItemKind::Include { name } => {
                    self.plain_attributes(item);
                    match self.fragment(name, depth) {
                        Some(fragment) => self.expand(&fragment.items, depth + 1, body),
                        None => self.has_gaps = true,
                    }
                }
                _ => body.push(item),
            }
        }
    }

    fn fragment(&mut self, name: usize, depth: usize) -> Option<&'a Body> {
        let (fragments, tokens) = (self.fragments, self.tokens);
        let Some(&index) = fragments.named.get(tokens.word(name)) else {
            if !fragments.has_gaps {
                let had_gaps = std::mem::take(&mut self.has_gaps);
                let names = fragments
                    .list
                    .iter()
                    .map(|fragment| tokens.word(fragment.name));
                self.report_if(self.unknown(
                    name,
                    "fragment",
                    self.candidates(name, names),
                    "declare it, or `import` its file",
                ));
                self.has_gaps = had_gaps;
            }
            return None;
        };
        self.is_too_big |= self.copied_tokens > limits::TOKENS;
        if fragments.cyclic.contains(&name) || self.is_too_big {
            return None;
        }
        let body = fragments.list[index].body;
        self.copied_tokens += body.run.len();
        let excess = if depth >= limits::INCLUDE_DEPTH {
            format!(
                "fragments are nested more than {} deep",
                limits::INCLUDE_DEPTH
            )
        } else if self.copied_tokens > limits::TOKENS {
            format!("fragments expand to more than {} tokens", limits::TOKENS)
        } else {
            return Some(body);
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

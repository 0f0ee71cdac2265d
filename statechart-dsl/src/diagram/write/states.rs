//! Gives each state of a sketch a Rust name, and finds the state that a label names.

use crate::diagram::sketch::{ROOT, Sketch};
use crate::diagram::statement::Kind;
use crate::translation::names::{Names, camel, is_identifier};
use std::collections::{HashMap, HashSet};

pub struct States<'a> {
    sketch: &'a Sketch,
    /// By node. The root has the machine's.
    names: Vec<String>,
    /// Those that have each name, id or spelling.
    namesakes: HashMap<String, Vec<usize>>,
    by_text: HashMap<&'a str, Vec<usize>>,
    /// Whose `name()` gives each text.
    spellings: HashMap<String, usize>,
}

impl<'a> States<'a> {
    pub fn new(sketch: &'a Sketch, machine: &str) -> Self {
        let mut states = Self {
            sketch,
            names: vec![machine.to_owned(); sketch.nodes.len()],
            namesakes: HashMap::new(),
            by_text: HashMap::new(),
            spellings: HashMap::new(),
        };
        let is_state = |&node: &usize| {
            !matches!(
                sketch.nodes[node].kind,
                Kind::Start | Kind::Bar | Kind::Gone
            )
        };
        let mut nodes: Vec<usize> = (1..sketch.nodes.len()).filter(is_state).collect();
        // Ids that are Rust names choose first, so that they stay as they are.
        nodes.sort_by_key(|&node| !is_identifier(&sketch.nodes[node].id));
        let (mut names, mut by_id, mut siblings) = (
            Names::of_states().with_booleans(),
            HashMap::new(),
            HashSet::new(),
        );
        for &state in &nodes {
            let node = &sketch.nodes[state];
            let mut claim = || {
                names.claim(&if is_identifier(&node.id) {
                    node.id.clone()
                } else {
                    camel(&node.id)
                })
            };
            // Cousins may share a name, as they do in a chart.
            let may_share = sketch.is_ours
                || node
                    .spelling
                    .as_ref()
                    .is_some_and(|spelling| spelling.contains('.'));
            states.names[state] = match siblings.insert((node.parent, &node.id)) && may_share {
                true => by_id.entry(&node.id).or_insert_with(claim).clone(),
                false => claim(),
            };
            states
                .namesakes
                .entry(states.names[state].clone())
                .or_default()
                .push(state);
            for text in [&node.id].into_iter().chain(&node.spelling) {
                states.by_text.entry(text).or_default().push(state);
            }
        }
        // Any state may have to go by its Rust name, so no other's title can be that.
        for &state in &nodes {
            states.spellings.insert(
                states.names[state].trim_start_matches("r#").to_owned(),
                state,
            );
        }
        for state in nodes {
            let node = &sketch.nodes[state];
            states
                .spellings
                .entry(node.spelling.as_ref().unwrap_or(&node.id).clone())
                .or_insert(state);
        }
        states
    }

    /// Its Rust name and its `#[name]`, or else a title that cannot be one, since another state has it.
    pub fn names(&self, state: usize) -> (&str, Result<Option<&'a str>, &'a str>) {
        let (node, name) = (&self.sketch.nodes[state], &self.names[state]);
        let text = node.spelling.as_deref().unwrap_or(&node.id);
        let spelling = match self.spellings.get(text) == Some(&state) {
            _ if text == name.trim_start_matches("r#") => Ok(None),
            true => Ok(Some(text)),
            false if node.spelling.is_none() => Ok(None),
            false => Err(text),
        };
        (name, spelling)
    }

    /// Its name, after as many of its ancestors' as make it mean one state anywhere.
    pub fn path(&self, state: usize) -> String {
        let mut names = Vec::new();
        for node in self.sketch.lineage(state) {
            names.push(&*self.names[node]);
            if node == ROOT
                || self
                    .namesakes
                    .get(&self.names[node])
                    .is_none_or(|namesakes| namesakes.len() == 1)
            {
                break;
            }
        }
        names.reverse();
        names.join(".")
    }

    /// The state that `path` means in a label of `from`: the nearest, as in a chart.
    pub fn find(&self, path: &str, from: usize) -> Option<usize> {
        let sketch = self.sketch;
        let (last, outer) = match self.by_text.contains_key(path) {
            true => (path, ""),
            false => path
                .rsplit_once('.')
                .map_or((path, ""), |(outer, last)| (last, outer)),
        };
        let candidates = self
            .by_text
            .get(last.trim_start_matches("r#"))?
            .iter()
            .filter_map(|&state| {
                let mut around = sketch.lineage(state).skip(1);
                let is_named = |node: usize, id: &str| {
                    sketch.nodes[node].id == id || node == ROOT && self.names[ROOT] == id
                };
                let fits = outer
                    .rsplit_terminator('.')
                    .all(|id| around.next().is_some_and(|outer| is_named(outer, id)));
                let scope = around.next().unwrap_or(ROOT);
                let distance = sketch
                    .lineage(from)
                    .position(|outer| outer == scope)
                    .unwrap_or(usize::MAX);
                (fits && !matches!(sketch.nodes[state].kind, Kind::History { .. }))
                    .then_some((distance, state))
            });
        candidates.min().map(|candidate| candidate.1)
    }

    pub fn can_be_done(&self, state: usize) -> bool {
        let nodes = &self.sketch.nodes;
        let mut children = nodes[state].children.iter().copied();
        match nodes[state].kind {
            Kind::Parallel => children
                .filter(|&child| nodes[child].kind.can_hold_states())
                .all(|child| self.can_be_done(child)),
            _ => children.any(|child| nodes[child].kind == Kind::Final),
        }
    }
}

//! A space as a graph, with a node for each state and an edge for each step.

use super::{Goal, Meter, Set, Space, Step, concrete};
use crate::check::model::{Cause, Mark, Model, Test, Values};
use petgraph::graph::{DiGraph, EdgeIndex, NodeIndex};
use petgraph::visit::{Dfs, EdgeRef, Reversed};
use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

/// What storing a step costs on the meter.
const EDGE_COST: u64 = 10;

pub struct Graph {
    model: Rc<Model>,
    graph: DiGraph<Values, Vec<Mark>>,
    nodes: HashMap<Values, NodeIndex>,
    marked: BTreeMap<Mark, Vec<EdgeIndex>>,
    /// What a [`Set`] indexes. Each is sorted.
    sets: Vec<Vec<NodeIndex>>,
    /// Questions take linear time, and are not counted.
    meter: Meter,
}

impl Graph {
    /// `None` unless it is explored to the end.
    pub fn explore(model: Rc<Model>, most_states: usize, meter: &mut Meter) -> Option<Self> {
        let mut graph = DiGraph::new();
        let mut nodes = HashMap::from([(model.unstarted(), graph.add_node(model.unstarted()))]);
        let mut marked: BTreeMap<Mark, Vec<EdgeIndex>> = BTreeMap::new();
        let mut next = 0;
        while next < graph.node_count() {
            let from = NodeIndex::new(next);
            for by in 0..model.moves.len() {
                meter.used += 1;
                for step in concrete::steps(&model, by, &graph[from], None, meter) {
                    meter.used += EDGE_COST;
                    let to = *nodes
                        .entry(step.to)
                        .or_insert_with_key(|it| graph.add_node(it.clone()));
                    for &mark in &step.marks {
                        marked
                            .entry(mark)
                            .or_default()
                            .push(EdgeIndex::new(graph.edge_count()));
                    }
                    if to != from || !step.marks.is_empty() {
                        graph.add_edge(from, to, step.marks);
                    }
                }
            }
            if meter.is_spent()
                || graph.node_count() > most_states
                || marked.contains_key(&Mark::Truncated)
            {
                return None;
            }
            next += 1;
        }
        let sets = vec![Vec::new(), graph.node_indices().collect()];
        Some(Self {
            model,
            graph,
            nodes,
            marked,
            sets,
            meter: *meter,
        })
    }

    fn members(&self, set: Set) -> &[NodeIndex] {
        &self.sets[set.0 as usize]
    }

    fn has(&self, set: Set, node: NodeIndex) -> bool {
        self.members(set).binary_search(&node).is_ok()
    }

    fn add(&mut self, mut members: Vec<NodeIndex>) -> Set {
        if members.is_empty() {
            return Set::EMPTY;
        }
        members.sort_unstable();
        members.dedup();
        self.sets.push(members);
        Set(self.sets.len() as u32 - 1)
    }

    fn those(&mut self, set: Set, keep: impl Fn(&Self, NodeIndex) -> bool) -> Set {
        self.add(
            self.members(set)
                .iter()
                .copied()
                .filter(|&node| keep(self, node))
                .collect(),
        )
    }

    /// The two ends of each step that has all the marks.
    fn ends<'a>(&'a self, marks: &'a [Mark]) -> impl Iterator<Item = (NodeIndex, NodeIndex)> + 'a {
        let edges = marks
            .first()
            .and_then(|mark| self.marked.get(mark))
            .into_iter()
            .flatten();
        let edges = edges.filter(|&&edge| marks.iter().all(|mark| self.graph[edge].contains(mark)));
        edges.filter_map(|&edge| self.graph.edge_endpoints(edge))
    }

    fn is_at(&self, node: NodeIndex, goal: Goal) -> bool {
        match goal {
            Goal::Set(set) => self.has(set, node),
            Goal::Marks(marks) => self
                .graph
                .edges(node)
                .flat_map(|edge| edge.weight())
                .any(|it| marks.contains(it)),
        }
    }
}

impl Space for Graph {
    fn model(&self) -> &Rc<Model> {
        &self.model
    }

    fn meter(&mut self) -> &mut Meter {
        &mut self.meter
    }

    fn is_complete(&self) -> bool {
        true
    }

    fn set_widened(&mut self, _: bool) {}

    fn reached(&self) -> Set {
        Set(1)
    }

    fn filter(&mut self, set: Set, test: &Test) -> Set {
        self.those(set, |this, node| test.holds(&this.graph[node]))
    }

    fn and(&mut self, a: Set, b: Set) -> Set {
        self.those(a, |this, node| this.has(b, node))
    }

    fn minus(&mut self, a: Set, b: Set) -> Set {
        self.those(a, |this, node| !this.has(b, node))
    }

    fn contains(&self, set: Set, state: &[u32]) -> bool {
        self.nodes
            .get(state)
            .is_some_and(|&node| self.has(set, node))
    }

    fn pick(&self, set: Set) -> Option<Values> {
        self.members(set)
            .first()
            .map(|&node| self.graph[node].clone())
    }

    fn is_live(&mut self, mark: Mark) -> bool {
        self.marked.contains_key(&mark)
    }

    fn before(&mut self, marks: &[Mark]) -> Set {
        self.add(self.ends(marks).map(|ends| ends.0).collect())
    }

    fn after(&mut self, mark: Mark) -> Set {
        self.add(self.ends(&[mark]).map(|ends| ends.1).collect())
    }

    fn leading_to(&mut self, set: Set) -> Set {
        let backwards = Reversed(&self.graph);
        let mut search = Dfs::empty(backwards);
        search.stack.extend(self.members(set));
        self.add(std::iter::from_fn(|| search.next(backwards)).collect())
    }

    fn path(&mut self, from: &[u32], goal: Goal) -> Option<Vec<Values>> {
        let start = *self.nodes.get(from)?;
        let mut came_from = HashMap::from([(start, start)]);
        // Each round finishes the calls under way, then begins one more.
        let (mut under_way, mut resting) = (vec![start], Vec::new());
        let end = 'search: loop {
            let is_new_round = under_way.is_empty();
            let nodes = std::mem::take(if is_new_round {
                &mut resting
            } else {
                &mut under_way
            });
            if nodes.is_empty() {
                return None;
            }
            for node in nodes {
                if !is_new_round && self.model.at_rest.holds(&self.graph[node]) {
                    resting.push(node);
                    continue;
                }
                if self.is_at(node, goal) {
                    break 'search node;
                }
                // The graph lists a node's edges last first.
                let mut successors: Vec<NodeIndex> =
                    self.graph.edges(node).map(|edge| edge.target()).collect();
                while let Some(next) = successors.pop() {
                    if let Entry::Vacant(entry) = came_from.entry(next) {
                        entry.insert(node);
                        under_way.push(next);
                    }
                }
            }
        };
        let back =
            std::iter::successors(Some(end), |node| (*node != start).then(|| came_from[node]));
        let mut path: Vec<Values> = back.map(|node| self.graph[node].clone()).collect();
        path.reverse();
        Some(path)
    }

    fn mark_from(&mut self, from: &[u32], marks: &BTreeSet<Mark>) -> Option<Mark> {
        let own = self
            .graph
            .edges(*self.nodes.get(from)?)
            .flat_map(|edge| edge.weight());
        own.filter(|mark| marks.contains(mark)).min().copied()
    }

    fn step(
        &mut self,
        from: &[u32],
        to: Option<&[u32]>,
        marks: &[Mark],
        wished: &[(usize, u32)],
    ) -> Option<Step> {
        let model = &self.model;
        let mut meter = Meter {
            used: 0,
            limit: u64::MAX,
        };
        let steps = (0..model.moves.len())
            .flat_map(|by| concrete::steps(model, by, from, None, &mut meter));
        let fitting = steps.filter(|step| {
            to.is_none_or(|to| step.to == to) && marks.iter().all(|it| step.marks.contains(it))
        });
        fitting.min_by_key(|step| {
            let against = step
                .inputs
                .iter()
                .filter(|(input, value)| wished.iter().any(|it| it.0 == *input && it.1 != *value));
            let is_timed = matches!(model.moves[step.by].cause, Cause::Fire(_));
            let nonzero = step.inputs.iter().filter(|it| it.1 != 0);
            (
                concrete::patterns_matched(model, &step.inputs) > 1,
                against.count(),
                is_timed,
                nonzero.count(),
            )
        })
    }
}

//! A space as a graph, with a node for each state and an edge for each step.

use super::{Goal, Hop, Meter, Microstep, Set, Space, Steps, concrete};
use crate::model::{Mark, Model, Test, Values};
use petgraph::Direction::Incoming;
use petgraph::graph::{DiGraph, EdgeIndex, NodeIndex as Node};
use petgraph::visit::{Dfs, EdgeFiltered, EdgeRef, Reversed, Walker};
use rustc_hash::FxHashMap;
use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::rc::Rc;

/// What storing a step costs on the meter.
const EDGE_COST: u64 = 10;

pub struct Graph {
    model: Rc<Model>,
    /// A step's `to` is left empty, since its edge says that.
    graph: DiGraph<Values, Microstep>,
    nodes: FxHashMap<Values, Node>,
    /// The edges that have each mark.
    marked: FxHashMap<Mark, Vec<EdgeIndex>>,
    /// By node, once asked for: the marks of its edges.
    marks_from: Vec<OnceCell<BTreeSet<Mark>>>,
    /// What a [`Set`] indexes. Each is sorted.
    sets: Vec<Vec<Node>>,
    /// Questions take linear time, and only the sets that they make are counted.
    meter: Meter,
}

impl Graph {
    /// `None` unless it is explored to the end.
    pub fn explore(model: Rc<Model>, most_states: usize, meter: &mut Meter) -> Option<Self> {
        let (mut graph, mut nodes) = (DiGraph::new(), FxHashMap::default());
        let mut marked: FxHashMap<Mark, Vec<EdgeIndex>> = FxHashMap::default();
        let mut from = graph.add_node(model.unstarted());
        nodes.insert(model.unstarted(), from);
        while from.index() < graph.node_count() {
            let mut edges = Vec::new();
            for mut step in concrete::all_steps(&model, &graph[from], meter) {
                meter.used += EDGE_COST;
                let to = *nodes
                    .entry(std::mem::take(&mut step.to))
                    .or_insert_with_key(|values| graph.add_node(values.clone()));
                if to != from || !step.marks.is_empty() {
                    step.inputs.shrink_to_fit();
                    step.marks.shrink_to_fit();
                    edges.push((to, step));
                }
            }
            // The graph lists a node's newest edge first.
            for (to, step) in edges.into_iter().rev() {
                let edge = graph.add_edge(from, to, step);
                for &mark in &graph[edge].marks {
                    marked.entry(mark).or_default().push(edge);
                }
            }
            if meter.is_spent()
                || nodes.len() > most_states
                || marked.contains_key(&Mark::Truncated)
            {
                return None;
            }
            from = Node::new(from.index() + 1);
        }
        let sets = vec![Vec::new(), graph.node_indices().collect()];
        Some(Self {
            model,
            marks_from: vec![OnceCell::new(); graph.node_count()],
            graph,
            nodes,
            marked,
            sets,
            meter: *meter,
        })
    }

    fn members(&self, set: Set) -> &[Node] {
        &self.sets[set.0 as usize]
    }

    fn has(&self, set: Set, node: Node) -> bool {
        self.members(set).binary_search(&node).is_ok()
    }

    fn add(&mut self, mut members: Vec<Node>) -> Set {
        if members.is_empty() {
            return Set::EMPTY;
        }
        members.sort();
        members.dedup();
        self.meter.used += members.len() as u64 / 4;
        self.sets.push(members);
        Set(self.sets.len() as u32 - 1)
    }

    fn those(&mut self, set: Set, keep: &dyn Fn(&Self, Node) -> bool) -> Set {
        let members = self.members(set).iter().copied();
        self.add(members.filter(|&node| keep(self, node)).collect())
    }

    fn admits(&self, steps: &Steps, edge: EdgeIndex) -> bool {
        let step = &self.graph[edge];
        steps.admit(self.model.moves[step.by].cause, &step.marks)
    }

    /// The two ends of each of the steps.
    fn ends(&self, steps: &Steps) -> (Vec<Node>, Vec<Node>) {
        let edges = match steps.with.first() {
            Some(mark) => self.marked.get(mark).cloned().unwrap_or_default(),
            None => self.graph.edge_indices().collect(),
        };
        let edges = edges.into_iter().filter(|&edge| self.admits(steps, edge));
        edges
            .filter_map(|edge| self.graph.edge_endpoints(edge))
            .unzip()
    }

    /// The first of `marks` that a step from `node` has.
    fn mark_at(&self, node: Node, marks: &BTreeSet<Mark>) -> Option<Mark> {
        let made = self.marks_from[node.index()].get_or_init(|| {
            let edges = self.graph.edges(node);
            edges
                .flat_map(|edge| &edge.weight().marks)
                .copied()
                .collect()
        });
        // Both may be long, so each skips ahead to the other.
        let mut wanted = marks.first()?;
        loop {
            let next = made.range(wanted..).next()?;
            wanted = marks.range(next..).next()?;
            if wanted == next {
                return Some(*next);
            }
        }
    }

    fn is_at(&self, node: Node, goal: Goal) -> bool {
        match goal {
            Goal::Set(set) => self.has(set, node),
            Goal::Marks(marks) => self.mark_at(node, marks).is_some(),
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

    fn reached(&mut self) -> Set {
        Set(1)
    }

    fn frontier(&mut self) -> Set {
        Set::EMPTY
    }

    fn filter(&mut self, set: Set, test: &Test) -> Set {
        self.those(set, &|this, node| test.holds(&this.graph[node]))
    }

    fn and(&mut self, a: Set, b: Set) -> Set {
        self.those(a, &|this, node| this.has(b, node))
    }

    fn or(&mut self, a: Set, b: Set) -> Set {
        self.add([self.members(a), self.members(b)].concat())
    }

    fn minus(&mut self, a: Set, b: Set) -> Set {
        self.those(a, &|this, node| !this.has(b, node))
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

    fn before(&mut self, steps: &Steps) -> Set {
        self.add(self.ends(steps).0)
    }

    fn after(&mut self, steps: &Steps) -> Set {
        self.add(self.ends(steps).1)
    }

    fn stepping_to(&mut self, set: Set, steps: &Steps) -> Set {
        let edges = self
            .members(set)
            .iter()
            .flat_map(|&node| self.graph.edges_directed(node, Incoming));
        let sources = edges
            .filter(|edge| self.admits(steps, edge.id()))
            .map(|edge| edge.source());
        self.add(sources.collect())
    }

    fn leading_to(&mut self, set: Set, steps: &Steps) -> Set {
        let graph = EdgeFiltered::from_fn(&self.graph, |edge| self.admits(steps, edge.id()));
        let mut search = Dfs::empty(&self.graph);
        search.stack = self.members(set).to_vec();
        let met = search.iter(Reversed(&graph)).collect();
        self.add(met)
    }

    fn path(&mut self, from: &[u32], goal: Goal, _: usize) -> Option<Vec<Hop>> {
        let start = *self.nodes.get(from)?;
        let mut came_from = vec![None; self.nodes.len()];
        came_from[start.index()] = Some(start);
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
                for to in self.graph.neighbors(node) {
                    if came_from[to.index()].is_none() {
                        came_from[to.index()] = Some(node);
                        under_way.push(to);
                    }
                }
            }
        };
        let back = std::iter::successors(Some(end), |node| {
            came_from[node.index()].filter(|_| *node != start)
        });
        let mut path: Vec<Values> = back.map(|node| self.graph[node].clone()).collect();
        path.reverse();
        let last = match goal {
            Goal::Set(_) => None,
            Goal::Marks(marks) => self.mark_at(end, marks),
        };
        Some(Hop::along(&path, last))
    }

    fn step(&mut self, hop: &Hop, wished: &[(usize, u32)]) -> Option<Microstep> {
        let node = |state: &Values| self.nodes.get(state).copied();
        let to = hop.to.as_ref().and_then(node);
        let (from, edges): (_, Vec<_>) = match (node(&hop.from), hop.marks.first(), to) {
            (Some(from), Some(mark), _) => {
                (from, self.marked.get(mark)?.iter().rev().copied().collect())
            }
            (Some(from), None, Some(to)) if to != from => (
                from,
                self.graph
                    .edges_connecting(from, to)
                    .map(|edge| edge.id())
                    .collect(),
            ),
            // A step that does nothing has no edge.
            _ => return concrete::best_step(&self.model, hop, wished, &mut { Meter::UNLIMITED }),
        };
        let steps = edges.into_iter().filter_map(|edge| {
            let (source, target) = self.graph.edge_endpoints(edge)?;
            let to = &self.graph[target];
            (source == from && hop.to.as_ref().is_none_or(|own| own == to)).then(|| Microstep {
                to: to.clone(),
                ..self.graph[edge].clone()
            })
        });
        concrete::easiest(&self.model, hop, wished, steps)
    }
}

//! Takes a chart and a [`View`] of it, and gives the [`Picture`].

use super::model::{Edge, EdgeKind, Line, Node, NodeId, Picture, Role, Shape};
use super::{pops, text};
use statechart_chart::{Chart, Effect, Kind, StateId, TransitionId};
use std::collections::{BTreeMap, BTreeSet};

/// How much of a chart to show.
#[derive(Clone, Debug, Default)]
pub struct View {
    /// Show only this state, and the states that its transitions come from and go to.
    pub focus: Option<StateId>,
    /// How many levels to show inside the focus or the machine. The last are drawn closed.
    pub depth: Option<usize>,
    /// Greyed, with everything in them.
    pub unreachable: BTreeSet<StateId>,
}

impl Picture {
    pub fn new(chart: &Chart, view: &View) -> Self {
        let mut builder = Builder {
            chart,
            view,
            focus: view
                .focus
                .or(chart.outside.as_ref().map(|outside| outside.state))
                .unwrap_or(StateId::ROOT),
            picture: Self {
                nodes: Vec::new(),
                edges: Vec::new(),
            },
            drawn_as: vec![None; chart.states.len()],
            beneath: pops::layers_beneath(chart),
            pop_marks: BTreeMap::new(),
        };
        builder.add_states();
        for state in chart.state_ids() {
            builder.add_initial(state);
            for &transition in &chart[state].transitions {
                builder.add_transition(transition);
            }
        }
        builder.picture
    }
}

struct Builder<'a> {
    chart: &'a Chart,
    view: &'a View,
    focus: StateId,
    picture: Picture,
    /// Each state's node, or that of the closed state that hides it.
    drawn_as: Vec<Option<NodeId>>,
    beneath: Vec<Option<StateId>>,
    pop_marks: BTreeMap<NodeId, NodeId>,
}

impl Builder<'_> {
    fn add_states(&mut self) {
        let chart = self.chart;
        if self.focus != StateId::ROOT {
            self.add_state(StateId::ROOT, None);
        }
        let top_depth = self.picture.nodes.len();
        let last_depth = self.view.depth.map(|depth| depth.saturating_add(top_depth));
        for state in chart.subtree(self.focus) {
            let around = chart[state].parent.map(|parent| {
                let drawn = self.drawn_as[parent.index()];
                drawn.unwrap_or(NodeId::FRAME)
            });
            if around.is_some_and(|node| Some(self.picture[node].depth) == last_depth) {
                self.drawn_as[state.index()] = around;
                continue;
            }
            let id = self.add_state(state, around);
            let node = &mut self.picture[id];
            node.lines = text::state_lines(chart, state);
            if Some(node.depth) == last_depth && !chart.is_leaf(state) {
                let hidden = chart.subtree(state).skip(1);
                let count = hidden.filter(|&state| !chart.is_history(state)).count();
                let plural = if count == 1 { "" } else { "s" };
                node.lines.push(Line {
                    rows: vec![format!("… {count} state{plural} inside")],
                    transition: None,
                });
            }
        }
    }

    fn add_state(&mut self, id: StateId, parent: Option<NodeId>) -> NodeId {
        let chart = self.chart;
        let state = &chart[id];
        let (shape, kind) = match state.kind {
            Kind::Plain => (Shape::State, ""),
            Kind::Parallel => (Shape::State, "parallel"),
            Kind::Stack => (Shape::State, "stack"),
            Kind::Final => (Shape::Final, ""),
            Kind::Choice => (Shape::Choice, ""),
            Kind::History { deep } => (Shape::History { deep }, ""),
        };
        let overlay = if state.is_overlay { "overlay" } else { "" };
        let added = self.add_mark(shape, parent);
        let node = &mut self.picture[added];
        node.state = Some(id);
        node.title = text::title(chart, id);
        node.label = text::printable(&state.label);
        node.tag = format!("{overlay} {kind}").trim().to_owned();
        node.docs = text::docs(state.parent.map_or(&chart.docs, |_| &state.docs));
        node.role = match state.parent.map(|parent| chart[parent].kind) {
            _ if shape != Shape::State || id == self.focus => Role::Plain,
            Some(Kind::Parallel) => Role::Region,
            Some(Kind::Stack) => Role::Layer,
            _ => Role::Plain,
        };
        let unreachable = &self.view.unreachable;
        node.is_unreachable =
            !unreachable.is_empty() && chart.lineage(id).any(|state| unreachable.contains(&state));
        self.drawn_as[id.index()] = Some(added);
        added
    }

    fn add_mark(&mut self, shape: Shape, parent: Option<NodeId>) -> NodeId {
        let id = NodeId::new(self.picture.nodes.len());
        let around = parent.map(|parent| &self.picture[parent]);
        let node = Node {
            shape,
            state: None,
            title: String::new(),
            label: String::new(),
            tag: String::new(),
            lines: Vec::new(),
            docs: String::new(),
            parent,
            children: Vec::new(),
            depth: around.map_or(0, |around| around.depth + 1),
            role: Role::Plain,
            is_unreachable: around.is_some_and(|around| around.is_unreachable),
            shade: None,
        };
        self.picture.nodes.push(node);
        if let Some(parent) = parent {
            self.picture[parent].children.push(id);
        }
        id
    }

    /// The node an edge ends on, made now if the state is outside the focus.
    fn end(&mut self, state: StateId) -> NodeId {
        if let Some(node) = self.drawn_as[state.index()] {
            return node;
        }
        let id = self.add_state(state, Some(NodeId::FRAME));
        let node = &mut self.picture[id];
        node.role = Role::Elsewhere;
        if self.chart.is_stand_in(state) {
            node.shape = Shape::State;
        }
        node.title = text::shown(&self.chart[state].label);
        id
    }

    fn is_in_focus(&self, state: StateId) -> bool {
        self.chart.holds(self.focus, state)
    }

    /// Whether the state has a node of its own inside the focus.
    fn is_shown(&self, state: StateId) -> bool {
        let node = self.drawn_as[state.index()];
        self.is_in_focus(state) && node.is_some_and(|node| self.picture[node].state == Some(state))
    }

    fn add_initial(&mut self, id: StateId) {
        let state = &self.chart[id];
        let (targets, rows) = match (&state.initial, state.children.first()) {
            (Some(initial), _) => (
                &initial.targets.states[..],
                text::initial_rows(self.chart, initial),
            ),
            (None, Some(first)) if state.kind != Kind::Parallel => {
                (std::slice::from_ref(first), Vec::new())
            }
            (None, _) => return,
        };
        if !self.is_shown(id) {
            return;
        }
        let node = self.end(id);
        let (from, kind) = if self.chart.is_history(id) {
            (node, EdgeKind::Default)
        } else if self.picture[node].children.is_empty() {
            return;
        } else {
            (self.add_mark(Shape::Initial, Some(node)), EdgeKind::Initial)
        };
        let ends = targets.iter().map(|&target| self.end(target)).collect();
        let edge = Edge {
            from,
            to: from,
            kind,
            rows,
            docs: String::new(),
            transition: None,
            is_unreachable: self.picture[from].is_unreachable,
            shade: None,
        };
        self.add_edges(edge, ends);
    }

    fn add_transition(&mut self, id: TransitionId) {
        let chart = self.chart;
        let transition = &chart[id];
        let source = transition.source;
        let resumed;
        let (kind, targets) = match &transition.effect {
            Effect::Stay => return,
            Effect::Go { targets, .. } => (EdgeKind::Go, &targets.states[..]),
            Effect::Push { targets, .. } => (EdgeKind::Push, &targets.states[..]),
            Effect::Reset { targets, .. } => (EdgeKind::Reset, &targets.states[..]),
            Effect::Pop { stack } => {
                let layer = chart.child_towards(*stack, source);
                resumed = layer.and_then(|layer| self.beneath[layer.index()]);
                (EdgeKind::Pop, resumed.as_slice())
            }
        };
        if !self.is_in_focus(source) && !targets.iter().any(|&target| self.is_in_focus(target)) {
            return;
        }
        let from = self.end(source);
        let mut ends: Vec<NodeId> = targets.iter().map(|&target| self.end(target)).collect();
        if let (Effect::Pop { stack }, []) = (&transition.effect, targets) {
            ends.push(self.pop_mark(*stack));
        }
        let is_closed = |state| self.is_in_focus(state) && !self.is_shown(state);
        let is_hidden = is_closed(source) || targets.iter().any(|&target| is_closed(target));
        if is_hidden && ends.iter().all(|&end| end == from) {
            return;
        }
        let unreachable = &self.view.unreachable;
        let edge = Edge {
            from,
            to: from,
            kind,
            rows: text::transition_rows(chart, transition),
            docs: text::docs(&transition.docs),
            transition: Some(id),
            is_unreachable: self.picture[from].is_unreachable || unreachable.contains(&source),
            shade: None,
        };
        self.add_edges(edge, ends);
    }

    /// The stack's one pop mark, or the stack itself if it is drawn closed.
    fn pop_mark(&mut self, stack: StateId) -> NodeId {
        let mut around = NodeId::FRAME;
        if self.is_in_focus(stack) {
            around = self.end(stack);
            if self.picture[around].children.is_empty() {
                return around;
            }
        }
        if let Some(&mark) = self.pop_marks.get(&around) {
            return mark;
        }
        let mark = self.add_mark(Shape::Pop, Some(around));
        self.picture[mark].title = "layer beneath".to_owned();
        self.pop_marks.insert(around, mark);
        mark
    }

    /// Leads `edge` to its one end, or through a fork to each of them.
    fn add_edges(&mut self, mut edge: Edge, mut ends: Vec<NodeId>) {
        ends.sort();
        ends.dedup();
        edge.to = ends[0];
        if ends.len() == 1 {
            self.picture.edges.push(edge);
            return;
        }
        let common = |a, &b| self.picture.common(a, b);
        let around = ends.iter().fold(ends[0], common);
        let fork = self.add_mark(Shape::Fork, Some(around));
        self.picture[fork].is_unreachable = edge.is_unreachable;
        edge.to = fork;
        self.picture.edges.push(edge.clone());
        let prongs = ends.into_iter().map(|to| Edge {
            from: fork,
            to,
            rows: Vec::new(),
            ..edge.clone()
        });
        self.picture.edges.extend(prongs);
    }
}

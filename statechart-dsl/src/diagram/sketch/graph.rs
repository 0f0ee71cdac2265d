//! A drawing's tree of states, and the arrows between them.

use crate::diagram::label::Label;
use crate::diagram::statement::Kind;
use crate::translation::names::camel;
use statechart_source::Span;

pub const ROOT: usize = 0;

pub struct Sketch {
    /// Whether `statechart render` drew it.
    pub is_ours: bool,
    /// The machine's name, in a drawing of ours.
    pub name: Option<String>,
    pub title: Option<String>,
    /// Items of the machine, as a chart writes them.
    pub settings: Vec<String>,
    pub nodes: Vec<Node>,
    pub arrows: Vec<Arrow>,
}

pub struct Node {
    /// What its Rust name is made from.
    pub id: String,
    /// What its `name()` should give, if that is more than its name.
    pub spelling: Option<String>,
    pub kind: Kind,
    pub is_overlay: bool,
    /// The root is its own.
    pub parent: usize,
    pub children: Vec<usize>,
    pub span: Span,
    pub docs: Vec<String>,
    /// Its vars, stopwatches and `defer`s.
    pub declarations: Vec<(String, Span)>,
}

/// Also a line such as `entry / start`, which has no target.
pub struct Arrow {
    pub from: usize,
    pub to: Vec<usize>,
    /// The node that it was drawn to.
    pub aim: usize,
    pub label: Label,
    /// The states that must all be active, at a join.
    pub awaited: Vec<usize>,
    pub docs: Vec<String>,
    pub span: Span,
}

impl Node {
    pub(super) fn new(id: String, kind: Kind, span: Span) -> Self {
        Self {
            id,
            spelling: None,
            kind,
            is_overlay: false,
            parent: ROOT,
            children: Vec::new(),
            span,
            docs: Vec::new(),
            declarations: Vec::new(),
        }
    }
}

impl Arrow {
    pub(super) fn new(from: usize, to: Option<usize>, label: Label, span: Span) -> Self {
        Self {
            from,
            to: Vec::from_iter(to),
            aim: to.unwrap_or(from),
            label,
            awaited: Vec::new(),
            docs: Vec::new(),
            span,
        }
    }
}

impl Sketch {
    /// From the node itself out to the root.
    pub fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| {
            (node != ROOT).then(|| self.nodes[node].parent)
        })
    }

    pub(super) fn is_inside(&self, outer: usize, inner: usize) -> bool {
        self.lineage(inner).skip(1).any(|node| node == outer)
    }

    /// The child of `outer` that is or holds `inner`.
    pub(super) fn child_towards(&self, outer: usize, inner: usize) -> Option<usize> {
        self.lineage(inner)
            .take_while(|&node| node != ROOT)
            .find(|&node| self.nodes[node].parent == outer)
    }

    /// The innermost node that has all of them inside it.
    pub(super) fn around(&self, nodes: &[usize]) -> usize {
        nodes
            .iter()
            .fold(self.nodes[nodes[0]].parent, |around, &node| {
                self.lineage(around)
                    .find(|&outer| self.is_inside(outer, node))
                    .unwrap_or(ROOT)
            })
    }

    pub(super) fn add(&mut self, id: String, kind: Kind, parent: usize, span: Span) -> usize {
        let node = self.nodes.len();
        self.nodes.push(Node {
            parent,
            ..Node::new(id, kind, span)
        });
        self.nodes[parent].children.push(node);
        node
    }

    /// By node, the arrows that leave it.
    pub fn leaving(&self) -> Vec<Vec<usize>> {
        let mut leaving = vec![Vec::new(); self.nodes.len()];
        for (at, arrow) in self.arrows.iter().enumerate() {
            leaving[arrow.from].push(at);
        }
        leaving
    }

    /// A name for a state that the drawing does not name: `End` in the root, `DoorEnd` in `Door`.
    pub(super) fn name_in(&self, parent: usize, word: &str) -> String {
        format!("{}{word}", camel(&self.nodes[parent].id))
    }
}

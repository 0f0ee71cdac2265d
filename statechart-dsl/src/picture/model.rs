//! What a picture shows, whatever its format: a tree of nodes, and edges between any of them.
//!
//! No text in it holds a control character, except for the line breaks of `docs`.

use statechart_chart::index_type;
use statechart_chart::{StateId, TransitionId};

#[derive(Clone, Debug)]
pub struct Picture {
    /// The machine's frame comes first, and a parent before its children.
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
}

index_type!(NodeId => Picture.nodes: Node, node_ids);
index_type!(EdgeId => Picture.edges: Edge, edge_ids);

impl NodeId {
    /// The box of the machine itself.
    pub const FRAME: Self = Self(0);
}

#[derive(Clone, Debug)]
pub struct Node {
    pub shape: Shape,
    /// `None` for a mark that is not a state.
    pub state: Option<StateId>,
    pub title: String,
    /// The name that scripts know the state by.
    pub label: String,
    /// Shown beside the title: `parallel`, `overlay stack`.
    pub tag: String,
    pub lines: Vec<Line>,
    pub docs: String,
    pub parent: Option<NodeId>,
    pub children: Vec<NodeId>,
    pub depth: usize,
    pub role: Role,
    pub is_unreachable: bool,
    pub shade: Option<Shade>,
}

/// How often a trace entered a state or took a transition, or what an edit did to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shade {
    pub name: &'static str,
    pub fill: &'static str,
    pub ink: &'static str,
    /// Of an arrow.
    pub width: u8,
}

impl Shade {
    pub const ALL: [Self; 4] = [
        Self::new("never", "#fde4e4", "#c62828", 1),
        Self::new("seldom", "#e3f1fd", "#3f7fbf", 1),
        Self::new("often", "#b4d7f7", "#1f62a8", 2),
        Self::new("most", "#7db7ee", "#0b3f7a", 3),
    ];

    pub const ADDED: Self = Self::new("added", "#d9f2dc", "#1b7a32", 2);
    pub const CHANGED: Self = Self::new("changed", "#fdeec2", "#9a6200", 2);

    const fn new(name: &'static str, fill: &'static str, ink: &'static str, width: u8) -> Self {
        Self {
            name,
            fill,
            ink,
            width,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    State,
    Final,
    Choice,
    History {
        deep: bool,
    },
    Initial,
    /// Where a transition with several targets splits.
    Fork,
    /// Stands for the layer beneath, where that can be one of several.
    Pop,
}

/// What a state is to its surroundings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Plain,
    Region,
    Layer,
    /// Outside the focus, and shown only as the end of an edge.
    Elsewhere,
}

/// One item written inside a state.
#[derive(Clone, Debug)]
pub struct Line {
    /// Wrapped to a readable width.
    pub rows: Vec<String>,
    /// Set for a transition with no target.
    pub transition: Option<TransitionId>,
}

#[derive(Clone, Debug)]
pub struct Edge {
    pub from: NodeId,
    pub to: NodeId,
    pub kind: EdgeKind,
    pub rows: Vec<String>,
    pub docs: String,
    pub transition: Option<TransitionId>,
    pub is_unreachable: bool,
    pub shade: Option<Shade>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EdgeKind {
    Go,
    Push,
    Pop,
    Reset,
    Initial,
    /// From a history to its default.
    Default,
}

impl Picture {
    /// From the node itself out to the frame.
    pub fn lineage(&self, node: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        std::iter::successors(Some(node), |&node| self[node].parent)
    }

    /// The innermost node that is or holds both.
    pub fn common(&self, mut a: NodeId, mut b: NodeId) -> NodeId {
        while a != b {
            if self[a].depth < self[b].depth {
                std::mem::swap(&mut a, &mut b);
            }
            a = self[a].parent.unwrap_or(NodeId::FRAME);
        }
        a
    }

    /// Whether `inner` is `outer` or lies inside it.
    pub fn holds(&self, outer: NodeId, inner: NodeId) -> bool {
        self.common(outer, inner) == outer
    }
}

//! Takes a picture and gives Graphviz text.
//!
//! A state with children is a cluster. Graphviz joins only nodes, so an edge on a cluster's border
//! is aimed at a point inside and clipped. That fails if the other end is inside too: such
//! an edge goes out to its label, which is then a node, and comes back.

use super::model::{Edge, EdgeId, EdgeKind, Node, NodeId, Picture, Role, Shape};
use std::fmt::Write;

const INK: &str = "#334155";
const GREY: &str = "#a3aab5";

const PREAMBLE: &str = r##"  graph [compound=true, newrank=true, fontname="Helvetica", fontsize=12, labeljust=l, nodesep=0.35, ranksep=0.3, pad=0.15]
  node [fontname="Helvetica", fontsize=12, shape=box, style="rounded,filled", fillcolor="#eef3fb", color="#334155", margin="0.12,0.06", height=0.4]
  edge [fontname="Helvetica", fontsize=10, color="#334155", arrowsize=0.7]
"##;

pub fn to_dot(picture: &Picture) -> String {
    let mut dot = Dot {
        picture,
        out: String::new(),
        needs_bottom: vec![false; picture.nodes.len()],
        detours: vec![Vec::new(); picture.nodes.len()],
    };
    for id in picture.edge_ids() {
        if let Some(cluster) = dot.detour_around(&picture[id]) {
            dot.detours[cluster.index()].push(id);
            dot.needs_bottom[cluster.index()] = true;
        }
        let [upper, _] = dot.ends(&picture[id]);
        dot.needs_bottom[upper.index()] = true;
    }
    for (at, node) in picture.nodes.iter().enumerate() {
        dot.needs_bottom[at] |= node
            .parent
            .is_some_and(|parent| dot.needs_bottom[parent.index()]);
    }
    let name = quoted(&picture[NodeId::FRAME].title);
    let _ = write!(dot.out, "digraph {name} {{\n{PREAMBLE}");
    dot.node(NodeId::FRAME);
    picture.edge_ids().for_each(|edge| dot.edge(edge));
    dot.out + "}\n"
}

struct Dot<'a> {
    picture: &'a Picture,
    out: String,
    needs_bottom: Vec<bool>,
    /// For each cluster, the edges that go out of it and come back.
    detours: Vec<Vec<EdgeId>>,
}

impl Dot<'_> {
    fn is_cluster(&self, node: NodeId) -> bool {
        !self.picture[node].children.is_empty()
    }

    /// The node that stands for `id` when an edge comes from above.
    fn top(&self, id: NodeId) -> String {
        let children = &self.picture[id].children;
        let mut marks = children
            .iter()
            .rev()
            .take_while(|&&child| self.picture[child].state.is_none());
        match marks.find(|&&mark| self.picture[mark].shape == Shape::Initial) {
            Some(initial) => format!("n{}", initial.index()),
            None if children.is_empty() => format!("n{}", id.index()),
            None => format!("top{}", id.index()),
        }
    }

    /// The node that stands for `id` when an edge goes on down.
    fn bottom(&self, id: NodeId) -> String {
        let prefix = if self.is_cluster(id) { "bottom" } else { "n" };
        format!("{prefix}{}", id.index())
    }

    /// Upper, then lower. Writing edges in document order, some drawn backwards, keeps states so.
    fn ends(&self, edge: &Edge) -> [NodeId; 2] {
        let leaves_mark = self.picture[edge.from].state.is_none();
        match edge.to < edge.from && !leaves_mark {
            true => [edge.to, edge.from],
            false => [edge.from, edge.to],
        }
    }

    /// Unseen points, tied above and below a cluster's children.
    fn anchors(&mut self, id: NodeId, indent: &str) {
        let (top, bottom) = (self.top(id), self.bottom(id));
        let children = self.picture[id].children.iter().copied();
        let children = children.filter(|&child| self.picture[child].state.is_some());
        let mut lines = Vec::new();
        if top.starts_with("top") {
            let tops = group(children.clone().map(|child| self.top(child)));
            lines.push(format!("{top} [{UNSEEN}]"));
            lines.push(format!("{top} -> {tops} [style=invis]"));
        }
        if self.needs_bottom[id.index()] {
            let bottoms = group(children.map(|child| self.bottom(child)));
            lines.push(format!("{bottom} [{UNSEEN}]"));
            lines.push(format!("{bottoms} -> {bottom} [style=invis, weight=0]"));
        }
        for line in lines {
            let _ = writeln!(self.out, "{indent}  {line}");
        }
    }

    fn detour_around(&self, edge: &Edge) -> Option<NodeId> {
        let common = self.picture.common(edge.from, edge.to);
        (self.is_cluster(common) && (common == edge.from || common == edge.to)).then_some(common)
    }

    fn node(&mut self, id: NodeId) {
        let picture = self.picture;
        let node = &picture[id];
        let indent = "  ".repeat(node.depth + 1);
        let n = id.index();
        let (content, paint, tooltip) = (content(node), paint(node), node_tooltip(node));
        if !self.is_cluster(id) {
            let _ = writeln!(self.out, "{indent}n{n} [{content}{paint}{tooltip}]");
            return;
        }
        let is_inherited = node
            .parent
            .is_some_and(|parent| paint == self::paint(&picture[parent]));
        let paint = if is_inherited { "" } else { &paint };
        let _ = writeln!(self.out, "{indent}subgraph cluster_{n} {{");
        let _ = writeln!(self.out, "{indent}  graph [{content}{paint}{tooltip}]");
        node.children.iter().for_each(|&child| self.node(child));
        self.anchors(id, &indent);
        let _ = writeln!(self.out, "{indent}}}");
        for &id in &self.detours[n] {
            let edge = &picture[id];
            let _ = writeln!(
                self.out,
                "{indent}e{} [shape=plain, style=\"\", height=0, fontsize=10, fontcolor=\"{}\", label=<{}>]",
                id.index(),
                edge_colour(edge),
                edge_label(edge),
            );
        }
    }

    fn edge(&mut self, id: EdgeId) {
        let edge = &self.picture[id];
        if self.detour_around(edge).is_some() {
            for (end, arrow) in [(edge.from, "none"), (edge.to, "back")] {
                let attributes = format!(
                    "{}{}, dir={arrow}",
                    edge_style(edge),
                    self.clip("ltail", end)
                );
                self.join(&self.bottom(end), &format!("e{}", id.index()), &attributes);
            }
            return;
        }
        let ([upper, lower], mut attributes) = (self.ends(edge), edge_style(edge));
        if upper != edge.from {
            attributes += ", dir=back";
        }
        if self.is_cluster(upper) || self.is_cluster(lower) {
            let (tail, head) = (self.clip("ltail", upper), self.clip("lhead", lower));
            // Clipping eats into an edge, and would leave a short one nothing.
            let _ = write!(attributes, "{tail}{head}, minlen=2");
        }
        if !edge.rows.is_empty() {
            let _ = write!(attributes, ", label=<{}>", edge_label(edge));
        }
        self.join(&self.bottom(upper), &self.top(lower), &attributes);
    }

    /// The attribute that stops an edge at a cluster's border.
    fn clip(&self, end: &str, node: NodeId) -> String {
        if self.is_cluster(node) {
            format!(", {end}=cluster_{}", node.index())
        } else {
            String::new()
        }
    }

    /// Each of the attributes has a comma before it.
    fn join(&mut self, tail: &str, head: &str, attributes: &str) {
        let _ = match attributes.strip_prefix(", ") {
            Some(attributes) => writeln!(self.out, "  {tail} -> {head} [{attributes}]"),
            None => writeln!(self.out, "  {tail} -> {head}"),
        };
    }
}

fn edge_style(edge: &Edge) -> String {
    let (colour, mut style) = (edge_colour(edge), String::new());
    if colour != INK {
        let _ = write!(style, ", color=\"{colour}\", fontcolor=\"{colour}\"");
    }
    match edge.kind {
        EdgeKind::Push | EdgeKind::Reset => style += ", penwidth=1.8",
        EdgeKind::Pop | EdgeKind::Default => style += ", style=dashed",
        EdgeKind::Go | EdgeKind::Initial => {}
    }
    if let Some(shade) = edge.shade {
        let _ = write!(style, ", penwidth={}", shade.width);
    }
    if !edge.docs.is_empty() {
        let _ = write!(style, ", tooltip={}", tooltip(&edge.docs));
    }
    style
}

const UNSEEN: &str = "shape=point, style=invis, width=0.01, height=0.01";

/// One end of an edge, which stands for an edge with each of the nodes.
fn group(nodes: impl Iterator<Item = String>) -> String {
    format!("{{{}}}", Vec::from_iter(nodes).join(" "))
}

fn ink(node: &Node) -> &'static str {
    if node.is_unreachable { GREY } else { INK }
}

/// The attributes for a node's shape and text.
fn content(node: &Node) -> String {
    let (ink, title) = (ink(node), html(&node.title));
    match node.shape {
        Shape::State => format!("label=<{}>", box_label(node)),
        Shape::Final => format!("label=<{}>, peripheries=2", box_label(node)),
        Shape::Choice => {
            format!(
                "shape=diamond, style=filled, fillcolor=\"#fff7e0\", margin=0.02, label=<{title} >"
            )
        }
        Shape::History { deep } => format!(
            "shape=circle, style=solid, margin=0, width=0.3, height=0.3, label=<<b>H{}</b><br/><font point-size=\"8\">{title}</font>>",
            if deep { "*" } else { "" },
        ),
        Shape::Initial => format!("shape=point, width=0.14, height=0.14, fillcolor=\"{ink}\""),
        Shape::Fork => {
            format!("style=filled, width=0.6, height=0.06, label=\"\", fillcolor=\"{ink}\"")
        }
        Shape::Pop => format!("shape=oval, style=dashed, height=0.3, fontsize=10, label=<{title}>"),
    }
}

/// The attributes for its lines and colours. A cluster has them all, since it inherits any that it lacks.
fn paint(node: &Node) -> String {
    let is_cluster = !node.children.is_empty();
    let (style, fill) = match node.role {
        Role::Plain if is_cluster => ("", "#ffffff"),
        Role::Plain => ("", ""),
        Role::Region => (",dashed", "#ffffff"),
        Role::Layer if is_cluster => (",bold", "#faf8ff"),
        Role::Layer => (",bold", "#f1ecfd"),
        Role::Elsewhere => (",dotted", "#ffffff"),
    };
    let fill = if node.is_unreachable { "#f3f4f6" } else { fill };
    let mut paint = String::new();
    if matches!(node.shape, Shape::State | Shape::Final) && !fill.is_empty() {
        let _ = write!(
            paint,
            ", style=\"rounded,filled{style}\", fillcolor=\"{fill}\""
        );
    }
    if node.is_unreachable || is_cluster {
        let text = if node.is_unreachable { GREY } else { "black" };
        let _ = write!(paint, ", color=\"{}\", fontcolor=\"{text}\"", ink(node));
    }
    if let Some(shade) = node.shade {
        let _ = write!(paint, ", fillcolor=\"{}\"", shade.fill);
    }
    paint
}

fn node_tooltip(node: &Node) -> String {
    if !node.docs.is_empty() {
        format!(", tooltip={}", tooltip(&node.docs))
    } else if node.children.is_empty() {
        String::new()
    } else {
        format!(", tooltip={}", tooltip(&node.title))
    }
}

fn box_label(node: &Node) -> String {
    let mut label = format!("<b>{} </b>", html(&node.title));
    if !node.tag.is_empty() {
        let _ = write!(label, "<font point-size=\"10\"> «{}»</font>", node.tag);
    }
    if !node.lines.is_empty() {
        let mut rows = String::new();
        for line in &node.lines {
            for (at, row) in line.rows.iter().enumerate() {
                let indent = if at == 0 { "" } else { "    " };
                let _ = write!(rows, "{indent}{}<br align=\"left\"/>", html(row));
            }
        }
        label = format!(
            "<table border=\"0\" cellspacing=\"0\"><tr><td align=\"left\">{label}</td></tr><hr/>\
             <tr><td align=\"left\"><font point-size=\"10\">{rows}</font></td></tr></table>"
        );
    }
    label
}

fn edge_colour(edge: &Edge) -> &'static str {
    if let Some(shade) = edge.shade {
        return shade.ink;
    }
    match edge.kind {
        _ if edge.is_unreachable => GREY,
        EdgeKind::Push | EdgeKind::Pop => "#6d3fc4",
        EdgeKind::Reset => "#b4530a",
        EdgeKind::Go | EdgeKind::Initial | EdgeKind::Default => INK,
    }
}

/// Padded with spaces, since Graphviz sets a label hard against its edge.
fn edge_label(edge: &Edge) -> String {
    let rows: Vec<String> = edge.rows.iter().map(|row| html(row)).collect();
    format!(" {} ", rows.join(" <br/> "))
}

/// Text for an HTML-like label, where Graphviz still expands `\N` and its kin.
fn html(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '&' => out.push_str("&amp;"),
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '"' => out.push_str("&quot;"),
            // Graphviz's lexer fails on a row that is a lone bracket.
            ']' if text.len() == 1 => out.push_str("&#93;"),
            '\\' => out.push_str("\\\\"),
            c => out.push(c),
        }
    }
    out
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// Graphviz takes escapes out of a tooltip twice, and reads entities in it.
fn tooltip(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('\\', "\\\\");
    quoted(&text).replace('\n', "&#10;")
}

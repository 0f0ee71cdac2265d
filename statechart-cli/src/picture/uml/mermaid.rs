//! Takes a picture and gives a Mermaid state diagram.

use super::{Outline, heading};
use statechart_dsl::__private::chart::Chart;
use statechart_dsl::__private::picture::{Edge, Node, NodeId, Picture, Role, Shape};
use std::fmt::Write;

/// Its `maxTextSize`, which a diagram cannot raise for itself.
pub const MOST_MERMAID_CHARACTERS: usize = 50_000;
/// Mermaid 11 takes boxes apart before it lays them out. It may miss one that has three others around
/// it, and then crashes on any edge that ends there.
const DEEPEST_WITH_EDGES: usize = 3;

/// A class, its style, and the nodes that have it.
type Class = (&'static str, &'static str, fn(&Node) -> bool);

const CLASSES: [Class; 4] = [
    ("region", "stroke-dasharray:6 4", |node| {
        node.role == Role::Region
    }),
    ("layer", "stroke:#6d3fc4,stroke-width:2px", |node| {
        node.role == Role::Layer
    }),
    ("elsewhere", "stroke-dasharray:2 3", |node| {
        node.role == Role::Elsewhere || node.shape == Shape::Pop
    }),
    (
        "unreachable",
        "fill:#f3f4f6,stroke:#a3aab5,color:#a3aab5",
        |node| node.is_unreachable,
    ),
];

pub fn to_mermaid(picture: &Picture, chart: &Chart) -> String {
    let outline = Outline::new(picture, chart);
    let mut out = String::from("stateDiagram-v2\n");
    out.extend(
        outline
            .settings()
            .map(|setting| format!("  %% {setting}\n")),
    );
    if outline.has_frame {
        state(&outline, NodeId::FRAME, 1, &mut out);
    } else {
        contents(&outline, NodeId::FRAME, 1, &mut out);
    }
    for crossing in &outline.crossing_edges {
        edge(&outline, crossing, 1, &mut out);
    }
    for (class, style, applies) in CLASSES {
        let nodes = picture.node_ids().filter(|&id| applies(&picture[id]));
        let nodes = nodes.filter(|&id| !outline.is_plain_initial(id));
        let names: Vec<String> = nodes.map(|id| outline.name(id)).collect();
        if !names.is_empty() {
            let _ = writeln!(
                out,
                "  classDef {class} {style}\n  class {} {class}",
                names.join(",")
            );
        }
    }
    out
}

fn state(outline: &Outline, id: NodeId, depth: usize, out: &mut String) {
    let (node, name, indent) = (&outline.picture[id], outline.name(id), "  ".repeat(depth));
    let title = escape(&heading(node));
    // Mermaid wraps a long line by itself.
    let rows: Vec<String> = node
        .lines
        .iter()
        .map(|line| escape(&outline.line_rows(line).join(" ")))
        .collect();
    match node.shape {
        Shape::Initial if outline.is_plain_initial(id) => {}
        Shape::Choice => _ = writeln!(out, "{indent}state {name} <<choice>>"),
        Shape::Fork => _ = writeln!(out, "{indent}state {name} <<fork>>"),
        _ if node.children.is_empty() => {
            let _ = writeln!(out, "{indent}state \"{title}\" as {name}");
            for row in rows {
                let _ = writeln!(out, "{indent}{name} : {row}");
            }
        }
        _ => {
            let _ = writeln!(out, "{indent}state \"{title}\" as {name} {{");
            // A state with children cannot have a description, so its lines get a box inside it.
            if !rows.is_empty() {
                let _ = writeln!(
                    out,
                    "{indent}  state \"{}\" as {name}_lines",
                    rows.join("<br>")
                );
            }
            if outline.has_inward_edge[id.index()] || is_too_deep(outline, id) {
                let (title, name) = outline.stand_in(id);
                let _ = writeln!(out, "{indent}  state \"{}\" as {name}", escape(&title));
            } else if rows.is_empty() && needs_anchor(outline, id) {
                let _ = writeln!(
                    out,
                    "{indent}  state \"\u{a0}\" as {name}_anchor\n{indent}  style {name}_anchor opacity:0"
                );
            }
            contents(outline, id, depth + 1, out);
            let _ = writeln!(out, "{indent}}}");
        }
    }
}

/// Where edges cross a box's border, Mermaid 11 ties those that end on the box to the first leaf in
/// it, and crashes if that is further in. So each box's initial mark comes first.
fn contents(outline: &Outline, id: NodeId, depth: usize, out: &mut String) {
    let (picture, node) = (outline.picture, &outline.picture[id]);
    // Each part is one more box around what is in it.
    let is_parted = node.lines.is_empty()
        && outline.has_plain_regions(node)
        && !is_too_deep(outline, id)
        && !node
            .children
            .iter()
            .any(|&child| holds_boxes(picture, child));
    let (marks, states): (Vec<NodeId>, Vec<NodeId>) = node
        .children
        .iter()
        .partition(|&&child| picture[child].shape == Shape::Initial);
    let (starts, others): (Vec<&Edge>, Vec<&Edge>) = outline.inner_edges[id.index()]
        .iter()
        .partition(|edge| marks.contains(&edge.from));
    marks
        .into_iter()
        .for_each(|mark| state(outline, mark, depth, out));
    starts
        .into_iter()
        .for_each(|start| edge(outline, start, depth, out));
    for (nth, child) in states.into_iter().enumerate() {
        if is_parted && nth > 0 {
            let _ = writeln!(out, "{}--", "  ".repeat(depth));
        }
        state(outline, child, depth, out);
    }
    others
        .into_iter()
        .for_each(|other| edge(outline, other, depth, out));
}

fn is_too_deep(outline: &Outline, id: NodeId) -> bool {
    let node = &outline.picture[id];
    node.depth + usize::from(outline.has_frame) > DEEPEST_WITH_EDGES
        && outline.is_crossed[id.index()]
        && !node.children.is_empty()
}

/// Whether it has no leaf of its own to come first, and so gets one that does not show.
fn needs_anchor(outline: &Outline, id: NodeId) -> bool {
    let (picture, children) = (outline.picture, &outline.picture[id].children);
    children
        .iter()
        .all(|&child| picture[child].shape != Shape::Initial)
        && children
            .iter()
            .any(|child| outline.is_crossed[child.index()])
}

fn holds_boxes(picture: &Picture, id: NodeId) -> bool {
    picture[id]
        .children
        .iter()
        .any(|&child| !picture[child].children.is_empty())
}

fn edge(outline: &Outline, edge: &Edge, depth: usize, out: &mut String) {
    let name = |end, other| match is_too_deep(outline, end) {
        true => outline.stand_in(end).1,
        false => outline.end(end, other),
    };
    let (from, to) = (name(edge.from, edge.to), name(edge.to, edge.from));
    let _ = write!(out, "{}{from} --> {to}", "  ".repeat(depth));
    if !edge.rows.is_empty() {
        let rows: Vec<String> = outline
            .rows(&edge.rows, edge.transition)
            .iter()
            .map(|row| escape(row))
            .collect();
        let _ = write!(out, " : {}", rows.join("<br>"));
    }
    out.push('\n');
}

fn escape(text: &str) -> String {
    let text = super::escape(text, |c| match c.is_ascii() {
        true => format!("#{};", u32::from(c)),
        false => c.to_string(),
    });
    // Mermaid reads any line that holds `direction LR` or the like as that command.
    let mut out = String::new();
    for word in text.split_inclusive(' ') {
        out.push_str(word);
        if word.to_ascii_lowercase().ends_with("direction ") {
            out.pop();
            out.push_str("#32;");
        }
    }
    out
}

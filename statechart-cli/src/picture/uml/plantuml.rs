//! Takes a picture and gives a PlantUML state diagram.

use super::{Outline, heading};
use statechart_dsl::__private::chart::Chart;
use statechart_dsl::__private::picture::{Edge, EdgeKind, NodeId, Picture, Role, Shape};
use std::fmt::Write;

pub fn to_plantuml(picture: &Picture, chart: &Chart) -> String {
    let outline = Outline::new(picture, chart);
    let mut out = String::from("@startuml\nhide empty description\n");
    out.extend(outline.settings().map(|setting| format!("' {setting}\n")));
    if outline.has_frame {
        state(&outline, NodeId::FRAME, 0, &mut out);
    } else {
        let _ = writeln!(out, "title {}", escape(&picture[NodeId::FRAME].title));
        contents(&outline, NodeId::FRAME, 0, &mut out);
    }
    for crossing in &outline.crossing_edges {
        edge(&outline, crossing, 0, &mut out);
    }
    out + "@enduml\n"
}

fn state(outline: &Outline, id: NodeId, depth: usize, out: &mut String) {
    let (node, name, indent) = (&outline.picture[id], outline.name(id), "  ".repeat(depth));
    let style = match (node.shape, node.role) {
        (Shape::Initial, _) if outline.is_plain_initial(id) => return,
        (Shape::Choice, _) => " <<choice>>",
        (Shape::Fork, _) => " <<fork>>",
        _ if node.is_unreachable => " #f3f4f6 ##a3aab5",
        (_, Role::Region) => " ##[dashed]",
        (_, Role::Layer) => " #f0eafd ##[bold]6d3fc4",
        (Shape::Pop, _) | (_, Role::Elsewhere) => " #ffffff ##[dotted]",
        (_, Role::Plain) => "",
    };
    let _ = write!(
        out,
        "{indent}state \"{}\" as {name}{style}",
        escape(&heading(node))
    );
    if !node.children.is_empty() {
        out.push_str(" {\n");
        if outline.has_inward_edge[id.index()] {
            let (title, name) = outline.stand_in(id);
            let _ = writeln!(
                out,
                "{indent}  state \"{}\" as {name} #ffffff ##[dotted]",
                escape(&title)
            );
        }
        contents(outline, id, depth + 1, out);
        let _ = write!(out, "{indent}}}");
    }
    out.push('\n');
    for line in &node.lines {
        let rows: Vec<String> = outline
            .line_rows(line)
            .iter()
            .map(|row| escape(row))
            .collect();
        let _ = writeln!(out, "{indent}{name} : {}", rows.join("\\n    "));
    }
}

fn contents(outline: &Outline, id: NodeId, depth: usize, out: &mut String) {
    let node = &outline.picture[id];
    let is_parted = outline.has_plain_regions(node);
    for (nth, &child) in node.children.iter().enumerate() {
        if is_parted && nth > 0 {
            let _ = writeln!(out, "{}||", "  ".repeat(depth));
        }
        state(outline, child, depth, out);
    }
    for inner in &outline.inner_edges[id.index()] {
        edge(outline, inner, depth, out);
    }
}

fn edge(outline: &Outline, edge: &Edge, depth: usize, out: &mut String) {
    let style = match edge.kind {
        _ if edge.is_unreachable => "[#a3aab5]",
        EdgeKind::Push => "[#6d3fc4,bold]",
        EdgeKind::Pop => "[#6d3fc4,dashed]",
        EdgeKind::Reset => "[#b4530a,bold]",
        EdgeKind::Default => "[dashed]",
        EdgeKind::Go | EdgeKind::Initial => "",
    };
    let (from, to) = (
        outline.end(edge.from, edge.to),
        outline.end(edge.to, edge.from),
    );
    let _ = write!(out, "{}{from} -{style}-> {to}", "  ".repeat(depth));
    if !edge.rows.is_empty() {
        let rows: Vec<String> = outline
            .rows(&edge.rows, edge.transition)
            .iter()
            .map(|row| escape(row))
            .collect();
        let _ = write!(out, " : {}", rows.join("\\n"));
    }
    out.push('\n');
}

fn escape(text: &str) -> String {
    super::escape(text, |c| format!("<U+{:04X}>", u32::from(c)))
}

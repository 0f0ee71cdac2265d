//! Takes a picture and gives it in the state diagram languages of Mermaid and PlantUML.
//!
//! What is written here can be read back, so the compiler's `diagram` knows each of these marks.

mod mermaid;
mod plantuml;
#[cfg(test)]
mod tests;

pub use mermaid::{MOST_MERMAID_CHARACTERS, to_mermaid};
pub use plantuml::to_plantuml;

use statechart_dsl::__private::chart::{Chart, TransitionId, Trigger};
use statechart_dsl::__private::picture::{Edge, Line, Node, NodeId, Picture, Role, Shape};
use std::collections::HashMap;

/// Where both languages let the parts of a picture be written.
struct Outline<'a> {
    picture: &'a Picture,
    chart: &'a Chart,
    /// The numbers of those transitions whose order counts, and would not show otherwise.
    numbers: HashMap<TransitionId, usize>,
    /// For each node, the edges between its own children and from its initial mark.
    inner_edges: Vec<Vec<&'a Edge>>,
    /// These come last, once every state has been declared in its place.
    crossing_edges: Vec<&'a Edge>,
    /// Whether an edge from outside the node ends on it or inside it.
    is_crossed: Vec<bool>,
    /// Whether an edge joins the node to something inside it.
    has_inward_edge: Vec<bool>,
    /// Whether the machine needs a box of its own.
    has_frame: bool,
}

impl<'a> Outline<'a> {
    fn new(picture: &'a Picture, chart: &'a Chart) -> Self {
        let frame = &picture[NodeId::FRAME];
        let mut outline = Self {
            picture,
            chart,
            numbers: HashMap::new(),
            inner_edges: vec![Vec::new(); picture.nodes.len()],
            crossing_edges: Vec::new(),
            is_crossed: vec![false; picture.nodes.len()],
            has_inward_edge: vec![false; picture.nodes.len()],
            has_frame: !frame.lines.is_empty(),
        };
        for edge in &picture.edges {
            let ends = [edge.from, edge.to];
            outline.has_frame |= ends.contains(&NodeId::FRAME);
            let common = picture.common(edge.from, edge.to);
            outline.has_inward_edge[common.index()] |=
                edge.from != edge.to && ends.contains(&common);
            for end in ends {
                outline.is_crossed[end.index()] = true;
                for node in picture.lineage(end).take_while(|&node| node != common) {
                    outline.is_crossed[node.index()] = true;
                }
            }
            match ends.map(|end| picture[end].parent) {
                [Some(a), Some(b)] if a == b => outline.inner_edges[a.index()].push(edge),
                _ => outline.crossing_edges.push(edge),
            }
        }
        outline.number_rivals();
        outline
    }

    /// A state's lines, its arrows to siblings and its other arrows are written in three places.
    fn number_rivals(&mut self) {
        let (chart, mut places) = (self.chart, HashMap::new());
        let inner = self.inner_edges.iter().flatten().map(|edge| (edge, 1));
        for (edge, place) in inner.chain(self.crossing_edges.iter().map(|edge| (edge, 2))) {
            places.extend(
                edge.transition
                    .filter(|_| self.picture[edge.from].shape != Shape::Fork)
                    .map(|id| (id, place)),
            );
        }
        let are_rivals =
            |a: TransitionId, b: TransitionId| match (&chart[a].trigger, &chart[b].trigger) {
                (Trigger::Eventless, Trigger::Eventless) => true,
                (a, b) => a.overlaps(b) || a.time().is_some() && b.time().is_some(),
            };
        for state in &chart.states {
            let mut by_place = [const { Vec::new() }; 3];
            for &id in &state.transitions {
                by_place[places.get(&id).copied().unwrap_or(0)].push(id);
            }
            let is_in_doubt = [(0, 1), (0, 2), (1, 2)].iter().any(|&(one, other)| {
                by_place[one]
                    .iter()
                    .any(|&a| by_place[other].iter().any(|&b| are_rivals(a, b)))
            });
            if is_in_doubt {
                self.numbers
                    .extend(state.transitions.iter().copied().zip(1..));
            }
        }
    }

    /// With the transition's number before the first, if it has one.
    fn rows(&self, rows: &[String], transition: Option<TransitionId>) -> Vec<String> {
        let mut rows = rows.to_vec();
        if let (Some(first), Some(number)) = (
            rows.first_mut(),
            transition.and_then(|id| self.numbers.get(&id)),
        ) {
            first.insert_str(0, &format!("{number}. "));
        }
        rows
    }

    fn line_rows(&self, line: &Line) -> Vec<String> {
        self.rows(&line.rows, line.transition)
    }

    /// What a picture does not show, for comments.
    fn settings(&self) -> impl Iterator<Item = String> {
        let chart = self.chart;
        let kind = if chart.is_wall { " wall" } else { "" };
        let rate = chart
            .clock
            .map_or(String::new(), |rate| format!(" {rate}hz"));
        let clock = (chart.is_wall || chart.clock.is_some()).then(|| format!("clock{kind}{rate}"));
        let queue = chart.queue.map(|size| format!("queue {size}"));
        let settings = [Some(format!("machine {}", chart.name.text)), clock, queue];
        settings
            .into_iter()
            .flatten()
            .map(|setting| format!("statechart: {setting}"))
    }

    /// Neither language draws an edge between a state and its insides, so a box in it stands in.
    fn stand_in(&self, id: NodeId) -> (String, String) {
        (
            format!("({} itself)", self.picture[id].title),
            self.name(id) + "_itself",
        )
    }

    fn end(&self, end: NodeId, other: NodeId) -> String {
        match end != other && self.picture.holds(end, other) {
            true => self.stand_in(end).1,
            false => self.name(end),
        }
    }

    /// Whether the node's children can be parted by `--`, across which no edge may run.
    fn has_plain_regions(&self, node: &Node) -> bool {
        let is_sealed = |child: &NodeId| {
            self.picture[*child].role == Role::Region && !self.is_crossed[child.index()]
        };
        node.children.iter().all(is_sealed)
    }

    /// Whether the node can be written `[*]`, which only works beside its target.
    fn is_plain_initial(&self, id: NodeId) -> bool {
        let node = &self.picture[id];
        let leaves = |parent: NodeId| {
            self.inner_edges[parent.index()]
                .iter()
                .any(|edge| edge.from == id)
        };
        node.shape == Shape::Initial && node.parent.is_some_and(leaves)
    }

    fn name(&self, id: NodeId) -> String {
        match self.is_plain_initial(id) {
            true => "[*]".to_owned(),
            false => {
                // Where the box does not show the state's name, its id keeps it.
                let node = &self.picture[id];
                let name = node.state.map(|state| &self.chart[state].name.text);
                let name = name.filter(|&name| {
                    name.is_ascii() && (node.shape == Shape::Choice || *name != node.title)
                });
                format!(
                    "s{}{}",
                    id.index(),
                    name.map_or(String::new(), |name| format!("x{name}"))
                )
            }
        }
    }
}

/// The text of a node's box. Neither language names its own history and final marks.
fn heading(node: &Node) -> String {
    let (title, tag) = (&node.title, &node.tag);
    match node.shape {
        Shape::Initial => "●".to_owned(),
        Shape::Final => format!("◉ {title}"),
        Shape::History { deep: false } => format!("(H) {title}"),
        Shape::History { deep: true } => format!("(H*) {title}"),
        _ if title.trim().is_empty() => "\u{a0}".to_owned(),
        _ if tag.is_empty() => title.clone(),
        _ => format!("{title} «{tag}»"),
    }
}

/// Spells by number every sign that may mean something to either language.
fn escape(text: &str, spell: impl Fn(char) -> String) -> String {
    let mut out = String::new();
    let mut before = ' ';
    let afters = text.chars().skip(1).chain([' ']);
    for (c, after) in text.chars().zip(afters) {
        let is_plain = match c {
            // Doubled or around a word, these are markup.
            '_' => before.is_alphanumeric() && after.is_alphanumeric(),
            '/' | '.' => before != c,
            // PlantUML takes these for quotes.
            '«' | '»' | '“' | '”' => false,
            _ => !c.is_ascii() || c.is_ascii_alphanumeric() || " (),!?".contains(c),
        };
        if is_plain {
            out.push(c);
        } else {
            out.push_str(&spell(c));
        }
        before = c;
    }
    out
}

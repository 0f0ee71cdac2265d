//! Takes a picture and its layout, and gives SVG text.
//!
//! Every state and edge is one group. Groups do not nest, so a class on one styles nothing else.

use super::font::TITLE;
use super::geometry::{Point, Rect, point};
use super::layout::{Layout, Placed, Route, corner_radius};
use super::measure::{self, FINAL_MARK, INDENT, LABEL_MARGIN, LINES_MARGIN, ROW_HEIGHT};
use super::measure::{TAG_GAP, TEXT_MARGIN, TITLE_HEIGHT};
use super::style;
use statechart_dsl::__private::chart::TransitionId;
use statechart_dsl::__private::picture::{Edge, EdgeKind, Node, NodeId, Picture, Role, Shape};

const ARROW_LENGTH: f64 = 8.0;
const ARROW_HALF_WIDTH: f64 = 3.8;
const BEND_RADIUS: f64 = 6.0;
/// From the top of a row to its baseline.
const BASELINE: f64 = 10.8;

pub fn draw(picture: &Picture, layout: &Layout) -> String {
    let (width, height) = (layout.size.width, layout.size.height);
    let name = escape(&picture[NodeId::FRAME].title);
    let is_shaded = picture.nodes.iter().any(|node| node.shade.is_some());
    let mut svg = Svg(format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"sc-diagram\" width=\"{width}\" \
         height=\"{height}\" viewBox=\"0 0 {width} {height}\" role=\"img\" \
         aria-label=\"Statechart {name}\">\n<style>\n{}</style>\n",
        style::sheet() + &is_shaded.then(style::shades).unwrap_or_default(),
    ));
    svg.rect("sc-paper", Rect::new(Point::default(), layout.size), 0.0);
    for (node, placed) in picture.nodes.iter().zip(&layout.boxes) {
        svg.node(node, *placed);
    }
    for (edge, route) in picture.edges.iter().zip(&layout.routes) {
        svg.edge(edge, route);
    }
    svg.0 + "</svg>\n"
}

struct Svg(String);

impl Svg {
    fn add(&mut self, element: &str) {
        self.0.push_str(element);
        self.0.push('\n');
    }

    fn open(&mut self, classes: &[&str], data: &str, docs: &str) {
        let classes = classes.iter().filter(|class| !class.is_empty());
        let classes: Vec<String> = classes.map(|class| format!("sc-{class}")).collect();
        self.add(&format!("<g class=\"{}\"{data}>", classes.join(" ")));
        if !docs.is_empty() {
            self.add(&format!("<title>{}</title>", escape(docs)));
        }
    }

    fn rect(&mut self, class: &str, rect: Rect, radius: f64) {
        let [x, y, width, height] = [rect.x, rect.y, rect.width, rect.height].map(round);
        self.add(&format!(
            r#"<rect class="{class}" x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}"/>"#
        ));
    }

    fn circle(&mut self, class: &str, centre: Point, radius: f64) {
        let (x, y) = (round(centre.x), round(centre.y));
        self.add(&format!(
            r#"<circle class="{class}" cx="{x}" cy="{y}" r="{radius}"/>"#
        ));
    }

    fn polygon(&mut self, class: &str, corners: &[Point]) {
        let corners: Vec<String> = corners.iter().copied().map(pair).collect();
        self.add(&format!(
            r#"<polygon class="{class}" points="{}"/>"#,
            corners.join(" ")
        ));
    }

    fn rule(&mut self, across: Rect, y: f64) {
        let (start, end) = (pair(point(across.x, y)), round(across.right()));
        self.add(&format!(r#"<path class="sc-rule" d="M{start}H{end}"/>"#));
    }

    fn text(&mut self, class: &str, at: Point, extra: &str, text: &str) {
        let (x, y, text) = (round(at.x), round(at.y), escape(text));
        self.add(&format!(
            r#"<text class="{class}" x="{x}" y="{y}"{extra}>{text}</text>"#
        ));
    }

    fn centred(&mut self, class: &str, at: Point, text: &str) {
        self.text(class, at, r#" text-anchor="middle""#, text);
    }

    fn node(&mut self, node: &Node, placed: Placed) {
        let data = match node.state {
            Some(state) if node.parent.is_some() => {
                let label = escape(&node.label);
                format!(
                    r#" data-state="{label}" data-state-index="{}""#,
                    state.index()
                )
            }
            _ => String::new(),
        };
        self.open(&classes(node), &data, &node.docs);
        let rect = placed.rect;
        let (centre, radius) = (rect.centre(), corner_radius(node.shape, rect));
        let baseline = centre + point(0.0, 4.3);
        match node.shape {
            Shape::State | Shape::Final => {
                self.rect("sc-shape", rect, radius);
                self.header(node, placed);
            }
            Shape::Choice => {
                let corners = [
                    point(centre.x, rect.y),
                    point(rect.right(), centre.y),
                    point(centre.x, rect.bottom()),
                    point(rect.x, centre.y),
                ];
                self.polygon("sc-shape", &corners);
                self.centred("sc-title", baseline, &node.title);
            }
            Shape::History { deep } => {
                self.rect("sc-shape", rect, radius);
                self.centred("sc-title", baseline, if deep { "H*" } else { "H" });
                let beside = point(rect.right() + 4.0, baseline.y);
                self.text("sc-tag", beside, "", &node.title);
            }
            Shape::Initial | Shape::Fork => self.rect("sc-dot", rect, radius),
            Shape::Pop => {
                self.rect("sc-shape", rect, radius);
                self.centred("sc-tag", baseline, &node.title);
            }
        }
        self.add("</g>");
    }

    fn header(&mut self, node: &Node, Placed { rect, header }: Placed) {
        let left = header.x + TEXT_MARGIN;
        let mut at = point(left, header.y + TITLE_HEIGHT / 2.0 + 4.6);
        if node.shape == Shape::Final {
            let centre = at + point(6.5, -4.6);
            self.circle("sc-shape", centre, 6.5);
            self.circle("sc-dot", centre, 3.8);
            at.x += FINAL_MARK;
        }
        self.text("sc-title", at, "", &node.title);
        if let Some(tag) = measure::tag(node) {
            at.x += TITLE.width(&node.title) + TAG_GAP;
            self.text("sc-tag", at, "", &tag);
        }
        if !node.children.is_empty() {
            self.rule(rect, header.bottom());
        } else if !node.lines.is_empty() {
            self.rule(rect, header.y + TITLE_HEIGHT);
        }
        let mut y = header.y + TITLE_HEIGHT + LINES_MARGIN + BASELINE;
        for line in &node.lines {
            for (nth, row) in line.rows.iter().enumerate() {
                let x = left + if nth == 0 { 0.0 } else { INDENT };
                self.text(
                    "sc-text",
                    point(x, y),
                    &transition_data(line.transition),
                    row,
                );
                y += ROW_HEIGHT;
            }
        }
    }

    fn edge(&mut self, edge: &Edge, route: &Route) {
        let kind = match edge.kind {
            EdgeKind::Go => "",
            EdgeKind::Push => "push",
            EdgeKind::Pop => "pop",
            EdgeKind::Reset => "reset",
            EdgeKind::Initial => "start",
            EdgeKind::Default => "default",
        };
        let classes = [
            "edge",
            kind,
            if edge.is_unreachable {
                "unreachable"
            } else {
                ""
            },
            edge.shade.map_or("", |shade| shade.name),
        ];
        self.open(&classes, &transition_data(edge.transition), &edge.docs);

        let mut points = route.points.clone();
        if let [.., before, end] = &mut points[..] {
            let tip = *end;
            *end = towards(tip, *before, ARROW_LENGTH);
            let scale = ARROW_HALF_WIDTH / ARROW_LENGTH;
            let (dx, dy) = ((tip.y - end.y) * scale, (tip.x - end.x) * scale);
            let head = [tip, *end + point(dx, dy), *end + point(-dx, -dy)];
            self.polygon("sc-head", &head);
        }
        self.add(&format!(
            r#"<path class="sc-path" d="{}"/>"#,
            rounded(&points)
        ));
        if let Some(label) = route.label {
            self.rect("sc-label", label, 4.0);
            let mut at = point(label.centre().x, label.y + LABEL_MARGIN.height + BASELINE);
            for row in &edge.rows {
                self.centred("sc-text", at, row);
                at.y += ROW_HEIGHT;
            }
        }
        self.add("</g>");
    }
}

fn classes(node: &Node) -> Vec<&'static str> {
    let mut classes = match node.shape {
        Shape::State if node.parent.is_none() => vec!["machine"],
        Shape::State => vec!["state"],
        Shape::Final => vec!["state", "final"],
        Shape::Choice => vec!["state", "choice"],
        Shape::History { .. } => vec!["history"],
        Shape::Initial => vec!["initial"],
        Shape::Fork => vec!["fork"],
        Shape::Pop => vec!["beneath"],
    };
    let is_compound = !node.children.is_empty();
    let flags = [
        (is_compound, "compound"),
        (is_compound && node.depth % 2 == 1, "odd"),
        (node.role == Role::Region, "region"),
        (node.role == Role::Layer, "layer"),
        (node.role == Role::Elsewhere, "elsewhere"),
        (node.is_unreachable, "unreachable"),
    ];
    classes.extend(flags.iter().filter(|flag| flag.0).map(|flag| flag.1));
    classes.extend(node.shade.map(|shade| shade.name));
    classes
}

fn transition_data(transition: Option<TransitionId>) -> String {
    transition.map_or_else(String::new, |id| {
        format!(r#" data-transition="{}""#, id.index())
    })
}

/// Path data for a line through `points`, with its corners rounded.
fn rounded(points: &[Point]) -> String {
    let mut data = format!("M{}", pair(points[0]));
    for bend in points.windows(3) {
        let [before, corner, after] = [bend[0], bend[1], bend[2]];
        let radius = BEND_RADIUS.min(distance(before, corner).min(distance(corner, after)) / 2.0);
        let [start, end] =
            [before, after].map(|neighbour| pair(towards(corner, neighbour, radius)));
        data += &format!("L{start}Q{} {end}", pair(corner));
    }
    format!("{data}L{}", pair(points[points.len() - 1]))
}

fn distance(a: Point, b: Point) -> f64 {
    (a.x - b.x).hypot(a.y - b.y)
}

fn towards(from: Point, to: Point, length: f64) -> Point {
    let share = length / distance(from, to).max(f64::EPSILON);
    from + point((to.x - from.x) * share, (to.y - from.y) * share)
}

fn round(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

fn pair(at: Point) -> String {
    format!("{},{}", round(at.x), round(at.y))
}

fn escape(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('"', "&quot;");
    text.replace('<', "&lt;").replace('>', "&gt;")
}

//! What must hold of the layout of any picture.

use super::geometry::{Point, Rect};
use super::layout::Layout;
use super::measure::TEXT_MARGIN;
use statechart_dsl::__private::chart::{self, Chart};
use statechart_dsl::__private::picture::{NodeId, Picture, Shape, View};
use std::path::Path;

const SLACK: f64 = 0.5;

fn chart(text: &str) -> Chart {
    let (mut charts, findings) = chart::from_text(text);
    assert!(
        !findings.iter().any(|finding| finding.is_error()),
        "{findings:#?}"
    );
    charts.remove(0)
}

fn overlap(a: Rect, b: Rect) -> bool {
    a.x + SLACK < b.right()
        && b.x + SLACK < a.right()
        && a.y + SLACK < b.bottom()
        && b.y + SLACK < a.bottom()
}

fn contains(outer: Rect, inner: Rect) -> bool {
    outer.x <= inner.x + SLACK
        && outer.y <= inner.y + SLACK
        && inner.right() <= outer.right() + SLACK
        && inner.bottom() <= outer.bottom() + SLACK
}

fn stretch(ends: &[Point]) -> Rect {
    Rect {
        x: ends[0].x.min(ends[1].x),
        y: ends[0].y.min(ends[1].y),
        width: (ends[0].x - ends[1].x).abs(),
        height: (ends[0].y - ends[1].y).abs(),
    }
}

fn box_faults(picture: &Picture, layout: &Layout, faults: &mut Vec<String>) {
    for (node, placed) in picture.nodes.iter().zip(&layout.boxes) {
        let title = &node.title;
        if node.shape == Shape::State && !contains(placed.rect, placed.header) {
            faults.push(format!("the text of {title} sticks out"));
        }
        let rect = |id: &NodeId| layout.boxes[id.index()].rect;
        for (at, child) in node.children.iter().enumerate() {
            if !contains(placed.rect, rect(child)) || rect(child).y < placed.header.bottom() {
                faults.push(format!("a child of {title} is out of place"));
            }
            if node.children[..at]
                .iter()
                .any(|sibling| overlap(rect(sibling), rect(child)))
            {
                faults.push(format!("children of {title} overlap"));
            }
        }
    }
}

fn edge_faults(picture: &Picture, layout: &Layout, faults: &mut Vec<String>) {
    for (at, (edge, route)) in picture.edges.iter().zip(&layout.routes).enumerate() {
        let (from, to) = (&picture[edge.from].title, &picture[edge.to].title);
        let mut fault =
            |what: String| faults.push(format!("{from} -> {to} {:?}: {what}", edge.rows));
        let stretches: Vec<Rect> = route.points.windows(2).map(stretch).collect();
        if stretches
            .iter()
            .any(|stretch| stretch.width > 2.0 && stretch.height > 2.0)
        {
            fault("slants".to_owned());
        }
        if route.label.is_some() == edge.rows.is_empty() {
            fault("has lost or gained a label".to_owned());
        }
        if let Some(label) = route.label.filter(|_| edge.from != edge.to)
            && !stretches.iter().any(|&stretch| overlap(stretch, label))
        {
            fault("is away from its label".to_owned());
        }
        for (end, point) in [
            (edge.from, route.points.first()),
            (edge.to, route.points.last()),
        ] {
            let (placed, point) = (layout.boxes[end.index()], *point.unwrap());
            let lines = [placed.rect.y, placed.rect.bottom(), placed.header.bottom()];
            let is_on_outline = lines.iter().any(|y| (y - point.y).abs() < 2.0)
                || point.x == placed.rect.right()
                || picture[end].shape != Shape::State;
            if !is_on_outline || !contains(placed.rect, stretch(&[point, point])) {
                fault(format!("misses {}", picture[end].title));
            }
        }
        for (id, placed) in picture.node_ids().zip(&layout.boxes) {
            let title = &picture[id].title;
            let holds = |end| id != end && picture.holds(id, end);
            let (is_own, is_compound) = (
                holds(edge.from) || holds(edge.to),
                !picture[id].children.is_empty(),
            );
            let is_round = picture[id].shape != Shape::State && (id == edge.from || id == edge.to);
            let text = Rect {
                x: placed.header.x + TEXT_MARGIN / 2.0,
                width: placed.header.width - TEXT_MARGIN,
                ..placed.header
            };
            let barred = if is_own { text } else { placed.rect };
            if !is_round && stretches.iter().any(|&stretch| overlap(stretch, barred)) {
                fault(format!("runs through {title}"));
            }
            let Some(label) = route.label else { continue };
            let is_around = is_compound && (holds(edge.from) || id == edge.from && holds(edge.to));
            if is_around && (!contains(placed.rect, label) || label.y < placed.header.bottom()) {
                fault(format!("has its label outside {title}"));
            } else if !is_around && overlap(label, placed.rect) {
                fault(format!("has its label on {title}"));
            }
        }
        let others = layout
            .routes
            .iter()
            .enumerate()
            .filter(|other| other.0 != at);
        for label in others.filter_map(|(_, other)| other.label) {
            if route.label.is_some_and(|own| overlap(own, label)) {
                fault("has its label on another".to_owned());
            }
            if stretches.iter().any(|&stretch| overlap(stretch, label)) {
                fault("runs through another's label".to_owned());
            }
        }
    }
}

fn assert_tidy(name: &str, chart: &Chart, view: &View) {
    let picture = Picture::new(chart, view);
    // With no allowance, all but the smallest boxes are ladders.
    for layout in [Layout::new(&picture), Layout::within(&picture, 0.0)] {
        let (layout, mut faults) = (layout.unwrap(), Vec::new());
        box_faults(&picture, &layout, &mut faults);
        edge_faults(&picture, &layout, &mut faults);
        assert!(faults.is_empty(), "{name} with {view:?}: {faults:#?}");
    }
}

#[test]
fn nothing_overlaps_and_every_edge_meets_its_states() {
    let traces = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/traces");
    let mut count = 0;
    for folder in ["core", "stacks"] {
        for file in std::fs::read_dir(traces.join(folder)).unwrap() {
            let path = file.unwrap().path();
            if path.extension().is_none_or(|extension| extension != "sc") {
                continue;
            }
            let chart = chart(&std::fs::read_to_string(&path).unwrap());
            let name = path.display().to_string();
            assert_tidy(&name, &chart, &View::default());
            let view = View {
                focus: chart.named_states().find(|&state| !chart.is_leaf(state)),
                depth: Some(1),
                ..View::default()
            };
            if chart.states.len().is_multiple_of(4) {
                assert_tidy(&name, &chart, &view);
            }
            count += 1;
        }
    }
    assert!(count > 0, "no charts in {}", traces.display());
}

#[test]
fn odd_charts_are_tidy_too() {
    for text in [
        "machine Ticker { every 1s do tick; state Only; }",
        "machine M { state A { on X => A; on Y => A; on Z if g => A do f; } on W => A; }",
        "machine M { choice C { if g => C do f; if h => A; else => A; } state A { on X => C; } }",
        "machine M { parallel P { state A { on X => B; on Y => A; } state B { on X => P; } on Z => A; } }",
    ] {
        assert_tidy(text, &chart(text), &View::default());
    }
}

#[test]
fn regions_stand_level_and_in_order_with_their_first_states_on_top() {
    let chart = chart(
        "machine M { parallel P {
            state Left { initial B; state A { on Go => B; } state B { on Go => A; } }
            state Right { state C; }
        } }",
    );
    let picture = Picture::new(&chart, &View::default());
    let layout = Layout::new(&picture).unwrap();
    let rect = |title: &str| {
        let at = picture.nodes.iter().position(|node| node.title == title);
        layout.boxes[at.unwrap()].rect
    };
    let (left, right) = (rect("Left"), rect("Right"));
    assert_eq!((left.y, left.height), (right.y, right.height));
    assert!(left.right() < right.x);
    assert!(rect("B").bottom() < rect("A").y);
}

#[test]
fn a_box_too_tangled_for_the_engine_is_still_tidy() {
    let text = statechart_tests::large::tangles(1, 120, 6);
    assert_tidy("tangle", &chart(&text), &View::default());
}

#[test]
fn small_regions_share_a_column_beside_a_tall_one_and_fill_it() {
    let steps: String = (0..8)
        .map(|n| {
            format!(
                "state T{n} {{ on AStepWithALongName => T{}; }}",
                (n + 1) % 8
            )
        })
        .collect();
    let chart = chart(&format!(
        "machine M {{ parallel P {{ state Tall {{ {steps} }} state A {{ state X; }} state B {{ state Y; }} state C {{ state Z; }} }} }}"
    ));
    let picture = Picture::new(&chart, &View::default());
    let layout = Layout::new(&picture).unwrap();
    let [tall, a, b, c] = ["Tall", "A", "B", "C"].map(|title| {
        let at = picture.nodes.iter().position(|node| node.title == title);
        layout.boxes[at.unwrap()].rect
    });
    assert!(tall.right() < a.x && a.x == b.x && b.x == c.x && a.y < b.y && b.y < c.y);
    assert!(a.y == tall.y && (c.bottom() - tall.bottom()).abs() < SLACK);
}

#[test]
fn a_label_is_near_the_source_of_its_arrow() {
    let steps: String = (0..8)
        .map(|n| {
            format!(
                "state S{n} {{ on Next => S{}; on Skip => S8; on Back => S0; on Quit => Off; }}",
                n + 1
            )
        })
        .collect();
    let nested =
        format!("machine M {{ state Off {{ on Start => S4; }} state On {{ {steps} state S8; }} }}");
    for text in [&*nested, include_str!("../../../../examples/charts/tcp.sc")] {
        let picture = Picture::new(&chart(text), &View::default());
        for layout in [Layout::new(&picture), Layout::within(&picture, 0.0)] {
            let layout = layout.unwrap();
            for (edge, route) in picture.edges.iter().zip(&layout.routes) {
                let Some(label) = route.label.filter(|_| !picture.holds(edge.from, edge.to)) else {
                    continue;
                };
                let distance = (label.centre().y - route.points[0].y).abs();
                assert!(distance < 200.0, "{:?} is {distance} away", edge.rows);
            }
        }
    }
}

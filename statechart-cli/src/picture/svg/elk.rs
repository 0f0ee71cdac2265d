//! The layout engine. Takes a graph, and gives the places of its nodes, links and labels in rows.
//! Nothing else knows that the engine is `elkrs`.

use super::geometry::{Point, Rect, Side, point, size};
use super::graph::{Arranged, Graph, Link, Node, Row};
use serde_json::{Value, json};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// In seconds. Past this the fit does not hold.
const MOST_FOR_FINE: f64 = 0.7;
/// What a box of two or three states costs.
const ALWAYS_AFFORDED: f64 = 2e-3;

/// How hard the engine tries.
#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// Its time grows with the square of the graph's points, or faster.
    Fine,
    Quick,
}

impl Effort {
    /// The most that `allowance` pays for, if any. The seconds are reckoned from a fit to measured
    /// times, not read from a clock, so that a picture is the same on every machine.
    pub fn within(allowance: &mut f64, graph: &Graph) -> Option<Self> {
        let (points, links) = (graph.points() as f64, graph.links.len() as f64);
        let quick = 5e-4 + 5e-5 * points + 3e-7 * links * links;
        let fine = quick + 1.5e-6 * points * points;
        let (effort, cost) = match *allowance {
            left if fine <= left.min(MOST_FOR_FINE) => (Self::Fine, fine),
            left if quick <= left.max(ALWAYS_AFFORDED) => (Self::Quick, quick),
            _ => return None,
        };
        *allowance = (*allowance - cost).max(0.0);
        Some(effort)
    }
}

pub struct Engine(elkrs::core::Elk);

impl Engine {
    pub fn new() -> Self {
        Self(elkrs::create_elk())
    }

    pub fn arrange(&self, graph: &Graph, effort: Effort) -> Result<Arranged, String> {
        let request = request(graph, effort).to_string();
        // It panics wherever the Java it was ported from throws.
        let answer = catch_unwind(AssertUnwindSafe(|| self.0.layout_json(&request)));
        let answer = answer.map_err(|_| "it crashed".to_owned())??;
        read(graph, &answer).ok_or_else(|| "its answer is incomplete".to_owned())
    }
}

fn request(graph: &Graph, effort: Effort) -> Value {
    let mut ports = vec![Vec::new(); graph.nodes.len()];
    for (id, port) in graph.ports.iter().enumerate() {
        let (side, y) = match port.side {
            Side::Top => ("NORTH", 0.0),
            Side::Bottom => ("SOUTH", graph.nodes[port.node].size.height),
        };
        ports[port.node].push(json!({
            "id": format!("p{id}"), "x": port.x, "y": y, "width": 0, "height": 0,
            "layoutOptions": { "elk.port.side": side },
        }));
    }
    let node = |(id, (node, ports)): (usize, (&Node, Vec<Value>))| {
        json!({
            "id": format!("n{id}"), "width": node.size.width, "height": node.size.height,
            "ports": ports,
            "layoutOptions": {
                "elk.portConstraints": if node.has_loose_ports { "FIXED_SIDE" } else { "FIXED_POS" },
                "elk.layered.layering.layerConstraint": match node.row {
                    Row::Any => "NONE",
                    Row::Outermost(Side::Top) => "FIRST_SEPARATE",
                    Row::Outermost(Side::Bottom) => "LAST_SEPARATE",
                },
            },
        })
    };
    let link = |(id, link): (usize, &Link)| {
        let label = link.label.map(|label| {
            json!({
                "text": "label", "width": label.width, "height": label.height,
                "layoutOptions": {
                    "elk.edgeLabels.inline": "true",
                    "elk.layered.edgeLabels.centerLabelPlacementStrategy": match link.label_end {
                        Side::Top => "TAIL_LAYER",
                        Side::Bottom => "HEAD_LAYER",
                    },
                },
            })
        });
        json!({
            "id": format!("e{id}"),
            "sources": [format!("p{}", link.upper)], "targets": [format!("p{}", link.lower)],
            "labels": label.as_slice(),
        })
    };
    let is_fine = effort == Effort::Fine;
    json!({
        "id": "level",
        "layoutOptions": {
            "elk.algorithm": "layered",
            "elk.direction": "DOWN",
            "elk.padding": "[top=0,left=0,bottom=0,right=0]",
            // Edges are carried on from the outermost rows, which must so span the whole graph.
            "elk.separateConnectedComponents": "false",
            "elk.spacing.nodeNode": "22",
            "elk.spacing.edgeNode": "14",
            "elk.spacing.edgeEdge": "11",
            "elk.spacing.edgeLabel": "0",
            "elk.layered.spacing.nodeNodeBetweenLayers": "18",
            "elk.layered.spacing.edgeNodeBetweenLayers": "15",
            "elk.layered.spacing.edgeEdgeBetweenLayers": "8",
            "elk.layered.nodePlacement.strategy": if is_fine { "NETWORK_SIMPLEX" } else { "BRANDES_KOEPF" },
            "elk.layered.thoroughness": if is_fine { "12" } else { "2" },
        },
        "children": graph.nodes.iter().zip(ports).enumerate().map(node).collect::<Vec<_>>(),
        "edges": graph.links.iter().enumerate().map(link).collect::<Vec<_>>(),
    })
}

fn read(graph: &Graph, answer: &Value) -> Option<Arranged> {
    let mut arranged = Arranged {
        nodes: vec![Rect::default(); graph.nodes.len()],
        ports: vec![0.0; graph.ports.len()],
        links: vec![Vec::new(); graph.links.len()],
        labels: vec![None; graph.links.len()],
    };
    for node in list(&answer["children"]) {
        *arranged.nodes.get_mut(index(node)?)? = rect(node);
        for port in list(&node["ports"]) {
            *arranged.ports.get_mut(index(port)?)? = place(port).x;
        }
    }
    for link in list(&answer["edges"]) {
        let section = list(&link["sections"]).first()?;
        let points = std::iter::once(&section["startPoint"])
            .chain(list(&section["bendPoints"]))
            .chain([&section["endPoint"]]);
        *arranged.links.get_mut(index(link)?)? = points.map(place).collect();
        *arranged.labels.get_mut(index(link)?)? = list(&link["labels"]).first().map(rect);
    }
    let is_complete = arranged.links.iter().all(|link| !link.is_empty());
    is_complete.then_some(arranged)
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn index(item: &Value) -> Option<usize> {
    item["id"].as_str()?.get(1..)?.parse().ok()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or(0.0)
}

fn place(item: &Value) -> Point {
    point(number(&item["x"]), number(&item["y"]))
}

fn rect(item: &Value) -> Rect {
    let size = size(number(&item["width"]), number(&item["height"]));
    Rect::new(place(item), size)
}

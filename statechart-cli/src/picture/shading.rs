//! Takes a picture and what a trace counted, and writes and shades the counts into it.

use crate::trace::Tally;
use statechart_dsl::__private::picture::{Picture, Shade, Shape};

pub fn shade(picture: &mut Picture, tally: &Tally) {
    let (states, transitions) = (tally.states(), &tally.transitions);
    let most = [&states, transitions].map(|counts| counts.iter().copied().max().unwrap_or(0));
    for edge in &mut picture.edges {
        let Some(count) = edge
            .transition
            .map(|transition| transitions[transition.index()])
        else {
            continue;
        };
        edge.shade = shade_of(count, most[1], edge.is_unreachable);
        // The prongs of a fork have no text.
        if picture.nodes[edge.from.index()].state.is_some() {
            edge.rows.push(format!("×{count}"));
        }
    }
    for node in &mut picture.nodes {
        for line in &mut node.lines {
            if let (Some(transition), Some(row)) = (line.transition, line.rows.last_mut()) {
                *row += &format!(" ×{}", transitions[transition.index()]);
            }
        }
        let is_counted = node.parent.is_some() && !matches!(node.shape, Shape::History { .. });
        if let Some(count) = node
            .state
            .filter(|_| is_counted)
            .map(|state| states[state.index()])
        {
            node.title += &format!(" ×{count}");
            // One fill inside another would hide it.
            node.shade =
                shade_of(count, most[0], node.is_unreachable).filter(|_| node.children.is_empty());
        }
    }
}

/// By its logarithm, since one busy loop would leave everything else alike.
fn shade_of(count: u64, most: u64, is_unreachable: bool) -> Option<Shade> {
    let level = match count {
        0 if is_unreachable => return None,
        0 => 0,
        _ => {
            let share = (count as f64).ln() / (most.max(2) as f64).ln();
            1 + (share * (Shade::ALL.len() - 2) as f64).round() as usize
        }
    };
    Some(Shade::ALL[level])
}

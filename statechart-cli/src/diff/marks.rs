//! Marks a diff's changes in the picture of the new chart, by colour and by a sign.

use super::Diff;
use super::changes::{Change, Edit};
use super::parts::PartKind;
use statechart_dsl::__private::picture::{Line, Picture, Shade};
use std::collections::HashMap;

fn mark(change: &Change) -> (&'static str, Shade) {
    match change.change {
        Edit::Added => ("(new)", Shade::ADDED),
        _ => ("(changed)", Shade::CHANGED),
    }
}

impl Diff {
    pub fn mark(&self, picture: &mut Picture) {
        let (mut transitions, mut states) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
        for change in &self.changes {
            match change.transition {
                Some(transition) => drop(transitions.insert(transition, mark(change))),
                None => states.entry(change.place).or_default().push(change),
            }
        }
        for edge in &mut picture.edges {
            if let Some(&(sign, shade)) = edge.transition.and_then(|id| transitions.get(&id)) {
                edge.shade = Some(shade);
                // The prongs of a fork have no text.
                edge.rows.extend(
                    picture.nodes[edge.from.index()]
                        .state
                        .map(|_| sign.to_owned()),
                );
            }
        }
        for node in &mut picture.nodes {
            for line in &mut node.lines {
                let marked = line.transition.and_then(|id| transitions.get(&id));
                if let (Some((sign, _)), Some(row)) = (marked, line.rows.last_mut()) {
                    *row += &format!(" {sign}");
                }
            }
            let Some(changes) = node.state.and_then(|state| states.get(&state)) else {
                continue;
            };
            let is_new =
                |change: &&&Change| change.kind == PartKind::State && change.change == Edit::Added;
            let (sign, shade) = changes
                .iter()
                .find(is_new)
                .map_or(("(changed)", Shade::CHANGED), |change| mark(change));
            node.title += &format!(" {sign}");
            // One fill inside another would hide it.
            node.shade = node.children.is_empty().then_some(shade);
            let removed = changes
                .iter()
                .filter(|change| change.change == Edit::Removed);
            node.lines.extend(removed.filter_map(|change| {
                let text: String = change
                    .old
                    .as_ref()?
                    .chars()
                    .filter(|letter| !letter.is_control())
                    .collect();
                Some(Line {
                    rows: vec![format!("(removed) {text}")],
                    transition: None,
                })
            }));
        }
    }
}

//! Takes a chart and gives, for each layer, the one layer that its `pop` can resume, if the arrows
//! alone show that there is just one.

use statechart_chart::{Chart, Effect, Kind, StateId};

#[derive(Clone, Copy, PartialEq)]
enum Beneath {
    Nothing,
    Only(StateId),
    Several,
}

/// Indexed by state.
pub fn layers_beneath(chart: &Chart) -> Vec<Option<StateId>> {
    if chart.states.iter().all(|state| state.kind != Kind::Stack) {
        return vec![None; chart.states.len()];
    }
    let mut pending = Vec::new();
    // A layer that replaces another lies on whatever that one lay on.
    let mut replacements = vec![Vec::new(); chart.states.len()];
    for transition in &chart.transitions {
        match &transition.effect {
            Effect::Push { layer, .. } => {
                let stack = chart[*layer].parent.unwrap_or(StateId::ROOT);
                let pusher = chart.child_towards(stack, transition.source);
                pending.push((*layer, pusher.map_or(Beneath::Several, Beneath::Only)));
            }
            Effect::Go { targets, .. } => {
                for layer in chart.lineage(transition.source) {
                    let stack = chart[layer].parent;
                    let stack = stack.filter(|&stack| chart[stack].kind == Kind::Stack);
                    let target =
                        stack.and_then(|stack| chart.child_towards(stack, targets.states[0]));
                    replacements[layer.index()].extend(target);
                }
            }
            Effect::Stay | Effect::Reset { .. } | Effect::Pop { .. } => {}
        }
    }

    let mut beneath = vec![Beneath::Nothing; chart.states.len()];
    while let Some((layer, new)) = pending.pop() {
        let joined = match beneath[layer.index()] {
            old if old == new || old == Beneath::Several || new == Beneath::Only(layer) => continue,
            Beneath::Nothing => new,
            _ => Beneath::Several,
        };
        beneath[layer.index()] = joined;
        pending.extend(
            replacements[layer.index()]
                .iter()
                .map(|&replacement| (replacement, joined)),
        );
    }
    let only = |beneath| match beneath {
        Beneath::Only(layer) => Some(layer),
        Beneath::Nothing | Beneath::Several => None,
    };
    beneath.into_iter().map(only).collect()
}

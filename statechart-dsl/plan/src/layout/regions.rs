//! Gives each region one register, however deeply its states nest, and each stack its layers.

use super::{Holding, Label, Layout, Placement, RegisterId, Role};
use statechart_chart::{Chart, Effect, Kind, StateId};

#[derive(Clone)]
pub struct Stack {
    pub top: RegisterId,
    /// The suspended layers, nearest first, then [`Label::Nothing`].
    pub beneath: Vec<RegisterId>,
}

impl Stack {
    /// Whether naming each layer or each depth at each use would make a chart grow with their square.
    pub fn is_deep(&self) -> bool {
        self.beneath.len() > 4
    }
}

impl Layout {
    pub(super) fn place_regions(&mut self, chart: &Chart) {
        let unplaced = Placement {
            region_root: StateId::ROOT,
            region: RegisterId::new(0),
            values: 0..0,
            can_be_covered: false,
            holding: Holding::default(),
        };
        self.places = vec![unplaced; chart.states.len()];
        self.mark_coverable_layers(chart);
        self.place_region(chart, StateId::ROOT);
    }

    fn mark_coverable_layers(&mut self, chart: &Chart) {
        for transition in &chart.transitions {
            let Effect::Push { layer, .. } = transition.effect else {
                continue;
            };
            let Some(stack) = chart[layer].parent else {
                continue;
            };
            let own_layer = chart.child_towards(stack, transition.source);
            let on_top = own_layer
                .as_ref()
                .map_or(&chart[stack].children[..], std::slice::from_ref);
            for &other in on_top.iter().filter(|&&other| other != layer) {
                self.places[other.index()].can_be_covered = true;
            }
        }
    }

    fn place_region(&mut self, chart: &Chart, root: StateId) {
        let region = self.add_register(Role::Region(root), Vec::new());
        self.place_state(chart, root, root, region);
    }

    fn place_state(
        &mut self,
        chart: &Chart,
        state: StateId,
        region_root: StateId,
        region: RegisterId,
    ) {
        let start = self[region].labels.len() as u32;
        if chart[state].kind == Kind::Plain && !chart.is_leaf(state) {
            for &child in &chart[state].children {
                self.place_state(chart, child, region_root, region);
            }
        } else {
            self[region].labels.push(Label::State(state));
            if chart[state].kind == Kind::Stack {
                self.place_stack(chart, state);
            }
            for &child in &chart[state].children {
                self.place_region(chart, child);
            }
        }
        let end = self[region].labels.len() as u32;
        let place = &mut self.places[state.index()];
        (place.region_root, place.region, place.values) = (region_root, region, start..end);
    }

    fn place_stack(&mut self, chart: &Chart, stack: StateId) {
        let layers = &chart[stack].children;
        let top = self.add_register(
            Role::Top(stack),
            layers.iter().copied().map(Label::State).collect(),
        );
        let coverable = layers
            .iter()
            .copied()
            .filter(|&layer| self.place(layer).can_be_covered);
        let labels: Vec<Label> = [Label::Nothing]
            .into_iter()
            .chain(coverable.map(Label::State))
            .collect();
        let depth = (labels.len() - 1).min(layers.len().saturating_sub(1));
        let beneath = (0..depth)
            .map(|at| self.add_register(Role::Beneath(stack, at), labels.clone()))
            .collect();
        self.stacks.insert(stack, Stack { top, beneath });
    }
}

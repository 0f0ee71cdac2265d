//! Gives each state the shortest dotted name that no other has.

use super::Resolver;
use crate::chart::{Chart, StateId};
use crate::finding::Finding;
use crate::lean::Gather;
use std::collections::HashMap;

impl Resolver<'_> {
    pub(super) fn label_states(&mut self) {
        count_prefixes(&mut self.chart);
        self.chart[StateId::ROOT].label = self.chart.name.text.clone();
        let mut renamed = Vec::new();
        let mut owners = HashMap::new();
        for index in 1..self.chart.states.len() {
            let state = StateId::new(index);
            if self.chart[state].label.is_empty() {
                self.chart[state].label = dotted(&self.chart, state, self.chart[state].prefixes);
                owners.insert(self.chart[state].label.clone(), index);
            } else {
                renamed.push(state);
            }
        }
        for state in renamed {
            let label = self.chart[state].label.clone();
            if let Some(&owner) = owners.get(&label) {
                let finding = Finding::invalid(
                    self.chart[state].name.span,
                    format!("two states have the name \"{label}\""),
                )
                .label(self.chart.states[owner].name.span, "the other one")
                .help("change the `#[name]`");
                self.report(finding);
                self.chart[state].label = format!("{label}#{}", state.index());
            } else {
                owners.insert(label, state.index());
            }
        }
    }
}

/// The state's name after those of up to `prefixes` ancestors, never the root's.
pub fn dotted(chart: &Chart, state: StateId, prefixes: usize) -> String {
    let mut names = Vec::new();
    for state in chart.lineage(state) {
        if state == StateId::ROOT || names.len() > prefixes {
            break;
        }
        names.insert(0, &*chart[state].name.text);
    }
    names.join(".")
}

/// Splits each group of namesakes by one more ancestor's name, until every state is alone.
fn count_prefixes(chart: &mut Chart) {
    // For each state, the ancestor to compare next.
    let mut compared: Vec<StateId> = chart.state_ids().gather();
    let mut groups = vec![compared[1..].to_vec()];
    while let Some(group) = groups.pop() {
        let mut by_name: Vec<Vec<StateId>> = Vec::new();
        let mut places = HashMap::new();
        let mut outermost = Vec::new();
        for state in group {
            let ancestor = &chart[compared[state.index()]];
            let Some(parent) = ancestor.parent else {
                outermost.push(state);
                continue;
            };
            compared[state.index()] = parent;
            let place = *places.entry(&*ancestor.name.text).or_insert(by_name.len());
            if place == by_name.len() {
                by_name.push(Vec::new());
            }
            by_name[place].push(state);
        }
        for state in outermost {
            chart[state].prefixes -= 1;
        }
        for namesakes in by_name {
            if namesakes.len() > 1 {
                for &state in &namesakes {
                    chart[state].prefixes += 1;
                }
                groups.push(namesakes);
            }
        }
    }
}

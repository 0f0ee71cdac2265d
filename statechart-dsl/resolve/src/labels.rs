//! Gives each state the shortest dotted name that no other has.

use super::Resolver;
use rustc_hash::FxHashMap;
use statechart_chart::{Chart, StateId};
use statechart_source::finding::Finding;

impl Resolver<'_> {
    pub(super) fn label_states(&mut self) {
        for (state, prefixes) in prefix_counts(&self.chart) {
            self.chart[state].prefixes = prefixes;
        }
        self.chart[StateId::ROOT].label = self.chart.name.text.clone();
        let states = self.chart.state_ids().skip(1);
        let (plain, renamed): (Vec<_>, Vec<_>) =
            states.partition(|&state| self.chart[state].label.is_empty());
        let mut owners = FxHashMap::default();
        for state in plain {
            self.chart[state].label = dotted(&self.chart, state, self.chart[state].prefixes);
            owners.insert(self.chart[state].label.clone(), state);
        }
        for state in renamed {
            let label = self.chart[state].label.clone();
            let owner = *owners.entry(label.clone()).or_insert(state);
            if owner != state {
                let finding = Finding::invalid(
                    self.chart[state].name.span,
                    format!("two states have the name \"{label}\""),
                )
                .label(self.chart[owner].name.span, "the other one")
                .help("change the `#[name]`");
                self.report(finding);
                self.chart[state].label = format!("{label}#{}", state.index());
            }
        }
    }
}

/// The state's name after those of up to `prefixes` ancestors, never the root's.
pub fn dotted(chart: &Chart, state: StateId, prefixes: usize) -> String {
    let lineage = chart
        .lineage(state)
        .take_while(|&state| state != StateId::ROOT);
    let mut names: Vec<_> = lineage
        .take(prefixes + 1)
        .map(|state| &*chart[state].name.text)
        .collect();
    names.reverse();
    names.join(".")
}

/// Splits each group of namesakes by one more ancestor's name, until every state is alone.
fn prefix_counts(chart: &Chart) -> Vec<(StateId, usize)> {
    let mut counts = Vec::new();
    // Each state with the ancestor to compare next, and how many have been compared.
    let everything: Vec<_> = chart
        .state_ids()
        .skip(1)
        .map(|state| (state, state))
        .collect();
    let mut groups = vec![(everything, 0_usize)];
    while let Some((group, prefixes)) = groups.pop() {
        let mut by_name: FxHashMap<&str, Vec<_>> = FxHashMap::default();
        for (state, ancestor) in group {
            match chart[ancestor].parent {
                Some(parent) => by_name
                    .entry(&chart[ancestor].name.text)
                    .or_default()
                    .push((state, parent)),
                None => counts.push((state, prefixes - 1)),
            }
        }
        for namesakes in by_name.into_values() {
            match namesakes[..] {
                [(state, _)] => counts.push((state, prefixes)),
                _ => groups.push((namesakes, prefixes + 1)),
            }
        }
    }
    counts
}

//! Gives each state the shortest dotted name that no other has.

use crate::base::draft::Draft;
use crate::symbols::states::dotted;
use rustc_hash::FxHashMap;
use statechart_chart::{Chart, StateId};
use statechart_source::finding::Finding;

pub fn label_states(draft: &mut Draft<'_>) {
    let chart = &mut draft.chart;
    for (state, prefixes) in prefix_counts(chart) {
        chart[state].prefixes = prefixes;
    }
    chart[StateId::ROOT].label = chart.name.text.clone();
    let (plain, renamed): (Vec<_>, Vec<_>) = chart
        .state_ids()
        .skip(1)
        .partition(|&state| chart[state].label.is_empty());
    let mut owners = FxHashMap::default();
    for state in plain {
        chart[state].label = dotted(chart, state, chart[state].prefixes);
        owners.insert(chart[state].label.clone(), state);
    }
    for state in renamed {
        let label = draft.chart[state].label.clone();
        let owner = *owners.entry(label.clone()).or_insert(state);
        if owner != state {
            let finding = Finding::invalid(
                draft.chart[state].name.span,
                format!("two states have the name \"{label}\""),
            )
            .label(draft.chart[owner].name.span, "the other one");
            draft.report(finding.help("change the `#[name]`"));
            draft.chart[state].label = format!("{label}#{}", state.index());
        }
    }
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

#[cfg(test)]
mod tests {
    #[test]
    fn a_label_has_only_as_many_ancestors_as_tell_namesakes_apart() {
        let (charts, _) = crate::from_text(
            "machine M { state A { state X { state On; } } state B { state X { state On; } state On; } }",
        );
        let labels = Vec::from_iter(charts[0].states[1..].iter().map(|state| &*state.label));
        assert_eq!(labels, ["A", "A.X", "A.X.On", "B", "B.X", "B.X.On", "B.On"]);
    }
}

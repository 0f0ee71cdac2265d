//! Hooks and vars are methods of the machine. This names them, and finds those that collide.

use crate::base::draft::Draft;
use crate::symbols::states::dotted;
use rustc_hash::{FxHashMap, FxHashSet};
use statechart_chart::{Chart, Name, StateId, naming};
use statechart_source::finding::Finding;

/// The methods that every machine may have, and the words of scripts.
const TAKEN_NAMES: &[&str] = &[
    "start",
    "send",
    "advance",
    "poll",
    "state",
    "is_in",
    "is_suspended",
    "is_done",
    "is_poisoned",
    "active",
    "can",
    "next_deadline",
    "time_left",
    "data",
    "data_mut",
    "set",
    "DOT",
];

/// `dialling` for `Dialling`, and `alarm_off` for `Alarm.Off`.
pub fn stem(chart: &Chart, state: StateId) -> String {
    let name = dotted(chart, state, chart[state].prefixes);
    Vec::from_iter(name.split('.').map(naming::snake)).join("_")
}

/// A method that collides is renamed, so that the rest compiles.
pub fn check(draft: &mut Draft<'_>) {
    let chart = &draft.chart;
    if chart.hooks.is_empty() && chart.vars.is_empty() || draft.is_standalone() {
        return;
    }
    let with_data = chart
        .named_states()
        .filter(|&state| !chart[state].data.is_empty());
    let accessors: FxHashSet<_> = with_data
        .map(|state| stem(chart, state) + "_data")
        .collect();
    let starts_anywhere = chart.starts_anywhere;
    let is_taken = |name: &str| {
        TAKEN_NAMES.contains(&name)
            || starts_anywhere && matches!(name, "start_in" | "restore_in")
            || accessors.contains(name.strip_suffix("_mut").unwrap_or(name))
    };
    let mut methods: FxHashMap<_, _> = chart
        .hooks
        .iter()
        .map(|hook| (hook.name.text.clone(), hook.name.span))
        .collect();
    for id in chart.var_ids() {
        let (method, span) = (draft.chart[id].accessor.clone(), draft.chart[id].name.span);
        let other = methods.insert(method.clone(), span);
        if other.is_some() || is_taken(&method) && method != "set" {
            let mut finding = Finding::invalid(
                span,
                format!(
                    "this would be read by `{method}()`, a method that the machine already has"
                ),
            );
            finding
                .labels
                .extend(other.map(|other| (other, "because of this".to_owned())));
            draft.report(finding.help("give it another name"));
            draft.chart[id].accessor = format!("{method}_{}", id.index());
        }
    }
    for hook in draft.chart.hook_ids() {
        let Name { text, span, .. } = &draft.chart[hook].name;
        if is_taken(text) {
            let finding = Finding::invalid(
                *span,
                format!("`{text}` already has a meaning for this machine"),
            );
            draft.report(
                finding.help("a hook or view is a method of the machine: give it another name"),
            );
            draft.chart[hook].name.text.push('_');
        }
    }
}

//! Reads where a state starts: its `initial` item, or a history's default.

use super::actions::actions;
use super::targets::targets;
use crate::base::draft::Draft;
use crate::base::graph::cycles;
use crate::base::scope::{Clause, Scope};
use crate::symbols::Env;
use petgraph::graph::{DiGraph, NodeIndex};
use statechart_chart::{Chart, Initial, StateId};
use statechart_source::finding::Finding;
use statechart_syntax::tree::{self, Item};

pub fn read(
    env: &mut Env<'_>,
    state: StateId,
    item: &Item,
    written: Option<&tree::Targets>,
    list: &[tree::Action],
) {
    let outer = env.draft.chart.extent(state);
    let scope = Scope::new(outer, Clause::Action);
    let actions = actions(env, list, &scope);
    let Some(written) = written else {
        if !list.is_empty() {
            env.draft.error(
                item.run,
                "a history's actions need a default",
                "write `history H => Default do action;`",
            );
        }
        return;
    };
    let Some(targets) = targets(env, written, &scope) else {
        return;
    };
    let (span, draft) = (env.draft.span(item.run), &mut env.draft);
    if let Some(index) = targets
        .states
        .iter()
        .position(|&target| target == outer || !draft.chart.holds(outer, target))
    {
        let target = &draft.chart[targets.states[index]];
        let message = format!(
            "`{}` is not inside `{}`",
            target.label, draft.chart[outer].label
        );
        if target.parent != Some(StateId::ROOT) || !draft.depends_on_includer(outer) {
            draft.error(
                written.paths[index].run,
                message,
                "a state starts in one of its own descendants",
            );
        }
    } else if let Some(first) = &draft.chart[state].initial {
        let finding = Finding::invalid(
            span,
            format!("`{}` has two `initial` items", draft.chart[state].label),
        );
        draft.report(
            finding
                .label(first.span, "the first")
                .help("keep one; `initial A & B;` starts two regions"),
        );
    } else {
        draft.chart[state].initial = Some(Initial {
            targets,
            actions,
            span,
        });
    }
}

/// Reports each cycle of histories' defaults, and removes those defaults.
pub fn break_history_cycles(draft: &mut Draft<'_>) {
    let chart = &draft.chart;
    let node = |state: StateId| NodeIndex::new(state.index());
    let mut graph = DiGraph::<(), ()>::new();
    let histories = chart.state_ids().filter(|&state| chart.is_history(state));
    graph.extend_with_edges(
        histories.filter_map(|history| Some((node(history), node(next_history(chart, history)?)))),
    );
    for nodes in cycles(&graph) {
        let (chart, first) = (&draft.chart, StateId::new(nodes[0].index()));
        let onward =
            |&history: &StateId| next_history(chart, history).filter(|&next| next != first);
        let cycle: Vec<_> = std::iter::successors(Some(first), onward).collect();
        let names: Vec<_> = cycle
            .iter()
            .chain([&first])
            .map(|&history| &*chart[history].label)
            .collect();
        let message = format!(
            "this history's default leads back to it: {}",
            names.join(" → ")
        );
        draft.report(
            Finding::invalid(chart[first].name.span, message)
                .help("give it a state as its default"),
        );
        for history in cycle {
            draft.chart[history].initial = None;
        }
    }
}

/// A history leads to at most one sibling history: by its default, or by its parent's `initial`.
fn next_history(chart: &Chart, history: StateId) -> Option<StateId> {
    let (parent, has_default) = (chart[history].parent?, chart[history].initial.is_some());
    let target = chart[if has_default { history } else { parent }]
        .initial
        .as_ref()?
        .targets
        .states[0];
    (chart.is_history(target)
        && chart[target].parent == Some(parent)
        && (has_default || target != history))
        .then_some(target)
}

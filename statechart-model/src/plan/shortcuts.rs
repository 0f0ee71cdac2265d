//! What lets a machine answer for an event without looking for a transition.

use super::{Label, Layout, Lifespan, Op, Plan, VarId};
use crate::chart::{Chart, EventId, Kind, Signal, StateId, Trigger};
use std::collections::BTreeSet;

/// All that an event does in a machine where it only moves the one variable that there is.
pub struct Table {
    pub var: VarId,
    /// For each event and each value: the next value, and whether a transition was taken.
    pub rows: Vec<Vec<(u32, bool)>>,
}

impl Table {
    /// Past this, a table costs more flash than the branches it replaces.
    const MOST_ENTRIES: usize = 4_096;

    /// The variable, if the machine can have a table and it is worth having.
    pub fn variable(chart: &Chart, plan: &Plan) -> Option<VarId> {
        let layout = &plan.layout;
        let leaf = layout.place(StateId::ROOT).region;
        let leaves = layout[leaf].labels.len();
        let is_only = |var: VarId| {
            var == leaf
                || layout[var].lifespan() == Lifespan::Local
                || layout[var].labels.len() == 1
        };
        let has_pattern = |trigger: &Trigger| matches!(trigger, Trigger::On(all) if all.iter().any(|one| one.pattern.is_some()));
        let fits = leaves > 1
            && (1..=Self::MOST_ENTRIES).contains(&(leaves * chart.events.len()))
            && !chart.is_async
            && chart.error.is_none()
            && chart[StateId::ROOT].data.is_empty()
            && plan.settling.stages.is_empty()
            && layout.var_ids().all(is_only)
            && !chart.transitions.iter().any(|it| has_pattern(&it.trigger))
            && plan.ops().all(only_moves_variables);
        fits.then_some(leaf)
    }
}

fn only_moves_variables(op: &Op) -> bool {
    match op {
        Op::If(cond, ..) | Op::While(cond, _) => !cond.asks_user(),
        Op::Match { arms, .. } => !arms.iter().any(|arm| arm.guard.asks_user()),
        Op::Declare(_)
        | Op::Set(..)
        | Op::Copy { .. }
        | Op::Cancel(..)
        | Op::Switch(..)
        | Op::Together(_)
        | Op::Call(..)
        | Op::Forward(_)
        | Op::Return(_)
        | Op::Observe(_)
        | Op::Steer { .. } => true,
        Op::Act(_)
        | Op::Try { .. }
        | Op::Raise(..)
        | Op::ReportError
        | Op::Reconfigured
        | Op::Bind { .. }
        | Op::Hand(_)
        | Op::Salvage(_)
        | Op::Make(_)
        | Op::Drop(_)
        | Op::StartTimer(..)
        | Op::ClearTimer(_)
        | Op::CopyTimer { .. }
        | Op::Assign { .. }
        | Op::Receive { .. }
        | Op::ResetStopwatch(_)
        | Op::Choose { .. }
        | Op::BeginVisit(_) => false,
    }
}

/// For each value of the root's variable, the events that anything in or around that state takes
/// or defers. Any other is ignored there.
pub fn heard_events(chart: &Chart, layout: &Layout) -> Vec<BTreeSet<EventId>> {
    let heard_by = |state: StateId| {
        let deferred = chart[state]
            .defers
            .iter()
            .map(|(event, _)| Signal::Event(*event));
        let taken = chart[state]
            .transitions
            .iter()
            .flat_map(|&id| match &chart[id].trigger {
                Trigger::On(alternatives) => alternatives.iter().map(|one| one.signal).collect(),
                Trigger::Any => chart.event_signals(),
                Trigger::After(_) | Trigger::Every(_) | Trigger::Eventless => Vec::new(),
            });
        deferred.chain(taken).filter_map(Signal::event)
    };
    let leaves = &layout[layout.place(StateId::ROOT).region].labels;
    let heard_in = |label: &Label| match *label {
        Label::State(leaf)
            if chart[leaf].kind != Kind::Final || chart[leaf].parent != Some(StateId::ROOT) =>
        {
            chart
                .ancestors(leaf)
                .chain(chart.subtree(leaf))
                .flat_map(heard_by)
                .collect()
        }
        _ => BTreeSet::new(),
    };
    leaves.iter().map(heard_in).collect()
}

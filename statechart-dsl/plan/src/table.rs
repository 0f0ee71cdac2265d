//! The events' transitions outside any region or layer, as data. They do what the procedures that
//! [ask](super::Proc::asks) for them do, in far less code.

use super::{Arm, Label, Layout, Needs, Op, Ops};
use statechart_chart::{Chart, EventId, FunctionId, Kind, StateId};

/// With fewer states and transitions, code for each is faster and costs little.
const FEWEST_OF_A_LARGE_CHART: usize = 256;
/// Past this, a jump for each event and leaf costs more flash than the branches it replaces.
const MOST_JUMPS: usize = 4_096;

pub fn is_large(chart: &Chart) -> bool {
    chart.states.len().max(chart.transitions.len()) >= FEWEST_OF_A_LARGE_CHART
}

pub(super) fn has_few_jumps(chart: &Chart, layout: &Layout) -> bool {
    let leaves = layout[layout.place(StateId::ROOT).region].labels.len();
    leaves > 1 && (1..=MOST_JUMPS).contains(&(leaves * chart.events.len()))
}

/// To take a row that moves: run `records` for the states being exited; for each of those, inner to
/// outer, run `before_exit`, observe it, and run `after_exit`; observe the transition, and run its work;
/// then for each state being entered, outer to inner, observe it and run `after_entry`.
pub struct Table {
    /// In document order of their states, and then in the order they are tried.
    pub rows: Vec<Row>,
    pub records: Vec<(StateId, Ops)>,
    pub before_exit: Vec<(StateId, Ops)>,
    pub after_exit: Vec<(StateId, Ops)>,
    pub after_entry: Vec<(StateId, Ops)>,
    /// Gives the verdict if no row applies.
    pub untaken: Ops,
    pub needs: Needs,
}

pub struct Row {
    pub source: StateId,
    pub event: EventId,
    /// Whether it applies. Its body is the row's work.
    pub arm: Arm,
    pub motion: Motion,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Motion {
    Stay,
    /// Enters `entered` states down to `landing`, which the root's variable is set to just before it is entered.
    Go {
        target: StateId,
        landing: StateId,
        entered: usize,
    },
    /// The work does it all, and gives the verdict.
    InWork,
}

impl Row {
    /// If it applies to any payload, and its work is only calls without arguments: their functions.
    pub fn bare_calls(&self, chart: &Chart) -> Option<Vec<FunctionId>> {
        let alternatives = chart[self.arm.transition?].trigger.alternatives();
        let is_bare = self.arm.permit.is_always(true)
            && self.arm.guard.is_always(true)
            && alternatives.iter().all(|one| one.pattern.is_none());
        is_bare.then(|| self.arm.body.iter().map(Op::bare_call).collect())?
    }
}

impl Table {
    fn hooks(&self) -> impl Iterator<Item = &Ops> {
        let all = [
            &self.records,
            &self.before_exit,
            &self.after_exit,
            &self.after_entry,
        ];
        all.into_iter().flatten().map(|(_, ops)| ops)
    }

    pub(super) fn lists(&self) -> impl Iterator<Item = &Ops> {
        self.hooks()
            .chain(self.rows.iter().map(|row| &row.arm.body))
            .chain([&self.untaken])
    }

    pub(super) fn lists_mut(&mut self) -> impl Iterator<Item = &mut Ops> {
        let hooks = [
            &mut self.records,
            &mut self.before_exit,
            &mut self.after_exit,
            &mut self.after_entry,
        ];
        let work = self.rows.iter_mut().map(|row| &mut row.arm.body);
        hooks
            .into_iter()
            .flatten()
            .map(|(_, ops)| ops)
            .chain(work)
            .chain([&mut self.untaken])
    }

    /// See [`Plan::jumps`](super::Plan::jumps).
    pub(super) fn jumps(&self, chart: &Chart, layout: &Layout) -> Option<Vec<Vec<(u32, bool)>>> {
        let is_bare = |Row { arm, motion, .. }: &Row| {
            arm.guard.is_always(true) && arm.body.is_empty() && *motion != Motion::InWork
        };

        let is_simple = has_few_jumps(chart, layout)
            && self.rows.iter().all(is_bare)
            && self.hooks().flatten().all(|op| op.observed().is_some())
            && chart
                .states
                .iter()
                .all(|state| !matches!(state.kind, Kind::Parallel | Kind::Stack))
            && chart
                .transitions
                .iter()
                .all(|it| !it.is_first && !it.trigger.can_fail());
        let leaves = &layout[layout.place(StateId::ROOT).region].labels;
        let jump = |event: EventId, (value, label): (u32, &Label)| {
            let &Label::State(leaf) = label else {
                return (value, false);
            };
            let has_ended =
                chart[leaf].kind == Kind::Final && chart[leaf].parent == Some(StateId::ROOT);
            let row = chart
                .lineage(leaf)
                .filter(|_| !has_ended)
                .find_map(|state| self.rows_of(state).iter().find(|row| row.event == event));
            match row.map(|row| row.motion) {
                Some(Motion::Go { landing, .. }) => (layout.place(landing).values.start, true),
                motion => (value, motion.is_some()),
            }
        };
        is_simple.then(|| {
            chart
                .event_ids()
                .map(|event| (0..).zip(leaves).map(|leaf| jump(event, leaf)).collect())
                .collect()
        })
    }

    pub fn rows_of(&self, state: StateId) -> &[Row] {
        let first = self.rows.partition_point(|row| row.source < state);
        &self.rows[first..self.rows.partition_point(|row| row.source <= state)]
    }
}

//! Writes the table. A transition whose exits and entries are just its states', in turn, is a row
//! of numbers. Any other is a row too, with its usual instructions as its work.

use super::candidates::{Candidate, candidates};
use super::enter::Way;
use super::{Lowerer, domain};
use crate::defaults::{Start, start_of};
use crate::{Arm, Family, Motion, Needs, Op, Ops, Row, Table, Verdict};
use statechart_chart::{Effect, Kind, Signal, StateId, Targets, TransitionId};

/// `on _` is a row for each event, which must not outgrow the code that it replaces.
const MOST_ROWS_FOR_A_TRANSITION: usize = 32;
/// As many as a row has room for.
const MOST_EVENTS: usize = u16::MAX as usize;

impl Lowerer<'_> {
    /// What it finds has been found already, or is in a transition that is never asked.
    pub(super) fn table(&mut self) -> Option<Table> {
        let (chart, findings) = (self.chart, self.findings.len());
        let mut all = candidates(chart, Family::Event);
        all.retain(|candidate| !candidate.is_first && self.is_outermost(candidate.state));
        let heard = all
            .iter()
            .map(|it| it.signals.as_ref().map_or(chart.events.len(), Vec::len));
        let leaves = self.layout[self.layout.place(StateId::ROOT).region]
            .labels
            .len();
        if leaves == 1
            || all.is_empty()
            || !(1..=MOST_EVENTS).contains(&chart.events.len())
            || heard.sum::<usize>() > MOST_ROWS_FOR_A_TRANSITION * all.len()
        {
            return None;
        }
        let is_route_read = self.procs.iter().any(|it| it.needs.from || it.needs.to);
        let rows: Vec<Row> = all
            .chunk_by(|a, b| a.state == b.state)
            .flat_map(|own| self.rows(own, is_route_read))
            .collect();

        let (mut is_entered, mut is_domain) = (
            vec![false; chart.states.len()],
            vec![false; chart.states.len()],
        );
        for row in &rows {
            if let Motion::Go {
                landing, entered, ..
            } = row.motion
            {
                chart
                    .lineage(landing)
                    .take(entered)
                    .for_each(|state| is_entered[state.index()] = true);
                is_domain[chart
                    .lineage(landing)
                    .nth(entered)
                    .unwrap_or(StateId::ROOT)
                    .index()] = true;
            }
        }
        let outermost = Vec::from_iter(
            chart
                .named_states()
                .filter(|&state| self.is_outermost(state)),
        );
        let is_exited =
            |state: StateId| chart.ancestors(state).any(|outer| is_domain[outer.index()]);
        let mut each = |applies: &dyn Fn(StateId) -> bool,
                        write: &dyn Fn(&mut Self, StateId) -> Ops|
         -> Vec<(StateId, Ops)> {
            let lists = outermost
                .iter()
                .filter(|&&state| applies(state))
                .map(|&state| (state, write(self, state)));
            lists.filter(|(_, ops)| !ops.is_empty()).collect()
        };
        let has_regions =
            |state: StateId| matches!(chart[state].kind, Kind::Parallel | Kind::Stack);
        let mut table = Table {
            records: each(&is_exited, &|lowerer, state| lowerer.record(state, state)),
            before_exit: each(
                &|state| is_exited(state) && has_regions(state),
                &|lowerer, state| lowerer.exit_inside(state, state),
            ),
            after_exit: each(&is_exited, &Self::after_exit),
            after_entry: each(&|state| is_entered[state.index()], &|lowerer, state| {
                let mut ops = lowerer.after_entry(state);
                if has_regions(state) {
                    ops.extend(lowerer.enter_inside(
                        state,
                        Way::usual(chart[state].name.span),
                        true,
                    ));
                }
                ops
            }),
            untaken: self.untaken(Family::Event),
            rows,
            needs: Needs {
                context: true,
                ..Needs::default()
            },
        };
        table.needs = table
            .lists()
            .fold(table.needs, |needs, ops| needs.with(self.needs(ops)));
        self.findings.truncate(findings);
        Some(table)
    }

    /// Whether it is in no region or layer.
    pub(super) fn is_outermost(&self, state: StateId) -> bool {
        self.layout.place(state).region_root == StateId::ROOT
    }

    /// `own` are one state's.
    fn rows(&mut self, own: &[Candidate], is_route_read: bool) -> Vec<Row> {
        let (chart, source) = (self.chart, own[0].state);
        let mut rows = Vec::new();
        for mut arm in self.arms(own, None, source, &mut |_, _| Vec::new()) {
            if arm.permit.is_always(false) {
                continue;
            }
            let motion;
            (motion, arm.body) = match arm.transition {
                Some(transition) => self.row_of(transition, is_route_read),
                None => (Motion::InWork, vec![Op::Return(Verdict::Deferred)]),
            };
            let signals = arm.signals.take().unwrap_or_else(|| chart.event_signals());
            rows.extend(signals.into_iter().filter_map(Signal::event).map(|event| {
                let arm = Arm {
                    signals: Some(vec![Signal::Event(event)]),
                    ..arm.clone()
                };
                Row {
                    source,
                    event,
                    arm,
                    motion,
                }
            }));
        }
        rows
    }

    /// Only a transition's own instructions can tell its exits and entries `from` and `to`.
    fn row_of(&mut self, transition: TransitionId, is_route_read: bool) -> (Motion, Ops) {
        let source = self.chart[transition].source;
        let needs_route = is_route_read && {
            let phases = self.phases(transition, source, &[]);
            let needs = self.needs(&phases.exit).with(self.needs(&phases.enter));
            needs.from || needs.to
        };
        let is_plain = !needs_route && self.chart[transition].attempt().is_empty();
        let domain = domain(self.chart, transition);
        let Some(motion) = self.motion(transition, domain).filter(|_| is_plain) else {
            return (Motion::InWork, self.take(transition, source));
        };
        let mut work = self.own_actions(transition, &[]);
        if let Some(domain) = domain {
            work.extend(self.drops(transition, domain, source));
            work.extend(self.defers.then_some(Op::Reconfigured));
        }
        (motion, work)
    }

    /// `None` if the way in hands over data, restores a history, runs an `initial`'s actions or picks among regions.
    fn motion(&self, transition: TransitionId, domain: Option<StateId>) -> Option<Motion> {
        let chart = self.chart;
        let only = |targets: &Targets| match targets.states[..] {
            [state]
                if targets.handed.is_empty()
                    && !chart.is_history(state)
                    && self.is_outermost(state) =>
            {
                Some(state)
            }
            _ => None,
        };
        let target = match &chart[transition].effect {
            Effect::Stay => return Some(Motion::Stay),
            Effect::Go { targets, .. } => only(targets)?,
            Effect::Push { .. } | Effect::Reset { .. } | Effect::Pop { .. } => return None,
        };
        let mut landing = target;
        while chart[landing].kind == Kind::Plain && !chart.is_leaf(landing) {
            landing = match start_of(chart, landing) {
                Start::Written(_, initial) => {
                    only(&initial.targets).filter(|_| initial.actions.is_empty())?
                }
                Start::Children(children) => children[0],
            };
        }
        let entered = chart.lineage(landing).position(|it| Some(it) == domain)?;
        Some(Motion::Go {
            target,
            landing,
            entered,
        })
    }
}

//! Starts a machine in the states that are asked for, as `start_in` and `restore_in` do.

use super::script::error;
use super::{Host, Machine, Reply, ScriptError};
use statechart_chart::{Chart, Kind, StateId};
use statechart_plan::Plan;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StartIn {
    pub states: Vec<StateId>,
    /// As by `restore_in`.
    pub skips_actions: bool,
}

impl StartIn {
    pub fn run(
        &self,
        chart: &Chart,
        plan: &Plan,
        host: &mut dyn Host,
    ) -> Result<(Machine, Reply), ScriptError> {
        let Some(anywhere) = &plan.entries.anywhere else {
            return error(
                "this machine starts only in its initial states",
                "put `#[statechart(start_in)]` on it",
            );
        };
        let label = |state: StateId| &chart[state].label;
        for &state in &self.states {
            if chart[state].kind == Kind::Choice {
                return error(
                    format!("a machine cannot start in the choice `{}`", label(state)),
                    "name one of its targets",
                );
            }
            let excludes = |&&other: &&StateId| {
                let common = chart
                    .lineage(state)
                    .find(|&outer| chart.holds(outer, other));
                common.is_some_and(|common| {
                    common != state && common != other && chart[common].kind != Kind::Parallel
                })
            };
            if let Some(&other) = self.states.iter().find(excludes) {
                return error(
                    format!(
                        "`{}` and `{}` exclude each other",
                        label(state),
                        label(other)
                    ),
                    "name one state for each region",
                );
            }
        }
        let is_steered = |state: StateId| {
            self.states
                .iter()
                .any(|&asked| asked != state && chart.holds(state, asked))
        };
        let is_entered = |state: StateId| {
            let parallel = chart[state]
                .parent
                .filter(|&parent| chart[parent].kind == Kind::Parallel);
            self.states.contains(&state) || is_steered(state) || parallel.is_some_and(is_steered)
        };
        let left_open = anywhere
            .unhanded_inside
            .iter()
            .filter(|&&(outer, _)| is_entered(outer) && !is_steered(outer));
        let mut lacking = anywhere
            .unhanded
            .iter()
            .copied()
            .filter(|&state| is_entered(state))
            .chain(left_open.map(|&(_, inner)| inner));
        if let Some(state) = lacking.next() {
            return error(
                format!("nothing hands `{}` its parameters", label(state)),
                "start before it, and send what leads there",
            );
        }
        let entry = if self.skips_actions {
            anywhere.restore
        } else {
            anywhere.start
        };
        Ok(Machine::start_by(chart, plan, host, entry, &self.states))
    }
}

//! Takes two versions of a machine, and gives what changed and what becomes of the old one's saves.

mod changes;
pub mod machines;
mod marks;
mod pairing;
mod parts;
mod placement;
mod refusals;
mod report;
mod saves;
mod timers;

use changes::{Change, Edit};
use pairing::Pairing;
use saves::Saves;
use statechart_dsl::__private::chart::{Chart, StateId};
use statechart_dsl::__private::passes::{Compilation, Machine};
use statechart_dsl::__private::plan::Plan;
use statechart_dsl::__private::source::Sources;
use timers::Timers;

#[derive(Clone, Copy)]
pub struct Version<'a> {
    chart: &'a Chart,
    plan: &'a Plan,
    sources: &'a Sources,
}

impl<'a> Version<'a> {
    pub fn new(machine: &'a Machine, compilation: &'a Compilation) -> Self {
        Self {
            chart: &machine.chart,
            plan: &machine.plan,
            sources: &compilation.syntax.sources,
        }
    }

    /// A state's path, or for the root the machine's name.
    fn name(&self, state: StateId) -> String {
        match state {
            StateId::ROOT => self.chart.name.text.clone(),
            _ => self.chart.path(state),
        }
    }
}

#[derive(serde::Serialize)]
pub struct Diff {
    pub machine: String,
    changes: Vec<Change>,
    /// `None` if the old machine has no saves to load.
    saves: Option<Saves>,
}

impl Diff {
    pub fn new(old: Version, new: Version) -> Self {
        let pairing = Pairing::new(old, new);
        let timers = Timers::new(&pairing);
        Self {
            machine: new.chart.name.text.clone(),
            changes: changes::list(&pairing, &timers),
            saves: Saves::new(&pairing, &timers),
        }
    }

    pub fn added(new: Version) -> Self {
        Self {
            machine: new.chart.name.text.clone(),
            changes: vec![Change::of_machine(Edit::Added, new)],
            saves: None,
        }
    }

    pub fn removed(old: Version) -> Self {
        Self {
            machine: old.chart.name.text.clone(),
            changes: vec![Change::of_machine(Edit::Removed, old)],
            saves: Saves::of_removed(old),
        }
    }

    pub fn refuses_a_save(&self) -> bool {
        self.saves.as_ref().is_some_and(|saves| !saves.all_load)
    }
}

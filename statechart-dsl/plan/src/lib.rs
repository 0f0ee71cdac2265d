//! The plan: a chart's semantics, worked out into a small program over finite variables.
//!
//! [`layout`] decides what a machine stores, [`lower`] writes the procedures that select
//! transitions, settle conflicts, exit and enter, and [`settling`] says in which order a call
//! turns to them. A back end runs or prints all that, and decides nothing.
//!
//! A part of `statechart-dsl`, and not API: it changes in any release.

#![doc(hidden)]

mod capacity;
mod condition;
mod defaults;
mod flow;
mod heard;
mod jumps;
mod layout;
mod lower;
mod needs;
mod program;
mod queries;
mod runaways;
mod saved_timer;
mod settling;
mod tidy;

pub use condition::Cond;
pub use defaults::fresh_targets;
pub use flow::{Ending, ends_in_verdict, walk};
pub use heard::heard_events;
pub use jumps::{Jump, jumps};
pub use layout::*;
pub use lower::{are_twins, domain, leaves, left_data, longest_time, range_of};
pub use needs::Needs;
pub use program::*;
pub use runaways::Runaways;
pub use saved_timer::{Leaves, SavedTimer, saved_timers};
pub use settling::{Settling, Stage, WhenFull, when_full};

use statechart_chart::{Chart, Signal, StateId};
use statechart_source::finding::Finding;
use std::collections::BTreeSet;

pub struct Plan {
    pub layout: Layout,
    /// A procedure calls only those before it.
    pub procs: Vec<Proc>,
    pub entries: Entries,
    pub settling: Settling,
    /// The event would be taken if any of these arms applies. Their bodies are empty.
    pub can: Vec<Arm>,
    /// Only in a parent. An eventless transition can be taken only if this holds.
    pub may_move: Cond,
    /// The states whose `done` is raised, which are those that something listens for.
    pub done_signals: Vec<StateId>,
    /// Every signal that is raised somewhere, in order.
    pub raised: Vec<Signal>,
    /// Zero if the plan queues nothing.
    pub raised_capacity: usize,
    /// How many errors can wait to be offered. One more is returned from the call.
    pub error_capacity: usize,
    pub runaways: Runaways,
    /// Zero if nothing is deferred.
    pub deferred_capacity: usize,
}

/// Where calls from outside begin. Those that take a signal, or fire, end in a [`Verdict`].
pub struct Entries {
    /// Runs with every variable at zero and the root's data made.
    pub start: ProcId,
    pub event: ProcId,
    /// Exits every state of a machine that has not ended. Nothing follows it.
    pub stop: ProcId,
    pub done: Option<ProcId>,
    pub error: Option<ProcId>,
    pub eventless: Option<ProcId>,
    /// One for each live timer slot: runs when that slot is due. Of several, the lowest is first.
    pub fire: Vec<ProcId>,
    /// One for each hook and view.
    pub hooks: Vec<ProcId>,
    pub anywhere: Option<Anywhere>,
}

/// How a machine starts in states that are asked for. Each procedure runs as [`Entries::start`] does.
pub struct Anywhere {
    pub start: ProcId,
    /// Runs no action, and raises no `done`.
    pub restore: ProcId,
    /// The states that cannot be entered on the way to one that is asked for, for want of their parameters.
    pub unhanded: Vec<StateId>,
    /// Those that cannot be left open, each with the state in its usual start that would lack them.
    pub unhanded_inside: Vec<(StateId, StateId)>,
}

impl Entries {
    /// The procedure that looks for a family's transitions, if anything hears that family.
    pub fn of(&self, family: Family) -> Option<ProcId> {
        match family {
            Family::Event => Some(self.event),
            Family::Done => self.done,
            Family::Error => self.error,
            Family::Eventless => self.eventless,
        }
    }
}

/// Plans a chart. The findings are the ways into states that hand over the wrong data.
pub fn build(chart: &Chart) -> (Plan, Vec<Finding>) {
    let (mut plan, findings) = lower::lower(chart, Layout::new(chart));
    tidy::tidy(&mut plan);
    let raised: BTreeSet<Signal> = plan.ops().filter_map(Op::raised).collect();
    plan.raised = raised.into_iter().collect();
    let needed = capacity::needed(&plan);
    plan.raised_capacity = needed.capacity(chart);
    plan.error_capacity = capacity::errors(&plan);
    plan.deferred_capacity = capacity::deferred(chart);
    plan.settling = Settling::new(chart, &plan.layout, &plan.entries, &plan.raised_families());
    plan.runaways = runaways::find(chart, &plan, needed);
    (plan, findings)
}

/// For a script, which can start any chart anywhere, as if it had the attribute.
pub fn build_for_anywhere(chart: &Chart) -> Plan {
    let chart = Chart {
        starts_anywhere: true,
        ..chart.clone()
    };
    build(&chart).0
}

impl Plan {
    pub fn ops(&self) -> impl Iterator<Item = &Op> {
        self.procs.iter().flat_map(|proc| walk(&proc.body))
    }

    fn raised_families(&self) -> Vec<Family> {
        let mut families = Vec::from_iter(self.raised.iter().copied().map(Family::of));
        families.dedup();
        families
    }
}

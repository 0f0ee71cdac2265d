//! Code that reads and writes what a machine holds, and what a call on it does.

pub mod cells;
mod deferred;
pub mod packing;
mod registers;
mod run;
mod stacks;
mod timers;
pub mod vars;

use crate::api::Api;
use crate::names::{Names, Scope};
use crate::output::Output;
use cells::Cells;
use deferred::Deferred;
use packing::Packing;
use registers::Registers;
use run::Run;
use statechart_chart::Chart;
use statechart_plan::Plan;
use timers::Timers;
use vars::Vars;

/// One part for each kind of thing that is stored.
pub struct Storage<'a> {
    pub registers: Registers<'a>,
    pub vars: Vars<'a>,
    pub timers: Timers<'a>,
    pub cells: Cells<'a>,
    pub deferred: Deferred<'a>,
    pub run: Run<'a>,
}

impl<'a> Storage<'a> {
    pub fn new(
        chart: &'a Chart,
        plan: &'a Plan,
        names: &'a Names,
        scope: &'a Scope,
        output: &'a Output,
        api: &'a Api<'a>,
        packing: &'a Packing,
    ) -> Self {
        Self {
            registers: Registers::new(chart, plan, names, scope, output, packing),
            vars: Vars {
                chart,
                plan,
                scope,
                api,
                packing,
            },
            timers: Timers {
                chart,
                plan,
                scope,
                api,
                packing,
            },
            cells: Cells::new(chart, plan, names, scope),
            deferred: Deferred {
                chart,
                plan,
                names,
                scope,
                api,
            },
            run: Run::new(chart, plan, scope, api),
        }
    }
}

impl Storage<'_> {
    pub fn held_stopwatch(
        &self,
        stopwatch: statechart_chart::VarId,
        core: &proc_macro2::TokenStream,
    ) -> proc_macro2::TokenStream {
        let earlier = self
            .vars
            .stopwatches()
            .take_while(|&other| other != stopwatch)
            .count();
        self.timers
            .held(self.timers.live_slots().count() + earlier, core)
    }
}

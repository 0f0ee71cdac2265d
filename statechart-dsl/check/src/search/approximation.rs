//! Decides which searches can rule anything out: only one that has every run of the chart.

use super::Search;
use crate::model::{Coverage, Mark};

/// Says that no run of the chart has what was sought. Only an over-approximation gives one.
pub struct RuledOut(());

/// Which way an answer errs, where a space is unfinished or allows more than the chart does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Only states of which it is true, for showing a fault.
    Surely,
    /// Every state of which it is true, for ruling one out. Where time is not followed, that
    /// depends on whether the timers that matter can really fire in any order.
    Possibly { timers_are_free: bool },
}

/// A search that has every run of the chart, each to its end, and perhaps others.
pub struct Overapproximation<'s, 'a>(&'s mut Search<'a>);

impl<'a> Overapproximation<'_, 'a> {
    /// `None` if it is there, or the budget runs out.
    pub fn rule_out(self, is_absent: impl FnOnce(&mut Search<'a>) -> bool) -> Option<RuledOut> {
        let is_absent = self.0.ask(is_absent)?;
        self.concludes(is_absent)
    }

    /// The same, for what has been looked for in it already.
    pub fn concludes(self, is_absent: bool) -> Option<RuledOut> {
        is_absent.then_some(RuledOut(()))
    }
}

impl<'a> Search<'a> {
    /// Whether it has come to the end of a model that has every run.
    pub fn has_all_runs(&self) -> bool {
        self.model.coverage == Coverage::AllRuns && self.space.is_complete()
    }

    pub fn overapproximation(&mut self) -> Option<Overapproximation<'_, 'a>> {
        self.has_all_runs().then_some(Overapproximation(self))
    }

    /// Asks about all states, reachable or not. That settles many a question that an unfinished
    /// search has left open, unless the model cuts some step short.
    pub fn rule_out_anywhere(
        &mut self,
        is_absent: impl FnOnce(&mut Self) -> bool,
    ) -> Option<RuledOut> {
        if self.model.coverage != Coverage::AllRuns || !self.space.set_widened(true) {
            return None;
        }
        // It may well fail, so it gets only half of what is left.
        let meter = self.space.meter();
        let limit = meter.limit;
        meter.limit -= limit.saturating_sub(meter.used) / 2;
        let is_whole = self.ask(|search| !search.space.is_live(Mark::Truncated)) == Some(true);
        let proof = is_whole.then(|| Overapproximation(self).rule_out(is_absent));
        self.space.set_widened(false);
        self.space.meter().limit = limit;
        proof.flatten()
    }
}

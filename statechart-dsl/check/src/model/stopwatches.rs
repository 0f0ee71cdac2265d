//! Moves a stopwatch from one band to the next.
//!
//! That is a timer which fires no transition. A model that follows time counts it down on a clock,
//! and any other lets it lapse at any moment.

use super::clocks::{COUNTING, Clock, ClockOp, ENDLESS, IDLE};
use super::numbers::Number;
use super::translate::Translator;
use super::{Cause, Code, Instr, Mark, Move, Test, Timers, Timing, branch, either, when};
use statechart_chart::{Bounds, VarId};

impl Translator<'_> {
    /// Those that the model follows.
    pub(super) fn stopwatches(&self) -> impl Iterator<Item = (VarId, &Number)> {
        let numbers = self.variables.numbers.iter();
        numbers.filter(|entry| self.chart[entry.0].range().is_none())
    }

    /// Whether time can bring it into another band.
    pub(super) fn is_pending(&self, (stopwatch, number): (VarId, &Number)) -> Test {
        let counts = self.plan.layout.counts(self.chart, stopwatch);
        Test::All(vec![
            self.variables.test(&counts),
            number.is_below(number.last_band),
        ])
    }

    pub(super) fn reset_stopwatch(&self, stopwatch: VarId) -> Code {
        let mut code = Vec::from_iter(
            self.variables
                .numbers
                .get(stopwatch)
                .map(|number| number.set(0)),
        );
        if !code.is_empty() && !self.options.follows_time() {
            code.push(Instr::Mark(Mark::Zeroes(stopwatch)));
        }
        for clock in self.clocks.of_stopwatch(stopwatch).into_iter().flatten() {
            code.extend(self.clocks.var(clock).map(|var| Instr::Set(var, IDLE)));
        }
        code
    }

    /// For a model that does not follow time.
    pub(super) fn lapses(&self, at_rest: &Test) -> Vec<Move> {
        let lapse = |(stopwatch, number)| {
            let cause = Cause::Lapse(stopwatch);
            let mut tests = vec![at_rest.clone(), self.is_pending((stopwatch, number))];
            if self.options.timers == Timers::Unrivalled {
                tests.push(self.has_rival(cause).negated());
            }
            Move {
                cause,
                enabled: Test::All(tests),
                code: vec![number.next_band()],
            }
        };
        self.stopwatches().map(lapse).collect()
    }

    /// Starts, freezes or thaws the stopwatch's clock, just before time passes.
    pub(super) fn wind(&self, (stopwatch, number): (VarId, &Number)) -> Option<Instr> {
        let [live, frozen] = self.clocks.of_stopwatch(stopwatch)?;
        let (live, frozen) = (
            (live, self.clocks.var(live)?),
            (frozen, self.clocks.var(frozen)?),
        );
        let shift = |(from, old): (Clock, _), (to, new): (Clock, _)| {
            let copy = Instr::Clock(ClockOp::Copy { to, from });
            let code = vec![Instr::Set(new, COUNTING), copy, Instr::Set(old, IDLE)];
            when(Test::is(old, COUNTING), code)
        };
        let starts = (0..number.last_band).map(|band| {
            let least = number.length_of(band);
            let most = Some(least);
            let Bounds { least, most } =
                self.blurred(Timing::Stopwatch(stopwatch), Bounds { least, most });
            let start = Instr::Clock(ClockOp::Start(live.0, least, most.unwrap_or(ENDLESS)));
            branch(
                number.is_below(band + 1),
                vec![Instr::Set(live.1, COUNTING), start],
            )
        });
        let start = when(Test::is(live.1, IDLE), vec![Instr::First(starts.collect())]);
        Some(either(
            self.is_pending((stopwatch, number)),
            vec![shift(frozen, live), start],
            vec![shift(live, frozen)],
        ))
    }
}

//! Sizes the queues: as the chart says, or else to what is provably enough, or else 16.

use super::{Family, Input, Op, Plan, ProcId};
use rustc_hash::FxHashMap;
use statechart_chart::{Chart, Signal};

const DEFAULT: usize = 16;
/// A bound above this is taken as none: the queue lives on the stack.
const LARGEST_PROVEN: usize = 256;

pub fn kept(chart: &Chart) -> usize {
    if chart.defers() {
        chart.queue.unwrap_or(DEFAULT)
    } else {
        0
    }
}

pub fn raised(chart: &Chart, plan: &Plan) -> usize {
    if plan.raised.is_empty() {
        return 0;
    }
    let entries = &plan.entries;
    let from_outside = [entries.start, entries.event]
        .into_iter()
        .chain(entries.anywhere.iter().map(|anywhere| anywhere.start))
        .chain(entries.fire.iter().chain(&entries.hooks).copied());
    let from_inside = [entries.done, entries.error, entries.eventless]
        .into_iter()
        .flatten();

    let mut direct = Counter::new(plan, false);
    let in_one_step = from_outside
        .clone()
        .chain(from_inside)
        .map(|proc| direct.proc(proc, None))
        .max()
        .unwrap_or(0);
    if in_one_step == 0 {
        return 0;
    }
    if let Some(capacity) = chart.queue {
        return capacity;
    }
    let unproven = in_one_step.clamp(DEFAULT, 16 * LARGEST_PROVEN);
    // Eventless transitions can go round any number of times before the queue is looked at.
    if entries
        .eventless
        .is_some_and(|proc| direct.proc(proc, None) > 0)
    {
        return unproven;
    }
    if in_one_step == 1 {
        return 1;
    }
    let mut total = Counter::new(plan, true);
    let in_one_call = from_outside
        .map(|proc| total.proc(proc, None))
        .max()
        .unwrap_or(0);
    if in_one_call <= LARGEST_PROVEN {
        in_one_call
    } else {
        unproven
    }
}

/// Counts the most signals that running a procedure can raise.
struct Counter<'a> {
    plan: &'a Plan,
    /// Whether to count what those signals go on to raise.
    follows: bool,
    counts: FxHashMap<(ProcId, Option<Signal>), usize>,
    depth: usize,
}

impl<'a> Counter<'a> {
    fn new(plan: &'a Plan, follows: bool) -> Self {
        Self {
            plan,
            follows,
            counts: FxHashMap::default(),
            depth: 0,
        }
    }

    fn proc(&mut self, proc: ProcId, signal: Option<Signal>) -> usize {
        let signal = signal.filter(|_| matches!(self.plan[proc].input, Input::Signal(_)));
        if let Some(&count) = self.counts.get(&(proc, signal)) {
            return count;
        }
        // Met again before it is counted, it is part of a cycle.
        self.counts.insert((proc, signal), usize::MAX);
        let count = self.ops(&self.plan[proc].body, signal);
        self.counts.insert((proc, signal), count);
        count
    }

    fn ops(&mut self, ops: &[Op], signal: Option<Signal>) -> usize {
        ops.iter()
            .rev()
            .fold(0, |after, op| self.op(op, signal, after))
    }

    /// The count from this instruction on, given the count `after` it.
    fn op(&mut self, op: &Op, signal: Option<Signal>, after: usize) -> usize {
        if let Some(raised) = op.raised() {
            return after.saturating_add(self.raise(raised));
        }
        let blocks = match op {
            Op::Call(proc, _) | Op::Forward(proc) => {
                return after.saturating_add(self.proc(*proc, signal));
            }
            Op::While(_, body) => {
                let rounds = self
                    .plan
                    .layout
                    .stacks
                    .values()
                    .map(|stack| stack.beneath.len())
                    .max()
                    .unwrap_or(0);
                return after.saturating_add(self.ops(body, signal).saturating_mul(rounds));
            }
            Op::Match { arms, .. } => {
                let applies =
                    |signals: &[Signal]| signal.is_none_or(|signal| signals.contains(&signal));
                let arms = arms
                    .iter()
                    .filter(|arm| arm.signals.as_deref().is_none_or(applies));
                arms.map(|arm| &arm.body).collect()
            }
            Op::If(..)
            | Op::Switch(..)
            | Op::Together(_)
            | Op::Try { .. }
            | Op::Receive { .. }
            | Op::Choose { .. }
            | Op::Steer { .. } => op.blocks(),
            Op::Return(_) | crate::straight!() => return after,
        };
        let counts = blocks.into_iter().map(|block| {
            let goes_on = if super::ends_in_verdict(block) {
                0
            } else {
                after
            };
            self.ops(block, signal).saturating_add(goes_on)
        });
        counts.fold(after, usize::max)
    }

    fn raise(&mut self, signal: Signal) -> usize {
        let handler = self.plan.entries.of(Family::of(signal));
        let Some(handler) = handler.filter(|_| self.follows) else {
            return 1;
        };
        // A chain this long proves nothing useful, and following it costs the compiler's stack.
        if self.depth == DEFAULT {
            return usize::MAX;
        }
        self.depth += 1;
        let count = self.proc(handler, Some(signal));
        self.depth -= 1;
        count.saturating_add(1)
    }
}

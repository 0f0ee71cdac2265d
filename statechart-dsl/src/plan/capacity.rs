//! Sizes the queues: as the chart says, or else to what is provably enough, or else 16.

use super::{Family, Input, Op, Plan, ProcId};
use crate::chart::{Chart, Signal};
use crate::lean::{Container, SortedMap};

const DEFAULT: usize = 16;
/// A bound above this is taken as none: the queue lives on the stack.
const LARGEST_PROVEN: usize = 256;

pub fn kept(chart: &Chart) -> usize {
    let defers = chart.defers();
    if defers {
        chart.queue.unwrap_or(DEFAULT)
    } else {
        0
    }
}

pub fn raised(chart: &Chart, plan: &Plan) -> usize {
    let entries = &plan.entries;
    let mut from_outside = vec![entries.start, entries.event];
    from_outside.extend_from_slice(&entries.fire);
    from_outside.extend_from_slice(&entries.hooks);
    let mut from_anywhere = from_outside.clone();
    from_anywhere.add_all(entries.done);
    from_anywhere.add_all(entries.error);
    from_anywhere.add_all(entries.eventless);

    let mut direct = Counter::new(plan, false);
    let in_one_step = direct.most(&from_anywhere);
    if in_one_step == 0 {
        return 0;
    }
    if let Some(capacity) = chart.queue {
        return capacity;
    }
    let unproven = in_one_step.clamp(DEFAULT, 16 * LARGEST_PROVEN);
    // Eventless transitions can go round any number of times before the queue is looked at.
    if let Some(proc) = entries.eventless
        && direct.proc(proc, None) > 0
    {
        return unproven;
    }
    if in_one_step == 1 {
        return 1;
    }
    let in_one_call = Counter::new(plan, true).most(&from_outside);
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
    counts: SortedMap<(ProcId, Option<Signal>), usize>,
    depth: usize,
}

impl<'a> Counter<'a> {
    fn new(plan: &'a Plan, follows: bool) -> Self {
        Self {
            plan,
            follows,
            counts: SortedMap::new(),
            depth: 0,
        }
    }

    fn most(&mut self, procs: &[ProcId]) -> usize {
        let mut most = 0;
        for &proc in procs {
            most = most.max(self.proc(proc, None));
        }
        most
    }

    fn proc(&mut self, proc: ProcId, signal: Option<Signal>) -> usize {
        let signal = match self.plan[proc].input {
            Input::Signal(_) => signal,
            _ => None,
        };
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
        let mut count = 0;
        for op in ops.iter().rev() {
            count = self.op(op, signal, count);
        }
        count
    }

    /// The count from this instruction on, given the count `after` it.
    fn op(&mut self, op: &Op, signal: Option<Signal>, after: usize) -> usize {
        let blocks = match op {
            Op::Raise(raised, _) => return after.saturating_add(self.raise(*raised)),
            Op::Call(proc, _) | Op::Forward(proc) => {
                return after.saturating_add(self.proc(*proc, signal));
            }
            Op::While(_, body) => {
                let mut rounds = 0;
                for (_, stack) in &self.plan.layout.stacks {
                    rounds = rounds.max(stack.beneath.len());
                }
                return after.saturating_add(self.ops(body, signal).saturating_mul(rounds));
            }
            Op::Match { arms, .. } => {
                let mut bodies = Vec::new();
                for arm in arms {
                    match (&arm.signals, signal) {
                        (Some(signals), Some(signal)) if !signals.contains(&signal) => {}
                        _ => bodies.push(&arm.body),
                    }
                }
                bodies
            }
            _ => op.blocks(),
        };
        let mut most = after;
        for block in blocks {
            let goes_on = if super::ends_in_verdict(block) {
                0
            } else {
                after
            };
            most = most.max(self.ops(block, signal).saturating_add(goes_on));
        }
        most
    }

    fn raise(&mut self, signal: Signal) -> usize {
        let entries = &self.plan.entries;
        let handler = match Family::of(signal) {
            Family::Event => Some(entries.event),
            Family::Done => entries.done,
            _ => entries.error,
        };
        let (Some(handler), true) = (handler, self.follows) else {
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

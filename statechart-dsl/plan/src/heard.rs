//! Takes a plan, and gives the events that each leaf may do anything with. It reads them from the
//! plan's own procedures, and counts an event as heard wherever it is in doubt.

use crate::{Cond, Op, Plan, RegisterId, Verdict};
use statechart_chart::{Chart, StateId};

/// For each value of the root's register, a bit for each event. An event without one is ignored there.
pub fn heard_events(chart: &Chart, plan: &Plan) -> Vec<Vec<u32>> {
    let mut reader = Reader {
        root: plan.layout.place(StateId::ROOT).region,
        words: chart.events.len().div_ceil(32),
        of_procs: Vec::new(),
    };
    // A procedure calls only those before it.
    for proc in &plan.procs {
        let mut bits = vec![0; reader.words];
        reader.add(&proc.body, &mut bits);
        reader.of_procs.push(bits);
    }
    let leaves = plan.layout[reader.root].labels.len();
    let mut heard = vec![vec![0; reader.words]; leaves];
    let all = Vec::from_iter(0..leaves as u32);
    reader.add_by_leaf(&plan[plan.entries.event].body, &all, &mut heard);
    heard
}

struct Reader {
    root: RegisterId,
    words: usize,
    /// What each procedure hears, in any leaf.
    of_procs: Vec<Vec<u32>>,
}

impl Reader {
    /// `leaves` are those in which the list may run.
    fn add_by_leaf(&self, ops: &[Op], leaves: &[u32], heard: &mut [Vec<u32>]) {
        for op in ops {
            match op {
                Op::Switch(register, arms) if *register == self.root => {
                    for (values, body) in arms {
                        self.add_by_leaf(body, values, heard);
                    }
                }
                Op::If(Cond::Is(register, values), then, otherwise) if *register == self.root => {
                    self.add_by_leaf(then, values, heard);
                    self.add_by_leaf(otherwise, leaves, heard);
                }
                _ => {
                    for &leaf in leaves {
                        self.add(std::slice::from_ref(op), &mut heard[leaf as usize]);
                    }
                }
            }
        }
    }

    fn add(&self, ops: &[Op], bits: &mut [u32]) {
        for op in ops {
            match op {
                Op::Return(Verdict::Ignored) => {}
                Op::Forward(proc) => {
                    for (word, more) in bits.iter_mut().zip(&self.of_procs[proc.index()]) {
                        *word |= more;
                    }
                }
                Op::Match { arms, .. } if arms.iter().all(|arm| arm.signals.is_some()) => {
                    let signals = arms.iter().flat_map(|arm| &arm.signals).flatten();
                    for event in signals.filter_map(|signal| signal.event()) {
                        bits[event.index() / 32] |= 1 << (event.index() % 32);
                    }
                }
                _ if op.only_branches() => {
                    for block in op.blocks() {
                        self.add(block, bits);
                    }
                }
                _ => return bits.fill(u32::MAX),
            }
        }
    }
}

//! Takes a plan in which an event only moves the root's register, and gives what each event does in
//! each leaf. It finds that by running the plan's own procedures.

use crate::{Cond, Observation, Op, Plan, RegisterId, Verdict};
use statechart_chart::{Chart, EventId, Signal, StateId};

/// Past this, a jump for each event and leaf costs more flash than the branches it replaces.
const MOST_JUMPS: usize = 1_024;

/// What one event does in one leaf.
pub struct Jump {
    /// The next value of the root's register.
    pub next: u32,
    pub is_taken: bool,
    pub observed: Vec<Observation>,
}

/// For each event, a jump for each value of the root's register. `None` if an event can do more.
pub fn jumps(chart: &Chart, plan: &Plan) -> Option<Vec<Vec<Jump>>> {
    let root = plan.layout.place(StateId::ROOT).region;
    let leaves = plan.layout[root].labels.len();
    let is_small = leaves > 1 && (1..=MOST_JUMPS).contains(&(leaves * chart.events.len()));
    if !is_small || !plan.settling.stages.is_empty() {
        return None;
    }
    let row = |event| {
        let evaluator = Evaluator {
            chart,
            plan,
            root,
            event,
        };
        (0..leaves as u32)
            .map(|leaf| evaluator.jump(leaf))
            .collect()
    };
    chart.event_ids().map(row).collect()
}

/// Each method gives `None` on meeting anything but the root's register, the event and `observe`.
struct Evaluator<'a> {
    chart: &'a Chart,
    plan: &'a Plan,
    root: RegisterId,
    event: EventId,
}

enum Flow {
    FellThrough,
    Returned,
}

impl Evaluator<'_> {
    fn jump(&self, leaf: u32) -> Option<Jump> {
        let mut jump = Jump {
            next: leaf,
            is_taken: false,
            observed: Vec::new(),
        };
        self.run(&self.plan[self.plan.entries.event].body, &mut jump)?;
        Some(jump)
    }

    fn run(&self, ops: &[Op], jump: &mut Jump) -> Option<Flow> {
        for op in ops {
            match op {
                Op::Set(register, value) if *register == self.root => jump.next = *value,
                Op::Observe(Observation::Attempt(_)) => return None,
                Op::Observe(step) => jump.observed.push(*step),
                Op::Call(proc, None) => _ = self.run(&self.plan[*proc].body, jump)?,
                Op::Forward(proc) => return self.run(&self.plan[*proc].body, jump),
                Op::Return(verdict @ (Verdict::Handled | Verdict::Ignored)) => {
                    jump.is_taken = *verdict == Verdict::Handled;
                    return Some(Flow::Returned);
                }
                _ => {
                    if let Flow::Returned = self.run(self.branch(op, jump.next)?, jump)? {
                        return Some(Flow::Returned);
                    }
                }
            }
        }
        Some(Flow::FellThrough)
    }

    /// The list that a branching instruction chooses.
    fn branch<'o>(&self, op: &'o Op, leaf: u32) -> Option<&'o [Op]> {
        match op {
            Op::If(cond, then, otherwise) => Some(if self.holds(cond, leaf)? {
                then
            } else {
                otherwise
            }),
            Op::Switch(register, arms) if *register == self.root => {
                let arm = arms.iter().find(|(values, _)| values.contains(&leaf));
                Some(arm.map_or(&[], |(_, body)| body))
            }
            Op::Match { arms, .. } => {
                let signal = Signal::Event(self.event);
                for arm in arms {
                    if arm
                        .signals
                        .as_ref()
                        .is_some_and(|own| !own.contains(&signal))
                    {
                        continue;
                    }
                    if arm
                        .transition
                        .is_some_and(|id| self.chart[id].trigger.can_fail())
                    {
                        return None;
                    }
                    if self.holds(&arm.permit, leaf)? && self.holds(&arm.guard, leaf)? {
                        return Some(&arm.body);
                    }
                }
                Some(&[])
            }
            _ => None,
        }
    }

    fn holds(&self, cond: &Cond, leaf: u32) -> Option<bool> {
        match cond {
            Cond::Always(value) => Some(*value),
            Cond::Is(register, values) if *register == self.root => Some(values.contains(&leaf)),
            Cond::Not(inner) => Some(!self.holds(inner, leaf)?),
            _ => None,
        }
    }
}

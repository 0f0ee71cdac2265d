//! How control flows through instructions: into their blocks, to procedures, and out.

use super::{ArgumentSource, Observation, Op, Ops, ProcId, Verdict};
use statechart_chart::Signal;

/// The instructions that run straight through. Whatever else they do, control flow ignores it.
#[macro_export]
macro_rules! straight {
    () => {
        Op::Declare(_)
            | Op::Set(..)
            | Op::Copy { .. }
            | Op::Cancel(..)
            | Op::Act(_)
            | Op::Raise(..)
            | Op::ReportError
            | Op::Reconfigured
            | Op::Observe(_)
            | Op::ObservePop(..)
            | Op::Bind { .. }
            | Op::Carry(..)
            | Op::Unpack(..)
            | Op::Repack(..)
            | Op::EvaluateArguments(_)
            | Op::MoveOut(_)
            | Op::Make(_)
            | Op::Drop(_)
            | Op::StartTimer(..)
            | Op::ClearTimer(_)
            | Op::CopyTimer { .. }
            | Op::Assign { .. }
            | Op::ResetStopwatch(_)
            | Op::Hold(_)
            | Op::StopChildren(_)
            | Op::BeginVisit(_)
    };
}

/// The instructions that have others inside them.
macro_rules! nesting {
    () => {
        Op::If(..)
            | Op::While(..)
            | Op::Switch(..)
            | Op::Match { .. }
            | Op::Try { .. }
            | Op::Receive { .. }
            | Op::Choose { .. }
            | Op::Together(_)
            | Op::Steer { .. }
    };
}

/// An instruction that does nothing but give the procedure's verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Return(Verdict),
    Forward(ProcId),
}

impl Ending {
    /// The ending that is the whole of the list, if it is no more.
    pub fn alone(ops: &[Op]) -> Option<Self> {
        ops.first().filter(|_| ops.len() == 1)?.ending()
    }
}

impl Op {
    /// The lists of instructions directly inside this one.
    pub fn blocks(&self) -> Vec<&Ops> {
        match self {
            Self::If(_, first, second)
            | Self::Try {
                failed: first,
                rest: second,
                ..
            }
            | Self::Receive {
                failed: first,
                rest: second,
                ..
            } => vec![first, second],
            Self::While(_, body) | Self::Together(body) => vec![body],
            Self::Switch(_, arms) => arms.iter().map(|(_, body)| body).collect(),
            Self::Steer { ways, open, .. } => {
                ways.iter().map(|(_, body)| body).chain([open]).collect()
            }
            Self::Match { arms, .. } | Self::Choose { arms, .. } => {
                arms.iter().map(|arm| &arm.body).collect()
            }
            Self::Call(..) | Self::Forward(_) | Self::Return(_) | straight!() => Vec::new(),
        }
    }

    pub fn blocks_mut(&mut self) -> Vec<&mut Ops> {
        match self {
            Self::If(_, first, second)
            | Self::Try {
                failed: first,
                rest: second,
                ..
            }
            | Self::Receive {
                failed: first,
                rest: second,
                ..
            } => vec![first, second],
            Self::While(_, body) | Self::Together(body) => vec![body],
            Self::Switch(_, arms) => arms.iter_mut().map(|(_, body)| body).collect(),
            Self::Steer { ways, open, .. } => ways
                .iter_mut()
                .map(|(_, body)| body)
                .chain([open])
                .collect(),
            Self::Match { arms, .. } | Self::Choose { arms, .. } => {
                arms.iter_mut().map(|arm| &mut arm.body).collect()
            }
            Self::Call(..) | Self::Forward(_) | Self::Return(_) | straight!() => Vec::new(),
        }
    }

    pub fn callee(&self) -> Option<ProcId> {
        match self {
            Self::Call(proc, _) | Self::Forward(proc) => Some(*proc),
            Self::Return(_) | nesting!() | straight!() => None,
        }
    }

    pub(super) fn callee_mut(&mut self) -> Option<&mut ProcId> {
        match self {
            Self::Call(proc, _) | Self::Forward(proc) => Some(proc),
            Self::Return(_) | nesting!() | straight!() => None,
        }
    }

    pub fn ending(&self) -> Option<Ending> {
        match self {
            Self::Return(verdict) => Some(Ending::Return(*verdict)),
            Self::Forward(proc) => Some(Ending::Forward(*proc)),
            Self::Call(..) | nesting!() | straight!() => None,
        }
    }

    /// Whether nothing after it in its list would run.
    fn gives_verdict(&self) -> bool {
        match self {
            Self::Return(_) | Self::Forward(_) | Self::Together(_) => true,
            Self::If(..)
            | Self::While(..)
            | Self::Switch(..)
            | Self::Match { .. }
            | Self::Try { .. }
            | Self::Receive { .. }
            | Self::Choose { .. }
            | Self::Steer { .. }
            | Self::Call(..)
            | straight!() => false,
        }
    }

    /// Whether it only chooses among its blocks, and asks the user nothing to do so.
    pub(super) fn only_branches(&self) -> bool {
        match self {
            Self::If(..) | Self::Switch(..) | Self::Steer { .. } => true,
            Self::While(..)
            | Self::Match { .. }
            | Self::Try { .. }
            | Self::Receive { .. }
            | Self::Choose { .. }
            | Self::Together(_)
            | Self::Call(..)
            | Self::Forward(_)
            | Self::Return(_)
            | straight!() => false,
        }
    }

    pub fn observed(&self) -> Option<Observation> {
        if let Self::Observe(step) = self {
            Some(*step)
        } else if let Self::ObservePop(transition, _) = self {
            Some(Observation::Take(*transition, None))
        } else {
            None
        }
    }

    pub fn argument_source(&self) -> Option<ArgumentSource> {
        if let Self::EvaluateArguments(source) = self {
            Some(*source)
        } else {
            None
        }
    }

    pub fn raised(&self) -> Option<Signal> {
        if let Self::Raise(signal, _) = self {
            Some(*signal)
        } else {
            None
        }
    }
}

/// Every instruction, outer before inner, without following calls.
pub fn walk(ops: &[Op]) -> impl Iterator<Item = &Op> {
    let mut lists = vec![ops.iter()];
    std::iter::from_fn(move || {
        loop {
            if let Some(op) = lists.last_mut()?.next() {
                if let nesting!() = op {
                    lists.extend(op.blocks().into_iter().rev().map(|block| block.iter()));
                }
                return Some(op);
            }
            lists.pop();
        }
    })
}

/// Whether the list plainly ends in a verdict, so that nothing after it would run.
pub fn ends_in_verdict(ops: &[Op]) -> bool {
    ops.last().is_some_and(Op::gives_verdict)
}

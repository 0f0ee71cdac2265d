//! The instructions that a plan is written in.

use super::{CellId, Cond, Needs, Plan, RegisterId, SlotId};
use statechart_chart::index_type;
use statechart_chart::{Action, HookId, Name, Signal, StateId, Sum, TaskId, TransitionId, Value};
use std::rc::Rc;

index_type!(ProcId => Plan.procs: Proc, proc_ids);

pub struct Proc {
    /// What it does, in snake case. Not necessarily unique.
    pub name: String,
    pub input: Input,
    /// Whether every path through it ends in [`Op::Return`] or [`Op::Forward`].
    pub gives_verdict: bool,
    pub body: Ops,
    pub needs: Needs,
}

/// What a procedure is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    Nothing,
    /// The signal being offered.
    Signal(Family),
    Hook(HookId),
    /// The parameters of the state that it enters.
    Params(StateId),
}

/// The kinds of occasion on which transitions are looked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Family {
    Event,
    Done,
    Error,
    Eventless,
}

impl Family {
    pub fn of(signal: Signal) -> Self {
        match signal {
            Signal::Event(_) => Self::Event,
            Signal::Done(_) => Self::Done,
            Signal::Error => Self::Error,
        }
    }
}

pub type Ops = Vec<Op>;

#[derive(Clone)]
pub enum Op {
    /// Brings a local variable into being, at zero.
    Declare(RegisterId),
    Set(RegisterId, u32),
    /// Gives `to` the value with the same label, or zero if it has none such.
    Copy {
        to: RegisterId,
        from: RegisterId,
    },
    /// Sets a pick to zero because it lost a conflict.
    Cancel(RegisterId, Rc<Contest>),

    If(Cond, Ops, Ops),
    While(Cond, Ops),
    /// Runs the arm that lists the variable's value, if any does.
    Switch(RegisterId, Vec<(Vec<u32>, Ops)>),
    /// Runs the first arm that applies, if any does. If `consumes`, each body owns the payload
    /// bindings and ends in a verdict.
    Match {
        arms: Vec<Arm>,
        consumes: bool,
    },
    /// Transitions that are taken in one microstep, and so share the payload. Ends in a verdict.
    Together(Ops),
    /// The source supplies [`Input::Params`]. It is missing only in a chart with errors.
    Call(ProcId, Option<ArgumentSource>),
    /// Hands the signal on, and gives that procedure's verdict.
    Forward(ProcId),
    Return(Verdict),

    /// A call or block that cannot fail.
    Act(Rc<Action>),
    /// A call or block that can.
    Try {
        action: Rc<Action>,
        failed: Ops,
        rest: Ops,
    },
    /// Queues a signal. [`Signal::Error`] carries the error in hand, and has a queue of its own.
    Raise(Signal, Vec<Value>),
    /// The call returns the error in hand, unless it already has one.
    ReportError,
    /// The configuration changed, so deferred events get another chance.
    Reconfigured,
    Observe(Observation),
    /// [`Observation::Take`], towards the layer that is just beneath the top of this stack.
    ObservePop(TransitionId, StateId),

    /// Inside [`Op::Together`]: brings a transition's bindings into scope for the rest of the list.
    /// One that does not own the payload borrows it, and clones what it passes by value.
    Bind {
        transition: TransitionId,
        part: Part,
        owns: bool,
    },
    /// Puts these bindings aside at the end of an attempt, for [`Part::Rest`].
    Carry(TransitionId, Vec<Name>),
    /// Brings into scope these bindings of the transition's `if let`, which its guard has put aside.
    Unpack(TransitionId, Vec<Name>),
    /// Puts them aside again, at the end of an attempt.
    Repack(TransitionId, Vec<Name>),
    /// Evaluates arguments for states, except [`left_data`](super::left_data).
    EvaluateArguments(ArgumentSource),
    /// Moves a transition's [`left_data`](super::left_data) out, dropping the rest of its cell.
    MoveOut(TransitionId),
    /// Makes a holder's data and puts it in its cell.
    Make(StateId),
    Drop(CellId),

    /// Loads a slot with a transition's time. A separate [`Op::Set`] marks it running.
    StartTimer(SlotId, TransitionId),
    ClearTimer(SlotId),
    CopyTimer {
        to: SlotId,
        from: SlotId,
    },

    /// Gives a var the sum, clamped to its range. It has no action if it only makes or unmakes the var.
    Assign {
        var: statechart_chart::VarId,
        sum: Sum,
        action: Option<Rc<Action>>,
    },
    /// Gives a var the value of the action's formula. If the action can fail, one
    /// of the lists follows, as for [`Op::Try`]; otherwise both are empty.
    Receive {
        var: statechart_chart::VarId,
        action: Rc<Action>,
        failed: Ops,
        rest: Ops,
    },
    /// Sets a stopwatch to zero. It counts whenever [`Layout::counts`](super::Layout::counts) holds.
    ResetStopwatch(statechart_chart::VarId),
    /// Runs a choice's call once, and then the first arm whose transition's pattern fits the result,
    /// and whose conditions hold. The last one's fits anything. Each body ends in a verdict.
    Choose {
        subject: Rc<Action>,
        arms: Vec<Arm>,
    },
    /// Under the wall clock, it gets no more time in this call.
    Hold(Held),
    /// Runs the exits of each of a state's child machines that is still running, the last declared first.
    StopChildren(StateId),
    /// Tells the driver that the task's state has been entered anew.
    BeginVisit(TaskId),
    /// Only in [`Anywhere`](super::Anywhere): runs the list for the child of `state` that is on the way to the
    /// states asked for, or `open` if none is.
    Steer {
        state: StateId,
        ways: Vec<(Vec<StateId>, Ops)>,
        open: Ops,
    },
}

/// What has begun to count during a call.
#[derive(Clone, Copy)]
pub enum Held {
    /// Follows the slot's [`Op::StartTimer`]. An `every` that only goes on is not held.
    Started(SlotId),
    /// Follows the [`Op::CopyTimer`] into the slot.
    Resumed(SlotId),
    /// It was reset, or else resumed.
    Stopwatch(statechart_chart::VarId),
    /// Those of a state that is resumed.
    Children(StateId),
}

/// The part of a transition whose bindings an [`Op::Bind`] makes.
#[derive(Clone)]
pub enum Part {
    /// The attempt's, and those that it is to carry over.
    Attempt { carried: Vec<Name> },
    /// What follows the attempt. The carried bindings do not come from the payload.
    Rest { carried: Vec<Name> },
}

/// Why a pick is cancelled: it has one of these values, and so does one of its rivals.
pub struct Contest {
    pub losing: Vec<u32>,
    pub rivals: Vec<(RegisterId, Vec<u32>)>,
}

/// An arm applies if the signal is one of its own, the transition's pattern for that signal
/// matches, and both conditions hold.
#[derive(Clone)]
pub struct Arm {
    /// `None` for whichever signal gets here, or for none.
    pub signals: Option<Vec<Signal>>,
    pub transition: Option<TransitionId>,
    /// What a stack asks of `push`, `pop` and `reset`.
    pub permit: Cond,
    pub guard: Cond,
    pub body: Ops,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Handled,
    Ignored,
    /// The event is to be deferred.
    Deferred,
}

/// What has arguments for a state's parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ArgumentSource {
    Transition(TransitionId),
    /// The `initial` of a state, or the default of a history.
    Initial(StateId),
    /// Just what the `initial` of the first state has for the second.
    InitialFor(StateId, StateId),
}

/// Something that happens to a state. The root is never observed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Observation {
    Enter(StateId),
    Exit(StateId),
    Suspend(StateId),
    Resume(StateId),
    /// A transition's attempt begins. `observe` is not told of it.
    Attempt(TransitionId),
    /// A transition is taken, towards this state.
    Take(TransitionId, Option<StateId>),
}

//! Takes a plan and gives a [`Model`]: the part of it that decides where a machine can go.
//!
//! What is the user's Rust becomes an input that may go either way. The queues become variables,
//! and the loop that a back end puts round the plan becomes [`Move`]s, one microstep each. So a
//! search needs to know nothing of statecharts.

mod clocks;
mod cone;
mod copies;
mod deferred;
mod guards;
mod handled;
mod lateness;
mod moves;
mod numbers;
mod payloads;
mod probes;
mod receipts;
mod rivals;
mod sketch;
mod stopwatches;
mod symmetry;
mod translate;
mod variables;

pub use clocks::{ALARM, Clock, ClockOp, Clocks, ENDLESS, Watch, bounds, length};
pub use cone::{Cone, Influence, Need, are_timed};
pub use guards::GuardInput;
pub use handled::events_of;
pub use numbers::{Assignment, Total, assignments, compared_in, deciding, write};
pub use payloads::{PartId, Payloads, Wish};
pub use rivals::declinable;
pub use sketch::{Detail, Details, Timing};
pub use symmetry::{Order, Symmetry};
pub use variables::Variables;

use rustc_hash::FxHashMap;
use statechart_chart::{Action, Chart, HookId, Signal, StateId, TransitionId, VarId};
use statechart_plan::{Plan, SlotId};
use statechart_source::Span;
use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

pub struct Model {
    pub variables: Variables,
    pub clocks: Clocks,
    pub symmetry: Symmetry,
    /// [`SIGNAL`] comes first.
    pub inputs: Vec<Input>,
    /// What the values of [`SIGNAL`] index.
    pub signals: Vec<Signal>,
    /// The events and `done`s that are ever raised, in order.
    pub raised: Vec<Signal>,
    pub procs: Vec<Code>,
    pub moves: Vec<Move>,
    /// The machine is between calls.
    pub at_rest: Test,
    pub has_ended: Test,
    /// Each pair that has a [`Mark::Conflict`] somewhere in the code.
    pub rivals: BTreeSet<(TransitionId, TransitionId)>,
    /// The same for [`Mark::Hides`].
    pub hidings: BTreeSet<(TransitionId, TransitionId)>,
    pub payloads: Payloads,
    pub questions: Questions,
    /// What [`Mark::Runs`] indexes.
    #[cfg_attr(not(feature = "tools"), expect(dead_code))]
    pub action_texts: Vec<String>,
    /// What [`Mark::Receives`] indexes.
    pub receipts: Vec<Receipt>,
    pub cone: Option<Rc<Cone>>,
    /// Whether it has [`Queue::Loose`].
    pub is_loose: bool,
    pub runs: Runs,
    pub coverage: Coverage,
}

/// Which input answers each thing that the interpreter asks.
#[derive(Default)]
pub struct Questions {
    /// By the call or the block.
    pub guards: FxHashMap<Identity, Vec<GuardInput>>,
    /// By the pattern.
    pub patterns: FxHashMap<Identity, Test>,
    /// By the `if let`: for each case of its transition, the value that it matches, and whether that does.
    pub lets: FxHashMap<Identity, Vec<(PartId, Test)>>,
}

/// Tells one item of the chart from all others, even from its copies in other fragments.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Identity(usize);

impl Identity {
    pub fn of<T: ?Sized>(item: &T) -> Self {
        Self(std::ptr::from_ref(item).addr())
    }
}

/// Which of the machine's runs a model is about.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Runs {
    /// Those in which no call gives `Livelock`.
    Usual,
    /// Of those, the ones whose payloads surely exist.
    SurePayloads,
    /// All. A call that has been round a loop may be stopped at any microstep.
    WithLivelocks { in_choices: bool },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Coverage {
    /// It has every run, and perhaps others, unless a step is [`Mark::Truncated`].
    AllRuns,
    /// It leaves some out, so it can show a run but never rule one out.
    SomeRuns,
}

#[derive(Clone)]
pub struct Options<'a> {
    pub runs: Runs,
    pub queue: Queue,
    /// How many deferred events to follow in order. With `None` they are counted.
    pub deferred_slots: Option<usize>,
    pub timers: Timers,
    pub watch: Option<Watch<'a>>,
    /// The index of an `assert handled`, whose events are to be followed through the queues.
    pub tracked: Option<usize>,
    /// `None` for the whole chart.
    pub cone: Option<Rc<Cone>>,
    /// Whether to mark exits and actions too.
    pub is_detailed: bool,
}

/// Which timers a model lets fire.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Timers {
    /// Any that runs. That allows every real run, and some others.
    Any,
    /// Only one that has no [rival](rivals). Every such run is real.
    Unrivalled,
    /// Those that are due.
    Followed,
}

impl Options<'_> {
    fn follows_time(&self) -> bool {
        self.timers == Timers::Followed
    }

    fn coverage(&self) -> Coverage {
        // Only a model that follows time allows for a queue that the rest of the chart fills.
        let can_be_cut_short = self.cone.as_ref().is_some_and(|cone| cone.can_be_cut_short);
        match (self.runs, self.timers) {
            (Runs::SurePayloads, _) | (_, Timers::Unrivalled) => Coverage::SomeRuns,
            (_, Timers::Any) if can_be_cut_short => Coverage::SomeRuns,
            (Runs::Usual | Runs::WithLivelocks { .. }, Timers::Any | Timers::Followed) => {
                Coverage::AllRuns
            }
        }
    }
}

/// How a model follows raised signals.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Queue {
    /// So many, in order. A step that needs more is marked [`Mark::Truncated`].
    Slots(usize),
    /// Those raised in a call may be offered in any order, any number of times. That allows every real run,
    /// and many others.
    Loose,
}

impl Model {
    pub fn new(chart: &Chart, plan: &Plan, options: Options<'_>) -> Self {
        moves::finish(translate::Translator::run(chart, plan, options))
    }

    /// Before `start`.
    pub fn unstarted(&self) -> Values {
        vec![0; self.variables.stored]
    }
}

/// An index into [`Variables::sizes`].
pub type Var = usize;
/// One value for each stored variable.
pub type Values = Vec<u32>;

/// The input that says which signal is offered.
pub const SIGNAL: usize = 0;

/// Something that the machine is told or asks, and that holds for one microstep.
pub struct Input {
    pub kind: InputKind,
    pub size: u32,
    /// The last stored variable that it has to do with.
    pub near: Option<Var>,
}

pub enum InputKind {
    Signal,
    Guard,
    /// A bit of the class of a part of the payload, or whether a pattern that only Rust can judge matches.
    Payload,
    /// Whether this action fails.
    Failure(Identity),
    /// A bit of the band that a [`Receipt`] puts its var in.
    Value,
    /// Whether there were more than two of a deferred event, or whether their queue is full.
    Count,
}

/// An action that gives a var a value from Rust.
pub struct Receipt {
    pub var: VarId,
    pub action: Rc<Action>,
    /// The bits of the var's first value in a microstep begin here. Those of the next follow.
    pub first_input: usize,
}

pub struct Move {
    pub cause: Cause,
    pub enabled: Test,
    pub code: Code,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Start,
    Send,
    /// A timer fires, in a model that does not follow time.
    Fire(SlotId),
    /// A stopwatch comes into its next band, in such a model.
    Lapse(VarId),
    Hook(HookId),
    Poll,

    /// An `advance` lets time pass, or none.
    Wait,
    Linger,
    /// The `advance` that has just returned goes on, since its host is late.
    Late,
    Due(Clock),
    /// The least time that a timer can have is up.
    Opens(Clock),
    /// The time of a timer that cannot fire in this call is up.
    Skips(Clock),
    /// A timer outside the cone fires.
    Nudge,
    /// Something outside a sketch has raised the signal.
    Stray(Signal),
    Return,

    /// The plan's stages.
    Error,
    Eventless,
    Overflow,
    Raised,
    /// What [`Queue::Loose`] has in place of [`Self::Raised`].
    Guess(Signal),
    Release,
    /// The call is stopped with `Livelock`.
    GiveUp,
}

impl Cause {
    /// An `advance` that fires nothing does not count as a call.
    pub fn begins_a_call(self) -> bool {
        matches!(
            self,
            Self::Start | Self::Send | Self::Fire(_) | Self::Lapse(_) | Self::Hook(_) | Self::Poll
        )
    }

    pub fn goes_on_with_a_call(self) -> bool {
        !self.begins_a_call() && !matches!(self, Self::Wait | Self::Linger | Self::Late)
    }
}

/// Something that happens in a microstep.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mark {
    Enter(StateId),
    Exit(StateId),
    Suspend(StateId),
    Resume(StateId),
    Attempt(TransitionId),
    Take(TransitionId),
    /// A timer of no length is due, whatever its guard then says.
    Fires(TransitionId),
    Runs(usize),
    Receives(usize),
    Raise(Signal),
    /// It was chosen, and lost to another.
    Cancelled(TransitionId),
    /// The first lost to the second for no reason but document order.
    Conflict(TransitionId, TransitionId),
    /// The first was enabled and not taken, and the second, further in, took the signal.
    Hides(TransitionId, TransitionId),
    /// The event that is sent is one that the assertion with this index is about.
    Prompts(usize),
    /// An event is lost that the `assert handled` with this index is about.
    Unhandled(usize),
    /// All that kept it from being chosen was its stack.
    Refused(TransitionId),
    /// The assignment that is written there leaves the var's range.
    Clamps(VarId, Span),
    /// The active or suspended states changed.
    Moved,
    /// A timer is started, stopped or thawed, in a model that does not follow time.
    Winds(SlotId),
    /// The same, for a stopwatch that is set to zero.
    Zeroes(VarId),
    /// A stage took a transition, which counts towards the limit of microsteps.
    Counts,
    Overflow,
    /// A raised event was deferred.
    Defers,
    /// The model's queue was too short to go on, or a var took too many values.
    Truncated,
    /// Perhaps no real run takes the step.
    Doubtful,
    /// Perhaps no payload is as the step reads it.
    Unsure,
}

impl Mark {
    /// Whether only a [detailed](Options::is_detailed) model has it.
    pub fn is_detail(self) -> bool {
        matches!(
            self,
            Self::Exit(_) | Self::Suspend(_) | Self::Resume(_) | Self::Runs(_)
        )
    }

    /// Whether it counts only where the payload is [plain](Payloads::are_plain).
    pub fn needs_plain_payload(self) -> bool {
        matches!(
            self,
            Self::Conflict(..) | Self::Hides(..) | Self::Refused(_)
        )
    }
}

pub type Code = Vec<Instr>;

#[derive(Clone)]
pub enum Instr {
    Set(Var, u32),
    /// Between variables of one size.
    Copy {
        to: Var,
        from: Var,
    },
    /// Into bits, lowest first, that can hold it.
    Store(Vec<Var>, Total),
    /// Runs the first branch whose test holds.
    First(Vec<Branch>),
    /// The cases are sorted, and each indexes the bodies.
    Switch(Var, Vec<(Range<u32>, usize)>, Vec<Code>),
    While(Test, Code),
    Call(usize),
    Return,
    Mark(Mark),
    Clock(ClockOp),
    /// Lets [`SIGNAL`] be any of these.
    AnySignal(Range<u32>),
    /// There is no step where this is false.
    Assume(Test),
}

#[derive(Clone)]
pub struct Branch {
    pub test: Test,
    /// Where this fails though `test` holds, the mark is made and the next branch is tried.
    pub permit: Option<(Test, Mark)>,
    pub body: Code,
}

/// Ranges are sorted and apart.
#[derive(Clone, PartialEq)]
pub enum Test {
    Always(bool),
    Var(Var, Vec<Range<u32>>),
    Input(usize, Vec<Range<u32>>),
    Negative(Total),
    Not(Box<Test>),
    All(Vec<Test>),
    Any(Vec<Test>),
}

impl Test {
    pub fn is(var: Var, value: u32) -> Self {
        Self::Var(var, ranges([value]))
    }

    #[must_use]
    pub fn negated(self) -> Self {
        Self::Not(Box::new(self))
    }

    /// Given some of the variables and inputs. `None` if it depends on the others.
    pub fn under(&self, values: &[u32], inputs: &[(usize, u32)]) -> Option<bool> {
        let joined = |parts: &[Self], decisive: bool| {
            let mut answer = Some(!decisive);
            for part in parts {
                match part.under(values, inputs) {
                    Some(value) if value == decisive => return Some(decisive),
                    Some(_) => {}
                    None => answer = None,
                }
            }
            answer
        };
        match self {
            Self::Always(value) => Some(*value),
            Self::Var(var, ranges) => Some(is_among(ranges, *values.get(*var)?)),
            Self::Input(input, ranges) => {
                let (_, value) = inputs.iter().find(|(other, _)| other == input)?;
                Some(is_among(ranges, *value))
            }
            Self::Negative(_) => (!values.is_empty()).then(|| self.holds(values)),
            Self::Not(inner) => inner.under(values, inputs).map(|value| !value),
            Self::All(parts) => joined(parts, false),
            Self::Any(parts) => joined(parts, true),
        }
    }

    /// For a test that reads no input.
    pub fn holds(&self, values: &[u32]) -> bool {
        match self {
            Self::Always(value) => *value,
            Self::Var(var, ranges) => is_among(ranges, values[*var]),
            Self::Input(..) => false,
            Self::Negative(total) => total.value(values) < 0,
            Self::Not(inner) => !inner.holds(values),
            Self::All(parts) => parts.iter().all(|part| part.holds(values)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(values)),
        }
    }
}

pub fn is_among(ranges: &[Range<u32>], value: u32) -> bool {
    let at = ranges.partition_point(|range| range.end <= value);
    at < ranges.len() && ranges[at].start <= value
}

pub fn ranges(values: impl IntoIterator<Item = u32>) -> Vec<Range<u32>> {
    runs_of(values.into_iter().collect())
}

fn runs_of(mut values: Vec<u32>) -> Vec<Range<u32>> {
    values.sort();
    let mut ranges: Vec<Range<u32>> = Vec::new();
    for value in values {
        match ranges.last_mut() {
            Some(last) if value <= last.end => last.end = value + 1,
            _ => ranges.push(value..value + 1),
        }
    }
    ranges
}

fn branch(test: Test, body: Code) -> Branch {
    Branch {
        test,
        permit: None,
        body,
    }
}

fn when(test: Test, body: Code) -> Instr {
    Instr::First(vec![branch(test, body)])
}

fn either(test: Test, then: Code, otherwise: Code) -> Instr {
    Instr::First(vec![
        branch(test, then),
        branch(Test::Always(true), otherwise),
    ])
}

/// Sets `var` to what `new` makes of each value of `from`.
fn set_from(var: Var, from: Var, size: u32, new: &dyn Fn(u32) -> u32) -> Instr {
    let cases = (0..size).map(|value| (value..value + 1, value as usize));
    let bodies = (0..size).map(|value| vec![Instr::Set(var, new(value))]);
    Instr::Switch(from, cases.collect(), bodies.collect())
}

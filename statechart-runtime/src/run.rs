//! What lasts for one call on a machine. It lives on the caller's stack, not in the machine.

use crate::deferred::Release;
use crate::outcome::is_halt;
use crate::queue::Queue;
use crate::{Error, Outcome};

pub enum Signal<Event, Done> {
    Event(Event),
    Done(Done),
}

/// Each type that a machine has no use for is `Infallible`, which takes its fields away.
pub struct Run<
    Event,
    Done,
    Fault,
    Unkept,
    Id,
    const RAISED: usize,
    const ERRORS: usize,
    const CHOICES: usize,
    const FLAGS: usize,
> {
    raised: Queue<Signal<Event, Done>, RAISED>,
    errors: Queue<Fault, ERRORS>,
    failure: Option<Error<Unkept, Fault>>,
    pub has_overflowed: bool,
    /// How a child's call was stopped, if one was.
    pub runaway: Option<Outcome>,
    pub from: Option<Id>,
    pub to: Option<Id>,
    /// For each choice, the `from` of the transition into it.
    pub origins: [Option<Id>; CHOICES],
    /// What the plan notes about failed attempts.
    pub flags: [bool; FLAGS],
    pub release: Release,
}

impl<
    Event,
    Done,
    Fault,
    Unkept,
    Id,
    const RAISED: usize,
    const ERRORS: usize,
    const CHOICES: usize,
    const FLAGS: usize,
> Run<Event, Done, Fault, Unkept, Id, RAISED, ERRORS, CHOICES, FLAGS>
{
    #[inline]
    #[expect(
        clippy::new_without_default,
        reason = "its callers have no prelude to rely on"
    )]
    pub fn new() -> Self {
        Self {
            raised: Queue::new(),
            errors: Queue::new(),
            failure: None,
            has_overflowed: false,
            runaway: None,
            from: None,
            to: None,
            origins: [const { None }; CHOICES],
            flags: [false; FLAGS],
            release: Release::default(),
        }
    }

    #[inline]
    pub fn raise(&mut self, event: Event) {
        self.has_overflowed |= self.raised.push(Signal::Event(event)).is_err();
    }

    #[inline]
    pub fn raise_done(&mut self, state: Done) {
        self.has_overflowed |= self.raised.push(Signal::Done(state)).is_err();
    }

    /// An error that finds no room is returned from the call, so that it is not lost.
    pub fn raise_error(&mut self, fault: Fault) {
        if let Err(fault) = self.errors.push(fault) {
            self.report(fault);
        }
    }

    #[inline]
    pub fn next_signal(&mut self) -> Option<Signal<Event, Done>> {
        self.raised.pop()
    }

    #[inline]
    pub fn next_error(&mut self) -> Option<Fault> {
        self.errors.pop()
    }

    /// The call returns its first action's error, rather than any event that it could not defer.
    pub fn report(&mut self, fault: Fault) {
        if !matches!(self.failure, Some(Error::Action(_))) {
            self.failure = Some(Error::Action(fault));
        }
    }

    /// Notes a child's runaway for the parent's caller.
    ///
    /// # Errors
    /// The child's.
    #[inline]
    pub fn hear(&mut self, reply: Result<Outcome, Fault>) -> Result<(), Fault> {
        self.runaway = self
            .runaway
            .or(Some(reply?).filter(|&outcome| is_halt(outcome)));
        Ok(())
    }

    /// Notes a child's error too. Gives `Handled` if the child took a transition.
    #[inline]
    pub fn absorb(&mut self, reply: Result<Outcome, Fault>) -> Outcome {
        let has_moved = !matches!(reply, Ok(Outcome::Ignored | Outcome::Poisoned));
        if let Err(fault) = self.hear(reply) {
            self.report(fault);
        }
        if has_moved {
            Outcome::Handled
        } else {
            Outcome::Ignored
        }
    }

    pub fn hand_back(&mut self, event: Unkept) {
        self.failure.get_or_insert(Error::Full(event));
    }

    /// A call that was stopped may have left an error in the queue.
    #[inline]
    pub fn reply(&mut self, outcome: Outcome) -> Result<Outcome, Error<Unkept, Fault>> {
        if let Some(fault) = self.errors.pop() {
            self.report(fault);
        }
        self.failure.take().map_or(Ok(outcome), Err)
    }

    /// What `start` returns.
    pub fn started<Machine>(&mut self, machine: Machine) -> Result<Machine, Fault> {
        crate::start::unless_failed((machine, self.reply(Outcome::Handled)))
    }
}

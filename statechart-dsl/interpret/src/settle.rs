//! Runs a call to completion, by the plan's stages.

use super::execute::Run;
use super::{Failure, Message, Notice, Outcome, Payload, Reply};
use statechart_chart::Signal;
use statechart_plan::{Family, Lifespan, ProcId, SlotId, Stage, Verdict, WhenFull, when_full};

/// How far the deferred events have been offered again.
#[derive(Default)]
pub(super) struct Release {
    /// The next to offer, while they are due another chance.
    pub next: Option<usize>,
    /// Where the one that is being offered came from.
    pub offering: Option<usize>,
    /// How many were deferred before this call or instant. They are the first in the queue.
    backlog: usize,
}

impl Run<'_> {
    /// A call begins, or time has moved.
    pub(super) fn begin_instant(&mut self) {
        self.steps = 0;
        self.release.backlog = self.machine.deferred.len();
    }

    fn step(&mut self, proc: ProcId, message: Option<&Message>) -> Verdict {
        self.host.begin_microstep();
        let verdict = self.call(proc, message).unwrap_or(Verdict::Ignored);
        self.has_moved |= verdict == Verdict::Handled;
        verdict
    }

    pub(super) fn offer(&mut self, proc: ProcId, message: &Message) -> Verdict {
        self.host.offering(Some(message.signal));
        let verdict = self.step(proc, Some(message));
        let Signal::Event(event) = message.signal else {
            return verdict;
        };
        match verdict {
            Verdict::Ignored if !self.machine.has_ended(self.chart, self.plan) => {
                self.host.observe(Notice::Ignored(event));
            }
            Verdict::Deferred if self.machine.deferred.len() == self.plan.deferred_capacity => {
                match when_full(self.chart, event) {
                    WhenFull::HandedBack => _ = self.unkept.get_or_insert_with(|| message.clone()),
                    WhenFull::Overflows => {
                        self.has_overflowed = true;
                        self.host.dropped(message.signal);
                    }
                }
            }
            Verdict::Deferred => {
                let at = self.release.offering.unwrap_or(self.machine.deferred.len());
                self.machine.deferred.insert(at, message.clone());
                self.host.observe(Notice::Deferred(event));
            }
            Verdict::Handled | Verdict::Ignored => {}
        }
        verdict
    }

    pub(super) fn fire(&mut self, slot: SlotId) {
        if self.steps >= self.plan.settling.limit.microsteps {
            self.halt = Some(Outcome::Livelock);
            return;
        }
        let timer = self.machine.timers[slot.index()].timer;
        timer.into_iter().for_each(|timer| self.host.firing(timer));
        let verdict = self.step(self.plan.entries.fire[slot.index()], None);
        if let Some(timer) = timer.filter(|_| verdict == Verdict::Ignored) {
            self.host.lost(timer);
        }
        self.steps += 1;
        self.settle();
    }

    pub(super) fn settle(&mut self) {
        let settling = &self.plan.settling;
        let limit = &settling.limit;
        while self.halt.is_none()
            && let Some(verdict) = settling.stages.iter().find_map(|stage| self.ask(stage))
        {
            if verdict == Verdict::Handled {
                self.steps += 1;
                let goes_on =
                    || self.steps <= limit.at_most && self.machine.satisfies(&limit.goes_on);
                if self.steps > limit.microsteps && !goes_on() {
                    self.halt = Some(Outcome::Livelock);
                }
            }
        }
    }

    /// `None` if the stage has nothing to do.
    fn ask(&mut self, stage: &Stage) -> Option<Verdict> {
        match stage {
            Stage::Error(proc) => {
                let error = self.errors.pop_front()?;
                Some(self.offer(*proc, &error))
            }
            Stage::Eventless(proc) => {
                self.host.offering(None);
                Some(self.step(*proc, None)).filter(|&verdict| verdict == Verdict::Handled)
            }
            Stage::Overflow => self.has_overflowed.then(|| {
                self.halt = Some(Outcome::Overflow);
                Verdict::Ignored
            }),
            Stage::Raised(handlers) => {
                let message = self.raised.pop_front()?;
                let family = Family::of(message.signal);
                let (_, proc) = handlers.iter().find(|(other, _)| *other == family)?;
                Some(self.offer(*proc, &message))
            }
            Stage::Deferred(proc) => self.offer_deferred(*proc),
        }
    }

    fn offer_deferred(&mut self, proc: ProcId) -> Option<Verdict> {
        let at = self
            .release
            .next
            .take()
            .filter(|&at| at < self.machine.deferred.len())?;
        let message = self.machine.deferred.remove(at);
        (self.release.offering, self.release.next) = (Some(at), Some(at));
        let verdict = self.offer(proc, &message);
        self.release.offering = None;
        if verdict == Verdict::Deferred {
            self.release.next = Some(at + 1);
        } else if at < self.release.backlog {
            self.release.backlog -= 1;
            self.steps = 0;
        }
        Some(verdict)
    }

    /// `outcome` is that of the event that was sent, if one was.
    pub(super) fn reply(mut self, outcome: Option<Outcome>) -> Reply {
        // The checker takes an `advance` apart, and needs to know which attempts have failed in it.
        for (value, register) in self
            .machine
            .values
            .iter_mut()
            .zip(&self.plan.layout.registers)
        {
            if register.lifespan() == Lifespan::Local || register.is_route() {
                *value = 0;
            }
        }
        for message in &self.raised {
            self.host.dropped(message.signal);
        }
        let failed = self.failed.or(self.errors.pop_front());
        let failed = failed.and_then(|error| match error.payload {
            Payload::ErrorOf(action) => Some(action),
            Payload::LeftOut | Payload::Fields(_) => None,
        });
        let otherwise = if self.has_moved {
            Outcome::Handled
        } else {
            Outcome::Ignored
        };
        match failed
            .map(Failure::Action)
            .or(self.unkept.map(Failure::Full))
        {
            Some(failure) => Err(failure),
            None => Ok(self.halt.or(outcome).unwrap_or(otherwise)),
        }
    }
}

//! Takes readings of the clock, and gives the stretches of time that the machine is advanced by.
//!
//! The machine catches up with the clock in rounds, each to one reading. Actions take time, so a
//! round with a step is followed by another. If timers fall due faster than they run, that would
//! never end, so the machine's time then stands still for a while, and what is waiting gets a turn.

use super::Clock;
use crate::machine::{Machine, Time};
use core::time::Duration;

/// One slow action makes a second round necessary. Timers that need a third are not keeping up.
const ROUNDS: u8 = 2;

/// What an event is taken to last at least, so that a hold ends even on a clock that is paused.
const SHORTEST_STEP: Duration = Duration::from_micros(1);

#[derive(Clone, Copy, Debug)]
enum Phase {
    /// The next stretch needs a new reading.
    Idle,
    Round {
        number: u8,
        is_delayed: bool,
    },
    /// The machine is behind, and is given no more time before this reading.
    Held {
        until: Duration,
    },
}

/// Time to advance a machine by.
pub struct Stretch<T> {
    pub length: T,
    pub ends_at_deadline: bool,
}

/// How far a machine has been advanced. All its times are readings of the clock.
#[derive(Debug)]
pub struct Timeline {
    /// Where the machine is.
    reached: Duration,
    /// Where the present round ends.
    target: Duration,
    /// When the last step or yield ended.
    last_delay: Duration,
    phase: Phase,
}

impl Timeline {
    pub fn starting_at(now: Duration) -> Self {
        Self {
            reached: now,
            target: now,
            last_delay: now,
            phase: Phase::Idle,
        }
    }

    /// A new drive goes on with the round that the last one left, so that a host which ends the
    /// drive after each step starves no event. A long absence is no fault of the timers, though.
    pub fn resume(&mut self, now: Duration) {
        let backlog = self.last_delay.saturating_sub(self.reached);
        if now.saturating_sub(self.last_delay) > backlog {
            self.phase = Phase::Idle;
        }
    }

    /// The next stretch, or `None` when it is the turn of one event. Each deadline ends a stretch,
    /// so that no visit to a state goes unseen. A machine on the wall clock gets all its time at once.
    pub fn next_stretch<M: Machine>(
        &mut self,
        machine: &M,
        clock: &impl Clock,
    ) -> Option<Stretch<M::Time>> {
        if let Phase::Idle = self.phase {
            self.begin_round(1, clock.now());
        }
        loop {
            if let Some(stretch) = self.stretch_towards(self.target, machine) {
                self.reached = stretch.length.__after(self.reached, M::CLOCK);
                return Some(stretch);
            }
            match self.phase {
                Phase::Round {
                    number,
                    is_delayed: true,
                } => {
                    let now = clock.now();
                    let is_late = self.deadline(machine).is_some_and(|due| due <= now);
                    if number > ROUNDS || (number == ROUNDS && is_late) {
                        // Events get as long as the last round took, so neither side starves.
                        let until = now.saturating_add(now.saturating_sub(self.target));
                        self.phase = Phase::Held { until };
                        return None;
                    }
                    self.begin_round(number + 1, now);
                }
                Phase::Held { until } => {
                    let now = clock.now();
                    if now < until {
                        let until = until.saturating_sub(SHORTEST_STEP);
                        self.phase = Phase::Held { until };
                        return None;
                    }
                    self.begin_round(1, now);
                }
                Phase::Round { .. } | Phase::Idle => {
                    self.phase = Phase::Idle;
                    return None;
                }
            }
        }
    }

    /// A step or a yield has taken an unknown time, so the last reading is out of date.
    pub fn note_delay(&mut self, now: Duration) {
        self.last_delay = now;
        if let Phase::Round { is_delayed, .. } = &mut self.phase {
            *is_delayed = true;
        }
    }

    /// Whether timers that are due are waiting for events.
    pub fn is_held(&self) -> bool {
        matches!(self.phase, Phase::Held { .. })
    }

    /// Ends a hold, because no event is waiting any more.
    pub fn release(&mut self) {
        self.phase = Phase::Idle;
    }

    /// The reading at which the machine's next timer is due.
    pub fn deadline<M: Machine>(&self, machine: &M) -> Option<Duration> {
        let left = machine.next_deadline()?;
        Some(left.__after(self.reached, M::CLOCK))
    }

    fn begin_round(&mut self, number: u8, now: Duration) {
        self.target = now;
        self.phase = Phase::Round {
            number,
            is_delayed: false,
        };
    }

    fn stretch_towards<M: Machine>(&self, end: Duration, machine: &M) -> Option<Stretch<M::Time>> {
        let passed = M::Time::__between(self.reached, end, M::CLOCK);
        let due = machine.next_deadline().filter(|&left| left <= passed);
        Some(Stretch {
            length: due
                .map(|left| if M::__IS_WALL { passed } else { left })
                .or((passed > M::Time::default()).then_some(passed))?,
            ends_at_deadline: due.is_some(),
        })
    }
}

//! The rules that say which of a chart's timers a saved one is, and what it then has left.
//!
//! Saved timers come one at a time, and there is no heap to keep them in. So each of the chart's
//! timers holds the best that it has been offered, and the one that it gives up is offered again,
//! as in Gale and Shapley's stable matching.
//!
//! `lengths` has each timer's whole time, unless that comes from a call or from data.

use super::Units;
use crate::snapshot::Timer;
use core::cmp::Reverse;

/// A saved timer, in the terms of the chart that loads it.
#[derive(Clone, Copy)]
pub struct Saved<T> {
    pub state: usize,
    pub key: Key,
    /// Formats 1 and 2 do not say.
    pub does: Option<Does>,
    /// `None` if its time was from a call or from data, or if it may have been stopped. One that
    /// has fired has run its length.
    pub ran: Option<T>,
    /// `None` if it is spent: it has fired, or was stopped.
    pub left: Option<T>,
}

/// A saved timer's name, or else its trigger.
#[derive(Clone, Copy)]
pub struct Key {
    /// `None` if the chart has no such text.
    pub text: Option<&'static str>,
    /// `None` for a name.
    pub repeats: Option<bool>,
}

/// See the fields of [`Timer`].
#[derive(Clone, Copy)]
pub struct Does {
    pub target: Target,
    pub actions: u32,
    pub guard: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    None,
    State(usize),
    /// A state that the chart no longer has.
    Gone,
}

/// What a timer is recognised by, from the weakest reason to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reason {
    /// Its place among its state's timers, where a format says no more.
    Place,
    Length,
    Target,
    TargetAndActions,
    Name,
    Was,
}

/// How well a saved timer fits one of the chart's. Each field settles the ties of those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    reason: Reason,
    same_guard: bool,
    same_key: bool,
    same_length: bool,
}

/// What one of the chart's timers has been offered.
#[derive(Clone, Copy)]
pub struct Claim<T> {
    held: Option<(Fit, Offer<T>)>,
    /// How many saved timers have its target and actions, as far as the format says.
    alike: usize,
    /// How many of those have its guard too.
    twins: usize,
}

#[derive(Clone, Copy)]
struct Offer<T> {
    saved: Saved<T>,
    /// Its place in the snapshot.
    order: usize,
    /// Its place among the saved timers that are alike.
    rank: usize,
}

/// A timer after loading.
#[derive(Clone, Copy)]
pub enum Status<T> {
    /// The snapshot lacks it, so it has its whole time.
    New,
    /// It was stopped, and no longer can be.
    Restarted,
    Running(T),
    Spent,
}

/// Whether two names or triggers are the same, however a time is spaced.
fn is_same_text(one: &str, other: &str) -> bool {
    let [letters, others] = [one, other].map(|text| text.bytes().filter(|&letter| letter != b' '));
    one.contains(' ') == other.contains(' ') && letters.eq(others)
}

impl Key {
    pub fn new(text: &str, timers: &[Timer]) -> Self {
        let mut known = timers.iter().flat_map(|timer| {
            let former = timer.was.iter().map(|&(key, _)| key);
            former.chain([timer.key, timer.trigger])
        });
        Self {
            text: known.find(|known| is_same_text(known, text)),
            repeats: text.contains(' ').then(|| text.starts_with("every")),
        }
    }

    fn is(self, known: &str) -> bool {
        self.text.is_some_and(|text| is_same_text(text, known))
    }
}

impl<T: Units> Saved<T> {
    fn length(&self) -> Option<u128> {
        Some(self.ran?.units() + self.left.map_or(0, T::units))
    }

    fn has_target_of(&self, timer: &Timer) -> bool {
        let target = timer.target.map_or(Target::None, Target::State);
        self.does.is_none_or(|does| does.target == target)
    }

    fn is_like(&self, timer: &Timer) -> bool {
        self.state == timer.state
            && self.has_target_of(timer)
            && self.does.is_none_or(|does| does.actions == timer.actions)
    }

    fn has_guard_of(&self, timer: &Timer) -> bool {
        self.does.is_some_and(|does| does.guard == timer.guard)
    }
}

impl<T: Units> Offer<T> {
    fn fit(&self, at: usize, timers: &[Timer], length: Option<T>) -> Option<Fit> {
        let (saved, key, timer) = (&self.saved, self.saved.key, &timers[at]);
        if saved.state != timer.state {
            return None;
        }
        let same_keyword = key.repeats == Some(timer.repeats());
        let has_length = |length: Option<u128>| length.is_some() && saved.length() == length;
        let same_length = key.is(timer.trigger) || has_length(length.map(T::units));
        // A `was` also finds another spelling of its time, unless a timer of the state is spelt so.
        let is_anothers =
            || siblings(timers, timer).any(|(other, sibling)| other != at && key.is(sibling.key));
        let is_former_key = timer.was.iter().any(|&(was, _)| key.is(was));
        let is_former_length = (same_keyword || key.repeats.is_none())
            && timer.was.iter().any(|&(_, length)| has_length(length));
        let has_place = || {
            siblings(timers, timer)
                .nth(self.rank)
                .is_some_and(|(other, _)| other == at)
        };

        let reason = match saved.does {
            _ if is_former_key || is_former_length && !is_anothers() => Reason::Was,
            _ if key.repeats.is_none() && key.is(timer.key) => Reason::Name,
            Some(_) if saved.is_like(timer) => Reason::TargetAndActions,
            Some(_) if timer.target.is_some() && saved.has_target_of(timer) => Reason::Target,
            _ if same_keyword && same_length => Reason::Length,
            None if same_keyword && saved.ran.and(saved.left).is_some() && has_place() => {
                Reason::Place
            }
            _ => return None,
        };
        let goes_by_was = reason == Reason::Was;
        Some(Fit {
            reason,
            same_guard: !goes_by_was && saved.has_guard_of(timer),
            same_key: if goes_by_was {
                is_former_key
            } else {
                key.is(timer.key)
            },
            same_length,
        })
    }
}

/// The timers of the timer's state, itself included, each with its index.
fn siblings<'a>(
    timers: &'a [Timer],
    timer: &Timer,
) -> impl Iterator<Item = (usize, &'a Timer)> + Clone {
    let state = timer.state;
    timers
        .iter()
        .enumerate()
        .filter(move |(_, other)| other.state == state)
}

/// Gives the snapshot's timer number `order` to the timer that it fits best, if any will have it.
/// Equal fits pair off in the order that they are written.
pub fn offer<T: Units>(
    saved: Saved<T>,
    order: usize,
    timers: &[Timer],
    lengths: &[Option<T>],
    claims: &mut [Claim<T>],
) {
    let mut rank = 0;
    for (timer, claim) in timers.iter().zip(&mut *claims) {
        if saved.is_like(timer) {
            rank = claim.alike;
            claim.alike += 1;
            claim.twins += usize::from(saved.has_guard_of(timer));
        }
    }
    let mut homeless = Some(Offer { saved, order, rank });
    while let Some(offer) = homeless.take() {
        let fits = (0..timers.len())
            .filter_map(|at| Some((offer.fit(at, timers, lengths[at])?, Reverse(at))));
        let is_welcome = |&(fit, Reverse(at)): &(Fit, Reverse<usize>)| {
            claims[at]
                .held
                .is_none_or(|(best, held)| (fit, held.order) > (best, offer.order))
        };
        if let Some((fit, Reverse(at))) = fits.filter(is_welcome).max() {
            homeless = claims[at].held.replace((fit, offer)).map(|(_, held)| held);
        }
    }
}

impl<T: Units> Claim<T> {
    pub const NONE: Self = Self {
        held: None,
        alike: 0,
        twins: 0,
    };

    /// The place in the snapshot of the timer that it holds.
    pub fn order(&self) -> Option<usize> {
        self.held.map(|(_, offer)| offer.order)
    }

    /// The status of timer `at` once every saved timer has been offered. `can_pop` is whether its
    /// layer has another beneath it.
    pub fn status(
        &self,
        at: usize,
        timers: &[Timer],
        length: Option<T>,
        can_pop: bool,
    ) -> Status<T> {
        let timer = &timers[at];
        let Some((fit, offer)) = self.held else {
            return Status::New;
        };
        if fit.reason == Reason::Place && self.alike != siblings(timers, timer).count() {
            return Status::New;
        }
        let Saved { key, ran, left, .. } = offer.saved;
        let rest = length.zip(ran).map(|(length, ran)| length.less(ran));
        if let Some(left) = left {
            return Status::Running(rest.unwrap_or(length.map_or(left, |length| left.min(length))));
        }

        let may_be_stopped = key.repeats.is_none() && ran.is_none();
        // The releases that wrote formats 1 and 2 took a transition even if its action failed.
        let may_have_failed = timer.may_fail && offer.saved.does.is_some();
        let can_be_spent =
            timer.outlives_firing(may_have_failed, can_pop) || may_be_stopped && timer.is_stoppable;
        if can_be_spent && self.is_same_timer(fit, &offer, at, timers) {
            Status::Spent
        } else if may_be_stopped {
            Status::Restarted
        } else {
            Status::Running(rest.unwrap_or(T::ZERO))
        }
    }

    /// Whether the match is beyond doubt. A timer that is wrongly spent may strand its machine, so
    /// a likely match hands on only how long it has run.
    fn is_same_timer(&self, fit: Fit, offer: &Offer<T>, at: usize, timers: &[Timer]) -> bool {
        let timer = &timers[at];
        match fit.reason {
            Reason::Was | Reason::Name => true,
            Reason::TargetAndActions => {
                let alike = siblings(timers, timer).filter(|(_, other)| offer.saved.is_like(other));
                let twins = alike
                    .clone()
                    .filter(|(_, other)| other.guard == timer.guard)
                    .count();
                let rank = alike.clone().take_while(|&(other, _)| other < at).count();
                fit.same_length
                    || fit.same_guard && (self.twins, twins) == (1, 1)
                    || (self.alike, offer.rank) == (alike.count(), rank)
            }
            Reason::Target | Reason::Length => fit.same_length && offer.saved.has_target_of(timer),
            Reason::Place => false,
        }
    }
}

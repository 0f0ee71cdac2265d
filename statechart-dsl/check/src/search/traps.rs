//! From where a goal can be reached, in a space that may be unfinished or allow too much.

use super::{Search, Set, Side, Steps, doomed};
use crate::model::{Cause, Mark};

impl Search<'_> {
    /// The states, short of the machine's end, from which the goal cannot be reached. A way there
    /// is not relied on if it has one of the `doubts`. A step with the mark `arrival` is as good
    /// as the goal.
    pub fn cut_off_from(
        &mut self,
        goal: Set,
        arrival: Option<Mark>,
        side: Side,
        doubts: &[Mark],
    ) -> Set {
        let unfinished = self.unfinished();
        if self.space.minus(unfinished, goal) == Set::EMPTY {
            return Set::EMPTY;
        }
        let leading = match side {
            Side::Surely => self.perhaps_leading_to(goal),
            Side::Possibly {
                timers_are_free: true,
            } => self.surely_leading_to(goal, true, doubts),
            Side::Possibly {
                timers_are_free: false,
            } => self.leading_in_time(goal, arrival, doubts),
        };
        self.space.minus(unfinished, leading)
    }

    pub fn perhaps_leading_to(&mut self, goal: Set) -> Set {
        let frontier = self.space.frontier();
        let goal = self.space.or(goal, frontier);
        self.space.leading_to(goal, &Steps::ALL)
    }

    /// Whether the machine can take any such step that the model can.
    pub fn is_trusted(&self, timers_are_free: bool) -> impl Fn(Cause) -> bool + use<> {
        let (is_counted, is_loose) = (
            self.model.variables.deferred.is_inexact(),
            self.model.is_loose,
        );
        move |cause| match cause {
            Cause::Fire(_) | Cause::Lapse(_) => timers_are_free,
            Cause::Release => !is_counted,
            Cause::Guess(_) | Cause::Overflow => !is_loose,
            Cause::GiveUp => false,
            _ => true,
        }
    }

    /// A step within a call that cannot be trusted still helps if every way on from it does.
    pub(super) fn surely_leading_to(
        &mut self,
        goal: Set,
        timers_are_free: bool,
        doubts: &[Mark],
    ) -> Set {
        let by = self.is_trusted(timers_are_free);
        let trusted = Steps {
            by: &by,
            with: &[],
            without: doubts,
        };
        let mut leading = self.space.leading_to(goal, &trusted);
        if self
            .model
            .moves
            .iter()
            .all(|own| by(own.cause) || own.cause.begins_a_call() || own.cause == Cause::GiveUp)
        {
            return leading;
        }
        let unfinished = self.unfinished();
        if self.space.minus(unfinished, leading) == Set::EMPTY {
            return leading;
        }
        let endless = doomed(self, Side::Possibly { timers_are_free });
        let at_rest = self.at_rest();
        while !self.space.meter().is_spent() {
            let space = &mut self.space;
            let (good_ends, bad_ends) =
                (space.and(at_rest, leading), space.minus(at_rest, leading));
            let bad_ends = space.or(bad_ends, endless);
            let [helping, straying] =
                [good_ends, bad_ends].map(|ends| space.leading_to(ends, &Steps::WITHIN_A_CALL));
            let safe = space.minus(helping, straying);
            if space.minus(safe, leading) == Set::EMPTY {
                break;
            }
            let more = space.or(leading, safe);
            leading = space.leading_to(more, &trusted);
        }
        leading
    }
}

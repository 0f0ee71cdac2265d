//! Whether calls come to an end, and how soon.

use super::{Search, Set, Side, Steps};
use crate::model::{Cause, Mark, Test};

/// A call is not shown to end by a step that no run may take, such as an overflow outside a cone.
const SURE: Steps = Steps {
    without: &[Mark::Doubtful],
    ..Steps::ALL
};

/// The states from which no call can return.
pub fn doomed(search: &mut Search, side: Side) -> Set {
    let (reached, at_rest) = (search.space.reached(), search.returned());
    let ending = match side {
        Side::Surely => search.perhaps_leading_to(at_rest),
        Side::Possibly { .. } if search.model.is_loose => {
            if always_drains(search) {
                reached
            } else {
                Set::EMPTY
            }
        }
        Side::Possibly { .. } if search.model.variables.deferred.is_inexact() => {
            ending_in_any_order(search, at_rest)
        }
        Side::Possibly { .. } => search.space.leading_to(at_rest, &SURE),
    };
    // A run to the machine before its start would show nothing.
    let unstarted = search
        .space
        .before(&Steps::by(&|cause| cause == Cause::Start));
    let others = search.space.or(ending, unstarted);
    search.space.minus(reached, others)
}

/// In whatever order deferred events come they run out, unless releasing and deferring can
/// follow each other for ever.
fn ending_in_any_order(search: &mut Search, at_rest: Set) -> Set {
    let (space, releases) = (
        &mut search.space,
        Steps::by(&|cause| cause == Cause::Release),
    );
    let mut looping = space.before(&releases);
    let ends = space.or(at_rest, looping);
    let ending = space.leading_to(ends, &SURE);
    while looping != Set::EMPTY && !space.meter().is_spent() {
        let back = space.leading_to(looping, &Steps::WITHIN_A_CALL);
        let deferring = space.stepping_to(back, &Steps::with(&[Mark::Defers]));
        let refilling = space.leading_to(deferring, &Steps::WITHIN_A_CALL);
        let still = space.stepping_to(refilling, &releases);
        if space.minus(looping, still) == Set::EMPTY {
            break;
        }
        looping = space.and(looping, still);
    }
    space.minus(ending, looping)
}

/// Whether every step can end, whatever is in the queue: errors and eventless transitions can always stop, and
/// the signals have an order in which each can be dealt with by raising only earlier ones.
fn always_drains(search: &mut Search) -> bool {
    let is_urgent = |cause| matches!(cause, Cause::Error | Cause::Eventless);
    let quiet = search.reached_where(&search.model.variables.is_quiet());
    let (reached, space) = (search.space.reached(), &mut search.space);
    let calming = space.leading_to(quiet, &Steps::by(&is_urgent));
    if space.minus(reached, calming) != Set::EMPTY {
        return false;
    }
    let mut later = search.model.raised.clone();
    while !later.is_empty() {
        let without: Vec<Mark> = later.iter().copied().map(Mark::Raise).collect();
        let calming = space.leading_to(
            quiet,
            &Steps {
                without: &without,
                ..Steps::by(&is_urgent)
            },
        );
        later.retain(|&signal| {
            let is_offer = |cause| cause == Cause::Guess(signal);
            let offers = Steps::by(&is_offer);
            let (all, dealt_with) = (
                space.before(&offers),
                space.stepping_to(
                    calming,
                    &Steps {
                        without: &without,
                        ..offers
                    },
                ),
            );
            space.minus(all, dealt_with) != Set::EMPTY
        });
        if later.len() == without.len() {
            return false;
        }
    }
    true
}

/// Whether a call can take more than the limit of microsteps among these states, or may.
pub fn can_go_on(search: &mut Search, among: &Test) -> bool {
    let (at_rest, among) = (search.returned(), search.reached_where(among));
    let (limit, space) = (search.plan.settling.limit.microsteps, &mut search.space);
    let mut going = space.minus(among, at_rest);
    for _ in 0..limit {
        let earlier = space.stepping_to(going, &Steps::WITHIN_A_CALL);
        if going == Set::EMPTY || space.minus(going, earlier) == Set::EMPTY {
            break;
        }
        going = space.and(going, earlier);
    }
    going != Set::EMPTY
}

/// The states from which a call can return, but not within the limit of microsteps.
pub fn overlong(search: &mut Search, _: Side) -> Set {
    let (at_rest, space) = (search.returned(), &mut search.space);
    let is_timer = |cause| matches!(cause, Cause::Due(_));
    let is_stage = |cause: Cause| cause.goes_on_with_a_call() && !is_timer(cause);
    let free = Steps {
        without: &[Mark::Counts],
        ..Steps::by(&is_stage)
    };
    // A deferred event starts the count again.
    let (releasing, frontier) = (
        space.before(&Steps::by(&|cause| cause == Cause::Release)),
        space.frontier(),
    );
    let ends = space.or(at_rest, releasing);
    // Each ring needs one more microstep than the one before, and those that are far need more still.
    let (mut ring, mut far) = (space.or(ends, frontier), space.reached());
    for count in 0..=search.plan.settling.limit.microsteps {
        if count > 0 {
            ring = space.stepping_to(ring, &Steps::WITHIN_A_CALL);
            ring = space.and(ring, far);
        }
        ring = space.leading_to(ring, &free);
        ring = space.and(ring, far);
        far = space.minus(far, ring);
        if ring == Set::EMPTY || far == Set::EMPTY && count < search.plan.settling.limit.microsteps
        {
            return Set::EMPTY;
        }
    }
    let beyond = space.leading_to(ring, &Steps::WITHIN_A_CALL);
    // The timer that begins a step counts too.
    let fired = space.after(&Steps::by(&|cause| matches!(cause, Cause::Fire(_))));
    let (beyond, just_over) = (space.and(beyond, far), space.and(ring, fired));
    space.or(beyond, just_over)
}

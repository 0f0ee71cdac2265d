//! A panic at each action, and a drop at each await, of every random chart.

use crate::charts::RANDOM;
use crate::comparison::assert_shows;
use crate::subject::{Call, Case, Subject};
use crate::world::{ALIVE, PAUSES_LEFT, World};
use statechart_dsl::__private::chart::{Chart, Kind, StateId};
use statechart_tests::planned;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Runs that go on longer than this are only repeating themselves.
const MOST_POINTS: usize = 120;

#[test]
fn a_panic_at_any_action_leaves_a_legal_machine_and_leaks_nothing() {
    let mut interrupted = 0;
    for case in RANDOM {
        let (chart, _) = planned(case.text);
        let world = |action| World {
            panics_at: Some(action),
            ..World::salted(1)
        };
        interrupted += (0..MOST_POINTS)
            .take_while(|&action| interrupt(case, &chart, world(action)))
            .count();
    }
    assert!(interrupted > 10 * RANDOM.len());
}

#[test]
fn a_future_dropped_at_any_await_leaves_a_legal_machine_and_leaks_nothing() {
    let mut interrupted = 0;
    for case in RANDOM.iter().filter(|case| case.text.contains(".await")) {
        let (chart, _) = planned(case.text);
        let drop_at = |&pause: &usize| {
            PAUSES_LEFT.set(pause);
            interrupt(case, &chart, World::salted(1))
        };
        interrupted += (0..MOST_POINTS).take_while(drop_at).count();
    }
    assert!(interrupted > 20);
}

/// Gives whether the run got as far as its interruption.
fn interrupt(case: &Case, chart: &Chart, mut world: World) -> bool {
    let mut rng = fastrand::Rng::with_seed(7);
    let was_interrupted = match catch_unwind(AssertUnwindSafe(|| (case.start)(&mut world))) {
        Ok(Some(mut machine)) => (0..25).any(|_| {
            let call = Call::random(chart, &mut rng);
            let is_interrupted = !matches!(
                catch_unwind(AssertUnwindSafe(|| machine.call(&call, &mut world))),
                Ok(Some(_))
            );
            if is_interrupted {
                // A view changes nothing, so it cannot poison.
                let is_fragile =
                    chart.is_async || chart.states.iter().any(|state| !state.data.is_empty());
                assert_eq!(
                    machine.is_poisoned(),
                    is_fragile && !matches!(call, Call::Draw),
                    "{}",
                    case.name
                );
                PAUSES_LEFT.set(usize::MAX);
                carry_on(case, chart, &mut *machine, &mut world, &mut rng);
            }
            is_interrupted
        }),
        _ => true,
    };
    assert_eq!(
        ALIVE.get(),
        (0, 0),
        "{} does not drop everything once",
        case.name
    );
    was_interrupted
}

fn carry_on(
    case: &Case,
    chart: &Chart,
    machine: &mut dyn Subject,
    world: &mut World,
    rng: &mut fastrand::Rng,
) {
    for _ in 0..4 {
        let look = machine.look(world);
        assert_shows(chart, &machine.state(), &look, case.name);
        assert!(
            look.active
                .iter()
                .all(|state| !look.suspended.contains(state)),
            "{}: {look:?}",
            case.name
        );
        let is_active =
            |state: StateId| state == StateId::ROOT || look.active.contains(&chart[state].label);
        for state in chart.state_ids().filter(|&state| !chart.is_leaf(state)) {
            let expected = match (is_active(state), chart[state].kind) {
                (false, _) => 0,
                (true, Kind::Parallel) => chart[state].children.len(),
                (true, _) => 1,
            };
            assert_eq!(
                chart[state]
                    .children
                    .iter()
                    .filter(|&&child| is_active(child))
                    .count(),
                expected,
                "{}: {look:?}",
                case.name
            );
        }

        let (call, acted) = (Call::random(chart, rng), world.acted.get());
        let reply = machine.call(&call, world).unwrap();
        if machine.is_poisoned() {
            assert_eq!(
                (&*reply, world.acted.get()),
                (
                    if matches!(call, Call::Draw) {
                        "Ignored"
                    } else {
                        "Poisoned"
                    },
                    acted
                )
            );
        } else {
            machine.reload(true);
        }
    }
}

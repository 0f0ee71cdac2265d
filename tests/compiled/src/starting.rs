//! `start_in` and `restore_in`, on random charts.

use crate::charts::RANDOM;
use crate::interpreted::Interpreted;
use crate::subject::Call;
use crate::world::{ALIVE, World};
use statechart_dsl::__private::chart::traced::traced_action;
use statechart_dsl::__private::chart::{Chart, Init, Kind, StateId};
use statechart_dsl::__private::interpret::{Outcome, StartIn};
use statechart_runtime::StartError;
use statechart_tests::planned;
use std::collections::BTreeSet;

fn state(chart: &Chart, label: &str) -> StateId {
    chart
        .named_states()
        .find(|&state| chart[state].label == label)
        .unwrap()
}

#[test]
fn restoring_in_the_leaves_of_a_run_enters_just_its_states_and_runs_no_action() {
    let mut restored = 0;
    for (case, restore) in RANDOM
        .iter()
        .filter_map(|case| Some((case, case.start_in?)))
    {
        let (chart, _) = planned(case.text);
        let data = chart.states.iter().flat_map(|state| &state.data);
        let initialisers: Vec<_> = data
            .filter_map(|datum| match &datum.init {
                Init::Call(call) => Some(&call.name.text),
                _ => None,
            })
            .collect();
        // An attempt that fails shows only by its actions.
        let attempts = chart
            .transitions
            .iter()
            .flat_map(|transition| transition.attempt());
        let subjects = chart.states.iter().flat_map(|state| &state.subject);
        let attempted: Vec<_> = attempts
            .chain(subjects)
            .map(|action| traced_action(action))
            .collect();
        let is_transition = |line: &str| {
            let name = line.split('(').next().unwrap();
            line.contains(" => ") || line.contains(" stays") || attempted.contains(&name)
        };
        for salt in 0..4 {
            let (mut world, mut rng) = (World::salted(salt), fastrand::Rng::with_seed(salt));
            let Some(mut machine) = (case.start)(&mut world) else {
                continue;
            };
            for _ in 0..20 {
                if machine
                    .call(&Call::random(&chart, &mut rng), &mut world)
                    .is_none_or(|reply| matches!(&*reply, "Livelock" | "Overflow"))
                {
                    break;
                }
                let (look, mut other) = (machine.look(&world), World::default());
                let context = format!("{:?} in\n{}", look.leaves, case.text);
                let copy = restore(&look.leaves, true, &mut other);
                if let Err(StartError::Parameters(name)) = copy {
                    assert!(
                        chart.params(state(&chart, name)).next().is_some(),
                        "{context}"
                    );
                    continue;
                }
                let log = other.log.take();
                let entering = || log.iter().take_while(|line| !is_transition(line));
                let entered: Vec<_> = entering()
                    .filter_map(|line| line.strip_prefix("enter "))
                    .collect();
                assert_eq!(entered, look.active, "{context}");
                if !log.iter().any(|line| is_transition(line)) {
                    let is_harmless = |line: &String| {
                        line.contains(' ') && !line.contains('(')
                            || initialisers.iter().any(|name| line.starts_with(*name))
                    };
                    assert!(entering().all(is_harmless), "{log:?} for {context}");
                    let copy = copy.unwrap().look(&other);
                    assert_eq!(
                        (copy.active, copy.is_done),
                        (look.active, look.is_done),
                        "{context}"
                    );
                    restored += 1;
                }
            }
        }
    }
    assert!(restored > 200, "only {restored}");
}

#[test]
fn any_ids_are_refused_before_any_action_or_start_as_the_interpreter_does() {
    let mut seen = BTreeSet::new();
    for (case, start_in) in RANDOM
        .iter()
        .filter_map(|case| Some((case, case.start_in?)))
    {
        let ((chart, plan), mut rng) = (planned(case.text), fastrand::Rng::with_seed(7));
        let all: Vec<StateId> = chart.named_states().collect();
        // Each state's way down from the root.
        let way = |state: StateId| Vec::from_iter(chart.lineage(state)).into_iter().rev();
        let exclude = |a: StateId, b: StateId| {
            let parting = way(a).zip(way(b)).find(|(a, b)| a != b);
            parting.is_some_and(|(a, _)| chart[chart[a].parent.unwrap()].kind != Kind::Parallel)
        };
        for salt in 0..60 {
            let states: Vec<StateId> = (0..rng.usize(..4))
                .map(|_| all[rng.usize(..all.len())])
                .collect();
            let names: Vec<String> = states
                .iter()
                .map(|&state| chart[state].label.clone())
                .collect();
            let is_bad = states
                .iter()
                .any(|&a| chart[a].kind == Kind::Choice || states.iter().any(|&b| exclude(a, b)));
            let (mut world, model_world, start) = (
                World::salted(salt),
                World::salted(salt),
                StartIn {
                    states,
                    skips_actions: rng.bool(),
                },
            );
            let context = format!("{names:?}, {start:?}, salt {salt} in\n{}", case.text);
            let (started, model) = (
                start_in(&names, start.skips_actions, &mut world),
                Interpreted::start_in(&chart, &plan, &start, &model_world),
            );
            let log = world.log.take();
            assert_eq!(log, model_world.log.take(), "{context}");
            seen.insert(match (started, model) {
                (Err(StartError::Exclusive(a, b)), None)
                    if exclude(state(&chart, a), state(&chart, b)) && log.is_empty() =>
                {
                    "exclusive"
                }
                (Err(StartError::Choice(name)), None)
                    if chart[state(&chart, name)].kind == Kind::Choice && log.is_empty() =>
                {
                    "choice"
                }
                _ if is_bad => panic!("not refused: {context}"),
                (Err(StartError::Parameters(name)), None)
                    if chart.params(state(&chart, name)).next().is_some() && log.is_empty() =>
                {
                    "parameters"
                }
                (Err(StartError::Action(())), Some((_, Err(_))))
                | (
                    Err(StartError::Runaway(_)),
                    Some((_, Ok(Outcome::Livelock | Outcome::Overflow) | Err(_))),
                ) => "failed",
                (Ok(machine), Some((model, _))) => {
                    assert_eq!(machine.look(&world), model.look(&model_world), "{context}");
                    "started"
                }
                (started, _) => panic!("{:?} for {context}", started.err()),
            });
            assert_eq!(ALIVE.get(), (0, 0), "{context}");
        }
    }
    assert_eq!(
        Vec::from_iter(seen),
        ["choice", "exclusive", "failed", "parameters", "started"]
    );
}

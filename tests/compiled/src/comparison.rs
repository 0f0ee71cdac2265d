use crate::charts::{RANDOM, RECORDED, TRACED, WIDE};
use crate::interpreted::Interpreted;
use crate::subject::{Call, Case, Look};
use crate::world::{ALIVE, World};
use serde_json::json;
use statechart_dsl::__private::chart::{Chart, Kind, Signal, StateId};
use statechart_dsl::__private::interpret::{Answer, Command, Vocabulary};
use statechart_dsl::__private::plan::Plan;
use statechart_tests::{planned, traces};
use std::collections::BTreeSet;

#[test]
fn generated_code_does_what_the_interpreter_does() {
    let mut seen = BTreeSet::new();
    for case in RANDOM.iter().chain(WIDE).chain(TRACED) {
        let (chart, plan) = planned(case.text);
        for salt in 0..5 {
            compare(case, &chart, &plan, salt, &mut seen);
            assert_eq!(ALIVE.get(), (0, 0), "{} leaks", case.name);
        }
    }
    for wanted in [
        "Handled",
        "Ignored",
        "Deferred",
        "Livelock",
        "Overflow",
        "Full",
        "failed",
        "reloaded",
        "suspended",
    ] {
        assert!(seen.contains(wanted), "no run ever showed `{wanted}`");
    }
}

fn compare(case: &Case, chart: &Chart, plan: &Plan, salt: u64, seen: &mut BTreeSet<String>) {
    let (mut world, model_world) = (World::salted(salt), World::salted(salt));
    let (machine, model) = (
        (case.start)(&mut world),
        Interpreted::start(chart, plan, &model_world),
    );
    let mut context = format!("{}, salt {salt}:\n{}\nstart", case.name, case.text);
    assert_eq!(world.log.take(), model_world.log.take(), "{context}");
    assert_eq!(machine.is_some(), model.is_some(), "{context}");
    let (Some(mut machine), Some(mut model)) = (machine, model) else {
        return;
    };

    let mut rng = fastrand::Rng::with_seed(salt);
    let mut runaways = 0;
    for _ in 0..50 {
        let look = machine.look(&world);
        assert_eq!(look, model.look(&model_world), "{context}");
        assert_shows(chart, &machine.state(), &look, &context);
        let tokens = look.with_data.len()
            + chart[StateId::ROOT]
                .data
                .iter()
                .filter(|datum| datum.text.contains("Token"))
                .count();
        let parcels = model
            .machine
            .deferred()
            .iter()
            .filter(|message| message.spell_payload(chart).contains("parcel"))
            .count();
        assert_eq!(ALIVE.get(), (tokens as i64, parcels as i64), "{context}");
        seen.extend((!look.suspended.is_empty()).then(|| "suspended".to_owned()));
        if rng.u8(..4) == 0 && machine.reload(rng.bool()) {
            seen.insert("reloaded".to_owned());
            context += ", reload";
        }

        let call = Call::random(chart, &mut rng);
        context += &format!(", {call:?}");
        let reply = machine.call(&call, &mut world).unwrap();
        let expected = model.call(&call, &model_world);
        assert_eq!(world.log.take(), model_world.log.take(), "{context}");
        assert_eq!(reply, expected, "{context}");
        seen.extend(reply.rsplit(' ').next().map(str::to_owned));
        runaways += usize::from(reply == "Livelock");
        if runaways == 3 {
            break;
        }
    }
}

/// `state()` names as a variant every active state that is not a region.
pub fn assert_shows(chart: &Chart, state: &str, look: &Look, context: &str) {
    let is_variant = |word: &&str| {
        word.strip_prefix('S')
            .is_some_and(|number| number.parse::<u32>().is_ok())
    };
    let shown: Vec<&str> = state
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(is_variant)
        .collect();
    let is_region = |state: StateId| chart[chart[state].parent.unwrap()].kind == Kind::Parallel;
    let expected = chart
        .named_states()
        .filter(|&state| !is_region(state))
        .map(|state| &chart[state].label);
    assert_eq!(
        shown,
        expected
            .filter(|label| look.active.contains(label))
            .collect::<Vec<_>>(),
        "{context}"
    );
}

#[test]
fn generated_code_gives_every_recorded_trace() {
    for (case, trace) in RECORDED.iter().zip(traces::all()) {
        let (chart, _) = planned(case.text);
        let (vocabulary, mut world) = (Vocabulary::new(&chart), World::default());
        let mut machine = (case.start)(&mut world).unwrap();
        let mut lines =
            vec![json!({ "actions": world.actions.take(), "active": machine.look(&world).leaves })];
        for line in trace.script.lines() {
            let call = match vocabulary.read(&chart, line).unwrap().unwrap() {
                Command::Set(ids, answers) => {
                    let guard = vocabulary[ids[0]].text.clone();
                    world.true_guards.remove(&guard);
                    world
                        .true_guards
                        .extend((answers == [Answer::Holds(true)]).then_some(guard));
                    continue;
                }
                Command::Send(message) => {
                    let Signal::Event(event) = message.signal else {
                        unreachable!()
                    };
                    Call::Send(chart[event].label.clone(), 0)
                }
                Command::Advance(time) => Call::Advance(time),
                _ => Call::Poll,
            };
            let outcome = machine.call(&call, &mut world).unwrap().to_lowercase();
            lines.push(json!({ "outcome": outcome, "actions": world.actions.take(), "active": machine.look(&world).leaves }));
        }
        trace.assert_matches(&lines);
    }
}

//! Patterns, internal events, `assert on` and `hidden_transition`, against scripts that try every
//! payload of a small event.

use crate::cases::seeds;
use crate::findings::{NONE, only, summary};
use crate::replay;
use fastrand::Rng;
use statechart_dsl::__private::chart::{Chart, StateId, TransitionId};
use statechart_dsl::__private::check::{self, Answer, Engine, Reachability};
use statechart_dsl::__private::finding::Code;
use statechart_dsl::__private::interpret::{Notice, Report, Session};
use statechart_dsl::__private::plan::{Observation, Plan};
use statechart_tests::planned;
use std::collections::{BTreeSet, HashSet};

const CHARGER: &str = "
    events { Sample { mv: u16, temp: i8 }, Edge(bool) }
    internal events { Held }
    assert on Sample { temp: 60.., .. } => in(Fault);
    assert recoverable in(Idle);
    parallel Running {
        state Button {
            state Up { on Edge(true) => Down; }
            state Down { on Edge(false) => Up; after 2s do raise Held; }
        }
        state Power {
            state Ok {
                first on Sample { temp: 60.., .. } => Fault;
                state Idle { on Edge(true) => Charging; }
                state Charging { on Edge(false) => Idle; on Sample { mv, .. } do regulate(mv); }
            }
            state Fault { on Held => Ok; }
        }
    }";

#[test]
fn first_keeps_a_child_from_hiding_the_heat() {
    assert_eq!(summary(CHARGER), NONE);
    let careless = CHARGER.replace("first on", "on");
    let run = ["send Edge(true)", "send Sample { mv: _, temp: 60 }"];
    assert_eq!(only(Code::Assertion, &careless).witness, run);
    let hidden = only(Code::HiddenTransition, &careless);
    assert_eq!(hidden.witness, run);
    assert_eq!(hidden.states, ["Ok", "Charging"]);
}

#[test]
fn an_internal_event_comes_only_from_raise() {
    let mute = CHARGER.replace("after 2s do raise Held;", "");
    assert!(
        only(Code::Assertion, &mute)
            .message
            .contains("can never be reached")
    );
    assert!(
        only(Code::DeadTransition, &mute)
            .message
            .ends_with("`Held` is never raised")
    );
}

#[test]
fn a_descendant_that_means_to_hide_a_transition_is_not_reported() {
    let hides = |inner: &str| {
        let chart = format!(
            "events {{ Hit(u8) }} state Alive {{ on Hit(n @ 5..) if is_lethal(n) => Dead;
             state Up {{ after 1s => Down; }} state Down {{ {inner} }} }} final Dead;"
        );
        summary(&chart).contains(&"hidden_transition(Alive Down)".to_owned())
    };
    assert!(hides("on Hit => Up;") && hides("on Hit(..=5) do flinch;"));
    assert!(!hides("on Hit;"));
    assert!(!hides(
        "on Hit(m @ 5..) if is_lethal(m) && has_shield => Up;"
    ));
    assert!(!hides("on Hit(n) if !is_lethal(n) => Up;") && !hides("on Hit(..5) => Up;"));
    assert!(!hides(
        "#[allow(statechart::hidden_transition)] on Hit => Up;"
    ));
}

#[test]
fn a_pattern_is_dead_only_after_those_that_cover_it() {
    let is_dead = |ty: &str, earlier: &[&str], last: &str| {
        let earlier: String = earlier
            .iter()
            .map(|pattern| format!("on E({pattern}) do f; "))
            .collect();
        let chart =
            format!("events {{ E({ty}) }} state A {{ {earlier} on E({last}) => B; }} final B;");
        summary(&chart).contains(&"unreachable_state(B)".to_owned())
    };
    for (ty, earlier, dead, live) in [
        ("u8", &["0..=9"][..], "5", "10"),
        ("u8", &["0..9"], "8", "9"),
        ("i8", &["..0", "1.."], "-128 | 127", "_"),
        ("u8", &["LIMIT", "1.."], "b'a'", "0"),
        ("char", &["'a'..='z'"], "'q' | 'z'", "'A'"),
        ("f32", &["60.0..", "..0.5"], "-2.0..=0.25", "0.5"),
        ("&'static str", &["\"a\" | \"b\""], "\"b\"", "\"c\""),
        (
            "Option<u8>",
            &["Some(1..)", "None"],
            "Some(n @ 3)",
            "Some(0)",
        ),
        (
            "(bool, u8)",
            &["(true, _)", "(_, 0)"],
            "(false, 0)",
            "(false, 1)",
        ),
        (
            "Key",
            &["Key::Char(_) | Key::Up"],
            "Key::Char('a')",
            "Key::Down",
        ),
        (
            "Point",
            &["Point { x: 0, .. }"],
            "Point { y: 1, x: 0 }",
            "Point { y: 0, .. }",
        ),
    ] {
        assert!(is_dead(ty, earlier, dead), "{dead} after {earlier:?}");
        assert!(!is_dead(ty, earlier, live), "{live} after {earlier:?}");
    }
    assert!(is_dead("u8", &["..128", "128.."], "_") && is_dead("bool", &["true", "false"], "_"));
    assert!(
        !is_dead("f32", &["..0.0", "0.0.."], "_"),
        "NaN matches neither"
    );
    assert!(!is_dead("(u8, u8, u8)", &["(.., 1)"], "(_, 1, _)"));
}

#[test]
fn constants_may_be_equal() {
    let chart = "events { E(Key) } assert on E(Key::ENTER) => in(B);
        state A { on E(Key::RETURN) do f; on E(Key::ENTER) => B; } state B { on E(Key::Up) do f; }";
    assert!(
        only(Code::NotProven, chart)
            .message
            .contains("only Rust knows")
    );
    let variants = chart.replace("ENTER", "Enter").replace("RETURN", "Return");
    assert_eq!(summary(&variants), ["dead_end(B)"]);
}

#[test]
fn a_response_may_come_by_way_of_raised_events_and_choices() {
    let chart = "internal events { Trip } assert on Hot if is_armed => in(Safe);
        state Running { on Hot if is_armed do raise Trip; on Trip => Which; }
        choice Which { if can_stop => Safe; else => Safe; }
        state Safe { on Start => Running; }";
    assert_eq!(summary(chart), NONE);
    let leaky = chart.replace("if can_stop => Safe", "if can_stop => Running");
    let run = ["set is_armed true", "set can_stop true", "send Hot"];
    assert_eq!(only(Code::Assertion, &leaky).witness, run);
}

#[test]
fn the_checker_follows_restart_and_stop() {
    let chart = "assert never in(Waiting) for more than 3s;
        state Waiting { timer idle after 3s => Gone; on Key do beep; } final Gone;";
    assert_eq!(summary(chart), NONE);
    for verb in ["restart", "stop"] {
        only(
            Code::Assertion,
            &chart.replace("beep", &format!("{verb} idle")),
        );
    }
    let stopped =
        "state A { timer t after 1s => B; enter do stop t; on X => C; } final B; final C;";
    assert!(summary(stopped).contains(&"unreachable_state(B)".to_owned()));
}

/// The payload of `E`, and the answer of the guard `g`.
type Occasion = (i8, Option<bool>, bool);

type Condition = (&'static str, fn(Occasion) -> bool);

const CONDITIONS: [Condition; 12] = [
    ("E", |_| true),
    ("E if g", |case| case.2),
    ("E(0, _)", |case| case.0 == 0),
    ("E(1.., _)", |case| case.0 >= 1),
    ("E(..2, _) if !g", |case| case.0 < 2 && !case.2),
    ("E(-1 | 2, _)", |case| case.0 == -1 || case.0 == 2),
    ("E(-1..=1, Some(_))", |case| {
        case.0.abs() <= 1 && case.1.is_some()
    }),
    ("E(_, None)", |case| case.1.is_none()),
    ("E(_, Some(true)) if g", |case| {
        case.1 == Some(true) && case.2
    }),
    ("E(2.., None | Some(false))", |case| {
        case.0 >= 2 && case.1 != Some(true)
    }),
    ("E(0, None) | E(1, Some(_))", |case| {
        case.0 == i8::from(case.1.is_some())
    }),
    ("E(..0, Some(false))", |case| {
        case.0 < 0 && case.1 == Some(false)
    }),
];

/// A transition on `E`.
struct Rule {
    condition: usize,
    is_first: bool,
    has_target: bool,
}

struct Writer {
    rng: Rng,
    /// Each by the number in its action's name.
    rules: Vec<Rule>,
}

const LEAVES: [&str; 5] = ["A", "B", "C", "D", "Out"];

impl Writer {
    fn rules(&mut self, targets: &[&str]) -> String {
        let mut text = String::new();
        for _ in 0..self.rng.usize(..3) {
            let rule = Rule {
                condition: self.rng.usize(..CONDITIONS.len()),
                is_first: self.rng.u8(..6) == 0,
                has_target: self.rng.u8(..3) > 0,
            };
            let target = format!("=> {}", self.rng.choice(targets).unwrap());
            text += &format!(
                "{}on {} {} do act{}{}; ",
                if rule.is_first { "first " } else { "" },
                CONDITIONS[rule.condition].0,
                if rule.has_target { &target } else { "" },
                self.rules.len(),
                if self.rng.u8(..5) == 0 {
                    ", raise Inner"
                } else {
                    ""
                },
            );
            self.rules.push(rule);
        }
        if self.rng.u8(..4) == 0 {
            text += &format!("on Inner => {}; ", self.rng.choice(targets).unwrap());
        }
        text
    }

    fn chart(&mut self, assertion: &str) -> String {
        let kind = self.rng.choice(["state", "parallel"]).unwrap();
        let [a, b, left] = [(); 3].map(|()| self.rules(&["A", "B", "Out"]));
        let [c, d, right] = [(); 3].map(|()| self.rules(&["C", "D", "Out"]));
        let [top, out] = [(); 2].map(|()| self.rules(&LEAVES));
        format!(
            "machine M {{ events {{ E(i8, Option<bool>) }} internal events {{ Inner }} {assertion}
            {kind} Top {{ {top}
                state Left {{ {left} state A {{ {a} }} state B {{ {b} }} }}
                state Right {{ {right} state C {{ {c} }} state D {{ {d} }} }} }}
            state Out {{ {out} }} }}"
        )
    }

    fn rule(&self, chart: &Chart, id: TransitionId) -> Option<&Rule> {
        let number = chart[id].actions.first()?.text.strip_prefix("act")?;
        Some(&self.rules[number.parse::<usize>().unwrap()])
    }
}

fn taken(report: &Report) -> Vec<TransitionId> {
    let takes = report.notices.iter().filter_map(|notice| match notice {
        Notice::Step(Observation::Take(id, _), _) => Some(*id),
        _ => None,
    });
    takes.collect()
}

/// Every call that any script can make.
fn every_call(chart: &Chart, plan: &Plan) -> Vec<(Occasion, Report)> {
    let mut ahead = vec![Session::start(chart, plan).0];
    let (mut met, mut calls) = (HashSet::new(), Vec::new());
    while let Some(before) = ahead.pop() {
        if !met.insert(before.machine.clone()) {
            continue;
        }
        for code in 0..36_usize {
            let flag = [None, Some(false), Some(true)][code / 2 % 3];
            let occasion = ([-2, -1, 0, 1, 2, 3][code / 6], flag, code % 2 == 1);
            let mut session = before.clone();
            // A chart may have no guard.
            let _ = session.run_line(chart, plan, &format!("set g {}", occasion.2));
            let send = format!("send E({}, {flag:?})", occasion.0);
            let report = session.run_line(chart, plan, &send).unwrap().unwrap();
            assert!(report.warnings.is_empty());
            calls.push((occasion, report));
            ahead.push(session);
        }
    }
    calls
}

#[test]
fn the_checker_agrees_with_scripts_that_try_every_payload() {
    let (mut failed, mut proved, mut hidden) = (0, 0, 0);
    for seed in seeds(120) {
        let mut writer = Writer {
            rng: Rng::with_seed(seed),
            rules: Vec::new(),
        };
        let (stimulus, is_prompt) = CONDITIONS[writer.rng.usize(..CONDITIONS.len())];
        let banned = writer.rng.choice(LEAVES).unwrap();
        let text = writer.chart(&format!("assert on {stimulus} => !in({banned});"));
        let (chart, plan) = planned(&text);
        let calls = every_call(&chart, &plan);
        let engine = [Engine::Graph, Engine::Symbolic][seed as usize % 2];

        let live: BTreeSet<_> = calls.iter().flat_map(|call| taken(&call.1)).collect();
        let reachability = Reachability::new(&chart, &plan, engine);
        for id in chart.transition_ids() {
            let is_live = reachability.transitions[id.index()] == Answer::Yes;
            assert_eq!(is_live, live.contains(&id), "{id:?} in {text}");
        }

        let findings = check::run_on(&chart, &plan, engine);
        let is_banned = |leaves: &[StateId]| leaves.iter().any(|&leaf| chart[leaf].label == banned);
        let fails = calls
            .iter()
            .any(|call| is_prompt(call.0) && is_banned(&call.1.active));
        let failure = findings
            .iter()
            .find(|finding| finding.code == Code::Assertion);
        assert_eq!(failure.is_some(), fails, "{text}");
        if let Some(failure) = failure {
            let reports = replay(&chart, &plan, &failure.witness).1;
            assert!(
                is_banned(&reports.last().unwrap().active),
                "{failure:?} in {text}"
            );
        }
        *(if fails { &mut failed } else { &mut proved }) += 1;

        for outer in chart.transition_ids() {
            let Some(rule) = writer.rule(&chart, outer) else {
                continue;
            };
            // The conditions of the inner transitions that are taken in its place.
            let mut hiders = BTreeSet::new();
            // Beside one that leaves all regions, an inner one may be chosen and cancelled, which no report shows.
            let mut may_have_unseen_hider = false;
            for (occasion, report) in &calls {
                let taken = taken(report);
                let inside = taken.iter().filter(|&&id| {
                    chart
                        .ancestors(chart[id].source)
                        .any(|state| state == chart[outer].source)
                });
                if CONDITIONS[rule.condition].1(*occasion) && !taken.contains(&outer) {
                    may_have_unseen_hider |= text.contains("parallel")
                        && chart.transition_ids().any(|id| {
                            let rule = writer.rule(&chart, id);
                            let leaves = chart[id].written.line().ends_with("Out")
                                || taken.contains(&id) && chart[chart[id].source].label == "Top";
                            leaves
                                && rule.is_some_and(|rule| CONDITIONS[rule.condition].1(*occasion))
                        });
                    hiders
                        .extend(inside.filter_map(|&id| Some(writer.rule(&chart, id)?.condition)));
                }
            }
            hiders.remove(&rule.condition);
            // `E(_, Some(true)) if g` repeats all of `E if g`.
            hiders.retain(|&hider| (rule.condition, hider) != (1, 8));
            let is_hidden =
                rule.has_target && !rule.is_first && rule.condition > 0 && !hiders.is_empty();
            let is_reported = findings.iter().any(|finding| {
                finding.code == Code::HiddenTransition && finding.span == chart[outer].span
            });
            assert!(
                is_reported == is_hidden || is_reported && may_have_unseen_hider,
                "{outer:?} in {text}"
            );
            hidden += u64::from(is_hidden);
        }
    }
    assert!(
        failed > 10 && proved > 10 && hidden > 10,
        "{failed} {proved} {hidden}"
    );
}

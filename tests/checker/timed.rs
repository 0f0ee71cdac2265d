//! What follows from timers' lengths, from the order of deferred events and from the limit of microsteps.

use crate::findings::{NONE, only, summary};
use crate::replay;
use statechart_dsl::__private::check::{self, Answer, Reachability};
use statechart_dsl::__private::finding::Code;
use statechart_tests::{planned, timed};
use std::fmt::Write;

fn crossing(east_red: u32) -> String {
    format!(
        "assert never in(NorthGreen) && in(EastGreen);
        parallel Lights {{
            state North {{
                state NorthGreen {{ after 20s => NorthAmber; }}
                state NorthAmber {{ after 3s => NorthRed; }}
                state NorthRed {{ after 27s => NorthGreen; }}
            }}
            state East {{
                state Waiting {{ after 25s => EastGreen; }}
                state EastGreen {{ after 20s => EastAmber; }}
                state EastAmber {{ after 3s => EastRed; }}
                state EastRed {{ after {east_red}s => EastGreen; }}
            }}
        }}"
    )
}

const TOO_LATE: &str = "machine M {
    state Idle { on Send => Busy; }
    state Busy {
        after 5s => Idle;
        state Waiting { after 10s => Retrying; on Reply => Idle; }
        state Retrying { on Reply => Idle; }
    }
}";

#[test]
fn lights_that_only_their_timers_keep_apart_meet_if_one_drifts() {
    assert_eq!(summary(&crossing(27)), NONE);
    assert_eq!(
        only(Code::Assertion, &crossing(28)).witness,
        ["advance 350s"]
    );
}

#[test]
fn a_state_that_a_timeout_always_preempts_is_unreachable_for_every_tool() {
    assert_eq!(
        summary(TOO_LATE),
        ["dead_transition(Waiting)", "unreachable_state(Retrying)"]
    );
    assert!(
        only(Code::DeadTransition, TOO_LATE)
            .message
            .ends_with("always left before it is due")
    );

    let (chart, plan) = planned(TOO_LATE);
    let retrying = chart.named_states().last().unwrap();
    assert!(
        Reachability::at_a_glance(&chart, &plan)
            .unreachable()
            .eq([retrying])
    );
    let explanation = check::explain(&chart, &plan, retrying);
    assert!(
        explanation.is_reachable == Answer::No
            && explanation.ways.is_empty()
            && explanation.is_complete
    );
    assert_eq!(check::cover(&chart, &plan).unforced, []);
}

#[test]
fn ties_go_by_document_order_and_no_event_comes_between_them() {
    let chart = |inner| {
        format!(
            "state A {{ after 2s => End; state B {{ after {inner} => C; }} state C; }} final End;"
        )
    };
    assert_eq!(summary(&chart("1999999999ns")), NONE);
    assert_eq!(
        summary(&chart("2s")),
        ["dead_transition(B)", "unreachable_state(C)"]
    );
    let both = "assert never in(L2) && in(R1);
        parallel P {
            state L { state L1 { after 1s => L2; } state L2; }
            state R { state R1 { after 1s => R2; } state R2; }
            on Again => reenter P;
        }";
    assert_eq!(summary(both), NONE);
}

#[test]
fn a_time_from_rust_may_have_any_length() {
    let chart = "assert never in(C); state A { after 2s => End; state B { after wait() => C; } state C; } final End;";
    let finding = only(Code::Assertion, chart);
    assert!(finding.witness[0].starts_with("set wait "), "{finding:?}");
}

#[test]
fn fischers_lock_needs_a_wait_longer_than_a_write_in_any_unit() {
    for unit in ["us", "h"] {
        let chart = |wait| {
            format!(
                "#[statechart(budget = 400_000)] {}",
                timed::fischer(3, wait, unit)
            )
        };
        assert_eq!(summary(&chart(3)), NONE);
        let (chart, plan) = planned(&timed::fischer(3, 2, unit));
        let failures = check::run(&chart, &plan)
            .into_iter()
            .filter(|finding| finding.code == Code::Assertion);
        let inside = failures.map(|failure| {
            let active = replay(&chart, &plan, &failure.witness)
                .1
                .pop()
                .unwrap()
                .active;
            active
                .iter()
                .filter(|&&state| chart[state].label.starts_with("Inside"))
                .count()
        });
        assert_eq!(inside.collect::<Vec<_>>(), [2; 3]);
    }
}

#[test]
fn timers_that_cannot_influence_each_other_add_up() {
    let (chart, plan) = planned(&format!(
        "#[statechart(budget = 1_000_000)] {}",
        timed::independent(20)
    ));
    assert_eq!(check::run(&chart, &plan), []);
    let blinking = "#[statechart(budget = 300_000)] machine M {
        assert recoverable in(Idle);
        assert never in(Busy) for more than 24h;
        state Idle { on Go => Busy; }
        state Busy { after 24h => Idle; state On { after 1ms => Off; } state Off { after 1ms => On; } }
    }";
    assert_eq!(summary(blinking), NONE);
}

#[test]
fn a_pause_freezes_timers_exactly() {
    let chart = |bonus| {
        format!(
            "stack Screens {{
                state Playing {{
                    on Pause => push Paused;
                    after 60s => Over;
                    state Plain {{ after {bonus} => Bonus; }}
                    state Bonus;
                }}
                state Paused {{ on Resume => pop; after 5min => pop; }}
                state Over {{ on Again => Playing; }}
            }}"
        )
    };
    assert_eq!(summary(&chart("59s")), NONE);
    assert_eq!(
        summary(&chart("61s")),
        ["dead_transition(Plain)", "unreachable_state(Bonus)"]
    );
}

#[test]
fn a_timer_outside_a_stack_runs_on_during_a_pause() {
    let chart = |pause| {
        format!(
            "assert never in(Late) && in(First);
            parallel P {{
                state Wall {{ state Early {{ after 10s => Late; }} state Late; }}
                stack Screens {{
                    state Playing {{ {pause} state First {{ after 9s => Second; }} state Second; }}
                    #[allow(statechart::all)] state Paused {{ after 2s => pop; }}
                }}
                on Again => reenter P;
            }}"
        )
    };
    assert_eq!(summary(&chart("")), NONE);
    assert_eq!(
        only(Code::Assertion, &chart("on Pause => push Paused;")).witness,
        ["send Pause", "advance 10s"]
    );
}

#[test]
fn a_timer_that_is_always_started_again_too_soon_leads_nowhere() {
    let chart = |again| {
        format!(
            "assert recoverable in(B); state A {{ after {again} => A; after 2s => B; }} state B {{ on Back => A; }}"
        )
    };
    assert_eq!(
        summary(&chart("1s")),
        [
            "assertion(A)",
            "dead_end(A)",
            "dead_transition(A)",
            "unreachable_state(B)"
        ]
    );
    assert_eq!(summary(&chart("3s")), ["dead_transition(A)"]);
}

#[test]
fn a_state_can_be_recoverable_early_and_lost_later() {
    let chart = "assert recoverable in(Done) || in(Idle);
        state Idle { on Go => Busy; }
        state Busy {
            after 5s => Busy.Broken;
            state Ready { on Start => Working; }
            state Working { after 3s => Done; }
            #[allow(statechart::dead_end)] state Broken;
        }
        state Done { on Back => Idle; }";
    let finding = only(Code::Assertion, chart);
    assert_eq!(finding.states, ["Ready"]);
    assert_eq!(finding.witness[0], "send Go");
}

#[test]
fn a_condition_may_hold_for_just_as_long_as_the_assertion_says() {
    let chart = |time, more| {
        format!(
            "assert never in(Heating) for more than 30s; state Off {{ on Go => Heating; }} state Heating {{ after {time} => Off; {more} }}"
        )
    };
    assert_eq!(summary(&chart("30s", "")), NONE);
    let late = only(Code::Assertion, &chart("31s", ""));
    assert_eq!(late.witness, ["send Go", "advance 30000000001ns"]);
    assert_eq!(late.states, ["Heating"]);
    assert_eq!(summary(&chart("time()", "")), ["assertion(Heating)"]);
    assert_eq!(
        summary(&chart("30s", "on Go => Heating;")),
        ["assertion(Heating)"]
    );
}

#[test]
fn leaving_and_coming_back_within_a_call_is_no_break() {
    let chart = |back| {
        format!(
            "clock 1hz; assert never in(On) for more than 4s; state On {{ after 3s => Off; }} state Off {{ {back} => On; }}"
        )
    };
    assert_eq!(summary(&chart("after 1s")), NONE);
    assert_eq!(
        only(Code::Assertion, &chart("after 0s")).witness,
        ["advance 5 ticks"]
    );
    assert_eq!(
        only(Code::Assertion, &chart("always")).witness,
        ["advance 5 ticks"]
    );
    assert_eq!(summary(&chart("on Go")), NONE);
    let bounce = "clock 1hz; assert never in(On) for more than 4s;
        state On { after 3s => Rest; on Go => Off; } state Off { after 0s => On; } final Rest;";
    assert_eq!(summary(bounce), ["assertion(On)"]);
}

#[test]
fn one_tick_too_long_fails_with_the_condition_still_holding() {
    let finding = only(
        Code::Assertion,
        "clock 1hz; assert never in(On) for more than 4s; state On { after 5s => Off; } final Off;",
    );
    assert_eq!(
        (finding.witness, finding.states),
        (vec!["advance 4 ticks".to_owned()], vec!["On".to_owned()])
    );
}

#[test]
fn deferred_events_come_back_in_their_order() {
    let chart = |raises| {
        format!(
            "assert never in(Bad);
            state Idle {{ on Go => Hold; }}
            state Hold {{ defer A | B; enter do {raises}, raise C; on C => Pick; }}
            state Pick {{ on A => Good; on B => Bad; }}
            state Good {{ on Back => Idle; }}
            state Bad {{ on Back => Idle; }}"
        )
    };
    assert_eq!(
        summary(&chart("raise A, raise B")),
        ["dead_transition(Pick)", "unreachable_state(Bad)"]
    );
    assert_eq!(
        only(Code::Assertion, &chart("raise B, raise A")).witness,
        ["send Go"]
    );
}

#[test]
fn deferred_events_are_known_to_run_out_though_the_host_can_send_any_number() {
    let chart = "state Busy { defer A | B; on Go do raise Free; on Free => Idle; } state Idle { on A => Busy; on B; }";
    assert_eq!(summary(chart), NONE);
}

#[test]
fn an_event_that_a_suspended_state_defers_stays_kept() {
    let chart = "assert never in(Idle);
        stack S {
            state Play {
                state Busy { defer Save; enter do raise Save, raise Pause; on Pause => push Paused; on Free => Idle; }
                state Idle { on Save => Busy; }
            }
            state Paused { on Resume => pop; }
        }";
    assert_eq!(summary(chart), NONE);
}

#[test]
fn a_step_that_must_pass_the_limit_of_microsteps_is_a_warning() {
    for (trigger, longest) in [("on Go", 1_000), ("after 1s", 999)] {
        for choices in [longest, longest + 1] {
            let mut text = format!(
                "machine M {{ state Idle {{ {trigger} => C0; }} state C{choices} {{ on Back => Idle; }}"
            );
            (0..choices).for_each(|n| _ = write!(text, "choice C{n} {{ else => C{}; }}", n + 1));
            let (chart, plan) = planned(&(text + "}"));
            let findings = check::run(&chart, &plan);
            assert_eq!(findings.len(), choices - longest, "{findings:?}");
            for finding in findings {
                assert!(finding.code == Code::Livelock && !finding.is_error());
                assert_eq!(
                    replay(&chart, &plan, &finding.witness)
                        .1
                        .pop()
                        .unwrap()
                        .outcome(),
                    "livelock"
                );
            }
        }
    }
}

#[test]
fn a_loop_of_zero_timers_is_a_warning() {
    for (body, is_endless) in [
        (
            "state A { after 0s => B; } state B { after 0s => A; }",
            true,
        ),
        (
            "state A { every 0s if ready => B; on Go => B; } state B { on Go => A; }",
            false,
        ),
        (
            "state A { every 0s if in(B) do tick; on Go => B; } state B { on Go => A; }",
            true,
        ),
        (
            "state A { after 0s => B; } state B { after 1ns => A; }",
            false,
        ),
    ] {
        let (chart, plan) = planned(&format!("machine M {{ {body} }}"));
        let findings = check::run(&chart, &plan);
        assert_eq!(findings.len(), usize::from(is_endless), "{findings:?}");
        for finding in findings {
            assert!(finding.code == Code::Livelock && !finding.is_error());
            assert_eq!(
                replay(&chart, &plan, &finding.witness)
                    .1
                    .pop()
                    .unwrap()
                    .outcome(),
                "livelock"
            );
        }
    }
}

#[test]
fn a_loop_that_timing_keeps_out_of_reach_is_no_livelock() {
    let chart = "state A { after 1s => End; after 2s => Ping; } state Ping { always => Pong; } state Pong { always => Ping; } final End;";
    assert_eq!(
        summary(chart),
        [
            "dead_transition(A)",
            "unreachable_state(Ping)",
            "unreachable_state(Pong)"
        ]
    );
}

#[test]
fn an_overflow_that_other_regions_might_cause_does_not_end_a_loop() {
    let chart = "events { Again } internal events { Note } queue 3;
        parallel P {
            state Left {
                enter do raise Again;
                state A { enter do raise Note; always => B; }
                state B { enter do raise Note; after 0ms => B; }
            }
            state Right { on Again => Left; }
        }";
    let (chart, plan) = planned(&format!("machine M {{ {chart} }}"));
    let findings = check::run(&chart, &plan);
    let livelock = findings.iter().find(|one| one.code == Code::Livelock);
    assert_eq!(livelock.unwrap().witness, ["advance 0s"]);
}

//! Rules that random charts and recorded traces meet seldom or never, each on a small chart.

use statechart_dsl::__private::interpret::{Report, Session};
use statechart_tests::planned;

/// `outcome: actions / active leaves` for the start and each step. Steps are separated by `;`.
fn run(body: &str, script: &str) -> Vec<String> {
    let (chart, plan) = planned(&format!("machine M {{ {body} }}"));
    let line = |outcome: &str, report: &Report| {
        let leaves = report.active.iter().map(|&leaf| &*chart[leaf].label);
        let actions = report.actions.iter().map(String::as_str);
        let words = actions.chain(["/"]).chain(leaves);
        format!("{outcome}: {}", words.collect::<Vec<_>>().join(" "))
    };
    let (mut session, start) = Session::start(&chart, &plan);
    let steps = script
        .split(';')
        .filter_map(|step| session.run_line(&chart, &plan, step).unwrap())
        .map(|report| line(report.outcome(), &report));
    [line("start", &start)].into_iter().chain(steps).collect()
}

#[test]
fn the_root_is_entered_like_any_state_and_then_its_children() {
    let chart = "state A { enter do child; } every 1s do tick; enter do root; let n: u8 = make();";
    assert_eq!(
        run(chart, "advance 1s"),
        ["start: make root child / A", "handled: tick / A"]
    );
}

#[test]
fn items_come_in_any_order_and_comments_nest() {
    let chart = "
        on Go(n) => B do show(n, total); /* state /* nested */ Hidden; */
        state B { during update do step; after 1 ticks => A; } // state Hidden;
        state A;
        initial A;
        let total: u8;
        hook update();
        clock 1hz;
        events { Go(u8) }";
    assert_eq!(
        run(chart, "Go(1); update; advance 1 ticks"),
        [
            "start: / A",
            "handled: show / B",
            "ignored: step / B",
            "handled: / A"
        ]
    );
}

#[test]
fn initial_may_name_states_in_several_regions() {
    let chart = "
        initial L2 & R2 do begin;
        state Other;
        parallel P { enter do p; state L { state L1; state L2; } state N { state N1; } state R { state R1; state R2; } }";
    assert_eq!(run(chart, ""), ["start: begin p / L2 N1 R2"]);
}

#[test]
fn repeated_lists_run_in_the_order_written() {
    let chart = "stack S {
        state A { resume do r1; suspend do s1; resume do r2; suspend do s2; on Open => push B; }
        state B { exit do x1; enter do e1; exit do x2; enter do e2; on Close => pop; }
    }";
    assert_eq!(
        run(chart, "Open; Close")[1..],
        ["handled: s1 s2 e1 e2 / B", "handled: x1 x2 r1 r2 / A"]
    );
}

#[test]
fn a_wildcard_takes_events_and_done_but_no_timer_or_error() {
    let chart = "
        events { Work, Finish, Other }
        error Fault;
        state A { state B { on Work do work?; on Finish => F; after 1s if never; } final F; }
        on _ do any;";
    assert_eq!(
        run(
            chart,
            "Other; advance 1s; set work fail; Work; set work ok; Work; Finish"
        )[1..],
        [
            "handled: any / B",
            "ignored: / B",
            "error: work / B",
            "handled: work / B",
            "handled: any / F"
        ]
    );
}

#[test]
fn done_climbs_through_parallel_states_whichever_region_ends_last() {
    let chart = "
        parallel Outer {
            parallel Inner {
                state A { state A1 { on A => AEnd; } final AEnd; }
                state B { state B1 { on B => BEnd; } final BEnd; }
            }
            state C { state C1 { on C => CEnd; } final CEnd; }
            on done => After;
        }
        state After;";
    for script in ["A; B; C", "C; A; B", "B; C; A"] {
        let lines = run(chart, script);
        assert!(!lines[2].contains("After"), "{script}");
        assert_eq!(lines[3], "handled: / After", "{script}");
    }
}

#[test]
fn a_transition_to_a_history_exits_what_one_to_its_sibling_would() {
    let chart = "state P {
        enter do enter_p; exit do exit_p;
        deep history H => Inner.B do default;
        state Inner { enter do enter_inner; exit do exit_inner; state A { on Back => H; } state B; }
    }";
    assert_eq!(run(chart, "Back")[1], "handled: exit_inner enter_inner / B");
}

#[test]
fn a_history_with_no_record_starts_its_parent_as_usual() {
    let from_outside = |inside: &str| {
        let chart = format!(
            "state Out {{ on Go => H; }} state P {{ enter do p; {inside} state A; state B; }}"
        );
        run(&chart, "Go").remove(1)
    };
    assert_eq!(from_outside("history H;"), "handled: p / A");
    assert_eq!(from_outside("history H; initial B;"), "handled: p / B");
    assert_eq!(from_outside("history H; initial H;"), "handled: p / A");
    assert_eq!(from_outside("history H => B do d;"), "handled: p d / B");
}

#[test]
fn eventless_guards_are_looked_at_by_every_call() {
    let chart = "
        events { Other }
        hook update();
        state A { if ready => B; after 1s do late; }
        state B { always => C; }
        state C;";
    for (call, line) in [
        ("poll", "handled: / C"),
        ("update", "handled: / C"),
        ("advance 1s", "handled: / C"),
        ("Other", "ignored: / C"),
    ] {
        assert_eq!(run(chart, &format!("set ready true; {call}"))[1], line);
        assert!(run(chart, call)[1].ends_with("/ A"), "{call}");
    }
}

#[test]
fn hooks_run_outer_to_inner_and_regions_in_document_order() {
    let chart = "
        hook update();
        parallel P {
            state L { state L1 { during update do l1; } state L2 { during update do l2; } during update do l; }
            state R { during update do r; }
            during update do p;
        }
        during update do root;";
    assert_eq!(run(chart, "update")[1], "ignored: root p l l1 r / L1 R");
}

#[test]
fn timers_that_tie_go_by_document_order_and_then_as_written() {
    let chart = "parallel P {
        state L { after 1s do l1; every 1s do l2; }
        state R { after 1s do r; }
        after 1s do p;
    }";
    assert_eq!(run(chart, "advance 1s")[1], "handled: p l1 l2 r / L R");
}

#[test]
fn pop_acts_on_the_nearest_stack() {
    let chart = "stack Outer {
        state Game { on Pause => push Menus; }
        stack Menus {
            state Main { on Open => push Sound; }
            state Sound;
            on Back => pop;
        }
        on Resume => pop;
    }";
    assert_eq!(
        run(chart, "Pause; Open; Back; Back; Open; Resume")[3..],
        [
            "handled: / Main",
            "ignored: / Main",
            "handled: / Sound",
            "handled: / Game"
        ]
    );
}

#[test]
fn after_the_end_every_call_does_nothing() {
    let chart = "
        hook update();
        view draw();
        exit do root;
        during update do step;
        during draw do paint;
        every 1s do tick;
        if ready do go;
        on Stop => End;
        state A;
        final End { enter do arrive; exit do leave; }";
    let lines = run(
        chart,
        "Stop; set ready true; Stop; advance 2s; poll; update; draw",
    );
    assert_eq!(lines[1], "handled: arrive leave root / End");
    assert_eq!(lines[2..], ["ignored: / End"; 5]);
}

#[test]
fn a_scripts_payload_matches_patterns_spelt_the_same_or_that_match_anything() {
    let chart = "
        events { Press(Key) }
        state A { on Press(Key::Enter) do enter_key; on Press(key) do other(key); }";
    assert_eq!(
        run(chart, "Press(Key::Enter); Press(Key::Tab)")[1..],
        ["handled: enter_key / A", "handled: other / A"]
    );
}

#[test]
fn only_a_machine_with_a_loop_or_a_short_queue_can_run_away() {
    let can_run_away = |body: &str| {
        planned(&format!("machine M {{ {body} }}"))
            .1
            .runaways
            .are_possible()
    };
    for body in [
        "state A { after 1s => B; } state B { after 1s => A; }",
        "state A { on Go => C; } choice C { if g => A; else => B; } state B { if h => A; }",
        "state A { on Go => B do raise X, raise Y; } state B { on X; on Y => A; }",
        "state P { state A { on Go => F; } final F; on done => P; }",
        "state A { after wait() => B; } state B { on Go => A; }",
    ] {
        assert!(!can_run_away(body), "{body}");
    }
    for body in [
        "state A { if g => B; } state B { if h => A; }",
        "state A { if g do work; }",
        "state A { on Go do raise Go; }",
        "queue 1; state A { on Go do raise X, raise X; on X; }",
        "state A { every wait() do work; }",
        "state A { after wait() => B; } state B { after 0s => A; }",
        "state P { final F; on done => P; }",
    ] {
        assert!(can_run_away(body), "{body}");
    }
}

#[test]
fn a_branch_may_fail_only_if_its_error_always_leaves_the_choice() {
    let faults = |handlers: &str, beside: &str| {
        let text = format!(
            "machine M {{ error E; parallel P {{ {handlers}
                state R {{ state A {{ on Go => C; }} choice C {{ else => A do work?; }} }}
                state Q {{ state X {{ {beside} }} state Y; }}
            }} final Z; }}"
        );
        let (charts, _) = statechart_dsl::__private::chart::from_text(&text);
        statechart_dsl::__private::plan::build(&charts[0]).1.len()
    };
    assert_eq!(faults("on error => Z;", ""), 0);
    assert_eq!(
        faults("on error if g => P; on error(_) => Z;", "on error do log;"),
        0
    );
    for handlers in [
        "",
        "on error;",
        "on error if g => Z;",
        "on error(E::Minor) => Z;",
        "on error => Z do mend?;",
        "on error if g do log; on error => Z;",
    ] {
        assert_eq!(faults(handlers, ""), 1, "{handlers}");
    }
    assert_eq!(faults("on error => Z;", "on error => Y;"), 1);
}

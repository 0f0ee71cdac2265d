use crate::Scratch;
use std::process::Output;

pub fn run(scratch: &Scratch, options: &str, script: impl AsRef<[u8]>) -> Output {
    std::fs::write(scratch.path("script"), script).unwrap();
    let script = std::fs::File::open(scratch.path("script")).unwrap();
    scratch.command(options).stdin(script).output().unwrap()
}

fn transcript(chart: &str, options: &str, script: &str) -> String {
    let output = run(&Scratch::of_fixture(chart), options, script);
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn every_recorded_trace_comes_out_as_json() {
    for trace in statechart_tests::traces::all() {
        let output = run(&Scratch::new(&trace.chart), "run --json", &trace.script);
        let lines = String::from_utf8(output.stdout).unwrap();
        trace.assert_matches(
            &lines
                .lines()
                .map(|line| serde_json::from_str(line).unwrap())
                .collect::<Vec<_>>(),
        );
    }
}

#[test]
fn a_computed_time_is_never_due_until_it_is_set() {
    let script = "advance 1h\nset scatter_time 7s # from here\nadvance 419 ticks\nadvance 1ms\n";
    insta::assert_snapshot!(transcript("charts/ghost.sc", "run --json", script), @r#"
    {"actions":[],"active":["Scatter"]}
    {"outcome":"ignored","actions":[],"active":["Scatter"]}
    {"outcome":"ignored","actions":[],"active":["Scatter"]}
    {"outcome":"handled","actions":["reverse"],"active":["Chase"]}
    "#);
}

#[test]
fn a_timer_that_waits_for_a_set_is_pointed_out_once() {
    let chart = "machine M { state A { after pause() => B; on Go => B; } state B { after rest() => A; on Go => A; } }";
    let notes =
        |script| String::from_utf8(run(&Scratch::new(chart), "run", script).stderr).unwrap();
    let first = "note: line 1 of the script: `after pause()` in `A` waits for its time, as in `set pause 1s`\n";
    let second = "note: line 3 of the script: `after rest()` in `B` waits for its time, as in `set rest 1s`\n";
    assert_eq!(
        notes("advance 1h\nGo\nadvance 1s\nGo\nadvance 1s"),
        format!("{first}{second}")
    );
    assert_eq!(notes("set pause 1s\nGo\nset rest 2s\nadvance 1h"), "");
}

#[test]
fn payloads_hooks_and_views_are_steps() {
    let script =
        "\u{feff}Press(Key::Space)\r\nsend Press( Key :: Enter )\rupdate\nPress(Key::Escape)\ndraw";
    insta::assert_snapshot!(transcript("charts/screens.sc", "run", script), @r"
    start: started
      active: TITLE
    Press(Key::Space): ignored
      active: TITLE
    send Press( Key :: Enter ): handled
      actions: load_level
      active: PLAYING
    update: ignored
      actions: step_level
      active: PLAYING
    Press(Key::Escape): handled
      actions: mute
      active: PAUSED
    draw: ignored
      actions: draw_level, draw_pause_menu
      active: PAUSED
    ");
}

#[test]
fn failures_and_a_full_queue_name_their_cause() {
    let chart = "machine M { error E; queue 1; state A { defer Later; on Go if { ready } do work?, more; } state B { on Later; } }";
    let script = "set 1:63 true\nGo\nset work fail\nGo\nLater\nLater\n";
    let output = run(&Scratch::new(chart), "run --json", script);
    insta::assert_snapshot!(String::from_utf8(output.stdout).unwrap(), @r#"
    {"actions":[],"active":["A"]}
    {"outcome":"handled","actions":["work","more"],"active":["A"]}
    {"outcome":"error","error":"work","actions":["work"],"active":["A"]}
    {"outcome":"deferred","actions":[],"active":["A"]}
    {"outcome":"full","error":"Later","actions":[],"active":["A"]}
    "#);
}

#[test]
fn a_faulty_line_stops_the_script_and_says_how_to_fix_it() {
    let scratch = Scratch::new(
        "machine M { events { Go, Hit(u8) } state A { every 1us; on Go if ready => A; on Hit(_); after nap() => A; } }",
    );
    let lines: [&[u8]; 11] = [
        b"Gp",
        b"advanse 1s",
        b"send",
        b"Go(1)",
        b"Hit(1, 2)",
        b"advance 7",
        b"advance 3 ticks",
        b"advance 9h",
        b"set redy true",
        b"set ready yes",
        b"\xff\xfeG\0",
    ];
    let errors = lines.map(|line| {
        let output = run(&scratch, "run", [b"# first\n", line].concat());
        assert_eq!(output.status.code(), Some(1));
        String::from_utf8(output.stderr).unwrap()
    });
    insta::assert_snapshot!(errors.concat());
}

#[test]
fn only_an_invalid_chart_does_not_run() {
    let scratch = Scratch::new(
        "machine M { assert never in(A); state A { on Go => B; } state B { always => B; } }",
    );
    assert_eq!(scratch.run("check").status.code(), Some(1));
    let output = run(&scratch, "run --json", "Go");
    assert!(output.status.success());
    insta::assert_snapshot!(String::from_utf8(output.stdout).unwrap(), @r#"
    {"actions":[],"active":["A"]}
    {"outcome":"livelock","actions":[],"active":["B"]}
    "#);
}

/// `script`, of util-linux, lends the command a terminal.
#[cfg(target_os = "linux")]
#[test]
fn a_terminal_gets_a_prompt_that_outlives_a_faulty_line() {
    if !crate::tools::is_installed("script", "--version") {
        return;
    }
    let scratch = Scratch::new("machine M { state A { on Go => B; } final B; }");
    std::fs::write(scratch.path("typed"), "Gp\nGo\n\u{4}").unwrap();
    let output = std::process::Command::new("script")
        .args(["-qec", r#""$STATECHART" run chart.sc"#, "/dev/null"])
        .env("STATECHART", env!("CARGO_BIN_EXE_statechart"))
        .env("SHELL", "/bin/sh")
        .current_dir(scratch.path(""))
        .stdin(std::fs::File::open(scratch.path("typed")).unwrap())
        .output()
        .unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{text}");
    for part in ["> ", "did you mean `Go`?", "active: B"] {
        assert!(text.contains(part), "{text}");
    }
}

#[test]
fn a_pattern_that_cannot_be_judged_gets_a_warning_with_its_line() {
    let scratch =
        Scratch::new("machine M { events { K(u8) } state A { on K(LIMIT) => B; } final B; }");
    let output = run(&scratch, "run --json", "poll\nK(3)");
    assert!(output.status.success());
    assert_eq!(
        String::from_utf8(output.stderr).unwrap(),
        "warning: line 2 of the script: only Rust can tell whether `(3)` matches `(LIMIT)`; taken as no match\n"
    );
}

#[test]
fn blocks_at_one_place_of_several_files_are_set_apart() {
    let region = |name| format!("\nstate {name} {{ on Go if {{ {name} }} do hit_{name}; }}");
    let scratch = Scratch::new(&format!(
        "import \"x/lib.sc\"; import \"y z/lib.sc\"; machine M {{ parallel P {{ include X; include Y;{} }} }}",
        region("a")
    ));
    for (folder, fragment, name) in [("x", "X", "b"), ("y z", "Y", "c")] {
        std::fs::create_dir(scratch.path(folder)).unwrap();
        let also = format!("\nstate {name}2 {{ on Go if {{ false }}; }}");
        let text = format!(
            "fragment {fragment} {{{}{also}{} }}",
            region(name),
            also.replace('2', "3").repeat(usize::from(name == "b"))
        );
        std::fs::write(scratch.path(folder).join("lib.sc"), text).unwrap();
    }
    for (block, actions) in [
        ("2:20", r#"["hit_a"]"#),
        ("x/lib.sc:2:20", r#"["hit_b"]"#),
        ("y%20z/lib.sc:2:20", r#"["hit_c"]"#),
        ("4:21", r#""handled","actions":[]"#),
    ] {
        let output = run(&scratch, "run --json", format!("set {block} true\nGo"));
        assert!(
            String::from_utf8_lossy(&output.stdout).contains(actions),
            "{block}: {output:?}"
        );
    }
    let output = run(&scratch, "run", "set 3:21 true");
    assert!(String::from_utf8_lossy(&output.stderr).contains("x/lib.sc:3:21 or y%20z/lib.sc:3:21"));
}

/// The last line's active states, or the error.
fn ending(chart: &str, script: &str) -> String {
    let output = run(&Scratch::new(chart), "run", script);
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    let from = text.find("error: ").or(text.rfind("active: ")).unwrap();
    text[from..].trim().to_owned()
}

#[test]
fn a_block_or_a_field_is_set_by_its_text() {
    let chart = "machine M(lives: u8) {
        events { Got(Segment) }
        state A { on Got(seg) if seg.rst => B; if { *lives == 0 } => B; }
        state B { if { *lives == 0 } => C; }
        final C;
    }";
    for (script, end) in [
        ("Got", "active: A"),
        ("set seg.rst true\nGot", "active: B"),
        ("set { *lives == 0 } true\npoll", "active: C"),
        ("set {*lives==0} true # spaced anyhow\npoll", "active: C"),
        ("set 3:51 true\npoll", "active: B"),
    ] {
        assert_eq!(ending(chart, script), end, "{script}");
    }
    assert!(ending(chart, "set seg.rts true").ends_with("did you mean `seg.rst`?"));
}

#[test]
fn a_script_cannot_send_an_internal_event() {
    let chart = "machine M { internal events { Held } state A { on Go do raise Held; on Held => B; } final B; }";
    assert_eq!(ending(chart, "Go"), "active: B");
    assert!(ending(chart, "Held").contains("line 1 of the script: `Held` is an internal event"));
}

const TILL: &str = include_str!("till.sc");

#[test]
fn a_script_gives_vars_their_values_and_a_choice_its_result() {
    let script = "Set(2)\nSet(200)\nRoll\nset roll 3\nRoll\nset roll fail\nRoll\n\
                  set charge Ok(4)\nBuy\nset charge Err(Declined::Busy)\nBuy";
    let output = run(&Scratch::new(TILL), "run --json", script);
    insta::assert_snapshot!(String::from_utf8(output.stdout).unwrap(), @r#"
    {"actions":[],"active":["Open"],"vars":{"Open.is_busy":false,"level":0}}
    {"outcome":"handled","actions":[],"active":["Open"],"vars":{"Open.is_busy":true,"level":2}}
    {"outcome":"handled","actions":[],"active":["Open"],"vars":{"Open.is_busy":true,"level":5}}
    {"outcome":"handled","actions":["roll"],"active":["Open"],"vars":{"Open.is_busy":true,"level":0}}
    {"outcome":"handled","actions":["roll"],"active":["Open"],"vars":{"Open.is_busy":true,"level":3}}
    {"outcome":"error","error":"roll","actions":["roll"],"active":["Open"],"vars":{"Open.is_busy":true,"level":3}}
    {"outcome":"handled","actions":["charge"],"active":["Open"],"vars":{"Open.is_busy":false,"level":4}}
    {"outcome":"handled","actions":["charge"],"active":["Refused"],"vars":{"level":4}}
    "#);
}

#[test]
fn a_result_that_is_not_set_takes_the_first_arm_with_no_guard() {
    assert_eq!(
        ending(TILL, "set may_retry true\nSet(1)\nBuy\nadvance 2s"),
        "active: Open\n  vars: level = 0, Open.is_busy = false, Open.since = 2s"
    );
}

#[test]
fn a_value_of_the_wrong_kind_is_refused_with_an_example() {
    for (line, example) in [
        ("set roll true", "`set roll 2`"),
        ("set roll 1.5", "`set roll 2`"),
        ("set level 2", "the call that it takes its value from"),
        ("set charge Ok(", "`set charge Ok(_)`"),
    ] {
        assert!(ending(TILL, line).ends_with(example), "{line}");
    }
}

#[test]
fn a_script_answers_for_what_a_fragment_asks_of_the_outside() {
    let chart = "fragment F(limit) { state A { on Go if tries == limit && in(Online) => Out; } }";
    assert_eq!(
        ending(chart, "set tries == limit true\nset in(Online) true\nGo"),
        "active: Out"
    );
}

#[test]
fn a_witness_names_a_field_by_its_text_unless_two_of_that_text_must_differ() {
    let witness = |states: &str| {
        let chart = format!(
            "machine M {{ events {{ Got(S), Two(S, S) }} {states} final Z; assert never in(Z); }}"
        );
        let report: serde_json::Value =
            serde_json::from_slice(&Scratch::new(&chart).run("check --json").stdout).unwrap();
        let mut findings = report["findings"].as_array().unwrap().iter();
        let lines = &findings
            .find(|finding| finding["code"] == "assertion")
            .unwrap()["witness"];
        let script = serde_json::from_value::<Vec<String>>(lines.clone())
            .unwrap()
            .join("\n");
        assert_eq!(ending(&chart, &script), "active: Z");
        script
    };
    let alike = "state A { on Got(s) if s.rst => B; } state B { on Got(s) if s.rst => Z; }";
    assert_eq!(witness(alike), "set s.rst true\nsend Got\nsend Got");
    let apart = "state A { on Two(s, _) if s.rst; on Two(_, s) if s.rst => Z; }";
    assert!(witness(apart).starts_with("set 1:"));
}

const SHOP: &str = "machine Shop {
    state Shut { enter do lock; on Open => Trading; }
    parallel Trading {
        state Door { state Ajar { enter do chime; if is_windy => Slammed; } state Slammed; }
        state Till { state Empty { on Pay => Full({ 1 }); } state Full(coins: u8); }
    }
}";

#[test]
fn start_in_takes_the_place_of_the_start() {
    let scratch = Scratch::new(SHOP);
    let lines =
        |script: &str| String::from_utf8(run(&scratch, "run --json", script).stdout).unwrap();
    assert_eq!(
        lines("# late\nstart in Ajar & Trading.Till\nPay"),
        "{\"actions\":[\"chime\"],\"active\":[\"Ajar\",\"Empty\"]}\n{\"outcome\":\"handled\",\"actions\":[],\"active\":[\"Ajar\",\"Full\"]}\n"
    );
    assert_eq!(
        lines("set is_windy true\nrestore in Ajar"),
        "{\"actions\":[],\"active\":[\"Slammed\",\"Empty\"]}\n"
    );
}

#[test]
fn start_in_says_why_it_cannot() {
    let scratch = Scratch::new(SHOP);
    for (script, message) in [
        (
            "start in Ajar & Shut",
            "`Ajar` and `Shut` exclude each other",
        ),
        ("start in Full", "nothing hands `Full` its parameters"),
        ("start in Ajr", "did you mean `Ajar`?"),
        (
            "Open\nstart in Shut",
            "line 2 of the script: the machine has already taken a step",
        ),
    ] {
        let errors = String::from_utf8(run(&scratch, "run", script).stderr).unwrap();
        assert!(errors.contains(message), "{errors}");
    }
}

#[test]
fn start_in_takes_any_name_that_explain_does() {
    let scratch = Scratch::new(
        "machine Alarm { state Off { on Arm => On; } state On { state Quiet { on Arm => Off; } } }",
    );
    for name in ["Alarm.On", "Alarm.On.Quiet", "On.Quiet", "Quiet"] {
        scratch.text(&format!("explain {name}"));
        let output = run(&scratch, "run --json", format!("start in {name}"));
        assert_eq!(output.stdout, b"{\"actions\":[],\"active\":[\"Quiet\"]}\n");
    }
}

#[test]
fn a_late_script_gives_the_same_lines_and_each_step_is_answered_at_once() {
    use std::io::{BufRead, Write};
    use std::process::Stdio;
    let scratch = Scratch::new(SHOP);
    let mut command = scratch.command("run --json");
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut lines = std::io::BufReader::new(child.stdout.take().unwrap())
        .lines()
        .map(Result::unwrap);
    std::thread::sleep(std::time::Duration::from_millis(600));
    writeln!(input, "start in Ajar").unwrap();
    assert_eq!(
        lines.next().unwrap(),
        r#"{"actions":["chime"],"active":["Ajar","Empty"]}"#
    );
    drop(input);
    assert_eq!(lines.next(), None);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_value_that_rust_could_not_give_is_refused_or_warned_of() {
    let scratch = Scratch::new(
        "machine M { var n: 0..=9; events { Go, Set(u8), Maybe(Option<u8>) }
         state A { on Go do n = pick().min(9); on Set(x) do n = x.min(9); on Maybe(_); } }",
    );
    let said = |line| String::from_utf8(run(&scratch, "run", line).stderr).unwrap();
    for line in ["set pick 3s", "set pick 7apples"] {
        assert!(said(line).contains("gives a whole number"), "{line}");
    }
    for line in [
        "Set(3s)",
        "Set(true)",
        "Set(300)",
        "Set(-1)",
        "Maybe(Some(-1))",
    ] {
        assert!(said(line).starts_with("warning"), "{line}");
    }
    for line in ["set pick 3u8", "Set(255)", "Set(b'a')", "Maybe(Some(0))"] {
        assert_eq!(said(line), "", "{line}");
    }
}

#[test]
fn a_start_may_name_a_state_whose_name_has_an_ampersand() {
    let scratch = Scratch::new(r#"machine M { state A; #[name = "R & D"] state B; }"#);
    let output = run(&scratch, "run --json", "start in R & D");
    assert_eq!(output.stdout, b"{\"actions\":[],\"active\":[\"R & D\"]}\n");
}

use crate::tools::is_installed;
use crate::{KIOSK, KIOSK_TRACE, Scratch};
use serde_json::{Value, json};

fn with_trace(chart: &str, trace: impl AsRef<[u8]>) -> Scratch {
    let scratch = Scratch::new(chart);
    std::fs::write(scratch.path("t"), trace).unwrap();
    scratch
}

/// The JSON, and the warnings.
fn report(scratch: &Scratch, traces: &str) -> (Value, String) {
    let output = scratch.run(&format!("coverage {traces} --json"));
    assert!(output.status.success(), "{output:?}");
    (
        serde_json::from_slice(&output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

fn counts(report: &Value, parts: &str) -> Value {
    let parts = report["machines"][0][parts].as_array().unwrap();
    parts.iter().map(|part| part["count"].clone()).collect()
}

#[test]
fn the_stored_trace_is_counted_and_what_it_misses_is_listed() {
    let scratch = with_trace(KIOSK, KIOSK_TRACE);
    insta::assert_snapshot!(scratch.text("coverage t") + &scratch.text("coverage t --lcov -"));
}

#[test]
fn traces_add_up() {
    let (first, rest) = KIOSK_TRACE.split_at(KIOSK_TRACE.rfind("{\"statechart").unwrap());
    let scratch = with_trace(KIOSK, first);
    std::fs::write(scratch.path("u"), rest).unwrap();
    assert_eq!(
        counts(&report(&scratch, "t").0, "states"),
        json!([2, 2, 4, 2, 2, 2, 1, 0])
    );
    assert_eq!(
        counts(&report(&scratch, "t u t").0, "states"),
        json!([4, 4, 8, 4, 4, 4, 2, 1])
    );
    assert_eq!(
        report(&scratch, "t u").0,
        report(&with_trace(KIOSK, KIOSK_TRACE), "t").0
    );
}

#[test]
fn each_script_takes_what_it_is_for() {
    let scratch = with_trace(KIOSK, "");
    let (report, warnings) = report(&scratch, "t");
    assert!(
        warnings.contains("no step of `Kiosk` was recorded"),
        "{warnings}"
    );
    let (chart, plan) = statechart_tests::planned(KIOSK);
    let transitions = report["machines"][0]["transitions"].as_array().unwrap();
    assert_eq!(transitions.len(), chart.transitions.len());
    let mut written: Vec<_> = chart.transition_ids().collect();
    written.sort_by_key(|&id| chart[id].span);
    for (part, id) in transitions.iter().zip(written) {
        use statechart_dsl::__private::{interpret::*, plan::Observation};
        let (mut session, _) = Session::start(&chart, &plan);
        let lines = part["script"].as_array().unwrap().iter();
        let reports = lines.filter_map(|line| {
            session
                .run_line(&chart, &plan, line.as_str().unwrap())
                .unwrap()
        });
        let is_taken = |notice: &Notice| matches!(notice, Notice::Step(Observation::Take(taken, _), _) if *taken == id);
        assert!(
            reports.last().unwrap().notices.iter().any(is_taken),
            "{part}"
        );
    }
}

#[test]
fn what_no_run_can_take_is_not_counted() {
    let chart = KIOSK.replace(
        "final Closed;",
        "final Closed; state Lost { on Help => Closed; }",
    );
    let chart = chart.replace("on Back => pop;", "on Back => pop; on Back => Closed;");
    let (report, warnings) = report(&with_trace(&chart, KIOSK_TRACE), "t");
    assert_eq!([&report["covered"], &report["live"]], [17, 21]);
    assert!(
        warnings.contains("another version of `Kiosk`"),
        "{warnings}"
    );
}

#[test]
fn of_another_version_what_matches_by_name_is_counted() {
    let (report, warnings) = report(
        &with_trace(&KIOSK.replace("Helping", "Manual"), KIOSK_TRACE),
        "t",
    );
    assert_eq!(counts(&report, "states"), json!([2, 2, 4, 2, 2, 2, 0, 1]));
    assert!(
        warnings.contains("`Shop: on Help => push Helping`"),
        "{warnings}"
    );
}

#[test]
fn a_trace_is_the_same_however_it_was_logged_or_saved() {
    let each = |change: &dyn Fn(&str) -> String| {
        KIOSK_TRACE
            .lines()
            .map(change)
            .collect::<String>()
            .into_bytes()
    };
    let utf16 = format!("\u{feff}{KIOSK_TRACE}");
    let expected = report(&with_trace(KIOSK, KIOSK_TRACE), "t");
    assert_eq!(expected.1, "");
    for trace in [
        each(&|line| format!("{line}\r\n")),
        each(&|line| format!("{line}\r")),
        each(&|line| {
            format!("12:00 INFO {{uart}} \x1b[32m{line}\x1b[0m\n{{\"target\":\"statechart\"}}\n\n")
        }),
        each(&|line| serde_json::from_str::<Value>(line).unwrap().to_string() + "\n"),
        each(&|line| line.replace("\"id\"", "\"later\":[{}],\"id\"") + "\n"),
        utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        [b"\xf8\x80\0\0 boot", KIOSK_TRACE.trim_end().as_bytes()].concat(),
        format!("{KIOSK_TRACE}{}", &KIOSK_TRACE[..90]).into_bytes(),
    ] {
        assert_eq!(
            report(&with_trace(KIOSK, &trace), "t"),
            expected,
            "{}",
            String::from_utf8_lossy(&trace)
        );
    }
    let (damaged, warnings) = report(
        &with_trace(KIOSK, KIOSK_TRACE[..90].to_owned() + KIOSK_TRACE),
        "t",
    );
    assert_eq!(
        (damaged, &*warnings),
        (expected.0, "warning: `t`: 1 damaged line was skipped\n")
    );
}

#[test]
fn lcov_has_the_lines_of_a_rust_file_and_of_an_import() {
    let scratch = with_trace(
        "fragment Door { state Shut { on Push => Open; }\nstate Open; }",
        "",
    );
    let rust = "fn main() {}\n\nstatechart! {\n    import \"chart.sc\";\n    machine M {\n        state In { include Door; }\n    }\n}\n";
    std::fs::write(scratch.path("main.rs"), rust).unwrap();
    std::fs::write(scratch.path("t"), r#"{"statechart":1,"machine":"M","chart":"","id":1,"call":"poll","outcome":"ignored","active":["Open"]}"#).unwrap();
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_statechart"));
    let command = command
        .args(["coverage", "main.rs", "t", "--lcov", "out"])
        .current_dir(scratch.path(""));
    assert!(command.output().unwrap().status.success());
    let lcov = std::fs::read_to_string(scratch.path("out")).unwrap();
    let lines: Vec<_> = lcov
        .lines()
        .filter(|line| line.starts_with("SF") || line.starts_with("DA"))
        .collect();
    assert_eq!(
        lines,
        ["SF:chart.sc", "DA:1,0", "DA:2,1", "SF:main.rs", "DA:6,1"]
    );
}

/// From version 2.3, genhtml refuses a line whose count disagrees with its branches.
#[test]
fn genhtml_takes_the_lcov_however_the_chart_is_laid_out() {
    let joined = |count| {
        let lines: Vec<_> = KIOSK.lines().collect();
        lines
            .chunks(count)
            .map(|lines| lines.concat() + "\n")
            .collect::<String>()
    };
    for chart in [1, 2, 5, usize::MAX].map(joined) {
        let scratch = with_trace(&chart, KIOSK_TRACE);
        scratch.text("coverage t --lcov out");
        let lcov = std::fs::read_to_string(scratch.path("out")).unwrap();
        let mut has_run = std::collections::BTreeMap::<_, bool>::new();
        for branch in lcov.lines().filter_map(|line| line.strip_prefix("BRDA:")) {
            *has_run
                .entry(branch.split(',').next().unwrap())
                .or_default() |= !branch.ends_with(",0");
        }
        for (line, has_run) in has_run {
            assert_ne!(
                lcov.contains(&format!("\nDA:{line},0\n")),
                has_run,
                "{lcov}"
            );
        }
        if is_installed("genhtml", "--version") {
            let mut genhtml = std::process::Command::new("genhtml");
            genhtml.args(["--branch-coverage", "-o", "html", "out"]);
            let output = genhtml.current_dir(scratch.path("")).output().unwrap();
            assert!(output.status.success(), "{output:?}");
        }
    }
}

#[test]
fn too_little_coverage_or_a_trace_that_cannot_be_read_fails() {
    let scratch = with_trace(KIOSK, KIOSK_TRACE);
    let status = |percent| {
        scratch
            .run(&format!("coverage t --fail-under {percent}"))
            .status
            .code()
    };
    assert_eq!(
        ["80.9", "81%", "101", "NaN"].map(status),
        [0, 1, 2, 2].map(Some)
    );
    assert!(
        scratch
            .usage_error("coverage absent")
            .contains("cannot read `absent`")
    );
    assert!(
        scratch
            .usage_error("coverage t --lcov t")
            .contains("would replace `t`")
    );
    let newer = with_trace(
        KIOSK,
        KIOSK_TRACE.replace("\"statechart\":1", "\"statechart\":2"),
    );
    assert!(newer.usage_error("coverage t").contains("in format 2"));
}

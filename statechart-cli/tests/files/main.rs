//! The commands that read and write chart files: `check`, `gen`, `fmt` and `convert`.

mod folders;
#[cfg(unix)]
mod writing;

use serde_json::json;
use std::fs;
use std::process::{Command, Stdio};

const LAMP: &str =
    "machine Lamp {\n    state Off { on Flip => On; }\n    state On { on Flip => Off; }\n}\n";
const TYPO: &str = "machine Lamp {\n    state Äus { on Flip => Aus; }\n}\n";
const INEXACT: &str = "machine M { clock 60hz; state A { after 1ms => B; } final B; }";

struct Folder(tempfile::TempDir);

struct Ran {
    status: i32,
    out: String,
    err: String,
}

impl Folder {
    fn new(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, text) in files {
            let path = folder.0.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        folder
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_statechart"));
        command.args(line.split(' ')).current_dir(self.0.path());
        command
    }

    fn run(&self, line: &str) -> Ran {
        let output = self.command(line).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran {
            status: output.status.code().unwrap(),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }
}

#[test]
fn the_exit_status_tells_errors_from_bad_usage() {
    let folder = Folder::new(&[("lamp.sc", LAMP), ("typo.sc", TYPO), ("warns.sc", INEXACT)]);
    let cases = [
        ("check lamp.sc", 0),
        ("check warns.sc", 0),
        ("check warns.sc --deny warnings", 1),
        ("check lamp.sc typo.sc", 1),
        ("check missing.sc typo.sc", 2),
        ("check lamp.sc --machine Other", 2),
        ("check", 2),
        ("gen typo.sc", 1),
        ("gen lamp.sc -o nowhere/lamp.rs", 2),
        ("gen lamp.sc -o lamp.sc", 2),
        ("convert lamp.sc -o lamp.txt", 2),
        ("run typo.sc", 1),
        ("run missing.sc", 2),
        ("paths typo.sc", 1),
        ("explain typo.sc Äus", 1),
        ("fmt missing.sc", 2),
    ];
    for (line, status) in cases {
        assert_eq!(folder.run(line).status, status, "{line}");
    }
}

#[test]
fn findings_for_people_have_no_colour_in_a_pipe() {
    let ran = Folder::new(&[("typo.sc", TYPO)]).run("check typo.sc");
    assert!(
        ran.err
            .starts_with("error: there is no state `Aus`\n --> typo.sc:2:28\n"),
        "{}",
        ran.err
    );
    assert!(ran.err.ends_with("\n1 error\n") && ran.out.is_empty());
}

#[test]
fn json_gives_the_true_place_in_a_rust_file() {
    let rust = format!("fn main() {{}}\n\nstatechart! {{\n{TYPO}}}\n");
    let ran = Folder::new(&[("main.rs", &rust)]).run("check main.rs --json");
    let finding = json!({
        "code": "invalid", "severity": "error", "message": "there is no state `Aus`", "file": "main.rs",
        "line": 5, "column": 28, "states": [], "witness": [], "help": "did you mean `Äus`?",
    });
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(&ran.out).unwrap(),
        json!({ "findings": [finding] })
    );
}

#[test]
fn json_gives_a_findings_states_and_the_run_that_shows_it() {
    let chart = "machine M { state A { on Go if ready => B; } state B; }";
    let ran = Folder::new(&[("m.sc", chart)]).run("check m.sc --json");
    let report: serde_json::Value = serde_json::from_str(&ran.out).unwrap();
    let values = ["code", "severity", "states", "witness"].map(|key| &report["findings"][0][key]);
    assert_eq!(
        json!(values),
        json!(["dead_end", "warning", ["B"], ["set ready true", "send Go"]])
    );
}

#[test]
fn every_command_reads_every_kind_of_file_whatever_its_name() {
    let xml = r#"<scxml name="Lamp"><state id="Off"><transition event="Flip" target="On"/></state>
        <state id="On"><transition event="Flip" target="Off"/></state></scxml>"#;
    let files = [
        ("my lamp.SC", LAMP),
        ("my lamp.SCXML", xml),
        ("my lamp.xml", xml),
        (
            "my lamp.RS",
            &format!("fn main() {{ statechart! {{ {LAMP} }} }}"),
        ),
    ];
    let folder = Folder::new(&files);
    for (file, _) in files {
        for (command, after, expected) in [
            ("check --json", None, r#"{"findings":[]}"#),
            ("gen", None, "enum LampStateId"),
            ("render", None, r#"digraph "Lamp""#),
            ("run", None, "active: Off"),
            ("convert", None, "Flip"),
            ("paths", None, "send Flip\nsend Flip"),
            ("explain", Some("On"), "on Flip => On"),
        ] {
            let output = folder.command(command).arg(file).args(after).output();
            let text = String::from_utf8(output.unwrap().stdout).unwrap();
            assert!(text.contains(expected), "{command} {file}: {text}");
        }
    }
}

#[test]
fn gen_writes_to_a_file_what_it_would_print() {
    let folder = Folder::new(&[("lamp.sc", LAMP), ("lamp.rs", "old")]);
    assert_eq!(folder.run("gen lamp.sc -o lamp.rs").out, "");
    assert_eq!(folder.read("lamp.rs"), folder.run("gen lamp.sc").out);
}

#[test]
fn machine_picks_one_of_several() {
    let folder = Folder::new(&[
        (
            "two.sc",
            &format!("{LAMP}{}", LAMP.replace("Lamp", "Torch")),
        ),
        ("mixed.sc", &format!("{TYPO}{INEXACT}")),
    ]);
    assert!(
        folder
            .run("convert two.sc")
            .err
            .contains("`--machine Lamp` or `--machine Torch`")
    );
    assert!(
        folder
            .run("convert two.sc --machine Torch")
            .out
            .contains(r#"name="Torch""#)
    );
    assert_eq!(folder.run("check mixed.sc --machine M").status, 0);
}

#[test]
fn a_failed_command_leaves_the_old_output() {
    let folder = Folder::new(&[
        ("typo.sc", TYPO),
        ("stack.sc", "machine M { stack S { state A; } }"),
        ("broken.sc", "machine  {"),
        ("out.scxml", "old"),
    ]);
    for line in [
        "gen typo.sc -o out.scxml",
        "render typo.sc -o out.scxml --format svg",
        "convert stack.sc -o out.scxml",
        "fmt broken.sc",
    ] {
        assert_eq!(folder.run(line).status, 1, "{line}");
    }
    assert_eq!(
        [folder.read("out.scxml"), folder.read("broken.sc")],
        ["old", "machine  {"]
    );
    assert_eq!(fs::read_dir(folder.0.path()).unwrap().count(), 4);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let states: String = (0..5_000).map(|n| format!("state S{n};")).collect();
    let folder = Folder::new(&[("big.sc", &format!("machine M {{ {states} }}"))]);
    let mut child = folder
        .command("convert big.sc")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{output:?}"
    );
}

#[test]
fn fmt_checks_then_rewrites_and_keeps_line_endings() {
    let tidy = LAMP.replace('\n', "\r\n");
    let folder = Folder::new(&[("lamp.sc", &tidy.replace("    ", "\t"))]);
    let checked = folder.run("fmt --check lamp.sc");
    assert!(checked.status == 1 && checked.out.contains("+    state Off"));
    assert_eq!(folder.run("fmt lamp.sc").status, 0);
    assert_eq!(folder.read("lamp.sc"), tidy);
    assert_eq!(folder.run("fmt --check lamp.sc").status, 0);
}

#[test]
fn convert_goes_both_ways() {
    let door = r#"pub machine Door {
    events {
        #[name = "door.open"]
        door_open,
    }

    state Shut {
        on door_open if is_free && !in(Ajar) => Ajar;
    }
    state Ajar {
        after 1.5s => Shut;
    }
"#;
    let folder = Folder::new(&[("door.sc", &format!("{door}}}"))]);
    assert_eq!(folder.run("convert door.sc -o door.scxml").status, 0);
    insta::assert_snapshot!(folder.read("door.scxml"));
    assert_eq!(folder.run("convert door.scxml -o again.sc").status, 0);
    assert!(
        folder
            .read("again.sc")
            .starts_with(&door.replace("1.5s", "1500ms"))
    );
}

#[test]
fn completions_know_the_commands() {
    assert!(
        Folder::new(&[])
            .run("completions bash")
            .out
            .contains("convert")
    );
}

#[test]
fn a_machine_is_not_blamed_for_a_fragment_that_only_another_includes() {
    for faulty in [
        "state S { on Go => Nowhere; }",
        "state S { on Go -> S; }",
        "include Loop;",
    ] {
        let fragments = format!("fragment F {{ {faulty} }} fragment Loop {{ include F; }}");
        for head in [&*fragments, "import \"lib.sc\";"] {
            let main = format!(
                "{head} machine A {{ final X; }} machine B {{ final X; include F; }} machine C {{ final X; include Loop; }}"
            );
            let folder = Folder::new(&[("main.sc", &main), ("lib.sc", &fragments)]);
            let status = |machine| {
                folder
                    .run(&format!("gen main.sc --machine {machine}"))
                    .status
            };
            assert_eq!(["A", "B", "C"].map(status), [0, 1, 1], "{main}");
            let report = folder.run("check main.sc --json").out;
            assert_eq!(report.matches("\"code\"").count(), 1, "{report}");
        }
    }
}

#[test]
fn a_fault_that_may_hide_others_stops_every_machine() {
    let main = "machine A { state S { on Go => Nowhere; } } machine B { state ¤S; }";
    assert_eq!(
        Folder::new(&[("main.sc", main)])
            .run("gen main.sc --machine A")
            .status,
        1
    );
}

//! Times the refusal of input past each limit, and `check` and `gen` on large charts, all
//! within 2 GiB: `cargo bench -p statechart-cli --bench limits`. Needs GNU `time` and `prlimit`.

#[path = "../../benchmarks/src/large_chart.rs"]
mod large_chart;

use statechart_tests::large;
use std::process::{Command, Stdio};

fn main() {
    let nest = |open: &str, close: &str, depth| open.repeat(depth) + &close.repeat(depth);
    let machine = |body: String| format!("machine M {{ {body} }}");
    let numbered = |count, item: fn(usize) -> String| (0..count).map(item).collect::<String>();
    let doubling = numbered(60, |n| {
        format!("fragment F{n} {{ include F{0}; include F{0}; }}", n + 1)
    });
    let entities = numbered(30, |n| format!("<!ENTITY e{} '&e{n};&e{n};'>", n + 1));
    let regions = numbered(5_000, |n| format!("state R{n};"));
    let refused = [
        ("bytes.sc", " ".repeat(17 << 20)),
        ("tokens.sc", machine("on E; ".repeat(1_000_000))),
        (
            "states.sc",
            machine(numbered(500_000, |n| format!("state S{n};"))),
        ),
        ("regions.sc", machine(format!("parallel P {{ {regions} }}"))),
        ("depth.sc", machine(nest("state S {", "}", 150))),
        ("brackets.sc", nest("{(", ")}", 100_000)),
        (
            "rust.sc",
            machine(format!("state A; let x: {}u8;", "&".repeat(100_000))),
        ),
        (
            "fragments.sc",
            doubling + "fragment F60 { on E; }" + &machine("include F0; state A;".into()),
        ),
        (
            "depth.scxml",
            format!("<scxml>{}</scxml>", nest("<state>", "</state>", 100_000)),
        ),
        (
            "entities.scxml",
            format!("<!DOCTYPE scxml [<!ENTITY e0 'x'>{entities}]><scxml name='&e30;'/>"),
        ),
    ];
    for (file, text) in refused {
        report("check", file, &text, 1);
    }
    for command in ["check", "gen"] {
        for states in [500, 5_000] {
            report(command, &format!("{states}.sc"), &large::plain(states), 0);
        }
        // The last is as near to the limit on states as that on tokens allows. Its code would not fit.
        let largest = (command == "check").then_some(49_990);
        for states in [1_000, 10_000].into_iter().chain(largest) {
            report(
                command,
                &format!("tree_{states}.sc"),
                &large_chart::text(states, 5),
                0,
            );
        }
    }
}

fn report(command: &str, file: &str, text: &str, status: i32) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(file), text).unwrap();
    let ended = Command::new("prlimit")
        .args([
            "--data=2147483648",
            "time",
            "--quiet",
            "--output=used",
            "--format=%e s %M KiB",
        ])
        .args([env!("CARGO_BIN_EXE_statechart"), command, file])
        .current_dir(&folder)
        .stdout(Stdio::null())
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&ended.stderr);
    assert_eq!(ended.status.code(), Some(status), "{file}: {said}");
    let used = std::fs::read_to_string(folder.path().join("used")).unwrap();
    let first_line = said.lines().next().unwrap_or_default();
    println!("{command:<6}{file:<16}{:<22}{first_line}", used.trim());
}

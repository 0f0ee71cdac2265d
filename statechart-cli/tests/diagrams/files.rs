//! Files of each kind, those that they include, and Markdown with several drawings.

use crate::Folder;
use statechart_tests::corpus;

const PLANTUML: &str = "@startuml\n[*] --> Off\nOff --> On : flip\nOn --> Off : flip\n@enduml\n";
const MERMAID: &str = "stateDiagram-v2\n[*] --> Off\nOff --> On : flip\nOn --> Off : flip\n";

#[test]
fn every_command_reads_every_extension_however_the_file_was_saved() {
    let markdown = format!("```mermaid\n{MERMAID}```\n");
    let windows = format!(
        "\u{feff}{}",
        PLANTUML.replace('\n', " \r\n\t").replace(" : ", "\u{a0}: ")
    );
    let files = [
        ("lamp.puml", PLANTUML),
        ("lamp.plantuml", PLANTUML),
        ("lamp.PU", &windows),
        ("lamp.mmd", MERMAID),
        ("lamp.mermaid", MERMAID),
        ("lamp.md", &markdown),
    ];
    let folder = Folder::new(&files);
    for (file, _) in files {
        assert_eq!(
            folder.text(&format!("convert {file}")),
            folder.text("convert lamp.puml")
        );
        assert_eq!(folder.run(&format!("fmt {file}"), "").0, 2);
    }
    for (line, expected) in [
        ("gen lamp.md", "pub enum LampEvent"),
        ("render lamp.mmd", "digraph"),
        ("explain lamp.PU On", "Off: on flip => On  (lamp.PU:3:2)"),
        ("paths lamp.mermaid", "send flip\nsend flip\n"),
        ("check lamp.plantuml --json -D warnings", "[]"),
        ("convert lamp.puml -o lamp.scxml", ""),
        ("run lamp.scxml", "active: Off"),
    ] {
        assert!(folder.text(line).contains(expected), "{line}");
    }
    assert_eq!(folder.run("render lamp.mmd -o lamp.mmd", "").0, 2);
}

#[test]
fn machine_picks_a_drawing_in_markdown_and_findings_point_at_its_lines() {
    let page = "# Design\n\n```mermaid\nflowchart TD\nA --> B\n```\n\n## The lamp\n\n1. Like so:\n\n   ~~~ mermaid\n   stateDiagram\n   [*] --> Off\n   Lost --> Off\n   Off --> Off\n   ~~~\n\n\
                ## Broken\n\n> ```plantuml\n> [*] --> A\n> A ==> B\n> ```\n\n````text\n```mermaid\nstateDiagram\nShown\n```\n````\n\n\
                ```puml\n!include absent.puml\nPerson(user)\n```\n```puml\n@startuml Door\n[*] --> [*]\n@enduml\n```\n";
    let folder = Folder::new(&[
        ("d.md", page),
        ("none.md", "# Nothing\n"),
        ("flow.md", "\n```mermaid\ngraph LR\n```"),
    ]);
    assert_eq!(
        folder.findings("d.md --machine TheLamp")[0],
        "d.md:14 dead_end: the machine can get stuck in `Off`: nothing leads on from there"
    );
    assert_eq!(
        folder.findings("d.md --machine TheLamp")[1],
        "d.md:15 unreachable_state: no run enters `Lost`"
    );
    assert_eq!(
        folder.findings("d.md"),
        ["d.md:23 invalid: this line is not part of a PlantUML state diagram"]
    );
    assert_eq!(
        folder.text("convert d.md --machine Door"),
        "pub machine Door {\n    events {}\n\n    final End;\n}\n"
    );
    assert_eq!(folder.run("render d.md --machine Broken", "").0, 1);
    assert_eq!(
        folder.findings("none.md"),
        ["none.md:1 invalid: this file has no state diagram"]
    );
    assert_eq!(
        folder.findings("flow.md"),
        ["flow.md:3 invalid: this is a flowchart, not a state diagram"]
    );
}

#[test]
fn the_manuals_example_converts_as_it_says() {
    let page = include_str!("../../../docs/drawings.md");
    let shown = page
        .split("```sc\n")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    let code = |text: &str| -> Vec<String> {
        let lines = text
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty() && !line.starts_with("///"));
        lines.map(str::to_owned).collect()
    };
    assert_eq!(
        code(&Folder::new(&[("page.md", page)]).text("convert page.md")),
        code(shown)
    );
}

#[test]
fn a_plantuml_file_may_hold_several_drawings() {
    let both = [
        PLANTUML,
        "@startuml\nA -> B\n@enduml\n",
        &PLANTUML.replace("Off", "Dark"),
    ]
    .concat();
    let folder = Folder::new(&[("lamp.puml", &both)]);
    assert_eq!(
        folder
            .text("convert lamp.puml")
            .matches("pub machine")
            .count(),
        2
    );
    assert_eq!(folder.run("run lamp.puml", "").0, 2);
    assert!(
        folder
            .text("run lamp.puml --machine Lamp_2")
            .contains("Dark")
    );
}

#[test]
fn an_include_is_relative_to_the_file_that_has_it() {
    let folder = Folder::new(&[
        (
            "doc/m.puml",
            "@startuml\nstate Outer {\n!include parts/inner.iuml\n}\n!include parts/inner.iuml\n!includesub parts/all.puml!EXIT\n!include parts/all.puml!1\n[*] --> Outer\n@enduml",
        ),
        (
            "doc/parts/inner.iuml",
            "@startuml\n!include ../m.puml\n!include deeper.iuml\n@enduml",
        ),
        (
            "doc/parts/deeper.iuml",
            "' A long comment, which puts what follows past the end of the file that includes this one.\n\n[*] --> A\nA --> B : go\nLost --> A",
        ),
        (
            "doc/parts/all.puml",
            "@startuml\nNo --> Never\n!startsub EXIT\nB --> Out : go\n!endsub\n@enduml\n@startuml\nOut --> [*] : go\n@enduml",
        ),
        (
            "absent.puml",
            "@startuml\n[*] --> A\n!include nowhere.puml\n!include doc\n@enduml",
        ),
        (
            "loop.puml",
            "@startuml\n[*] --> A\n!include_many loop.puml\n@enduml",
        ),
    ]);
    assert_eq!(
        folder.findings("doc/m.puml"),
        ["doc/parts/deeper.iuml:5 unreachable_state: no run enters `Lost`"]
    );
    assert!(
        folder
            .run("run doc/m.puml", "go\ngo\ngo")
            .1
            .ends_with("active: End\n")
    );
    assert!(folder.text("gen doc/m.puml").contains("enum MEvent"));
    assert_eq!(
        folder.run("render doc/m.puml -o doc/parts/all.puml", "").0,
        2
    );
    let absent = folder.findings("absent.puml");
    assert!(
        absent[0].starts_with("absent.puml:3 invalid: cannot read `nowhere.puml`")
            && absent.len() == 2
    );
    assert_eq!(
        folder.findings("loop.puml"),
        ["loop.puml:3 invalid: includes are nested more than 64 deep"]
    );
}

#[test]
fn a_drawing_past_a_limit_is_refused() {
    let numbered = |count, line: fn(usize) -> String| (0..count).map(line).collect::<String>();
    let doubling = numbered(40, |n| format!("!define D{} D{n} D{n}\n", n + 1));
    for (text, limit) in [
        ("\n".repeat(200_001), "more than 200000 lines"),
        (
            numbered(50_001, |n| format!("state S{n}\n")),
            "more than 50000 states",
        ),
        (
            numbered(150, |n| format!("state S{n} {{\n")) + &"}\n".repeat(150),
            "more than 100 deep",
        ),
        (
            format!("!define D0 {}\n{doubling}", "-".repeat(1 << 16)),
            "larger than 16 MiB",
        ),
        ("!include_many m.puml\n".repeat(1_000), "more than 64 deep"),
    ] {
        let found = Folder::new(&[("m.puml", &text)]).findings("m.puml");
        assert!(
            found.iter().any(|finding| finding.contains(limit)),
            "{limit}: {:?}",
            found.first()
        );
    }
}

#[test]
fn every_drawing_from_the_wild_converts_and_renders() {
    for file in corpus::files("diagrams-in-the-wild") {
        let name = file.file_name().unwrap().to_str().unwrap();
        let folder = Folder::new(&[(name, &std::fs::read_to_string(&file).unwrap())]);
        folder.text(&format!("convert {name} -o m.sc"));
        assert!(
            folder
                .findings("m.sc")
                .iter()
                .all(|finding| !finding.contains(" invalid:")),
            "{name}"
        );
        assert_eq!(
            folder.text(&format!("render {name} --format svg")),
            folder.text("render m.sc --format svg")
        );
    }
}

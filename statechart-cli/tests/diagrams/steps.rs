//! Drawings, stepped through.

use crate::Folder;

/// The active leaves at the start and after each step, joined by `|`.
fn steps(file: &str, drawing: &str, script: &str) -> String {
    let (status, lines) = Folder::new(&[(file, drawing)]).run(&format!("run {file}"), script);
    assert_eq!(status, 0);
    let active = lines
        .lines()
        .filter_map(|line| line.strip_prefix("  active: "));
    active.collect::<Vec<_>>().join("|")
}

/// The same in both languages.
fn assert_steps(body: &str, script: &str, expected: &str) {
    assert_eq!(
        steps("m.mmd", &format!("stateDiagram-v2\n{body}"), script),
        expected
    );
    assert_eq!(
        steps("m.puml", &format!("@startuml\n{body}\n@enduml"), script),
        expected
    );
}

#[test]
fn a_bare_sketch_is_stepped_through_by_the_names_of_its_targets() {
    assert_steps(
        "[*] --> Still\nStill --> Moving\nMoving --> [*]",
        "End\nMoving\nEnd",
        "Still|Still|Moving|End",
    );
}

#[test]
fn prose_is_sent_as_it_is_spelt_or_by_its_rust_name() {
    let body = "state \"Shut tight\" as Shut\n[*] --> Shut\nShut --> Open : someone knocks\nOpen --> Shut : after(5s)";
    assert_steps(
        body,
        "send someone knocks\nadvance 4s\nadvance 1s\nSomeoneKnocks",
        "Shut tight|Open|Open|Shut tight|Open",
    );
}

#[test]
fn a_join_waits_for_every_branch_of_its_fork() {
    let body = "state f <<fork>>\nstate j <<join>>\n[*] --> Idle\nIdle --> f : go\nf --> A\nf --> B\n\
                A --> A2 : a\nA2 --> j : a\nB --> j : b\nB --> Idle : quit\nj --> Both";
    assert_steps(body, "go\nb\na\na", "Idle|A, B|A, BJoined|A2, BJoined|Both");
    assert_steps(body, "go\na\nquit", "Idle|A, B|A2, B|Idle");
}

#[test]
fn a_fork_in_a_branch_has_regions_of_its_own() {
    let body = "state f <<fork>>\nstate g <<fork>>\nstate j <<join>>\nstate k <<join>>\n[*] --> f\nf --> A\nf --> B\n\
                A --> g : a\ng --> X\ng --> Y\nX --> k : x\nY --> k : y\nk --> C\nC --> j : c\nB --> j : b\nj --> Over";
    assert_steps(
        body,
        "a\nx\ny\nb\nc",
        "A, B|X, Y, B|XJoined, Y, B|C, B|C, BJoined|Over",
    );
}

#[test]
fn a_choice_asks_its_guards_whichever_line_has_the_else() {
    let body = "state c <<choice>>\n[*] --> A\nA --> c : go\nc --> A : [else]\nc --> B : [n > 0]";
    assert_steps(body, "go\nset n_gt_0 true\ngo", "A|A|B");
}

#[test]
fn a_history_brings_back_the_last_state() {
    let body = "[*] --> Work\nstate Work {\n[*] --> One\nOne --> Two : next\n}\nWork --> Away : leave\nAway --> Work[H] : back";
    assert_steps(body, "next\nleave\nback", "One|Two|Away|Two");
}

//! Shows every message whole. A file in `cases/` holds charts, each after a `=== title` line.

use statechart_dsl::__private::{chart, finding, passes, scxml};

fn show(cases: &str, file: &str, is_exported: bool) -> String {
    let mut shown = String::new();
    for case in cases.split("=== ").skip(1) {
        let (title, text) = case.split_once('\n').unwrap();
        let syntax = passes::read(file.as_ref(), text.as_bytes());
        let (charts, mut findings) = chart::resolve(&syntax);
        if is_exported {
            assert_eq!(findings, [], "{title}");
            findings = scxml::export(&charts[0]).1;
        }
        assert!(!findings.is_empty(), "nothing is wrong with: {title}");
        shown += &format!(
            "=== {}\n{}",
            title.trim(),
            finding::render(&findings, &syntax.sources, false)
        );
    }
    shown
}

#[test]
fn syntax() {
    insta::assert_snapshot!(show(include_str!("cases/syntax.txt"), "chart.sc", false));
}

#[test]
fn structure() {
    insta::assert_snapshot!(show(include_str!("cases/structure.txt"), "chart.sc", false));
}

#[test]
fn behaviour() {
    insta::assert_snapshot!(show(include_str!("cases/behaviour.txt"), "chart.sc", false));
}

#[test]
fn parts() {
    insta::assert_snapshot!(show(include_str!("cases/parts.txt"), "chart.sc", false));
}

#[test]
fn children() {
    insta::assert_snapshot!(show(include_str!("cases/children.txt"), "chart.sc", false));
}

#[test]
fn vars() {
    insta::assert_snapshot!(show(include_str!("cases/vars.txt"), "chart.sc", false));
}

#[test]
fn expressions() {
    insta::assert_snapshot!(show(
        include_str!("cases/expressions.txt"),
        "chart.sc",
        false
    ));
}

#[test]
fn programs() {
    insta::assert_snapshot!(show(include_str!("cases/programs.txt"), "chart.sc", false));
}

#[test]
fn scxml_import() {
    insta::assert_snapshot!(show(include_str!("cases/import.txt"), "chart.scxml", false));
}

#[test]
fn scxml_export() {
    insta::assert_snapshot!(show(include_str!("cases/export.txt"), "chart.sc", true));
}

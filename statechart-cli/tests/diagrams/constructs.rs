//! Shows what each construct becomes. A file in `cases/` holds drawings, each after a `=== title` line.

use crate::Folder;

fn show(cases: &str, file: &str) -> String {
    let mut shown = String::new();
    for case in cases.split("=== ").skip(1) {
        let (title, text) = case.split_once('\n').unwrap();
        let folder = Folder::new(&[(file, text)]);
        let (status, chart) = folder.run(&format!("convert {file}"), "");
        shown += &format!(
            "=== {title}\n{}",
            if title.contains("docs") {
                chart.clone()
            } else {
                without_functions(&chart)
            }
        );
        for finding in folder
            .findings(file)
            .iter()
            .filter(|finding| finding.contains(" invalid:") || finding.contains(" diagram_import:"))
        {
            shown += &format!("{finding}\n");
        }
        if status == 0 {
            let again = Folder::new(&[("m.sc", &chart)]).findings("m.sc");
            assert!(
                again.iter().all(|finding| !finding.contains(" invalid:")),
                "{again:?}"
            );
        }
    }
    shown
}

fn without_functions(chart: &str) -> String {
    let is_signature = |paragraph: &&str| paragraph.contains("```text");
    chart
        .split("\n\n")
        .filter(|paragraph| !is_signature(paragraph) && !paragraph.is_empty())
        .map(|paragraph| paragraph.trim_end().to_owned() + "\n")
        .collect()
}

#[test]
fn plantuml() {
    insta::assert_snapshot!(show(include_str!("cases/plantuml.txt"), "m.puml"));
}

#[test]
fn mermaid() {
    insta::assert_snapshot!(show(include_str!("cases/mermaid.txt"), "m.mmd"));
}

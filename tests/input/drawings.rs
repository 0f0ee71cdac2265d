//! Any drawing that its own language allows becomes a valid chart, and a damaged one never panics.

use crate::damage::survives;
use fastrand::Rng;
use statechart_dsl::__private::finding::{self, Code};
use statechart_dsl::__private::passes::{self, Goal};
use statechart_tests::mutation::{mutate, seeds};

const IDS: &[&str] = &[
    "A", "B", "C", "D", "E", "a", "End", "Start", "AEnd", "M", "State", "on", "do", "pop", "final",
    "Self", "true", "_", "1st", "É",
];
const LABELS: &[&str] = &[
    "go",
    "Go",
    "go [g]",
    "[g]",
    "[!g && in(A)]",
    "[else]",
    "else",
    "/ f()",
    "go / f; stop; restart",
    "done",
    "done(B)",
    "error",
    "first",
    "after(5s)",
    "every 1 ms / if",
    "after(t)",
    "any event",
    "x, y",
    "it's ready",
    "do",
    "do / f",
    "entry / raise go",
    "exit [g] / f",
    "on [on] / on",
    "2. go",
    "yes",
    "no",
    "[true]",
    "[]",
    "/",
    "***",
    "go / defer",
    "when(x > 1)",
    "always [match]",
    "Key(1)",
    "key(k) / _",
    "B",
    "[in(Nowhere)]",
];
const KINDS: &[&str] = &[
    "choice",
    "fork",
    "join",
    "fork",
    "join",
    "start",
    "end",
    "history",
    "history*",
    "entryPoint",
];

/// Lines that both languages have, thrown together with no regard for what they mean.
fn scribble(rng: &mut Rng) -> String {
    let ids: Vec<_> = (0..rng.usize(2..9))
        .map(|_| IDS[rng.usize(..IDS.len())])
        .collect();
    let (mut text, mut depth) = (format!("state {}\n", ids[0]), 0);
    for _ in 0..rng.usize(..25) {
        let [one, other] = [(); 2].map(|()| ids[rng.usize(..ids.len())]);
        let label = LABELS[rng.usize(..LABELS.len())];
        let [from, to] = [one, other].map(|id| match rng.u8(..14) {
            0 | 1 => "[*]".to_owned(),
            2 => ["[H]".to_owned(), format!("{id}[H*]")][rng.usize(..2)].clone(),
            _ => id.to_owned(),
        });
        text += &match rng.u8(..16) {
            0 | 1 => {
                depth += 1;
                format!("state {one} {{")
            }
            2 | 3 if depth > 0 => {
                depth -= 1;
                "}".to_owned()
            }
            4 => "--".to_owned(),
            5 | 6 => format!("state {one} <<{}>>", KINDS[rng.usize(..KINDS.len())]),
            7 => format!("{one} : {label}"),
            8 => format!("state \"{}\" as {one}", [other, label][rng.usize(..2)]),
            9..=11 => format!("{from} --> {to}"),
            _ => format!("{from} --> {to} : {label}"),
        };
        text.push('\n');
    }
    text + &"}\n".repeat(depth)
}

#[test]
fn a_random_drawing_is_never_invalid() {
    for seed in seeds(600) {
        let body = scribble(&mut Rng::with_seed(seed));
        let (file, text) = match seed % 2 {
            0 => ("m.mmd", format!("stateDiagram-v2\n{body}")),
            _ => ("m.puml", format!("@startuml\n{body}@enduml\n")),
        };
        let compilation = passes::run(
            passes::read(file.as_ref(), text.as_bytes()),
            &Goal::Plan,
            None,
        );
        let errors: Vec<_> = compilation
            .findings
            .into_iter()
            .filter(|finding| finding.code == Code::Invalid)
            .collect();
        let (report, chart) = (
            finding::render(&errors, &compilation.syntax.sources, false),
            compilation.syntax.translations.concat(),
        );
        assert!(errors.is_empty(), "{text}\n{chart}\n{report}");
    }
}

#[test]
fn a_damaged_drawing_never_panics() {
    let cases = |text: &'static str| {
        text.split("=== ")
            .filter_map(|case| Some(case.split_once('\n')?.1))
    };
    let plantuml = cases(include_str!(
        "../../statechart-cli/tests/diagrams/cases/plantuml.txt"
    ))
    .map(|case| ("puml", case));
    let mermaid = cases(include_str!(
        "../../statechart-cli/tests/diagrams/cases/mermaid.txt"
    ))
    .map(|case| ("mmd", case));
    let cases: Vec<_> = plantuml
        .chain(mermaid)
        .filter(|case| case.1.len() > 100)
        .collect();
    for seed in seeds(300) {
        let ((extension, text), mut rng) =
            (cases[seed as usize % cases.len()], Rng::with_seed(seed));
        match seed % 5 {
            0 => survives(
                "m.md",
                &mutate(
                    &format!("# M\n- ```{extension}\n{text}```").replace('\n', "\n  "),
                    &mut rng,
                ),
            ),
            _ => survives(&format!("m.{extension}"), &mutate(text, &mut rng)),
        }
    }
}

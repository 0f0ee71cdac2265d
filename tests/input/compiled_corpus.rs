//! Gives the code generated from the corpus to rustc.

use statechart_dsl::__private::chart::Role;
use statechart_dsl::__private::passes::{self, Goal};
use statechart_dsl::__private::{picture, syntax};
use statechart_tests::corpus;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A module with the file's machine, and a `run` that prints the active leaves after each event.
fn module(index: usize, file: &Path, events: &[String]) -> String {
    let compilation = corpus::compile(file, &Goal::code_for_a_file());
    let chart = &compilation.machines[0].chart.clone();
    assert!(
        !compilation.has_errors(),
        "{}: {:#?}",
        file.display(),
        compilation.findings
    );
    assert!(picture::dot(chart).contains("digraph"));
    let stubs = chart.functions.iter().map(|function| {
        let rest = match function.role {
            Role::Guard => "(&self) -> bool { false }",
            Role::Time => "(&self) -> std::time::Duration { std::time::Duration::MAX }",
            Role::Action | Role::Task | Role::View => "(&mut self) {}",
        };
        format!("fn {}{rest}\n", function.name.ident())
    });
    let named = |suffix| syntax::machine_type(&chart.name.text, suffix);
    format!(
        "pub mod case{index} {{
            {code}
            struct Stubs;
            impl {actions} for Stubs {{ {stubs} }}
            pub fn run() {{
                let mut machine = {machine}::start(&mut Stubs);
                let events: &[&str] = &{events:?};
                for name in [&\"\"].into_iter().chain(events) {{
                    if let Some(event) = {event}::from_name(name).filter(|_| !name.is_empty()) {{
                        _ = machine.send(event, &mut Stubs);
                    }}
                    let mut active: Vec<_> = machine.active().map(|state| state.name()).collect();
                    active.sort();
                    print!(\"{{active:?}}\");
                }}
                println!();
            }}
        }}",
        code = passes::rust_file(compilation.machines, &compilation.syntax),
        stubs = stubs.collect::<String>(),
        actions = named("Actions"),
        event = named("Event"),
        machine = chart.name.ident(),
    )
}

/// Builds one program from all the files, and gives its line for each.
fn build_and_run(name: &str, cases: &[(PathBuf, Vec<String>)]) -> Vec<String> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::create_dir_all(&folder).unwrap();
    let modules: String = cases
        .iter()
        .enumerate()
        .map(|(index, (file, events))| module(index, file, events))
        .collect();
    let calls: String = (0..cases.len())
        .map(|index| format!("case{index}::run();"))
        .collect();
    fs::write(
        folder.join("main.rs"),
        format!("#![deny(warnings)]\n{modules}\nfn main() {{ {calls} }}"),
    )
    .unwrap();
    let run = |command: &mut Command| {
        let output = command.current_dir(&folder).output().unwrap();
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    };
    let runtime = Path::new(env!("CARGO_MANIFEST_DIR")).join("../statechart-runtime/src/lib.rs");
    run(Command::new("rustc")
        .args([
            "--edition=2024",
            "--crate-type=lib",
            "--crate-name=statechart_runtime",
        ])
        .arg(runtime));
    run(Command::new("rustc").args([
        "--edition=2024",
        "--extern=statechart_runtime=libstatechart_runtime.rlib",
        "main.rs",
    ]));
    run(&mut Command::new(folder.join("main")))
        .lines()
        .map(str::to_owned)
        .collect()
}

#[test]
fn generated_code_passes_every_conformance_case() {
    let files = corpus::files("conformance").into_iter();
    let cases: Vec<_> = files
        .map(|file| (file.clone(), corpus::expectation(&file).events))
        .collect();
    if cases.is_empty() {
        return;
    }
    let lines = build_and_run("conformance", &cases);
    assert_eq!(lines.len(), cases.len());
    for ((file, _), line) in cases.iter().zip(lines) {
        let expected: String = corpus::expectation(file)
            .active
            .iter()
            .map(|active| format!("{active:?}"))
            .collect();
        assert_eq!(line, expected, "{}", file.display());
    }
}

#[test]
fn every_file_from_the_wild_checks_draws_compiles_and_starts() {
    let files = ["scxml-in-the-wild", "diagrams-in-the-wild"]
        .into_iter()
        .flat_map(corpus::files);
    let cases: Vec<_> = files.map(|file| (file, Vec::new())).collect();
    if !cases.is_empty() {
        let lines = build_and_run("wild", &cases);
        assert_eq!(
            lines.iter().filter(|line| line.starts_with("[\"")).count(),
            cases.len()
        );
    }
}

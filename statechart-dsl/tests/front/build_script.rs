use statechart_dsl::__private::passes::Build;
use std::fs;
use std::path::PathBuf;

struct Project(tempfile::TempDir);

impl Project {
    fn new(files: &[(&str, &str)]) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        fs::create_dir(project.path("out")).unwrap();
        for (name, text) in files {
            fs::create_dir_all(project.path(name).parent().unwrap()).unwrap();
            fs::write(project.path(name), text).unwrap();
        }
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// What one run of a build script tells cargo, or its error.
    fn build(&self, name: &str) -> Result<Vec<String>, String> {
        let tidy = |text: &str| {
            text.replace(self.0.path().to_str().unwrap(), ".")
                .replace('\\', "/")
        };
        let mut build = Build {
            out_dir: &self.path("out"),
            written: &mut Default::default(),
            for_cargo: Vec::new(),
        };
        build
            .compile(&self.path(name))
            .map_err(|error| tidy(&format!("{error:?}")))?;
        Ok(build.for_cargo.iter().map(|line| tidy(line)).collect())
    }
}

const LAMP: &str = "machine Lamp { state Off { on Flip => On; } state On { on Flip => Off; } }";

#[test]
fn a_folder_gives_a_file_for_each_chart_and_loses_it_with_the_chart() {
    let project = Project::new(&[
        ("charts/lamp.sc", LAMP),
        ("charts/hall/LAMP.SC", LAMP),
        ("charts/.#lamp.sc", "}"),
        ("charts/notes.txt", "}"),
        ("out/mine.rs", ""),
    ]);
    assert_eq!(
        project.build("charts").unwrap(),
        ["rerun-if-changed=./charts"]
    );
    assert!(
        fs::read_to_string(project.path("out/hall/LAMP.rs"))
            .unwrap()
            .starts_with("// @generated")
    );
    fs::remove_file(project.path("charts/hall/LAMP.SC")).unwrap();
    project.build("charts").unwrap();
    let exists =
        ["out/hall/LAMP.rs", "out/lamp.rs", "out/mine.rs"].map(|name| project.path(name).exists());
    assert_eq!(exists, [false, true, true]);
}

#[cfg(unix)]
#[test]
fn a_chart_can_change_its_case_on_a_disk_that_ignores_case() {
    let project = Project::new(&[("charts/Lamp.sc", LAMP)]);
    project.build("charts").unwrap();
    // The link makes both spellings one file, where the disk does not.
    if !project.path("out/lamp.rs").exists() {
        std::os::unix::fs::symlink("Lamp.rs", project.path("out/lamp.rs")).unwrap();
    }
    fs::rename(
        project.path("charts/Lamp.sc"),
        project.path("charts/lamp.sc"),
    )
    .unwrap();
    project.build("charts").unwrap();
    assert!(project.path("out/lamp.rs").is_file());
}

#[test]
fn imports_are_relative_to_their_file_and_are_watched() {
    let project = Project::new(&[
        (
            "lamp.sc",
            r#"import "parts/a.sc"; import "parts/b.sc"; machine M { include A; }"#,
        ),
        (
            "parts/a.sc",
            r#"import "b.sc"; fragment A { state On { on Flip => Off; } include B; }"#,
        ),
        ("parts/b.sc", "fragment B { state Off { on Flip => On; } }"),
    ]);
    let watched =
        ["lamp.sc", "parts/a.sc", "parts/b.sc"].map(|name| format!("rerun-if-changed=./{name}"));
    assert_eq!(project.build("lamp.sc").unwrap(), watched);
}

#[test]
fn files_that_import_each_other_are_shown() {
    let project = Project::new(&[("a.sc", r#"import "b.sc";"#), ("b.sc", r#"import "a.sc";"#)]);
    assert!(
        project
            .build("a.sc")
            .unwrap_err()
            .contains("these files import each other: a.sc → b.sc → a.sc")
    );
}

#[test]
fn warnings_go_through_cargo_and_rustc() {
    let project = Project::new(&[(
        "m.sc",
        "machine M { clock 60hz; state A { after 1ms => B; } final B; }",
    )]);
    let warning =
        "warning=./m.sc:1:41: warning[inexact_time]: `1ms` is not a whole number of ticks at 60hz";
    assert_eq!(project.build("m.sc").unwrap()[1], warning);
    let code = fs::read_to_string(project.path("out/m.rs")).unwrap();
    assert!(code.contains("#[deprecated(") && code.contains("m.sc:1:41: `1ms` is not"));
}

#[test]
fn the_checker_runs_in_a_build_script() {
    let chart = |assertion| format!("machine M {{ {assertion} final A; state Lost; }}");
    let project = Project::new(&[
        ("warns.sc", &chart("")),
        ("fails.sc", &chart("assert reachable in(Lost);")),
    ]);
    assert!(project.build("warns.sc").unwrap()[1].contains("warning[unreachable_state]"));
    assert!(
        project
            .build("fails.sc")
            .unwrap_err()
            .contains("error[assertion]")
    );
}

#[test]
fn a_folder_may_hold_scxml() {
    let project = Project::new(&[("charts/door.scxml", "<scxml><final id='Shut'/></scxml>")]);
    project.build("charts").unwrap();
    let code = fs::read_to_string(project.path("out/door.rs")).unwrap();
    assert!(code.contains("pub enum DoorState"));
}

#[test]
fn a_chain_of_imports_has_a_limit() {
    let project = Project::new(&[("70.sc", "fragment F {}")]);
    for n in 0..70 {
        let import = format!("import \"{}.sc\";", n + 1);
        fs::write(project.path(&format!("{n}.sc")), import).unwrap();
    }
    let report = project.build("0.sc").unwrap_err();
    assert!(report.contains("imports are nested more than 64 deep"));
}

#[test]
fn the_error_reads_like_one_of_rustc() {
    let project = Project::new(&[("m.sc", "machine M { state Idle { on Go => Idel; } }")]);
    insta::assert_snapshot!(project.build("m.sc").unwrap_err());
}

#[test]
fn two_charts_cannot_share_an_output() {
    let project = Project::new(&[
        ("charts/lamp.sc", LAMP),
        ("charts/lamp.scxml", "<scxml><final/></scxml>"),
    ]);
    assert!(
        project
            .build("charts")
            .unwrap_err()
            .contains("would be included by the same name")
    );
}

use std::fs;
use std::path::Path;
use std::process::Command;

#[test]
#[ignore = "builds the compiler again, for a crate of its own"]
fn cargo_builds_again_when_a_chart_changes_and_only_then() {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("my crate");
    let write = |name: &str, text: &str| {
        fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
        fs::write(root.join(name), text).unwrap();
    };
    let manifest = format!(
        "[workspace]\n[package]\nname = 'user'\nedition = '2021'\n\
         [dependencies]\nrenamed = {{ package = 'statechart-runtime', path = '{0}/statechart-runtime' }}\n\
         [build-dependencies]\nstatechart-dsl = {{ path = '{0}/statechart-dsl' }}\n\
         [profile.dev]\ndebug = false\n",
        workspace.display()
    );
    let chart =
        |name: &str| format!("import \"../../shared.sc\"; pub machine {name} {{ include First; }}");
    let first = |name: &str| format!("fragment First {{ final {name}; }}");
    let _ = fs::remove_dir_all(root.join("charts"));
    write("Cargo.toml", &manifest);
    fs::copy(workspace.join("Cargo.lock"), root.join("Cargo.lock")).unwrap();
    write(
        "build.rs",
        r#"fn main() -> Result<(), statechart_dsl::Error> { statechart_dsl::compile("charts") }"#,
    );
    write("charts/foes/ghost.sc", &chart("Ghost"));
    write("shared.sc", &first("One"));
    write("inline.sc", &first("A"));
    write(
        "src/main.rs",
        r#"renamed::include_chart!("foes/ghost");
        renamed::statechart! { import "inline.sc"; pub machine Inline { include First; } }
        fn main() { print!("{} {}", GhostStateId::ALL[0], InlineStateId::ALL[0]) }"#,
    );
    // What the program prints, and whether the build script ran.
    let run = || {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args([
            "run",
            "--offline",
            "--verbose",
            "--color",
            "never",
            "--target-dir",
            "target",
        ]);
        let output = cargo.current_dir(&root).output().unwrap();
        let log = String::from_utf8_lossy(&output.stderr);
        println!("{log}");
        let has_run = log
            .lines()
            .any(|line| line.contains("/user-") && line.ends_with("build-script-build`"));
        (String::from_utf8(output.stdout).unwrap(), has_run)
    };
    assert_eq!(run(), ("One A".into(), true));
    write("notes.txt", "");
    assert_eq!(run(), ("One A".into(), false));
    write("inline.sc", &first("B"));
    assert_eq!(run(), ("One B".into(), false));
    write("shared.sc", &first("Two"));
    assert_eq!(run(), ("Two B".into(), true));
    write("charts/foes/boss.sc", &chart("Boss"));
    assert_eq!(run(), ("Two B".into(), true));

    // A warning can be denied, as it can in the macro.
    let program = fs::read_to_string(root.join("src/main.rs")).unwrap();
    write("src/main.rs", &format!("#![deny(deprecated)] {program}"));
    assert_eq!(run(), ("Two B".into(), false));
    write("shared.sc", "fragment First { final Two; final Lost; }");
    assert_eq!(run(), (String::new(), true));
    write("src/main.rs", &program);
    assert_eq!(run(), ("Two B".into(), false));

    fs::remove_file(root.join("charts/foes/ghost.sc")).unwrap();
    assert_eq!(run(), (String::new(), true));
}

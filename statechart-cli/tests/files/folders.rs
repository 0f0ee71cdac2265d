//! Whole folders, and charts inside Rust files.

use crate::{Folder, LAMP, TYPO};

const MESSY: &str = "machine Lamp{state Off{on Flip=>On;}\nstate On{on Flip=>Off;}}";

#[test]
fn check_and_fmt_take_every_chart_under_a_folder() {
    let inline = format!("statechart! {{ {TYPO} }}");
    let folder = Folder::new(&[
        ("app/lamp.sc", MESSY),
        ("app/deep/typo.SC", TYPO),
        (
            "app/door.scxml",
            "<scxml><state id='a'><transition target='b'/></state></scxml>",
        ),
        ("app/src/inline.rs", &inline),
        ("app/src/plain.rs", "fn  main() {} // statechart! {"),
        ("app/pom.xml", "<project/>"),
        ("app/.swap.sc", "{"),
        ("app/target/CACHEDIR.TAG", ""),
        ("app/target/copy.sc", "{"),
        ("empty/notes.txt", ""),
    ]);
    let ran = folder.run("check app --json");
    let report: serde_json::Value = serde_json::from_str(&ran.out).unwrap();
    let findings = report["findings"].as_array().unwrap().iter();
    let files: Vec<_> = findings
        .map(|finding| finding["file"].as_str().unwrap().replace('\\', "/"))
        .collect();
    assert_eq!(
        files,
        ["app/deep/typo.SC", "app/door.scxml", "app/src/inline.rs"]
    );
    assert_eq!(ran.status, 1);

    assert_eq!(
        ["fmt --check app", "fmt app", "fmt --check app"].map(|command| folder.run(command).status),
        [1, 0, 0]
    );
    assert_eq!(folder.read("app/lamp.sc"), LAMP);
    assert_eq!(
        folder.run("check empty").err,
        "warning: `empty` holds no chart\n"
    );
}

#[cfg(unix)]
#[test]
fn a_linked_folder_is_checked_once_and_a_broken_link_is_passed_over() {
    let folder = Folder::new(&[("app/lamp.sc", LAMP), ("parts/typo.sc", TYPO)]);
    for (target, link) in [
        ("../parts", "a"),
        ("../parts", "b"),
        (".", "loop"),
        ("gone", "notes"),
        ("gone", ".#lamp.sc"),
    ] {
        std::os::unix::fs::symlink(target, folder.0.path().join("app").join(link)).unwrap();
    }
    let ran = folder.run("check app --json");
    let report: serde_json::Value = serde_json::from_str(&ran.out).unwrap();
    assert_eq!(report["findings"].as_array().unwrap().len(), 1);
    assert_eq!(report["findings"][0]["file"], "app/a/typo.sc");
    assert_eq!(ran.status, 1);
}

#[test]
fn fmt_lays_out_each_macro_call_and_leaves_every_other_byte() {
    let file = |first: &str, second: &str| {
        format!(
            "\u{feff}use  a::b ;\r\nconst S:&str=r#\"statechart!{{ machine  X }}\"#;\n\
             statechart_runtime::statechart! {first}  // é\nmod m {{\r\n    statechart!{second};\n}}\n\
             macro_rules! n {{ ($n:ident) => {{ statechart!{{machine  $n{{}}}} }} }}\nstatechart!{{ }}"
        )
    };
    let messy = file(
        &format!("{{{MESSY}}}"),
        "( // why\r\nimport \"absent.sc\";machine  M{state A{enter do {\r\n  f( 1 );\r\n};}}\r\n// end\r\n)",
    );
    let tidy = file(
        "{
    machine Lamp {
        state Off { on Flip => On; }
        state On { on Flip => Off; }
    }
}",
        &"( // why
        import \"absent.sc\";
        machine M {
            state A {
                enter do {
                  f( 1 );
                };
            }
        }
        // end
    )"
        .replace('\n', "\r\n"),
    );
    let broken = "statechart! { machine  M { state } }";
    let folder = Folder::new(&[
        ("a.rs", &messy),
        ("broken.rs", broken),
        ("none.rs", "fn  f() {"),
    ]);
    assert_eq!(
        [
            "fmt --check a.rs",
            "fmt a.rs none.rs",
            "fmt --check a.rs",
            "fmt broken.rs"
        ]
        .map(|command| folder.run(command).status),
        [1, 0, 0, 1]
    );
    assert_eq!(folder.read("a.rs"), tidy);
    assert_eq!(
        [folder.read("broken.rs"), folder.read("none.rs")],
        [broken, "fn  f() {"]
    );
}

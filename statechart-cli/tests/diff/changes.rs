use crate::{Edit, list};

fn changes(old: &str, new: &str) -> Vec<String> {
    let [old, new] = [old, new].map(|body| format!("machine M {{ {body} }}"));
    let spell = |change: &serde_json::Value| {
        let words = ["change", "kind", "old", "new"].map(|key| change[key].as_str());
        Vec::from_iter(words.into_iter().flatten()).join(" | ")
    };
    list(&Edit::new(&old, &new).json(), "changes")
        .iter()
        .map(spell)
        .collect()
}

#[test]
fn layout_comments_and_idle_reordering_are_no_change() {
    let old =
        "state A { on X | Y => B; on Z => C; after 60s => B; after 5s do a; } state B; state C;";
    let new = "initial A; state C; /// Docs.\n state B;\n// Remark.\nstate A {\n after 5s do a; on Z => C;\n after 1min => B; on Y | X => B; }";
    assert_eq!(changes(old, new), [""; 0]);
}

#[test]
fn a_reordering_that_means_something_is_a_change() {
    assert_eq!(
        changes(
            "state A { on X if g => B; on X => A; } state B;",
            "state B; state A { on X => A; on X if g => B; }"
        ),
        [
            "changed | behaviour | initial A | initial B",
            "changed | behaviour | tries `on X if g => B`, then `on X => A` | tries `on X => A`, then `on X if g => B`",
        ]
    );
    assert_eq!(
        changes(
            "parallel P { state A; state B; }",
            "parallel P { state B; state A; }"
        ),
        ["changed | behaviour | runs A, then B | runs B, then A"]
    );
}

#[test]
fn was_is_followed_into_everything_that_names_the_part() {
    let old = "events { Go } var n: 0..=2 = 0; state A { on Go if n < 2 => B.C do n += 1; } state B { state C { if in(A) => A; } }";
    let new = r#"events { #[statechart(was = "Go")] Run } #[statechart(was = "n")] var k: 0..=2 = 0;
        #[statechart(was = "A")] state D { on Run if k < 2 => E.C do k += 1; }
        #[statechart(was = "B")] state E { state C { if in(D) => D; } }"#;
    assert_eq!(
        changes(old, new),
        [
            "renamed | event | Go | Run",
            "renamed | data | n | k",
            "renamed | state | A | D",
            "renamed | state | B | E"
        ]
    );
}

#[test]
fn each_kind_of_part_is_listed_and_drawn() {
    let edit = Edit::new(
        "machine M { const T = 5s; assert never in(B) for more than 9s;
            state A { let x: u8 = 1; enter do a; on Go => B; on Drop => C; } state B { after T => A; } state C; }",
        "machine M { const T = 6s; assert never in(B) for more than 8s;
            state A { let x: u8 = 2; enter do b; on Go if g => B; on Add => D; } state B { after T => A; } final D; }",
    );
    let output = edit.run(&["-o", "edit.dot"]);
    assert!(output.status.success());
    insta::assert_snapshot!(String::from_utf8(output.stdout).unwrap());
    let picture = std::fs::read_to_string(edit.0.path().join("edit.dot")).unwrap();
    for mark in [
        "D (new)",
        "A (changed)",
        "(removed) on Drop",
        "(removed) state C",
    ] {
        assert!(picture.contains(mark), "{mark}\n{picture}");
    }
}

#[test]
fn a_chart_with_errors_fails_and_a_missing_machine_is_bad_usage() {
    let (good, bad) = ("machine M { state A; }", "machine M { on Go => Nowhere; }");
    assert_eq!(Edit::new(good, bad).run(&[]).status.code(), Some(1));
    assert_eq!(Edit::new(bad, good).run(&[]).status.code(), Some(1));
    let both = "machine M { state A; } machine N { state A; }";
    assert_eq!(
        Edit::new(good, both).run(&["--machine", "O"]).status.code(),
        Some(2)
    );
    assert_eq!(
        Edit::new(both, both).run(&["--machine", "N"]).stdout,
        b"`N` has not changed.\n"
    );
}

#[test]
fn how_data_is_saved_and_run_is_a_change() {
    for (old, new, change) in [
        (
            "let x: u8;",
            "#[serde(skip)] let x: u8;",
            "data | x: u8 | #[serde(skip)] x: u8",
        ),
        (
            "let x: Vec<K> = make();",
            "children x: Vec<K> = make();",
            "data | x: Vec<K> = make() | children x: Vec<K> = make()",
        ),
        (
            "child a: K; child b: K;",
            "child b: K; child a: K;",
            "behaviour | runs a, then b | runs b, then a",
        ),
        (
            "var on: bool;",
            "var on: bool = true;",
            "data | var on: bool | var on: bool = true",
        ),
    ] {
        let [old, new] = [old, new].map(|items| format!("{items} state A;"));
        assert_eq!(changes(&old, &new), [format!("changed | {change}")]);
    }
}

use crate::Scratch;

#[test]
fn each_way_to_end_gets_a_script_and_a_guard_may_change_within_a_call() {
    let scratch = Scratch::new(
        "machine M {
            state A { on Go if ready => C; on Quit => End; }
            state B { after 1s => End; after 2s => A; }
            choice C { if ready => B; else => A; }
            final End;
        }",
    );
    insta::assert_snapshot!(scratch.text("paths"));
    let json: serde_json::Value = serde_json::from_str(&scratch.text("paths --json")).unwrap();
    assert_eq!(
        json["scripts"],
        serde_json::json!([
            ["set ready true", "send Go", "advance 1s"],
            ["send Quit"],
            ["set ready true then false", "send Go"]
        ])
    );
}

use crate::Scratch;

#[test]
fn generated_code_is_as_it_was() {
    for chart in ["ghost_basic", "link"] {
        let code = Scratch::of_fixture(&format!("charts/{chart}.sc")).text("gen");
        insta::assert_snapshot!(format!("{chart}_rust"), code);
    }
}

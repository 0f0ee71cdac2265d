//! The macro and `build.rs`, as rustc and cargo see them.

mod cargo_build;
mod macro_tokens;

#[test]
fn errors_land_on_the_users_tokens() {
    trybuild::TestCases::new().compile_fail("tests/ways_in/ui/*.rs");
}

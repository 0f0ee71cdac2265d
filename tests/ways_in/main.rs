//! The macro and `build.rs`, as rustc and cargo see them.

mod cargo_build;
mod generated_text;
mod macro_tokens;
mod manifests;
mod rust_analyzer;

/// The compiler that wrote `ui/*.stderr`. Others lay out the same errors differently.
const RECORDED_WITH: &str = "rustc 1.95.";

#[test]
fn errors_land_on_the_users_tokens() {
    let rustc = std::env::var_os("RUSTC").unwrap_or("rustc".into());
    let version = std::process::Command::new(rustc)
        .arg("-V")
        .output()
        .unwrap();
    if !version.stdout.starts_with(RECORDED_WITH.as_bytes()) && !statechart_tests::skips_nothing() {
        return statechart_tests::skip(&format!(
            "the expected errors are those of {RECORDED_WITH}x"
        ));
    }
    trybuild::TestCases::new().compile_fail("ways_in/ui/*.rs");
}

fn main() -> Result<(), statechart_dsl::Error> {
    // Two packages, at different depths, share this script.
    let package = std::env::current_dir().unwrap();
    let tests = package.ancestors().find(|folder| folder.ends_with("tests"));
    statechart_dsl::compile(tests.unwrap().join("charts"))
}

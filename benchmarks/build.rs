//! Compiles the charts that are too large to write out, and the ghost.

#[path = "src/large_chart.rs"]
mod large_chart;

fn main() -> Result<(), statechart_dsl::Error> {
    let out = std::path::PathBuf::from(std::env::var_os("OUT_DIR").unwrap());
    for states in [10, 1_000] {
        let (path, text) = (
            out.join(format!("states_{states}.sc")),
            large_chart::text(states, 2),
        );
        // Cargo watches the file, so writing it again unchanged would rebuild every time.
        if std::fs::read_to_string(&path).ok().as_ref() != Some(&text) {
            std::fs::write(&path, text).unwrap();
        }
        statechart_dsl::compile(path)?;
    }
    statechart_dsl::compile("../tests/charts/ghost.sc")
}

use std::path::PathBuf;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Two packages, at different depths, share this script.
    let package = std::env::current_dir()?;
    let tests = package.ancestors().find(|folder| folder.ends_with("tests"));
    statechart_dsl::compile(tests.unwrap().join("charts"))?;

    let path = PathBuf::from(std::env::var("OUT_DIR")?).join("large.sc");
    // Cargo watches the file, and would run this again if it were written again.
    if std::fs::read_to_string(&path).ok() != Some(large()) {
        std::fs::write(&path, large())?;
    }
    Ok(statechart_dsl::compile(path)?)
}

/// Large enough for every table that such a chart gets.
fn large() -> String {
    let leaf = |n: usize| {
        let next = (n + 1) % 270;
        format!("state S{n} {{ on Next if ready => S{next} do step; }}\n")
    };
    let group = |n: usize| {
        let leaves: String = (n * 9..n * 9 + 9).map(leaf).collect();
        format!(
            "state G{n} {{ enter do arrive; on Skip => G{}; {leaves} }}\n",
            (n + 1) % 30
        )
    };
    format!(
        "pub machine Large {{ {} }}",
        (0..30).map(group).collect::<String>()
    )
}

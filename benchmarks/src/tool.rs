//! Runs another program in the benchmarks' folder.

use std::process::Command;

/// What it printed. It must succeed.
pub fn output(program: &str, args: &[&str]) -> String {
    try_output(program, args).unwrap_or_else(|error| panic!("{program}: {error}"))
}

pub fn try_output(program: &str, args: &[&str]) -> Result<String, String> {
    let output = Command::new(program)
        .args(args)
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .output()
        .map_err(|error| error.to_string())?;
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    match output.status.success() {
        true => Ok(text(&output.stdout)),
        false => Err(text(&output.stderr)),
    }
}

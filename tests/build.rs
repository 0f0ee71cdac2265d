#[path = "checker/generated/charts.rs"]
mod charts;

use std::path::PathBuf;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let out = PathBuf::from(std::env::var("OUT_DIR")?);
    let machines = (0..charts::COUNT).map(|seed| {
        let machine =
            charts::chart(seed).replace("machine M", "#[allow(statechart::all)] pub machine M");
        format!("mod seed_{seed} {{ use super::*; statechart! {{ {machine} }} drive!(); }}\n")
    });
    let drivers: String = (0..charts::COUNT)
        .map(|seed| format!("seed_{seed}::drive, "))
        .collect();
    let index =
        machines.collect::<String>() + &format!("const DRIVERS: &[fn(&mut World)] = &[{drivers}];");
    std::fs::write(out.join("random_machines.rs"), index)?;
    let ring: String = (0..300)
        .map(|n| {
            format!(
                "state S{n} {{ on Next => S{}; on Half if {{ {} }} => S{}; }}",
                (n + 1) % 300,
                n % 2 == 0,
                n / 2
            )
        })
        .collect();
    std::fs::write(
        out.join("ring.rs"),
        format!("statechart! {{ #[allow(statechart::all)] machine Ring {{ {ring} }} }}"),
    )?;
    Ok(statechart_dsl::compile("charts")?)
}

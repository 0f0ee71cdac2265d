#[path = "checker/generated/charts.rs"]
mod charts;
#[path = "saves/charts.rs"]
mod edited;
#[path = "saves/families/charts.rs"]
mod families;
#[path = "src/upgrades.rs"]
mod upgrades;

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
    std::fs::write(out.join("edited_machines.rs"), edited_machines())?;
    std::fs::write(out.join("upgraded_machines.rs"), upgraded_machines())?;
    std::fs::write(out.join("families.rs"), families())?;
    for (file, chart) in [
        ("ring.rs", ring()),
        ("tower.rs", tower()),
        ("inbox.rs", inbox()),
    ] {
        let text = format!("statechart! {{ #[allow(statechart::all)] {chart} }}");
        std::fs::write(out.join(file), text)?;
    }
    Ok(statechart_dsl::compile("charts")?)
}

fn edited_machines() -> String {
    let (mut modules, mut index) = (String::new(), String::new());
    for seed in 0..edited::COUNT {
        for (age, chart) in ["old", "new"].iter().zip(edited::versions(seed)) {
            let time = if chart.has_clock {
                "ticks"
            } else {
                "durations"
            };
            let text = chart.text();
            modules += &format!(
                "mod {age}_{seed} {{ use super::{{*, {time}::*}}; {text} version!(); }}\n"
            );
        }
        index += &format!("[old_{seed}::VERSION, new_{seed}::VERSION], ");
    }
    format!("{modules} const VERSIONS: &[[Version; 2]] = &[{index}];")
}

fn families() -> String {
    let (mut modules, mut index) = (String::new(), String::new());
    for seed in 0..families::COUNT {
        let text = families::family(seed);
        modules +=
            &format!("mod seed_{seed} {{ use super::*; statechart! {{ {text} }} family!(); }}\n");
        index += &format!("seed_{seed}::run, ");
    }
    format!("{modules} const FAMILIES: &[fn(u32, &[Step]) -> End] = &[{index}];")
}

/// A macro, so that only the test that needs these machines compiles them.
fn upgraded_machines() -> String {
    let pairs = (0..upgrades::COUNT).map(|seed| {
        let [old, new] = upgrades::pair(seed);
        format!("[$version!({old}), $version!({new})],\n")
    });
    format!(
        "/// An array with each of [`upgrades`]' pairs, each chart given to the macro `version`.
        #[macro_export] macro_rules! upgraded_machines {{ ($version:ident) => {{ [{}] }} }}",
        pairs.collect::<String>()
    )
}

fn ring() -> String {
    let state = |n: usize| {
        let (next, is_even, half) = ((n + 1) % 300, n.is_multiple_of(2), n / 2);
        format!("state S{n} {{ on Next => S{next}; on Half if {{ {is_even} }} => S{half}; }}")
    };
    format!(
        "machine Ring {{ {} }}",
        (0..300).map(state).collect::<String>()
    )
}

/// Four levels of five states. Each leaf goes to the next on an event and with an action of its own,
/// so that a row of the table is too wide for 32 bits.
fn tower() -> String {
    let level = |inside: &dyn Fn(usize) -> String, letter: char| -> String {
        (0..5)
            .map(|n| format!("state {letter}{n} {{ {} }}", inside(n)))
            .collect()
    };
    let leaf = |n: usize| {
        let [a, b, c, d] = [125, 25, 5, 1].map(|unit| (n + 1) / unit % 5);
        format!("on E{n} => A{a}.B{b}.C{c}.D{d} do left({n});")
    };
    let rooms = |first: usize| level(&|d| leaf(first + d), 'D');
    let floors = |first: usize| level(&|c| rooms(first + 5 * c), 'C');
    let wings = |first: usize| level(&|b| floors(first + 25 * b), 'B');
    let states = level(&|a| wings(125 * a), 'A');
    format!("machine Tower {{ action left(leaf: usize); on Home => A0; {states} }}")
}

/// Its guards read a payload that cannot be copied, and its actions then take it.
fn inbox() -> String {
    let shelves: String = (0..256).map(|n| format!("state Shelf{n}; ")).collect();
    format!(
        "machine Inbox {{
            events {{ Letter(String) }}
            state Open {{ on Letter(text) if {{ text.len() > 3 }} do keep(text); }}
            on Letter(text) if {{ text.is_empty() }} => Shelf0 do keep(text);
            {shelves}
        }}"
    )
}

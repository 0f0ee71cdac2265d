//! Takes coverage, and gives lcov's text: a state is a function, and a transition is a branch.

use super::{Coverage, Part};
use std::collections::BTreeMap;
use std::fmt::Write;

#[derive(Default)]
struct File<'a> {
    states: Vec<(&'a str, &'a Part)>,
    transitions: Vec<&'a Part>,
}

pub fn text(machines: &[Coverage]) -> String {
    let mut files = BTreeMap::<&str, File>::new();
    for coverage in machines {
        for part in &coverage.states {
            files
                .entry(&part.file)
                .or_default()
                .states
                .push((&coverage.machine, part));
        }
        for part in &coverage.transitions {
            files.entry(&part.file).or_default().transitions.push(part);
        }
    }
    files
        .iter()
        .map(|(path, file)| record(path, file))
        .collect()
}

fn record(
    path: &str,
    File {
        states,
        transitions,
    }: &File,
) -> String {
    let mut text = format!("TN:\nSF:{path}\n");
    let name = |machine, part: &Part| {
        format!(
            "{machine}::{}",
            part.name
                .replace(|letter: char| letter.is_control() || letter == ',', " ")
        )
    };
    for (machine, part) in states {
        let _ = writeln!(text, "FN:{},{}", part.line, name(machine, part));
    }
    for (machine, part) in states {
        let _ = writeln!(text, "FNDA:{},{}", part.count, name(machine, part));
    }
    text += &totals("FN", states.iter().map(|(_, part)| part.count));

    let mut branches = BTreeMap::new();
    for Part { line, count, .. } in transitions {
        let nth = branches
            .entry(line)
            .and_modify(|count| *count += 1)
            .or_insert(0);
        let _ = writeln!(text, "BRDA:{line},0,{nth},{count}");
    }
    text += &totals("BR", transitions.iter().map(|part| part.count));

    // A line of states has run as often as the rarest, so that whatever is missed shows.
    let mut lines = counts_by_line(states.iter().map(|&(_, part)| part), u64::min);
    // genhtml demands that a line with branches has run exactly if one of them was taken.
    lines.extend(counts_by_line(transitions.iter().copied(), u64::max));
    for (line, count) in &lines {
        let _ = writeln!(text, "DA:{line},{count}");
    }
    text + &totals("L", lines.values().copied()) + "end_of_record\n"
}

fn counts_by_line<'a>(
    parts: impl Iterator<Item = &'a Part>,
    pick: fn(u64, u64) -> u64,
) -> BTreeMap<usize, u64> {
    let mut lines = BTreeMap::new();
    for part in parts {
        let count = lines.entry(part.line).or_insert(part.count);
        *count = pick(*count, part.count);
    }
    lines
}

/// How many were found, and how many hit.
fn totals(prefix: &str, counts: impl ExactSizeIterator<Item = u64>) -> String {
    let (found, hit) = (counts.len(), counts.filter(|&count| count > 0).count());
    format!("{prefix}F:{found}\n{prefix}H:{hit}\n")
}

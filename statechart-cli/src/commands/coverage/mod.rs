//! `statechart coverage`: what no trace took, of all that a run can.

mod lcov;

use crate::io::failure::Failure;
use crate::io::input::Input;
use crate::io::{output, traces};
use crate::trace::Tally;
use serde::Serialize;
use statechart_dsl::__private::check::{self, Answer, Guide, Script};
use statechart_dsl::__private::passes::{Goal, Machine};
use statechart_dsl::__private::source::{Sources, Span};
use std::fmt::Write;
use std::path::PathBuf;

/// List the states and transitions that no trace took, each with a script that would
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// Traces of a machine with `#[statechart(trace)]`; `-` is standard input
    #[arg(required = true, value_name = "TRACE", value_hint = clap::ValueHint::FilePath)]
    traces: Vec<PathBuf>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// Also write the counts in lcov's format
    #[arg(long, value_name = "OUT")]
    lcov: Option<PathBuf>,
    /// Exit with 1 if less than this share of the states and transitions is covered
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    fail_under: Option<f64>,
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches('%').parse().ok();
    let number = number.filter(|percent| (0.0..=100.0).contains(percent));
    number.ok_or("write a number from 0 to 100, such as 87.5")
}

#[derive(Serialize)]
struct Report {
    covered: usize,
    live: usize,
    percent: f64,
    machines: Vec<Coverage>,
}

#[derive(Serialize)]
struct Coverage {
    machine: String,
    steps: u64,
    states: Vec<Part>,
    transitions: Vec<Part>,
    /// Not counted, since the checker's budget ran out before they were known to be live.
    not_proven: Vec<String>,
}

/// A state or a transition that some run can take.
#[derive(Serialize)]
struct Part {
    name: String,
    file: String,
    line: usize,
    column: usize,
    count: u64,
    /// Only if the count is zero and one was found.
    script: Option<Vec<String>>,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let compilation = args.input.load(&Goal::Plan)?;
    let (machines, sources) = (&compilation.machines, &compilation.syntax.sources);
    if machines.is_empty() {
        return Err(args.input.usage(&compilation, "has no machine"));
    }
    let tallies = traces::tally(machines, &args.traces, args.lcov.as_deref())?;
    let machines = machines.iter().zip(&tallies);
    let machines: Vec<_> = machines
        .map(|(machine, tally)| measure(machine, tally, sources))
        .collect();
    let parts = || {
        machines
            .iter()
            .flat_map(|machine| machine.states.iter().chain(&machine.transitions))
    };
    let (covered, live) = (
        parts().filter(|part| part.count > 0).count(),
        parts().count(),
    );
    let percent = (100 * covered) as f64 / live.max(1) as f64;
    let report = Report {
        covered,
        live,
        percent,
        machines,
    };

    if let Some(path) = &args.lcov {
        output::write(sources, Some(path), lcov::text(&report.machines).as_bytes())?;
    }
    let printed = match &args.lcov {
        Some(path) if traces::is_stdin(path) => Ok(()),
        _ if args.json => output::print(
            (serde_json::to_string(&report).expect("it is plain data") + "\n").as_bytes(),
        ),
        _ => output::print(text(&report).as_bytes()),
    };
    if let Some(least) = args.fail_under.filter(|&least| percent < least) {
        output::to_stderr(&format!(
            "error: {}% is covered, which is under {least}%\n",
            shown(percent)
        ));
        return Err(Failure::Reported);
    }
    printed
}

fn measure(Machine { chart, plan, .. }: &Machine, tally: &Tally, sources: &Sources) -> Coverage {
    let mut guide = Guide::new(chart, plan);
    let (reachability, entries) = (guide.reachability(), tally.states());
    let mut not_proven = Vec::new();
    let mut part =
        |name: String, span: Span, answer, count, way: &mut dyn FnMut() -> Option<Script>| {
            match (answer, count) {
                (Answer::No, _) => return None,
                (Answer::Open, 0) => {
                    not_proven.push(name);
                    return None;
                }
                (Answer::Yes | Answer::Open, _) => {}
            }
            let (script, (line, column)) =
                ((count == 0).then(way).flatten(), sources.position(span));
            Some(Part {
                name,
                file: sources[span.file].path.display().to_string(),
                line,
                column,
                count,
                script,
            })
        };
    let states = chart.named_states().filter_map(|id| {
        let (state, at) = (&chart[id], id.index());
        part(
            state.label.clone(),
            state.name.span,
            reachability.states[at],
            entries[at],
            &mut || guide.to_state(id),
        )
    });
    let states = states.collect();
    let mut written: Vec<_> = chart.transition_ids().collect();
    written.sort_by_key(|&id| chart[id].span);
    let transitions = written.into_iter().filter_map(|id| {
        let (transition, at) = (&chart[id], id.index());
        let name = format!(
            "{}: {}",
            chart[transition.source].label,
            check::spell(chart, id)
        );
        part(
            name,
            transition.span,
            reachability.transitions[at],
            tally.transitions[at],
            &mut || guide.to_transition(id),
        )
    });
    let transitions = transitions.collect();
    Coverage {
        machine: chart.name.text.clone(),
        steps: tally.steps,
        states,
        transitions,
        not_proven,
    }
}

/// Rounded down, so that only everything is 100.
fn shown(percent: f64) -> f64 {
    (percent * 10.0).floor() / 10.0
}

fn text(report: &Report) -> String {
    let mut text = String::new();
    let printable = |name: &str| name.replace(char::is_control, " ");
    let share = |parts: &[Part]| {
        format!(
            "{} of {}",
            parts.iter().filter(|part| part.count > 0).count(),
            parts.len()
        )
    };
    for coverage in &report.machines {
        for (verb, parts) in [
            ("entered", &coverage.states),
            ("taken", &coverage.transitions),
        ] {
            for part in parts.iter().filter(|part| part.count == 0) {
                let Part {
                    name,
                    file,
                    line,
                    column,
                    ..
                } = part;
                let _ = writeln!(
                    text,
                    "never {verb}: {}  ({file}:{line}:{column})",
                    printable(name)
                );
                let note = match &part.script {
                    None => Some("# no script was found".to_owned()),
                    Some(lines) => lines.is_empty().then(|| "# the start does".to_owned()),
                };
                for line in note.iter().chain(part.script.iter().flatten()) {
                    let _ = writeln!(text, "    {line}");
                }
                text.push('\n');
            }
        }
        for name in &coverage.not_proven {
            let _ = writeln!(
                text,
                "not counted, since the checker ran out of budget: {}",
                printable(name)
            );
        }
    }
    for Coverage {
        machine,
        steps,
        states,
        transitions,
        ..
    } in &report.machines
    {
        let (states, transitions) = (share(states), share(transitions));
        let _ = writeln!(
            text,
            "{machine}: {states} states and {transitions} transitions, in {steps} steps"
        );
    }
    text + &format!("{}% covered\n", shown(report.percent))
}

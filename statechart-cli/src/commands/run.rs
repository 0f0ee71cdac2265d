//! `statechart run`: interprets a chart, a line of script at a time.

use crate::io::failure::Failure;
use crate::io::input::Input;
use crate::io::output;
use crate::io::script::Script;
use statechart_dsl::__private::chart::{Chart, Var};
use statechart_dsl::__private::interpret::{
    Asked, Command, Report, ScriptError, Session, SettingId,
};
use statechart_dsl::__private::passes::{Goal, Machine};
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

const HELP: &str = "\
start in A & B            before any other step, start in these states; restore in skips their enter actions
send NAME, or just NAME   send an event; a payload may follow, as in Press(Key::Enter)
advance 7s                move time on; under a clock, also advance 150 ticks
poll                      look at the eventless transitions
NAME                      call a hook or view
set NAME VALUE            a guard (true, false), a computed time (3s, never) or a fallible action (fail, ok)
                          or what Rust gives to a var (2, true) or to a match (Ok(_))
set NAME A then B         answers that are given in turn; the last one stays
start over                start again, under the settings so far
Ctrl-D                    leave
";

/// Run a chart on a script from standard input, or at a prompt
#[derive(clap::Args)]
#[command(after_help = format!("A script has one step a line, and `#` starts a comment:\n{HELP}"))]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// Print a line of JSON for the start and for each step
    #[arg(long)]
    json: bool,
}

#[derive(serde::Serialize)]
struct Line<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    outcome: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a str>,
    actions: &'a [String],
    active: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    vars: Option<BTreeMap<&'a str, serde_json::Value>>,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let compilation = args.input.load(&Goal::Plan)?;
    let Machine { chart, plan, .. } = args.input.only_machine(&compilation)?;
    let (mut session, start) = Session::start(chart, plan);
    let vocabulary = session.vocabulary.clone();
    let script = Script::from_stdin();
    let is_prompt = script.is_typed;
    if is_prompt {
        output::to_stderr(HELP);
    }
    let vars = session.vars(chart, plan);
    let show_start = |start: Option<Report>| {
        start.map_or(Ok(()), |start| {
            show(chart, None, &start, &vars, args.json).map(|()| warn("at the start", &start))
        })
    };
    // A script's first step may take the place of the start, so the start waits for it.
    let mut start = Some(start);
    if is_prompt {
        show_start(start.take())?;
    }
    let mut told = BTreeSet::new();
    if is_prompt {
        tell_of_waits("at the start", chart, &session, &mut told);
    }

    for next in script {
        let (number, line) = next?;
        let place = format!("line {number} of the script");
        let step = line.and_then(|line| {
            let Some(command) = vocabulary.read(chart, &line)? else {
                return Ok(None);
            };
            let report = session.run(chart, plan, &command)?;
            Ok(report.map(|report| (line, command, report)))
        });
        match &step {
            Ok(None) => {}
            Ok(Some((_, command, _))) if command.is_start() => start = None,
            _ => show_start(start.take())?,
        }
        match step {
            Ok(Some((line, command, report))) => {
                let line = (!command.is_start()).then(|| line.trim());
                show(chart, line, &report, &session.vars(chart, plan), args.json)?;
                warn(&place, &report);
                // A script may be about to set it, so only time that passes in vain counts.
                if is_prompt || matches!(command, Command::Advance(_)) {
                    tell_of_waits(&place, chart, &session, &mut told);
                }
            }
            Ok(None) => {}
            Err(ScriptError { message, help }) if is_prompt => {
                output::to_stderr(&format!("error: {message}\n help: {help}\n"))
            }
            Err(ScriptError { message, help }) => {
                output::to_stderr(&format!("error: {place}: {message}\n help: {help}\n"));
                return Err(Failure::Reported);
            }
        }
    }
    Ok(show_start(start)?)
}

fn warn(place: &str, report: &Report) {
    for warning in &report.warnings {
        output::to_stderr(&format!("warning: {place}: {warning}\n"));
    }
}

/// Once for each computed time, since a timer without one looks as if it were broken.
fn tell_of_waits(place: &str, chart: &Chart, session: &Session, told: &mut BTreeSet<SettingId>) {
    for waiting in session
        .machine
        .timers()
        .filter(|timer| timer.left.is_none())
    {
        let timer = &chart[waiting.timer];
        if let Some(time) = timer.trigger.time()
            && let Some(id) = session.vocabulary.id(chart, Asked::Time(time))
            && told.insert(id)
        {
            let (trigger, state) = (&timer.written.trigger, &chart[timer.source].label);
            let name = session.vocabulary.short_name(id);
            output::to_stderr(&format!(
                "note: {place}: `{trigger}` in `{state}` waits for its time, as in `set {name} 1s`\n"
            ));
        }
    }
}

/// `step` is `None` for the start.
fn show(
    chart: &Chart,
    step: Option<&str>,
    report: &Report,
    vars: &[(&Var, String)],
    json: bool,
) -> io::Result<()> {
    // A number or a `bool` is spelt as JSON spells it, and a stopwatch is no var.
    let plain = vars
        .iter()
        .filter_map(|(var, value)| Some((&*var.label, var.range().and(value.parse().ok())?)));
    let line = Line {
        vars: chart
            .vars
            .iter()
            .any(|var| var.range().is_some())
            .then(|| plain.collect()),
        outcome: step.map(|_| report.outcome()),
        error: report.culprit(chart),
        actions: &report.actions,
        active: report
            .active
            .iter()
            .map(|&state| chart[state].label.as_str())
            .collect(),
    };
    let mut stdout = io::stdout().lock();
    if json {
        return writeln!(stdout, "{}", serde_json::to_string(&line)?);
    }
    let outcome = if step.is_none() && matches!(report.outcome(), "handled" | "ignored") {
        "started"
    } else {
        report.outcome()
    };
    let culprit = line
        .error
        .map(|name| format!(" ({name})"))
        .unwrap_or_default();
    writeln!(stdout, "{}: {outcome}{culprit}", step.unwrap_or("start"))?;
    if !line.actions.is_empty() {
        writeln!(stdout, "  actions: {}", line.actions.join(", "))?;
    }
    writeln!(stdout, "  active: {}", line.active.join(", "))?;
    let vars: Vec<_> = vars
        .iter()
        .map(|(var, value)| format!("{} = {value}", var.label))
        .collect();
    if !vars.is_empty() {
        writeln!(stdout, "  vars: {}", vars.join(", "))?;
    }
    Ok(())
}

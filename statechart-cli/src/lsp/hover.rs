//! Takes a cursor, and gives a state's ways in and out, or what uses an event, a var or a timer.

use super::names::{Cursor, Thing};
use super::workspace::Workspace;
use lsp_types::{Hover, HoverContents, MarkupContent, MarkupKind, TextDocumentPositionParams};
use statechart_dsl::__private::chart::{
    Action, ActionKind, Chart, ConstantValue, EventId, Signal, StateId, Symbol, TransitionId,
};
use statechart_dsl::__private::check::{self, Passage};
use statechart_dsl::__private::finding::Code;
use statechart_dsl::__private::interpret::format_time;
use statechart_dsl::__private::plan;

/// A name in a fragment means one thing for each `include`, and each takes a search.
const MOST_MEANINGS: usize = 4;

pub fn hover(workspace: &Workspace, at: &TextDocumentPositionParams) -> Option<Hover> {
    let cursor = Cursor::new(workspace, at)?;
    let things = cursor.things();
    let mut pages: Vec<_> = things.iter().filter_map(page).take(MOST_MEANINGS).collect();
    if pages.is_empty() {
        return None;
    }
    if things.len() > MOST_MEANINGS {
        pages.push(format!(
            "and {} more, at other `include`s",
            things.len() - MOST_MEANINGS
        ));
    }
    // Plain text, so that nothing in a doc comment is taken for markup.
    let content = MarkupContent {
        kind: MarkupKind::PlainText,
        value: pages.join("\n\n"),
    };
    Some(Hover {
        contents: HoverContents::Markup(content),
        range: cursor.range(),
    })
}

fn page(thing: &Thing) -> Option<String> {
    let is_whole = thing
        .unit
        .findings
        .iter()
        .all(|finding| finding.code != Code::Invalid);
    let (title, docs, sections) = match thing.symbol? {
        (chart, Symbol::Event(event)) => (
            format!(
                "{}event {}",
                if chart[event].is_internal {
                    "internal "
                } else {
                    ""
                },
                chart[event].name.text
            ),
            &chart[event].docs,
            uses(chart, event),
        ),
        (chart, Symbol::Var(id)) => {
            let var = &chart[id];
            let assigns =
                |action: &Action| matches!(action.kind, ActionKind::Assign(own, _) if own == id);
            let changes = var
                .range()
                .map(|_| section("Assigned by", doers(chart, assigns)));
            (
                format!("{}: {}", chart[var.state].label, var.text),
                &var.docs,
                Vec::from_iter(changes),
            )
        }
        (chart, Symbol::Constant(id)) => {
            let constant = &chart[id];
            let value = match constant.value {
                ConstantValue::Time(time) => format!(" = {}", format_time(chart, time)),
                ConstantValue::Number(number, ty) => format!(": {ty} = {number}"),
            };
            (
                format!("const {}{value}", constant.name.text),
                &constant.docs,
                Vec::new(),
            )
        }
        (chart, Symbol::Timer(id)) => {
            let moves = |action: &Action| matches!(action.kind, ActionKind::Restart(own) | ActionKind::Stop(own) if own == id);
            (
                line(chart, id),
                &chart[id].docs,
                vec![section("Restarted or stopped by", doers(chart, moves))],
            )
        }
        (chart, Symbol::Parameter(copy, index)) => {
            let (name, argument) = &chart[copy].params[index];
            return Some(format!(
                "{} = {argument}, in {}",
                name.text, chart[chart[copy].state].label
            ));
        }
        (chart, Symbol::State(StateId::ROOT)) => (
            format!("machine {}", chart.name.text),
            &chart.docs,
            Vec::new(),
        ),
        (chart, Symbol::State(state)) => {
            let mut path: Vec<_> = chart
                .lineage(state)
                .map(|id| &*chart[id].name.text)
                .collect();
            path.reverse();
            let proved = is_whole.then(|| ways(chart, state)).flatten();
            (
                path.join("."),
                &chart[state].docs,
                proved.unwrap_or_else(|| ways_as_written(chart, state)),
            )
        }
    };
    let docs = docs.iter().map(|line| line.trim().to_owned());
    let head: Vec<_> = [title].into_iter().chain(docs).collect();
    Some([vec![head.join("\n")], sections].concat().join("\n\n"))
}

fn section(title: &str, lines: impl Iterator<Item = String>) -> String {
    let lines: Vec<_> = lines.collect();
    let body = if lines.is_empty() {
        "none".to_owned()
    } else {
        lines.join("\n  ")
    };
    format!("{title}\n  {body}")
}

fn line(chart: &Chart, id: TransitionId) -> String {
    format!(
        "{}: {}",
        chart[chart[id].source].label,
        check::spell(chart, id)
    )
}

/// Each such action, with the transition or the state that it is written in.
fn doers(chart: &Chart, is_wanted: impl Fn(&Action) -> bool) -> impl Iterator<Item = String> {
    let mut lines = Vec::new();
    for state in &chart.states {
        let own = state.action_lists().map(|list| (state.label.clone(), list));
        let taken = state
            .transitions
            .iter()
            .map(|&id| (line(chart, id), &chart[id].actions));
        for (place, list) in own.chain(taken) {
            let wanted = list.iter().filter(|action| is_wanted(action));
            lines.extend(wanted.map(|action| format!("{place} do {}", action.text)));
        }
    }
    lines.into_iter()
}

/// Those that some run takes, if the checker can tell quickly.
fn ways(chart: &Chart, state: StateId) -> Option<Vec<String>> {
    let (plan, faults) = plan::build(chart);
    if !faults.is_empty() || chart.is_history(state) {
        return None;
    }
    let explanation = Some(check::explain_at_a_glance(chart, &plan, state))
        .filter(|explanation| explanation.is_complete)?;
    let lines = |passages: [Passage; 2]| {
        let ways = explanation
            .ways
            .iter()
            .filter(move |way| passages.contains(&way.passage));
        ways.map(|way| {
            let cause = way
                .by
                .map_or_else(|| "the machine starts".to_owned(), |id| line(chart, id));
            match way.passage {
                Passage::Resumes => cause + "  (resumes it)",
                Passage::Suspends => cause + "  (suspends it)",
                Passage::Enters | Passage::Exits => cause,
            }
        })
    };
    let mut sections = vec![
        section("Ways in", lines([Passage::Enters, Passage::Resumes])),
        section("Ways out", lines([Passage::Exits, Passage::Suspends])),
    ];
    if !explanation.dead.is_empty() {
        sections.push(section(
            "Never taken",
            explanation.dead.iter().map(|&id| line(chart, id)),
        ));
    }
    Some(sections)
}

fn ways_as_written(chart: &Chart, state: StateId) -> Vec<String> {
    let aims_here = |&id: &TransitionId| {
        chart[id]
            .effect
            .targets()
            .is_some_and(|targets| targets.states.contains(&state))
    };
    vec![
        section(
            "Written to it",
            chart
                .transition_ids()
                .filter(aims_here)
                .map(|id| line(chart, id)),
        ),
        section(
            "Written on it",
            chart[state].transitions.iter().map(|&id| line(chart, id)),
        ),
    ]
}

fn uses(chart: &Chart, event: EventId) -> Vec<String> {
    let takers = chart
        .transition_ids()
        .filter(|&id| chart[id].trigger.hears(Signal::Event(event)));
    vec![section("Taken by", takers.map(|id| line(chart, id)))]
}

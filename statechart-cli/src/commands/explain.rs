//! `statechart explain`: every way into and out of a state.

use crate::io::failure::Failure;
use crate::io::input::{self, Input};
use crate::io::output;
use statechart_dsl::__private::chart::{Chart, Effect, Signal, StateId, TransitionId};
use statechart_dsl::__private::check::{self, Answer, Explanation, Passage, Way};
use statechart_dsl::__private::passes::{Goal, Machine};
use statechart_dsl::__private::source::Sources;
use std::collections::HashSet;

/// List every way into and out of a state, and a shortest run that gets there
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// Its name, with its parents' if that is not enough: `Alarm.Off`
    state: String,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let compilation = args.input.load(&Goal::Plan)?;
    let Machine { chart, plan, .. } = args.input.only_machine(&compilation)?;
    let state = input::state(chart, &args.state)?;
    if let Some(parent) = chart[state].parent.filter(|_| chart.is_history(state)) {
        let (history, parent) = (&chart[state].label, &chart[parent].label);
        return Err(Failure::Usage(format!(
            "`{history}` is a history, which is never active; ask about a state in `{parent}`"
        )));
    }
    let page = Page {
        chart,
        sources: &compilation.syntax.sources,
        state,
    };
    let lines = page.lines(&check::explain(chart, plan, state));
    output::print((lines.join("\n") + "\n").as_bytes())
}

/// "`Source`: `on E => Target`  (file:line:column)", without the backticks.
pub fn transition(chart: &Chart, sources: &Sources, id: TransitionId) -> String {
    let (source, place) = (
        &chart[chart[id].source].label,
        sources.location(chart[id].span),
    );
    format!("{source}: {}  ({place})", check::spell(chart, id))
}

struct Page<'a> {
    chart: &'a Chart,
    sources: &'a Sources,
    state: StateId,
}

impl Page<'_> {
    fn lines(&self, explanation: &Explanation) -> Vec<String> {
        let chart = self.chart;
        let mut path: Vec<&str> = chart
            .lineage(self.state)
            .map(|state| &*chart[state].name.text)
            .collect();
        path.reverse();
        let mut lines = vec![format!(
            "{}  ({})",
            path.join("."),
            self.sources.location(chart[self.state].name.span)
        )];
        let mut section = |title: &str, body: Vec<String>| {
            if !body.is_empty() {
                lines.extend([String::new(), title.to_owned()]);
                lines.extend(body.iter().map(|line| format!("  {line}")));
            }
        };
        for (title, passages) in [
            ("Ways in", [Passage::Enters, Passage::Resumes]),
            ("Ways out", [Passage::Exits, Passage::Suspends]),
        ] {
            let ways = explanation
                .ways
                .iter()
                .filter(|way| passages.contains(&way.passage));
            let mut body: Vec<String> = ways.flat_map(|way| self.way(way)).collect();
            if !explanation.is_complete {
                body.push("perhaps more: the search ran out of budget".to_owned());
            } else if body.is_empty() {
                body.push("none".to_owned());
            }
            section(title, body);
        }
        let spelt = |&id: &TransitionId| transition(chart, self.sources, id);
        let own = chart[self.state].transitions.iter();
        let ways = explanation.ways.iter().filter_map(|way| way.by.as_ref());
        let listed: HashSet<_> = ways.chain(&explanation.dead).collect();
        let staying = own.filter(|id| !listed.contains(id));
        section("Taken without leaving it", staying.map(spelt).collect());
        section(
            "Hides",
            hidden(chart, self.state)
                .map(|transition| spelt(&transition))
                .collect(),
        );
        section(
            "Comes after",
            preceding(chart, self.state)
                .map(|transition| spelt(&transition))
                .collect(),
        );
        section("Never taken", explanation.dead.iter().map(spelt).collect());
        section("A shortest run that gets there", run_lines(explanation));
        lines
    }

    fn way(&self, way: &Way) -> [String; 2] {
        let chart = self.chart;
        let effects = way.effects.join(", ");
        let Some(id) = way.by else {
            return ["the machine starts".to_owned(), format!("    {effects}")];
        };
        let mut head = transition(chart, self.sources, id);
        let notes = self.notes(id, way.passage);
        if !notes.is_empty() {
            head += &format!("  [{}]", notes.join(", "));
        }
        let from: Vec<&str> = way.from.iter().map(|&leaf| &*chart[leaf].label).collect();
        [head, format!("    from {}: {effects}", from.join(" & "))]
    }

    /// What the transition's own text does not show.
    fn notes(&self, id: TransitionId, passage: Passage) -> Vec<&'static str> {
        let (chart, state, transition) = (self.chart, self.state, &self.chart[id]);
        let targets = transition
            .effect
            .targets()
            .map_or(&[][..], |targets| &targets.states);
        let restores = |&target: &StateId| {
            chart.is_history(target)
                && chart[target]
                    .parent
                    .is_some_and(|parent| parent != state && chart.holds(parent, state))
        };
        let is_aimed_at = targets.iter().any(|&target| chart.holds(state, target));
        let comes_in = passage == Passage::Enters && !is_aimed_at;
        let goes_out = matches!(passage, Passage::Exits | Passage::Suspends);
        let is_inherited = transition.source != state && chart.holds(transition.source, state);
        let notes = [
            (transition.trigger.time().is_some(), "timer"),
            (comes_in && targets.iter().any(restores), "by history"),
            (comes_in && !targets.iter().any(restores), "by default"),
            (goes_out && is_inherited, "inherited"),
            (passage == Passage::Resumes, "resumes it"),
            (passage == Passage::Suspends, "suspends it"),
            (
                passage == Passage::Exits && matches!(transition.effect, Effect::Reset { .. }),
                "empties the stack",
            ),
        ];
        notes
            .iter()
            .filter(|note| note.0)
            .map(|note| note.1)
            .collect()
    }
}

/// The ancestors' transitions on a signal that `state` takes or defers itself.
fn hidden(chart: &Chart, state: StateId) -> impl Iterator<Item = TransitionId> {
    inherited(chart, state).filter(move |&id| !chart[id].is_first && competes(chart, state, id))
}

/// Those that `first` keeps it from hiding.
fn preceding(chart: &Chart, state: StateId) -> impl Iterator<Item = TransitionId> {
    inherited(chart, state).filter(move |&id| chart[id].is_first && competes(chart, state, id))
}

fn inherited(chart: &Chart, state: StateId) -> impl Iterator<Item = TransitionId> {
    chart
        .ancestors(state)
        .flat_map(|ancestor| chart[ancestor].transitions.iter().copied())
}

fn competes(chart: &Chart, state: StateId, outer: TransitionId) -> bool {
    let (state, outer) = (&chart[state], &chart[outer].trigger);
    state
        .transitions
        .iter()
        .any(|&own| chart[own].trigger.overlaps(outer))
        || state
            .defers
            .iter()
            .any(|&(event, _)| outer.hears(Signal::Event(event)))
}

fn run_lines(explanation: &Explanation) -> Vec<String> {
    let note = match (&explanation.run, explanation.is_reachable) {
        (Some(script), _) if !script.is_empty() => return script.clone(),
        (Some(_), _) => "# the start does",
        (None, Answer::No) => "none: no run enters it",
        (None, Answer::Yes | Answer::Open) => "none was found before the budget ran out",
    };
    vec![note.to_owned()]
}

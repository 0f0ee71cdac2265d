//! Doc comments: the user's own, the tree of states, and where each state, event and function is used.

use crate::output::{Output, is_large};
use proc_macro2::TokenStream;
use quote::quote;
use statechart_chart::{
    Action, ActionKind, Calls, Chart, Guard, Init, Kind, State, StateId, Time, Transition, Trigger,
};
use std::rc::Rc;

/// Nobody reads further, and rustc pays for every line.
const LONGEST_LIST: usize = 200;

/// The user's lines, or else `fallback`.
pub fn docs(lines: &[String], fallback: &str) -> TokenStream {
    if lines.is_empty() {
        return doc(fallback);
    }
    let escaped = |letter: char| {
        if turns_text(letter) {
            format!("&#{};", u32::from(letter))
        } else {
            letter.to_string()
        }
    };
    let lines = lines
        .iter()
        .map(|line| line.chars().map(escaped).collect::<String>());
    quote!(#(#[doc = #lines])*)
}

/// rustc refuses a comment that could change the direction of the text around it.
fn turns_text(letter: char) -> bool {
    matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

pub fn doc(text: &str) -> TokenStream {
    let lines = text.split('\n').map(|line| {
        if line.is_empty() {
            String::new()
        } else {
            format!(" {line}")
        }
    });
    quote!(#(#[doc = #lines])*)
}

/// Inline code that nothing in `text` can break out of.
pub fn code(text: &str) -> String {
    let longest_run = text
        .split(|letter| letter != '`')
        .map(str::len)
        .max()
        .unwrap_or(0);
    let (fence, padding) = (
        "`".repeat(longest_run + 1),
        if longest_run > 0 { " " } else { "" },
    );
    let is_plain = |letter: char| !letter.is_control() && !turns_text(letter);
    let text: String = text
        .chars()
        .map(|letter| if is_plain(letter) { letter } else { ' ' })
        .collect();
    format!("{fence}{padding}{text}{padding}{fence}")
}

fn spelt(transition: &Transition) -> String {
    let actions: Vec<&str> = transition
        .actions
        .iter()
        .map(|action| &*action.text)
        .collect();
    let doing = if actions.is_empty() { "" } else { " do " };
    code(format!("{}{doing}{}", transition.written.line(), actions.join(", ")).trim_start())
}

/// Where each state, event and function is used: one line for each use, by their indices. A large chart has none.
pub struct Uses {
    pub states: Vec<Vec<String>>,
    pub events: Vec<Vec<String>>,
    pub functions: Vec<Vec<String>>,
}

impl Uses {
    pub fn of(chart: &Chart) -> Self {
        let mut uses = Self {
            states: vec![Vec::new(); chart.states.len()],
            events: vec![Vec::new(); chart.events.len()],
            functions: vec![Vec::new(); chart.functions.len()],
        };
        // The lists would be several times the size of the machine.
        if is_large(chart) {
            return uses;
        }
        for state in &chart.states {
            uses.add_state(state);
        }
        for task in &chart.tasks {
            let (state, event) = (
                code(&chart[task.state].label),
                code(&chart[task.event].label),
            );
            uses.functions[task.call.function.index()]
                .push(format!("Runs while {state} is active, and gives {event}"));
            uses.events[task.event.index()].push(format!(
                "Given by the task {} in {state}",
                code(&task.call.text)
            ));
        }
        for transition in &chart.transitions {
            uses.add_transition(chart, transition);
        }
        for transition in &chart.transitions {
            uses.states[transition.source.index()].push(format!("Its own {}", spelt(transition)));
        }
        uses
    }

    fn add_state(&mut self, state: &State) {
        let label = code(&state.label);
        let moments = [
            ("enter", &state.enter),
            ("exit", &state.exit),
            ("suspend", &state.suspend),
            ("resume", &state.resume),
        ];
        let lists = (moments
            .into_iter()
            .flat_map(|(word, lists)| lists.iter().map(move |list| (word, list))))
        .chain(state.during.iter().map(|(_, list)| ("during", list)))
        .chain(
            state
                .initial
                .iter()
                .map(|initial| ("initial", &initial.actions)),
        );
        for (word, list) in lists {
            self.add_actions(list, &format!("`{word}` in {label}"));
        }
        self.add_actions(state.subject.as_slice(), &format!("the choice {label}"));
        for datum in &state.data {
            if let Init::Call(call) = &datum.init {
                self.functions[call.function.index()]
                    .push(format!("Makes {} in {label}", code(&datum.name.text)));
            }
        }
        for (event, _) in &state.defers {
            self.events[event.index()].push(format!("Deferred in {label}"));
        }
    }

    fn add_transition(&mut self, chart: &Chart, transition: &Transition) {
        let place = format!(
            "{} in {}",
            spelt(transition),
            code(&chart[transition.source].label)
        );
        for &target in transition
            .effect
            .targets()
            .iter()
            .flat_map(|targets| &targets.states)
        {
            self.states[chart.extent(target).index()].push(format!("Entered by {place}"));
        }
        if let Trigger::On(alternatives) = &transition.trigger {
            for event in alternatives.iter().filter_map(|one| one.signal.event()) {
                self.events[event.index()].push(format!("Taken by {place}"));
            }
        }
        for call in transition.trigger.time().into_iter().flat_map(Time::calls) {
            self.functions[call.function.index()].push(format!("Gives the time of {place}"));
        }
        for call in transition.guard.iter().flat_map(Guard::calls) {
            self.functions[call.function.index()]
                .push(format!("Asked, any number of times, by {place}"));
        }
        let handed = transition
            .effect
            .targets()
            .into_iter()
            .flat_map(|targets| &targets.handed);
        for call in handed.flat_map(|(_, values)| values.calls()) {
            self.functions[call.function.index()].push(format!("Called by {place}"));
        }
        self.add_actions(&transition.actions, &place);
    }

    fn add_actions(&mut self, actions: &[Rc<Action>], place: &str) {
        for action in actions {
            for call in action.calls() {
                self.functions[call.function.index()].push(format!("Called by {place}"));
            }
            if let ActionKind::Raise(event, _) = action.kind {
                self.events[event.index()].push(format!("Raised by {place}"));
            }
        }
    }
}

/// Writes the doc comments that list things.
pub struct Docs<'a> {
    chart: &'a Chart,
    output: &'a Output,
    pub uses: Uses,
}

impl<'a> Docs<'a> {
    pub fn new(chart: &'a Chart, output: &'a Output) -> Self {
        Self {
            chart,
            output,
            uses: Uses::of(chart),
        }
    }

    /// The user's docs, or else `fallback`, and then a list of uses.
    pub fn docs_with_uses(&self, lines: &[String], uses: &[String], fallback: &str) -> TokenStream {
        let own = docs(lines, fallback);
        let mut items: Vec<String> = uses
            .iter()
            .take(LONGEST_LIST)
            .map(|line| format!("- {line}"))
            .collect();
        items.dedup();
        items.extend(
            uses.get(LONGEST_LIST..)
                .filter(|rest| !rest.is_empty())
                .map(|rest| format!("- And {} more", rest.len())),
        );
        if items.is_empty() {
            return own;
        }
        let list = self.paragraph(&items);
        quote!(#own #list)
    }

    /// More lines of docs, after a blank one. In a macro they are one attribute, since rustc pays for each.
    fn paragraph(&self, lines: &[String]) -> TokenStream {
        if self.output.is_file {
            return doc(&format!("\n{}", lines.join("\n")));
        }
        let text = format!(" {}\n", lines.join("\n "));
        quote!(#[doc = ""] #[doc = #text])
    }

    /// The states, each indented under its parent.
    pub fn tree_of_states(&self) -> TokenStream {
        let chart = self.chart;
        let line = |state: StateId| {
            let kind = match chart[state].kind {
                Kind::Plain => "state",
                Kind::Parallel => "parallel",
                Kind::Stack => "stack",
                Kind::Final => "final",
                Kind::Choice => "choice",
                Kind::History { deep: false } => "history",
                Kind::History { deep: true } => "deep history",
            };
            let indent = "    ".repeat(chart.ancestors(state).count() - 1);
            format!("{indent}{kind} {}", chart[state].name.text)
        };
        let mut lines = vec!["```text".to_owned()];
        lines.extend(chart.state_ids().skip(1).take(LONGEST_LIST).map(line));
        let left_out = (chart.states.len() - 1).saturating_sub(LONGEST_LIST);
        lines.extend((left_out > 0).then(|| format!("and {left_out} more")));
        lines.push("```".to_owned());
        self.paragraph(&lines)
    }
}

pub fn errors_doc(of_actions: bool, of_queue: bool) -> Option<TokenStream> {
    let causes = [
        (of_actions, "An action failed, and no state took the error."),
        (
            of_queue,
            "An event was to be deferred, but the queue was full.",
        ),
    ];
    let causes: Vec<&str> = causes
        .into_iter()
        .filter_map(|(applies, cause)| applies.then_some(cause))
        .collect();
    (!causes.is_empty()).then(|| doc(&format!("\n# Errors\n{}", causes.join(" Or: "))))
}

//! Reads tasks, and checks that their events can carry their results.

use super::Resolver;
use super::actions::Suffixes;
use super::values::{Place, Scope};
use statechart_chart::{Kind, StateId, Task};
use statechart_source::finding::Finding;
use statechart_syntax::Run;
use statechart_syntax::tree::Item;

impl Resolver<'_> {
    pub(super) fn task(
        &mut self,
        state: StateId,
        item: &Item,
        name: usize,
        args: Option<Run>,
        token: usize,
    ) {
        let event = self.plain_event(token, "a task's event");
        let fields = event.iter().flat_map(|&event| &self.chart[event].fields);
        let output: syn::Type = match &Vec::from_iter(fields.map(|field| &field.ty))[..] {
            [only] => (*only).clone(),
            several => syn::parse_quote!((#(#several),*)),
        };
        let borrows = self.borrows(&output);
        let call = self.call(
            name,
            args,
            Suffixes::default(),
            Some(output),
            &Scope::new(state, Place::Task),
        );
        let (Some(call), Some(event)) = (call, event) else {
            return;
        };
        let word = self.tokens.word(token);
        let kind = self.chart[state].kind;
        match kind {
            Kind::Choice => {}
            Kind::Final if self.chart[state].parent == Some(StateId::ROOT) => {
                self.error(
                    item.run,
                    "the machine has ended here, so this task would never start",
                    "make it a `state`, and go on to a `final` on the task's event",
                );
            }
            _ if self.chart[event].is_internal => {
                self.error(
                    Run::single(token),
                    format!("`{word}` is internal, but a task's result is sent from outside"),
                    "move it to `events`",
                );
            }
            _ if borrows => self.error(
                Run::single(token),
                format!("`{word}` borrows its payload, so a task cannot give it"),
                "make the event own its payload",
            ),
            _ if self.can_make(event, token) => {
                let span = self.span(item.run);
                self.chart.tasks.push(Task {
                    state,
                    call,
                    event,
                    span,
                });
            }
            _ => {}
        }
    }

    pub(super) fn check_tasks(&mut self) {
        let chart = &self.chart;
        let defers = chart.states.iter().flat_map(|state| &state.defers);
        let findings = defers.filter_map(|&(event, span)| {
            let task = chart.tasks.iter().find(|task| task.event == event)?;
            let message = format!("`{}` is the result of a task, so it cannot be deferred", chart[event].name.text);
            let help = "it would arrive after its state was left; take it there, and keep what it carries in data";
            Some(Finding::invalid(span, message).label(task.span, "the task").help(help))
        });
        for finding in Vec::from_iter(findings) {
            self.report(finding);
        }
    }
}

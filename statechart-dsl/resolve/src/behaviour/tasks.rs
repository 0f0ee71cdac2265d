//! Reads tasks, and checks that their events can carry their results.

use crate::base::draft::Draft;
use crate::base::scope::{Clause, Scope};
use crate::exprs::calls;
use crate::symbols::functions::Suffixes;
use crate::symbols::{Env, events};
use statechart_chart::{Kind, StateId, Task};
use statechart_source::finding::Finding;
use statechart_syntax::tree::Item;
use statechart_syntax::{Run, expr};

/// `token` is the name of its event.
pub fn read(env: &mut Env<'_>, state: StateId, item: &Item, call: &expr::Call, token: usize) {
    let event = env
        .events
        .resolve_plain(&mut env.draft, token, "a task's event");
    let fields = event
        .iter()
        .flat_map(|&event| &env.draft.chart[event].fields);
    let output: syn::Type = match &Vec::from_iter(fields.map(|field| &field.ty))[..] {
        [only] => (*only).clone(),
        several => syn::parse_quote!((#(#several),*)),
    };
    let borrows = events::borrows(&env.draft.chart, &output);
    let call = calls::call(
        env,
        call,
        Suffixes::default(),
        Some(output),
        &Scope::new(state, Clause::TaskArgument),
    );
    let (Some(call), Some(event)) = (call, event) else {
        return;
    };
    let (word, name, draft) = (env.draft.word(token), Run::single(token), &mut env.draft);
    let kind = draft.chart[state].kind;
    match kind {
        Kind::Choice => {}
        Kind::Final if draft.chart[state].parent == Some(StateId::ROOT) => {
            let help = "make it a `state`, and go on to a `final` on the task's event";
            draft.error(
                item.run,
                "the machine has ended here, so this task would never start",
                help,
            );
        }
        _ if draft.chart[event].is_internal => {
            draft.error(
                name,
                format!("`{word}` is internal, but a task's result is sent from outside"),
                "move it to `events`",
            );
        }
        _ if borrows => draft.error(
            name,
            format!("`{word}` borrows its payload, so a task cannot give it"),
            "make the event own its payload",
        ),
        _ if events::can_make(draft, event, token) => draft.chart.tasks.push(Task {
            state,
            call,
            event,
            span: draft.tokens.span(item.run),
        }),
        _ => {}
    }
}

pub fn refuse_deferred_results(draft: &mut Draft<'_>) {
    let chart = &draft.chart;
    for &(event, span) in chart.states.iter().flat_map(|state| &state.defers) {
        if let Some(task) = chart.tasks.iter().find(|task| task.event == event) {
            let message = format!(
                "`{}` is the result of a task, so it cannot be deferred",
                chart[event].name.text
            );
            let help = "it would arrive after its state was left; take it there, and keep what it carries in data";
            draft.diagnostics.add(
                Finding::invalid(span, message)
                    .label(task.span, "the task")
                    .help(help),
                None,
            );
        }
    }
}

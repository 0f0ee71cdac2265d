//! Reads each item of a state's body, and checks that it may stand there.

use super::actions::actions;
use super::{assertions, choices, initial, tasks, transitions};
use crate::base::attributes;
use crate::base::draft::Draft;
use crate::base::scope::{Clause, Scope};
use crate::declare::outline::Outline;
use crate::exprs::calls::call_or_value;
use crate::exprs::children;
use crate::exprs::values::plain_value;
use crate::symbols::{Env, events};
use statechart_chart::{Init, Kind, StateId, ValueKind};
use statechart_syntax::Run;
use statechart_syntax::expr::Expr;
use statechart_syntax::tree::{Action, DataKind, Item, ItemKind, Moment, StateKind};

pub fn read<'a>(env: &mut Env<'a>, outline: &Outline<'a>, state: StateId) {
    env.draft.expansions.current = env.draft.chart[state].expansion;
    if let Some(item) = outline.declaration(state)
        && let ItemKind::History {
            default, actions, ..
        } = &item.kind
    {
        return initial::read(env, state, item, default.as_ref(), actions);
    }
    let (body, written) = (outline.body(state), outline.written(state));
    let errors_before = env.draft.diagnostics.errors();
    if let Some(subject) = written.and_then(|written| written.subject.as_ref()) {
        choices::subject(env, state, subject);
    }
    let is_choice = written.is_some_and(|written| written.kind == StateKind::Choice);
    for member in body {
        env.draft.expansions.current = member.expansion;
        check_position(&mut env.draft, state, &member.item);
        item(env, state, &member.item, is_choice);
    }
    if env.draft.chart[state].kind == Kind::Choice {
        let branches = body
            .iter()
            .filter(|member| !is_machine_wide(&member.item))
            .count();
        let is_whole = env.draft.diagnostics.errors() == errors_before
            && branches == env.draft.chart[state].transitions.len();
        choices::finish(&mut env.draft, state, is_whole);
    }
}

/// Whether the item belongs to the machine, even in a fragment that is included further in.
fn is_machine_wide(item: &Item) -> bool {
    matches!(
        item.kind,
        ItemKind::Events(_)
            | ItemKind::Signature(_)
            | ItemKind::Constant(_)
            | ItemKind::Assertion(_)
    )
}

fn check_position(draft: &mut Draft<'_>, state: StateId, item: &Item) {
    const MOVE_OUT: &str = "move it out of this state";
    let (keyword, is_machine_wide) = (draft.tokens.text(item.run.start), is_machine_wide(item));
    let (message, help) = match (&item.kind, draft.chart[state].kind) {
        (ItemKind::Machine(_) | ItemKind::Fragment(_) | ItemKind::Import { .. }, _) => (
            "this belongs at the top of the file".to_owned(),
            "move it out, or look for a missing `}` above it",
        ),
        _ if is_machine_wide && draft.is_outermost(state) => return,
        _ if is_machine_wide && draft.expansions.current.is_some() => (
            format!("`{keyword}` belongs directly in the fragment"),
            MOVE_OUT,
        ),
        (kind, _)
            if (is_machine_wide || matches!(kind, ItemKind::Setting(_)))
                && state != draft.top() =>
        {
            (
                format!("`{keyword}` belongs directly in the machine"),
                MOVE_OUT,
            )
        }
        (ItemKind::Transition(_), Kind::Final) => (
            "a final state has no transitions".to_owned(),
            "write `on done => Next;` in its parent, or make it a `state`",
        ),
        (ItemKind::Transition(_) | ItemKind::Junk | ItemKind::History { .. }, _) => return,
        (_, Kind::Choice) => (
            format!("a choice holds only branches, not `{keyword}`"),
            "a branch is written `if guard => Target do action;`",
        ),
        _ => return,
    };
    draft.error(Run::single(item.run.start), message, help);
    draft.skip(item.run);
}

fn item(env: &mut Env<'_>, state: StateId, item: &Item, is_choice: bool) {
    match &item.kind {
        ItemKind::Transition(transition) => {
            return transitions::read(env, state, item, transition, is_choice);
        }
        ItemKind::Data {
            name, init, kind, ..
        } => return initialiser(env, state, *name, init.as_ref(), kind),
        ItemKind::Assertion(assertion) => return assertions::read(env, state, item, assertion),
        ItemKind::Junk => return env.functions.recover(env.draft.tokens, item.run),
        ItemKind::Initial { targets, actions } => {
            initial::read(env, state, item, Some(targets), actions)
        }
        ItemKind::Lifecycle { moment, actions } => lifecycle(env, state, *moment, actions),
        ItemKind::Task { call, event } => tasks::read(env, state, item, call, *event),
        ItemKind::During { hook, actions } => during(env, state, *hook, actions),
        ItemKind::Defer { events } => events.iter().for_each(|&event| defer(env, state, event)),
        _ => return,
    }
    attributes::docs(&mut env.draft, item);
}

fn initialiser(
    env: &mut Env<'_>,
    state: StateId,
    name: usize,
    value: Option<&Expr>,
    kind: &DataKind,
) {
    let Some(id) = env.variables.datum_of(state, env.draft.word(name)) else {
        return;
    };
    let scope = Scope {
        own_data: id.field,
        has_route: true,
        ..Scope::new(state, Clause::Initialiser)
    };
    let ty = env.draft.chart.datum(id).ty.clone();
    let init = match (kind, value) {
        (DataKind::Child(_), Some(value)) => env.draft.fail(
            value.written(),
            "a `child` is started by its parent, and takes no initialiser",
            "give it its arguments: `child invoice: Invoice(total);`",
        ),
        (DataKind::Child(arguments), None) if env.draft.chart.datum(id).children.is_some() => {
            let start = children::start(env, id, name, arguments, &scope);
            start.map(|block| {
                Init::Value(plain_value(
                    &env.draft,
                    ValueKind::Block(block),
                    Run::single(name),
                ))
            })
        }
        _ => value.and_then(|value| call_or_value(env, value, Some(ty), &scope)),
    };
    let datum = &mut env.draft.chart[state].data[id.field];
    // A second datum of the same name has been refused.
    if let Some(init) = init.filter(|_| datum.name.span == env.draft.tokens[name].span) {
        datum.init = init;
    }
}

fn lifecycle(env: &mut Env<'_>, state: StateId, moment: Moment, list: &[Action]) {
    let list = actions(
        env,
        list,
        &Scope {
            has_route: true,
            ..Scope::new(state, Clause::Action)
        },
    );
    let state = &mut env.draft.chart[state];
    match moment {
        Moment::Enter => state.enter.push(list),
        Moment::Exit => state.exit.push(list),
        Moment::Suspend => state.suspend.push(list),
        Moment::Resume => state.resume.push(list),
    }
}

fn during(env: &mut Env<'_>, state: StateId, name: usize, list: &[Action]) {
    let found = env.hooks.resolve(&mut env.draft, name);
    let hook = found.map_or_else(|meant| meant, Some);
    let is_view = hook.is_some_and(|hook| env.draft.chart[hook].is_view);
    let clause = if is_view {
        Clause::View
    } else {
        Clause::Action
    };
    let list = actions(
        env,
        list,
        &Scope {
            hook,
            is_incomplete: found.is_err(),
            ..Scope::new(state, clause)
        },
    );
    if let Ok(hook) = found {
        env.draft.chart[state].during.push((hook, list));
    }
}

fn defer(env: &mut Env<'_>, state: StateId, token: usize) {
    let draft = &mut env.draft;
    let Some(event) = env.events.resolve_plain(draft, token, "deferred") else {
        return;
    };
    let (chart, word) = (&draft.chart, draft.word(token));
    let whole = chart
        .existing_events()
        .filter(|_| !chart[event].is_internal);
    if whole.is_some_and(|ty| events::borrows(chart, ty)) {
        let help = "give the lifetime to the machine, `machine M<'a>`, and not to `events`";
        draft.error(
            Run::single(token),
            format!("`{word}` would be kept whole, and its enum borrows"),
            help,
        );
    } else if events::borrows(chart, &chart[event].fields) {
        draft.error(
            Run::single(token),
            format!("`{word}` borrows its payload, so it cannot be deferred"),
            "make the event own its payload",
        );
    } else {
        draft.chart[state]
            .defers
            .push((event, draft.tokens[token].span));
    }
}

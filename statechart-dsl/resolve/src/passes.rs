//! Takes one machine, and runs the resolver's passes over it in order.

use crate::base::attributes::{self, Attributes, Owner};
use crate::behaviour::{body, initial, tasks};
use crate::declare::outline::Outline;
use crate::declare::{self, labels, method_names, variables};
use crate::former;
use crate::fragments::include::Includer;
use crate::symbols::{Env, states};
use statechart_chart::{Kind, Name, StateId};
use statechart_syntax::Run;
use statechart_syntax::tree::{self, Item, ItemKind};
use std::mem::take;

/// `None` if the machine is past a limit on size.
pub fn machine<'a>(
    env: &mut Env<'a>,
    includer: Includer<'a>,
    item: &'a Item,
    machine: &'a tree::Machine,
) -> Option<()> {
    let draft = &mut env.draft;
    let mut attributes = attributes::read(draft, &item.attributes, Owner::Machine);
    let (chart, forgotten) = (&mut draft.chart, take(&mut attributes.settings.forget));
    (chart.docs, chart.attributes) = (take(&mut attributes.docs), take(&mut attributes.others));
    (chart.budget, chart.starts_anywhere) = (
        attributes.settings.budget,
        attributes.settings.starts_anywhere,
    );
    chart.is_async = machine.is_async;
    let root = states::push(
        draft,
        draft.name(machine.name),
        draft.span(item.run),
        Kind::Plain,
        None,
        attributes,
    );

    let constants = &includer.catalog.constants;
    let outline = Outline::build(env, includer, root, &machine.body.items)?;
    ensure_a_state(env, machine.name);
    labels::label_states(&mut env.draft);
    declare::machine::clock(env, &outline);
    declare::constants::declare(env, constants, &outline, &[item.run]);
    declare::machine::head(env, machine);
    declare::machine::items(env, &outline);
    states_and_behaviour(env, &outline);
    former::resolve(&mut env.draft, forgotten);
    Some(())
}

/// The passes after the machine's own declarations, which a standalone fragment has too.
pub fn states_and_behaviour<'a>(env: &mut Env<'a>, outline: &Outline<'a>) {
    variables::declare_data(env, outline);
    outline.for_each(env, |env, state, item| {
        if let ItemKind::Transition(transition) = &item.kind
            && let Some(name) = transition.timer
        {
            env.timers.declare(&mut env.draft, state, name);
        }
    });
    variables::declare_vars(env, outline);
    env.draft.expansions.current = None;
    method_names::check(&mut env.draft);

    for state in env.draft.chart.state_ids() {
        body::read(env, outline, state);
    }

    let draft = &mut env.draft;
    draft.expansions.current = None;
    env.timers.link(&mut draft.chart);
    initial::break_history_cycles(draft);
    env.functions.finish(draft);
    tasks::refuse_deferred_results(draft);
    declare::events::check_existing(draft);
    env.events.warn_of_slips(draft);
}

/// A machine without states is given one, so that its chart is well formed.
fn ensure_a_state(env: &mut Env<'_>, name: usize) {
    let draft = &mut env.draft;
    if !draft.chart.is_leaf(StateId::ROOT) {
        return;
    }
    if !draft.diagnostics.has_skipped_any() {
        draft.error(
            Run::single(name),
            format!("machine `{}` has no states", draft.word(name)),
            "add one: `state Idle;`",
        );
    }
    let (span, name) = (
        draft.chart.name.span,
        Name {
            text: "Empty".to_owned(),
            ..draft.name(name)
        },
    );
    let state = states::push(
        draft,
        name,
        span,
        Kind::Plain,
        Some(StateId::ROOT),
        Attributes::default(),
    );
    draft.chart[StateId::ROOT].last_descendant = state;
}

/// Reports what is wrong with the constants at the top of a file, whether or not a machine uses them.
pub fn constants<'a>(env: &mut Env<'a>, all: &[&'a Item], own: &[Run]) {
    let draft = &mut env.draft;
    states::push(
        draft,
        draft.chart.name.clone(),
        draft.chart.name.span,
        Kind::Plain,
        None,
        Attributes::default(),
    );
    (draft.chart.clock, draft.is_clock_assumed) = (Some(1), true);
    declare::constants::declare(env, all, &Outline::default(), own);
}

//! Reads a transition, a choice's branch or an arm.

use super::actions::actions;
use super::{choices, conditions, targets, triggers};
use crate::base::attributes::{self, Owner};
use crate::base::draft::Draft;
use crate::base::scope::{Clause, Scope};
use crate::symbols::Env;
use statechart_chart::{Effect, Kind, StateId, Symbol, Transition, TransitionId, Trigger, Written};
use statechart_syntax::Run;
use statechart_syntax::tree::{self, Item, TriggerKind};

/// `is_branch` says that `source` is written as a choice, even if an error has made it a plain state.
pub fn read(
    env: &mut Env<'_>,
    source: StateId,
    item: &Item,
    written: &tree::Transition,
    is_branch: bool,
) {
    let kind = written.trigger.as_ref().map(|trigger| &trigger.kind);
    let is_timer = matches!(kind, Some(TriggerKind::After(_) | TriggerKind::Every(_)));
    let attributes = attributes::read(
        &mut env.draft,
        &item.attributes,
        if is_timer {
            Owner::Saved
        } else {
            Owner::Checked
        },
    );
    let id = TransitionId::new(env.draft.chart.transitions.len());
    let mut scope = Scope {
        transition: Some(id),
        lints: attributes.lints,
        ..Scope::new(source, Clause::Guard)
    };

    // Each part is `None` after an error, and the others are still read.
    let arm = match &written.trigger {
        Some(tree::Trigger {
            kind: TriggerKind::Arm,
            run,
        }) => choices::arm(&mut env.draft, *run, &mut scope).map(Some),
        _ => Some(None),
    };
    let trigger = written
        .trigger
        .as_ref()
        .map_or(Some(Trigger::Eventless), |trigger| {
            triggers::read(env, trigger, &mut scope)
        });
    scope.is_eventless =
        matches!(trigger, Some(Trigger::Eventless)) && env.draft.chart[source].kind != Kind::Choice;
    let guard = written.guard.as_ref().map_or(Some(None), |written| {
        conditions::read(env, written, &mut scope).map(Some)
    });
    scope.clause = Clause::Action;
    let actions = actions(env, &written.actions, &scope);
    let effect = written
        .effect
        .as_ref()
        .map_or(Some(Effect::Stay), |effect| {
            targets::effect(env, effect, &scope)
        });

    let draft = &mut env.draft;
    let fits = fits_its_state(draft, source, item, written, is_branch)
        && fits_its_prefix(draft, source, written, is_timer);
    let (Some(trigger), Some(arm), Some(guard), Some(effect), true) =
        (trigger, arm, guard, effect, fits)
    else {
        return;
    };
    if written
        .timer
        .is_some_and(|name| !env.timers.define(source, draft.word(name), id))
    {
        return;
    }
    draft.add_former_names(Symbol::Timer(id), attributes.settings.was);
    let transition = Transition {
        source,
        is_first: written.first.is_some(),
        timer_name: written.timer.map(|name| draft.name(name)),
        trigger,
        arm: arm.map(Box::new),
        guard,
        effect,
        actions,
        written: spelling(draft, item, written),
        docs: attributes.docs,
        lints: scope.lints,
        span: draft.span(item.run),
        expansion: draft.expansions.current,
    };
    draft.chart[source].transitions.push(id);
    draft.chart.transitions.push(transition);
}

fn spelling(draft: &Draft<'_>, item: &Item, written: &tree::Transition) -> Written {
    let spell = |run: Option<Run>| run.map_or(String::new(), |run| draft.spell(run));
    Written {
        prefix: spell(
            written
                .timer
                .or(written.first)
                .map(|last| Run::new(item.run.start, last + 1)),
        ),
        trigger: spell(written.trigger.as_ref().map(|trigger| trigger.run)),
        guard: spell(written.guard.as_ref().map(|guard| guard.run)),
        target: spell(written.effect.as_ref().map(|effect| effect.run)),
    }
}

fn fits_its_prefix(
    draft: &mut Draft<'_>,
    source: StateId,
    written: &tree::Transition,
    is_timer: bool,
) -> bool {
    let (token, message, help) = match (written.first, written.timer) {
        (Some(first), _) if is_timer => (
            first,
            "a timer cannot be `first`",
            "remove `first`: a timer fires only its own transition, so no child can hide it",
        ),
        (Some(first), _) if draft.chart[source].kind == Kind::Choice => (
            first,
            "a choice's branch cannot be `first`",
            "remove `first`: branches are tried as written",
        ),
        (_, Some(name)) if !is_timer => (
            name - 1,
            "only `after` or `every` can have a timer's name",
            "write `timer resend after 1s do action;`",
        ),
        _ => return true,
    };
    draft.error(Run::single(token), message, help);
    false
}

fn fits_its_state(
    draft: &mut Draft<'_>,
    source: StateId,
    item: &Item,
    written: &tree::Transition,
    is_branch: bool,
) -> bool {
    let trigger = written.trigger.as_ref().map(|trigger| &trigger.kind);
    let is_else = matches!(trigger, Some(TriggerKind::Else));
    if matches!(trigger, Some(TriggerKind::Arm)) || is_else && draft.depends_on_includer(source) {
        return true;
    }
    let state = &draft.chart[source];
    let follows_else = state
        .transitions
        .last()
        .is_some_and(|&last| draft.chart[last].guard.is_none());
    let (message, help) = if !is_branch && is_else {
        (
            "`else` belongs in a choice",
            "transitions are tried as written, so one without a guard is the fallback",
        )
    } else if !is_branch {
        return state.kind != Kind::Final;
    } else if trigger.is_some() && !is_else {
        (
            "a choice is left at once, so a branch has no trigger",
            "write `if guard => Target;` or `else => Target;`",
        )
    } else if is_else && written.guard.is_some() {
        (
            "`else` takes no guard",
            "write `if guard => Target;`: branches are tried as written",
        )
    } else if written.effect.is_none() {
        ("a choice's branch needs a target", "add `=> Target`")
    } else if follows_else {
        ("this branch comes after `else`", "put `else` last")
    } else {
        return true;
    };
    draft.error(item.run, message, help);
    false
}

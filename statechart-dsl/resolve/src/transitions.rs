//! Reads transitions: their triggers and guards, and the branches of choices.

use super::Resolver;
use super::attributes::Owner;
use super::questions::Payload;
use super::values::{Place, Scope};
use statechart_chart::{
    Effect, Guard, Kind, StateId, Symbol, Transition, TransitionId, Trigger, Written,
};
use statechart_source::finding::Finding;
use statechart_syntax::Run;
use statechart_syntax::tree::{self, Item};

impl Resolver<'_> {
    pub(super) fn transition(&mut self, source: StateId, item: &Item, written: &tree::Transition) {
        let is_timer = matches!(
            written.trigger,
            Some((tree::Trigger::After(_) | tree::Trigger::Every(_), _))
        );
        let attributes = self.attributes(
            &item.attributes,
            if is_timer {
                Owner::Saved
            } else {
                Owner::Checked
            },
        );
        let id = TransitionId::new(self.chart.transitions.len());
        let mut scope = Scope {
            transition: Some(id),
            lints: attributes.lints.clone(),
            ..Scope::new(source, Place::Guard)
        };
        let arm = match written.trigger {
            Some((tree::Trigger::Arm(run), _)) => self.arm(run, &mut scope).map(Some),
            _ => Some(None),
        };
        let trigger = match &written.trigger {
            Some((trigger, _)) => self.trigger(trigger, &mut scope),
            None => Some(Trigger::Eventless),
        };
        scope.is_eventless =
            matches!(trigger, Some(Trigger::Eventless)) && self.chart[source].kind != Kind::Choice;
        let guard = self.condition(written.guard.as_ref(), &scope);
        scope.place = Place::Action;
        let actions = self.actions(&written.actions, &scope);
        let effect = match &written.effect {
            Some((effect, run)) => self.effect(effect, *run, &scope),
            None => Some(Effect::Stay),
        };
        let fits = self.fits_its_state(source, item, written)
            && self.fits_its_prefix(source, written, is_timer);
        let (Some(trigger), Some(arm), Some(guard), Some(effect), true) =
            (trigger, arm, guard, effect, fits)
        else {
            return;
        };
        if written
            .timer
            .is_some_and(|name| !self.name_timer(source, name, id))
        {
            return;
        }
        let (is_first, timer_name) = (
            written.first.is_some(),
            written.timer.map(|name| self.name(name)),
        );
        let spell = |run: Option<Run>| run.map_or(String::new(), |run| self.spell(run));
        let written = Written {
            prefix: spell(
                written
                    .timer
                    .or(written.first)
                    .map(|last| Run::new(item.run.start, last + 1)),
            ),
            trigger: spell(written.trigger.as_ref().map(|part| part.1)),
            guard: spell(written.guard.as_ref().map(|part| part.1)),
            target: spell(written.effect.as_ref().map(|part| part.1)),
        };
        self.chart[source].transitions.push(id);
        self.former.add(Symbol::Timer(id), attributes.settings.was);
        let span = self.span(item.run);
        self.chart.transitions.push(Transition {
            source,
            is_first,
            timer_name,
            trigger,
            arm: arm.map(Box::new),
            guard,
            effect,
            actions,
            written,
            docs: attributes.docs,
            lints: attributes.lints,
            span,
            expansion: self.expansion,
        });
    }

    pub(super) fn trigger(
        &mut self,
        trigger: &tree::Trigger,
        scope: &mut Scope,
    ) -> Option<Trigger> {
        let timer_scope = || Scope {
            lints: scope.lints.clone(),
            ..Scope::new(scope.state, Place::Time)
        };
        match trigger {
            tree::Trigger::On(alternatives) => {
                let alternatives = self.alternatives(alternatives, scope)?;
                scope.payloads = Payload::of(&alternatives);
                Some(Trigger::On(alternatives))
            }
            tree::Trigger::Any => Some(Trigger::Any),
            tree::Trigger::After(time) => self.time(*time, &timer_scope()).map(Trigger::After),
            tree::Trigger::Every(time) => self.time(*time, &timer_scope()).map(Trigger::Every),
            tree::Trigger::Always | tree::Trigger::Else | tree::Trigger::Arm(_) => {
                Some(Trigger::Eventless)
            }
        }
    }

    /// `None` after an error.
    pub(super) fn condition(
        &mut self,
        written: Option<&(tree::Guard, Run)>,
        scope: &Scope,
    ) -> Option<Option<Guard>> {
        written.map_or(Some(None), |(guard, _)| self.guard(guard, scope).map(Some))
    }

    fn fits_its_prefix(
        &mut self,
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
            (Some(first), _) if self.chart[source].kind == Kind::Choice => (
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
        self.error(Run::single(token), message, help);
        false
    }

    fn fits_its_state(&mut self, source: StateId, item: &Item, written: &tree::Transition) -> bool {
        let trigger = written.trigger.as_ref().map(|(trigger, _)| trigger);
        if matches!(trigger, Some(tree::Trigger::Arm(_))) {
            return true;
        }
        let is_else = matches!(trigger, Some(tree::Trigger::Else));
        if is_else && self.depends_on_includer(source) {
            return true;
        }
        let state = &self.chart[source];
        let is_in_choice = matches!(
            self.declarations[source.index()].map(|item| &item.kind),
            Some(tree::ItemKind::State(declared)) if self.tokens.text(declared.keyword) == "choice"
        );
        let follows_else = state
            .transitions
            .last()
            .is_some_and(|&last| self.chart[last].guard.is_none());
        let (message, help) = if !is_in_choice && is_else {
            (
                "`else` belongs in a choice",
                "transitions are tried as written, so one without a guard is the fallback",
            )
        } else if !is_in_choice {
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
        self.error(item.run, message, help);
        false
    }

    /// `is_whole` is false if a branch was left out, which may have been the `else`.
    pub(super) fn finish_choice(&mut self, choice: StateId, is_whole: bool) {
        let last = self.chart[choice].transitions.last();
        if last.is_some_and(|&last| self.chart[last].guard.is_none()) {
            return;
        }
        if is_whole {
            let name = &self.chart[choice].name;
            let (message, help) = match self.chart[choice].subject {
                Some(_) => (
                    "does not end with an arm that has no guard",
                    "end it with `_ => Target;`, so that it can always be left",
                ),
                None => (
                    "has no `else`",
                    "end it with `else => Target;`, so that it can always be left",
                ),
            };
            self.report(
                Finding::invalid(name.span, format!("choice `{}` {message}", name.text)).help(help),
            );
        }
        self.chart[choice].kind = Kind::Plain;
        // Its arms were the last to be read, and mean nothing without their `match`.
        if self.chart[choice].subject.take().is_some() {
            let arms = std::mem::take(&mut self.chart[choice].transitions);
            self.chart
                .transitions
                .truncate(self.chart.transitions.len() - arms.len());
        }
    }

    pub(super) fn guard(&mut self, guard: &tree::Guard, scope: &Scope) -> Option<Guard> {
        let mut all = |guards: &[tree::Guard]| -> Option<Vec<Guard>> {
            let guards: Vec<_> = guards
                .iter()
                .map(|guard| self.guard(guard, scope))
                .collect();
            guards.into_iter().collect()
        };
        match guard {
            tree::Guard::All(guards) => all(guards).map(Guard::All),
            tree::Guard::Any(guards) => all(guards).map(Guard::Any),
            tree::Guard::Not(guard) => Some(Guard::Not(Box::new(self.guard(guard, scope)?))),
            tree::Guard::In(path) if self.leads_outside(path) => {
                self.unknown_guard(Run::new(path.run.start - 2, path.run.end + 1), scope)
            }
            tree::Guard::In(path) => self.tested_state(path, scope).map(Guard::In),
            &tree::Guard::Compare {
                left,
                relation,
                right,
            } => self.comparison(left, relation, right, scope),
            tree::Guard::Field(run) => self.field_guard(*run, scope),
            tree::Guard::Work(work) => self.guard_work(work, scope),
        }
    }
}

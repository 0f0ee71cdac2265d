//! Reads transitions: their triggers and guards, and the branches of choices.

use super::Resolver;
use super::attributes::Owner;
use super::values::{Place, Scope};
use crate::chart::{
    Effect, Guard, Kind, Lint, StateId, Transition, TransitionId, Trigger, Written,
};
use crate::finding::Finding;
use crate::syntax::tree::{self, Item};

impl Resolver<'_> {
    pub(super) fn transition(&mut self, source: StateId, item: &Item, written: &tree::Transition) {
        let attributes = self.attributes(&item.attributes, Owner::Checked);
        let mut scope = Scope::new(source, Place::Guard);
        let trigger = match &written.trigger {
            Some((trigger, _)) => self.trigger(trigger, &attributes.lints, &mut scope),
            None => Some(Trigger::Eventless),
        };
        let guard = match &written.guard {
            Some((guard, _)) => self.guard(guard, &scope).map(Some),
            None => Some(None),
        };
        scope.place = Place::Action;
        let actions = self.actions(&written.actions, &scope);
        let effect = match &written.effect {
            Some((effect, run)) => self.effect(effect, *run, &scope),
            None => Some(Effect::Stay),
        };
        let fits = self.fits_its_state(source, item, written);
        let (Some(trigger), Some(guard), Some(effect), true) = (trigger, guard, effect, fits)
        else {
            return;
        };
        let mut texts = Written::default();
        if let Some((_, run)) = written.trigger {
            texts.trigger = self.tokens.spell(run);
        }
        if let Some((_, run)) = written.guard {
            texts.guard = self.tokens.spell(run);
        }
        if let Some((_, run)) = written.effect {
            texts.target = self.tokens.spell(run);
        }
        let id = TransitionId::new(self.chart.transitions.len());
        self.chart[source].transitions.push(id);
        let span = self.span(item.run);
        self.chart.transitions.push(Transition {
            source,
            trigger,
            guard,
            effect,
            actions,
            written: texts,
            docs: attributes.docs,
            lints: attributes.lints,
            span,
        });
    }

    fn trigger(
        &mut self,
        trigger: &tree::Trigger,
        lints: &[Lint],
        scope: &mut Scope,
    ) -> Option<Trigger> {
        match trigger {
            tree::Trigger::On(alternatives) => {
                self.alternatives(alternatives, scope).map(Trigger::On)
            }
            tree::Trigger::Any => Some(Trigger::Any),
            tree::Trigger::After(time) => self.time(*time, scope.state, lints).map(Trigger::After),
            tree::Trigger::Every(time) => self.time(*time, scope.state, lints).map(Trigger::Every),
            tree::Trigger::Always | tree::Trigger::Else => Some(Trigger::Eventless),
        }
    }

    fn fits_its_state(&mut self, source: StateId, item: &Item, written: &tree::Transition) -> bool {
        let is_else = matches!(written.trigger, Some((tree::Trigger::Else, _)));
        let state = &self.chart[source];
        let is_in_choice = matches!(
                    self.declarations[source.index()],
        Some(Item { kind: tree::ItemKind::State(declared), .. }) if self.tokens.text(declared.keyword) == "choice"
                );

        let (message, help) = if !is_in_choice && is_else {
            (
                "`else` belongs in a choice",
                "transitions are tried as written, so one without a guard is the fallback",
            )
        } else if !is_in_choice {
            return state.kind != Kind::Final;
        } else if written.trigger.is_some() && !is_else {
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
        } else if self.ends_without_guard(source) {
            ("this branch comes after `else`", "put `else` last")
        } else {
            return true;
        };
        self.error(item.run, message, help);
        false
    }

    fn ends_without_guard(&self, state: StateId) -> bool {
        matches!(self.chart[state].transitions.last(), Some(&last) if self.chart[last].guard.is_none())
    }

    /// `is_whole` is false if a branch was left out, which may have been the `else`.
    pub(super) fn finish_choice(&mut self, choice: StateId, is_whole: bool) {
        if self.ends_without_guard(choice) {
            return;
        }
        if is_whole {
            let name = &self.chart[choice].name;
            let finding =
                Finding::invalid(name.span, format!("choice `{}` has no `else`", name.text));
            self.report(
                finding.help("end it with `else => Target;`, so that it can always be left"),
            );
        }
        self.chart[choice].kind = Kind::Plain;
    }

    pub(super) fn guard(&mut self, guard: &tree::Guard, scope: &Scope) -> Option<Guard> {
        match guard {
            tree::Guard::All(guards) => Some(Guard::All(self.guards(guards, scope)?)),
            tree::Guard::Any(guards) => Some(Guard::Any(self.guards(guards, scope)?)),
            tree::Guard::Not(guard) => Some(Guard::Not(Box::new(self.guard(guard, scope)?))),
            tree::Guard::In(path) => Some(Guard::In(self.tested_state(path, scope.state)?)),
            tree::Guard::Work(work) => self.guard_work(work, scope),
        }
    }

    /// Reads them all, also after an error.
    fn guards(&mut self, written: &[tree::Guard], scope: &Scope) -> Option<Vec<Guard>> {
        let mut guards = Vec::new();
        for guard in written {
            if let Some(guard) = self.guard(guard, scope) {
                guards.push(guard);
            }
        }
        (guards.len() == written.len()).then_some(guards)
    }
}

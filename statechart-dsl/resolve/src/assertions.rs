//! Reads assertions.

use super::Resolver;
use super::attributes::Owner;
use super::values::{Place, Scope};
use statechart_chart::{Assertion, AssertionKind, Signal, StateId, Stimulus, Trigger};
use statechart_syntax::Run;
use statechart_syntax::tree::{self, Item, ItemKind};

impl Resolver<'_> {
    pub(super) fn assertion(&mut self, state: StateId, item: &Item) {
        let ItemKind::Assertion {
            claim,
            stimulus,
            condition,
            text,
            longest,
        } = &item.kind
        else {
            return;
        };
        let lints = self.attributes(&item.attributes, Owner::Checked).lints;
        let scope = Scope {
            lints: lints.clone(),
            is_in_assertion: true,
            ..Scope::new(state, Place::Assertion)
        };
        let stimulus = match stimulus {
            Some(written) => self.stimulus(written, &scope).map(Some),
            None => Some(None),
        };
        let (Some(stimulus), Some(condition)) = (stimulus, self.guard(condition, &scope)) else {
            return;
        };
        let kind = match (self.tokens.text(*claim), *longest) {
            ("never", None) => AssertionKind::Never,
            ("reachable", None) => AssertionKind::Reachable,
            ("recoverable", None) => AssertionKind::Recoverable,
            (_, None) => AssertionKind::On,
            ("never", Some(time)) => match self.longest_time(time, &scope) {
                Some(time) => AssertionKind::NeverFor(time),
                None => return,
            },
            (claim, Some(time)) => {
                let help = "write `assert never C for more than T;`, or leave the time out";
                return self.error(time, format!("`assert {claim}` takes no time"), help);
            }
        };
        self.chart.assertions.push(Assertion {
            kind,
            stimulus,
            state,
            expansion: self.expansion,
            condition,
            text: self.spell(*text),
            span: self.span(item.run),
            lints,
        });
    }

    fn stimulus(&mut self, written: &tree::Stimulus, scope: &Scope) -> Option<Stimulus> {
        let mut scope = Scope {
            place: Place::Guard,
            ..scope.clone()
        };
        let (trigger, run) = &written.trigger;
        let trigger = self.trigger(trigger, &mut scope);
        let guard = self.condition(written.guard.as_ref(), &scope);
        let trigger = trigger.filter(|trigger| self.can_be_sent(trigger, *run))?;
        let end = written.guard.as_ref().map_or(run.end, |(_, run)| run.end);
        Some(Stimulus {
            trigger,
            guard: guard?,
            text: self.spell(Run::new(run.start, end)),
        })
    }

    fn can_be_sent(&mut self, trigger: &Trigger, run: Run) -> bool {
        let Trigger::On(alternatives) = trigger else {
            return true;
        };
        let unsendable = alternatives.iter().find_map(|it| match it.signal {
            Signal::Event(event) => self.chart[event]
                .is_internal
                .then(|| self.chart[event].name.text.clone()),
            Signal::Done(_) => Some("done".to_owned()),
            Signal::Error => Some("error".to_owned()),
        });
        let Some(name) = unsendable else { return true };
        self.error(
            run,
            format!("`{name}` is never sent: the machine raises it itself"),
            "`assert on` is about a call of `send`; name the event that leads to this one",
        );
        false
    }
}

//! Declares timers' names, and looks them up for `restart` and `stop`.
//!
//! An action may come before its timer, whose transition has no id yet. So it first holds the
//! timer's place in a list, and `link_timers` puts the id there.

use super::fragments::Placed;
use super::values::{Place, Scope};
use super::{Resolver, twice};
use rustc_hash::FxHashMap;
use statechart_chart::{ActionKind, State, StateId, Symbol, TransitionId};
use statechart_source::finding::Finding;
use statechart_source::{Span, suggest};
use statechart_syntax::Run;
use statechart_syntax::tree::{self, ItemKind};
use std::rc::Rc;

#[derive(Default)]
pub struct Timers<'a> {
    list: Vec<Timer>,
    named: FxHashMap<(StateId, &'a str), usize>,
}

struct Timer {
    state: StateId,
    name: usize,
    /// `None` until it is read, and for one that is left out.
    transition: Option<TransitionId>,
    uses: Vec<Span>,
}

impl Resolver<'_> {
    pub(super) fn declare_timers(&mut self) {
        for (state, Placed { item, expansion }) in self.placed_items() {
            let ItemKind::Transition(tree::Transition {
                timer: Some(name), ..
            }) = item.kind
            else {
                continue;
            };
            self.expansion = expansion;
            self.refuse_parameter(name);
            let (word, next) = (self.tokens.word(name), self.timers.list.len());
            let first = *self.timers.named.entry((state, word)).or_insert(next);
            if first == next {
                self.timers.list.push(Timer {
                    state,
                    name,
                    transition: None,
                    uses: Vec::new(),
                });
            } else {
                let first = self.tokens[self.timers.list[first].name].span;
                self.report(
                    twice(self.tokens[name].span, first, "timer", word).help("rename one of them"),
                );
            }
        }
    }

    /// Whether the name is not yet another timer's.
    pub(super) fn name_timer(&mut self, state: StateId, name: usize, id: TransitionId) -> bool {
        let index = self.timers.named[&(state, self.tokens.word(name))];
        *self.timers.list[index].transition.get_or_insert(id) == id
    }

    pub(super) fn is_outside_timer(&mut self, name: usize, scope: &Scope) -> bool {
        let name = self
            .origin(Run::single(name))
            .map_or(name, |given| given.run.start);
        let is_own = |state| {
            self.timers
                .named
                .contains_key(&(state, self.tokens.word(name)))
        };
        !self.chart.lineage(scope.state).any(is_own) && self.needs("timer", self.name(name))
    }

    /// The timer of the `restart` or `stop` at `run`.
    pub(super) fn timer(&mut self, name: usize, run: Run, scope: &Scope) -> Option<TransitionId> {
        if scope.place == Place::View {
            self.error(
                run,
                "a view cannot restart or stop a timer",
                "a view changes nothing; do it in a `hook`",
            );
            return None;
        }
        let from = self
            .origin(Run::single(name))
            .map_or(scope.state, |given| given.state);
        let name = self.meant(name, "a timer")?;
        let word = self.tokens.word(name);
        let found = self
            .chart
            .lineage(from)
            .find_map(|state| self.timers.named.get(&(state, word)).copied());
        let Some(index) = found else {
            self.unknown_timer(name, from);
            return None;
        };
        self.timers.list[index].uses.push(self.tokens[name].span);
        Some(TransitionId::new(index))
    }

    fn unknown_timer(&mut self, name: usize, from: StateId) {
        if !self.is_news(name) {
            return;
        }
        let (tokens, word) = (self.tokens, self.tokens.word(name));
        let finding = Finding::invalid(
            tokens[name].span,
            format!("there is no timer `{word}` here"),
        );
        let timers = self.timers.list.iter();
        let finding = match timers.clone().find(|timer| tokens.word(timer.name) == word) {
            Some(timer) => finding
                .label(tokens[timer.name].span, format!("this one belongs to `{}`", self.chart[timer.state].label))
                .help("only that state and those in it can reach it; move it to a state that holds both"),
            None => {
                let known = timers.filter(|timer| self.chart.holds(timer.state, from)).map(|timer| tokens.word(timer.name));
                finding
                    .help(format!("name one in this state or an ancestor: `timer {word} after 1s …;`"))
                    .help_if(suggest::did_you_mean(word, known.take(suggest::effort(self.errors))))
            }
        };
        self.report(finding);
    }

    pub(super) fn link_timers(&mut self) {
        let timers = &self.timers.list;
        for timer in timers {
            let symbol = timer.transition.map(Symbol::Timer);
            self.chart
                .references
                .extend(timer.uses.iter().filter_map(|&span| Some((span, symbol?))));
        }
        let of_states = self
            .chart
            .states
            .iter_mut()
            .flat_map(State::action_lists_mut);
        let of_transitions = self.chart.transitions.iter_mut().map(|it| &mut it.actions);
        for list in of_states.chain(of_transitions) {
            list.retain_mut(|action| match &mut Rc::make_mut(action).kind {
                ActionKind::Restart(timer) | ActionKind::Stop(timer) => timers[timer.index()]
                    .transition
                    .inspect(|&id| *timer = id)
                    .is_some(),
                _ => true,
            });
        }
    }
}

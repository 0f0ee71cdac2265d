//! Declares timers' names, and looks them up for `restart` and `stop`.
//!
//! An action may come before its timer, whose transition has no id yet. So the action first holds the
//! timer's index in this table, and `link` puts the id there.

use crate::base::diagnostics::twice;
use crate::base::draft::Draft;
use crate::base::scope::Scope;
use rustc_hash::FxHashMap;
use statechart_chart::{ActionKind, Chart, State, StateId, Symbol, TransitionId};
use statechart_source::Span;
use statechart_source::finding::Finding;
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

impl<'a> Timers<'a> {
    pub fn declare(&mut self, draft: &mut Draft<'a>, state: StateId, name: usize) {
        draft.refuse_parameter(name);
        let (tokens, next) = (draft.tokens, self.list.len());
        let first = *self.named.entry((state, tokens.word(name))).or_insert(next);
        if first == next {
            self.list.push(Timer {
                state,
                name,
                transition: None,
                uses: Vec::new(),
            });
        } else {
            draft.report(twice(
                tokens[name].span,
                tokens[self.list[first].name].span,
                "timer",
                tokens.word(name),
            ));
        }
    }

    /// Gives the name its transition. False if it has another already.
    pub fn define(&mut self, state: StateId, word: &'a str, id: TransitionId) -> bool {
        *self.list[self.named[&(state, word)]]
            .transition
            .get_or_insert(id)
            == id
    }

    fn find(&self, draft: &Draft<'a>, name: usize, from: StateId) -> Option<usize> {
        draft
            .chart
            .lineage(from)
            .find_map(|state| self.named.get(&(state, draft.word(name))).copied())
    }

    pub fn has(&self, draft: &Draft<'a>, name: usize, scope: &Scope) -> bool {
        self.find(draft, name, scope.at(draft, name).state)
            .is_some()
    }

    /// Whether the timer lies outside a standalone fragment.
    pub fn is_outside(&self, draft: &mut Draft<'a>, name: usize, scope: &Scope) -> bool {
        self.find(draft, name, scope.state).is_none() && draft.require("timer", draft.name(name))
    }

    pub fn resolve(
        &mut self,
        draft: &mut Draft<'a>,
        name: usize,
        scope: &Scope,
    ) -> Option<TransitionId> {
        let from = scope.at(draft, name).state;
        let Some(index) = self.find(draft, name, from) else {
            if draft.diagnostics.should_report(draft.word(name)) {
                draft.report(self.unknown(draft, name, from));
            }
            return None;
        };
        self.list[index].uses.push(draft.tokens[name].span);
        Some(TransitionId::new(index))
    }

    fn unknown(&self, draft: &Draft<'a>, name: usize, from: StateId) -> Finding {
        let (tokens, word) = (draft.tokens, draft.word(name));
        let finding = Finding::invalid(
            tokens[name].span,
            format!("there is no timer `{word}` here"),
        );
        if let Some(timer) = self
            .list
            .iter()
            .find(|timer| tokens.word(timer.name) == word)
        {
            let label = format!("this one belongs to `{}`", draft.chart[timer.state].label);
            let help =
                "only that state and those in it can reach it; move it to a state that holds both";
            return finding.label(tokens[timer.name].span, label).help(help);
        }
        let mut vars = draft.chart.vars.iter();
        if let Some(var) =
            vars.find(|var| var.name.text == word && draft.chart.holds(var.state, from))
        {
            return finding.help(match var.range() {
                Some(_) => format!("`{word}` is a var; assign it with `{word} = …`"),
                None => format!("`{word}` is a stopwatch, which cannot be stopped; `restart {word}` sets it to zero"),
            });
        }
        let known = self
            .list
            .iter()
            .filter(|timer| draft.chart.holds(timer.state, from));
        finding
            .help(format!(
                "name one in this state or an ancestor: `timer {word} after 1s …;`"
            ))
            .help_if(
                draft
                    .diagnostics
                    .did_you_mean(word, known.map(|timer| tokens.word(timer.name))),
            )
    }

    /// An action whose timer was left out is left out too.
    pub fn link(&self, chart: &mut Chart) {
        for timer in &self.list {
            let symbol = timer.transition.map(Symbol::Timer);
            chart
                .references
                .extend(timer.uses.iter().filter_map(|&span| Some((span, symbol?))));
        }
        let of_states = chart.states.iter_mut().flat_map(State::action_lists_mut);
        let of_transitions = chart
            .transitions
            .iter_mut()
            .map(|transition| &mut transition.actions);
        for list in of_states.chain(of_transitions) {
            list.retain_mut(|action| match &mut Rc::make_mut(action).kind {
                ActionKind::Restart(timer) | ActionKind::Stop(timer) => self.list[timer.index()]
                    .transition
                    .inspect(|&id| *timer = id)
                    .is_some(),
                _ => true,
            });
        }
    }
}

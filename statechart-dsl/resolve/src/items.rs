//! Reads each item of a state's body, and checks that it may stand there.

use super::fragments::Placed;
use super::values::{Place, Scope};
use super::{Resolver, cycles};
use petgraph::graph::{DiGraph, NodeIndex};
use statechart_chart::{HookId, Initial, Kind, StateId};
use statechart_source::finding::Finding;
use statechart_syntax::tree::{self, Item, ItemKind, Moment, Work};
use statechart_syntax::{Run, Tokens};

/// The error for an item at the top of a file, unless it belongs there.
pub fn outside_a_machine(tokens: &Tokens, item: &Item) -> Option<Finding> {
    match item.kind {
        ItemKind::Import { .. } | ItemKind::Fragment { .. } | ItemKind::Junk => {
            let cfg = item
                .attributes
                .iter()
                .find(|&&run| tokens.nth(run, 2) == "cfg")?;
            Some(
                Finding::invalid(
                    tokens.span(*cfg),
                    "`#[cfg]` is allowed only on a whole machine",
                )
                .help("remove it"),
            )
        }
        _ => {
            let keyword = &tokens[item.run.start];
            let finding = Finding::invalid(
                keyword.span,
                format!("`{}` belongs inside a machine", keyword.text),
            );
            Some(
                finding.help("put it in `machine Name { … }`, or look for a `}` too many above it"),
            )
        }
    }
}

impl Resolver<'_> {
    pub(super) fn fill_state(&mut self, state: StateId) {
        if let Some(item) = self.declarations[state.index()]
            && let ItemKind::History {
                default, actions, ..
            } = &item.kind
        {
            self.expansion = self.chart[state].expansion;
            return self.initial(state, item, default.as_ref(), actions);
        }
        let body = std::mem::take(&mut self.bodies[state.index()]);
        let errors_before = self.errors;
        self.subject(state);
        for &Placed { item, expansion } in &body {
            self.expansion = expansion;
            self.check_place(state, item);
            self.item(state, item);
        }
        if self.chart[state].kind == Kind::Choice {
            let is_branch = |placed: &&Placed| {
                !matches!(
                    placed.item.kind,
                    ItemKind::Events { .. }
                        | ItemKind::Signature { .. }
                        | ItemKind::Assertion { .. }
                )
            };
            let is_whole = self.errors == errors_before
                && body.iter().filter(is_branch).count() == self.chart[state].transitions.len();
            self.finish_choice(state, is_whole);
        }
    }

    fn check_place(&mut self, state: StateId, item: &Item) {
        let keyword = self.tokens.text(item.run.start);
        let (message, help) = match (&item.kind, self.chart[state].kind) {
            (ItemKind::Machine(_) | ItemKind::Fragment { .. } | ItemKind::Import { .. }, _) => (
                "this belongs at the top of the file".to_owned(),
                "move it out, or look for a missing `}` above it",
            ),
            (
                ItemKind::Events { .. } | ItemKind::Signature { .. } | ItemKind::Assertion { .. },
                _,
            ) if self.is_outermost(state, self.expansion) => return,
            (
                ItemKind::Events { .. } | ItemKind::Signature { .. } | ItemKind::Assertion { .. },
                _,
            ) if self.expansion.is_some() => (
                format!("`{keyword}` belongs directly in the fragment"),
                "move it out of this state",
            ),
            (
                ItemKind::Events { .. }
                | ItemKind::Signature { .. }
                | ItemKind::Setting { .. }
                | ItemKind::Context { .. }
                | ItemKind::Assertion { .. },
                _,
            ) if state != self.top => (
                format!("`{keyword}` belongs directly in the machine"),
                "move it out of this state",
            ),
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
        self.error(Run::single(item.run.start), message, help);
        self.lose(item.run);
    }

    fn item(&mut self, state: StateId, item: &Item) {
        match &item.kind {
            ItemKind::Transition(transition) => return self.transition(state, item, transition),
            &ItemKind::Data {
                name,
                init: Some(value),
                ..
            } => return self.initialise(state, name, value),
            ItemKind::Assertion { .. } => return self.assertion(state, item),
            ItemKind::Junk => return self.salvage_functions(item.run),
            ItemKind::Initial { targets, actions } => {
                self.initial(state, item, Some(targets), actions)
            }
            ItemKind::Lifecycle { moment, actions } => {
                let actions = self.actions(
                    actions,
                    &Scope {
                        has_route: true,
                        ..Scope::new(state, Place::Action)
                    },
                );
                let state = &mut self.chart[state];
                let lists = match moment {
                    Moment::Enter => &mut state.enter,
                    Moment::Exit => &mut state.exit,
                    Moment::Suspend => &mut state.suspend,
                    Moment::Resume => &mut state.resume,
                };
                lists.push(actions);
            }
            &ItemKind::Task { name, args, event } => self.task(state, item, name, args, event),
            ItemKind::During { hook, actions } => self.during(state, *hook, actions),
            ItemKind::Defer { events } => events.iter().for_each(|&event| self.defer(state, event)),
            _ => return,
        }
        self.plain_attributes(item);
    }

    /// An `initial` item of `state`, or the default of `state` if that is a history.
    fn initial(
        &mut self,
        state: StateId,
        item: &Item,
        targets: Option<&tree::Targets>,
        actions: &[Work],
    ) {
        let outer = self.chart.extent(state);
        let scope = Scope::new(outer, Place::Action);
        let has_actions = !actions.is_empty();
        let actions = self.actions(actions, &scope);
        let Some(written) = targets else {
            if has_actions {
                self.error(
                    item.run,
                    "a history's actions need a default",
                    "write `history H => Default do action;`",
                );
            }
            return;
        };
        let Some(targets) = self.targets(written, &scope) else {
            return;
        };
        let span = self.span(item.run);
        let outside = targets
            .states
            .iter()
            .position(|&target| target == outer || !self.chart.holds(outer, target));
        if outside
            .is_some_and(|index| self.chart[targets.states[index]].parent == Some(StateId::ROOT))
            && self.depends_on_includer(outer)
        {
            return;
        }
        if let Some(index) = outside {
            let message = format!(
                "`{}` is not inside `{}`",
                self.chart[targets.states[index]].label, self.chart[outer].label
            );
            self.error(
                written.paths[index].run,
                message,
                "a state starts in one of its own descendants",
            );
        } else if let Some(first) = &self.chart[state].initial {
            let finding = Finding::invalid(
                span,
                format!("`{}` has two `initial` items", self.chart[state].label),
            );
            self.report(
                finding
                    .label(first.span, "the first")
                    .help("keep one; `initial A & B;` starts two regions"),
            );
        } else {
            self.chart[state].initial = Some(Initial {
                targets,
                actions,
                span,
            });
        }
    }

    fn during(&mut self, state: StateId, name: usize, actions: &[Work]) {
        let Some(name) = self.meant(name, "a hook") else {
            return;
        };
        self.outside_hook(name);
        let Some(&hook) = self.hook_named.get(self.tokens.word(name)) else {
            let known = self.chart.hooks.iter().map(|hook| &*hook.name.text);
            let help = format!(
                "declare it in the machine: `hook {}();`",
                self.tokens.text(name)
            );
            let meant = statechart_source::suggest::closest(
                self.tokens.word(name),
                known.clone().filter(|_| self.is_news(name)),
            );
            let hook = meant.and_then(|name| self.hook_named.get(name).copied());
            self.report_if(self.unknown(name, "hook or view", known, &help));
            self.actions(
                actions,
                &Scope {
                    is_doubtful: true,
                    ..self.hook_scope(state, hook)
                },
            );
            return;
        };
        let actions = self.actions(actions, &self.hook_scope(state, Some(hook)));
        self.chart[state].during.push((hook, actions));
    }

    fn hook_scope(&self, state: StateId, hook: Option<HookId>) -> Scope {
        let is_view = hook.is_some_and(|hook| self.chart[hook].is_view);
        Scope {
            hook,
            ..Scope::new(state, if is_view { Place::View } else { Place::Action })
        }
    }

    /// A history leads to at most one sibling history: by its default, or by its parent's `initial`.
    pub(super) fn break_history_loops(&mut self) {
        let chart = &self.chart;
        let next = |history: StateId| {
            let parent = chart[history].parent?;
            let has_default = chart[history].initial.is_some();
            let start = chart[if has_default { history } else { parent }]
                .initial
                .as_ref()?;
            let target = start.targets.states[0];
            (chart.is_history(target)
                && chart[target].parent == Some(parent)
                && (has_default || target != history))
                .then_some(target)
        };
        let mut graph = DiGraph::<(), ()>::new();
        let histories = chart.state_ids().filter(|&state| chart.is_history(state));
        graph.extend_with_edges(histories.filter_map(|history| {
            Some((
                NodeIndex::new(history.index()),
                NodeIndex::new(next(history)?.index()),
            ))
        }));
        let cycle_from = |first: StateId| {
            let onward = |&history: &StateId| next(history).filter(|&next| next != first);
            std::iter::successors(Some(first), onward).collect::<Vec<_>>()
        };
        let loops: Vec<_> = cycles(&graph)
            .map(|nodes| cycle_from(StateId::new(nodes[0].index())))
            .collect();
        for cycle in loops {
            let names: Vec<_> = cycle
                .iter()
                .chain(&cycle[..1])
                .map(|&history| &*self.chart[history].label)
                .collect();
            let finding = Finding::invalid(
                self.chart[cycle[0]].name.span,
                format!(
                    "this history's default leads back to it: {}",
                    names.join(" → ")
                ),
            );
            self.report(finding.help("give it a state as its default"));
            for history in cycle {
                self.chart[history].initial = None;
            }
        }
    }
}

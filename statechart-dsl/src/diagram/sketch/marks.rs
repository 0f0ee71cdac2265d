//! Gives `[*]`, histories, choices and final states the only shapes that a chart allows them.

use super::graph::{Arrow, ROOT, Sketch};
use super::texts;
use crate::diagram::label::{self, Label};
use crate::diagram::statement::Kind;
use crate::translation::Findings;
use std::collections::HashSet;

impl Sketch {
    /// A mark that is drawn with what only a state can have becomes a state.
    pub(super) fn demote_misused_marks(&mut self, findings: &mut Findings) {
        let leaving = self.leaving();
        for (node, leaving) in self.nodes.iter_mut().zip(leaving) {
            if let Some(name) = texts::hidden_name(&node.id).filter(|_| self.is_ours) {
                node.id = name.to_owned();
            }
            let mut arrows = leaving.iter().map(|&arrow| &self.arrows[arrow]);
            let has_lines =
                !node.declarations.is_empty() || arrows.clone().any(|arrow| arrow.to.is_empty());
            let is_moment = |arrow: &Arrow| {
                arrow.to.is_empty()
                    && label::moment(&arrow.label.trigger).is_some_and(|moment| moment != "do")
            };
            let fault = match node.kind {
                Kind::Plain | Kind::Parallel | Kind::Stack | Kind::Gone => continue,
                _ if !node.children.is_empty() => "states inside it",
                Kind::Final if !self.is_ours && !arrows.all(is_moment) => "transitions",
                Kind::Final => continue,
                _ if has_lines => "behaviour of its own",
                Kind::Choice | Kind::Bar if leaving.is_empty() => "no arrow out",
                _ => continue,
            };
            node.kind = Kind::Plain;
            let message = format!("`{}` has {fault}, so it becomes a plain state", node.id);
            findings.warn(
                node.span,
                message,
                "if that is meant, remove its stereotype",
            );
        }
    }

    pub(super) fn settle_marks(&mut self, findings: &mut Findings) {
        let leaving = self.leaving();
        let entered: HashSet<usize> = self
            .arrows
            .iter()
            .flat_map(|arrow| arrow.to.clone())
            .collect();
        for (node, arrows) in leaving.iter().enumerate() {
            let word = match self.nodes[node].kind {
                Kind::Final => "End",
                Kind::History { deep: true } => "DeepHistory",
                Kind::History { deep: false } => "History",
                _ => "Start",
            };
            if node != ROOT && self.nodes[node].id.is_empty() {
                self.nodes[node].id = self.name_in(self.nodes[node].parent, word);
            }
            if matches!(self.nodes[node].kind, Kind::History { .. }) {
                self.settle_default(node, arrows, findings);
                self.first_state(self.nodes[node].parent);
            }
        }
        for parent in 0..leaving.len() {
            let children = self.nodes[parent].children.clone().into_iter();
            let starts: Vec<_> = children
                .filter(|&child| self.nodes[child].kind == Kind::Start)
                .collect();
            let arrows: Vec<_> = starts
                .iter()
                .flat_map(|&start| leaving[start].clone())
                .collect();
            starts.iter().for_each(|&start| {
                self.nodes[start].kind = if entered.contains(&start) {
                    Kind::Plain
                } else {
                    Kind::Gone
                }
            });
            match arrows[..] {
                [] if self.nodes[parent].kind == Kind::Parallel
                    || self.nodes[parent].children.is_empty() => {}
                [] => {
                    let first = self.first_state(parent);
                    self.start_at(parent, first);
                }
                [only]
                    if self.nodes[self.arrows[only].from].kind == Kind::Gone
                        && self.arrows[only].label.guard.is_none()
                        && self.leads_into(parent, only) =>
                {
                    let arrow = &self.arrows[only];
                    self.nodes[arrow.from].kind = Kind::Start;
                    if !arrow.label.trigger.is_empty() {
                        let message = format!(
                            "an initial arrow is taken at once, so `{}` is left out",
                            arrow.label.trigger
                        );
                        findings.warn(
                            arrow.span,
                            message,
                            "to wait for an event, start in a state that does",
                        );
                    }
                }
                _ => self.start_at_mark(parent, &arrows, findings),
            }
        }
    }

    fn leads_into(&self, parent: usize, arrow: usize) -> bool {
        let arrow = &self.arrows[arrow];
        arrow
            .to
            .iter()
            .all(|&target| target != arrow.from && self.is_inside(parent, target))
    }

    /// Only one arrow from a history counts, and it loses its target if it cannot.
    fn settle_default(&mut self, history: usize, arrows: &[usize], findings: &mut Findings) {
        let parent = self.nodes[history].parent;
        let is_plain = |candidate: usize| {
            self.is_ours
                || self.arrows[candidate]
                    .to
                    .iter()
                    .all(|&to| !matches!(self.nodes[to].kind, Kind::History { .. }))
        };
        let default = arrows
            .iter()
            .copied()
            .find(|&arrow| self.leads_into(parent, arrow) && is_plain(arrow));
        for &at in arrows {
            let (arrow, help) = (
                &mut self.arrows[at],
                "a history has at most one arrow, to its default, with only an action on it",
            );
            if Some(at) != default {
                arrow.to.clear();
                findings.warn(
                    arrow.span,
                    "this cannot be the history's default, and is left out",
                    help,
                );
            } else if arrow.label.says_when() {
                findings.warn(
                    arrow.span,
                    "a history's default is taken at once, so its event and guard are left out",
                    help,
                );
            }
        }
    }

    fn start_at(&mut self, parent: usize, first: usize) {
        let span = self.nodes[first].span;
        let start = self.add(String::new(), Kind::Start, parent, span);
        self.arrows
            .push(Arrow::new(start, Some(first), Label::default(), span));
    }

    /// A choice or a history is no place to rest, so one is added if there are only those.
    fn first_state(&mut self, parent: usize) -> usize {
        let node = &self.nodes[parent];
        let first = |is_wanted: fn(Kind) -> bool| {
            node.children
                .iter()
                .copied()
                .find(|&child| is_wanted(self.nodes[child].kind))
        };
        let (first, span) = (
            first(Kind::can_hold_states).or(first(|kind| kind == Kind::Final)),
            node.span,
        );
        first.unwrap_or_else(|| self.add(self.name_in(parent, "Inside"), Kind::Plain, parent, span))
    }

    /// The `[*]` becomes a choice among its arrows, or a state that waits for their events.
    fn start_at_mark(&mut self, parent: usize, arrows: &[usize], findings: &mut Findings) {
        let mark = self.arrows[arrows[0]].from;
        arrows
            .iter()
            .for_each(|&arrow| self.arrows[arrow].from = mark);
        let is_guarded = arrows
            .iter()
            .any(|&arrow| self.arrows[arrow].label.guard.is_some());
        let (id, span) = (
            &self.nodes[mark].id,
            self.arrows[arrows[arrows.len() - 1]].span,
        );
        let is_choice = self.nodes[mark].kind == Kind::Gone && (is_guarded || arrows.len() == 1);
        if !is_choice {
            let message = format!(
                "there is more than one way to start here, so the state `{id}` is added, which waits for an event"
            );
            findings.warn(
                span,
                message,
                "keep one arrow from `[*]`, or give them guards",
            );
        } else if !is_guarded {
            let message =
                "this arrow leads out of the state that it starts, which is so left at once";
            findings.warn(
                span,
                message,
                "a name means one state in the whole drawing; give this one another",
            );
        }
        self.nodes[mark].kind = if is_choice { Kind::Choice } else { Kind::Plain };
        self.start_at(parent, mark);
    }
}

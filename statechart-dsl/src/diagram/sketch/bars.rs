//! Turns forks into arrows with several targets, and joins into guards.
//!
//! A sketch seldom draws the regions that its fork needs, so they are made from its branches.

use super::graph::{Arrow, Sketch};
use crate::diagram::label::Label;
use crate::diagram::statement::Kind;
use crate::translation::Findings;
use petgraph::graphmap::DiGraphMap;
use petgraph::visit::{Dfs, Walker};
use petgraph::{Direction::Incoming, algo::dominators};
use statechart_source::limits;
use std::collections::{BTreeMap, HashSet};

impl Sketch {
    pub(super) fn resolve_bars(&mut self, findings: &mut Findings) {
        let bars: Vec<usize> = (0..self.nodes.len())
            .filter(|&node| self.nodes[node].kind == Kind::Bar)
            .collect();
        let (mut leaving, mut coming) = (self.leaving(), vec![Vec::new(); self.nodes.len()]);
        for (at, arrow) in self
            .arrows
            .iter()
            .enumerate()
            .filter(|entry| !entry.1.to.is_empty())
        {
            coming[arrow.aim].push(at);
        }
        for &bar in &bars {
            self.flatten(bar, &mut leaving, &coming);
        }
        let forks: Vec<usize> = bars
            .iter()
            .copied()
            .filter(|&bar| leaving[bar].len() > 1)
            .collect();
        let mut regions_left = limits::REGIONS;
        let targets: Vec<_> = forks
            .iter()
            .map(|&fork| {
                let targets: Vec<_> = leaving[fork]
                    .iter()
                    .map(|&arrow| self.arrows[arrow].aim)
                    .collect();
                self.make_concurrent(fork, &targets, &mut regions_left, findings)
            })
            .collect();
        for &bar in &bars {
            coming[bar].retain(|&arrow| !self.arrows[arrow].to.is_empty());
            if self.nodes[bar].kind == Kind::Bar {
                self.resolve_join(bar, &mut coming[bar], &leaving[bar], findings);
            }
        }
        for (fork, targets) in forks.into_iter().zip(targets) {
            let mut actions = Vec::new();
            for &at in &leaving[fork] {
                let prong = &mut self.arrows[at];
                actions.append(&mut prong.label.actions);
                if prong.label.says_when() {
                    let message = "a fork takes all its arrows at once, so this one's event and guard are left out";
                    findings.warn(prong.span, message, "put them on the arrow into the fork");
                }
            }
            for &at in &coming[fork] {
                self.arrows[at].to.clone_from(&targets);
                self.arrows[at]
                    .label
                    .actions
                    .extend(actions.iter().cloned());
            }
            self.nodes[fork].kind = Kind::Gone;
        }
        self.arrows
            .retain(|arrow| !arrow.to.is_empty() || bars.binary_search(&arrow.from).is_err());
    }

    /// A fork takes over the prongs of a fork that only it leads to. A prong straight to a join does nothing.
    fn flatten(&mut self, fork: usize, leaving: &mut [Vec<usize>], coming: &[Vec<usize>]) {
        if leaving[fork].len() < 2 {
            return;
        }
        let mut pending = std::mem::take(&mut leaving[fork]);
        pending.reverse();
        while let Some(at) = pending.pop() {
            let next = self.arrows[at].aim;
            self.arrows[at].from = fork;
            if self.nodes[next].kind != Kind::Bar {
                leaving[fork].push(at);
                continue;
            }
            self.arrows[at].to.clear();
            let mut actions = std::mem::take(&mut self.arrows[at].label.actions);
            if coming[next].len() == 1 && next != fork {
                self.nodes[next].kind = Kind::Gone;
                pending.extend(leaving[next].drain(..).rev());
            }
            if let Some(&other) = pending.last().or(leaving[fork].last()) {
                self.arrows[other].label.actions.append(&mut actions);
            }
        }
    }

    /// By the child of `around` that each is in.
    fn grouped(&self, around: usize, nodes: &[usize]) -> BTreeMap<usize, Vec<usize>> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for &node in nodes {
            groups
                .entry(self.child_towards(around, node).unwrap_or(node))
                .or_default()
                .push(node);
        }
        groups
    }

    /// Gives those of the targets that can now be entered together.
    fn make_concurrent(
        &mut self,
        fork: usize,
        targets: &[usize],
        regions_left: &mut usize,
        findings: &mut Findings,
    ) -> Vec<usize> {
        // Entering a state enters those around it.
        let mut implied: HashSet<usize> = targets
            .iter()
            .flat_map(|&target| self.lineage(target).skip(1))
            .collect();
        let targets: Vec<usize> = targets
            .iter()
            .copied()
            .filter(|&target| implied.insert(target))
            .collect();
        if targets.len() < 2 {
            return targets;
        }
        let around = self.around(&targets);
        let groups = self.grouped(around, &targets);
        let heads: Vec<usize> = groups.keys().copied().collect();
        let is_mark =
            |&node: &usize| matches!(self.nodes[node].kind, Kind::History { .. } | Kind::Start);
        if heads.iter().any(is_mark)
            || self.nodes[around].kind != Kind::Parallel && heads.len() > *regions_left
        {
            let message =
                "this fork's targets cannot be active together, so only the first is entered";
            findings.warn(
                self.nodes[fork].span,
                message,
                "draw each in a region of its own",
            );
            return targets[..1].to_vec();
        } else if self.nodes[around].kind != Kind::Parallel {
            *regions_left -= heads.len();
            self.make_regions(fork, around, &heads);
        }
        groups
            .values()
            .flat_map(|group| self.make_concurrent(fork, group, regions_left, findings))
            .collect()
    }

    /// Each of `heads` gets a region, with those of its siblings that can be reached only through it.
    fn make_regions(&mut self, fork: usize, around: usize, heads: &[usize]) {
        let outside = usize::MAX;
        let mut graph =
            DiGraphMap::<usize, ()>::from_edges(heads.iter().map(|&head| (outside, head)));
        for arrow in self
            .arrows
            .iter()
            .filter(|arrow| !arrow.to.is_empty() && arrow.from != fork)
        {
            if let Some(to) = self.child_towards(around, arrow.aim) {
                graph.add_edge(
                    self.child_towards(around, arrow.from).unwrap_or(outside),
                    to,
                    (),
                );
            }
        }
        // What no branch leads to is entered some other way, and so is what comes before the fork.
        let ahead: HashSet<usize> = Dfs::new(&graph, outside).iter(&graph).collect();
        let stays = |&node: &usize| {
            node == fork
                || graph.contains_edge(node, fork)
                || !ahead.contains(&node)
                || graph.neighbors_directed(node, Incoming).next().is_none()
        };
        for node in graph.nodes().filter(stays).collect::<Vec<_>>() {
            graph.add_edge(outside, node, ());
        }
        let dominators = dominators::simple_fast(&graph, outside);
        let head_of = |node: usize| {
            dominators
                .dominators(node)?
                .filter(|&dominator| dominator != outside)
                .last()
        };

        let (children, span) = (
            std::mem::take(&mut self.nodes[around].children),
            self.nodes[fork].span,
        );
        let parallel = self.add(self.nodes[fork].id.clone(), Kind::Parallel, around, span);
        self.nodes[around].children.clear();
        let mut regions = BTreeMap::new();
        for (&head, number) in heads.iter().zip(1..) {
            let region = self.add(
                self.name_in(parallel, &format!("Region{number}")),
                Kind::Plain,
                parallel,
                span,
            );
            self.nodes[region].children.push(head);
            self.nodes[head].parent = region;
            regions.insert(head, region);
        }
        for child in children {
            if child == heads[0] {
                self.nodes[around].children.push(parallel);
            } else if !regions.contains_key(&child) {
                let can_move = !matches!(
                    self.nodes[child].kind,
                    Kind::Final | Kind::History { .. } | Kind::Start
                );
                let parent = head_of(child)
                    .filter(|_| can_move)
                    .and_then(|head| regions.get(&head))
                    .map_or(around, |&region| region);
                self.nodes[parent].children.push(child);
                self.nodes[child].parent = parent;
            }
        }
    }

    /// Each region that comes to it waits in a state of its own, until all do.
    fn resolve_join(
        &mut self,
        bar: usize,
        coming: &mut Vec<usize>,
        leaving: &[usize],
        findings: &mut Findings,
    ) {
        let mut sources: Vec<usize> = coming
            .iter()
            .map(|&arrow| self.arrows[arrow].from)
            .collect();
        sources.sort();
        sources.dedup();
        let branches = self
            .branches(&sources)
            .filter(|branches| branches.len() > 1 && !leaving.is_empty());
        let Some(branches) = branches else {
            if leaving.len() > 1 {
                return;
            } else if sources.len() > 1 {
                let message = "the states before this join are never active together, so any one of them passes it";
                findings.warn(
                    self.nodes[bar].span,
                    message,
                    "draw a fork before them, or draw each in a region of its own",
                );
            }
            let waits = leaving
                .iter()
                .all(|&arrow| self.arrows[arrow].label.says_when());
            self.nodes[bar].kind = if waits { Kind::Plain } else { Kind::Choice };
            return;
        };
        let (parallel, span) = (self.around(&sources), self.nodes[bar].span);
        let (mut awaited, mut waits_of) = (Vec::new(), BTreeMap::new());
        for branch in branches {
            let waiting = self.add(
                self.name_in(branch[0], "Joined"),
                Kind::Plain,
                self.around(&branch),
                span,
            );
            waits_of.extend(branch.into_iter().map(|source| (source, waiting)));
            awaited.push(waiting);
        }
        for at in coming.drain(..) {
            let arrow = &mut self.arrows[at];
            arrow.aim = waits_of[&arrow.from];
            arrow.to = vec![arrow.aim];
        }
        if let [only] = *leaving {
            (self.arrows[only].from, self.arrows[only].awaited) = (parallel, awaited);
            self.nodes[bar].kind = Kind::Gone;
        } else {
            coming.push(self.arrows.len());
            self.arrows.push(Arrow {
                awaited,
                ..Arrow::new(parallel, Some(bar), Label::default(), span)
            });
        }
    }

    /// The states, in groups that can be active together. `None` if one is itself a region.
    fn branches(&self, sources: &[usize]) -> Option<Vec<Vec<usize>>> {
        sources.first()?;
        let around = self.around(sources);
        if self.nodes[around].kind != Kind::Parallel {
            return Some(vec![sources.to_vec()]);
        }
        let groups = self.grouped(around, sources).into_iter();
        let branches = groups
            .map(|(region, group)| (!group.contains(&region)).then(|| self.branches(&group))?);
        Some(branches.collect::<Option<Vec<_>>>()?.concat())
    }
}

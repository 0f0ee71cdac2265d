//! Looks up the states that a chart names, and checks where transitions lead.

use super::labels::dotted;
use super::values::{Place, Scope, values_of};
use super::{Resolver, count};
use crate::chart::{Effect, Kind, StateId, Symbol, Targets, Value};
use crate::finding::Finding;
use crate::lean::Order;
use crate::syntax::Run;
use crate::syntax::tree::{self, Path};
use crate::{limits, suggest};
use std::collections::HashSet;

impl Resolver<'_> {
    /// The state of each segment.
    fn path(&mut self, path: &Path, from: StateId) -> Option<Vec<StateId>> {
        let mut states = vec![self.first_segment(path, from)?];
        for &(name, _) in &path.segments[1..] {
            states.push(self.child(states[states.len() - 1], name)?);
        }
        for (at, &state) in states.iter().enumerate() {
            let span = self.tokens[path.segments[at].0].span;
            self.chart.references.push((span, Symbol::State(state)));
        }
        Some(states)
    }

    fn child_named(&self, parent: StateId, token: usize) -> Option<StateId> {
        let key = (parent, self.tokens.word(token));
        Some(StateId::new(*self.child_indices.get(&key)?))
    }

    fn namesakes(&self, token: usize) -> &[StateId] {
        match self.states_named.get(self.tokens.word(token)) {
            Some(states) => states,
            None => &[],
        }
    }

    fn first_segment(&mut self, path: &Path, from: StateId) -> Option<StateId> {
        let token = path.segments[0].0;
        let word = self.tokens.word(token);
        let namesakes = match self.namesakes(token) {
            &[only] => return Some(only),
            // The way to a child of the root that a nearer namesake hides.
            [] if word == self.chart.name.text && path.segments.len() > 1 => {
                return Some(StateId::ROOT);
            }
            [] => {
                let names = self.chart.states[1..].iter().map(|state| &*state.name.text);
                let known = self.candidates(token, names);
                let help = match word == self.chart.name.text {
                    true => "this is the machine; name a state in it".to_owned(),
                    false => format!("declare it: `state {word};`"),
                };
                self.report_if(self.unknown(token, "state", known, &help));
                return None;
            }
            namesakes => namesakes,
        };
        for scope in self.chart.lineage(from) {
            if let Some(state) = self.child_named(scope, token) {
                return Some(state);
            }
        }
        let fitting = self.beginnings(path);
        if fitting.len() < 2 {
            return Some(*fitting.first().unwrap_or(&namesakes[0]));
        }
        let mut names = Vec::new();
        for state in fitting {
            let name = dotted(&self.chart, state, self.chart[state].prefixes);
            names.push(format!("`{name}`"));
        }
        self.error(
            Run::single(token),
            format!("more than one state is called `{word}`"),
            format!("say which: {}", names.join(" or ")),
        );
        None
    }

    /// The first few states, anywhere in the chart, from which all of `path` can be followed.
    fn beginnings(&self, path: &Path) -> Vec<StateId> {
        // Climbing from the path's rarest name keeps this quick among thousands of cousins.
        let namesakes = self.namesakes(path.segments[0].0);
        let (mut steps, mut rarest) = (0, namesakes);
        for at in 1..path.segments.len() {
            let states = self.namesakes(path.segments[at].0);
            if states.len() < rarest.len() {
                (steps, rarest) = (at, states);
            }
        }
        let mut fitting = Vec::new();
        for &state in rarest {
            if let Some(first) = self.chart.lineage(state).nth(steps)
                && namesakes.binary_search(&first).is_ok()
                && self.follow(first, path).is_some()
            {
                fitting.push(first);
                if fitting.len() == 4 {
                    break;
                }
            }
        }
        fitting
    }

    /// Where `path` ends if its first segment is `first`.
    fn follow(&self, first: StateId, path: &Path) -> Option<StateId> {
        let mut state = first;
        for &(name, _) in &path.segments[1..] {
            state = self.child_named(state, name)?;
        }
        Some(state)
    }

    fn child(&mut self, parent: StateId, token: usize) -> Option<StateId> {
        let word = self.tokens.word(token);
        let child = self.child_named(parent, token);
        if child.is_none() && self.is_news(token) {
            let chart = &self.chart;
            let help = match self.namesakes(token) {
                [elsewhere, ..] => Some(format!(
                    "did you mean `{}`?",
                    dotted(chart, *elsewhere, limits::STATE_DEPTH)
                )),
                [] => {
                    let mut inside = chart[parent].children.clone();
                    inside.extend_from_slice(&chart[parent].histories);
                    let names = inside.iter().map(|&child| &*chart[child].name.text);
                    suggest::did_you_mean(word, self.candidates(token, names))
                }
            };
            let finding = Finding::invalid(
                self.tokens[token].span,
                format!("`{}` has no child `{word}`", chart[parent].label),
            );
            self.report(
                finding
                    .help(format!("declare it there: `state {word};`"))
                    .help_if(help),
            );
        }
        child
    }

    /// The state in `in(…)` or `done(…)`.
    pub(super) fn tested_state(&mut self, path: &Path, from: StateId) -> Option<StateId> {
        let state = self.path(path, from)?.pop()?;
        if let Some(args) = path.segments.iter().find_map(|&(_, args)| args) {
            self.error(args, "only a target takes arguments", "remove them");
        }
        if self.chart.is_history(state) {
            self.error(
                path.run,
                "a history is never active",
                "name its parent, or one of the states that it restores",
            );
            return None;
        }
        Some(state)
    }

    pub(super) fn targets(&mut self, written: &tree::Targets, scope: &Scope) -> Option<Targets> {
        let scope = Scope {
            place: Place::Handed,
            ..scope.clone()
        };
        let mut targets = Targets {
            states: Vec::new(),
            handed: Vec::new(),
            span: self.span(written.run),
        };
        let (mut is_sound, mut handed) = (true, HashSet::new());
        for path in &written.paths {
            let states = self.path(path, scope.state).unwrap_or_default();
            if let Some(&last) = states.last() {
                targets.states.push(last);
            }
            for (at, &state) in states.iter().enumerate() {
                let Some(args) = path.segments[at].1 else {
                    continue;
                };
                if !handed.insert(state.index()) {
                    self.error(
                        args,
                        format!(
                            "`{}` is handed its arguments twice",
                            self.chart[state].label
                        ),
                        "hand them once",
                    );
                    continue;
                }
                match self.handed(state, args, &scope) {
                    Some(values) if values.is_empty() => {}
                    Some(values) => targets.handed.push((state, values)),
                    None => is_sound = false,
                }
            }
        }
        let is_sound = is_sound && targets.states.len() == written.paths.len();
        (is_sound && self.are_side_by_side(&targets.states, written.run)).then_some(targets)
    }

    fn handed(&mut self, state: StateId, args: Run, scope: &Scope) -> Option<Vec<Value>> {
        let values = self.arguments(Some(args), scope);
        let mut params = Vec::new();
        for param in self.chart.params(state) {
            params.push(&*param.text);
        }
        if params.len() != values.len() {
            let name = &self.chart[state].name;
            let message = format!(
                "`{}` takes {}, not {}",
                name.text,
                count(params.len(), "argument"),
                values.len()
            );
            let help = format!("it is declared as `{}({})`", name.text, params.join(", "));
            self.error(args, message, help);
            return None;
        }
        values_of(values)
    }

    /// Whether all can be active at once, none inside another. Neighbours in document order
    /// have between them every common ancestor that any two have.
    fn are_side_by_side(&mut self, states: &[StateId], run: Run) -> bool {
        let chart = &self.chart;
        let mut sorted = states.to_vec();
        sorted.order_by_key(|&state| chart.extent(state));
        for at in 1..sorted.len() {
            let (first, second) = (sorted[at - 1], sorted[at]);
            let mut common = chart.extent(first);
            while !chart.holds(common, chart.extent(second))
                && let Some(parent) = chart[common].parent
            {
                common = parent;
            }
            if common == chart.extent(first) || chart[common].kind != Kind::Parallel {
                let message = format!(
                    "`{}` and `{}` are not in different regions",
                    chart[first].label, chart[second].label
                );
                let help = "`&` joins states in different regions of one `parallel`";
                self.error(run, message, help);
                return false;
            }
        }
        true
    }

    pub(super) fn effect(
        &mut self,
        effect: &tree::Effect,
        run: Run,
        scope: &Scope,
    ) -> Option<Effect> {
        let keyword = Run::single(run.start);
        match effect {
            tree::Effect::Reenter(_) if scope.state == StateId::ROOT => {
                self.error(
                    keyword,
                    "the machine itself cannot be entered again",
                    "remove `reenter`",
                );
                None
            }
            tree::Effect::Go(targets) | tree::Effect::Reenter(targets) => {
                let reenter = matches!(effect, tree::Effect::Reenter(_));
                Some(Effect::Go {
                    targets: self.targets(targets, scope)?,
                    reenter,
                })
            }
            tree::Effect::Push(written) | tree::Effect::Reset(written) => {
                let targets = self.targets(written, scope)?;
                let layer = self.layer(written, &targets, keyword)?;
                Some(match effect {
                    tree::Effect::Push(_) => Effect::Push { layer, targets },
                    _ => Effect::Reset { layer, targets },
                })
            }
            tree::Effect::Pop => {
                for stack in self.chart.lineage(scope.state) {
                    if self.chart[stack].kind == Kind::Stack {
                        return Some(Effect::Pop { stack });
                    }
                }
                let help =
                    "write it in a `stack` or one of its layers; a state of that name is `r#pop`";
                self.error(keyword, "`pop` is not inside a stack", help);
                None
            }
        }
    }

    /// The innermost layer that the first path names and that holds every target.
    fn layer(
        &mut self,
        written: &tree::Targets,
        targets: &Targets,
        keyword: Run,
    ) -> Option<StateId> {
        let chart = &self.chart;
        let is_layer = |state: StateId| {
            matches!(chart[state].parent, Some(parent) if chart[parent].kind == Kind::Stack)
                && targets
                    .states
                    .iter()
                    .all(|&target| chart.holds(state, target))
        };
        let (mut layer, mut steps) = (Some(targets.states[0]), 0);
        while let Some(state) = layer
            && !is_layer(state)
        {
            (layer, steps) = (chart[state].parent, steps + 1);
        }
        let keyword = self.tokens.text(keyword.start);
        let help = match layer {
            Some(_) if steps < written.paths[0].segments.len() => return layer,
            Some(_) => format!(
                "begin with its layer: `{keyword} {}`",
                dotted(chart, targets.states[0], steps)
            ),
            None => format!(
                "a layer is a child of a `stack`; for any other state, leave out `{keyword}`"
            ),
        };
        self.error(
            written.run,
            format!("`{keyword}` needs a layer of a stack"),
            help,
        );
        None
    }
}

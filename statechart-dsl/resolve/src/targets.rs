//! Looks up the states that a chart names, and checks where transitions lead.

use super::labels::dotted;
use super::values::{Place, Scope};
use super::{Resolver, count};
use rustc_hash::FxHashSet;
use statechart_chart::{Effect, Kind, Name, StateId, Symbol, Targets, Value};
use statechart_source::finding::{Code, Finding};
use statechart_source::limits;
use statechart_source::suggest;
use statechart_syntax::tree::{self, Path};
use statechart_syntax::{Run, TokenKind};

impl Resolver<'_> {
    /// The state of each segment.
    pub(super) fn path(&mut self, path: &Path, scope: &Scope) -> Option<Vec<StateId>> {
        let first = path.segments[0].0;
        let mut states = vec![match self.given(Run::single(first)) {
            Some(given) => {
                let Some(path) = self.dotted_path(given.run) else {
                    self.misgiven(first, given.run, "a state");
                    return None;
                };
                self.at_include(given, |outer| outer.path(&path, &given.scope(scope)))?
                    .pop()?
            }
            None => {
                let state = self.first_segment(path, scope.state)?;
                self.warn_if_distant(first, state, scope);
                self.chart
                    .references
                    .push((self.tokens[first].span, Symbol::State(state)));
                state
            }
        }];
        for &(name, _) in &path.segments[1..] {
            let child = self.child(states[states.len() - 1], name)?;
            self.chart
                .references
                .push((self.tokens[name].span, Symbol::State(child)));
            states.push(child);
        }
        Some(states)
    }

    /// `run` as a path, if it is names with dots between them.
    pub(super) fn dotted_path(&self, run: Run) -> Option<Path> {
        let fits = |(index, at): (usize, usize)| match index % 2 {
            0 => self.tokens[at].kind == TokenKind::Word,
            _ => self.tokens.text(at) == ".",
        };
        (run.len() % 2 == 1 && run.indices().enumerate().all(fits)).then(|| Path {
            segments: run.indices().step_by(2).map(|name| (name, None)).collect(),
            run,
        })
    }

    /// A fragment's author cannot have meant a state that is neither its own nor near the `include`.
    fn warn_if_distant(&mut self, token: usize, state: StateId, scope: &Scope) {
        let chart = &self.chart;
        let (Some(copy), Some(parent)) = (self.expansion, chart[state].parent) else {
            return;
        };
        let mut copies = std::iter::successors(chart[state].expansion, |&copy| chart[copy].outer);
        if chart.holds(parent, scope.state) || copies.any(|own| own == copy) {
            return;
        }
        let (word, fragment) = (self.tokens.word(token), &chart[copy].include.text);
        let message =
            format!("`{word}` is neither in fragment `{fragment}` nor in scope at its `include`");
        let finding = Finding::new(Code::DistantState, self.tokens[token].span, message)
            .label(
                chart[state].name.span,
                "it means this one, the only state that fits",
            )
            .help(format!(
                "make it a parameter of `{fragment}`, or write `{}`",
                dotted(chart, state, limits::STATE_DEPTH)
            ));
        self.report_if(self.chart.judge(finding, scope.state, &scope.lints));
    }

    fn first_segment(&mut self, path: &Path, from: StateId) -> Option<StateId> {
        let token = path.segments[0].0;
        let word = self.tokens.word(token);
        let namesakes = match self.states_named.get(word).map(Vec::as_slice) {
            Some(&[only]) => return Some(only),
            Some(namesakes) => namesakes,
            // The way to a child of the root that a nearer namesake hides.
            None if word == self.chart.name.text && path.segments.len() > 1 => {
                return Some(StateId::ROOT);
            }
            None => {
                let known = self.chart.states[1..].iter().map(|state| &*state.name.text);
                let help = match word == self.chart.name.text {
                    true => "this is the machine; name a state in it".to_owned(),
                    false => format!("declare it: `state {word};`"),
                };
                self.report_if(self.unknown(token, "state", known, &help));
                return None;
            }
        };
        let child = |parent, word| self.child_named.get(&(parent, word)).copied();
        if let Some(state) = self
            .chart
            .lineage(from)
            .find_map(|scope| child(scope, word))
        {
            return Some(state);
        }
        let leads_on = |&first: &StateId| {
            let mut rest = path.segments[1..].iter();
            rest.try_fold(first, |parent, &(name, _)| {
                child(parent, self.tokens.word(name))
            })
            .is_some()
        };
        // Climbing from the path's rarest name keeps this quick among thousands of cousins.
        let named = |&(name, _): &(usize, _)| {
            self.states_named
                .get(self.tokens.word(name))
                .map_or(&[][..], Vec::as_slice)
        };
        let (steps, rarest) = path
            .segments
            .iter()
            .map(named)
            .enumerate()
            .min_by_key(|(_, states)| states.len())?;
        let firsts = rarest
            .iter()
            .filter_map(|&state| self.chart.lineage(state).nth(steps));
        let firsts = firsts.filter(|first| namesakes.binary_search(first).is_ok());
        let fitting: Vec<_> = firsts.filter(leads_on).take(4).collect();
        if fitting.len() < 2 {
            return Some(fitting.first().copied().unwrap_or(namesakes[0]));
        }
        let names: Vec<_> = fitting
            .iter()
            .map(|&state| {
                format!(
                    "`{}`",
                    dotted(&self.chart, state, self.chart[state].prefixes)
                )
            })
            .collect();
        self.error(
            Run::single(token),
            format!("more than one state is called `{word}`"),
            format!("say which: {}", names.join(" or ")),
        );
        None
    }

    fn child(&mut self, parent: StateId, token: usize) -> Option<StateId> {
        let word = self.tokens.word(token);
        let child = self.child_named.get(&(parent, word)).copied();
        if child.is_none() && self.is_news(token) {
            let chart = &self.chart;
            let known = chart[parent]
                .children
                .iter()
                .chain(&chart[parent].histories);
            let help = match self.states_named.get(word) {
                Some(elsewhere) => Some(format!(
                    "did you mean `{}`?",
                    dotted(chart, elsewhere[0], limits::STATE_DEPTH)
                )),
                None => suggest::did_you_mean(
                    word,
                    known
                        .take(suggest::effort(self.errors))
                        .map(|&child| &*chart[child].name.text),
                ),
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
    pub(super) fn tested_state(&mut self, path: &Path, scope: &Scope) -> Option<StateId> {
        let state = self.path(path, scope)?.pop()?;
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
        if let Some(state) = self.outside_target(written, &scope) {
            targets.states.push(state);
            return Some(targets);
        }
        let (mut is_sound, mut handed) = (true, FxHashSet::default());
        for path in &written.paths {
            let states = self.path(path, &scope).unwrap_or_default();
            targets.states.extend(states.last().copied());
            for (&state, &(_, args)) in states.iter().zip(&path.segments) {
                let Some(args) = args else { continue };
                if !handed.insert(state) {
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
        let values = self.arguments(args, scope);
        let params = self.chart.params(state);
        let params: Vec<_> = params.map(|datum| &*datum.text).collect();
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
        values.into_iter().map(|argument| argument.value).collect()
    }

    /// Whether all can be active at once, none inside another. Neighbours in document order
    /// have between them every common ancestor that any two have.
    fn are_side_by_side(&mut self, states: &[StateId], run: Run) -> bool {
        let chart = &self.chart;
        let mut sorted = states.to_vec();
        sorted.sort_by_key(|&state| chart.extent(state));
        let clash = sorted.windows(2).find(|pair| {
            let (first, second) = (chart.extent(pair[0]), chart.extent(pair[1]));
            let common = chart
                .lineage(first)
                .find(|&outer| chart.holds(outer, second));
            common.is_none_or(|common| common == first || chart[common].kind != Kind::Parallel)
        });
        let Some(pair) = clash else { return true };
        let message = format!(
            "`{}` and `{}` are not in different regions",
            chart[pair[0]].label, chart[pair[1]].label
        );
        let are_apart =
            chart.child_towards(self.top, pair[0]) != chart.child_towards(self.top, pair[1]);
        if are_apart && self.depends_on_includer(self.top) {
            return false;
        }
        self.error(
            run,
            message,
            "`&` joins states in different regions of one `parallel`",
        );
        false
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
                let is_in_stack = self
                    .chart
                    .ancestors(targets.states[0])
                    .any(|it| self.chart[it].kind == Kind::Stack);
                if !is_in_stack && self.needs_stack(run.start) {
                    return Some(Effect::Go {
                        targets,
                        reenter: false,
                    });
                }
                let layer = self.layer(written, &targets, keyword)?;
                Some(match effect {
                    tree::Effect::Push(_) => Effect::Push { layer, targets },
                    _ => Effect::Reset { layer, targets },
                })
            }
            tree::Effect::Pop => {
                let stack = self
                    .chart
                    .lineage(scope.state)
                    .find(|&state| self.chart[state].kind == Kind::Stack);
                if stack.is_none() && self.needs_stack(run.start) {
                    let beneath = self.stand_in(Name {
                        text: "layer beneath".to_owned(),
                        ..self.name(run.start)
                    });
                    let targets = Targets {
                        states: vec![beneath],
                        handed: Vec::new(),
                        span: self.span(run),
                    };
                    return Some(Effect::Go {
                        targets,
                        reenter: false,
                    });
                }
                if stack.is_none() {
                    self.error(keyword, "`pop` is not inside a stack", "write it in a `stack` or one of its layers; a state of that name is `r#pop`");
                }
                Some(Effect::Pop { stack: stack? })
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
        let first = &written.paths[0].segments;
        let given = self.origin(Run::single(first[0].0));
        let named = first.len() + given.map_or(0, |given| given.run.len() / 2);
        let chart = &self.chart;
        let is_layer = |&state: &StateId| {
            chart[state]
                .parent
                .is_some_and(|parent| chart[parent].kind == Kind::Stack)
                && targets
                    .states
                    .iter()
                    .all(|&target| chart.holds(state, target))
        };
        let lineage = || chart.lineage(targets.states[0]);
        let layer = lineage().take(named).find(is_layer);
        if layer.is_none() {
            let keyword = self.tokens.text(keyword.start);
            let help = match lineage().position(|state| is_layer(&state)) {
                Some(steps) => format!(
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
        }
        layer
    }
}

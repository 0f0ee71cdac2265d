//! Adds states to the chart, and finds the state that a path names.

use crate::base::attributes::Attributes;
use crate::base::diagnostics::twice;
use crate::base::draft::Draft;
use crate::base::scope::Scope;
use rustc_hash::FxHashMap;
use statechart_chart::{Chart, Kind, Level, Lint, Name, State, StateId, Symbol};
use statechart_source::finding::{Code, Finding};
use statechart_source::{Span, limits};
use statechart_syntax::Run;
use statechart_syntax::expr::Path;

#[derive(Default)]
pub struct States<'a> {
    /// Each list is in document order.
    named: FxHashMap<&'a str, Vec<StateId>>,
    children: FxHashMap<(StateId, &'a str), StateId>,
    stand_ins: FxHashMap<String, StateId>,
}

/// Adds a state that no path names yet.
pub fn push(
    draft: &mut Draft<'_>,
    name: Name,
    span: Span,
    kind: Kind,
    parent: Option<StateId>,
    attributes: Attributes,
) -> StateId {
    let id = StateId::new(draft.chart.states.len());
    draft.add_former_names(Symbol::State(id), attributes.settings.was);
    draft.chart.states.push(State {
        name,
        prefixes: 0,
        // Empty until all states are known, unless `#[name]` gave one.
        label: attributes.label.unwrap_or_default(),
        span,
        expansion: draft.expansions.current,
        docs: attributes.docs,
        attributes: attributes.others,
        lints: attributes.lints,
        kind,
        is_overlay: false,
        parent,
        children: Vec::new(),
        histories: Vec::new(),
        last_descendant: id,
        initial: None,
        data: Vec::new(),
        vars: Vec::new(),
        subject: None,
        enter: Vec::new(),
        exit: Vec::new(),
        suspend: Vec::new(),
        resume: Vec::new(),
        during: Vec::new(),
        defers: Vec::new(),
        transitions: Vec::new(),
    });
    match (parent, kind) {
        (Some(parent), Kind::History { .. }) => draft.chart[parent].histories.push(id),
        (Some(parent), _) => draft.chart[parent].children.push(id),
        (None, _) => {}
    }
    id
}

/// The state's name after those of up to `prefixes` ancestors, never the root's.
pub fn dotted(chart: &Chart, state: StateId, prefixes: usize) -> String {
    let lineage = chart
        .lineage(state)
        .take_while(|&state| state != StateId::ROOT);
    let mut names: Vec<_> = lineage
        .take(prefixes + 1)
        .map(|state| &*chart[state].name.text)
        .collect();
    names.reverse();
    names.join(".")
}

impl<'a> States<'a> {
    /// Gives `state` the name at `token`. A second sibling of that name is renamed.
    pub fn declare(
        &mut self,
        draft: &mut Draft<'a>,
        parent: StateId,
        token: usize,
        state: StateId,
    ) {
        let word = draft.word(token);
        let first = *self.children.entry((parent, word)).or_insert(state);
        if first == state {
            return self.named.entry(word).or_default().push(state);
        }
        let error = twice(
            draft.tokens[token].span,
            draft.chart[first].name.span,
            "state",
            word,
        );
        draft.report(error.help("siblings need distinct names: rename one, or merge them"));
        draft.chart[state].name.text = format!("{word}Again{}", state.index());
    }

    pub fn has(&self, word: &str) -> bool {
        self.named.contains_key(word)
    }

    /// The state of each segment.
    pub fn resolve(
        &self,
        draft: &mut Draft<'a>,
        path: &Path,
        scope: &Scope,
    ) -> Option<Vec<StateId>> {
        let scope = scope.at(draft, path.first_name());
        let mut state = self.first_segment(draft, path, scope.state)?;
        warn_if_distant(draft, path.first_name(), state, &scope);
        let mut states = Vec::new();
        for segment in &path.segments {
            if !states.is_empty() {
                state = self.child(draft, state, segment.name)?;
            }
            draft.refer(segment.name, Symbol::State(state));
            states.push(state);
        }
        Some(states)
    }

    /// The state in `in(…)` or `done(…)`.
    pub fn tested(&self, draft: &mut Draft<'a>, path: &Path, scope: &Scope) -> Option<StateId> {
        let state = self.resolve(draft, path, scope)?.pop()?;
        if let Some(args) = path
            .segments
            .iter()
            .find_map(|segment| segment.args.as_ref())
        {
            draft.error(args.run, "only a target takes arguments", "remove them");
        }
        if draft.chart.is_history(state) {
            return draft.fail(
                path.run,
                "a history is never active",
                "name its parent, or one of the states that it restores",
            );
        }
        Some(state)
    }

    /// The whole of `path` as one name, if it leads out of a standalone fragment.
    pub fn outside(&self, draft: &mut Draft<'a>, path: &Path) -> Option<Name> {
        let first = path.first_name();
        if !draft.is_standalone() || self.has(draft.word(first)) || draft.is_parameter(first) {
            return None;
        }
        let names: Vec<_> = path
            .segments
            .iter()
            .map(|segment| draft.tokens.text(segment.name))
            .collect();
        let name = Name {
            text: names.join("."),
            ..draft.name(path.run.start)
        };
        draft.require("state", name.clone()).then_some(name)
    }

    /// A final state beside a standalone fragment, which stands for a state outside it.
    pub fn stand_in(&mut self, draft: &mut Draft<'a>, name: Name) -> StateId {
        *self.stand_ins.entry(name.text.clone()).or_insert_with(|| {
            let attributes = Attributes {
                label: Some(name.text.clone()),
                lints: vec![Lint {
                    code: None,
                    level: Level::Allow,
                }],
                ..Attributes::default()
            };
            let span = name.span;
            let state = push(
                draft,
                name,
                span,
                Kind::Final,
                Some(StateId::ROOT),
                attributes,
            );
            draft.chart[StateId::ROOT].last_descendant = state;
            state
        })
    }

    /// The nearest state of that name, or else the only one from which the rest of the path leads on.
    fn first_segment(&self, draft: &mut Draft<'a>, path: &Path, from: StateId) -> Option<StateId> {
        let (token, chart) = (path.first_name(), &draft.chart);
        let word = draft.word(token);
        let namesakes = match self.named.get(word).map(Vec::as_slice) {
            Some(&[only]) => return Some(only),
            Some(namesakes) => namesakes,
            // The way to a child of the root that a nearer namesake hides.
            None if word == chart.name.text && path.segments.len() > 1 => {
                return Some(StateId::ROOT);
            }
            None => {
                draft.unknown(token, format!("there is no state `{word}`"), |draft| {
                    let known = draft.chart.states[1..]
                        .iter()
                        .map(|state| &*state.name.text);
                    draft
                        .diagnostics
                        .did_you_mean(word, known)
                        .unwrap_or_else(|| match word == draft.chart.name.text {
                            true => "this is the machine; name a state in it".to_owned(),
                            false => format!("declare it: `state {word};`"),
                        })
                });
                return None;
            }
        };
        let child = |parent, word| self.children.get(&(parent, word)).copied();
        if let Some(state) = chart.lineage(from).find_map(|outer| child(outer, word)) {
            return Some(state);
        }
        let words = || path.segments.iter().map(|segment| draft.word(segment.name));
        let leads_on = |&first: &StateId| words().skip(1).try_fold(first, child).is_some();
        // Climbing from the path's rarest name keeps this quick among thousands of cousins.
        let named = words().map(|word| self.named.get(word).map_or(&[][..], Vec::as_slice));
        let (steps, rarest) = named.enumerate().min_by_key(|(_, states)| states.len())?;
        let firsts = rarest
            .iter()
            .filter_map(|&state| chart.lineage(state).nth(steps));
        let firsts = firsts.filter(|first| namesakes.binary_search(first).is_ok());
        let fitting: Vec<_> = firsts.filter(leads_on).take(4).collect();
        if fitting.len() < 2 {
            return Some(fitting.first().copied().unwrap_or(namesakes[0]));
        }
        let names: Vec<_> = fitting
            .iter()
            .map(|&state| format!("`{}`", dotted(chart, state, chart[state].prefixes)))
            .collect();
        draft.fail(
            Run::single(token),
            format!("more than one state is called `{word}`"),
            format!("say which: {}", names.join(" or ")),
        )
    }

    fn child(&self, draft: &mut Draft<'a>, parent: StateId, token: usize) -> Option<StateId> {
        let word = draft.word(token);
        let child = self.children.get(&(parent, word)).copied();
        if child.is_none() {
            let message = format!("`{}` has no child `{word}`", draft.chart[parent].label);
            draft.unknown(
                token,
                message,
                |Draft {
                     chart, diagnostics, ..
                 }| {
                    let known = chart[parent]
                        .children
                        .iter()
                        .chain(&chart[parent].histories);
                    let help = match self.named.get(word) {
                        Some(elsewhere) => Some(format!(
                            "did you mean `{}`?",
                            dotted(chart, elsewhere[0], limits::STATE_DEPTH)
                        )),
                        None => diagnostics
                            .did_you_mean(word, known.map(|&child| &*chart[child].name.text)),
                    };
                    help.unwrap_or_else(|| format!("declare it there: `state {word};`"))
                },
            );
        }
        child
    }
}

/// A fragment's author cannot have meant a state that is neither its own nor near the `include`.
fn warn_if_distant(draft: &mut Draft<'_>, token: usize, state: StateId, scope: &Scope) {
    let chart = &draft.chart;
    let (Some(copy), Some(parent)) = (draft.expansions.home(token).0, chart[state].parent) else {
        return;
    };
    let mut copies = std::iter::successors(chart[state].expansion, |&copy| chart[copy].outer);
    if chart.holds(parent, scope.state) || copies.any(|own| own == copy) {
        return;
    }
    let (word, fragment) = (draft.word(token), &chart[copy].include.text);
    let message =
        format!("`{word}` is neither in fragment `{fragment}` nor in scope at its `include`");
    let finding = Finding::new(Code::DistantState, draft.tokens[token].span, message)
        .label(
            chart[state].name.span,
            "it means this one, the only state that fits",
        )
        .help(format!(
            "make it a parameter of `{fragment}`, or write `{}`",
            dotted(chart, state, limits::STATE_DEPTH)
        ));
    scope.warn(draft, finding);
}

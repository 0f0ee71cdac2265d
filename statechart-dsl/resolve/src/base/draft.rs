//! A chart while it is being built, with the tokens that it is read from and what is wrong with them.

use super::constants::Constants;
use super::diagnostics::Diagnostics;
use super::expansions::Expansions;
use rustc_hash::FxHashSet;
use statechart_chart::{Chart, Former, Name, Need, StateId, Symbol};
use statechart_source::finding::{Finding, MachineId};
use statechart_source::{Sources, Span};
use statechart_syntax::{Run, Syntax, Tokens};

pub struct Draft<'a> {
    pub tokens: &'a Tokens,
    pub sources: &'a Sources,
    pub chart: Chart,
    pub diagnostics: Diagnostics<'a>,
    pub expansions: Expansions<'a>,
    pub constants: Constants<'a>,
    /// Each `was`, with what it is written on.
    pub former_names: Vec<(Symbol, String, Span)>,
    /// In a fragment that is read by itself: its parameters, and the vars whose ranges they decide.
    pub unbound: FxHashSet<&'a str>,
    /// The clock's rate is a guess, so whether a time is a whole number of ticks is unknown.
    pub is_clock_assumed: bool,
}

impl<'a> Draft<'a> {
    pub fn new(syntax: &'a Syntax, id: MachineId, name: usize) -> Self {
        Self {
            tokens: &syntax.tokens,
            sources: &syntax.sources,
            chart: blank_chart(id, name_at(&syntax.tokens, name)),
            diagnostics: Diagnostics::default(),
            expansions: Expansions::default(),
            constants: Constants::default(),
            former_names: Vec::new(),
            unbound: FxHashSet::default(),
            is_clock_assumed: false,
        }
    }

    pub fn word(&self, token: usize) -> &'a str {
        self.tokens.word(token)
    }

    pub fn name(&self, token: usize) -> Name {
        name_at(self.tokens, token)
    }

    pub fn span(&self, run: Run) -> Span {
        self.tokens.span(run)
    }

    /// The text of `run`, with a fragment's arguments in place.
    pub fn spell(&self, run: Run) -> String {
        self.tokens
            .spell_with(run, &|at| self.expansions.replacement(at))
    }

    /// After substitution, a parameter is left only where its argument was refused.
    pub fn is_parameter(&self, token: usize) -> bool {
        self.expansions.argument(token, self.word(token)).is_some()
    }

    /// Reports a declaration that a parameter of the same name would hide.
    pub fn refuse_parameter(&mut self, token: usize) {
        let word = self.word(token);
        if let Some((_, argument)) = self.expansions.argument(token, word) {
            let message = format!("`{word}` is a parameter of this fragment");
            let finding = Finding::invalid(self.tokens[token].span, message)
                .label(self.tokens[argument.parameter].span, "declared here");
            self.report(finding.help("rename one of them"));
        }
    }

    pub fn refer(&mut self, token: usize, symbol: Symbol) {
        self.chart
            .references
            .push((self.tokens[token].span, symbol));
    }

    pub fn add_former_names(&mut self, owner: Symbol, was: Vec<(String, Span)>) {
        self.former_names
            .extend(was.into_iter().map(|(text, span)| (owner, text, span)));
    }

    pub fn report(&mut self, finding: Finding) {
        self.diagnostics.add(finding, self.expansions.current);
    }

    pub fn error(&mut self, run: Run, message: impl Into<String>, help: impl Into<String>) {
        self.report(Finding::invalid(self.span(run), message).help(help));
    }

    /// Reports an error, and gives the `None` that stands for it.
    pub fn fail<T>(
        &mut self,
        run: Run,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Option<T> {
        self.error(run, message, help);
        None
    }

    pub fn reported<T>(&mut self, result: Result<T, Box<Finding>>) -> Option<T> {
        result.map_err(|finding| self.report(*finding)).ok()
    }

    /// Reports an unknown name, unless an earlier error may be the reason.
    pub fn unknown(&mut self, token: usize, message: String, help: impl FnOnce(&Self) -> String) {
        if self.diagnostics.should_report(self.word(token)) {
            self.error(Run::single(token), message, help(self));
        }
    }

    /// Notes that these tokens are left out of the chart.
    pub fn skip(&mut self, run: Run) {
        for at in run.indices() {
            self.diagnostics.skip(self.tokens.word(at));
        }
    }

    /// Whether this is a fragment that is read by itself.
    pub fn is_standalone(&self) -> bool {
        self.chart.outside.is_some()
    }

    /// The state that has the machine's own items, or the standalone fragment's.
    pub fn top(&self) -> StateId {
        self.chart
            .outside
            .as_ref()
            .map_or(StateId::ROOT, |outside| outside.state)
    }

    /// Whether an item of `state`, in the current copy, stands directly in the machine or in its fragment.
    pub fn is_outermost(&self, state: StateId) -> bool {
        state
            == self
                .expansions
                .current
                .map_or(self.top(), |copy| self.chart[copy].state)
    }

    /// Leaves it to whoever includes a standalone fragment to provide this. False in a machine.
    pub fn require(&mut self, kind: &'static str, name: Name) -> bool {
        let Some(outside) = &mut self.chart.outside else {
            return false;
        };
        if !self.unbound.contains(&*name.text) {
            outside.needs.push(Need { kind, name });
        }
        true
    }

    /// The same for a setting that `token` calls for.
    pub fn require_setting(&mut self, setting: &str, token: usize) -> bool {
        self.require(
            "setting",
            Name {
                text: setting.to_owned(),
                ..self.name(token)
            },
        )
    }

    /// Whether `state` only stands for the state that includes a standalone fragment, whose kind and
    /// other items are unknown. If so, the fragment is noted to depend on them.
    pub fn depends_on_includer(&mut self, state: StateId) -> bool {
        let outside = self
            .chart
            .outside
            .as_mut()
            .filter(|outside| outside.state == state);
        outside.map(|outside| outside.is_partial = true).is_some()
    }
}

fn name_at(tokens: &Tokens, token: usize) -> Name {
    Name {
        text: tokens.word(token).to_owned(),
        span: tokens[token].span,
        token: tokens.rust_span(token),
    }
}

fn blank_chart(id: MachineId, name: Name) -> Chart {
    Chart {
        id,
        name,
        visibility: syn::Visibility::Inherited,
        docs: Vec::new(),
        attributes: Vec::new(),
        generics: syn::Generics::default(),
        is_async: false,
        clock: None,
        is_wall: false,
        context: None,
        error: None,
        queue: None,
        budget: None,
        starts_anywhere: false,
        former: Former::default(),
        states: Vec::new(),
        transitions: Vec::new(),
        events_item: None,
        events: Vec::new(),
        matches_event_prefixes: false,
        functions: Vec::new(),
        hooks: Vec::new(),
        vars: Vec::new(),
        constants: Vec::new(),
        tasks: Vec::new(),
        assertions: Vec::new(),
        expansions: Vec::new(),
        outside: None,
        references: Vec::new(),
    }
}

//! Reads a fragment by itself, as the one state of a machine, and lists what it needs from outside.
//!
//! An outside state is a final one beside it. Whatever else only an `include` could explain is
//! taken for Rust, which the checker lets go either way.

use super::Resolver;
use super::attributes::Attributes;
use super::values::Scope;
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use statechart_chart::naming;
use statechart_chart::{
    Block, EventId, Guard, Hook, HookId, Kind, Level, Lint, Name, Need, Outside, StateId,
};
use statechart_source::finding::Code;
use statechart_syntax::tree::{self, Body, Item, ItemKind, Path};
use statechart_syntax::{Run, TokenKind, trees};
use syn::{Fields, Member, Pat};

fn allow(code: Option<Code>) -> Lint {
    Lint {
        code,
        level: Level::Allow,
    }
}

impl<'a> Resolver<'a> {
    pub(super) fn run_alone(&mut self, item: &'a Item, params: Option<Run>, body: &'a Body) {
        let (tokens, name, span) = (self.tokens, self.chart.name.clone(), self.span(item.run));
        let params = params.map_or(Vec::new(), |list| tokens.split(list.inside(), false));
        self.own_unknowns
            .extend(params.iter().map(|param| tokens.word(param.start)));
        let docs = item
            .attributes
            .iter()
            .copied()
            .filter(|run| tokens[run.start].kind == TokenKind::Doc);
        self.chart.docs = self
            .attributes(&docs.collect::<Vec<_>>(), super::attributes::Owner::Other)
            .docs;
        // The including state may use its events, and lead out of any of its states.
        let lints = vec![allow(Some(Code::UnusedEvent)), allow(Some(Code::DeadEnd))];
        let root = self.push_state(
            name.clone(),
            span,
            Kind::Plain,
            None,
            Attributes {
                lints,
                ..Attributes::default()
            },
        );
        self.top = self.push_state(name, span, Kind::Plain, Some(root), Attributes::default());
        self.chart.outside = Some(Outside {
            state: self.top,
            needs: Vec::new(),
            is_partial: false,
        });
        self.build_body(self.top, &body.items, 0);
        self.chart[root].last_descendant = self.chart[self.top].last_descendant;
        self.check_widths();
        if self.is_too_big {
            return;
        }
        self.label_states();
        self.declare_shared();
        self.assume_clock();
        self.assume_payloads();
        self.fill_states();
        self.finish_alone();
    }

    pub(super) fn is_alone(&self) -> bool {
        self.chart.outside.is_some()
    }

    /// Notes that the outside must have this, if there is an outside.
    pub(super) fn needs(&mut self, kind: &'static str, name: Name) -> bool {
        let Some(outside) = &mut self.chart.outside else {
            return false;
        };
        if !self.own_unknowns.contains(&*name.text) {
            outside.needs.push(Need { kind, name });
        }
        true
    }

    pub(super) fn is_own_unknown(&mut self, token: usize) -> bool {
        let token = self
            .origin(Run::single(token))
            .map_or(token, |given| given.run.start);
        self.own_unknowns.contains(self.tokens.word(token))
    }

    /// Notes that the machine must have this setting, which `token` calls for.
    pub(super) fn needs_setting(&mut self, text: &str, token: usize) -> bool {
        self.needs(
            "setting",
            Name {
                text: text.to_owned(),
                ..self.name(token)
            },
        )
    }

    /// Whether this would be right in an including state of another kind, or with more in it.
    pub(super) fn depends_on_includer(&mut self, state: StateId) -> bool {
        let outside = self.chart.outside.as_mut().filter(|it| it.state == state);
        outside.map(|it| it.is_partial = true).is_some()
    }

    pub(super) fn needs_stack(&mut self, token: usize) -> bool {
        self.needs_setting("stack", token) && self.depends_on_includer(self.top)
    }

    /// Whether `path` names a state that is not the fragment's.
    pub(super) fn leads_outside(&mut self, path: &Path) -> bool {
        if !self.is_alone() {
            return false;
        }
        let first = Run::single(path.segments[0].0);
        let first = self.origin(first).map_or(first, |given| given.run);
        let namesakes = self.states_named.get(self.tokens.word(first.start));
        if namesakes.is_some() || self.tokens[first.start].kind != TokenKind::Word {
            return false;
        }
        let name = self.outside_name(path);
        self.needs("state", name)
    }

    fn outside_name(&self, path: &Path) -> Name {
        let names: Vec<_> = path
            .segments
            .iter()
            .map(|&(name, _)| self.spell(Run::single(name)))
            .collect();
        Name {
            text: names.join("."),
            ..self.name(path.segments[0].0)
        }
    }

    /// The stand-in for the first of `targets` that is outside.
    pub(super) fn outside_target(
        &mut self,
        targets: &tree::Targets,
        scope: &Scope,
    ) -> Option<StateId> {
        let outside: Vec<_> = targets
            .paths
            .iter()
            .filter(|path| self.leads_outside(path))
            .collect();
        let name = self.outside_name(outside.first()?);
        for args in outside
            .iter()
            .flat_map(|path| &path.segments)
            .filter_map(|&(_, args)| args)
        {
            self.arguments(args, scope);
        }
        Some(self.stand_in(name))
    }

    pub(super) fn stand_in(&mut self, name: Name) -> StateId {
        if let Some(&state) = self.stand_ins.get(&name.text) {
            return state;
        }
        let (label, span) = (name.text.clone(), name.span);
        let attributes = Attributes {
            label: Some((label.clone(), span)),
            lints: vec![allow(None)],
            ..Attributes::default()
        };
        let state = self.push_state(name, span, Kind::Final, Some(StateId::ROOT), attributes);
        self.chart[StateId::ROOT].last_descendant = state;
        self.stand_ins.insert(label, state);
        state
    }

    /// That an outside state is done is one more event.
    pub(super) fn outside_done(&mut self, path: &Path) -> EventId {
        let label = format!("done.{}", self.outside_name(path).text);
        let known = self
            .chart
            .event_ids()
            .find(|&event| self.chart[event].label == label);
        known.unwrap_or_else(|| {
            let mut event = self.bare_event(path.run.start);
            (event.name.text, event.label) = (label.clone(), label);
            self.chart.events.push(event);
            EventId::new(self.chart.events.len() - 1)
        })
    }

    pub(super) fn outside_hook(&mut self, name: usize) {
        let word = self.tokens.word(name);
        if !self.hook_named.contains_key(word) && self.needs("hook", self.name(name)) {
            self.hook_named
                .insert(word, HookId::new(self.chart.hooks.len()));
            self.chart.hooks.push(Hook {
                name: self.name(name),
                docs: Vec::new(),
                is_view: false,
                params: Vec::new(),
            });
        }
    }

    /// Whether the names, fields and sums in `run` have a value that is not the fragment's.
    pub(super) fn reads_outside(&mut self, run: Run, scope: &Scope) -> bool {
        let mut is_outside = false;
        for at in run
            .indices()
            .take_while(|_| self.is_alone())
            .collect::<Vec<_>>()
        {
            let tokens = self.tokens;
            let is_value = self.is_free_name(at, run)
                && tokens.text(at + 1) != "("
                && !self.is_time(Run::new(at - 1, at + 1));
            let is_owner = scope.is_in_assertion
                && tokens[at].kind == TokenKind::Word
                && tokens.text(at + 1) == ".";
            let given = self.origin(Run::single(at));
            let (name, from) = given.map_or((at, scope.clone()), |given| {
                (given.run.start, given.scope(scope))
            });
            let word = tokens.word(name);
            if is_owner && !is_value && !self.states_named.contains_key(word) {
                is_outside |= self.needs("state", self.name(name));
            } else if is_value
                && self.is_chart_name(name)
                && self.variable(word, &from).is_none()
                && !self.states_named.contains_key(word)
            {
                is_outside |= self.needs("value", self.name(name));
            }
        }
        is_outside
    }

    pub(super) fn unknown_block(&mut self, run: Run, scope: &Scope) -> Block {
        self.block_of(Group::new(Delimiter::Brace, TokenStream::new()), run, scope)
    }

    /// An assertion about the outside is left out.
    pub(super) fn unknown_guard(&mut self, run: Run, scope: &Scope) -> Option<Guard> {
        (!scope.is_in_assertion).then(|| Guard::Block(self.unknown_block(run, scope).into()))
    }

    /// A pattern in which each parameter is a constant, and so binds nothing.
    pub(super) fn with_constants(&self, pattern: TokenStream) -> TokenStream {
        let mut trees = pattern.into_iter().peekable();
        let mut changed = TokenStream::new();
        while let Some(tree) = trees.next() {
            changed.extend([match &tree {
                TokenTree::Group(group) => {
                    trees::refilled(group, self.with_constants(group.stream()))
                }
                TokenTree::Ident(name)
                    if self.own_unknowns.contains(&*name.to_string())
                        && !trees::is_mark(trees.peek(), ':') =>
                {
                    naming::ident(
                        &format!("ITS_{}", name.to_string().to_uppercase()),
                        name.span(),
                    )
                    .into()
                }
                _ => tree,
            }]);
        }
        changed
    }

    fn assume_clock(&mut self) {
        let tokens = self.tokens;
        let items = self
            .placed_items()
            .into_iter()
            .filter(|(_, it)| it.item.body().is_none());
        let mut all = items.flat_map(|(_, placed)| placed.item.run.indices());
        let ticks = all.find(|&at| {
            matches!(tokens.text(at), "ticks" | "tick") && tokens[at - 1].kind == TokenKind::Number
        });
        if let Some(at) = ticks.filter(|_| self.chart.clock.is_none()) {
            self.needs_setting("clock", at);
            (self.chart.clock, self.has_faulty_clock) = (Some(1_000), true);
        }
    }

    /// Gives each undeclared event the fields that its patterns show.
    fn assume_payloads(&mut self) {
        for (_, placed) in self.placed_items() {
            self.expansion = placed.expansion;
            let alternatives = match &placed.item.kind {
                ItemKind::Transition(tree::Transition {
                    trigger: Some((tree::Trigger::On(list), _)),
                    ..
                })
                | ItemKind::Assertion {
                    stimulus:
                        Some(tree::Stimulus {
                            trigger: (tree::Trigger::On(list), _),
                            ..
                        }),
                    ..
                } => list,
                _ => continue,
            };
            for alternative in alternatives {
                if let tree::Alternative::Signal {
                    name,
                    pattern: Some(brackets),
                } = *alternative
                    && self.tokens.text(name) != "error"
                    && let Ok(event) = self.event(name)
                    && !self.is_declared(event)
                    && let Ok(payload) = self.tokens.pattern(brackets, None)
                {
                    widen(&mut self.chart[event].fields, &payload);
                }
            }
        }
    }

    fn finish_alone(&mut self) {
        let chart = &self.chart;
        let first = chart[self.top]
            .children
            .first()
            .filter(|_| chart[self.top].initial.is_none());
        if first.is_some_and(|&first| chart.params(first).next().is_some()) {
            self.depends_on_includer(self.top);
        }
        let raised: Vec<_> = self
            .chart
            .actions()
            .filter_map(|action| match action.kind {
                statechart_chart::ActionKind::Raise(event, _) => Some(event),
                _ => None,
            })
            .collect();
        for event in self.chart.event_ids() {
            // The outside may raise it.
            self.chart[event].is_internal &= raised.contains(&event);
            if !self.is_declared(event)
                && self.event_named.contains_key(&*self.chart[event].name.text)
            {
                self.needs("event", self.chart[event].name.clone());
            }
        }
        let Some(outside) = &mut self.chart.outside else {
            return;
        };
        outside
            .needs
            .sort_by_key(|need| (need.kind, need.name.text.clone()));
        outside
            .needs
            .dedup_by_key(|need| (need.kind, need.name.text.clone()));
    }
}

fn widen(fields: &mut Fields, payload: &Pat) {
    match payload {
        Pat::TupleStruct(tuple) => {
            let shown = tuple
                .elems
                .iter()
                .filter(|part| !statechart_syntax::pattern::is_rest(part));
            let types = (0..shown.count().max(fields.len())).map(|_| quote::quote!(_));
            *fields = Fields::Unnamed(syn::parse_quote!((#(#types),*)));
        }
        Pat::Struct(named) => {
            let mut names: Vec<_> = fields
                .iter()
                .filter_map(|field| field.ident.clone())
                .collect();
            for field in &named.fields {
                if let Member::Named(name) = &field.member
                    && !names.contains(name)
                {
                    names.push(name.clone());
                }
            }
            *fields = Fields::Named(syn::parse_quote!({ #(#names: _),* }));
        }
        _ => {}
    }
}

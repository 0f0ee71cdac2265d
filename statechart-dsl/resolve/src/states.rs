//! Builds the tree of states, and checks which kind of state may stand where.
//!
//! A state in the wrong place becomes a plain one, so that its name and its items still count.

use super::attributes::{Attributes, Owner};
use super::fragments::Placed;
use super::{Resolver, twice};
use statechart_chart::{Kind, Name, State, StateId, Symbol};
use statechart_source::Span;
use statechart_source::finding::Finding;
use statechart_source::limits;
use statechart_syntax::Run;
use statechart_syntax::tree::{self, Item, ItemKind};

impl<'a> Resolver<'a> {
    pub(super) fn build_states(&mut self, item: &'a Item, machine: &'a tree::Machine) {
        let mut attributes = self.attributes(&item.attributes, Owner::Machine);
        self.chart.docs = std::mem::take(&mut attributes.docs);
        self.chart.attributes = std::mem::take(&mut attributes.others);
        self.chart.budget = attributes.settings.budget;
        self.chart.starts_anywhere = attributes.settings.starts_anywhere;
        self.former.forget = std::mem::take(&mut attributes.settings.forget);
        let root = self.push_state(
            self.chart.name.clone(),
            self.span(item.run),
            Kind::Plain,
            None,
            attributes,
        );
        self.build_body(root, &machine.body.items, 0);
        self.expansion = None;
        self.check_widths();
        if self.chart.is_leaf(root) {
            if self.lost_words.is_empty() && !self.has_gaps {
                let message = format!("machine `{}` has no states", self.chart.name.text);
                self.error(Run::single(machine.name), message, "add one: `state Idle;`");
            }
            let name = Name {
                text: "Empty".to_owned(),
                ..self.chart.name.clone()
            };
            let span = name.span;
            self.chart[root].last_descendant =
                self.push_state(name, span, Kind::Plain, Some(root), Attributes::default());
        }
    }

    pub(super) fn push_state(
        &mut self,
        name: Name,
        span: Span,
        kind: Kind,
        parent: Option<StateId>,
        attributes: Attributes,
    ) -> StateId {
        let id = StateId::new(self.chart.states.len());
        self.former.add(Symbol::State(id), attributes.settings.was);
        self.chart.states.push(State {
            name,
            prefixes: 0,
            // Empty until `label_states`, unless `#[name]` gave one.
            label: attributes.label.map(|(label, _)| label).unwrap_or_default(),
            span,
            expansion: self.expansion,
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
        self.bodies.push(Vec::new());
        self.declarations.push(None);
        match (parent, kind) {
            (Some(parent), Kind::History { .. }) => self.chart[parent].histories.push(id),
            (Some(parent), _) => self.chart[parent].children.push(id),
            (None, _) => {}
        }
        id
    }

    pub(super) fn build_body(&mut self, state: StateId, items: &'a [Item], depth: usize) {
        let mut body = Vec::new();
        self.expand(state, items, self.expansion, &mut body);
        let has_children = body
            .iter()
            .any(|placed| matches!(placed.item.kind, ItemKind::State(_)));
        self.check_contents(state, &body, has_children);
        for &Placed { item, expansion } in &body {
            self.expansion = expansion;
            match &item.kind {
                ItemKind::State(child) if self.has_room(child.name, depth) => {
                    self.build_state(state, item, child, depth)
                }
                &ItemKind::History { is_deep, name, .. }
                    if self.has_room(name, depth)
                        && self.allows_history(state, name, has_children) =>
                {
                    self.add_child(state, item, name, Kind::History { deep: is_deep });
                }
                ItemKind::Junk => self.lose(item.run),
                _ => {}
            }
        }
        self.chart[state].last_descendant = StateId::new(self.chart.states.len() - 1);
        self.bodies[state.index()] = body;
        self.check_deep_histories(state);
    }

    pub(super) fn check_widths(&mut self) {
        let of_kind = |kind| {
            self.chart
                .states
                .iter()
                .filter(move |state| state.kind == kind)
        };
        let region = of_kind(Kind::Parallel)
            .flat_map(|parallel| &parallel.children)
            .nth(limits::REGIONS);
        let layer = of_kind(Kind::Stack).find_map(|stack| stack.children.get(limits::LAYERS));
        let (state, message, help) = match (region, layer) {
            (Some(&state), _) => (
                state,
                format!("the machine has more than {} regions", limits::REGIONS),
                "split it into several machines",
            ),
            (_, Some(&state)) => (
                state,
                format!("the stack has more than {} layers", limits::LAYERS),
                "put layers that are never pushed over each other in one state",
            ),
            _ => return,
        };
        self.is_too_big = true;
        self.report(Finding::invalid(self.chart[state].name.span, message).help(help));
    }

    fn has_room(&mut self, name: usize, depth: usize) -> bool {
        let span = self.tokens[name].span;
        let excess = if depth >= limits::STATE_DEPTH {
            Finding::invalid(
                span,
                format!("states are nested more than {} deep", limits::STATE_DEPTH),
            )
            .help("flatten the chart")
        } else if self.chart.states.len() > limits::STATES {
            limits::too_many_states(span)
        } else {
            return true;
        };
        self.has_gaps = true;
        if !std::mem::replace(&mut self.is_too_big, true) {
            self.report(excess);
        }
        false
    }

    fn build_state(
        &mut self,
        parent: StateId,
        item: &'a Item,
        state: &'a tree::State,
        depth: usize,
    ) {
        let keyword = self.tokens.text(state.keyword);
        let mut kind = match keyword {
            "parallel" => Kind::Parallel,
            "stack" => Kind::Stack,
            "final" => Kind::Final,
            "choice" => Kind::Choice,
            _ => Kind::Plain,
        };
        let parent_kind = self.chart[parent].kind;
        if matches!(kind, Kind::Final | Kind::Choice)
            && matches!(parent_kind, Kind::Parallel | Kind::Stack)
        {
            let (outer, part) = if parent_kind == Kind::Stack {
                ("stack", "layers")
            } else {
                ("parallel", "regions")
            };
            let message = format!("a `{keyword}` cannot stand directly in a `{outer}`");
            self.error(
                Run::single(state.keyword),
                message,
                format!("move it into one of the {part}, or out of the `{outer}`"),
            );
            kind = Kind::Plain;
        }
        if state.is_overlay && parent_kind != Kind::Stack && !self.depends_on_includer(parent) {
            let help = "move it directly into a `stack`, or remove `overlay`";
            self.error(
                Run::single(item.run.start),
                "only a layer of a stack can be an overlay",
                help,
            );
        }
        let id = self.add_child(parent, item, state.name, kind);
        self.chart[id].is_overlay = state.is_overlay && parent_kind == Kind::Stack;
        self.build_body(
            id,
            state.body.as_ref().map_or(&[], |body| &body.items),
            depth + 1,
        );
    }

    fn add_child(&mut self, parent: StateId, item: &'a Item, token: usize, kind: Kind) -> StateId {
        self.refuse_parameter(token);
        let attributes = self.attributes(&item.attributes, Owner::Named);
        let id = self.push_state(
            self.name(token),
            self.span(item.run),
            kind,
            Some(parent),
            attributes,
        );
        self.declarations[id.index()] = Some(item);
        let word = self.tokens.word(token);
        let first = *self.child_named.entry((parent, word)).or_insert(id);
        if first == id {
            self.states_named.entry(word).or_default().push(id);
        } else {
            let error = twice(
                self.tokens[token].span,
                self.chart[first].name.span,
                "state",
                word,
            );
            self.report(error.help("siblings need distinct names: rename one, or merge them"));
            self.chart[id].name.text = format!("{word}Again{}", id.index());
        }
        id
    }

    fn check_contents(&mut self, state: StateId, body: &[Placed], has_children: bool) {
        let name = self.chart[state].name.clone();
        let (message, help) = match self.chart[state].kind {
            Kind::Stack if !has_children => {
                ("a stack needs at least one layer", "add a `state` to it")
            }
            Kind::Final if has_children => (
                "a final state cannot hold other states",
                "make it a `state`, with a `final` inside",
            ),
            Kind::Choice if has_children => {
                ("a choice cannot hold other states", "move them beside it")
            }
            _ => return,
        };
        if !body
            .iter()
            .any(|placed| matches!(placed.item.kind, ItemKind::Junk))
        {
            self.report(Finding::invalid(name.span, message).help(help));
        }
        self.chart[state].kind = Kind::Plain;
    }

    fn allows_history(&mut self, parent: StateId, name: usize, has_children: bool) -> bool {
        let (message, help) = if self.chart[parent].kind == Kind::Stack {
            (
                "a stack cannot have a history",
                "`push` keeps a layer as it was; a history goes inside a layer",
            )
        } else if !has_children && self.depends_on_includer(parent) {
            self.lose(Run::single(name));
            return false;
        } else if !has_children {
            (
                "this history has no states to remember",
                "put it beside the states, inside their parent",
            )
        } else {
            return true;
        };
        self.error(Run::single(name), message, help);
        self.lose(Run::single(name));
        false
    }

    fn check_deep_histories(&mut self, state: StateId) {
        let chart = &self.chart;
        let is_deep = |&history: &StateId| chart[history].kind == Kind::History { deep: true };
        let deep: Vec<_> = chart[state]
            .histories
            .iter()
            .copied()
            .filter(is_deep)
            .collect();
        if deep.is_empty() {
            return;
        }
        let Some(stack) = chart
            .subtree(state)
            .find(|&inner| chart[inner].kind == Kind::Stack)
        else {
            return;
        };
        for history in deep {
            let finding = Finding::invalid(
                self.chart[history].name.span,
                "a deep history cannot reach over a stack",
            )
            .label(
                self.chart[stack].name.span,
                "this stack is inside its parent",
            )
            .help("remove `deep`, or move the stack out");
            self.report(finding);
            self.chart[history].kind = Kind::History { deep: false };
        }
    }
}

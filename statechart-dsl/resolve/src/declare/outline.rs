//! Takes a machine's body, and gives its tree of states, each with its items.
//!
//! A state in the wrong place becomes a plain one, so that its name and its items still count.

use crate::base::attributes::{self, Owner};
use crate::base::draft::Draft;
use crate::fragments::include::{Includer, Member};
use crate::symbols::{Env, states};
use rustc_hash::FxHashMap;
use statechart_chart::{Kind, StateId};
use statechart_source::finding::Finding;
use statechart_source::limits;
use statechart_syntax::Run;
use statechart_syntax::tree::{self, Item, ItemKind, StateKind};

#[derive(Default)]
pub struct Outline<'a> {
    bodies: FxHashMap<StateId, Vec<Member<'a>>>,
    /// The item that declares each state or history.
    declarations: FxHashMap<StateId, Member<'a>>,
}

impl<'a> Outline<'a> {
    /// Builds the states inside `top`. `None` if the machine is past a limit on size.
    pub fn build(
        env: &mut Env<'a>,
        includer: Includer<'a>,
        top: StateId,
        items: &'a [Item],
    ) -> Option<Self> {
        let mut builder = Builder {
            env,
            includer,
            outline: Self::default(),
        };
        builder.body(top, items, 0);
        let Builder {
            includer, outline, ..
        } = builder;
        env.draft.expansions.current = None;
        (is_narrow_enough(&mut env.draft) && !includer.is_too_big).then_some(outline)
    }

    pub fn body(&self, state: StateId) -> &[Member<'a>] {
        self.bodies.get(&state).map_or(&[], Vec::as_slice)
    }

    pub fn declaration(&self, state: StateId) -> Option<&Item> {
        self.declarations.get(&state).map(|member| &*member.item)
    }

    /// The state as it is written. Its kind in the chart may have been changed after an error.
    pub fn written(&self, state: StateId) -> Option<&tree::State> {
        match &self.declaration(state)?.kind {
            ItemKind::State(written) => Some(written),
            _ => None,
        }
    }

    /// Visits each item of each state, in document order of the states, and in the item's copy of a fragment.
    pub fn for_each(&self, env: &mut Env<'a>, mut visit: impl FnMut(&mut Env<'a>, StateId, &Item)) {
        for state in env.draft.chart.state_ids() {
            for member in self.body(state) {
                env.draft.expansions.current = member.expansion;
                visit(env, state, &member.item);
            }
        }
    }
}

struct Builder<'e, 'a> {
    env: &'e mut Env<'a>,
    includer: Includer<'a>,
    outline: Outline<'a>,
}

impl<'a> Builder<'_, 'a> {
    fn body(&mut self, state: StateId, items: &'a [Item], depth: usize) {
        let mut body = Vec::new();
        self.includer
            .expand(&mut self.env.draft, state, items, &mut body);
        let has_children = body
            .iter()
            .any(|member| matches!(member.item.kind, ItemKind::State(_)));
        check_contents(&mut self.env.draft, state, &body, has_children);
        for member in &body {
            self.env.draft.expansions.current = member.expansion;
            match &member.item.kind {
                ItemKind::State(child) if self.has_room(child.name, depth) => {
                    self.state(state, member, child, depth)
                }
                &ItemKind::History { is_deep, name, .. }
                    if self.has_room(name, depth)
                        && allows_history(&mut self.env.draft, state, name, has_children) =>
                {
                    self.add_child(state, member, name, Kind::History { deep: is_deep });
                }
                ItemKind::Junk => self.env.draft.skip(member.item.run),
                _ => {}
            }
        }
        let draft = &mut self.env.draft;
        draft.chart[state].last_descendant = StateId::new(draft.chart.states.len() - 1);
        check_deep_histories(draft, state);
        self.outline.bodies.insert(state, body);
    }

    fn has_room(&mut self, name: usize, depth: usize) -> bool {
        let draft = &mut self.env.draft;
        let span = draft.tokens[name].span;
        let excess = if depth >= limits::STATE_DEPTH {
            Finding::invalid(
                span,
                format!("states are nested more than {} deep", limits::STATE_DEPTH),
            )
            .help("flatten the chart")
        } else if draft.chart.states.len() > limits::STATES {
            limits::too_many_states(span)
        } else {
            return true;
        };
        draft.diagnostics.note_gap();
        if !std::mem::replace(&mut self.includer.is_too_big, true) {
            draft.report(excess);
        }
        false
    }

    fn state(&mut self, parent: StateId, member: &Member<'a>, state: &tree::State, depth: usize) {
        let draft = &mut self.env.draft;
        let mut kind = match state.kind {
            StateKind::Plain => Kind::Plain,
            StateKind::Parallel => Kind::Parallel,
            StateKind::Stack => Kind::Stack,
            StateKind::Final => Kind::Final,
            StateKind::Choice => Kind::Choice,
        };
        let parent_kind = draft.chart[parent].kind;
        let is_layer = parent_kind == Kind::Stack;
        if matches!(kind, Kind::Final | Kind::Choice) && (is_layer || parent_kind == Kind::Parallel)
        {
            let (outer, parts) = if is_layer {
                ("stack", "layers")
            } else {
                ("parallel", "regions")
            };
            let message = format!(
                "a `{}` cannot stand directly in a `{outer}`",
                draft.word(state.keyword)
            );
            draft.error(
                Run::single(state.keyword),
                message,
                format!("move it into one of the {parts}, or out of the `{outer}`"),
            );
            kind = Kind::Plain;
        }
        if state.is_overlay && !is_layer && !draft.depends_on_includer(parent) {
            let help = "move it directly into a `stack`, or remove `overlay`";
            draft.error(
                Run::single(member.item.run.start),
                "only a layer of a stack can be an overlay",
                help,
            );
        }
        let id = self.add_child(parent, member, state.name, kind);
        self.env.draft.chart[id].is_overlay = state.is_overlay && is_layer;
        self.body(id, member.body, depth + 1);
    }

    fn add_child(
        &mut self,
        parent: StateId,
        member: &Member<'a>,
        token: usize,
        kind: Kind,
    ) -> StateId {
        let draft = &mut self.env.draft;
        draft.refuse_parameter(token);
        let attributes = attributes::read(draft, &member.item.attributes, Owner::Named);
        let id = states::push(
            draft,
            draft.name(token),
            draft.span(member.item.run),
            kind,
            Some(parent),
            attributes,
        );
        self.env.states.declare(draft, parent, token, id);
        self.outline.declarations.insert(id, member.clone());
        id
    }
}

fn is_narrow_enough(draft: &mut Draft<'_>) -> bool {
    let of_kind = |kind| {
        draft
            .chart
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
        _ => return true,
    };
    draft.report(Finding::invalid(draft.chart[state].name.span, message).help(help));
    false
}

fn check_contents(draft: &mut Draft<'_>, state: StateId, body: &[Member<'_>], has_children: bool) {
    let (message, help) = match (draft.chart[state].kind, has_children) {
        (Kind::Stack, false) => ("a stack needs at least one layer", "add a `state` to it"),
        (Kind::Final, true) => (
            "a final state cannot hold other states",
            "make it a `state`, with a `final` inside",
        ),
        (Kind::Choice, true) => ("a choice cannot hold other states", "move them beside it"),
        _ => return,
    };
    if !body
        .iter()
        .any(|member| matches!(member.item.kind, ItemKind::Junk))
    {
        draft.report(Finding::invalid(draft.chart[state].name.span, message).help(help));
    }
    draft.chart[state].kind = Kind::Plain;
}

fn allows_history(draft: &mut Draft<'_>, parent: StateId, name: usize, has_children: bool) -> bool {
    let run = Run::single(name);
    if draft.chart[parent].kind == Kind::Stack {
        draft.error(
            run,
            "a stack cannot have a history",
            "`push` keeps a layer as it was; a history goes inside a layer",
        );
    } else if has_children {
        return true;
    } else if !draft.depends_on_includer(parent) {
        draft.error(
            run,
            "this history has no states to remember",
            "put it beside the states, inside their parent",
        );
    }
    draft.skip(run);
    false
}

fn check_deep_histories(draft: &mut Draft<'_>, state: StateId) {
    let chart = &draft.chart;
    let is_deep = |&history: &StateId| chart[history].kind == Kind::History { deep: true };
    let deep: Vec<_> = chart[state]
        .histories
        .iter()
        .copied()
        .filter(is_deep)
        .collect();
    let mut inside = chart.subtree(state).take_while(|_| !deep.is_empty());
    let Some(stack) = inside.find(|&inner| chart[inner].kind == Kind::Stack) else {
        return;
    };
    for history in deep {
        let finding = Finding::invalid(
            draft.chart[history].name.span,
            "a deep history cannot reach over a stack",
        )
        .label(
            draft.chart[stack].name.span,
            "this stack is inside its parent",
        );
        draft.report(finding.help("remove `deep`, or move the stack out"));
        draft.chart[history].kind = Kind::History { deep: false };
    }
}

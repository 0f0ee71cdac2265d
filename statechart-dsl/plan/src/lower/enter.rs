//! Enters states, outer to inner, and raises `done`.

use super::{Job, Lowerer, MOST_REGIONS_WRITTEN_OUT, when};
use crate::defaults::{Start, first_children, start_of};
use crate::{ArgumentSource, Cond, Input, Label, Observation, Op, Ops, ProcId, RegisterId, Role};
use statechart_chart::{Kind, Signal, StateId, Targets};
use statechart_source::Span;
use statechart_source::finding::Finding;

/// Where an entry is heading, and who supplies the data on the way.
#[derive(Clone, Copy)]
pub(super) struct Way<'a> {
    targets: &'a [StateId],
    source: Option<ArgumentSource>,
    /// What to point at if a state's data is missing.
    blame: Span,
}

impl<'a> Way<'a> {
    pub(super) fn to(targets: &'a Targets, source: ArgumentSource) -> Self {
        Self {
            targets: &targets.states,
            source: Some(source),
            blame: targets.span,
        }
    }

    /// No target, but data for one state.
    pub(super) fn handing(source: ArgumentSource, blame: Span) -> Self {
        Self {
            source: Some(source),
            ..Self::usual(blame)
        }
    }

    /// No target: each state starts as usual.
    pub(super) fn usual(blame: Span) -> Self {
        Self {
            targets: &[],
            source: None,
            blame,
        }
    }
}

impl Lowerer<'_> {
    pub(super) fn start(&mut self) -> ProcId {
        let root = StateId::ROOT;
        let mut body = self.enter_root();
        body.extend(self.enter_inside(root, Way::usual(self.chart.name.span), true));
        self.add_proc("begin".to_owned(), Input::Nothing, body)
    }

    pub(super) fn enter_root(&mut self) -> Ops {
        let mut ops = self.make_vars(StateId::ROOT);
        ops.extend(self.enter_and_start_timers(StateId::ROOT));
        ops
    }

    /// Enters a state and whatever the way leads to inside it.
    pub(super) fn enter(&mut self, state: StateId, way: Way) -> Ops {
        let mut ops = vec![self.enter_alone(state, way)];
        ops.extend(self.enter_inside(state, way, true));
        ops
    }

    /// `is_entered` says whether the state itself was entered in this step.
    pub(super) fn enter_inside(&mut self, state: StateId, way: Way, is_entered: bool) -> Ops {
        let chart = self.chart;
        let inside = way
            .targets
            .iter()
            .find(|&&target| target != state && chart.holds(state, target));
        match inside.and_then(|&target| chart.child_towards(state, target)) {
            Some(history) if chart.is_history(history) => self.restore(history, state, is_entered),
            _ if chart.is_leaf(state) => Vec::new(),
            Some(_) if chart[state].kind == Kind::Parallel => self.enter_children(state, way),
            Some(child) => self.enter(child, way),
            None => vec![self.call(Job::EnterInside, state, |lowerer| {
                match start_of(chart, state) {
                    Start::Written(_, initial) => {
                        let mut ops = lowerer.actions(&initial.actions);
                        ops.extend(lowerer.follow_initial(state, state, true));
                        ops
                    }
                    Start::Children(_) => {
                        lowerer.enter_children(state, Way::usual(chart[state].name.span))
                    }
                }
            })],
        }
    }

    pub(super) fn enter_children(&mut self, state: StateId, way: Way) -> Ops {
        self.enter_all(first_children(self.chart, state), way)
    }

    /// Many regions are halved, so that the ways into each can share the entry of the others.
    fn enter_all(&mut self, regions: &[StateId], way: Way) -> Ops {
        if regions.len() <= MOST_REGIONS_WRITTEN_OUT {
            return regions
                .iter()
                .flat_map(|&region| self.enter(region, way))
                .collect();
        }
        let (first, second) = regions.split_at(regions.len() / 2);
        let halves = |lowerer: &mut Self| {
            [
                lowerer.enter_all(first, way),
                lowerer.enter_all(second, way),
            ]
            .concat()
        };
        let span = regions[0]..=self.chart[regions[regions.len() - 1]].last_descendant;
        if way.targets.iter().any(|target| span.contains(target)) {
            halves(self)
        } else {
            vec![self.call(Job::EnterRegions(regions.len()), regions[0], halves)]
        }
    }

    /// Enters the targets of `owner`'s `initial` or default, which lie inside `state`.
    pub(super) fn follow_initial(
        &mut self,
        owner: StateId,
        state: StateId,
        is_entered: bool,
    ) -> Ops {
        let Some(initial) = &self.chart[owner].initial else {
            return Vec::new();
        };
        let source = ArgumentSource::Initial(owner);
        let mut ops = self.hand(source, state);
        ops.extend(self.enter_inside(state, Way::to(&initial.targets, source), is_entered));
        ops
    }

    /// Evaluates the arguments for states that are entered inside `scope`.
    pub(super) fn hand(&mut self, source: ArgumentSource, scope: StateId) -> Ops {
        let chart = self.chart;
        for (state, values) in source.handed(chart) {
            if let Some(value) = values.first().filter(|_| chart.holds(*state, scope)) {
                let name = &chart[*state].name.text;
                let message =
                    format!("`{name}` is already active here, so it cannot be handed new data");
                let help = format!(
                    "leave the arguments out, or move the transition to `{name}` and write `reenter`"
                );
                self.findings
                    .push(Finding::invalid(value.span, message).help(help));
            }
        }
        (!source.handed(chart).is_empty())
            .then_some(Op::EvaluateArguments(source))
            .into_iter()
            .collect()
    }

    pub(super) fn enter_alone(&mut self, state: StateId, way: Way) -> Op {
        let chart = self.chart;
        let has_params = chart.params(state).next().is_some();
        let hands = |source: &ArgumentSource| {
            source
                .handed(chart)
                .iter()
                .any(|(taker, _)| *taker == state)
        };
        let source = way.source.filter(|source| has_params && hands(source));
        if has_params && source.is_none() {
            let params = Vec::from_iter(chart.params(state).map(|param| &*param.name.text));
            let (name, params) = (&chart[state].name, params.join(", "));
            let message = format!("this enters `{}` without handing it `{params}`", name.text);
            let help = format!(
                "name it with its arguments, as in `{}({params})`, or make them `let` data",
                name.text
            );
            self.findings.push(
                Finding::invalid(way.blame, message)
                    .label(name.span, "it has parameters")
                    .help(help),
            );
        }
        let proc = self.shared(Job::Enter, state, |lowerer| lowerer.entering(state));
        Op::Call(proc, source)
    }

    fn entering(&mut self, state: StateId) -> Ops {
        let chart = self.chart;
        let parent = chart[state].parent.unwrap_or(StateId::ROOT);
        let place = self.layout.place(state);
        let mut ops = Vec::new();
        if let Some(stack) = self.layout.stacks.get(&parent) {
            ops.extend(self.set_label(stack.top, Label::State(state)));
        }
        if self.layout[place.region].labels[place.values.start as usize] == Label::State(state) {
            ops.extend(self.set(place.region, place.values.start));
        }
        ops.push(Op::Observe(Observation::Enter(state)));
        ops.extend(self.after_entry(state));
        ops
    }

    fn after_entry(&mut self, state: StateId) -> Ops {
        let chart = self.chart;
        let parent = chart[state].parent.unwrap_or(StateId::ROOT);
        let mut ops: Ops = chart.tasks_of(state).map(Op::BeginVisit).collect();
        ops.extend(self.make_vars(state));
        ops.extend(
            self.layout
                .place(state)
                .holding
                .is_holder
                .then_some(Op::Make(state)),
        );
        ops.extend(self.enter_and_start_timers(state));
        match chart[state].kind {
            Kind::Choice => ops.extend(self.remember_origin(state)),
            Kind::Final if parent == StateId::ROOT => ops.extend(self.end(state)),
            Kind::Final => ops.extend(self.finish(parent)),
            _ => {}
        }
        ops
    }

    /// The machine's registers and data stay as they are, so that they can still be read.
    fn end(&mut self, last: StateId) -> Ops {
        let mut exits = vec![Op::Observe(Observation::Exit(last))];
        for state in [last, StateId::ROOT] {
            exits.extend(self.stop_children(state));
            exits.extend(self.action_lists(&self.chart[state].exit));
            exits.extend(self.stop_timers(state));
        }
        let mut ops = self.clear_route(self.needs(&exits));
        ops.extend(exits);
        ops
    }

    /// Raises a state's `done`, then that of each parallel state that it completes.
    fn finish(&mut self, state: StateId) -> Ops {
        let chart = self.chart;
        let mut ops: Ops = self
            .finished_flag(state)
            .map(|flag| Op::Set(flag, 1))
            .into_iter()
            .collect();
        let around = chart
            .ancestors(state)
            .take_while(|&outer| chart[outer].kind == Kind::Parallel);
        for done in [state].into_iter().chain(around) {
            if self.done_signals.contains(&done) && !self.skips_actions {
                let complete = if done == state {
                    Cond::TRUE
                } else {
                    self.is_finished(done)
                };
                ops.extend(when(
                    complete,
                    vec![Op::Raise(Signal::Done(done), Vec::new())],
                ));
            }
        }
        ops
    }

    /// A region's own register cannot tell: mid-step it still shows a final state just exited.
    pub(super) fn finished_flag(&mut self, region: StateId) -> Option<RegisterId> {
        let chart = self.chart;
        let mut around = chart
            .ancestors(region)
            .take_while(|&outer| chart[outer].kind == Kind::Parallel);
        let matters = around.any(|outer| self.done_signals.contains(&outer));
        matters.then(|| {
            self.extra_register(Role::Finished(region), |layout, role| layout.add_flag(role))
        })
    }

    fn is_finished(&mut self, state: StateId) -> Cond {
        if self.chart[state].kind == Kind::Parallel {
            Cond::all(
                self.chart[state]
                    .children
                    .iter()
                    .map(|&region| self.is_finished(region)),
            )
        } else {
            self.finished_flag(state)
                .map_or(Cond::FALSE, |flag| Cond::Is(flag, vec![1]))
        }
    }
}

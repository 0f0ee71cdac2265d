//! What a machine's variables say about its states.

use super::{Cond, Label, Layout, RegisterId};
use statechart_chart::{Chart, Kind, StateId};

impl Layout {
    /// The variable has one of `values`.
    pub fn is(&self, var: RegisterId, values: impl IntoIterator<Item = u32>) -> Cond {
        let values: Vec<u32> = values.into_iter().collect();
        if values.is_empty() {
            Cond::FALSE
        } else if values.len() == self[var].labels.len() {
            Cond::TRUE
        } else {
            Cond::Is(var, values)
        }
    }

    pub fn active(&self, chart: &Chart, state: StateId) -> Cond {
        self.active_given(chart, state, StateId::ROOT)
    }

    /// Whether `state` is active, leaving out what follows from `known` being active.
    pub fn active_given(&self, chart: &Chart, state: StateId, known: StateId) -> Cond {
        if !chart.holds(state, known) && !chart.holds(known, state) {
            let common = chart
                .lineage(state)
                .find(|&outer| chart.holds(outer, known));
            if common.is_some_and(|common| chart[common].kind != Kind::Parallel) {
                return Cond::FALSE;
            }
        }
        self.path_to(
            chart,
            state,
            known,
            |_| Cond::FALSE,
            |state| self.in_region(state),
        )
    }

    fn in_region(&self, state: StateId) -> Cond {
        let place = self.place(state);
        self.is(place.region, place.values.clone())
    }

    /// Tests each region and stack between `known` and `state`, outermost first.
    fn path_to(
        &self,
        chart: &Chart,
        state: StateId,
        known: StateId,
        also_layer: impl Fn(StateId) -> Cond,
        in_region: impl Fn(StateId) -> Cond,
    ) -> Cond {
        let mut tests = Vec::new();
        let mut at = state;
        while !chart.holds(at, known) {
            tests.push(in_region(at));
            let region = self.place(at).region_root;
            let Some(outer) = chart[region].parent else {
                break;
            };
            if let Some(stack) = self
                .stacks
                .get(&outer)
                .filter(|_| !chart.holds(region, known))
            {
                let on_top = self.is(stack.top, self[stack.top].value_of(Label::State(region)));
                tests.push(Cond::any([on_top, also_layer(region)]));
            }
            at = outer;
        }
        Cond::all(tests.into_iter().rev())
    }

    /// Whether a layer is on its stack, beneath the top.
    pub fn covered(&self, chart: &Chart, layer: StateId) -> Cond {
        let beneath = chart[layer]
            .parent
            .and_then(|stack| self.stacks.get(&stack));
        let beneath = beneath.iter().flat_map(|stack| &stack.beneath);
        Cond::any(beneath.map(|&var| self.is(var, self[var].value_of(Label::State(layer)))))
    }

    /// Whether the state is in a layer that is beneath the top of its stack.
    pub fn suspended(&self, chart: &Chart, state: StateId) -> Cond {
        let covered = |layer| self.covered(chart, layer);

        let layers: Vec<StateId> = chart
            .lineage(state)
            .filter(|&layer| self.place(layer).can_be_covered)
            .collect();
        match layers[..] {
            // A covered layer is there for sure, which saves testing for it twice.
            [layer] => Cond::all([
                covered(layer),
                self.path_to(chart, state, layer, covered, |state| self.in_region(state)),
            ]),
            _ => Cond::all([
                self.exists(chart, state),
                Cond::any(layers.into_iter().map(covered)),
            ]),
        }
    }

    /// Whether the state is active or suspended, and so has its vars.
    pub fn exists(&self, chart: &Chart, state: StateId) -> Cond {
        let covered = |layer| self.covered(chart, layer);
        self.path_to(chart, state, StateId::ROOT, covered, |state| {
            self.in_region(state)
        })
    }

    /// Whether time moves a stopwatch on.
    pub fn counts(&self, chart: &Chart, stopwatch: statechart_chart::VarId) -> Cond {
        let state = chart[stopwatch].state;
        let ends_machine =
            chart[state].parent == Some(StateId::ROOT) && chart[state].kind == Kind::Final;
        match state {
            StateId::ROOT => self.ended(chart).negated(),
            _ if ends_machine => Cond::FALSE,
            _ => self.active(chart, state),
        }
    }

    /// Whether the machine has ended.
    pub fn ended(&self, chart: &Chart) -> Cond {
        let finals = chart[StateId::ROOT]
            .children
            .iter()
            .filter(|&&child| chart[child].kind == Kind::Final);
        Cond::any(finals.map(|&state| self.in_region(state)))
    }

    /// Whether the state's child machines get time. The machine's end stops those that outlast it.
    pub fn runs_children(&self, chart: &Chart, state: StateId) -> Cond {
        let is_last =
            chart[state].kind == Kind::Final && chart[state].parent == Some(StateId::ROOT);
        match state == StateId::ROOT || is_last {
            true => Cond::all([self.active(chart, state), self.ended(chart).negated()]),
            false => self.active(chart, state),
        }
    }

    pub fn in_choice(&self, chart: &Chart) -> Cond {
        let choices = chart
            .state_ids()
            .filter(|&state| chart[state].kind == Kind::Choice);
        Cond::any(choices.map(|choice| self.active(chart, choice)))
    }

    /// Whether users see the state as active. They never see a choice: a machine that was stopped
    /// in one shows a state beside it.
    pub fn shown(&self, chart: &Chart, state: StateId) -> Cond {
        self.path_to(
            chart,
            state,
            StateId::ROOT,
            |_| Cond::FALSE,
            |state| self.is(self.place(state).region, self.shown_values(chart, state)),
        )
    }

    /// The values of the state's region under which it is [`shown`](Self::shown).
    pub fn shown_values(&self, chart: &Chart, state: StateId) -> Vec<u32> {
        let is_choice = |&state: &StateId| chart[state].kind == Kind::Choice;
        if is_choice(&state) {
            return Vec::new();
        }
        let mut values: Vec<u32> = self.place(state).values.clone().collect();
        let mut at = state;
        while let Some(parent) = chart[at]
            .parent
            .filter(|_| at != self.place(at).region_root)
        {
            let siblings = &chart[parent].children;
            if siblings.iter().find(|sibling| !is_choice(sibling)) != Some(&at) {
                break;
            }
            let choices = siblings.iter().filter(|sibling| is_choice(sibling));
            values.extend(choices.map(|&choice| self.place(choice).values.start));
            at = parent;
        }
        values.sort();
        values
    }
}

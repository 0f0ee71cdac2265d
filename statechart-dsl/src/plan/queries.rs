//! What a machine's variables say about its states.

use super::{Cond, Label, Layout, VarId};
use crate::chart::{Chart, Kind, StateId};
use crate::lean::{Gather, Order};

/// In what sense a state is asked to be there.
#[derive(Clone, Copy)]
enum Presence {
    Active,
    ActiveOrSuspended,
    Shown,
}

impl Layout {
    /// The variable has one of `values`.
    pub fn is(&self, var: VarId, values: Vec<u32>) -> Cond {
        if values.is_empty() {
            Cond::FALSE
        } else if values.len() == self[var].labels.len() {
            Cond::TRUE
        } else {
            Cond::Is(var, values)
        }
    }

    /// The variable's value has this label.
    pub fn has_label(&self, var: VarId, label: Label) -> Cond {
        match self[var].value_of(label) {
            Some(value) => self.is(var, vec![value]),
            None => Cond::FALSE,
        }
    }

    pub fn active(&self, chart: &Chart, state: StateId) -> Cond {
        self.active_given(chart, state, StateId::ROOT)
    }

    /// Whether `state` is active, leaving out what follows from `known` being active.
    pub fn active_given(&self, chart: &Chart, state: StateId, known: StateId) -> Cond {
        if !chart.holds(state, known) && !chart.holds(known, state) {
            for outer in chart.lineage(state) {
                if chart.holds(outer, known) {
                    if chart[outer].kind != Kind::Parallel {
                        return Cond::FALSE;
                    }
                    break;
                }
            }
        }
        self.path_to(chart, state, known, Presence::Active)
    }

    fn in_region(&self, state: StateId) -> Cond {
        let place = self.place(state);
        self.is(place.region, place.values.clone().gather())
    }

    /// Tests each region and stack between `known` and `state`, outermost first.
    fn path_to(&self, chart: &Chart, state: StateId, known: StateId, presence: Presence) -> Cond {
        let mut tests = Vec::new();
        let mut at = state;
        while !chart.holds(at, known) {
            tests.push(match presence {
                Presence::Shown => self.is(self.place(at).region, self.shown_values(chart, at)),
                Presence::Active | Presence::ActiveOrSuspended => self.in_region(at),
            });
            let region = self.place(at).region_root;
            let Some(outer) = chart[region].parent else {
                break;
            };
            if let Some(stack) = self.stacks.get(&outer)
                && !chart.holds(region, known)
            {
                let on_top = self.has_label(stack.top, Label::State(region));
                tests.push(match presence {
                    Presence::ActiveOrSuspended => {
                        Cond::any(vec![on_top, self.covered(chart, region)])
                    }
                    Presence::Active | Presence::Shown => on_top,
                });
            }
            at = outer;
        }
        tests.reverse();
        Cond::all(tests)
    }

    /// Whether a layer is on its stack, beneath the top.
    pub fn covered(&self, chart: &Chart, layer: StateId) -> Cond {
        let mut depths = Vec::new();
        if let Some(parent) = chart[layer].parent
            && let Some(stack) = self.stacks.get(&parent)
        {
            for &var in &stack.beneath {
                depths.push(self.has_label(var, Label::State(layer)));
            }
        }
        Cond::any(depths)
    }

    /// Whether the state is in a layer that is beneath the top of its stack.
    pub fn suspended(&self, chart: &Chart, state: StateId) -> Cond {
        let present = |known| self.path_to(chart, state, known, Presence::ActiveOrSuspended);
        let (mut layers, mut covered) = (Vec::new(), Vec::new());
        for layer in chart.lineage(state) {
            if self.place(layer).can_be_covered {
                layers.push(layer);
                covered.push(self.covered(chart, layer));
            }
        }
        match layers[..] {
            // A covered layer is there for sure, which saves testing for it twice.
            [layer] => Cond::all([covered.remove(0), present(layer)]),
            _ => Cond::all([present(StateId::ROOT), Cond::any(covered)]),
        }
    }

    /// Whether the machine has ended.
    pub fn ended(&self, chart: &Chart) -> Cond {
        let mut finals = Vec::new();
        for &child in &chart[StateId::ROOT].children {
            if chart[child].kind == Kind::Final {
                finals.push(self.in_region(child));
            }
        }
        Cond::any(finals)
    }

    pub fn in_choice(&self, chart: &Chart) -> Cond {
        let mut choices = Vec::new();
        for state in chart.state_ids() {
            if chart[state].kind == Kind::Choice {
                choices.push(self.active(chart, state));
            }
        }
        Cond::any(choices)
    }

    /// Whether users see the state as active. They never see a choice: a machine that was stopped
    /// in one shows a state beside it.
    pub fn shown(&self, chart: &Chart, state: StateId) -> Cond {
        self.path_to(chart, state, StateId::ROOT, Presence::Shown)
    }

    /// The values of the state's region under which it is [`shown`](Self::shown).
    pub fn shown_values(&self, chart: &Chart, state: StateId) -> Vec<u32> {
        let is_choice = |&state: &StateId| chart[state].kind == Kind::Choice;
        if is_choice(&state) {
            return Vec::new();
        }
        let mut values: Vec<u32> = self.place(state).values.clone().gather();
        let mut at = state;
        while let Some(parent) = chart[at].parent
            && at != self.place(at).region_root
        {
            let siblings = &chart[parent].children;
            if siblings.iter().find(|sibling| !is_choice(sibling)) != Some(&at) {
                break;
            }
            for sibling in siblings {
                if is_choice(sibling) {
                    values.push(self.place(*sibling).values.start);
                }
            }
            at = parent;
        }
        values.order();
        values
    }
}

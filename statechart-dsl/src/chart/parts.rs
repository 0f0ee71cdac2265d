//! Picks out the parts of states and transitions that later stages ask for.

use super::{
    Action, Chart, Datum, Effect, Init, Mention, Mentions, StateId, Targets, Time, Transition,
    TransitionId, Trigger, Variable,
};

impl Chart {
    /// A state's `after` and `every` transitions, as written.
    pub fn timers(&self, state: StateId) -> impl Iterator<Item = TransitionId> + '_ {
        let transitions = self[state].transitions.iter().copied();
        transitions.filter(|&transition| self[transition].trigger.time().is_some())
    }

    /// Every action, wherever it is written.
    pub fn actions(&self) -> impl Iterator<Item = &Action> {
        let of_states = self.states.iter().flat_map(|state| {
            let lists = [&state.enter, &state.exit, &state.suspend, &state.resume]
                .into_iter()
                .flatten();
            lists
                .chain(state.during.iter().map(|(_, list)| list))
                .chain(state.initial.iter().map(|initial| &initial.actions))
        });
        of_states
            .chain(
                self.transitions
                    .iter()
                    .map(|transition| &transition.actions),
            )
            .flatten()
    }

    /// The data that is handed to a state.
    pub fn params(&self, state: StateId) -> impl Iterator<Item = &Datum> {
        self[state]
            .data
            .iter()
            .filter(|datum| matches!(datum.init, Init::Param))
    }
}

impl Trigger {
    pub fn time(&self) -> Option<&Time> {
        match self {
            Self::After(time) | Self::Every(time) => Some(time),
            _ => None,
        }
    }
}

impl Effect {
    pub fn targets(&self) -> Option<&Targets> {
        match self {
            Self::Go { targets, .. } | Self::Push { targets, .. } | Self::Reset { targets, .. } => {
                Some(targets)
            }
            Self::Stay | Self::Pop { .. } => None,
        }
    }
}

impl Transition {
    /// Where its actions and its targets' arguments use the payload.
    pub fn payload_uses(&self) -> Vec<Mention<'_>> {
        let handed = self
            .effect
            .targets()
            .into_iter()
            .flat_map(|targets| &targets.handed);
        let mut uses = self.actions.mentions();
        uses.extend(handed.flat_map(|(_, values)| values.mentions()));
        uses.retain(|mention| mention.variable == Variable::Binding);
        uses
    }
}

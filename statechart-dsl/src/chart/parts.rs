//! Picks out the parts of states and transitions that later stages ask for.

use super::{
    Action, Alternative, Chart, Datum, Effect, EventId, Guard, Init, Mention, Mentions, Signal,
    StateId, Targets, Time, Transition, TransitionId, Trigger, Variable, Written,
};
use crate::lean::{Container, SortedSet};

impl Chart {
    /// A state's `after` and `every` transitions, as written.
    pub fn timers(&self, state: StateId) -> impl Iterator<Item = TransitionId> + '_ {
        let mut transitions = self[state].transitions.iter();
        std::iter::from_fn(move || {
            loop {
                let transition = *transitions.next()?;
                if self[transition].trigger.time().is_some() {
                    return Some(transition);
                }
            }
        })
    }

    /// Every action, wherever it is written.
    pub fn actions(&self) -> std::vec::IntoIter<&Action> {
        let mut actions = Vec::new();
        for state in &self.states {
            for moment in &[&state.enter, &state.exit, &state.suspend, &state.resume] {
                for list in *moment {
                    actions.add_all(list);
                }
            }
            for (_, list) in &state.during {
                actions.add_all(list);
            }
            if let Some(initial) = &state.initial {
                actions.add_all(&initial.actions);
            }
        }
        for transition in &self.transitions {
            actions.add_all(&transition.actions);
        }
        actions.into_iter()
    }

    /// The calls, blocks and `in()`s of every transition's guard.
    pub fn guard_atoms(&self) -> Vec<&Guard> {
        let mut atoms = Vec::new();
        for transition in &self.transitions {
            if let Some(guard) = &transition.guard {
                atoms.append(&mut guard.atoms());
            }
        }
        atoms
    }

    pub fn defers(&self) -> bool {
        self.states.iter().any(|state| !state.defers.is_empty())
    }

    /// The events that some state defers.
    pub fn deferrable(&self) -> SortedSet<EventId> {
        let mut events = SortedSet::new();
        for state in &self.states {
            for &(event, _) in &state.defers {
                events.insert(event);
            }
        }
        events
    }

    /// The signal of each event, in order.
    pub fn event_signals(&self) -> Vec<Signal> {
        let mut signals = Vec::new();
        for event in self.event_ids() {
            signals.push(Signal::Event(event));
        }
        signals
    }

    /// The data that is handed to a state.
    pub fn params(&self, state: StateId) -> std::slice::Iter<'_, Datum> {
        let data = &self[state].data;
        let mut count = 0;
        while count < data.len() && matches!(data[count].init, Init::Param) {
            count += 1;
        }
        data[..count].iter()
    }
}

impl Written {
    /// `on Go if is_ready => Next`
    pub fn line(&self) -> String {
        let parts = [
            ("", &self.trigger),
            ("if ", &self.guard),
            ("=> ", &self.target),
        ];
        let mut words = Vec::new();
        for (word, text) in &parts {
            if !text.is_empty() {
                words.push(format!("{word}{text}"));
            }
        }
        words.join(" ")
    }
}

impl Alternative {
    /// Whether some payload might not match.
    pub fn can_fail(&self) -> bool {
        matches!(&self.pattern, Some(pattern) if !pattern.is_irrefutable)
    }
}

impl Guard {
    /// Its calls, blocks and `in()`s, as written.
    pub fn atoms(&self) -> Vec<&Self> {
        match self {
            Self::Not(inner) => inner.atoms(),
            Self::All(parts) | Self::Any(parts) => {
                let mut atoms = Vec::new();
                for part in parts {
                    atoms.append(&mut part.atoms());
                }
                atoms
            }
            Self::Call(_) | Self::Block(_) | Self::In(_) => vec![self],
        }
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
        let mut mentions = self.actions.mentions();
        if let Some(targets) = self.effect.targets() {
            for (_, values) in &targets.handed {
                mentions.append(&mut values.mentions());
            }
        }
        let mut uses = Vec::new();
        for mention in mentions {
            if mention.variable == Variable::Binding {
                uses.push(mention);
            }
        }
        uses
    }
}

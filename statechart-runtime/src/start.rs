//! Checks the ids that `start_in` and `restore_in` are given.

use crate::Outcome;
use crate::ids::{StateId, lineage, place_of};
use core::fmt;

/// Why `start_in` or `restore_in` gave no machine. States go by the names that their ids have.
///
/// `E` is the machine's `error`, or [`Infallible`](core::convert::Infallible).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StartError<E> {
    /// These two cannot be active together. No action ran.
    Exclusive(&'static str, &'static str),
    /// This is a choice, which a machine never rests in. No action ran.
    Choice(&'static str),
    /// This would be entered, and nothing hands in its parameters. No action ran.
    Parameters(&'static str),
    /// An action failed, and no state took the error.
    Action(E),
    /// The machine did not settle: `Livelock` or `Overflow`.
    Runaway(Outcome),
}

impl<E: fmt::Display> fmt::Display for StartError<E> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exclusive(a, b) => write!(formatter, "`{a}` and `{b}` exclude each other"),
            Self::Choice(state) => {
                write!(formatter, "a machine cannot start in the choice `{state}`")
            }
            Self::Parameters(state) => write!(formatter, "nothing hands `{state}` its parameters"),
            Self::Action(error) => error.fmt(formatter),
            Self::Runaway(outcome) => write!(formatter, "the machine did not settle: {outcome}"),
        }
    }
}

impl<E: core::error::Error> core::error::Error for StartError<E> {
    fn source(&self) -> Option<&(dyn core::error::Error + 'static)> {
        match self {
            Self::Action(error) => error.source(),
            _ => None,
        }
    }
}

/// What the plan says of starting in a chart's states.
pub struct Starts<Id: 'static> {
    pub parallels: &'static [Id],
    pub choices: &'static [Id],
    /// Those that cannot be entered on the way to an id.
    pub unhanded: &'static [Id],
    /// Those whose usual start cannot be taken, each with the state that lacks its parameters.
    pub unhanded_inside: &'static [(Id, Id)],
}

impl<Id: StateId> Starts<Id> {
    /// For each state and then the root, a child on the way to the ids, or `None` if they leave it open.
    pub fn ways<E, const PLACES: usize>(
        &self,
        ids: &[Id],
    ) -> Result<[Option<Id>; PLACES], StartError<E>> {
        let (name, mut ways) = (Id::name, [None; PLACES]);
        let is_parallel =
            |state: Option<Id>| state.is_some_and(|state| self.parallels.contains(&state));
        for &id in ids {
            if self.choices.contains(&id) {
                return Err(StartError::Choice(name(id)));
            }
            for state in lineage(id) {
                let parent = state.parent();
                let first = *ways[place_of(parent)].get_or_insert(state);
                if first != state && !is_parallel(parent) {
                    let rival = ids
                        .iter()
                        .find(|&&other| lineage(other).any(|outer| outer == first));
                    return Err(StartError::Exclusive(
                        name(*rival.unwrap_or(&first)),
                        name(id),
                    ));
                }
            }
        }
        for &state in Id::ALL {
            let parent = state.parent();
            if !ways[place_of(parent)].is_some_and(|way| way == state || is_parallel(parent)) {
                continue;
            }
            let is_open = ways[place_of(Some(state))].is_none();
            let inside = self
                .unhanded_inside
                .iter()
                .find(|(outer, _)| is_open && *outer == state);
            let own = self.unhanded.contains(&state).then_some(state);
            if let Some(lacking) = own.or(inside.map(|&(_, inner)| inner)) {
                return Err(StartError::Parameters(name(lacking)));
            }
        }
        Ok(ways)
    }
}

/// What `start_in` returns, given the machine and how it settled.
pub fn started_in<Machine, E>(
    machine: Result<Machine, E>,
    outcome: Outcome,
) -> Result<Machine, StartError<E>> {
    let machine = machine.map_err(StartError::Action)?;
    if crate::outcome::is_halt(outcome) {
        Err(StartError::Runaway(outcome))
    } else {
        Ok(machine)
    }
}

/// What `start` returns.
///
/// # Errors
/// An action failed, and no state took the error.
#[inline]
pub fn unless_failed<Machine, Event, E>(
    (machine, reply): (Machine, Result<Outcome, crate::Error<Event, E>>),
) -> Result<Machine, E> {
    match reply {
        Err(crate::Error::Action(fault)) => Err(fault),
        _ => Ok(machine),
    }
}

//! The types of a snapshot's data and payloads, for the formats that store none.
//!
//! Each is a state's path, a field's name and its type; or an event's name, nothing, and the types
//! of its fields; or a var's path, `=`, and `bool` or `integer`.
//!
//! No format stores the names of a payload's fields, so every format lists those here too.

use super::load::{Text, present};
use super::{OwnedKind, Schema};
use serde::de::SeqAccess;

/// Stands for a field's name in the entry that lists a payload's names.
const NAMES: &str = "{}";

/// Stands for a field's name in a var's entry.
const VAR: &str = "=";

impl OwnedKind {
    /// A range is no part of it, since a value is checked against that.
    fn type_name(self) -> Option<&'static str> {
        match self {
            Self::Flag => Some("bool"),
            Self::Number(..) => Some("integer"),
            Self::Stopwatch => None,
        }
    }
}

/// Whether each saved value surely goes to its own field. One may be renamed, if it keeps its place.
pub fn line_up(saved: &str, current: &str) -> bool {
    let pairs = saved.split(',').zip(current.split(','));
    pairs.filter(|(saved, current)| saved != current).count() <= 1
}

impl Schema {
    /// The names of the fields of the events that are deferred.
    pub(super) fn names(
        &self,
        is_deferred: impl Fn(usize) -> bool + Clone,
    ) -> impl Iterator<Item = (&'static str, &'static str, &'static str)> + Clone {
        let events = self.deferrable.iter().zip(self.payload_names).enumerate();
        events
            .filter(move |&(event, (_, names))| !names.is_empty() && is_deferred(event))
            .map(|(_, (&event, &names))| (event, NAMES, names))
    }

    /// Those of the data and vars of the marked states, and of the events that are deferred.
    pub(super) fn types(
        &self,
        marks: &[bool],
        is_deferred: impl Fn(usize) -> bool + Clone,
    ) -> impl Iterator<Item = (&'static str, &'static str, &'static str)> + Clone {
        let fields = self.fields.iter().filter(|field| marks[field.state]);
        let events = self.deferrable.iter().zip(self.payloads).enumerate();
        let deferred = events.filter(move |&(event, _)| is_deferred(event));
        let vars = self.owned.iter().filter(|var| marks[var.state]);
        fields
            .map(|field| (self.states[field.state].path, field.names[0], field.ty))
            .chain(deferred.map(|(_, (&name, &payload))| (name, "", payload)))
            .chain(vars.filter_map(|var| Some((var.path, VAR, var.kind.type_name()?))))
    }

    /// Refuses a type that the chart now writes otherwise. A name that the chart lacks is refused
    /// later, with its value, unless it is forgotten.
    pub(super) fn check_type<'de, A: SeqAccess<'de>>(&self, mut entry: A) -> Result<(), A::Error> {
        let (state, event, var) = present(entry.next_element_seed(Text(|owner: &str| {
            Ok((
                self.state_at(owner, false),
                self.deferrable_named(owner),
                self.owned_at(owner, false),
            ))
        }))?)?;
        let mut lists_names = false;
        let expected = present(entry.next_element_seed(Text(|name: &str| {
            if name == NAMES {
                lists_names = true;
                return Ok(event.map(|event| self.payload_names[event]));
            }
            if name == VAR {
                return Ok(var.and_then(|var| self.owned[var].kind.type_name()));
            }
            if name.is_empty() {
                return Ok(event.map(|event| self.payloads[event]));
            }
            let mut fields = self
                .fields
                .iter()
                .filter(|field| Some(field.state) == state);
            Ok(fields
                .find(|field| field.names.contains(&name))
                .map(|field| field.ty))
        }))?)?;
        present(entry.next_element_seed(Text(|saved: &str| match expected {
            Some(names) if lists_names && (names.is_empty() || !line_up(saved, names)) => {
                Err("the chart has renamed the fields of a deferred event, which were")
            }
            Some(ty) if !lists_names && ty != saved => {
                Err("the chart has changed the type of what the snapshot holds as")
            }
            _ => Ok(()),
        }))?)
    }
}

//! Writes and reads one of a snapshot's timers.

use super::matching::{Does, Key, Saved, Target};
use super::{Units, literal};
use crate::snapshot::load::{FieldName, Text, present, state_named};
use crate::snapshot::{Schema, Timer};
use core::fmt;
use core::marker::PhantomData;
use serde::de::{Deserialize, DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde::ser::{Serialize, SerializeStruct, Serializer};

const FIELDS: &[&str] = &[
    "state", "timer", "target", "actions", "guard", "ran", "left",
];

pub struct Written<'a, T> {
    pub schema: &'a Schema,
    pub timer: &'a Timer,
    pub length: Option<T>,
    pub left: Option<T>,
}

impl<T: Units + Serialize> Serialize for Written<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (timer, path) = (self.timer, |state: usize| self.schema.states[state].path);
        let ran = match self.left {
            Some(left) => self.length.map(|length| length.less(left)),
            None => self.length.filter(|_| !timer.is_stoppable),
        };
        let mut entry = serializer.serialize_struct("Timer", FIELDS.len())?;
        entry.serialize_field("state", path(timer.state))?;
        entry.serialize_field("timer", timer.key)?;
        entry.serialize_field("target", &timer.target.map(path))?;
        entry.serialize_field("actions", &timer.actions)?;
        entry.serialize_field("guard", &timer.guard)?;
        entry.serialize_field("ran", &ran)?;
        entry.serialize_field("left", &self.left)?;
        entry.end()
    }
}

/// Gives `None` for a timer of a state that is forgotten.
pub struct Reader<T> {
    pub schema: &'static Schema,
    /// `None` where a store has sorted the keys, so that `format` is still to come.
    pub format: Option<u32>,
    pub time: PhantomData<T>,
}

impl<'de, T: Units + Deserialize<'de>> DeserializeSeed<'de> for Reader<T> {
    type Value = Option<Saved<T>>;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Self::Value, D::Error> {
        match self.format {
            Some(1 | 2) => from.deserialize_tuple(3, self),
            Some(_) => from.deserialize_struct("Timer", FIELDS, self),
            None => from.deserialize_any(self),
        }
    }
}

impl<T: Units> Reader<T> {
    fn key(&self) -> Text<impl FnOnce(&str) -> Result<Key, &'static str>> {
        Text(|text: &str| Ok(Key::new(text, self.schema.timers)))
    }

    /// Formats 1 and 2 have a state, a name or trigger, and the time left.
    fn triple<'de, A: SeqAccess<'de>>(&self, mut entry: A) -> Result<Option<Saved<T>>, A::Error>
    where
        T: Deserialize<'de>,
    {
        let schema = self.schema;
        let state = present(entry.next_element_seed(state_named(schema, false))?)?;
        let (key, length) = present(entry.next_element_seed(Text(|text: &str| {
            Ok((
                Key::new(text, schema.timers),
                literal::length(text, schema.clock).and_then(T::of),
            ))
        }))?)?;
        let left: Option<T> = present(entry.next_element()?)?;
        let Some(state) = state else { return Ok(None) };
        if length.is_some() && left > length {
            let path = schema.states[state].path;
            return Err(Error::custom(format_args!(
                "a timer of `{path}` has more time left than it starts with"
            )));
        }
        let ran = length.map(|length| length.less(left.unwrap_or(T::ZERO)));
        Ok(Some(Saved {
            state,
            key,
            does: None,
            ran,
            left,
        }))
    }
}

impl<'de, T: Units + Deserialize<'de>> Visitor<'de> for Reader<T> {
    type Value = Option<Saved<T>>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a timer")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut entry: A) -> Result<Self::Value, A::Error> {
        if self.format.is_none_or(|format| format < 3) {
            return self.triple(entry);
        }
        let state = present(entry.next_element_seed(state_named(self.schema, false))?)?;
        let key = present(entry.next_element_seed(self.key())?)?;
        let does = Some(Does {
            target: present(entry.next_element_seed(TargetPath(self.schema))?)?,
            actions: present(entry.next_element()?)?,
            guard: present(entry.next_element()?)?,
        });
        let ran = present(entry.next_element()?)?;
        let left = present(entry.next_element()?)?;
        Ok(state.map(|state| Saved {
            state,
            key,
            does,
            ran,
            left,
        }))
    }

    /// A format with no null, such as TOML, leaves out each field that is `None`.
    fn visit_map<A: MapAccess<'de>>(self, mut entry: A) -> Result<Self::Value, A::Error> {
        let (mut state, mut key, mut actions, mut guard) = (None, None, None, None);
        let (mut target, mut ran, mut left) = (Target::None, None, None);
        while let Some(field) = entry.next_key_seed(FieldName(FIELDS))? {
            match FIELDS[field] {
                "state" => state = Some(entry.next_value_seed(state_named(self.schema, false))?),
                "timer" => key = Some(entry.next_value_seed(self.key())?),
                "target" => target = entry.next_value_seed(TargetPath(self.schema))?,
                "actions" => actions = Some(entry.next_value()?),
                "guard" => guard = Some(entry.next_value()?),
                "ran" => ran = entry.next_value()?,
                _ => left = entry.next_value()?,
            }
        }
        let state = state.ok_or_else(|| Error::missing_field("state"))?;
        let key = key.ok_or_else(|| Error::missing_field("timer"))?;
        let does = Some(Does {
            target,
            actions: actions.ok_or_else(|| Error::missing_field("actions"))?,
            guard: guard.ok_or_else(|| Error::missing_field("guard"))?,
        });
        Ok(state.map(|state| Saved {
            state,
            key,
            does,
            ran,
            left,
        }))
    }
}

/// Reads an optional path, and follows `was`.
struct TargetPath(&'static Schema);

impl<'de> DeserializeSeed<'de> for TargetPath {
    type Value = Target;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Target, D::Error> {
        from.deserialize_option(self)
    }
}

impl<'de> Visitor<'de> for TargetPath {
    type Value = Target;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a timer's target")
    }

    fn visit_none<E: Error>(self) -> Result<Target, E> {
        Ok(Target::None)
    }

    fn visit_unit<E: Error>(self) -> Result<Target, E> {
        Ok(Target::None)
    }

    fn visit_some<D: Deserializer<'de>>(self, from: D) -> Result<Target, D::Error> {
        from.deserialize_str(Text(|path: &str| {
            let state = self
                .0
                .state_at(path, false)
                .or_else(|| self.0.state_at(path, true));
            Ok(state.map_or(Target::Gone, Target::State))
        }))
    }
}

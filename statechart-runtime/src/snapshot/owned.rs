//! The values of a chart's vars and stopwatches, as a snapshot has them.
//!
//! A `bool` is a number where the format stores no types, so that every var there reads alike.

use super::{Owned, OwnedKind};
use core::fmt;
use serde::de::{Deserialize, DeserializeSeed, Deserializer, Error, IgnoredAny, Visitor};
use serde::ser::{Serialize, Serializer};

#[derive(Clone, Copy)]
pub enum Value<T> {
    Number(i64),
    Time(T),
}

pub(super) struct Typed<'a, T>(pub OwnedKind, pub &'a Value<T>);

impl<T: Serialize> Serialize for Typed<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self.1 {
            Value::Number(flag) if self.0 == OwnedKind::Flag && serializer.is_human_readable() => {
                serializer.serialize_bool(flag == 1)
            }
            Value::Number(number) => serializer.serialize_i64(number),
            Value::Time(ref time) => time.serialize(serializer),
        }
    }
}

impl Owned {
    pub(super) fn range(&self) -> core::ops::RangeInclusive<i64> {
        match self.kind {
            OwnedKind::Number(least, greatest) => least..=greatest,
            OwnedKind::Flag | OwnedKind::Stopwatch => 0..=1,
        }
    }

    pub(super) fn read<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
        &self,
        from: D,
    ) -> Result<Value<T>, D::Error> {
        match self.kind {
            OwnedKind::Stopwatch => T::deserialize(from).map(Value::Time),
            OwnedKind::Flag | OwnedKind::Number(..) => self.deserialize(from).map(Value::Number),
        }
    }
}

impl<'de> DeserializeSeed<'de> for &Owned {
    type Value = i64;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<i64, D::Error> {
        if self.kind == OwnedKind::Flag && from.is_human_readable() {
            return bool::deserialize(from).map(i64::from);
        }
        from.deserialize_i64(self)
    }
}

impl Visitor<'_> for &Owned {
    type Value = i64;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "a number for `{}`", self.path)
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<i64, E> {
        let (path, range) = (self.path, self.range());
        if range.contains(&number) {
            return Ok(number);
        }
        Err(E::custom(format_args!(
            "the snapshot has {number} for `{path}`, which is outside its range {range:?}"
        )))
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<i64, E> {
        self.visit_i64(number.try_into().unwrap_or(i64::MAX))
    }
}

/// Passes over the value of a var that the chart no longer has.
pub(super) struct Forgotten;

impl<'de> DeserializeSeed<'de> for Forgotten {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        if from.is_human_readable() {
            IgnoredAny::deserialize(from).map(drop)
        } else {
            i64::deserialize(from).map(drop)
        }
    }
}

//! Writes a snapshot.

use super::by_name::ByName;
use super::owned::Typed;
use super::timers::Written;
use super::{FORMAT, OwnedKind, Role, STATE_FIELDS, Schema, TOP_FIELDS, Units, Value, Var};
use serde::ser::{Serialize, SerializeMap, SerializeSeq, SerializeStruct, Serializer};

/// The parts of a machine whose types only generated code knows.
#[doc(hidden)] // Or it would be listed in the docs of every machine.
pub trait Contents {
    /// Gives each existing state's data, with the state's index.
    fn data<S: Sink>(&self, sink: &mut S) -> Result<(), S::Error>;

    /// Gives each deferred event's payload, with its index in [`Schema::deferrable`].
    fn deferred<S: Sink>(&self, sink: &mut S) -> Result<(), S::Error>;
}

pub trait Sink {
    type Error;

    fn put<T: Serialize>(&mut self, index: usize, value: &T) -> Result<(), Self::Error>;
}

/// `STATES` is the number of the schema's states. `times` has each slot's time, and `lengths` each
/// timer's whole time, if that is constant.
pub fn save<S: Serializer, C: Contents, T: Serialize + Units, const STATES: usize>(
    serializer: S,
    schema: &Schema,
    values: &[u32],
    times: &[T],
    lengths: &[Option<T>],
    owned: &[Value<T>],
    contents: &C,
) -> Result<S::Ok, S::Error> {
    let mut top = serializer.serialize_struct("Snapshot", TOP_FIELDS.len())?;
    top.serialize_field("format", &FORMAT)?;
    top.serialize_field("machine", schema.machine)?;
    top.serialize_field(
        "state",
        &State::<C, T, STATES> {
            schema,
            values,
            times,
            lengths,
            owned,
            contents,
        },
    )?;
    top.end()
}

struct State<'a, C, T, const STATES: usize> {
    schema: &'a Schema,
    values: &'a [u32],
    times: &'a [T],
    lengths: &'a [Option<T>],
    owned: &'a [Value<T>],
    contents: &'a C,
}

impl<C: Contents, T: Serialize + Units, const STATES: usize> Serialize for State<'_, C, T, STATES> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self {
            schema,
            values,
            times,
            lengths,
            owned,
            contents,
        } = *self;
        let path = |state: usize| schema.states[state].path;
        let mut marks = [false; STATES];
        schema.expand(values, None, &mut marks);

        let has_ended = schema.has_ended(&marks);
        let timers = schema
            .timers
            .iter()
            .zip(lengths)
            .filter(|(timer, _)| marks[timer.state] && !has_ended)
            .map(|(timer, &length)| {
                let slot = schema.slot(timer, values);
                let is_running = schema.running_var(slot).is_some_and(|var| values[var] == 1);
                // One that neither runs nor can be spent was kept from starting by a panic.
                let is_unstarted = !timer.is_stoppable
                    && !timer.outlives_firing(timer.may_fail, schema.can_pop(timer, values));
                let left = match is_running {
                    true => Some(times[slot]),
                    false => is_unstarted.then(|| length.unwrap_or(T::ZERO)),
                };
                Written {
                    schema,
                    timer,
                    length,
                    left,
                }
            });
        let is_deferred = |event| {
            let mut count = Count::of(Some(event));
            let Ok(()) = contents.deferred(&mut count);
            count.found > 0
        };
        // serde tells no more of whether a format stores types.
        let stores_types = serializer.is_human_readable();
        let types = schema.types(&marks, is_deferred).filter(|_| !stores_types);
        let types = types.chain(schema.names(is_deferred));
        let recorded = schema
            .vars
            .iter()
            .zip(values)
            .filter_map(|(Var(role, states), &value)| match *role {
                Role::LastChild(history) if states[value as usize] > 0 => Some(history),
                Role::Recorded(history) if value == 1 => Some(history),
                _ => None,
            });
        let records = recorded.map(|history| {
            (
                path(history),
                Record::<STATES> {
                    schema,
                    values,
                    history,
                },
            )
        });

        let mut state = serializer.serialize_struct("State", STATE_FIELDS.len())?;
        state.serialize_field("clock", &schema.clock)?;
        state.serialize_field("leaves", &List(schema.tips(&marks).map(path)))?;
        state.serialize_field("suspended", &List(schema.suspended(values).map(path)))?;
        state.serialize_field("history", &Map(records))?;
        state.serialize_field("timers", &List(timers))?;
        state.serialize_field("types", &List(types))?;
        state.serialize_field("deferred", &Deferred(schema, contents))?;
        state.serialize_field("data", &Data(schema, contents))?;
        let existing = schema
            .owned
            .iter()
            .zip(owned)
            .filter(|(owned, _)| marks[owned.state]);
        for (key, are_stopwatches) in [("vars", false), ("stopwatches", true)] {
            let entries = existing
                .clone()
                .filter(move |(owned, _)| (owned.kind == OwnedKind::Stopwatch) == are_stopwatches);
            state.serialize_field(
                key,
                &Map(entries.map(|(owned, value)| (owned.path, Typed(owned.kind, value)))),
            )?;
        }
        state.end()
    }
}

struct Record<'a, const STATES: usize> {
    schema: &'a Schema,
    values: &'a [u32],
    history: usize,
}

impl<const STATES: usize> Serialize for Record<'_, STATES> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut marks = [false; STATES];
        self.schema
            .expand(self.values, Some(self.history), &mut marks);
        List(
            self.schema
                .tips(&marks)
                .map(|state| self.schema.states[state].path),
        )
        .serialize(serializer)
    }
}

// Binary formats need each length before its items, so everything below is gone through twice.

struct List<I>(I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for List<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(Some(self.0.clone().count()))?;
        self.0
            .clone()
            .try_for_each(|item| list.serialize_element(&item))?;
        list.end()
    }
}

struct Map<I>(I);

impl<V: Serialize, I: Iterator<Item = (&'static str, V)> + Clone> Serialize for Map<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(self.0.clone().count()))?;
        self.0
            .clone()
            .try_for_each(|(key, value)| map.serialize_entry(key, &value))?;
        map.end()
    }
}

struct Count {
    /// The one index to count, if not all.
    only: Option<usize>,
    found: usize,
}

impl Count {
    fn of(only: Option<usize>) -> Self {
        Self { only, found: 0 }
    }
}

impl Sink for Count {
    type Error = core::convert::Infallible;

    fn put<T: Serialize>(&mut self, index: usize, _: &T) -> Result<(), Self::Error> {
        self.found += usize::from(self.only.is_none_or(|only| only == index));
        Ok(())
    }
}

struct Data<'a, T>(&'a Schema, T);

impl<C: Contents> Serialize for Data<'_, &C> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut count = Count::of(None);
        let Ok(()) = self.1.data(&mut count);
        let mut sink = Data(self.0, serializer.serialize_map(Some(count.found))?);
        self.1.data(&mut sink)?;
        sink.1.end()
    }
}

impl<M: SerializeMap> Sink for Data<'_, M> {
    type Error = M::Error;

    fn put<T: Serialize>(&mut self, state: usize, data: &T) -> Result<(), M::Error> {
        self.1
            .serialize_entry(self.0.states[state].path, &ByName(data))
    }
}

struct Deferred<'a, T>(&'a Schema, T);

impl<C: Contents> Serialize for Deferred<'_, &C> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut count = Count::of(None);
        let Ok(()) = self.1.deferred(&mut count);
        let mut sink = Deferred(self.0, serializer.serialize_seq(Some(count.found))?);
        self.1.deferred(&mut sink)?;
        sink.1.end()
    }
}

impl<L: SerializeSeq> Sink for Deferred<'_, L> {
    type Error = L::Error;

    fn put<T: Serialize>(&mut self, event: usize, payload: &T) -> Result<(), L::Error> {
        self.1
            .serialize_element(&(self.0.deferrable[event], payload))
    }
}

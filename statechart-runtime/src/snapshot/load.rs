//! Reads a snapshot, whether its format gives fields by name, in any order, or by position.

use super::by_name::no_data;
use super::{Draft, FORMAT, STATE_FIELDS, Schema, TOP_FIELDS, Units, timers};
use core::fmt;
use core::marker::PhantomData;
use serde::de::{
    Deserialize, DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor,
};

/// Takes the parts of a machine whose types only generated code knows.
pub trait Parts<'de> {
    /// Only for a state that has data.
    fn data<D: Deserializer<'de>>(&mut self, state: usize, from: D) -> Result<(), D::Error>;

    /// `event` is an index into [`Schema::deferrable`]. Gives whether there was room.
    fn deferred<D: Deserializer<'de>>(&mut self, event: usize, from: D) -> Result<bool, D::Error>;
}

/// `lengths` has each timer's whole time, if that is constant.
pub fn load<
    'de,
    D,
    P,
    T,
    const STATES: usize,
    const VARS: usize,
    const TIMERS: usize,
    const OWNED: usize,
>(
    from: D,
    schema: &'static Schema,
    lengths: [Option<T>; TIMERS],
    parts: &mut P,
) -> Result<Draft<T, STATES, VARS, TIMERS, OWNED>, D::Error>
where
    D: Deserializer<'de>,
    P: Parts<'de>,
    T: Deserialize<'de> + Units,
{
    let mut draft = Draft::new(schema, lengths);
    Reader {
        draft: &mut draft,
        parts,
        part: Part::Top,
    }
    .deserialize(from)?;
    draft.finish()?;
    Ok(draft)
}

#[derive(Clone, Copy)]
enum Part {
    Top,
    Format,
    Machine,
    State,
    Clock,
    Leaves,
    Suspended,
    Histories,
    /// Here and below, `None` is for what the chart has forgotten.
    Record(Option<usize>),
    Timers,
    Types,
    Type,
    AllDeferred,
    Deferred,
    Payload(usize),
    AllData,
    Data(Option<usize>),
    /// The vars, or else the stopwatches.
    AllOwned {
        are_stopwatches: bool,
    },
    Owned(usize),
}

impl Part {
    fn first_format(self) -> u32 {
        match self {
            Self::Types => 3,
            Self::AllOwned { .. } => 2,
            _ => 1,
        }
    }

    fn fields(self) -> Option<(&'static [&'static str], &'static [Self])> {
        match self {
            Self::Top => Some((TOP_FIELDS, &[Self::Format, Self::Machine, Self::State])),
            Self::State => Some((
                STATE_FIELDS,
                &[
                    Self::Clock,
                    Self::Leaves,
                    Self::Suspended,
                    Self::Histories,
                    Self::Timers,
                    Self::Types,
                    Self::AllDeferred,
                    Self::AllData,
                    Self::AllOwned {
                        are_stopwatches: false,
                    },
                    Self::AllOwned {
                        are_stopwatches: true,
                    },
                ],
            )),
            _ => None,
        }
    }
}

/// Looks a string up as it is read, since there is nowhere to keep it.
pub(super) struct Text<F>(pub F);

impl<'de, T, F: FnOnce(&str) -> Result<T, &'static str>> DeserializeSeed<'de> for Text<F> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<T, D::Error> {
        from.deserialize_str(self)
    }
}

impl<T, F: FnOnce(&str) -> Result<T, &'static str>> Visitor<'_> for Text<F> {
    type Value = T;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a name")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
        self.0(text).map_err(|problem| E::custom(format_args!("{problem} `{text}`")))
    }
}

/// A struct's key, which some formats spell otherwise than a string.
pub(super) struct FieldName(pub &'static [&'static str]);

impl<'de> DeserializeSeed<'de> for FieldName {
    type Value = usize;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<usize, D::Error> {
        from.deserialize_identifier(Text(|key: &str| {
            self.0
                .iter()
                .position(|name| *name == key)
                .ok_or("the snapshot has the unknown field")
        }))
    }
}

fn unknown(is_history: bool) -> &'static str {
    if is_history {
        "the snapshot names the unknown history"
    } else {
        "the snapshot names the unknown state"
    }
}

/// `None` for one that the chart has forgotten.
pub(super) fn state_named(
    schema: &Schema,
    is_history: bool,
) -> Text<impl FnOnce(&str) -> Result<Option<usize>, &'static str>> {
    Text(move |path: &str| match schema.state_at(path, is_history) {
        None if !schema.has_forgotten(path) => Err(unknown(is_history)),
        found => Ok(found),
    })
}

/// A state that the machine is in, which cannot be forgotten, and whether it went by a former path.
fn present_state(
    schema: &Schema,
) -> Text<impl FnOnce(&str) -> Result<(usize, bool), &'static str>> {
    Text(move |path: &str| {
        let state = schema.state_at(path, false).ok_or(unknown(false))?;
        Ok((state, schema.states[state].path != path))
    })
}

pub(super) fn present<T, E: Error>(element: Option<T>) -> Result<T, E> {
    element.ok_or_else(|| E::custom("the snapshot is cut short"))
}

struct Reader<
    'a,
    P,
    T,
    const STATES: usize,
    const VARS: usize,
    const TIMERS: usize,
    const OWNED: usize,
> {
    draft: &'a mut Draft<T, STATES, VARS, TIMERS, OWNED>,
    parts: &'a mut P,
    part: Part,
}

impl<P, T, const STATES: usize, const VARS: usize, const TIMERS: usize, const OWNED: usize>
    Reader<'_, P, T, STATES, VARS, TIMERS, OWNED>
{
    fn at(&mut self, part: Part) -> Reader<'_, P, T, STATES, VARS, TIMERS, OWNED> {
        Reader {
            draft: self.draft,
            parts: self.parts,
            part,
        }
    }

    /// A record is dropped if it names a state that is forgotten, or has moved out of the history's reach.
    fn record<'de, A: SeqAccess<'de>>(
        &mut self,
        history: usize,
        mut list: A,
    ) -> Result<(), A::Error> {
        let schema = self.draft.schema;
        let (mut marks, mut kept) = ([false; STATES], Some(history));
        while let Some(state) = list.next_element_seed(state_named(schema, false))? {
            let is_inside = |(history, state): &(usize, usize)| {
                schema
                    .lineage(*state)
                    .any(|outer| outer == schema.states[*history].parent)
            };
            match kept.zip(state) {
                Some(pair) if is_inside(&pair) => schema.mark(&mut marks, pair.1),
                Some((history, state))
                    if !schema
                        .former
                        .states
                        .iter()
                        .any(|&(_, moved)| moved == state || moved == history) =>
                {
                    let (history, state) = (schema.states[history].path, schema.states[state].path);
                    return Err(Error::custom(format_args!(
                        "impossible configuration: the history `{history}` cannot hold `{state}`"
                    )));
                }
                _ => kept = None,
            }
        }
        if let Some(history) = kept.filter(|&history| marks[schema.states[history].parent]) {
            schema.complete(schema.states[history].parent, &mut marks, None)?;
            schema.contract(&marks, &[0; STATES], Some(history), &mut self.draft.values);
        }
        Ok(())
    }

    fn timers<'de, A: SeqAccess<'de>>(&mut self, mut list: A) -> Result<(), A::Error>
    where
        T: Deserialize<'de> + Units,
    {
        let (schema, format) = (self.draft.schema, self.draft.format);
        let reader = || timers::Reader {
            schema,
            format,
            time: PhantomData,
        };
        let mut order = 0;
        while let Some(saved) = list.next_element_seed(reader())? {
            if let Some(saved) = saved {
                timers::offer(
                    saved,
                    order,
                    schema.timers,
                    &self.draft.lengths,
                    &mut self.draft.claims,
                );
            }
            order += 1;
        }
        Ok(())
    }
}

impl<
    'de,
    P: Parts<'de>,
    T: Deserialize<'de> + Units,
    const STATES: usize,
    const VARS: usize,
    const TIMERS: usize,
    const OWNED: usize,
> DeserializeSeed<'de> for Reader<'_, P, T, STATES, VARS, TIMERS, OWNED>
{
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        let schema = self.draft.schema;
        let require = |is_met: bool, problem: fmt::Arguments| {
            if is_met {
                Ok(())
            } else {
                Err(Error::custom(problem))
            }
        };
        match self.part {
            Part::Top => from.deserialize_struct("Snapshot", TOP_FIELDS, self),
            Part::State => from.deserialize_struct("State", STATE_FIELDS, self),
            Part::Format => match u32::deserialize(from)? {
                0 => require(false, format_args!("there is no snapshot format 0")),
                format => {
                    self.draft.format = Some(format);
                    require(
                        format <= FORMAT,
                        format_args!(
                            "the snapshot has format {format}, which is newer than this program's {FORMAT}"
                        ),
                    )
                }
            },
            Part::Machine => Text(|name: &str| {
                (name == schema.machine || schema.former.machine.contains(&name))
                    .then_some(())
                    .ok_or("the snapshot is of another machine,")
            })
            .deserialize(from),
            Part::Clock => require(
                Option::deserialize(from)? == schema.clock,
                format_args!("the snapshot counts time by another clock"),
            ),
            Part::Leaves
            | Part::Suspended
            | Part::Record(_)
            | Part::Timers
            | Part::Types
            | Part::AllDeferred => from.deserialize_seq(self),
            Part::Histories | Part::AllData | Part::AllOwned { .. } => from.deserialize_map(self),
            Part::Owned(at) => match self.draft.owned[at].replace(schema.owned[at].read(from)?) {
                Some(_) => Err(Error::duplicate_field(schema.owned[at].path)),
                None => Ok(()),
            },
            Part::Type => from.deserialize_tuple(3, self),
            Part::Deferred => from.deserialize_tuple(2, self),
            Part::Payload(event) => require(
                self.parts.deferred(event, from)?,
                format_args!("the snapshot has more deferred events than `queue` allows"),
            ),
            Part::Data(None) => IgnoredAny::deserialize(from).map(drop),
            Part::Data(Some(state)) if schema.states[state].has_data => {
                self.parts.data(state, from)
            }
            Part::Data(Some(state)) => {
                no_data(from, schema.former.forgotten, schema.states[state].path)
            }
        }
    }
}

impl<
    'de,
    P: Parts<'de>,
    T: Deserialize<'de> + Units,
    const STATES: usize,
    const VARS: usize,
    const TIMERS: usize,
    const OWNED: usize,
> Visitor<'de> for Reader<'_, P, T, STATES, VARS, TIMERS, OWNED>
{
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "a snapshot of `{}`", self.draft.schema.machine)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<(), A::Error> {
        let schema = self.draft.schema;
        if let Some((_, parts)) = self.part.fields() {
            let format = self.draft.format.unwrap_or(FORMAT);
            return parts
                .iter()
                .filter(|part| part.first_format() <= format)
                .try_for_each(|&part| present(list.next_element_seed(self.at(part))?));
        }
        match self.part {
            Part::Leaves => {
                while let Some((state, has_moved)) =
                    list.next_element_seed(present_state(schema))?
                {
                    self.draft.has_moved |= has_moved;
                    schema.mark(&mut self.draft.marks, state);
                }
            }
            Part::Suspended => {
                let mut depth = 0;
                while let Some((layer, _)) = list.next_element_seed(present_state(schema))? {
                    depth += 1;
                    if core::mem::replace(&mut self.draft.depths[layer], depth) > 0 {
                        let path = schema.states[layer].path;
                        return Err(Error::custom(format_args!(
                            "impossible configuration: `{path}` is on its stack twice"
                        )));
                    }
                }
            }
            Part::Record(Some(history)) => self.record(history, list)?,
            Part::Record(None) => {
                while list.next_element_seed(Text(|_: &str| Ok(())))?.is_some() {}
            }
            Part::Timers => self.timers(list)?,
            Part::Types => while list.next_element_seed(self.at(Part::Type))?.is_some() {},
            Part::Type => schema.check_type(list)?,
            Part::AllDeferred => {
                while list.next_element_seed(self.at(Part::Deferred))?.is_some() {}
            }
            Part::Deferred => {
                let find = |name: &str| {
                    schema
                        .deferrable_named(name)
                        .ok_or("no state defers the snapshot's event")
                };
                let event = present(list.next_element_seed(Text(find))?)?;
                present(list.next_element_seed(self.at(Part::Payload(event)))?)?;
            }
            _ => return Err(Error::invalid_type(serde::de::Unexpected::Seq, &self)),
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<(), A::Error> {
        let schema = self.draft.schema;
        if let Some((names, parts)) = self.part.fields() {
            let mut is_read = [false; STATE_FIELDS.len()];
            while let Some(field) = map.next_key_seed(FieldName(names))? {
                if core::mem::replace(&mut is_read[field], true) {
                    return Err(Error::duplicate_field(names[field]));
                }
                map.next_value_seed(self.at(parts[field]))?;
            }
            // TOML leaves out a clock that is `None`.
            let is_needed = |part| match part {
                Part::Clock => schema.clock.is_some(),
                _ => part.first_format() == 1,
            };
            let missing = (0..names.len()).find(|&at| !is_read[at] && is_needed(parts[at]));
            return missing.map_or(Ok(()), |at| Err(Error::missing_field(names[at])));
        }
        if let Part::AllOwned { are_stopwatches } = self.part {
            let find = |path: &str| match schema.owned_at(path, are_stopwatches) {
                None if schema.has_forgotten(path) => Ok(None),
                None if are_stopwatches => Err("the snapshot names the unknown stopwatch"),
                None => Err("the snapshot names the unknown var"),
                found => Ok(found),
            };
            while let Some(at) = map.next_key_seed(Text(find))? {
                match at {
                    Some(at) => map.next_value_seed(self.at(Part::Owned(at)))?,
                    None if are_stopwatches => _ = map.next_value::<T>()?,
                    None => map.next_value_seed(super::owned::Forgotten)?,
                }
            }
            return Ok(());
        }
        let part_of = match self.part {
            Part::Histories => Part::Record,
            Part::AllData => Part::Data,
            _ => return Err(Error::invalid_type(serde::de::Unexpected::Map, &self)),
        };
        while let Some(state) =
            map.next_key_seed(state_named(schema, matches!(self.part, Part::Histories)))?
        {
            if let Some(state) = state
                && core::mem::replace(&mut self.draft.is_filled[state], true)
            {
                return Err(Error::duplicate_field(schema.states[state].path));
            }
            map.next_value_seed(self.at(part_of(state)))?;
        }
        Ok(())
    }
}

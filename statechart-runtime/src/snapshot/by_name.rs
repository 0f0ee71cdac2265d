//! Stores a state's data as a map from its fields' names, in every format.
//!
//! A binary format would otherwise store a struct by position, and reordering two `let`s would
//! swap their values. The struct's own derived code still does the work, so serde's attributes hold.
//!
//! A field that a save lacks gets its initial value. So where a format leaves `None` out, as TOML
//! does, a key says that it was there.

use super::load::Text;
use core::cell::Cell;
use core::fmt;
use serde::de::value::{MapDeserializer, StrDeserializer, UnitDeserializer};
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, Visitor};
use serde::ser::{self, Impossible, Serialize, SerializeMap, SerializeStruct, Serializer};

/// Follows the name of a field that is `None`, in a format that has no such value.
const IS_NONE: &str = " is none";

pub(super) struct ByName<T>(pub T);

/// Tells whether the format took a value: one that leaves it out refuses it, and then goes on.
struct Watched<'a, T: ?Sized> {
    value: &'a T,
    is_refused: Cell<bool>,
}

impl<T: ?Sized + Serialize> Serialize for Watched<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let written = self.value.serialize(serializer);
        self.is_refused.set(written.is_err());
        written
    }
}

/// Gives whether the format kept the value.
fn write_entry<M: SerializeMap, K: ?Sized + Serialize, T: ?Sized + Serialize>(
    map: &mut M,
    key: &K,
    value: &T,
) -> Result<bool, M::Error> {
    let is_refused = Cell::new(false);
    let watched = Watched { value, is_refused };
    map.serialize_entry(key, &watched)?;
    Ok(!watched.is_refused.get())
}

impl<T: Serialize> Serialize for ByName<&T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(ByName(serializer))
    }
}

macro_rules! refuse {
    ($($method:ident $(<$value:ident>)? ($($argument:ty),*) -> $output:ident;)*) => {$(
        fn $method $(<$value: ?Sized + Serialize>)? (self $(, _: $argument)*) -> Result<Self::$output, S::Error> {
            Err(ser::Error::custom("a state's data must serialize as a struct"))
        }
    )*};
}

impl<S: Serializer> Serializer for ByName<S> {
    type Ok = S::Ok;
    type Error = S::Error;
    type SerializeStruct = ByName<S::SerializeMap>;
    type SerializeMap = ByName<S::SerializeMap>;
    type SerializeSeq = Impossible<S::Ok, S::Error>;
    type SerializeTuple = Impossible<S::Ok, S::Error>;
    type SerializeTupleStruct = Impossible<S::Ok, S::Error>;
    type SerializeTupleVariant = Impossible<S::Ok, S::Error>;
    type SerializeStructVariant = Impossible<S::Ok, S::Error>;

    fn serialize_struct(
        self,
        _: &'static str,
        len: usize,
    ) -> Result<Self::SerializeStruct, S::Error> {
        self.0.serialize_map(Some(len)).map(ByName)
    }

    fn serialize_map(self, len: Option<usize>) -> Result<Self::SerializeMap, S::Error> {
        self.0.serialize_map(len).map(ByName)
    }

    fn collect_str<T: ?Sized + fmt::Display>(self, _: &T) -> Result<S::Ok, S::Error> {
        self.serialize_unit()
    }

    refuse! {
        serialize_bool(bool) -> Ok; serialize_char(char) -> Ok; serialize_str(&str) -> Ok; serialize_bytes(&[u8]) -> Ok;
        serialize_i8(i8) -> Ok; serialize_i16(i16) -> Ok; serialize_i32(i32) -> Ok; serialize_i64(i64) -> Ok;
        serialize_u8(u8) -> Ok; serialize_u16(u16) -> Ok; serialize_u32(u32) -> Ok; serialize_u64(u64) -> Ok;
        serialize_f32(f32) -> Ok; serialize_f64(f64) -> Ok;
        serialize_none() -> Ok; serialize_some<T>(&T) -> Ok;
        serialize_unit() -> Ok; serialize_unit_struct(&'static str) -> Ok;
        serialize_unit_variant(&'static str, u32, &'static str) -> Ok;
        serialize_newtype_struct<T>(&'static str, &T) -> Ok;
        serialize_newtype_variant<T>(&'static str, u32, &'static str, &T) -> Ok;
        serialize_seq(Option<usize>) -> SerializeSeq;
        serialize_tuple(usize) -> SerializeTuple;
        serialize_tuple_struct(&'static str, usize) -> SerializeTupleStruct;
        serialize_tuple_variant(&'static str, u32, &'static str, usize) -> SerializeTupleVariant;
        serialize_struct_variant(&'static str, u32, &'static str, usize) -> SerializeStructVariant;
    }
}

impl<M: SerializeMap> SerializeStruct for ByName<M> {
    type Ok = M::Ok;
    type Error = M::Error;

    fn serialize_field<T: ?Sized + Serialize>(
        &mut self,
        name: &'static str,
        value: &T,
    ) -> Result<(), M::Error> {
        if !write_entry(&mut self.0, name, value)? {
            self.0
                .serialize_entry(&format_args!("{name}{IS_NONE}"), &true)?;
        }
        Ok(())
    }

    fn end(self) -> Result<M::Ok, M::Error> {
        self.0.end()
    }
}

/// A struct with a flattened field, whose keys need not be names.
impl<M: SerializeMap> SerializeMap for ByName<M> {
    type Ok = M::Ok;
    type Error = M::Error;

    fn serialize_key<K: ?Sized + Serialize>(&mut self, key: &K) -> Result<(), M::Error> {
        self.0.serialize_key(key)
    }

    fn serialize_value<T: ?Sized + Serialize>(&mut self, value: &T) -> Result<(), M::Error> {
        self.0.serialize_value(value)
    }

    fn serialize_entry<K: ?Sized + Serialize, T: ?Sized + Serialize>(
        &mut self,
        key: &K,
        value: &T,
    ) -> Result<(), M::Error> {
        let problem = "this format cannot save a `None` in data that has a flattened field";
        write_entry(&mut self.0, key, value)?
            .then_some(())
            .ok_or_else(|| ser::Error::custom(problem))
    }

    fn end(self) -> Result<M::Ok, M::Error> {
        self.0.end()
    }
}

/// Reads the data of the state at `path`. `needed` are the fields that only the context can make.
pub fn data<'de, T: Deserialize<'de>, D: Deserializer<'de>, const N: usize>(
    from: D,
    forgotten: &'static [&'static str],
    path: &'static str,
    needed: [&'static str; N],
) -> Result<T, D::Error> {
    T::deserialize(Fields {
        inner: from,
        path,
        forgotten,
        known: None,
        unread: needed.map(Some),
        is_none: false,
    })
}

/// Passes over the data of a state that has none left, all of which must be forgotten.
pub(super) fn no_data<'de, D: Deserializer<'de>>(
    from: D,
    forgotten: &'static [&'static str],
    path: &'static str,
) -> Result<(), D::Error> {
    let fields = Fields {
        inner: from,
        path,
        forgotten,
        known: Some(&[]),
        unread: [],
        is_none: false,
    };
    IgnoredAny::deserialize(fields).map(drop)
}

/// Makes the data of a state that the snapshot lacks.
pub fn new_data<'de, T: Deserialize<'de>, E: de::Error, const N: usize>(
    path: &'static str,
    needed: [&'static str; N],
) -> Result<T, E> {
    data(
        MapDeserializer::new(core::iter::empty::<((), ())>()),
        &[],
        path,
        needed,
    )
}

/// Wraps in turn the deserializer, the struct's visitor, and the map that it is shown.
struct Fields<T, const N: usize> {
    inner: T,
    path: &'static str,
    /// Full paths.
    forgotten: &'static [&'static str],
    known: Option<&'static [&'static str]>,
    unread: [Option<&'static str>; N],
    /// Whether the latest key said that its field is `None`.
    is_none: bool,
}

impl<'de, D: Deserializer<'de>, const N: usize> Deserializer<'de> for Fields<D, N> {
    type Error = D::Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.inner.deserialize_map(Fields {
            inner: visitor,
            path: self.path,
            forgotten: self.forgotten,
            known: self.known,
            unread: self.unread,
            is_none: false,
        })
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        known: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        Self {
            known: Some(known),
            ..self
        }
        .deserialize_any(visitor)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

impl<'de, V: Visitor<'de>, const N: usize> Visitor<'de> for Fields<V, N> {
    type Value = V::Value;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner.expecting(formatter)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<V::Value, A::Error> {
        match self.known {
            Some(_) => self.inner.visit_map(Fields {
                inner: map,
                path: self.path,
                forgotten: self.forgotten,
                known: self.known,
                unread: self.unread,
                is_none: false,
            }),
            // A struct with a flattened field does not say which names it takes.
            None => self.inner.visit_map(map),
        }
    }
}

impl<'de, A: MapAccess<'de>, const N: usize> MapAccess<'de> for Fields<A, N> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, A::Error> {
        let known = self.known.unwrap_or_default();
        let (path, forgotten) = (self.path, self.forgotten);
        let find = |key: &str| {
            let named = |key| known.iter().copied().find(|name| *name == key);
            let bare = key.strip_suffix(IS_NONE).unwrap_or(key);
            match named(key).or_else(|| named(bare)) {
                None if !forgotten
                    .iter()
                    .any(|gone| gone.rsplit_once('.').unwrap_or(("", gone)) == (path, bare)) =>
                {
                    Err("the snapshot has the unknown data")
                }
                name => Ok(name.map(|name| (name, name != key))),
            }
        };
        let mut key = self.inner.next_key_seed(Text(find))?;
        while key == Some(None) {
            self.inner.next_value::<IgnoredAny>()?;
            key = self.inner.next_key_seed(Text(find))?;
        }
        let Some((name, is_none)) = key.flatten() else {
            let Some(name) = self.unread.iter().flatten().next() else {
                return Ok(None);
            };
            let owner = if self.path.is_empty() {
                "the machine"
            } else {
                self.path
            };
            return Err(de::Error::custom(format_args!(
                "the snapshot lacks the data `{name}` of `{owner}`, which needs the context to start"
            )));
        };
        self.is_none = is_none;
        for unread in &mut self.unread {
            unread.take_if(|unread| *unread == name);
        }
        seed.deserialize(StrDeserializer::new(name)).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        if self.is_none {
            self.inner.next_value::<bool>()?;
            return seed.deserialize(UnitDeserializer::new());
        }
        self.inner.next_value_seed(seed)
    }
}

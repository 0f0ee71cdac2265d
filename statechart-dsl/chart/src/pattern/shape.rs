//! What a pattern asks of a value. A shape also stands for a value, of which `_` is the unknown part.

use std::cmp::Ordering;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Any,
    /// `name`, or `name @ inner`.
    Binding(String, Box<Shape>),
    Scalar(Scalar),
    /// A bound is a scalar, a constant or opaque.
    Range {
        start: Option<Box<Shape>>,
        end: Option<Box<Shape>>,
        includes_end: bool,
    },
    Text(String),
    Bytes(Vec<u8>),
    Constructor(Constructor),
    Slice {
        before: Vec<Shape>,
        /// What the `..` is bound to, if there is one.
        rest: Option<Box<Shape>>,
        after: Vec<Shape>,
    },
    Or(Vec<Shape>),
    /// The path of one value, which only Rust knows.
    Constant(Vec<String>),
    /// The text of anything else, which may match any number of values.
    Opaque(String),
}

/// A variant, a struct or a tuple.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Constructor {
    /// Without generic arguments. A tuple's is empty.
    pub path: Vec<String>,
    pub brackets: Brackets,
    pub fields: Vec<(Member, Shape)>,
    /// Whether `..` leaves some fields out.
    pub has_rest: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Brackets {
    None,
    Round,
    Curly,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Member {
    Named(String),
    Index(usize),
    /// After a `..`: the last field is 1.
    FromEnd(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Bool(bool),
    Char(char),
    Integer(Integer),
    /// The bits of an `f64`. An `f32` is kept as its shortest decimal, which sorts as it does.
    Float(u64),
}

/// Any value of `i128` or `u128`. These sort as the numbers do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Integer {
    Negative(i128),
    Natural(u128),
}

impl Integer {
    pub const MIN: Self = Self::Negative(i128::MIN);
    pub const MAX: Self = Self::Natural(u128::MAX);

    pub fn next(self) -> Option<Self> {
        match self {
            Self::Negative(number) => Some((number + 1).into()),
            Self::Natural(number) => number.checked_add(1).map(Self::Natural),
        }
    }

    pub fn previous(self) -> Option<Self> {
        match self {
            Self::Natural(0) => Some(Self::Negative(-1)),
            Self::Natural(number) => Some(Self::Natural(number - 1)),
            Self::Negative(number) => number.checked_sub(1).map(Self::Negative),
        }
    }

    /// The nearest `i128`.
    pub fn saturated(self) -> i128 {
        match self {
            Self::Negative(number) => number,
            Self::Natural(number) => number.try_into().unwrap_or(i128::MAX),
        }
    }
}

impl From<i128> for Integer {
    fn from(number: i128) -> Self {
        u128::try_from(number).map_or(Self::Negative(number), Self::Natural)
    }
}

impl Scalar {
    /// `None` for values of different types. A script may write a float as an integer.
    pub fn compare(self, other: Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Bool(a), Self::Bool(b)) => Some(a.cmp(&b)),
            (Self::Char(a), Self::Char(b)) => Some(a.cmp(&b)),
            (Self::Integer(a), Self::Integer(b)) => Some(a.cmp(&b)),
            _ => self.as_float()?.partial_cmp(&other.as_float()?),
        }
    }

    fn as_float(self) -> Option<f64> {
        match self {
            Self::Float(bits) => Some(f64::from_bits(bits)),
            Self::Integer(number) => Some(number.saturated() as f64),
            Self::Bool(_) | Self::Char(_) => None,
        }
    }
}

impl Constructor {
    /// Two constructors of one type are the same if their names are.
    pub fn name(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    /// How many fields it has, if its spelling tells.
    pub fn arity(&self) -> Option<usize> {
        (self.brackets == Brackets::Round && !self.has_rest).then_some(self.fields.len())
    }
}

impl Member {
    /// Counted from the start, if that can be done.
    pub fn resolved(&self, arity: Option<usize>) -> Option<Self> {
        match self {
            Self::FromEnd(back) => arity?.checked_sub(*back).map(Self::Index),
            Self::Named(_) | Self::Index(_) => Some(self.clone()),
        }
    }
}

impl Shape {
    pub fn integer(number: i128) -> Self {
        Self::Scalar(Scalar::Integer(number.into()))
    }

    pub fn boolean(value: bool) -> Self {
        Self::Scalar(Scalar::Bool(value))
    }

    /// A slice of exactly these items.
    pub fn items(items: Vec<Self>) -> Self {
        Self::Slice {
            before: items,
            rest: None,
            after: Vec::new(),
        }
    }

    /// `b"ab"` as `[97, 98]`.
    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self::items(
            bytes
                .iter()
                .map(|&byte| Self::integer(byte.into()))
                .collect(),
        )
    }

    /// Whether it matches anything, whatever the type.
    pub fn matches_anything(&self) -> bool {
        match self {
            Self::Any => true,
            Self::Binding(_, inner) => inner.matches_anything(),
            Self::Constructor(tuple) if tuple.path.is_empty() => {
                self.parts().into_iter().all(Self::matches_anything)
            }
            Self::Or(cases) => cases.iter().any(Self::matches_anything),
            _ => false,
        }
    }

    /// Without the names that are bound to the whole of it.
    pub fn unnamed(&self) -> &Self {
        match self {
            Self::Binding(_, inner) => inner.unnamed(),
            other => other,
        }
    }

    /// A whole number, or 0 or 1 for a `bool`.
    pub fn number(&self) -> Option<i64> {
        match *self.unnamed() {
            Self::Scalar(Scalar::Bool(value)) => Some(value.into()),
            Self::Scalar(Scalar::Integer(number)) => {
                Some(number.saturated().clamp(i64::MIN.into(), i64::MAX.into()) as i64)
            }
            _ => None,
        }
    }

    /// The shapes directly inside it, but for a range's bounds.
    pub fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Binding(_, inner) => vec![inner],
            Self::Constructor(constructor) => {
                constructor.fields.iter().map(|(_, part)| part).collect()
            }
            Self::Slice {
                before,
                rest,
                after,
            } => before.iter().chain(rest.as_deref()).chain(after).collect(),
            Self::Or(cases) => cases.iter().collect(),
            Self::Any
            | Self::Scalar(_)
            | Self::Range { .. }
            | Self::Text(_)
            | Self::Bytes(_)
            | Self::Constant(_)
            | Self::Opaque(_) => Vec::new(),
        }
    }

    /// With each of its [parts](Self::parts) replaced, in order.
    #[must_use]
    pub fn map(&self, mut change: impl FnMut(&Self) -> Self) -> Self {
        match self {
            Self::Binding(name, inner) => Self::Binding(name.clone(), Box::new(change(inner))),
            Self::Constructor(constructor) => {
                let fields = constructor.fields.iter();
                let fields = fields.map(|(member, part)| (member.clone(), change(part)));
                Self::Constructor(Constructor {
                    fields: fields.collect(),
                    path: constructor.path.clone(),
                    ..*constructor
                })
            }
            Self::Slice {
                before,
                rest,
                after,
            } => Self::Slice {
                before: before.iter().map(&mut change).collect(),
                rest: rest.as_deref().map(&mut change).map(Box::new),
                after: after.iter().map(&mut change).collect(),
            },
            Self::Or(cases) => Self::Or(cases.iter().map(change).collect()),
            Self::Any
            | Self::Scalar(_)
            | Self::Range { .. }
            | Self::Text(_)
            | Self::Bytes(_)
            | Self::Constant(_)
            | Self::Opaque(_) => self.clone(),
        }
    }
}

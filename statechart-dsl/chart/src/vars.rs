//! The values that a chart owns, and the arithmetic on them.

use super::{Call, Lint, Name, StateId, Value, VarId};
use std::cmp::Ordering;
use std::ops::RangeInclusive;

/// A `var` or a `stopwatch`. It is made on entry, before its state's data, and lives as that does.
#[derive(Clone)]
pub struct Var {
    pub name: Name,
    pub state: StateId,
    pub kind: VarKind,
    /// Within the range.
    pub initial: i64,
    /// Its Rust type.
    pub ty: syn::Type,
    /// `Dialling.tries`, or in the root `tries`.
    pub label: String,
    /// The name of the machine's method that gives it, which no other method has.
    pub accessor: String,
    pub docs: Vec<String>,
    pub lints: Vec<Lint>,
    /// `var tries: 0..=3`
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VarKind {
    /// In a [`Sum`] it is 0 or 1.
    Bool,
    /// `min <= max`, and both fit a `u32` or an `i32`.
    Integer {
        min: i64,
        max: i64,
    },
    Stopwatch,
}

impl Var {
    /// `None` for a stopwatch.
    pub fn range(&self) -> Option<RangeInclusive<i64>> {
        match self.kind {
            VarKind::Bool => Some(0..=1),
            VarKind::Integer { min, max } => Some(min..=max),
            VarKind::Stopwatch => None,
        }
    }
}

/// Whole-number arithmetic, in which nothing overflows an `i64`. It holds no stopwatch, and a
/// `bool` only alone or, for `!flag`, taken from 1.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sum {
    /// Each var, with 1 if it is added and -1 if it is taken away.
    pub terms: Vec<(i64, VarId)>,
    pub constant: i64,
}

impl Sum {
    pub fn number(constant: i64) -> Self {
        Self {
            terms: Vec::new(),
            constant,
        }
    }

    pub fn var(var: VarId) -> Self {
        Self {
            terms: vec![(1, var)],
            constant: 0,
        }
    }

    #[must_use]
    pub fn plus(mut self, sign: i64, other: Self) -> Self {
        self.terms
            .extend(other.terms.into_iter().map(|(own, var)| (own * sign, var)));
        self.constant += sign * other.constant;
        self
    }

    pub fn value(&self, of: impl Fn(VarId) -> i64) -> i64 {
        self.constant
            + self
                .terms
                .iter()
                .map(|&(sign, var)| sign * of(var))
                .sum::<i64>()
    }
}

/// Only in an assertion can it name a var whose state is not active, and it is then false.
#[derive(Clone, Debug)]
pub struct Comparison {
    pub left: Sum,
    pub relation: Relation,
    pub right: Sum,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Relation {
    pub const ALL: [Self; 6] = [
        Self::Equal,
        Self::Unequal,
        Self::Less,
        Self::AtMost,
        Self::Greater,
        Self::AtLeast,
    ];

    pub fn operator(self) -> &'static str {
        match self {
            Self::Equal => "==",
            Self::Unequal => "!=",
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Greater => ">",
            Self::AtLeast => ">=",
        }
    }

    /// Whether it holds of a left side that compares so with the right.
    pub fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::Unequal => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::AtLeast => order.is_ge(),
        }
    }

    /// With its sides swapped.
    #[must_use]
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::Greater => Self::Less,
            Self::AtLeast => Self::AtMost,
            Self::Equal | Self::Unequal => self,
        }
    }
}

/// What a var is given, before it is clamped to its range.
#[derive(Clone)]
pub enum Assigned {
    /// `tries += 1` is `tries = tries + 1`.
    Sum(Sum),
    /// An action that gives the var's type. It may fail, which leaves the var as it is, or await.
    Call(Call),
    /// A binding, data, a field, a constant or a block, of the var's type.
    Value(Value),
}

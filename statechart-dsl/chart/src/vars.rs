//! The values that a chart owns, and the arithmetic on them.

use super::{Formula, Interval, Lint, Name, StateId, UNBOUNDED, VarId};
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
    pub fn interval(&self) -> Interval {
        self.range().map_or(UNBOUNDED, |range| {
            (*range.start()).into()..=(*range.end()).into()
        })
    }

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

    /// The answer, if it is the same for every order from `least` to `greatest`.
    pub fn settled(self, least: Ordering, greatest: Ordering) -> Option<bool> {
        let orders = [Ordering::Less, Ordering::Equal, Ordering::Greater];
        let mut possible = orders
            .into_iter()
            .filter(|order| (least..=greatest).contains(order));
        Some(self.holds(least)).filter(|&answer| possible.all(|order| self.holds(order) == answer))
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

/// What a var is given.
#[derive(Clone)]
pub enum Assigned {
    /// `tries += 1` is `tries = tries + 1`. It is clamped to the var's range.
    Sum(Sum),
    /// Its bounds lie within the var's range.
    Formula(Formula),
}

/// A `const` that a machine declares or uses.
#[derive(Clone)]
pub struct Constant {
    pub name: Name,
    pub docs: Vec<String>,
    pub value: ConstantValue,
    /// `const STUN = 4 * WINDUP`
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConstantValue {
    /// In ticks under a clock, rounded up, and else in nanoseconds.
    Time(u128),
    /// With the name of its type.
    Number(i128, &'static str),
}

//! Conditions on a plan's variables and the user's guards, simplified as they are built.

use super::RegisterId;
use statechart_chart::{Block, Call, Comparison, Let, Relation};
use std::rc::Rc;

#[derive(Clone)]
pub enum Cond {
    Always(bool),
    /// The variable has one of these values, which are sorted.
    Is(RegisterId, Vec<u32>),
    /// The event in hand comes from the queue of deferred events.
    Released,
    /// Every var that it names exists, and it could go either way within their ranges.
    Compare(Rc<Comparison>),
    /// A stopwatch against a time, in ticks or nanoseconds.
    Elapsed(statechart_chart::VarId, Relation, u128),
    Call(Rc<Call>),
    Block(Rc<Block>),
    /// What follows it in its `All` sees its bindings.
    Let(Rc<Let>),
    Not(Box<Cond>),
    All(Vec<Cond>),
    Any(Vec<Cond>),
}

impl Cond {
    pub const TRUE: Self = Self::Always(true);
    pub const FALSE: Self = Self::Always(false);

    pub fn is_always(&self, value: bool) -> bool {
        matches!(self, Self::Always(constant) if *constant == value)
    }

    #[must_use]
    pub fn negated(self) -> Self {
        match self {
            Self::Always(value) => Self::Always(!value),
            Self::Not(inner) => *inner,
            other => Self::Not(Box::new(other)),
        }
    }

    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut kept = Vec::new();
        for part in parts {
            match part {
                Self::Always(true) => {}
                Self::Always(false) => return Self::FALSE,
                Self::All(inner) => kept.extend(inner),
                other => kept.push(other),
            }
        }
        match kept.len() {
            0 => Self::TRUE,
            1 => kept.remove(0),
            _ => Self::All(kept),
        }
    }

    /// Neighbouring tests of one variable become one test.
    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut kept: Vec<Self> = Vec::new();
        for part in parts {
            match (part, kept.last_mut()) {
                (Self::Always(false), _) => {}
                (Self::Always(true), _) => return Self::TRUE,
                (Self::Any(inner), _) => kept.extend(inner),
                (Self::Is(var, more), Some(Self::Is(same, values))) if var == *same => {
                    values.extend(more)
                }
                (other, _) => kept.push(other),
            }
        }
        for part in &mut kept {
            if let Self::Is(_, values) = part {
                values.sort();
                values.dedup();
            }
        }
        match kept.len() {
            0 => Self::FALSE,
            1 => kept.remove(0),
            _ => Self::Any(kept),
        }
    }

    /// The parts that are not made of other parts.
    pub fn atoms(&self) -> Vec<&Self> {
        match self {
            Self::Not(inner) => inner.atoms(),
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::atoms).collect(),
            Self::Always(_)
            | Self::Is(..)
            | Self::Released
            | Self::Compare(_)
            | Self::Elapsed(..)
            | Self::Call(_)
            | Self::Block(_)
            | Self::Let(_) => {
                vec![self]
            }
        }
    }

    pub fn asks_user(&self) -> bool {
        match self {
            Self::Call(_) | Self::Block(_) | Self::Let(_) => true,
            Self::Not(inner) => inner.asks_user(),
            Self::All(parts) | Self::Any(parts) => parts.iter().any(Self::asks_user),
            Self::Always(_)
            | Self::Is(..)
            | Self::Released
            | Self::Compare(_)
            | Self::Elapsed(..) => false,
        }
    }
}

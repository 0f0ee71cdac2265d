//! Finds the chart's own names in a piece of behaviour.

use super::{
    Action, ActionKind, Assigned, Block, Call, Init, Name, Passing, Time, Value, ValueKind,
    Variable,
};
use std::rc::Rc;

#[derive(Clone, Copy)]
pub struct Mention<'a> {
    pub variable: Variable,
    pub name: &'a Name,
    /// `None` inside a block, which may do anything with it.
    pub passing: Option<Passing>,
    /// Whether what is passed is only a field of it.
    pub is_field: bool,
}

pub trait Mentions {
    fn mentions(&self) -> Vec<Mention<'_>>;
}

impl Mentions for Block {
    fn mentions(&self) -> Vec<Mention<'_>> {
        let uses = self.uses.iter();
        uses.map(|(variable, name)| Mention {
            variable: *variable,
            name,
            passing: None,
            is_field: false,
        })
        .collect()
    }
}

impl Mentions for Value {
    fn mentions(&self) -> Vec<Mention<'_>> {
        match &self.kind {
            ValueKind::Variable(variable, name) | ValueKind::Field(variable, name, _) => {
                vec![Mention {
                    variable: *variable,
                    name,
                    passing: Some(self.passing),
                    is_field: matches!(self.kind, ValueKind::Field(..)),
                }]
            }
            ValueKind::Rust(_) => Vec::new(),
            ValueKind::Block(block) => block.mentions(),
        }
    }
}

impl<T: Mentions> Mentions for [T] {
    fn mentions(&self) -> Vec<Mention<'_>> {
        self.iter().flat_map(T::mentions).collect()
    }
}

impl<T: Mentions> Mentions for Rc<T> {
    fn mentions(&self) -> Vec<Mention<'_>> {
        T::mentions(self)
    }
}

impl Mentions for Call {
    fn mentions(&self) -> Vec<Mention<'_>> {
        self.args.mentions()
    }
}

impl Mentions for Action {
    fn mentions(&self) -> Vec<Mention<'_>> {
        match &self.kind {
            ActionKind::Call(call) | ActionKind::Assign(_, Assigned::Call(call)) => call.mentions(),
            ActionKind::Block(block) => block.mentions(),
            ActionKind::Raise(_, payload) => payload.mentions(),
            ActionKind::Assign(_, Assigned::Value(value)) => value.mentions(),
            ActionKind::Assign(_, Assigned::Sum(_))
            | ActionKind::Restart(_)
            | ActionKind::Stop(_) => Vec::new(),
        }
    }
}

impl Mentions for Init {
    fn mentions(&self) -> Vec<Mention<'_>> {
        match self {
            Self::Param | Self::Default => Vec::new(),
            Self::Call(call) => call.mentions(),
            Self::Value(value) => value.mentions(),
        }
    }
}

impl Mentions for Time {
    fn mentions(&self) -> Vec<Mention<'_>> {
        match self {
            Self::Ticks(_) | Self::Duration(_) => Vec::new(),
            Self::Call(call) => call.mentions(),
            Self::Value(value) => value.mentions(),
        }
    }
}

//! Finds the chart's own names in a piece of behaviour.

use super::{
    Action, ActionKind, Assigned, Block, Call, Form, Formula, Guard, Init, Name, Passing, Piece,
    Source, Time, Value, ValueKind, Variable,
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
        match &self.form {
            Form::Braces => self
                .uses
                .iter()
                .map(|(variable, name)| whole(*variable, name, None))
                .collect(),
            Form::Expression(pieces) => pieces.mentions(),
            Form::Child(call) => call.mentions(),
            Form::Comparison(formula) => formula.mentions(),
        }
    }
}

fn whole(variable: Variable, name: &Name, passing: Option<Passing>) -> Mention<'_> {
    Mention {
        variable,
        name,
        passing,
        is_field: false,
    }
}

impl Mentions for Piece {
    fn mentions(&self) -> Vec<Mention<'_>> {
        match self {
            Self::Rust(_) => Vec::new(),
            Self::Group(_, _, pieces) => pieces.mentions(),
            Self::Variable(variable, name, passing) => vec![whole(*variable, name, *passing)],
            Self::Captured(variable, name) => vec![whole(*variable, name, None)],
            Self::Call(call) => call.mentions(),
            Self::Block(block) => block.mentions(),
        }
    }
}

impl Mentions for Source {
    fn mentions(&self) -> Vec<Mention<'_>> {
        match self {
            Self::Call(call) => call.mentions(),
            Self::Value(value) => value.mentions(),
        }
    }
}

/// Those of its operands.
impl Mentions for Formula {
    fn mentions(&self) -> Vec<Mention<'_>> {
        self.operands
            .iter()
            .flat_map(|operand| operand.source.mentions())
            .collect()
    }
}

/// Those that Rust is given.
impl Mentions for Guard {
    fn mentions(&self) -> Vec<Mention<'_>> {
        match self {
            Self::Call(call) => call.mentions(),
            Self::Block(block) => block.mentions(),
            Self::Let(binder) => binder.scrutinee.mentions(),
            Self::Not(inner) => inner.mentions(),
            Self::All(parts) | Self::Any(parts) => parts.mentions(),
            Self::In(_) | Self::Compare(_) | Self::Elapsed(..) => Vec::new(),
        }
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
            ActionKind::Call(call) => call.mentions(),
            ActionKind::Block(block) => block.mentions(),
            ActionKind::Raise(_, payload) => payload.mentions(),
            ActionKind::Assign(_, Assigned::Formula(formula)) => formula.mentions(),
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
            Self::Bounded(inner, _) => inner.mentions(),
            Self::Call(call) => call.mentions(),
            Self::Value(value) => value.mentions(),
        }
    }
}

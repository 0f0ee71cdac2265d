//! Finds the calls of the chart's functions in a piece of behaviour, at any depth.

use super::{
    Action, ActionKind, Assigned, Block, Call, Form, Formula, Guard, Init, Piece, Source, Time,
    Value, ValueKind,
};
use std::rc::Rc;

pub trait Calls {
    /// In the order in which they are made.
    fn calls(&self) -> Vec<&Call>;
}

impl<T: Calls> Calls for [T] {
    fn calls(&self) -> Vec<&Call> {
        self.iter().flat_map(T::calls).collect()
    }
}

impl<T: Calls> Calls for Rc<T> {
    fn calls(&self) -> Vec<&Call> {
        T::calls(self)
    }
}

impl Calls for Call {
    fn calls(&self) -> Vec<&Call> {
        [self.args.calls(), vec![self]].concat()
    }
}

impl Calls for Value {
    fn calls(&self) -> Vec<&Call> {
        match &self.kind {
            ValueKind::Block(block) => block.calls(),
            ValueKind::Variable(..) | ValueKind::Field(..) | ValueKind::Rust(_) => Vec::new(),
        }
    }
}

impl Calls for Block {
    fn calls(&self) -> Vec<&Call> {
        match &self.form {
            Form::Braces => Vec::new(),
            Form::Expression(pieces) => pieces.calls(),
            Form::Child(call) => call.calls(),
            Form::Comparison(formula) => formula.calls(),
        }
    }
}

impl Calls for Piece {
    fn calls(&self) -> Vec<&Call> {
        match self {
            Self::Group(_, _, pieces) => pieces.calls(),
            Self::Call(call) => call.calls(),
            Self::Rust(_) | Self::Variable(..) | Self::Captured(..) | Self::Block(_) => Vec::new(),
        }
    }
}

impl Calls for Source {
    fn calls(&self) -> Vec<&Call> {
        match self {
            Self::Call(call) => call.calls(),
            Self::Value(value) => value.calls(),
        }
    }
}

impl Calls for Formula {
    fn calls(&self) -> Vec<&Call> {
        self.operands
            .iter()
            .flat_map(|operand| operand.source.calls())
            .collect()
    }
}

impl Calls for Action {
    fn calls(&self) -> Vec<&Call> {
        match &self.kind {
            ActionKind::Call(call) => call.calls(),
            ActionKind::Raise(_, payload) => payload.calls(),
            ActionKind::Assign(_, Assigned::Formula(formula)) => formula.calls(),
            ActionKind::Block(_)
            | ActionKind::Assign(_, Assigned::Sum(_))
            | ActionKind::Restart(_)
            | ActionKind::Stop(_) => Vec::new(),
        }
    }
}

impl Calls for Init {
    fn calls(&self) -> Vec<&Call> {
        match self {
            Self::Call(call) => call.calls(),
            Self::Value(value) => value.calls(),
            Self::Param | Self::Default => Vec::new(),
        }
    }
}

impl Calls for Time {
    fn calls(&self) -> Vec<&Call> {
        match self {
            Self::Call(call) => call.calls(),
            Self::Value(value) => value.calls(),
            Self::Bounded(inner, _) => inner.calls(),
            Self::Ticks(_) | Self::Duration(_) => Vec::new(),
        }
    }
}

impl Calls for Guard {
    fn calls(&self) -> Vec<&Call> {
        match self {
            Self::Call(call) => call.calls(),
            Self::Block(block) => block.calls(),
            Self::Let(binder) => binder.scrutinee.calls(),
            Self::Not(inner) => inner.calls(),
            Self::All(parts) | Self::Any(parts) => parts.calls(),
            Self::In(_) | Self::Compare(_) | Self::Elapsed(..) => Vec::new(),
        }
    }
}

//! Machines inside a machine. To the checker and the interpreter, whatever is done with one is Rust.

use super::{
    Action, ActionKind, Block, Call, Calls, Chart, DatumId, Form, Mention, Mentions, Name, StateId,
    Value, Variable, naming,
};

/// What makes a datum a `child` or `children`.
#[derive(Clone)]
pub struct Children {
    /// The type of each.
    pub machine: syn::Path,
    pub is_collection: bool,
    /// How many machines a collection can hold, if its type shows that.
    pub capacity: Option<syn::Expr>,
}

#[derive(Clone)]
pub struct ChildCall {
    pub datum: DatumId,
    /// Where the datum is named.
    pub name: Name,
    pub kind: ChildCallKind,
}

#[derive(Clone)]
pub enum ChildCallKind {
    Start(Vec<Value>),
    Send {
        event: Box<Value>,
        /// Whether the event is a variant that is written without its enum.
        is_variant: bool,
        recipient: Recipient,
    },
    /// `done(x)`
    Done,
}

#[derive(Clone)]
pub enum Recipient {
    All,
    /// `&mut parcels[index]`
    One(Box<Value>),
    /// `parcels.get_mut(&id)`
    Optional(Box<Value>),
}

impl Children {
    /// A generated item of the child's, such as its `Actions`, in the module where the child is.
    pub fn item(&self, suffix: &str) -> syn::Path {
        let mut path = self.machine.clone();
        if let Some(last) = path.segments.last_mut() {
            last.ident = naming::ident(
                &naming::machine_type(&last.ident.to_string(), suffix),
                last.ident.span(),
            );
        }
        path
    }
}

impl ChildCall {
    pub fn values(&self) -> Vec<&Value> {
        match &self.kind {
            ChildCallKind::Start(arguments) => arguments.iter().collect(),
            ChildCallKind::Send {
                event,
                recipient: Recipient::All,
                ..
            } => vec![event],
            ChildCallKind::Send {
                event,
                recipient: Recipient::One(place) | Recipient::Optional(place),
                ..
            } => vec![event, place],
            ChildCallKind::Done => Vec::new(),
        }
    }
}

impl Mentions for ChildCall {
    fn mentions(&self) -> Vec<Mention<'_>> {
        let own = match self.kind {
            ChildCallKind::Start(_) => vec![Variable::Context],
            ChildCallKind::Send { .. } => vec![Variable::Datum(self.datum), Variable::Context],
            ChildCallKind::Done => vec![Variable::Datum(self.datum)],
        };
        let own = own.into_iter().map(|variable| Mention {
            variable,
            name: &self.name,
            passing: None,
            is_field: false,
        });
        own.chain(self.values().into_iter().flat_map(Value::mentions))
            .collect()
    }
}

impl Calls for ChildCall {
    fn calls(&self) -> Vec<&Call> {
        self.values().into_iter().flat_map(Value::calls).collect()
    }
}

impl Action {
    /// If it is a `send`.
    pub fn child_call(&self) -> Option<&ChildCall> {
        match &self.kind {
            ActionKind::Block(Block {
                form: Form::Child(call),
                ..
            }) => Some(call),
            _ => None,
        }
    }
}

impl Chart {
    pub fn children_of(
        &self,
        state: StateId,
    ) -> impl DoubleEndedIterator<Item = (DatumId, &Children)> {
        let data = self[state].data.iter().enumerate();
        data.filter_map(move |(field, datum)| {
            Some((DatumId { state, field }, datum.children.as_ref()?))
        })
    }

    /// In document order.
    pub fn all_children(&self) -> impl Iterator<Item = (DatumId, &Children)> {
        self.state_ids().flat_map(|state| self.children_of(state))
    }

    pub fn is_parent(&self) -> bool {
        self.all_children().next().is_some()
    }
}

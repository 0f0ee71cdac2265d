//! Brings the replies of any child to one form.
//!
//! A parent's code does not know whether a child is `async`, or can fail. So two wrappers each have a
//! method of their own for one case, which rustc prefers to the trait's method for all the others.

use crate::machine::Machine;
use crate::{Error, Outcome};
use core::convert::Infallible;
use core::future::{Ready, ready};

/// What a call on a child gives, in an `async` parent.
pub struct Called<T>(pub T);

impl<F: Future> Called<F> {
    #[inline]
    pub fn into_reply(self) -> F {
        self.0
    }
}

pub trait Plain<T> {
    fn into_reply(self) -> Ready<T>;
}

impl<T> Plain<T> for Called<T> {
    #[inline]
    fn into_reply(self) -> Ready<T> {
        ready(self.0)
    }
}

/// A child's error.
pub struct Cause<E>(E);

impl Cause<Infallible> {
    pub fn into_fault<Fault>(self) -> Fault {
        match self.0 {}
    }
}

pub trait IntoFault<E> {
    fn into_fault<Fault: From<E>>(self) -> Fault;
}

impl<E> IntoFault<E> for Cause<E> {
    fn into_fault<Fault: From<E>>(self) -> Fault {
        self.0.into()
    }
}

#[diagnostic::on_unimplemented(
    message = "an `async` child needs an `async` parent",
    note = "write `async machine`"
)]
pub trait ChildReply {
    type Error;

    /// # Errors
    /// An action of the child failed.
    fn outcome(self) -> Result<Outcome, Cause<Self::Error>>;
}

impl ChildReply for Outcome {
    type Error = Infallible;

    #[inline]
    fn outcome(self) -> Result<Outcome, Cause<Infallible>> {
        Ok(self)
    }
}

impl<Event, E> ChildReply for Result<Outcome, Error<Event, E>> {
    type Error = E;

    /// A parent has nowhere to put an event that its child hands back.
    #[inline]
    fn outcome(self) -> Result<Outcome, Cause<E>> {
        self.or_else(|error| match error {
            Error::Action(cause) => Err(Cause(cause)),
            Error::Full(_) => Ok(Outcome::Overflow),
        })
    }
}

/// A child that has been started, with how that went.
#[diagnostic::on_unimplemented(
    message = "an `async` child needs an `async` parent",
    note = "write `async machine`"
)]
pub trait Started<M> {
    type Reply;
    fn with_reply(self) -> (M, Self::Reply);
}

impl<M: Machine> Started<M> for M {
    type Reply = Outcome;

    #[inline]
    fn with_reply(self) -> (M, Outcome) {
        (self, Outcome::Handled)
    }
}

impl<M: Machine, Reply> Started<M> for (M, Reply) {
    type Reply = Reply;

    #[inline]
    fn with_reply(self) -> Self {
        self
    }
}

/// `await` gives the value of a call that may be a future. `reply` gives `Result<Outcome, Fault>` for a child's reply.
#[doc(hidden)]
#[macro_export]
macro_rules! __statechart_child {
    (await $call:expr) => {{
        #[allow(unused_imports)]
        use $crate::__private::children::Plain as _;
        $crate::__private::children::Called($call)
            .into_reply()
            .await
    }};
    (reply $reply:expr) => {{
        #[allow(unused_imports)]
        use $crate::__private::children::IntoFault as _;
        $crate::__private::children::ChildReply::outcome($reply)
            .map_err(|__cause| __cause.into_fault())
    }};
}

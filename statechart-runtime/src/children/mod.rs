//! What a parent does with the machines inside it.

mod agenda;
mod calls;

pub use agenda::{Agenda, agenda_length};
pub use calls::{Called, Cause, ChildReply, IntoFault, Plain, Started};

use crate::machine::Machine;
use core::borrow::{Borrow, BorrowMut};

/// What iterating over a borrowed collection of machines gives.
#[diagnostic::on_unimplemented(
    message = "this is not a collection of `{M}`",
    note = "`children` takes an array, a vector or a map of machines"
)]
pub trait Member<'a, M> {
    type Lent: Borrow<M> + 'a;
    fn lent(self) -> Self::Lent;
}

impl<'a, M: 'a, T: Borrow<M>> Member<'a, M> for &'a T {
    type Lent = &'a M;
    #[inline]
    fn lent(self) -> &'a M {
        T::borrow(self)
    }
}

impl<'a, M: 'a, T: BorrowMut<M>> Member<'a, M> for &'a mut T {
    type Lent = &'a mut M;
    #[inline]
    fn lent(self) -> &'a mut M {
        T::borrow_mut(self)
    }
}

impl<'a, M, Key, Value: Member<'a, M>> Member<'a, M> for (Key, Value) {
    type Lent = Value::Lent;
    #[inline]
    fn lent(self) -> Value::Lent {
        self.1.lent()
    }
}

#[inline]
pub fn each<'a, M, Item: Member<'a, M>>(
    children: impl IntoIterator<Item = Item>,
) -> impl Iterator<Item = Item::Lent> {
    children.into_iter().map(Member::lent)
}

/// A parent asks this after each step of a child, so a few from all over the collection are asked first.
#[inline]
pub fn are_done<'a, M: Machine + 'a>(
    children: impl IntoIterator<Item: Member<'a, M, Lent = &'a M>> + Copy,
) -> bool {
    let sample = children.into_iter().step_by(128);
    each(sample).all(M::is_done) && each(children).all(M::is_done)
}

/// The earlier of `so_far` and the least time that a child gives.
#[inline]
pub fn earliest<'a, M: Machine + 'a>(
    so_far: Option<M::Time>,
    children: impl IntoIterator<Item: Member<'a, M, Lent = &'a M>>,
    time_of: impl Fn(&M) -> Option<M::Time>,
) -> Option<M::Time> {
    each(children).filter_map(time_of).chain(so_far).min()
}

/// Gives each child time in which none of its timers falls due.
#[inline]
pub fn pass<'a, M: Machine + 'a>(
    children: impl IntoIterator<Item: Member<'a, M, Lent = &'a mut M>>,
    time: M::Time,
) {
    each(children).for_each(|child| child.__pass(time));
}

/// Moves the cursor past the next child that is due, and gives that child, ready for `advance`.
#[inline]
pub fn next_due<'a, M: Machine + 'a>(
    children: impl IntoIterator<Item: Member<'a, M, Lent = &'a mut M>>,
    cursor: &mut usize,
) -> Option<&'a mut M> {
    let mut rest = each(children.into_iter().skip(*cursor)).enumerate();
    let (at, child) = rest.find(|(_, child)| child.__next_due() == Some(M::Time::default()))?;
    *cursor += at + 1;
    child.__continue();
    Some(child)
}

#[diagnostic::on_unimplemented(
    message = "a child lives on its parent's time; give both machines the same `clock`",
    label = "this counts time in `{Self}`, and its parent in `{Parents}`"
)]
pub trait SameTime<Parents> {}

impl SameTime<Self> for u32 {}
impl SameTime<Self> for core::time::Duration {}

/// Evaluated at compile time, for each child.
///
/// # Panics
/// The child cannot live in such a parent.
pub const fn check<Child: Machine<Time: SameTime<Time>>, Time>(clock: Option<u32>, is_wall: bool) {
    let has_same_rate = match (Child::CLOCK, clock) {
        (Some(own), Some(parents)) => own == parents,
        (own, parents) => own.is_none() && parents.is_none(),
    };
    assert!(
        has_same_rate && Child::__IS_WALL == is_wall,
        "a child lives on its parent's time; give both machines the same `clock`"
    );
    assert!(
        !Child::__HAS_TASKS,
        "a child cannot have a `task`, since only a driver runs those; move the task to the parent"
    );
}

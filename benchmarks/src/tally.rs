//! The context of every contender.

/// Folds the actions that were called, in their order, into one number.
#[derive(Default)]
pub struct Tally(pub u64);

impl Tally {
    #[inline]
    pub fn note(&mut self, action: u64) {
        self.0 = self.0.wrapping_mul(5).wrapping_add(action);
    }
}

/// Implements a trait whose methods each note a number.
#[macro_export]
macro_rules! noting {
    ($actions:path: $($method:ident = $number:expr),* $(,)?) => {
        impl $actions for $crate::tally::Tally {
            $(#[inline] fn $method(&mut self) { self.note($number) })*
        }
    };
}

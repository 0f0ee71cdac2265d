//! Lets a machine's `Debug` show iterators, without collecting them.

use core::fmt;

/// Debugs an iterator as a list.
pub struct List<I>(pub I);

impl<I: Iterator<Item: fmt::Debug> + Clone> fmt::Debug for List<I> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.0.clone()).finish()
    }
}

/// Debugs an iterator of pairs as a map.
pub struct Table<I>(pub I);

impl<K: fmt::Debug, V: fmt::Debug, I: Iterator<Item = (K, V)> + Clone> fmt::Debug for Table<I> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_map().entries(self.0.clone()).finish()
    }
}

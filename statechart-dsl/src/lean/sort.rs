//! Stable sorting, by one copy of `std`'s sort that only ever sees indices.

use std::cmp::Ordering;

pub trait Order<T> {
    /// `sort_by`.
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// `sort_by_key`.
    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }

    /// `sort`.
    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        if self.len() > 1 {
            let sources = sources(self.len(), &|a, b| compare(&self[a], &self[b]));
            permute(sources, &mut |a, b| self.swap(a, b));
        }
    }
}

/// For each place in the sorted list, the index of what belongs there.
#[expect(clippy::disallowed_methods)]
fn sources(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut indices: Vec<usize> = (0..len).collect();
    indices.sort_by(|&a, &b| compare(a, b));
    indices
}

fn permute(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut at = start;
        while sources[at] != start {
            let source = std::mem::replace(&mut sources[at], at);
            swap(at, source);
            at = source;
        }
        sources[at] = at;
    }
}

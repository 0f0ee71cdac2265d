//! The stand-ins for `std`'s collections, against those.

use statechart_dsl::__private::lean::{Order, SortedMap, SortedSet};
use std::collections::{BTreeMap, BTreeSet};

#[test]
fn sorting_is_stable() {
    let mut rng = fastrand::Rng::with_seed(1);
    for len in 0..200 {
        let mut ours: Vec<(u8, usize)> = (0..len).map(|at| (rng.u8(..20), at)).collect();
        let mut theirs = ours.clone();
        ours.order_by_key(|item| item.0);
        theirs.sort_by_key(|item| item.0);
        assert_eq!(ours, theirs);
    }
}

#[test]
fn maps_and_sets_answer_as_the_standard_ones_do() {
    let mut rng = fastrand::Rng::with_seed(1);
    let (mut map, mut tree) = (SortedMap::new(), BTreeMap::new());
    let (mut set, mut keys) = (SortedSet::new(), BTreeSet::new());
    for value in 0..2_000 {
        let key = rng.u8(..60);
        assert_eq!(map.get(&key), tree.get(&key));
        let floor = map.floor(&key).map(|(key, value)| (key, value));
        assert_eq!(floor, tree.range(..=key).next_back());
        assert_eq!(set.contains(&key), keys.contains(&key));
        match rng.u8(..5) {
            0 => assert_eq!(map.insert(key, value), tree.insert(key, value)),
            1 => assert_eq!(
                map.get_or_insert(key, value),
                tree.entry(key).or_insert(value)
            ),
            2 => assert_eq!(set.insert(key), keys.insert(key)),
            3 => assert_eq!(map.remove(&key), tree.remove(&key)),
            _ => assert_eq!(set.remove(&key), keys.remove(&key)),
        }
        assert!(map.iter().copied().eq(tree.clone()) && set.iter().eq(&keys));
    }
}

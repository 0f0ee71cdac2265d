//! Pairs the machines of two files.

use super::{Diff, Version};
use statechart_dsl::__private::passes::{Compilation, Machine};

/// For each new machine, the index of the old one that it was.
fn predecessors(old: &[Machine], new: &[Machine]) -> Vec<Option<usize>> {
    let mut free = Vec::from_iter(0..old.len());
    let mut claim = |name: &String| {
        let at = free
            .iter()
            .position(|&at| old[at].chart.name.text == *name)?;
        Some(free.remove(at))
    };
    let mut found = Vec::from_iter(new.iter().map(|machine| claim(&machine.chart.name.text)));
    for (machine, found) in new.iter().zip(&mut found) {
        *found = found.or_else(|| machine.chart.former.machine.iter().find_map(&mut claim));
    }
    // If one name has gone and one has come, it is a renaming.
    let mut lacking = Vec::from_iter(found.iter_mut().filter(|found| found.is_none()));
    if let ([lacking], &[left]) = (&mut lacking[..], &free[..]) {
        **lacking = Some(left);
    }
    found
}

/// A diff for each machine that `is_wanted`: those of `new` in their order, and then those that are gone.
pub fn compare(
    old: &Compilation,
    new: &Compilation,
    is_wanted: impl Fn(&Machine) -> bool,
) -> Vec<Diff> {
    let predecessors = predecessors(&old.machines, &new.machines);
    let earlier = |at: usize| Version::new(&old.machines[at], old);
    let present = (new.machines.iter().zip(&predecessors))
        .filter(|(machine, _)| is_wanted(machine))
        .map(|(machine, predecessor)| match *predecessor {
            Some(at) => Diff::new(earlier(at), Version::new(machine, new)),
            None => Diff::added(Version::new(machine, new)),
        });
    let gone = (0..old.machines.len())
        .filter(|&at| !predecessors.contains(&Some(at)) && is_wanted(&old.machines[at]))
        .map(|at| Diff::removed(earlier(at)));
    present.chain(gone).collect()
}

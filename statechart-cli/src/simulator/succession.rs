//! Takes a recording in which a program may have been started again, and gives the instance to show
//! and what to say of its run.

use crate::trace::Recording;
use std::collections::BTreeSet;

/// The first of the latest launch. `own` are the instances of one machine.
pub fn first_choice(recording: &Recording, own: &[usize]) -> Option<usize> {
    let launch = |&index: &usize| recording.instances[index].launch;
    let latest = own.iter().map(launch).max()?;
    own.iter().copied().find(|index| launch(index) == latest)
}

/// The instance that has taken the place of `chosen`: the newest of its name, or else the one that
/// the latest launch started in the same turn.
pub fn successor(recording: &Recording, own: &[usize], chosen: usize) -> Option<usize> {
    let all = &recording.instances;
    let are_namesakes =
        |a: usize, b: usize| all[a].name().is_some() && all[a].name() == all[b].name();
    let mut later = own.iter().copied().filter(|&index| index > chosen);
    if let Some(namesake) = later.rfind(|&index| are_namesakes(chosen, index)) {
        return Some(namesake);
    }
    let (old, new) = (
        all[chosen].launch,
        all[first_choice(recording, own)?].launch,
    );
    let of_launch = |launch| {
        own.iter()
            .copied()
            .filter(move |&index| all[index].launch == launch)
    };
    let turn = of_launch(old).position(|index| index == chosen)?;
    let in_turn = of_launch(new).nth(turn)?;
    let succeeds_another = of_launch(old).any(|index| are_namesakes(index, in_turn));
    (recording.is_replaced(old, new) && !succeeds_another).then_some(in_turn)
}

/// Nothing for a program's only run, or for programs that run side by side.
pub fn note(recording: &Recording, chosen: usize) -> Option<String> {
    const EARLIER: &str = "The program has been started again, and this is an earlier run.";
    let instance = &recording.instances[chosen];
    let alike = recording
        .instances
        .iter()
        .filter(|other| other.machine == instance.machine);
    let launches = BTreeSet::from_iter(alike.map(|other| other.launch));
    let mut earlier = launches.range(..instance.launch);
    if recording.is_replaced(instance.launch, *launches.last()?) {
        Some(format!("{EARLIER} The latest is run {}.", launches.len()))
    } else if recording.generation_of(chosen) < recording.generation {
        Some(EARLIER.to_owned())
    } else {
        let number = earlier.clone().count() + 1;
        recording
            .is_replaced(*earlier.next_back()?, instance.launch)
            .then(|| format!("The program was started again. This is run {number}."))
    }
}

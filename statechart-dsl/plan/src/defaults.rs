//! Where a state starts when nothing says where, and a history when it has no record.

use statechart_chart::{Chart, Initial, Kind, StateId};

#[derive(Clone, Copy)]
pub enum Start<'a> {
    /// The `initial` of this state, or the default of this history.
    Written(StateId, &'a Initial),
    /// See [`first_children`].
    Children(&'a [StateId]),
}

/// A history without a default of its own starts where its parent does.
pub fn start_of(chart: &Chart, state: StateId) -> Start<'_> {
    let parent = chart.extent(state);
    let written = [state, parent]
        .into_iter()
        .find_map(|owner| Some(Start::Written(owner, chart[owner].initial.as_ref()?)));
    written.unwrap_or_else(|| Start::Children(first_children(chart, parent)))
}

/// Every region, or else the first child.
pub fn first_children(chart: &Chart, state: StateId) -> &[StateId] {
    let children = &chart[state].children;
    if chart[state].kind == Kind::Parallel {
        children
    } else {
        &children[..children.len().min(1)]
    }
}

/// The states that `state` heads for while no history has a record.
pub fn fresh_targets(chart: &Chart, state: StateId) -> Vec<StateId> {
    let targets_of = |state| match start_of(chart, state) {
        Start::Written(_, initial) => &initial.targets.states,
        Start::Children(children) => children,
    };
    let (mut pending, mut followed, mut found) =
        (targets_of(state).to_vec(), Vec::new(), Vec::new());
    while let Some(target) = pending.pop() {
        if !chart.is_history(target) {
            found.push(target);
        } else if followed.contains(&target) {
            // The parent's `initial` has led back to the history that fell back on it.
            found.extend(first_children(chart, chart.extent(target)));
        } else {
            followed.push(target);
            pending.extend(targets_of(target));
        }
    }
    found
}

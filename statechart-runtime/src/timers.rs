//! Arithmetic on a machine's timer slots.

/// The least of the times, and the first slot that has it.
#[inline]
pub fn nearest<T: Copy + Ord>(slots: &[Option<T>]) -> Option<(T, usize)> {
    let running = slots
        .iter()
        .enumerate()
        .filter_map(|(slot, left)| Some(((*left)?, slot)));
    running.reduce(|first, later| if later.0 < first.0 { later } else { first })
}

/// The timer, if it falls due within `dt`.
#[inline]
pub fn due<T: Copy + Ord>(timer: Option<(T, usize)>, dt: T) -> Option<(T, usize)> {
    timer.filter(|&(left, _)| left <= dt)
}

#[inline]
pub fn time_of<T>(timer: Option<(T, usize)>) -> Option<T> {
    timer.map(|(left, _)| left)
}

/// Without a branch, a crowd of machines in mixed states costs no more than a uniform one.
#[inline]
pub fn ticks_if(runs: bool, ticks: u32) -> u32 {
    ticks * u32::from(runs)
}

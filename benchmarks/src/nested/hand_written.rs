//! The robot as one flat `match`, with every chain of exits and entries written out.

use crate::tally::Tally;

#[derive(Clone, Copy)]
pub enum Event {
    Toggle,
    Shift,
    Switch,
    Power,
}

#[derive(Clone, Copy)]
pub enum Robot {
    Fast,
    Slow,
    Sit,
    Lie,
    Attack,
    Defend,
    Off,
}

impl Robot {
    pub fn start(tally: &mut Tally) -> Self {
        go(tally, [1, 3, 5, 7], Self::Fast)
    }

    #[inline]
    pub fn send(&mut self, event: Event, tally: &mut Tally) {
        use Event::{Power, Shift, Switch, Toggle};
        use Robot::{Attack, Defend, Fast, Lie, Off, Sit, Slow};
        *self = match (*self, event) {
            (Fast, Toggle) => go(tally, [8, 9], Slow),
            (Fast, Shift) => go(tally, [8, 6, 11, 13], Sit),
            (Fast, Switch) => go(tally, [8, 6, 4, 17, 19, 21], Attack),
            (Fast, Power) => go(tally, [8, 6, 4, 2, 25], Off),
            (Slow, Toggle) => go(tally, [10, 7], Fast),
            (Slow, Shift) => go(tally, [10, 6, 11, 13], Sit),
            (Slow, Switch) => go(tally, [10, 6, 4, 17, 19, 21], Attack),
            (Slow, Power) => go(tally, [10, 6, 4, 2, 25], Off),
            (Sit, Toggle) => go(tally, [14, 15], Lie),
            (Sit, Shift) => go(tally, [14, 12, 5, 7], Fast),
            (Sit, Switch) => go(tally, [14, 12, 4, 17, 19, 21], Attack),
            (Sit, Power) => go(tally, [14, 12, 4, 2, 25], Off),
            (Lie, Toggle) => go(tally, [16, 13], Sit),
            (Lie, Shift) => go(tally, [16, 12, 5, 7], Fast),
            (Lie, Switch) => go(tally, [16, 12, 4, 17, 19, 21], Attack),
            (Lie, Power) => go(tally, [16, 12, 4, 2, 25], Off),
            (Attack, Toggle) => go(tally, [22, 23], Defend),
            (Attack, Switch) => go(tally, [22, 20, 18, 3, 5, 7], Fast),
            (Attack, Power) => go(tally, [22, 20, 18, 2, 25], Off),
            (Defend, Toggle) => go(tally, [24, 21], Attack),
            (Defend, Switch) => go(tally, [24, 20, 18, 3, 5, 7], Fast),
            (Defend, Power) => go(tally, [24, 20, 18, 2, 25], Off),
            (Off, Power) => go(tally, [26, 1, 3, 5, 7], Fast),
            (Attack | Defend, Shift) | (Off, _) => return,
        };
    }
}

/// Always inlined, so that it stands for the calls written one after another.
#[inline(always)]
fn go<const N: usize>(tally: &mut Tally, actions: [u64; N], next: Robot) -> Robot {
    let mut call = |at: usize| actions.get(at).map(|&action| tally.note(action));
    let _ = (call(0), call(1), call(2), call(3), call(4), call(5));
    next
}

//! Shares slots among timers that never run together.
//!
//! An active state's timers count down in live slots, in the order that settles ties. Suspending
//! the state moves them to frozen slots, which time never touches.

use super::{Layout, RegisterId, Role};
use statechart_chart::index_type;
use statechart_chart::{Chart, Kind, StateId, Time, TransitionId};

index_type!(SlotId => Layout.slots: Slot, slot_ids);

pub struct Slot {
    pub running: RegisterId,
    /// The longest time of its timers, in ticks or nanoseconds. `None` if one comes from Rust.
    pub longest: Option<u128>,
}

#[derive(Clone, Copy)]
pub struct Timer {
    pub live: SlotId,
    /// `None` if its state is never suspended.
    pub frozen: Option<SlotId>,
}

impl Layout {
    pub(super) fn place_timers(&mut self, chart: &Chart) {
        self.live_slots = self.place_live(chart, StateId::ROOT, 0);
        let all_slots = self.place_frozen(chart, StateId::ROOT, self.live_slots, false);
        for slot in 0..all_slots {
            let running = self.add_flag(Role::Running(SlotId::new(slot)));
            self.slots.push(Slot {
                running,
                longest: Some(0),
            });
        }
        for (&transition, timer) in &self.timers {
            let time = chart[transition].trigger.time().and_then(Time::literal);
            for slot in timer.frozen.into_iter().chain([timer.live]) {
                let longest = &mut self.slots[slot.index()].longest;
                *longest = longest.zip(time).map(|(longest, time)| longest.max(time));
            }
        }
    }

    /// Gives the first slot after those that the subtree uses.
    fn place_live(&mut self, chart: &Chart, state: StateId, mut next: usize) -> usize {
        for transition in chart.timers(state) {
            self.timers.insert(
                transition,
                Timer {
                    live: SlotId::new(next),
                    frozen: None,
                },
            );
            next += 1;
        }
        let mut end = next;
        for &child in &chart[state].children {
            let start = if chart[state].kind == Kind::Parallel {
                end
            } else {
                next
            };
            end = end.max(self.place_live(chart, child, start));
        }
        end
    }

    fn place_frozen(
        &mut self,
        chart: &Chart,
        state: StateId,
        mut next: usize,
        freezes: bool,
    ) -> usize {
        let freezes = freezes || self.place(state).can_be_covered;
        for transition in chart.timers(state).filter(|_| freezes) {
            if let Some(timer) = self.timers.get_mut(&transition) {
                timer.frozen = Some(SlotId::new(next));
            }
            next += 1;
        }
        for group in self.exclusive_groups(chart, state) {
            let ends = group
                .into_iter()
                .map(|child| self.place_frozen(chart, child, next, freezes));
            next = ends.max().unwrap_or(next);
        }
        next
    }

    /// A state's own timers, as written.
    pub fn timers_of<'a>(
        &'a self,
        chart: &'a Chart,
        state: StateId,
    ) -> impl Iterator<Item = (TransitionId, Timer)> + 'a {
        chart
            .timers(state)
            .map(|transition| (transition, self.timers[&transition]))
    }
}

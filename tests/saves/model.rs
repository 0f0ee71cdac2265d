//! What the manual says that the random charts do, before and after a load. It knows each timer by
//! its `id`, and reads no snapshot.

use crate::World;
use crate::charts::{Chart, MENU, Source, Timer, neighbour};
use std::collections::BTreeMap;

#[derive(Clone, Copy)]
enum Progress {
    Running { ran: u32, left: u32 },
    Spent,
}

pub struct Model<'a> {
    chart: &'a Chart,
    is_paused: bool,
    /// The active leaf of each region.
    leaves: [usize; 2],
    /// By id, the timers of the states that are active or suspended.
    timers: BTreeMap<u32, Progress>,
}

fn started(timer: &Timer) -> Progress {
    Progress::Running {
        ran: 0,
        left: timer.seconds,
    }
}

fn is_fixed(timer: &Timer) -> bool {
    matches!(timer.source, Source::Literal | Source::Constant)
}

/// What the edit from `old` to `new` makes of a timer, and the name of the rule that says so.
fn carried(progress: Progress, old: &Timer, new: &Timer) -> (Progress, &'static str) {
    let running = |left| Progress::Running { ran: 0, left };
    let can_have_fired = !new.repeats && (new.is_guarded || !new.has_target);
    let may_be_stopped = old.name.is_some() && (old.is_controlled || !is_fixed(old));
    match progress {
        Progress::Running { left, .. } if !is_fixed(new) => (running(left), "computed"),
        Progress::Running { left, .. } if !is_fixed(old) => {
            (running(left.min(new.seconds)), "was computed")
        }
        Progress::Running { ran, .. } if ran >= new.seconds => (running(0), "overdue"),
        Progress::Running { ran, .. } => (running(new.seconds - ran), "running"),
        Progress::Spent if new.is_controlled => (Progress::Spent, "stopped"),
        Progress::Spent if can_have_fired => (Progress::Spent, "fired"),
        Progress::Spent if may_be_stopped && new.source != Source::Call => {
            (started(new), "restarted")
        }
        Progress::Spent if is_fixed(old) && is_fixed(new) => {
            (running(new.seconds.saturating_sub(old.seconds)), "revived")
        }
        Progress::Spent => (running(0), "revived"),
    }
}

impl<'a> Model<'a> {
    pub fn start(chart: &'a Chart) -> Self {
        let mut model = Self {
            chart,
            is_paused: false,
            leaves: [2, 5],
            timers: BTreeMap::new(),
        };
        for state in [0, 1, 2, 4, 5] {
            model.enter(state);
        }
        model
    }

    /// Counts each rule that it applies.
    pub fn edited<'b>(&self, chart: &'b Chart, rules: &mut BTreeMap<&str, usize>) -> Model<'b> {
        let exists = |state| {
            [0, 1, 4].contains(&state)
                || self.leaves.contains(&state)
                || state == MENU && self.is_paused
        };
        let timers = chart
            .timers
            .iter()
            .filter(|new| exists(new.state))
            .map(|new| {
                let (progress, rule) = match self.chart.timers.iter().find(|old| old.id == new.id) {
                    Some(old) => carried(self.timers[&old.id], old, new),
                    None => (started(new), "new"),
                };
                *rules.entry(rule).or_default() += 1;
                (new.id, progress)
            });
        Model {
            chart,
            is_paused: self.is_paused,
            leaves: self.leaves,
            timers: timers.collect(),
        }
    }

    fn enter(&mut self, state: usize) {
        let own = self
            .chart
            .timers
            .iter()
            .filter(|timer| timer.state == state);
        self.timers
            .extend(own.map(|timer| (timer.id, started(timer))));
    }

    fn leave(&mut self, state: usize) {
        for timer in self
            .chart
            .timers
            .iter()
            .filter(|timer| timer.state == state)
        {
            self.timers.remove(&timer.id);
        }
        if state == MENU {
            self.is_paused = false;
        } else {
            let next = neighbour(state).unwrap();
            self.leaves[state / 4] = next;
            self.enter(next);
        }
    }

    /// The timers of the active states.
    fn awake(&self) -> Vec<&'a Timer> {
        let is_awake = |timer: &&Timer| {
            self.timers.contains_key(&timer.id) && (timer.state == MENU) == self.is_paused
        };
        self.chart.timers.iter().filter(is_awake).collect()
    }

    fn next(&self) -> Option<(u32, &'a Timer)> {
        let running = self
            .awake()
            .into_iter()
            .filter_map(|timer| match self.timers[&timer.id] {
                Progress::Running { left, .. } => Some((left, timer)),
                Progress::Spent => None,
            });
        running.min_by_key(|&(left, _)| left)
    }

    pub fn next_deadline(&self) -> Option<u32> {
        self.next().map(|(left, _)| left)
    }

    pub fn send(&mut self, event: &str) {
        match event {
            "Pause" if self.is_paused => self.leave(MENU),
            "Pause" => {
                self.is_paused = true;
                self.enter(MENU);
            }
            "FlipLeft" if !self.is_paused => self.leave(self.leaves[0]),
            "FlipRight" if !self.is_paused => self.leave(self.leaves[1]),
            _ => {}
        }
        for timer in self.awake().into_iter().filter(|timer| timer.is_controlled) {
            if event == format!("Stop{}", timer.id) {
                self.timers.insert(timer.id, Progress::Spent);
            } else if event == format!("Restart{}", timer.id) {
                self.timers.insert(timer.id, started(timer));
            }
        }
    }

    pub fn advance(&mut self, mut seconds: u32, world: &mut World) {
        while let Some((left, timer)) = self.next().filter(|&(left, _)| left <= seconds) {
            self.elapse(left);
            seconds -= left;
            let after = if timer.repeats {
                started(timer)
            } else {
                Progress::Spent
            };
            self.timers.insert(timer.id, after);
            if world.is_open || !timer.is_guarded {
                world.notes.push(timer.note);
                if timer.has_target {
                    self.leave(timer.state);
                }
            }
        }
        self.elapse(seconds);
    }

    fn elapse(&mut self, seconds: u32) {
        for timer in self.awake() {
            if let Some(Progress::Running { ran, left }) = self.timers.get_mut(&timer.id) {
                *ran += seconds;
                *left -= seconds;
            }
        }
    }
}

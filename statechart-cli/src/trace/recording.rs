//! Takes a trace's lines, and gives each instance's steps.

use super::line::{Call, Happening, Kind, Line};
use std::collections::HashMap;
use std::sync::Arc;

#[derive(Default)]
pub struct Recording {
    /// In the order of their first lines.
    pub instances: Vec<Instance>,
    /// How many steps they have between them.
    pub steps: u64,
    /// The latest instance of each process and id.
    latest: HashMap<(u32, u32), usize>,
    happenings: HashMap<Box<str>, Arc<Happening>>,
    /// How many instances of each machine have had each name.
    namesakes: HashMap<(String, String), u32>,
    text: String,
}

pub struct Instance {
    pub machine: String,
    pub fingerprint: String,
    pub clock: Option<u32>,
    /// Its name, and its place among those that have had it, from 1.
    pub called: Option<(String, u32)>,
    pub steps: Vec<Step>,
    /// The step and the part that would go on with `facts`.
    awaited: Option<(u64, u32)>,
    facts: String,
}

#[derive(Clone)]
pub struct Step {
    /// Its place among the steps of all instances.
    pub order: u64,
    /// How many calls the instance had had, recorded or not.
    pub number: u64,
    pub time: u64,
    /// The time that an `advance` passed.
    pub by: u64,
    pub what: Arc<Happening>,
    /// Whether it is whole, and is the start or has nothing missing between it and the step before.
    pub follows_on: bool,
    /// The latest step up to this one that took a transition, or else the first.
    pub latest_move: u32,
}

impl Recording {
    pub fn add(&mut self, line: &Line) -> Option<()> {
        let index = self.instance_of(line);
        let instance = &mut self.instances[index];
        if let Some(name) = &line.called {
            if instance.name() != Some(name) {
                let count = self
                    .namesakes
                    .entry((instance.machine.clone(), name.clone()))
                    .or_default();
                *count += 1;
                instance.called = Some((name.clone(), *count));
            }
            return Some(());
        }
        let is_whole = instance.awaited.take() == Some((line.step, line.part)) || line.part == 0;
        if line.part == 0 || !is_whole {
            instance.facts.clear();
        }
        line.add_facts(&mut instance.facts);
        if !line.is_last_part() {
            instance.awaited = is_whole.then_some((line.step, line.part.wrapping_add(1)));
            return Some(());
        }
        line.happening(&instance.facts, &mut self.text);
        let what = match self.happenings.get(&*self.text) {
            Some(known) => Arc::clone(known),
            None => {
                let new: Arc<_> = serde_json::from_str::<Happening>(&self.text).ok()?.into();
                self.happenings
                    .insert((*self.text).into(), Arc::clone(&new));
                new
            }
        };
        let before = instance.steps.last();
        let is_next = before.map_or(what.call == Call::Start, |it| {
            it.number.checked_add(1) == Some(line.step) && !it.what.was_interrupted()
        });
        let latest_move = match what.names(Kind::Take).next() {
            Some(_) => instance.steps.len().try_into().ok()?,
            None => before.map_or(0, |it| it.latest_move),
        };
        instance.steps.push(Step {
            order: self.steps,
            number: line.step,
            time: line.time,
            by: line.by,
            follows_on: is_whole && is_next,
            latest_move,
            what,
        });
        self.steps += 1;
        Some(())
    }

    /// An id is used again when a device is reset, or a later process gets the same number.
    fn instance_of(&mut self, line: &Line) -> usize {
        let key = (line.process, line.id);
        let is_the_same = |&index: &usize| {
            let known = &self.instances[index];
            known.machine == line.machine && known.fingerprint == line.chart && !line.begins_a_run()
        };
        if let Some(index) = self.latest.get(&key).copied().filter(is_the_same) {
            return index;
        }
        self.latest.insert(key, self.instances.len());
        self.instances.push(Instance {
            machine: line.machine.to_string(),
            fingerprint: line.chart.to_string(),
            clock: line.clock,
            called: None,
            steps: Vec::new(),
            awaited: None,
            facts: String::new(),
        });
        self.instances.len() - 1
    }
}

impl Instance {
    pub fn name(&self) -> Option<&String> {
        self.called.as_ref().map(|(name, _)| name)
    }

    /// Its last step no later than `order`.
    pub fn step_at(&self, order: u64) -> Option<usize> {
        self.steps
            .partition_point(|it| it.order <= order)
            .checked_sub(1)
    }

    /// The latest step up to `index` that says where the machine stood.
    pub fn standing(&self, index: usize) -> Option<&Happening> {
        let mut steps = self.steps[..=index].iter().rev().map(|it| &*it.what);
        steps.find(|it| !it.was_interrupted())
    }
}

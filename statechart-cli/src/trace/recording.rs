//! Takes a trace's lines, and gives each instance's steps.

use super::line::{Call, Happening, Kind, Line};
use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

#[derive(Default)]
pub struct Recording {
    /// In the order of their first lines.
    pub instances: Vec<Instance>,
    /// In the order of their first lines.
    pub launches: Vec<Launch>,
    /// How many steps there have been.
    pub steps: u64,
    /// How often the trace has been emptied or replaced.
    pub generation: u32,
    /// How many steps came before this generation.
    pub earlier_steps: u64,
    /// The latest launch of each process.
    running: HashMap<u32, usize>,
    /// The instance of each launch and id.
    by_id: HashMap<(usize, u32), usize>,
    happenings: HashMap<Box<str>, Arc<Happening>>,
    /// How many instances of each machine have had each name.
    namesakes: HashMap<(String, String), u32>,
    text: String,
}

/// One run of a program: a process, or a device from one reset to the next.
pub struct Launch {
    pub generation: u32,
    /// From the order of its first step to just after that of its last.
    pub orders: Range<u64>,
}

pub struct Instance {
    pub launch: usize,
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
        let is_next = before.map_or(what.call == Call::Start, |previous| {
            previous.number.checked_add(1) == Some(line.step) && !previous.what.was_interrupted()
        });
        let latest_move = match what.names(Kind::Take).next() {
            Some(_) => instance.steps.len().try_into().ok()?,
            None => before.map_or(0, |previous| previous.latest_move),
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
        self.launches[instance.launch].orders.end = self.steps;
        Some(())
    }

    /// Begins a generation. The steps of the one that ends stay, and so do those of `kept`.
    pub fn begin_again(&mut self, kept: Option<u32>) {
        if self.running.is_empty() {
            return;
        }
        for instance in &mut self.instances {
            let generation = self.launches[instance.launch].generation;
            if generation != self.generation && Some(generation) != kept {
                instance.steps = Vec::new();
            }
        }
        self.running.clear();
        self.by_id.clear();
        self.happenings.clear();
        self.namesakes.clear();
        (self.generation, self.earlier_steps) = (self.generation + 1, self.steps);
    }

    pub fn generation_of(&self, instance: usize) -> u32 {
        self.launches[self.instances[instance].launch].generation
    }

    /// Whether a launch has had no step since a later one began.
    pub fn is_replaced(&self, launch: usize, by: usize) -> bool {
        launch < by && self.launches[launch].orders.end <= self.launches[by].orders.start
    }

    /// An id is used again when a device is reset, or a later process gets the same number.
    fn instance_of(&mut self, line: &Line) -> usize {
        let mut launch = self.running.get(&line.process).copied();
        if let Some(&index) = launch.and_then(|launch| self.by_id.get(&(launch, line.id))) {
            let known = &self.instances[index];
            if known.machine == line.machine
                && known.fingerprint == line.chart
                && !line.begins_a_run()
            {
                return index;
            }
            launch = None;
        }
        let launch = launch.unwrap_or_else(|| {
            self.launches.push(Launch {
                generation: self.generation,
                orders: self.steps..self.steps,
            });
            self.launches.len() - 1
        });
        self.running.insert(line.process, launch);
        self.by_id.insert((launch, line.id), self.instances.len());
        self.instances.push(Instance {
            launch,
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
            .partition_point(|step| step.order <= order)
            .checked_sub(1)
    }

    /// The latest step up to `index` that says where the machine stood.
    pub fn standing(&self, index: usize) -> Option<&Happening> {
        let mut steps = self.steps[..=index].iter().rev().map(|step| &*step.what);
        steps.find(|what| !what.was_interrupted())
    }
}

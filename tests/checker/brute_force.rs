//! Finds every machine that the interpreter can reach, by trying each call with every answer.
//!
//! Time passes a tick at a time, or without a clock a tenth of a second.

use statechart_dsl::__private::chart::{
    Action, ActionKind, Block, Call, Chart, Guard, Pattern, Signal, StateId, Time, Transition,
    TransitionId, Var,
};
use statechart_dsl::__private::interpret::{Host, Machine, Message, Notice, Outcome, Route};
use statechart_dsl::__private::plan::{Plan, Step};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::RangeInclusive;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// A guard in a loop could be asked for ever, so a call is given up past this many answers.
const MOST_ANSWERS: usize = 9;
/// A small chart that takes this many without a further answer is going round for good.
const MOST_MICROSTEPS: usize = 300;
const MOST_KEPT: usize = 2;
const MOST_MACHINES: usize = 1_200;
const MOST_CALLS: usize = 30_000;

#[derive(Default)]
pub struct Explored {
    /// In the order of how many calls it takes to reach them.
    pub machines: Vec<Machine>,
    pub distances: Vec<usize>,
    pub calls: Vec<(usize, usize)>,
    pub sends: Vec<(usize, Signal, usize)>,
    /// Those of the calls that pass no time, and those in which the machine waits a tick as it is.
    pub instants: Vec<(usize, usize)>,
    /// Those of the instants in which nothing happens but that timers fire.
    pub firings: Vec<(usize, usize)>,
    pub ticks: Vec<(usize, usize)>,
    /// The machines in which some call changes the configuration, if only for a microstep.
    pub moving: BTreeSet<usize>,
    pub entered: BTreeSet<StateId>,
    pub taken: BTreeSet<TransitionId>,
    pub runs_away: bool,
    /// Whether something was given up, so that there may be more than was found.
    pub is_partial: bool,
    /// Whether more events can be kept than were tried.
    pub keeps_more: bool,
    numbers: HashMap<Machine, usize>,
    ranges: Vec<Option<RangeInclusive<i64>>>,
    /// For each stopwatch, a time that is longer than any it is compared with.
    caps: BTreeMap<usize, i128>,
}

/// Gives the answers it was handed, then `false`.
#[derive(Default)]
struct Oracle {
    answers: Vec<bool>,
    asked: usize,
    said: BTreeMap<String, bool>,
    microsteps: usize,
    steps: Vec<Step>,
    /// Entries less exits, in this microstep.
    balance: BTreeMap<StateId, i32>,
    has_moved: bool,
    has_fired: bool,
    /// Whether a transition was taken before any timer fired.
    has_hurried: bool,
    ranges: Vec<Option<RangeInclusive<i64>>>,
    /// Whether a var had too many values to try.
    has_sampled: bool,
}

impl Oracle {
    fn answer(&mut self) -> bool {
        if self.asked == MOST_ANSWERS {
            resume_unwind(Box::new(()));
        }
        self.asked += 1;
        self.answers
            .resize(self.answers.len().max(self.asked), false);
        self.answers[self.asked - 1]
    }

    fn answer_once(&mut self, question: &str) -> bool {
        if !self.said.contains_key(question) {
            let answer = self.answer();
            self.said.insert(question.to_owned(), answer);
        }
        self.said[question]
    }

    fn end_microstep(&mut self) {
        self.has_moved |= self.balance.values().any(|&count| count != 0);
        self.balance.clear();
        self.said.clear();
    }
}

impl Host for Oracle {
    fn guard(&mut self, call: &Call) -> bool {
        self.answer_once(&call.text)
    }

    fn inline_guard(&mut self, block: &Block) -> bool {
        self.answer_once(&block.text)
    }

    fn matches(&mut self, _: TransitionId, pattern: &Pattern, _: &Message) -> bool {
        // These are the random charts' only patterns that say anything of each other.
        match &*pattern.text {
            "(n @ 1..=2)" => self.answer_once("is small") && self.answer_once("is between"),
            "(0 | 3)" => self.answer_once("is small") && !self.answer_once("is between"),
            text => self.answer_once(&format!("pattern {text}")),
        }
    }

    fn act(&mut self, action: &Action, _: Route) -> bool {
        !(action.is_fallible && self.answer())
    }

    fn assigned(&mut self, action: &Action, _: Option<&Message>) -> i64 {
        let ActionKind::Assign(var, _) = action.kind else {
            unreachable!("only an assignment takes a value");
        };
        let range = self.ranges[var.index()].clone().unwrap();
        let mut values: Vec<i64> = range.clone().collect();
        if values.len() > 5 {
            self.has_sampled = true;
            values = vec![*range.start(), range.start() + 3, *range.end()];
        }
        while values.len() > 1 {
            let upper = values.split_off(values.len() / 2);
            if self.answer() {
                values = upper;
            }
        }
        values[0]
    }

    fn fits(&mut self, _: &Action, arm: &Transition) -> bool {
        arm.arm.as_deref().unwrap().is_irrefutable || self.answer()
    }

    fn time(&mut self, _: &Time) -> Option<u128> {
        None
    }

    fn begin_microstep(&mut self) {
        self.end_microstep();
        self.microsteps += 1;
        if self.microsteps > MOST_MICROSTEPS {
            resume_unwind(Box::new(()));
        }
    }

    fn observe(&mut self, notice: Notice) {
        let Notice::Step(step, _) = notice else {
            return;
        };
        self.steps.push(step);
        match step {
            Step::Enter(state) => *self.balance.entry(state).or_default() += 1,
            Step::Exit(state) => *self.balance.entry(state).or_default() -= 1,
            Step::Suspend(_) | Step::Resume(_) => self.has_moved = true,
            Step::Attempt(_) | Step::Take(..) => self.has_hurried |= !self.has_fired,
        }
    }

    fn may_fire(&mut self) -> bool {
        self.has_fired = true;
        true
    }
}

impl Explored {
    pub fn new(chart: &Chart, plan: &Plan) -> Self {
        let mut all = Self {
            ranges: chart.vars.iter().map(Var::range).collect(),
            ..Self::default()
        };
        let stopwatches = (0..chart.vars.len()).filter(|&at| all.ranges[at].is_none());
        all.caps = stopwatches.map(|at| (at, 0)).collect();
        for atom in chart.guard_atoms() {
            if let Guard::Elapsed(stopwatch, _, time) = atom {
                let cap = all.caps.get_mut(&stopwatch.index()).unwrap();
                *cap = (*time as i128 + 1).max(*cap);
            }
        }
        all.try_all(None, false, |host| {
            Some(Machine::start(chart, plan, host).0)
        });
        let mut at = 0;
        while let Some(machine) = all.machines.get(at).cloned() {
            if at == MOST_MACHINES || all.calls.len() > MOST_CALLS {
                all.is_partial = true;
                break;
            }
            let mut call = |call: &dyn Fn(&mut Machine, &mut Oracle) -> bool| {
                let known = all.calls.len();
                all.try_all(Some(at), false, |host| {
                    let mut machine = machine.clone();
                    call(&mut machine, host).then_some(machine)
                });
                all.calls[known..].to_vec()
            };
            let mut sends = Vec::new();
            call(&|machine, host| {
                let _ = machine.poll(chart, plan, host);
                true
            });
            for event in chart.event_ids().filter(|&it| !chart[it].is_internal) {
                let message = Message {
                    signal: Signal::Event(event),
                    payload: String::new(),
                };
                let calls = call(&|machine, host| {
                    let reply = machine.send(chart, plan, host, &message);
                    reply != Ok(Outcome::Deferred) || machine.kept.len() <= MOST_KEPT
                });
                sends.extend(
                    calls
                        .into_iter()
                        .map(|(from, to)| (from, message.signal, to)),
                );
            }
            for hook in chart.hook_ids() {
                call(&|machine, host| {
                    let _ = machine.hook(chart, plan, host, hook);
                    true
                });
            }
            for slot in plan.layout.slot_ids().take(plan.layout.live_slots) {
                let countdown = machine.timers[slot.index()];
                if countdown.timer.is_some() && countdown.left.is_none() {
                    call(&|machine, host| {
                        let _ = machine.fire(chart, plan, host, slot);
                        true
                    });
                }
            }
            all.sends.extend(sends);
            // A longer `advance` from where a timer is due is two of these.
            let is_due = machine.next_timer(plan).is_some_and(|it| it.0 == 0);
            let time = if is_due {
                0
            } else {
                chart.clock.map_or(100_000_000, |_| 1)
            };
            all.try_all(Some(at), !is_due, |host| {
                let mut machine = machine.clone();
                let _ = machine.advance(chart, plan, host, time);
                Some(machine)
            });
            at += 1;
        }
        all
    }

    /// Runs the call once for each list of answers that it can be given.
    fn try_all(
        &mut self,
        from: Option<usize>,
        is_tick: bool,
        call: impl Fn(&mut Oracle) -> Option<Machine>,
    ) {
        let mut answers = Vec::new();
        loop {
            let mut oracle = Oracle {
                answers,
                ranges: self.ranges.clone(),
                ..Oracle::default()
            };
            let result = catch_unwind(AssertUnwindSafe(|| call(&mut oracle)));
            oracle.end_microstep();
            self.is_partial |= oracle.has_sampled;
            self.moving.extend(from.filter(|_| oracle.has_moved));
            for step in oracle.steps {
                match step {
                    Step::Enter(state) => _ = self.entered.insert(state),
                    Step::Take(transition, _) => _ = self.taken.insert(transition),
                    _ => {}
                }
            }
            match result {
                Ok(Some(machine)) => {
                    let to = self.add(from, machine);
                    let call = from.map(|from| (from, to));
                    self.calls.extend(call);
                    self.instants.extend(call.filter(|_| !is_tick));
                    self.firings.extend(
                        call.filter(|_| !is_tick && oracle.has_fired && !oracle.has_hurried),
                    );
                    self.ticks
                        .extend(call.filter(|_| is_tick && !oracle.has_hurried));
                }
                Ok(None) => self.keeps_more = true,
                Err(panic) if !panic.is::<()>() => resume_unwind(panic),
                Err(_) if oracle.microsteps > MOST_MICROSTEPS => self.runs_away = true,
                Err(_) => self.is_partial = true,
            }
            answers = oracle.answers;
            let Some(last_no) = answers.iter().rposition(|&answer| !answer) else {
                return;
            };
            answers.truncate(last_no);
            answers.push(true);
        }
    }

    fn add(&mut self, from: Option<usize>, mut machine: Machine) -> usize {
        machine
            .kept
            .iter_mut()
            .for_each(|kept| kept.payload.clear());
        for (&stopwatch, &cap) in &self.caps {
            machine.numbers[stopwatch] = machine.numbers[stopwatch].min(cap);
        }
        let number = *self
            .numbers
            .entry(machine.clone())
            .or_insert(self.machines.len());
        if number == self.machines.len() {
            self.machines.push(machine);
            self.distances
                .push(from.map_or(0, |from| self.distances[from] + 1));
        }
        number
    }

    /// Whether the machine can be among these while more than `most` ticks pass in a row.
    pub fn can_stay(&self, among: &BTreeSet<usize>, most: u128) -> bool {
        let mut there: BTreeSet<usize> = (0..self.machines.len()).collect();
        for _ in 0..=most {
            let ticks = self
                .ticks
                .iter()
                .filter(|it| there.contains(&it.0) && among.contains(&it.0));
            there = ticks.map(|it| it.1).collect();
            let mut before = 0;
            while before < there.len() {
                before = there.len();
                let instants = self.instants.iter().filter(|it| among.contains(&it.0));
                let instants = instants
                    .chain(&self.firings)
                    .filter(|it| there.contains(&it.0));
                there.extend(instants.map(|it| it.1).collect::<Vec<_>>());
            }
        }
        !there.is_empty()
    }

    /// The machines from which one of `goals` can be reached.
    pub fn leading_to(&self, mut goals: BTreeSet<usize>) -> BTreeSet<usize> {
        loop {
            let before = goals.len();
            for (from, to) in self.calls.iter().rev() {
                if goals.contains(to) {
                    goals.insert(*from);
                }
            }
            if goals.len() == before {
                return goals;
            }
        }
    }
}

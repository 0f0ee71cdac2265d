//! Finds every machine that the interpreter can reach, by trying each call with every answer.
//!
//! Time passes a tick at a time, or without a clock a tenth of a second.

use statechart_dsl::__private::chart::traced::traced_time;
use statechart_dsl::__private::chart::{
    Action, ActionKind, Assigned, Block, Call, Chart, EventId, Guard, Let, Shape, Signal, StateId,
    Time, TransitionId, VarId,
};
use statechart_dsl::__private::interpret::{
    Failure, Host, Machine, Message, Notice, Outcome, Payload, Route,
};
use statechart_dsl::__private::plan::{Observation, Plan};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// A guard in a loop could be asked for ever, so a call is given up past this many answers.
const MOST_ANSWERS: usize = 9;
/// A small chart that takes this many without a further answer is going round for good.
const MOST_MICROSTEPS: usize = 300;
const MOST_DEFERRED: usize = 2;
/// In ticks, under the wall clock. It is twice the longest time in a random chart.
const LONGEST_LATENESS: u128 = 12;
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
    /// The calls of a host that is never late.
    punctual: Vec<(usize, usize)>,
    /// The machines in which some call changes the configuration, if only for a microstep.
    pub moving: BTreeSet<usize>,
    pub entered: BTreeSet<StateId>,
    pub taken: BTreeSet<TransitionId>,
    /// Sent or raised.
    pub ignored: BTreeSet<EventId>,
    /// The machines that ignore an event as soon as it is sent.
    pub ignoring: BTreeSet<(usize, EventId)>,
    pub runs_away: bool,
    /// Whether something was given up, so that there may be more than was found.
    pub is_partial: bool,
    /// Whether more events can be deferred than were tried.
    pub defers_more: bool,
    numbers: HashMap<Machine, usize>,
    /// Whether a call that runs away is followed to its limit, and the run goes on from there.
    follows_livelocks: bool,
    /// For each stopwatch, a time that is longer than any it is compared with.
    caps: BTreeMap<VarId, i128>,
}

/// Gives the answers it was handed, then `false`.
#[derive(Default)]
struct Oracle<'a> {
    chart: Option<&'a Chart>,
    follows_livelocks: bool,
    /// The result of the latest choice's call. `None` is `Ok`.
    error_code: Option<u8>,
    answers: Vec<bool>,
    asked: usize,
    said: BTreeMap<String, bool>,
    microsteps: usize,
    steps: Vec<Observation>,
    /// Each with whether that was the call's first microstep.
    ignored: Vec<(EventId, bool)>,
    /// Entries less exits, in this microstep.
    balance: BTreeMap<StateId, i32>,
    has_moved: bool,
    has_fired: bool,
    /// Whether a transition was taken before any timer fired.
    has_hurried: bool,
    /// Whether a var had too many values to try.
    has_sampled: bool,
}

impl Oracle<'_> {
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

    fn pick<T: Copy>(&mut self, mut values: Vec<T>) -> T {
        while values.len() > 1 {
            let upper = values.split_off(values.len() / 2);
            if self.answer() {
                values = upper;
            }
        }
        values[0]
    }

    fn end_microstep(&mut self) {
        self.has_moved |= self.balance.values().any(|&count| count != 0);
        self.balance.clear();
        self.said.clear();
    }
}

impl Host for Oracle<'_> {
    fn guard(&mut self, call: &Call) -> bool {
        self.answer_once(&call.text)
    }

    /// The payloads that are sent stand for classes, so what they show settles nothing.
    fn inline_guard(&mut self, block: &Block, _: Option<bool>) -> bool {
        self.answer_once(&block.text)
    }

    fn binds(&mut self, binder: &Let, _: Option<&Message>) -> bool {
        self.answer_once(&binder.text)
    }

    fn act(&mut self, action: &Action, _: Route) -> bool {
        !(action.is_fallible && self.answer())
    }

    fn operand(
        &mut self,
        action: &Action,
        _: &[i128],
        numbers: &[i128],
        _: Option<&Message>,
    ) -> i128 {
        let ActionKind::Assign(var, Assigned::Formula(formula)) = &action.kind else {
            unreachable!("only a formula has operands");
        };
        // One value for each result. A random chart's formula has one operand.
        let values = self.chart.unwrap()[*var].interval().chain(0..=255);
        let values = values.filter(|value| formula.operands[0].bounds.contains(value));
        let results =
            values.map(|value| (formula.value(&|var| numbers[var.index()], &[value]), value));
        let mut values = Vec::from_iter(BTreeMap::from_iter(results).into_values());
        if values.len() > 5 {
            self.has_sampled = true;
            values = vec![values[0], values[3], values[values.len() - 1]];
        }
        self.pick(values)
    }

    fn choosing(&mut self, _: &Action) {
        self.error_code = self.answer().then(|| self.answer().into());
    }

    fn fits(&mut self, arm: TransitionId) -> bool {
        match &*self.chart.unwrap()[arm].written.trigger {
            "Ok(token)" => self.error_code.is_none(),
            "Err(0)" => self.error_code == Some(0),
            "Err(code @ 1..)" => self.error_code == Some(1),
            other => unreachable!("no random chart has the arm `{other}`"),
        }
    }

    /// A call such as `span_2_4` has each length from 2 ticks to 4. Any other is left unknown.
    fn time(&mut self, time: &Time) -> Option<u128> {
        let (least, most) = traced_time(time)?.strip_prefix("span_")?.split_once('_')?;
        let ticks: u128 = self.pick(Vec::from_iter(
            least.parse().unwrap()..=most.parse().unwrap(),
        ));
        Some(ticks * self.chart.unwrap().clock.map_or(100_000_000, |_| 1))
    }

    fn begin_microstep(&mut self) {
        self.end_microstep();
        self.microsteps += 1;
        if self.microsteps > MOST_MICROSTEPS && !self.follows_livelocks {
            resume_unwind(Box::new(()));
        }
    }

    fn observe(&mut self, notice: Notice) {
        let step = match notice {
            Notice::Step(step, _) => step,
            Notice::Ignored(event) => return self.ignored.push((event, self.microsteps == 1)),
            Notice::Deferred(_) => return,
        };
        self.steps.push(step);
        match step {
            Observation::Enter(state) => *self.balance.entry(state).or_default() += 1,
            Observation::Exit(state) => *self.balance.entry(state).or_default() -= 1,
            Observation::Suspend(_) | Observation::Resume(_) => self.has_moved = true,
            Observation::Take(..) => self.has_hurried |= !self.has_fired,
            Observation::Attempt(_) => {}
        }
    }

    fn may_fire(&mut self) -> bool {
        self.has_fired = true;
        true
    }
}

/// One for each way in which the random charts' patterns can fall out.
fn payloads(chart: &Chart, event: EventId) -> Vec<Payload> {
    match &*chart[event].label {
        "Num" => [0, 1, 9]
            .map(|number| Payload::Fields(vec![Shape::integer(number)]))
            .into(),
        "Post" => [false, true]
            .map(|urgent| Payload::Fields(vec![Shape::Any, Shape::boolean(urgent)]))
            .into(),
        _ => vec![Payload::LeftOut],
    }
}

impl Explored {
    pub fn new(chart: &Chart, plan: &Plan) -> Self {
        Self::search(chart, plan, false)
    }

    pub fn past_livelocks(chart: &Chart, plan: &Plan) -> Self {
        Self::search(chart, plan, true)
    }

    fn search(chart: &Chart, plan: &Plan, follows_livelocks: bool) -> Self {
        let stopwatches = chart.var_ids().filter(|&var| chart[var].range().is_none());
        let mut all = Self {
            follows_livelocks,
            caps: stopwatches.map(|stopwatch| (stopwatch, 0)).collect(),
            ..Self::default()
        };
        for atom in chart.guard_atoms() {
            if let Guard::Elapsed(stopwatch, _, time) = atom {
                let cap = all.caps.get_mut(stopwatch).unwrap();
                *cap = (*time as i128 + 1).max(*cap);
            }
        }
        all.try_all(chart, None, false, |host| {
            let (machine, reply) = Machine::start(chart, plan, host);
            (!matches!(reply, Err(Failure::Action(_)))).then_some(machine)
        });
        let mut at = 0;
        while let Some(machine) = all.machines.get(at).cloned() {
            // A call that goes on to the limit is slow.
            let most = if follows_livelocks {
                MOST_MACHINES / 40
            } else {
                MOST_MACHINES
            };
            if at == most || all.calls.len() > MOST_CALLS {
                all.is_partial = true;
                break;
            }
            let mut call = |call: &dyn Fn(&mut Machine, &mut Oracle) -> bool| {
                let known = all.calls.len();
                all.try_all(chart, Some(at), false, |host| {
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
            let events = chart.event_ids().filter(|&event| !chart[event].is_internal);
            let messages = events.flat_map(|event| {
                payloads(chart, event)
                    .into_iter()
                    .map(move |payload| Message::event(event, payload))
            });
            for message in messages {
                let calls = call(&|machine, host| {
                    let reply = machine.send(chart, plan, host, &message);
                    reply != Ok(Outcome::Deferred) || machine.deferred().len() <= MOST_DEFERRED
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
            for timer in machine.timers() {
                if timer.slot.index() < plan.layout.live_slots
                    && timer.left.is_none()
                    && timer.bounds.least == 0
                {
                    call(&|machine, host| {
                        let _ = machine.fire(chart, plan, host, timer.slot);
                        true
                    });
                }
            }
            all.sends.extend(sends);
            // A longer `advance` from where a timer is due is two of these.
            let is_due = machine.next_timer(plan).is_some_and(|timer| timer.0 == 0);
            let time = if is_due {
                0
            } else {
                chart.clock.map_or(100_000_000, |_| 1)
            };
            all.try_all(chart, Some(at), !is_due, |host| {
                let mut machine = machine.clone();
                let _ = machine.advance(chart, plan, host, time);
                Some(machine)
            });
            for late in (1..=LONGEST_LATENESS).filter(|_| chart.is_wall) {
                let known = [&all.instants, &all.firings, &all.punctual].map(Vec::len);
                all.try_all(chart, Some(at), false, |host| {
                    let mut machine = machine.clone();
                    let _ = machine.advance(
                        chart,
                        plan,
                        host,
                        late * chart.clock.map_or(100_000_000, |_| 1),
                    );
                    Some(machine)
                });
                // A deadline is judged on a host that is never late.
                all.instants.truncate(known[0]);
                all.firings.truncate(known[1]);
                all.punctual.truncate(known[2]);
            }
            at += 1;
        }
        all
    }

    /// Runs the call once for each list of answers that it can be given.
    fn try_all(
        &mut self,
        chart: &Chart,
        from: Option<usize>,
        is_tick: bool,
        call: impl Fn(&mut Oracle) -> Option<Machine>,
    ) {
        let mut answers = Vec::new();
        loop {
            let mut oracle = Oracle {
                answers,
                chart: Some(chart),
                follows_livelocks: self.follows_livelocks,
                ..Oracle::default()
            };
            let result = catch_unwind(AssertUnwindSafe(|| call(&mut oracle)));
            oracle.end_microstep();
            self.is_partial |= oracle.has_sampled;
            self.moving.extend(from.filter(|_| oracle.has_moved));
            for (event, is_first) in oracle.ignored {
                self.ignored.insert(event);
                self.ignoring
                    .extend(from.filter(|_| is_first).map(|from| (from, event)));
            }
            for step in oracle.steps {
                match step {
                    Observation::Enter(state) => _ = self.entered.insert(state),
                    Observation::Take(transition, _) => _ = self.taken.insert(transition),
                    _ => {}
                }
            }
            match result {
                Ok(Some(machine)) => {
                    let to = self.add(from, machine);
                    let call = from.map(|from| (from, to));
                    self.calls.extend(call);
                    self.punctual.extend(call);
                    self.instants.extend(call.filter(|_| !is_tick));
                    self.firings.extend(
                        call.filter(|_| !is_tick && oracle.has_fired && !oracle.has_hurried),
                    );
                    self.ticks
                        .extend(call.filter(|_| is_tick && !oracle.has_hurried));
                }
                Ok(None) => self.defers_more |= from.is_some(),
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
        for (&stopwatch, &cap) in &self.caps {
            machine.cap(stopwatch, cap);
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
        let starts = (0..self.machines.len()).filter(|&at| self.distances[at] == 0);
        let (mut there, mut known) = (BTreeSet::from_iter(starts), 0);
        while known < there.len() {
            known = there.len();
            for (from, to) in &self.punctual {
                if there.contains(from) {
                    there.insert(*to);
                }
            }
        }
        for _ in 0..=most {
            let ticks = self
                .ticks
                .iter()
                .filter(|tick| there.contains(&tick.0) && among.contains(&tick.0));
            there = ticks.map(|tick| tick.1).collect();
            let mut before = 0;
            while before < there.len() {
                before = there.len();
                let instants = self.instants.iter().filter(|step| among.contains(&step.0));
                let instants = instants
                    .chain(&self.firings)
                    .filter(|step| there.contains(&step.0));
                there.extend(instants.map(|step| step.1).collect::<Vec<_>>());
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

//! `assert never`, with a time or without, `assert reachable`, `assert recoverable`, `assert on` and `assert handled`.

use super::budget::more_budget;
use super::{Checker, is_allowed, labels, listed};
use crate::model::{Mark, Need, Test, bounds, events_of};
use crate::prover::{Answer, Counterexample, Evidence, Found, Query, Sought};
use crate::search::{Search, Set, Side, Steps};
use crate::witnesses::Witness;
use statechart_chart::{
    Assertion, AssertionKind, Chart, EventId, Guard, Signal, StateId, TransitionId,
};
use statechart_interpret::format_time;
use statechart_source::finding::{Code, Finding};
use std::collections::BTreeSet;

/// Why an assertion is neither proved nor refuted.
#[derive(Clone, Copy)]
enum Doubt {
    Budget,
    Rust,
    Livelock,
    /// Under the wall clock, this timer of no length may keep a punctual host from ever waiting.
    Haste(TransitionId),
}

/// What the search for a run that breaks an assertion comes to.
enum Breach {
    None,
    /// With its last configuration, and the run unless that is too long.
    Found(Vec<StateId>, Option<Box<Witness>>),
    Open(Doubt),
}

impl Checker<'_> {
    pub(super) fn assertions(&mut self, is_due: fn(AssertionKind) -> bool) {
        let chart = self.chart;
        for (at, assertion) in chart.assertions.iter().enumerate() {
            if is_due(assertion.kind)
                && !is_allowed(chart, Code::Assertion, assertion.state, &assertion.lints)
                && let Some(mut finding) = self.assertion(at, assertion)
            {
                if finding.states.is_empty() {
                    finding.states = labels(chart, &mentioned(&assertion.condition));
                }
                let finding = chart.with_includes(finding, assertion.expansion);
                self.findings
                    .extend(chart.judge(finding, assertion.state, &assertion.lints));
            }
        }
    }

    /// `None` if it holds.
    fn assertion(&mut self, at: usize, assertion: &Assertion) -> Option<Finding> {
        let condition = &assertion.condition;
        self.prover.hold_back(true);
        let breach = match assertion.kind {
            AssertionKind::Never => self.meets(condition),
            AssertionKind::NeverFor(_) => match self.lasts(at, condition) {
                Breach::None => self.haste().map_or(Breach::None, Breach::Open),
                other => other,
            },
            AssertionKind::Recoverable => {
                let about = Need::of_guard(self.chart, condition);
                self.is_cut_off(&|search| meeting(search, condition), about, None)
            }
            AssertionKind::Handled => self.is_unhandled(at, assertion),
            AssertionKind::On => self.fails_to_respond(at, assertion),
            AssertionKind::Reachable => match self.meets(condition) {
                Breach::Found(..) => Breach::None,
                Breach::None => Breach::Found(Vec::new(), None),
                open => open,
            },
        };
        self.prover.hold_back(false);
        match breach {
            Breach::None => None,
            Breach::Found(leaves, witness) => {
                Some(self.failure(assertion, &leaves, witness.as_deref()))
            }
            Breach::Open(doubt) => Some(self.open(assertion, doubt)),
        }
    }

    /// `finish` checks a run's end on the interpreter.
    fn breach(
        &mut self,
        query: &mut Query,
        finish: &dyn Fn(&mut Search, Witness) -> Option<Witness>,
    ) -> Breach {
        match self.prover.find_in_every_run(query) {
            (Found::No(_), _) => Breach::None,
            (Found::Open, _) => Breach::Open(Doubt::Budget),
            (Found::Yes(evidence), is_after_livelock) => {
                let doubt = if is_after_livelock {
                    Doubt::Livelock
                } else {
                    Doubt::Rust
                };
                self.confirm(query, evidence, finish)
                    .unwrap_or(Breach::Open(doubt))
            }
        }
    }

    fn confirm(
        &mut self,
        query: &mut Query,
        evidence: Evidence,
        finish: &dyn Fn(&mut Search, Witness) -> Option<Witness>,
    ) -> Option<Breach> {
        let some_end = self.prover.some_end(evidence);
        match self.prover.counterexample(query, evidence, finish) {
            Counterexample::Shown(witness) => Some(shown(*witness)),
            Counterexample::Unshown => Some(Breach::Found(
                some_end.map(|end| end.leaves).unwrap_or_default(),
                None,
            )),
            Counterexample::Doubtful => None,
        }
    }

    /// Looks for a configuration where the condition holds.
    fn meets(&mut self, condition: &Guard) -> Breach {
        let met = |search: &mut Search, _| meeting(search, condition);
        let mut query = Query::new(Sought::States(&met), Need::of_guard(self.chart, condition));
        query.suits_a_sketch = true;
        let finish = |search: &mut Search, witness| ends_meeting(search, witness, condition);
        match self.breach(&mut query, &finish) {
            open @ Breach::Open(Doubt::Budget) => {
                let mut cut_short = self.prover.query_for(Mark::Truncated);
                self.prover
                    .guess(&mut cut_short, &finish)
                    .map_or(open, shown)
            }
            settled => settled,
        }
    }

    /// Looks for a run in which the condition holds for too long.
    fn lasts(&mut self, at: usize, condition: &Guard) -> Breach {
        let about = Need::of_guard(self.chart, condition);
        let query = |sought| {
            let mut query = Query::new(sought, about.clone());
            (query.needs_time, query.watch) = (true, Some(at));
            query.suits_a_sketch = true;
            query
        };
        let finish =
            |search: &mut Search, witness| ends_meeting(search, witness, condition)?.if_exact();
        let late = |search: &mut Search, _| {
            let met = meeting(search, condition);
            search.space.filter(met, &search.model.clocks.has_rung())
        };
        match self.breach(&mut query(Sought::States(&overdue)), &finish) {
            // A run that ends after the time is up is plainer. There is none if the condition always
            // stops holding in that very tick.
            found @ Breach::Found(..) => {
                let mut late = query(Sought::States(&late));
                let Found::Yes(evidence) = self.prover.find(&mut late) else {
                    return found;
                };
                self.confirm(&mut late, evidence, &finish)
                    .filter(|later| matches!(later, Breach::Found(_, Some(_))))
                    .unwrap_or(found)
            }
            Breach::Open(Doubt::Budget) if matches!(self.meets(condition), Breach::None) => {
                Breach::None
            }
            other => other,
        }
    }

    fn haste(&mut self) -> Option<Doubt> {
        let (chart, repeaters) = (self.chart, &self.plan.runaways.repeaters);
        let mut zeros = (repeaters.iter().copied())
            .filter(|&id| chart.is_wall && bounds(chart, id).most == Some(0));
        let may_run = |&id: &TransitionId| {
            let source = chart[id].source;
            source == StateId::ROOT || self.prover.is_live(Mark::Enter(source)) != Answer::No
        };
        zeros.find(may_run).map(Doubt::Haste)
    }

    /// Looks for a run that loses an event of an `assert handled`, or defers one for ever.
    fn is_unhandled(&mut self, at: usize, assertion: &Assertion) -> Breach {
        let (chart, events) = (self.chart, events_of(self.chart, assertion));
        let guard = assertion
            .stimulus
            .as_ref()
            .and_then(|stimulus| stimulus.guard.as_ref());
        let mut about = vec![Need::Inside(StateId::ROOT)];
        about.extend(
            guard
                .into_iter()
                .flat_map(|guard| Need::of_guard(chart, guard)),
        );
        for signal in events.iter().copied().map(Signal::Event) {
            about.extend([
                Need::Signal(signal),
                Need::Takers(StateId::ROOT, Some(signal)),
            ]);
        }
        let can_be_deferred = events
            .iter()
            .any(|event| chart.deferrable().contains(event));
        let can_be_raised = events
            .iter()
            .any(|&event| self.plan.raised.contains(&Signal::Event(event)));
        // Only then does it matter which of the events in a queue are owed.
        let tracked = guard
            .filter(|_| can_be_deferred || can_be_raised)
            .map(|_| at);

        let mut query = Query::new(Sought::Step(Mark::Unhandled(at)), about.clone());
        let is_lost = |_: &mut Search, witness: Witness| {
            let mut lost = (witness.replay.ignored.iter()).chain(&witness.replay.dropped);
            lost.any(|event| events.contains(event)).then_some(witness)
        };
        if tracked.is_none()
            || !matches!(self.prover.find_in_every_run(&mut query), (Found::No(_), _))
        {
            (query.needs_time, query.watch) = (tracked.is_some(), tracked);
            match self.breach(&mut query, &is_lost) {
                Breach::None => {}
                other => return other,
            }
        }
        let is_paid = |search: &mut Search| {
            let (at_rest, model) = (search.at_rest(), search.model.clone());
            search.space.filter(
                at_rest,
                &Test::Any(vec![
                    model.variables.defers_none_of(&events),
                    model.has_ended.clone(),
                ]),
            )
        };
        match can_be_deferred.then(|| self.is_cut_off(&is_paid, about.clone(), None)) {
            None | Some(Breach::None) => Breach::None,
            Some(_) if tracked.is_some() => self.is_cut_off(&is_paid, about, tracked),
            Some(breach) => breach,
        }
    }

    /// Looks for a configuration from which the goal cannot be reached.
    fn is_cut_off(
        &mut self,
        goal: &dyn Fn(&mut Search) -> Set,
        about: Vec<Need>,
        tracked: Option<usize>,
    ) -> Breach {
        let cut_off = |search: &mut Search, side, doubts: &[Mark]| {
            let met = goal(search);
            search.cut_off_from(met, None, side, doubts)
        };
        let strictly =
            |search: &mut Search, side| cut_off(search, side, &[Mark::Doubtful, Mark::Unsure]);
        let leniently = |search: &mut Search, side| cut_off(search, side, &[Mark::Doubtful]);
        let mut query = Query::new(Sought::Traps(&strictly), about.clone());
        (query.needs_time, query.watch) = (tracked.is_some(), tracked);
        // The interpreter cannot tell a trap, so it must end just where the model has one.
        let ends_there = |_: &mut Search, witness: Witness| witness.if_exact();
        match self.breach(&mut query, &ends_there) {
            Breach::Open(Doubt::Budget)
                if self
                    .prover
                    .rough()
                    .is_some_and(|search| !search.model.payloads.is_empty()) =>
            {
                let lenient = self
                    .prover
                    .find(&mut Query::new(Sought::Traps(&leniently), about));
                Breach::Open(if lenient.answer() == Answer::No {
                    Doubt::Rust
                } else {
                    Doubt::Budget
                })
            }
            other => other,
        }
    }

    /// Looks for a state from which the event can begin a call that ends with the condition false.
    fn fails_to_respond(&mut self, at: usize, assertion: &Assertion) -> Breach {
        let (chart, plan, condition) = (self.chart, self.plan, &assertion.condition);
        let prompt = [Mark::Prompts(at)];
        let prompting = |search: &mut Search, ends: Set| {
            let doomed = search.space.leading_to(ends, &Steps::WITHIN_A_CALL);
            search.space.stepping_to(doomed, &Steps::with(&prompt))
        };
        let failing = |search: &mut Search, _| {
            let (at_rest, variables) = (search.at_rest(), &search.model.variables);
            let unmet = search
                .space
                .filter(at_rest, &variables.allows(chart, plan, condition, false));
            prompting(search, unmet)
        };
        let cut_short = |search: &mut Search, _| {
            let lost = search.reached_where(&search.model.variables.is_lost());
            prompting(search, lost)
        };
        let guards = assertion
            .stimulus
            .iter()
            .flat_map(|stimulus| &stimulus.guard)
            .chain([condition]);
        let about: Vec<Need> = guards
            .flat_map(|guard| Need::of_guard(chart, guard))
            .collect();
        let finish = |search: &mut Search, witness: Witness| {
            search.prompted(&witness.if_exact()?, prompt[0], condition)
        };
        match self.breach(
            &mut Query::new(Sought::States(&failing), about.clone()),
            &finish,
        ) {
            open @ Breach::Open(Doubt::Budget) => {
                let mut query = Query::new(Sought::States(&cut_short), about);
                self.prover.guess(&mut query, &finish).map_or(open, shown)
            }
            // Those are the states before the event.
            Breach::Found(_, None) => Breach::Found(Vec::new(), None),
            settled => settled,
        }
    }

    fn failure(
        &mut self,
        assertion: &Assertion,
        leaves: &[StateId],
        witness: Option<&Witness>,
    ) -> Finding {
        let (text, states) = (&assertion.text, labels(self.chart, leaves));
        let place = listed(&states);
        let arrives = if witness.is_some_and(|witness| witness.replay.is_at_start()) {
            "starts"
        } else {
            "can be"
        };
        let then = if leaves.is_empty() {
            String::new()
        } else {
            format!(": the machine is then in {place}")
        };
        let message = match (assertion.kind, &assertion.stimulus) {
            (AssertionKind::Reachable, _) => {
                format!("`{text}` never holds between calls, whatever the guards say")
            }
            (AssertionKind::Handled, _) => {
                let events = events_of(self.chart, assertion);
                let has_one = |lost: &[EventId]| lost.iter().any(|event| events.contains(event));
                let fate = match witness.map(|witness| &witness.replay) {
                    Some(replay) if has_one(&replay.dropped) => "be dropped from a queue",
                    Some(replay) if has_one(&replay.ignored) => "be ignored",
                    Some(_) => "stay deferred for ever",
                    None => "be lost",
                };
                format!("`{text}` can {fate}{then}")
            }
            (_, Some(stimulus)) => format!("`{text}` can be false after `{}`{then}", stimulus.text),
            (AssertionKind::NeverFor(most), _) => format!(
                "`{text}` can hold for more than {}{then}",
                format_time(self.chart, most)
            ),
            (AssertionKind::Recoverable, _) => format!(
                "the machine {arrives} in {place}, from where `{text}` can never be reached"
            ),
            (AssertionKind::Never | AssertionKind::On, None) => {
                format!("`{text}` can hold: the machine {arrives} in {place}")
            }
        };
        let mut finding = Finding::new(Code::Assertion, assertion.span, message);
        finding.states = states;
        match (witness, assertion.kind) {
            (Some(witness), _) => self.attach(&mut finding, witness),
            (None, AssertionKind::Reachable) => {
                finding.help =
                    Some("`statechart explain FILE STATE` lists the ways into a state".to_owned())
            }
            (None, _) => {
                finding.help = Some(format!(
                    "the budget ran out before a run could be shown; {}",
                    more_budget(self.chart)
                ))
            }
        }
        match witness.and_then(|witness| self.unseen_time(assertion, witness)) {
            Some(timer) => blame_time(self.chart, finding, timer),
            None => finding,
        }
    }

    /// A timer whose time the checker cannot see, and which the run needs to be early or late.
    fn unseen_time(&mut self, assertion: &Assertion, witness: &Witness) -> Option<TransitionId> {
        let (chart, replay) = (self.chart, &witness.replay);
        let timers = self
            .prover
            .cone(&Need::of_guard(chart, &assertion.condition))
            .timers
            .clone();
        let has_fired = |timer: TransitionId| replay.seen.contains(&Mark::Take(timer));
        let is_running = |timer: TransitionId| {
            replay
                .machine()
                .timers()
                .any(|running| running.timer == timer)
        };
        let is_lasting = matches!(assertion.kind, AssertionKind::NeverFor(_));
        let is_to_blame = |&timer: &TransitionId| {
            let bounds = bounds(chart, timer);
            let races = |&other: &TransitionId| {
                other != timer
                    && (has_fired(other) || replay.seen.contains(&Mark::Enter(chart[other].source)))
            };
            let is_late = bounds.most.is_none()
                && is_running(timer)
                && (is_lasting || timers.iter().any(|&other| has_fired(other)));
            is_late
                || bounds.most.is_none()
                    && has_fired(timer)
                    && (is_lasting || timers.iter().any(races))
        };
        timers
            .iter()
            .copied()
            .filter(is_to_blame)
            .min_by_key(|&timer| !is_running(timer))
    }

    fn open(&mut self, assertion: &Assertion, doubt: Doubt) -> Finding {
        let text = &assertion.text;
        let (message, help) = match doubt {
            Doubt::Budget => {
                let what = format!("this assertion about `{text}` open");
                return self.out_of_budget(assertion.span, &what);
            }
            Doubt::Rust => (
                format!("this assertion about `{text}` is left open, since it depends on a payload or a value that only Rust knows"),
                "the checker cannot see your types or constants; if the patterns cover every value, write `_` in place of the last".to_owned(),
            ),
            Doubt::Haste(timer) => (
                format!("this assertion about `{text}` is left open, since `{}` may be due again and again, and no host is then on time", self.chart[timer].written.trigger),
                "give that timer some time".to_owned(),
            ),
            Doubt::Livelock => (
                format!("this assertion about `{text}` is left open, since it may fail once a call has been stopped with `Livelock`"),
                "the guards can keep a loop going; make one of its transitions wait for an event or a timer, or count its rounds in a var".to_owned(),
            ),
        };
        Finding::new(Code::NotProven, assertion.span, message).help(help)
    }
}

fn blame_time(chart: &Chart, finding: Finding, timer: TransitionId) -> Finding {
    let trigger = &chart[timer].written.trigger;
    let time = trigger.split_once(' ').map_or(&**trigger, |(_, time)| time);
    let is_operand = time.matches(' ').count() == 0 || time.ends_with([')', '}']);
    let is_name = time
        .chars()
        .all(|letter| letter.is_uppercase() || letter.is_numeric() || letter == '_');
    let help = format!(
        "the checker cannot see the time `{time}`, so it may have any length; make it a constant of the chart, `const {} = 3s;`, or give it bounds, `{}.clamp(1s, 3s)`",
        if is_name { time } else { "NAME" },
        if is_operand {
            time.to_owned()
        } else {
            format!("({time})")
        },
    );
    finding
        .label(chart[timer].span, "this time comes from Rust")
        .help(help)
}

fn shown(witness: Witness) -> Breach {
    Breach::Found(witness.end.leaves.clone(), Some(Box::new(witness)))
}

fn ends_meeting(search: &Search, witness: Witness, condition: &Guard) -> Option<Witness> {
    let machine = witness.replay.machine();
    machine
        .meets(search.chart, search.plan, condition)
        .then_some(witness)
}

/// The states between calls where the condition holds.
fn meeting(search: &mut Search, condition: &Guard) -> Set {
    let holds = search
        .model
        .variables
        .allows(search.chart, search.plan, condition, true);
    let at_rest = search.at_rest();
    search.space.filter(at_rest, &holds)
}

fn overdue(search: &mut Search, _: Side) -> Set {
    search.reached_where(&search.model.clocks.has_rung())
}

fn mentioned(condition: &Guard) -> Vec<StateId> {
    let states = condition.atoms().into_iter().filter_map(|atom| match atom {
        Guard::In(state) => Some(*state),
        _ => None,
    });
    Vec::from_iter(states.collect::<BTreeSet<_>>())
}

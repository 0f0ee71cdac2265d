//! The interpreter, answering in the same words as a generated machine.

use crate::subject::{Call, Look};
use crate::world::{World, routed};
use statechart_dsl::__private::chart::{
    self, Action, ActionKind, Block, Calls, Chart, EventId, HookId, Let, Shape, Source, StateId,
    Time, TransitionId, Value, VarKind,
};
use statechart_dsl::__private::interpret::{
    Failure, Host, Machine, Message, Notice, Payload, Reply, Route, StartIn,
};
use statechart_dsl::__private::plan::{self, Plan};
use statechart_runtime::Step;

pub struct Interpreted<'a> {
    chart: &'a Chart,
    plan: &'a Plan,
    pub machine: Machine,
}

impl<'a> Interpreted<'a> {
    pub fn start(chart: &'a Chart, plan: &'a Plan, world: &World) -> Option<Self> {
        let (machine, reply) = Machine::start(chart, plan, &mut Stage { chart, world });
        (!matches!(reply, Err(Failure::Action(_)))).then_some(Self {
            chart,
            plan,
            machine,
        })
    }

    /// `None` if the states are refused.
    pub fn start_in(
        chart: &'a Chart,
        plan: &'a Plan,
        start: &StartIn,
        world: &World,
    ) -> Option<(Self, Reply)> {
        let (machine, reply) = start.run(chart, plan, &mut Stage { chart, world }).ok()?;
        Some((
            Self {
                chart,
                plan,
                machine,
            },
            reply,
        ))
    }

    fn message(&self, event: EventId, number: u8) -> Message {
        let payload = match &*self.chart[event].label {
            "Num" => Payload::Fields(vec![Shape::integer(number.into())]),
            "Post" => Payload::Fields(vec![Shape::Any, Shape::boolean(number % 2 == 1)]),
            _ => Payload::LeftOut,
        };
        Message::event(event, payload)
    }

    pub fn call(&mut self, call: &Call, world: &World) -> String {
        let (chart, plan, host) = (
            self.chart,
            self.plan,
            &mut Stage {
                chart: self.chart,
                world,
            },
        );
        let reply: Reply = match call {
            Call::Send(name, number) => {
                let message = self.message(
                    chart
                        .event_ids()
                        .find(|&event| chart[event].label == *name)
                        .unwrap(),
                    *number,
                );
                self.machine.send(chart, plan, host, &message)
            }
            Call::Advance(time) => self.machine.advance(chart, plan, host, *time),
            Call::Poll => self.machine.poll(chart, plan, host),
            Call::Update => self.machine.hook(chart, plan, host, HookId::new(0)),
            Call::Draw => self.machine.hook(chart, plan, host, HookId::new(1)),
        };
        match reply {
            Ok(outcome) => format!("{outcome:?}"),
            Err(Failure::Action(name)) => {
                let block = chart.actions().find(|action| matches!(&action.kind, ActionKind::Block(block) if block.position == name));
                format!(
                    "{} failed",
                    block.map_or(&*name, |action| first_string(&action.text))
                )
            }
            Err(Failure::Full(_)) => "Full".to_owned(),
        }
    }

    pub fn look(&self, world: &World) -> Look {
        let (chart, plan, machine) = (self.chart, self.plan, &self.machine);
        let names = |wanted: &dyn Fn(StateId) -> bool| {
            chart
                .named_states()
                .filter(|&state| wanted(state))
                .map(|state| chart[state].label.clone())
                .collect()
        };
        let exists = |state| {
            machine.satisfies(&plan.layout.active(chart, state))
                || machine.is_suspended(chart, plan, state)
        };
        let can = |(event, number)| {
            machine.can(
                chart,
                plan,
                &mut Stage { chart, world },
                &self.message(event, number),
            )
        };
        Look {
            leaves: machine
                .active(chart, plan)
                .into_iter()
                .map(|state| chart[state].label.clone())
                .collect(),
            active: names(&|state| machine.is_in(chart, plan, state)),
            suspended: names(&|state| machine.is_suspended(chart, plan, state)),
            with_data: names(&|state| !chart[state].data.is_empty() && exists(state)),
            is_done: machine.has_ended(chart, plan),
            vars: chart
                .var_ids()
                .map(|var| machine.var(chart, plan, var))
                .collect(),
            deadline: machine.next_timer(plan).map(|(left, _)| left),
            times: chart
                .named_states()
                .map(|state| machine.time_left(chart, state))
                .collect(),
            can: chart
                .event_ids()
                .filter(|&event| !chart[event].is_internal)
                .flat_map(|event| (0..4).map(move |number| (event, number)))
                .map(can)
                .collect(),
        }
    }
}

fn first_string(text: &str) -> &str {
    text.split('"').nth(1).unwrap()
}

struct Stage<'a> {
    chart: &'a Chart,
    world: &'a World,
}

impl Stage<'_> {
    fn label(&self, state: Option<StateId>) -> Option<&str> {
        state
            .filter(|&state| state != StateId::ROOT)
            .map(|state| &*self.chart[state].label)
    }

    fn name(&self, call: &chart::Call, route: Route) -> String {
        if call.text.contains("from") {
            routed(
                &call.name.text,
                self.label(route.from),
                self.label(route.to),
            )
        } else {
            call.name.text.clone()
        }
    }
}

impl Host for Stage<'_> {
    fn guard(&mut self, call: &chart::Call) -> bool {
        self.world.guard(&call.name.text)
    }

    fn inline_guard(&mut self, block: &Block, shown: Option<bool>) -> bool {
        shown.unwrap_or_else(|| match block.text.rsplit_once('.') {
            Some((_, "is_fine")) => true,
            Some((_, "is_torn")) => false,
            Some((_, "is_some()")) => self.world.guard("finds"),
            _ => self.world.guard(first_string(&block.text)),
        })
    }

    fn binds(&mut self, _: &Let, _: Option<&Message>) -> bool {
        self.world.guard("finds")
    }

    fn shown(&self, _: &Value, cause: Option<&Message>) -> Option<i128> {
        cause?
            .spell_payload(self.chart)
            .trim_matches(['(', ')'])
            .parse()
            .ok()
    }

    fn act(&mut self, action: &Action, route: Route) -> bool {
        if let ActionKind::Block(_) = action.kind {
            return self.world.attempt(first_string(&action.text)).is_ok();
        }
        let calls = action.calls();
        let attempts = calls
            .iter()
            .map(|call| self.world.attempt(&self.name(call, route)).is_ok());
        Vec::from_iter(attempts).pop().unwrap_or(true)
    }

    fn operand(
        &mut self,
        action: &Action,
        earlier: &[i128],
        _: &[i128],
        cause: Option<&Message>,
    ) -> i128 {
        match (&action.kind, &action.operands()[earlier.len()].source) {
            (ActionKind::Assign(var, _), Source::Call(call)) => self
                .world
                .number(&call.name.text, self.chart[*var].kind == VarKind::Bool)
                .into(),
            (_, Source::Value(value)) => self.shown(value, cause).unwrap(),
            _ => unreachable!("only an assignment has operands"),
        }
    }

    fn fits(&mut self, arm: TransitionId) -> bool {
        match (&*self.chart[arm].written.trigger, self.world.outcome()) {
            ("Ok(token)" | "Ok(_)", outcome) => outcome.is_ok(),
            ("Err(_)", outcome) => outcome.is_err(),
            ("Err(0)", outcome) => outcome == Err(0),
            (_, outcome) => matches!(outcome, Err(1..)),
        }
    }

    fn initialise(&mut self, call: &chart::Call, route: Route) {
        self.world.act(&self.name(call, route));
    }

    fn time(&mut self, time: &Time) -> Option<u128> {
        // Any other is a field of a token.
        let Time::Call(call) = time else {
            return Some(if self.chart.clock.is_some() {
                3
            } else {
                300_000_000
            });
        };
        Some(self.world.time(&call.name.text, self.chart.clock.is_some()))
    }

    fn observe(&mut self, notice: Notice) {
        let chart = self.chart;
        let step = match notice {
            Notice::Step(plan::Observation::Attempt(_), _) => return,
            Notice::Ignored(event) => Step::Ignored(&*chart[event].label),
            Notice::Deferred(event) => Step::Deferred(&*chart[event].label),
            Notice::Step(plan::Observation::Enter(state), _) => Step::Enter(&*chart[state].label),
            Notice::Step(plan::Observation::Exit(state), _) => Step::Exit(&*chart[state].label),
            Notice::Step(plan::Observation::Suspend(state), _) => {
                Step::Suspend(&*chart[state].label)
            }
            Notice::Step(plan::Observation::Resume(state), _) => Step::Resume(&*chart[state].label),
            Notice::Step(plan::Observation::Take(transition, target), event) => Step::Transition {
                source: self.label(Some(chart[transition].source)),
                target: self.label(target),
                event: event.map(|event| &*chart[event].label),
            },
        };
        self.world.note(step.to_string());
    }
}

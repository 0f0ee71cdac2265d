//! Groups the microsteps of a run into calls.

use crate::model::{Cause, InputKind, Mark, SIGNAL, Values};
use crate::search::{Goal, Hop, Microstep, Search};
use rustc_hash::FxHashMap;
use statechart_chart::TransitionId;
use statechart_interpret::{Command, Machine, Message, Payload};

/// The microsteps of one call. Those of a run's last may stop short of its end.
#[derive(Clone, PartialEq)]
pub struct PlannedCall {
    pub cause: Cause,
    pub from: Values,
    pub steps: Vec<Microstep>,
    /// The time that an `advance` lets pass, where any clock counts it.
    pub wait: Option<u128>,
    /// If it is the `send` after which an `assert on` fails, that assertion's mark.
    pub proves: Option<Mark>,
}

impl PlannedCall {
    pub fn marks(&self) -> impl Iterator<Item = Mark> {
        self.steps
            .iter()
            .flat_map(|step| step.marks.iter().copied())
    }

    /// Where the step of this index begins.
    pub fn before(&self, at: usize) -> &Values {
        at.checked_sub(1)
            .map_or(&self.from, |earlier| &self.steps[earlier].to)
    }

    pub fn end(&self) -> &Values {
        self.before(self.steps.len())
    }
}

impl Search<'_> {
    /// `None` if there is no run, or none within `longest` microsteps.
    pub fn calls_to(
        &mut self,
        from: &[u32],
        goal: Goal,
        longest: usize,
    ) -> Option<Vec<PlannedCall>> {
        let hops = self.space.path(from, goal, longest);
        self.calls(&hops.filter(|hops| hops.len() <= longest)?)
    }

    pub(super) fn calls(&mut self, hops: &[Hop]) -> Option<Vec<PlannedCall>> {
        let model = self.model.clone();
        let is_late = |hop: &Hop| {
            hop.by
                .is_some_and(|by| model.moves[by].cause == Cause::Late)
        };
        let calls = hops.chunk_by(|_, next| !model.at_rest.holds(&next.from) || is_late(next));
        let plainest = |hops: &[Hop]| {
            // An early microstep may have settled a guard that only a later one cares about.
            let (first_try, is_steady) = self.call(hops, Vec::new())?;
            if is_steady {
                return Some(first_try);
            }
            let inputs = first_try.steps.iter().flat_map(|step| &step.inputs);
            let wished = inputs.filter(|&&(input, value)| value == 1 && self.is_settable(input));
            Some(self.call(hops, wished.copied().collect())?.0)
        };
        calls.map(plainest).collect()
    }

    /// Also gives whether each answer stays the same throughout, which makes the plainest script.
    fn call(&mut self, hops: &[Hop], mut wished: Vec<(usize, u32)>) -> Option<(PlannedCall, bool)> {
        let (mut steps, mut is_steady) = (Vec::new(), true);
        let mut known: FxHashMap<usize, u32> = wished.iter().copied().collect();
        for hop in hops {
            let step = self.space.step(hop, &wished)?;
            for &(input, value) in step
                .inputs
                .iter()
                .filter(|(input, _)| self.is_settable(*input))
            {
                let earlier = known.entry(input).or_insert_with(|| {
                    wished.push((input, value));
                    value
                });
                is_steady &= *earlier == value;
            }
            steps.push(step);
        }
        let cause = self.model.moves[steps.first()?.by].cause;
        let call = PlannedCall {
            cause,
            from: hops[0].from.clone(),
            wait: hops
                .iter()
                .filter_map(|hop| hop.wait)
                .reduce(u128::saturating_add)
                .or((cause == Cause::Linger).then_some(0)),
            steps,
            proves: None,
        };
        Some((call, is_steady))
    }

    fn is_settable(&self, input: usize) -> bool {
        matches!(
            self.model.inputs[input].kind,
            InputKind::Guard | InputKind::Failure(_) | InputKind::Value
        )
    }

    /// The command that makes the call, unless time does.
    pub(super) fn command(&self, call: &PlannedCall, machine: &Machine) -> Option<Command> {
        match call.cause {
            Cause::Start => Some(Command::StartOver),
            Cause::Poll => Some(Command::Poll),
            Cause::Hook(hook) => Some(Command::Hook(hook)),
            Cause::Send => {
                let (_, number) = call.steps[0]
                    .inputs
                    .iter()
                    .find(|(input, _)| *input == SIGNAL)?;
                let signal = self.model.signals[*number as usize];
                let payload = self
                    .sample(signal, &call.steps[0], &|var| machine.number(var))
                    .map_or(Payload::LeftOut, Payload::Fields);
                Some(Command::Send(Message { signal, payload }))
            }
            _ => None,
        }
    }

    /// The timer that fires in the call's step of this index.
    pub(super) fn fired(&self, call: &PlannedCall, at: usize) -> Option<TransitionId> {
        let slot = match self.model.moves[call.steps[at].by].cause {
            Cause::Fire(slot) => slot,
            Cause::Due(clock) => self.model.clocks.slot(clock)?,
            _ => return None,
        };
        let (chart, leaves) = (self.chart, self.leaves(call.before(at)));
        let active = leaves.into_iter().flat_map(|leaf| chart.lineage(leaf));
        let mut timers = active.flat_map(|state| self.plan.layout.timers_of(chart, state));
        Some(timers.find(|(_, slots)| slots.live == slot)?.0)
    }
}

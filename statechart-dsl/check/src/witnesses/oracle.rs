//! Answers the interpreter as a planned call assumes.
//!
//! The interpreter runs the whole chart, and so may take microsteps that the plan, which is of a
//! cone, has not. Those get no answers, but for the looks at eventless transitions, which are told
//! what they were told before.

use super::calls::PlannedCall;
use super::waits::EventlessAnswers;
use crate::model::{Cause, GuardInput, Identity, InputKind, Mark, SIGNAL, Wish};
use crate::search::{Microstep, Search};
use rustc_hash::FxHashMap;
use statechart_chart::pattern::Shape;
use statechart_chart::{
    Action, ActionKind, Assigned, Interval, Let, Signal, Source, TransitionId, ValueKind, VarId,
    VarKind, Variable,
};
use statechart_interpret::{Answer, Asked, Oracle, Progress};

pub struct Planned<'a> {
    search: &'a Search<'a>,
    call: &'a PlannedCall,
    /// The index of the step that is being taken, if it is a planned one.
    current: Option<usize>,
    next: usize,
    /// By step. The interpreter may fire thousands of other timers on the way to one of these.
    fired: Vec<Option<TransitionId>>,
    is_eventless: bool,
    /// How many of this step's values have been given.
    receipts: usize,
    /// For the assignment under way: the values that it is to give, its operands so far, and the machine's vars.
    wanted: Option<Interval>,
    earlier: Vec<i128>,
    numbers: Vec<i128>,
    eventless_answers: &'a mut EventlessAnswers,
}

impl<'a> Planned<'a> {
    pub fn new(
        search: &'a Search<'a>,
        call: &'a PlannedCall,
        eventless_answers: &'a mut EventlessAnswers,
    ) -> Self {
        // The interpreter does not announce the first step of these.
        let has_begun = matches!(call.cause, Cause::Start | Cause::Hook(_));
        Self {
            search,
            call,
            current: has_begun.then_some(0),
            next: usize::from(has_begun),
            fired: Vec::from_iter((0..call.steps.len()).map(|at| search.fired(call, at))),
            is_eventless: false,
            receipts: 0,
            wanted: None,
            earlier: Vec::new(),
            numbers: Vec::new(),
            eventless_answers,
        }
    }

    /// The answers under which an event is one that the assertion at fault is about.
    pub fn assumed_by_assertions(&self) -> Vec<(Asked<'a>, Answer)> {
        let mut answers = Vec::new();
        for (at, step) in self.call.steps.iter().enumerate() {
            let guards = step.marks.iter().filter_map(|mark| match *mark {
                Mark::Prompts(_) if self.call.proves != Some(*mark) => None,
                Mark::Prompts(index) | Mark::Unhandled(index) => self.search.chart.assertions
                    [index]
                    .stimulus
                    .as_ref()?
                    .guard
                    .as_ref(),
                _ => None,
            });
            let answer = |asked| match asked {
                Asked::Scrutinee(binder) => {
                    Some((asked, Answer::Value(self.scrutinee(binder, step)?.0)))
                }
                _ => Some((asked, Answer::Holds(read(step, self.input_of(asked, at)?)?))),
            };
            answers.extend(guards.flat_map(Asked::in_guard).filter_map(answer));
        }
        answers
    }

    /// The value that an `if let` matches in a step, and whether it does.
    fn scrutinee(&self, binder: &Let, step: &Microstep) -> Option<(Shape, bool)> {
        let model = &self.search.model;
        let cases = model.questions.lets.get(&Identity::of(binder))?.iter();
        let settled =
            cases.filter_map(|(part, test)| Some((*part, test.under(&[], &step.inputs)?)));
        let (part, matches) = settled.max_by_key(|&(_, matches)| matches)?;
        Some((model.payloads.sample_part(part, &step.inputs), matches))
    }

    /// The input that a guard is in a step: that of the case which enables its transition, or else of one that matches.
    fn input_of(&self, asked: Asked, at: usize) -> Option<usize> {
        let atom = match asked {
            Asked::Call(call) => Identity::of(call),
            Asked::Block(block) => Identity::of(block),
            _ => return None,
        };
        let cases = self.search.model.questions.guards.get(&atom)?;
        let holds = |guard: &&GuardInput, which: usize| {
            let tests = guard.case.as_deref();
            tests.is_some_and(|tests| {
                tests[which].under(self.call.before(at), &self.call.steps[at].inputs) == Some(true)
            })
        };
        let best = [0, 1]
            .into_iter()
            .find_map(|which| cases.iter().find(|guard| holds(guard, which)));
        Some(best.or(cases.first())?.input)
    }

    fn guard(&mut self, asked: Asked) -> Option<bool> {
        let input = self.input_of(asked, self.current.unwrap_or(0))?;
        let planned = self
            .current
            .and_then(|at| read(&self.call.steps[at], input));
        match (planned, self.is_eventless) {
            (Some(holds), true) => _ = self.eventless_answers.insert(input, holds),
            (None, true) => return self.eventless_answers.get(&input).copied(),
            (_, false) => {}
        }
        planned
    }

    fn operand(
        &mut self,
        step: &Microstep,
        action: &Action,
        standing: Option<&Answer>,
    ) -> Option<Shape> {
        let ActionKind::Assign(var, Assigned::Formula(formula)) = &action.kind else {
            return None;
        };
        if self.earlier.is_empty() {
            let mut receipts = self
                .search
                .receipts(step)
                .into_iter()
                .enumerate()
                .skip(self.receipts);
            let own = receipts.find(|(_, (own, _))| std::ptr::eq(*own, action));
            self.receipts = own.as_ref().map_or(self.receipts, |(at, _)| at + 1);
            self.wanted = own.map(|(_, (_, values))| values);
        }
        let (wanted, number) = (self.wanted.as_ref()?, |var: VarId| {
            self.numbers[var.index()]
        });
        let standing = match standing {
            Some(Answer::Value(value)) => value.number().map(i128::from),
            _ => None,
        };
        let will_do = |&value: &i128| {
            let operands = [&self.earlier[..], &[value]].concat();
            operands.len() == formula.operands.len()
                && formula.operands[self.earlier.len()].bounds.contains(&value)
                && wanted.contains(&formula.value(&number, &operands))
        };
        let value = standing
            .filter(will_do)
            .or_else(|| formula.solve(&number, &self.earlier, wanted))?;
        Some(match self.search.chart[*var].kind {
            VarKind::Bool => Shape::boolean(value == 1),
            VarKind::Integer { .. } | VarKind::Stopwatch => Shape::integer(value),
        })
    }

    fn result(&self, step: &Microstep, standing: Option<&Answer>) -> Option<Shape> {
        let chart = self.search.chart;
        let arm = step.marks.iter().find_map(|mark| match *mark {
            Mark::Attempt(id) | Mark::Take(id) => chart[id].arm.as_ref().map(|_| id),
            _ => None,
        })?;
        let choice = chart[arm].source;
        let usual = chart[choice]
            .transitions
            .iter()
            .find(|&&id| chart[id].guard.is_none());
        if standing.is_none() && usual == Some(&arm) {
            return None;
        }
        let fields = self.search.sample(Signal::Done(choice), step, &|var| {
            self.search
                .least_value(var, self.call.before(self.current.unwrap_or(0)))
        });
        Some(fields.map_or(Shape::Any, |mut fields| fields.remove(0)))
    }

    /// Whether the interpreter's microstep is the planned one. `None` if that one is the model's own.
    fn is_step(&self, at: usize, progress: Progress) -> Option<bool> {
        let (model, step) = (&self.search.model, &self.call.steps[at]);
        let signal = step.inputs.iter().find(|(input, _)| *input == SIGNAL);
        let signal = signal.map(|(_, number)| model.signals[*number as usize]);
        Some(match (model.moves[step.by].cause, progress) {
            (Cause::Eventless, progress) => matches!(progress, Progress::Offering(None)),
            (Cause::Fire(_) | Cause::Due(_), progress) => {
                let fired = self.fired[at]?;
                matches!(progress, Progress::Firing(timer) if timer == fired)
            }
            (_, Progress::Offering(offered)) => offered == Some(signal?),
            _ => signal.map(|_| false)?,
        })
    }
}

fn read(step: &Microstep, input: usize) -> Option<bool> {
    let found = step.inputs.iter().find(|(other, _)| *other == input);
    found.map(|(_, value)| *value == 1)
}

impl Oracle for Planned<'_> {
    fn answer(&mut self, asked: Asked, standing: Option<&Answer>) -> Option<Answer> {
        if matches!(asked, Asked::Call(_) | Asked::Block(_)) {
            return self.guard(asked).map(Answer::Holds);
        }
        let (model, step) = (&self.search.model, &self.call.steps[self.current?]);
        match asked {
            Asked::Pattern(_, _, pattern) => {
                let matches = model
                    .questions
                    .patterns
                    .get(&Identity::of(pattern))?
                    .under(&[], &step.inputs)?;
                (matches || standing.is_some()).then_some(Answer::Holds(matches))
            }
            Asked::Failure(action) => {
                let is_own = |input: usize| matches!(model.inputs[input].kind, InputKind::Failure(own) if own == Identity::of(action));
                let (_, fails) = step.inputs.iter().find(|(input, _)| is_own(*input))?;
                Some(Answer::Fails(*fails == 1))
            }
            Asked::Value(action, _) => self.operand(step, action, standing).map(Answer::Value),
            Asked::Scrutinee(binder) => self
                .scrutinee(binder, step)
                .map(|(value, _)| Answer::Value(value)),
            Asked::Let(binder) => {
                let (_, matches) = self.scrutinee(binder, step)?;
                (matches || standing.is_some()).then_some(Answer::Holds(matches))
            }
            Asked::Result(_) => self.result(step, standing).map(Answer::Value),
            Asked::Call(_) | Asked::Block(_) | Asked::Time(_) => None,
        }
    }

    fn follow(&mut self, progress: Progress) {
        if let Progress::Computing { earlier, numbers } = progress {
            (self.earlier, self.numbers) = (earlier.to_vec(), numbers.to_vec());
        }
        if !matches!(progress, Progress::Offering(_) | Progress::Firing(_)) {
            return;
        }
        let ahead = self.next..self.call.steps.len();
        let planned = ahead
            .into_iter()
            .find_map(|at| Some((at, self.is_step(at, progress)?)));
        self.current = planned.and_then(|(at, is_it)| is_it.then_some(at));
        self.next = self.current.map_or(self.next, |at| at + 1);
        self.is_eventless = matches!(progress, Progress::Offering(None));
        self.receipts = 0;
    }
}

impl Search<'_> {
    /// Each value that a step takes from Rust, in order: the action, and what the value may be.
    fn receipts(&self, step: &Microstep) -> Vec<(&Action, Interval)> {
        let mut turns = FxHashMap::default();
        let receipts = step.marks.iter().filter_map(|mark| {
            let Mark::Receives(at) = *mark else {
                return None;
            };
            let receipt = &self.model.receipts[at];
            let number = self.model.variables.numbers.get(receipt.var)?;
            let turn = *turns
                .entry(receipt.var)
                .and_modify(|turn| *turn += 1)
                .or_insert(0);
            let first = receipt.first_input + turn * number.bits.len();
            let bits = (0..number.bits.len()).filter(|at| step.inputs.contains(&(first + at, 1)));
            let band = number.last_band.min(bits.map(|at| 1 << at).sum());
            Some((
                &*receipt.action,
                number.values_of(band, &self.chart[receipt.var].interval()),
            ))
        });
        receipts.collect()
    }

    /// A payload that the step reads as it was planned to, and that has the values its vars take from it.
    pub(super) fn sample(
        &self,
        signal: Signal,
        step: &Microstep,
        number: &dyn Fn(VarId) -> i128,
    ) -> Option<Vec<Shape>> {
        let mut wishes = Vec::new();
        for (action, wanted) in self.receipts(step) {
            if let ActionKind::Assign(_, Assigned::Formula(formula)) = &action.kind
                && let Source::Value(value) = &formula.operands[0].source
                && let (ValueKind::Variable(Variable::Binding, name), Some(id)) =
                    (&value.kind, value.transition)
                && let Some(solution) = formula.solve(number, &[], &wanted)
            {
                let is_itself = |&end: &i128| {
                    formula.operands.len() == 1 && formula.value(number, &[end]) == end
                };
                let values = if is_itself(wanted.start()) && is_itself(wanted.end()) {
                    wanted
                } else {
                    solution..=solution
                };
                let alternatives = self.chart[id].trigger.alternatives().iter();
                let patterns = alternatives
                    .filter(|one| one.signal == signal)
                    .filter_map(|one| one.pattern.as_deref());
                wishes.extend(
                    patterns
                        .chain(self.chart[id].arm.as_deref())
                        .map(|pattern| Wish {
                            pattern,
                            binding: &name.text,
                            values: (*values.start()).into()..=(*values.end()).into(),
                        }),
                );
            }
        }
        self.model.payloads.sample(signal, &step.inputs, &wishes)
    }

    fn least_value(&self, var: VarId, values: &[u32]) -> i128 {
        self.model
            .variables
            .numbers
            .get(var)
            .map_or(0, |number| number.start_of(number.band_in(values)))
    }

    pub(super) fn is_sure(&self, step: &Microstep) -> bool {
        !step.marks.contains(&Mark::Unsure) && !self.model.payloads.is_murky(&step.inputs)
    }
}

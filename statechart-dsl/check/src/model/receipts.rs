//! Gives a var the value of a formula, in which Rust may choose each operand within its bounds.

use super::numbers::Number;
use super::translate::Translator;
use super::{Code, InputKind, Instr, Mark, Receipt, Test, Total, branch, either, when};
use statechart_chart::{Action, ActionKind, Assigned, Formula, Interval, Linear, VarId};
use statechart_plan::range_of;
use std::rc::Rc;

/// How many values a model lets one var take from Rust in one microstep.
const MOST_RECEIPTS: u32 = 6;

/// A formula that is no sum is tried for each value of its one var, if that has at most so many.
const LONGEST_TABLE: i64 = 256;

/// More than any sum of vars, and far from overflowing.
const FAR: i128 = 1 << 48;

impl Translator<'_> {
    /// `None` if the var is not followed.
    pub(super) fn receive(&mut self, var: VarId, action: &Rc<Action>) -> Option<Code> {
        let (ActionKind::Assign(_, Assigned::Formula(formula)), chart) = (&action.kind, self.chart)
        else {
            return None;
        };
        let (number, bounds, mut reads) = (
            self.variables.numbers.get(var)?.clone(),
            formula.bounds(chart),
            formula.term.vars(),
        );
        reads.dedup();
        let is_exact = |&read: &VarId| {
            self.variables
                .numbers
                .get(read)
                .is_some_and(Number::is_exact)
        };
        match (formula.linear(chart), &reads[..]) {
            (Some(linear), [_, ..]) if reads.iter().all(is_exact) && number.is_exact() => {
                self.sum_between(var, action, &linear, &bounds)
            }
            (_, &[read])
                if self
                    .variables
                    .numbers
                    .get(read)
                    .is_some_and(|read| read.last_band < LONGEST_TABLE) =>
            {
                self.table(var, action, formula, read)
            }
            _ => self.any_of(var, action, &bounds),
        }
    }

    fn table(
        &mut self,
        var: VarId,
        action: &Rc<Action>,
        formula: &Formula,
        read: VarId,
    ) -> Option<Code> {
        let source = self.variables.numbers.get(read)?.clone();
        let rows = (0..=source.last_band).map(|band| {
            let values = source.values_of(band, &self.chart[read].interval());
            let results = formula.term.interval(&|_| values.clone(), &|at| {
                formula.operands[at].bounds.clone()
            });
            Some(branch(
                source.is_below(band + 1),
                self.any_of(var, action, &results)?,
            ))
        });
        Some(vec![Instr::First(rows.collect::<Option<_>>()?)])
    }

    fn sum_between(
        &mut self,
        var: VarId,
        action: &Rc<Action>,
        linear: &Linear,
        bounds: &Interval,
    ) -> Option<Code> {
        let (number, (least, most)) = (
            self.variables.numbers.get(var)?.clone(),
            (*bounds.start() as i64, *bounds.end() as i64),
        );
        let [less, more] =
            [linear.slack.start(), linear.slack.end()].map(|&slack| slack.clamp(-FAR, FAR) as i64);
        if less == more {
            let sum = linear
                .sum
                .clone()
                .plus(1, statechart_chart::Sum::number(less));
            return Some(vec![self.variables.numbers.assign(
                self.chart,
                var,
                &sum,
                least..=most,
                None,
            )?]);
        }
        // The sum is put aside first, since the var may be in it.
        let reach = range_of(self.chart, &linear.sum);
        let width = i64::BITS - (reach.end() - reach.start()).leading_zeros();
        let bits = Vec::from_iter((0..width).map(|_| self.variables.add(2)));
        let mut code = vec![Instr::Store(
            bits.clone(),
            self.variables.numbers.total(&linear.sum, *reach.start())?,
        )];
        code.extend(self.any_of(var, action, bounds)?);
        let is_below = |slack: i64| {
            let Total {
                mut terms,
                constant,
            } = number.value_plus(-reach.start() - slack);
            terms.push((-1, bits.clone()));
            Test::Negative(Total { terms, constant })
        };
        let is_below_value = |value: i64| Test::Negative(number.value_plus(-value));
        code.push(Instr::Assume(Test::All(vec![
            Test::Any(vec![
                is_below(less).negated(),
                is_below_value(most).negated(),
            ]),
            Test::Any(vec![is_below(more + 1), is_below_value(least + 1)]),
        ])));
        Some(code)
    }

    /// Gives the var any of these values.
    fn any_of(&mut self, var: VarId, action: &Rc<Action>, values: &Interval) -> Option<Code> {
        let number = self.variables.numbers.get(var)?.clone();
        let (first, last) = (
            number.band_of(*values.start()),
            number.band_of(*values.end()),
        );
        if first == last {
            return Some(vec![number.set(first)]);
        }
        let (proc, first_input) = match self.receivers.get(&var) {
            Some(&known) => known,
            None => self.receiver(var)?,
        };
        self.receipts.push(Receipt {
            var,
            action: action.clone(),
            first_input,
        });
        let mut code = vec![
            Instr::Mark(Mark::Receives(self.receipts.len() - 1)),
            Instr::Call(proc),
        ];
        if first > 0 || last < number.last_band {
            code.push(Instr::Assume(Test::All(vec![
                number.is_below(first).negated(),
                number.is_below(last + 1),
            ])));
        }
        Some(code)
    }

    /// Inputs go by how often the var was given a value in this microstep, and not by action: a
    /// diagram doubles for each input that comes before the states that decide whether it is read.
    fn receiver(&mut self, var: VarId) -> Option<(usize, usize)> {
        let number = self.variables.numbers.get(var)?.clone();
        let known = (self.procs.len(), self.inputs.len());
        let count = self.variables.add(MOST_RECEIPTS as usize + 1);
        let mut turns = Vec::new();
        for turn in 0..MOST_RECEIPTS {
            let mut code = vec![Instr::Set(count, turn + 1)];
            for &bit in &number.bits {
                let is_set = self.coin(InputKind::Value, Some(bit));
                code.push(either(
                    is_set,
                    vec![Instr::Set(bit, 1)],
                    vec![Instr::Set(bit, 0)],
                ));
            }
            turns.push(branch(Test::is(count, turn), code));
        }
        turns.push(branch(Test::Always(true), self.truncate()));
        let is_over = number.is_below(number.last_band).negated();
        let clamp = when(is_over, vec![number.set(number.last_band)]);
        self.procs.push(vec![Instr::First(turns), clamp]);
        self.receivers.insert(var, known);
        Some(known)
    }
}

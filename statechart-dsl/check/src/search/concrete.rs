//! Runs a move from one state, and gives each step that it can take.
//!
//! An input is left open until it is tested; the run then forks.

use super::{Hop, Meter, Microstep};
use crate::model::{
    Branch, Cause, ClockOp, Instr, Mark, Model, Runs, SIGNAL, Test, is_among, write,
};
use std::collections::BTreeSet;
use std::ops::Range;

/// What copying a run costs on the meter, against one for an instruction.
const FORK_COST: u64 = 6;
/// What a run holds costs too, so that the meter bounds memory.
const WORDS_A_UNIT: u64 = 3;

#[derive(Clone, Default)]
struct Run {
    values: Vec<u32>,
    inputs: Vec<(usize, u32)>,
    marks: Vec<Mark>,
    clock_ops: Vec<ClockOp>,
    /// While the signal is open: what it may be, and which of those it is known not to be.
    signals: Range<u32>,
    ruled_out: BTreeSet<u32>,
}

/// With `given`, which has a value for every input, there is one step.
pub fn steps(
    model: &Model,
    by: usize,
    from: &[u32],
    given: Option<&[u32]>,
    meter: &mut Meter,
) -> Vec<Microstep> {
    let variables = &model.variables;
    if !model.moves[by].enabled.holds(from) {
        return Vec::new();
    }
    let mut run = Run {
        values: vec![0; variables.sizes.len()],
        ..Run::default()
    };
    run.values[..from.len()].copy_from_slice(from);
    meter.used += run.values.len() as u64 / WORDS_A_UNIT;
    let mut runs = vec![run];
    Runner {
        model,
        given,
        meter,
    }
    .call(&model.moves[by].code, &mut runs);

    let finish = |mut run: Run| {
        if let Some(signal) = run
            .signals
            .clone()
            .find(|signal| !run.ruled_out.contains(signal))
        {
            run.inputs.push((SIGNAL, signal));
        }
        let [is_plain, is_sure] = model.payloads.judge(&run.inputs);
        run.marks
            .retain(|mark| is_plain || !mark.needs_plain_payload());
        run.marks.extend((!is_sure).then_some(Mark::Unsure));
        if variables
            .configuration
            .iter()
            .any(|&var| run.values[var] != from[var])
        {
            run.marks.push(Mark::Moved);
        }
        run.values.truncate(variables.stored);
        Microstep {
            by,
            inputs: run.inputs,
            marks: run.marks,
            clock_ops: run.clock_ops,
            to: run.values,
        }
    };
    let is_followed =
        |step: &Microstep| model.runs != Runs::SurePayloads || !step.marks.contains(&Mark::Unsure);
    runs.into_iter().map(finish).filter(is_followed).collect()
}

pub fn all_steps(model: &Model, from: &[u32], meter: &mut Meter) -> Vec<Microstep> {
    meter.used += model.moves.len() as u64;
    (0..model.moves.len())
        .flat_map(|by| steps(model, by, from, None, meter))
        .collect()
}

/// The step that fits the hop, and that a script can most easily bring about.
pub fn best_step(
    model: &Model,
    hop: &Hop,
    wished: &[(usize, u32)],
    meter: &mut Meter,
) -> Option<Microstep> {
    let all = match hop.by {
        Some(by) => steps(model, by, &hop.from, None, meter),
        None => all_steps(model, &hop.from, meter),
    };
    let fitting = all
        .into_iter()
        .filter(|step| hop.to.as_ref().is_none_or(|to| step.to == *to));
    easiest(model, hop, wished, fitting)
}

/// The same, of some steps that begin and end where the hop does.
pub fn easiest(
    model: &Model,
    hop: &Hop,
    wished: &[(usize, u32)],
    steps: impl Iterator<Item = Microstep>,
) -> Option<Microstep> {
    let fitting = steps.filter(|step| match hop.by {
        Some(by) => step.by == by && hop.marks == step.marks,
        None => hop.marks.iter().all(|mark| step.marks.contains(mark)),
    });
    fitting.min_by_key(|step| {
        let against = step.inputs.iter().filter(|(input, value)| {
            wished
                .iter()
                .any(|wish| wish.0 == *input && wish.1 != *value)
        });
        let is_timed = matches!(model.moves[step.by].cause, Cause::Fire(_));
        let nonzero = step.inputs.iter().filter(|input| input.1 != 0);
        (
            step.marks.contains(&Mark::Unsure),
            against.count(),
            is_timed,
            nonzero.count(),
        )
    })
}

fn is_for_other_signals(test: &Test, signal: u32) -> bool {
    match test {
        Test::Input(SIGNAL, ranges) => !is_among(ranges, signal),
        Test::All(parts) => parts
            .first()
            .is_some_and(|first| is_for_other_signals(first, signal)),
        Test::Any(parts) => parts.iter().all(|part| is_for_other_signals(part, signal)),
        _ => false,
    }
}

/// Appends, but keeps the memory of `more` if there is nothing before it.
fn join(runs: &mut Vec<Run>, mut more: Vec<Run>) {
    if runs.is_empty() {
        *runs = more;
    } else {
        runs.append(&mut more);
    }
}

struct Runner<'a> {
    model: &'a Model,
    given: Option<&'a [u32]>,
    meter: &'a mut Meter,
}

impl Runner<'_> {
    fn call(&mut self, code: &[Instr], runs: &mut Vec<Run>) {
        let mut returned = Vec::new();
        self.code(code, runs, &mut returned);
        join(runs, returned);
    }

    fn code(&mut self, code: &[Instr], runs: &mut Vec<Run>, returned: &mut Vec<Run>) {
        for instr in code {
            self.meter.used += runs.len() as u64;
            if runs.is_empty() || self.meter.is_spent() {
                return;
            }
            self.instr(instr, runs, returned);
        }
    }

    fn instr(&mut self, instr: &Instr, runs: &mut Vec<Run>, returned: &mut Vec<Run>) {
        match instr {
            Instr::Set(var, value) => runs.iter_mut().for_each(|run| run.values[*var] = *value),
            Instr::Copy { to, from } => runs
                .iter_mut()
                .for_each(|run| run.values[*to] = run.values[*from]),
            Instr::Store(bits, total) => {
                for run in runs {
                    write(bits, total.value(&run.values), &mut run.values);
                }
            }
            Instr::First(branches) => self.first(branches, runs, returned),
            Instr::Switch(var, cases, bodies) => {
                let mut switch = |own: &mut Vec<Run>| {
                    let value = own[0].values[*var];
                    let case = cases.get(cases.partition_point(|case| case.0.end <= value));
                    if let Some((_, body)) = case.filter(|case| case.0.start <= value) {
                        self.code(&bodies[*body], own, returned);
                    }
                };
                if runs.len() == 1 {
                    return switch(runs);
                }
                for run in std::mem::take(runs) {
                    let mut own = vec![run];
                    switch(&mut own);
                    join(runs, own);
                }
            }
            Instr::While(test, body) => {
                let mut going = self.take(test, runs);
                while !going.is_empty() && !self.meter.is_spent() {
                    self.code(body, &mut going, returned);
                    let again = self.take(test, &mut going);
                    runs.append(&mut going);
                    going = again;
                }
            }
            Instr::Call(proc) => self.call(&self.model.procs[*proc], runs),
            Instr::Return => returned.append(runs),
            Instr::Mark(mark) => runs.iter_mut().for_each(|run| run.marks.push(*mark)),
            Instr::Clock(op) => runs.iter_mut().for_each(|run| run.clock_ops.push(*op)),
            Instr::Assume(test) => *runs = self.take(test, runs),
            Instr::AnySignal(signals) => runs.iter_mut().for_each(|run| match self.given {
                Some(given) => run.inputs.push((SIGNAL, given[SIGNAL])),
                None => run.signals = signals.clone(),
            }),
        }
    }

    fn first(&mut self, branches: &[Branch], runs: &mut Vec<Run>, returned: &mut Vec<Run>) {
        let mut done = Vec::new();
        for branch in branches {
            if runs.is_empty() {
                break;
            }
            if self
                .given
                .is_some_and(|given| is_for_other_signals(&branch.test, given[SIGNAL]))
            {
                continue;
            }
            let mut taken = self.take(&branch.test, runs);
            if let Some((permit, mark)) = &branch.permit {
                let permitted = self.take(permit, &mut taken);
                taken.iter_mut().for_each(|run| run.marks.push(*mark));
                runs.append(&mut taken);
                taken = permitted;
            }
            self.code(&branch.body, &mut taken, returned);
            join(&mut done, taken);
        }
        join(runs, done);
    }

    /// Takes out the runs for which the test holds.
    fn take(&mut self, test: &Test, runs: &mut Vec<Run>) -> Vec<Run> {
        self.meter.used += runs.len() as u64;
        if runs.is_empty() || self.meter.is_spent() {
            return Vec::new();
        }
        match test {
            Test::Always(true) => std::mem::take(runs),
            Test::Always(false) => Vec::new(),
            // Most tests meet one run, which then needs no new list.
            Test::Var(..) | Test::Negative(_) => match &runs[..] {
                [run] if test.holds(&run.values) => std::mem::take(runs),
                [_] => Vec::new(),
                _ => runs.extract_if(.., |run| test.holds(&run.values)).collect(),
            },
            Test::Input(input, ranges) => {
                let mut taken = Vec::new();
                for run in std::mem::take(runs) {
                    if !self.meter.is_spent() {
                        self.fork(run, *input, ranges, &mut taken, runs);
                    }
                }
                taken
            }
            Test::Not(inner) => {
                let others = self.take(inner, runs);
                std::mem::replace(runs, others)
            }
            Test::All(parts) => {
                let mut taken = std::mem::take(runs);
                for part in parts {
                    let still = self.take(part, &mut taken);
                    join(runs, taken);
                    taken = still;
                }
                taken
            }
            Test::Any(parts) => {
                let mut taken = Vec::new();
                for part in parts {
                    join(&mut taken, self.take(part, runs));
                }
                taken
            }
        }
    }

    fn fork(
        &mut self,
        mut run: Run,
        input: usize,
        ranges: &[Range<u32>],
        yes: &mut Vec<Run>,
        no: &mut Vec<Run>,
    ) {
        let mut known = run
            .inputs
            .iter()
            .find(|given| given.0 == input)
            .map(|given| given.1);
        if let (None, Some(given)) = (known, self.given) {
            run.inputs.push((input, given[input]));
            known = Some(given[input]);
        }
        if let Some(value) = known {
            return if is_among(ranges, value) { yes } else { no }.push(run);
        }
        let cost = FORK_COST
            + (run.values.len() + run.marks.len() + run.inputs.len()) as u64 / WORDS_A_UNIT;
        if input != SIGNAL {
            self.meter.used += cost + run.ruled_out.len() as u64;
            for (value, mut run) in [(0, run.clone()), (1, run)] {
                run.inputs.push((input, value));
                if is_among(ranges, value) {
                    &mut *yes
                } else {
                    &mut *no
                }
                .push(run);
            }
            return;
        }
        let (signals, mut ruled_out) = (
            std::mem::take(&mut run.signals),
            std::mem::take(&mut run.ruled_out),
        );
        for signal in ranges.iter().flat_map(Range::clone) {
            self.meter.used += cost;
            if self.meter.is_spent() {
                return;
            }
            if signals.contains(&signal) && ruled_out.insert(signal) {
                let mut own = run.clone();
                own.inputs.push((SIGNAL, signal));
                yes.push(own);
            }
        }
        if ruled_out.len() < signals.len() {
            no.push(Run {
                signals,
                ruled_out,
                ..run
            });
        }
    }
}

//! Runs a move from every state at once, and gives its steps as one decision diagram.
//!
//! Each bit of each variable is held as a function of the state before the move and of the inputs.

use super::bdd::{Bdd, Diagrams, FALSE, TRUE};
use crate::model::{Branch, Instr, Mark, Model, Move, Runs, SIGNAL, Test, Total};
use std::collections::BTreeMap;
use std::ops::Range;

/// Where each bit lies. A value's highest bit comes first.
pub struct Levels {
    pub vars: Vec<Vec<u32>>,
    pub inputs: Vec<Vec<u32>>,
    /// For each pair of levels: whose bit it is, and the bit's worth.
    pub owners: Vec<(Owner, u32)>,
}

#[derive(Clone, Copy)]
pub enum Owner {
    Var(usize),
    Input(usize),
}

fn width(size: u32) -> u32 {
    size.next_power_of_two().trailing_zeros()
}

impl Levels {
    pub fn new(model: &Model) -> Self {
        let variables = &model.variables;
        // An input goes after the variables that decide whether it is read.
        let vars =
            (0..variables.stored).map(|var| (Some(var), Owner::Var(var), variables.sizes[var]));
        let inputs = model
            .inputs
            .iter()
            .enumerate()
            .map(|(at, input)| (input.near, Owner::Input(at), input.size));
        let mut all: Vec<_> = vars.chain(inputs).collect();
        all.sort_by_key(|entry| entry.0);
        let mut levels = Self {
            vars: vec![Vec::new(); variables.stored],
            inputs: vec![Vec::new(); model.inputs.len()],
            owners: Vec::new(),
        };
        for (_, owner, size) in all {
            for bit in (0..width(size)).rev() {
                match owner {
                    Owner::Var(var) => &mut levels.vars[var],
                    Owner::Input(input) => &mut levels.inputs[input],
                }
                .push(2 * levels.owners.len() as u32);
                levels.owners.push((owner, 1 << bit));
            }
        }
        levels
    }
}

pub struct Encoded {
    /// The states in which the move is enabled.
    pub enabled: Bdd,
    /// Over the state before, the inputs and the state after.
    pub steps: Bdd,
    /// Over the state before and the inputs, given that the move is enabled.
    pub marks: BTreeMap<Mark, Bdd>,
}

pub struct Encoder<'a> {
    model: &'a Model,
    levels: &'a Levels,
    dd: &'a mut Diagrams,
    /// The bits of each variable, then of each input; made on first use.
    bits: Vec<Vec<Bdd>>,
    marks: BTreeMap<Mark, Bdd>,
    /// Where an assumption has failed. Unlike a return, that is final.
    excluded: Bdd,
}

impl<'a> Encoder<'a> {
    pub fn new(model: &'a Model, levels: &'a Levels, dd: &'a mut Diagrams) -> Self {
        let bits = vec![Vec::new(); model.variables.sizes.len() + model.inputs.len()];
        dd.meter.used += bits.len() as u64 / 16;
        Self {
            model,
            levels,
            dd,
            bits,
            marks: BTreeMap::new(),
            excluded: FALSE,
        }
    }

    /// `is_sure` are the inputs of the payloads that surely exist.
    pub fn encode(mut self, by: &Move, is_sure: Bdd) -> Encoded {
        let enabled = self.test(&by.enabled, TRUE);
        let followed = if self.model.runs == Runs::SurePayloads {
            is_sure
        } else {
            TRUE
        };
        let possible = self.code(&by.code, followed);
        let unsure = self.dd.minus(possible, is_sure);
        self.mark(Mark::Unsure, unsure);
        let (mut steps, mut moved) = (TRUE, FALSE);
        for (var, levels) in self.levels.vars.iter().enumerate().rev() {
            let shows = self
                .model
                .variables
                .configuration
                .binary_search(&var)
                .is_ok();
            for (at, &level) in levels.iter().enumerate().rev() {
                let new = self.bit(var, at);
                let (before, after) = (
                    self.dd.node(level, FALSE, TRUE),
                    self.dd.node(level + 1, FALSE, TRUE),
                );
                let follows = self.dd.same(after, new);
                steps = self.dd.and(steps, follows);
                if shows && new != before {
                    let stays = self.dd.same(before, new);
                    moved = self.dd.ite(stays, moved, TRUE);
                }
            }
        }
        let moved = self.dd.and(moved, possible);
        self.marks.insert(Mark::Moved, moved);
        let allowed = self.dd.and(enabled, possible);
        Encoded {
            enabled,
            steps: self.dd.and(allowed, steps),
            marks: self.marks,
        }
    }

    fn slot_of_input(&self, input: usize) -> usize {
        self.model.variables.sizes.len() + input
    }

    fn size(&self, slot: usize) -> u32 {
        let sizes = &self.model.variables.sizes;
        if slot < sizes.len() {
            sizes[slot]
        } else {
            self.model.inputs[slot - sizes.len()].size
        }
    }

    fn bit(&mut self, slot: usize, at: usize) -> Bdd {
        if self.bits[slot].is_empty() {
            let input = slot.checked_sub(self.model.variables.sizes.len());
            self.bits[slot] = match input
                .map(|input| &self.levels.inputs[input])
                .or(self.levels.vars.get(slot))
            {
                Some(levels) => levels
                    .iter()
                    .map(|&level| self.dd.node(level, FALSE, TRUE))
                    .collect(),
                None => vec![FALSE; width(self.size(slot)) as usize],
            };
        }
        self.bits[slot][at]
    }

    fn assign(&mut self, var: usize, at: usize, new: Bdd, path: Bdd) {
        let old = self.bit(var, at);
        self.bits[var][at] = self.dd.ite(path, new, old);
    }

    /// The total's bits in two's complement, lowest first. They mean nothing off the path.
    fn add_up(&mut self, total: &Total, at_least: usize, path: Bdd) -> Vec<Bdd> {
        let terms = total.terms.iter().map(|term| 1 << term.1.len());
        let most = total.constant.abs() + terms.sum::<i64>();
        let width = at_least.max((i64::BITS + 1 - most.leading_zeros()) as usize);
        let mut sum: Vec<Bdd> = (0..width)
            .map(|at| (total.constant >> at & 1) as Bdd)
            .collect();
        for (sign, bits) in &total.terms {
            let mut carry = FALSE;
            for (at, digit) in sum.iter_mut().enumerate() {
                let bit = bits.get(at).map_or(FALSE, |&var| self.bit(var, 0));
                let bit = self.dd.and(bit, path);
                let agree = self.dd.same(*digit, bit);
                *digit = self.dd.same(agree, carry);
                // In a subtraction, the carry is a borrow.
                carry = match sign {
                    1 => self.dd.ite(agree, bit, carry),
                    _ => self.dd.ite(agree, carry, bit),
                };
            }
        }
        sum
    }

    /// Runs the code where `path` holds, and gives the part of that which does not return.
    fn code(&mut self, code: &[Instr], mut path: Bdd) -> Bdd {
        for instr in code {
            if path == FALSE || self.dd.meter.is_spent() {
                return FALSE;
            }
            self.dd.meter.used += 1;
            path = self.instr(instr, path);
        }
        path
    }

    fn instr(&mut self, instr: &Instr, path: Bdd) -> Bdd {
        match instr {
            Instr::Set(var, value) => {
                let width = width(self.size(*var));
                for at in 0..width {
                    self.assign(*var, at as usize, (value >> (width - 1 - at)) & 1, path);
                }
            }
            Instr::Copy { to, from } => {
                for at in 0..width(self.size(*to)) as usize {
                    let new = self.bit(*from, at);
                    self.assign(*to, at, new, path);
                }
            }
            Instr::Store(bits, total) => {
                for (&var, new) in bits.iter().zip(self.add_up(total, bits.len(), path)) {
                    self.assign(var, 0, new, path);
                }
            }
            Instr::First(branches) => return self.first(branches, path),
            Instr::Switch(var, cases, bodies) => {
                let mut paths = BTreeMap::new();
                self.split(*var, 0, 0, path, cases, &mut paths);
                let bodies = paths
                    .into_iter()
                    .map(|(body, own)| (&bodies[body][..], own));
                return self.each(bodies.collect(), path);
            }
            Instr::While(test, body) => {
                let (mut path, mut going) = (path, self.test(test, path));
                while going != FALSE {
                    path = self.each(vec![(body, going)], path);
                    going = self.dd.and(going, path);
                    going = self.test(test, going);
                }
                return path;
            }
            Instr::Call(proc) => {
                self.code(&self.model.procs[*proc], path);
                return self.dd.minus(path, self.excluded);
            }
            Instr::Return => return FALSE,
            Instr::Mark(mark) => self.mark(*mark, path),
            Instr::Clock(_) => unreachable!("a model that follows time gets zones"),
            Instr::Assume(test) => {
                let holds = self.test(test, path);
                let fails = self.dd.minus(path, holds);
                self.excluded = self.dd.or(self.excluded, fails);
                return holds;
            }
            Instr::AnySignal(signals) => {
                return self.among(
                    self.slot_of_input(SIGNAL),
                    std::slice::from_ref(signals),
                    path,
                );
            }
        }
        path
    }

    fn mark(&mut self, mark: Mark, path: Bdd) {
        if path != FALSE {
            let known = self.marks.entry(mark).or_insert(FALSE);
            *known = self.dd.or(*known, path);
        }
    }

    fn first(&mut self, branches: &[Branch], path: Bdd) -> Bdd {
        let mut open = path;
        let mut bodies = Vec::new();
        for branch in branches {
            let mut taken = self.test(&branch.test, open);
            if let Some((permit, mark)) = &branch.permit {
                let permitted = self.test(permit, taken);
                let refused = self.dd.minus(taken, permitted);
                self.mark(*mark, refused);
                taken = permitted;
            }
            if taken != FALSE {
                open = self.dd.minus(open, taken);
                bodies.push((&branch.body[..], taken));
            }
        }
        self.each(bodies, path)
    }

    /// Runs each body on its own part of `path`.
    fn each(&mut self, bodies: Vec<(&[Instr], Bdd)>, mut path: Bdd) -> Bdd {
        for (body, own) in bodies {
            let goes_on = self.code(body, own);
            if goes_on != own {
                let returned = self.dd.minus(own, goes_on);
                path = self.dd.minus(path, returned);
            }
        }
        path
    }

    /// Shares `path` out among the cases, given that the bits before `at` make the value `base`.
    fn split(
        &mut self,
        slot: usize,
        at: u32,
        base: u32,
        path: Bdd,
        cases: &[(Range<u32>, usize)],
        paths: &mut BTreeMap<usize, Bdd>,
    ) {
        if path == FALSE || cases.is_empty() {
            return;
        }
        let span = 1 << (width(self.size(slot)) - at);
        let (range, body) = &cases[0];
        if range.start <= base && base + span <= range.end {
            let known = paths.entry(*body).or_insert(FALSE);
            *known = self.dd.or(*known, path);
            return;
        }
        let middle = base + span / 2;
        let low_cases = &cases[..cases.partition_point(|case| case.0.start < middle)];
        let high_cases = &cases[cases.partition_point(|case| case.0.end <= middle)..];
        let bit = self.bit(slot, at as usize);
        if !low_cases.is_empty() {
            let low = self.dd.minus(path, bit);
            self.split(slot, at + 1, base, low, low_cases, paths);
        }
        if !high_cases.is_empty() {
            let high = self.dd.and(path, bit);
            self.split(slot, at + 1, middle, high, high_cases, paths);
        }
    }

    /// The part of `path` where the test holds.
    pub fn test(&mut self, test: &Test, path: Bdd) -> Bdd {
        self.dd.meter.used += 1;
        if path == FALSE || self.dd.meter.is_spent() {
            return FALSE;
        }
        match test {
            Test::Always(value) => {
                if *value {
                    path
                } else {
                    FALSE
                }
            }
            Test::Var(var, ranges) => self.among(*var, ranges, path),
            Test::Input(input, ranges) => self.among(self.slot_of_input(*input), ranges, path),
            Test::Negative(total) => {
                let bits = self.add_up(total, 1, path);
                self.dd.and(path, bits[bits.len() - 1])
            }
            Test::Not(inner) => {
                let holds = self.test(inner, path);
                self.dd.minus(path, holds)
            }
            Test::All(parts) => parts.iter().fold(path, |path, part| self.test(part, path)),
            Test::Any(parts) => parts.iter().fold(FALSE, |known, part| {
                let holds = self.test(part, path);
                self.dd.or(known, holds)
            }),
        }
    }

    fn among(&mut self, slot: usize, ranges: &[Range<u32>], path: Bdd) -> Bdd {
        let cases: Vec<_> = ranges.iter().map(|range| (range.clone(), 0)).collect();
        let mut paths = BTreeMap::new();
        self.split(slot, 0, 0, path, &cases, &mut paths);
        paths.get(&0).copied().unwrap_or(FALSE)
    }
}

//! A chart's vars and stopwatches as bits of a model, with their sums and comparisons.
//!
//! One that is only ever compared with literals is known by the band that it lies in: the run of
//! values that no comparison tells apart. So a reading of 32 bits costs what a flag does.

use super::{Instr, Mark, Test, Var, branch};
use petgraph::unionfind::UnionFind;
use statechart_chart::{
    Action, ActionKind, Assigned, Chart, Comparison, Guard, Interval, Relation, StateId, Sum,
    TransitionId, VarId,
};
use statechart_plan::Plan;
use std::cmp::Ordering;
use std::ops::RangeInclusive;

/// A sum of whole numbers, each given by its sign and its bits, lowest first.
#[derive(Clone, PartialEq)]
pub struct Total {
    pub terms: Vec<(i64, Vec<Var>)>,
    pub constant: i64,
}

impl Total {
    pub fn value(&self, values: &[u32]) -> i64 {
        let terms = self
            .terms
            .iter()
            .map(|(sign, bits)| sign * read(bits, values));
        self.constant + terms.sum::<i64>()
    }
}

fn read(bits: &[Var], values: &[u32]) -> i64 {
    bits.iter()
        .rfold(0, |higher, &bit| 2 * higher + i64::from(values[bit]))
}

pub fn write(bits: &[Var], number: i64, values: &mut [u32]) {
    for (at, &bit) in bits.iter().enumerate() {
        values[bit] = (number >> at & 1) as u32;
    }
}

/// A var or a stopwatch that a model follows.
#[derive(Clone, Default)]
pub struct Number {
    /// They count its band from zero.
    pub bits: Vec<Var>,
    pub last_band: i64,
    least: i128,
    /// Where each band but the first begins. `None` if each value is a band.
    cuts: Option<Vec<i128>>,
}

impl Number {
    /// The nearest, if the value is out of range.
    pub fn band_of(&self, value: i128) -> i64 {
        match &self.cuts {
            Some(cuts) => cuts.partition_point(|&cut| cut <= value) as i64,
            None => (value - self.least).clamp(0, self.last_band.into()) as i64,
        }
    }

    pub fn band_in(&self, values: &[u32]) -> i64 {
        read(&self.bits, values)
    }

    /// The least value in the band.
    pub fn start_of(&self, band: i64) -> i128 {
        match &self.cuts {
            Some(cuts) if band > 0 => cuts[band as usize - 1],
            _ => self.least + i128::from(band),
        }
    }

    /// How long a stopwatch stays in a band short of its last.
    pub fn length_of(&self, band: i64) -> u128 {
        (self.start_of(band + 1) - self.start_of(band)) as u128
    }

    /// For one that has a band for each value: that value, plus `constant`.
    pub(super) fn value_plus(&self, constant: i64) -> Total {
        self.plus(self.least as i64 + constant)
    }

    /// The values of the band, within the var's range.
    pub fn values_of(&self, band: i64, range: &Interval) -> Interval {
        self.start_of(band)..=if band < self.last_band {
            self.start_of(band + 1) - 1
        } else {
            *range.end()
        }
    }

    pub(super) fn has_bands_of(&self, other: &Self) -> bool {
        (self.least, self.last_band, &self.cuts) == (other.least, other.last_band, &other.cuts)
    }

    pub(super) fn is_exact(&self) -> bool {
        self.cuts.is_none()
    }

    fn plus(&self, constant: i64) -> Total {
        let terms = vec![(1, self.bits.clone())];
        Total { terms, constant }
    }

    pub(super) fn is_below(&self, band: i64) -> Test {
        Test::Negative(self.plus(-band))
    }

    pub(super) fn set(&self, band: i64) -> Instr {
        let total = Total {
            terms: Vec::new(),
            constant: band,
        };
        Instr::Store(self.bits.clone(), total)
    }

    pub(super) fn next_band(&self) -> Instr {
        Instr::Store(self.bits.clone(), self.plus(1))
    }
}

/// Indexed by var.
#[derive(Default)]
pub struct Numbers(pub Vec<Option<Number>>);

/// An action that assigns a var, and where it is written.
pub struct Assignment<'a> {
    pub var: VarId,
    pub value: &'a Assigned,
    pub action: &'a Action,
    pub state: StateId,
    pub transition: Option<TransitionId>,
}

impl Assignment<'_> {
    pub fn reads(&self) -> Vec<VarId> {
        match self.value {
            Assigned::Sum(sum) => sum.terms.iter().map(|&(_, var)| var).collect(),
            Assigned::Formula(formula) => formula.term.vars(),
        }
    }
}

pub fn assignments(chart: &Chart) -> Vec<Assignment<'_>> {
    let mut all = Vec::new();
    for state in chart.state_ids() {
        let own = chart[state].action_lists().map(|list| (list, None));
        let transitions = chart[state].transitions.iter();
        for (list, transition) in own.chain(transitions.map(|&id| (&chart[id].actions, Some(id)))) {
            for action in list {
                let &ActionKind::Assign(var, ref value) = &action.kind else {
                    continue;
                };
                all.push(Assignment {
                    var,
                    value,
                    action,
                    state,
                    transition,
                });
            }
        }
    }
    all
}

fn atoms(chart: &Chart) -> Vec<&Guard> {
    let mut atoms = chart.guard_atoms();
    for assertion in &chart.assertions {
        atoms.extend(assertion.condition.atoms());
    }
    atoms
}

/// The vars and stopwatches that an [atom](Guard::atoms) compares.
pub fn compared_in(atom: &Guard) -> Vec<VarId> {
    match atom {
        Guard::Compare(comparison) => difference(comparison)
            .terms
            .iter()
            .map(|term| term.1)
            .collect(),
        Guard::Elapsed(stopwatch, ..) => vec![*stopwatch],
        _ => Vec::new(),
    }
}

/// For each var, whether its value can come to a guard or an assertion.
pub fn deciding(chart: &Chart) -> Vec<bool> {
    let mut decides = vec![false; chart.vars.len()];
    let mut ahead: Vec<VarId> = atoms(chart).into_iter().flat_map(compared_in).collect();
    let assignments = assignments(chart);
    while let Some(var) = ahead.pop() {
        if !std::mem::replace(&mut decides[var.index()], true) {
            let own = assignments
                .iter()
                .filter(|assignment| assignment.var == var);
            ahead.extend(own.flat_map(Assignment::reads));
        }
    }
    decides
}

fn difference(comparison: &Comparison) -> Sum {
    let mut sum = comparison.left.clone();
    sum.terms.extend(
        comparison
            .right
            .terms
            .iter()
            .map(|&(sign, var)| (-sign, var)),
    );
    sum.constant -= comparison.right.constant;
    sum
}

/// The relation to `limit` that the one var of a difference has, if that has this relation to zero.
fn isolated(difference: &Sum, relation: Relation) -> Option<(VarId, Relation, i128)> {
    match difference.terms[..] {
        [(1, var)] => Some((var, relation, (-difference.constant).into())),
        [(_, var)] => Some((var, relation.mirrored(), difference.constant.into())),
        _ => None,
    }
}

/// Given a test for being less than any number, one for having the relation to `limit`.
fn related(relation: Relation, limit: i128, below: &mut dyn FnMut(i128) -> Test) -> Test {
    let test = match relation {
        Relation::Less | Relation::AtLeast => below(limit),
        Relation::AtMost | Relation::Greater => below(limit + 1),
        Relation::Equal | Relation::Unequal => {
            Test::All(vec![below(limit + 1), below(limit).negated()])
        }
    };
    if relation.holds(Ordering::Greater) {
        test.negated()
    } else {
        test
    }
}

/// Whether the var is given itself plus a number from Rust, and each value of a band can come to the same bands by that.
fn goes_by_bands(chart: &Chart, assignment: &Assignment, cuts: Option<&[i128]>) -> bool {
    let (Assigned::Formula(formula), Some(cuts), var) = (assignment.value, cuts, assignment.var)
    else {
        return false;
    };
    let range = chart[var].interval();
    let mut starts = Vec::from_iter(
        cuts.iter()
            .copied()
            .chain([*range.start()])
            .filter(|cut| range.contains(cut)),
    );
    starts.sort();
    starts.dedup();
    let bands_from = |value: i128| {
        let results = formula.term.interval(&|_| value..=value, &|at| {
            formula.operands[at].bounds.clone()
        });
        [results.start(), results.end()]
            .map(|result| starts.partition_point(|start| start <= result))
    };
    let ends = starts
        .iter()
        .skip(1)
        .map(|next| next - 1)
        .chain([*range.end()]);
    formula
        .linear(chart)
        .is_some_and(|linear| linear.sum.terms == [(1, var)])
        && starts
            .iter()
            .zip(ends)
            .all(|(&start, end)| bands_from(start) == bands_from(end))
}

impl Numbers {
    /// Also gives the bits that they need, in the order to add them, each with the region that it
    /// belongs beside. Those of vars that meet in a sum alternate, which keeps a diagram small.
    pub(super) fn new(
        chart: &Chart,
        plan: &Plan,
        is_followed: &[bool],
    ) -> (Self, Vec<(statechart_plan::RegisterId, VarId)>) {
        let mut cuts = vec![Some(Vec::new()); chart.vars.len()];
        let mut groups = UnionFind::new(chart.vars.len());
        let mut sums = Vec::new();
        for atom in atoms(chart) {
            let (var, relation, limit) = match atom {
                Guard::Elapsed(var, relation, time) => (*var, *relation, *time as i128),
                Guard::Compare(comparison) => {
                    match isolated(&difference(comparison), comparison.relation) {
                        Some(isolated) => isolated,
                        None => {
                            sums.push(compared_in(atom));
                            continue;
                        }
                    }
                }
                _ => continue,
            };
            related(relation, limit, &mut |cut| {
                cuts[var.index()].get_or_insert_default().push(cut);
                Test::Always(true)
            });
        }
        let mut homes: Vec<StateId> = chart.vars.iter().map(|var| var.state).collect();
        for assignment in assignments(chart).iter().rev() {
            homes[assignment.var.index()] = assignment.state;
            let reads = assignment.reads();
            if !reads.is_empty()
                && !goes_by_bands(chart, assignment, cuts[assignment.var.index()].as_deref())
            {
                sums.push([reads, vec![assignment.var]].concat());
            }
        }
        for sum in sums
            .iter()
            .filter(|sum| sum.iter().all(|var| is_followed[var.index()]))
        {
            for var in sum {
                cuts[var.index()] = None;
                groups.union(sum[0].index(), var.index());
            }
        }

        let (mut numbers, mut bits) = (Vec::new(), Vec::new());
        for (var, mut cuts) in chart.var_ids().zip(cuts) {
            let (least, most) = match chart[var].range() {
                Some(range) => ((*range.start()).into(), (*range.end()).into()),
                None => (0, statechart_plan::longest_time(chart) as i128),
            };
            if let Some(cuts) = &mut cuts {
                cuts.retain(|&cut| least < cut && cut <= most);
                cuts.sort();
                cuts.dedup();
            }
            let last_band = cuts
                .as_ref()
                .map_or((most - least) as i64, |cuts| cuts.len() as i64);
            numbers.push(is_followed[var.index()].then_some(Number {
                bits: Vec::new(),
                last_band,
                least,
                cuts,
            }));
            let group = groups.find(var.index());
            let region = plan.layout.place(homes[group]).region;
            for zeros in (last_band.leading_zeros()..i64::BITS).filter(|_| is_followed[var.index()])
            {
                bits.push((region, group, zeros, var));
            }
        }
        bits.sort();
        (
            Self(numbers),
            bits.iter().map(|bit| (bit.0, bit.3)).collect(),
        )
    }

    pub fn get(&self, var: VarId) -> Option<&Number> {
        self.0[var.index()].as_ref()
    }

    pub fn iter(&self) -> impl Iterator<Item = (VarId, &Number)> {
        let all = self.0.iter().enumerate();
        all.filter_map(|(at, number)| Some((VarId::new(at), number.as_ref()?)))
    }

    /// The sum less `amount`. `None`, here and below, if a var in it is not followed.
    pub(super) fn total(&self, sum: &Sum, amount: i64) -> Option<Total> {
        let (mut terms, mut constant) = (Vec::new(), sum.constant - amount);
        for &(sign, var) in &sum.terms {
            let number = self.get(var)?;
            terms.push((sign, number.bits.clone()));
            constant += sign * number.least as i64;
        }
        Some(Total { terms, constant })
    }

    pub(super) fn compare(&self, comparison: &Comparison) -> Option<Test> {
        let difference = difference(comparison);
        if let Some((var, relation, limit)) = isolated(&difference, comparison.relation) {
            return self.relate(var, relation, limit);
        }
        let total = self.total(&difference, 0)?;
        Some(related(comparison.relation, 0, &mut |limit| {
            let mut total = total.clone();
            total.constant -= limit as i64;
            Test::Negative(total)
        }))
    }

    pub(super) fn relate(&self, var: VarId, relation: Relation, limit: i128) -> Option<Test> {
        let number = self.get(var)?;
        Some(related(relation, limit, &mut |limit| {
            let band = number.band_of(limit);
            number.is_below(band + i64::from(number.start_of(band) < limit))
        }))
    }

    /// Gives the var the sum, brought within `range`. If that takes clamping, the mark is made.
    pub(super) fn assign(
        &self,
        chart: &Chart,
        var: VarId,
        sum: &Sum,
        range: RangeInclusive<i64>,
        mark: Option<Mark>,
    ) -> Option<Instr> {
        let number = self.get(var)?;
        let clamped = |value: i64| {
            mark.map(Instr::Mark)
                .into_iter()
                .chain([number.set(number.band_of(value.into()))])
                .collect()
        };
        let within = match sum.terms[..] {
            [] => number.set(number.band_of(sum.constant.into())),
            _ => Instr::Store(number.bits.clone(), self.total(sum, number.least as i64)?),
        };
        let (reach, mut branches) = (statechart_plan::range_of(chart, sum), Vec::new());
        if reach.start() < range.start() {
            let is_under = Test::Negative(self.total(sum, *range.start())?);
            branches.push(branch(is_under, clamped(*range.start())));
        }
        if reach.end() > range.end() {
            let is_over = Test::Negative(self.total(sum, range.end() + 1)?).negated();
            branches.push(branch(is_over, clamped(*range.end())));
        }
        branches.push(branch(Test::Always(true), vec![within]));
        Some(Instr::First(branches))
    }
}

//! Exact arithmetic in which some of the numbers come from Rust, and the bounds of its results.

use super::{Call, Chart, Relation, Sum, Value, VarId};
use std::ops::RangeInclusive;

pub type Interval = RangeInclusive<i128>;

/// The values of an integer of which nothing is known. Arithmetic stops at these ends.
pub const UNBOUNDED: Interval = i128::MIN..=i128::MAX;

/// `(hp - damage).max(0)`
#[derive(Clone)]
pub struct Formula {
    pub term: Term,
    /// In the order in which they are evaluated. Only the first can fail.
    pub operands: Vec<Operand>,
}

/// A number from Rust. A `bool` is 0 or 1.
#[derive(Clone)]
pub struct Operand {
    pub source: Source,
    /// What its type allows.
    pub bounds: Interval,
    /// The type that it must have, if it may not be just any integer.
    pub ty: Option<syn::Type>,
    /// A constant of Rust's, which rustc is to hold to the bounds.
    pub is_constant: bool,
}

#[derive(Clone)]
pub enum Source {
    Call(Call),
    Value(Value),
}

#[derive(Clone)]
pub enum Term {
    Sum(Sum),
    Operand(usize),
    Binary(Operator, Box<[Term; 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    /// These two are by a positive constant.
    Divide,
    Remainder,
    Min,
    Max,
    /// Gives a `bool`.
    Compare(Relation),
}

/// A term that is `sum + slack`, brought within `limits`, where Rust may choose any slack in the interval.
pub struct Linear {
    pub sum: Sum,
    pub slack: Interval,
    pub limits: Interval,
}

impl Operator {
    /// Exact if both sides are single values.
    pub fn apply(self, left: Interval, right: Interval) -> Interval {
        let ((a, b), (c, d)) = (left.into_inner(), right.into_inner());
        let corners = |operate: fn(i128, i128) -> i128| {
            let mut results = [operate(a, c), operate(a, d), operate(b, c), operate(b, d)];
            results.sort();
            results[0]..=results[3]
        };
        match self {
            Self::Add => corners(i128::saturating_add),
            Self::Subtract => corners(i128::saturating_sub),
            Self::Multiply => corners(i128::saturating_mul),
            Self::Divide => corners(i128::saturating_div),
            Self::Remainder if a / c == b / c => a % c..=b % c,
            Self::Remainder => a.clamp(1 - c, 0)..=b.clamp(0, c - 1),
            Self::Min => corners(i128::min),
            Self::Max => corners(i128::max),
            Self::Compare(relation) => match relation.settled(a.cmp(&d), b.cmp(&c)) {
                Some(holds) => holds.into()..=holds.into(),
                None => 0..=1,
            },
        }
    }
}

impl Term {
    pub fn binary(operator: Operator, left: Self, right: Self) -> Self {
        Self::Binary(operator, Box::new([left, right]))
    }

    /// Holds every value that it can have while its vars and operands keep to these intervals.
    pub fn interval(
        &self,
        var: &dyn Fn(VarId) -> Interval,
        operand: &dyn Fn(usize) -> Interval,
    ) -> Interval {
        match self {
            Self::Sum(sum) => {
                let constant = i128::from(sum.constant);
                sum.terms
                    .iter()
                    .fold(constant..=constant, |total, &(sign, id)| {
                        let operator = if sign > 0 {
                            Operator::Add
                        } else {
                            Operator::Subtract
                        };
                        operator.apply(total, var(id))
                    })
            }
            Self::Operand(at) => operand(*at),
            Self::Binary(operator, sides) => operator.apply(
                sides[0].interval(var, operand),
                sides[1].interval(var, operand),
            ),
        }
    }

    /// Once for each time that it is named.
    pub fn vars(&self) -> Vec<VarId> {
        match self {
            Self::Sum(sum) => sum.terms.iter().map(|&(_, var)| var).collect(),
            Self::Operand(_) => Vec::new(),
            Self::Binary(_, sides) => sides.iter().flat_map(Self::vars).collect(),
        }
    }

    pub fn constant(&self) -> Option<i128> {
        match self {
            Self::Sum(sum) if sum.terms.is_empty() => Some(sum.constant.into()),
            _ => None,
        }
    }
}

impl Formula {
    /// Holds every value that a term of this formula can have.
    pub fn bounds_of(&self, chart: &Chart, term: &Term) -> Interval {
        term.interval(&|var| chart[var].interval(), &|at| {
            self.operands[at].bounds.clone()
        })
    }

    pub fn bounds(&self, chart: &Chart) -> Interval {
        self.bounds_of(chart, &self.term)
    }

    pub fn value(&self, var: &dyn Fn(VarId) -> i128, operands: &[i128]) -> i128 {
        *self
            .term
            .interval(&|id| var(id)..=var(id), &|at| operands[at]..=operands[at])
            .start()
    }

    /// The operand, if the formula only puts one or more constant bounds on it.
    pub fn clamped_operand(&self) -> Option<&Operand> {
        let inner = std::iter::successors(Some(&self.term), |term| match term {
            Term::Binary(Operator::Min | Operator::Max, sides) => {
                sides[1].constant().map(|_| &sides[0])
            }
            _ => None,
        });
        match inner.skip(1).last()? {
            Term::Operand(at) => Some(&self.operands[*at]),
            _ => None,
        }
    }

    /// `None` if it is not a sum between constant limits.
    pub fn linear(&self, chart: &Chart) -> Option<Linear> {
        self.linear_term(chart, &self.term)
    }

    fn linear_term(&self, chart: &Chart, term: &Term) -> Option<Linear> {
        let unlimited = |sum, slack| Linear {
            sum,
            slack,
            limits: UNBOUNDED,
        };
        let (operator, [left, right]) = match term {
            Term::Sum(sum) => return Some(unlimited(sum.clone(), 0..=0)),
            Term::Binary(operator, sides) if !term.vars().is_empty() => (*operator, &**sides),
            _ => return Some(unlimited(Sum::default(), self.bounds_of(chart, term))),
        };
        let (own, other) = (
            self.linear_term(chart, left)?,
            self.linear_term(chart, right)?,
        );
        match (operator, right.constant()) {
            (Operator::Min | Operator::Max, Some(limit)) => Some(Linear {
                limits: operator.apply(own.limits, limit..=limit),
                ..own
            }),
            (Operator::Add | Operator::Subtract, _)
                if own.limits == UNBOUNDED && other.limits == UNBOUNDED =>
            {
                let sign = if operator == Operator::Add { 1 } else { -1 };
                Some(unlimited(
                    own.sum.plus(sign, other.sum),
                    operator.apply(own.slack, other.slack),
                ))
            }
            _ => None,
        }
    }

    /// A value for the next operand after the `earlier` ones, near zero, with which the result may be a wanted one.
    pub fn solve(
        &self,
        var: &dyn Fn(VarId) -> i128,
        earlier: &[i128],
        wanted: &Interval,
    ) -> Option<i128> {
        let may_do = |values: &Interval| {
            let operand = |at: usize| match earlier.get(at) {
                Some(&value) => value..=value,
                None if at == earlier.len() => values.clone(),
                None => self.operands[at].bounds.clone(),
            };
            let results = self.term.interval(&|id| var(id)..=var(id), &operand);
            results.start() <= wanted.end() && wanted.start() <= results.end()
        };
        let (least, most) = self
            .operands
            .get(earlier.len())?
            .bounds
            .clone()
            .into_inner();
        let (least, most) = (least.max(i64::MIN.into()), most.min(i64::MAX.into()));
        let mut ahead = vec![least..=most.min(-1), least.max(0)..=most];
        // Bisection, with a limit since an interval may promise what none of its values gives.
        for _ in 0..1_000 {
            let values = ahead.pop()?;
            let (first, last) = values.clone().into_inner();
            if values.is_empty() || !may_do(&values) {
                continue;
            } else if first == last {
                return Some(first);
            }
            let middle = (first + last).div_euclid(2);
            let mut halves = [middle + 1..=last, first..=middle];
            halves.rotate_left(usize::from(last < 0));
            ahead.extend(halves);
        }
        None
    }
}

impl Source {
    pub fn text(&self) -> &str {
        match self {
            Self::Call(call) => &call.text,
            Self::Value(value) => &value.text,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interval_holds_every_result_and_is_exact_for_single_values() {
        let intervals = || (-4..=4).flat_map(|least| (least..=4).map(move |most| least..=most));
        type Operation = fn(i128, i128) -> i128;
        let operators: [(Operator, Operation); 8] = [
            (Operator::Add, |a, b| a + b),
            (Operator::Subtract, |a, b| a - b),
            (Operator::Multiply, |a, b| a * b),
            (Operator::Divide, |a, b| a / b),
            (Operator::Remainder, |a, b| a % b),
            (Operator::Min, i128::min),
            (Operator::Max, i128::max),
            (Operator::Compare(Relation::AtMost), |a, b| (a <= b).into()),
        ];
        for (operator, operate) in operators {
            let divides = matches!(operator, Operator::Divide | Operator::Remainder);
            let rights = || {
                intervals()
                    .filter(|right| !divides || right.start() == right.end() && *right.start() > 0)
            };
            for (left, right) in
                intervals().flat_map(|left| rights().map(move |right| (left.clone(), right)))
            {
                let results = operator.apply(left.clone(), right.clone());
                for (a, b) in left
                    .clone()
                    .flat_map(|a| right.clone().map(move |b| (a, b)))
                {
                    assert!(results.contains(&operate(a, b)), "{a} {operator:?} {b}");
                    assert_eq!(operator.apply(a..=a, b..=b), operate(a, b)..=operate(a, b));
                }
            }
        }
    }
}

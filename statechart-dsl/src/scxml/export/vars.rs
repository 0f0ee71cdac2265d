//! Writes vars, stopwatches and the results that choices match as ECMAScript data.

use super::ids::RESERVED;
use super::writer::Writer;
use statechart_chart::{
    Action, ActionKind, Assigned, Chart, Comparison, Formula, Operator, Relation, Source, StateId,
    Sum, Term, Transition, VarId,
};
use std::collections::HashSet;

/// For each var its own name, which the calls that take it use, unless something else has that.
pub fn data_ids(chart: &Chart, state_ids: &[String], functions: &[String]) -> Vec<String> {
    let reserved = RESERVED.split(' ').chain(["matches"]).map(str::to_owned);
    let mut taken: HashSet<_> = reserved.chain([state_ids, functions].concat()).collect();
    let names = chart.vars.iter().map(|var| &*var.name.text);
    let ids = names.chain(["result"]).map(|name| {
        let mut id = name.to_owned();
        while !taken.insert(id.clone()) {
            id.push('_');
        }
        id
    });
    ids.collect()
}

impl Writer<'_> {
    /// Holds the result of the latest `match`.
    fn result(&self) -> &str {
        &self.data_ids[self.chart.vars.len()]
    }

    pub(super) fn data_model(&mut self) {
        let has_result = self
            .chart
            .states
            .iter()
            .any(|state| state.subject.is_some());
        let ids = &self.data_ids[..self.chart.vars.len() + usize::from(has_result)];
        if !ids.is_empty() {
            self.element("datamodel", &[], |this| {
                ids.iter()
                    .for_each(|id| this.element("data", &[("id", id)], |_| {}));
            });
        }
    }

    pub(super) fn make_vars(&mut self, state: StateId) {
        let (chart, state) = (self.chart, &self.chart[state]);
        if state.vars.is_empty() && state.subject.is_none() {
            return;
        }
        self.element("onentry", &[], |this| {
            for &var in &state.vars {
                let first = chart[var]
                    .range()
                    .map_or("Date.now()".to_owned(), |_| chart[var].initial.to_string());
                this.store(&this.data_ids[var.index()], &first);
            }
            if let Some(Action {
                kind: ActionKind::Call(call),
                ..
            }) = state.subject.as_deref()
            {
                let result = this.result().to_owned();
                this.store(&result, &this.call(call));
            }
        });
    }

    pub(super) fn assign(&mut self, var: VarId, assigned: &Assigned) {
        let value = match assigned {
            Assigned::Sum(sum) => self.sum(sum),
            Assigned::Formula(formula) => self.term(formula, &formula.term),
        };
        let Some((min, max)) = self.chart[var].range().map(|range| range.into_inner()) else {
            return self.store(&self.data_ids[var.index()], "Date.now()");
        };
        self.store(
            &self.data_ids[var.index()],
            &format!("Math.max({min}, Math.min({max}, {value}))"),
        );
    }

    fn term(&self, formula: &Formula, term: &Term) -> String {
        let (operator, [left, right]) = match term {
            Term::Sum(sum) => return self.sum(sum),
            Term::Operand(at) => {
                return match &formula.operands[*at].source {
                    Source::Call(call) => self.call(call),
                    Source::Value(value) => value.text.clone(),
                };
            }
            Term::Binary(operator, sides) => {
                (*operator, [0, 1].map(|at| self.term(formula, &sides[at])))
            }
        };
        match operator {
            Operator::Min => format!("Math.min({left}, {right})"),
            Operator::Max => format!("Math.max({left}, {right})"),
            Operator::Add => format!("{left} + ({right})"),
            Operator::Subtract => format!("{left} - ({right})"),
            Operator::Multiply => format!("({left}) * ({right})"),
            Operator::Divide => format!("Math.trunc(({left}) / {right})"),
            Operator::Remainder => format!("({left}) % {right}"),
            Operator::Compare(relation) => format!("({left}) {} ({right})", relation.operator()),
        }
    }

    fn store(&mut self, location: &str, value: &str) {
        self.element("assign", &[("location", location), ("expr", value)], |_| {});
    }

    pub(super) fn comparison(
        &self,
        Comparison {
            left,
            relation,
            right,
        }: &Comparison,
    ) -> String {
        format!(
            "{} {} {}",
            self.sum(left),
            relation.operator(),
            self.sum(right)
        )
    }

    pub(super) fn elapsed(&self, stopwatch: VarId, relation: Relation, time: u128) -> String {
        let per_second = self.chart.clock.map_or(1e9, f64::from);
        let (since, millis) = (
            &self.data_ids[stopwatch.index()],
            time as f64 * 1e3 / per_second,
        );
        format!("Date.now() - {since} {} {millis}", relation.operator())
    }

    /// The test of an arm's pattern. The last arm needs none.
    pub(super) fn arm_test(&self, arm: &Transition) -> Option<String> {
        let pattern = arm
            .arm
            .as_deref()
            .filter(|pattern| !pattern.is_irrefutable)?;
        let last = &self.chart[*self.chart[arm.source].transitions.last()?];
        (last.span != arm.span).then(|| format!("matches({}, {:?})", self.result(), pattern.text))
    }

    fn sum(&self, sum: &Sum) -> String {
        let vars = sum
            .terms
            .iter()
            .map(|&(sign, var)| (sign, self.data_ids[var.index()].clone()));
        let constant = (sum.constant != 0 || sum.terms.is_empty())
            .then(|| (sum.constant, sum.constant.abs().to_string()));
        let parts = vars
            .chain(constant)
            .map(|(sign, text)| format!(" {} {text}", if sign < 0 { '-' } else { '+' }));
        parts
            .collect::<String>()
            .trim_start_matches([' ', '+'])
            .to_owned()
    }
}

//! The chart's vars and stopwatches: reading, comparing and assigning them.

use crate::api::Api;
use crate::names::Scope;
use crate::output::{integer, number};
use crate::storage::packing::{Home, Packing};
use crate::tree::test::Test;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use statechart_chart::{Chart, Comparison, Relation, Sum, VarId, VarKind};
use statechart_plan::{Cond, Plan, range_of};

/// The var, if the sum is nothing more.
fn lone(sum: &Sum) -> Option<VarId> {
    match sum.terms[..] {
        [(1, var)] if sum.constant == 0 => Some(var),
        _ => None,
    }
}

/// Adds up terms, each of which is taken away if its sign is negative.
pub fn signed(terms: impl Iterator<Item = (i64, TokenStream)>) -> TokenStream {
    let signed = terms
        .enumerate()
        .map(|(at, (sign, term))| match (at, sign) {
            (_, ..0) => quote!(- #term),
            (0, _) => term,
            _ => quote!(+ #term),
        });
    signed.collect()
}

/// Reads, compares and assigns the chart's vars and stopwatches.
pub struct Vars<'a> {
    pub(super) chart: &'a Chart,
    pub(super) plan: &'a Plan,
    pub(super) scope: &'a Scope,
    pub(super) api: &'a Api<'a>,
    pub(super) packing: &'a Packing,
}

impl Vars<'_> {
    pub fn stopwatches(&self) -> impl Iterator<Item = VarId> + Clone {
        self.chart
            .var_ids()
            .filter(|&var| self.chart[var].kind == VarKind::Stopwatch)
    }

    /// `u8`, `bool` and so on, by its last name.
    pub fn primitive_of(&self, var: VarId) -> Ident {
        let path = self.chart[var].ty.to_token_stream().into_iter().last();
        format_ident!("{}", path.map(|name| name.to_string()).unwrap_or_default())
    }

    pub fn number_type(&self, var: VarId) -> &TokenStream {
        self.scope.imported([&self.primitive_of(var).to_string()])[0]
    }

    /// One of a var's values, in its type.
    pub fn number_literal(&self, var: VarId, value: i64) -> TokenStream {
        match self.chart[var].kind {
            VarKind::Bool => (value != 0).into_token_stream(),
            VarKind::Integer { .. } => integer(value),
            VarKind::Stopwatch => self.api.clock.amount(0),
        }
    }

    pub fn read_number(&self, var: VarId, core: &TokenStream) -> TokenStream {
        let stored = &self.packing.numbers[var.index()];
        if let Some(at) = self
            .stopwatches()
            .position(|other| other == var)
            .map(number)
        {
            return quote!(#core.stopwatches[#at]);
        }
        let (name, ty, private) = (&stored.name, self.number_type(var), &self.scope.private);
        match stored.home {
            Home::Nowhere => {
                let only = self.number_literal(var, self.chart[var].initial);
                quote!(#private::typed::<#ty>(#only))
            }
            _ => quote!(#core.vars.#name()),
        }
    }

    /// `value` is within its range.
    pub fn write_number(&self, var: VarId, value: &TokenStream, core: &TokenStream) -> TokenStream {
        let stored = &self.packing.numbers[var.index()];
        let (setter, place) = (
            format_ident!("set_{}", stored.name),
            self.read_number(var, core),
        );
        match stored.home {
            _ if self.chart[var].kind == VarKind::Stopwatch => quote!(#place = #value;),
            Home::Nowhere => TokenStream::new(),
            _ => quote!(#core.vars.#setter(#value);),
        }
    }

    /// As an `i64`, in which no sum overflows.
    fn wide_sum(&self, sum: &Sum, core: &TokenStream) -> TokenStream {
        let private = &self.scope.private;
        let terms = sum.terms.iter().map(|&(sign, var)| {
            let value = self.read_number(var, core);
            (sign, quote!(#private::wide(#value)))
        });
        let constant = (sum.constant != 0 || sum.terms.is_empty()).then(|| {
            (
                sum.constant.signum(),
                number(sum.constant.unsigned_abs()).into_token_stream(),
            )
        });
        signed(terms.chain(constant))
    }

    /// Whether a `bool` var has this value.
    fn flag(&self, var: VarId, value: bool, core: &TokenStream) -> Test {
        Test::Is(self.read_number(var, core), value)
    }

    pub fn comparison(
        &self,
        Comparison {
            left,
            relation,
            right,
        }: &Comparison,
        core: &TokenStream,
    ) -> Test {
        let sides = [(left, *relation, right), (right, relation.mirrored(), left)];
        let simple = sides.into_iter().find_map(|(own, relation, other)| {
            Some((
                lone(own)?,
                relation,
                other.terms.is_empty().then_some(other.constant)?,
            ))
        });
        // The plan has settled any comparison with a number outside the var's range.
        let (left, relation, right) = match simple {
            Some((var, relation, number)) if self.chart[var].kind == VarKind::Bool => {
                return self.flag(var, relation.holds(1.cmp(&number)), core);
            }
            Some((var, relation, number)) => {
                // Nothing is beyond the end of the range, and rustc warns of a test beyond the type's.
                let range = self.chart[var].range().unwrap_or(0..=0);
                let relation = match relation {
                    Relation::AtMost if number == *range.start() => Relation::Equal,
                    Relation::AtLeast if number == *range.end() => Relation::Equal,
                    Relation::Greater if number == *range.start() => Relation::Unequal,
                    Relation::Less if number == *range.end() => Relation::Unequal,
                    other => other,
                };
                (self.read_number(var, core), relation, integer(number))
            }
            None => (
                self.wide_sum(left, core),
                *relation,
                self.wide_sum(right, core),
            ),
        };
        Test::Compare(left, relation, right)
    }

    /// For `+= 1` and `-= 1`: the test that there is room, and a step in place. Unlike a clamp,
    /// the test folds into a guard that has already made it.
    pub fn step_by_one(
        &self,
        var: VarId,
        sum: &Sum,
        core: &TokenStream,
    ) -> Option<(Test, TokenStream)> {
        let VarKind::Integer { min, max } = self.chart[var].kind else {
            return None;
        };
        let (end, verb) = match sum.constant {
            _ if sum.terms != [(1, var)] || min == max => return None,
            1 => (max, "increment"),
            -1 => (min, "decrement"),
            _ => return None,
        };
        let (value, end) = (self.read_number(var, core), integer(end));
        let step = format_ident!("{verb}_{}", self.packing.numbers[var.index()].name);
        Some((
            Test::Compare(value, Relation::Unequal, end),
            quote!(#core.vars.#step();),
        ))
    }

    pub fn assign_sum(&self, var: VarId, sum: &Sum, core: &TokenStream) -> TokenStream {
        let (range, private) = (
            self.chart[var].range().unwrap_or(0..=0),
            &self.scope.private,
        );
        let (least, greatest, possible) = (*range.start(), *range.end(), range_of(self.chart, sum));
        let is_within = least <= *possible.start() && *possible.end() <= greatest;
        let value = match (&sum.terms[..], lone(sum)) {
            ([], _) => self.number_literal(var, sum.constant.clamp(least, greatest)),
            (&[(sign, other)], _) if self.chart[var].kind == VarKind::Bool => {
                self.flag(other, sign > 0, core).into_token_stream()
            }
            (_, Some(other)) if is_within && self.primitive_of(other) == self.primitive_of(var) => {
                self.read_number(other, core)
            }
            _ => {
                let (sum, least, greatest) =
                    (self.wide_sum(sum, core), integer(least), integer(greatest));
                quote!(#private::clamped(#sum, #least, #greatest))
            }
        };
        self.write_number(var, &value, core)
    }

    /// The stopwatches that ever count, each with when it does.
    pub fn counting_stopwatches(&self) -> impl Iterator<Item = (VarId, Cond)> {
        let all = self
            .stopwatches()
            .map(|stopwatch| (stopwatch, self.plan.layout.counts(self.chart, stopwatch)));
        all.filter(|(_, counts)| !counts.is_always(false))
    }
}

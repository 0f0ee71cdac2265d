//! The user's expressions without braces, and the chart's own arithmetic around them.

use crate::output::{integer, number};
use crate::storage::vars::signed;
use crate::user::expressions::{UserCode, after};
use crate::user::site::{Access, Site};
use proc_macro2::{Delimiter, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use statechart_chart::{
    Formula, Mentions, Operand, Operator, Piece, Source, StateId, Sum, Term, UNBOUNDED, VarId,
    Variable,
};
use statechart_syntax::trees;

/// Whether the pieces begin with a field, a method or an index.
fn begin_with_postfix(pieces: &[Piece]) -> bool {
    match pieces.first() {
        Some(Piece::Rust(rust)) => match rust.clone().into_iter().next() {
            Some(proc_macro2::TokenTree::Group(group)) => group.delimiter() == Delimiter::Bracket,
            first => trees::is_mark(first.as_ref(), '.'),
        },
        Some(Piece::Group(delimiter, ..)) => *delimiter == Delimiter::Bracket,
        _ => false,
    }
}

impl UserCode<'_> {
    /// The data that it mentions must be bound already.
    pub(super) fn expression(&self, pieces: &[Piece], access: Access, site: &Site) -> TokenStream {
        let mut captures = TokenStream::new();
        let rust = self.pieces(pieces, access, site, &mut captures);
        after(&captures, rust)
    }

    fn pieces(
        &self,
        pieces: &[Piece],
        access: Access,
        site: &Site,
        captures: &mut TokenStream,
    ) -> TokenStream {
        let one = |(at, piece): (usize, &Piece)| match piece {
            Piece::Rust(rust) => rust.clone(),
            Piece::Group(delimiter, span, inside) => trees::group(
                *delimiter,
                *span,
                self.pieces(inside, access, site, captures),
            )
            .into_token_stream(),
            Piece::Variable(variable, name, _) => {
                let place = self.place(*variable, name, site);
                // These two could be changed here, were they not put behind a `&`.
                let is_open = matches!(variable, Variable::Datum(datum) if datum.state == StateId::ROOT)
                    || *variable == Variable::Context;
                match (begin_with_postfix(&pieces[at + 1..]), variable) {
                    (true, _) if is_open && access == Access::Reads => quote!((*&#place)),
                    (true, Variable::Context) => quote!((#place)),
                    _ => place,
                }
            }
            Piece::Captured(Variable::Binding | Variable::Local | Variable::HookParam(_), _) => {
                TokenStream::new()
            }
            Piece::Captured(variable, name) => {
                let (local, place) = (name.ident(), self.place(*variable, name, site));
                let borrow =
                    matches!(variable, Variable::Datum(_) | Variable::Context).then(|| quote!(&));
                captures.extend(
                    (local != place.to_string()).then(|| quote!(let #local = #borrow #place;)),
                );
                TokenStream::new()
            }
            Piece::Call(call) => {
                let (before, call) = self.bound_call(call, site);
                if before.is_empty() {
                    call
                } else {
                    self.as_operand(after(&before, call))
                }
            }
            Piece::Block(block) => self.as_operand(self.value_block(block, access, None, site)),
        };
        pieces.iter().enumerate().map(one).collect()
    }

    /// A block that begins a statement would end it.
    pub(super) fn as_operand(&self, block: TokenStream) -> TokenStream {
        let private = &self.scope.private;
        quote!(#private::typed(#block))
    }

    /// The data that it mentions must be bound already.
    pub fn source(
        &self,
        source: &Source,
        ty: Option<&syn::Type>,
        access: Access,
        site: &Site,
    ) -> TokenStream {
        match source {
            Source::Call(call) => {
                let (before, call) = self.bound_call(call, site);
                after(&before, call)
            }
            Source::Value(value) => self.value(value, ty, access, site),
        }
    }

    /// An operand of an assignment to `var`, as Rust gives it.
    pub fn operand(&self, operand: &Operand, var: VarId, site: &Site) -> TokenStream {
        let mut before = self.data_for(&operand.source.mentions(), Access::Lends, site);
        let value = self.source(&operand.source, operand.ty.as_ref(), Access::Lends, site);
        if let (true, Source::Value(constant)) = (operand.is_constant, &operand.source) {
            let (private, [least, most]) = (
                &self.scope.private,
                [operand.bounds.start(), operand.bounds.end()].map(|&end| integer(end as i64)),
            );
            let message = format!(
                "`{}` is outside `{least}..={most}`, the range of `{}`",
                constant.text, self.chart[var].label
            )
            .replace("- ", "-");
            let span = value
                .clone()
                .into_iter()
                .next()
                .map_or(self.chart.name.token, |first| first.span());
            let check = quote_spanned!(span=> ::core::assert!(::core::matches!((#value) as #private::Exact, #least..=#most), "{}", #message));
            // An item is checked by `cargo check` too, but cannot name a generic parameter.
            let check = if self.chart.generics.params.is_empty() {
                quote!(const _: () = #check;)
            } else {
                quote!(const { #check };)
            };
            before.extend(self.output.written_at(constant.span, check));
        }
        after(&before, value)
    }

    /// The data that it mentions must be bound already.
    pub(super) fn comparison(&self, formula: &Formula, site: &Site) -> TokenStream {
        let private = &self.scope.private;
        let operand = |operand: &Operand| {
            let value = self.source(&operand.source, operand.ty.as_ref(), Access::Reads, site);
            quote!(#private::exact(#value))
        };
        self.term(
            formula,
            &formula.term,
            &Vec::from_iter(formula.operands.iter().map(operand)),
            site,
        )
    }

    /// `operands` are exact already.
    pub fn term(
        &self,
        formula: &Formula,
        term: &Term,
        operands: &[TokenStream],
        site: &Site,
    ) -> TokenStream {
        let (operator, sides) = match term {
            Term::Sum(sum) => return self.exact_sum(sum, site),
            Term::Operand(at) => return operands[*at].clone(),
            Term::Binary(operator, sides) => (*operator, sides),
        };
        if let (Operator::Min, [Term::Binary(Operator::Max, inner), most]) = (operator, &**sides)
            && inner[1]
                .constant()
                .zip(most.constant())
                .is_some_and(|(least, most)| least <= most)
        {
            let parts =
                [&inner[0], &inner[1], most].map(|part| self.term(formula, part, operands, site));
            return quote!(::core::cmp::Ord::clamp(#(#parts),*));
        }
        let [left, right] = [0, 1].map(|at| self.term(formula, &sides[at], operands, site));
        let (bounds, private) = (formula.bounds_of(self.chart, term), &self.scope.private);
        let may_overflow = bounds.start() == UNBOUNDED.start() || bounds.end() == UNBOUNDED.end();
        let sign = match operator {
            Operator::Min => return quote!(::core::cmp::min(#left, #right)),
            Operator::Max => return quote!(::core::cmp::max(#left, #right)),
            Operator::Add if may_overflow => {
                return quote!(#private::Exact::saturating_add(#left, #right));
            }
            Operator::Subtract if may_overflow => {
                return quote!(#private::Exact::saturating_sub(#left, #right));
            }
            Operator::Multiply if may_overflow => {
                return quote!(#private::Exact::saturating_mul(#left, #right));
            }
            Operator::Add => "+",
            Operator::Subtract => "-",
            Operator::Multiply => "*",
            Operator::Divide => "/",
            Operator::Remainder => "%",
            Operator::Compare(relation) => relation.operator(),
        };
        let side = |at: usize, rust: TokenStream| match &sides[at] {
            _ if matches!(operator, Operator::Compare(_)) || !is_infix(&sides[at]) => rust,
            _ => quote!((#rust)),
        };
        let (left, sign, right) = (
            side(0, left),
            sign.parse::<TokenStream>().expect("it is an operator"),
            side(1, right),
        );
        quote!(#left #sign #right)
    }

    fn exact_sum(&self, sum: &Sum, site: &Site) -> TokenStream {
        let private = &self.scope.private;
        let vars = sum.terms.iter().map(|&(sign, var)| {
            let value = self.storage.vars.read_number(var, &site.core);
            (sign, quote!(#private::exact(#value)))
        });
        let constant = (sum.constant != 0 || sum.terms.is_empty()).then(|| {
            (
                sum.constant,
                number(sum.constant.unsigned_abs()).into_token_stream(),
            )
        });
        signed(vars.chain(constant))
    }
}

pub fn is_infix(term: &Term) -> bool {
    match term {
        Term::Sum(sum) => sum.terms.len() + usize::from(sum.constant != 0) > 1,
        Term::Operand(_) => false,
        Term::Binary(operator, _) => !matches!(operator, Operator::Min | Operator::Max),
    }
}

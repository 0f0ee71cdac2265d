//! Spells a large chart's rows as the numbers that the runtime's `Table` reads.

use crate::names::Names;
use crate::{Writer, number};
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use rustc_hash::FxHashMap;
use statechart_plan::{Motion, Row};

#[derive(Default)]
pub struct Rows {
    /// The fields of each, from its lowest bits.
    rows: Vec<[usize; 4]>,
    /// How many rows there are at the end of each state's.
    ends: Vec<usize>,
    /// Each pair of a test and a work, and where it is in that list.
    pieces: Vec<[usize; 2]>,
    piece_places: FxHashMap<[usize; 2], usize>,
}

impl Rows {
    pub fn add(&mut self, row: &Row, pieces: [usize; 2], names: &Names) {
        let (target, entered) = match row.motion {
            Motion::Go {
                target, entered, ..
            } => (names[target].place, entered),
            Motion::Stay | Motion::InWork => (0, 0),
        };
        let pieces = *self.piece_places.entry(pieces).or_insert_with(|| {
            self.pieces.push(pieces);
            self.pieces.len() - 1
        });
        self.rows.push([pieces, entered, target, row.event.index()]);
    }

    pub fn end_state(&mut self) {
        self.ends.push(self.rows.len());
    }

    fn bits_of(&self, field: usize) -> u32 {
        let most = self.rows.iter().map(|row| row[field]).max().unwrap_or(0);
        usize::BITS - most.leading_zeros()
    }
}

impl Writer<'_> {
    pub(super) fn static_of_rows(&self, name: &Ident, rows: &Rows) -> TokenStream {
        let count_at = rows.bits_of(0);
        let target_at = count_at + rows.bits_of(1);
        let event_at = target_at + rows.bits_of(2);
        let is_narrow = event_at + rows.bits_of(3) <= u32::BITS;
        let [ty] = self.scope.imported([if is_narrow { "u32" } else { "u64" }]);
        let words = rows.rows.iter().map(|row| {
            let [pieces, count, target, event] = *row;
            self.table_number(
                pieces as u64
                    | (count as u64) << count_at
                    | (target as u64) << target_at
                    | (event as u64) << event_at,
            )
        });
        let pieces = rows.pieces.iter().map(|pair| {
            let [test, work] = pair.map(number);
            quote!([#test, #work])
        });
        let (private, shifts, ends) = (
            &self.scope.private,
            [count_at, target_at, event_at].map(number),
            rows.ends.iter().copied().map(number),
        );
        quote! {
            static #name: #private::Table<#ty> = #private::Table {
                rows: &[#(#words),*],
                shifts: [#(#shifts),*],
                firsts: &[0 #(, #ends)*],
                pieces: &[#(#pieces),*],
            };
        }
    }
}

//! Spells a large chart's rows as the numbers that the runtime's `Table` reads.

use crate::chart::{Chart, StateId};
use crate::number;
use crate::plan::{Motion, Row};
use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};
use std::collections::HashMap;

pub struct Rows {
    /// Each state's place among the ids.
    places: HashMap<StateId, usize>,
    rows: Vec<Literal>,
    firsts: Vec<usize>,
    /// Each pair of a test and a work, and where it is in that list.
    pieces: Vec<[usize; 2]>,
    piece_places: HashMap<[usize; 2], usize>,
}

impl Rows {
    pub fn new(chart: &Chart) -> Self {
        Self {
            places: chart.named_states().zip(0..).collect(),
            rows: Vec::new(),
            firsts: vec![0],
            pieces: Vec::new(),
            piece_places: HashMap::new(),
        }
    }

    pub fn add(&mut self, row: &Row, pieces: [usize; 2]) {
        let (target, entered) = match row.motion {
            Motion::Go {
                target, entered, ..
            } => (self.places[&target], entered),
            Motion::Stay | Motion::InWork => (0, 0),
        };
        let pieces = *self.piece_places.entry(pieces).or_insert_with(|| {
            self.pieces.push(pieces);
            self.pieces.len() - 1
        });
        let (event, high, low) = (row.event.index(), pieces >> 16, pieces & 0xFFFF);
        let text = format!("0x{event:04X}_{target:04X}_{entered:02X}{high:02X}_{low:04X}");
        self.rows.push(text.parse().expect("it is a number"));
    }

    pub fn end_state(&mut self) {
        self.firsts.push(self.rows.len());
    }
}

/// The fields of the `Table`.
impl ToTokens for Rows {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let (rows, firsts) = (&self.rows, self.firsts.iter().copied().map(number));
        let pieces = self.pieces.iter().map(|pair| {
            let [test, work] = pair.map(number);
            quote!([#test, #work])
        });
        tokens
            .extend(quote!(rows: &[#(#rows),*], firsts: &[#(#firsts),*], pieces: &[#(#pieces),*]));
    }
}

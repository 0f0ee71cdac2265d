//! Takes a macro's input, and gives the items that rust-analyzer needs beside the machines.
//!
//! rust-analyzer learns what a token means from the tokens of the expansion that have its span.
//! rustc never sees these items.

mod items;
mod mentions;
mod outline;

pub use mentions::mentions;
pub use outline::outline;

use proc_macro2::{Ident, Span};

fn at(name: &Ident, place: Span) -> Ident {
    let mut name = name.clone();
    name.set_span(place);
    name
}

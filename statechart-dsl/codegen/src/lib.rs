//! Takes a chart and its plan, and gives the Rust.
//!
//! Public types stand in the user's module. The machine wraps a private core, whose methods are the
//! plan's procedures. Every `impl` stands in one anonymous constant, where short names can be
//! imported without touching the user's scope.
//!
//! The work is split among parts, each a struct that borrows the parts it uses. `assemble` lists them
//! in order, and none uses a later one.
//!
//! A part of `statechart-dsl`, and not API: it changes in any release.

#![doc(hidden)]

mod api;
mod assemble;
mod core_value;
mod dispatch;
mod docs;
pub mod editor;
pub mod file;
mod lints;
mod methods;
mod names;
mod objections;
mod output;
mod snapshot;
mod storage;
mod trace;
mod tree;
mod types;
mod user;

pub use names::collisions;
pub use objections::objections;
#[cfg(feature = "serde")]
pub use snapshot::contents as saved;

use assemble::{Request, assemble};
use output::Output;
use proc_macro2::TokenStream;
use quote::quote;
use statechart_chart::Chart;
use statechart_plan::Plan;
use trace::versions::each_version;

/// Where the code goes.
pub enum Target {
    /// A macro's expansion, which names the runtime by this path. rustc lints only the user's
    /// tokens there, so the work of tidying the rest is saved.
    Macro { runtime: TokenStream },
    /// Text, by way of [`file::text`].
    File,
}

/// `dot` is the chart as Graphviz text.
pub fn generate(chart: &Chart, plan: &Plan, dot: &str, target: &Target) -> TokenStream {
    let runtime = &match target {
        Target::Macro { runtime } => runtime.clone(),
        // Without a leading `::`, so that a crate which renames the runtime can import it as this.
        Target::File => quote!(statechart_runtime),
    };
    let output = &Output {
        is_file: matches!(target, Target::File),
    };
    each_version(chart, |attributes, is_traced| {
        assemble(&Request {
            chart,
            plan,
            dot,
            runtime,
            output,
            attributes: &attributes,
            is_traced,
        })
    })
}

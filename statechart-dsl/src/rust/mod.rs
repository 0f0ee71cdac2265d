//! Takes a chart and its plan, and gives the Rust. Each file writes one kind of item.
//!
//! Public types stand in the user's module. The machine wraps a private core, whose methods are the
//! plan's procedures. Every `impl` stands in one anonymous constant, where short names can be
//! imported without touching the user's scope.

mod attributes;
mod calls;
mod cells;
mod docs;
mod driver;
mod events;
mod generics;
mod handing;
mod machine;
mod matching;
mod names;
mod patterns;
mod procs;
mod queries;
mod schema;
mod scope;
mod snapshot;
mod statements;
mod states;
mod traits;
mod values;
mod vars;

pub use names::collisions;

use crate::chart::Chart;
use crate::plan::Plan;
use proc_macro2::{Literal, TokenStream};
use quote::quote;

/// `runtime` is the path of the runtime crate, and `dot` the chart as Graphviz text.
pub fn generate(chart: &Chart, plan: &Plan, runtime: &TokenStream, dot: &str) -> TokenStream {
    let names = names::Names::new(chart);
    let mut scope = scope::Scope::new(chart, &names, runtime);
    let writer = Writer {
        chart,
        plan,
        runtime,
        attributes: attributes::Sorted::new(&chart.attributes),
        vars: vars::Vars::new(chart, plan, &names, &mut scope),
        cells: cells::names(chart, plan, &names),
        procs: procs::names(plan),
        run: driver::RunShape::new(chart, plan),
        names,
        scope,
    };
    writer.everything(dot)
}

struct Writer<'a> {
    chart: &'a Chart,
    plan: &'a Plan,
    runtime: &'a TokenStream,
    names: names::Names,
    scope: scope::Scope,
    /// The machine's.
    attributes: attributes::Sorted,
    vars: vars::Vars,
    cells: Vec<cells::CellNames>,
    procs: Vec<proc_macro2::Ident>,
    run: driver::RunShape,
}

impl Writer<'_> {
    fn everything(&self, dot: &str) -> TokenStream {
        let hidden = &self.names.hidden;
        let storage = [self.var_types(), self.cell_types(), self.kept_type()];
        let types = [
            self.machine_types(),
            self.state_types(),
            self.event_types(),
            self.data_types(),
            self.traits(),
        ];
        let imports = [self.scope.imports(), self.var_aliases(), self.run_alias()];
        let impls = [
            self.machine_impls(dot),
            self.state_impls(),
            self.event_impls(),
            self.core_impl(),
            self.snapshot_impls(),
        ];

        let cfg = self.attributes.cfg();
        // Users choose the names and may leave any part of the API unused.
        let leeway = quote! {
            #[allow(dead_code, non_camel_case_types, non_snake_case, private_interfaces)]
            #[allow(clippy::enum_variant_names, clippy::large_enum_variant, clippy::struct_excessive_bools, clippy::struct_field_names, clippy::upper_case_acronyms)]
        };
        let types = types.iter().flatten();
        quote! {
            #(#cfg #leeway #types)*

            #cfg
            #leeway
            #[doc(hidden)]
            mod #hidden {
                #(#storage)*
            }

            #cfg
            #[allow(bindings_with_variant_name, dead_code, deprecated, irrefutable_let_patterns, non_snake_case, private_interfaces, unreachable_code, unreachable_patterns)]
            #[allow(unused_assignments, unused_braces, unused_imports, unused_mut, unused_parens, unused_variables)]

            const _: () = {
                #(#imports)*
                #(#impls)*
            };
        }
    }
}

fn number(value: usize) -> Literal {
    Literal::usize_unsuffixed(value)
}

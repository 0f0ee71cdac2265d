//! Takes a chart and its plan, and gives the Rust.
//!
//! Public types stand in the user's module. The machine wraps a private core, whose methods are the
//! plan's procedures. Every `impl` stands in one anonymous constant, where short names can be
//! imported without touching the user's scope.
//!
//! Each folder imports only those before it: `names`, `user`, `storage`, `dispatch`, `types`,
//! `trace`, `methods`, `snapshot`.
//!
//! A part of `statechart-dsl`, and not API: it changes in any release.

#![doc(hidden)]

mod dispatch;
mod docs;
pub mod file;
mod lints;
mod methods;
mod names;
mod objections;
#[cfg(feature = "serde")]
mod snapshot;
#[cfg(not(feature = "serde"))]
#[path = "snapshot/absent.rs"]
mod snapshot;
mod storage;
mod trace;
mod types;
mod user;

pub use names::collisions;
pub use objections::objections;

use names::{Names, Scope};
use proc_macro2::{Literal, TokenStream};
use quote::quote;
use rustc_hash::FxHashSet;
use statechart_chart::{Chart, FunctionId, StateId};
use statechart_plan::{Label, Plan, ProcId};
use std::cell::RefCell;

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
    trace::each_version(chart, |attributes, trace| {
        version(chart, plan, dot, target, attributes, trace)
    })
}

fn version(
    chart: &Chart,
    plan: &Plan,
    dot: &str,
    target: &Target,
    attributes: user::attributes::Sorted,
    trace: Option<trace::Names>,
) -> TokenStream {
    let runtime = match target {
        Target::Macro { runtime } => runtime.clone(),
        // Without a leading `::`, so that a crate which renames the runtime can import it as this.
        Target::File => quote!(statechart_runtime),
    };
    let names = Names::new(chart);
    let mut scope = Scope::new(chart, &names, &runtime);
    let writer = Writer {
        chart,
        plan,
        dot,
        is_file: matches!(target, Target::File),
        runtime: &runtime,
        attributes,
        trace,
        vars: storage::layout::Vars::new(chart, plan, &names, &mut scope),
        cells: storage::data::names(chart, plan, &names),
        methods: RefCell::new(dispatch::procedures::Methods::new()),
        run: storage::call_state::RunShape::new(chart, plan),
        borrows_payload_mutably: user::patterns::any_borrows_mutably(chart),
        used: RefCell::default(),
        names,
        scope,
    };
    writer.everything()
}

struct Writer<'a> {
    chart: &'a Chart,
    plan: &'a Plan,
    dot: &'a str,
    is_file: bool,
    runtime: &'a TokenStream,
    names: Names,
    scope: Scope,
    /// The machine's.
    attributes: user::attributes::Sorted,
    /// `None` unless it is traced.
    trace: Option<trace::Names>,
    vars: storage::layout::Vars,
    cells: Vec<storage::data::CellNames>,
    methods: RefCell<dispatch::procedures::Methods>,
    run: storage::call_state::RunShape,
    /// Whether some pattern has a `ref mut`.
    borrows_payload_mutably: bool,
    used: RefCell<Used>,
}

/// What the code written so far refers to. Anything else would be dead code.
#[derive(Default)]
struct Used {
    procs: FxHashSet<ProcId>,
    functions: FxHashSet<FunctionId>,
    /// The values given to variables, each with the index of its enum.
    values: FxHashSet<(usize, Label)>,
    holders: FxHashSet<StateId>,
    keeps_events: bool,
    looks_up: bool,
}

impl Writer<'_> {
    fn everything(&self) -> TokenStream {
        let uses = docs::Uses::of(self.chart);
        let (data_types, data_impls) = self.data_types();
        let types = [
            self.machine_types(),
            self.state_types(&uses),
            self.event_types(&uses),
            data_types,
            self.traits(&uses),
        ];
        // Callers come before what they call, so that it is known whether anything does.
        let impls = [
            self.machine_impl(),
            self.standard_traits(),
            self.common_traits(),
            self.state_impls(),
            self.event_impls(),
            self.core_impl(),
            data_impls,
            self.snapshot_impls(),
            self.traced_impl(),
            self.mentions(),
        ];
        let run = self.run_alias(&impls);
        let timers = self.packed_timer_types();
        let stacks = self.stack_functions(&impls);
        let body = quote!(#run #timers #(#impls)* #stacks);
        let mut mentioned = FxHashSet::default();
        if self.is_file {
            names::unqualified(body.clone(), &mut mentioned);
        }
        let is_used = |name: &str| !self.is_file || mentioned.contains(name);
        let enums = self.var_imports(&is_used);
        let (prelude, storage) = (self.scope.prelude(&is_used), self.storage_module(&is_used));

        let (everywhere, types) = (self.attributes.for_every_item(), types.iter().flatten());
        let allow = self.allow_in_impls();
        quote! {
            #(#everywhere #types)*
            #everywhere #storage
            #everywhere #allow const _: () = { #enums #prelude #body };
        }
    }
}

impl Writer<'_> {
    /// One of thousands. Only in a file does anyone read it, and to space its digits is slow.
    fn table_number(&self, value: u64) -> Literal {
        if self.is_file {
            number(value)
        } else {
            Literal::u64_unsuffixed(value)
        }
    }
}

/// With an underscore between each three digits, if it is long.
fn number<N: TryInto<u128>>(value: N) -> Literal {
    let value = value.try_into().unwrap_or(u128::MAX);
    if value < 100_000 {
        return Literal::u128_unsuffixed(value);
    }
    let digits = value.to_string();
    let groups: Vec<_> = digits
        .as_bytes()
        .rchunks(3)
        .rev()
        .map(String::from_utf8_lossy)
        .collect();
    groups.join("_").parse().expect("digits are a literal")
}

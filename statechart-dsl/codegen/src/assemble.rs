//! Makes the generator's parts for one machine, and puts what they write together.

use crate::api::Api;
use crate::api::attributes::Attributes;
use crate::api::generics::applied;
use crate::core_value::CoreValue;
use crate::dispatch::arguments::Arguments;
use crate::dispatch::arms::Arms;
use crate::dispatch::bodies::Bodies;
use crate::dispatch::callees::Callees;
use crate::dispatch::conditions::Conditions;
use crate::dispatch::procedures::{Procedures, payload_mutability};
use crate::dispatch::settling::Drivers;
use crate::dispatch::shortcuts::Shortcuts;
use crate::dispatch::steps::Steps;
use crate::docs::Docs;
use crate::lints;
use crate::methods::calls::RunMethods;
use crate::methods::common_traits::CommonTraits;
use crate::methods::constants;
use crate::methods::constructors::Constructors;
use crate::methods::mentions::MentionImpl;
use crate::methods::queries::Queries;
use crate::methods::standard_traits::StandardTraits;
use crate::names::{Names, Scope, unqualified};
use crate::output::Output;
use crate::snapshot::Snapshots;
use crate::storage::Storage;
use crate::storage::packing::Packing;
use crate::trace::tracer::Tracer;
use crate::types::data::DataTypes;
use crate::types::events::EventTypes;
use crate::types::machine::MachineTypes;
use crate::types::states::StateTypes;
use crate::types::storage::StorageModule;
use crate::types::traits::Traits;
use crate::user::expressions::UserCode;
use crate::user::patterns::Patterns;
use proc_macro2::TokenStream;
use quote::quote;
use rustc_hash::FxHashSet;
use statechart_chart::Chart;
use statechart_plan::Plan;

/// A machine, and how it is to be written.
pub struct Request<'a> {
    pub chart: &'a Chart,
    pub plan: &'a Plan,
    pub dot: &'a str,
    pub runtime: &'a TokenStream,
    pub output: &'a Output,
    pub attributes: &'a Attributes,
    pub is_traced: bool,
}

// With a line for each part, this is the table of what each may use.
#[rustfmt::skip]
pub fn assemble(request: &Request) -> TokenStream {
    let &Request { chart, plan, dot, runtime, output, attributes, is_traced } = request;
    let names = &Names::new(chart);
    let mut scope = Scope::new(chart, names, runtime);
    let packing = &Packing::new(chart, plan, names, &mut scope);
    let scope = &scope;
    let api = &Api::new(chart, names, scope, output);
    let storage = &Storage::new(chart, plan, names, scope, output, api, packing);
    let docs = &Docs::new(chart, output);
    let user = &UserCode::new(chart, plan, names, scope, output, api, storage);
    let patterns = &Patterns { chart, scope, output, api };
    let tracer = &Tracer::new(chart, plan, names, scope, storage, user, is_traced);
    let core_value = &CoreValue { chart, plan, names, scope, api, storage, tracer };

    let conditions = &Conditions { scope, api, storage, user, tracer };
    let arms = &Arms { chart, plan, scope, api, patterns, tracer, conditions };
    let arguments = &Arguments { chart, plan, names, scope, storage, user };
    let callees = &Callees::new(chart, plan, scope, storage, arguments);
    let steps = &Steps { chart, scope };
    let bodies = &Bodies { chart, plan, scope, output, api, storage, user, patterns, tracer, conditions, arms, arguments, callees, steps };
    let shortcuts = &Shortcuts { chart, plan, scope, output, api, storage, tracer, callees, steps };
    let drivers = &Drivers { chart, plan, scope, api, storage, user, tracer, conditions, callees, shortcuts };
    let payload_mutability = payload_mutability(chart);
    let procedures = &Procedures { chart, plan, names, scope, output, api, storage, user, callees, steps, bodies, drivers, payload_mutability };

    let snapshots = &Snapshots { chart, plan, names, scope, attributes, api, storage, user, core_value };
    let storage_module = &StorageModule { chart, plan, dot, names, scope, attributes, packing, storage };
    let machine_types = &MachineTypes { chart, plan, names, scope, attributes, api, storage, docs, tracer, core_value };
    let state_types = &StateTypes { chart, names, scope, docs };
    let event_types = &EventTypes { chart, names, scope, output, api, docs };
    let data_types = &DataTypes { chart, names, output, attributes, storage, snapshots };
    let traits = &Traits { chart, names, scope, output, api, docs };

    let constructors = &Constructors { chart, plan, names, scope, output, api, storage, user, tracer, core_value, callees, bodies };
    let calls = &RunMethods { chart, plan, scope, api, storage, user, tracer, callees, bodies };
    let queries = &Queries { chart, plan, names, scope, api, storage, conditions, arms, drivers };
    let standard_traits = &StandardTraits { chart, plan, names, scope, attributes, storage, machine_types };
    let common_traits = &CommonTraits { chart, plan, names, scope, output, api, storage, user, conditions, drivers };
    let mentions = &MentionImpl { chart, plan, names, scope, api, packing, storage, user, callees };

    let (data_structs, data_impls) = data_types.data_types();
    let types = [
        machine_types.machine_types(),
        state_types.state_types(),
        event_types.event_types(),
        data_structs,
        traits.traits(),
    ];
    // Callers come before what they call, so that it is known whether anything does.
    let methods = [constants::associated(chart, api), constructors.constructors(), calls.calls(), queries.queries()];
    let impls = [
        drivers.child_checks(false),
        machine_impl(chart, names, scope, &methods),
        standard_traits.standard_traits(),
        common_traits.common_traits(),
        state_types.state_impls(),
        event_types.event_impls(),
        procedures.core_impl(),
        data_impls,
        snapshots.snapshot_impls(),
        tracer.traced_impl(),
        mentions.mentions(),
    ];
    together(request, scope, storage, storage_module, &types.concat(), &impls)
}

fn machine_impl(
    chart: &Chart,
    names: &Names,
    scope: &Scope,
    methods: &[TokenStream],
) -> TokenStream {
    let (parameters, _, where_clause) = chart.generics.split_for_impl();
    let machine = applied(&names.machine, &chart.generics);
    let (hidden, [text]) = (&names.hidden, scope.imported(["str"]));
    // rustdoc would show the whole of a literal.
    quote! {
        impl #parameters #machine #where_clause {
            #(#methods)*

            /// The chart, as Graphviz text.
            pub const DOT: &'static #text = #hidden::DOT;
        }
    }
}

/// Adds the imports and helpers that the `impls` use. In a macro's expansion rustc reports no unused import.
fn together(
    request: &Request,
    scope: &Scope,
    storage: &Storage,
    module: &StorageModule,
    types: &[TokenStream],
    impls: &[TokenStream],
) -> TokenStream {
    let Request {
        chart,
        output,
        attributes,
        ..
    } = request;
    let run = storage.run.run_alias(impls);
    let timers = storage.timers.packed_timer_types();
    let stacks = storage.registers.stack_functions(impls);
    let body = quote!(#run #timers #(#impls)* #stacks);
    let mut mentioned = FxHashSet::default();
    if output.is_file {
        unqualified(body.clone(), &mut mentioned);
    }
    let is_used = |name: &str| !output.is_file || mentioned.contains(name);
    let enums = storage.registers.register_imports(&is_used);
    let (prelude, module) = (scope.prelude(&is_used), module.storage_module(&is_used));

    let everywhere = attributes.for_every_item();
    let (on_item, on_impls) = (lints::on_item(), lints::on_impls(chart, output));
    quote! {
        #(#everywhere #on_item #types)*
        #everywhere #on_item #module
        #everywhere #on_impls const _: () = { #enums #prelude #body };
    }
}

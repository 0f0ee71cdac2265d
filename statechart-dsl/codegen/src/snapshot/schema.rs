//! Describes a chart to the runtime's snapshot code, as tables.

use crate::output::{integer, number};
use crate::snapshot::Snapshots;
use crate::snapshot::contents::{payload_names, payload_types};
use proc_macro2::TokenStream;
use quote::quote;
use statechart_chart::{Kind, StateId, Var, VarKind, joined};
use statechart_plan::{Lifespan, RegisterId, Role, fresh_targets, saved_timers};

impl Snapshots<'_> {
    pub(super) fn saved_registers(&self) -> Vec<RegisterId> {
        self.plan
            .layout
            .register_ids()
            .filter(|&var| self.plan.layout[var].lifespan() == Lifespan::Machine)
            .collect()
    }

    /// `snapshot` is the path of the runtime's module.
    pub(super) fn schema(&self, snapshot: &TokenStream) -> TokenStream {
        let (chart, layout) = (self.chart, &self.plan.layout);
        let index = |state: StateId| number(state.index());
        let states = chart.state_ids().map(|state| {
            let kind = match chart[state].kind {
                Kind::Plain => quote!(Plain),
                Kind::Parallel => quote!(Parallel),
                Kind::Stack => quote!(Stack),
                Kind::Final => quote!(Final),
                Kind::Choice => quote!(Choice),
                Kind::History { .. } => quote!(History),
            };
            let (path, parent, last) = (chart.path(state), index(chart[state].parent.unwrap_or(state)), index(chart[state].last_descendant));
            let has_data = !chart[state].data.is_empty();
            let initial = fresh_targets(chart, state).into_iter().map(index);
            quote!(#snapshot::State { path: #path, kind: #snapshot::Kind::#kind, parent: #parent, last_descendant: #last, has_data: #has_data, initial: &[#(#initial),*] })
        });
        let vars = self.saved_registers().into_iter().map(|var| {
            let (role, owners) = match layout[var].role {
                Role::Region(state) => (quote!(Region), vec![state.index()]),
                Role::Top(stack) => (quote!(Top), vec![stack.index()]),
                Role::Beneath(stack, depth) => (quote!(Beneath), vec![stack.index(), depth]),
                Role::LastChild(history) => (quote!(LastChild), vec![history.index()]),
                Role::Recorded(history) => (quote!(Recorded), vec![history.index()]),
                Role::Remembered(history, region) => {
                    let Role::Region(root) = layout[region].role else {
                        unreachable!("only regions are remembered")
                    };
                    (quote!(Remembered), vec![history.index(), root.index()])
                }
                Role::Finished(state) => (quote!(Finished), vec![state.index()]),
                Role::Running(slot) => (quote!(Running), vec![slot.index()]),
                Role::From
                | Role::To
                | Role::Origin(_)
                | Role::Pick(_)
                | Role::Stopped(_)
                | Role::Judged(_)
                | Role::Failed(_)
                | Role::Waited(_)
                | Role::Attempted(_)
                | Role::Acted(_)
                | Role::Claimed(_)
                | Role::ClaimedInside(_)
                | Role::PickedFrom(_)
                | Role::PickedTo(_) => unreachable!("no other variable outlives a call"),
            };
            let owners = owners.into_iter().map(number);
            let states = layout[var]
                .labels
                .iter()
                .map(|label| index(label.state().unwrap_or(StateId::ROOT)));
            quote!(#snapshot::Var(#snapshot::Role::#role(#(#owners),*), &[#(#states),*]))
        });
        let timers = saved_timers(chart);
        let timers = timers
            .iter()
            .map(|timer| self.described_timer(timer, snapshot));
        let payloads = chart
            .deferrable()
            .into_iter()
            .map(|event| payload_types(&chart[event]));
        let payload_names = chart
            .deferrable()
            .into_iter()
            .map(|event| payload_names(&chart[event]));
        let fields = self.described_fields(snapshot);
        let deferrable = self
            .chart
            .deferrable()
            .into_iter()
            .map(|event| &chart[event].label);
        let owned = chart.vars.iter().map(|var| self.owned(var, snapshot));
        let (machine, clock) = (
            &chart.name.text,
            self.scope.optional(chart.clock.map(number)),
        );
        let former = self.former(snapshot);
        quote! {
            #snapshot::Schema {
                machine: #machine,
                clock: #clock,
                states: &[#(#states),*],
                vars: &[#(#vars),*],
                timers: &[#(#timers),*],
                deferrable: &[#(#deferrable),*],
                payloads: &[#(#payloads),*],
                payload_names: &[#(#payload_names),*],
                fields: &[#(#fields),*],
                owned: &[#(#owned),*],
                former: #former,
            }
        }
    }

    fn owned(&self, var: &Var, snapshot: &TokenStream) -> TokenStream {
        let (state, path, initial) = (
            number(var.state.index()),
            joined(&self.chart.path(var.state), &var.name.text),
            integer(var.initial),
        );
        let kind = match var.kind {
            VarKind::Bool => quote!(Flag),
            VarKind::Integer { min, max } => {
                let (min, max) = (integer(min), integer(max));
                quote!(Number(#min, #max))
            }
            VarKind::Stopwatch => quote!(Stopwatch),
        };
        quote!(#snapshot::Owned { state: #state, path: #path, kind: #snapshot::OwnedKind::#kind, initial: #initial })
    }

    fn former(&self, snapshot: &TokenStream) -> TokenStream {
        let (former, deferrable) = (&self.chart.former, self.chart.deferrable());
        let entry = |name: &String, at: usize| {
            let at = number(at);
            quote!((#name, #at))
        };
        let states = former
            .states
            .iter()
            .map(|(path, state)| entry(path, state.index()));
        let owned = former
            .vars
            .iter()
            .map(|(path, var)| entry(path, var.index()));
        let events = former.events.iter().filter_map(|(name, event)| {
            Some(entry(
                name,
                deferrable.iter().position(|other| other == event)?,
            ))
        });
        let (machine, forgotten) = (&former.machine, &former.forgotten);
        quote! {
            #snapshot::Former {
                machine: &[#(#machine),*],
                states: &[#(#states),*],
                deferrable: &[#(#events),*],
                owned: &[#(#owned),*],
                forgotten: &[#(#forgotten),*],
            }
        }
    }
}

/// How a snapshot's code names the runtime's module, serde, and the schema.
pub struct Paths {
    pub snapshot: TokenStream,
    pub serde: TokenStream,
    pub schema: TokenStream,
}

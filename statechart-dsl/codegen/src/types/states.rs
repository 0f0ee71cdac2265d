//! The nested state enums, and the flat state id.

use crate::api::attributes::Attributes;
use crate::docs::{Docs, code, doc, docs};
use crate::names::{Names, Scope, shown_children};
use crate::output::{is_large, number};
use proc_macro2::TokenStream;
use quote::quote;
use statechart_chart::{Chart, Kind, StateId};

/// Writes the state enums and their `impl`s.
pub struct StateTypes<'a> {
    pub chart: &'a Chart,
    pub names: &'a Names,
    pub scope: &'a Scope,
    pub docs: &'a Docs<'a>,
}

impl StateTypes<'_> {
    pub fn state_types(&self) -> Vec<TokenStream> {
        let (chart, visibility, state_id) =
            (self.chart, &self.chart.visibility, &self.names.state_id);
        let variants = chart.named_states().map(|state| {
            let about = self.docs.docs_with_uses(
                &chart[state].docs,
                &self.docs.uses.states[state.index()],
                &self.about_state(state),
            );
            let id = &self.names[state].id;
            quote!(#about #id)
        });
        let about = doc(&format!(
            "Names one state of {}, at any depth.",
            code(&chart.name.text)
        ));
        let debug = self.ids_derive_debug().then(|| quote!(Debug,));
        let ids = quote! {
            #about
            #[derive(#debug Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
            #visibility enum #state_id { #(#variants,)* }
        };
        [ids]
            .into_iter()
            .chain(chart.state_ids().filter_map(|state| self.shape(state)))
            .collect()
    }

    fn about_state(&self, state: StateId) -> String {
        let label = &self.chart[state].label;
        // A large chart does not pay to repeat a variant's name.
        if is_large(self.chart) && self.names[state].member == label {
            return "A state.".to_owned();
        }
        format!("The state {}.", code(label))
    }

    /// A state's derives and `repr` go to its data if it has any, or else to its own type.
    fn shape(&self, state: StateId) -> Option<TokenStream> {
        let (chart, visibility) = (self.chart, &self.chart.visibility);
        let name = self.names[state].shape.as_ref()?;
        let is_parallel = chart[state].kind == Kind::Parallel;
        let members = shown_children(chart, state).filter_map(|child| {
            let (docs, member) = (
                docs(&chart[child].docs, &self.about_state(child)),
                &self.names[child].member,
            );
            let has_type = self.names[child].shape.is_some() || !chart[child].data.is_empty();
            let attributes = Attributes::new(&chart[child].attributes)
                .others(&|name| name != "serde" && !(name == "repr" && has_type));
            match &self.names[child].shape {
                Some(shape) if is_parallel => Some(quote!(#docs #attributes pub #member: #shape)),
                Some(shape) => Some(quote!(#docs #attributes #member(#shape))),
                None => (!is_parallel).then(|| quote!(#docs #attributes #member)),
            }
        });
        let members: Vec<TokenStream> = members.collect();
        let takes_derives = state != StateId::ROOT && chart[state].data.is_empty();
        let own = Attributes::new(&chart[state].attributes);
        let repr = own.others(&|name| name == "repr" && takes_derives);
        let always: &[&str] = if self.shape_derives_debug(state) {
            &["Debug", "Clone", "Copy", "PartialEq", "Eq", "Hash"]
        } else {
            &["Clone", "Copy", "PartialEq", "Eq", "Hash"]
        };
        let derive = own.derive(always, &|name| takes_derives && name != "Debug");
        let label = code(&chart[state].label);
        let about = match chart[state].kind {
            Kind::Parallel => doc(&format!("Where each region of {label} is.")),
            Kind::Stack => doc(&format!("The top layer of {label}.")),
            _ => doc(&format!("Where {label} is.")),
        };
        let item = match (members.is_empty(), is_parallel) {
            (true, _) => quote!(struct #name;),
            (false, true) => quote!(struct #name { #(#members,)* }),
            (false, false) => quote!(enum #name { #(#members,)* }),
        };
        Some(quote!(#about #derive #repr #visibility #item))
    }

    pub fn state_impls(&self) -> TokenStream {
        let (chart, private, state_id) = (self.chart, &self.scope.private, &self.names.state_id);
        let (ids, labels): (Vec<_>, Vec<_>) = chart
            .named_states()
            .map(|state| (&self.names[state].id, &chart[state].label))
            .unzip();
        let parent_of = |state: StateId| chart[state].parent.unwrap_or(StateId::ROOT);
        let parents = if is_large(chart) && !ids.is_empty() {
            let places = chart
                .named_states()
                .map(|state| number(self.names[parent_of(state)].place));
            quote!(places [#(#places),*])
        } else {
            let inner = || {
                chart
                    .named_states()
                    .filter(|&state| parent_of(state) != StateId::ROOT)
            };
            let children = inner().map(|state| &self.names[state].id);
            let parents = inner().map(|state| &self.names[parent_of(state)].id);
            quote!(parents [#(#children in #parents),*])
        };
        let (what, count, debugs) = (&chart.name.text, number(ids.len()), self.underived_debugs());
        quote!(#private::state_ids!(#state_id of #what; #count [#(#ids = #labels),*] #parents); #debugs)
    }
}

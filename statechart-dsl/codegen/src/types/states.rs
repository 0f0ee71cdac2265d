//! The nested state enums, and the flat state id.

use crate::docs::{Uses, code, doc, docs};
use crate::lints::{self, allow};
use crate::names::shown_children;
use crate::user::attributes::Sorted;
use crate::{Writer, number};
use proc_macro2::TokenStream;
use quote::quote;
use statechart_chart::{Kind, StateId};
use statechart_plan::is_large;

impl Writer<'_> {
    pub fn state_types(&self, uses: &Uses) -> Vec<TokenStream> {
        let (chart, visibility, state_id) =
            (self.chart, &self.chart.visibility, &self.names.state_id);
        let variants = chart.named_states().map(|state| {
            let about = self.docs_with_uses(
                &chart[state].docs,
                &uses.states[state.index()],
                &self.about_state(state),
            );
            let id = &self.names[state].id;
            quote!(#about #id)
        });
        let about = doc(&format!(
            "Names one state of {}, at any depth.",
            code(&chart.name.text)
        ));
        let allow = allow(lints::of_variants(
            state_id,
            &Vec::from_iter(
                chart
                    .named_states()
                    .map(|state| self.names[state].id.clone()),
            ),
        ));
        let debug = self.ids_derive_debug().then(|| quote!(Debug,));
        let ids = quote! {
            #about
            #allow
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
            let attributes = Sorted::new(&chart[child].attributes)
                .others(&|name| name != "serde" && !(name == "repr" && has_type));
            match &self.names[child].shape {
                Some(shape) if is_parallel => Some(quote!(#docs #attributes pub #member: #shape)),
                Some(shape) => Some(quote!(#docs #attributes #member(#shape))),
                None => (!is_parallel).then(|| quote!(#docs #attributes #member)),
            }
        });
        let members: Vec<TokenStream> = members.collect();
        let takes_derives = state != StateId::ROOT && chart[state].data.is_empty();
        let own = Sorted::new(&chart[state].attributes);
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
        let names = shown_children(chart, state)
            .filter(|&child| !is_parallel || self.names[child].shape.is_some())
            .map(|child| &self.names[child].member);
        let allow = allow(if is_parallel {
            lints::of_fields(name, names.map(|name| (name.clone(), false)).collect())
        } else {
            lints::of_variants(name, &Vec::from_iter(names.cloned()))
        });
        Some(quote!(#about #allow #derive #repr #visibility #item))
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
                    .filter(|&it| parent_of(it) != StateId::ROOT)
            };
            let children = inner().map(|state| &self.names[state].id);
            let parents = inner().map(|state| &self.names[parent_of(state)].id);
            quote!(parents [#(#children in #parents),*])
        };
        let (what, count, debugs) = (&chart.name.text, number(ids.len()), self.underived_debugs());
        quote!(#private::state_ids!(#state_id of #what; #count [#(#ids = #labels),*] #parents); #debugs)
    }

    /// `Id::Walking`
    pub fn state_id(&self, state: StateId) -> TokenStream {
        let (ty, id) = (&self.scope.state_id, &self.names[state].id);
        quote!(#ty::#id)
    }

    /// `Some(Id::Walking)`, or `None` for none and for the root.
    pub fn optional_state_id(&self, state: Option<StateId>) -> TokenStream {
        let id = state
            .filter(|&state| state != StateId::ROOT)
            .map(|state| self.state_id(state));
        self.scope.optional(id)
    }
}

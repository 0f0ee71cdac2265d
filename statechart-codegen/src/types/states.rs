//! The nested state enums, and the flat state id.

use super::debug::derives_debug;
use crate::chart::{Kind, StateId};
use crate::docs::{Uses, code, doc, docs};
use crate::lints::{self, allow};
use crate::names::shown_children;
use crate::user::attributes::Sorted;
use crate::{Writer, number};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

impl Writer<'_> {
    pub fn state_types(&self, uses: &Uses) -> Vec<TokenStream> {
        let (chart, visibility, state_id) =
            (self.chart, &self.chart.visibility, &self.names.state_id);
        let variants = chart.named_states().map(|state| {
            let about =
                self.docs_with_uses(&chart[state].docs, &uses.states[state.index()], || {
                    self.about_state(state)
                });
            let id = &self.names[state].id;
            quote!(#about #id)
        });
        let about = doc(&format!(
            "Names one state of {}, at any depth.",
            code(&chart.name.text)
        ));
        let allow = allow(lints::of_variants(
            state_id,
            chart.named_states().map(|state| &self.names[state].id),
        ));
        let debug = derives_debug(chart.named_states().count()).then(|| quote!(Debug,));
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
        format!("The state {}.", code(&self.chart[state].label))
    }

    /// A state's derives and `repr` go to its data if it has any, or else to its own type.
    fn shape(&self, state: StateId) -> Option<TokenStream> {
        let (chart, visibility) = (self.chart, &self.chart.visibility);
        let name = self.names[state].shape.as_ref()?;
        let is_parallel = chart[state].kind == Kind::Parallel;
        let members = shown_children(chart, state).filter_map(|child| {
            let (docs, member) = (
                docs(&chart[child].docs, || self.about_state(child)),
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
        let has_table = !derives_debug(self.bare_variants(state).len());
        let always =
            &["Debug", "Clone", "Copy", "PartialEq", "Eq", "Hash"][usize::from(has_table)..];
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
            lints::of_fields(name, names.map(|name| (name.clone(), false)))
        } else {
            lints::of_variants(name, names)
        });
        Some(quote!(#about #allow #derive #repr #visibility #item))
    }

    /// The variants of the state's enum, if it has one and none of them has a field.
    fn bare_variants(&self, state: StateId) -> Vec<&Ident> {
        let children = shown_children(self.chart, state).map(|child| &self.names[child]);
        let variants = children.map(|child| child.shape.is_none().then_some(&child.member));
        let is_enum = self.chart[state].kind != Kind::Parallel;
        variants
            .collect::<Option<_>>()
            .filter(|_| is_enum)
            .unwrap_or_default()
    }

    pub fn state_impls(&self) -> TokenStream {
        let (chart, private, state_id) = (self.chart, &self.scope.private, &self.names.state_id);
        let members = chart.named_states().map(|state| {
            let (id, label) = (&self.names[state].id, &chart[state].label);
            let parent = chart[state]
                .parent
                .filter(|&parent| parent != StateId::ROOT);
            let parent = parent.map(|parent| &self.names[parent].id).into_iter();
            quote!(#id = #label #(in #parent)*)
        });
        let (count, what) = (number(chart.named_states().count()), &chart.name.text);
        let of_ids = self.debug_by_table(
            state_id,
            chart.named_states().map(|state| &self.names[state].id),
        );
        let of_shapes = chart.state_ids().filter_map(|state| {
            self.debug_by_table(
                self.names[state].shape.as_ref()?,
                self.bare_variants(state).into_iter(),
            )
        });
        quote!(#private::state_ids!(#state_id of #what; #count #(, #members)*); #of_ids #(#of_shapes)*)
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

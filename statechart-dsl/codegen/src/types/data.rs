//! The structs of the states' data.

use crate::api::attributes::{Attributes, SERDE, STRUCTURAL};
use crate::docs::{code, doc, docs};
use crate::lints::{allow, is_public};
use crate::names::Names;
use crate::output::Output;
use crate::snapshot::Snapshots;
use crate::storage::Storage;
use proc_macro2::TokenStream;
use quote::quote;
use statechart_chart::{Chart, StateId};

/// Writes the data's structs.
pub struct DataTypes<'a> {
    pub chart: &'a Chart,
    pub names: &'a Names,
    pub output: &'a Output,
    pub attributes: &'a Attributes,
    pub storage: &'a Storage<'a>,
    pub snapshots: &'a Snapshots<'a>,
}

impl DataTypes<'_> {
    /// The structs, and their `impl`s.
    pub fn data_types(&self) -> (Vec<TokenStream>, TokenStream) {
        self.chart
            .state_ids()
            .filter_map(|state| self.data_struct(state))
            .unzip()
    }

    fn data_struct(&self, state: StateId) -> Option<(TokenStream, TokenStream)> {
        let (chart, visibility, data) =
            (self.chart, &self.chart.visibility, &self.chart[state].data);
        let name = &self.names[state].data.as_ref()?.ty;
        let reaches_data =
            |name: &str| name == "Debug" || STRUCTURAL.contains(&name) || SERDE.contains(&name);
        let own = Attributes::new(if state == StateId::ROOT {
            &[]
        } else {
            &chart[state].attributes
        });
        let derives = [
            self.attributes.derive(&[], &|name| {
                reaches_data(name) && own.derived(name).is_none()
            }),
            own.derive(&[], &|_| true),
            self.attributes.others(&|name| name == "serde"),
            own.others(&|name| matches!(name, "serde" | "repr")),
        ];
        let generics = self.storage.cells.data_generics(state);
        let where_clause = &generics.where_clause;
        let (attributes, makers) = self.snapshots.field_defaults(state, name, &generics);
        let fields = data.iter().zip(attributes).map(|(datum, attributes)| {
            let (name, ty, about) = (
                datum.name.ident(),
                &datum.ty,
                docs(&datum.docs, &code(&datum.text)),
            );
            let field = self
                .output
                .written_at(datum.name.span, quote!(pub #name: #ty));
            quote!(#about #attributes #field)
        });
        let about = doc(&format!("The data of {}.", code(&chart[state].label)));
        let has_debug = [self.attributes, &own].iter().any(|sorted| {
            sorted
                .derived("Debug")
                .is_some_and(|condition| condition.cfg().is_empty())
        });
        let allow = allow([(
            "missing_debug_implementations",
            is_public(chart) && !has_debug,
        )]);
        let item = quote!(#about #allow #(#derives)* #visibility struct #name #generics #where_clause { #(#fields,)* });
        Some((item, makers.unwrap_or_default()))
    }
}

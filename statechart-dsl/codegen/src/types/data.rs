//! The structs of the states' data.

use crate::Writer;
use crate::docs::{code, doc, docs};
use crate::lints::{self, allow};
use crate::user::attributes::{SERDE, STRUCTURAL, Sorted};
use proc_macro2::TokenStream;
use quote::quote;
use statechart_chart::StateId;

impl Writer<'_> {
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
        let own = Sorted::new(if state == StateId::ROOT {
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
        let generics = self.data_generics(state);
        let where_clause = &generics.where_clause;
        let (attributes, makers) = self.field_defaults(state, name, &generics);
        let fields = data.iter().zip(attributes).map(|(datum, attributes)| {
            let (name, ty, about) = (
                datum.name.ident(),
                &datum.ty,
                docs(&datum.docs, &code(&datum.text)),
            );
            let field = self.written_at(datum.name.span, quote!(pub #name: #ty));
            quote!(#about #attributes #field)
        });
        let about = doc(&format!("The data of {}.", code(&chart[state].label)));
        let has_debug = [&self.attributes, &own].iter().any(|sorted| {
            sorted
                .derived("Debug")
                .is_some_and(|it| it.cfg().is_empty())
        });
        let mut lints = lints::of_fields(
            name,
            data.iter()
                .map(|datum| (datum.name.ident(), lints::is_bool(&datum.ty)))
                .collect(),
        );
        lints.extend([
            (
                "private_interfaces",
                self.may_be_private(data.iter().map(|datum| &datum.ty)),
            ),
            (
                "missing_debug_implementations",
                self.is_public() && !has_debug,
            ),
        ]);
        let allow = allow(lints);
        let item = quote!(#about #allow #(#derives)* #visibility struct #name #generics #where_clause { #(#fields,)* });
        Some((item, makers.unwrap_or_default()))
    }
}

//! The enums and the struct that hold a machine's registers, data and deferred events.

use crate::api::attributes::{Attributes, STRUCTURAL};
use crate::names::{Names, Scope};
use crate::storage::Storage;
use crate::storage::cells::CellNames;
use crate::storage::packing::{Enum, Packing};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use statechart_chart::Chart;
use statechart_plan::{Cell, Plan};

/// Writes the private module of the types that the core is made of.
pub struct StorageModule<'a> {
    pub chart: &'a Chart,
    pub plan: &'a Plan,
    pub dot: &'a str,
    pub names: &'a Names,
    pub scope: &'a Scope,
    pub attributes: &'a Attributes,
    pub packing: &'a Packing,
    pub storage: &'a Storage<'a>,
}

impl StorageModule<'_> {
    /// The private module of the types that the core is made of.
    pub fn storage_module(&self, is_used: &dyn Fn(&str) -> bool) -> TokenStream {
        let (hidden, dot) = (&self.names.hidden, self.dot);
        let types = [
            self.register_types(is_used),
            self.cell_types(),
            self.deferred_type(),
        ];
        quote! {
            mod #hidden {
                #(#types)*
                pub(super) const DOT: &str = #dot;
            }
        }
    }

    fn register_types(&self, is_used: &dyn Fn(&str) -> bool) -> TokenStream {
        let vars = &self.packing;
        let derive = self
            .attributes
            .derive_by_name(&["Clone", "Copy", "PartialEq", "Eq", "Hash"], STRUCTURAL);
        let enums = vars.enums.iter().map(
            |Enum {
                 name,
                 labels,
                 variants,
             }| {
                let variants: Vec<_> = labels.iter().map(|label| variants[label].clone()).collect();
                quote!(#derive pub(super) enum #name { #(#variants,)* })
            },
        );
        let (names, types): (Vec<Ident>, Vec<TokenStream>) = self
            .storage
            .registers
            .stored_fields()
            .map(|(name, ty, _)| (name, ty))
            .unzip();
        let accessors = self.accessors(is_used);
        quote! {
            #(#enums)*
            #derive
            pub(super) struct Vars { #(pub(super) #names: #types,)* }
            #accessors
        }
    }

    fn cell_types(&self) -> TokenStream {
        let of_cell = |(cell, names): (&Cell, &CellNames)| {
            let holders = cell.holders.iter().map(|&holder| {
                (
                    self.names[holder].id.clone(),
                    self.storage.cells.parts_of(holder),
                )
            });
            generic_enum(
                self.attributes,
                &names.ty,
                [(names.empty.clone(), 0)]
                    .into_iter()
                    .chain(holders)
                    .collect(),
            )
        };
        self.plan
            .layout
            .cells
            .iter()
            .zip(&self.storage.cells.cell_names)
            .map(of_cell)
            .collect()
    }

    fn deferred_type(&self) -> TokenStream {
        if self.plan.deferred_capacity == 0 {
            return TokenStream::new();
        }
        let variants = self.storage.deferred.kinds().map(|event| {
            match self.storage.deferred.is_stored_whole(event) {
                true => (self.scope.free("Sent"), 1),
                false => (
                    self.chart[event].name.ident(),
                    self.chart[event].fields.len(),
                ),
            }
        });
        generic_enum(
            self.attributes,
            &format_ident!("Deferred"),
            variants.collect(),
        )
    }
}

/// An enum with a parameter for each field, since a module inside a function cannot name that
/// function's types. Each variant comes with its number of fields.
fn generic_enum(
    attributes: &Attributes,
    name: &Ident,
    variants: Vec<(Ident, usize)>,
) -> TokenStream {
    let total = variants.iter().map(|(_, count)| count).sum();
    let parameters: Vec<Ident> = (0..total).map(|at: usize| format_ident!("T{at}")).collect();
    let mut unused = parameters.iter();
    let variants = variants.into_iter().map(|(name, count)| {
        let own = unused.by_ref().take(count);
        if count == 0 {
            quote!(#name)
        } else {
            quote!(#name(#(#own),*))
        }
    });
    let derive = attributes.derive_by_name(&[], STRUCTURAL);
    quote!(#derive pub(super) enum #name<#(#parameters),*> { #(#variants,)* })
}

//! The data structs, the enums in which exclusive states share storage, and access to both.

use super::attributes::{SERDE, STRUCTURAL, Sorted, written};
use super::docs::{code, doc, docs};
use super::generics::applied;
use super::names::{DataNames, Names};
use super::scope::Taken;
use super::subset::subset;
use super::values::{Access, Site};
use super::{Writer, commas, in_turn, token_if};
use crate::chart::{Chart, Datum, DatumId, Init, Mentions, StateId, Variable};
use crate::lean::{Container, SortedSet};
use crate::naming::upper_camel;
use crate::plan::{CellId, Plan};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

pub struct CellNames {
    ty: Ident,
    pub field: Ident,
    empty: Ident,
}

pub fn names(chart: &Chart, plan: &Plan, names: &Names) -> Vec<CellNames> {
    let (mut types, mut fields) = (Taken::default(), Taken::default());
    let mut cells = Vec::new();
    for cell in &plan.layout.cells {
        let holds_all = |&outer: &StateId| {
            cell.holders
                .iter()
                .all(|&holder| chart.holds(outer, holder))
        };
        let around = chart.ancestors(cell.holders[0]).find(holds_all);
        let stem = &names[around.unwrap_or(cell.owner)].stem;
        let mut variants = Taken::default();
        for &holder in &cell.holders {
            variants.add(&names[holder].id);
        }
        cells.push(CellNames {
            ty: types.claim(&format!("DataIn{}", upper_camel(stem))),
            field: fields.claim(&format!("data_in_{stem}")),
            empty: variants.free("Empty"),
        });
    }
    cells
}

/// `Name(T2, T3),` with `count` new parameters.
pub fn generic_variant(
    name: &Ident,
    count: usize,
    parameters: &mut Vec<TokenStream>,
) -> TokenStream {
    let first = parameters.len();
    for at in first..first + count {
        let parameter = format_ident!("T{at}");
        parameters.push(quote!(#parameter));
    }
    let own = commas(&parameters[first..]);
    quote!(#name(#own),)
}

impl Writer<'_> {
    pub(super) fn data_generics(&self, state: StateId) -> syn::Generics {
        let mut types = TokenStream::new();
        for Datum { ty, .. } in &self.chart[state].data {
            types.add(quote!(#ty,));
        }
        subset(&self.chart.generics, &types)
    }

    pub(super) fn data_type(&self, state: StateId) -> Option<TokenStream> {
        Some(applied(
            &self.names[state].data.as_ref()?.ty,
            &self.data_generics(state),
        ))
    }

    pub(super) fn data_types(&self) -> Vec<TokenStream> {
        let mut items = Vec::new();
        for state in self.chart.state_ids() {
            items.append(&mut self.data_struct(state));
        }
        items
    }

    fn data_struct(&self, state: StateId) -> Vec<TokenStream> {
        let (chart, visibility) = (self.chart, &self.chart.visibility);
        let Some(DataNames { ty: name, .. }) = &self.names[state].data else {
            return Vec::new();
        };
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
        let (defaults, makers) = self.field_defaults(state, name, &generics);
        let mut fields = TokenStream::new();
        for (at, datum) in chart[state].data.iter().enumerate() {
            let (name, ty, default) = (datum.name.ident(), &datum.ty, &defaults[at]);
            let (about, attributes) = (
                docs(&datum.docs, &|| code(&datum.text)),
                written(&datum.attributes),
            );
            fields.add(quote!(#about #attributes #default pub #name: #ty,));
        }
        let derives = in_turn(&derives);
        let about = doc(&format!("The data of {}.", code(&chart[state].label)));
        let item = quote! {
            #about
            #[allow(missing_debug_implementations, clippy::unsafe_derive_deserialize)]
            #derives
            #visibility struct #name #generics #where_clause { #fields }
        };
        let mut items = vec![item];
        items.add_all(makers);
        items
    }

    /// A holder's cells, last first so that they drop in the order states exit.
    pub(super) fn cells_of(&self, holder: StateId) -> Vec<CellId> {
        let mut cells = self.plan.layout.place(holder).holding.cells.clone();
        cells.reverse();
        cells
    }

    /// A holder's variant, from something for each of its cells and for its data.
    pub(super) fn holder_with(
        &self,
        holder: StateId,
        cell: &dyn Fn(CellId) -> TokenStream,
        data: &dyn Fn() -> TokenStream,
    ) -> TokenStream {
        let Some(home) = self.plan.layout.place(holder).holding.home else {
            return TokenStream::new();
        };
        let (hidden, ty, variant) = (
            &self.names.hidden,
            &self.cells[home.index()].ty,
            &self.names[holder].id,
        );
        let mut fields = Vec::new();
        for inner in self.cells_of(holder) {
            fields.push(cell(inner));
        }
        if self.names[holder].data.is_some() {
            fields.push(data());
        }
        let fields = commas(&fields);
        quote!(#hidden::#ty::#variant(#fields))
    }

    /// They are generic, because a module inside a function cannot name that function's types.
    pub(super) fn cell_types(&self) -> TokenStream {
        let derive = self.attributes.derive_by_name(&[], STRUCTURAL);
        let mut types = TokenStream::new();
        for id in self.plan.layout.cell_ids() {
            let (mut parameters, mut variants) = (Vec::new(), TokenStream::new());
            for &holder in &self.plan.layout[id].holders {
                let count =
                    self.cells_of(holder).len() + usize::from(self.names[holder].data.is_some());
                variants.add(generic_variant(
                    &self.names[holder].id,
                    count,
                    &mut parameters,
                ));
            }
            let (CellNames { ty, empty, .. }, parameters) =
                (&self.cells[id.index()], commas(&parameters));
            types.add(quote!(#derive pub(super) enum #ty<#parameters> { #empty, #variants }));
        }
        types
    }

    pub(super) fn cell_type(&self, cell: CellId) -> TokenStream {
        let mut arguments = Vec::new();
        for &holder in &self.plan.layout[cell].holders {
            for inner in self.cells_of(holder) {
                arguments.push(self.cell_type(inner));
            }
            arguments.add_all(self.data_type(holder));
        }
        let (hidden, ty, arguments) = (
            &self.names.hidden,
            &self.cells[cell.index()].ty,
            commas(&arguments),
        );
        quote!(#hidden::#ty<#arguments>)
    }

    pub(super) fn empty_cell(&self, cell: CellId) -> TokenStream {
        let (hidden, CellNames { ty, empty, .. }) = (&self.names.hidden, &self.cells[cell.index()]);
        quote!(#hidden::#ty::#empty)
    }

    /// The local that a state's data is bound to.
    pub(super) fn data_local(&self, state: StateId) -> Ident {
        match &self.names[state].data {
            Some(names) => self.scope.taken.free(&names.getter.to_string()),
            None => self.scope.taken.free("data"),
        }
    }

    /// A pattern that binds the `wanted` states' data and the `open` cell, if any of them is in `cell`.
    pub(super) fn cell_pattern(
        &self,
        cell: CellId,
        wanted: &SortedSet<StateId>,
        open: Option<CellId>,
    ) -> Option<TokenStream> {
        let layout = &self.plan.layout;
        if open == Some(cell) {
            return Some(quote::ToTokens::to_token_stream(&self.scope.cell));
        }
        let mut states = wanted.to_vec();
        if let Some(open) = open {
            states.push(layout[open].owner);
        }
        let holder = self.holder_around(&states, cell)?;
        let data = || {
            if wanted.contains(&holder) {
                quote::ToTokens::to_token_stream(&self.data_local(holder))
            } else {
                quote!(_)
            }
        };
        Some(self.holder_with(
            holder,
            &|inner| {
                self.cell_pattern(inner, wanted, open)
                    .unwrap_or_else(|| quote!(_))
            },
            &data,
        ))
    }

    /// The first of `cell`'s holders that is, or is around, one of the states.
    fn holder_around(&self, states: &[StateId], cell: CellId) -> Option<StateId> {
        for &state in states {
            for outer in self.chart.lineage(state) {
                let holding = &self.plan.layout.place(outer).holding;
                if holding.is_holder && holding.home == Some(cell) {
                    return Some(outer);
                }
            }
        }
        None
    }

    /// For each of the machine's own cells that is involved, the pattern and the borrow it matches.
    pub(super) fn borrows(
        &self,
        wanted: &SortedSet<StateId>,
        open: Option<CellId>,
        is_mutable: bool,
        core: &TokenStream,
    ) -> Vec<(TokenStream, TokenStream)> {
        let mutability = token_if(is_mutable, "mut");
        let mut borrows = Vec::new();
        for cell in self.cells_of(StateId::ROOT) {
            if let Some(pattern) = self.cell_pattern(cell, wanted, open) {
                let field = &self.cells[cell.index()].field;
                borrows.push((pattern, quote!(&#mutability #core.#field)));
            }
        }
        borrows
    }

    /// Statements that bind data which the plan knows to exist.
    pub(super) fn bind_data(
        &self,
        wanted: &SortedSet<StateId>,
        is_mutable: bool,
        core: &TokenStream,
    ) -> TokenStream {
        let mut lets = TokenStream::new();
        for (pattern, borrow) in &self.borrows(wanted, None, is_mutable, core) {
            lets.add(quote!(let #pattern = #borrow else { ::core::unreachable!() };));
        }
        lets
    }

    /// A statement that binds a cell if it must, and an expression for its place.
    pub(super) fn open_cell(&self, cell: CellId, core: &TokenStream) -> (TokenStream, TokenStream) {
        let (field, local) = (&self.cells[cell.index()].field, &self.scope.cell);
        match &self.borrows(&SortedSet::new(), Some(cell), true, core)[..] {
            [(pattern, borrow)] if self.plan.layout[cell].owner != StateId::ROOT => (
                quote!(let #pattern = #borrow else { ::core::unreachable!() };),
                quote!(*#local),
            ),
            _ => (TokenStream::new(), quote!(#core.#field)),
        }
    }

    /// Statements that make a state's `let`s, and the struct of them and its parameters.
    pub(super) fn initialise(&self, state: StateId, site: &Site) -> (TokenStream, TokenStream) {
        let site = Site {
            making: Some(state),
            ..site.clone()
        };
        let data = &self.chart[state].data;
        let mut mentions = Vec::new();
        for datum in data {
            mentions.append(&mut datum.init.mentions());
        }
        let (mut lets, mut names) = (TokenStream::new(), Vec::new());
        for (field, datum) in data.iter().enumerate() {
            let own = Variable::Datum(DatumId { state, field });
            let mutability = token_if(
                mentions.iter().any(|mention| mention.variable == own),
                "mut",
            );
            let (name, ty) = (datum.name.ident(), &datum.ty);
            names.push(quote!(#name));
            let value = match &datum.init {
                Init::Param if mutability.is_none() => continue,
                Init::Param => {
                    lets.add(quote!(let mut #name = #name;));
                    continue;
                }
                Init::Default => {
                    quote::quote_spanned!(datum.name.token=> ::core::default::Default::default())
                }
                Init::Call(call) => self.call(call, &site),
                Init::Value(value) => self.evaluate(value, Some(ty), Access::Changes, &site),
            };
            lets.add(quote!(let #mutability #name: #ty = #value;));
        }
        let (ty, names) = (
            self.names[state].data.as_ref().map(|names| &names.ty),
            commas(&names),
        );
        (lets, quote!(#ty { #names }))
    }

    pub(super) fn make(&self, state: StateId, site: &Site) -> TokenStream {
        let Some(home) = self.plan.layout.place(state).holding.home else {
            return TokenStream::new();
        };
        let (lets, data) = self.initialise(state, site);
        let (opening, place) = self.open_cell(home, &site.core);
        let holder = self.holder_with(state, &|cell| self.empty_cell(cell), &|| data.clone());
        // In a block, so that the data's names hide nothing from what follows.
        quote!({ #lets #opening #place = #holder; })
    }
}

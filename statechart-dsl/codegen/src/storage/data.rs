//! The enums in which exclusive states share the storage of their data, and access to it.

use crate::Writer;
use crate::lints::{self, Mutability, allow};
use crate::names::Names;
use crate::names::Taken;
use crate::user::attributes::{STRUCTURAL, Sorted};
use crate::user::expressions::{Access, Site, mutability};
use crate::user::generics::applied;
use crate::user::needed_generics::subset;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use statechart_chart::naming::upper_camel;
use statechart_chart::{Chart, DatumId, Init, Mention, Mentions, StateId, Variable};
use statechart_plan::{Cell, CellId, Plan};
use std::collections::BTreeSet;

pub struct CellNames {
    ty: Ident,
    pub field: Ident,
    empty: Ident,
}

pub fn names(chart: &Chart, plan: &Plan, names: &Names) -> Vec<CellNames> {
    let (mut types, mut fields) = (Taken::default(), Taken::default());
    let cells = plan.layout.cells.iter().map(|cell| {
        let around = chart.ancestors(cell.holders[0]).find(|&outer| {
            cell.holders
                .iter()
                .all(|&holder| chart.holds(outer, holder))
        });
        let stem = &names[around.unwrap_or(cell.owner)].stem;
        let mut variants = Taken::default();
        cell.holders
            .iter()
            .for_each(|&holder| variants.add(&names[holder].id));
        CellNames {
            ty: types.claim(&format!("DataIn{}", upper_camel(stem))),
            field: fields.claim(&format!("data_in_{stem}")),
            empty: variants.free("Empty"),
        }
    });
    cells.collect()
}

impl Writer<'_> {
    pub fn data_generics(&self, state: StateId) -> syn::Generics {
        let types = self.chart[state].data.iter().map(|datum| &datum.ty);
        subset(&self.chart.generics, &quote!(#(#types,)*))
    }

    pub fn data_type(&self, state: StateId) -> Option<TokenStream> {
        Some(applied(
            &self.names[state].data.as_ref()?.ty,
            &self.data_generics(state),
        ))
    }

    /// A holder's cells, last first so that they drop in the order states exit.
    pub fn cells_of(&self, holder: StateId) -> impl Iterator<Item = CellId> + '_ {
        self.plan
            .layout
            .place(holder)
            .holding
            .cells
            .iter()
            .rev()
            .copied()
    }

    /// A holder's variant, from something for each of its cells and for its data.
    pub fn holder_with(
        &self,
        holder: StateId,
        cell: impl FnMut(CellId) -> TokenStream,
        data: impl FnOnce() -> TokenStream,
    ) -> TokenStream {
        let Some(home) = self.plan.layout.place(holder).holding.home else {
            return TokenStream::new();
        };
        let path = self.holder_path(holder, home);
        let fields = self
            .cells_of(holder)
            .map(cell)
            .chain(self.names[holder].data.is_some().then(data));
        quote!(#path(#(#fields),*))
    }

    pub fn holder_path(&self, holder: StateId, cell: CellId) -> TokenStream {
        let (hidden, ty, variant) = (
            &self.names.hidden,
            &self.cells[cell.index()].ty,
            &self.names[holder].id,
        );
        quote!(#hidden::#ty::#variant)
    }

    pub fn cell_types(&self) -> TokenStream {
        let of_cell = |(cell, names): (&Cell, &CellNames)| {
            let holders = cell
                .holders
                .iter()
                .map(|&holder| (self.names[holder].id.clone(), self.parts_of(holder)));
            generic_enum(
                &self.attributes,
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
            .zip(&self.cells)
            .map(of_cell)
            .collect()
    }

    /// How many fields a holder's variant has.
    pub fn parts_of(&self, holder: StateId) -> usize {
        self.cells_of(holder).count() + usize::from(self.names[holder].data.is_some())
    }

    pub fn cell_type(&self, cell: CellId) -> TokenStream {
        let (hidden, ty) = (&self.names.hidden, &self.cells[cell.index()].ty);
        let holders = self.plan.layout[cell].holders.iter();
        let arguments = holders.flat_map(|&holder| {
            self.cells_of(holder)
                .map(|inner| self.cell_type(inner))
                .chain(self.data_type(holder))
        });
        quote!(#hidden::#ty<#(#arguments),*>)
    }

    pub fn empty_cell(&self, cell: CellId) -> TokenStream {
        let (hidden, CellNames { ty, empty, .. }) = (&self.names.hidden, &self.cells[cell.index()]);
        quote!(#hidden::#ty::#empty)
    }

    /// The local that a state's data is bound to.
    pub fn data_local(&self, state: StateId) -> Ident {
        let getter = self.names[state]
            .data
            .as_ref()
            .map(|names| names.getter.to_string());
        self.scope.local(&getter.unwrap_or_default())
    }

    /// A pattern that binds the `wanted` states' data and the `open` cell, if any of them is in `cell`.
    pub fn cell_pattern(
        &self,
        cell: CellId,
        wanted: &BTreeSet<StateId>,
        open: Option<CellId>,
    ) -> Option<TokenStream> {
        let layout = &self.plan.layout;
        if open == Some(cell) {
            return Some(quote::ToTokens::to_token_stream(&self.scope.cell));
        }
        let mut around = wanted
            .iter()
            .copied()
            .chain(open.map(|open| layout[open].owner))
            .flat_map(|state| self.chart.lineage(state));
        let holder = around.find(|&state| {
            layout.place(state).holding.is_holder && layout.place(state).holding.home == Some(cell)
        })?;
        let data = || {
            if wanted.contains(&holder) {
                quote::ToTokens::to_token_stream(&self.data_local(holder))
            } else {
                quote!(_)
            }
        };
        Some(self.holder_with(
            holder,
            |inner| {
                self.cell_pattern(inner, wanted, open)
                    .unwrap_or_else(|| quote!(_))
            },
            data,
        ))
    }

    /// For each of the machine's own cells that is involved, the pattern and the borrow it matches.
    pub fn borrows(
        &self,
        wanted: &BTreeSet<StateId>,
        open: Option<CellId>,
        is_mutable: bool,
        core: &TokenStream,
    ) -> Vec<(TokenStream, TokenStream)> {
        let mutability = is_mutable.then(|| quote!(mut));
        let borrow = |cell: CellId| {
            let field = &self.cells[cell.index()].field;
            Some((
                self.cell_pattern(cell, wanted, open)?,
                quote!(&#mutability #core.#field),
            ))
        };
        self.cells_of(StateId::ROOT).filter_map(borrow).collect()
    }

    /// Statements that bind data which the plan knows to exist.
    pub fn bind_data(
        &self,
        wanted: &BTreeSet<StateId>,
        is_mutable: bool,
        core: &TokenStream,
    ) -> TokenStream {
        let borrows = self.borrows(wanted, None, is_mutable, core).into_iter();
        borrows
            .map(
                |(pattern, borrow)| quote!(let #pattern = #borrow else { ::core::unreachable!() };),
            )
            .collect()
    }

    /// A statement that binds a cell if it must, and an expression for its place.
    pub fn open_cell(&self, cell: CellId, core: &TokenStream) -> (TokenStream, TokenStream) {
        let (field, local) = (&self.cells[cell.index()].field, &self.scope.cell);
        match &self.borrows(&BTreeSet::new(), Some(cell), true, core)[..] {
            [(pattern, borrow)] if self.plan.layout[cell].owner != StateId::ROOT => (
                quote!(let #pattern = #borrow else { ::core::unreachable!() };),
                quote!(*#local),
            ),
            _ => (TokenStream::new(), quote!(#core.#field)),
        }
    }

    /// Statements that make a state's `let`s, and the struct of them and its parameters.
    pub fn initialise(&self, state: StateId, site: &Site) -> (TokenStream, TokenStream) {
        let site = Site {
            making: Some(state),
            ..site.clone()
        };
        let data = &self.chart[state].data;
        let uses: Vec<_> = data
            .iter()
            .flat_map(|datum| datum.init.mentions())
            .collect();
        let lets = data.iter().enumerate().filter_map(|(field, datum)| {
            let is_own =
                |mention: &Mention| mention.variable == Variable::Datum(DatumId { state, field });
            let mutability = mutability(uses.iter().copied().filter(is_own));
            let (name, ty, allow) = (datum.name.ident(), &datum.ty, mutability.allow());
            let value = match &datum.init {
                Init::Param if mutability == Mutability::No => return None,
                Init::Param => return Some(quote!(#allow let mut #name = #name;)),
                Init::Default => {
                    quote_spanned!(datum.name.token=> <#ty as ::core::default::Default>::default())
                }
                Init::Call(call) => self.call(call, &site),
                Init::Value(value) => self.initial_value(value, ty, Access::Changes, &site),
            };
            Some(self.written_at(
                datum.name.span,
                quote!(#allow let #mutability #name: #ty = #value;),
            ))
        });
        let ty = self.names[state].data.as_ref().map(|names| &names.ty);
        let names = data.iter().map(|datum| datum.name.ident());
        (lets.collect(), quote!(#ty { #(#names),* }))
    }

    pub fn make(&self, state: StateId, site: &Site) -> TokenStream {
        let Some(home) = self.plan.layout.place(state).holding.home else {
            return TokenStream::new();
        };
        self.used.borrow_mut().holders.insert(state);
        let (lets, data) = self.initialise(state, site);
        let (opening, place) = self.open_cell(home, &site.core);
        let holder = self.holder_with(state, |cell| self.empty_cell(cell), || data);
        // In a block, so that the data's names hide nothing from what follows.
        quote!({ #lets #opening #place = #holder; })
    }
}

/// An enum with a parameter for each field, since a module inside a function cannot name that
/// function's types. Each variant comes with its number of fields.
pub fn generic_enum(
    attributes: &Sorted,
    name: &Ident,
    variants: Vec<(Ident, usize)>,
) -> TokenStream {
    let allow = allow(lints::of_variants(
        name,
        &Vec::from_iter(variants.iter().map(|(name, _)| name.clone())),
    ));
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
    quote!(#allow #derive pub(super) enum #name<#(#parameters),*> { #(#variants,)* })
}

//! The enums in which exclusive states share the storage of their data, and access to it.

use crate::api::generics::applied;
use crate::api::needed_generics::subset;
use crate::names::{NameSet, Names, Scope};
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use rustc_hash::FxHashSet;
use statechart_chart::naming::upper_camel;
use statechart_chart::{Chart, StateId};
use statechart_plan::{CellId, Plan};
use std::cell::RefCell;
use std::collections::BTreeSet;

pub struct CellNames {
    pub ty: Ident,
    pub field: Ident,
    pub empty: Ident,
}

fn cell_names(chart: &Chart, plan: &Plan, names: &Names) -> Vec<CellNames> {
    let (mut types, mut fields) = (NameSet::default(), NameSet::default());
    let cells = plan.layout.cells.iter().map(|cell| {
        let around = chart.ancestors(cell.holders[0]).find(|&outer| {
            cell.holders
                .iter()
                .all(|&holder| chart.holds(outer, holder))
        });
        let stem = &names[around.unwrap_or(cell.owner)].stem;
        let mut variants = NameSet::default();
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

/// Makes and borrows the states' data.
pub struct Cells<'a> {
    chart: &'a Chart,
    plan: &'a Plan,
    names: &'a Names,
    scope: &'a Scope,
    pub cell_names: Vec<CellNames>,
    /// The holders that code makes.
    made: RefCell<FxHashSet<StateId>>,
}

impl<'a> Cells<'a> {
    pub fn new(chart: &'a Chart, plan: &'a Plan, names: &'a Names, scope: &'a Scope) -> Self {
        Self {
            chart,
            plan,
            names,
            scope,
            cell_names: cell_names(chart, plan, names),
            made: RefCell::default(),
        }
    }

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

    /// A holder's variant as it is on entry, with nothing in its cells.
    pub fn new_holder(&self, holder: StateId, data: TokenStream) -> TokenStream {
        self.made.borrow_mut().insert(holder);
        self.holder_with(holder, |cell| self.empty_cell(cell), || data)
    }

    /// Whether anything written so far makes the holder.
    pub fn is_made(&self, holder: StateId) -> bool {
        self.made.borrow().contains(&holder)
    }

    pub fn holder_path(&self, holder: StateId, cell: CellId) -> TokenStream {
        let (hidden, ty, variant) = (
            &self.names.hidden,
            &self.cell_names[cell.index()].ty,
            &self.names[holder].id,
        );
        quote!(#hidden::#ty::#variant)
    }

    /// How many fields a holder's variant has.
    pub fn parts_of(&self, holder: StateId) -> usize {
        self.cells_of(holder).count() + usize::from(self.names[holder].data.is_some())
    }

    pub fn cell_type(&self, cell: CellId) -> TokenStream {
        let (hidden, ty) = (&self.names.hidden, &self.cell_names[cell.index()].ty);
        let holders = self.plan.layout[cell].holders.iter();
        let arguments = holders.flat_map(|&holder| {
            self.cells_of(holder)
                .map(|inner| self.cell_type(inner))
                .chain(self.data_type(holder))
        });
        quote!(#hidden::#ty<#(#arguments),*>)
    }

    pub fn empty_cell(&self, cell: CellId) -> TokenStream {
        let (hidden, CellNames { ty, empty, .. }) =
            (&self.names.hidden, &self.cell_names[cell.index()]);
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
            let field = &self.cell_names[cell.index()].field;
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
        let (field, local) = (&self.cell_names[cell.index()].field, &self.scope.cell);
        match &self.borrows(&BTreeSet::new(), Some(cell), true, core)[..] {
            [(pattern, borrow)] if self.plan.layout[cell].owner != StateId::ROOT => (
                quote!(let #pattern = #borrow else { ::core::unreachable!() };),
                quote!(*#local),
            ),
            _ => (TokenStream::new(), quote!(#core.#field)),
        }
    }
}

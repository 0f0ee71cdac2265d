//! The enums and flags that hold the plan's registers, and the code that reads and writes them.

use crate::names::{Names, Scope};
use crate::output::{Output, binary, is_large, number};
use crate::storage::packing::{Enum, Home, Packing, Stored};
use crate::tree::test::Test;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use rustc_hash::FxHashSet;
use statechart_chart::{Chart, Relation, StateId};
use statechart_plan::{Label, Lifespan, Plan, RegisterId};
use std::cell::RefCell;

/// Reads, writes and tests the plan's registers.
pub struct Registers<'a> {
    pub(super) chart: &'a Chart,
    pub(super) plan: &'a Plan,
    pub(super) names: &'a Names,
    pub(super) scope: &'a Scope,
    pub(super) output: &'a Output,
    pub(super) packing: &'a Packing,
    /// The variants that code makes, each with the index of its enum.
    assigned: RefCell<FxHashSet<(usize, Label)>>,
}

impl<'a> Registers<'a> {
    pub fn new(
        chart: &'a Chart,
        plan: &'a Plan,
        names: &'a Names,
        scope: &'a Scope,
        output: &'a Output,
        packing: &'a Packing,
    ) -> Self {
        Self {
            chart,
            plan,
            names,
            scope,
            output,
            packing,
            assigned: RefCell::default(),
        }
    }

    /// Each field of `Vars`, with its type and its value at the start.
    pub fn stored_fields(&self) -> impl Iterator<Item = (Ident, TokenStream, TokenStream)> {
        let own = self.plan.layout.register_ids().filter_map(|register| {
            let Stored { name, home, .. } = &self.packing.stored[register.index()];
            (*home == Home::Field).then(|| {
                (
                    name.clone(),
                    self.register_type(register),
                    self.value_of(register, 0),
                )
            })
        });
        own.chain(self.packing.words.iter().enumerate().map(|(at, word)| {
            (
                format_ident!("bits_{at}"),
                format_ident!("u{}", word.bits).into_token_stream(),
                self.first_word(at),
            )
        }))
    }

    /// Every register at zero.
    pub fn new_vars(&self) -> TokenStream {
        let hidden = &self.names.hidden;
        let fields = self
            .stored_fields()
            .map(|(name, _, zero)| quote!(#name: #zero));
        quote!(#hidden::Vars { #(#fields),* })
    }

    pub fn register_imports(&self, is_used: &dyn Fn(&str) -> bool) -> Option<TokenStream> {
        let names = self.packing.enums.iter().map(|ty| &ty.name);
        let (hidden, names): (_, Vec<_>) = (
            &self.names.hidden,
            names.filter(|name| is_used(&name.to_string())).collect(),
        );
        (!names.is_empty()).then(|| quote!(use #hidden::{#(#names),*};))
    }

    pub fn register_type(&self, register: RegisterId) -> TokenStream {
        let name = self.packing.stored[register.index()]
            .ty
            .map(|ty| &self.packing.enums[ty].name);
        name.map_or_else(|| quote!(bool), |name| quote!(#name))
    }

    /// One of a register's values, as an expression or a pattern.
    pub fn constant(&self, register: RegisterId, value: u32) -> TokenStream {
        let described = &self.plan.layout[register];
        if described.is_route() {
            return self
                .scope
                .optional_state_id(Some(StateId::new(value as usize)));
        }
        match self.packing.stored[register.index()]
            .ty
            .map(|ty| &self.packing.enums[ty])
        {
            Some(Enum { name, variants, .. }) => {
                let variant = &variants[&described.labels[value as usize]];
                quote!(#name::#variant)
            }
            None => (value != 0).into_token_stream(),
        }
    }

    /// As [`Self::constant`], for an expression.
    pub fn value_of(&self, register: RegisterId, value: u32) -> TokenStream {
        if let Some(ty) = self.packing.stored[register.index()].ty {
            let label = self.plan.layout[register].labels[value as usize];
            self.assigned.borrow_mut().insert((ty, label));
        }
        self.constant(register, value)
    }

    /// Whether anything written so far makes this variant of the enum with this index.
    pub fn is_assigned(&self, ty: usize, label: Label) -> bool {
        self.assigned.borrow().contains(&(ty, label))
    }

    pub fn one_of(&self, register: RegisterId, values: &[u32]) -> TokenStream {
        let values = values.iter().map(|&value| self.constant(register, value));
        quote!(#(#values)|*)
    }

    /// Those that the core's `vars` holds.
    pub fn in_vars(&self) -> impl Iterator<Item = RegisterId> {
        self.plan.layout.register_ids().filter(|register| {
            let home = &self.packing.stored[register.index()].home;
            matches!(home, Home::Field | Home::Bits { .. })
        })
    }

    /// `core` is the expression for the machine's core.
    pub fn read(&self, register: RegisterId, core: &TokenStream) -> TokenStream {
        let (Stored { name, home, .. }, run) =
            (&self.packing.stored[register.index()], &self.scope.run);
        match home {
            Home::Nowhere => quote!(false),
            Home::Field | Home::Bits { .. } => self.packing.read_in(register, &quote!(#core.vars)),
            Home::Timer(slot) => self.packing.runs(*slot, core),
            Home::Local => quote!(*#name),
            Home::Run(index) => {
                let index = index.map(number).into_iter();
                quote!(#run.#name #([#index])*)
            }
        }
    }

    pub fn write(
        &self,
        register: RegisterId,
        value: &TokenStream,
        core: &TokenStream,
    ) -> TokenStream {
        let Stored { name, home, .. } = &self.packing.stored[register.index()];
        match home {
            Home::Nowhere | Home::Timer(_) => TokenStream::new(),
            Home::Bits { .. } => {
                let setter = format_ident!("set_{name}");
                quote!(#core.vars.#setter(#value);)
            }
            _ => {
                let place = self.read(register, core);
                quote!(#place = #value;)
            }
        }
    }

    /// A pattern for the values that a `match` leaves over, if there are any. A pick's enum has
    /// those of other picks too.
    pub fn rest_of(
        &self,
        register: RegisterId,
        covered: impl Iterator<Item = u32>,
    ) -> Option<TokenStream> {
        let labels = &self.plan.layout[register].labels;
        let covered: FxHashSet<Label> = covered.map(|value| labels[value as usize]).collect();
        let Some(ty) = self.packing.stored[register.index()]
            .ty
            .map(|ty| &self.packing.enums[ty])
        else {
            return (covered.len() < labels.len()).then(|| quote!(_));
        };
        let mut left = ty
            .variants
            .iter()
            .filter(|(label, _)| !covered.contains(label));
        let (name, (_, first)) = (&ty.name, left.next()?);
        Some(if left.next().is_some() {
            quote!(_)
        } else {
            quote!(#name::#first)
        })
    }

    pub fn declare(&self, register: RegisterId) -> TokenStream {
        let (name, zero) = (
            &self.packing.stored[register.index()].name,
            self.value_of(register, 0),
        );
        // Behind a reference, so that rustc does not call a value that is never read needless.
        quote!(let #name = &mut #zero;)
    }

    pub fn copy(&self, to: RegisterId, from: RegisterId, core: &TokenStream) -> TokenStream {
        let (layout, value) = (&self.plan.layout, self.read(from, core));
        if layout[to].labels == layout[from].labels {
            return self.write(to, &value, core);
        }
        let new_of = |label| layout[to].value_of(label).filter(|&new| new > 0);
        let pairs = (0..)
            .zip(&layout[from].labels)
            .filter_map(|(old, &label)| Some((old, new_of(label)?)));
        let arms = pairs.clone().map(|(old, new)| {
            let (old, new) = (self.constant(from, old), self.value_of(to, new));
            quote!(#old => #new,)
        });
        let zero = self.value_of(to, 0);
        if pairs.clone().next().is_none() {
            return self.write(to, &zero, core);
        }
        let rest = self
            .rest_of(from, pairs.clone().map(|(old, _)| old))
            .map(|rest| quote!(#rest => #zero,));
        self.write(to, &quote!(match #value { #(#arms)* #rest }), core)
    }

    /// Whether the register has one of the values.
    pub fn test(&self, register: RegisterId, values: &[u32], core: &TokenStream) -> Test {
        let (described, read) = (&self.plan.layout[register], self.read(register, core));
        match *values {
            [value] if described.is_flag() => Test::Is(read, value == 1),
            [value] => Test::Compare(read, Relation::Equal, self.constant(register, value)),
            [first, _, _, _, .., last]
                if (last - first) as usize == values.len() - 1
                    && described.lifespan() == Lifespan::Machine =>
            {
                let (first, last) = (
                    self.constant(register, first),
                    self.constant(register, last),
                );
                let [u32] = self.scope.imported(["u32"]);
                Test::of(quote!((#first as #u32..=#last as #u32).contains(&(#read as #u32))))
            }
            [_, _, _, _, _, ..]
                if is_large(self.chart)
                    && described.lifespan() == Lifespan::Machine
                    && values.len() > described.labels.len() / 16 =>
            {
                let mut words = vec![0_u32; described.labels.len().div_ceil(32)];
                values
                    .iter()
                    .for_each(|&value| words[value as usize / 32] |= 1 << (value % 32));
                let (private, words, [usize]) = (
                    &self.scope.private,
                    words
                        .into_iter()
                        .map(|word| self.output.table_number(word.into())),
                    self.scope.imported(["usize"]),
                );
                Test::of(quote!(#private::has_bit(&[#(#words),*], #read as #usize)))
            }
            _ => {
                let values = self.one_of(register, values);
                Test::of(quote!(::core::matches!(#read, #values)))
            }
        }
    }

    /// What a word holds while no timer runs and every register is at zero.
    fn first_word(&self, at: usize) -> TokenStream {
        let masks = self
            .packing
            .timers
            .iter()
            .filter_map(|stored| match stored.home {
                Home::Bits { word, shift, width } if word == at => {
                    Some(((1_u64 << width) - 1) << shift)
                }
                _ => None,
            });
        match masks.sum() {
            0 => quote!(0),
            bits => binary(bits).into_token_stream(),
        }
    }
}

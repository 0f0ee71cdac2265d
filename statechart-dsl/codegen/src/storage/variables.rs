//! The enums and flags that hold the plan's variables, and the code that reads and writes them.

use crate::lints::{self, allow};
use crate::storage::layout::{Enum, Home, Stored};
use crate::user::attributes::STRUCTURAL;
use crate::{Writer, number};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use rustc_hash::FxHashSet;
use statechart_chart::StateId;
use statechart_plan::{Label, Lifespan, RegisterId, is_large};

impl Writer<'_> {
    pub fn var_types(&self, is_used: &dyn Fn(&str) -> bool) -> TokenStream {
        let vars = &self.vars;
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
                let allow = allow(lints::of_variants(name, &variants));
                quote!(#allow #derive pub(super) enum #name { #(#variants,)* })
            },
        );
        let (names, types): (Vec<Ident>, Vec<TokenStream>) =
            self.var_fields().map(|(name, ty, _)| (name, ty)).unzip();
        let fields = names
            .iter()
            .zip(&types)
            .map(|(name, ty)| (name.clone(), ty.to_string() == "bool"));
        let allow = allow(lints::of_fields(&format_ident!("Vars"), fields.collect()));
        let accessors = self.accessors(is_used);
        quote! {
            #(#enums)*
            #allow #derive
            pub(super) struct Vars { #(pub(super) #names: #types,)* }
            #accessors
        }
    }

    /// Each field of `Vars`, with its type and its value at the start.
    fn var_fields(&self) -> impl Iterator<Item = (Ident, TokenStream, TokenStream)> {
        let own = self.plan.layout.register_ids().filter_map(|var| {
            let Stored { name, home, .. } = &self.vars.stored[var.index()];
            (*home == Home::Field)
                .then(|| (name.clone(), self.var_type(var), self.value_of(var, 0)))
        });
        own.chain(self.vars.words.iter().enumerate().map(|(at, word)| {
            (
                format_ident!("bits_{at}"),
                format_ident!("u{}", word.bits).into_token_stream(),
                self.first_word(at),
            )
        }))
    }

    /// Every variable at zero.
    pub fn new_vars(&self) -> TokenStream {
        let hidden = &self.names.hidden;
        let fields = self
            .var_fields()
            .map(|(name, _, zero)| quote!(#name: #zero));
        quote!(#hidden::Vars { #(#fields),* })
    }

    pub fn var_imports(&self, is_used: &dyn Fn(&str) -> bool) -> Option<TokenStream> {
        let names = self.vars.enums.iter().map(|ty| &ty.name);
        let (hidden, names): (_, Vec<_>) = (
            &self.names.hidden,
            names.filter(|name| is_used(&name.to_string())).collect(),
        );
        (!names.is_empty()).then(|| quote!(use #hidden::{#(#names),*};))
    }

    pub fn var_type(&self, var: RegisterId) -> TokenStream {
        let name = self.vars.stored[var.index()]
            .ty
            .map(|ty| &self.vars.enums[ty].name);
        name.map_or_else(|| quote!(bool), |name| quote!(#name))
    }

    /// One of a variable's values, as an expression or a pattern.
    pub fn constant(&self, var: RegisterId, value: u32) -> TokenStream {
        let described = &self.plan.layout[var];
        if described.is_route() {
            return self.optional_state_id(Some(StateId::new(value as usize)));
        }
        match self.vars.stored[var.index()]
            .ty
            .map(|ty| &self.vars.enums[ty])
        {
            Some(Enum { name, variants, .. }) => {
                let variant = &variants[&described.labels[value as usize]];
                quote!(#name::#variant)
            }
            None => (value != 0).into_token_stream(),
        }
    }

    /// As [`Self::constant`], for an expression.
    pub fn value_of(&self, var: RegisterId, value: u32) -> TokenStream {
        if let Some(ty) = self.vars.stored[var.index()].ty {
            let label = self.plan.layout[var].labels[value as usize];
            self.used.borrow_mut().values.insert((ty, label));
        }
        self.constant(var, value)
    }

    pub fn one_of(&self, var: RegisterId, values: &[u32]) -> TokenStream {
        let values = values.iter().map(|&value| self.constant(var, value));
        quote!(#(#values)|*)
    }

    /// `core` is the expression for the machine's core.
    pub fn read(&self, var: RegisterId, core: &TokenStream) -> TokenStream {
        let (Stored { name, home, .. }, run) = (&self.vars.stored[var.index()], &self.scope.run);
        match home {
            Home::Nowhere => quote!(false),
            Home::Field | Home::Bits { .. } => self.read_in(var, &quote!(#core.vars)),
            Home::Timer(slot) => self.runs(*slot, core),
            Home::Local => quote!(*#name),
            Home::Run(index) => {
                let index = index.map(number).into_iter();
                quote!(#run.#name #([#index])*)
            }
        }
    }

    /// One that is stored in `vars`, a `Vars`.
    pub(super) fn read_in(&self, var: RegisterId, vars: &TokenStream) -> TokenStream {
        let Stored { name, home, .. } = &self.vars.stored[var.index()];
        if *home == Home::Field {
            quote!(#vars.#name)
        } else {
            quote!(#vars.#name())
        }
    }

    pub fn write(&self, var: RegisterId, value: &TokenStream, core: &TokenStream) -> TokenStream {
        let Stored { name, home, .. } = &self.vars.stored[var.index()];
        match home {
            Home::Nowhere | Home::Timer(_) => TokenStream::new(),
            Home::Bits { .. } => {
                let setter = format_ident!("set_{name}");
                quote!(#core.vars.#setter(#value);)
            }
            _ => {
                let place = self.read(var, core);
                quote!(#place = #value;)
            }
        }
    }

    /// A pattern for the values that a `match` leaves over, if there are any. A pick's enum has
    /// those of other picks too.
    pub fn rest_of(
        &self,
        var: RegisterId,
        covered: impl Iterator<Item = u32>,
    ) -> Option<TokenStream> {
        let labels = &self.plan.layout[var].labels;
        let covered: FxHashSet<Label> = covered.map(|value| labels[value as usize]).collect();
        let Some(ty) = self.vars.stored[var.index()]
            .ty
            .map(|ty| &self.vars.enums[ty])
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

    pub fn declare(&self, var: RegisterId) -> TokenStream {
        let (name, zero) = (&self.vars.stored[var.index()].name, self.value_of(var, 0));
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

    /// Whether the variable has one of the values, or if not `is_in`, none of them.
    pub fn test(
        &self,
        var: RegisterId,
        values: &[u32],
        is_in: bool,
        core: &TokenStream,
    ) -> TokenStream {
        let (described, read) = (&self.plan.layout[var], self.read(var, core));
        let not = (!is_in).then(|| quote!(!));
        match *values {
            [value] if described.is_flag() => {
                if (value == 1) == is_in {
                    read
                } else {
                    quote!(!#read)
                }
            }
            [value] => {
                let value = self.constant(var, value);
                if is_in {
                    quote!(#read == #value)
                } else {
                    quote!(#read != #value)
                }
            }
            [first, _, _, _, .., last]
                if (last - first) as usize == values.len() - 1
                    && described.lifespan() == Lifespan::Machine =>
            {
                let (first, last) = (self.constant(var, first), self.constant(var, last));
                let [u32] = self.scope.imported(["u32"]);
                quote!(#not (#first as #u32..=#last as #u32).contains(&(#read as #u32)))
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
                    words.into_iter().map(|word| self.table_number(word.into())),
                    self.scope.imported(["usize"]),
                );
                quote!(#not #private::has_bit(&[#(#words),*], #read as #usize))
            }
            _ => {
                let values = self.one_of(var, values);
                quote!(#not ::core::matches!(#read, #values))
            }
        }
    }
}

//! The enums and flags that hold the plan's variables, and the code that reads and writes them.

use super::attributes::STRUCTURAL;
use super::packing::{Enum, Home, Stored};
use super::{Writer, number, separated};
use crate::chart::StateId;
use crate::lean::{Container, Gather};
use crate::plan::{Lifespan, VarId};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

impl Writer<'_> {
    pub(super) fn var_types(&self) -> TokenStream {
        let vars = &self.vars;
        let derive = self
            .attributes
            .derive_by_name(&["Clone", "Copy", "PartialEq", "Eq", "Hash"], STRUCTURAL);
        let mut enums = TokenStream::new();
        for at in 0..vars.enums.len() {
            enums.add(self.var_enum(at, &derive));
        }
        let (mut fields, mut zeros) = (TokenStream::new(), TokenStream::new());
        for var in self.plan.layout.var_ids() {
            if let Stored {
                name,
                home: Home::Field,
                ..
            } = &vars.stored[var.index()]
            {
                let (ty, zero) = (self.var_type(var), self.constant(var, 0));
                fields.add(quote!(pub(super) #name: #ty,));
                zeros.add(quote!(#name: #zero,));
            }
        }
        let mut accessors = TokenStream::new();
        for byte in 0..vars.bytes.len() {
            let name = format_ident!("bits_{byte}");
            fields.add(quote!(#name: u8,));
            zeros.add(quote!(#name: 0,));
            for &var in &vars.bytes[byte] {
                accessors.add(self.accessors(var));
            }
        }
        quote! {
            #enums

            #derive
            pub(super) struct Vars { #fields }

            #[allow(clippy::trivially_copy_pass_by_ref, clippy::unreadable_literal)]
            impl Vars {
                #[inline]
                pub(super) fn new() -> Self {
                    Self { #zeros }
                }

                #accessors
            }
        }
    }

    fn var_enum(&self, index: usize, derive: &TokenStream) -> TokenStream {
        let Enum {
            name,
            labels,
            variants,
        } = &self.vars.enums[index];
        let (mut listed, mut arms) = (TokenStream::new(), TokenStream::new());
        for at in 0..labels.len() {
            let (variant, value) = (&variants[&labels[at]], number(at));
            listed.add(quote!(#variant,));
            arms.add(match at + 1 < labels.len() {
                true => quote!(#value => Self::#variant,),
                false => quote!(_ => Self::#variant,),
            });
        }
        let loads_snapshots = self.attributes.derived("Deserialize").is_some();
        let needs_decoding = |var: &Stored| {
            var.ty == Some(index)
                && (matches!(var.home, Home::Bits { .. })
                    || loads_snapshots && var.home == Home::Field)
        };
        let decode = self.vars.stored.iter().any(needs_decoding).then(|| {
            quote! {
                impl #name {
                    #[inline]
                    pub(super) fn from_index(index: u32) -> Self {
                        match index { #arms }
                    }
                }
            }
        });
        quote!(#derive pub(super) enum #name { #listed } #decode)
    }

    fn accessors(&self, var: VarId) -> TokenStream {
        let Stored {
            name,
            home: Home::Bits { byte, shift, width },
            ty,
        } = &self.vars.stored[var.index()]
        else {
            return TokenStream::new();
        };
        let (byte, setter, value_type) = (
            format_ident!("bits_{byte}"),
            format_ident!("set_{name}"),
            self.var_type(var),
        );
        let mask = format!("{:#b}", ((1_u32 << width) - 1) << shift);
        let (mask, by) = (mask.parse().unwrap_or(number(0)), number(*shift as usize));
        let (get, bits) = match (ty, shift) {
            (Some(_), 0) => (
                quote!(#value_type::from_index(u32::from(self.#byte & #mask))),
                quote!(value as u8),
            ),
            (Some(_), _) => (
                quote!(#value_type::from_index(u32::from((self.#byte & #mask) >> #by))),
                quote!((value as u8) << #by),
            ),
            (None, 0) => (quote!(self.#byte & #mask != 0), quote!(u8::from(value))),
            (None, _) => (
                quote!(self.#byte & #mask != 0),
                quote!(u8::from(value) << #by),
            ),
        };
        quote! {
            #[inline]
            pub(super) fn #name(&self) -> #value_type {
                #get
            }

            #[inline]
            pub(super) fn #setter(&mut self, value: #value_type) {
                self.#byte &= !#mask;
                self.#byte |= #bits;
            }
        }
    }

    pub(super) fn var_aliases(&self) -> TokenStream {
        let (hidden, mut aliases) = (&self.names.hidden, TokenStream::new());
        for Enum { name, .. } in &self.vars.enums {
            aliases.add(quote!(type #name = #hidden::#name;));
        }
        aliases
    }

    /// `None` for a flag, `from` and `to`.
    fn enum_of(&self, var: VarId) -> Option<&Enum> {
        Some(&self.vars.enums[self.vars.stored[var.index()].ty?])
    }

    pub(super) fn var_type(&self, var: VarId) -> TokenStream {
        match self.enum_of(var) {
            Some(Enum { name, .. }) => quote!(#name),
            None => quote!(bool),
        }
    }

    /// One of a variable's values, as an expression or a pattern.
    pub(super) fn constant(&self, var: VarId, value: u32) -> TokenStream {
        let described = &self.plan.layout[var];
        if described.is_route() {
            return self.optional_state_id(Some(StateId::new(value as usize)));
        }
        match self.enum_of(var) {
            Some(Enum { name, variants, .. }) => {
                let variant = &variants[&described.labels[value as usize]];
                quote!(#name::#variant)
            }
            None => {
                if value == 0 {
                    quote!(false)
                } else {
                    quote!(true)
                }
            }
        }
    }

    pub(super) fn one_of(&self, var: VarId, values: &[u32]) -> TokenStream {
        let values: Vec<_> = values
            .iter()
            .map(|&value| self.constant(var, value))
            .gather();
        separated(&values, &quote!(|))
    }

    /// `core` is the expression for the machine's core.
    pub(super) fn read(&self, var: VarId, core: &TokenStream) -> TokenStream {
        let (Stored { name, home, .. }, run) = (&self.vars.stored[var.index()], &self.scope.run);
        match home {
            Home::Nowhere => quote!(false),
            Home::Field => quote!(#core.vars.#name),
            Home::Bits { .. } => quote!(#core.vars.#name()),
            Home::Local => quote!(#name),
            Home::Run(None) => quote!(#run.#name),
            Home::Run(Some(index)) => {
                let index = number(*index);
                quote!(#run.#name[#index])
            }
        }
    }

    pub(super) fn write(&self, var: VarId, value: &TokenStream, core: &TokenStream) -> TokenStream {
        let Stored { name, home, .. } = &self.vars.stored[var.index()];
        match home {
            Home::Nowhere => TokenStream::new(),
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

    pub(super) fn declare(&self, var: VarId) -> TokenStream {
        let (name, zero) = (&self.vars.stored[var.index()].name, self.constant(var, 0));
        quote!(let mut #name = #zero;)
    }

    pub(super) fn copy(&self, to: VarId, from: VarId, core: &TokenStream) -> TokenStream {
        let (layout, value) = (&self.plan.layout, self.read(from, core));
        if layout[to].labels == layout[from].labels {
            return self.write(to, &value, core);
        }
        let mut arms = TokenStream::new();
        for old in 0..layout[from].labels.len() {
            if let Some(new @ 1..) = layout[to].value_of(layout[from].labels[old]) {
                let (old, new) = (self.constant(from, old as u32), self.constant(to, new));
                arms.add(quote!(#old => #new,));
            }
        }
        let zero = self.constant(to, 0);
        self.write(to, &quote!(match #value { #arms _ => #zero }), core)
    }

    /// Whether the variable has one of the values, or if not `is_in`, none of them.
    pub(super) fn test(
        &self,
        var: VarId,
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
                quote!(#not (#first as u32..=#last as u32).contains(&(#read as u32)))
            }
            _ => {
                let values = self.one_of(var, values);
                quote!(#not ::core::matches!(#read, #values))
            }
        }
    }
}

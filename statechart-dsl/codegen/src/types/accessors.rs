//! A getter and a setter for each variable that lives in some bits of a word.

use crate::output::{binary, integer, number};
use crate::storage::packing::{Home, Packed, Stored};
use crate::types::storage::StorageModule;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};
use statechart_chart::VarKind;
use statechart_plan::{RegisterId, Role};

/// Some bits of a word.
struct Bits {
    word: TokenStream,
    ty: Ident,
    /// `None` if they are the whole word.
    mask: Option<Literal>,
    shift: Option<Literal>,
}

impl Bits {
    fn new(word: usize, size: u32, shift: u32, width: u32) -> Self {
        let word = format_ident!("bits_{word}");
        Self {
            word: quote!(self.#word),
            ty: format_ident!("u{size}"),
            mask: (width < size).then(|| binary(((1_u64 << width) - 1) << shift)),
            shift: (shift > 0).then(|| number(shift)),
        }
    }

    /// The bits as a number.
    fn read(&self) -> TokenStream {
        let Self {
            word, mask, shift, ..
        } = self;
        match (mask, shift) {
            (None, _) => word.clone(),
            (Some(mask), None) => quote!(#word & #mask),
            (Some(mask), Some(shift)) => quote!((#word & #mask) >> #shift),
        }
    }

    /// The word with these bits changed to a number that fits them. `is_cast` says that it ends in a type.
    fn with(&self, number: &TokenStream, is_cast: bool) -> TokenStream {
        let Self {
            word, mask, shift, ..
        } = self;
        match (mask, shift) {
            (None, _) => number.clone(),
            (Some(mask), None) => quote!((#word & !#mask) | #number),
            (Some(mask), Some(shift)) if is_cast => {
                quote!((#word & !#mask) | ((#number) << #shift))
            }
            (Some(mask), Some(shift)) => quote!((#word & !#mask) | (#number << #shift)),
        }
    }

    /// How to get a `bool`, and the word once it is set to `value`.
    fn of_flag(&self) -> [TokenStream; 2] {
        let Self { word, mask, .. } = self;
        [
            quote!(#word & #mask != 0),
            quote!(if value { #word | #mask } else { #word & !#mask }),
        ]
    }
}

impl StorageModule<'_> {
    pub(super) fn accessors(&self, is_used: &dyn Fn(&str) -> bool) -> Option<TokenStream> {
        let packed = self.packing.words.iter().flat_map(|word| &word.sharers);
        let methods: TokenStream = packed
            .filter_map(|&(packed, _)| self.accessors_of(packed, is_used))
            .collect();
        let decoders = self.decoders();
        (!methods.is_empty()).then(|| quote!(impl Vars { #methods } #(#decoders)*))
    }

    fn accessors_of(&self, packed: Packed, is_used: &dyn Fn(&str) -> bool) -> Option<TokenStream> {
        let (stored, ty) = match packed {
            Packed::Register(var) => (
                &self.packing.stored[var.index()],
                self.storage.registers.register_type(var),
            ),
            Packed::Var(var) => (
                &self.packing.numbers[var.index()],
                self.storage.vars.primitive_of(var).into_token_stream(),
            ),
            Packed::Timer(_) => return None,
        };
        let &Stored {
            ref name,
            home: Home::Bits { word, shift, width },
            ..
        } = stored
        else {
            return None;
        };
        let bits = Bits::new(word, self.packing.words[word].bits, shift, width);
        let [get, set] = match packed {
            Packed::Register(var) if stored.ty.is_some() => self.of_label(var, &bits),
            Packed::Var(var) if self.chart[var].kind != VarKind::Bool => self.of_number(var, &bits),
            Packed::Register(_) | Packed::Var(_) | Packed::Timer(_) => bits.of_flag(),
        };
        let (setter, word) = (format_ident!("set_{}", name), &bits.word);
        let getter = is_used(&name.to_string())
            .then(|| quote!(#[inline] pub(super) fn #name(self) -> #ty { #get }));
        let setter = is_used(&setter.to_string()).then(
            || quote!(#[inline] pub(super) fn #setter(&mut self, value: #ty) { #word = #set; }),
        );
        let steps =
            [("increment", quote!(+=)), ("decrement", quote!(-=))].map(|(verb, operator)| {
                let (step, one) = (format_ident!("{verb}_{}", name), number(1_u64 << shift));
                (matches!(packed, Packed::Var(_)) && is_used(&step.to_string())).then(
                    || quote!(#[inline] pub(super) fn #step(&mut self) { #word #operator #one; }),
                )
            });
        Some(quote!(#getter #setter #(#steps)*))
    }

    fn of_label(&self, register: RegisterId, bits: &Bits) -> [TokenStream; 2] {
        let (index, word, ty) = (
            bits.read(),
            &bits.ty,
            self.storage.registers.register_type(register),
        );
        let get = if self.is_in_deep_stack(register) {
            quote!(#ty::of(#index))
        } else {
            self.by_index(register, &index)
        };
        [get, bits.with(&quote!(value as #word), true)]
    }

    fn is_in_deep_stack(&self, register: RegisterId) -> bool {
        matches!(self.plan.layout[register].role, Role::Beneath(stack, _) if self.plan.layout.stacks[&stack].is_deep())
    }

    /// A `match` that gives the value with that index.
    fn by_index(&self, register: RegisterId, index: &TokenStream) -> TokenStream {
        let last = self.plan.layout[register].labels.len() as u32 - 1;
        let arms = (0..=last).map(|value| {
            let index = if value == last {
                quote!(_)
            } else {
                number(value).into_token_stream()
            };
            let value = self.storage.registers.value_of(register, value);
            quote!(#index => #value,)
        });
        quote!(match #index { #(#arms)* })
    }

    /// What the getters of all a deep stack's depths call.
    fn decoders(&self) -> impl Iterator<Item = TokenStream> {
        self.plan.layout.stacks.values().filter_map(|stack| {
            let is_packed = |var: &&RegisterId| self.is_in_deep_stack(**var) && self.packing.stored[var.index()].home != Home::Field;
            let &var = stack.beneath.iter().find(is_packed)?;
            let (ty, value) = (self.storage.registers.register_type(var), self.by_index(var, &quote!(index.into())));
            Some(quote!(impl #ty { #[inline] fn of(index: impl ::core::convert::Into<u64>) -> Self { #value } }))
        })
    }

    fn of_number(&self, var: statechart_chart::VarId, bits: &Bits) -> [TokenStream; 2] {
        let (own, word) = (self.storage.vars.primitive_of(var), &bits.ty);
        let least = self.chart[var].range().map_or(0, |range| *range.start());
        let (mut get, mut distance, is_cast) = (bits.read(), quote!(value), own != *word);
        let is_compound = bits.mask.is_some();
        let bracketed =
            |value: TokenStream, is_needed: bool| if is_needed { quote!((#value)) } else { value };
        if is_cast {
            let raw = bracketed(get, is_compound);
            get = quote!(#raw as #own);
        }
        if least != 0 {
            let (raw, least) = (bracketed(get, is_cast || is_compound), integer(least));
            (get, distance) = (
                quote!(#raw.wrapping_add(#least)),
                quote!(value.wrapping_sub(#least)),
            );
        }
        if is_cast {
            // A signed distance may have wrapped, and must not spread its sign over the word.
            let unsigned = format_ident!("{}", own.to_string().replace('i', "u"));
            let via = (unsigned != own && unsigned != *word).then(|| quote!(as #unsigned));
            distance = quote!(#distance #via as #word);
        }
        [get, bits.with(&distance, is_cast)]
    }
}

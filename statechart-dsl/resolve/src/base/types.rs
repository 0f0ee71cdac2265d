//! What the chart shows of a value's Rust type.

use quote::{ToTokens, quote};
use statechart_chart::Chart;

#[derive(Clone)]
pub enum Inferred {
    Exact(syn::Type),
    /// A literal's type, which gives way to any other use.
    Likely(syn::Type),
    Unknown,
    /// Unknown because of an error that has been reported.
    Error,
}

impl Inferred {
    pub fn known(self) -> Option<syn::Type> {
        match self {
            Self::Exact(ty) | Self::Likely(ty) => Some(ty),
            Self::Unknown | Self::Error => None,
        }
    }

    pub fn is_bool(&self) -> bool {
        self.is(&syn::parse_quote!(bool))
    }

    pub fn is_time(&self, chart: &Chart) -> bool {
        self.is(&chart.time_type())
    }

    fn is(&self, wanted: &syn::Type) -> bool {
        matches!(self, Self::Exact(ty) | Self::Likely(ty) if spell(ty) == spell(wanted))
    }

    pub fn borrowed(self, is_mutable: bool) -> Self {
        let borrow = |ty: syn::Type| -> syn::Type {
            let mutability = is_mutable.then(|| quote!(mut));
            // A type with a `+` in it, such as `dyn A + B`, needs parentheses here.
            syn::parse2(quote!(&#mutability #ty))
                .unwrap_or_else(|_| syn::Type::Verbatim(quote!(&#mutability (#ty))))
        };
        match self {
            Self::Exact(ty) => Self::Exact(borrow(ty)),
            Self::Likely(ty) => Self::Likely(borrow(ty)),
            other => other,
        }
    }

    /// With `&` for an outermost `&mut`.
    pub fn shared(mut self) -> Self {
        if let Self::Exact(syn::Type::Reference(reference)) = &mut self {
            reference.mutability = None;
        }
        self
    }

    pub fn of_literal(value: &proc_macro2::TokenStream) -> Self {
        let literal = syn::parse2(value.clone());
        let ty = match &literal {
            Ok(syn::Lit::Bool(_)) => "bool",
            Ok(syn::Lit::Char(_)) => "char",
            Ok(syn::Lit::Str(_)) => "&str",
            Ok(syn::Lit::Int(number)) => number.suffix(),
            Ok(syn::Lit::Float(number)) => number.suffix(),
            _ => return Self::Unknown,
        };
        syn::parse_str(ty).map_or(Self::Unknown, Self::Likely)
    }

    /// Of two uses of a parameter, the one with the higher rank decides its type.
    pub fn rank(&self) -> u8 {
        match self {
            Self::Unknown => 0,
            Self::Error => 1,
            Self::Likely(_) => 2,
            Self::Exact(_) => 3,
        }
    }
}

/// A type as one line, the same however it was spaced, and without elided lifetimes.
pub fn spell(ty: &syn::Type) -> String {
    let mut text = String::new();
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    for part in ty.to_token_stream().to_string().split_whitespace() {
        let needs_space = text.ends_with(is_word) && part.starts_with(is_word);
        text.push_str(if needs_space { " " } else { "" });
        text.push_str(part);
    }
    text.replace("&'_ ", "&")
        .replace("<'_>", "")
        .replace(',', ", ")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_type_is_spelt_without_its_elided_lifetimes() {
        let ty = syn::parse_quote!(Map<&'_ mut dyn Draw, Cow<'_>>);
        assert_eq!(super::spell(&ty), "Map<&mut dyn Draw, Cow>");
    }
}

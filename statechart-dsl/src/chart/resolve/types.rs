//! What can be told of a value's Rust type from its spelling alone.

use quote::ToTokens;

/// What is known of a value's type.
#[derive(Clone)]
pub enum Known {
    Exactly(syn::Type),
    /// A literal's, which gives way to any other use.
    Likely(syn::Type),
    Nothing,
    /// Nothing, for a fault that has been reported.
    Faulty,
}

impl Known {
    pub fn borrowed(self, is_mutable: bool) -> Self {
        let borrow = |ty: syn::Type| -> syn::Type {
            let mutability = if is_mutable {
                quote::quote!(mut)
            } else {
                quote::quote!()
            };
            // A type with a `+` in it, such as `dyn A + B`, needs parentheses here.
            match syn::parse2(quote::quote!(&#mutability #ty)) {
                Ok(borrowed) => borrowed,
                Err(_) => syn::Type::Verbatim(quote::quote!(&#mutability (#ty))),
            }
        };
        match self {
            Self::Exactly(ty) => Self::Exactly(borrow(ty)),
            Self::Likely(ty) => Self::Likely(borrow(ty)),
            other => other,
        }
    }

    /// With `&` for an outermost `&mut`.
    pub fn shared(mut self) -> Self {
        if let Self::Exactly(syn::Type::Reference(reference)) = &mut self {
            reference.mutability = None;
        }
        self
    }

    pub fn of_literal(value: &proc_macro2::TokenStream) -> Self {
        let Ok(literal) = syn::parse2(value.clone()) else {
            return Self::Nothing;
        };
        let ty = match &literal {
            syn::Lit::Bool(_) => "bool",
            syn::Lit::Char(_) => "char",
            syn::Lit::Str(_) => "&str",
            syn::Lit::Int(number) => number.suffix(),
            syn::Lit::Float(number) => number.suffix(),
            _ => "",
        };
        syn::parse_str(ty).map_or(Self::Nothing, Self::Likely)
    }

    pub fn ty(&self) -> Option<&syn::Type> {
        match self {
            Self::Exactly(ty) | Self::Likely(ty) => Some(ty),
            Self::Nothing | Self::Faulty => None,
        }
    }

    pub fn rank(&self) -> u8 {
        match self {
            Self::Nothing => 0,
            Self::Faulty => 1,
            Self::Likely(_) => 2,
            Self::Exactly(_) => 3,
        }
    }
}

/// A type as one line, the same however it was spaced, and without elided lifetimes.
pub fn spell(ty: &syn::Type) -> String {
    let mut text = String::new();
    let is_word =
        |letter| matches!(letter, Some(letter) if letter == '_' || char::is_alphanumeric(letter));
    for part in ty.to_token_stream().to_string().split_whitespace() {
        let needs_space = is_word(text.chars().next_back()) && is_word(part.chars().next());
        text.push_str(if needs_space { " " } else { "" });
        text.push_str(part);
    }
    text.replace("&'_ ", "&")
        .replace("<'_>", "")
        .replace(',', ", ")
}

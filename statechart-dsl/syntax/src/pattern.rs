//! Reads the pattern after an event's name.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Pat;
use syn::parse::Parser;

/// Reads `(a, b)` or `{ a, b }`, as what follows a path.
pub fn parse(brackets: &TokenStream) -> syn::Result<Pat> {
    let payload = Pat::parse_single.parse2(quote!(Event #brackets))?;
    if let Pat::Struct(named) = &payload
        && let Some(attribute) = named.fields.iter().flat_map(|field| &field.attrs).next()
    {
        return Err(syn::Error::new_spanned(attribute, "remove the attribute"));
    }
    Ok(payload)
}

//! Takes the pattern after an event's name, as syn reads it, and gives its part for each field.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::Parser;
use syn::{Fields, Member, Pat, PatIdent};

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

/// The part of a [parsed](parse) payload for each of `fields`, or how it differs from them.
pub fn by_field(payload: &Pat, fields: &Fields) -> Result<Vec<Option<Pat>>, String> {
    match (payload, fields) {
        (_, Fields::Unit) => Err("has no payload".to_owned()),
        (Pat::TupleStruct(tuple), Fields::Unnamed(_)) => {
            let given: Vec<&Pat> = tuple.elems.iter().collect();
            let parts = by_position(&given, fields.len()).ok_or_else(|| {
                let rests = given.iter().filter(|part| is_rest(part)).count();
                let plural = if fields.len() == 1 { "" } else { "s" };
                match given.len() - rests {
                    _ if rests > 1 => "cannot be matched with `..` twice".to_owned(),
                    count => format!("has {} field{plural}, not {count}", fields.len()),
                }
            })?;
            Ok(parts.into_iter().map(Option::<&Pat>::cloned).collect())
        }
        (Pat::Struct(named), Fields::Named(_)) => {
            let mut parts = vec![None; fields.len()];
            for given in &named.fields {
                let name = given.member.to_token_stream();
                let is_it = |field: &syn::Field| matches!(&given.member, Member::Named(name) if field.ident.as_ref() == Some(name));
                let at = fields.iter().position(is_it);
                let at = at.ok_or_else(|| format!("has no field `{name}`"))?;
                if parts[at].replace((*given.pat).clone()).is_some() {
                    return Err(format!("is given `{name}` twice"));
                }
            }
            Ok(parts)
        }
        (_, Fields::Unnamed(_)) => Err("has no named fields".to_owned()),
        (_, Fields::Named(_)) => Err("has named fields".to_owned()),
    }
}

/// Spreads a list over `len` places; those that its `..` stands for get `None`.
pub fn by_position<'a>(list: &[&'a Pat], len: usize) -> Option<Vec<Option<&'a Pat>>> {
    let given = |parts: &[&'a Pat]| parts.iter().copied().map(Some).collect::<Vec<_>>();
    match list.split(|part| is_rest(part)).collect::<Vec<_>>()[..] {
        [all] => (all.len() == len).then(|| given(all)),
        [before, after] => {
            let skipped = len.checked_sub(before.len() + after.len())?;
            Some([given(before), vec![None; skipped], given(after)].concat())
        }
        _ => None,
    }
}

/// `..`, or `name @ ..`
pub fn is_rest(pat: &Pat) -> bool {
    match pat {
        Pat::Ident(name) => name.subpat.iter().any(|(_, inner)| is_rest(inner)),
        _ => matches!(pat, Pat::Rest(_)),
    }
}

/// A name that begins with a capital is a constant's or a variant's.
pub fn is_binding(name: &PatIdent) -> bool {
    !name.ident.to_string().starts_with(char::is_uppercase)
}

/// The patterns directly inside one.
pub fn parts(pat: &Pat) -> Vec<&Pat> {
    match pat {
        Pat::Ident(name) => name.subpat.iter().map(|(_, inner)| &**inner).collect(),
        Pat::Or(or) => or.cases.iter().collect(),
        Pat::Paren(paren) => vec![&paren.pat],
        Pat::Reference(reference) => vec![&reference.pat],
        Pat::Slice(slice) => slice.elems.iter().collect(),
        Pat::Struct(named) => named.fields.iter().map(|field| &*field.pat).collect(),
        Pat::Tuple(tuple) => tuple.elems.iter().collect(),
        Pat::TupleStruct(tuple) => tuple.elems.iter().collect(),
        _ => Vec::new(),
    }
}

/// Whether its spelling shows that it matches anything.
pub fn matches_anything(pat: &Pat) -> bool {
    let all_parts = || parts(pat).into_iter().all(matches_anything);
    match pat {
        Pat::Wild(_) | Pat::Rest(_) => true,
        Pat::Ident(name) => is_binding(name) && all_parts(),
        Pat::Paren(_) | Pat::Reference(_) | Pat::Tuple(_) => all_parts(),
        Pat::Or(or) => or.cases.iter().any(matches_anything),
        _ => false,
    }
}

//! Takes the pattern of a trigger or an arm, and gives its parts and the names that it binds.

use crate::base::draft::Draft;
use crate::base::rust::refuses_self;
use crate::base::types::Inferred;
use crate::fragments::substitute;
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use statechart_chart::{Name, Pattern, naming, pattern};
use statechart_source::limits;
use statechart_syntax::{Run, trees};
use syn::ext::IdentExt;
use syn::{Fields, GenericArgument, Pat, PathArguments, Type};

pub type Bindings = Vec<(Name, Inferred)>;

/// The tokens to read in place of those at `run`, if a fragment's parameters change them.
pub fn substituted(draft: &mut Draft<'_>, run: Run) -> Option<TokenStream> {
    let substituted = substitute::rust(draft, run);
    match draft.unbound.is_empty() {
        true => substituted,
        false => Some(with_constants(draft, draft.spell(run).parse().ok()?)),
    }
}

/// Makes each parameter of a standalone fragment a constant, so that it binds nothing.
fn with_constants(draft: &Draft<'_>, pattern: TokenStream) -> TokenStream {
    let (mut trees, mut changed) = (pattern.into_iter().peekable(), TokenStream::new());
    while let Some(tree) = trees.next() {
        changed.extend([match &tree {
            TokenTree::Group(group) => {
                trees::refilled(group, with_constants(draft, group.stream()))
            }
            TokenTree::Ident(name)
                if draft.unbound.contains(&*name.to_string())
                    && !trees::is_mark(trees.peek(), ':') =>
            {
                naming::ident(
                    &format!("ITS_{}", name.to_string().to_uppercase()),
                    name.span(),
                )
                .into()
            }
            _ => tree,
        }]);
    }
    changed
}

/// The pattern of an arm or an `if let`, which matches one value of this type, and the names that it binds.
pub fn of_value(draft: &mut Draft<'_>, run: Run, ty: Inferred) -> Option<(Pattern, Bindings)> {
    let substituted = substituted(draft, run);
    let pat = draft
        .reported(draft.tokens.arm(run, substituted))
        .filter(|_| !refuses_self(draft, run))?;
    let known = ty.clone().known();
    let part = known.as_ref().map_or((&pat, ty), |ty| {
        let (part, ty) = unwrapped(&pat, ty);
        (part, Inferred::Exact(ty.clone()))
    });
    let bindings = bindings(draft, vec![part], run, run, "result")?;
    let ty = known.unwrap_or_else(|| syn::parse_quote!(_));
    let declared = Fields::Unnamed(syn::parse_quote!((#ty)));
    Some((
        Pattern::new(vec![pat], &declared, draft.spell(run)),
        bindings,
    ))
}

/// Looks inside `Ok`, `Err` and `Some`, whose contents the type spells out.
fn unwrapped<'p>(pat: &'p Pat, ty: &'p Type) -> (&'p Pat, &'p Type) {
    let inner = || {
        let (Pat::TupleStruct(variant), Type::Path(named)) = (pat, ty) else {
            return None;
        };
        let last = named.path.segments.last()?;
        let index = match (
            &*last.ident.to_string(),
            &*variant.path.get_ident()?.to_string(),
        ) {
            ("Result", "Ok") | ("Option", "Some") => 0,
            ("Result", "Err") => 1,
            _ => return None,
        };
        let PathArguments::AngleBracketed(list) = &last.arguments else {
            return None;
        };
        match list.args.get(index)? {
            GenericArgument::Type(ty) if variant.elems.len() == 1 => {
                Some(unwrapped(&variant.elems[0], ty))
            }
            _ => None,
        }
    };
    inner().unwrap_or((pat, ty))
}

/// The part of the pattern for each field, or how they differ.
pub fn match_fields(payload: &Pat, fields: &Fields) -> Result<Vec<Pat>, String> {
    let may_leave_out = !matches!(payload, Pat::Struct(named) if named.rest.is_none());
    let parts = pattern::by_field(payload, fields)?.into_iter().zip(fields);
    parts
        .map(|(part, field)| match part {
            Some(part) => Ok(part),
            None if may_leave_out => Ok(syn::parse_quote!(_)),
            None => Err(format!(
                "also has the field `{}`: name it, or add `..`",
                field.ident.to_token_stream()
            )),
        })
        .collect()
}

/// The names that `parts` bind. They are written at `run`, and match a `noun`. Too many are an error at `blame`.
pub fn bindings(
    draft: &mut Draft<'_>,
    parts: Vec<(&Pat, Inferred)>,
    run: Run,
    blame: Run,
    noun: &str,
) -> Option<Bindings> {
    let mut found = Vec::new();
    parts
        .into_iter()
        .for_each(|(part, ty)| collect(part, ty, &mut found));
    if found.len() > limits::FIELDS {
        return draft.fail(
            blame,
            format!("this pattern binds more than {} names", limits::FIELDS),
            format!("bind the {noun} whole"),
        );
    }
    let tokens = draft.tokens;
    let name = |ident: &syn::Ident| {
        let text = ident.to_string();
        let token = run
            .indices()
            .find(|&at| tokens.text(at) == text && tokens.text(at + 1) != ":");
        Name {
            text: ident.unraw().to_string(),
            span: tokens[token.unwrap_or(run.start)].span,
            token: ident.span(),
        }
    };
    Some(
        found
            .into_iter()
            .map(|(ident, ty)| (name(ident), ty))
            .collect(),
    )
}

/// Only a binding of a whole part has a known type.
fn collect<'p>(pat: &'p Pat, ty: Inferred, found: &mut Vec<(&'p syn::Ident, Inferred)>) {
    let inside = match ty {
        Inferred::Error => Inferred::Error,
        _ => Inferred::Unknown,
    };
    match pat {
        Pat::Paren(paren) => return collect(&paren.pat, ty, found),
        Pat::Or(or) => return collect(&or.cases[0], ty, found),
        Pat::Ident(name) if pattern::is_binding(name) => {
            let ty = if name.by_ref.is_some() {
                ty.borrowed(name.mutability.is_some())
            } else {
                ty
            };
            found.push((&name.ident, ty));
        }
        _ => {}
    }
    for part in pattern::parts(pat) {
        collect(part, inside.clone(), found);
    }
}

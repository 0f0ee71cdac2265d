//! Rewrites the lifetimes in a user's type.

use crate::trees::{is_mark, refilled};
use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::quote;

/// `new_name` is asked of each lifetime, without its `'`.
pub fn rename(ty: TokenStream, new_name: &mut dyn FnMut(&Ident) -> Option<Ident>) -> TokenStream {
    let (mut renamed, mut follows_quote) = (TokenStream::new(), false);
    for tree in ty {
        let tree = match tree {
            TokenTree::Ident(name) if follows_quote => new_name(&name).unwrap_or(name).into(),
            TokenTree::Group(group) => refilled(&group, rename(group.stream(), new_name)),
            other => other,
        };
        follows_quote = is_mark(Some(&tree), '\'');
        renamed.extend([tree]);
    }
    renamed
}

/// The type with `&'_` for each `&` that has no lifetime, but for those of a function's signature.
pub fn without_bare_references(ty: TokenStream) -> TokenStream {
    let (mut trees, mut spelt) = (ty.into_iter().peekable(), TokenStream::new());
    // How many `<` are open in the signature being passed over.
    let (mut signature, mut follows_minus) = (None::<usize>, false);
    while let Some(tree) = trees.next() {
        let closes = is_mark(Some(&tree), '>') && !follows_minus;
        follows_minus = is_mark(Some(&tree), '-');
        signature = match signature {
            Some(0) if closes || is_mark(Some(&tree), ',') => None,
            Some(open) if closes => Some(open - 1),
            Some(open) => Some(open + usize::from(is_mark(Some(&tree), '<'))),
            None => starts_signature(&tree, trees.peek()).then_some(0),
        };
        match &tree {
            _ if signature.is_some() => spelt.extend([tree]),
            TokenTree::Group(group) => {
                spelt.extend([refilled(group, without_bare_references(group.stream()))]);
            }
            _ if is_mark(Some(&tree), '&') && !is_mark(trees.peek(), '\'') => {
                spelt.extend(quote!(&'_));
            }
            _ => spelt.extend([tree]),
        }
    }
    spelt
}

pub fn has_signature(ty: TokenStream) -> bool {
    let mut trees = ty.into_iter().peekable();
    while let Some(tree) = trees.next() {
        if starts_signature(&tree, trees.peek())
            || matches!(&tree, TokenTree::Group(group) if has_signature(group.stream()))
        {
            return true;
        }
    }
    false
}

/// `fn(…)`, `FnMut(…)` and their like.
fn starts_signature(tree: &TokenTree, next: Option<&TokenTree>) -> bool {
    matches!(next, Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Parenthesis)
        && matches!(tree, TokenTree::Ident(word) if word == "fn" || word.to_string().contains("Fn"))
}

#[cfg(test)]
mod tests {
    use super::{has_signature, without_bare_references};

    #[test]
    fn only_references_outside_signatures_get_a_lifetime() {
        for (ty, wanted) in [
            ("Two<&'a [u8], &u8>", "Two<&'a [u8], &'_ u8>"),
            ("&'a (&u8, &mut [&u8])", "&'a (&'_ u8, &'_ mut [&'_ u8])"),
            ("Two<&&u8, &'a &u8>", "Two<&'_ &'_ u8, &'a &'_ u8>"),
            ("Two<fn(&u8) -> &u8, &u8>", "Two<fn(&u8) -> &u8, &'_ u8>"),
            (
                "Two<Box<dyn Fn(&u8) -> Two<u8, &u8>>, &u8>",
                "Two<Box<dyn Fn(&u8) -> Two<u8, &u8>>, &'_ u8>",
            ),
        ] {
            let spelt = without_bare_references(ty.parse().unwrap()).to_string();
            assert_eq!(spelt.replace(' ', ""), wanted.replace(' ', ""));
        }
    }

    #[test]
    fn a_signature_is_found_at_any_depth() {
        let has = |ty: &str| has_signature(ty.parse().unwrap());
        assert!(has("fn()") && has("[(u8, Box<dyn FnMut(&u8)>); 2]"));
        assert!(!has("&'a (u8, u8)") && !has("&mut [FnName]"));
    }
}

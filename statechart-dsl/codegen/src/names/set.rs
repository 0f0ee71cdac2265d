//! Sets of names, and the names in some Rust.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use rustc_hash::{FxHashMap, FxHashSet};
use statechart_chart::naming::ident;
use statechart_syntax::trees::is_mark;

/// std's macros, which name nothing but by its whole path.
const SELF_CONTAINED: &[&str] = &[
    "assert",
    "assert_eq",
    "assert_ne",
    "cfg",
    "concat",
    "dbg",
    "debug_assert",
    "debug_assert_eq",
    "eprint",
    "eprintln",
    "format",
    "format_args",
    "matches",
    "panic",
    "print",
    "println",
    "stringify",
    "todo",
    "unimplemented",
    "unreachable",
    "vec",
    "write",
    "writeln",
];

/// What the parameters of public methods are called.
const PARAMETERS: [&str; 6] = ["cx", "dt", "event", "ids", "name", "state"];

/// A set of names, which can give one more.
#[derive(Clone, Default)]
pub struct NameSet {
    names: FxHashSet<String>,
    /// Those of the [`PARAMETERS`] that may mean an item of the user's.
    items: Vec<&'static str>,
    /// How often each name has been claimed, so that a thousand namesakes need not count from two.
    claims: FxHashMap<String, usize>,
    /// Whether the tokens call a macro, which could mention any name at all.
    pub has_opaque_macro: bool,
}

impl NameSet {
    pub fn of(names: &[&str]) -> Self {
        Self {
            names: names.iter().map(|&name| name.to_owned()).collect(),
            ..Self::default()
        }
    }

    pub fn add(&mut self, name: &Ident) {
        self.names
            .insert(name.to_string().trim_start_matches("r#").to_owned());
    }

    pub fn has(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    /// Adds every identifier among the tokens, and any that a format string may hold.
    pub fn add_all(&mut self, tokens: &dyn ToTokens) {
        let trees: Vec<TokenTree> = tokens.to_token_stream().into_iter().collect();
        for (at, tree) in trees.iter().enumerate() {
            match tree {
                TokenTree::Ident(name) => {
                    let is_macro = is_mark(trees.get(at + 1), '!')
                        && matches!(trees.get(at + 2), Some(TokenTree::Group(_)));
                    self.has_opaque_macro |=
                        is_macro && !SELF_CONTAINED.iter().any(|known| name == known);
                    self.add(name);
                    let is_dot = |back| at >= back && is_mark(trees.get(at - back), '.');
                    if !(is_dot(1) && !is_dot(2) || is_mark(trees.get(at + 1), ':')) {
                        self.note_item(&name.to_string());
                    }
                }
                TokenTree::Group(group) => self.add_all(&group.stream()),
                TokenTree::Literal(literal) => {
                    let text = literal.to_string();
                    let inside = text
                        .split('{')
                        .skip(1)
                        .filter_map(|rest| rest.split([':', '}']).next());
                    inside.for_each(|name| self.add_item(name));
                }
                TokenTree::Punct(_) => {}
            }
        }
    }

    /// As [`Self::add_all`], where the names that `is_bound` picks are known to be variables.
    pub fn add_all_binding(&mut self, tokens: &dyn ToTokens, is_bound: impl Fn(&str) -> bool) {
        let earlier = std::mem::take(&mut self.items);
        self.add_all(tokens);
        self.items.retain(|name| !is_bound(name));
        earlier.into_iter().for_each(|name| self.note_item(name));
    }

    pub fn add_item(&mut self, name: &str) {
        self.add_text(name);
        self.note_item(name);
    }

    fn note_item(&mut self, name: &str) {
        let name = name.trim_start_matches("r#");
        if !self.items.contains(&name) {
            self.items
                .extend(PARAMETERS.into_iter().find(|&known| known == name));
        }
    }

    /// Whether a parameter of this name could hide something that the user's Rust means.
    pub fn may_be_item(&self, parameter: &str) -> bool {
        self.has_opaque_macro || self.items.contains(&parameter)
    }

    pub fn in_tokens(tokens: &dyn ToTokens) -> Self {
        let mut taken = Self::default();
        taken.add_all(tokens);
        taken
    }

    pub fn add_text(&mut self, name: &str) {
        self.names.insert(name.to_owned());
    }

    pub fn remove(&mut self, name: &str) {
        self.names.remove(name);
    }

    /// `wanted`, with a number if it is taken.
    pub fn free(&self, wanted: &str) -> Ident {
        let first = self.claims.get(wanted).map_or(2, |&claims| claims.max(2));
        let numbered = (first..).map(|number| format!("{wanted}{number}"));
        let name = std::iter::once(wanted.to_owned())
            .chain(numbered)
            .find(|name| !self.has(name));
        ident(&name.unwrap_or_default(), Span::call_site())
    }

    /// A name that is free with each prefix too, as `x` is with `set_x`.
    pub fn claim_with(&mut self, prefixes: &[&str], wanted: &str) -> Ident {
        loop {
            let name = self.claim(wanted);
            let others: Vec<Ident> = prefixes
                .iter()
                .map(|prefix| format_ident!("{prefix}_{}", name))
                .collect();
            if others.iter().all(|other| !self.has(&other.to_string())) {
                others.iter().for_each(|other| self.add(other));
                return name;
            }
        }
    }

    pub fn claim(&mut self, wanted: &str) -> Ident {
        let name = self.free(wanted);
        self.add(&name);
        *self.claims.entry(wanted.to_owned()).or_default() += 1;
        name
    }
}

/// Whether `name` stands anywhere among the tokens as a value, and not as a field, a method, a
/// lifetime or part of a path.
pub fn mentions(tokens: &TokenStream, name: &Ident) -> bool {
    let (mut trees, mut marks) = (tokens.clone().into_iter().peekable(), [' '; 2]);
    while let Some(tree) = trees.next() {
        let is_mention = match &tree {
            TokenTree::Ident(word) => {
                let is_member =
                    matches!(marks, [':', ':'] | [_, '\'']) || marks[1] == '.' && marks[0] != '.';
                !is_member && !is_mark(trees.peek(), ':') && word == name
            }
            TokenTree::Group(group) => mentions(&group.stream(), name),
            TokenTree::Punct(_) | TokenTree::Literal(_) => false,
        };
        if is_mention {
            return true;
        }
        marks = [
            marks[1],
            if let TokenTree::Punct(mark) = &tree {
                mark.as_char()
            } else {
                ' '
            },
        ];
    }
    false
}

/// The names among the tokens that do not follow a `::` or a `type`.
pub fn unqualified(tokens: TokenStream, names: &mut FxHashSet<String>) {
    let mut colons = 0;
    for tree in tokens {
        match &tree {
            TokenTree::Ident(word) if colons < 2 => _ = names.insert(word.to_string()),
            TokenTree::Group(group) => unqualified(group.stream(), names),
            _ => {}
        }
        colons = if is_mark(Some(&tree), ':') {
            colons + 1
        } else if matches!(&tree, TokenTree::Ident(word) if word == "type") {
            2
        } else {
            0
        };
    }
}

/// `_`, unless the body uses it.
pub fn param_name(name: &Ident, body: &TokenStream) -> TokenStream {
    if mentions(body, name) {
        quote!(#name)
    } else {
        quote!(_)
    }
}

//! Takes generated tokens, and gives the text of a file: formatted, with a blank line between
//! items, and on each line of the user's Rust a comment that says where to edit it.

use super::Writer;
use proc_macro2::{Delimiter, Group, Ident, Literal, Spacing, TokenStream, TokenTree};
use quote::quote;
use statechart_source::{FileId, Span};
use statechart_syntax::trees::{is_mark, refilled};
use statechart_syntax::{Syntax, Token};

/// Words that a suffix would take their meaning from, though Rust lets them be names.
const WEAK_KEYWORDS: &[&str] = &["auto", "default", "macro_rules", "raw", "safe", "union"];

const ITEM_STARTS: &[&str] = &[
    "///",
    "#[",
    "async fn ",
    "const _",
    "enum ",
    "fn ",
    "impl",
    "mod ",
    "pub ",
    "pub(",
    "struct ",
    "trait ",
];

impl Writer<'_> {
    /// Notes that these tokens stand for what the user wrote at `span`.
    pub fn written_at(&self, span: Span, tokens: TokenStream) -> TokenStream {
        if !self.is_file {
            return tokens;
        }
        let place = [span.file.0, span.start, span.end].map(Literal::u32_unsuffixed);
        TokenTree::from(Group::new(Delimiter::None, quote!(@ #(#place)* #tokens))).into()
    }
}

/// What [`Writer::written_at`] put into a group.
pub(super) fn noted(group: &Group) -> Option<(Span, TokenStream)> {
    if group.delimiter() != Delimiter::None {
        return None;
    }
    let mut trees = group.stream().into_iter();
    trees.next().filter(|first| is_mark(Some(first), '@'))?;
    let mut number = || trees.next()?.to_string().parse().ok();
    let (file, start, end) = (FileId(number()?), number()?, number()?);
    Some((Span { file, start, end }, trees.collect()))
}

/// The tokens without their notes.
pub(super) fn plain(tokens: TokenStream) -> TokenStream {
    let mut trees = Vec::new();
    for tree in tokens {
        match tree {
            TokenTree::Group(group) => match noted(&group) {
                Some((_, inside)) => trees.extend(plain(inside)),
                None => trees.push(refilled(&group, plain(group.stream()))),
            },
            other => trees.push(other),
        }
    }
    trees.into_iter().collect()
}

pub fn text(code: TokenStream, syntax: &Syntax) -> String {
    let mut marker = Marker::new(syntax);
    let formatted = format(marker.mark(code, None));
    let mut places = marker.places.into_iter();
    let (mut text, mut ends_item) = (String::new(), false);
    for line in formatted.lines() {
        let code = line.replace(marker.name, "");
        if ends_item
            && ITEM_STARTS
                .iter()
                .any(|start| code.trim_start().starts_with(start))
        {
            text.push('\n');
        }
        ends_item = code.ends_with(['}', ';']) && !code.trim_start().starts_with("//");
        text += &code.replace(marker.line_break, "\n");
        let mut own: Vec<_> = places
            .by_ref()
            .take(line.matches(marker.name).count())
            .collect();
        own.sort();
        own.dedup();
        for (at, (file, number)) in own.into_iter().enumerate() {
            let (before, file) = (
                if at == 0 { " //" } else { "," },
                syntax.sources.short_name(file),
            );
            text += &format!("{before} {}:{number}", file.escape_debug());
        }
        text.push('\n');
    }
    text
}

/// Puts a letter after each name of the user's, by which it is found again once it has a line.
struct Marker<'a> {
    syntax: &'a Syntax,
    name: char,
    /// Stands for a line break inside a literal, after which no comment may go.
    line_break: char,
    /// The file and line of each marked name, in order.
    places: Vec<(FileId, usize)>,
}

/// The piece of a chart that some tokens stand for, and those of its own that are still to come.
struct Origin<'a> {
    span: Span,
    rest: &'a [Token],
}

impl<'a> Marker<'a> {
    fn new(syntax: &'a Syntax) -> Self {
        let is_unused = |&letter: &char| {
            unicode_ident::is_xid_continue(letter)
                && syntax
                    .sources
                    .files()
                    .iter()
                    .all(|file| !file.text.contains(letter))
        };
        let mut letters = ('\u{1c0}'..=char::MAX).filter(is_unused);
        let [name, line_break] = [(); 2].map(|()| letters.next().unwrap_or('\u{1c0}'));
        Self {
            syntax,
            name,
            line_break,
            places: Vec::new(),
        }
    }

    fn mark(&mut self, tokens: TokenStream, mut origin: Option<&mut Origin<'a>>) -> TokenStream {
        let (mut marked, mut trees) = (Vec::new(), tokens.into_iter().peekable());
        while let Some(tree) = trees.next() {
            match tree {
                // The formatter prints these as comments.
                TokenTree::Group(group) if is_doc(&group) => marked.push(group.into()),
                TokenTree::Group(group) => match noted(&group) {
                    Some((span, inside)) => {
                        let rest = self.syntax.tokens.within(span);
                        marked.extend(self.mark(inside, Some(&mut Origin { span, rest })));
                    }
                    None => {
                        let (delimiter, inside) = (group.delimiter(), group.stream());
                        // With one owner left, the tokens are moved and not copied.
                        drop(group);
                        let inside = self.mark(inside, origin.as_deref_mut());
                        marked.push(Group::new(delimiter, inside).into());
                    }
                },
                // The formatter knows some macros by their names.
                TokenTree::Ident(name) if !is_mark(trees.peek(), '!') => {
                    match origin.as_deref_mut() {
                        Some(origin) if is_name(&name) => {
                            marked.extend(self.mark_name(&name, origin))
                        }
                        _ => marked.push(name.into()),
                    }
                }
                TokenTree::Literal(literal) if literal.to_string().contains('\n') => {
                    marked.extend(
                        self.fold(&literal.to_string())
                            .unwrap_or_else(|| quote!(#literal)),
                    );
                }
                other => marked.push(other),
            }
        }
        marked.into_iter().collect()
    }

    /// A literal on one line. One that escapes a line break is spelt anew, without it.
    fn fold(&self, literal: &str) -> Option<TokenStream> {
        if let Ok(folded) = literal.replace('\n', &self.line_break.to_string()).parse() {
            return Some(folded);
        }
        let spelt = match syn::parse_str(literal).ok()? {
            syn::Lit::Str(text) => Literal::string(&text.value()),
            syn::Lit::ByteStr(bytes) => Literal::byte_string(&bytes.value()),
            syn::Lit::CStr(text) => Literal::c_string(&text.value()),
            _ => return None,
        };
        Some(quote!(#spelt))
    }

    fn mark_name(&mut self, name: &Ident, origin: &mut Origin<'a>) -> TokenStream {
        let text = name.to_string();
        if let Some(at) = origin.rest.iter().position(|token| *token.text == text) {
            (origin.span, origin.rest) = (origin.rest[at].span, &origin.rest[at + 1..]);
        }
        self.places.push((
            origin.span.file,
            self.syntax.sources.position(origin.span).0,
        ));
        format!("{text}{}", self.name)
            .parse()
            .expect("a name with one more letter is a name")
    }
}

fn is_name(word: &Ident) -> bool {
    syn::parse2::<Ident>(quote!(#word)).is_ok() && !WEAK_KEYWORDS.iter().any(|weak| word == weak)
}

fn is_doc(group: &Group) -> bool {
    group.delimiter() == Delimiter::Bracket
        && matches!(group.stream().into_iter().next(), Some(TokenTree::Ident(word)) if word == "doc")
}

/// If a user's block is not Rust, the code stays as it is, for rustc to say why.
fn format(code: TokenStream) -> String {
    #[cfg(feature = "pretty")]
    if let Ok(file) = syn::parse2(code.clone()) {
        return prettyplease::unparse(&file);
    }
    let mut text = String::new();
    write_lines(code, &mut text);
    text
}

/// Ends a line after each `}`: on one line, clippy takes `if a {} if b {}` for a missing `else`.
fn write_lines(code: TokenStream, text: &mut String) {
    for tree in code {
        match tree {
            TokenTree::Group(group) => {
                let (open, close) = match group.delimiter() {
                    Delimiter::Brace => ("{ ", "}\n"),
                    Delimiter::Parenthesis => ("(", ") "),
                    Delimiter::Bracket => ("[", "] "),
                    Delimiter::None => ("", ""),
                };
                text.push_str(open);
                write_lines(group.stream(), text);
                text.push_str(close);
            }
            TokenTree::Punct(mark) if mark.spacing() == Spacing::Joint => text.push(mark.as_char()),
            other => text.push_str(&format!("{other} ")),
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn unformatted_code_has_a_line_for_each_block() {
        let mut text = String::new();
        super::write_lines(quote::quote!(if a >= b { f("} x") } if c {}), &mut text);
        assert_eq!(text, "if a >= b { f (\"} x\" ) }\nif c { }\n");
    }
}

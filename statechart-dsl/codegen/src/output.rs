//! What differs between a macro's expansion and a file, and how numbers are spelt in both.

use proc_macro2::{Delimiter, Group, Literal, TokenStream, TokenTree};
use quote::quote;
use statechart_chart::Chart;
use statechart_source::{FileId, Span};
use statechart_syntax::trees::is_mark;

pub struct Output {
    pub is_file: bool,
}

impl Output {
    /// Notes that these tokens stand for what the user wrote at `span`.
    pub fn written_at(&self, span: Span, tokens: TokenStream) -> TokenStream {
        if !self.is_file {
            return tokens;
        }
        let place = [span.file.0, span.start, span.end].map(Literal::u32_unsuffixed);
        TokenTree::from(Group::new(Delimiter::None, quote!(@ #(#place)* #tokens))).into()
    }

    /// One of thousands. Only in a file does anyone read it, and to space its digits is slow.
    pub fn table_number(&self, value: u64) -> Literal {
        if self.is_file {
            number(value)
        } else {
            Literal::u64_unsuffixed(value)
        }
    }
}

/// What [`Output::written_at`] put into a group.
pub fn noted(group: &Group) -> Option<(Span, TokenStream)> {
    if group.delimiter() != Delimiter::None {
        return None;
    }
    let mut trees = group.stream().into_iter();
    trees.next().filter(|first| is_mark(Some(first), '@'))?;
    let mut number = || trees.next()?.to_string().parse().ok();
    let (file, start, end) = (FileId(number()?), number()?, number()?);
    Some((Span { file, start, end }, trees.collect()))
}

/// With an underscore between each three digits, if it is long.
pub fn number<N: TryInto<u128>>(value: N) -> Literal {
    let value = value.try_into().unwrap_or(u128::MAX);
    if value < 100_000 {
        return Literal::u128_unsuffixed(value);
    }
    let digits = value.to_string();
    let groups: Vec<_> = digits
        .as_bytes()
        .rchunks(3)
        .rev()
        .map(String::from_utf8_lossy)
        .collect();
    groups.join("_").parse().expect("digits are a literal")
}

pub fn integer(value: i64) -> TokenStream {
    let (sign, digits) = ((value < 0).then(|| quote!(-)), number(value.unsigned_abs()));
    quote!(#sign #digits)
}

/// In groups of four digits, which past two bytes are hexadecimal.
pub fn binary(bits: u64) -> Literal {
    let (prefix, digits) = if bits > u16::MAX.into() {
        ("0x", format!("{bits:X}"))
    } else {
        ("0b", format!("{bits:b}"))
    };
    let groups: Vec<_> = digits
        .as_bytes()
        .rchunks(4)
        .rev()
        .map(String::from_utf8_lossy)
        .collect();
    format!("{prefix}{}", groups.join("_"))
        .parse()
        .expect("it is a number")
}

/// With fewer states and transitions, docs and code for each cost rustc little.
const FEWEST_OF_A_LARGE_CHART: usize = 256;

/// Whether to spare rustc: a large chart has shorter docs, and tables for its queries.
pub fn is_large(chart: &Chart) -> bool {
    chart.states.len().max(chart.transitions.len()) >= FEWEST_OF_A_LARGE_CHART
}

//! What the text of a literal or a path tells of its value.

use quote::ToTokens;
use statechart_syntax::pattern;
use std::cmp::Ordering;
use syn::ext::IdentExt;
use syn::parse::Parser;
use syn::{Expr, Lit, Pat};

pub enum Literal {
    /// Whether it is not negative, and its two's complement: in this order they sort as numbers do.
    Integer(bool, u128),
    Float(f64),
    Char(char),
    Bool(bool),
    Text(Vec<u8>),
}

/// The value of a literal, or of a constant such as `u8::MAX`.
pub fn literal(pat: &Pat) -> Option<Literal> {
    let Pat::Lit(syn::PatLit { lit, .. }) = pat else {
        return bound_of_a_type(&path(pat)?);
    };
    Some(match lit {
        Lit::Int(number) => match number.base10_parse::<i128>() {
            Ok(signed) => Literal::signed(signed),
            Err(_) => Literal::Integer(true, number.base10_parse().ok()?),
        },
        Lit::Byte(byte) => Literal::signed(byte.value().into()),
        Lit::Float(number) => Literal::Float(number.base10_parse().ok()?),
        Lit::Char(letter) => Literal::Char(letter.value()),
        Lit::Bool(value) => Literal::Bool(value.value),
        Lit::Str(text) => Literal::Text(text.value().into_bytes()),
        Lit::ByteStr(bytes) => Literal::Text(bytes.value()),
        _ => return None,
    })
}

fn bound_of_a_type(path: &[String]) -> Option<Literal> {
    let [.., ty, bound] = path else { return None };
    let (sign, bits) = ty.split_at_checked(1)?;
    let bits = bits
        .parse::<u32>()
        .ok()
        .filter(|bits| (8..=128).contains(bits))?;
    Some(match (sign, &**bound) {
        ("u", "MIN") => Literal::signed(0),
        ("u", "MAX") => Literal::Integer(true, u128::MAX >> (128 - bits)),
        ("i", "MIN") => Literal::signed(i128::MIN >> (128 - bits)),
        ("i", "MAX") => Literal::signed(i128::MAX >> (128 - bits)),
        _ => return None,
    })
}

impl Literal {
    fn signed(number: i128) -> Self {
        Self::Integer(number >= 0, number.cast_unsigned())
    }

    /// `b"ab"` as `[97, 98]`.
    pub fn as_slice(pat: &Pat) -> Option<Pat> {
        let Self::Text(bytes) = literal(pat)? else {
            return None;
        };
        Some(syn::parse_quote!([#(#bytes),*]))
    }

    /// `None` for values of different types. A script may write a float as an integer.
    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Integer(sign, a), Self::Integer(other_sign, b)) => {
                Some((sign, a).cmp(&(other_sign, b)))
            }
            (Self::Char(a), Self::Char(b)) => Some(a.cmp(b)),
            (Self::Bool(a), Self::Bool(b)) => Some(a.cmp(b)),
            (Self::Text(a), Self::Text(b)) => Some(a.cmp(b)),
            _ => self.as_float()?.partial_cmp(&other.as_float()?),
        }
    }

    fn as_float(&self) -> Option<f64> {
        match *self {
            Self::Float(number) => Some(number),
            Self::Integer(_, number) => Some(number.cast_signed() as f64),
            _ => None,
        }
    }

    pub fn is_in(&self, range: &syn::PatRange) -> Option<bool> {
        let order = |bound: &Option<Box<Expr>>, if_open| match bound {
            Some(bound) => self.compare(&literal(
                &Pat::parse_single.parse2(bound.to_token_stream()).ok()?,
            )?),
            None => Some(if_open),
        };
        let is_from_start = order(&range.start, Ordering::Greater).map(Ordering::is_ge);
        let is_to_end = order(&range.end, Ordering::Less).map(match range.limits {
            syn::RangeLimits::Closed(_) => Ordering::is_le,
            syn::RangeLimits::HalfOpen(_) => Ordering::is_lt,
        });
        match (is_from_start, is_to_end) {
            (Some(false), _) | (_, Some(false)) => Some(false),
            _ => is_from_start.and(is_to_end),
        }
    }
}

/// The path of a variant, a struct or a constant. One that ends in lower case is a function's.
fn path(pat: &Pat) -> Option<Vec<String>> {
    let names: Vec<_> = match pat {
        Pat::Ident(name) if !pattern::is_binding(name) => vec![&name.ident],
        Pat::Path(syn::PatPath {
            path, qself: None, ..
        })
        | Pat::Struct(syn::PatStruct {
            path, qself: None, ..
        })
        | Pat::TupleStruct(syn::PatTupleStruct {
            path, qself: None, ..
        }) => path.segments.iter().map(|segment| &segment.ident).collect(),
        _ => return None,
    };
    let names: Vec<_> = names.iter().map(|name| name.unraw().to_string()).collect();
    let is_call =
        matches!(pat, Pat::TupleStruct(_)) && names.last()?.starts_with(char::is_lowercase);
    (!is_call).then_some(names)
}

/// Whether two patterns name one variant or constant. `Enter` is taken for `Key::Enter`, and two
/// members of one type are taken to differ; any other constant may have any value.
pub(super) fn same_path(a: &Pat, b: &Pat) -> Option<bool> {
    let (a, b) = (path(a)?, path(b)?);
    if a.ends_with(&b) || b.ends_with(&a) {
        return Some(true);
    }
    let ((a, owner), (b, other_owner)) = (a.split_last()?, b.split_last()?);
    let is_constant = |name: &str| {
        name.matches(char::is_uppercase).count() > 1 && !name.contains(char::is_lowercase)
    };
    let are_siblings = owner.last().is_some_and(|owner| {
        owner.starts_with(char::is_uppercase) && Some(owner) == other_owner.last()
    });
    (a != b && (are_siblings || !is_constant(a) && !is_constant(b))).then_some(false)
}

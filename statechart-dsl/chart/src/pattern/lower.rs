//! Takes a pattern as syn reads it, and gives its [`Shape`].
//!
//! Whatever is not positively understood is a constant or opaque, and so may go either way.

use super::{Brackets, Constructor, Integer, Member, Scalar, Shape, Type};
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::Parser;
use syn::{Expr, Fields, Lit, Pat, PatIdent};

impl Shape {
    pub fn of(pat: &Pat, ty: &Type) -> Self {
        understood(pat, ty).unwrap_or_else(|| Self::Opaque(pat.to_token_stream().to_string()))
    }

    /// What the spelling of an expression tells of its value. Its lower-case names are bindings.
    pub fn of_expression(tokens: TokenStream, ty: &Type) -> Self {
        // `1 | 2` and `0..9` are patterns too, but mean something else there.
        fn as_value(shape: &Shape) -> Shape {
            match shape {
                Shape::Or(_) | Shape::Range { .. } | Shape::Opaque(_) => Shape::Any,
                other => other.map(as_value),
            }
        }
        let pat = Pat::parse_single.parse2(tokens);
        pat.map_or(Self::Any, |pat| as_value(&Self::of(&pat, ty)))
    }
}

fn understood(pat: &Pat, ty: &Type) -> Option<Shape> {
    Some(match pat {
        Pat::Wild(_) | Pat::Rest(_) => Shape::Any,
        Pat::Paren(syn::PatParen { pat, .. }) | Pat::Reference(syn::PatReference { pat, .. }) => {
            Shape::of(pat, ty)
        }
        Pat::Ident(name) if is_binding(name) => {
            let inner = name.subpat.as_ref();
            let inner = inner.map_or(Shape::Any, |(_, inner)| Shape::of(inner, ty));
            Shape::Binding(name.ident.unraw().to_string(), Box::new(inner))
        }
        Pat::Ident(name) if name.subpat.is_none() => named(vec![name.ident.unraw().to_string()]),
        Pat::Path(path) if path.qself.is_none() => named(names(&path.path)),
        Pat::Lit(literal) => of_literal(&literal.lit, ty)?,
        Pat::Or(or) => Shape::Or(or.cases.iter().map(|case| Shape::of(case, ty)).collect()),
        Pat::Range(range) => {
            let bound = |bound: &Expr| {
                let pat = Pat::parse_single.parse2(bound.to_token_stream()).ok()?;
                let shape = Shape::of(&pat, ty);
                let is_value = matches!(shape, Shape::Scalar(_) | Shape::Constant(_));
                is_value.then(|| Box::new(shape))
            };
            let [start, end] = [&range.start, &range.end].map(|end| end.as_deref().map(bound));
            Shape::Range {
                start: start.map_or(Some(None), |start| start.map(Some))?,
                end: end.map_or(Some(None), |end| end.map(Some))?,
                includes_end: matches!(range.limits, syn::RangeLimits::Closed(_)),
            }
        }
        Pat::Slice(_) => {
            let parts = parts(pat);
            let shapes = |parts: &[&Pat]| {
                parts
                    .iter()
                    .map(|item| Shape::of(item, ty.item()))
                    .collect()
            };
            match parts.iter().position(|part| is_rest(part)) {
                Some(rest) => Shape::Slice {
                    before: shapes(&parts[..rest]),
                    rest: Some(Box::new(Shape::of(parts[rest], ty))),
                    after: shapes(&parts[rest + 1..]),
                },
                None => Shape::items(shapes(&parts)),
            }
        }
        Pat::Tuple(_) => in_round_brackets(Vec::new(), &parts(pat), ty),
        Pat::TupleStruct(tuple) if tuple.qself.is_none() => {
            let path = names(&tuple.path);
            // In a value, it is a function's.
            if path.last()?.starts_with(char::is_lowercase) {
                return None;
            }
            in_round_brackets(path, &parts(pat), ty)
        }
        Pat::Struct(record) if record.qself.is_none() => {
            let path = names(&record.path);
            let fields = record.fields.iter().map(|field| match &field.member {
                syn::Member::Named(name) => {
                    let member = Member::Named(name.unraw().to_string());
                    (member, Shape::of(&field.pat, &Type::Unknown))
                }
                syn::Member::Unnamed(index) => {
                    let index = index.index as usize;
                    let ty = ty.field(&path[path.len() - 1], index);
                    (Member::Index(index), Shape::of(&field.pat, ty))
                }
            });
            Shape::Constructor(Constructor {
                fields: fields.collect(),
                path,
                brackets: Brackets::Curly,
                has_rest: record.rest.is_some(),
            })
        }
        _ => return None,
    })
}

fn in_round_brackets(path: Vec<String>, parts: &[&Pat], ty: &Type) -> Shape {
    let rest = parts.iter().position(|part| is_rest(part));
    let name = path.last().map_or("", String::as_str);
    let given = parts.iter().enumerate().filter(|&(at, _)| Some(at) != rest);
    let fields = given.map(|(at, part)| {
        let member = match rest {
            Some(rest) if at > rest => Member::FromEnd(parts.len() - at),
            _ => Member::Index(at),
        };
        let ty = match member.resolved(ty.arity()) {
            Some(Member::Index(index)) => ty.field(name, index),
            _ => &Type::Unknown,
        };
        (member, Shape::of(part, ty))
    });
    Shape::Constructor(Constructor {
        fields: fields.collect(),
        path,
        brackets: Brackets::Round,
        has_rest: rest.is_some(),
    })
}

pub(super) fn names(path: &syn::Path) -> Vec<String> {
    let segments = path.segments.iter();
    segments
        .map(|segment| segment.ident.unraw().to_string())
        .collect()
}

/// A path is a variant's if it ends in `CamelCase`, or is like `Key::A`. Any other is a constant's.
fn named(path: Vec<String>) -> Shape {
    let (name, owner) = match &path[..] {
        [.., owner, name] => (&**name, &**owner),
        _ => (&*path[0], ""),
    };
    let is_standard = path.len() == 2 || matches!(&*path[0], "core" | "std");
    match (Type::primitive(owner), name) {
        // Those of `usize` and `isize` depend on the target.
        (Some(Type::Integer(range)), "MIN" | "MAX") if is_standard && !owner.ends_with("size") => {
            let bound = if name == "MIN" {
                range.start()
            } else {
                range.end()
            };
            return Shape::Scalar(Scalar::Integer(*bound));
        }
        (Some(Type::Char), "MAX") if is_standard => return Shape::Scalar(Scalar::Char(char::MAX)),
        (Some(Type::Char), "MIN") if is_standard => return Shape::Scalar(Scalar::Char('\0')),
        _ => {}
    }
    let is_variant = name.starts_with(char::is_uppercase)
        && (name.contains(char::is_lowercase)
            || name.matches(char::is_uppercase).count() == 1
                && owner.starts_with(char::is_uppercase));
    if !is_variant {
        return Shape::Constant(path);
    }
    Shape::Constructor(Constructor {
        path,
        brackets: Brackets::None,
        fields: Vec::new(),
        has_rest: false,
    })
}

fn of_literal(literal: &Lit, ty: &Type) -> Option<Shape> {
    let is_float = |suffix: &str| matches!(ty, Type::F32 | Type::F64) || suffix.starts_with('f');
    Some(match literal {
        Lit::Int(number) if is_float(number.suffix()) => {
            float(number.base10_digits(), number.suffix(), ty)?
        }
        // Such as `3s`, in a script.
        Lit::Int(number)
            if !number.suffix().is_empty() && Type::primitive(number.suffix()).is_none() =>
        {
            return None;
        }
        Lit::Float(number) => float(number.base10_digits(), number.suffix(), ty)?,
        Lit::Int(number) => Shape::Scalar(Scalar::Integer(match number.base10_parse::<i128>() {
            Ok(signed) => signed.into(),
            Err(_) => Integer::Natural(number.base10_parse().ok()?),
        })),
        Lit::Byte(byte) => Shape::integer(byte.value().into()),
        Lit::Char(letter) => Shape::Scalar(Scalar::Char(letter.value())),
        Lit::Bool(value) => Shape::boolean(value.value),
        Lit::Str(text) => Shape::Text(text.value()),
        Lit::ByteStr(bytes) => Shape::Bytes(bytes.value()),
        _ => return None,
    })
}

/// `None` if the value depends on a type that is not known.
fn float(digits: &str, suffix: &str, ty: &Type) -> Option<Shape> {
    let double: f64 = digits.parse().ok()?;
    let single: f64 = digits.parse::<f32>().ok()?.to_string().parse().ok()?;
    let value = match Type::primitive(suffix).as_ref().unwrap_or(ty) {
        Type::F32 => single,
        Type::F64 => double,
        _ => Some(double).filter(|&double| double == single)?,
    };
    // Adding zero makes `-0.0` the `0.0` that it equals.
    Some(Shape::Scalar(Scalar::Float((value + 0.0).to_bits())))
}

/// The part of a payload, parsed as `Event(…)` or `Event { … }`, for each of `fields`, or how it differs from them.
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
                let is_it = |field: &syn::Field| matches!(&given.member, syn::Member::Named(name) if field.ident.as_ref() == Some(name));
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
    !name
        .ident
        .unraw()
        .to_string()
        .starts_with(char::is_uppercase)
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

#[cfg(test)]
mod tests {
    use super::*;

    fn shape(pat: &str, ty: &str) -> Shape {
        let pat = Pat::parse_multi.parse_str(pat).unwrap();
        Shape::of(&pat, &Type::of(&syn::parse_str(ty).unwrap()))
    }

    #[test]
    fn spellings_of_one_value_have_one_shape() {
        for (one, other, ty) in [
            ("Some::<u8>(1)", "Some(0x1_u8)", "Option<u8>"),
            ("&(b'a')", "97", "&u8"),
            ("1f32", "1.0", "Reading"),
            ("0.1", "0.100000001", "f32"),
            ("-0.0", "0e0", "f64"),
            ("r#None", "None", "Option<u8>"),
            ("core::u8::MAX", "255", "u8"),
        ] {
            assert_eq!(shape(one, ty), shape(other, ty), "{one}");
        }
    }

    #[test]
    fn what_is_not_understood_is_left_to_rust() {
        for pat in [
            "0.100000001",
            "<T>::Variant",
            "digit!()",
            "c\"a\"",
            "0..Key::Last",
        ] {
            assert!(matches!(shape(pat, "Reading"), Shape::Opaque(_)), "{pat}");
        }
        for pat in ["LIMIT", "A", "Key::ESC", "usize::MAX", "own::u8::MAX"] {
            assert!(matches!(shape(pat, "Reading"), Shape::Constant(_)), "{pat}");
        }
    }
}

//! What the spelling of a declared type tells of its values.

use super::{Integer, Member, Scalar, Shape};
use std::ops::RangeInclusive;
use syn::{Expr, GenericArgument, Lit, PathArguments};

/// A reference is the type behind it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    Bool,
    Char,
    Integer(RangeInclusive<Integer>),
    F32,
    F64,
    Str,
    Option(Box<Type>),
    Result(Box<Type>, Box<Type>),
    Tuple(Vec<Type>),
    Slice(Box<Type>),
    /// With its length, if that is a literal.
    Array(Box<Type>, Option<usize>),
    /// The user's own, by its path.
    Named(Vec<String>),
    Unknown,
}

impl Type {
    pub fn of_fields(fields: &syn::Fields) -> Vec<Self> {
        fields.iter().map(|field| Self::of(&field.ty)).collect()
    }

    pub fn of(ty: &syn::Type) -> Self {
        match ty {
            syn::Type::Reference(syn::TypeReference { elem, .. })
            | syn::Type::Paren(syn::TypeParen { elem, .. })
            | syn::Type::Group(syn::TypeGroup { elem, .. }) => Self::of(elem),
            syn::Type::Tuple(tuple) => Self::Tuple(tuple.elems.iter().map(Self::of).collect()),
            syn::Type::Slice(slice) => Self::Slice(Box::new(Self::of(&slice.elem))),
            syn::Type::Array(array) => {
                let length = match &array.len {
                    Expr::Lit(syn::ExprLit {
                        lit: Lit::Int(length),
                        ..
                    }) => length.base10_parse().ok(),
                    _ => None,
                };
                Self::Array(Box::new(Self::of(&array.elem)), length)
            }
            syn::Type::Path(named) if named.qself.is_none() => Self::of_path(&named.path),
            _ => Self::Unknown,
        }
    }

    fn of_path(path: &syn::Path) -> Self {
        let names = super::lower::names(path);
        let argument = |at: usize| match path.segments.last().map(|last| &last.arguments) {
            Some(PathArguments::AngleBracketed(list)) => match list.args.iter().nth(at) {
                Some(GenericArgument::Type(ty)) => Box::new(Self::of(ty)),
                _ => Box::new(Self::Unknown),
            },
            _ => Box::new(Self::Unknown),
        };
        let standard = match &names[..] {
            [name] => name.as_str(),
            [library, .., name] if matches!(&**library, "core" | "std") => name,
            _ => "",
        };
        match standard {
            "Option" => Self::Option(argument(0)),
            "Result" => Self::Result(argument(0), argument(1)),
            name => Self::primitive(name).unwrap_or(Self::Named(names)),
        }
    }

    /// `usize` and `isize` are as wide as they can be.
    pub fn primitive(name: &str) -> Option<Self> {
        let unused_bits = match name.get(1..)? {
            "8" => 120,
            "16" => 112,
            "32" => 96,
            "64" | "size" => 64,
            _ => 0,
        };
        Some(match name {
            "bool" => Self::Bool,
            "char" => Self::Char,
            "f32" => Self::F32,
            "f64" => Self::F64,
            "str" => Self::Str,
            "u8" | "u16" | "u32" | "u64" | "u128" | "usize" => {
                Self::Integer(Integer::Natural(0)..=Integer::Natural(u128::MAX >> unused_bits))
            }
            "i8" | "i16" | "i32" | "i64" | "i128" | "isize" => {
                Self::Integer((i128::MIN >> unused_bits).into()..=(i128::MAX >> unused_bits).into())
            }
            _ => return None,
        })
    }

    /// Whether the value is surely not one of this type.
    pub fn excludes(&self, value: &Shape) -> bool {
        match (self, value) {
            (Self::Integer(range), Shape::Scalar(Scalar::Integer(number))) => {
                !range.contains(number)
            }
            (Self::Bool, Shape::Scalar(scalar)) => !matches!(scalar, Scalar::Bool(_)),
            (Self::Char, Shape::Scalar(scalar)) => !matches!(scalar, Scalar::Char(_)),
            (Self::Integer(_) | Self::Str | Self::Option(_), Shape::Scalar(_)) => true,
            (Self::Bool | Self::Char | Self::Integer(_), Shape::Text(_)) => true,
            (_, Shape::Constructor(outer)) => outer.fields.iter().any(|(member, part)| {
                matches!(member, Member::Index(at) if self.field(outer.name(), *at).excludes(part))
            }),
            _ => false,
        }
    }

    /// The type of a field of the variant, or with no name, of the tuple.
    pub fn field(&self, variant: &str, index: usize) -> &Self {
        match (self, variant) {
            (Self::Option(inner), "Some")
            | (Self::Result(inner, _), "Ok")
            | (Self::Result(_, inner), "Err") => inner,
            (Self::Tuple(fields), "") => fields.get(index).unwrap_or(&Self::Unknown),
            _ => &Self::Unknown,
        }
    }

    /// How many fields the variant or the tuple has.
    pub fn arity(&self) -> Option<usize> {
        match self {
            Self::Option(_) | Self::Result(..) => Some(1),
            Self::Tuple(fields) => Some(fields.len()),
            _ => None,
        }
    }

    pub fn item(&self) -> &Self {
        match self {
            Self::Slice(item) | Self::Array(item, _) => item,
            _ => &Self::Unknown,
        }
    }
}

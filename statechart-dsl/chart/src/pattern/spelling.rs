//! Writes a shape as Rust spells it.

use super::{Brackets, Constructor, Integer, Member, Scalar, Shape};
use crate::naming::ident;
use proc_macro2::Span;
use std::fmt::{self, Display, Formatter};

/// What follows an event's name: `(1, _)` or ` { x: 1 }`.
pub fn spell_fields(declared: &syn::Fields, values: &[Shape]) -> String {
    let fields = declared
        .iter()
        .zip(values)
        .map(|(field, value)| match &field.ident {
            Some(name) => format!("{name}: {value}"),
            None => value.to_string(),
        });
    let fields = Vec::from_iter(fields).join(", ");
    match declared {
        syn::Fields::Unit => String::new(),
        syn::Fields::Unnamed(_) => format!("({fields})"),
        syn::Fields::Named(_) => format!(" {{ {fields} }}"),
    }
}

fn each<'a>(shapes: impl IntoIterator<Item = &'a Shape>) -> Vec<String> {
    shapes.into_iter().map(Shape::to_string).collect()
}

impl Display for Shape {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Any => write!(out, "_"),
            Self::Binding(name, inner) if **inner == Self::Any => write!(out, "{name}"),
            Self::Binding(name, inner) => write!(out, "{name} @ {inner}"),
            Self::Scalar(Scalar::Bool(value)) => write!(out, "{value}"),
            Self::Scalar(Scalar::Char(letter)) => write!(out, "{letter:?}"),
            Self::Scalar(Scalar::Integer(Integer::Negative(number))) => write!(out, "{number}"),
            Self::Scalar(Scalar::Integer(Integer::Natural(number))) => write!(out, "{number}"),
            Self::Scalar(Scalar::Float(bits)) => write!(out, "{:?}", f64::from_bits(*bits)),
            Self::Range {
                start,
                end,
                includes_end,
            } => {
                let [start, end] = [start, end].map(|bound| each(bound.as_deref()).concat());
                write!(
                    out,
                    "{start}{}{end}",
                    if *includes_end { "..=" } else { ".." }
                )
            }
            Self::Text(text) => write!(out, "{text:?}"),
            Self::Bytes(bytes) => write!(out, "b\"{}\"", bytes.escape_ascii()),
            Self::Constructor(constructor) => constructor.fmt(out),
            Self::Slice {
                before,
                rest,
                after,
            } => {
                let rest = Vec::from_iter(rest.as_ref().map(|_| "..".to_owned()));
                write!(
                    out,
                    "[{}]",
                    [each(before), rest, each(after)].concat().join(", ")
                )
            }
            Self::Or(cases) => write!(out, "({})", each(cases).join(" | ")),
            Self::Constant(path) => write!(out, "{}", path.join("::")),
            Self::Opaque(text) => write!(out, "{text}"),
        }
    }
}

impl Display for Constructor {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let fields = self
            .fields
            .iter()
            .map(|(member, value)| match (member, self.brackets) {
                (Member::Named(name), _) => format!("{}: {value}", ident(name, Span::call_site())),
                (Member::Index(index), Brackets::Curly) => format!("{index}: {value}"),
                _ => value.to_string(),
            });
        let mut fields: Vec<String> = fields.collect();
        if self.has_rest {
            let from_start = |(member, _): &(Member, Shape)| !matches!(member, Member::FromEnd(_));
            fields.insert(self.fields.partition_point(from_start), "..".to_owned());
        }
        let (path, is_single) = (self.path.join("::"), self.arity() == Some(1));
        match self.brackets {
            Brackets::None => write!(out, "{path}"),
            Brackets::Round if path.is_empty() && is_single => write!(out, "({},)", fields[0]),
            Brackets::Round => write!(out, "{path}({})", fields.join(", ")),
            Brackets::Curly => write!(out, "{path} {{ {} }}", fields.join(", ")),
        }
    }
}

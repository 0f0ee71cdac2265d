//! Patterns: as Rust spells them, for generated code, and as [`Shape`]s, for all that reasons about them.
//!
//! What a pattern means is decided once, in [`lower`].

mod cases;
mod lower;
mod shape;
mod spelling;
mod types;

pub use lower::{by_field, by_position, is_binding, is_rest, parts};
pub use shape::{Brackets, Constructor, Integer, Member, Scalar, Shape};
pub use spelling::spell_fields;
pub use types::Type;

/// What follows an event's name. An error's is in parentheses, like a payload of one field.
#[derive(Clone)]
pub struct Pattern {
    /// One for each of the event's fields, in their declared order; `_` for one that is left out.
    pub fields: Vec<syn::Pat>,
    /// What each of those means.
    pub shapes: Vec<Shape>,
    pub types: Vec<Type>,
    /// `(Key::Enter)`, `{ x, .. }`
    pub text: String,
    /// Whether its spelling shows that it matches anything.
    pub is_irrefutable: bool,
    /// Whether a name is bound by `ref` or `ref mut`.
    pub borrows: bool,
    pub borrows_mutably: bool,
}

impl Pattern {
    /// `declared` has a field for each of the patterns.
    pub fn new(fields: Vec<syn::Pat>, declared: &syn::Fields, text: String) -> Self {
        let types = Type::of_fields(declared);
        let shapes = fields.iter().zip(&types);
        let shapes: Vec<Shape> = shapes.map(|(pat, ty)| Shape::of(pat, ty)).collect();
        let mut borrowed = Vec::new();
        let mut ahead = Vec::from_iter(&fields);
        while let Some(pat) = ahead.pop() {
            if let syn::Pat::Ident(name) = pat {
                borrowed.extend(name.by_ref.map(|_| name.mutability.is_some()));
            }
            ahead.extend(parts(pat));
        }
        Self {
            is_irrefutable: shapes.iter().all(Shape::matches_anything),
            borrows: !borrowed.is_empty(),
            borrows_mutably: borrowed.contains(&true),
            fields,
            shapes,
            types,
            text,
        }
    }
}

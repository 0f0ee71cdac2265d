//! Splits a pattern by the ways in which its or-patterns can bind names.

use super::{Pattern, Shape, is_binding, parts};
use syn::Pat;

impl Pattern {
    /// Patterns that together match what this one does, and that each bind a name in one place only.
    /// They are in the order in which Rust tries a guard on them.
    pub fn cases(&self) -> Vec<Self> {
        let case = |fields: Vec<Pat>| {
            let shapes = fields.iter().zip(&self.types);
            let shapes: Vec<Shape> = shapes.map(|(pat, ty)| Shape::of(pat, ty)).collect();
            Self {
                is_irrefutable: shapes.iter().all(Shape::matches_anything),
                shapes,
                fields,
                ..self.clone()
            }
        };
        combinations(&self.fields).into_iter().map(case).collect()
    }
}

fn binds(pat: &Pat) -> bool {
    matches!(pat, Pat::Ident(name) if is_binding(name)) || parts(pat).into_iter().any(binds)
}

/// One case of each pattern, in every combination. The last pattern's changes fastest.
fn combinations<'a>(pats: impl IntoIterator<Item = &'a Pat>) -> Vec<Vec<Pat>> {
    pats.into_iter().fold(vec![Vec::new()], |earlier, pat| {
        let cases = cases(pat);
        let extended = earlier.iter().flat_map(|earlier| {
            (cases.iter()).map(|case| earlier.iter().chain([case]).cloned().collect())
        });
        extended.collect()
    })
}

fn cases(pat: &Pat) -> Vec<Pat> {
    match pat {
        _ if !binds(pat) => vec![pat.clone()],
        Pat::Or(or) => or.cases.iter().flat_map(cases).collect(),
        Pat::Paren(paren) if matches!(*paren.pat, Pat::Or(_)) => cases(&paren.pat),
        _ => {
            let with = |chosen: Vec<Pat>| {
                let mut case = pat.clone();
                for (part, chosen) in parts_mut(&mut case).into_iter().zip(chosen) {
                    *part = chosen;
                }
                case
            };
            combinations(parts(pat)).into_iter().map(with).collect()
        }
    }
}

fn parts_mut(pat: &mut Pat) -> Vec<&mut Pat> {
    match pat {
        Pat::Ident(name) => Vec::from_iter(name.subpat.as_mut().map(|(_, inner)| &mut **inner)),
        Pat::Paren(paren) => vec![&mut paren.pat],
        Pat::Reference(reference) => vec![&mut reference.pat],
        Pat::Struct(named) => Vec::from_iter(named.fields.iter_mut().map(|field| &mut *field.pat)),
        Pat::Slice(syn::PatSlice { elems, .. })
        | Pat::Tuple(syn::PatTuple { elems, .. })
        | Pat::TupleStruct(syn::PatTupleStruct { elems, .. }) => elems.iter_mut().collect(),
        _ => Vec::new(),
    }
}

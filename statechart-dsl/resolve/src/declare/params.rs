//! Reads a list of `name: Type`.

use crate::base::attributes::{self, Attributes, Owner};
use crate::base::diagnostics::twice;
use crate::base::draft::Draft;
use crate::base::rust;
use rustc_hash::FxHashMap;
use statechart_syntax::{Run, tree};

pub struct TypedName {
    pub name: usize,
    pub ty: syn::Type,
    pub attributes: Attributes,
    /// From the name on.
    pub run: Run,
}

/// The names that it gives are distinct.
pub fn read(draft: &mut Draft<'_>, params: &[tree::Param], owner: Owner) -> Vec<TypedName> {
    let (mut list, mut firsts) = (Vec::new(), FxHashMap::default());
    for param in params {
        let Some((name, ty)) = param.typed_name else {
            draft.error(
                param.run,
                "expected a parameter",
                "a parameter is written `name: Type`",
            );
            draft.skip(param.run);
            continue;
        };
        let (word, span) = (draft.word(name), draft.tokens[name].span);
        if let Some(first) = firsts.insert(word, span) {
            draft.report(twice(span, first, "parameter", word));
            continue;
        }
        let attributes = attributes::read(draft, &param.attributes, owner);
        list.push(TypedName {
            name,
            ty: rust::ty(draft, ty),
            attributes,
            run: param.run,
        });
    }
    list
}

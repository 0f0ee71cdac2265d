//! Lets fragments declare an event or a signature again, if they declare it the same way.

use crate::base::draft::Draft;
use rustc_hash::FxHashMap;
use statechart_source::Span;
use statechart_source::finding::Finding;
use statechart_syntax::tree::Item;
use std::collections::hash_map::Entry;

#[derive(Default)]
pub struct Repeats<'a> {
    firsts: FxHashMap<(&'static str, &'a str), Declaration>,
}

struct Declaration {
    /// What must be the same each time.
    text: String,
    span: Span,
    /// The token that begins its item.
    item: usize,
    is_in_fragment: bool,
}

impl<'a> Repeats<'a> {
    /// Whether a fragment makes this declaration of `name` a second time. If the two differ, that is reported.
    pub fn is_repeat(
        &mut self,
        draft: &mut Draft<'a>,
        what: &'static str,
        name: usize,
        item: &Item,
        text: String,
    ) -> bool {
        let (word, span) = (draft.word(name), draft.tokens[name].span);
        let is_in_fragment = draft.expansions.current.is_some();
        let first = match self.firsts.entry((what, word)) {
            Entry::Occupied(first) => first.into_mut(),
            Entry::Vacant(entry) => {
                entry.insert(Declaration {
                    text,
                    span,
                    item: item.run.start,
                    is_in_fragment,
                });
                return false;
            }
        };
        let is_in_same_list =
            first.item == item.run.start && first.span != span && draft.span(item.run).holds(span);
        if is_in_same_list || !is_in_fragment && !first.is_in_fragment {
            return false;
        }
        if first.text != text {
            let finding = Finding::invalid(
                span,
                format!("{what} `{word}` is declared as `{text}` here"),
            )
            .label(first.span, format!("but as `{}` here", first.text));
            draft.report(finding.help("make them the same, or rename one of them"));
        }
        true
    }
}

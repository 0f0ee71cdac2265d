//! Adds hooks and views to the chart, and looks up their names.

use crate::base::diagnostics::twice;
use crate::base::draft::Draft;
use rustc_hash::FxHashMap;
use statechart_chart::{Hook, HookId};

#[derive(Default)]
pub struct Hooks<'a> {
    named: FxHashMap<&'a str, HookId>,
}

impl<'a> Hooks<'a> {
    pub fn declare(&mut self, draft: &mut Draft<'a>, token: usize, hook: Hook) {
        let (id, word) = (HookId::new(draft.chart.hooks.len()), draft.word(token));
        let first = *self.named.entry(word).or_insert(id);
        if first == id {
            return draft.chart.hooks.push(hook);
        }
        let keyword = if hook.is_view { "view" } else { "hook" };
        draft.report(twice(
            hook.name.span,
            draft.chart[first].name.span,
            keyword,
            word,
        ));
    }

    /// The error is the hook most likely meant, whose parameters the actions may name.
    pub fn resolve(
        &mut self,
        draft: &mut Draft<'a>,
        token: usize,
    ) -> Result<HookId, Option<HookId>> {
        let (word, name) = (draft.word(token), draft.name(token));
        if !self.named.contains_key(word) && draft.require("hook", name.clone()) {
            self.declare(
                draft,
                token,
                Hook {
                    name,
                    docs: Vec::new(),
                    is_view: false,
                    params: Vec::new(),
                },
            );
        }
        self.named.get(word).copied().ok_or_else(|| {
            let mut meant = None;
            draft.unknown(
                token,
                format!("there is no hook or view `{word}`"),
                |draft| {
                    let known = draft.chart.hooks.iter().map(|hook| &*hook.name.text);
                    let closest = draft.diagnostics.closest(word, known);
                    meant = closest.and_then(|name| self.named.get(name).copied());
                    let help = draft.diagnostics.did_you_mean(word, closest);
                    help.unwrap_or_else(|| {
                        format!(
                            "declare it in the machine: `hook {}();`",
                            draft.tokens.text(token)
                        )
                    })
                },
            );
            meant
        })
    }
}

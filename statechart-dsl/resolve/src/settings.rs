//! Reads what `#[statechart(…)]` says.

use super::Resolver;
use super::attributes::Owner;
use statechart_source::Span;
use statechart_syntax::{Run, TokenKind};

#[derive(Default)]
pub struct Settings {
    pub budget: Option<u64>,
    pub starts_anywhere: bool,
    pub is_traced: bool,
    pub was: Vec<(String, Span)>,
    pub forget: Vec<(String, Span)>,
}

impl Resolver<'_> {
    /// `meta` is all that is inside the square brackets.
    pub(super) fn settings(&mut self, meta: Run, owner: Owner, settings: &mut Settings) {
        let tokens = self.tokens;
        let is_list = tokens.nth(meta, 1) == "(" && tokens.tree(meta.start + 1).end == meta.end;
        let parts = if is_list {
            tokens.split(meta.skip(1).inside(), true)
        } else {
            Vec::new()
        };
        if parts.is_empty() {
            self.unknown_setting(meta, owner);
        }
        for part in parts {
            if self.setting_part(part, owner, settings).is_none() {
                self.unknown_setting(if part.is_empty() { meta } else { part }, owner);
            }
        }
    }

    fn setting_part(&mut self, part: Run, owner: Owner, settings: &mut Settings) -> Option<()> {
        let (tokens, span) = (self.tokens, self.span(part));
        let value = (part.len() == 3 && tokens.nth(part, 1) == "=").then(|| part.skip(2));
        let text = value.filter(|value| tokens[value.start].kind == TokenKind::Quoted);
        match (tokens.nth(part, 0), owner) {
            ("budget", Owner::Machine) => {
                settings.budget = Some(tokens.spell(value?).replace('_', "").parse().ok()?)
            }
            ("start_in", Owner::Machine) if part.len() == 1 => settings.starts_anywhere = true,
            ("trace", Owner::Machine) if part.len() == 1 => settings.is_traced = true,
            ("forget", Owner::Machine) => settings
                .forget
                .extend(self.string(text?).map(|text| (text, span))),
            ("was", Owner::Machine | Owner::Named | Owner::Saved) => settings
                .was
                .extend(self.string(text?).map(|text| (text, span))),
            _ => return None,
        }
        Some(())
    }

    fn unknown_setting(&mut self, run: Run, owner: Owner) {
        let help = match owner {
            Owner::Machine => {
                "a machine takes `budget = 1_000_000`, `start_in`, `trace`, `was = \"OldName\"` and `forget = \"State.name\"`"
            }
            Owner::Named | Owner::Saved => {
                "this takes only `was = \"…\"`; the other settings go on the machine"
            }
            Owner::RustItem | Owner::Checked | Owner::Other => {
                "`was` goes on a state, history, event, var or timer, and the others on the machine; data is renamed with `#[serde(alias = \"old\")]`"
            }
        };
        self.error(
            run,
            "this is not a setting that `statechart` has here",
            help,
        );
    }
}

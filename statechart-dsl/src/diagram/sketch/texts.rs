//! Takes what is written in a state's box, and gives the state its name, behaviour and docs.

use super::graph::{Arrow, Sketch};
use crate::diagram::label::{self, Label, Rule, Trigger};
use crate::diagram::statement::Kind;
use crate::translation::Findings;
use crate::translation::names::is_identifier;
use statechart_source::Span;

/// A title with more is a description.
const LONGEST_NAME: usize = 60;

/// What follows the `s3` of an id that `statechart render` made.
fn after_number(id: &str) -> Option<&str> {
    let rest = id
        .strip_prefix('s')
        .filter(|rest| rest.starts_with(|first: char| first.is_ascii_digit()))?;
    Some(rest.trim_start_matches(|letter: char| letter.is_ascii_digit()))
}

/// For a box that `statechart render` adds inside a state: that state's id, and what the box is for.
pub fn helper(id: &str) -> Option<(&str, &str)> {
    after_number(id)?;
    id.rsplit_once('_')
        .filter(|split| matches!(split.1, "lines" | "itself" | "anchor"))
}

/// The name that such an id keeps, because its box does not show it.
pub fn hidden_name(id: &str) -> Option<&str> {
    after_number(id)?.strip_prefix('x')
}

/// Whether prose has some of the form of `trigger [guard] / action`.
fn may_be_behaviour(text: &str) -> bool {
    let label = Label::new(text);
    match label.actions.is_empty() {
        true => is_identifier(&label.trigger) && label.guard.is_some(),
        false => is_identifier(&label.trigger) || text.contains("/ "),
    }
}

impl Sketch {
    pub(super) fn set_title(
        &mut self,
        state: usize,
        title: &str,
        span: Span,
        findings: &mut Findings,
    ) {
        let (mut name, rest) = title.split_once('\n').unwrap_or((title, ""));
        let node = &mut self.nodes[state];
        let (deep, shallow) = (Kind::History { deep: true }, Kind::History { deep: false });
        for (mark, kind) in [
            ("◉", Kind::Final),
            ("(H*)", deep),
            ("(H)", shallow),
            ("●", Kind::Start),
        ] {
            if let Some(after) = name.strip_prefix(mark) {
                (name, node.kind) = (after, kind);
            }
        }
        if let Some((before, tags)) = name
            .strip_suffix('»')
            .and_then(|rest| rest.rsplit_once('«'))
        {
            let has = |tag| tags.split(' ').any(|own| own == tag);
            let kind = [("parallel", Kind::Parallel), ("stack", Kind::Stack)]
                .into_iter()
                .find(|kind| has(kind.0));
            if kind.is_some() || has("overlay") {
                (name, node.is_overlay, node.kind) = (
                    before,
                    has("overlay"),
                    kind.map_or(node.kind, |kind| kind.1),
                );
            }
        }
        let name = name.trim();
        match after_number(&node.id) {
            Some("") if self.is_ours && name == "layer beneath" => node.kind = Kind::Gone,
            Some("") if self.is_ours && is_identifier(name) => node.id = name.to_owned(),
            _ if name.chars().count() > LONGEST_NAME && !self.is_ours => {
                node.docs.push(name.to_owned())
            }
            _ => node.spelling = Some(name.to_owned()).filter(|spelling| !spelling.is_empty()),
        }
        self.add_text(state, rest, span, findings);
    }

    /// Each row that reads as `trigger / action` begins a behaviour, and takes the rows that go on with it.
    pub(super) fn add_text(
        &mut self,
        state: usize,
        text: &str,
        span: Span,
        findings: &mut Findings,
    ) {
        let (mut items, mut depth) = (Vec::<(String, bool)>::new(), 0);
        for row in text.lines().filter(|row| !row.trim().is_empty()) {
            let is_indented = row.starts_with([' ', '\t']);
            let begins = depth <= 0 && self.behaviour(row).is_some();
            match items.last_mut() {
                Some((item, is_behaviour))
                    if if self.is_ours {
                        is_indented
                    } else {
                        *is_behaviour && !begins
                    } =>
                {
                    item.extend([
                        if self.is_ours { " " } else { "\n" },
                        if self.is_ours { row.trim() } else { row },
                    ]);
                }
                _ => items.push((row.to_owned(), begins)),
            }
            depth += row.matches('{').count() as isize - row.matches('}').count() as isize;
        }
        let mut prose = Vec::new();
        for (item, _) in items {
            if label::parse(Rule::declaration, item.trim()).is_some_and(|mut pairs| {
                self.is_ours || pairs.all(|pair| pair.as_rule() != Rule::stopwatch)
            }) {
                self.nodes[state]
                    .declarations
                    .push((item.trim().to_owned(), span));
            } else if let Some(label) = self.behaviour(&item) {
                self.arrows.push(Arrow::new(state, None, label, span));
            } else {
                if self.is_ours {
                    findings.warn(
                        span,
                        "this line is only kept as a doc comment",
                        "if it is the state's data, write it again in the `.sc` file",
                    );
                } else if may_be_behaviour(&item) {
                    findings.warn(
                        span,
                        "this line is read as prose, and only kept as a doc comment",
                        "if it is behaviour, write it as `event / action()`",
                    );
                }
                prose.push(item);
            }
        }
        self.nodes[state]
            .docs
            .extend((!prose.is_empty()).then(|| prose.join("\n")));
    }

    /// `None` for prose, which may have a `/` too.
    fn behaviour(&self, text: &str) -> Option<Label> {
        let with_colon = text
            .split_once(':')
            .filter(|split| label::moment(split.0).is_some());
        let label = Label::new(&with_colon.map_or(text.to_owned(), |(moment, action)| {
            format!("{moment} /{action}")
        }));
        let action = label.actions.first()?;
        let is_spaced = text.contains(" /") || text.contains("/ ") || action.is_empty();
        let has_form = !label
            .triggers(self.is_ours)
            .iter()
            .any(|trigger| matches!(trigger, Trigger::Prose(_)));
        let is_behaviour = self.is_ours
            || label::moment(&label.trigger).is_some()
            || label.says_when()
                && (label::looks_like_code(action)
                    || has_form && (is_spaced || label.guard.is_some()));
        is_behaviour.then_some(label)
    }
}

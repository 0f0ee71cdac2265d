//! Takes the items of a body, and gives them with each `include` replaced by its fragment's items.

use super::catalog::Catalog;
use super::substitute;
use crate::base::attributes;
use crate::base::diagnostics::count;
use crate::base::draft::Draft;
use crate::base::expansions::Argument;
use statechart_chart::{Expansion, ExpansionId, StateId};
use statechart_source::limits;
use statechart_syntax::expr::{Args, Expr};
use statechart_syntax::tree::{Fragment, Item, ItemKind};
use statechart_syntax::{Run, TokenKind};
use std::borrow::Cow;

/// How many bytes the arguments of outer fragments may add to an argument. Without a limit, one
/// that is passed on twice would double with each fragment.
const MAX_GROWTH: usize = 4_096;

/// An item of a state's body.
#[derive(Clone)]
pub struct Member<'a> {
    /// With a fragment's arguments in place.
    pub item: Cow<'a, Item>,
    /// The items inside it, as they are written.
    pub body: &'a [Item],
    /// The copy of a fragment that it is written in.
    pub expansion: Option<ExpansionId>,
}

pub struct Includer<'a> {
    pub catalog: &'a Catalog<'a>,
    /// The limit is on all machines that are read together.
    copied_tokens: &'a mut usize,
    /// Past a limit on size. There is then no chart, since what is left would still be slow to compile.
    pub is_too_big: bool,
}

impl<'a> Includer<'a> {
    pub fn new(catalog: &'a Catalog<'a>, copied_tokens: &'a mut usize) -> Self {
        Self {
            catalog,
            copied_tokens,
            is_too_big: false,
        }
    }

    /// Appends `items`, which are written in the current copy, to the members of `state`.
    pub fn expand(
        &mut self,
        draft: &mut Draft<'a>,
        state: StateId,
        items: &'a [Item],
        members: &mut Vec<Member<'a>>,
    ) {
        let expansion = draft.expansions.current;
        for written in items {
            draft.expansions.current = expansion;
            let mut item = Cow::Borrowed(written);
            if expansion.is_some_and(|copy| !draft.chart[copy].params.is_empty()) {
                substitute::item(draft, item.to_mut());
            }
            let ItemKind::Include { name, args } = &item.kind else {
                let body = written.body().map_or(&[][..], |body| &body.items);
                members.push(Member {
                    item,
                    body,
                    expansion,
                });
                continue;
            };
            attributes::docs(draft, written);
            match self.copy(draft, state, *name, args.as_ref()) {
                Some(fragment) => self.expand(draft, state, &fragment.body.items, members),
                None => draft.diagnostics.note_gap(),
            }
        }
    }

    /// Makes a new copy of the fragment at `name` the current one.
    fn copy(
        &mut self,
        draft: &mut Draft<'a>,
        state: StateId,
        name: usize,
        args: Option<&Args>,
    ) -> Option<&'a Fragment> {
        let fragment = self.fragment(draft, state, name)?;
        let values = arguments(draft, fragment, name, args)?;
        let pairs = || fragment.params.iter().map(|param| param.start).zip(values);
        let params =
            pairs().map(|(param, value)| (draft.name(param), draft.tokens.spell(value.written())));
        let expansion = Expansion {
            include: draft.name(name),
            params: params.collect(),
            body: draft.span(fragment.body.run),
            state,
            outer: draft.expansions.current,
        };
        draft.chart.expansions.push(expansion);
        let arguments = pairs().enumerate().map(|(index, (parameter, value))| {
            (
                draft.tokens.word(parameter),
                Argument {
                    parameter,
                    index,
                    value: value.clone(),
                },
            )
        });
        draft.expansions.current = Some(draft.expansions.add(
            fragment.body.run,
            state,
            arguments.collect(),
        ));
        Some(fragment)
    }

    fn fragment(
        &mut self,
        draft: &mut Draft<'a>,
        state: StateId,
        name: usize,
    ) -> Option<&'a Fragment> {
        let Some(fragment) = self.catalog.get(draft.word(name)) else {
            return self.unknown(draft, name);
        };
        self.is_too_big |= *self.copied_tokens > limits::TOKENS;
        if let Some(error) = self.catalog.cycle_through(name) {
            draft.report(error.clone());
            return None;
        }
        if self.is_too_big {
            return None;
        }
        *self.copied_tokens += fragment.body.run.len();
        // The copies further out are past a state, whose depth has a limit of its own.
        let around =
            std::iter::successors(draft.expansions.current, |&copy| draft.chart[copy].outer);
        let depth = around
            .take_while(|&copy| draft.chart[copy].state == state)
            .count();
        let excess = if depth >= limits::INCLUDE_DEPTH {
            format!(
                "fragments are nested more than {} deep",
                limits::INCLUDE_DEPTH
            )
        } else if *self.copied_tokens > limits::TOKENS {
            format!("fragments expand to more than {} tokens", limits::TOKENS)
        } else {
            return Some(fragment);
        };
        self.is_too_big = true;
        draft.fail(
            Run::single(name),
            excess,
            "each `include` makes a copy; use fewer of them",
        )
    }

    /// A gap in the machine cannot hide a fragment, so this does not ask `should_report`.
    fn unknown<T>(&self, draft: &mut Draft<'a>, name: usize) -> Option<T> {
        let word = draft.word(name);
        if self.catalog.is_incomplete
            || !draft.diagnostics.has_room()
            || draft.diagnostics.was_skipped(word)
        {
            return None;
        }
        let help = draft
            .diagnostics
            .did_you_mean(word, self.catalog.names().map(|name| draft.word(name)));
        let help = help.unwrap_or("declare it, or `import` its file".to_owned());
        draft.fail(
            Run::single(name),
            format!("there is no fragment `{word}`"),
            help,
        )
    }
}

/// The arguments of the `include` at `name`, if there is one for each parameter.
fn arguments<'e>(
    draft: &mut Draft<'_>,
    fragment: &Fragment,
    name: usize,
    args: Option<&'e Args>,
) -> Option<&'e [Expr]> {
    let (tokens, values) = (draft.tokens, args.map_or(&[][..], |args| &args.list));
    if values.len() != fragment.params.len() {
        let names: Vec<_> = fragment
            .params
            .iter()
            .map(|param| tokens.text(param.start))
            .collect();
        let word = tokens.text(name);
        let help = match names[..] {
            [] => format!("write `include {word};`"),
            _ => format!("it is declared as `fragment {word}({})`", names.join(", ")),
        };
        let message = format!(
            "`{word}` takes {}, not {}",
            count(names.len(), "argument"),
            values.len()
        );
        return draft.fail(
            args.map_or(Run::single(name), |args| args.run),
            message,
            help,
        );
    }
    let is_allowed = |run: Run| {
        !run.is_empty()
            && (matches!(tokens[run.start].kind, TokenKind::Word | TokenKind::Number)
                || matches!(tokens.text(run.start), "-" | "("))
            && (run.len() == 1 || draft.spell(run).len() <= tokens.spell(run).len() + MAX_GROWTH)
    };
    match values
        .iter()
        .map(Expr::written)
        .find(|&run| !is_allowed(run))
    {
        Some(run) => draft.fail(
            run,
            "a fragment's argument is a name, a time or a number",
            "put any other Rust in an action or a constant, and pass its name",
        ),
        None => Some(values),
    }
}

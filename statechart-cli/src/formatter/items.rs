//! Decides where the lines of items end.
//!
//! A body stays on one line if it was on one, holds no other body, and fits.

use super::page::{Before, Page, WIDTH};
use statechart_dsl::__private::syntax::{Body, Item, ItemKind};
use statechart_dsl::__private::syntax::{Run, TokenKind};

/// How good a place it is to break a long line: lower is better.
type Rank = u8;

impl Page<'_> {
    pub fn items(&mut self, items: &[Item], depth: usize) {
        for (index, item) in items.iter().enumerate() {
            let before = if index == 0 && depth > 0 {
                Before::Line
            } else {
                Before::Paragraph
            };
            self.item(item, before, depth);
        }
    }

    fn item(&mut self, item: &Item, before: Before, depth: usize) {
        let before = self.attributes(&item.attributes, before, depth);
        if let Some(body) = item.body() {
            self.run(Run::new(item.run.start, body.run.start + 1), before, depth);
            self.body(body, depth);
        } else if let ItemKind::Events(events) = &item.kind {
            self.run(
                Run::new(item.run.start, events.braces.start + 1),
                before,
                depth,
            );
            self.variants(events.braces, depth);
        } else {
            self.run(item.run, before, depth);
        }
    }

    /// Each on a line of its own. Gives what goes before the item itself.
    fn attributes(&mut self, attributes: &[Run], mut before: Before, depth: usize) -> Before {
        for &attribute in attributes {
            self.run(attribute, before, depth);
            before = Before::Line;
        }
        before
    }

    /// From after the `{`.
    fn body(&mut self, body: &Body, depth: usize) {
        let closer = body.run.end - 1;
        let is_bare = body.items.is_empty()
            && !body
                .run
                .skip(1)
                .indices()
                .any(|at| self.has_comment_before(at));
        if is_bare {
            return self.token(closer, Before::Nothing, depth);
        }
        let is_flat =
            self.is_one_line(body.run) && body.items.iter().all(|item| item.body().is_none());
        let on_one_line = |page: &mut Self| {
            body.items
                .iter()
                .for_each(|item| page.item(item, Before::Space, depth));
            page.token(closer, Before::Space, depth);
        };
        if !(is_flat && self.try_on_one_line(on_one_line)) {
            self.items(&body.items, depth + 1);
            self.closer(closer, depth);
        }
    }

    /// From after the `{`. Only a list with a line for each event ends in a comma.
    fn variants(&mut self, braces: Run, depth: usize) {
        let variants = self.tokens.split(braces.inside(), true);
        let closer = braces.end - 1;
        if variants.is_empty() && !self.has_comment_before(closer) {
            return self.token(closer, Before::Nothing, depth);
        }
        if !variants.iter().all(|&variant| self.is_event(variant)) {
            return self.verbatim(braces);
        }
        let is_flat =
            self.is_one_line(braces) && !braces.indices().any(|at| self.tokens.text(at) == "#");
        let on_one_line = |page: &mut Self| {
            for (index, &variant) in variants.iter().enumerate() {
                page.push(if index == 0 { "" } else { "," });
                page.run(variant, Before::Space, depth);
            }
            page.token(closer, Before::Space, depth);
        };
        if is_flat && self.try_on_one_line(on_one_line) {
            return;
        }
        for (index, &variant) in variants.iter().enumerate() {
            let (attributes, rest) = self.tokens.split_attributes(variant);
            let before = if index == 0 {
                Before::Line
            } else {
                Before::Paragraph
            };
            let before = self.attributes(&attributes, before, depth + 1);
            self.run(rest, before, depth + 1);
            self.push(",");
        }
        self.closer(closer, depth);
    }

    /// Whether a comma can be put after it, or taken away, without changing how the list is split.
    fn is_event(&self, variant: Run) -> bool {
        let (_, rest) = self.tokens.split_attributes(variant);
        !rest.is_empty()
            && self.tokens[rest.end - 1].kind != TokenKind::Doc
            && self.tokens.text(rest.end - 1) != ","
    }

    /// Tokens on one line, broken where they do not fit. The run may end in a body's `{`.
    fn run(&mut self, run: Run, first: Before, depth: usize) {
        if run.is_empty() {
            return;
        }
        let spaces = self.tokens.spacing(run);
        let breaks = self.breaks(run, &spaces);
        let mut at = run.start;
        while at < run.end {
            let index = at - run.start;
            match breaks[index] {
                _ if index == 0 => self.token(at, first, depth),
                Some(width) if self.column() + width > WIDTH => {
                    self.token(at, Before::Line, depth + 1)
                }
                _ => self.token(
                    at,
                    if spaces[index] {
                        Before::Space
                    } else {
                        Before::Nothing
                    },
                    depth + 1,
                ),
            }
            let tree = self.tokens.tree(at);
            if self.is_verbatim(tree, run) {
                self.verbatim(tree);
                at = tree.end;
            } else {
                at += 1;
            }
        }
    }

    /// Rust blocks keep their layout, and so does anything in brackets that has several lines.
    fn is_verbatim(&self, tree: Run, within: Run) -> bool {
        if tree.len() == 1 || tree.end > within.end {
            return false;
        }
        let before = tree.start - 1;
        let follows_name = self.tokens[before].kind == TokenKind::Word
            && !matches!(
                self.tokens.text(before),
                "do" | "if" | "after" | "every" | "mut"
            );
        let has_docs = || {
            tree.indices()
                .any(|at| self.tokens[at].kind == TokenKind::Doc)
        };
        self.tokens.text(tree.start) == "{" && !follows_name
            || !self.is_one_line(tree)
            || has_docs()
    }

    /// For each token that may begin a line, the width up to the next place as good.
    fn breaks(&self, run: Run, spaces: &[bool]) -> Vec<Option<usize>> {
        let tokens = self.tokens;
        let mut breaks = vec![None; run.len()];
        let mut widths = [0; 2];
        for at in tokens.trees(run).collect::<Vec<_>>().into_iter().rev() {
            let tree = Run::new(at, tokens.tree(at).end.min(run.end));
            let shown = if self.is_one_line(tree) {
                tree
            } else {
                Run::single(at)
            };
            let width = shown
                .indices()
                .map(|at| tokens.text(at).chars().count() + usize::from(spaces[at - run.start]));
            let width: usize = width.sum();
            widths = widths.map(|so_far| so_far + width);
            if let Some(rank) = self
                .rank(at)
                .filter(|_| at > run.start && spaces[at - run.start])
            {
                breaks[at - run.start] = Some(widths[usize::from(rank)]);
                widths[usize::from(rank)..].fill(0);
            }
        }
        breaks
    }

    fn rank(&self, at: usize) -> Option<Rank> {
        let tokens = self.tokens;
        let before = at.checked_sub(1).map_or("", |before| tokens.text(before));
        match tokens.text(at) {
            "do" if matches!(before, "enter" | "exit" | "suspend" | "resume") => None,
            "if" | "do" | "where" => Some(0),
            "=" if tokens.is_pair(at, "=>") => Some(0),
            "|" | "&" if before != tokens.text(at) && before != ":" => Some(1),
            _ => (before == ",").then_some(1),
        }
    }
}

//! The text being written: takes tokens in order, and brings along the comments between them.

use statechart_dsl::__private::source::SourceFile;
use statechart_dsl::__private::syntax::{Run, TokenKind, Tokens, block_comment_len};

pub const WIDTH: usize = 100;
const INDENT: &str = "    ";

/// What goes before a token, if no comment does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Before {
    Nothing,
    Space,
    Line,
    /// A new line, and an empty one if the source has any.
    Paragraph,
}

pub struct Page<'a> {
    source: &'a SourceFile,
    pub tokens: &'a Tokens,
    text: String,
    /// What every line but the first begins with.
    margin: &'a str,
    /// How far the source has been copied.
    copied: usize,
    /// The characters on the last line.
    column: usize,
    /// Whether that line ends in a `//` comment.
    is_line_full: bool,
}

/// A comment, and how many line breaks come before it.
struct Comment<'a>(usize, &'a str);

impl<'a> Page<'a> {
    pub fn new(source: &'a SourceFile, tokens: &'a Tokens) -> Self {
        Self::within(source, tokens, 0, "")
    }

    /// For the part of the source from `start` on.
    pub fn within(
        source: &'a SourceFile,
        tokens: &'a Tokens,
        start: usize,
        margin: &'a str,
    ) -> Self {
        Self {
            source,
            tokens,
            text: String::new(),
            margin,
            copied: start,
            column: 0,
            is_line_full: false,
        }
    }

    pub fn finish(mut self) -> String {
        self.comments(self.source.text.len(), Before::Paragraph, 0);
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        self.text
    }

    pub fn into_text(self) -> String {
        self.text
    }

    pub fn column(&self) -> usize {
        self.column
    }

    /// Whether the run is on one line of the source.
    pub fn is_one_line(&self, run: Run) -> bool {
        let span = self.tokens.span(run);
        span.end as usize <= self.source.line_around(span.start).end
    }

    /// Whether a comment comes between the token at `at` and the one before it.
    pub fn has_comment_before(&self, at: usize) -> bool {
        self.source.text[self.tokens[at - 1].span.end as usize..self.tokens[at].span.start as usize]
            .contains('/')
    }

    /// Keeps what `write` adds only if it fits on the current line.
    pub fn try_on_one_line(&mut self, write: impl FnOnce(&mut Self)) -> bool {
        let (len, copied, column, is_line_full) =
            (self.text.len(), self.copied, self.column, self.is_line_full);
        write(self);
        let fits = self.column <= WIDTH && !self.text[len..].contains('\n');
        if !fits {
            self.text.truncate(len);
            (self.copied, self.column, self.is_line_full) = (copied, column, is_line_full);
        }
        fits
    }

    pub fn push(&mut self, text: &str) {
        self.text.push_str(text);
        self.column = match text.rsplit_once('\n') {
            Some((_, last)) => last.chars().count(),
            None => self.column + text.chars().count(),
        };
    }

    fn new_line(&mut self, is_after_blank: bool, depth: usize) {
        if !self.text.is_empty() {
            self.push(if is_after_blank { "\n\n" } else { "\n" });
        }
        self.push(self.margin);
        self.push(&INDENT.repeat(depth));
        self.is_line_full = false;
    }

    /// The `}` of a body that has its own lines. Comments before it are still inside.
    pub fn closer(&mut self, at: usize, depth: usize) {
        let is_empty = self.tokens[at - 1].kind == TokenKind::Open;
        self.comments(
            self.tokens[at].span.start as usize,
            if is_empty {
                Before::Line
            } else {
                Before::Paragraph
            },
            depth + 1,
        );
        self.token(at, Before::Line, depth);
    }

    /// `depth` is the indentation, if the token begins a line.
    pub fn token(&mut self, at: usize, before: Before, depth: usize) {
        let token = &self.tokens[at];
        let (breaks, last) = self.comments(token.span.start as usize, before, depth);
        let is_line = matches!(before, Before::Line | Before::Paragraph);
        let shares_line_with_comment = last == Some(Before::Line) && breaks == 0;
        if self.is_line_full
            || token.kind == TokenKind::Doc && !is_line
            || is_line && !shares_line_with_comment
        {
            self.new_line(
                breaks > 1
                    && (before == Before::Paragraph || is_line && last == Some(Before::Line)),
                depth,
            );
        } else if before != Before::Nothing || last.is_some() {
            self.push(" ");
        }
        self.push(if token.kind == TokenKind::Doc {
            token.text.trim_end()
        } else {
            &token.text
        });
        self.is_line_full = token.kind == TokenKind::Doc;
        self.copied = token.span.end as usize;
    }

    /// Writes the comments up to `end`. Gives the line breaks after the last, and whether that
    /// one is on a line of comments or after code.
    fn comments(&mut self, end: usize, before: Before, depth: usize) -> (usize, Option<Before>) {
        let (comments, breaks) = split_gap(&self.source.text[self.copied..end]);
        let mut last = None;
        for Comment(breaks, text) in comments {
            if breaks > 0 || self.text.is_empty() || self.is_line_full {
                self.new_line(
                    breaks > 1 && (before == Before::Paragraph || last == Some(Before::Line)),
                    depth,
                );
                last = Some(Before::Line);
            } else {
                self.push(" ");
                last = last.or(Some(Before::Space));
            }
            self.push(text);
            self.is_line_full = text.starts_with("//");
        }
        self.copied = end;
        (breaks, last)
    }

    /// Copies the rest of a bracketed run whose opener was just written, moved sideways with it.
    pub fn verbatim(&mut self, run: Run) {
        let margin = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
        let source = &self.source.text;
        let (mut old, mut new) = (0, String::new());
        if !self.is_one_line(run) {
            old = margin(&source[self.source.line_around(self.tokens[run.start].span.start)]);
            let line = self.text.rsplit('\n').next().unwrap_or("");
            new = line[..margin(line)].to_owned();
        }
        for at in run.skip(1).indices() {
            let token = &self.tokens[at];
            let gap = &source[self.copied..token.span.start as usize];
            let mut lines = gap.split('\n').enumerate().peekable();
            while let Some((index, line)) = lines.next() {
                let is_last = lines.peek().is_none();
                let line = if is_last { line } else { line.trim_end() };
                if index > 0 {
                    self.push("\n");
                    self.push(if line.is_empty() && !is_last {
                        ""
                    } else {
                        &new
                    });
                }
                self.push(&line[if index > 0 { margin(line).min(old) } else { 0 }..]);
            }
            self.push(&token.text);
            self.copied = token.span.end as usize;
        }
    }
}

/// The comments in the text between two tokens, and the line breaks after the last. A needless
/// `;` or `,` there is dropped.
fn split_gap(mut gap: &str) -> (Vec<Comment<'_>>, usize) {
    let mut comments = Vec::new();
    while let Some(start) = gap.find('/') {
        let (space, rest) = gap.split_at(start);
        let len = if rest.starts_with("//") {
            rest.find('\n')
        } else {
            block_comment_len(rest)
        };
        let (comment, rest) = rest.split_at(len.unwrap_or(rest.len()));
        comments.push(Comment(space.matches('\n').count(), comment.trim_end()));
        gap = rest;
    }
    (comments, gap.matches('\n').count())
}

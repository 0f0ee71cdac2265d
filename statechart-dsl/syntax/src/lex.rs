//! Takes text, and gives its Rust tokens with balanced brackets.
//!
//! proc-macro2's lexer would do, but it stops at the first fault without saying what it is, and
//! gives no offsets inside a macro.

use crate::token::{Run, TokenKind, Tokens};
use statechart_source::finding::Finding;
use statechart_source::limits;
use statechart_source::{FileId, Span};
use unicode_ident::{is_xid_continue, is_xid_start};

/// Appends the tokens of `text`. Past a limit it gives none.
pub fn lex(text: &str, file: FileId, tokens: &mut Tokens) -> (Run, Vec<Finding>) {
    let start = tokens.list.len();
    let mut lexer = Lexer {
        text,
        file,
        at: 0,
        tokens,
        open: Vec::new(),
        line_start: 0,
        indent: None,
        outdented: None,
        findings: Vec::new(),
    };
    if let Err(refusal) = lexer.run() {
        lexer.tokens.list.truncate(start);
        lexer.findings.push(*refusal);
    }
    (Run::new(start, lexer.tokens.list.len()), lexer.findings)
}

/// The refusal, if one more token at `span`, inside `depth` brackets, is past a limit.
pub(super) fn check_limits(tokens: &Tokens, depth: usize, span: Span) -> Result<(), Box<Finding>> {
    let (message, help) = if depth > limits::BRACKET_DEPTH {
        let limit = limits::BRACKET_DEPTH;
        (
            format!("brackets are nested more than {limit} deep"),
            "flatten the chart",
        )
    } else if tokens.list.len() >= limits::TOKENS {
        let limit = limits::TOKENS;
        (
            format!("the chart has more than {limit} tokens"),
            "split it into several files",
        )
    } else {
        return Ok(());
    };
    Err(Box::new(Finding::invalid(span, message).help(help)))
}

struct Lexer<'a> {
    text: &'a str,
    file: FileId,
    at: usize,
    tokens: &'a mut Tokens,
    /// Each open bracket, with the indentation of its line.
    open: Vec<(usize, usize)>,
    line_start: usize,
    /// `None` until the line's first token.
    indent: Option<usize>,
    /// The first bracket that was closed further left than its line began: if one is never
    /// closed, it is most likely this one.
    outdented: Option<usize>,
    findings: Vec<Finding>,
}

impl<'a> Lexer<'a> {
    fn run(&mut self) -> Result<(), Box<Finding>> {
        while let Some(first) = self.rest().chars().next() {
            if first.is_whitespace() || matches!(first, '\u{feff}' | '\u{200b}'..='\u{200f}') {
                self.at += first.len_utf8();
                if first == '\n' {
                    (self.line_start, self.indent) = (self.at, None);
                }
                continue;
            }
            check_limits(self.tokens, self.open.len(), self.span(first.len_utf8()))?;
            let starts_line = self.indent.is_none();
            let indent = *self.indent.get_or_insert(self.at - self.line_start);
            match first {
                '/' if self.rest().starts_with("//") => self.line_comment(),
                '/' if self.rest().starts_with("/*") => self.block_comment(),
                '(' | '[' | '{' => {
                    let at = self.take(TokenKind::Open, 1);
                    self.open.push((at, indent));
                }
                ')' | ']' | '}' => self.close(starts_line.then_some(indent)),
                '"' => self.quoted(0, '"'),
                '\'' => self.apostrophe(),
                '0'..='9' => self.number(),
                _ if is_word_start(first) => self.word(),
                _ if is_punct(first) => self.punct(),
                _ => self.stray(first),
            }
        }
        if let Some(&(innermost, _)) = self.open.last() {
            self.report_unclosed(self.outdented.unwrap_or(innermost));
            self.close_down_to(0);
        }
        Ok(())
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn span(&self, len: usize) -> Span {
        Span::new(self.file, self.at..self.at + len)
    }

    fn take(&mut self, kind: TokenKind, len: usize) -> usize {
        let at = self.tokens.push(kind, &self.rest()[..len], self.span(len));
        self.at += len;
        at
    }

    fn report(&mut self, span: Span, message: String, help: &str) {
        if self.findings.len() < limits::ERRORS {
            self.findings
                .push(Finding::invalid(span, message).help(help));
        }
    }

    /// Gives up on the rest of the text, and on the brackets that it would have closed.
    fn never_ends(&mut self, opener_len: usize, what: &str, closer: &str) {
        let message = format!("this {what} is never closed");
        self.report(
            self.span(opener_len),
            message,
            &format!("end it with `{closer}`"),
        );
        self.at = self.text.len();
        self.close_down_to(0);
    }

    fn line_comment(&mut self) {
        let rest = self.rest();
        let len = rest.find('\n').unwrap_or(rest.len());
        if rest.starts_with("///") && !rest.starts_with("////") {
            self.take(TokenKind::Doc, len);
        } else {
            self.at += len;
        }
    }

    fn block_comment(&mut self) {
        match block_comment_len(self.rest()) {
            None => self.never_ends(2, "comment", "*/"),
            Some(len) => match self.rest().as_bytes() {
                [_, _, b'*', next, ..] if !matches!(next, b'*' | b'/') => {
                    self.take(TokenKind::Doc, len);
                }
                _ => self.at += len,
            },
        }
    }

    fn close(&mut self, indent: Option<usize>) {
        let closer = &self.rest()[..1];
        let closes = |&(at, _): &(usize, usize)| closer_of(self.tokens.text(at)) == closer;
        let Some(depth) = self.open.iter().rposition(closes).filter(|&depth| {
            // A stray `)` must not end a body.
            closer == "}"
                || self.open[depth..]
                    .iter()
                    .all(|open| self.tokens.text(open.0) != "{")
        }) else {
            let message = format!("this `{closer}` closes nothing");
            self.report(
                self.span(1),
                message,
                "remove it, or add the bracket that opens it",
            );
            self.at += 1;
            return;
        };
        if let Some(&(unclosed, _)) = self.open[depth + 1..].last() {
            self.report_unclosed(unclosed);
            self.close_down_to(depth + 1);
        }
        let (opener, opener_indent) = self.open[depth];
        self.open.pop();
        if indent.is_some_and(|indent| indent < opener_indent) {
            self.outdented.get_or_insert(opener);
        }
        self.tokens.list[opener].last = self.take(TokenKind::Close, 1);
    }

    fn report_unclosed(&mut self, opener: usize) {
        let text = self.tokens.text(opener);
        let message = format!("this `{text}` is never closed");
        let help = format!("add a `{}` where it should end", closer_of(text));
        self.report(self.tokens[opener].span, message, &help);
    }

    fn close_down_to(&mut self, depth: usize) {
        for (opener, _) in self.open.split_off(depth).into_iter().rev() {
            let closer = closer_of(self.tokens.text(opener));
            self.tokens.list[opener].last =
                self.tokens.push(TokenKind::Close, closer, self.span(0));
        }
    }

    fn quoted(&mut self, prefix_len: usize, quote: char) {
        let mut letters = self.rest().char_indices().skip(prefix_len + 1);
        while let Some((at, letter)) = letters.next() {
            if letter == quote {
                self.take(TokenKind::Quoted, at + 1);
                return;
            } else if letter == '\\' {
                letters.next();
            }
        }
        self.never_ends(prefix_len + 1, "quotation", &quote.to_string());
    }

    fn apostrophe(&mut self) {
        let after = &self.rest()[1..];
        let word = word_len(after);
        if after.starts_with(is_word_start) && !after[word..].starts_with('\'') {
            let at = self.take(TokenKind::Punct, 1);
            self.tokens.list[at].is_joint = true;
        } else {
            self.quoted(0, '\'');
        }
    }

    fn number(&mut self) {
        let rest = self.rest();
        let mut len = word_len(rest);
        if let Some(after) = rest[len..].strip_prefix('.')
            && !after.starts_with(|next| next == '.' || is_word_start(next))
        {
            len += 1 + word_len(after);
        }
        let is_decimal = |text: &str| text.chars().all(|c| matches!(c, '0'..='9' | '_' | '.'));
        if rest[..len].strip_suffix(['e', 'E']).is_some_and(is_decimal)
            && rest[len..].starts_with(['+', '-'])
        {
            len += 1 + word_len(&rest[len + 1..]);
        }
        self.take(TokenKind::Number, len);
    }

    fn word(&mut self) {
        let rest = self.rest();
        let mut len = word_len(rest);
        let (word, after) = rest.split_at(len);
        match word {
            "b" | "c" if after.starts_with('"') => return self.quoted(1, '"'),
            "b" if after.starts_with('\'') => return self.quoted(1, '\''),
            "r" | "br" | "cr" if after.trim_start_matches('#').starts_with('"') => {
                return self.raw_string(len);
            }
            "r" if after
                .strip_prefix('#')
                .is_some_and(|name| name.starts_with(is_word_start)) =>
            {
                len += 1 + word_len(&after[1..]);
            }
            _ => {}
        }
        self.take(TokenKind::Word, len);
    }

    fn raw_string(&mut self, prefix_len: usize) {
        let hashes = self.rest()[prefix_len..].find('"').unwrap_or(0);
        let closer = format!("\"{}", "#".repeat(hashes));
        let opener_len = prefix_len + closer.len();
        match self.rest()[opener_len..].find(&closer) {
            Some(len) => drop(self.take(TokenKind::Quoted, opener_len + len + closer.len())),
            None => self.never_ends(opener_len, "quotation", &closer),
        }
    }

    fn punct(&mut self) {
        let at = self.take(TokenKind::Punct, 1);
        let rest = self.rest();
        self.tokens.list[at].is_joint =
            rest.starts_with(is_punct) && !rest.starts_with("//") && !rest.starts_with("/*");
    }

    fn stray(&mut self, letter: char) {
        let span = self.span(letter.len_utf8());
        let help = match letter {
            '“' | '”' | '„' => "use straight quotes: `\"`",
            '‘' | '’' => "use a straight quote: `'`",
            '→' | '⇒' => "write `=>`",
            '–' | '—' | '−' => "write `-`",
            '；' | '\u{37e}' => "write `;`",
            '\u{1b}' => "it begins a terminal's colour code; remove that",
            _ => "remove it",
        };
        let message = format!("`{}` cannot be used here", letter.escape_debug());
        self.report(span, message, help);
        self.at += letter.len_utf8();
        // A colour code's `[` opens nothing.
        self.at += usize::from(letter == '\u{1b}' && self.rest().starts_with('['));
    }
}

/// The length of the `/* … */` that `text` begins with. These nest.
pub fn block_comment_len(text: &str) -> Option<usize> {
    let (mut at, mut depth) = (2, 1);
    while depth > 0 {
        match text.as_bytes().get(at..at + 2)? {
            b"/*" => (at, depth) = (at + 2, depth + 1),
            b"*/" => (at, depth) = (at + 2, depth - 1),
            _ => at += 1,
        }
    }
    Some(at)
}

fn closer_of(opener: &str) -> &'static str {
    match opener {
        "(" => ")",
        "[" => "]",
        _ => "}",
    }
}

fn is_word_start(letter: char) -> bool {
    letter == '_' || is_xid_start(letter)
}

fn word_len(text: &str) -> usize {
    text.find(|letter| !is_xid_continue(letter))
        .unwrap_or(text.len())
}

fn is_punct(letter: char) -> bool {
    "~!@#$%^&*-=+|;:,<.>/?".contains(letter)
}

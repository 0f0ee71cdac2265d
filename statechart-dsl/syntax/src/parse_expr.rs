//! Takes a run of tokens, and gives the expression in it, by precedence climbing.
//!
//! The grammar has decided where the run ends. Nothing here fails: what has no shape of its own
//! becomes `ExprKind::Rust`, and syn reads that later.

use crate::expr::{
    Args, Binary, BinaryOp, Call, Expr, ExprKind, Number, Path, Payload, Relation, Segment, Time,
    UnaryOp,
};
use crate::token::{Run, TokenKind, Tokens};
use crate::units;

/// Every pass over an expression recurses, so a taller one is left as Rust.
const MAX_HEIGHT: usize = 512;

pub fn expression(tokens: &Tokens, run: Run) -> Expr {
    Parser::new(tokens, run).whole()
}

/// A call, a block or a `raise`, with any `.await` and `?`.
pub fn action(tokens: &Tokens, run: Run) -> Expr {
    let mut parser = Parser::new(tokens, run);
    let kind = if parser.peek(0) == "{" {
        parser.take_tree();
        ExprKind::Block
    } else {
        parser
            .raise()
            .unwrap_or_else(|| ExprKind::Call(parser.call()))
    };
    let action = parser.finish(run.start, kind);
    parser.postfix(action)
}

/// A name, with any arguments.
pub fn call(tokens: &Tokens, run: Run) -> Call {
    Parser::new(tokens, run).call()
}

pub fn path(tokens: &Tokens, run: Run) -> Path {
    Parser::new(tokens, run).path()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Infix {
    Or,
    And,
    Binary(BinaryOp),
}

struct Parser<'a> {
    tokens: &'a Tokens,
    whole: Run,
    /// What has not been read yet.
    rest: Run,
    /// At least that of any expression which this parser has made.
    height: usize,
    is_in_binder: bool,
}

impl<'a> Parser<'a> {
    fn new(tokens: &'a Tokens, rest: Run) -> Self {
        Self {
            tokens,
            whole: rest,
            rest,
            height: 0,
            is_in_binder: false,
        }
    }

    fn peek(&self, ahead: usize) -> &'a str {
        self.tokens.nth(self.rest, ahead)
    }

    fn peek_kind(&self, ahead: usize) -> Option<TokenKind> {
        (ahead < self.rest.len()).then(|| self.tokens[self.rest.start + ahead].kind)
    }

    fn is_at(&self, pair: &str) -> bool {
        self.rest.len() > 1 && self.tokens.is_pair(self.rest.start, pair)
    }

    /// Gives the first of the tokens that it takes.
    fn take(&mut self, count: usize) -> usize {
        let first = self.rest.start;
        self.rest = self.rest.skip(count);
        first
    }

    fn take_tree(&mut self) -> Run {
        let tree = self.tokens.tree(self.rest.start);
        self.take(tree.len());
        tree
    }

    fn since(&self, start: usize) -> Run {
        Run::new(start, self.rest.start)
    }

    /// The expression from `start` to here.
    fn finish(&mut self, start: usize, kind: ExprKind) -> Expr {
        let mut expr = Expr {
            kind,
            run: self.since(start),
            parameter: None,
        };
        self.height += 1;
        if self.height > MAX_HEIGHT {
            (expr.kind, self.height) = (ExprKind::Rust, 1);
        }
        expr
    }

    /// Reads a sibling of what has been read so far, whose height therefore does not add to it.
    fn sibling(&mut self, read: impl FnOnce(&mut Self) -> Expr) -> Expr {
        let before = std::mem::take(&mut self.height);
        let expr = read(self);
        self.height = self.height.max(before);
        expr
    }

    /// The expression in `run`, which lies in brackets that have been taken.
    fn nested(&mut self, run: Run) -> Expr {
        let mut parser = Self::new(self.tokens, run);
        let expr = parser.whole();
        self.height = self.height.max(parser.height);
        expr
    }

    fn whole(&mut self) -> Expr {
        let run = self.rest;
        let expr = self.operation(0);
        if self.rest.is_empty() {
            return expr;
        }
        // An argument is still passed by reference, whatever follows the `&`.
        (self.rest, self.height) = (run, 0);
        let borrow = (self.peek(0) == "&").then(|| self.prefix()).flatten();
        let start = self.take(run.len());
        let rust = self.finish(start, ExprKind::Rust);
        match borrow {
            Some(op) => self.finish(run.start, ExprKind::Unary(op, Box::new(rust))),
            None => rust,
        }
    }

    /// Takes the operators whose precedence is at least `lowest`.
    fn operation(&mut self, lowest: u8) -> Expr {
        let start = self.rest.start;
        let mut left = self.operand();
        while let Some((infix, length, precedence)) = self
            .infix()
            .filter(|&(.., precedence)| precedence >= lowest)
        {
            let op_run = Run::new(self.rest.start, self.rest.start + length);
            let next = |parser: &mut Self| {
                parser.take(length);
                parser.sibling(|parser| parser.operation(precedence + 1))
            };
            let kind = if let Infix::Binary(op) = infix {
                let right = next(self);
                ExprKind::Binary(Box::new(Binary {
                    left,
                    op,
                    op_run,
                    right,
                }))
            } else {
                let mut list = vec![left];
                while self.infix().is_some_and(|(other, ..)| other == infix) {
                    list.push(next(self));
                }
                if infix == Infix::And {
                    ExprKind::All(list)
                } else {
                    ExprKind::Any(list)
                }
            };
            left = self.finish(start, kind);
        }
        left
    }

    /// The next operator, how many tokens it has, and its precedence, which is Rust's.
    fn infix(&self) -> Option<(Infix, usize, u8)> {
        let binary = |op, length, precedence| (Infix::Binary(op), length, precedence);
        let compare = |relation, length| binary(BinaryOp::Compare(relation), length, 2);
        let is_joint = self.rest.len() > 1 && self.tokens[self.rest.start].is_joint;
        let or_slip = |relation| compare(is_joint.then_some(relation), 2);
        Some(match (self.peek(0), self.peek(1)) {
            ("|", "|") if is_joint => (Infix::Or, 2, 0),
            ("&", "&") if is_joint => (Infix::And, 2, 1),
            ("<", "<") | (">", ">") if is_joint => binary(BinaryOp::Bitwise, 2, 6),
            ("=", "=") => or_slip(Relation::Equal),
            ("!", "=") => or_slip(Relation::Unequal),
            ("<", "=") => or_slip(Relation::AtMost),
            (">", "=") => or_slip(Relation::AtLeast),
            ("<", _) => compare(Some(Relation::Less), 1),
            (">", _) => compare(Some(Relation::Greater), 1),
            ("=", _) => compare(None, 1),
            ("|", _) => binary(BinaryOp::Bitwise, 1, 3),
            ("^", _) => binary(BinaryOp::Bitwise, 1, 4),
            ("&", _) => binary(BinaryOp::Bitwise, 1, 5),
            ("+", _) => binary(BinaryOp::Add, 1, 7),
            ("-", _) => binary(BinaryOp::Subtract, 1, 7),
            ("*", _) => binary(BinaryOp::Multiply, 1, 8),
            ("/", _) => binary(BinaryOp::Divide, 1, 8),
            ("%", _) => binary(BinaryOp::Remainder, 1, 8),
            _ => return None,
        })
    }

    /// A primary expression with its prefixes, postfixes and casts.
    fn operand(&mut self) -> Expr {
        let start = self.rest.start;
        let prefixes = Vec::from_iter(std::iter::from_fn(|| {
            Some((self.rest.start, self.prefix()?))
        }));
        let first = self.rest.start;
        let kind = self.macro_operation().unwrap_or_else(|| self.primary());
        let mut expr = self.finish(first, kind);
        expr = self.postfix(expr);
        for (start, op) in prefixes.into_iter().rev() {
            expr = self.finish(start, ExprKind::Unary(op, Box::new(expr)));
        }
        while self.peek(0) == "as" && self.peek_kind(1) == Some(TokenKind::Word) {
            let ty = self.take(2) + 1;
            self.rest_of_rust_path();
            expr = self.finish(start, ExprKind::Cast(Box::new(expr), self.since(ty)));
        }
        expr
    }

    fn prefix(&mut self) -> Option<UnaryOp> {
        let (op, length) = match (self.peek(0), self.peek(1)) {
            ("!", _) => (UnaryOp::Not, 1),
            ("-", _) => (UnaryOp::Negate, 1),
            ("*", _) => (UnaryOp::Deref, 1),
            ("&", "mut") => (UnaryOp::BorrowMut, 2),
            ("&", _) => (UnaryOp::Borrow, 1),
            _ => return None,
        };
        self.take(length);
        Some(op)
    }

    /// An operation that `macro_rules!` has put here as one expression.
    fn macro_operation(&mut self) -> Option<ExprKind> {
        let run = self.tokens.macro_fragment_at(self.rest)?;
        let inner = (run != self.whole).then(|| self.nested(run))?;
        matches!(
            inner.kind,
            ExprKind::Binary(_) | ExprKind::All(_) | ExprKind::Any(_)
        )
        .then(|| {
            self.take(run.len());
            ExprKind::Paren(Box::new(inner))
        })
    }

    /// `let PATTERN = value`, whose value ends at `&&` or `||`.
    fn binder(&mut self) -> Option<ExprKind> {
        // In a chain of them, each would recurse.
        if self.peek(0) != "let" || self.is_in_binder {
            return None;
        }
        let is_equals =
            |&at: &usize| self.tokens.text(at) == "=" && !self.tokens.is_pair(at - 2, "..");
        let equals = self.tokens.trees(self.rest).find(is_equals)?;
        let pattern = Run::new(self.rest.start + 1, equals);
        (self.rest.start, self.is_in_binder) = (equals + 1, true);
        let value = self.operation(2);
        self.is_in_binder = false;
        Some(ExprKind::Let(pattern, Box::new(value)))
    }

    fn primary(&mut self) -> ExprKind {
        match self.peek_kind(0) {
            Some(TokenKind::Word) => self.word(),
            Some(TokenKind::Number) => ExprKind::Number(self.number()),
            Some(TokenKind::Open | TokenKind::Quoted) => {
                let (first, tree) = (self.peek(0), self.take_tree());
                match first {
                    "(" => ExprKind::Paren(Box::new(self.nested(tree.inside()))),
                    "{" => ExprKind::Block,
                    _ => ExprKind::Rust,
                }
            }
            _ if self.rest_of_rust_path() => ExprKind::Rust,
            _ => ExprKind::Missing,
        }
    }

    fn word(&mut self) -> ExprKind {
        if let Some(kind) = self.raise().or_else(|| self.binder()) {
            return kind;
        }
        if self.peek(1) == "(" {
            let inside = self.tokens.tree(self.rest.start + 1).inside();
            if self.peek(0) == "in" && is_path(self.tokens, inside) {
                let mut parser = Self::new(self.tokens, inside);
                let path = parser.path();
                (self.rest.start, self.height) = (inside.end + 1, parser.height);
                return ExprKind::In(path);
            }
            return ExprKind::Call(self.call());
        }
        let name = self.take(1);
        let is_path = self.rest_of_rust_path();
        let is_macro = self.peek(0) == "!" && self.peek_kind(1) == Some(TokenKind::Open);
        if is_macro || self.peek(0) == "{" {
            self.take(usize::from(is_macro));
            self.take_tree();
            return ExprKind::Rust;
        }
        match self.tokens.text(name) {
            _ if is_path => ExprKind::Rust,
            "true" => ExprKind::Bool(true),
            "false" => ExprKind::Bool(false),
            _ => ExprKind::Name(name),
        }
    }

    /// Takes each `::name` and `::<…>`, and gives whether there was any.
    fn rest_of_rust_path(&mut self) -> bool {
        let start = self.rest.start;
        while self.is_at("::") {
            self.take(2);
            let closer = (self.peek(0) == "<").then(|| self.tokens.find(self.rest, ">", false));
            match closer {
                Some(closer) => self.rest.start = closer.map_or(self.rest.end, |at| at + 1),
                None if self.peek_kind(0) == Some(TokenKind::Word) => _ = self.take(1),
                None => {}
            }
        }
        self.rest.start > start
    }

    fn number(&mut self) -> Number {
        let text = self.tokens.text(self.take(1));
        let (digits, unit) = units::split_unit(text);
        if self.peek_kind(0) == Some(TokenKind::Word) && self.peek(0) != "as" {
            return match (unit, self.tokens.text(self.take(1))) {
                ("", "tick" | "ticks") => Number::Time(Time::Ticks(units::scaled(digits, 1))),
                _ => Number::Other,
            };
        }
        let number = if let Some(nanos) = units::nanos_in(unit) {
            Some(Number::Time(Time::Nanos(units::scaled(digits, nanos))))
        } else if let Some(hertz) = units::hertz_in(unit) {
            units::scaled(digits, hertz).map(Number::Rate)
        } else {
            let literal = syn::parse_str::<syn::LitInt>(text).ok();
            let literal = literal.filter(|literal| {
                literal.suffix().is_empty() || literal.suffix().starts_with(['u', 'i'])
            });
            literal
                .and_then(|literal| literal.base10_parse().ok())
                .map(Number::Integer)
        };
        number.unwrap_or(Number::Other)
    }

    fn postfix(&mut self, mut expr: Expr) -> Expr {
        loop {
            let start = expr.run.start;
            let has_member = matches!(self.peek_kind(1), Some(TokenKind::Word | TokenKind::Number));
            let kind = match (self.peek(0), self.peek(1), self.peek(2)) {
                ("?", ..) => {
                    self.take(1);
                    ExprKind::Try(Box::new(expr))
                }
                (".", "await", _) => {
                    self.take(2);
                    ExprKind::Await(Box::new(expr))
                }
                (".", _, "(") if has_member => {
                    self.take(1);
                    ExprKind::Method(Box::new(expr), self.call())
                }
                (".", ..) if has_member => ExprKind::Field(Box::new(expr), self.take(2) + 1),
                ("[", ..) => {
                    let index = self.take_tree().inside();
                    ExprKind::Index(Box::new(expr), Box::new(self.nested(index)))
                }
                ("(", ..) => {
                    self.take_tree();
                    ExprKind::Rust
                }
                _ => return expr,
            };
            expr = self.finish(start, kind);
        }
    }

    fn call(&mut self) -> Call {
        let name = self.take(1);
        Call {
            name,
            args: self.args(),
            run: self.since(name),
        }
    }

    fn args(&mut self) -> Option<Args> {
        let run = (self.peek(0) == "(").then(|| self.take_tree())?;
        let parts = self.tokens.split(run.inside(), true).into_iter();
        Some(Args {
            list: parts.map(|part| self.nested(part)).collect(),
            run,
        })
    }

    fn raise(&mut self) -> Option<ExprKind> {
        if self.peek(0) != "raise" || self.peek_kind(1) != Some(TokenKind::Word) {
            return None;
        }
        let (tokens, event) = (self.tokens, self.take(2) + 1);
        let payload = if self.peek(0) == "{" {
            let fields = tokens.split(self.take_tree().inside(), true).into_iter();
            let field = |field: Run| {
                let value = field.skip(if tokens.nth(field, 1) == ":" { 2 } else { 0 });
                (field.start, self.nested(value))
            };
            Payload::Named(fields.map(field).collect())
        } else {
            Payload::Positional(self.args().map_or(Vec::new(), |args| args.list))
        };
        Some(ExprKind::Raise { event, payload })
    }

    /// All that is left must be a path.
    fn path(&mut self) -> Path {
        let (run, mut segments) = (self.rest, Vec::new());
        while !self.rest.is_empty() {
            let Call { name, args, .. } = self.call();
            segments.push(Segment { name, args });
            self.take(1);
        }
        Path { segments, run }
    }
}

/// Whether `run` is names with dots between them, each with any arguments.
fn is_path(tokens: &Tokens, run: Run) -> bool {
    let trees = Vec::from_iter(tokens.trees(run));
    trees
        .split(|&at| tokens.text(at) == ".")
        .all(|segment| match *segment {
            [name] => tokens[name].kind == TokenKind::Word,
            [name, args] => tokens[name].kind == TokenKind::Word && tokens.text(args) == "(",
            _ => false,
        })
}

#[cfg(test)]
mod tests {
    use super::*;
    use statechart_source::FileId;

    /// Each node in brackets, and Rust that has no shape in `«…»`.
    fn show(tokens: &Tokens, expr: &Expr) -> String {
        let children = Vec::from_iter(expr.children().into_iter().map(|child| show(tokens, child)));
        let head = match &expr.kind {
            ExprKind::Rust => return format!("«{}»", tokens.spell(expr.run)),
            ExprKind::Missing => return "_".to_owned(),
            _ if children.is_empty() => return tokens.spell(expr.run),
            ExprKind::Binary(binary) => tokens.spell(binary.op_run),
            ExprKind::Unary(op, _) => format!("{op:?}"),
            ExprKind::Call(Call { name, .. })
            | ExprKind::Method(_, Call { name, .. })
            | ExprKind::Field(_, name) => tokens.text(*name).to_owned(),
            other => format!("{other:?}")
                .split(['(', ' '])
                .next()
                .unwrap()
                .to_owned(),
        };
        format!("[{head} {}]", children.join(" "))
    }

    fn parse(text: &str) -> (Tokens, Expr) {
        let mut tokens = Tokens::default();
        let (run, _) = crate::lex::lex(text, FileId(0), &mut tokens);
        let expr = expression(&tokens, run);
        (tokens, expr)
    }

    #[test]
    fn operators_bind_as_they_do_in_rust() {
        for (text, tree) in [
            ("a - b - -1", "[- [- a b] [Negate 1]]"),
            ("a + b * c < 1 << n", "[< [+ a [* b c]] [<< 1 n]]"),
            (
                "a || !b && c && in(A.B) || d",
                "[Any a [All [Not b] c in(A.B)] d]",
            ),
            ("(hp - d).max(0)", "[max [Paren [- hp d]] 0]"),
            ("-x.y[i] as u8 + 1", "[+ [Cast [Negate [Index [y x] i]]] 1]"),
            (
                "f(&mut a, 2 ticks).await?",
                "[Try [Await [f [BorrowMut a] 2 ticks]]]",
            ),
            ("a +", "[+ a _]"),
            ("let 1..=2 = f(a) + 1 && b", "[All [Let [+ [f a] 1]] b]"),
        ] {
            let (tokens, expr) = parse(text);
            assert_eq!(show(&tokens, &expr), tree);
        }
    }

    #[test]
    fn other_rust_is_a_leaf() {
        for (text, tree) in [
            (
                "Vec::<A, B>::new() + m!(1)",
                "[+ «Vec::<A, B>::new()» «m!(1)»]",
            ),
            ("f(0..3, Point { x })", "[f «0..3» «Point { x }»]"),
            ("&if a { b } else { c }", "[Borrow «if a { b } else { c }»]"),
        ] {
            let (tokens, expr) = parse(text);
            assert_eq!(show(&tokens, &expr), tree);
        }
    }

    #[test]
    fn numbers_are_read_exactly() {
        for (text, wanted) in [
            ("0x1_0u8", Number::Integer(16)),
            ("0.1s", Number::Time(Time::Nanos(Some(100_000_000)))),
            ("0.5ns", Number::Time(Time::Nanos(None))),
            ("1 tick", Number::Time(Time::Ticks(Some(1)))),
            ("1.5khz", Number::Rate(1_500)),
            ("7 s", Number::Other),
            ("1.5", Number::Other),
        ] {
            assert!(
                matches!(parse(text).1.kind, ExprKind::Number(number) if number == wanted),
                "{text}"
            );
        }
    }

    #[test]
    fn a_long_chain_stays_low() {
        fn height(expr: &Expr) -> usize {
            1 + expr.children().into_iter().map(height).max().unwrap_or(0)
        }
        for link in ["+ a", ".a", "?"] {
            assert!(height(&parse(&format!("a{}", link.repeat(100_000))).1) <= MAX_HEIGHT);
        }
        assert_eq!(
            parse(&format!("a{}", "&& a".repeat(9_999)))
                .1
                .children()
                .len(),
            10_000
        );
    }
}

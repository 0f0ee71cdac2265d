//! Takes Rust without braces, and gives it in pieces, with the chart's names, calls, times and constants picked out.
//!
//! It goes by tokens, since the chart's names may stand in any Rust. The tree only says which type each call must give.

use super::evaluate::{Evaluated, as_limited, evaluate, is_constant};
use super::shadows::{Shadow, shadows};
use super::time::time_tokens;
use super::{blocks, calls, inference, outside};
use crate::base::constants::stands_alone;
use crate::base::rust::{first_await, format_names, is_chart_name, is_free_name, refuses_self};
use crate::base::scope::{Clause, Scope};
use crate::base::types::{Inferred, spell};
use crate::fragments::substitute;
use crate::symbols::Env;
use crate::symbols::functions::Suffixes;
use proc_macro2::{Delimiter, Literal, TokenStream};
use quote::{ToTokens, quote};
use rustc_hash::FxHashMap;
use statechart_chart::pattern::Type;
use statechart_chart::{
    Block, ConstantValue, Form, Mentions, Name, Passing, Piece, Symbol, Variable,
};
use statechart_syntax::expr::{BinaryOp, Expr, ExprKind, Number, UnaryOp};
use statechart_syntax::{Run, TokenKind, Tokens, parse_expr, trees};

/// Words in lower case that Rust has in an expression.
const KEYWORDS: &[&str] = &[
    "as", "async", "const", "dyn", "else", "fn", "for", "if", "in", "let", "loop", "match", "move",
    "mut", "ref", "unsafe", "while", "_",
];

/// `expected` is the type that it must have, if that is known.
pub fn expression(
    env: &mut Env<'_>,
    expr: &Expr,
    expected: Option<&syn::Type>,
    scope: &Scope,
) -> Option<Block> {
    let (tokens, run) = (env.draft.tokens, expr.written());
    if outside::reads_outside(env, expr, scope) {
        return Some(outside::opaque_block(env, run, scope));
    }
    refuse_statements(env, expr)?;
    let mut reader = Reader {
        is_rusts: !is_chart_name(tokens, expr.run.start) && tokens.text(expr.run.start) != "("
            || tokens.is_macro_fragment(expr.run),
        env,
        whole: expr.run,
        scope: scope.clone(),
        shadows: shadows(tokens, run),
        results: FxHashMap::default(),
        constants: FxHashMap::default(),
        is_sound: true,
    };
    reader.survey(expr, expected);
    let pieces = reader
        .pieces(run, false)
        .or_else(|| Some(vec![reader.plain(run)]))?;
    let is_sound = reader.is_sound;
    let rust = flattened(&pieces);
    if is_sound && syn::parse2::<syn::Expr>(rust.clone()).is_err() {
        env.draft.reported(tokens.value(run))?;
    }
    is_sound.then(|| block_of(env, Form::Expression(pieces), rust, run))
}

pub fn block_of(env: &Env<'_>, form: Form, rust: TokenStream, run: Run) -> Block {
    let (draft, span) = (&env.draft, env.draft.span(run));
    let mut block = Block {
        form,
        tokens: trees::group(Delimiter::Brace, draft.tokens.rust_span(run.start), rust),
        uses: Vec::new(),
        awaits: false,
        may_leave: false,
        position: blocks::position(draft, span),
        text: draft.spell(run),
        span,
    };
    block.uses = block
        .mentions()
        .iter()
        .map(|mention| (mention.variable, mention.name.clone()))
        .collect();
    block
}

/// Reports what cannot stand inside an expression.
fn refuse_statements(env: &mut Env<'_>, expr: &Expr) -> Option<()> {
    let (draft, run) = (&mut env.draft, expr.run);
    draft.reported(draft.tokens.check_rust_depth(run))?;
    if refuses_self(draft, run) {
        return None;
    }
    let has = |test: fn(&ExprKind) -> bool| expr.contains(&|part| test(&part.kind));
    let (message, help) = if first_await(draft.tokens, run).is_some()
        || has(|kind| matches!(kind, ExprKind::Try(_)))
    {
        (
            "a part of an expression cannot fail or await",
            "make the call an action of its own, or the subject of a `choice … match`",
        )
    } else if has(|kind| matches!(kind, ExprKind::In(_))) {
        (
            "`in(…)` cannot be a part of Rust",
            "combine it with the rest of the guard by `!`, `&&` or `||`",
        )
    } else if has(|kind| matches!(kind, ExprKind::Let(..))) {
        (
            "`let` can only be joined to the rest of a guard by `&&`",
            "take it out of any `!`, `||` or parentheses; for `||`, write two transitions",
        )
    } else if has(|kind| matches!(kind, ExprKind::Raise { .. })) {
        (
            "`raise` is an action, and has no value",
            "write it after `do`",
        )
    } else {
        return Some(());
    };
    draft.fail(run, message, help)
}

/// With `_` for whatever is neither plain Rust nor a binding.
fn flattened(pieces: &[Piece]) -> TokenStream {
    let one = |piece: &Piece| match piece {
        Piece::Rust(rust) => rust.clone(),
        Piece::Group(delimiter, span, inside) => {
            trees::group(*delimiter, *span, flattened(inside)).into_token_stream()
        }
        Piece::Variable(Variable::Binding, name, _) => name.ident().into_token_stream(),
        Piece::Variable(..) | Piece::Call(_) => quote!(_),
        Piece::Captured(..) => TokenStream::new(),
        Piece::Block(block) => block.tokens.to_token_stream(),
    };
    pieces.iter().map(one).collect()
}

/// Whether it is just Rust's tokens.
pub fn is_plain(pieces: &[Piece]) -> bool {
    pieces.iter().all(|piece| match piece {
        Piece::Rust(_) => true,
        Piece::Group(_, _, inside) => is_plain(inside),
        Piece::Variable(..) | Piece::Captured(..) | Piece::Call(_) | Piece::Block(_) => false,
    })
}

struct Reader<'e, 'a> {
    env: &'e mut Env<'a>,
    whole: Run,
    scope: Scope,
    /// Whether it begins with a literal or a name of Rust's. What the chart does not know in it is then Rust's too.
    is_rusts: bool,
    shadows: Vec<Shadow>,
    /// By the first token of a call, the type that it must give.
    results: FxHashMap<usize, syn::Type>,
    /// By their first tokens, the operations on constants.
    constants: FxHashMap<usize, Expr>,
    is_sound: bool,
}

impl Reader<'_, '_> {
    fn survey(&mut self, expr: &Expr, expected: Option<&syn::Type>) {
        let (env, boolean): (_, syn::Type) = (&*self.env, syn::parse_quote!(bool));
        let time = expected.filter(|ty| spell(ty) == spell(&env.draft.chart.time_type()));
        let of = |other: &Expr| inference::type_of(env, other, &self.scope).known();
        let types = match &expr.kind {
            _ if is_constant(env, expr)
                && expr.contains(&|part| {
                    matches!(
                        part.kind,
                        ExprKind::Name(_) | ExprKind::Number(Number::Time(_))
                    )
                }) =>
            {
                self.constants.insert(expr.run.start, expr.clone());
                return;
            }
            // Its arguments are expressions of their own.
            ExprKind::Call(call) if is_chart_name(env.draft.tokens, call.name) => {
                return self
                    .results
                    .extend(expected.map(|ty| (call.run.start, ty.clone())));
            }
            ExprKind::Paren(_) | ExprKind::Unary(UnaryOp::Not | UnaryOp::Negate, _) => {
                vec![expected.cloned()]
            }
            ExprKind::All(parts) | ExprKind::Any(parts) => vec![Some(boolean); parts.len()],
            ExprKind::Binary(binary) => match binary.op {
                _ if self.is_rusts
                    && self.scope.clause != Clause::Time
                    && self.scope.clause != Clause::Guard =>
                {
                    Vec::new()
                }
                BinaryOp::Compare(_) => vec![of(&binary.right), of(&binary.left)],
                BinaryOp::Add | BinaryOp::Subtract => vec![time.cloned(); 2],
                BinaryOp::Multiply | BinaryOp::Divide => {
                    let is_number =
                        |side: &Expr| matches!(side.kind, ExprKind::Number(Number::Integer(_)));
                    [&binary.right, &binary.left]
                        .map(|other| time.filter(|_| is_number(other)).cloned())
                        .into()
                }
                BinaryOp::Remainder | BinaryOp::Bitwise => Vec::new(),
            },
            _ if as_limited(env.draft.tokens, expr).is_some() => vec![expected.cloned(); 3],
            _ => Vec::new(),
        };
        for (at, child) in expr.children().into_iter().enumerate() {
            self.survey(child, types.get(at).and_then(Option::as_ref));
        }
    }

    fn plain(&mut self, run: Run) -> Piece {
        let rust = self.env.draft.reported(self.env.draft.tokens.stream(run));
        self.is_sound &= rust.is_some();
        Piece::Rust(rust.unwrap_or_default())
    }

    /// `None` if it is all plain Rust. In braces or a macro, Rust may bind names of its own.
    fn pieces(&mut self, run: Run, may_bind: bool) -> Option<Vec<Piece>> {
        let (mut pieces, mut plain_from, mut at) = (Vec::new(), run.start, run.start);
        while at < run.end {
            let outer = self.scope.locals.len();
            self.bind_shadows_over(at);
            let (new, taken) = self.piece(Run::new(at, run.end), run, may_bind);
            self.scope.locals.truncate(outer);
            if let Some(new) = new {
                pieces.extend((plain_from < at).then(|| self.plain(Run::new(plain_from, at))));
                pieces.extend(new);
                plain_from = taken.end;
            }
            at = taken.end;
        }
        (plain_from > run.start).then(|| {
            pieces.extend((plain_from < at).then(|| self.plain(Run::new(plain_from, at))));
            pieces
        })
    }

    fn bind_shadows_over(&mut self, at: usize) {
        let draft = &self.env.draft;
        for Shadow { pattern, reach } in &self.shadows {
            if reach.indices().contains(&at) {
                let names = pattern.indices().filter(|&name| {
                    is_free_name(draft.tokens, name, *pattern)
                        && !KEYWORDS.contains(&draft.tokens.text(name))
                });
                (self.scope.locals).extend(names.map(|name| (draft.name(name), Inferred::Unknown)));
            }
        }
    }

    /// Reads the beginning of `rest`, and also gives how much that is.
    fn piece(&mut self, rest: Run, whole: Run, may_bind: bool) -> (Option<Vec<Piece>>, Run) {
        let (tokens, at) = (self.env.draft.tokens, rest.start);
        let (tree, begins_operand) = (
            tokens.tree(at),
            at == whole.start
                || tokens[at - 1].kind == TokenKind::Punct
                || tokens.text(at - 1) == "move",
        );
        if let Some(constant) = self
            .constants
            .get(&at)
            .filter(|constant| constant.run.end <= rest.end)
            .cloned()
        {
            return (Some(self.constant(&constant)), constant.run);
        } else if let Some(fragment) = tokens
            .macro_fragment_at(rest)
            .filter(|&fragment| fragment != whole && fragment.len() > 1)
        {
            return (
                self.pieces(fragment, true)
                    .map(|inside| self.parenthesised(inside, at)),
                fragment,
            );
        }
        match (tokens[at].kind, tokens.text(at)) {
            (TokenKind::Punct, "|")
                if begins_operand
                    && (at == whole.start || matches!(tokens.text(at - 1), "," | "move")) =>
            {
                self.closure(rest, may_bind)
            }
            (TokenKind::Open, "{")
                if at == whole.start
                    || begins_operand
                        && tokens.text(at - 1) != "!"
                        && !may_bind
                        && !tokens.is_pair(at - 2, "=>") =>
            {
                let block = blocks::block(self.env, tree, &self.scope);
                self.is_sound &= block.is_some();
                (Some(block.map(Piece::Block).into_iter().collect()), tree)
            }
            (TokenKind::Open, _) => (self.group(tree, whole, may_bind), tree),
            (TokenKind::Number, _) => {
                let literal = Run::new(
                    at,
                    at + 1 + usize::from(matches!(tokens.nth(rest, 1), "tick" | "ticks")),
                );
                let expr = parse_expr::expression(tokens, literal);
                (
                    matches!(expr.kind, ExprKind::Number(Number::Time(_)))
                        .then(|| self.constant(&expr)),
                    literal,
                )
            }
            (TokenKind::Word, _)
                if is_free_name(tokens, at, whole) && tokens.nth(rest, 1) == "(" =>
            {
                self.call(rest, may_bind)
            }
            (TokenKind::Word, _) => (self.name(at, whole, may_bind), tree),
            _ => (None, tree),
        }
    }

    fn parenthesised(&self, inside: Vec<Piece>, at: usize) -> Vec<Piece> {
        vec![Piece::Group(
            Delimiter::Parenthesis,
            self.env.draft.tokens.rust_span(at),
            inside,
        )]
    }

    fn group(&mut self, tree: Run, whole: Run, may_bind: bool) -> Option<Vec<Piece>> {
        let (tokens, at) = (self.env.draft.tokens, tree.start);
        let is_macro = at > whole.start + 1
            && tokens.text(at - 1) == "!"
            && tokens[at - 2].kind == TokenKind::Word
            && !KEYWORDS.contains(&tokens.text(at - 2));
        let delimiter = match tokens.text(at) {
            "(" => Delimiter::Parenthesis,
            "[" => Delimiter::Bracket,
            _ => Delimiter::Brace,
        };
        let mut captured = Vec::new();
        for string in tokens
            .trees(tree.inside())
            .filter(|&at| is_macro && tokens[at].kind == TokenKind::Quoted)
        {
            for word in format_names(tokens.text(string)) {
                let variable = self.env.variables.get_word(
                    &self.env.draft,
                    word,
                    &self.scope.at(&self.env.draft, string),
                );
                let name = Name {
                    text: word.to_owned(),
                    ..self.env.draft.name(string)
                };
                captured.extend(variable.map(|variable| Piece::Captured(variable, name)));
            }
        }
        let inside = self.pieces(
            tree.inside(),
            may_bind || is_macro || delimiter == Delimiter::Brace,
        );
        let group = match inside {
            Some(inside) => Piece::Group(delimiter, tokens.rust_span(at), inside),
            None if captured.is_empty() => return None,
            None => self.plain(tree),
        };
        captured.push(group);
        Some(captured)
    }

    /// Its parameters hide the chart's names.
    fn closure(&mut self, rest: Run, may_bind: bool) -> (Option<Vec<Piece>>, Run) {
        let tokens = self.env.draft.tokens;
        let bar = tokens
            .trees(rest.skip(1))
            .find(|&at| tokens.text(at) == "|");
        let head = Run::new(rest.start, bar.map_or(rest.end, |bar| bar + 1));
        let after = Run::new(head.end, rest.end);
        let body = Run::new(head.end, tokens.find(after, ",", true).unwrap_or(rest.end));
        let outer = self.scope.locals.len();
        let params = head.indices().filter(|&at| is_chart_name(tokens, at));
        self.scope
            .locals
            .extend(params.map(|at| (self.env.draft.name(at), Inferred::Unknown)));
        let pieces = self.pieces(body, may_bind || tokens.nth(body, 0) == "{");
        self.scope.locals.truncate(outer);
        (
            pieces.map(|body| [vec![self.plain(head)], body].concat()),
            Run::new(rest.start, body.end),
        )
    }

    fn call(&mut self, rest: Run, may_bind: bool) -> (Option<Vec<Piece>>, Run) {
        let (tokens, at) = (self.env.draft.tokens, rest.start);
        let mut call = parse_expr::call(tokens, rest);
        if KEYWORDS.contains(&tokens.text(at))
            || self.env.variables.get(&self.env.draft, at, &self.scope) == Some(Variable::Local)
        {
            return (None, Run::single(at));
        }
        let expected = self.results.get(&at).cloned();
        let is_known = expected.is_some()
            || self.env.draft.is_parameter(at)
            || self.env.functions.has_declared_result(&self.env.draft, at);
        if !is_known && (self.is_rusts || may_bind) {
            return (None, Run::single(at));
        }
        substitute::call(&mut self.env.draft, &mut call);
        let resolved = calls::operand(self.env, &call, Suffixes::default(), expected, &self.scope);
        self.is_sound &= resolved.is_some();
        (
            Some(resolved.map(Piece::Call).into_iter().collect()),
            call.run,
        )
    }

    fn name(&mut self, at: usize, whole: Run, may_bind: bool) -> Option<Vec<Piece>> {
        let (tokens, draft) = (self.env.draft.tokens, &mut self.env.draft);
        if !stands_alone(tokens, at) && !is_free_name(tokens, at, whole) {
            return None;
        }
        let mut pieces = if let Some(argument) = substitute::argument(draft, at) {
            let inside = self
                .pieces(argument.run, may_bind)
                .unwrap_or_else(|| vec![self.plain(argument.run)]);
            if tokens.needs_parentheses(argument.run, at) {
                self.parenthesised(inside, at)
            } else {
                inside
            }
        } else if draft.is_constant(at) {
            self.constant(&parse_expr::expression(tokens, Run::single(at)))
        } else {
            vec![is_free_name(tokens, at, whole).then(|| self.variable(at, may_bind))??]
        };
        if is_shorthand(tokens, at, whole) {
            let field = self.env.draft.name(at).ident();
            pieces.insert(0, Piece::Rust(quote!(#field:)));
        }
        Some(pieces)
    }

    fn variable(&mut self, at: usize, may_bind: bool) -> Option<Piece> {
        if (self.shadows.iter()).any(|shadow| shadow.pattern.indices().contains(&at)) {
            return None;
        }
        let (word, env) = (self.env.draft.tokens.text(at), &mut *self.env);
        let Some(variable) = env.variables.get(&env.draft, at, &self.scope) else {
            let is_rusts = !is_chart_name(env.draft.tokens, at)
                || KEYWORDS.contains(&word)
                || Type::primitive(word).is_some();
            if !(is_rusts || self.is_rusts || may_bind || outside::is_outside(env, at, &self.scope))
            {
                env.variables
                    .report_unknown(&mut env.draft, at, &self.scope);
                self.is_sound = false;
            }
            return None;
        };
        if let Variable::Var(var) = variable {
            env.draft.refer(at, Symbol::Var(var));
        }
        let may_change = matches!(variable, Variable::Datum(_)) && !self.scope.clause.only_reads();
        Some(Piece::Variable(
            variable,
            env.draft.name(at),
            may_change.then_some(Passing::Mutable),
        ))
    }

    /// A number has its type where Rust could not infer one. Beside an operator it is like a literal.
    fn constant(&mut self, expr: &Expr) -> Vec<Piece> {
        let (tokens, run) = (self.env.draft.tokens, expr.run);
        let value = evaluate(self.env, expr, &self.scope);
        let draft = &mut self.env.draft;
        let rust = match value {
            Some(Evaluated::Time(time)) => time_tokens(draft, time, &self.scope),
            Some(Evaluated::Whole(number)) => {
                let typed = run.indices().find_map(|at| {
                    match draft.chart[(*draft.constants.get(tokens.word(at))?)?.id].value {
                        ConstantValue::Number(_, ty) => Some(ty),
                        ConstantValue::Time(_) => None,
                    }
                });
                let (before, after) = (tokens.text(run.start - 1), tokens.text(run.end));
                let needs_type = matches!(after, "." | "as") && !tokens.is_pair(run.end, "..")
                    || matches!((before, after), ("(" | ",", ")" | ",")) && run != self.whole;
                let text = format!(
                    "{}{}",
                    number.unsigned_abs(),
                    typed.filter(|_| needs_type).unwrap_or("")
                );
                let mut literal: Literal = text.parse().expect("digits and a type are a literal");
                literal.set_span(tokens.rust_span(run.start));
                match (number < 0, after) {
                    (true, ".") => quote!((-#literal)),
                    (true, _) => quote!(-#literal),
                    (false, _) => quote!(#literal),
                }
            }
            _ => {
                self.is_sound &= value.is_some();
                return vec![self.plain(run)];
            }
        };
        vec![Piece::Rust(rust)]
    }
}

/// Whether the name is a field and its value at once, as in `Point { x }`.
fn is_shorthand(tokens: &Tokens, at: usize, fields: Run) -> bool {
    let opener = fields.start - 1;
    let is_struct = tokens.text(opener) == "{"
        && tokens.text(opener - 1).starts_with(char::is_uppercase)
        && tokens.text(opener - 1).contains(char::is_lowercase);
    is_struct
        && matches!(tokens.text(at - 1), "{" | ",")
        && matches!(tokens.text(at + 1), "}" | ",")
}

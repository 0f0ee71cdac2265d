//! Takes the tokens of one item, and gives them as statements of the [outline](super::outline).
//!
//! It reads tokens and not the tree, since a half-typed item has no tree.

use super::at;
use crate::names::Names;
use crate::user::expressions::relocated;
use proc_macro2::{Delimiter, Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use statechart_chart::{Chart, naming};
use statechart_syntax::tree::{Item, ItemKind, Setting, Signature, Variant};
use statechart_syntax::{Run, TokenKind, Tokens, trees};
use std::collections::BTreeMap;

/// The keywords that Rust has in an expression. Any other may be a name of the chart's.
const EXPRESSION_KEYWORDS: &[&str] = &[
    "_", "Self", "as", "async", "await", "const", "crate", "dyn", "else", "false", "fn", "for",
    "if", "in", "let", "loop", "match", "move", "mut", "ref", "self", "super", "true", "unsafe",
    "while",
];

#[derive(Clone, Default)]
pub struct Scope {
    /// The context and the data, which a block sees as references.
    pub data: Vec<Ident>,
    /// The name of each child, and the enum of its events.
    pub children: Vec<(String, TokenStream)>,
}

pub struct Items<'a> {
    pub chart: &'a Chart,
    pub tokens: &'a Tokens,
    state_id: Ident,
    event_id: Ident,
    variants: Vec<(usize, &'a Variant)>,
    signatures: BTreeMap<&'a str, &'a Signature>,
    error: Option<Run>,
}

impl<'a> Items<'a> {
    /// `all` has every item that may declare something for this machine.
    pub fn new(chart: &'a Chart, names: &Names, tokens: &'a Tokens, all: &[&'a Item]) -> Self {
        let mut items = Self {
            chart,
            tokens,
            state_id: at(&names.state_id, Span::call_site()),
            event_id: at(&names.event_id, Span::call_site()),
            variants: Vec::new(),
            signatures: BTreeMap::new(),
            error: None,
        };
        for item in all {
            match &item.kind {
                ItemKind::Events(events) => items
                    .variants
                    .extend((events.variants.iter()).filter_map(|one| Some((one.name?, one)))),
                ItemKind::Signature(one) => _ = items.signatures.insert(tokens.word(one.name), one),
                &ItemKind::Setting(Setting::Error(ty)) => items.error = Some(ty),
                _ => {}
            }
        }
        items
    }

    pub fn rust(&self, run: Run) -> TokenStream {
        self.tokens.stream(run).unwrap_or_default()
    }

    pub fn ident(&self, name: usize) -> Ident {
        naming::ident(self.tokens.word(name), self.tokens.rust_span(name))
    }

    pub fn type_only(&self, ty: Run) -> TokenStream {
        let ty = self.rust(ty);
        quote!(let _: #ty;)
    }

    /// Each word in a path that leads nowhere, so that nothing is offered for it.
    pub fn inert(&self, run: Run) -> TokenStream {
        let words = run.indices().filter(|&word| self.is_word(word));
        let words = words.map(|word| self.ident(word));
        quote!(#(__nowhere::#words;)*)
    }

    /// One enum for all payloads: the public events', the internal ones' and the error.
    pub fn event_enum(&self) -> TokenStream {
        let names = (self.variants.iter()).map(|&(name, _)| self.inert(Run::single(name)));
        let variants = self.variants.iter().map(|&(name, variant)| {
            let name = at(&self.ident(name), Span::call_site());
            // Only a pattern can have the `..` of a variant that is listed in part.
            let fields = variant.fields.map(|fields| {
                let parts = self.tokens.split(fields.inside(), false).into_iter();
                let parts = parts.filter(|&part| self.tokens.nth(part, 0) != ".");
                let parts = parts.map(|part| self.rust(part));
                self.refilled(fields, quote!(#(#parts),*))
            });
            quote!(#name #fields)
        });
        let error = self.error.map(|ty| self.rust(ty)).into_iter();
        let (generics, _, bounds) = self.chart.generics.split_for_impl();
        quote!(#(#names)* enum __Event #generics #bounds { #(#variants,)* #(error(#error))* })
    }

    /// For [`Scope::children`], if the token declares a child.
    pub fn child(&self, name: usize) -> Option<(String, TokenStream)> {
        let mut data = self.chart.states.iter().flat_map(|state| &state.data);
        let datum = data.find(|datum| datum.name.span == self.tokens[name].span)?;
        let events = datum.children.as_ref()?.item("Event");
        let path = events.segments.iter().map(|segment| &segment.ident);
        let path = relocated(quote!(#(#path)::*), Span::call_site());
        Some((datum.name.text.clone(), path))
    }

    pub fn item(&self, kind: &ItemKind, run: Run, scope: &Scope, is_arm: bool) -> TokenStream {
        let tokens = self.tokens;
        let (_, mut run) = tokens.split_attributes(run);
        if !run.is_empty() && tokens.text(run.end - 1) == ";" {
            run.end -= 1;
        }
        let mut code = TokenStream::new();
        let has_origin = matches!(kind, ItemKind::Data { .. })
            || matches!(tokens.nth(run, 0), "enter" | "exit" | "suspend" | "resume");
        for name in ["from", "to"] {
            if has_origin && scope.data.iter().all(|datum| datum != name) {
                let hygiene = Span::call_site().resolved_at(tokens.rust_span(run.start));
                let (name, id) = (Ident::new(name, hygiene), &self.state_id);
                code.extend(quote!(let #name: ::core::option::Option<#id> = loop {};));
            }
        }
        code.extend(match kind {
            ItemKind::Data { ty, .. } => {
                let value = Run::new(ty.end, run.end);
                let value = value.skip(usize::from(tokens.nth(value, 0) == "="));
                self.statement(value, scope, true)
            }
            ItemKind::Var(_) | ItemKind::Constant(_) => {
                let (head, value) = self.cut(run, "=");
                let head = self.inert(head);
                let value = value.map(|value| self.statement(value, scope, false));
                quote!(#head #value)
            }
            ItemKind::Events(_) => TokenStream::new(),
            ItemKind::Signature(_) | ItemKind::Setting(_) | ItemKind::Include { .. } => {
                self.inert(run)
            }
            _ => self.clauses(run, scope, is_arm),
        });
        quote!({ #code })
    }

    /// `HEAD if GUARD => TARGET do ACTIONS`, where any part may be missing.
    fn clauses(&self, run: Run, scope: &Scope, is_arm: bool) -> TokenStream {
        let (run, actions) = self.cut(run, "do");
        let (run, target) = self.cut(run, "=>");
        let (head, guard) = self.cut(run, "if");
        let mut code = match (target, self.tokens.nth(head, 0)) {
            (None, _) => TokenStream::new(),
            (Some(claim), "assert") => self.statement(claim, scope, false),
            (Some(event), "task") => self.on(event, &TokenStream::new()),
            (Some(target), _) => self.target(target, scope),
        };
        for action in actions
            .iter()
            .flat_map(|&list| self.separated(list, &[","]))
        {
            code.extend(self.action(action, scope));
        }
        if let Some(guard) = guard {
            let guard = self.expression(guard, scope, false);
            code = quote!(if #guard { #code });
        }
        if is_arm {
            let pattern = self.rust(head);
            return quote!(if let #pattern = __subject { #code });
        }
        self.head(head, scope, &code)
    }

    /// `body` sees what the head binds.
    fn head(&self, run: Run, scope: &Scope, body: &TokenStream) -> TokenStream {
        let run = run.skip(match self.tokens.nth(run, 0) {
            "first" | "assert" => 1,
            "timer" => 2,
            _ => 0,
        });
        let rest = run.skip(1);
        let before = match self.tokens.nth(run, 0) {
            "on" | "handled" | "defer" => return self.on(rest, body),
            "after" | "every" | "task" | "never" | "reachable" | "recoverable" => {
                let (value, longest) = self.cut(rest, "for");
                let parts = [value].into_iter().chain(longest.map(|time| time.skip(2)));
                parts
                    .map(|part| self.statement(part, scope, false))
                    .collect()
            }
            "initial" => self.target(rest, scope),
            "during" => {
                let hook = self.signature(rest.start).into_iter();
                let params = hook.flat_map(|hook| &hook.params);
                let params = params.filter_map(|param| param.typed_name);
                let params = params.map(|(name, ty)| {
                    let (name, ty) = (self.ident(name), self.rust(ty));
                    quote!(let #name: #ty = loop {};)
                });
                params.chain([self.inert(rest)]).collect()
            }
            _ => self.inert(run),
        };
        quote!(#before #body)
    }

    fn on(&self, run: Run, body: &TokenStream) -> TokenStream {
        let patterns = self.separated(run, &["|"]).map(|part| {
            let rest = part.skip(1);
            match (self.tokens.nth(part, 0), self.tokens.nth(rest, 0)) {
                ("done", "(") => {
                    let path = self.separated(self.tokens.tree(rest.start).inside(), &["."]);
                    let states = path.map(|part| self.state(part));
                    quote!((#(#states,)*))
                }
                ("done" | "_", _) => quote!(_),
                (_, "(" | "{") => {
                    let (event, payload) = (self.with_payload(part), self.rust(rest));
                    quote!(#event #payload)
                }
                _ => {
                    let (id, name) = (&self.event_id, self.first_word(part));
                    quote!(#id::#name)
                }
            }
        });
        quote!(if let #(#patterns)|* = ::core::default::Default::default() { #body })
    }

    /// The variant of the [`Self::event_enum`] that `run` begins with.
    fn with_payload(&self, run: Run) -> TokenStream {
        let word = self.tokens.word(run.start);
        let is_known = word == "error"
            || (self.variants.iter()).any(|&(name, _)| self.tokens.word(name) == word);
        let (_, generics, _) = self.chart.generics.split_for_impl();
        let (generics, name) = (generics.as_turbofish(), self.stand_in(run, is_known));
        quote!(__Event #generics::#name)
    }

    /// A name that the chart has loses its place, so that hover and rename find only the real item.
    fn stand_in(&self, run: Run, is_known: bool) -> Option<Ident> {
        let name = self.first_word(run)?;
        Some(if is_known {
            at(&name, Span::call_site())
        } else {
            name
        })
    }

    /// `A(x).B & C`. Each name is a pattern, where only variants are offered.
    fn target(&self, run: Run, scope: &Scope) -> TokenStream {
        let has_keyword = matches!(self.tokens.nth(run, 0), "push" | "reenter" | "reset");
        let parts = self.separated(run.skip(usize::from(has_keyword)), &[".", "&"]);
        let statements = parts.map(|part| {
            let state = self.state(part);
            let arguments = self.statement(part.skip(1), scope, true);
            quote!(if let #state = loop {} {} #arguments)
        });
        statements.collect()
    }

    fn state(&self, run: Run) -> TokenStream {
        let word = self.tokens.word(run.start);
        let is_known = (self.chart.states.iter()).any(|state| state.name.text == word);
        let name = self.stand_in(run, is_known);
        quote!(__State::#name)
    }

    fn action(&self, run: Run, scope: &Scope) -> TokenStream {
        let (tokens, rest) = (self.tokens, run.skip(1));
        let is_keyword = !matches!(tokens.nth(run, 1), "(" | "?" | "." | "=" | "+" | "-");
        match (tokens.nth(run, 0), tokens.nth(run, 2)) {
            ("raise", "(" | "{") if is_keyword => {
                let event = self.with_payload(rest);
                let payload = self.pieces(rest.skip(1), scope, true, false);
                quote!(#event #payload;)
            }
            ("raise", _) if is_keyword => self.on(rest, &TokenStream::new()),
            ("send", _) if is_keyword => self.send(rest, scope),
            ("restart" | "stop", _) if is_keyword => self.inert(rest),
            // A method of the actions trait.
            _ if self.first_word(run).is_some() && matches!(tokens.nth(run, 1), "" | "?" | ".") => {
                self.inert(run)
            }
            _ => self.statement(run, scope, true),
        }
    }

    /// Until the recipient is typed, it is taken to be the nearest child.
    fn send(&self, run: Run, scope: &Scope) -> TokenStream {
        let (event, recipient) = self.cut(run, "to");
        let name = recipient.map(|recipient| self.tokens.nth(recipient, 0));
        let mut children = scope.children.iter().rev();
        let child = children.find(|(child, _)| name.is_none_or(|name| name == child));
        let is_variant = !self.tokens.nth(event, 0).starts_with(char::is_lowercase)
            && self.tokens.nth(event, 1) != ":";
        let events = child
            .filter(|_| is_variant)
            .map(|(_, path)| quote!(#path::));
        let event = self.expression(event, scope, true);
        let recipient = recipient.map(|recipient| self.statement(recipient, scope, true));
        quote!(let _ = #events #event; #recipient)
    }

    fn statement(&self, run: Run, scope: &Scope, may_change: bool) -> TokenStream {
        let value = self.expression(run, scope, may_change);
        quote!((#value);)
    }

    /// `may_change` says whether its blocks have the data as `&mut`.
    pub fn expression(&self, run: Run, scope: &Scope, may_change: bool) -> TokenStream {
        self.pieces(run, scope, may_change, true)
    }

    fn pieces(
        &self,
        run: Run,
        scope: &Scope,
        may_change: bool,
        may_begin_with_block: bool,
    ) -> TokenStream {
        let (tokens, mut code) = (self.tokens, TokenStream::new());
        let mut trees = tokens.trees(run).map(|first| tokens.tree(first)).peekable();
        while let Some(tree) = trees.next() {
            let (here, text) = (tree.start, tokens.text(tree.start));
            let previous = (here > run.start).then(|| tokens.text(here - 1));
            let is_name = self.is_word(here)
                && !EXPRESSION_KEYWORDS.contains(&text)
                && !matches!(previous, Some("." | ":" | "'"));
            let is_callee = text == "in" || is_name && !text.starts_with(char::is_uppercase);
            let arguments = trees.next_if(|next| is_callee && tokens.text(next.start) == "(");
            code.extend(match (text, previous, arguments) {
                ("in", _, Some(path)) => {
                    let states = self.target(path.inside(), scope);
                    quote!(({ #states true }))
                }
                (.., Some(arguments)) => {
                    self.call(here, &self.expression(arguments, scope, may_change))
                }
                ("(" | "[", ..) if previous != Some("!") || !self.is_word(here - 2) => {
                    self.refilled(tree, self.expression(tree.inside(), scope, may_change))
                }
                ("{", None, _) if may_begin_with_block => self.block(tree, scope, may_change),
                ("{", Some("," | "&" | "|" | "="), _) => self.block(tree, scope, may_change),
                ("tick" | "ticks", Some(_), _) if tokens[here - 1].kind == TokenKind::Number => {
                    continue;
                }
                _ if is_name => self.ident(here).into_token_stream(),
                _ => self.rust(tree),
            });
        }
        code
    }

    /// Stands for a call of a method of the actions trait, and has the type of its result.
    fn call(&self, name: usize, arguments: &TokenStream) -> TokenStream {
        let returns = self.signature(name).and_then(|signature| signature.returns);
        let returns = returns.map_or(quote!(_), |ty| self.rust(ty));
        let name = self.inert(Run::single(name));
        quote!(({ #name #arguments; let __result: #returns = loop {}; __result }))
    }

    fn block(&self, block: Run, scope: &Scope, may_change: bool) -> TokenStream {
        let (block, data) = (self.rust(block), &scope.data);
        let mutability = may_change.then(|| quote!(mut));
        quote!(({ #(let #data = &#mutability #data;)* #block }))
    }

    fn signature(&self, name: usize) -> Option<&Signature> {
        self.signatures.get(self.tokens.word(name)).copied()
    }

    fn refilled(&self, brackets: Run, inside: TokenStream) -> TokenStream {
        let delimiter = match self.tokens.text(brackets.start) {
            "(" => Delimiter::Parenthesis,
            "[" => Delimiter::Bracket,
            _ => Delimiter::Brace,
        };
        trees::group(delimiter, self.tokens.rust_span(brackets.start), inside).into_token_stream()
    }

    fn is_word(&self, token: usize) -> bool {
        self.tokens[token].kind == TokenKind::Word
    }

    fn first_word(&self, run: Run) -> Option<Ident> {
        (!run.is_empty() && self.is_word(run.start)).then(|| self.ident(run.start))
    }

    /// What stands before the first `mark` outside brackets, and what stands after it.
    fn cut(&self, run: Run, mark: &str) -> (Run, Option<Run>) {
        let (tokens, is_arrow) = (self.tokens, mark == "=>");
        let is_mark =
            |&token: &usize| tokens.text(token) == mark || is_arrow && tokens.is_pair(token, mark);
        tokens
            .trees(run)
            .find(is_mark)
            .map_or((run, None), |token| {
                let after = Run::new(token, run.end).skip(1 + usize::from(is_arrow));
                (Run::new(run.start, token), Some(after))
            })
    }

    /// Unlike [`Tokens::split`], it keeps an empty last part, where the cursor may be.
    fn separated(&self, run: Run, marks: &[&str]) -> std::vec::IntoIter<Run> {
        let (mut parts, mut rest) = (Vec::new(), run);
        let next = |rest| {
            let found = marks.iter().map(|mark| self.tokens.find(rest, mark, true));
            found.flatten().min()
        };
        while let Some(mark) = next(rest) {
            parts.push(Run::new(rest.start, mark));
            rest.start = mark + 1;
        }
        parts.push(rest);
        parts.into_iter()
    }
}

//! Reads `seg.rst`: a member of data, of a binding or of a hook's parameter.

use super::Resolver;
use super::values::{Place, Scope};
use proc_macro2::Delimiter;
use statechart_chart::naming;
use statechart_chart::{Block, Guard, Name, Variable};
use statechart_source::finding::{Code, Finding};
use statechart_syntax::{Run, TokenKind, trees};
use syn::Member;

use std::rc::Rc;

impl Resolver<'_> {
    /// The members after the first name, if `run` is nothing but a name with some.
    pub(super) fn members(&self, run: Run) -> Option<Vec<Member>> {
        let tokens = self.tokens;
        if run.len() < 3
            || run.len().is_multiple_of(2)
            || !self.is_chart_name(run.start)
            || tokens.is_macro_fragment(run)
        {
            return None;
        }
        let mut members = Vec::new();
        for at in run.skip(2).indices().step_by(2) {
            let span = tokens.rust_span(at);
            match tokens[at].kind {
                _ if tokens.text(at - 1) != "." || tokens.text(at) == "await" => return None,
                TokenKind::Word => {
                    members.push(Member::Named(naming::ident(tokens.word(at), span)))
                }
                // In `pair.0.1`, `0.1` is one token.
                TokenKind::Number => {
                    for index in tokens.text(at).split('.') {
                        members.push(Member::Unnamed(syn::Index {
                            index: index.parse().ok()?,
                            span,
                        }));
                    }
                }
                _ => return None,
            }
        }
        (members.len() <= statechart_source::limits::RUST_DEPTH).then_some(members)
    }

    /// What the field at `run` starts from.
    pub(super) fn field_owner(&mut self, run: Run, scope: &Scope) -> Option<(Variable, Name)> {
        let (name, scope) = self.meant_in(run.start, "data", scope)?;
        match self.variable(self.tokens.word(name), &scope) {
            Some(variable @ (Variable::Datum(_) | Variable::Binding | Variable::HookParam(_))) => {
                return Some((variable, self.name(name)));
            }
            Some(_) => self.needs_block(run, ""),
            None => self.unknown_variable(name, &scope),
        }
        None
    }

    pub(super) fn field_guard(&mut self, run: Run, scope: &Scope) -> Option<Guard> {
        if self.reads_outside(run, scope) {
            return self.unknown_guard(run, scope);
        }
        if self.begins_with_state(run, scope) {
            let var = self.states_var(run, scope)?;
            return self.flag(var, run);
        }
        if scope.place == Place::Assertion {
            self.refuse_in_assertion(run);
            return None;
        }
        let Some(members) = self.members(run) else {
            self.needs_block(run, "");
            return None;
        };
        let (variable, name) = self.field_owner(run, scope)?;
        let (owner, span, text) = (name.ident(), self.span(run), self.spell(run));
        let tokens = trees::group(
            Delimiter::Brace,
            name.token,
            quote::quote!(#owner #(.#members)*),
        );
        let uses = vec![(variable, name)];
        Some(Guard::Block(Rc::new(Block {
            tokens,
            question: self.block_question(&text, &uses, scope),
            uses,
            awaits: false,
            may_leave: false,
            position: self.position(span),
            text,
            span,
        })))
    }

    /// A bare name in a guard calls a method, even where it looks like reading a value.
    pub(super) fn warn_of_namesake(&mut self, token: usize, scope: &Scope) {
        let word = self.tokens.word(token);
        let what = match self.variable(word, scope) {
            Some(Variable::Datum(_)) => "data",
            Some(Variable::Binding) => "binding",
            _ => return,
        };
        let (text, message) = (
            self.tokens.text(token),
            format!("this calls the method `{word}`, and does not read the {what} `{word}`"),
        );
        let star = if what == "data" { "*" } else { "" };
        let finding = Finding::new(Code::AmbiguousGuard, self.tokens[token].span, message).help(
            format!("to read it, write `{{ {star}{text} }}`; to call the method, `{text}()`"),
        );
        self.report_if(self.chart.judge(finding, scope.state, &scope.lints));
    }
}

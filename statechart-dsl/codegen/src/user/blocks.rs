//! The user's inline blocks, with the chart's names in scope.
//!
//! The braces are the chart's syntax, so they go where rustc would call them needless. An action or
//! a guard is a closure, so that `return`, `?` and a call that never returns affect only the block.

use crate::lints::allow;
use crate::names::NameSet;
use crate::user::expressions::{UserCode, after, is_mutable_reference};
use crate::user::site::{Access, Site};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use statechart_chart::{Action, ActionKind, Block, Form, Mentions, Name, Variable};
use statechart_syntax::trees::refilled;
use syn::Stmt;
use syn::parse::Parser;

/// `None` if it is not Rust, which is for rustc to say.
fn statements(block: &Block) -> Option<Vec<Stmt>> {
    syn::Block::parse_within.parse2(block.tokens.stream()).ok()
}

fn is_one_expression(block: &Block) -> bool {
    matches!(statements(block).as_deref(), Some([Stmt::Expr(only, None)]) if !matches!(only, syn::Expr::Block(_)))
}

/// Whether the block may give a name a meaning of its own, and so never use the chart's.
fn may_rebind(block: &Block) -> bool {
    let words = NameSet::in_tokens(&block.tokens);
    ["let", "for", "match", "fn"]
        .iter()
        .any(|word| words.has(word))
        || block.text.contains(['|', '!'])
}

impl UserCode<'_> {
    pub(super) fn unbraced(&self, block: &Block) -> TokenStream {
        let tokens = if is_one_expression(block) {
            block.tokens.stream()
        } else {
            block.tokens.to_token_stream()
        };
        self.output.written_at(block.span, tokens)
    }

    /// A `let` for each of the chart's names that the block mentions.
    fn lets(&self, block: &Block, access: Access, site: &Site) -> TokenStream {
        let mutability = (access == Access::Changes).then(|| quote!(mut));
        let is_lent = |at: usize| {
            site.hook
                .is_some_and(|hook| is_mutable_reference(&self.chart[hook].params[at].ty))
        };
        let one = |(variable, name): &(Variable, Name)| {
            let (local, place) = (name.ident(), self.place(*variable, name, site));
            let value = match variable {
                Variable::HookParam(at) if is_lent(*at) => quote!(&mut *#place),
                Variable::Binding | Variable::Local | Variable::HookParam(_) => return None,
                Variable::From | Variable::To | Variable::Var(_) => place,
                Variable::Datum(_) | Variable::Context => quote!(&#mutability #place),
            };
            let is_param = matches!(variable, Variable::HookParam(_));
            let allow = allow([
                ("unused_variables", may_rebind(block)),
                ("unused_mut", is_param),
            ]);
            let changes = is_param.then(|| quote!(mut));
            Some(quote!(#allow let #changes #local = #value;))
        };
        block.uses.iter().filter_map(one).collect()
    }

    /// Runs statements and an expression apart from the code around them.
    pub(super) fn enclosed(
        &self,
        before: &TokenStream,
        last: &TokenStream,
        output: Option<&TokenStream>,
        awaits: bool,
    ) -> TokenStream {
        let private = &self.scope.private;
        match (awaits, output) {
            (true, Some(ty)) => {
                let value = self.scope.local("value");
                quote!(async { #before let #value: #ty = #last; #value }.await)
            }
            (true, None) => quote!(async { #before #last }.await),
            (false, output) => {
                let output = output.into_iter();
                quote!(#private::eval(|| #(-> #output)* { #before #last }))
            }
        }
    }

    /// A guard's call or block, which is one operand whatever stands around it.
    pub fn guard_block(&self, before: &TokenStream, last: &TokenStream) -> TokenStream {
        let [boolean] = self.scope.imported(["bool"]);
        self.enclosed(before, last, Some(boolean), false)
    }

    pub fn inline_guard(&self, block: &Block, site: &Site) -> TokenStream {
        let mut before = self.data_for(&block.mentions(), Access::Reads, site);
        if !matches!(block.form, Form::Braces) {
            return self.guard_block(&before, &self.value_block(block, Access::Reads, None, site));
        }
        before.extend(self.lets(block, Access::Reads, site));
        self.guard_block(&before, &self.unbraced(block))
    }

    /// The data that it mentions must be bound already. A closure would not learn what its value
    /// must coerce to, and could not lend what it borrows, so it is one only if it must be.
    pub(super) fn value_block(
        &self,
        block: &Block,
        access: Access,
        output: Option<&syn::Type>,
        site: &Site,
    ) -> TokenStream {
        match &block.form {
            Form::Expression(pieces) => {
                return self
                    .output
                    .written_at(block.span, self.expression(pieces, access, site));
            }
            Form::Comparison(formula) => {
                return self
                    .output
                    .written_at(block.span, self.comparison(formula, site));
            }
            Form::Child(call) => {
                return self
                    .output
                    .written_at(block.span, self.child_value(call, site));
            }
            Form::Braces => {}
        }
        let (lets, last) = (self.lets(block, access, site), self.unbraced(block));
        let output = output.map(ToTokens::to_token_stream);
        match &output {
            _ if block.may_leave => after(
                &lets,
                self.enclosed(&TokenStream::new(), &last, output.as_ref(), block.awaits),
            ),
            // Without braces, its temporaries would outlive it.
            Some(ty) if lets.is_empty() && is_one_expression(block) => {
                let value = self.scope.local("value");
                quote!({ let #value: #ty = #last; #value })
            }
            _ if lets.is_empty() => self
                .output
                .written_at(block.span, block.tokens.to_token_stream()),
            _ => quote!({ #lets #last }),
        }
    }

    /// An action that runs the user's Rust; a fallible one gives a `Result`. Of an assignment, this is the first operand.
    pub fn action(&self, action: &Action, site: &Site) -> TokenStream {
        if let Some(call) = action.child_call() {
            return self.output.written_at(
                action.span,
                self.send_to_children(call, action.is_fallible, site),
            );
        }
        let block = match &action.kind {
            ActionKind::Call(call) => return self.call(call, site),
            &ActionKind::Assign(var, _) => return self.operand(&action.operands()[0], var, site),
            ActionKind::Block(block) => block,
            ActionKind::Raise(..) | ActionKind::Restart(_) | ActionKind::Stop(_) => {
                unreachable!("the plan has operations of its own for these")
            }
        };
        let access = if self.is_view(site) {
            Access::Reads
        } else {
            Access::Changes
        };
        let mut before = self.data_for(&block.mentions(), access, site);
        before.extend(self.lets(block, access, site));
        if action.is_fallible {
            let ([result], error) = (self.scope.imported(["Result"]), &self.chart.error);
            return self.enclosed(
                &before,
                &self.unbraced(block),
                Some(&quote!(#result<(), #error>)),
                block.awaits,
            );
        }
        self.enclosed(
            &before,
            &self.as_statements(block, before.is_empty()),
            None,
            block.awaits,
        )
    }

    /// A block whose value is not wanted. It can go without braces if it `stands_alone`, or has no
    /// item, which would be in scope before it too.
    fn as_statements(&self, block: &Block, stands_alone: bool) -> TokenStream {
        let Some(statements) = statements(block) else {
            return self.unbraced(block);
        };
        let mut tokens = block.tokens.stream();
        let may_return_value =
            block.may_leave && (block.text.contains("return") || block.text.contains('?'));
        if matches!(statements.last(), Some(Stmt::Expr(_, None))) && !may_return_value {
            tokens.extend(quote!(;));
        }
        if !stands_alone
            && statements
                .iter()
                .any(|statement| matches!(statement, Stmt::Item(_)))
        {
            tokens = refilled(&block.tokens, tokens).into();
        }
        self.output.written_at(block.span, tokens)
    }
}

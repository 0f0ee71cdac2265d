//! The user's calls, arguments and times as expressions, with the data they use in scope.

use crate::api::Api;
use crate::lints::Mutability;
use crate::names::{Names, Scope};
use crate::output::Output;
use crate::storage::Storage;
use crate::user::site::{Access, Site};
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use rustc_hash::FxHashSet;
use statechart_chart::{
    Call, Calls, Chart, DatumId, Form, FunctionId, Mention, Mentions, Name, Passing, Role, StateId,
    Time, Value, ValueKind, Variable,
};
use statechart_plan::Plan;
use std::cell::RefCell;
use std::collections::BTreeSet;

/// Generated tokens that rustc reports at the user's.
pub fn at(name: &Name) -> Span {
    Span::call_site().located_at(name.token)
}

pub fn relocated(tokens: TokenStream, span: Span) -> TokenStream {
    let relocate = |mut tree: TokenTree| {
        tree.set_span(span);
        tree
    };
    tokens.into_iter().map(relocate).collect()
}

/// Fits the user's calls, values and blocks into generated code.
pub struct UserCode<'a> {
    pub(super) chart: &'a Chart,
    pub(super) plan: &'a Plan,
    pub(super) names: &'a Names,
    pub(super) scope: &'a Scope,
    pub(super) output: &'a Output,
    pub(super) api: &'a Api<'a>,
    pub(super) storage: &'a Storage<'a>,
    /// The functions that code calls.
    called: RefCell<FxHashSet<FunctionId>>,
}

impl<'a> UserCode<'a> {
    pub fn new(
        chart: &'a Chart,
        plan: &'a Plan,
        names: &'a Names,
        scope: &'a Scope,
        output: &'a Output,
        api: &'a Api<'a>,
        storage: &'a Storage<'a>,
    ) -> Self {
        Self {
            chart,
            plan,
            names,
            scope,
            output,
            api,
            storage,
            called: RefCell::default(),
        }
    }

    pub(super) fn is_view(&self, site: &Site) -> bool {
        site.hook.is_some_and(|hook| self.chart[hook].is_view)
    }

    /// Statements that bind the data which some code mentions.
    pub fn data_for(&self, mentions: &[Mention], access: Access, site: &Site) -> TokenStream {
        let (mut wanted, mut is_mutable) = (BTreeSet::new(), false);
        for mention in mentions {
            if let Variable::Datum(datum) = mention.variable
                && datum.state != StateId::ROOT
                && site.making != Some(datum.state)
            {
                wanted.insert(datum.state);
                let is_reborrowed = is_mutable_reference(&self.chart.datum(datum).ty);
                is_mutable |= match mention.passing {
                    None => access == Access::Changes,
                    Some(Passing::ByValue) => is_reborrowed && access != Access::Reads,
                    Some(passing) => passing == Passing::Mutable,
                };
            }
        }
        self.storage
            .cells
            .bind_data(&wanted, is_mutable, &site.core)
    }

    pub fn datum_place(&self, datum: DatumId, used: &Name, site: &Site) -> TokenStream {
        let (core, field) = (&site.core, used.ident());
        if site.making == Some(datum.state) {
            return self.chart.datum(datum).name.ident().into_token_stream();
        }
        let owner = if datum.state == StateId::ROOT {
            quote!(#core.data)
        } else {
            self.storage
                .cells
                .data_local(datum.state)
                .into_token_stream()
        };
        let owner = relocated(quote!(#owner.), at(used));
        quote!(#owner #field)
    }

    pub(super) fn place(&self, variable: Variable, name: &Name, site: &Site) -> TokenStream {
        let (run, cx) = (&self.scope.run, &self.scope.cx);
        match (variable, site.hook) {
            (Variable::Datum(datum), _) => self.datum_place(datum, name, site),
            (Variable::HookParam(param), Some(hook)) => {
                let declared = &self.chart[hook].params[param].name;
                statechart_chart::naming::ident(
                    &declared.text,
                    declared.token.located_at(name.token),
                )
                .into_token_stream()
            }
            (Variable::Binding, _) if site.borrowed.contains(&name.text) => {
                let name = name.ident();
                quote!(*#name)
            }
            (Variable::Binding | Variable::Local | Variable::HookParam(_), _) => {
                name.ident().into_token_stream()
            }
            // The root's data is made before the machine that will hold its vars.
            (Variable::Var(var), _) if site.making == Some(StateId::ROOT) => {
                let (private, ty, value) = (
                    &self.scope.private,
                    self.storage.vars.number_type(var),
                    self.storage
                        .vars
                        .number_literal(var, self.chart[var].initial),
                );
                quote!(#private::typed::<#ty>(#value))
            }
            (Variable::Var(var), _) => self.storage.vars.read_number(var, &site.core),
            (Variable::From | Variable::To, _) if site.making == Some(StateId::ROOT) => {
                let state_id = &self.scope.state_id;
                {
                    let none = &self.scope.none;
                    quote!(#none::<#state_id>)
                }
            }
            (Variable::From, _) => quote!(#run.from),
            (Variable::To, _) => quote!(#run.to),
            (Variable::Context, _) => quote!(*#cx),
        }
    }

    /// The data that it mentions must be bound already.
    pub(super) fn value(
        &self,
        value: &Value,
        ty: Option<&syn::Type>,
        access: Access,
        site: &Site,
    ) -> TokenStream {
        let (inner, span) = match &value.kind {
            ValueKind::Variable(Variable::Binding, name)
                if value.passing == Passing::Shared && site.borrowed.contains(&name.text) =>
            {
                return name.ident().into_token_stream();
            }
            ValueKind::Variable(variable, name) => (self.place(*variable, name, site), name.token),
            ValueKind::Field(Variable::Binding, name, members)
                if site.borrowed.contains(&name.text) =>
            {
                let (owner, span) = (name.ident(), name.token);
                // A later transition of this microstep has yet to see the payload.
                if site.is_together && value.passing == Passing::ByValue {
                    (
                        quote_spanned!(span=> ::core::clone::Clone::clone(&#owner #(.#members)*)),
                        span,
                    )
                } else {
                    (quote!(#owner #(.#members)*), span)
                }
            }
            ValueKind::Field(variable, name, members) => {
                let owner = self.place(*variable, name, site);
                (quote!(#owner #(.#members)*), name.token)
            }
            ValueKind::Rust(expression) => (expression.clone(), Span::call_site()),
            ValueKind::Block(block) => {
                let output = ty.filter(|ty| {
                    value.passing == Passing::ByValue && self.api.events.is_nameable(ty)
                });
                (
                    self.value_block(block, access, output, site),
                    block.tokens.span(),
                )
            }
        };
        let passed = match value.passing {
            Passing::ByValue => inner,
            Passing::Shared => quote_spanned!(span=> &#inner),
            Passing::Mutable => quote_spanned!(span=> &mut #inner),
        };
        self.output.written_at(value.span, passed)
    }

    /// `ty` is the type that is expected of it.
    pub fn evaluate(
        &self,
        value: &Value,
        ty: Option<&syn::Type>,
        access: Access,
        site: &Site,
    ) -> TokenStream {
        let data = self.data_for(&value.mentions(), access, site);
        after(&data, self.value(value, ty, access, site))
    }

    /// As [`Self::evaluate`], for the value of a `let` that has its type.
    pub fn initial_value(
        &self,
        value: &Value,
        ty: &syn::Type,
        access: Access,
        site: &Site,
    ) -> TokenStream {
        match &value.kind {
            ValueKind::Block(block)
                if matches!(block.form, Form::Braces)
                    && block.uses.is_empty()
                    && !block.may_leave
                    && value.passing == Passing::ByValue =>
            {
                self.unbraced(block)
            }
            _ => self.evaluate(value, Some(ty), access, site),
        }
    }

    /// Whether anything written so far calls the function.
    pub fn is_function_called(&self, function: FunctionId) -> bool {
        self.called.borrow().contains(&function)
    }

    pub fn call(&self, call: &Call, site: &Site) -> TokenStream {
        let (before, call) = self.call_parts(call, site);
        after(&before, call)
    }

    /// The statements that a call needs before it, and the call.
    pub fn call_parts(&self, call: &Call, site: &Site) -> (TokenStream, TokenStream) {
        let mut before = self.data_for(&call.mentions(), self.access_of(call), site);
        let (hoisted, call) = self.bound_call(call, site);
        before.extend(hoisted);
        (before, call)
    }

    fn access_of(&self, call: &Call) -> Access {
        match self.chart[call.function].role {
            Role::Action | Role::Task => Access::Lends,
            Role::Guard | Role::Time | Role::View => Access::Reads,
        }
    }

    /// As [`Self::call_parts`], where the data that it mentions is bound already.
    pub(super) fn bound_call(&self, call: &Call, site: &Site) -> (TokenStream, TokenStream) {
        self.called.borrow_mut().insert(call.function);
        let (function, span, access) = (
            &self.chart[call.function],
            at(&call.name),
            self.access_of(call),
        );
        // A block cannot read what another argument has already borrowed for writing.
        let lends = call.args.iter().any(|arg| arg.passing == Passing::Mutable);
        // Nor can an expression have the context while this call has it.
        let is_context = |mention: &Mention| mention.variable == Variable::Context;
        let needs_context = |arg: &Value| {
            is_expression(arg) && (!arg.calls().is_empty() || arg.mentions().iter().any(is_context))
        };
        let shares_context = access == Access::Lends && call.args.iter().any(needs_context);
        let (mut before, mut early) = (TokenStream::new(), Vec::new());
        let args: Vec<TokenStream> = (call.args.iter().enumerate())
            .map(|(at, arg)| {
                let ty = function.params.get(at).map(|param| &param.ty);
                let value = self.value(arg, ty, access, site);
                let local = || self.scope.local(&format!("argument_{at}"));
                let is_block = matches!(arg.kind, ValueKind::Block(_));
                let is_copied = arg.passing == Passing::ByValue
                    && !matches!(arg.kind, ValueKind::Rust(_))
                    && !ty.is_some_and(is_mutable_reference);
                if lends && is_block && !is_expression(arg) {
                    let (local, ty) = (
                        local(),
                        ty.filter(|ty| self.api.events.is_nameable(ty))
                            .map(|ty| quote!(: #ty)),
                    );
                    before.extend(quote!(let #local #ty = #value;));
                    quote!(#local)
                } else if lends && is_block || shares_context && (is_block || is_copied) {
                    early.push((local(), value));
                    local().into_token_stream()
                } else {
                    value
                }
            })
            .collect();
        let owner = self.api.context.trait_path(function.role == Role::View);
        let owner = if self.chart.generics.params.is_empty() {
            relocated(owner, span)
        } else {
            owner
        };
        let (name, cx) = (
            statechart_chart::naming::ident(&function.name.text, call.name.token),
            relocated(self.scope.cx.to_token_stream(), span),
        );
        let awaits = function.is_async.then(|| quote!(.await));
        let called = quote_spanned!(span=> #owner::#name(#cx #(, #args)*) #awaits);
        // Unlike a `let`, a `match` keeps the arguments' temporaries for the call.
        let bind = |call, (local, value)| self.as_operand(quote!(match #value { #local => #call }));
        (
            before,
            early
                .into_iter()
                .rfold(self.output.written_at(call.name.span, called), bind),
        )
    }

    pub fn time(&self, time: &Time, site: &Site) -> TokenStream {
        match time {
            Time::Ticks(ticks) => self.api.clock.amount((*ticks).into()),
            Time::Duration(time) => self.api.clock.amount(time.as_nanos()),
            Time::Call(call) => self.call(call, site),
            Time::Bounded(inner, bounds) => {
                let (private, ty, time) = (
                    &self.scope.private,
                    self.api.clock.time_type(),
                    self.time(inner, site),
                );
                let [least, most] = [Some(bounds.least).filter(|&least| least > 0), bounds.most]
                    .map(|bound| bound.map(|bound| self.api.clock.amount(bound)).into_iter());
                quote!(#private::typed::<#ty>(#time) #(.max(#least))* #(.min(#most))*)
            }
            Time::Value(value) => {
                let ty = syn::parse2(self.api.clock.time_type()).ok();
                self.evaluate(value, ty.as_ref(), Access::Reads, site)
            }
        }
    }
}

fn is_expression(value: &Value) -> bool {
    matches!(&value.kind, ValueKind::Block(block) if !matches!(block.form, Form::Braces))
}

pub fn is_mutable_reference(ty: &syn::Type) -> bool {
    matches!(ty, syn::Type::Reference(reference) if reference.mutability.is_some())
}

/// An expression that runs some statements first, if there are any.
pub fn after(statements: &TokenStream, expression: TokenStream) -> TokenStream {
    if statements.is_empty() {
        expression
    } else {
        quote!({ #statements #expression })
    }
}

/// Whether a local must be `mut` for these uses of it.
pub fn mutability<'a>(uses: impl IntoIterator<Item = Mention<'a>>) -> Mutability {
    let of_use = |mention: Mention| match mention.passing {
        Some(Passing::Mutable) => Mutability::Yes,
        Some(Passing::ByValue | Passing::Shared) => Mutability::No,
        None => Mutability::Perhaps,
    };
    uses.into_iter().map(of_use).max().unwrap_or(Mutability::No)
}

//! The user's calls, arguments and times as expressions, with the data they use in scope.

use crate::lints::Mutability;
use crate::{Writer, number};
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use statechart_chart::{
    Call, DatumId, HookId, Mention, Mentions, Name, Passing, Role, StateId, Time, Value, ValueKind,
    Variable,
};
use statechart_plan::Family;
use statechart_syntax::units::SECOND;
use std::collections::BTreeSet;

/// What is in scope where a piece of code stands.
#[derive(Clone)]
pub struct Site {
    /// The machine's core.
    pub core: TokenStream,
    /// Of the signal being offered.
    pub family: Option<Family>,
    /// Whether that is known not to be an internal event.
    pub is_sent: bool,
    pub hook: Option<HookId>,
    /// The state whose data is still separate locals.
    pub making: Option<StateId>,
    /// The bindings that are references to what the user's pattern would have moved.
    pub borrowed: BTreeSet<String>,
    /// Inside `Op::Together`, where handed values wait in options.
    pub is_together: bool,
    /// In what follows an action's failure.
    pub has_failed: bool,
}

impl Site {
    pub fn new(core: TokenStream) -> Self {
        Self {
            core,
            family: None,
            is_sent: false,
            hook: None,
            making: None,
            borrowed: BTreeSet::new(),
            is_together: false,
            has_failed: false,
        }
    }
}

/// What a piece of code may do to the data that it mentions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// A guard, a time or a view.
    Reads,
    /// Arguments, which may lend data as `&mut`, though their blocks only read.
    Lends,
    /// An action's or an initialiser's block.
    Changes,
}

/// Generated tokens that rustc reports at the user's.
fn at(name: &Name) -> Span {
    Span::call_site().located_at(name.token)
}

pub fn relocated(tokens: TokenStream, span: Span) -> TokenStream {
    let relocate = |mut tree: TokenTree| {
        tree.set_span(span);
        tree
    };
    tokens.into_iter().map(relocate).collect()
}

impl Writer<'_> {
    pub fn is_view(&self, site: &Site) -> bool {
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
        self.bind_data(&wanted, is_mutable, &site.core)
    }

    pub fn datum_place(&self, datum: DatumId, used: &Name, site: &Site) -> TokenStream {
        let (core, field) = (&site.core, used.ident());
        if site.making == Some(datum.state) {
            return self.chart.datum(datum).name.ident().into_token_stream();
        }
        let owner = if datum.state == StateId::ROOT {
            quote!(#core.data)
        } else {
            self.data_local(datum.state).into_token_stream()
        };
        let owner = relocated(quote!(#owner.), at(used));
        quote!(#owner #field)
    }

    pub fn place(&self, variable: Variable, name: &Name, site: &Site) -> TokenStream {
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
            (Variable::Binding | Variable::HookParam(_), _) => name.ident().into_token_stream(),
            // The root's data is made before the machine that will hold its vars.
            (Variable::Var(var), _) if site.making == Some(StateId::ROOT) => {
                let (private, ty, value) = (
                    &self.scope.private,
                    self.number_type(var),
                    self.number_literal(var, self.chart[var].initial),
                );
                quote!(#private::typed::<#ty>(#value))
            }
            (Variable::Var(var), _) => self.read_number(var, &site.core),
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
    fn value(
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
                let output =
                    ty.filter(|ty| value.passing == Passing::ByValue && self.is_nameable(ty));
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
        self.written_at(value.span, passed)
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
                if block.uses.is_empty()
                    && !block.may_leave
                    && value.passing == Passing::ByValue =>
            {
                self.unbraced(block)
            }
            _ => self.evaluate(value, Some(ty), access, site),
        }
    }

    pub fn call(&self, call: &Call, site: &Site) -> TokenStream {
        let (before, call) = self.call_parts(call, site);
        after(&before, call)
    }

    /// The statements that a call needs before it, and the call.
    pub fn call_parts(&self, call: &Call, site: &Site) -> (TokenStream, TokenStream) {
        self.used.borrow_mut().functions.insert(call.function);
        let (function, span) = (&self.chart[call.function], at(&call.name));
        // A block cannot read what another argument has already borrowed for writing.
        let hoists_blocks = call.args.iter().any(|arg| arg.passing == Passing::Mutable);
        let access = if matches!(function.role, Role::Action | Role::Task) {
            Access::Lends
        } else {
            Access::Reads
        };
        let mut before = self.data_for(&call.mentions(), access, site);
        let args: Vec<TokenStream> = (call.args.iter().enumerate())
            .map(|(at, arg)| {
                let ty = function.params.get(at).map(|param| &param.ty);
                let value = self.value(arg, ty, access, site);
                if !hoists_blocks || !matches!(arg.kind, ValueKind::Block(_)) {
                    return value;
                }
                let local = self.scope.local(&format!("argument_{at}"));
                let ty = ty.filter(|ty| self.is_nameable(ty)).map(|ty| quote!(: #ty));
                before.extend(quote!(let #local #ty = #value;));
                quote!(#local)
            })
            .collect();
        let owner = self.trait_path(function.role == Role::View);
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
        (before, self.written_at(call.name.span, called))
    }

    /// A time in ticks or nanoseconds, in the machine's type for it.
    pub fn amount(&self, time: u128) -> TokenStream {
        let [duration] = self.scope.imported(["Duration"]);
        let (seconds, nanos) = (time / SECOND, time % SECOND);
        let [ticks, whole, part, millis] = [time, seconds, nanos, time / 1_000_000].map(number);
        match nanos {
            _ if self.chart.clock.is_some() => quote!(#ticks),
            0 if seconds == 0 => quote!(#duration::ZERO),
            // For whole minutes clippy would ask for `from_mins`, which the oldest Rust lacks.
            0 if !seconds.is_multiple_of(60) => quote!(#duration::from_secs(#whole)),
            1.. if seconds < 60 && nanos.is_multiple_of(1_000_000) => {
                quote!(#duration::from_millis(#millis))
            }
            _ => quote!(#duration::new(#whole, #part)),
        }
    }

    pub fn time(&self, time: &Time, site: &Site) -> TokenStream {
        match time {
            Time::Ticks(ticks) => self.amount((*ticks).into()),
            Time::Duration(time) => self.amount(time.as_nanos()),
            Time::Call(call) => self.call(call, site),
            Time::Value(value) => {
                let ty = syn::parse2(self.time_type()).ok();
                self.evaluate(value, ty.as_ref(), Access::Reads, site)
            }
        }
    }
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

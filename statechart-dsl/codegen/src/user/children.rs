//! Calls on child machines, and the loops over them.

use crate::user::expressions::{UserCode, after, at};
use crate::user::site::{Access, Site};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use statechart_chart::{ChildCall, ChildCallKind, Children, DatumId, Mentions, Recipient};
use std::collections::BTreeSet;

impl UserCode<'_> {
    fn children(&self, datum: DatumId) -> &Children {
        self.chart
            .datum(datum)
            .children
            .as_ref()
            .expect("the resolver has found it to be a child")
    }

    /// A borrow that can be iterated over. The data must be bound already.
    fn members(&self, datum: DatumId, is_mutable: bool, site: &Site) -> TokenStream {
        let (place, mutability) = (
            self.datum_place(datum, &self.chart.datum(datum).name, site),
            is_mutable.then(|| quote!(mut)),
        );
        if self.children(datum).is_collection {
            quote!(&#mutability #place)
        } else {
            quote!([&#mutability #place])
        }
    }

    /// A block that binds the data, and then runs what `work` writes for the machines' type and a borrow of them.
    pub fn with_children(
        &self,
        datum: DatumId,
        is_mutable: bool,
        site: &Site,
        work: impl FnOnce(&syn::Path, TokenStream) -> TokenStream,
    ) -> TokenStream {
        let data =
            self.storage
                .cells
                .bind_data(&BTreeSet::from([datum.state]), is_mutable, &site.core);
        let work = work(
            &self.children(datum).machine,
            self.members(datum, is_mutable, site),
        );
        quote!({ #data #work })
    }

    /// Runs the statements for each, as `child`.
    pub fn for_each_child(
        &self,
        datum: DatumId,
        site: &Site,
        statements: &TokenStream,
    ) -> TokenStream {
        let (private, child) = (&self.scope.private, self.scope.local("child"));
        self.with_children(datum, true, site, |machine, members| quote!(for #child in #private::children::each::<#machine, _>(#members) { #statements }))
    }

    fn finished(&self, call: TokenStream) -> TokenStream {
        let private = &self.scope.private;
        if self.chart.is_async {
            quote!(#private::child!(await #call))
        } else {
            call
        }
    }

    /// A `Result` of the outcome and the parent's error, for a method of `child` that takes the context last.
    pub fn call_child(
        &self,
        datum: DatumId,
        method: &TokenStream,
        argument: Option<&TokenStream>,
    ) -> TokenStream {
        let (private, cx, child) = (
            &self.scope.private,
            &self.scope.cx,
            self.scope.local("child"),
        );
        let (machine, argument) = (&self.children(datum).machine, argument.into_iter());
        let name = &self.chart.datum(datum).name;
        let call = quote_spanned!(at(name)=> <#machine>::#method(#child, #(#argument,)* #cx));
        let reply = self.finished(call);
        self.output
            .written_at(name.span, quote!(#private::child!(reply #reply)))
    }

    /// A start or a `done`. The data that it mentions must be bound already.
    pub(super) fn child_value(&self, call: &ChildCall, site: &Site) -> TokenStream {
        let (private, cx, run) = (&self.scope.private, &self.scope.cx, &self.scope.run);
        let machine = &self.children(call.datum).machine;
        let ChildCallKind::Start(arguments) = &call.kind else {
            let members = self.members(call.datum, false, site);
            return quote!(#private::children::are_done::<#machine>(#members));
        };
        let [child, reply] = self.scope.locals(["child", "reply"]);
        let arguments = arguments
            .iter()
            .map(|argument| self.value(argument, None, Access::Lends, site));
        let started = self
            .finished(quote_spanned!(at(&call.name)=> <#machine>::__start(#(#arguments,)* #cx)));
        quote!({
            let (#child, #reply) = #private::children::Started::<#machine>::with_reply(#started);
            #run.absorb(#private::child!(reply #reply));
            #child
        })
    }

    /// With `is_tried`, it is a `Result` that has the first child's error.
    pub(super) fn send_to_children(
        &self,
        call: &ChildCall,
        is_tried: bool,
        site: &Site,
    ) -> TokenStream {
        let ChildCallKind::Send {
            event,
            is_variant,
            recipient,
        } = &call.kind
        else {
            unreachable!("only a `send` is an action")
        };
        let (private, run, some, ok) = (
            &self.scope.private,
            &self.scope.run,
            &self.scope.some,
            &self.scope.ok,
        );
        let ([child, sent], children) = (
            self.scope.locals(["child", "sent"]),
            self.children(call.datum),
        );
        let mut events = children.item("Event");
        events
            .segments
            .iter_mut()
            .for_each(|segment| segment.arguments = syn::PathArguments::None);
        let (events, event) = (
            is_variant.then(|| quote!(#events::)),
            self.value(event, None, Access::Lends, site),
        );
        let reply = self.call_child(call.datum, &quote!(send), Some(&quote!(#sent)));
        let sending = if is_tried {
            quote!(#run.hear(#reply)?;)
        } else {
            quote!(#run.absorb(#reply);)
        };
        let (making, machine) = (quote!(let #sent = #events #event;), &children.machine);
        let statements = match recipient {
            Recipient::All if children.is_collection => {
                let members = self.members(call.datum, true, site);
                quote!(for #child in #private::children::each::<#machine, _>(#members) { #making #sending })
            }
            Recipient::All => {
                let place = self.datum_place(call.datum, &call.name, site);
                quote!(#making let #child = &mut #place; #sending)
            }
            Recipient::One(place) => {
                let place = self.value(place, None, Access::Changes, site);
                quote!(#making let #child = #place; #sending)
            }
            Recipient::Optional(found) => {
                let found = self.value(found, None, Access::Changes, site);
                quote!(#making if let #some(#child) = #found { #sending })
            }
        };
        let mut before = self.data_for(&call.mentions(), Access::Changes, site);
        before.extend(statements);
        if !is_tried {
            return after(&before, TokenStream::new());
        }
        let ([result], error) = (self.scope.imported(["Result"]), &self.chart.error);
        self.enclosed(
            &before,
            &quote!(#ok(())),
            Some(&quote!(#result<(), #error>)),
            self.chart.is_async,
        )
    }
}

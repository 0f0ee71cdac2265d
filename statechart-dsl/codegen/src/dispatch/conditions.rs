//! The plan's conditions as expressions.

use crate::api::Api;
use crate::names::Scope;
use crate::storage::Storage;
use crate::trace::tracer::Tracer;
use crate::tree::code::Head;
use crate::tree::test::Test;
use crate::user::expressions::{UserCode, after};
use crate::user::site::{Access, Site};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use statechart_chart::{Let, Mentions};
use statechart_plan::Cond;

/// Turns the plan's conditions into tests.
pub struct Conditions<'a> {
    pub scope: &'a Scope,
    pub api: &'a Api<'a>,
    pub storage: &'a Storage<'a>,
    pub user: &'a UserCode<'a>,
    pub tracer: &'a Tracer<'a>,
}

impl Conditions<'_> {
    pub fn cond(&self, cond: &Cond, site: &Site) -> TokenStream {
        self.test_of(cond, site).into_token_stream()
    }

    pub fn guarded(&self, pattern: Option<TokenStream>, cond: &Cond, site: &Site) -> Head {
        let guard = (!cond.is_always(true)).then(|| self.test_of(cond, site));
        Head { pattern, guard }
    }

    pub fn test_of(&self, cond: &Cond, site: &Site) -> Test {
        match cond {
            Cond::Always(value) => Test::Always(*value),
            Cond::Not(inner) => self.test_of(inner, site).negated(),
            Cond::All(parts) => self.all_of(parts, None, site),
            Cond::Let(_) => self.all_of(std::slice::from_ref(cond), None, site),
            Cond::Any(parts) => self.any_of(parts, site),
            Cond::Is(register, values) => {
                self.storage.registers.test(*register, values, &site.core)
            }
            Cond::Compare(comparison) => self.storage.vars.comparison(comparison, &site.core),
            Cond::Elapsed(stopwatch, relation, time) => {
                let counted = self.storage.vars.read_number(*stopwatch, &site.core);
                Test::Compare(counted, *relation, self.api.clock.amount(*time))
            }
            Cond::Released => {
                let run = &self.scope.run;
                Test::of(quote!(#run.release.is_offering()))
            }
            Cond::Call(call) => {
                let (before, mut answer) = self.user.call_parts(call, site);
                if !before.is_empty() {
                    answer = self.user.guard_block(&before, &answer);
                }
                Test::of(self.tracer.traced_guard(&call.name.text, answer, site))
            }
            Cond::Block(block) => {
                let answer = self.user.inline_guard(block, site);
                Test::of(self.tracer.traced_guard(&block.text, answer, site))
            }
        }
    }

    /// What follows an `if let` stands inside its `match`. `outer` is the one that these parts are inside.
    fn all_of(&self, parts: &[Cond], outer: Option<&Let>, site: &Site) -> Test {
        let before = parts
            .iter()
            .take_while(|part| !matches!(part, Cond::Let(_)));
        let mut tests = Vec::from_iter(before.map(|part| self.test_of(part, site)));
        let (private, some, [boolean]) = (
            &self.scope.private,
            &self.scope.some,
            self.scope.imported(["bool"]),
        );
        if let [Cond::Let(binder), rest @ ..] = &parts[tests.len()..] {
            let data = self
                .user
                .data_for(&binder.scrutinee.mentions(), Access::Reads, site);
            let (scrutinee, pattern) = (
                self.user
                    .source(&binder.scrutinee, None, Access::Reads, site),
                &binder.pattern.fields[0],
            );
            let [matches, differs] =
                [true, false].map(|answer| self.tracer.traced_test_of(&binder.text, answer, site));
            let rest = Test::all([matches, self.all_of(rest, Some(binder), site)]);
            let matching = self.user.written_at(
                binder.span,
                quote! {
                    match #scrutinee {
                        #[allow(unused_mut, unused_variables)]
                        #pattern => #rest,
                        #[allow(unreachable_patterns)]
                        _ => #differs,
                    }
                },
            );
            let matching = after(&data, matching);
            tests.push(Test::of(quote!(#private::typed::<#boolean>(#matching))));
        } else if let Some(transition) = outer
            .and_then(|outer| outer.transition)
            .filter(|_| !site.is_sent)
        {
            let stores = self
                .user
                .bound_locals(transition)
                .into_iter()
                .map(|(name, local)| quote!(#local = #some(#name);));
            let stores = TokenStream::from_iter(stores);
            tests.extend(
                (!stores.is_empty())
                    .then(|| Test::of(quote!(#private::typed::<#boolean>({ #stores true })))),
            );
        }
        Test::all(tests)
    }

    /// The tests for one layer at each depth of a deep stack become one call.
    fn any_of(&self, parts: &[Cond], site: &Site) -> Test {
        let are_alike = |first: &Cond, second: &Cond| {
            let layer = self.storage.registers.depth_tested(first);
            layer.is_some() && layer == self.storage.registers.depth_tested(second)
        };
        Test::any(parts.chunk_by(are_alike).map(|alike| {
            match self.storage.registers.at_any_depth(alike, &site.core) {
                Some(call) => Test::of(call),
                None => Test::any(alike.iter().map(|part| self.test_of(part, site))),
            }
        }))
    }
}

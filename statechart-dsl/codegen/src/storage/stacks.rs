//! What a deep stack's layers share, so that its code does not grow with their square.

use crate::names::mentions;
use crate::storage::registers::Registers;
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use statechart_chart::StateId;
use statechart_plan::{Cond, Role};

impl Registers<'_> {
    fn stack_function(&self, verb: &str, stack: StateId) -> Ident {
        self.scope
            .free(&format!("{verb}_{}", self.names[stack].stem))
    }

    /// The id of the layer that a `pop` would resume, as an `Option`.
    pub fn layer_beneath(&self, stack: StateId, core: &TokenStream) -> TokenStream {
        let function = self.stack_function("layer_beneath_in", stack);
        quote!(#function(&#core.vars))
    }

    /// The deep stack, if the test is of one of its suspended layers, and the value that it asks for.
    pub fn depth_tested(&self, cond: &Cond) -> Option<(StateId, u32)> {
        let Cond::Is(register, values) = cond else {
            return None;
        };
        match (self.plan.layout[*register].role, &values[..]) {
            (Role::Beneath(stack, _), &[value]) if self.plan.layout.stacks[&stack].is_deep() => {
                Some((stack, value))
            }
            _ => None,
        }
    }

    /// One test for `tests`, if they look for a layer at each depth of a deep stack.
    pub fn at_any_depth(&self, tests: &[Cond], core: &TokenStream) -> Option<TokenStream> {
        let (stack, value) = self.depth_tested(tests.first()?)?;
        let (beneath, function) = (
            &self.plan.layout.stacks[&stack].beneath,
            self.stack_function("is_suspended_in", stack),
        );
        let is_each = tests.len() == beneath.len()
            && tests
                .iter()
                .zip(beneath)
                .all(|(test, depth)| matches!(test, Cond::Is(register, _) if register == depth));
        let layer = self.value_of(beneath[0], value);
        is_each.then(|| quote!(#function(&#core.vars, #layer)))
    }

    /// Those that `impls` call.
    pub fn stack_functions(&self, impls: &[TokenStream]) -> TokenStream {
        let (hidden, state_id, [option, boolean, usize]) = (
            &self.names.hidden,
            &self.scope.state_id,
            self.scope.imported(["Option", "bool", "usize"]),
        );
        let mut functions = TokenStream::new();
        for (&stack, layers) in self
            .plan
            .layout
            .stacks
            .iter()
            .filter(|(_, layers)| layers.is_deep())
        {
            let [vars, layer] = self.scope.locals(["vars", "layer"]);
            let (nearest, all) = (
                layers.beneath[0],
                layers
                    .beneath
                    .iter()
                    .map(|&register| self.packing.read_in(register, &quote!(#vars))),
            );
            let ids = self.plan.layout[nearest]
                .labels
                .iter()
                .map(|label| self.scope.optional_state_id(label.state()));
            let (ty, read) = (
                self.register_type(nearest),
                self.packing.read_in(nearest, &quote!(#vars)),
            );
            let [beneath, suspended] = ["layer_beneath_in", "is_suspended_in"]
                .map(|verb| self.stack_function(verb, stack));
            let both = [
                (
                    &beneath,
                    quote!(#[inline] fn #beneath(#vars: &#hidden::Vars) -> #option<#state_id> { [#(#ids),*][#read as #usize] }),
                ),
                (
                    &suspended,
                    quote!(#[inline] fn #suspended(#vars: &#hidden::Vars, #layer: #ty) -> #boolean { [#(#all),*].contains(&#layer) }),
                ),
            ];
            functions.extend(
                both.into_iter()
                    .filter(|(name, _)| impls.iter().any(|code| mentions(code, name)))
                    .map(|(_, function)| function),
            );
        }
        functions
    }
}

//! Works out each function's signature from its declaration or its uses, which must agree.

use super::actions::Suffixes;
use super::types::{Known, spell};
use super::values::Argument;
use super::{Resolver, count, twice};
use crate::chart::{Function, FunctionId, Name, Param, Role, ValueKind};
use crate::finding::Finding;
use crate::source::Span;
use crate::syntax::{Run, TokenKind};
use std::collections::HashMap;

/// One call.
pub struct Usage<'u> {
    pub name: usize,
    pub role: Role,
    pub suffixes: Suffixes,
    /// The type that an initialiser must give.
    pub returns: Option<syn::Type>,
    pub arguments: &'u [Argument],
}

#[derive(Default)]
pub struct Signatures<'a> {
    indices: HashMap<&'a str, usize>,
    /// One for each of the chart's functions.
    drafts: Vec<Draft>,
    /// The name and role of each call without arguments in an item that could not be read.
    salvaged: Vec<(usize, Role)>,
}

#[derive(Default)]
struct Draft {
    is_declared: bool,
    first_use: Option<Span>,
    /// Unless it is declared.
    slots: Vec<Slot>,
}

/// A parameter being inferred.
struct Slot {
    name: Option<Name>,
    known: Known,
    /// The argument that `known` is from.
    run: Run,
}

impl Resolver<'_> {
    fn function_named(&self, word: &str) -> Option<FunctionId> {
        Some(FunctionId::new(*self.signatures.indices.get(word)?))
    }

    fn add_function(&mut self, name: usize, role: Role, returns: Option<syn::Type>) -> FunctionId {
        let id = FunctionId::new(self.chart.functions.len());
        self.signatures
            .indices
            .insert(self.tokens.word(name), id.index());
        self.signatures.drafts.push(Draft::default());
        let mut function = Function {
            name: self.name(name),
            docs: Vec::new(),
            role,
            params: Vec::new(),
            returns,
            is_fallible: false,
            is_async: false,
        };
        if function.name.text == "observe" {
            self.error(
                Run::single(name),
                "`observe` is a method that the machine's trait already has",
                "give this one another name",
            );
            function.name.text.push('_');
        }
        self.chart.functions.push(function);
        id
    }

    pub(super) fn declare_function(
        &mut self,
        name: usize,
        is_guard: bool,
        docs: Vec<String>,
        params: Vec<Param>,
        returns: Option<syn::Type>,
    ) {
        let word = self.tokens.word(name);
        if let Some(first) = self.function_named(word) {
            let first = self.chart[first].name.span;
            return self
                .report(twice(self.tokens[name].span, first, "function", word).help("keep one"));
        }
        let id = self.add_function(
            name,
            if is_guard { Role::Guard } else { Role::Action },
            returns,
        );
        self.signatures.drafts[id.index()].is_declared = true;
        (self.chart[id].docs, self.chart[id].params) = (docs, params);
    }

    /// `None` if this use disagrees with the others.
    pub(super) fn use_function(&mut self, usage: &Usage<'_>) -> Option<FunctionId> {
        let id = match self.function_named(self.tokens.word(usage.name)) {
            Some(id) => id,
            None => self.add_function(usage.name, usage.role, usage.returns.clone()),
        };
        let span = self.tokens[usage.name].span;
        let (draft, function) = (&mut self.signatures.drafts[id.index()], &mut self.chart[id]);
        // `action` also declares a view's action and a computed time.
        if draft.first_use.is_none()
            && (function.role == Role::Guard) == (usage.role == Role::Guard)
        {
            draft.first_use = Some(span);
            function.role = usage.role;
            (function.is_async, function.is_fallible) =
                (usage.suffixes.is_async, usage.suffixes.is_fallible);
            if usage.role == Role::Time {
                function.returns = None;
            }
            if !draft.is_declared {
                for argument in usage.arguments {
                    draft.slots.push(Slot {
                        name: None,
                        known: Known::Nothing,
                        run: argument.run,
                    });
                }
            }
        }
        if let Some((here, there, help)) = self.disagreement(id, usage) {
            let (draft, name) = (&self.signatures.drafts[id.index()], &self.chart[id].name);
            let finding = Finding::invalid(span, format!("`{}` {here} here", name.text));
            let other = match draft.first_use {
                Some(first) if first != span => first,
                _ => name.span,
            };
            self.report(finding.label(other, format!("but {there} here")).help(help));
            return None;
        }
        let mut agrees = true;
        for index in 0..self.signatures.drafts[id.index()].slots.len() {
            agrees &= self.learn(id, index, &usage.arguments[index]);
        }
        agrees.then_some(id)
    }

    /// What this use says, what the function is known as, and the fix.
    fn disagreement(
        &self,
        id: FunctionId,
        usage: &Usage<'_>,
    ) -> Option<(String, String, &'static str)> {
        let (draft, function) = (&self.signatures.drafts[id.index()], &self.chart[id]);
        let takes = if draft.is_declared {
            function.params.len()
        } else {
            draft.slots.len()
        };
        let either = |here: bool, yes: &str, no: &str, help| {
            let (here, there) = if here { (yes, no) } else { (no, yes) };
            Some((here.to_owned(), there.to_owned(), help))
        };
        let gives = |ty: &Option<syn::Type>| match ty {
            Some(ty) => format!("gives `{}`", spell(ty)),
            None => "gives nothing".to_owned(),
        };
        if function.role != usage.role {
            Some((
                role(usage.role),
                role(function.role),
                "one name is one method: rename one of them",
            ))
        } else if takes != usage.arguments.len() {
            let arguments = |number| format!("takes {}", count(number, "argument"));
            Some((
                arguments(usage.arguments.len()),
                arguments(takes),
                "pass the same arguments each time",
            ))
        } else if function.is_async != usage.suffixes.is_async {
            either(
                usage.suffixes.is_async,
                "is awaited",
                "is not awaited",
                "write `.await` at every use, or at none",
            )
        } else if function.is_fallible != usage.suffixes.is_fallible {
            either(
                usage.suffixes.is_fallible,
                "can fail",
                "cannot fail",
                "write `?` at every use, or at none",
            )
        } else if draft.is_declared && (function.returns.is_some() || usage.returns.is_none()) {
            None
        } else {
            let (here, there) = (gives(&usage.returns), gives(&function.returns));
            (here != there).then_some((
                here,
                there,
                "declare what it returns, `action name() -> Type;`, or use two names",
            ))
        }
    }

    /// Adds what `argument` tells of a parameter, unless it says otherwise.
    fn learn(&mut self, id: FunctionId, index: usize, argument: &Argument) -> bool {
        let slot = &mut self.signatures.drafts[id.index()].slots[index];
        if slot.name.is_none()
            && let Some(value) = &argument.value
            && let ValueKind::Variable(_, name) = &value.kind
        {
            slot.name = Some(name.clone());
        }
        if let (Known::Exactly(there), Known::Exactly(here))
        | (Known::Likely(there), Known::Likely(here)) = (&slot.known, &argument.known)
            && let (there, here) = (spell(there), spell(here))
            && there != here
        {
            let name = &self.chart[id].name.text;
            let finding = Finding::invalid(
                self.tokens.span(argument.run),
                format!("`{name}` is given `{here}` here"),
            )
            .label(self.tokens.span(slot.run), format!("but `{there}` here"))
            .help(format!(
                "use two names; or if one type serves both, declare it: `{}`",
                self.declaration(id)
            ));
            self.report(finding);
            return false;
        }
        if argument.known.rank() > slot.known.rank() {
            (slot.known, slot.run) = (argument.known.clone(), argument.run);
        }
        true
    }

    /// The item that would declare the function, with `Type` for what is not known.
    fn declaration(&self, id: FunctionId) -> String {
        let function = &self.chart[id];
        let slots = &self.signatures.drafts[id.index()].slots;
        let mut params = Vec::new();
        for name in &self.param_names(id) {
            params.push(match slots[params.len()].known.ty() {
                Some(ty) => format!("{}: {}", name.text, spell(ty)),
                None => format!("{}: Type", name.text),
            });
        }
        let keyword = if function.role == Role::Guard {
            "guard"
        } else {
            "action"
        };
        let returns = match &function.returns {
            Some(ty) => format!(" -> {}", spell(ty)),
            None => String::new(),
        };
        format!(
            "{keyword} {}({}){returns};",
            function.name.text,
            params.join(", ")
        )
    }

    /// A distinct name for each parameter that is inferred.
    fn param_names(&self, id: FunctionId) -> Vec<Name> {
        let mut names = Vec::new();
        let mut taken = std::collections::HashSet::new();
        for slot in &self.signatures.drafts[id.index()].slots {
            let mut name = match &slot.name {
                Some(name) => name.clone(),
                None => Name {
                    text: "value".to_owned(),
                    ..self.chart[id].name.clone()
                },
            };
            let stem = name.text.clone();
            let mut number = taken.len();
            while !taken.insert(name.text.clone()) {
                number += 1;
                name.text = format!("{stem}{number}");
            }
            names.push(name);
        }
        names
    }

    /// Notes the plain calls in an unreadable item, so that the user's `impl` still fits the trait.
    pub(super) fn salvage_functions(&mut self, junk: Run) {
        let tokens = self.tokens;
        let mut role = None;
        for at in junk.indices() {
            match tokens.text(at) {
                "if" => role = Some(Role::Guard),
                "do" => role = Some(Role::Action),
                ";" | "=" | "(" | "raise" => role = None,
                _ if tokens[at].kind == TokenKind::Word
                    && !matches!(tokens.text(at + 1), "(" | ".") =>
                {
                    if let Some(role) = role {
                        self.signatures.salvaged.push((at, role));
                    }
                }
                _ => {}
            }
        }
    }

    pub(super) fn finish_functions(&mut self) {
        for &(name, role) in &std::mem::take(&mut self.signatures.salvaged) {
            if self.function_named(self.tokens.word(name)).is_none() {
                self.add_function(name, role, None);
            }
        }
        for id in self.chart.function_ids() {
            let draft = &self.signatures.drafts[id.index()];
            if draft.is_declared {
                continue;
            }
            let name = &self.chart[id].name.text;
            if let Some(slot) = draft
                .slots
                .iter()
                .find(|slot| matches!(slot.known, Known::Nothing))
                && !self.lost_words.contains(&**name)
            {
                let message = format!("the type of this argument of `{name}` cannot be inferred");
                self.error(
                    slot.run,
                    message,
                    format!("declare it in the machine: `{}`", self.declaration(id)),
                );
            }
            let slots = &self.signatures.drafts[id.index()].slots;
            let mut params = Vec::new();
            for name in &self.param_names(id) {
                let ty = match slots[params.len()].known.ty() {
                    Some(ty) => ty.clone(),
                    None => syn::parse_quote!(impl ::core::marker::Sized),
                };
                params.push(Param {
                    name: name.clone(),
                    ty,
                });
            }
            self.chart[id].params = params;
        }
    }
}

fn role(role: Role) -> String {
    let noun = match role {
        Role::Action => "an action",
        Role::Guard => "a guard",
        Role::Time => "a time",
        Role::View => "a view's action",
    };
    format!("is {noun}")
}

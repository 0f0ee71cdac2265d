//! Works out each function's signature from its declaration or its uses, which must agree.

use super::actions::Suffixes;
use super::values::Argument;
use super::{Resolver, count, twice};
use quote::ToTokens;
use rustc_hash::{FxHashMap, FxHashSet};
use statechart_chart::{Function, FunctionId, Name, Param, Role, ValueKind};
use statechart_source::Span;
use statechart_source::finding::Finding;
use statechart_syntax::{Run, TokenKind};
use syn::ext::IdentExt;

/// What is known of a value's type.
#[derive(Clone)]
pub enum Known {
    Exactly(syn::Type),
    /// A literal's, which gives way to any other use.
    Likely(syn::Type),
    Nothing,
    /// Nothing, for a fault that has been reported.
    Faulty,
}

impl Known {
    pub fn borrowed(self, is_mutable: bool) -> Self {
        let borrow = |ty: syn::Type| -> syn::Type {
            let mutability = is_mutable.then(|| quote::quote!(mut));
            // A type with a `+` in it, such as `dyn A + B`, needs parentheses here.
            syn::parse2(quote::quote!(&#mutability #ty))
                .unwrap_or_else(|_| syn::Type::Verbatim(quote::quote!(&#mutability (#ty))))
        };
        match self {
            Self::Exactly(ty) => Self::Exactly(borrow(ty)),
            Self::Likely(ty) => Self::Likely(borrow(ty)),
            other => other,
        }
    }

    /// With `&` for an outermost `&mut`.
    pub fn shared(mut self) -> Self {
        if let Self::Exactly(syn::Type::Reference(reference)) = &mut self {
            reference.mutability = None;
        }
        self
    }

    pub fn of_literal(value: &proc_macro2::TokenStream) -> Self {
        let Ok(literal) = syn::parse2(value.clone()) else {
            return Self::Nothing;
        };
        let ty = match &literal {
            syn::Lit::Bool(_) => "bool",
            syn::Lit::Char(_) => "char",
            syn::Lit::Str(_) => "&str",
            syn::Lit::Int(number) => number.suffix(),
            syn::Lit::Float(number) => number.suffix(),
            _ => "",
        };
        syn::parse_str(ty).map_or(Self::Nothing, Self::Likely)
    }

    fn rank(&self) -> u8 {
        match self {
            Self::Nothing => 0,
            Self::Faulty => 1,
            Self::Likely(_) => 2,
            Self::Exactly(_) => 3,
        }
    }
}

/// One call.
pub struct Usage<'u> {
    pub name: usize,
    pub role: Role,
    pub suffixes: Suffixes,
    /// The type that an initialiser or a task must give.
    pub returns: Option<syn::Type>,
    pub arguments: &'u [Argument],
}

#[derive(Default)]
pub struct Signatures<'a> {
    named: FxHashMap<&'a str, FunctionId>,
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
    fn add_function(&mut self, name: usize, role: Role, returns: Option<syn::Type>) -> FunctionId {
        let id = FunctionId::new(self.chart.functions.len());
        self.signatures.named.insert(self.tokens.word(name), id);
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
        if let Some(&first) = self.signatures.named.get(word) {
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

    /// What the function at `name` is declared to give.
    pub(super) fn declared_result(&self, name: usize) -> Option<&syn::Type> {
        let id = *self.signatures.named.get(self.tokens.word(name))?;
        self.chart[id]
            .returns
            .as_ref()
            .filter(|_| self.signatures.drafts[id.index()].is_declared)
    }

    /// `None` if this use disagrees with the others.
    pub(super) fn use_function(&mut self, usage: &Usage<'_>) -> Option<FunctionId> {
        let id = match self.signatures.named.get(self.tokens.word(usage.name)) {
            Some(&id) => id,
            None => self.add_function(usage.name, usage.role, usage.returns.clone()),
        };
        let span = self.tokens[usage.name].span;
        let (draft, function) = (&mut self.signatures.drafts[id.index()], &mut self.chart[id]);
        // `action` also declares a view's action, a computed time and a task.
        if draft.first_use.is_none()
            && (function.role == Role::Guard) == (usage.role == Role::Guard)
        {
            draft.first_use = Some(span);
            function.role = usage.role;
            (function.is_async, function.is_fallible) =
                (usage.suffixes.is_async, usage.suffixes.is_fallible);
            function.returns = match usage.role {
                Role::Time => None,
                Role::Task => function.returns.take().or_else(|| usage.returns.clone()),
                Role::Action | Role::Guard | Role::View => function.returns.take(),
            };
            if !draft.is_declared {
                let slot = |argument: &Argument| Slot {
                    name: None,
                    known: Known::Nothing,
                    run: argument.run,
                };
                draft.slots = usage.arguments.iter().map(slot).collect();
            }
        }
        if let Some((here, there, help)) = self.disagreement(id, usage) {
            let (draft, name) = (&self.signatures.drafts[id.index()], &self.chart[id].name);
            let finding = Finding::invalid(span, format!("`{}` {here} here", name.text));
            self.report(
                finding
                    .label(
                        draft
                            .first_use
                            .filter(|&first| first != span)
                            .unwrap_or(name.span),
                        format!("but {there} here"),
                    )
                    .help(help),
            );
            return None;
        }
        let slots = 0..self.signatures.drafts[id.index()].slots.len();
        let clashes = slots
            .filter(|&index| !self.learn(id, index, &usage.arguments[index]))
            .count();
        (clashes == 0).then_some(id)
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
        let gives = |ty: &Option<syn::Type>| {
            ty.as_ref().map_or("gives nothing".to_owned(), |ty| {
                format!("gives `{}`", spell(ty))
            })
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
        } else if draft.is_declared && (function.returns.is_some() || usage.returns.is_none())
            || self.is_alone()
        {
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
        let may_be_declared = self.is_alone();
        let slot = &mut self.signatures.drafts[id.index()].slots[index];
        match argument.value.as_ref().map(|value| &value.kind) {
            Some(ValueKind::Variable(_, name)) if slot.name.is_none() => {
                slot.name = Some(name.clone())
            }
            Some(ValueKind::Field(_, name, members)) if slot.name.is_none() => {
                if let Some(syn::Member::Named(last)) = members.last() {
                    slot.name = Some(Name {
                        text: last.unraw().to_string(),
                        ..name.clone()
                    });
                }
            }
            _ => {}
        }
        if let (Known::Exactly(there), Known::Exactly(here))
        | (Known::Likely(there), Known::Likely(here)) = (&slot.known, &argument.known)
            && let (there, here) = (spell(there), spell(here))
            && there != here
            && !may_be_declared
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
        let params: Vec<_> = self
            .inferred_params(id)
            .map(|(name, ty)| format!("{}: {}", name.text, ty.map_or("Type".to_owned(), spell)))
            .collect();
        let keyword = if function.role == Role::Guard {
            "guard"
        } else {
            "action"
        };
        let returns = function
            .returns
            .as_ref()
            .map_or(String::new(), |ty| format!(" -> {}", spell(ty)));
        format!(
            "{keyword} {}({}){returns};",
            function.name.text,
            params.join(", ")
        )
    }

    fn inferred_params(&self, id: FunctionId) -> impl Iterator<Item = (Name, Option<&syn::Type>)> {
        let slots = &self.signatures.drafts[id.index()].slots;
        let mut taken = FxHashSet::default();
        slots.iter().map(move |slot| {
            let mut name = slot.name.clone().unwrap_or_else(|| Name {
                text: "value".to_owned(),
                ..self.chart[id].name.clone()
            });
            let stem = name.text.clone();
            let mut number = taken.len();
            while !taken.insert(name.text.clone()) {
                number += 1;
                name.text = format!("{stem}{number}");
            }
            match &slot.known {
                Known::Exactly(ty) | Known::Likely(ty) => (name, Some(ty)),
                _ => (name, None),
            }
        })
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
                    self.signatures.salvaged.extend(role.map(|role| (at, role)));
                }
                _ => {}
            }
        }
    }

    pub(super) fn finish_functions(&mut self) {
        for (name, role) in std::mem::take(&mut self.signatures.salvaged) {
            if !self.signatures.named.contains_key(self.tokens.word(name)) {
                self.add_function(name, role, None);
            }
        }
        for id in self.chart.function_ids() {
            if self.signatures.drafts[id.index()].is_declared {
                continue;
            }
            let kind = if self.chart[id].role == Role::Guard {
                "guard"
            } else {
                "action"
            };
            if self.needs(kind, self.chart[id].name.clone()) {
                continue;
            }
            let (draft, name) = (
                &self.signatures.drafts[id.index()],
                &self.chart[id].name.text,
            );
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
            let param = |(name, ty): (Name, Option<&syn::Type>)| Param {
                name,
                ty: ty
                    .cloned()
                    .unwrap_or_else(|| syn::parse_quote!(impl ::core::marker::Sized)),
            };
            self.chart[id].params = self.inferred_params(id).map(param).collect();
        }
    }
}

fn role(role: Role) -> String {
    let noun = match role {
        Role::Action => "an action",
        Role::Guard => "a guard",
        Role::Time => "a time",
        Role::View => "a view's action",
        Role::Task => "a task",
    };
    format!("is {noun}")
}

/// A type as one line, the same however it was spaced, and without elided lifetimes.
pub fn spell(ty: &syn::Type) -> String {
    let mut text = String::new();
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    for part in ty.to_token_stream().to_string().split_whitespace() {
        let needs_space = text.ends_with(is_word) && part.starts_with(is_word);
        text.push_str(if needs_space { " " } else { "" });
        text.push_str(part);
    }
    text.replace("&'_ ", "&")
        .replace("<'_>", "")
        .replace(',', ", ")
}

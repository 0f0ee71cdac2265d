//! Works out each function's signature from its declaration or its uses, which must agree.

use crate::base::diagnostics::{count, twice};
use crate::base::draft::Draft;
use crate::base::types::{Inferred, spell};
use rustc_hash::{FxHashMap, FxHashSet};
use statechart_chart::{Function, FunctionId, Name, Param, Role, Value, ValueKind};
use statechart_source::Span;
use statechart_source::finding::Finding;
use statechart_syntax::{Run, TokenKind, Tokens};
use syn::ext::IdentExt;

/// The `.await` and `?` after a call or a block.
#[derive(Clone, Copy, Default)]
pub struct Suffixes {
    pub is_async: bool,
    pub is_fallible: bool,
}

/// A value, with what is known of its type.
pub struct TypedValue {
    /// `None` after an error.
    pub value: Option<Value>,
    pub ty: Inferred,
    pub run: Run,
}

/// What one call shows of its function.
pub struct Usage<'u> {
    pub name: usize,
    pub role: Role,
    pub suffixes: Suffixes,
    /// The type that an initialiser or a task must give.
    pub returns: Option<syn::Type>,
    pub arguments: &'u [TypedValue],
}

#[derive(Default)]
pub struct Functions<'a> {
    named: FxHashMap<&'a str, FunctionId>,
    /// One for each of the chart's functions.
    inferences: Vec<Inference>,
    /// The name and role of each call without arguments in an item that could not be parsed.
    recovered: Vec<(usize, Role)>,
}

#[derive(Default)]
struct Inference {
    is_declared: bool,
    first_use: Option<Span>,
    /// Empty if it is declared.
    params: Vec<InferredParam>,
}

struct InferredParam {
    name: Option<Name>,
    ty: Inferred,
    /// The argument that `ty` is from.
    run: Run,
}

impl<'a> Functions<'a> {
    fn add(
        &mut self,
        draft: &mut Draft<'a>,
        token: usize,
        role: Role,
        returns: Option<syn::Type>,
    ) -> FunctionId {
        let (id, mut name) = (
            FunctionId::new(draft.chart.functions.len()),
            draft.name(token),
        );
        self.named.insert(draft.word(token), id);
        self.inferences.push(Inference::default());
        if name.text == "observe" {
            draft.error(
                Run::single(token),
                "`observe` is a method that the machine's trait already has",
                "give this one another name",
            );
            name.text.push('_');
        }
        draft.chart.functions.push(Function {
            name,
            docs: Vec::new(),
            role,
            params: Vec::new(),
            returns,
            is_fallible: false,
            is_async: false,
        });
        id
    }

    pub fn declare(
        &mut self,
        draft: &mut Draft<'a>,
        name: usize,
        role: Role,
        returns: Option<syn::Type>,
    ) -> Option<FunctionId> {
        let word = draft.word(name);
        if let Some(&first) = self.named.get(word) {
            draft.report(
                twice(
                    draft.tokens[name].span,
                    draft.chart[first].name.span,
                    "function",
                    word,
                )
                .help("keep one"),
            );
            return None;
        }
        let id = self.add(draft, name, role, returns);
        self.inferences[id.index()].is_declared = true;
        Some(id)
    }

    pub fn has_declared_result(&self, draft: &Draft<'a>, name: usize) -> bool {
        let is_declared = |&id: &FunctionId| {
            self.inferences[id.index()].is_declared
                && (draft.chart[id].returns.is_some() || draft.chart[id].role == Role::Guard)
        };
        self.named.get(draft.word(name)).is_some_and(is_declared)
    }

    fn get<'d>(&self, draft: &'d Draft<'a>, name: usize) -> Option<&'d Function> {
        Some(&draft.chart[*self.named.get(draft.word(name))?])
    }

    pub fn role_of(&self, draft: &Draft<'a>, name: usize) -> Option<Role> {
        Some(self.get(draft, name)?.role)
    }

    /// As far as its declaration or its uses so far show that.
    pub fn result_of(&self, draft: &Draft<'a>, name: usize) -> Option<syn::Type> {
        let function = self.get(draft, name)?;
        function.returns.clone().or(match function.role {
            Role::Guard => Some(syn::parse_quote!(bool)),
            Role::Time => Some(draft.chart.time_type()),
            Role::Action | Role::View | Role::Task => None,
        })
    }

    /// Empty unless it is declared.
    pub fn declared_params(&self, draft: &Draft<'a>, name: usize) -> Vec<syn::Type> {
        let params = self
            .get(draft, name)
            .into_iter()
            .flat_map(|function| &function.params);
        params.map(|param| param.ty.clone()).collect()
    }

    /// `None` if this use disagrees with the others.
    pub fn resolve(&mut self, draft: &mut Draft<'a>, usage: &Usage<'_>) -> Option<FunctionId> {
        let id = match self.named.get(draft.word(usage.name)) {
            _ if draft.is_parameter(usage.name) => return None,
            Some(&id) => id,
            None => self.add(draft, usage.name, usage.role, usage.returns.clone()),
        };
        let (span, is_standalone) = (draft.tokens[usage.name].span, draft.is_standalone());
        let (inference, function) = (&mut self.inferences[id.index()], &mut draft.chart[id]);
        // `action` also declares a view's action, a computed time and a task.
        if inference.first_use.is_none()
            && (function.role == Role::Guard) == (usage.role == Role::Guard)
        {
            inference.begin(function, usage, span);
        }
        if let Some((here, there, help)) = inference.disagreement(function, usage, is_standalone) {
            let other = inference
                .first_use
                .filter(|&first| first != span)
                .unwrap_or(function.name.span);
            let finding = Finding::invalid(span, format!("`{}` {here} here", function.name.text));
            draft.report(finding.label(other, format!("but {there} here")).help(help));
            return None;
        }
        let mut agrees = true;
        for (index, argument) in usage
            .arguments
            .iter()
            .enumerate()
            .take(inference.params.len())
        {
            agrees &= inference.learn(draft, id, index, argument);
        }
        agrees.then_some(id)
    }

    /// Notes the plain calls in an item that could not be parsed, so that the user's `impl` still fits the trait.
    pub fn recover(&mut self, tokens: &Tokens, junk: Run) {
        let mut role = None;
        for at in junk.indices() {
            match tokens.text(at) {
                "if" => role = Some(Role::Guard),
                "do" => role = Some(Role::Action),
                ";" | "=" | "(" | "raise" => role = None,
                _ if tokens[at].kind == TokenKind::Word
                    && !matches!(tokens.text(at + 1), "(" | ".") =>
                {
                    self.recovered.extend(role.map(|role| (at, role)));
                }
                _ => {}
            }
        }
    }

    /// Gives each undeclared function the parameters that its uses have shown.
    pub fn finish(&mut self, draft: &mut Draft<'a>) {
        for (name, role) in std::mem::take(&mut self.recovered) {
            if !self.named.contains_key(draft.word(name)) {
                self.add(draft, name, role, None);
            }
        }
        for (id, inference) in draft.chart.function_ids().zip(&self.inferences) {
            let name = draft.chart[id].name.clone();
            if inference.is_declared || draft.require(keyword(draft.chart[id].role), name.clone()) {
                continue;
            }
            if let Some(param) = inference
                .params
                .iter()
                .find(|param| matches!(param.ty, Inferred::Unknown))
                && !draft.diagnostics.was_skipped(&name.text)
            {
                let message = format!(
                    "the type of this argument of `{}` cannot be inferred",
                    name.text
                );
                let help = format!(
                    "declare it in the machine: `{}`",
                    inference.declaration(&draft.chart[id])
                );
                draft.error(param.run, message, help);
            }
            let param = |(name, ty): (Name, Option<&syn::Type>)| Param {
                name,
                ty: ty
                    .cloned()
                    .unwrap_or_else(|| syn::parse_quote!(impl ::core::marker::Sized)),
            };
            draft.chart[id].params = inference.named_params(&name).map(param).collect();
        }
    }
}

impl Inference {
    /// Takes from the first use what no declaration says.
    fn begin(&mut self, function: &mut Function, usage: &Usage<'_>, span: Span) {
        self.first_use = Some(span);
        function.role = usage.role;
        (function.is_async, function.is_fallible) =
            (usage.suffixes.is_async, usage.suffixes.is_fallible);
        function.returns = match usage.role {
            Role::Time => usage.returns.clone(),
            Role::Task => function.returns.take().or_else(|| usage.returns.clone()),
            Role::Action | Role::Guard | Role::View => function.returns.take(),
        };
        if !self.is_declared {
            let param = |argument: &TypedValue| InferredParam {
                name: None,
                ty: Inferred::Unknown,
                run: argument.run,
            };
            self.params = usage.arguments.iter().map(param).collect();
        }
    }

    /// What this use says, what the function is known as, and the fix.
    fn disagreement(
        &self,
        function: &Function,
        usage: &Usage<'_>,
        is_standalone: bool,
    ) -> Option<(String, String, &'static str)> {
        let takes = if self.is_declared {
            function.params.len()
        } else {
            self.params.len()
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
            let help = match (usage.role, &function.returns) {
                (Role::Guard, Some(_)) => {
                    "a guard calls only what changes nothing; declare it as `guard name(…) -> Type;`"
                }
                _ => "one name is one method: rename one of them",
            };
            Some((describe(usage.role), describe(function.role), help))
        } else if usage.role == Role::Guard && usage.returns.is_none() && function.returns.is_some()
        {
            Some((
                "must give a `bool`".to_owned(),
                gives(&function.returns),
                "compare its result, or match it with `if let`",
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
        } else if self.is_declared && (function.returns.is_some() || usage.returns.is_none())
            || is_standalone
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

    /// Adds what `argument` shows of a parameter. False if an earlier use showed another type.
    fn learn(
        &mut self,
        draft: &mut Draft<'_>,
        id: FunctionId,
        index: usize,
        argument: &TypedValue,
    ) -> bool {
        let param = &mut self.params[index];
        param.name = param
            .name
            .take()
            .or_else(|| match &argument.value.as_ref()?.kind {
                ValueKind::Variable(_, name) => Some(name.clone()),
                ValueKind::Field(_, name, members) => match members.last()? {
                    syn::Member::Named(last) => Some(Name {
                        text: last.unraw().to_string(),
                        ..name.clone()
                    }),
                    syn::Member::Unnamed(_) => None,
                },
                _ => None,
            });
        // The machine that includes a standalone fragment may declare a type that serves both.
        if let (Inferred::Exact(there), Inferred::Exact(here))
        | (Inferred::Likely(there), Inferred::Likely(here)) = (&param.ty, &argument.ty)
            && let (there, here) = (spell(there), spell(here))
            && there != here
            && !draft.is_standalone()
        {
            let function = &draft.chart[id];
            let finding = Finding::invalid(
                draft.span(argument.run),
                format!("`{}` is given `{here}` here", function.name.text),
            )
            .label(draft.span(param.run), format!("but `{there}` here"))
            .help(format!(
                "use two names; or if one type serves both, declare it: `{}`",
                self.declaration(function)
            ));
            draft.report(finding);
            return false;
        }
        if argument.ty.rank() > param.ty.rank() {
            (param.ty, param.run) = (argument.ty.clone(), argument.run);
        }
        true
    }

    /// The item that would declare the function, with `Type` for what is not known.
    fn declaration(&self, function: &Function) -> String {
        let params = self.named_params(&function.name);
        let params: Vec<_> = params
            .map(|(name, ty)| format!("{}: {}", name.text, ty.map_or("Type".to_owned(), spell)))
            .collect();
        let returns = function
            .returns
            .as_ref()
            .map_or(String::new(), |ty| format!(" -> {}", spell(ty)));
        format!(
            "{} {}({}){returns};",
            keyword(function.role),
            function.name.text,
            params.join(", ")
        )
    }

    /// Each parameter, with a name that no other has.
    fn named_params(&self, function: &Name) -> impl Iterator<Item = (Name, Option<&syn::Type>)> {
        let mut taken = FxHashSet::default();
        self.params.iter().map(move |param| {
            let mut name = param.name.clone().unwrap_or_else(|| Name {
                text: "value".to_owned(),
                ..function.clone()
            });
            let (stem, mut number) = (name.text.clone(), taken.len());
            while !taken.insert(name.text.clone()) {
                number += 1;
                name.text = format!("{stem}{number}");
            }
            match &param.ty {
                Inferred::Exact(ty) | Inferred::Likely(ty) => (name, Some(ty)),
                Inferred::Unknown | Inferred::Error => (name, None),
            }
        })
    }
}

fn keyword(role: Role) -> &'static str {
    if role == Role::Guard {
        "guard"
    } else {
        "action"
    }
}

fn describe(role: Role) -> String {
    let noun = match role {
        Role::Action => "an action",
        Role::Guard => "a guard",
        Role::Time => "a time",
        Role::View => "a view's action",
        Role::Task => "a task",
    };
    format!("is {noun}")
}

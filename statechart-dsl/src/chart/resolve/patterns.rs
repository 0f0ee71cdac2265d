//! Reads `on A | B(x)`: the signals, their payload patterns, and the names those bind.

use super::functions::{Known, spell};
use super::values::Scope;
use super::{Resolver, count};
use crate::chart::{Alternative, Name, Pattern, Signal};
use crate::limits;
use crate::syntax::{Run, tree};
use quote::ToTokens;
use syn::{Fields, Pat};

type Bindings = Vec<(Name, Known)>;

impl Resolver<'_> {
    /// Adds the bindings to `scope`, also after an error.
    pub(super) fn alternatives(
        &mut self,
        written: &[tree::Alternative],
        scope: &mut Scope,
    ) -> Option<Vec<Alternative>> {
        let mut alternatives: Vec<Alternative> = Vec::new();
        for (index, alternative) in written.iter().enumerate() {
            let (token, resolved, bindings) = match alternative {
                &tree::Alternative::Signal { name, pattern } => {
                    let (resolved, bindings) = self.signal(name, pattern, scope);
                    (name, resolved, bindings)
                }
                tree::Alternative::Done { keyword, state } => {
                    let state = state.as_ref().map_or(Some(scope.state), |path| {
                        self.tested_state(path, scope.state)
                    });
                    (
                        *keyword,
                        state.map(|state| Alternative {
                            signal: Signal::Done(state),
                            pattern: None,
                        }),
                        Vec::new(),
                    )
                }
            };
            if index == 0 {
                scope.bindings = bindings;
            } else if !scope.is_doubtful && !self.bind_alike(&mut scope.bindings, bindings, token) {
                continue;
            }
            let Some(resolved) = resolved else { continue };
            if alternatives.first().is_some_and(|first| {
                (first.signal == Signal::Error) != (resolved.signal == Signal::Error)
            }) {
                self.error(
                    Run::single(token),
                    "`error` cannot share a transition with an event",
                    "write two transitions",
                );
            } else {
                alternatives.push(resolved);
            }
        }
        (alternatives.len() == written.len()).then_some(alternatives)
    }

    fn bind_alike(&mut self, first: &mut Bindings, other: Bindings, token: usize) -> bool {
        let find =
            |list: &Bindings, name: &Name| list.iter().position(|(own, _)| own.text == name.text);
        let mut all = first.iter().chain(&other);
        if let Some((odd, _)) =
            all.find(|(name, _)| find(first, name).is_none() || find(&other, name).is_none())
        {
            let message = format!("`{}` is not bound by every alternative", odd.text);
            self.error(
                Run::single(token),
                message,
                "bind the same names in each, or write two transitions",
            );
            first.extend(other);
            return false;
        }
        for (name, known) in other {
            let Some(index) = find(first, &name) else {
                continue;
            };
            match (&first[index].1, &known) {
                (Known::Exactly(before), Known::Exactly(here)) if spell(before) != spell(here) => {
                    let message = format!(
                        "`{}` is `{}` here, but `{}` in an earlier alternative",
                        name.text,
                        spell(here),
                        spell(before)
                    );
                    self.error(Run::single(token), message, "write two transitions");
                    return false;
                }
                (Known::Exactly(_), _) => {}
                _ => first[index].1 = known,
            }
        }
        true
    }

    fn signal(
        &mut self,
        name: usize,
        brackets: Option<Run>,
        scope: &mut Scope,
    ) -> (Option<Alternative>, Bindings) {
        let (signal, meant) = if self.tokens.text(name) == "error" {
            let is_declared = self.needs_error_type(Run::single(name), "`on error`");
            (is_declared.then_some(Signal::Error), Some(Signal::Error))
        } else {
            let event = self.event(name);
            (
                event.ok().map(Signal::Event),
                event.map_or_else(|meant| meant, Some).map(Signal::Event),
            )
        };
        let Some(brackets) = brackets else {
            return (
                signal.map(|signal| Alternative {
                    signal,
                    pattern: None,
                }),
                Vec::new(),
            );
        };
        let Some(pat) = self.reported(self.tokens.pattern(name, brackets)) else {
            scope.is_doubtful = true;
            return (None, Vec::new());
        };
        let fields = match (meant, &self.chart.error) {
            (Some(Signal::Event(event)), _) => Some(self.chart[event].fields.clone()),
            (Some(_), Some(error)) => Some(Fields::Unnamed(syn::parse_quote!((#error)))),
            _ => None,
        };
        let parts = fields.as_ref().map(|fields| match_fields(&pat, fields));
        let mut found = Vec::new();
        match &parts {
            Some(Ok(parts)) => {
                for &(part, ty) in parts {
                    bindings(
                        part,
                        Known::Exactly(self.without_event_lifetimes(ty.clone())),
                        &mut found,
                    );
                }
            }
            _ => {
                bindings(&pat, Known::Faulty, &mut found);
                found
                    .iter_mut()
                    .for_each(|(_, known)| *known = Known::Faulty);
            }
        }
        if found.len() > limits::FIELDS {
            let message = format!("this pattern binds more than {} names", limits::FIELDS);
            self.error(Run::single(name), message, "bind the payload whole");
            scope.is_doubtful = true;
            return (None, Vec::new());
        }
        let bound: Bindings = found
            .into_iter()
            .map(|(ident, known)| (self.binding_name(ident, brackets), known))
            .collect();
        let is_irrefutable = match (parts, signal, &fields) {
            (Some(Ok(parts)), ..) => parts.iter().all(|(part, _)| matches_anything(part)),
            (Some(Err(message)), Some(_), Some(fields)) => {
                self.misfit(name, brackets, &message, fields);
                return (None, bound);
            }
            _ => false,
        };
        let names = bound.iter().map(|(name, _)| name.clone()).collect();
        let pattern = Some(Pattern {
            pat,
            text: self.tokens.spell(brackets),
            is_irrefutable,
            bindings: names,
        });
        (signal.map(|signal| Alternative { signal, pattern }), bound)
    }

    /// Reports that a pattern or a `raise` does not fit the event's fields.
    pub(super) fn misfit(&mut self, name: usize, place: Run, message: &str, fields: &Fields) {
        let word = self.tokens.word(name);
        let help = match fields {
            Fields::Unit if self.chart.events_item.is_none() => {
                if self.lost_words.contains("events") {
                    return;
                }
                format!("declare its payload: `events {{ {word}(u32) }}`")
            }
            Fields::Unit => format!("write `{word}` alone"),
            Fields::Unnamed(_) => format!("write `{word}({})`", vec!["…"; fields.len()].join(", ")),
            Fields::Named(_) => {
                let names: Vec<_> = fields
                    .iter()
                    .map(|field| field.ident.to_token_stream().to_string())
                    .collect();
                format!("write `{word} {{ {} }}`", names.join(", "))
            }
        };
        self.error(place, format!("`{word}` {message}"), help);
    }

    fn binding_name(&self, ident: &syn::Ident, pattern: Run) -> Name {
        let text = ident.to_string();
        let binds = |&at: &usize| self.tokens.text(at) == text && self.tokens.text(at + 1) != ":";
        let token = pattern.indices().find(binds).unwrap_or(pattern.start);
        Name {
            text: text.trim_start_matches("r#").to_owned(),
            span: self.tokens[token].span,
            token: ident.span(),
        }
    }
}

/// Each part of the pattern with the type of its field, or how they differ.
fn match_fields<'a>(
    pat: &'a Pat,
    fields: &'a Fields,
) -> Result<Vec<(&'a Pat, &'a syn::Type)>, String> {
    match (pat, fields) {
        (_, Fields::Unit) => Err("has no payload".to_owned()),
        (Pat::TupleStruct(tuple), Fields::Unnamed(_)) => {
            let types: Vec<_> = fields.iter().map(|field| &field.ty).collect();
            let given = tuple
                .elems
                .iter()
                .filter(|part| !matches!(part, Pat::Rest(_)))
                .count();
            pair_up(tuple.elems.iter().collect(), &types)
                .ok_or_else(|| format!("has {}, not {given}", count(fields.len(), "field")))
        }
        (Pat::Struct(named), Fields::Named(_)) => {
            let is_for = |part: &syn::FieldPat, field: &syn::Field| matches!(&part.member, syn::Member::Named(name) if Some(name) == field.ident.as_ref());
            let pair =
                |part: &'a syn::FieldPat| match fields.iter().find(|field| is_for(part, field)) {
                    Some(field) => Ok((&*part.pat, &field.ty)),
                    None => Err(format!("has no field `{}`", part.member.to_token_stream())),
                };
            let parts = named.fields.iter().map(pair).collect::<Result<_, _>>()?;
            match fields.iter().find(|field| {
                named.rest.is_none() && !named.fields.iter().any(|part| is_for(part, field))
            }) {
                Some(field) => Err(format!(
                    "also has the field `{}`: name it, or add `..`",
                    field.ident.to_token_stream()
                )),
                None => Ok(parts),
            }
        }
        (_, Fields::Named(_)) => Err("has named fields".to_owned()),
        (_, Fields::Unnamed(_)) => Err("has no named fields".to_owned()),
    }
}

/// Pairs the parts of a tuple pattern, less its `..`, with their types.
fn pair_up<'a>(
    parts: Vec<&'a Pat>,
    types: &[&'a syn::Type],
) -> Option<Vec<(&'a Pat, &'a syn::Type)>> {
    let (before, after) = match parts.iter().position(|part| matches!(part, Pat::Rest(_))) {
        Some(rest) if parts.len() - 1 <= types.len() => (&parts[..rest], &parts[rest + 1..]),
        None if parts.len() == types.len() => (&parts[..], &[][..]),
        _ => return None,
    };
    let pairs = before
        .iter()
        .zip(types)
        .chain(after.iter().zip(&types[types.len() - after.len()..]));
    Some(pairs.map(|(&part, &ty)| (part, ty)).collect())
}

fn is_binding(ident: &syn::Ident) -> bool {
    !ident.to_string().starts_with(char::is_uppercase)
}

/// Only a binding of a whole field has a known type.
fn bindings<'a>(pat: &'a Pat, known: Known, found: &mut Vec<(&'a syn::Ident, Known)>) {
    let nested: Vec<&Pat> = match pat {
        Pat::Ident(name) => {
            if is_binding(&name.ident) {
                let known = match name.by_ref {
                    Some(_) => known.borrowed(name.mutability.is_some()),
                    None => known,
                };
                found.push((&name.ident, known));
            }
            name.subpat.iter().map(|(_, pat)| &**pat).collect()
        }
        Pat::Paren(inner) => return bindings(&inner.pat, known, found),
        Pat::Or(cases) => {
            return cases
                .cases
                .iter()
                .take(1)
                .for_each(|case| bindings(case, known.clone(), found));
        }
        Pat::Reference(inner) => vec![&inner.pat],
        Pat::Slice(slice) => slice.elems.iter().collect(),
        Pat::Tuple(tuple) => tuple.elems.iter().collect(),
        Pat::TupleStruct(tuple) => tuple.elems.iter().collect(),
        Pat::Struct(named) => named.fields.iter().map(|field| &*field.pat).collect(),
        _ => Vec::new(),
    };
    for pat in nested {
        bindings(pat, Known::Nothing, found);
    }
}

fn matches_anything(pat: &Pat) -> bool {
    match pat {
        Pat::Wild(_) | Pat::Rest(_) => true,
        Pat::Ident(name) => {
            is_binding(&name.ident)
                && name
                    .subpat
                    .as_ref()
                    .is_none_or(|(_, pat)| matches_anything(pat))
        }
        Pat::Paren(inner) => matches_anything(&inner.pat),
        Pat::Reference(inner) => matches_anything(&inner.pat),
        Pat::Tuple(tuple) => tuple.elems.iter().all(matches_anything),
        Pat::Or(cases) => cases.cases.iter().any(matches_anything),
        _ => false,
    }
}

//! Reads `on A | B(x)`: the signals, their payload patterns, and the names those bind.

use super::Resolver;
use super::functions::{Known, spell};
use super::values::Scope;
use quote::ToTokens;
use statechart_chart::{Alternative, Name, Pattern, Signal};
use statechart_source::limits;
use statechart_syntax::{Run, pattern, tree};
use syn::{Fields, Pat};

type Bindings = Vec<(Name, Known)>;

impl Resolver<'_> {
    /// Adds the bindings to `scope`, also after an error.
    pub(super) fn alternatives(
        &mut self,
        written: &[tree::Alternative],
        scope: &mut Scope,
    ) -> Option<Vec<Alternative>> {
        let mut alternatives: Vec<Alternative> = Vec::with_capacity(written.len());
        for (index, alternative) in written.iter().enumerate() {
            let (token, resolved, bindings) = match alternative {
                &tree::Alternative::Signal { name, pattern } => {
                    let (resolved, bindings) = self.signal(name, pattern, scope);
                    (name, resolved, bindings)
                }
                tree::Alternative::Done {
                    keyword,
                    state: Some(path),
                } if self.leads_outside(path) => {
                    let signal = Signal::Event(self.outside_done(path));
                    (
                        *keyword,
                        Some(Alternative {
                            signal,
                            pattern: None,
                        }),
                        Vec::new(),
                    )
                }
                tree::Alternative::Done { keyword, state } => {
                    let state = state
                        .as_ref()
                        .map_or(Some(scope.state), |path| self.tested_state(path, scope));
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
        let filled = self.filled_pattern(brackets);
        let Some(payload) = self
            .reported(self.tokens.pattern(brackets, filled))
            .filter(|_| !self.refuses_self(brackets))
        else {
            scope.is_doubtful = true;
            return (None, Vec::new());
        };
        let fields = match (meant, &self.chart.error) {
            (Some(Signal::Event(event)), _) => Some(self.chart[event].fields.clone()),
            (Some(_), Some(error)) => syn::parse2(quote::quote!((#error)))
                .ok()
                .map(Fields::Unnamed),
            _ => None,
        };
        let parts = fields.as_ref().map(|fields| match_fields(&payload, fields));
        let mut found = Vec::new();
        if let (Some(Ok(parts)), Some(fields)) = (&parts, &fields) {
            for (part, field) in parts.iter().zip(fields) {
                let ty = self.without_event_lifetimes(field.ty.clone());
                let is_shown = !matches!(ty, syn::Type::Infer(_));
                bindings(
                    part,
                    if is_shown {
                        Known::Exactly(ty)
                    } else {
                        Known::Faulty
                    },
                    &mut found,
                );
            }
        } else {
            bindings(&payload, Known::Faulty, &mut found);
        }
        if found.len() > limits::FIELDS {
            let message = format!("this pattern binds more than {} names", limits::FIELDS);
            self.error(Run::single(name), message, "bind the payload whole");
            scope.is_doubtful = true;
            return (None, Vec::new());
        }
        let named = |(ident, known)| (self.binding_name(ident, brackets), known);
        let bound = found.into_iter().map(named).collect();
        let (parts, declared) = match (parts, signal, fields) {
            (Some(Ok(parts)), _, Some(fields)) => (parts, fields),
            (Some(Err(message)), Some(_), Some(fields)) => {
                self.misfit(name, brackets, &message, &fields);
                return (None, bound);
            }
            _ => return (None, bound),
        };
        let pattern = Some(Pattern {
            is_irrefutable: parts.iter().all(pattern::matches_anything),
            fields: parts,
            declared,
            borrows_mutably: self.binds_mutably(brackets),
            text: self.spell(brackets),
        });
        (
            signal.map(|signal| Alternative {
                signal,
                pattern: pattern.map(Box::new),
            }),
            bound,
        )
    }

    /// Reports that a pattern or a `raise` does not fit the event's fields.
    pub(super) fn misfit(&mut self, name: usize, place: Run, message: &str, fields: &Fields) {
        let name = self.meant(name, "an event").unwrap_or(name);
        let word = self.tokens.word(name);
        let help = match fields {
            Fields::Unit if !self.shared.contains_key(&("event", word)) => {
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

    pub(super) fn binds_mutably(&self, pattern: Run) -> bool {
        pattern
            .indices()
            .any(|at| self.tokens.text(at) == "ref" && self.tokens.text(at + 1) == "mut")
    }

    pub(super) fn binding_name(&self, ident: &syn::Ident, pattern: Run) -> Name {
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

/// The part of the pattern for each field, or how they differ.
fn match_fields(payload: &Pat, fields: &Fields) -> Result<Vec<Pat>, String> {
    let may_leave_out = !matches!(payload, Pat::Struct(named) if named.rest.is_none());
    let parts = pattern::by_field(payload, fields)?.into_iter().zip(fields);
    parts
        .map(|(part, field)| match part {
            Some(part) => Ok(part),
            None if may_leave_out => Ok(syn::parse_quote!(_)),
            None => Err(format!(
                "also has the field `{}`: name it, or add `..`",
                field.ident.to_token_stream()
            )),
        })
        .collect()
}

/// Only a binding of a whole field has a known type.
pub fn bindings<'a>(pat: &'a Pat, known: Known, found: &mut Vec<(&'a syn::Ident, Known)>) {
    let inside = match known {
        Known::Faulty => Known::Faulty,
        _ => Known::Nothing,
    };
    match pat {
        Pat::Paren(paren) => return bindings(&paren.pat, known, found),
        Pat::Or(or) => return bindings(&or.cases[0], known, found),
        Pat::Ident(name) if pattern::is_binding(name) => {
            let known = match name.by_ref {
                Some(_) => known.borrowed(name.mutability.is_some()),
                None => known,
            };
            found.push((&name.ident, known));
        }
        _ => {}
    }
    for part in pattern::parts(pat) {
        bindings(part, inside.clone(), found);
    }
}

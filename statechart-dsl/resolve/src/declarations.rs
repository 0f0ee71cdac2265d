//! Reads what a machine declares once: its head, settings, hooks and signatures.

use super::attributes::{Attributes, Owner};
use super::fragments::Placed;
use super::{Resolver, twice};
use rustc_hash::{FxHashMap, FxHashSet};
use statechart_chart::naming;
use statechart_chart::{Chart, Former, Hook, HookId, Name, Param, StateId};
use statechart_source::finding::{Finding, MachineId};
use statechart_source::{Span, limits};
use statechart_syntax::tree::{self, Item, ItemKind};
use statechart_syntax::{Run, TokenKind};
use syn::parse::Parse;

/// The methods that every machine may have, and the words of scripts.
const TAKEN_NAMES: &[&str] = &[
    "start",
    "send",
    "advance",
    "poll",
    "state",
    "is_in",
    "is_suspended",
    "is_done",
    "is_poisoned",
    "active",
    "can",
    "next_deadline",
    "time_left",
    "data",
    "data_mut",
    "set",
    "DOT",
];

pub fn blank_chart(id: MachineId, name: Name) -> Chart {
    Chart {
        id,
        name,
        visibility: syn::Visibility::Inherited,
        docs: Vec::new(),
        attributes: Vec::new(),
        generics: syn::Generics::default(),
        is_async: false,
        clock: None,
        context: None,
        error: None,
        queue: None,
        budget: None,
        starts_anywhere: false,
        former: Former::default(),
        states: Vec::new(),
        transitions: Vec::new(),
        events_item: None,
        events: Vec::new(),
        matches_event_prefixes: false,
        functions: Vec::new(),
        hooks: Vec::new(),
        vars: Vec::new(),
        tasks: Vec::new(),
        assertions: Vec::new(),
        expansions: Vec::new(),
        outside: None,
        references: Vec::new(),
    }
}

/// `dyn A + B` needs parentheses to follow a `&`.
fn as_referent(ty: syn::Type) -> syn::Type {
    match &ty {
        syn::Type::TraitObject(object) if object.bounds.len() > 1 => {
            syn::Type::Verbatim(quote::quote!((#ty)))
        }
        _ => ty,
    }
}

/// A declaration that fragments may repeat.
pub struct Shared {
    /// What must be the same each time.
    text: String,
    span: Span,
    /// The token that begins its item.
    item: usize,
    is_in_fragment: bool,
}

/// One `name: Type` of a list.
pub struct Parameter {
    pub name: usize,
    pub ty: syn::Type,
    pub attributes: Attributes,
    /// Without the attributes.
    pub run: Run,
}

impl<'a> Resolver<'a> {
    pub(super) fn declare_head(&mut self, machine: &tree::Machine) {
        if let Some(run) = machine.visibility {
            let visibility = self
                .tokens
                .parse(run, "a visibility", syn::Visibility::parse);
            self.chart.visibility = self
                .reported(visibility)
                .unwrap_or(syn::Visibility::Inherited);
        }
        self.head(machine.head);
    }

    /// Settings, events and signatures, whether the machine or a fragment has them.
    pub(super) fn declare_shared(&mut self) {
        let mut items = self.placed_items();
        items.retain(|&(state, placed)| self.is_outermost(state, placed.expansion));
        let mut firsts = FxHashMap::default();
        for &(state, Placed { item, expansion }) in &items {
            self.expansion = expansion;
            let (keyword, is_single) = match item.kind {
                ItemKind::Events { is_internal, .. } => {
                    self.lists_events |= !is_internal && state == StateId::ROOT;
                    (
                        if is_internal {
                            "internal events"
                        } else {
                            "events"
                        },
                        expansion.is_none(),
                    )
                }
                ItemKind::Setting { .. } | ItemKind::Context { .. } if state == self.top => {
                    (self.tokens.text(item.run.start), true)
                }
                _ => continue,
            };
            let span = self.tokens[item.run.start].span;
            if is_single && let Some(first) = firsts.insert(keyword, span) {
                self.report(twice(span, first, "the machine's", keyword).help("keep one"));
                self.lose(item.run);
            } else {
                self.setting(item);
            }
        }
        // After `events`, whose lifetimes a signature may name.
        for (_, Placed { item, expansion }) in items {
            self.expansion = expansion;
            if let ItemKind::Signature {
                name,
                params,
                returns,
            } = item.kind
            {
                self.signature(item, name, params, returns);
            }
        }
    }

    /// Whether a fragment makes this declaration of `name` a second time. If the two differ, that
    /// is reported.
    pub(super) fn is_repeated(
        &mut self,
        what: &'static str,
        name: usize,
        item: &Item,
        text: String,
    ) -> bool {
        let (word, span) = (self.tokens.word(name), self.tokens[name].span);
        let is_in_fragment = self.expansion.is_some();
        let Some(first) = self.shared.get(&(what, word)) else {
            self.shared.insert(
                (what, word),
                Shared {
                    text,
                    span,
                    item: item.run.start,
                    is_in_fragment,
                },
            );
            return false;
        };
        let is_in_same_list =
            first.item == item.run.start && first.span != span && self.span(item.run).holds(span);
        if is_in_same_list || !is_in_fragment && !first.is_in_fragment {
            return false;
        }
        if first.text != text {
            let finding = Finding::invalid(
                span,
                format!("{what} `{word}` is declared as `{text}` here"),
            )
            .label(first.span, format!("but as `{}` here", first.text));
            self.report(finding.help("make them the same, or rename one of them"));
        }
        true
    }

    /// `<T: B>(p: P) where …`
    fn head(&mut self, mut head: Run) {
        let tokens = self.tokens;
        if tokens.nth(head, 0) == "<" {
            let end = tokens.find(head, ">", false).map_or(head.end, |at| at + 1);
            let generics = tokens.parse(
                Run::new(head.start, end),
                "generic parameters",
                syn::Generics::parse,
            );
            self.chart.generics = self.reported(generics).unwrap_or_default();
            head.start = end;
        }
        if tokens.nth(head, 0) == "(" {
            let params = tokens.tree(head.start);
            self.declare_params(StateId::ROOT, params);
            head.start = params.end;
        }
        if tokens.nth(head, 0) == "where" {
            let clause = tokens.parse(head, "a `where` clause", syn::WhereClause::parse);
            self.chart.generics.where_clause = self.reported(clause);
        } else if !head.is_empty() {
            let message = format!("expected `{{`, found `{}`", tokens.text(head.start));
            self.error(
                Run::single(head.start),
                message,
                "a machine is written `machine Name<T>(parameter: T) where … { … }`",
            );
        }
    }

    fn setting(&mut self, item: &Item) {
        match item.kind {
            ItemKind::Events {
                is_internal,
                lifetimes,
                existing,
                variants,
            } => {
                self.declare_events(item, is_internal, lifetimes, variants);
                return existing
                    .into_iter()
                    .for_each(|run| self.existing_events(run, is_internal));
            }
            ItemKind::Context { name, ty } => {
                let (run, mut ty) = (ty, self.rust_type(ty));
                if let syn::Type::Reference(reference) = &ty
                    && reference.mutability.is_some()
                {
                    let referent = run.skip(if reference.lifetime.is_some() { 4 } else { 2 });
                    ty = (*reference.elem).clone();
                    let (word, ty) = (self.tokens.text(name), self.tokens.spell(referent));
                    let message = format!(
                        "every method borrows the context itself, so with this type it would take a `&mut &mut {ty}`"
                    );
                    self.error(
                        Run::single(name),
                        message,
                        format!("write `context {word}: {ty};`"),
                    );
                }
                self.chart.context = Some(Param {
                    name: self.name(name),
                    ty: as_referent(ty),
                });
            }
            ItemKind::Setting { value } => match self.tokens.text(item.run.start) {
                "clock" => self.chart.clock = Some(self.clock(value)),
                "queue" => self.chart.queue = self.queue(value),
                _ => self.chart.error = Some(self.rust_type(value)),
            },
            _ => {}
        }
        self.plain_attributes(item);
    }

    fn queue(&mut self, value: Run) -> Option<usize> {
        let size = self.tokens.spell(value).replace('_', "").parse().ok();
        let size = size.filter(|size| (1..=limits::QUEUE).contains(size));
        if size.is_none() {
            let message = format!("a queue's size is a number from 1 to {}", limits::QUEUE);
            self.error(value, message, "write `queue 32;`");
        }
        size
    }

    fn signature(&mut self, item: &Item, name: usize, params: Option<Run>, returns: Option<Run>) {
        let docs = self.plain_attributes(item);
        let keyword = self.tokens.text(item.run.start);
        let Some(name) = self.meant(name, "a function's name") else {
            return;
        };
        let what = if matches!(keyword, "action" | "guard") {
            "function"
        } else {
            "hook"
        };
        let list = params.map_or(Vec::new(), |list| self.tokens.split(list.inside(), false));
        let list: Vec<_> = list
            .into_iter()
            .map(|param| self.tokens.spell(param))
            .collect();
        let gives = returns
            .filter(|_| keyword == "action")
            .map_or(String::new(), |run| {
                format!(" -> {}", self.tokens.spell(run))
            });
        let text = format!(
            "{keyword} {}({}){gives}",
            self.tokens.word(name),
            list.join(", ")
        );
        if self.is_repeated(what, name, item, text) {
            return;
        }
        let params = params.map_or(Vec::new(), |params| self.parameters(params, Owner::Other));
        let params = params.into_iter().map(|param| Param {
            name: self.name(param.name),
            ty: self.without_event_lifetimes(param.ty),
        });
        let params = params.collect();
        let returns = match returns {
            Some(run) if keyword != "action" => {
                if keyword != "guard" || self.tokens.spell(run) != "bool" {
                    self.error(
                        run,
                        format!("a {keyword} cannot say what it returns"),
                        "remove the `->` and the type",
                    );
                }
                None
            }
            _ => returns.map(|run| self.rust_type(run)),
        };
        if what == "function" {
            return self.declare_function(name, keyword == "guard", docs, params, returns);
        }
        let id = HookId::new(self.chart.hooks.len());
        let word = self.tokens.word(name);
        let first = *self.hook_named.entry(word).or_insert(id);
        if first == id {
            self.chart.hooks.push(Hook {
                name: self.name(name),
                docs,
                is_view: keyword == "view",
                params,
            });
        } else {
            let first = self.chart[first].name.span;
            self.report(
                twice(self.tokens[name].span, first, keyword, word).help("rename one of them"),
            );
        }
    }

    /// `list` has its parentheses. The names that come back are distinct.
    pub(super) fn parameters(&mut self, list: Run, owner: Owner) -> Vec<Parameter> {
        let tokens = self.tokens;
        let mut params = Vec::new();
        let mut firsts = FxHashMap::default();
        for part in tokens.split(list.inside(), false) {
            let (attributes, run) = tokens.split_attributes(part);
            let is_named = tokens.nth(run, 1) == ":" && !tokens.is_pair(run.start + 1, "::");
            if !is_named
                || tokens[run.start].kind != TokenKind::Word
                || tokens.text(run.start) == "_"
            {
                self.error(
                    run,
                    "expected a parameter",
                    "a parameter is written `name: Type`",
                );
                self.lose(run);
                continue;
            }
            let (word, span) = (tokens.word(run.start), tokens[run.start].span);
            if let Some(first) = firsts.insert(word, span) {
                self.report(twice(span, first, "parameter", word).help("rename one of them"));
                continue;
            }
            let attributes = self.attributes(&attributes, owner);
            params.push(Parameter {
                name: run.start,
                ty: self.rust_type(run.skip(2)),
                attributes,
                run,
            });
        }
        params
    }

    /// `dialling` for `Dialling`, and `alarm_off` for `Alarm.Off`.
    pub(super) fn method_stem(&self, state: StateId) -> String {
        let name = super::labels::dotted(&self.chart, state, self.chart[state].prefixes);
        name.split('.')
            .map(naming::snake)
            .collect::<Vec<_>>()
            .join("_")
    }

    /// Hooks and vars are methods of the machine. One that collides is renamed, so that the rest compiles.
    pub(super) fn check_method_names(&mut self) {
        if self.chart.hooks.is_empty() && self.chart.vars.is_empty() || self.is_alone() {
            return;
        }
        let with_data = self
            .chart
            .named_states()
            .filter(|&state| !self.chart[state].data.is_empty());
        let accessors: FxHashSet<_> = with_data
            .map(|state| self.method_stem(state) + "_data")
            .collect();
        let starts_anywhere = self.chart.starts_anywhere;
        let is_taken = |name: &str| {
            TAKEN_NAMES.contains(&name)
                || starts_anywhere && matches!(name, "start_in" | "restore_in")
                || accessors.contains(name.strip_suffix("_mut").unwrap_or(name))
        };
        let mut methods: FxHashMap<_, _> = self
            .chart
            .hooks
            .iter()
            .map(|hook| (hook.name.text.clone(), hook.name.span))
            .collect();
        for id in self.chart.var_ids() {
            let (method, span) = (self.chart[id].accessor.clone(), self.chart[id].name.span);
            let other = methods.insert(method.clone(), span);
            if other.is_some() || is_taken(&method) && method != "set" {
                let mut finding = Finding::invalid(
                    span,
                    format!(
                        "this would be read by `{method}()`, a method that the machine already has"
                    ),
                );
                finding
                    .labels
                    .extend(other.map(|other| (other, "because of this".to_owned())));
                self.report(finding.help("give it another name"));
                self.chart[id].accessor = format!("{method}_{}", id.index());
            }
        }
        for hook in self.chart.hook_ids() {
            let Name { text, span, .. } = self.chart[hook].name.clone();
            if is_taken(&text) {
                let message = format!("`{text}` already has a meaning for this machine");
                self.report(
                    Finding::invalid(span, message)
                        .help("a hook or view is a method of the machine: give it another name"),
                );
                self.chart[hook].name.text.push('_');
            }
        }
    }
}

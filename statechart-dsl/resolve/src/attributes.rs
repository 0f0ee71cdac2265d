//! Sorts an item's attributes into docs, lints, `statechart`'s own, and those that pass through.

use super::Resolver;
use super::settings::Settings;
use statechart_chart::{Level, Lint};
use statechart_source::Span;
use statechart_source::finding::{Code, Finding};
use statechart_syntax::tree::Item;
use statechart_syntax::{Run, TokenKind};
use syn::parse::Parse;

#[derive(Default)]
pub struct Attributes {
    /// As Rust has them: a line of `/// Text` is `" Text"`.
    pub docs: Vec<String>,
    pub lints: Vec<Lint>,
    pub label: Option<(String, Span)>,
    pub settings: Settings,
    pub others: Vec<syn::Attribute>,
}

/// What attributes are written on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Machine,
    /// A state or an event.
    Named,
    /// `events` or a piece of data.
    RustItem,
    /// A var or a timer.
    Saved,
    /// Any other transition, or an assertion.
    Checked,
    Other,
}

impl Resolver<'_> {
    /// The docs of an item that takes no other attribute.
    pub(super) fn plain_attributes(&mut self, item: &Item) -> Vec<String> {
        self.attributes(&item.attributes, Owner::Other).docs
    }

    pub(super) fn attributes(&mut self, runs: &[Run], owner: Owner) -> Attributes {
        let mut sorted = Attributes::default();
        for &run in runs {
            let token = &self.tokens[run.start];
            if token.kind == TokenKind::Doc {
                let block = token
                    .text
                    .strip_prefix("/**")
                    .and_then(|text| text.strip_suffix("*/"));
                sorted.docs.extend(
                    block
                        .unwrap_or(&token.text[3..])
                        .split('\n')
                        .map(|line| line.replace('\u{a0}', " ")),
                );
            } else {
                self.attribute(run, owner, &mut sorted);
            }
        }
        sorted
    }

    fn attribute(&mut self, run: Run, owner: Owner, sorted: &mut Attributes) {
        let tokens = self.tokens;
        let meta = run.skip(1).inside();
        let is_text = meta.len() == 3
            && tokens.nth(meta, 1) == "="
            && tokens[meta.end - 1].kind == TokenKind::Quoted;
        let names_a_lint = |meta| {
            let text = tokens.spell(meta);
            let mut lints = Code::ALL.iter().map(|code| code.name()).chain(["all"]);
            lints.any(|lint| text.contains(&format!("statechart::{lint}")))
        };
        let holds_cfg = || {
            meta.indices()
                .any(|at| tokens.text(at) == "cfg" && tokens.text(at + 1) == "(")
        };
        match (tokens.nth(meta, 0), tokens.nth(meta, 1)) {
            ("doc", _) if is_text => sorted.docs.extend(self.string(meta.skip(2))),
            ("name", _) if owner != Owner::Named => {
                self.error(run, "only a state or an event takes `#[name]`", "remove it");
            }
            ("name", _) if is_text => match self.string(meta.skip(2)) {
                Some(label) if label.trim().is_empty() => self.error(
                    run,
                    "the name is empty",
                    "write one, or remove the attribute",
                ),
                label => sorted.label = label.map(|label| (label, self.span(run))),
            },
            ("name", _) => self.error(
                run,
                "`#[name]` takes a string",
                "write `#[name = \"door.open\"]`",
            ),
            ("statechart", "(" | "=" | "") => {
                self.settings(meta, owner, &mut sorted.settings);
                // The generator reads it, since `cfg_attr` may hold it too.
                if std::mem::take(&mut sorted.settings.is_traced) {
                    sorted.others.push(syn::parse_quote!(#[statechart(trace)]));
                }
            }
            ("cfg", _) if owner != Owner::Machine => self.refuse_cfg(run),
            ("cfg_attr", _) if owner != Owner::Machine && holds_cfg() => self.refuse_cfg(run),
            ("allow" | "expect" | "warn" | "deny" | "forbid", "(") => {
                self.lint_attribute(run, owner, sorted)
            }
            ("cfg_attr", _) if names_a_lint(meta) => self.error(
                run,
                "a `statechart` lint cannot be set in `cfg_attr`",
                "the chart is checked before the condition is known: set the level without it",
            ),
            (first, _) => {
                if owner == Owner::Machine
                    && matches!(first, "derive" | "cfg_attr")
                    && let Some(at) = meta.indices().find(|&at| tokens.text(at) == "Default")
                {
                    let help = "a machine is made by `start`, which runs its entry actions";
                    return self.error(Run::single(at), "a machine cannot derive `Default`", help);
                }
                sorted.others.extend(self.passed_on(run, owner));
            }
        }
    }

    pub(super) fn refuse_cfg(&mut self, run: Run) {
        let help = "put it on the machine, or test `cfg!` in a guard";
        self.error(run, "`#[cfg]` is allowed only on a whole machine", help);
    }

    pub(super) fn string(&mut self, run: Run) -> Option<String> {
        let literal = self
            .tokens
            .parse(run, "a string", <syn::LitStr as Parse>::parse);
        self.reported(literal).map(|literal| literal.value())
    }

    fn passed_on(&mut self, run: Run, owner: Owner) -> Option<syn::Attribute> {
        if matches!(owner, Owner::Saved | Owner::Checked | Owner::Other) {
            let help = "a transition or an assertion takes docs and `statechart`'s lints; this item has no Rust of its own";
            self.error(run, "this attribute has no meaning here", help);
            return None;
        }
        let attributes = self
            .tokens
            .parse(run, "an attribute", syn::Attribute::parse_outer);
        self.reported(attributes)?.pop()
    }

    /// Takes `statechart`'s lints out of `#[allow(…)]` or the like, and passes on any others.
    fn lint_attribute(&mut self, run: Run, owner: Owner, sorted: &mut Attributes) {
        let tokens = self.tokens;
        let level = match tokens.nth(run, 2) {
            "allow" | "expect" => Level::Allow,
            "warn" => Level::Warn,
            _ => Level::Deny,
        };
        let mut others = Vec::new();
        for lint in tokens.split(tokens.tree(run.start + 3).inside(), true) {
            match tokens.nth(lint, 0) {
                "statechart" if owner == Owner::Other => {
                    self.error(
                        lint,
                        "a lint cannot be set here",
                        "set it on the machine, a state or a transition",
                    );
                }
                "statechart" => sorted.lints.extend(self.lint(lint, level)),
                "reason" => {}
                word if Code::ALL.iter().any(|code| code.name() == word) => {
                    self.error(
                        lint,
                        "this lint needs its prefix",
                        format!("write `statechart::{word}`"),
                    );
                }
                _ => others.push(lint),
            }
        }
        if !others.is_empty()
            && let Some(mut attribute) = self.passed_on(run, owner)
        {
            let paths = others
                .into_iter()
                .filter_map(|lint| tokens.parse(lint, "a lint", syn::Path::parse).ok());
            if let syn::Meta::List(list) = &mut attribute.meta {
                list.tokens = quote::quote!(#(#paths),*);
            }
            sorted.others.push(attribute);
        }
    }

    fn lint(&mut self, path: Run, level: Level) -> Option<Lint> {
        let text = self.tokens.spell(path);
        let name = text.strip_prefix("statechart::").unwrap_or(&text);
        let codes = Code::ALL.into_iter().filter(|&code| code != Code::Invalid);
        let code = codes.clone().find(|code| code.name() == name);
        if code.is_some() || name == "all" {
            return Some(Lint { code, level });
        }
        let finding = if name == Code::Invalid.name() {
            Finding::invalid(self.span(path), "the level of `invalid` cannot be set")
                .help("such a chart cannot be compiled")
        } else {
            let names: Vec<_> = codes.map(Code::name).chain(["all"]).collect();
            Finding::invalid(self.span(path), format!("there is no lint `{name}`"))
                .help(format!("the lints are {}", names.join(", ")))
                .help_if(statechart_source::suggest::did_you_mean(name, names))
        };
        self.report(finding);
        None
    }
}

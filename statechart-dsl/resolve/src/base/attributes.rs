//! Sorts an item's attributes into docs, lints, `statechart`'s own, and those that pass through.

use super::draft::Draft;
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
    pub label: Option<String>,
    pub settings: Settings,
    pub others: Vec<syn::Attribute>,
}

/// What `#[statechart(…)]` says.
#[derive(Default)]
pub struct Settings {
    pub budget: Option<u64>,
    pub starts_anywhere: bool,
    is_traced: bool,
    pub was: Vec<(String, Span)>,
    pub forget: Vec<(String, Span)>,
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

/// The docs of an item that takes no other attribute.
pub fn docs(draft: &mut Draft<'_>, item: &Item) -> Vec<String> {
    read(draft, &item.attributes, Owner::Other).docs
}

pub fn read(draft: &mut Draft<'_>, runs: &[Run], owner: Owner) -> Attributes {
    let mut sorted = Attributes::default();
    for &run in runs {
        let token = &draft.tokens[run.start];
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
            attribute(draft, run, owner, &mut sorted);
        }
    }
    sorted
}

fn attribute(draft: &mut Draft<'_>, run: Run, owner: Owner, sorted: &mut Attributes) {
    let tokens = draft.tokens;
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
        ("doc", _) if is_text => sorted.docs.extend(string(draft, meta.skip(2))),
        ("name", _) if owner != Owner::Named => {
            draft.error(run, "only a state or an event takes `#[name]`", "remove it");
        }
        ("name", _) if is_text => match string(draft, meta.skip(2)) {
            Some(label) if label.trim().is_empty() => draft.error(
                run,
                "the name is empty",
                "write one, or remove the attribute",
            ),
            label => sorted.label = label,
        },
        ("name", _) => draft.error(
            run,
            "`#[name]` takes a string",
            "write `#[name = \"door.open\"]`",
        ),
        ("statechart", "(" | "=" | "") => {
            settings(draft, meta, owner, &mut sorted.settings);
            // The generator reads it, since `cfg_attr` may hold it too.
            if std::mem::take(&mut sorted.settings.is_traced) {
                sorted.others.push(syn::parse_quote!(#[statechart(trace)]));
            }
        }
        ("cfg", _) if owner != Owner::Machine => refuse_cfg(draft, run),
        ("cfg_attr", _) if owner != Owner::Machine && holds_cfg() => refuse_cfg(draft, run),
        ("allow" | "expect" | "warn" | "deny" | "forbid", "(") => {
            lint_attribute(draft, run, owner, sorted)
        }
        ("cfg_attr", _) if names_a_lint(meta) => draft.error(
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
                return draft.error(Run::single(at), "a machine cannot derive `Default`", help);
            }
            sorted.others.extend(passed_on(draft, run, owner));
        }
    }
}

pub fn refuse_cfg(draft: &mut Draft<'_>, run: Run) {
    let help = "put it on the machine, or test `cfg!` in a guard";
    draft.error(run, "`#[cfg]` is allowed only on a whole machine", help);
}

fn string(draft: &mut Draft<'_>, run: Run) -> Option<String> {
    let literal = draft
        .tokens
        .parse(run, "a string", <syn::LitStr as Parse>::parse);
    draft.reported(literal).map(|literal| literal.value())
}

fn passed_on(draft: &mut Draft<'_>, run: Run, owner: Owner) -> Option<syn::Attribute> {
    if matches!(owner, Owner::Saved | Owner::Checked | Owner::Other) {
        let help = "a transition or an assertion takes docs and `statechart`'s lints; this item has no Rust of its own";
        draft.error(run, "this attribute has no meaning here", help);
        return None;
    }
    let attributes = draft
        .tokens
        .parse(run, "an attribute", syn::Attribute::parse_outer);
    draft.reported(attributes)?.pop()
}

/// Takes `statechart`'s lints out of `#[allow(…)]` or the like, and passes on any others.
fn lint_attribute(draft: &mut Draft<'_>, run: Run, owner: Owner, sorted: &mut Attributes) {
    let tokens = draft.tokens;
    let level = match tokens.nth(run, 2) {
        "allow" | "expect" => Level::Allow,
        "warn" => Level::Warn,
        _ => Level::Deny,
    };
    let mut others = Vec::new();
    for lint in tokens.split(tokens.tree(run.start + 3).inside(), true) {
        match tokens.nth(lint, 0) {
            "statechart" if owner == Owner::Other => {
                draft.error(
                    lint,
                    "a lint cannot be set here",
                    "set it on the machine, a state or a transition",
                );
            }
            "statechart" => sorted.lints.extend(read_lint(draft, lint, level)),
            "reason" => {}
            word if Code::ALL.iter().any(|code| code.name() == word) => {
                draft.error(
                    lint,
                    "this lint needs its prefix",
                    format!("write `statechart::{word}`"),
                );
            }
            _ => others.push(lint),
        }
    }
    if !others.is_empty()
        && let Some(mut attribute) = passed_on(draft, run, owner)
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

fn read_lint(draft: &mut Draft<'_>, path: Run, level: Level) -> Option<Lint> {
    let text = draft.tokens.spell(path);
    let name = text.strip_prefix("statechart::").unwrap_or(&text);
    let codes = Code::ALL.into_iter().filter(|&code| code != Code::Invalid);
    let code = codes.clone().find(|code| code.name() == name);
    if code.is_some() || name == "all" {
        return Some(Lint { code, level });
    }
    let finding = if name == Code::Invalid.name() {
        Finding::invalid(draft.span(path), "the level of `invalid` cannot be set")
            .help("such a chart cannot be compiled")
    } else {
        let names: Vec<_> = codes.map(Code::name).chain(["all"]).collect();
        Finding::invalid(draft.span(path), format!("there is no lint `{name}`"))
            .help(format!("the lints are {}", names.join(", ")))
            .help_if(statechart_source::suggest::did_you_mean(name, names))
    };
    draft.report(finding);
    None
}

/// `meta` is all that is inside the square brackets.
fn settings(draft: &mut Draft<'_>, meta: Run, owner: Owner, settings: &mut Settings) {
    let tokens = draft.tokens;
    let is_list = tokens.nth(meta, 1) == "(" && tokens.tree(meta.start + 1).end == meta.end;
    let parts = if is_list {
        tokens.split(meta.skip(1).inside(), true)
    } else {
        Vec::new()
    };
    if parts.is_empty() {
        unknown_setting(draft, meta, owner);
    }
    for part in parts {
        if setting_part(draft, part, owner, settings).is_none() {
            unknown_setting(draft, if part.is_empty() { meta } else { part }, owner);
        }
    }
}

fn setting_part(
    draft: &mut Draft<'_>,
    part: Run,
    owner: Owner,
    settings: &mut Settings,
) -> Option<()> {
    let (tokens, span) = (draft.tokens, draft.span(part));
    let value = (part.len() == 3 && tokens.nth(part, 1) == "=").then(|| part.skip(2));
    let text = value.filter(|value| tokens[value.start].kind == TokenKind::Quoted);
    match (tokens.nth(part, 0), owner) {
        ("budget", Owner::Machine) => {
            settings.budget = Some(tokens.spell(value?).replace('_', "").parse().ok()?)
        }
        ("start_in", Owner::Machine) if part.len() == 1 => settings.starts_anywhere = true,
        ("trace", Owner::Machine) if part.len() == 1 => settings.is_traced = true,
        ("forget", Owner::Machine) => settings
            .forget
            .extend(string(draft, text?).map(|text| (text, span))),
        ("was", Owner::Machine | Owner::Named | Owner::Saved) => settings
            .was
            .extend(string(draft, text?).map(|text| (text, span))),
        _ => return None,
    }
    Some(())
}

fn unknown_setting(draft: &mut Draft<'_>, run: Run, owner: Owner) {
    let help = match owner {
        Owner::Machine => {
            "a machine takes `budget = 1_000_000`, `start_in`, `trace`, `was = \"OldName\"` and `forget = \"State.name\"`"
        }
        Owner::Named | Owner::Saved => {
            "this takes only `was = \"…\"`; the other settings go on the machine"
        }
        Owner::RustItem | Owner::Checked | Owner::Other => {
            "`was` goes on a state, history, event, var or timer, and the others on the machine; data is renamed with `#[serde(alias = \"old\")]`"
        }
    };
    draft.error(
        run,
        "this is not a setting that `statechart` has here",
        help,
    );
}

//! Takes a cursor and a new name, and gives the edits, or why they would change the chart's meaning.
//!
//! No rule about names is repeated here: the edited files are compiled, and must mean what they did.

use super::macros::{self, Reading};
use super::names::{self, Cursor, Place, Thing};
use super::places;
use super::shorthand::is_shorthand;
use super::workspace::{Unit, Workspace};
use lsp_types::{Range, TextDocumentPositionParams, TextEdit, WorkspaceEdit};
use statechart_dsl::__private::chart::{Chart, Symbol};
use statechart_dsl::__private::finding::{Code, Finding};
use statechart_dsl::__private::passes::{self, Goal};
use statechart_dsl::__private::source::Span;
use statechart_dsl::__private::syntax::{Syntax, TokenKind};
use std::collections::BTreeMap;

pub fn prepare(workspace: &Workspace, at: &TextDocumentPositionParams) -> Option<Range> {
    Cursor::new(workspace, at)?.range()
}

pub fn rename(
    workspace: &Workspace,
    at: &TextDocumentPositionParams,
    name: &str,
) -> Result<WorkspaceEdit, String> {
    let nothing = "there is no state, event, var, timer or fragment here";
    let cursor = Cursor::new(workspace, at).ok_or(nothing)?;
    let mut things = cursor.tied_things();
    if things.is_empty() {
        return Err(nothing.to_owned());
    }
    if !is_one_word(name) {
        return Err(format!(
            "`{name}` is not a name: use letters, digits and `_`, and no digit first"
        ));
    }
    for thing in &mut things {
        if matches!(thing.symbol, Some((_, Symbol::Var(_)))) {
            sift_var(thing, name)
                .map_err(|reason| format!("cannot rename to `{name}`: {reason}"))?;
        }
    }
    let locations = names::locations(workspace, &things, |spans| spans);
    let edited = replacements(&things, name);
    let is_edited = |unit: &&Unit| {
        edited
            .keys()
            .any(|place| unit.paths.iter().any(|path| path == place.path))
    };
    let units: Vec<&Unit> = cursor.units.iter().filter(is_edited).collect();

    for unit in &units {
        if let Some(error) = first_invalid(&unit.findings) {
            let place = unit.syntax.sources.location(error.span);
            return Err(format!(
                "an error may hide uses of the name; fix it first: {} ({place})",
                error.message
            ));
        }
    }
    let after = apply(workspace, &units, &edited);
    for unit in units {
        keeps_meaning(unit, &after)
            .map_err(|reason| format!("cannot rename to `{name}`: {reason}"))?;
    }

    let mut edit = WorkspaceEdit::default();
    for (place, location) in locations {
        let edits = edit
            .changes
            .get_or_insert_default()
            .entry(location.uri)
            .or_default();
        edits.push(TextEdit::new(location.range, edited[&place].clone()));
    }
    Ok(edit)
}

/// Rust names a var too, and only some of its strings do.
fn sift_var(var: &mut Thing, name: &str) -> Result<(), String> {
    let Syntax {
        tokens, sources, ..
    } = &var.unit.syntax;
    if syn::parse_str::<syn::Ident>(name).is_err() {
        return Err("that is a keyword in Rust".to_owned());
    }
    let is_unknown = |&&span: &&Span| macros::reading(tokens, span) == Reading::Unknown;
    if let Some(&span) = var.spans.iter().find(is_unknown) {
        return Err(format!(
            "only the macro at {} knows whether the name means the var there; pass it as a plain argument",
            sources.location(span)
        ));
    }
    (var.spans).retain(|&span| macros::reading(tokens, span) == Reading::Name);
    Ok(())
}

/// What to write at each place. In `P { n }` the field keeps its name.
fn replacements<'a>(things: &[Thing<'a>], name: &str) -> BTreeMap<Place<'a>, String> {
    let mut texts = BTreeMap::new();
    for thing in things {
        let syntax = &thing.unit.syntax;
        let is_value = !matches!(
            thing.symbol,
            None | Some((_, Symbol::State(_) | Symbol::Event(_)))
        );
        for &span in &thing.spans {
            let old = &syntax.sources[span.file].text[span.start as usize..span.end as usize];
            let text = match is_value && is_shorthand(&syntax.tokens, span) {
                true => format!("{old}: {name}"),
                false => name.to_owned(),
            };
            texts.insert(names::place(thing.unit, span), text);
        }
    }
    texts
}

fn is_one_word(name: &str) -> bool {
    let tokens = Syntax::without_imports("name".as_ref(), name.as_bytes()).tokens;
    !name.is_empty() && tokens.text(0) == name && tokens[0].kind == TokenKind::Word
}

fn first_invalid(findings: &[Finding]) -> Option<&Finding> {
    findings
        .iter()
        .find(|finding| finding.code == Code::Invalid)
}

/// The workspace with each text of `edited` written at its place.
fn apply(workspace: &Workspace, units: &[&Unit], edited: &BTreeMap<Place, String>) -> Workspace {
    let mut after = workspace.clone();
    for file in units.iter().flat_map(|unit| unit.syntax.sources.files()) {
        let (path, mut text) = (places::canonical(&file.path), file.text.clone());
        for (place, new) in edited.iter().rev().filter(|(place, _)| place.path == path) {
            text.replace_range(place.start as usize..place.end as usize, new);
        }
        after.suppose(path, &text);
    }
    after
}

fn keeps_meaning(unit: &Unit, after: &Workspace) -> Result<(), String> {
    let syntax = after
        .syntax(&unit.paths[0])
        .ok_or("a file can no longer be read")?;
    let compilation = passes::run(syntax, &Goal::Plan, None);
    if let Some(error) = first_invalid(&compilation.findings) {
        return Err(error.message.clone());
    }
    let meaning = |syntax: &Syntax, chart: &Chart| -> Vec<Symbol> {
        let is_name = |&&(span, symbol): &&(Span, Symbol)| {
            !matches!(symbol, Symbol::Var(_))
                || macros::reading(&syntax.tokens, span) != Reading::Text
        };
        let names = chart.references.iter().filter(is_name);
        names.map(|reference| reference.1).collect()
    };
    let old = unit.charts.iter().map(|chart| meaning(&unit.syntax, chart));
    let new = compilation
        .machines
        .iter()
        .filter(|machine| machine.chart.outside.is_none())
        .map(|machine| meaning(&compilation.syntax, &machine.chart));
    match old.eq(new) {
        true => Ok(()),
        false => Err("that name already means something else where it would be used".to_owned()),
    }
}

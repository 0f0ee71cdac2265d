//! Takes the lines of a PlantUML diagram, and gives its statements.

mod kinds;
mod preprocess;

pub use preprocess::{Includes, blocks};

use super::statement::{
    Drawing, End, Kind, Line, Path, Reading, Statement, Subject, entity, leave_stereotype_out,
    unclosed, unreadable,
};
use crate::translation::Findings;
use pest::Parser;
use pest::iterators::Pair;
use statechart_source::Span;
use statechart_syntax::Syntax;
use std::collections::{HashMap, HashSet};

#[derive(pest_derive::Parser)]
#[grammar = "diagram/plantuml/grammar.pest"]
struct Grammar;

struct Reader<'a> {
    lines: std::slice::Iter<'a, Line>,
    statements: Vec<(Statement, Span)>,
    /// Where among those each note is that has a name.
    notes: HashMap<Path, usize>,
    /// What leads into a state, in an id.
    separator: Option<&'a str>,
    /// The stereotypes that the drawing gives a look, in lower case.
    styled: HashSet<String>,
    findings: &'a mut Findings,
}

pub fn read(
    drawing: &Drawing,
    includes: &mut Includes,
    syntax: &mut Syntax,
    findings: &mut Findings,
) -> Reading {
    if let Some(other) = kinds::by_header(drawing) {
        return Err(other);
    }
    let (lines, unexpanded) = preprocess::lines(drawing, includes, syntax, findings);
    let separator = lines.iter().rev().find_map(|line| {
        let (command, separator) = line.text.rsplit_once(' ')?;
        command
            .eq_ignore_ascii_case("set separator")
            .then_some(separator)
    });
    let mut reader = Reader {
        lines: lines.iter(),
        statements: Vec::new(),
        notes: HashMap::new(),
        separator: separator
            .or(Some("."))
            .filter(|mark| !mark.eq_ignore_ascii_case("none")),
        styled: lines.iter().filter_map(styled).collect(),
        findings,
    };
    let mut unread = Vec::new();
    while let Some(line) = reader.lines.next() {
        match Grammar::parse(Rule::line, &line.text) {
            Ok(pairs) => {
                let mut rules = pairs.clone().map(|pair| pair.as_rule());
                if rules.any(|rule| matches!(rule, Rule::arrow | Rule::description | Rule::state)) {
                    unexpanded.warn_of_any_in(line, reader.findings);
                }
                pairs.for_each(|pair| reader.add(&pair, line.span));
            }
            Err(_) => unread.push(line),
        }
    }
    find_title(&mut reader.statements);
    if let Some(other) = kinds::by_content(&reader.statements, &unread) {
        return Err(other);
    }
    for line in unread {
        reader.findings.error(unreadable(line, "PlantUML"));
    }
    Ok(reader.statements)
}

/// The stereotype in `BackgroundColor<<Alert>> red`, `skinparam state<<Alert>> {` or a style's `.alert {`.
fn styled(line: &Line) -> Option<String> {
    let text = line.text.to_lowercase();
    let name = match text.strip_prefix('.') {
        Some(rule) => rule.split_once('{')?.0,
        None if text.starts_with("state ") => return None,
        None => text.split_once("<<")?.1.split_once(">>")?.0,
    };
    Some(name.trim().to_owned())
}

/// `title : text` is the drawing's title, unless it has a state of that name.
fn find_title(statements: &mut [(Statement, Span)]) {
    let mut states = HashSet::new();
    for (statement, _) in &*statements {
        match statement {
            Statement::State { path, .. } => states.extend(path.last().cloned()),
            Statement::Arrow { from, to, .. } => {
                for end in [from, to] {
                    if let End::State(path, _) = end {
                        states.extend(path.last().cloned());
                    }
                }
            }
            _ => {}
        }
    }
    for (statement, _) in statements {
        if let Statement::Text(path, text) = statement
            && matches!(&path[..], [id] if id.eq_ignore_ascii_case("title") && !states.contains(id))
        {
            *statement = Statement::Title(std::mem::take(text));
        }
    }
}

fn part<'i>(pair: &Pair<'i, Rule>, rule: Rule) -> Option<Pair<'i, Rule>> {
    pair.clone()
        .into_inner()
        .find(|inner| inner.as_rule() == rule)
}

fn kind(pair: &Pair<'_, Rule>) -> Option<Kind> {
    let mut stereotypes = pair
        .clone()
        .into_inner()
        .filter(|inner| inner.as_rule() == Rule::kind);
    stereotypes.find_map(|stereotype| Kind::of_stereotype(stereotype.as_str()))
}

impl Reader<'_> {
    fn add(&mut self, pair: &Pair<'_, Rule>, span: Span) {
        let shown = |rule| part(pair, rule).map(|inner| shown(inner.as_str()));
        let (text, path) = (shown(Rule::text), self.path(pair));
        let statement = match (pair.as_rule(), path) {
            (Rule::setting, _) => Statement::Setting(text.unwrap_or_default()),
            (Rule::arrow | Rule::link, _) => {
                let label = part(pair, Rule::text).map(|text| self.label(text.as_str(), span));
                return self.add_arrow(pair, label.unwrap_or_default(), span);
            }
            (Rule::description, Some(path)) => Statement::Text(path, text.unwrap_or_default()),
            (Rule::state, Some(path)) => {
                let parts = pair.clone().into_inner();
                for name in parts.filter(|part| part.as_rule() == Rule::kind) {
                    let name = name.as_str().trim();
                    if Kind::of_stereotype(name).is_none()
                        && !self.styled.contains(&name.to_lowercase())
                    {
                        leave_stereotype_out(name, span, self.findings);
                    }
                }
                let state = Statement::State {
                    path: path.clone(),
                    title: shown(Rule::title),
                    kind: kind(pair),
                };
                self.statements.push((state, span));
                let Some(text) = text else { return };
                Statement::Text(path, text)
            }
            (Rule::note | Rule::long_note | Rule::floating_note, path) => {
                let subject = match path.filter(|_| pair.as_rule() != Rule::floating_note) {
                    _ if part(pair, Rule::on_link).is_some() => Subject::LastArrow,
                    Some(path) => Subject::State(path),
                    None => Subject::Around,
                };
                let text = match pair.as_rule() {
                    Rule::long_note => self.up_to(
                        if part(pair, Rule::open).is_some() {
                            "}"
                        } else {
                            "end note"
                        },
                        span,
                    ),
                    _ => text.or(shown(Rule::title)).unwrap_or_default(),
                };
                let alias = part(pair, Rule::alias).and_then(|alias| self.path(&alias));
                self.notes
                    .extend(alias.map(|alias| (alias, self.statements.len())));
                Statement::Note(subject, text)
            }
            (Rule::title_line, _) => Statement::Title(text.unwrap_or_default()),
            (Rule::long_skip, _) => {
                let block =
                    shown(Rule::block).map(|keyword| format!("end {}", keyword.to_lowercase()));
                let text = self.up_to(block.as_deref().unwrap_or("</style>"), span);
                if block.is_none_or(|closer| closer != "end title") {
                    return;
                }
                Statement::Title(text)
            }
            (Rule::style_block, _) => return self.skip_braces(span),
            (Rule::removal, _) => {
                let message = "what this removes from the picture stays in the machine";
                return (self.findings).warn(span, message, "delete those states and their arrows");
            }
            (Rule::open, _) => Statement::Open,
            (Rule::group, _) => Statement::Group,
            (Rule::close, _) => Statement::Close,
            (Rule::divider, _) => Statement::Divider,
            _ => return,
        };
        self.statements.push((statement, span));
    }

    /// A link counts as the text that it shows.
    fn label(&mut self, text: &str, span: Span) -> String {
        if text.to_lowercase().contains("<s>") {
            let message = "text that is struck out is read like any other";
            (self.findings).warn(span, message, "if it is no longer meant, delete it");
        }
        let mut label = String::new();
        for piece in Grammar::parse(Rule::linked, text).into_iter().flatten() {
            match part(&piece, Rule::link_text) {
                Some(text) => label += text.as_str(),
                None if piece.as_rule() == Rule::unlinked => label += piece.as_str(),
                None => self.findings.warn(
                    span,
                    format!("`{}` is a link, and is left out", piece.as_str()),
                    "if it is a guard, write it in single brackets",
                ),
            }
        }
        shown(&label)
    }

    fn add_arrow(&mut self, pair: &Pair<'_, Rule>, label: String, span: Span) {
        let ends = pair
            .clone()
            .into_inner()
            .filter(|inner| inner.as_rule() == Rule::end);
        if ends.clone().any(|end| kind(&end).is_some()) {
            self.findings.warn(
                span,
                "a stereotype on an arrow does not change a state, and is left out",
                "to give it to the state, write it as in `state A <<choice>>`",
            );
        }
        let mut ends: Vec<End> = ends.map(|end| self.end(&end)).collect();
        if part(pair, Rule::backward).is_some() {
            ends.reverse();
        }
        let (Some(to), Some(from)) = (ends.pop(), ends.pop()) else {
            return;
        };
        for (note, other) in [(&from, &to), (&to, &from)] {
            if let End::State(note, _) = note
                && let Some(&at) = self.notes.get(note)
            {
                if let (Statement::Note(subject, _), End::State(state, _)) =
                    (&mut self.statements[at].0, other)
                    && !self.notes.contains_key(state)
                {
                    *subject = Subject::State(state.clone());
                }
                return;
            }
        }
        let mut looks = pair
            .clone()
            .into_inner()
            .flatten()
            .filter(|inner| inner.as_rule() == Rule::look);
        let is_hidden = looks.any(|look| look.as_str().to_lowercase().contains("hidden"));
        if pair.as_rule() == Rule::arrow && !is_hidden {
            return self
                .statements
                .push((Statement::Arrow { from, to, label }, span));
        } else if !is_hidden {
            self.findings.warn(
                span,
                "this line has no direction, and is left out",
                "if it is a transition, write `-->`",
            );
        }
        for end in [from, to] {
            if let End::State(path, _) = end {
                self.statements.push((Statement::Mention(path), span));
            }
        }
    }

    fn end(&self, pair: &Pair<'_, Rule>) -> End {
        if let Some(history) = part(pair, Rule::history) {
            return End::History {
                of: self.path(&history),
                deep: part(&history, Rule::deep).is_some(),
            };
        }
        match part(pair, Rule::bar).and_then(|bar| self.path(&bar)) {
            Some(path) => End::State(path, Some(Kind::Bar)),
            None => self
                .path(pair)
                .map_or(End::Terminal, |path| End::State(path, None)),
        }
    }

    /// A state without an id goes by its quoted name.
    fn path(&self, pair: &Pair<'_, Rule>) -> Option<Path> {
        match (part(pair, Rule::path), self.separator) {
            (Some(path), Some(separator)) => {
                let ids = path.as_str().split(separator);
                Some(ids.map(str::to_owned).collect())
            }
            (path, _) => Some(vec![shown(path.or(part(pair, Rule::title))?.as_str())]),
        }
    }

    /// The text of the lines before `closer`, which may be written without its space.
    fn up_to(&mut self, closer: &str, opener: Span) -> String {
        let squeezed = |text: &str| text.replace([' ', '\t'], "").to_lowercase();
        let mut inside = Vec::new();
        for line in self.lines.by_ref() {
            let text = squeezed(&line.text);
            if text == squeezed(closer) || closer.starts_with('<') && text.ends_with(closer) {
                return shown(&inside.join("\n"));
            }
            inside.push(&*line.text);
        }
        self.findings.error(unclosed(opener, closer));
        String::new()
    }

    fn skip_braces(&mut self, opener: Span) {
        let mut depth = 1;
        let is_closed = self.lines.any(|line| {
            depth += line.text.matches('{').count();
            depth = depth.saturating_sub(line.text.matches('}').count());
            depth == 0
        });
        if !is_closed {
            self.findings.error(unclosed(opener, "}"));
        }
    }
}

fn shown(text: &str) -> String {
    let pieces = Grammar::parse(Rule::shown, text.trim())
        .into_iter()
        .flatten();
    let pieces = pieces.map(|piece| {
        let text = piece.as_str();
        let letter = match piece.as_rule() {
            Rule::newline => Some('\n'),
            Rule::backslash => Some(if text == "\\t" { '\t' } else { '\\' }),
            Rule::code => u32::from_str_radix(&text[3..text.len() - 1], 16)
                .ok()
                .and_then(char::from_u32),
            Rule::escape => entity(text.trim_matches(['&', '#', ';'])),
            _ => None,
        };
        letter.map_or(text.to_owned(), String::from)
    });
    pieces.collect()
}

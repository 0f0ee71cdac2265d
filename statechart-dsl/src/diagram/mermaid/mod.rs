//! Takes the lines of a Mermaid diagram, and gives its statements.

use super::statement::{
    Drawing, End, Kind, Line, Reading, Statement, Subject, entity, leave_stereotype_out, unclosed,
    unreadable,
};
use crate::translation::Findings;
use pest::Parser;
use pest::iterators::Pair;
use statechart_source::finding::Finding;

#[derive(pest_derive::Parser)]
#[grammar = "diagram/mermaid/grammar.pest"]
struct Grammar;

pub fn read(drawing: &Drawing, findings: &mut Findings) -> Reading {
    let mut statements = Vec::new();
    let mut lines = drawing.lines.iter().filter(|line| !line.text.is_empty());
    let mut is_begun = false;
    while let Some(line) = lines.next().filter(|_| !findings.is_full()) {
        let mut text = &*line.text;
        let mut up_to = |closer: &str, is_end: &dyn Fn(&str) -> bool, findings: &mut Findings| {
            let mut inside = Vec::new();
            for line in lines.by_ref() {
                if is_end(&line.text) {
                    return inside;
                }
                inside.push(&*line.text);
            }
            findings.error(unclosed(line.span, closer));
            inside
        };
        if text.starts_with("%%{") && !text.contains("}%%") {
            up_to("}%%", &|line| line.contains("}%%"), findings);
            continue;
        } else if text == "---" && !is_begun {
            let settings = up_to("---", &|line| line == "---", findings);
            let title = settings
                .iter()
                .find_map(|setting| setting.strip_prefix("title:"));
            statements.extend(title.map(|title| {
                (
                    Statement::Title(title.trim().trim_matches(['"', '\'']).to_owned()),
                    line.span,
                )
            }));
            continue;
        } else if !is_begun && !text.starts_with("%%") {
            let Some(rest) = after_header(line, findings)? else {
                break;
            };
            (text, is_begun) = (rest, true);
        }
        let Ok(pairs) = Grammar::parse(Rule::line, text) else {
            findings.error(unreadable(line, "Mermaid"));
            continue;
        };
        let kinds = pairs.clone().flatten();
        for kind in kinds.filter(|pair| pair.as_rule() == Rule::kind) {
            if Kind::of_stereotype(kind.as_str()).is_none() {
                leave_stereotype_out(kind.as_str(), line.span, findings);
            }
        }
        for pair in pairs {
            let more = match pair.as_rule() {
                Rule::long_skip => up_to("}", &|line| line.contains('}'), findings),
                Rule::long_note => up_to(
                    "end note",
                    &|line| line.eq_ignore_ascii_case("end note"),
                    findings,
                ),
                _ => Vec::new(),
            };
            statements.extend(
                meaning(pair, &more)
                    .into_iter()
                    .map(|statement| (statement, line.span)),
            );
        }
    }
    Ok(statements)
}

/// What follows `stateDiagram` on the first line.
fn after_header<'a>(
    line: &'a Line,
    findings: &mut Findings,
) -> Result<Option<&'a str>, (String, statechart_source::Span)> {
    let (word, rest) = line.text.split_at(
        line.text
            .find([' ', '\t', ';', ':'])
            .unwrap_or(line.text.len()),
    );
    let kind = match word
        .to_lowercase()
        .trim_end_matches("-beta")
        .trim_end_matches("-v2")
    {
        "statediagram" => return Ok(Some(rest)),
        "graph" | "flowchart" | "flowchart-elk" => "a flowchart".to_owned(),
        "erdiagram" => "an entity relationship diagram".to_owned(),
        "gantt" => "a Gantt chart".to_owned(),
        "pie" => "a pie chart".to_owned(),
        kind @ ("sequencediagram" | "classdiagram" | "requirementdiagram") => {
            format!("a {} diagram", kind.trim_end_matches("diagram"))
        }
        _ if !rest.contains("-->")
            && word != "state"
            && word
                .chars()
                .all(|letter| letter.is_ascii_alphanumeric() || letter == '-') =>
        {
            format!("a Mermaid `{word}`")
        }
        _ => {
            let finding =
                Finding::invalid(line.span, "a Mermaid diagram begins by saying what it is");
            findings.error(finding.help("put `stateDiagram-v2` above this line"));
            return Ok(None);
        }
    };
    Err((kind, line.span))
}

/// `more` are the later lines of a statement that has several.
fn meaning(pair: Pair<'_, Rule>, more: &[&str]) -> Vec<Statement> {
    let part = |rule| {
        pair.clone()
            .into_inner()
            .find(|inner| inner.as_rule() == rule)
            .map(|inner| inner.as_str())
    };
    let (text, title) = (part(Rule::text).map(shown), part(Rule::title).map(shown));
    let path = part(Rule::id).map(|id| vec![id.to_owned()]);
    vec![match (pair.as_rule(), path) {
        (Rule::setting, _) => Statement::Setting(part(Rule::rest).unwrap_or("").to_owned()),
        (Rule::arrow, _) => {
            let mut ends = pair.into_inner().map(end);
            let (from, to) = (
                ends.next().unwrap_or(End::Terminal),
                ends.next().unwrap_or(End::Terminal),
            );
            Statement::Arrow {
                from,
                to,
                label: text.unwrap_or_default(),
            }
        }
        (Rule::description, Some(path)) => Statement::Text(path, text.unwrap_or_default()),
        (Rule::mention, Some(path)) => Statement::Mention(path),
        (Rule::state, path) => {
            let path = path.unwrap_or_else(|| Vec::from_iter(title.clone()));
            let text = text.map(|text| Statement::Text(path.clone(), text));
            let kind = part(Rule::kind).and_then(Kind::of_stereotype);
            return [Statement::State { path, title, kind }]
                .into_iter()
                .chain(text)
                .collect();
        }
        (Rule::note | Rule::long_note | Rule::floating_note, path) => {
            let text = text.or(title).unwrap_or_else(|| shown(&more.join("\n")));
            Statement::Note(path.map_or(Subject::Around, Subject::State), text)
        }
        (Rule::open, _) => Statement::Open,
        (Rule::close, _) => Statement::Close,
        (Rule::divider, _) => Statement::Divider,
        _ => return Vec::new(),
    }]
}

fn end(pair: Pair<'_, Rule>) -> End {
    match pair.as_rule() {
        Rule::id => End::State(vec![pair.as_str().to_owned()], None),
        Rule::history => {
            let deep = pair.as_str().ends_with("*]");
            let of = pair.into_inner().find(|inner| inner.as_rule() == Rule::id);
            End::History {
                of: of.map(|id| vec![id.as_str().to_owned()]),
                deep,
            }
        }
        _ => End::Terminal,
    }
}

fn shown(text: &str) -> String {
    let pieces = Grammar::parse(Rule::shown, text.trim())
        .into_iter()
        .flatten();
    let pieces = pieces.map(|piece| match piece.as_rule() {
        Rule::newline => "\n".to_owned(),
        Rule::escape => entity(piece.as_str().trim_matches(['&', '#', ';']))
            .map_or(piece.as_str().to_owned(), String::from),
        _ => piece.as_str().to_owned(),
    });
    pieces.collect()
}

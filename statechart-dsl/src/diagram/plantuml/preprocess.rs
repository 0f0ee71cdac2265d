//! Takes PlantUML as it is written, and gives its lines without comments and `!` directives.

use crate::diagram::statement::{Drawing, Line, too_many_lines, unclosed};
use crate::translation::Findings;
use statechart_source::finding::Finding;
use statechart_source::{FileId, Span, limits};
use statechart_syntax::Syntax;
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

/// Each part from `@start…` to `@end…`, with both; or the whole, if there is none.
pub fn blocks(whole: Drawing) -> Vec<Drawing> {
    let (mut blocks, mut is_inside) = (Vec::<Drawing>::new(), false);
    for line in &whole.lines {
        if line.text.starts_with("@start") {
            let name = name_in(&line.text).or(whole.name.clone());
            blocks.push(Drawing {
                is_mermaid: false,
                name,
                lines: Vec::new(),
                span: line.span,
            });
            is_inside = true;
        }
        if let Some(block) = blocks.last_mut().filter(|_| is_inside) {
            block.lines.push(line.clone());
        }
        is_inside &= !line.text.starts_with("@end");
    }
    if blocks.is_empty() {
        vec![whole]
    } else {
        blocks
    }
}

/// What follows `@startuml` is the picture's file name, or `(id=…)`.
fn name_in(header: &str) -> Option<String> {
    let rest = header.trim_start_matches(|it: char| it == '@' || it.is_alphabetic());
    let file = rest
        .trim()
        .trim_start_matches("(id=")
        .trim_matches(['"', ')', '{', '}']);
    let stem = std::path::Path::new(file).file_stem()?.to_string_lossy();
    Some(stem.into_owned())
}

/// What all the drawings of one file have included, and what that has cost.
#[derive(Default)]
pub struct Includes {
    files: HashMap<PathBuf, FileId>,
    lines: usize,
    bytes: usize,
}

struct Preprocessor<'a> {
    includes: &'a mut Includes,
    syntax: &'a mut Syntax,
    findings: &'a mut Findings,
    /// Each part of a file that has been included, which `!include` does once.
    seen: HashSet<(FileId, String)>,
    values: HashMap<String, String>,
    procedures: HashSet<String>,
    /// For each `!if` around here: whether this branch counts, and whether one has.
    branches: Vec<(bool, bool)>,
    out: Vec<Line>,
}

pub fn lines(
    drawing: &Drawing,
    includes: &mut Includes,
    syntax: &mut Syntax,
    findings: &mut Findings,
) -> Vec<Line> {
    let is = |line: Option<&Line>, start| line.is_some_and(|it| it.text.starts_with(start));
    if is(drawing.lines.first(), "@start") && !is(drawing.lines.last(), "@end") {
        findings.error(unclosed(drawing.span, "@enduml"));
    }
    if includes.files.is_empty() {
        let file = drawing.span.file;
        includes.files.extend(
            syntax.sources[file]
                .path
                .canonicalize()
                .map(|path| (path, file)),
        );
    }
    let mut preprocessor = Preprocessor {
        includes,
        syntax,
        findings,
        seen: HashSet::from([(drawing.span.file, String::new())]),
        values: HashMap::new(),
        procedures: HashSet::new(),
        branches: Vec::new(),
        out: Vec::new(),
    };
    preprocessor.run(&drawing.lines, 0);
    preprocessor.out
}

fn is_name_letter(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '$')
}

fn split_name(text: &str) -> (&str, &str) {
    text.split_at(text.find(|it| !is_name_letter(it)).unwrap_or(text.len()))
}

impl Preprocessor<'_> {
    fn run(&mut self, lines: &[Line], depth: usize) {
        let mut lines = self.without_comments(lines).into_iter();
        while let Some(mut line) = lines.next() {
            while line.text.ends_with('\\')
                && !line.text.ends_with("\\\\")
                && let Some(next) = lines.next()
            {
                line.text.pop();
                line.text += &next.text;
            }
            let directive = line
                .text
                .strip_prefix('!')
                .map(|it| split_name(it.trim_start().trim_start_matches("unquoted ")));
            let counts = self.branches.last().is_none_or(|it| it.0);
            match directive.map(|(word, rest)| (word, rest.trim())) {
                Some((word @ ("if" | "ifdef" | "ifndef" | "elseif" | "else" | "endif"), rest)) => {
                    self.branch(word, rest, line.span)
                }
                _ if !counts || line.text.is_empty() || line.text.starts_with('@') => {}
                Some((
                    word @ ("procedure" | "function" | "definelong" | "while" | "foreach"),
                    rest,
                )) => {
                    if matches!(word, "while" | "foreach") {
                        self.left_out("a loop", line.span);
                    } else {
                        self.procedures.insert(split_name(rest).0.to_owned());
                    }
                    let closer = format!("!end{}", word.trim_end_matches("each"));
                    if !rest.contains("!return")
                        && !lines.any(|it| it.text.replace(' ', "").starts_with(&closer))
                    {
                        self.findings.error(unclosed(line.span, &closer));
                    }
                }
                Some((word, rest)) => self.directive(word, rest, line.span, depth),
                None if self.procedures.contains(split_name(&line.text).0) => {
                    self.left_out("a call", line.span)
                }
                None => {
                    let text = self.substituted(&line.text);
                    match self.out.last_mut() {
                        Some(last) if text == "{" && last.text.starts_with("skinparam") => {
                            last.text += " {"
                        }
                        _ => self.out.push(Line { text, ..line }),
                    }
                }
            }
            if self.includes.lines > limits::DRAWING_LINES
                || self.includes.bytes > limits::FILE_BYTES
            {
                let message = format!(
                    "what is included and substituted is larger than {} MiB",
                    limits::FILE_BYTES >> 20
                );
                let too_large =
                    Finding::invalid(line.span, message).help("split it into several files");
                if depth == 0 {
                    self.findings
                        .error(if self.includes.bytes > limits::FILE_BYTES {
                            too_large
                        } else {
                            too_many_lines(line.span)
                        });
                }
                return self.out.clear();
            }
        }
    }

    /// Our own settings stay.
    fn without_comments(&mut self, lines: &[Line]) -> Vec<Line> {
        let (mut kept, mut opener) = (Vec::new(), None);
        for line in lines {
            let (mut text, mut rest) = (String::new(), &*line.text);
            if opener.is_none() && rest.starts_with('\'') {
                kept.extend(
                    rest[1..]
                        .trim_start()
                        .starts_with("statechart:")
                        .then(|| line.clone()),
                );
                continue;
            }
            while !rest.is_empty() {
                let mark = if opener.is_some() { "'/" } else { "/'" };
                let (before, after) = rest.split_once(mark).unwrap_or((rest, ""));
                let is_marked = before.len() < rest.len();
                // One that follows other text must end on its line, or it is only text.
                if opener.is_none()
                    && !(text.is_empty() && before.is_empty())
                    && !after.contains("'/")
                {
                    text += rest;
                    break;
                }
                text += if opener.is_some() { "" } else { before };
                opener = if is_marked {
                    opener.xor(Some(line.span))
                } else {
                    opener
                };
                rest = after;
            }
            kept.push(Line {
                text: text.trim().to_owned(),
                span: line.span,
            });
        }
        if let Some(opener) = opener {
            self.findings.error(unclosed(opener, "'/"));
        }
        kept
    }

    fn left_out(&mut self, what: &str, span: Span) {
        let message = format!("{what} of PlantUML's preprocessor is not run, and is left out");
        self.findings.warn(
            span,
            message,
            "if it draws states or arrows, use the output of `plantuml -preproc`",
        );
    }

    fn directive(&mut self, word: &str, rest: &str, span: Span, depth: usize) {
        match word {
            "include" | "include_once" | "include_many" | "includesub" | "includeurl" => {
                let target = self.substituted(rest);
                match self.included(word, target.trim_matches('"'), span, depth) {
                    Ok(lines) => self.run(&lines, depth + 1),
                    Err(fault) => self.findings.error(*fault),
                }
            }
            "define" => match split_name(rest) {
                (name, parameters) if parameters.starts_with('(') => {
                    _ = self.procedures.insert(name.to_owned())
                }
                (name, value) => {
                    let value = self.substituted(value.trim());
                    self.values.insert(name.to_owned(), value);
                }
            },
            "undef" => _ = self.values.remove(rest),
            name if rest.starts_with('=')
                || rest.starts_with("?=") && !self.values.contains_key(name) =>
            {
                let value = self.substituted(
                    rest.trim_start_matches(['?', '=', ' '])
                        .trim_matches(['"', '\'']),
                );
                self.values.insert(name.to_owned(), value);
            }
            // The rest, such as `!theme` and `!pragma`, say how it looks.
            _ => {}
        }
    }

    fn substituted(&mut self, text: &str) -> String {
        let mut out = String::new();
        for piece in text.split_inclusive(|it| !is_name_letter(it)) {
            let (name, rest) = split_name(piece);
            let value = self
                .values
                .get(name)
                .filter(|_| !name.is_empty() && self.includes.bytes <= limits::FILE_BYTES);
            self.includes.bytes += value.map_or(0, String::len);
            out += value.map_or(name, String::as_str);
            out += rest;
        }
        out
    }

    fn branch(&mut self, word: &str, condition: &str, span: Span) {
        let was_taken = !word.starts_with("if") && self.branches.pop().is_some_and(|it| it.1);
        let is_open = !was_taken && self.branches.last().is_none_or(|it| it.0);
        let holds = match word {
            "endif" => return,
            "ifdef" | "ifndef" => self.values.contains_key(condition) == (word == "ifdef"),
            "else" => true,
            _ => is_open && self.holds(condition, span),
        };
        self.branches.push((is_open && holds, was_taken || holds));
    }

    /// Only a value by itself, or two that are compared for equality, can be worked out.
    fn holds(&mut self, condition: &str, span: Span) -> bool {
        let text = self.substituted(condition);
        let sides: Vec<_> = text
            .split(['=', '!'])
            .map(|it| it.trim_matches([' ', '(', ')', '"']))
            .collect();
        match sides[..] {
            ["%true" | "1"] => true,
            ["%false" | "0"] => false,
            [left, "", right] if !text.contains(['%', '&', '|', '+', '$']) => {
                (left == right) == text.contains("==")
            }
            _ => {
                let help =
                    "if the choice matters to the machine, use the output of `plantuml -preproc`";
                self.findings.warn(
                    span,
                    "this condition is not worked out, and is taken to hold",
                    help,
                );
                true
            }
        }
    }

    fn included(
        &mut self,
        word: &str,
        target: &str,
        span: Span,
        depth: usize,
    ) -> Result<Vec<Line>, Box<Finding>> {
        let error =
            |message: String, help: &str| Box::new(Finding::invalid(span, message).help(help));
        if word == "includeurl"
            || target.contains("://")
            || target.starts_with(['<', '\\'])
            || target.starts_with("//")
        {
            let help =
                "if it has states or arrows, save it beside the drawing and include that file";
            self.findings
                .warn(span, "only files are included, so this is left out", help);
            return Ok(Vec::new());
        } else if depth >= limits::INCLUDE_DEPTH {
            let message = format!(
                "includes are nested more than {} deep",
                limits::INCLUDE_DEPTH
            );
            return Err(error(message, "no file may include itself"));
        }
        let (name, part) = target.rsplit_once('!').unwrap_or((target, ""));
        let including = &self.syntax.sources[span.file].path;
        let path = including.parent().unwrap_or(including).join(name);
        let unreadable = |cause: String| {
            error(
                format!("cannot read `{}`: {cause}", path.display()),
                "the path is relative to the file that includes it",
            )
        };
        let canonical = path.canonicalize().ok().filter(|it| it.is_file());
        let Some(canonical) = canonical else {
            self.syntax.missing.push(path.clone());
            return Err(unreadable("there is no such file".to_owned()));
        };
        let file = match self.includes.files.get(&canonical) {
            Some(&file) => file,
            None => {
                let bytes =
                    statechart_source::read(&path).map_err(|it| unreadable(it.to_string()))?;
                let text =
                    statechart_source::decode(&bytes).map_err(|it| unreadable(it.message))?;
                *self
                    .includes
                    .files
                    .entry(canonical)
                    .or_insert(self.syntax.sources.add(&path, &text))
            }
        };
        if !self.seen.insert((file, part.to_owned())) && matches!(word, "include" | "include_once")
        {
            return Ok(Vec::new());
        }
        let text = &self.syntax.sources[file].text;
        let lines: Vec<_> = Line::all(text, file, 0)
            .take(limits::DRAWING_LINES + 1)
            .collect();
        self.includes.lines += lines.len();
        self.includes.bytes += text.len();
        let found = match word {
            "includesub" => subpart(lines, part),
            _ => {
                let mut blocks = blocks(Drawing {
                    is_mermaid: false,
                    name: None,
                    lines,
                    span,
                })
                .into_iter();
                let block = match part.parse() {
                    Ok(index) => blocks.nth(index),
                    Err(_) => blocks.find(|it| part.is_empty() || it.name.as_deref() == Some(part)),
                };
                block.map(|it| it.lines)
            }
        };
        found.ok_or_else(|| {
            error(
                format!("`{name}` has no part `{part}`"),
                "correct what follows the `!`",
            )
        })
    }
}

/// The lines between each `!startsub NAME` and its `!endsub`.
fn subpart(mut lines: Vec<Line>, name: &str) -> Option<Vec<Line>> {
    let mut is_inside = false;
    lines.retain(|line| {
        is_inside |= line
            .text
            .strip_prefix("!startsub")
            .is_some_and(|it| it.trim() == name);
        is_inside &= line.text != "!endsub";
        is_inside
    });
    (!lines.is_empty()).then_some(lines)
}

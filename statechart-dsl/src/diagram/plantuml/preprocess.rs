//! Takes PlantUML as it is written, and gives its lines without comments and `!` directives.

use crate::diagram::statement::{Drawing, Line, too_many_lines, unclosed};
use crate::translation::Findings;
use crate::translation::conditions::{self, Condition};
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
    let rest = header.trim_start_matches(|letter: char| letter == '@' || letter.is_alphabetic());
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

/// The names of procedures, and of variables whose values are not worked out.
pub struct Unexpanded(HashSet<String>);

impl Unexpanded {
    pub fn warn_of_any_in(&self, line: &Line, findings: &mut Findings) {
        let mut is_builtin = false;
        for piece in line.text.split_inclusive(|letter| !is_name_letter(letter)) {
            let (name, rest) = split_name(piece);
            let is_call = rest == "("
                && (name.starts_with('$') || is_builtin && !matches!(name, "" | "n" | "newline"));
            if is_call || !name.is_empty() && self.0.contains(name) {
                let sign = if is_builtin { "%" } else { "" };
                return findings.warn(
                    line.span,
                    format!("`{sign}{name}` is not expanded, and is read as plain text"),
                    "use the output of `plantuml -preproc`",
                );
            }
            is_builtin = rest == "%";
        }
    }
}

struct Branch {
    is_taken: bool,
    /// Whether this one or an earlier one of its `!if` holds.
    is_settled: bool,
    span: Span,
}

struct Preprocessor<'a> {
    includes: &'a mut Includes,
    syntax: &'a mut Syntax,
    findings: &'a mut Findings,
    /// Each part of a file that has been included, which `!include` does once.
    seen: HashSet<(FileId, String)>,
    values: HashMap<String, String>,
    unexpanded: HashSet<String>,
    /// One for each `!if` around here.
    branches: Vec<Branch>,
    out: Vec<Line>,
}

pub fn lines(
    drawing: &Drawing,
    includes: &mut Includes,
    syntax: &mut Syntax,
    findings: &mut Findings,
) -> (Vec<Line>, Unexpanded) {
    let is = |line: Option<&Line>, start| line.is_some_and(|line| line.text.starts_with(start));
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
        unexpanded: HashSet::new(),
        branches: Vec::new(),
        out: Vec::new(),
    };
    preprocessor.run(&drawing.lines, 0);
    if let (Some(branch), 0) = (preprocessor.branches.last(), preprocessor.findings.errors) {
        preprocessor.findings.error(unclosed(branch.span, "!endif"));
    }
    (preprocessor.out, Unexpanded(preprocessor.unexpanded))
}

fn is_name_letter(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '$')
}

fn split_name(text: &str) -> (&str, &str) {
    text.split_at(
        text.find(|letter| !is_name_letter(letter))
            .unwrap_or(text.len()),
    )
}

fn without_modifiers(directive: &str) -> &str {
    ["unquoted ", "final ", "global ", "local "]
        .iter()
        .fold(directive.trim_start(), |text, word| {
            text.trim_start_matches(word)
        })
}

/// The text of a value that is one string, number or name.
fn plain_value(value: &str) -> Option<&str> {
    let is_word = |word: &&str| {
        word.chars()
            .all(|letter| is_name_letter(letter) || "#.".contains(letter))
    };
    let in_quotes = |quote: char| {
        let inside = value.strip_prefix(quote)?.strip_suffix(quote)?;
        (!inside.contains(quote)).then_some(inside)
    };
    in_quotes('"')
        .or(in_quotes('\''))
        .or(Some(value).filter(is_word))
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
                .map(|rest| split_name(without_modifiers(rest)));
            let counts = self.branches.last().is_none_or(|branch| branch.is_taken);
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
                        self.unexpanded.insert(split_name(rest).0.to_owned());
                    }
                    let closer = format!("!end{}", word.trim_end_matches("each"));
                    if !rest.contains("!return")
                        && !lines.any(|line| line.text.replace(' ', "").starts_with(&closer))
                    {
                        self.findings.error(unclosed(line.span, &closer));
                    }
                }
                Some((word, rest)) => self.directive(word, rest, line.span, depth),
                None if self.unexpanded.contains(split_name(&line.text).0) => {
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
                    _ = self.unexpanded.insert(name.to_owned())
                }
                (name, value) => {
                    let value = self.substituted(value.trim());
                    self.values.insert(name.to_owned(), value);
                }
            },
            "undef" => _ = self.values.remove(rest),
            name if rest.starts_with("?=") && self.values.contains_key(name) => {}
            name if rest.starts_with('=') || rest.starts_with("?=") => {
                let value = rest.trim_start_matches(['?', '=', ' ']);
                let is_truth = matches!(value.trim_end_matches("()"), "%true" | "%false");
                match plain_value(value).or(is_truth.then_some(value)) {
                    Some(value) => {
                        let value = self.substituted(value);
                        self.values.insert(name.to_owned(), value);
                    }
                    None => {
                        self.values.remove(name);
                        self.unexpanded.insert(name.to_owned());
                    }
                }
            }
            "theme" | "pragma" | "option" | "startsub" | "endsub" | "log" | "dump_memory"
            | "assert" => {}
            _ => self.left_out("this directive", span),
        }
    }

    fn substituted(&mut self, text: &str) -> String {
        let mut out = String::new();
        for piece in text.split_inclusive(|letter| !is_name_letter(letter)) {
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
        let mut is_settled = false;
        if !word.starts_with("if") {
            let Some(earlier) = self.branches.pop() else {
                let finding = Finding::invalid(span, format!("this `!{word}` follows no `!if`"));
                return self.findings.error(finding.help("remove it"));
            };
            is_settled = earlier.is_settled;
        }
        if word == "endif" {
            return;
        }
        let is_open = !is_settled && self.branches.last().is_none_or(|outer| outer.is_taken);
        let is_taken = is_open && self.holds(word, condition, span);
        self.branches.push(Branch {
            is_taken,
            is_settled: is_settled || is_taken,
            span,
        });
    }

    fn holds(&mut self, word: &str, condition: &str, span: Span) -> bool {
        let logic = conditions::parse(condition, &|_| true);
        let value = match word {
            "else" => condition.is_empty().then_some(true),
            "ifdef" | "ifndef" => {
                let is_defined = evaluate(&logic, &mut |name| self.is_defined(name));
                is_defined.map(|is_defined| is_defined == (word == "ifdef"))
            }
            _ => evaluate(&logic, &mut |test| self.passes(test)),
        };
        value.unwrap_or_else(|| {
            self.findings.warn(
                span,
                "this condition is not worked out, and is taken to hold",
                "if the choice matters to the machine, use the output of `plantuml -preproc`",
            );
            true
        })
    }

    fn is_defined(&self, name: &str) -> Option<bool> {
        let is_name = !name.is_empty() && name.chars().all(is_name_letter);
        is_name.then(|| self.values.contains_key(name) || self.unexpanded.contains(name))
    }

    /// Only a value by itself, or two that are compared for equality, can be worked out.
    fn passes(&mut self, test: &str) -> Option<bool> {
        let mut value = |side: &str| {
            let text = self.substituted(plain_value(side.trim())?);
            (!text.contains('$')).then_some(text)
        };
        match test.split_once("==").or(test.split_once("!=")) {
            Some((left, right)) => Some((value(left)? == value(right)?) == test.contains("==")),
            None => match self.substituted(test).trim_end_matches("()") {
                "%true" | "1" => Some(true),
                "%false" | "0" => Some(false),
                _ => None,
            },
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
        let canonical = path.canonicalize().ok().filter(|path| path.is_file());
        let Some(canonical) = canonical else {
            self.syntax.missing.push(path.clone());
            return Err(unreadable("there is no such file".to_owned()));
        };
        let file = match self.includes.files.get(&canonical) {
            Some(&file) => file,
            None => {
                let bytes = statechart_source::read(&path)
                    .map_err(|error| unreadable(error.to_string()))?;
                let text =
                    statechart_source::decode(&bytes).map_err(|error| unreadable(error.message))?;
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
                    Err(_) => {
                        blocks.find(|block| part.is_empty() || block.name.as_deref() == Some(part))
                    }
                };
                block.map(|block| block.lines)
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

/// `None` if any part is unknown.
fn evaluate(logic: &Condition<'_>, test: &mut dyn FnMut(&str) -> Option<bool>) -> Option<bool> {
    match logic {
        Condition::In(_) => None,
        Condition::Script(text) => test(text),
        Condition::Not(inner) => evaluate(inner, test).map(|value| !value),
        Condition::Joined(operator, parts) => {
            let values = parts.iter().map(|part| evaluate(part, test));
            let values: Vec<bool> = values.collect::<Option<_>>()?;
            Some(match *operator {
                "||" => values.contains(&true),
                _ => !values.contains(&false),
            })
        }
    }
}

/// The lines between each `!startsub NAME` and its `!endsub`.
fn subpart(mut lines: Vec<Line>, name: &str) -> Option<Vec<Line>> {
    let mut is_inside = false;
    lines.retain(|line| {
        is_inside |= line
            .text
            .strip_prefix("!startsub")
            .is_some_and(|rest| rest.trim() == name);
        is_inside &= line.text != "!endsub";
        is_inside
    });
    (!lines.is_empty()).then_some(lines)
}

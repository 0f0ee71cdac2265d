//! Takes a condition, and gives as much of its logic as a guard can say.
//!
//! A guard written in Rust cannot ask which states are active, so every `In()` that can be is
//! taken out of the script around it.

use super::names::plain_call;

/// Deeper logic stays one script.
const MAX_DEPTH: usize = 32;

pub enum Condition<'a> {
    In(&'a str),
    Script(&'a str),
    Not(Box<Condition<'a>>),
    /// Joined by `&&` or by `||`.
    Joined(&'static str, Vec<Condition<'a>>),
}

/// Logic around scripts alone is taken apart only if each of them `is_plain`.
pub fn parse<'a>(text: &'a str, is_plain: &dyn Fn(&str) -> bool) -> Condition<'a> {
    nested(text, 0, is_plain)
}

fn nested<'a>(text: &'a str, depth: usize, is_plain: &dyn Fn(&str) -> bool) -> Condition<'a> {
    let text = text.trim();
    let logic = (depth < MAX_DEPTH)
        .then(|| logic(text, &|part| nested(part, depth + 1, is_plain)))
        .flatten();
    let is_worthwhile = |logic: &Condition<'_>| {
        !logic.all_leaves(&|leaf| matches!(leaf, Condition::Script(_)))
            || logic
                .all_leaves(&|leaf| matches!(leaf, Condition::Script(script) if is_plain(script)))
    };
    logic
        .filter(is_worthwhile)
        .unwrap_or(Condition::Script(text))
}

fn logic<'a>(text: &'a str, nested: &dyn Fn(&'a str) -> Condition<'a>) -> Option<Condition<'a>> {
    let outer = outer_offsets(text)?;
    if outer
        .iter()
        .any(|&at| text[at..].starts_with(['?', ',', ';']))
    {
        return None;
    }
    // Data models other than ECMAScript spell these as words.
    for (operator, word) in [("||", " or "), ("&&", " and ")] {
        let mut parts = Vec::new();
        let mut start = 0;
        for &at in &outer {
            let found = [operator, word]
                .into_iter()
                .find(|spelling| text[at..].starts_with(spelling));
            if let Some(spelling) = found.filter(|_| at >= start) {
                parts.push(nested(&text[start..at]));
                start = at + spelling.len();
            }
        }
        if !parts.is_empty() {
            parts.push(nested(&text[start..]));
            return Some(Condition::Joined(operator, parts));
        }
    }
    // In `!a == b`, the `!` is not the outermost operator.
    let bare: String = outer
        .iter()
        .filter_map(|&at| text[at..].chars().next())
        .filter(|letter| !letter.is_whitespace())
        .collect();
    let operand = bare.trim_start_matches('!');
    let operand = operand.strip_suffix('(').unwrap_or(operand);
    let words = text
        .split('(')
        .next()
        .unwrap_or("")
        .split(|letter: char| letter == '!' || letter.is_whitespace());
    let is_one_word = words
        .filter(|&word| !word.is_empty() && word != "not")
        .count()
        <= 1;
    if !is_one_word || !operand.is_empty() && !super::names::is_identifier(operand) {
        return None;
    }
    let after_not = text
        .strip_prefix("not")
        .filter(|rest| rest.starts_with([' ', '(']));
    if let Some(negated) = text.strip_prefix('!').or(after_not) {
        return Some(Condition::Not(Box::new(nested(negated))));
    }
    let inside = text.split_once('(')?.1.strip_suffix(')')?.trim();
    match operand {
        "" => Some(nested(inside)),
        "In" => quoted(inside).or(plain_call(inside)).map(Condition::In),
        "in" => Some(Condition::In(inside)),
        _ => None,
    }
}

/// The offsets of what is outside all brackets and quotes, with those that open them.
pub fn outer_offsets(text: &str) -> Option<Vec<usize>> {
    let mut offsets = Vec::new();
    let (mut depth, mut quote) = (0_usize, None);
    let mut letters = text.char_indices();
    while let Some((at, letter)) = letters.next() {
        if depth == 0 && quote.is_none() {
            offsets.push(at);
        }
        match (quote, letter) {
            (Some(_), '\\') => drop(letters.next()),
            (Some(open), _) => quote = quote.filter(|_| letter != open),
            (None, '"' | '\'' | '`') => quote = Some(letter),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth = depth.checked_sub(1)?,
            _ => {}
        }
    }
    (depth == 0 && quote.is_none()).then_some(offsets)
}

/// What is between the quotes of a plain string literal.
pub fn quoted(script: &str) -> Option<&str> {
    let inside = ['\'', '"']
        .into_iter()
        .find_map(|quote| script.strip_prefix(quote)?.strip_suffix(quote))?;
    (!inside.contains(['\'', '"', '\\'])).then_some(inside)
}

impl Condition<'_> {
    fn all_leaves(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        match self {
            Self::Not(inner) => inner.all_leaves(test),
            Self::Joined(_, parts) => parts.iter().all(|part| part.all_leaves(test)),
            leaf => test(leaf),
        }
    }
}

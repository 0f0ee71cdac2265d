//! Takes Rust without braces, and gives its patterns, whose names hide the chart's.

use statechart_syntax::{Run, TokenKind, Tokens};

pub struct Shadow {
    pub pattern: Run,
    /// Where the pattern's names can be used.
    pub reach: Run,
}

/// Those of each `match`, `matches!`, `let` and `for`, at any depth.
pub fn shadows(tokens: &Tokens, run: Run) -> Vec<Shadow> {
    let mut found = Vec::new();
    for at in tokens.trees(run) {
        let rest = Run::new(at + 1, run.end);
        match tokens.text(at) {
            "match" => {
                let body = first(tokens, rest, "{").map(|open| tokens.tree(open).inside());
                found.extend(body.into_iter().flat_map(|body| arms(tokens, body)));
            }
            "matches" | "assert_matches"
                if tokens.nth(rest, 0) == "!"
                    && rest.len() > 1
                    && tokens[at + 2].kind == TokenKind::Open =>
            {
                let inside = tokens.tree(at + 2).inside();
                let comma = tokens.find(inside, ",", true);
                found.extend(
                    comma.map(|comma| arm(tokens, Run::new(comma + 1, inside.end), inside.end)),
                );
            }
            "let" => found.extend(binding(
                tokens,
                rest,
                "=",
                matches!(tokens.text(at - 1), "if" | "while" | "&"),
            )),
            "for" => found.extend(binding(tokens, rest, "in", true)),
            _ if tokens[at].kind == TokenKind::Open => {
                found.extend(shadows(tokens, tokens.tree(at).inside()))
            }
            _ => {}
        }
    }
    found
}

fn first(tokens: &Tokens, run: Run, text: &str) -> Option<usize> {
    tokens.trees(run).find(|&at| tokens.text(at) == text)
}

fn arms(tokens: &Tokens, mut body: Run) -> Vec<Shadow> {
    let mut found = Vec::new();
    while let Some(arrow) = tokens.trees(body).find(|&at| tokens.is_pair(at, "=>")) {
        let value = Run::new(arrow + 2, body.end);
        let end = match tokens.nth(value, 0) {
            "{" => tokens.tree(value.start).end,
            _ => tokens.find(value, ",", true).unwrap_or(body.end),
        };
        found.push(arm(tokens, Run::new(body.start, arrow), end));
        body = Run::new(end, body.end);
    }
    found
}

/// `head` is a pattern, perhaps with a guard.
fn arm(tokens: &Tokens, head: Run, end: usize) -> Shadow {
    let guard = first(tokens, head, "if").unwrap_or(head.end);
    Shadow {
        pattern: Run::new(head.start, guard),
        reach: Run::new(guard, end),
    }
}

/// `rest` follows the keyword, and `mark` ends the pattern. The names reach over the body if there is one,
/// and otherwise over the statements that follow.
fn binding(tokens: &Tokens, rest: Run, mark: &str, has_body: bool) -> Option<Shadow> {
    let mark = (tokens.trees(rest))
        .find(|&at| tokens.text(at) == mark && !tokens.is_pair(at - 1, ".="))?;
    let value = Run::new(mark + 1, rest.end);
    let reach = if has_body {
        let body = tokens.tree(first(tokens, value, "{")?);
        let chained =
            (tokens.trees(Run::new(value.start, body.start))).find(|&at| tokens.is_pair(at, "&&"));
        Run::new(chained.unwrap_or(body.start), body.end)
    } else {
        Run::new(first(tokens, value, ";")?, rest.end)
    };
    Some(Shadow {
        pattern: Run::new(rest.start, mark),
        reach,
    })
}

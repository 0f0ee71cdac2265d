//! Splits formatted Rust into the lines that a comment can follow.

use statechart_syntax::block_comment_len;
use unicode_ident::is_xid_continue;

/// A line break inside a literal or a comment does not end one.
pub struct Line<'a> {
    pub code: &'a str,
    /// Those outside literals and comments.
    pub words: Vec<&'a str>,
}

pub fn lines(mut text: &str) -> impl Iterator<Item = Line<'_>> {
    std::iter::from_fn(move || {
        let (mut rest, mut words) = (text, Vec::new());
        while !rest.is_empty() && !rest.starts_with('\n') {
            let (token, after) = rest.split_at(token_len(rest).unwrap_or(rest.len()));
            if token.starts_with(is_xid_continue) && token.ends_with(is_xid_continue) {
                words.push(token);
            }
            rest = after;
        }
        let line = (!text.is_empty()).then(|| Line {
            code: &text[..text.len() - rest.len()],
            words,
        });
        text = rest.strip_prefix('\n').unwrap_or(rest);
        line
    })
}

/// Of the word, literal, comment or other character that `text` begins with. `None` if it has no end.
fn token_len(text: &str) -> Option<usize> {
    let (word, after) = text.split_at(text.find(|letter| !is_xid_continue(letter))?);
    let unhashed = after.trim_start_matches('#');
    let hashes = &after[..after.len() - unhashed.len()];
    let is_character = |rest: &str| rest.starts_with('\\') || rest.chars().nth(1) == Some('\'');
    match word {
        "r" | "br" | "cr" if unhashed.starts_with('"') => {
            let inside = unhashed[1..].find(&format!("\"{hashes}"))?;
            Some(word.len() + 2 * hashes.len() + inside + 2)
        }
        "r" if hashes == "#" => Some(2 + unhashed.find(|letter| !is_xid_continue(letter))?),
        "" | "b" | "c" if after.starts_with('"') => Some(word.len() + quoted_len(after)?),
        "" | "b" if after.strip_prefix('\'').is_some_and(is_character) => {
            Some(word.len() + quoted_len(after)?)
        }
        "" if after.starts_with("//") => after.find('\n'),
        "" if after.starts_with("/*") => block_comment_len(after),
        "" => after.chars().next().map(char::len_utf8),
        _ => Some(word.len()),
    }
}

fn quoted_len(text: &str) -> Option<usize> {
    let mut bytes = text.bytes().enumerate();
    let (_, quote) = bytes.next()?;
    loop {
        match bytes.next()? {
            (at, byte) if byte == quote => return Some(at + 1),
            (_, b'\\') => _ = bytes.next(),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn literals_and_comments_have_no_words_and_end_no_line() {
        let text =
            "f(\"a\\\"\nb\", '\"', b'\\'');\n/// c \"\n\ng::<'d>(r#\"e\"\n\"#, r#fn /* h\n*/);\n";
        let words: Vec<_> = super::lines(text)
            .map(|line| line.words.join(" "))
            .collect();
        assert_eq!(words, ["f", "", "", "g d r#fn"]);
    }
}

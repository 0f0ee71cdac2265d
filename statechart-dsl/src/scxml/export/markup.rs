//! Writes indented XML, in which the user's text stays text.

use super::writer::Writer;

/// An attribute with an empty value is left out.
type Attributes<'a> = &'a [(&'a str, &'a str)];

impl Writer<'_> {
    pub(super) fn line(&mut self, line: &str) {
        self.text.push_str(&"  ".repeat(self.depth));
        self.text.push_str(line);
        self.text.push('\n');
    }

    pub(super) fn element(
        &mut self,
        name: &'static str,
        attributes: Attributes<'_>,
        content: impl FnOnce(&mut Self),
    ) {
        let attributes = attributes.iter().filter(|(_, value)| !value.is_empty());
        let attributes: String = attributes
            .map(|(name, value)| format!(" {name}=\"{}\"", escape(value)))
            .collect();
        self.line(&format!("<{name}{attributes}>"));
        let start = self.text.len();
        self.depth += 1;
        content(self);
        self.depth -= 1;
        if self.text.len() == start {
            self.text.replace_range(start - ">\n".len().., "/>\n");
        } else {
            self.line(&format!("</{name}>"));
        }
    }

    pub(super) fn comment(&mut self, docs: &[String]) {
        for line in docs
            .iter()
            .flat_map(|doc| doc.lines())
            .filter(|line| !line.trim().is_empty())
        {
            let line = line
                .trim()
                .replace(is_forbidden, "\u{fffd}")
                .replace("--", "- -")
                .replace("--", "- -");
            self.line(&format!("<!-- {line} -->"));
        }
    }
}

/// Whether XML has no way to hold the character.
fn is_forbidden(letter: char) -> bool {
    letter < ' ' && !matches!(letter, '\t' | '\n' | '\r')
        || matches!(letter, '\u{fffe}' | '\u{ffff}')
}

pub(super) fn escape(text: &str) -> String {
    let escapes = [
        ('&', "&amp;"),
        ('<', "&lt;"),
        ('>', "&gt;"),
        ('"', "&quot;"),
        ('\t', "&#9;"),
        ('\n', "&#10;"),
        ('\r', "&#13;"),
    ];
    escapes.into_iter().fold(
        text.replace(is_forbidden, "\u{fffd}"),
        |text, (letter, escape)| text.replace(letter, escape),
    )
}

//! The pieces of a line of JSON.

use core::fmt::{self, Display, Formatter, Write};

/// A string.
pub struct Quoted<T>(pub T);

impl<T: Display> Display for Quoted<T> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.write_char('"')?;
        write!(Escaping(out), "{}", self.0)?;
        out.write_char('"')
    }
}

struct Escaping<'a, 'b>(&'a mut Formatter<'b>);

impl Write for Escaping<'_, '_> {
    fn write_str(&mut self, mut text: &str) -> fmt::Result {
        let is_special = |byte| matches!(byte, ..b' ' | b'"' | b'\\');
        while let Some(at) = text.bytes().position(is_special) {
            self.0.write_str(&text[..at])?;
            match text.as_bytes()[at] {
                control @ ..b' ' => write!(self.0, "\\u{control:04x}")?,
                mark => write!(self.0, "\\{}", char::from(mark))?,
            }
            text = &text[at + 1..];
        }
        self.0.write_str(text)
    }
}

/// `,"key":[a,b]`, or nothing if there are no items.
pub fn list(
    out: &mut Formatter<'_>,
    key: &str,
    mut items: impl Iterator<Item = impl Display>,
) -> fmt::Result {
    let Some(first) = items.next() else {
        return Ok(());
    };
    write!(out, ",\"{key}\":[{first}")?;
    items.try_for_each(|item| write!(out, ",{item}"))?;
    out.write_char(']')
}

/// Whatever a closure writes.
pub struct Written<F: Fn(&mut Formatter<'_>) -> fmt::Result>(pub F);

impl<F: Fn(&mut Formatter<'_>) -> fmt::Result> Display for Written<F> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        self.0(out)
    }
}

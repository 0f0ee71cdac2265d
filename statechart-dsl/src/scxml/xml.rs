//! Takes a file's bytes as editors save them, and gives an XML tree that is safe to walk.

use roxmltree::{Document, Error, ParsingOptions};
use statechart_source::finding::Finding;
use statechart_source::limits;
use statechart_source::{FileId, Span, Undecodable};

/// By the byte order mark, else by the XML declaration, else as UTF-8.
pub fn decode(bytes: &[u8]) -> Result<String, Undecodable> {
    let encoding = match bytes {
        _ if bytes.len() > limits::FILE_BYTES
            || encoding_rs::Encoding::for_bom(bytes).is_some() =>
        {
            None
        }
        [b'<', 0, ..] => Some(encoding_rs::UTF_16LE),
        [0, b'<', ..] => Some(encoding_rs::UTF_16BE),
        // A declaration that could be read as ASCII is wrong if it says UTF-16.
        _ => declared_encoding(bytes)
            .and_then(|label| encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()))
            .filter(|encoding| encoding.output_encoding() == *encoding),
    };
    let decoded = encoding
        .and_then(|encoding| encoding.decode_without_bom_handling_and_without_replacement(bytes));
    match decoded {
        Some(text) => Ok(text.into_owned()),
        None => statechart_source::decode(bytes).map_err(|fault| match declared_encoding(bytes) {
            _ if fault.before.is_empty() => fault,
            Some(label) if encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()).is_none() => Undecodable {
                message: format!("the encoding \"{}\" cannot be read", label.escape_debug()),
                help: "save the file as UTF-8, and declare that",
                ..fault
            },
            _ => Undecodable { help: "save it as UTF-8, or declare its encoding: `<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?>`", ..fault },
        }),
    }
}

fn declared_encoding(bytes: &[u8]) -> Option<String> {
    let text = String::from_utf8_lossy(bytes);
    let (_, after) = text[declaration(&text)?].split_once("encoding")?;
    Some(after.split(['"', '\'']).nth(1)?.to_owned())
}

/// Where `<?xml … ?>` is, if only comments and space come before it.
fn declaration(text: &str) -> Option<std::ops::Range<usize>> {
    let mut rest = text.trim_start();
    while let Some(comment) = rest.strip_prefix("<!--") {
        rest = comment.split_once("-->")?.1.trim_start();
    }
    rest.strip_prefix("<?xml")?
        .starts_with(char::is_whitespace)
        .then_some(())?;
    let start = text.len() - rest.len();
    Some(start..start + rest.find("?>")? + 2)
}

/// The text with its declaration blanked, since XML allows nothing before one. Offsets stay.
pub fn without_declaration(text: &str) -> String {
    let mut text = text.to_owned();
    if let Some(range) = declaration(&text) {
        let blank = |byte| if byte == b'\n' { '\n' } else { ' ' };
        let blanks: String = text[range.clone()].bytes().map(blank).collect();
        text.replace_range(range, &blanks);
    }
    text
}

pub fn parse(text: &str) -> Result<Document<'_>, Box<Finding>> {
    let error = |at: usize, message: String, help: &str| {
        let end = at + text[at..].chars().next().map_or(0, char::len_utf8);
        Box::new(Finding::invalid(Span::new(FileId(0), at..end), message).help(help))
    };
    if text.trim().is_empty() {
        return Err(error(
            0,
            "the file is empty".to_owned(),
            "an SCXML file holds an `<scxml>` element",
        ));
    }
    let unclosed = scan(text).map_err(|(at, message)| error(at, message, "simplify the file"))?;
    let options = ParsingOptions {
        allow_dtd: true,
        nodes_limit: limits::TOKENS as u32,
        entity_resolver: None,
    };
    Document::parse_with_options(text, options).map_err(|fault| {
        let position = fault.pos();
        let line: usize = text
            .split_inclusive('\n')
            .take(position.row as usize - 1)
            .map(str::len)
            .sum();
        let column = text[line..].char_indices().nth(position.col as usize - 1);
        let at = column.map_or(text.len(), |(at, _)| line + at);
        let cause = fault.to_string().replace(&format!(" at {position}"), "");
        let (at, help) = match fault {
            Error::UnclosedRootNode | Error::UnexpectedEndOfStream => (
                unclosed.unwrap_or(at),
                "this is never closed; is the file cut short?",
            ),
            Error::UnknownEntityReference(..) => (
                at,
                "declare it in this file: outside entities are never read",
            ),
            Error::MalformedEntityReference(_) => (at, "write `&amp;` for `&`"),
            Error::InvalidAttributeValue(_) | Error::InvalidChar(_, b'<', _) => {
                (at, "close the quotes; inside them, write `&lt;` for `<`")
            }
            Error::UnknownNamespace(..) => (at, "declare the prefix with `xmlns:…` on `<scxml>`"),
            Error::UnexpectedCloseTag(..) => {
                (at, "an element ends with its own closing tag, or with `/>`")
            }
            _ => (at, "SCXML must be well-formed XML"),
        };
        error(at, format!("this is not XML: {cause}"), help)
    })
}

/// Refuses what would cost the parser its stack, or time out of proportion: deep nesting, very
/// many attributes, and entities that multiply. Gives the last element that is never closed.
fn scan(text: &str) -> Result<Option<usize>, (usize, String)> {
    let mut open = Vec::new();
    // An upper bound on what one reference expands to.
    let (mut entity_len, mut entities_nest) = (0, false);
    let mut at = 0;
    while let Some(found) = text[at..].find('<') {
        let start = at + found;
        let rest = &text[start..];
        let up_to = |end: &str| rest.find(end).map_or(rest.len(), |at| at + end.len());
        let (tag, attributes) = match rest.as_bytes() {
            _ if rest.starts_with("<!--") => {
                (4 + rest[4..].find("-->").unwrap_or(rest.len() - 4), 0)
            }
            _ if rest.starts_with("<![CDATA[") => (up_to("]]>"), 0),
            [_, b'?', ..] => (up_to("?>"), 0),
            _ => tag_len(rest),
        };
        let tag = &rest[..tag];
        at = start + tag.len();
        if tag.starts_with("<!ENTITY") {
            entity_len = entity_len.max(tag.len());
            entities_nest |= tag.contains('&');
        } else if tag.starts_with("</") {
            open.pop();
        } else if !tag.starts_with("<!") && !tag.starts_with("<?") && !tag.ends_with("/>") {
            open.push(start);
        }
        let in_entity = if tag.starts_with("<!ENTITY") {
            tag.matches('<').count()
        } else {
            0
        };
        if open.len().max(in_entity) > limits::XML_DEPTH {
            return Err((
                start,
                format!("elements are nested more than {} deep", limits::XML_DEPTH),
            ));
        }
        if attributes > limits::XML_ATTRIBUTES {
            return Err((
                start,
                format!(
                    "this element has more than {} attributes",
                    limits::XML_ATTRIBUTES
                ),
            ));
        }
    }
    let is_built_in = |after: &str| {
        ["#", "lt;", "gt;", "amp;", "quot;", "apos;"]
            .iter()
            .any(|name| after.starts_with(name))
    };
    let references = text
        .split('&')
        .skip(1)
        .filter(|after| !is_built_in(after))
        .count();
    // The parser follows at most 255 references inside one.
    if references.saturating_mul(entity_len * if entities_nest { 256 } else { 1 })
        > limits::FILE_BYTES
    {
        let message = format!(
            "entities may expand to more than {} MiB",
            limits::FILE_BYTES >> 20
        );
        return Err((text.find("<!ENTITY").unwrap_or(0), message));
    }
    Ok(open.pop())
}

/// The length of the tag that `text` begins with, and how many quoted values it has.
pub fn tag_len(text: &str) -> (usize, usize) {
    let (mut quote, mut values) = (None, 0);
    for (at, byte) in text.bytes().enumerate() {
        match (quote, byte) {
            (None, b'>' | b'[') => return (at + 1, values),
            (None, b'"' | b'\'') => (quote, values) = (Some(byte), values + 1),
            _ if quote == Some(byte) => quote = None,
            _ => {}
        }
    }
    (text.len(), values)
}

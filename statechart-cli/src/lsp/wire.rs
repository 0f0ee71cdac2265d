//! Takes the bytes that editors really send, and gives JSON that the protocol's types accept.
//!
//! lsp-server's own reader ends the session at the first message that it cannot parse.

use super::Event;
use lsp_server::{ErrorCode, Message};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::io::{self, BufRead, Read, Write};
use std::sync::mpsc::Sender;

pub fn listen(input: &mut impl BufRead, events: &Sender<Event>) {
    let end = loop {
        let event = match read_body(input) {
            Ok(Some(body)) => match serde_json::from_str(&without_lone_surrogates(&body)) {
                Ok(message) => Event::Read(message),
                Err(fault) => Event::Garbled(fault.to_string()),
            },
            end => break end.map(drop),
        };
        let _ = events.send(event);
    };
    let _ = events.send(Event::Closed(end));
}

fn read_body(input: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut length = None;
    let mut headers = input.lines();
    loop {
        let Some(header) = headers.next().transpose()? else {
            return Ok(None);
        };
        match header.split_once(':') {
            Some((name, value)) if name.eq_ignore_ascii_case("content-length") => {
                length = value.trim().parse().ok();
            }
            Some(_) => {}
            None => break,
        }
    }
    let length = length.ok_or_else(|| io::Error::other("a message has no `Content-Length`"))?;
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body)?;
    Ok(Some(String::from_utf8_lossy(&body).into_owned()))
}

/// An editor's text may hold half of a UTF-16 pair, and a Rust string may not. U+FFFD is as long.
fn without_lone_surrogates(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut mended, mut rest) = (String::with_capacity(json.len()), json);
    while let Some(at) = rest.find('\\') {
        mended += &rest[..at];
        rest = &rest[at..];
        let length = match (unit(rest), rest.get(6..).and_then(unit)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => 12,
            (Some(0xd800..=0xdfff), _) => {
                mended += "\\ufffd";
                rest = &rest[6..];
                0
            }
            _ => 1 + usize::from(rest.starts_with(r"\\")),
        };
        mended += &rest[..length];
        rest = &rest[length..];
    }
    mended + rest
}

/// Writes messages, with each URI spelt as the editor spelt it.
#[derive(Default)]
pub struct Wire {
    /// By their escaped forms, those that left something unescaped.
    spellings: HashMap<String, String>,
}

impl Wire {
    /// Editors differ in what they escape: Helix leaves `[` and `|` as they are.
    pub fn escape_uris(&mut self, message: &mut Value) {
        const FORBIDDEN: &AsciiSet = &CONTROLS
            .add(b' ')
            .add(b'"')
            .add(b'<')
            .add(b'>')
            .add(b'[')
            .add(b'\\')
            .add(b']')
            .add(b'^')
            .add(b'`')
            .add(b'{')
            .add(b'|')
            .add(b'}');
        respell(message, &mut |uri| {
            let is_escape = |at| {
                uri.get(at + 1..at + 3).is_some_and(|digits: &str| {
                    digits.bytes().all(|digit| digit.is_ascii_hexdigit())
                })
            };
            let escape = |(at, letter): (usize, char)| match letter {
                '%' if !is_escape(at) => "%25".to_owned(),
                _ => utf8_percent_encode(&letter.to_string(), FORBIDDEN).to_string(),
            };
            let escaped: String = uri.char_indices().map(escape).collect();
            (escaped != uri).then(|| {
                self.spellings.insert(escaped.clone(), uri.to_owned());
                escaped
            })
        });
    }

    pub fn send(&self, message: impl Into<Message>) -> io::Result<()> {
        let mut message = json!(message.into());
        respell(&mut message, &mut |uri| self.spellings.get(uri).cloned());
        write(message)
    }

    /// With no `id` for a message whose own cannot be read.
    pub fn refuse(&self, id: Option<Value>, code: ErrorCode, reason: &str) -> io::Result<()> {
        write(json!({ "id": id, "error": { "code": code as i32, "message": reason } }))
    }
}

fn write(mut message: Value) -> io::Result<()> {
    message["jsonrpc"] = "2.0".into();
    let (text, mut stdout) = (message.to_string(), io::stdout().lock());
    write!(stdout, "Content-Length: {}\r\n\r\n{text}", text.len())?;
    stdout.flush()
}

fn respell(value: &mut Value, other: &mut impl FnMut(&str) -> Option<String>) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| respell(item, other)),
        Value::Object(fields) => {
            for (key, field) in fields {
                match (&**key, field) {
                    ("uri" | "rootUri", Value::String(uri)) => {
                        *uri = other(uri).unwrap_or(std::mem::take(uri));
                    }
                    ("changes", Value::Object(by_uri)) => {
                        let edits = std::mem::take(by_uri).into_iter();
                        by_uri.extend(
                            edits.map(|(uri, changes)| (other(&uri).unwrap_or(uri), changes)),
                        );
                    }
                    (_, field) => respell(field, other),
                }
            }
        }
        _ => {}
    }
}

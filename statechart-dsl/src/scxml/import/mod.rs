//! Takes an SCXML file, and gives the same machine in the chart language.

mod cancels;
mod delays;
mod elements;
mod events;
mod functions;
mod outline;
mod timeouts;
mod write;

use super::xml;
use crate::translation::{Findings, Translation};
use statechart_source::finding::Code;
use statechart_syntax::Syntax;
use std::path::Path;

/// The syntax's spans point into the XML, and its one translation is the `.sc` text.
pub fn read(path: &Path, bytes: &[u8]) -> Syntax {
    let mut syntax = Syntax::default();
    syntax.matches_event_prefixes = true;
    let file = match xml::decode(bytes) {
        Ok(text) => syntax.sources.add(path, &text),
        Err(fault) => {
            syntax.refuse(path, fault);
            return syntax;
        }
    };
    let text = xml::without_declaration(&syntax.sources[file].text);
    let mut findings = Findings::new(Code::ScxmlImport);
    let translation = match xml::parse(&text) {
        Ok(document) => outline::Outline::new(document.root_element(), &mut findings)
            .and_then(|outline| write::machine(&outline, path, &mut findings)),
        Err(fault) => {
            findings.list.push(*fault);
            None
        }
    };
    syntax.findings = findings.list;
    if let Some(Translation { text, origins }) = translation {
        syntax.add_translation(text, &origins);
    }
    syntax
}

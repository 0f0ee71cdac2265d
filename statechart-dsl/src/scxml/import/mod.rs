//! Takes an SCXML file, and gives the same machine in the chart language.

mod cancels;
mod events;
mod functions;
mod outline;
mod timeouts;
mod write;

use super::xml;
use crate::translation::{Findings, Translation, conditions, names};
use roxmltree::Node;
use statechart_source::finding::Code;
use statechart_source::{FileId, Span};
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

/// An element's opening tag.
fn tag_span(node: Node<'_, '_>) -> Span {
    let start = node.range().start;
    Span::new(
        FileId(0),
        start..start + xml::tag_len(&node.document().input_text()[start..]).0,
    )
}

/// An attribute, or the opening tag if there is none.
fn attribute_span(node: Node<'_, '_>, name: &str) -> Span {
    let attribute = node
        .attributes()
        .find(|attribute| attribute.name() == name && attribute.namespace().is_none());
    let range = attribute.map(|attribute| attribute.range());
    let range = range.filter(|range| node.document().input_text().get(range.clone()).is_some());
    range.map_or_else(|| tag_span(node), |range| Span::new(FileId(0), range))
}

/// An attribute without a prefix, trimmed. Editors write an empty one for none.
fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    let attribute = node
        .attributes()
        .find(|attribute| attribute.name() == name && attribute.namespace().is_none())?;
    Some(attribute.value().trim()).filter(|value| !value.is_empty())
}

/// One of the attributes that export adds.
fn own_attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.attribute((super::OWN_NAMESPACE, name))
}

/// The name of one of SCXML's elements; nothing for any other node.
fn tag<'a>(node: Node<'a, '_>) -> &'a str {
    let namespace = node
        .tag_name()
        .namespace()
        .filter(|namespace| !namespace.is_empty());
    let is_scxml = namespace.is_none_or(|namespace| {
        namespace == super::NAMESPACE
            || Some(namespace) == node.document().root_element().tag_name().namespace()
    });
    if is_scxml { node.tag_name().name() } else { "" }
}

fn children<'a, 'x>(node: Node<'a, 'x>, name: &'static str) -> impl Iterator<Item = Node<'a, 'x>> {
    node.children().filter(move |&child| tag(child) == name)
}

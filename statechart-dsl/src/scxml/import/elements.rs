//! Reads SCXML's elements and attributes, and gives their places in the file.

use crate::scxml::vocabulary::{NAMESPACE, OWN_NAMESPACE};
use crate::scxml::xml;
use roxmltree::Node;
use statechart_source::{FileId, Span};

pub const WILDCARD: &str = "*";

/// An element's opening tag.
pub fn tag_span(node: Node<'_, '_>) -> Span {
    let start = node.range().start;
    Span::new(
        FileId(0),
        start..start + xml::tag_len(&node.document().input_text()[start..]).0,
    )
}

/// An attribute, or the opening tag if there is none.
pub fn attribute_span(node: Node<'_, '_>, name: &str) -> Span {
    let attribute = node
        .attributes()
        .find(|attribute| attribute.name() == name && attribute.namespace().is_none());
    let range = attribute.map(|attribute| attribute.range());
    let range = range.filter(|range| node.document().input_text().get(range.clone()).is_some());
    range.map_or_else(|| tag_span(node), |range| Span::new(FileId(0), range))
}

/// An attribute without a prefix, trimmed. Editors write an empty one for none.
pub fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    let attribute = node
        .attributes()
        .find(|attribute| attribute.name() == name && attribute.namespace().is_none())?;
    Some(attribute.value().trim()).filter(|value| !value.is_empty())
}

/// One of the attributes that export adds.
pub fn own_attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.attribute((OWN_NAMESPACE, name))
}

/// The name of one of SCXML's elements; nothing for any other node.
pub fn tag<'a>(node: Node<'a, '_>) -> &'a str {
    let namespace = node
        .tag_name()
        .namespace()
        .filter(|namespace| !namespace.is_empty());
    let is_scxml = namespace.is_none_or(|namespace| {
        namespace == NAMESPACE
            || Some(namespace) == node.document().root_element().tag_name().namespace()
    });
    if is_scxml { node.tag_name().name() } else { "" }
}

pub fn children<'a, 'x>(
    node: Node<'a, 'x>,
    name: &'static str,
) -> impl Iterator<Item = Node<'a, 'x>> {
    node.children().filter(move |&child| tag(child) == name)
}

/// Without any final `.*` or `.`, which change nothing.
pub fn descriptors<'a>(transition: Node<'a, '_>) -> impl Iterator<Item = &'a str> {
    attribute(transition, "event")
        .unwrap_or("")
        .split_whitespace()
        .map(|descriptor| {
            let stem = descriptor
                .strip_suffix(".*")
                .unwrap_or(descriptor)
                .trim_end_matches('.');
            if stem.is_empty() { WILDCARD } else { stem }
        })
}

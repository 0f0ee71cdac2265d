//! Exported SCXML keeps to the rules of the W3C's schema, and to those of the standard's text that a
//! schema cannot say. They are restated here, since no package that CI can install has the schema.

use roxmltree::{Document, Node};
use statechart_dsl::__private::{chart, scxml};
use statechart_tests::mutation::seeds;
use statechart_tests::random::{self, Features};
use std::collections::BTreeMap;
use std::process::Command;

const NAMESPACE: &str = "http://www.w3.org/2005/07/scxml";

/// The attributes and the children that an element may have, of those that export has a use for.
fn allowed(element: &str) -> (&'static str, &'static str) {
    const ACTIONS: &str = "raise send cancel script assign";
    match element {
        "scxml" => (
            "version name datamodel initial",
            "state parallel final datamodel",
        ),
        "datamodel" => ("", "data"),
        "data" => ("id expr", ""),
        "assign" => ("location expr", ""),
        "state" => (
            "id",
            "onentry onexit transition initial state parallel final history",
        ),
        "parallel" => ("id", "onentry onexit transition state parallel history"),
        "final" => ("id", "onentry onexit"),
        "history" => ("id type", "transition"),
        "initial" => ("", "transition"),
        "transition" => ("event cond target type", ACTIONS),
        "onentry" | "onexit" => ("", ACTIONS),
        "raise" => ("event", ""),
        "send" => ("id event delay delayexpr", ""),
        "cancel" => ("sendid", ""),
        _ => ("", ""),
    }
}

/// `xsd:ID`, for the letters that these charts use.
fn is_id(text: &str) -> bool {
    text.starts_with(|letter: char| letter.is_alphabetic() || letter == '_')
        && text
            .chars()
            .all(|letter| letter.is_alphanumeric() || "_-.".contains(letter))
}

fn is_event(text: &str) -> bool {
    text.split('.').all(|part| {
        !part.is_empty()
            && part
                .chars()
                .all(|letter| letter.is_alphanumeric() || "_-:".contains(letter))
    })
}

fn has_its_type(element: &str, attribute: &str, value: &str) -> bool {
    match (element, attribute) {
        (_, "id") => is_id(value),
        ("scxml", "name") => is_id(&format!("_{value}")),
        ("history", "type") => matches!(value, "shallow" | "deep"),
        ("transition", "type") => matches!(value, "internal" | "external"),
        ("transition", "event") => value == "*" || value.split(' ').all(is_event),
        (_, "event") => is_event(value),
        _ => true,
    }
}

/// Targets are states, in different regions if there are several. Those of a default lie inside
/// its state, and those of a shallow history's are children.
fn has_legal_targets(node: Node<'_, '_>, ids: &BTreeMap<&str, Node<'_, '_>>) -> bool {
    let list = node.attribute("target").or(node.attribute("initial"));
    let targets: Vec<_> = list
        .into_iter()
        .flat_map(|list| list.split(' '))
        .map(|id| ids[id])
        .collect();
    let owner = node.parent().unwrap();
    let is_in_place = |target: &Node<'_, '_>| match owner.tag_name().name() {
        "history" if owner.attribute("type") != Some("deep") => target.parent() == owner.parent(),
        "history" | "initial" => target
            .ancestors()
            .skip(1)
            .any(|ancestor| Some(ancestor) == owner.parent()),
        _ => matches!(
            target.tag_name().name(),
            "state" | "parallel" | "final" | "history"
        ),
    };
    let are_apart = |pair: &[Node<'_, '_>]| {
        let common = pair[0]
            .ancestors()
            .find(|&ancestor| pair[1].ancestors().any(|other| other == ancestor));
        common.is_some_and(|common| common.has_tag_name("parallel") && !pair.contains(&common))
    };
    targets.iter().all(is_in_place) && targets.windows(2).all(are_apart)
}

fn conforms(node: Node<'_, '_>, ids: &BTreeMap<&str, Node<'_, '_>>) -> bool {
    let name = node.tag_name().name();
    let (attributes, elements) = allowed(name);
    let is_among = |list: &str, word| list.split(' ').any(|own| own == word);
    let children: Vec<_> = node.children().filter(Node::is_element).collect();
    let is_default = |node: &Node<'_, '_>| {
        node.has_attribute("target") && !node.has_attribute("event") && !node.has_attribute("cond")
    };
    let is_time = |text: &str| {
        let number = text.strip_suffix("ms").or(text.strip_suffix('s'));
        number.is_some_and(|number| {
            number
                .split('.')
                .all(|digits| digits.parse::<u64>().is_ok())
        })
    };
    let keeps_its_own_rule = match name {
        "scxml" => node.attribute("version") == Some("1.0"),
        "history" | "initial" => matches!(&children[..], [only] if is_default(only)),
        "transition" => ["event", "cond", "target"]
            .iter()
            .any(|&name| node.has_attribute(name)),
        "state" => ["initial", "datamodel"].iter().all(|&once| {
            children
                .iter()
                .filter(|child| child.has_tag_name(once))
                .count()
                <= 1
        }),
        "data" => node.has_attribute("id"),
        "raise" => node.has_attribute("event"),
        "cancel" => node.has_attribute("sendid"),
        "assign" => node.has_attribute("location"),
        "send" => node.attribute("delay").is_some_and(is_time) != node.has_attribute("delayexpr"),
        _ => true,
    };
    let mut named = ["target", "initial", "sendid"]
        .into_iter()
        .filter_map(|name| node.attribute(name))
        .flat_map(|list| list.split(' '));
    keeps_its_own_rule
        && node.tag_name().namespace() == Some(NAMESPACE)
        && named.all(|id| ids.contains_key(id))
        && node.attribute("id").is_none_or(|id| ids[id] == node)
        && has_legal_targets(node, ids)
        && (node.attributes()).all(|attribute| {
            attribute.namespace().is_some()
                || has_its_type(name, attribute.name(), attribute.value())
        })
        && (node.attributes()).all(|attribute| {
            attribute.namespace().is_some() || is_among(attributes, attribute.name())
        })
        && (children.iter()).all(|child| is_among(elements, child.tag_name().name()))
}

fn assert_conforms(xml: &str) {
    let document = Document::parse(xml).unwrap();
    let elements = || document.descendants().filter(Node::is_element);
    let ids = elements()
        .filter_map(|element| Some((element.attribute("id")?, element)))
        .collect();
    for element in elements() {
        assert!(conforms(element, &ids), "{element:?} in {xml}");
    }
}

#[test]
fn a_shallow_history_reaches_a_grandchild_through_a_deep_one() {
    for default in ["history H => Two do note;", "history H; initial Two;"] {
        let text = format!(
            "machine M {{ state Off {{ on Go => H; }}
            state On {{ {default} state Inner {{ state One; state Two; }} on Stop => Off; }} }}"
        );
        let original = chart::from_text(&text).0.remove(0);
        let (again, xml) = crate::round_trip::exported_and_imported(&original).unwrap();
        assert_conforms(&xml);
        crate::round_trip::assert_alike(&original, &again, ["Go", "Stop", "Go"].into_iter(), &xml);
    }
}

#[test]
fn scripts_are_ecmascript_whatever_the_charts_names() {
    let text = "machine M { var new: 0..=3; state A { var this: bool;
        after default() if r#typeof && !this do delete, class(), new = r#try().min(3), new += 1, function; } }";
    let (charts, findings) = chart::from_text(text);
    assert_eq!(findings, []);
    let xml = scxml::export(&charts[0]).0;
    let document = Document::parse(&xml).unwrap();
    let mut program = "'use strict';".to_owned();
    for node in document.descendants() {
        let expressions = ["cond", "expr", "delayexpr"].map(|name| node.attribute(name));
        let script = node.text().filter(|_| node.has_tag_name("script"));
        program.extend(
            expressions
                .into_iter()
                .chain([script])
                .flatten()
                .map(|expression| format!("() => ({expression});")),
        );
        program.extend(
            node.attribute("location")
                .map(|location| format!("{{ let {location}; }}")),
        );
    }
    assert!(
        program.contains("(delete_())") && program.contains("let new_;"),
        "{program}"
    );
    match Command::new("node").args(["-e", &program]).output() {
        Ok(output) => assert!(output.status.success(), "{output:?}"),
        Err(_) => statechart_tests::skip("`node` is not installed"),
    }
}

#[test]
fn exported_charts_have_only_what_scxml_allows() {
    let mut checked = 0;
    for seed in seeds(100) {
        let features = Features {
            stacks: false,
            defer: false,
            errors: false,
            payloads: false,
            ..Features::some(seed)
        };
        let (xml, losses) =
            scxml::export(&chart::from_text(&random::chart(seed, 12, features)).0[0]);
        if losses.iter().any(|loss| loss.is_error()) {
            continue;
        }
        assert_conforms(&xml);
        checked += 1;
    }
    assert!(checked > 50, "only {checked} charts could be exported");
}

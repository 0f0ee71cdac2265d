//! Takes the XML tree, and gives its states in document order, each with a Rust name.

use super::elements::{attribute, attribute_span, children, own_attribute, tag, tag_span};
use crate::translation::Findings;
use crate::translation::names::{Names, is_identifier};
use roxmltree::Node;
use statechart_source::finding::Finding;
use statechart_source::limits;
use statechart_source::suggest;
use std::collections::HashMap;

const STATE_TAGS: &[&str] = &["state", "parallel", "final", "history"];
const OTHER_TAGS: &[&str] = &[
    "transition",
    "onentry",
    "onexit",
    "initial",
    "invoke",
    "datamodel",
    "donedata",
    "script",
];

pub struct Outline<'a, 'x> {
    pub scxml: Node<'a, 'x>,
    /// The machine's own body comes first.
    pub states: Vec<State<'a, 'x>>,
    by_id: HashMap<&'a str, usize>,
}

pub struct State<'a, 'x> {
    pub node: Node<'a, 'x>,
    pub name: String,
    pub parent: Option<usize>,
    /// With histories.
    pub children: Vec<usize>,
    /// The last state of its subtree.
    pub last: usize,
}

impl<'a, 'x> Outline<'a, 'x> {
    pub fn new(scxml: Node<'a, 'x>, findings: &mut Findings) -> Option<Self> {
        if tag(scxml) != "scxml" {
            let message = format!("expected `<scxml>`, found `<{}>`", scxml.tag_name().name());
            findings.error(
                Finding::invalid(tag_span(scxml), message).help("this is XML, but not SCXML"),
            );
            return None;
        }
        if let Some(excess) = scxml
            .descendants()
            .filter(|node| STATE_TAGS.contains(&node.tag_name().name()))
            .nth(limits::STATES)
        {
            findings.error(limits::too_many_states(tag_span(excess)));
            return None;
        }
        let mut outline = Self {
            scxml,
            states: Vec::new(),
            by_id: HashMap::new(),
        };
        let wrapper =
            children(scxml, "state").find(|&state| own_attribute(state, "role") == Some("machine"));
        let is_alone = |wrapper| parts(scxml).all(|part| part == wrapper || tag(part).is_empty());
        outline.add(
            wrapper
                .filter(|&wrapper| is_alone(wrapper))
                .unwrap_or(scxml),
            None,
            findings,
        );
        outline.name_states();
        Some(outline)
    }

    fn add(&mut self, node: Node<'a, 'x>, parent: Option<usize>, findings: &mut Findings) -> usize {
        let index = self.states.len();
        self.states.push(State {
            node,
            name: String::new(),
            parent,
            children: Vec::new(),
            last: index,
        });
        if let Some(id) = attribute(node, "id").filter(|_| parent.is_some()) {
            let first = *self.by_id.entry(id).or_insert(index);
            if first != index {
                let finding = Finding::invalid(
                    attribute_span(node, "id"),
                    format!("two states have the id `{id}`"),
                );
                findings.error(
                    finding
                        .label(attribute_span(self.states[first].node, "id"), "the first")
                        .help("rename one of them"),
                );
            }
        }
        check_attributes(node, &["id", "initial", "type"], findings);
        for child in parts(node) {
            match tag(child) {
                name if STATE_TAGS.contains(&name) && tag(node) != "history" => {
                    let child = self.add(child, Some(index), findings);
                    self.states[index].children.push(child);
                }
                "transition" => {
                    check_attributes(child, &["event", "cond", "target", "type"], findings)
                }
                name if name.is_empty() || OTHER_TAGS.contains(&name) && tag(node) != "history" => {
                }
                name => {
                    let known = STATE_TAGS
                        .iter()
                        .chain(OTHER_TAGS)
                        .copied()
                        .filter(|&known| known != name);
                    let help = suggest::did_you_mean(name, known)
                        .unwrap_or_else(|| "move it, or remove it".to_owned());
                    findings.warn(
                        tag_span(child),
                        format!(
                            "`<{name}>` means nothing in `<{}>`, and is left out",
                            tag(node)
                        ),
                        help,
                    );
                }
            }
        }
        self.states[index].last = self.states.len() - 1;
        index
    }

    /// Ids that are Rust names choose first, so that they stay as they are.
    fn name_states(&mut self) {
        let mut names = Names::of_states();
        let mut order: Vec<_> = (1..self.states.len()).collect();
        order.sort_by_key(|&state| self.id(state).map_or(2, |id| u8::from(!is_identifier(id))));
        for state in order {
            let unnamed = format!("unnamed_{}", tag(self.states[state].node));
            self.states[state].name = names.claim(self.id(state).unwrap_or(&unnamed));
        }
    }

    pub fn id(&self, state: usize) -> Option<&'a str> {
        attribute(self.states[state].node, "id")
    }

    /// What the state's `name()` should give, if the file says.
    pub fn label(&self, state: usize) -> Option<&'a str> {
        let id = self.id(state).filter(|id| self.find(id) == Some(state));
        own_attribute(self.states[state].node, "name").or(id)
    }

    pub fn tag(&self, state: usize) -> &'a str {
        tag(self.states[state].node)
    }

    pub fn find(&self, id: &str) -> Option<usize> {
        self.by_id.get(id).copied()
    }

    /// Reports an id that no state has, at the attribute `name` of `node`.
    pub fn require(
        &self,
        id: &str,
        node: Node<'_, '_>,
        name: &str,
        findings: &mut Findings,
    ) -> Option<usize> {
        let state = self.find(id);
        if state.is_none() && !findings.is_full() {
            let known = (1..self.states.len())
                .filter_map(|state| self.id(state))
                .take(suggest::effort(findings.errors));
            let finding = Finding::invalid(
                attribute_span(node, name),
                format!("no state has the id `{id}`"),
            );
            findings.error(
                finding
                    .help("add the state, or correct the id")
                    .help_if(suggest::did_you_mean(id, known)),
            );
        }
        state
    }

    pub fn lineage(&self, state: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(state), |&state| self.states[state].parent)
    }

    /// Whether `inner` is `outer` or lies inside it.
    pub fn holds(&self, outer: usize, inner: usize) -> bool {
        (outer..=self.states[outer].last).contains(&inner)
    }

    /// Whether both can be active at once. `first` comes before `second`.
    pub fn are_concurrent(&self, first: usize, second: usize) -> bool {
        let common = self.lineage(first).find(|&outer| self.holds(outer, second));
        common.is_some_and(|common| common == first || self.tag(common) == "parallel")
    }

    pub fn can_be_done(&self, state: usize) -> bool {
        let mut parts = self.states[state]
            .children
            .iter()
            .copied()
            .filter(|&child| self.tag(child) != "history")
            .peekable();
        match self.tag(state) {
            "parallel" => parts.peek().is_some() && parts.all(|region| self.can_be_done(region)),
            _ => state != 0 && parts.any(|child| self.tag(child) == "final"),
        }
    }

    pub fn transitions(&self, state: usize) -> impl Iterator<Item = Node<'a, 'x>> + use<'a, 'x> {
        let is_history = self.tag(state) == "history";
        parts(self.states[state].node).filter(move |&part| tag(part) == "transition" && !is_history)
    }

    /// Whether every target of the transition lies strictly inside its source.
    pub fn stays_inside(&self, source: usize, transition: Node<'_, '_>) -> bool {
        let mut targets = attribute(transition, "target")
            .unwrap_or("")
            .split_whitespace();
        targets.all(|id| {
            self.find(id)
                .is_some_and(|target| target != source && self.holds(source, target))
        })
    }

    /// Whether taking the transition exits its source.
    pub fn exits(&self, source: usize, transition: Node<'_, '_>) -> bool {
        let is_internal =
            attribute(transition, "type") == Some("internal") && self.tag(source) != "parallel";
        attribute(transition, "target").is_some()
            && source != 0
            && !(is_internal && self.stays_inside(source, transition))
    }
}

/// The elements in `node`, less those that export added to end the machine.
pub fn parts<'a, 'x>(node: Node<'a, 'x>) -> impl Iterator<Item = Node<'a, 'x>> {
    node.children()
        .filter(|&child| child.is_element() && own_attribute(child, "role") != Some("end"))
}

/// Editors add attributes of their own, so only one that looks like SCXML's is worth a warning.
fn check_attributes(node: Node<'_, '_>, known: &[&str], findings: &mut Findings) {
    for name in node
        .attributes()
        .filter(|attribute| attribute.namespace().is_none())
        .map(|attribute| attribute.name())
    {
        let help = match name {
            _ if known.contains(&name) => continue,
            "final" => Some("write `<final>`".to_owned()),
            "src" => Some("put the other file's states here".to_owned()),
            "next" => Some("write `target`".to_owned()),
            _ => suggest::did_you_mean(name, known.iter().copied().filter(|known| known.len() > 2)),
        };
        if let Some(help) = help {
            findings.warn(
                attribute_span(node, name),
                format!(
                    "`{name}` is not an attribute of `<{}>`, and is left out",
                    tag(node)
                ),
                help,
            );
        }
    }
    let kinds = if tag(node) == "history" {
        ["shallow", "deep"]
    } else {
        ["external", "internal"]
    };
    if let Some(kind) = attribute(node, "type")
        .filter(|kind| matches!(tag(node), "history" | "transition") && !kinds.contains(kind))
    {
        let finding = Finding::invalid(
            attribute_span(node, "type"),
            format!("`{kind}` is not a type of `<{}>`", tag(node)),
        );
        findings.error(finding.help(format!("write `{}` or `{}`", kinds[0], kinds[1])));
    }
}

//! Takes the outline of an SCXML file, and gives the text of a `.sc` file.

mod transitions;

use super::elements::{attribute, attribute_span, children, own_attribute, tag, tag_span};
use super::events::{Events, raised};
use super::functions;
use super::outline::{Outline, parts};
use super::timeouts::Timeouts;
use crate::translation::functions::{Functions, Purpose, docs};
use crate::translation::names::{Names, label_attribute};
use crate::translation::{Findings, Translation};
use roxmltree::Node;
use statechart_chart::naming;
use statechart_source::finding::Finding;
use statechart_source::limits;
use statechart_source::{FileId, Span};
use std::path::Path;

struct Writer<'w, 'a, 'x> {
    outline: &'w Outline<'a, 'x>,
    timeouts: Timeouts<'a, 'x>,
    events: Events<'a>,
    functions: Functions,
    findings: &'w mut Findings,
    clock: Option<u32>,
    out: Translation,
}

pub fn machine(
    outline: &Outline<'_, '_>,
    path: &Path,
    findings: &mut Findings,
) -> Option<Translation> {
    let (scxml, origin) = (outline.scxml, tag_span(outline.scxml));
    let setting = |name| own_attribute(scxml, name)?.parse::<u32>().ok();
    let timeouts = Timeouts::find(outline, findings);
    let events = Events::collect(outline, &timeouts);
    let mut writer = Writer {
        outline,
        timeouts,
        events,
        functions: Functions::new(),
        findings,
        clock: setting("clock"),
        out: Translation::default(),
    };
    // The body comes first, since it tells which functions there are.
    writer.body(0);
    if writer.is_too_long() {
        let message = format!(
            "with its events listed outright, the chart is larger than {} MiB",
            MAX_TEXT >> 20
        );
        writer
            .findings
            .error(Finding::invalid(origin, message).help("split it into several machines"));
        return None;
    }
    let mut out = Translation::default();
    out.put(
        origin,
        &format!(
            "{}pub machine {} {{\n",
            writer.data_docs(0),
            machine_name(scxml, path)
        ),
    );
    out.put(
        origin,
        &writer
            .clock
            .map_or(String::new(), |rate| format!("clock {rate}hz;\n")),
    );
    out.put(
        origin,
        &setting("queue").map_or(String::new(), |size| format!("queue {size};\n")),
    );
    out.put(origin, "events { ");
    for (index, (variant, origin)) in writer.events.variants().enumerate() {
        out.put(
            origin,
            &format!("{}{variant}", if index == 0 { "" } else { ", " }),
        );
    }
    out.put(origin, " }\n\n");
    out.append(&writer.out);
    for (declaration, origin) in &writer.functions.declarations {
        out.put(*origin, &format!("\n{declaration}"));
    }
    out.put(whole_span(scxml), "}\n");
    Some(out)
}

const MAX_TEXT: usize = 2 * limits::FILE_BYTES;

fn machine_name(scxml: Node<'_, '_>, path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let name = Names::new("Machine_", &[]).claim(attribute(scxml, "name").unwrap_or(&stem));
    naming::upper_camel(name.trim_start_matches("r#"))
}

fn whole_span(node: Node<'_, '_>) -> Span {
    Span::new(FileId(0), node.range())
}

impl<'a, 'x> Writer<'_, 'a, 'x> {
    fn is_too_long(&self) -> bool {
        self.out.text.len() > MAX_TEXT
    }

    fn state(&mut self, state: usize) {
        let outline = self.outline;
        let (node, name) = (outline.states[state].node, &outline.states[state].name);
        let docs = self.data_docs(state);
        let label = outline
            .label(state)
            .map_or(String::new(), |label| label_attribute(name, label));
        let keyword = match (tag(node), attribute(node, "type")) {
            ("history", Some("deep")) => "deep history",
            ("state", _) if own_attribute(node, "role") == Some("choice") => "choice",
            (keyword, _) => keyword,
        };
        self.out
            .put(tag_span(node), &format!("{docs}{label}{keyword} "));
        self.out.put(attribute_span(node, "id"), name);
        if tag(node) == "history" {
            if let Some(default) = self.only_transition(node) {
                self.way_in(" => ", default);
            }
            return self.out.put(whole_span(node), ";\n");
        }
        let before = (self.out.text.len(), self.out.origins.len());
        self.out.put(tag_span(node), " {\n");
        self.body(state);
        if self.out.text.len() == before.0 + " {\n".len() {
            self.out.text.truncate(before.0);
            self.out.origins.truncate(before.1);
            self.out.put(whole_span(node), ";\n");
        } else {
            self.out.put(whole_span(node), "}\n");
        }
    }

    /// The user's Rust is the data model, so `<datamodel>` is kept only as documentation.
    fn data_docs(&mut self, state: usize) -> String {
        let models = children(self.outline.states[state].node, "datamodel");
        let sources = models.filter(|model| model.first_element_child().is_some()).map(|model| {
            let help = "keep this data in the type that implements the machine's actions; the doc comment has the original";
            self.findings.warn(tag_span(model), "this `<datamodel>` is left to implement", help);
            functions::source(model)
        });
        let sources: Vec<_> = sources.collect();
        if sources.is_empty() {
            String::new()
        } else {
            docs("Its data in SCXML:", &sources.join("\n"))
        }
    }

    fn body(&mut self, state: usize) {
        let node = self.outline.states[state].node;
        // Drafts of the standard said `initialstate`.
        if let Some(name) = ["initial", "initialstate"]
            .into_iter()
            .find(|name| attribute(node, name).is_some())
        {
            self.out.put(attribute_span(node, name), "initial ");
            let targets = self.targets(node, name);
            self.out
                .put(attribute_span(node, name), &format!("{targets};\n"));
        }
        let mut children = self.outline.states[state].children.iter();
        for part in parts(node) {
            match tag(part) {
                _ if self.is_too_long() => return,
                "state" | "parallel" | "final" | "history" => children
                    .next()
                    .into_iter()
                    .for_each(|&child| self.state(child)),
                "initial" => {
                    if let Some(transition) = self.only_transition(part) {
                        self.way_in("initial ", transition);
                        self.out.put(tag_span(transition), ";\n");
                    }
                }
                "onentry" => self.lifecycle("enter", part),
                "onexit" => self.lifecycle("exit", part),
                "transition" if !self.timeouts.absorbs(part) => self.transition(state, part),
                _ => {}
            }
        }
        // These come after all of `<onentry>`, wherever they are written.
        for part in
            parts(node).filter(|&part| matches!(tag(part), "script" | "invoke" | "donedata"))
        {
            let start = self.functions.element(Purpose::Action, part, self.findings);
            self.out
                .put(tag_span(part), &format!("enter do {start};\n"));
            if tag(part) == "invoke" {
                let stop = self.functions.element(Purpose::Stop, part, self.findings);
                self.out.put(tag_span(part), &format!("exit do {stop};\n"));
            }
        }
    }

    /// The transition of an `<initial>` or a `<history>`, if it has a target.
    fn only_transition(&mut self, node: Node<'a, 'x>) -> Option<Node<'a, 'x>> {
        let mut transitions = children(node, "transition");
        let first = transitions.next();
        let is_plain = |transition| {
            attribute(transition, "target").is_some()
                && attribute(transition, "event").is_none()
                && attribute(transition, "cond").is_none()
        };
        let Some(odd) = first
            .filter(|&first| !is_plain(first))
            .or(transitions.next())
        else {
            return first;
        };
        let message = format!(
            "`<{}>` takes one transition, with a `target` and no `event` or `cond`",
            tag(node)
        );
        self.findings.error(
            Finding::invalid(tag_span(odd), message)
                .help("to choose, go to a state with eventless transitions"),
        );
        None
    }

    fn way_in(&mut self, lead: &str, transition: Node<'a, 'x>) {
        let targets = self.targets(transition, "target");
        self.out.put(
            attribute_span(transition, "target"),
            &format!("{lead}{targets}"),
        );
        self.actions(transition);
    }

    fn targets(&mut self, node: Node<'_, '_>, name: &str) -> String {
        let ids = attribute(node, name).unwrap_or("").split_whitespace();
        let mut states: Vec<_> = ids
            .filter_map(|id| self.outline.require(id, node, name, self.findings))
            .collect();
        states.dedup();
        let names: Vec<_> = states
            .into_iter()
            .map(|state| &*self.outline.states[state].name)
            .collect();
        names.join(" & ")
    }

    fn lifecycle(&mut self, moment: &str, block: Node<'a, 'x>) {
        if self.content(block).next().is_some() {
            self.out.put(tag_span(block), moment);
            self.actions(block);
            self.out.put(tag_span(block), ";\n");
        }
    }

    fn content(&self, block: Node<'a, 'x>) -> impl Iterator<Item = Node<'a, 'x>> {
        let is_gone =
            |node| self.timeouts.absorbs(node) && self.timeouts.timer_actions(node).is_empty();
        parts(block).filter(move |&node| !functions::is_layout(node) && !is_gone(node))
    }

    fn actions(&mut self, block: Node<'a, 'x>) {
        for (index, node) in self
            .content(block)
            .collect::<Vec<_>>()
            .into_iter()
            .enumerate()
        {
            let mut actions = self.timeouts.timer_actions(node).to_vec();
            actions.extend(match raised(node) {
                _ if self.timeouts.absorbs(node) => None,
                Some(event) => Some(format!("raise {}", self.events.name(event))),
                None => Some(self.functions.element(Purpose::Action, node, self.findings)),
            });
            let action = actions.join(", ");
            self.out.put(
                tag_span(node),
                &format!("{}{action}", if index == 0 { " do " } else { ", " }),
            );
        }
    }
}

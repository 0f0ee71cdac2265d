//! Takes a sketch, and gives the text of a `.sc` file.

mod code;
mod events;
mod states;
mod transitions;

use super::label::{self, Rule};
use super::sketch::{ROOT, Sketch};
use super::statement::Kind;
use crate::translation::functions::{self, Functions};
use crate::translation::names::{label_attribute, raw};
use crate::translation::{Findings, Translation};
use events::Events;
use pest::iterators::Pair;
use states::States;
use std::collections::{BTreeSet, HashMap, HashSet};

struct Writer<'a> {
    sketch: &'a Sketch,
    /// By node.
    leaving: Vec<Vec<usize>>,
    states: States<'a>,
    events: Events<'a>,
    functions: Functions,
    /// Each var or stopwatch, and each timer that has a name, with its state.
    /// Each with its declaration.
    vars: HashMap<(usize, &'a str), Pair<'a, Rule>>,
    timers: HashSet<(usize, &'a str)>,
    hooks: BTreeSet<String>,
    /// If no arrow is taken on `do`, a state's `do` is its activity.
    is_do_an_event: bool,
    findings: &'a mut Findings,
    out: Translation,
}

pub fn machine(sketch: &Sketch, name: &str, findings: &mut Findings) -> Translation {
    let mut writer = Writer {
        sketch,
        leaving: sketch.leaving(),
        states: States::new(sketch, name),
        events: Events::new(sketch),
        functions: Functions::new(),
        vars: HashMap::new(),
        timers: sketch
            .arrows
            .iter()
            .filter_map(|arrow| Some((arrow.from, arrow.label.timer.as_deref()?)))
            .collect(),
        hooks: BTreeSet::new(),
        is_do_an_event: sketch
            .arrows
            .iter()
            .any(|arrow| arrow.label.trigger == "do" && (sketch.is_ours || !arrow.to.is_empty())),
        findings,
        out: Translation::default(),
    };
    for (state, node) in sketch.nodes.iter().enumerate() {
        let declarations = node
            .declarations
            .iter()
            .filter_map(|written| label::parse(Rule::declaration, &written.0)?.next());
        for declaration in declarations.filter(|declaration| declaration.as_rule() != Rule::defer) {
            if let Some(var) = label::part(&declaration, Rule::name) {
                writer.functions.names.claim(var);
                writer.vars.insert((state, var), declaration);
            }
        }
    }
    // The body comes first, since it tells which events and functions there are.
    writer.body(ROOT);

    let (mut out, root) = (Translation::default(), &sketch.nodes[ROOT]);
    out.put(
        root.span,
        &format!("{}pub machine {name} {{\n", docs(&root.docs)),
    );
    let hooks = writer
        .hooks
        .iter()
        .map(|hook| format!("hook {}()", raw(hook)));
    for setting in sketch.settings.iter().cloned().chain(hooks) {
        out.put(root.span, &format!("{setting};\n"));
    }
    out.put(root.span, "events { ");
    for (index, (variant, span)) in writer.events.variants.iter().enumerate() {
        out.put(
            *span,
            &format!("{}{variant}", if index == 0 { "" } else { ", " }),
        );
    }
    out.put(root.span, " }\n\n");
    out.append(&writer.out);
    for (declaration, span) in &writer.functions.declarations {
        out.put(*span, &format!("\n{declaration}"));
    }
    out.put(root.span, "}\n");
    out
}

/// Prose as a doc comment, in which rustdoc finds nothing to run.
fn docs(paragraphs: &[String]) -> String {
    let lines = paragraphs
        .iter()
        .filter(|paragraph| !paragraph.trim().is_empty())
        .map(|paragraph| {
            let lines = paragraph.trim().lines().map(|line| {
                label::one_line(line)
                    .replace("```", "\\`\\`\\`")
                    .replace("~~~", "\\~\\~\\~")
            });
            lines
                .map(|line| functions::doc_line(&line))
                .collect::<String>()
        });
    lines.collect::<Vec<_>>().join("///\n")
}

impl Writer<'_> {
    /// The first and the last token of an item stand for one line, since its span runs between them.
    fn state(&mut self, state: usize) {
        let node = &self.sketch.nodes[state];
        let keyword = match node.kind {
            Kind::Plain => "state",
            Kind::Parallel => "parallel",
            Kind::Stack => "stack",
            Kind::Final => "final",
            Kind::Choice => "choice",
            Kind::History { deep: true } => "deep history",
            Kind::History { deep: false } => "history",
            Kind::Start | Kind::Bar | Kind::Gone => return,
        };
        let (name, spelling) = self.states.names(state);
        let (spelling, lost) = match spelling {
            Ok(spelling) => (
                spelling.map(|spelling| label_attribute(name, spelling)),
                None,
            ),
            Err(title) => (None, Some(title.to_owned())),
        };
        let docs = docs(
            &lost
                .into_iter()
                .chain(node.docs.iter().cloned())
                .collect::<Vec<_>>(),
        );
        let overlay = if node.is_overlay { "overlay " } else { "" };
        self.out.put(
            node.span,
            &format!(
                "{docs}{}{overlay}{keyword} {name}",
                spelling.unwrap_or_default()
            ),
        );
        if matches!(node.kind, Kind::History { .. }) {
            let mut arrows = self.leaving[state]
                .iter()
                .map(|&arrow| &self.sketch.arrows[arrow]);
            if let Some(default) = arrows.find(|arrow| !arrow.to.is_empty()) {
                let ending = self.ending(default);
                self.out.put(default.span, &ending);
            }
            return self.out.put(node.span, ";\n");
        }
        let outer = std::mem::take(&mut self.out);
        self.body(state);
        let body = std::mem::replace(&mut self.out, outer);
        if body.text.is_empty() {
            return self.out.put(node.span, ";\n");
        }
        self.out.put(node.span, " {\n");
        self.out.append(&body);
        self.out.put(node.span, "}\n");
    }

    fn body(&mut self, state: usize) {
        let (sketch, node) = (self.sketch, &self.sketch.nodes[state]);
        for (declaration, span) in &node.declarations {
            let text = match label::parse(Rule::declaration, declaration)
                .and_then(|mut pairs| pairs.next())
            {
                Some(defer) if defer.as_rule() == Rule::defer => {
                    let events = defer.into_inner().map(|event| {
                        self.events
                            .named(event.as_str().trim_start_matches("r#"), *span)
                    });
                    format!("defer {}", events.collect::<Vec<_>>().join(" | "))
                }
                _ => declaration.clone(),
            };
            self.out.put(*span, &format!("{text};\n"));
        }
        let mut children = node.children.iter().copied();
        let first = children.clone().find(|&child| {
            sketch.nodes[child].kind.can_hold_states()
                || matches!(sketch.nodes[child].kind, Kind::Final | Kind::Choice)
        });
        if let Some(start) = children.find(|&child| sketch.nodes[child].kind == Kind::Start) {
            let arrow = &sketch.arrows[self.leaving[start][0]];
            if node.kind == Kind::Parallel
                || !arrow.to.iter().eq(&first)
                || !arrow.label.actions.is_empty()
            {
                let (targets, actions) = (self.targets(arrow), self.actions(arrow));
                self.out
                    .put(arrow.span, &format!("initial {targets}{actions};\n"));
            }
        }
        match node.kind {
            Kind::Choice => self.branches(state),
            _ => self.transitions(state),
        }
        node.children.iter().for_each(|&child| self.state(child));
    }
}

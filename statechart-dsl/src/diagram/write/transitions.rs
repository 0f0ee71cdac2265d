//! Writes a state's arrows and lines as transitions and actions, and a choice's as its branches.

use super::{Writer, docs};
use crate::diagram::doubt::Doubt;
use crate::diagram::label::{self, Trigger};
use crate::diagram::sketch::Arrow;
use crate::diagram::statement::Kind;
use crate::translation::functions::Purpose;
use crate::translation::names::{raw, summary};

impl<'a> Writer<'a> {
    /// Those with numbers come first, and `else` last.
    fn arrows(&self, state: usize) -> Vec<&'a Arrow> {
        let mut arrows: Vec<_> = self.leaving[state]
            .iter()
            .map(|&arrow| &self.sketch.arrows[arrow])
            .collect();
        arrows.sort_by_key(|arrow| (arrow.label.is_else(), arrow.label.order.unwrap_or(u32::MAX)));
        arrows
    }

    pub(super) fn transitions(&mut self, state: usize) {
        let mut items = Vec::new();
        for arrow in self.arrows(state) {
            let (moments, triggers) = self.triggers(arrow);
            items.extend(
                moments
                    .into_iter()
                    .filter_map(|moment| Some((0, arrow, self.lifecycle(arrow, &moment)?))),
            );
            if arrow.to.is_empty()
                && arrow.label.actions == ["defer"]
                && let [trigger] = &triggers[..]
                && let Some(events) = trigger.strip_prefix("on ")
                && !self.sketch.is_ours
            {
                items.push((0, arrow, format!("defer {events}")));
                continue;
            }
            for trigger in triggers {
                let waits = arrow
                    .awaited
                    .iter()
                    .map(|&state| format!("in({})", self.states.path(state)));
                let mut guards: Vec<_> = waits.collect();
                let guard = arrow
                    .label
                    .guard
                    .as_ref()
                    .filter(|guard| !arrow.label.is_else() && *guard != "true");
                guards
                    .extend(guard.map(|guard| self.guard(guard, arrow, !arrow.awaited.is_empty())));
                let head = match (&*trigger, guards.join(" && ")) {
                    (trigger, guard) if guard.is_empty() => trigger.to_owned(),
                    ("always", guard) => format!("if {guard}"),
                    (trigger, guard) => format!("{trigger} if {guard}"),
                };
                let first = if arrow.label.is_first { "first " } else { "" };
                items.push((
                    1,
                    arrow,
                    format!("{}{first}{head}{}", docs(&arrow.docs), self.ending(arrow)),
                ));
            }
        }
        items.sort_by_key(|item| item.0);
        for (_, arrow, item) in items {
            self.out.put(arrow.span, &format!("{item};\n"));
        }
    }

    /// The moments at which a line's actions run, such as `enter`, and the triggers of its transitions.
    fn triggers(&mut self, arrow: &Arrow) -> (Vec<String>, Vec<String>) {
        let (label, is_line, is_ours) = (&arrow.label, arrow.to.is_empty(), self.sketch.is_ours);
        let (mut moments, mut triggers, mut events) = (Vec::new(), Vec::new(), Vec::new());
        let is_bare_else = label.is_else() && (label.guard.is_none() || label.trigger.is_empty());
        if is_bare_else && !is_line && !self.is_last_resort(arrow) {
            let word = label.guard.as_ref().unwrap_or(&label.trigger);
            if !is_ours {
                Doubt::Else(word.clone()).warn(arrow.span, self.findings);
            }
            let event = self.events.named(word, arrow.span);
            return (moments, vec![format!("on {event}")]);
        }
        let mut written = if label.trigger == "always" || is_bare_else {
            Vec::new()
        } else {
            label.triggers(is_ours)
        };
        if written.is_empty() && is_line && !is_ours {
            // With no target, it would be taken again for as long as its guard held.
            written.push(Trigger::Event("do", None));
        } else if written.is_empty() && (label.says_when() || !arrow.awaited.is_empty()) {
            triggers.push("always".to_owned());
        } else if written.is_empty() {
            let aim = &self.sketch.nodes[arrow.aim];
            let target = if aim.kind == Kind::Gone {
                &aim.id
            } else {
                self.states.names(arrow.aim).0
            };
            let event = self.events.after_target(target, arrow.span);
            if !is_ours && self.states.can_be_done(arrow.from) {
                Doubt::Completion(event.clone()).warn(arrow.span, self.findings);
            }
            events.push(event);
        }
        for trigger in written {
            let moment = match trigger {
                Trigger::Event(text, _) | Trigger::Prose(text) if is_line => {
                    label::moment(text).filter(|&moment| moment != "do" || !self.is_do_an_event)
                }
                _ => None,
            };
            match trigger {
                _ if moment.is_some()
                    && (!is_ours
                        || label.guard.is_none()
                            && matches!(
                                &*label.trigger,
                                "entry" | "exit" | "suspend" | "resume"
                            )) =>
                {
                    moments.extend(moment.map(str::to_owned))
                }
                Trigger::During(hook) if is_line && is_ours => {
                    moments.push(format!("during {hook}"))
                }
                Trigger::During(_) => events.push(self.events.named(&label.trigger, arrow.span)),
                Trigger::Any => events.push("_".to_owned()),
                Trigger::Event("done", None) if self.states.can_be_done(arrow.from) => {
                    events.push("done".to_owned())
                }
                Trigger::Done(path) => events.push(match self.states.find(path, arrow.from) {
                    Some(state) => format!("done({})", self.states.path(state)),
                    None => self.events.named(&format!("done({path})"), arrow.span),
                }),
                Trigger::Event(name, Some(case)) if !is_ours && self.events.has_cases(name) => {
                    Doubt::Case(case.to_owned()).warn(arrow.span, self.findings);
                    events.push(self.events.named(case, arrow.span))
                }
                Trigger::Event(name, payload) => {
                    events.push(self.event(name, arrow));
                    if payload.is_some() {
                        self.leave_payload_out(name, arrow);
                    }
                }
                Trigger::Prose(text) => {
                    if let Some(doubt) = Doubt::of_prose(text).filter(|_| !is_ours) {
                        doubt.warn(arrow.span, self.findings);
                    }
                    events.push(self.event(text, arrow))
                }
                Trigger::Timer(keyword, time) => {
                    let time = time.unwrap_or_else(|text| {
                        self.function(Purpose::Time, text, arrow.span) + "()"
                    });
                    let name = label
                        .timer
                        .as_ref()
                        .map(|name| format!("timer {} ", raw(name)));
                    triggers.push(format!("{}{keyword} {time}", name.unwrap_or_default()));
                }
            }
        }
        let mut seen = std::collections::HashSet::new();
        events.retain(|event| seen.insert(event.clone()));
        triggers.extend((!events.is_empty()).then(|| format!("on {}", events.join(" | "))));
        (moments, triggers)
    }

    fn event(&mut self, text: &str, arrow: &Arrow) -> String {
        if let Some(twin) = self.events.twin(text).filter(|_| !self.sketch.is_ours) {
            Doubt::Twins(twin.to_owned(), text.to_owned()).warn(arrow.span, self.findings);
        }
        self.events.named(text, arrow.span)
    }

    /// Whether an `else` with no event is taken at once, as the guarded arrows beside it are.
    fn is_last_resort(&self, arrow: &Arrow) -> bool {
        let mut siblings = self.leaving[arrow.from].iter();
        !arrow.awaited.is_empty()
            || siblings.any(|&sibling| {
                let label = &self.sketch.arrows[sibling].label;
                label.trigger.is_empty() && label.guard.is_some() && !label.is_else()
            })
    }

    pub(super) fn leave_payload_out(&mut self, event: &str, arrow: &Arrow) {
        self.findings.warn(
            arrow.span,
            format!("the payload of `{event}` has no type, and is left out"),
            "convert the drawing, and give the event its fields in the `.sc` file",
        );
    }

    /// Such actions have no guard, so one that is drawn stays in the code to implement.
    fn lifecycle(&mut self, arrow: &Arrow, moment: &str) -> Option<String> {
        if arrow.label.actions == [""] {
            Doubt::NoAction.warn(arrow.span, self.findings);
        }
        let actions = match &arrow.label.guard {
            None => Some(self.actions(arrow)).filter(|actions| !actions.is_empty())?,
            Some(guard) => {
                let code = format!("if ({guard}) {}", arrow.label.actions.concat());
                format!(" do {}", self.function(Purpose::Action, &code, arrow.span))
            }
        };
        let Some(hook) = moment
            .strip_prefix("during ")
            .or((moment == "do").then_some("update"))
        else {
            return Some(format!("{moment}{actions}"));
        };
        if self.hooks.insert(hook.to_owned()) && moment == "do" {
            let message = "what a state does while it is active becomes the hook `update`";
            self.findings.warn(
                arrow.span,
                message,
                "call `update` on the machine as often as that should run",
            );
        }
        Some(format!("during {}{actions}", raw(hook)))
    }

    /// Any label is a guard here, and one branch has to be `else`.
    pub(super) fn branches(&mut self, choice: usize) {
        let mut arrows = self.arrows(choice);
        for Arrow { label, span, .. } in &arrows {
            if label.guard.is_some() && !label.trigger.is_empty() && !is_answer(&label.trigger) {
                Doubt::Branch(label.trigger.clone()).warn(*span, self.findings);
            }
        }
        let says = |arrow: &Arrow| {
            arrow
                .label
                .guard
                .clone()
                .unwrap_or_else(|| arrow.label.trigger.clone())
        };
        let is_no = |arrow: &&Arrow| {
            arrows.len() == 2 && matches!(&*says(arrow).to_lowercase(), "no" | "false" | "n")
        };
        let otherwise = arrows
            .iter()
            .rposition(|arrow| arrow.label.is_else() || !arrow.label.says_when())
            .or(arrows.iter().rposition(is_no));
        let last = arrows.remove(otherwise.unwrap_or(arrows.len() - 1));
        let mut notes = last.docs.clone();
        if otherwise.is_none() {
            let message = format!(
                "a choice needs an `else`, so this arrow is taken whether or not `{}` holds",
                label::one_line(&says(last))
            );
            self.findings
                .warn(last.span, message, "if that is meant, label it `[else]`");
        }
        notes.extend((last.label.says_when() && !last.label.is_else()).then(|| says(last)));
        for arrow in arrows {
            let (text, name) = (says(arrow), self.states.names(choice).0);
            let guard = if !arrow.label.says_when() || arrow.label.is_else() {
                let question = format!("{name} goes to {}", self.sketch.nodes[arrow.aim].id);
                self.function(Purpose::Guard, &question, arrow.span)
            } else if is_answer(&text) {
                // The choice's name is the question.
                let question = format!(
                    "{}: {text}",
                    self.sketch.nodes[choice]
                        .spelling
                        .as_deref()
                        .unwrap_or(name)
                );
                self.functions.add(
                    Purpose::Guard,
                    &summary(&question),
                    &question,
                    ("this condition", arrow.span),
                    self.findings,
                )
            } else {
                self.guard(text.strip_prefix("if ").unwrap_or(&text), arrow, false)
            };
            let prose = arrow
                .label
                .guard
                .as_ref()
                .map(|_| arrow.label.trigger.clone());
            let notes: Vec<_> = prose
                .into_iter()
                .chain(arrow.docs.iter().cloned())
                .collect();
            let ending = self.ending(arrow);
            self.out.put(
                arrow.span,
                &format!("{}if {guard}{ending};\n", docs(&notes)),
            );
        }
        let ending = self.ending(last);
        self.out
            .put(last.span, &format!("{}else{ending};\n", docs(&notes)));
    }

    /// Its target and its actions.
    pub(super) fn ending(&mut self, arrow: &Arrow) -> String {
        let target = match arrow.label.way {
            _ if arrow.to.is_empty() => String::new(),
            Some("pop") => " => pop".to_owned(),
            Some(way) => format!(" => {way} {}", self.targets(arrow)),
            None => format!(" => {}", self.targets(arrow)),
        };
        target + &self.actions(arrow)
    }

    pub(super) fn targets(&self, arrow: &Arrow) -> String {
        let paths: Vec<_> = arrow
            .to
            .iter()
            .map(|&target| self.states.path(target))
            .collect();
        paths.join(" & ")
    }
}

fn is_answer(text: &str) -> bool {
    ["yes", "no", "true", "false", "y", "n"].contains(&&*text.to_lowercase())
}

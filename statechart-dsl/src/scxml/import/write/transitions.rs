//! Writes a `<transition>` with its triggers and its guard.

use super::Writer;
use crate::scxml::import::delays::{Delay, Timer, delay};
use crate::scxml::import::elements::{attribute, attribute_span, own_attribute, tag_span};
use crate::translation::conditions::{self, Condition};
use crate::translation::functions::Purpose;
use crate::translation::names;
use roxmltree::Node;

impl<'a, 'x> Writer<'_, 'a, 'x> {
    /// One for each of its timers, and one for its events.
    pub(super) fn transition(&mut self, source: usize, node: Node<'a, 'x>) {
        let condition = attribute(node, "cond").filter(|&script| script != "true");
        let mut triggers: Vec<_> = self
            .timeouts
            .timers(node)
            .to_vec()
            .into_iter()
            .map(|timer| {
                let name = self
                    .timeouts
                    .timer_name(node, timer)
                    .map(|name| format!("timer {name} "));
                name.unwrap_or_default() + &self.timer(timer)
            })
            .collect();
        let descriptors: Vec<_> = self.timeouts.other_descriptors(node).collect();
        if !descriptors.is_empty() {
            triggers.push(format!(
                "on {}",
                self.events.alternatives(&descriptors, source, self.outline)
            ));
        } else if attribute(node, "event").is_none() {
            let is_branch =
                own_attribute(self.outline.states[source].node, "role") == Some("choice");
            triggers.push(
                if condition.is_some() {
                    ""
                } else if is_branch {
                    "else"
                } else {
                    "always"
                }
                .to_owned(),
            );
        } else if triggers.is_empty() {
            self.findings.warn(
                tag_span(node),
                "this transition is never taken, and is left out",
                "an earlier one always takes its event",
            );
        }
        let guard = condition.map(|script| {
            self.guard(
                &conditions::parse(script, &|script| names::plain_call(script).is_some()),
                node,
                false,
            )
        });
        let is_external =
            attribute(node, "type") == Some("external") || self.outline.stays_inside(source, node);
        let reenters = is_external && attribute(node, "type") != Some("internal") && source != 0;
        for trigger in triggers {
            self.out.put(tag_span(node), &trigger);
            if let Some(guard) = &guard {
                self.out.put(
                    if trigger.is_empty() {
                        tag_span(node)
                    } else {
                        attribute_span(node, "cond")
                    },
                    &format!(" if {guard}"),
                );
            }
            match attribute(node, "target") {
                Some(_) => self.way_in(if reenters { " => reenter " } else { " => " }, node),
                None => self.actions(node),
            }
            self.out.put(tag_span(node), ";\n");
        }
    }

    fn timer(&mut self, timer: Timer<'_, '_>) -> String {
        let time = match (
            delay(timer.send),
            self.clock
                .and(own_attribute(timer.send, "ticks"))
                .and_then(|ticks| ticks.parse::<u32>().ok()),
        ) {
            (_, Some(ticks)) => format!("{ticks} ticks"),
            (Some(Delay::Fixed(number, unit)), _) => {
                format!(
                    "{}{}{unit}",
                    if number.starts_with('.') { "0" } else { "" },
                    number.trim_end_matches('.')
                )
            }
            _ => {
                let (script, span) = (
                    attribute(timer.send, "delayexpr").unwrap_or(""),
                    attribute_span(timer.send, "delayexpr"),
                );
                self.functions
                    .script(Purpose::Time, script, span, self.findings)
                    + "()"
            }
        };
        format!("{} {time}", if timer.repeats { "every" } else { "after" })
    }

    fn guard(
        &mut self,
        condition: &Condition<'_>,
        transition: Node<'_, '_>,
        is_operand: bool,
    ) -> String {
        let script = match condition {
            Condition::Not(inner) => return format!("!{}", self.guard(inner, transition, true)),
            Condition::Joined(operator, parts) => {
                let parts: Vec<_> = parts
                    .iter()
                    .map(|part| self.guard(part, transition, true))
                    .collect();
                let joined = parts.join(&format!(" {operator} "));
                return if is_operand {
                    format!("({joined})")
                } else {
                    joined
                };
            }
            Condition::In(id) => match self
                .outline
                .find(id)
                .filter(|&state| self.outline.tag(state) != "history")
            {
                Some(state) => return format!("in({})", self.outline.states[state].name),
                None => {
                    let message = format!("no state has the id `{id}`, so `In` of it never holds");
                    self.findings.warn(
                        attribute_span(transition, "cond"),
                        message,
                        "correct the id",
                    );
                    return "{ false }".to_owned();
                }
            },
            Condition::Script("false") => return "{ false }".to_owned(),
            Condition::Script(script) => script,
        };
        self.functions.script(
            Purpose::Guard,
            script,
            attribute_span(transition, "cond"),
            self.findings,
        )
    }
}

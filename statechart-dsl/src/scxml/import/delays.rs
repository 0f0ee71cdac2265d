//! Reads delayed `send`s, and holds the timers that they may become.

use super::elements::{attribute, tag};
use crate::translation::conditions::quoted;
use roxmltree::Node;

#[derive(Clone, Copy)]
pub struct Timer<'a, 'x> {
    pub send: Node<'a, 'x>,
    pub repeats: bool,
}

/// What one state does with the event that it sends itself.
pub struct Timeout<'a, 'x> {
    pub state: usize,
    pub timer: Timer<'a, 'x>,
    pub takers: Vec<Node<'a, 'x>>,
    /// Whether some transition takes it whatever the guards say.
    pub is_always_taken: bool,
    /// The `send`s in takers that start the next period, and a taker that does nothing else.
    pub repeaters: Vec<Node<'a, 'x>>,
}

/// The event of a `send` that does nothing but deliver it to this machine later.
pub fn delayed_event<'a>(send: Node<'a, '_>) -> Option<&'a str> {
    let is_plain = |attribute: roxmltree::Attribute<'_, '_>| match attribute.name() {
        "event" | "delay" | "delayexpr" | "id" => true,
        "type"
            if attribute.value() == "scxml"
                || attribute.value().ends_with("#SCXMLEventProcessor") =>
        {
            true
        }
        _ => attribute.namespace().is_some() || attribute.value().is_empty(),
    };
    let is_timer = tag(send) == "send"
        && send.attributes().all(is_plain)
        && send.children().all(|child| tag(child).is_empty());
    attribute(send, "event").filter(|_| is_timer && delay(send).is_some())
}

#[derive(PartialEq, Eq)]
pub enum Delay<'a> {
    /// A decimal number and its unit in a chart.
    Fixed(&'a str, &'static str),
    Computed(&'a str),
}

pub fn delay<'a>(send: Node<'a, '_>) -> Option<Delay<'a>> {
    let fixed = |text: &'a str| {
        let text = text.strip_prefix('+').unwrap_or(text);
        let (number, unit) = text.split_at(text.find(char::is_alphabetic)?);
        let unit = [("ms", "ms"), ("s", "s"), ("m", "min"), ("h", "h")]
            .into_iter()
            .find(|known| unit.eq_ignore_ascii_case(known.0))?
            .1;
        let digits = number.trim().replacen('.', "", 1);
        (!digits.is_empty() && digits.bytes().all(|digit| digit.is_ascii_digit()))
            .then_some(Delay::Fixed(number.trim(), unit))
    };
    match (attribute(send, "delay"), attribute(send, "delayexpr")) {
        (Some(text), _) => fixed(text),
        (None, script) => script.map(|script| {
            quoted(script)
                .and_then(fixed)
                .unwrap_or(Delay::Computed(script))
        }),
    }
}

//! Finds the delayed `send`s that are a state's own timers, and so become `after` or `every`.

use super::cancels::{Cancels, Change, Edits};
use super::delays::{Timeout, Timer, delay, delayed_event};
use super::elements::{WILDCARD, attribute, attribute_span, children, descriptors, tag, tag_span};
use super::outline::Outline;
use crate::scxml::vocabulary::{is_prefix, prefixes};
use crate::translation::Findings;
use crate::translation::names::Names;
use roxmltree::{Node, NodeId};
use statechart_source::limits;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

#[derive(Default)]
pub struct Timeouts<'a, 'x> {
    /// The timers that trigger each transition.
    by_transition: HashMap<NodeId, Vec<Timer<'a, 'x>>>,
    /// The `send`s, `cancel`s and transitions that timers make needless.
    absorbed: HashSet<NodeId>,
    /// Events that now exist only as timers.
    replaced: HashSet<&'a str>,
    /// By transition and `send`, the names of the timers that something stops or restarts.
    names: HashMap<(NodeId, NodeId), String>,
    /// The `stop`s and `restart`s that stand for each `cancel` or `send`.
    actions: HashMap<NodeId, Vec<String>>,
}

impl<'a, 'x> Timeouts<'a, 'x> {
    pub fn find(outline: &Outline<'a, 'x>, findings: &mut Findings) -> Self {
        let mut senders: BTreeMap<&str, Vec<_>> = BTreeMap::new();
        let mut listeners: HashMap<&str, BTreeSet<usize>> = HashMap::new();
        for (index, state) in outline.states.iter().enumerate() {
            let on_entry = children(state.node, "onentry").flat_map(|block| block.children());
            let delayed = on_entry.filter_map(|send| Some((delayed_event(send)?, send)));
            for (event, send) in delayed.take(limits::XML_TIMERS) {
                senders.entry(event).or_default().push((index, send));
            }
            for descriptor in outline.transitions(index).flat_map(descriptors) {
                listeners.entry(descriptor).or_default().insert(index);
            }
        }
        let mut times_sent: HashMap<&str, usize> = HashMap::new();
        for node in outline
            .scxml
            .descendants()
            .filter(|&node| matches!(tag(node), "send" | "raise"))
        {
            *times_sent
                .entry(attribute(node, "event").unwrap_or(""))
                .or_default() += 1;
        }
        // A descriptor that also takes a longer name is still needed for that.
        let names = listeners.keys().chain(times_sent.keys());
        let stems: HashSet<_> = names
            .flat_map(|&name| prefixes(name).filter(move |&prefix| prefix != name))
            .collect();
        let mut found = Self::default();
        let (cancels, mut names) = (
            Cancels::new(outline),
            Names::new("timer_", &["after", "every"]),
        );
        for (event, sends) in senders {
            let timeouts: Option<Vec<_>> = sends
                .iter()
                .map(|&(state, send)| timeout(outline, state, send, event))
                .collect();
            let listening = prefixes(event)
                .filter_map(|descriptor| listeners.get(descriptor))
                .flatten();
            let Some(timeouts) =
                timeouts.filter(|timeouts| are_private(outline, timeouts, listening.copied()))
            else {
                continue;
            };
            let edits: Option<Vec<_>> = timeouts
                .iter()
                .map(|timeout| cancels.edits(outline, timeout))
                .collect();
            let Some(edits) = edits else { continue };
            let own_sends = edits.iter().map(|edits| edits.sends.len());
            let is_only_ours = listeners
                .get(event)
                .into_iter()
                .flatten()
                .all(|state| sends.binary_search_by_key(state, |send| send.0).is_ok());
            if own_sends.sum::<usize>() == times_sent[event]
                && is_only_ours
                && !stems.contains(event)
            {
                found.replaced.insert(event);
            }
            for (timeout, edits) in timeouts.iter().zip(&edits) {
                found.adopt(outline, timeout, edits, listeners.get(WILDCARD), findings);
                found.name(timeout, edits, &mut names);
            }
        }
        found.keep_shared_cancels(outline);
        found
    }

    fn adopt(
        &mut self,
        outline: &Outline<'a, 'x>,
        timeout: &Timeout<'a, 'x>,
        edits: &Edits<'a, 'x>,
        wildcards: Option<&BTreeSet<usize>>,
        findings: &mut Findings,
    ) {
        let send = timeout.timer.send;
        let event = attribute(send, "event").unwrap_or("");
        if let Some(cancel) = edits.partial_cancel {
            let message =
                format!("`{event}` becomes one timer, so this now cancels each `<send>` of it");
            findings.warn(
                attribute_span(cancel, "sendid"),
                message,
                "if that is meant, give each of them this `id`",
            );
        } else if !edits.is_cancelled_on_exit {
            let message = format!("`{event}` becomes a timer, so leaving the state now cancels it");
            findings.warn(
                tag_span(send),
                message,
                "if that is meant, give the `<send>` an `id` and `<cancel>` it in `<onexit>`",
            );
        }
        let regions = outline
            .lineage(timeout.state)
            .filter(|&outer| outline.tag(outer) == "parallel")
            .last();
        let near = regions.unwrap_or(timeout.state);
        let could_see = |wildcards: &BTreeSet<usize>| {
            let mut inside = wildcards.range(near..=outline.states[near].last);
            inside.any(|&other| {
                !outline.holds(other, timeout.state)
                    && outline.are_concurrent(other.min(timeout.state), other.max(timeout.state))
            }) || !timeout.is_always_taken
                && outline
                    .lineage(timeout.state)
                    .skip(1)
                    .any(|outer| wildcards.contains(&outer))
        };
        if wildcards.is_some_and(could_see) {
            let message =
                format!("`{event}` becomes a timer, so `*` in another state no longer takes it");
            findings.warn(
                tag_span(send),
                message,
                "if that state should take it, name the event there",
            );
        }
        let absorbed = [&edits.sends, &edits.cancels, &timeout.repeaters]
            .into_iter()
            .flatten();
        self.absorbed.extend(absorbed.map(Node::id));
        for taker in &timeout.takers {
            self.by_transition
                .entry(taker.id())
                .or_default()
                .push(timeout.timer);
        }
    }

    /// Each transition that takes the event has a timer of its own, and all are moved together.
    fn name(&mut self, timeout: &Timeout<'a, 'x>, edits: &Edits<'a, 'x>, names: &mut Names) {
        let send = timeout.timer.send;
        for taker in timeout.takers.iter().filter(|_| !edits.changes.is_empty()) {
            let name = names.claim(attribute(send, "event").unwrap_or(""));
            for &(node, change) in &edits.changes {
                let verb = if change == Change::Stop {
                    "stop"
                } else {
                    "restart"
                };
                self.actions
                    .entry(node.id())
                    .or_default()
                    .push(format!("{verb} {name}"));
            }
            self.names.insert((taker.id(), send.id()), name);
        }
    }

    /// A `cancel` stays an action too if a `send` that is one has its id.
    fn keep_shared_cancels(&mut self, outline: &Outline<'a, 'x>) {
        let all = |name| {
            outline
                .scxml
                .descendants()
                .filter(move |&node| tag(node) == name)
        };
        let sends = all("send").filter(|&send| !self.absorbs(send));
        let ids: HashSet<_> = sends.filter_map(|send| attribute(send, "id")).collect();
        for cancel in all("cancel")
            .filter(|&cancel| attribute(cancel, "sendid").is_some_and(|id| ids.contains(id)))
        {
            self.absorbed.remove(&cancel.id());
        }
    }

    pub fn timer_name(&self, transition: Node<'_, '_>, timer: Timer<'_, '_>) -> Option<&String> {
        self.names.get(&(transition.id(), timer.send.id()))
    }

    pub fn timer_actions(&self, node: Node<'_, '_>) -> &[String] {
        self.actions.get(&node.id()).map_or(&[], Vec::as_slice)
    }

    pub fn absorbs(&self, node: Node<'_, '_>) -> bool {
        self.absorbed.contains(&node.id())
    }

    pub fn timers(&self, transition: Node<'_, '_>) -> &[Timer<'a, 'x>] {
        self.by_transition
            .get(&transition.id())
            .map_or(&[], Vec::as_slice)
    }

    /// The transition's descriptors, less those that named only a timer.
    pub fn other_descriptors(&self, transition: Node<'a, '_>) -> impl Iterator<Item = &'a str> {
        descriptors(transition).filter(|descriptor| !self.replaced.contains(descriptor))
    }
}

/// `None` unless timers on the state's transitions would do just what the event does.
fn timeout<'a, 'x>(
    outline: &Outline<'a, 'x>,
    state: usize,
    send: Node<'a, 'x>,
    event: &str,
) -> Option<Timeout<'a, 'x>> {
    let mut takers = Vec::new();
    let mut is_always_taken = false;
    for transition in outline.transitions(state) {
        if !is_always_taken
            && descriptors(transition)
                .any(|descriptor| descriptor == WILDCARD || is_prefix(descriptor, event))
        {
            is_always_taken = attribute(transition, "cond").is_none();
            takers.push(transition);
        }
    }
    takers
        .iter()
        .copied()
        .flat_map(descriptors)
        .find(|&descriptor| descriptor != WILDCARD)?;
    let repeater = |taker: Node<'a, 'x>| {
        let is_same = |&again: &Node<'_, '_>| {
            delayed_event(again) == Some(event) && delay(again) == delay(send)
        };
        taker
            .children()
            .find(is_same)
            .filter(|_| descriptors(taker).eq([event]))
    };
    let staying = takers
        .iter()
        .copied()
        .filter(|&taker| !outline.exits(state, taker));
    let repeaters: Option<Vec<_>> = staying.map(repeater).collect();
    let mut repeaters = repeaters.filter(|_| is_always_taken).unwrap_or_default();
    let repeats = !repeaters.is_empty();
    if let [_, .., last] = takers[..]
        && repeats
        && attribute(last, "target").is_none()
        && last.children().filter(Node::is_element).count() == 1
    {
        repeaters.extend(takers.pop());
    }
    // Timers that fall due together all fire, unless one exits the state.
    let is_exclusive = takers[..takers.len() - 1]
        .iter()
        .all(|&taker| outline.exits(state, taker));
    is_exclusive.then_some(Timeout {
        state,
        timer: Timer { send, repeats },
        takers,
        is_always_taken,
        repeaters,
    })
}

/// Whether no state but its sender could take the event. `timeouts` are in document order.
fn are_private(
    outline: &Outline<'_, '_>,
    timeouts: &[Timeout<'_, '_>],
    mut listening: impl Iterator<Item = usize>,
) -> bool {
    let overlap = timeouts
        .windows(2)
        .any(|pair| outline.are_concurrent(pair[0].state, pair[1].state));
    let is_hidden = |outer: usize| matches!(timeouts, [only] if only.is_always_taken && outline.holds(outer, only.state));
    !overlap
        && listening.all(|state| {
            timeouts
                .binary_search_by_key(&state, |timeout| timeout.state)
                .is_ok()
                || is_hidden(state)
        })
}

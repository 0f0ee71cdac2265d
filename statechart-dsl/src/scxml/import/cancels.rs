//! Takes a timeout, and gives what the file's `<cancel>`s, and the `<send>`s after them, do to it.

use super::delays::{Timeout, delay, delayed_event};
use super::elements::{attribute, descriptors, tag};
use super::outline::Outline;
use crate::translation::conditions::quoted;
use roxmltree::{Node, NodeId};
use std::collections::{BTreeMap, HashMap, HashSet};

pub struct Cancels<'a, 'x> {
    /// With the state that each is written in. One whose id is computed is under `None`.
    by_id: HashMap<Option<&'a str>, Vec<(usize, Node<'a, 'x>)>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    Stop,
    Restart,
}

#[derive(Default)]
pub struct Edits<'a, 'x> {
    /// All those that the timer now stands for.
    pub sends: Vec<Node<'a, 'x>>,
    pub cancels: Vec<Node<'a, 'x>>,
    pub changes: Vec<(Node<'a, 'x>, Change)>,
    /// One that would have left some of the `sends` pending.
    pub partial_cancel: Option<Node<'a, 'x>>,
    pub is_cancelled_on_exit: bool,
}

/// When a block of executable content runs, as a timeout sees it.
#[derive(PartialEq)]
enum Moment {
    /// The timer is not running, or is about to be cancelled.
    Idle,
    OwnExit,
    /// Its state is active, and an action here can name the timer.
    Inside,
    /// Its state may be active, and no action here can.
    Outside,
}

fn id_of<'a>(cancel: Node<'a, '_>) -> Option<&'a str> {
    attribute(cancel, "sendid").or_else(|| quoted(attribute(cancel, "sendidexpr")?))
}

impl<'a, 'x> Cancels<'a, 'x> {
    pub fn new(outline: &Outline<'a, 'x>) -> Self {
        let states: HashMap<NodeId, usize> = outline
            .states
            .iter()
            .map(|state| state.node.id())
            .zip(0..)
            .collect();
        let mut by_id: HashMap<_, Vec<_>> = HashMap::new();
        for cancel in outline
            .scxml
            .descendants()
            .filter(|&node| tag(node) == "cancel")
        {
            let mut around = cancel
                .ancestors()
                .take_while(|&node| tag(node) != "content");
            if let Some(&state) = around.find_map(|node| states.get(&node.id())) {
                by_id
                    .entry(id_of(cancel))
                    .or_default()
                    .push((state, cancel));
            }
        }
        Self { by_id }
    }

    /// `None` if something cancels it in a way that a timer cannot follow.
    pub fn edits(
        &self,
        outline: &Outline<'a, 'x>,
        timeout: &Timeout<'a, 'x>,
    ) -> Option<Edits<'a, 'x>> {
        let first = timeout.timer.send;
        let repeaters = timeout
            .repeaters
            .iter()
            .copied()
            .filter(|&node| tag(node) == "send");
        let mut edits = Edits {
            sends: repeaters.chain([first]).collect(),
            ..Edits::default()
        };
        let is_again = |&node: &Node<'a, 'x>| {
            delayed_event(node) == delayed_event(first) && delay(node) == delay(first)
        };
        let (mut blocks, mut on_exit, mut idle) = (BTreeMap::new(), Vec::new(), Vec::new());
        let (mut ids, mut next) = (HashSet::new(), 0);
        // A `send` that restarts it may bring an id of its own, and so more `cancel`s.
        while let Some(&send) = edits.sends.get(next) {
            next += 1;
            let Some(id) = attribute(send, "id").filter(|&id| ids.insert(id)) else {
                continue;
            };
            let computed = self.by_id.get(&None).filter(|_| ids.len() == 1);
            for &(state, cancel) in self
                .by_id
                .get(&Some(id))
                .into_iter()
                .chain(computed)
                .flatten()
            {
                let block = cancel.ancestors().find(|&node| {
                    matches!(tag(node), "onentry" | "onexit" | "transition" | "finalize")
                });
                let is_plain = cancel.parent() == block && id_of(cancel).is_some();
                match moment(outline, timeout, state, block?, cancel) {
                    Moment::OwnExit if is_plain => on_exit.push(cancel),
                    Moment::Idle if is_plain && outline.holds(timeout.state, state) => {
                        idle.push(cancel)
                    }
                    Moment::Idle | Moment::OwnExit => {}
                    Moment::Inside if is_plain => {
                        let again = cancel.next_siblings().find(is_again);
                        edits
                            .sends
                            .extend(again.filter(|node| !edits.sends.contains(node)));
                        blocks
                            .entry(block?.range().start)
                            .or_insert_with(Vec::new)
                            .extend(again.into_iter().chain([cancel]));
                    }
                    Moment::Inside | Moment::Outside => return None,
                }
            }
        }
        let cancels_all = |cancels: &[Node<'a, 'x>]| {
            let ids: HashSet<_> = cancels.iter().filter_map(|&cancel| id_of(cancel)).collect();
            edits
                .sends
                .iter()
                .all(|&send| attribute(send, "id").is_some_and(|id| ids.contains(id)))
        };
        edits.is_cancelled_on_exit = cancels_all(&on_exit);
        for nodes in blocks.into_values() {
            // Nothing in a block can see the timer, so only what is done to it last counts.
            let last = nodes
                .iter()
                .copied()
                .max_by_key(|node| node.range().start)?;
            let change = if tag(last) == "send" {
                Change::Restart
            } else {
                Change::Stop
            };
            edits.changes.extend(
                (last != first && !timeout.repeaters.contains(&last)).then_some((last, change)),
            );
            let cancels: Vec<_> = nodes
                .into_iter()
                .filter(|&node| tag(node) == "cancel")
                .collect();
            edits.partial_cancel = edits
                .partial_cancel
                .or((!cancels_all(&cancels)).then_some(cancels[0]));
            edits.cancels.extend(cancels);
        }
        edits.cancels.extend(on_exit);
        // Beside a timer with no name, these stay the named actions that users have implemented.
        edits
            .cancels
            .extend(idle.into_iter().filter(|_| !edits.changes.is_empty()));
        Some(edits)
    }
}

/// `cancel` is in `block`, which belongs to `state`.
fn moment(
    outline: &Outline<'_, '_>,
    timeout: &Timeout<'_, '_>,
    state: usize,
    block: Node<'_, '_>,
    cancel: Node<'_, '_>,
) -> Moment {
    let (owner, send) = (timeout.state, timeout.timer.send);
    let is_transition = tag(block) == "transition"
        && outline
            .transitions(state)
            .any(|transition| transition == block);
    let has_target = is_transition && attribute(block, "target").is_some();
    let has_fired = || {
        descriptors(block).eq(attribute(send, "event"))
            && timeout.takers.contains(&block)
            && !timeout.repeaters.iter().any(|repeater| {
                repeater.parent() == Some(block) && repeater.range().start < cancel.range().start
            })
    };
    match tag(block) {
        "onexit" if state == owner => Moment::OwnExit,
        "onentry" if state == owner && cancel.range().start < send.range().start => Moment::Idle,
        "transition"
            if state == owner && is_transition && (outline.exits(owner, block) || has_fired()) =>
        {
            Moment::Idle
        }
        "finalize" if outline.holds(owner, state) => Moment::Outside,
        _ if state != owner
            && outline.holds(owner, state)
            && has_target
            && !outline.stays_inside(owner, block) =>
        {
            Moment::Idle
        }
        _ if outline.holds(owner, state) => Moment::Inside,
        "transition" if outline.holds(state, owner) && (has_target || !is_transition) => {
            Moment::Idle
        }
        "onentry" | "onexit" if outline.holds(state, owner) => Moment::Idle,
        _ if outline.are_concurrent(state.min(owner), state.max(owner)) => Moment::Outside,
        _ => Moment::Idle,
    }
}

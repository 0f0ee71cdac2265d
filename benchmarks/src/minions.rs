//! A parent of many children, against a loop over the same machines.

use crate::tally::Tally;
use crate::work::{Contender, Work, pass};

const FRAMES: usize = 600;

statechart_runtime::statechart! {
    machine Minion(wait: u32) {
        clock 60hz;
        state Waiting { after wait => Attacking do attack; }
        state Attacking { after 1h => Dead; }
        final Dead;
    }

    machine Boss<'a>(waits: &'a [u32]) {
        clock 60hz;
        state Fighting { children minions: Vec<Minion> = summon(waits); if done(minions) => Alone; }
        final Alone;
    }
}

crate::noting!(MinionActions: attack = 1);

impl BossActions<'_> for Tally {
    fn summon(&mut self, waits: &[u32]) -> Vec<Minion> {
        waits
            .iter()
            .map(|&wait| Minion::start(wait, self))
            .collect()
    }
}

/// All different, if there are at most 10,007.
fn waits(stream: &[u8], longest: usize) -> Vec<u32> {
    let stride = 1 + usize::from(stream[1]) * 37;
    (0..stream.len())
        .map(|at| 1 + (at * stride % longest) as u32)
        .collect()
}

fn work(
    name: &'static str,
    length: usize,
    steps_per_item: usize,
    contenders: Vec<Contender>,
) -> Work {
    Work {
        name,
        length,
        steps_per_item,
        events: 200,
        cycle: &[0],
        contenders,
    }
}

/// A tick at a time. In each, a few children are due.
pub fn frames() -> Work {
    let contenders = vec![
        Contender("hand-written", |stream| {
            pass(stream, |item| item, frames_by_hand)
        }),
        Contender("statechart", |stream| {
            pass(stream, |item| item, frames_by_parent)
        }),
    ];
    work("minions", 10_000, FRAMES, contenders)
}

fn frames_by_hand(stream: &[u8]) -> u64 {
    let tally = &mut Tally::default();
    let mut minions = tally.summon(&waits(stream, FRAMES + 1));
    for _ in 0..FRAMES {
        for minion in std::hint::black_box(&mut minions) {
            _ = minion.advance(1, tally);
        }
    }
    tally.0
}

fn frames_by_parent(stream: &[u8]) -> u64 {
    let tally = &mut Tally::default();
    let waits = waits(stream, FRAMES + 1);
    let mut boss = Boss::start(&waits, tally);
    for _ in 0..FRAMES {
        _ = std::hint::black_box(&mut boss).advance(1, tally);
    }
    tally.0
}

/// Every child falls due in one call, each at an instant of its own. By hand, they are sorted on the heap.
pub fn burst(name: &'static str, children: usize) -> Work {
    let contenders = vec![
        Contender("hand-written", |stream| {
            pass(stream, |item| item, burst_by_hand)
        }),
        Contender("statechart", |stream| {
            pass(stream, |item| item, burst_by_parent)
        }),
    ];
    work(name, children, 1, contenders)
}

const BURST: u32 = 10_007;

fn burst_by_hand(stream: &[u8]) -> u64 {
    let tally = &mut Tally::default();
    let mut minions = tally.summon(&waits(stream, BURST as usize));
    let mut order = Vec::from_iter(&mut minions);
    order.sort_by_key(|minion| minion.next_deadline());
    order
        .into_iter()
        .for_each(|minion| _ = minion.advance(BURST, tally));
    tally.0
}

fn burst_by_parent(stream: &[u8]) -> u64 {
    let tally = &mut Tally::default();
    _ = Boss::start(&waits(stream, BURST as usize), tally).advance(BURST, tally);
    tally.0
}

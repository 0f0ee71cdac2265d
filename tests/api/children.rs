use crate::Log;
use serde::{Deserialize, Serialize};
use statechart_runtime::machine::Run;
use statechart_runtime::{Error, Outcome, statechart};
use std::collections::BTreeMap;
use std::task::{Context, Poll, Waker};

mod parts {
    statechart_runtime::statechart! {
        #[derive(serde::Serialize, serde::Deserialize)]
        #[statechart(trace)]
        pub machine Fuse(name: char, length: u32) {
            clock 1hz;
            events { Cut, Shorten(u32) }
            exit do gone(name);
            state Burning { after length => Spent do bang(name); on Cut => Spent; on Shorten(by) => Short(by); }
            state Short(by: u32) { after by => Spent do bang(name); }
            final Spent;
        }
    }
}

use parts::{Fuse, FuseActions, FuseEvent};

statechart! {
    #[allow(statechart::all)]
    #[derive(Serialize, Deserialize)]
    machine Bomb {
        clock 1hz;
        events { Pause, Defuse, CutAll, Shorten(usize, u32) }
        stack Screens {
            state Armed {
                child main: Fuse('m', 9);
                children fuses: Vec<Fuse> = lay();
                exit do disarm;
                after 5s do tick;
                on CutAll do send Cut to fuses;
                on Shorten(at, by) if at < fuses.len() do send FuseEvent::Shorten(by) to fuses[at];
                on Pause => push Paused;
                on Defuse => Safe;
                if done(fuses) && done(main) => Safe do blow;
            }
            state Paused { on Pause => pop; }
            state Safe;
        }
    }

    #[derive(Serialize, Deserialize)]
    machine Mine {
        clock 1hz;
        child fuse: Fuse('f', 9);
        state Live { on Shorten do send Shorten(5) to fuse; on Clear => Cleared; }
        final Cleared;
    }

    #[allow(statechart::all)]
    machine Depot {
        clock 1hz;
        events { Cut(u8) }
        child bomb: Bomb;
        children spares: BTreeMap<u8, Fuse> = stock();
        state Open { on Cut(key) do send Cut to spares.get_mut(&key); }
    }
}

impl FuseActions for Log {
    fn bang(&mut self, name: char) {
        self.say(name);
    }
    fn gone(&mut self, name: char) {
        self.say(format!("-{name}"));
    }
}

impl MineActions for Log {}

impl BombActions for Log {
    fn lay(&mut self) -> Vec<Fuse> {
        [('a', 7), ('b', 5), ('c', 2)]
            .map(|(name, length)| Fuse::start(name, length, self))
            .into()
    }
    fn disarm(&mut self) {
        self.say("disarm");
    }
    fn tick(&mut self) {
        self.say("tick");
    }
    fn blow(&mut self) {
        self.say("blow");
    }
}

impl DepotActions for Log {
    fn stock(&mut self) -> BTreeMap<u8, Fuse> {
        [
            (1, Fuse::start('x', 6, self)),
            (2, Fuse::start('y', 1, self)),
        ]
        .into()
    }
}

fn bomb() -> (Bomb, Log) {
    let mut log = Log::default();
    (Bomb::start(&mut log), log)
}

#[test]
fn the_timers_of_parent_and_children_fire_in_one_order() {
    let (mut bomb, mut log) = bomb();
    assert_eq!(bomb.next_deadline(), Some(2));
    assert_eq!(bomb.advance(100, &mut log), Outcome::Handled);
    assert_eq!(log.take(), "c -c tick b -b a -a m -m disarm blow");
}

#[test]
fn a_suspended_layers_children_are_frozen_and_saved() {
    let (mut bomb, mut log) = bomb();
    _ = bomb.advance(1, &mut log);
    _ = bomb.send(BombEvent::Pause, &mut log);
    assert_eq!(
        (bomb.advance(100, &mut log), bomb.next_deadline()),
        (Outcome::Ignored, None)
    );
    let mut bomb: Bomb =
        postcard::from_bytes(postcard::to_slice(&bomb, &mut [0; 4096]).unwrap()).unwrap();
    _ = bomb.send(BombEvent::Pause, &mut log);
    assert_eq!((bomb.next_deadline(), log.take()), (Some(1), String::new()));
}

#[test]
fn send_reaches_one_child_or_each() {
    let (mut bomb, mut log) = bomb();
    _ = bomb.send(BombEvent::Shorten(0, 1), &mut log);
    _ = bomb.advance(1, &mut log);
    _ = bomb.send(BombEvent::CutAll, &mut log);
    assert_eq!(log.take(), "a -a -b -c");
}

#[test]
fn leaving_stops_the_children_that_still_run_before_the_states_own_exit() {
    let (mut left, mut log) = bomb();
    _ = left.advance(2, &mut log);
    _ = left.send(BombEvent::Defuse, &mut log);
    assert_eq!(log.take(), "c -c -a -b -m disarm");
    assert_eq!(bomb().0.exit_all(&mut log).unwrap(), Outcome::Handled);
    assert_eq!(log.take(), "-a -b -c -m disarm");
}

#[test]
fn a_child_may_have_children_and_a_map_may_hold_them() {
    let mut log = Log::default();
    let mut depot = Depot::start(&mut log);
    _ = depot.send(DepotEvent::Cut(2), &mut log);
    _ = depot.send(DepotEvent::Cut(3), &mut log);
    _ = depot.advance(7, &mut log);
    assert_eq!(log.take(), "-y c -c tick b -b x -x a -a");
}

#[derive(Debug, PartialEq)]
struct Jam;

#[derive(Debug, PartialEq)]
struct Fault;

impl From<Jam> for Fault {
    fn from(_: Jam) -> Self {
        Self
    }
}

statechart! {
    #[allow(statechart::all)]
    machine Motor {
        error Jam;
        state Off { on Go => On do spin?; after 1s do spin?; on Loop => Ping; }
        state On;
        state Ping { always => Pong; }
        state Pong { always => Ping; }
    }

    #[allow(statechart::all)]
    async machine Bell {
        state Quiet { defer Later; after 2s => Quiet do ring().await; }
    }

    #[allow(statechart::all)]
    async machine Lift {
        error Fault;
        state Idle {
            child motor: Motor;
            child bell: Bell;
            on Try => Moving do send Go to motor?;
            on Force do send Go to motor;
            on Spin do send Loop to motor;
            on error do complain;
        }
        state Moving;
    }
}

impl MotorActions for Log {
    fn spin(&mut self) -> Result<(), Jam> {
        Err(Jam)
    }
}

impl BellActions for Log {
    async fn ring(&mut self) {
        self.say("ring");
    }
}

impl LiftActions for Log {
    fn complain(&mut self) {
        self.say("complain");
    }
}

fn now<T>(future: impl Future<Output = T>) -> T {
    let Poll::Ready(value) = std::pin::pin!(future).poll(&mut Context::from_waker(Waker::noop()))
    else {
        panic!("nothing waits")
    };
    value
}

#[test]
fn a_childs_error_is_the_parents_with_a_question_mark_and_else_the_callers() {
    let mut log = Log::default();
    let mut lift = now(Lift::start(&mut log)).unwrap();
    assert_eq!(
        now(lift.send(LiftEvent::Try, &mut log)),
        Ok(Outcome::Handled)
    );
    assert_eq!(
        (lift.state(), log.take()),
        (LiftState::Idle, "complain".to_owned())
    );
    assert_eq!(
        now(lift.send(LiftEvent::Force, &mut log)),
        Err(Error::Action(Fault))
    );
    assert_eq!(
        now(lift.advance(std::time::Duration::from_secs(5), &mut log)),
        Err(Error::Action(Fault))
    );
    assert_eq!(log.take(), "ring ring");
    assert_eq!(
        now(lift.send(LiftEvent::Spin, &mut log)),
        Ok(Outcome::Livelock)
    );
}

statechart! {
    #[allow(statechart::all)]
    machine Parcel(name: char, wait: u32) {
        clock wall 1hz;
        state Sent { after wait => Chased do chase(name); }
        state Chased { after 1s => Sent; }
    }

    #[allow(statechart::all)]
    machine Order {
        clock wall 1hz;
        child first: Parcel('f', 2);
        state Early { children parcels: [Parcel; 2] = pack(); after 5s => Late do close; }
        state Late { child second: Parcel('s', 1); }
    }
}

impl ParcelActions for Log {
    fn chase(&mut self, name: char) {
        self.say(name);
    }
}

impl OrderActions for Log {
    fn pack(&mut self) -> [Parcel; 2] {
        [Parcel::start('a', 6, self), Parcel::start('b', 3, self)]
    }
    fn close(&mut self) {
        self.say("close");
    }
}

#[test]
fn on_the_wall_clock_whatever_starts_in_a_child_counts_from_the_end() {
    let mut log = Log::default();
    let mut order = Order::start(&mut log);
    _ = order.advance(1_000, &mut log);
    assert_eq!(
        (log.take(), order.next_deadline()),
        ("f b close".to_owned(), Some(1))
    );
    _ = order.advance(1, &mut log);
    assert_eq!(log.take(), "s");
}

statechart! {
    #[allow(statechart::all)]
    machine Ant(id: usize, period: u32) {
        clock 1hz;
        var steps: 0..=3;
        state Walking { every period do steps += 1, walk(id); if steps == 3 => Home; }
        final Home;
    }

    #[allow(statechart::all)]
    machine Nest {
        clock 1hz;
        state Busy { children ants: Vec<Ant> = hatch(); every 700s do count; if done(ants) => Quiet; }
        state Quiet;
    }
}

/// The periods, and who has acted.
struct Colony(Vec<u32>, Vec<Option<usize>>);

impl AntActions for Colony {
    fn walk(&mut self, id: usize) {
        self.1.push(Some(id));
    }
}

impl NestActions for Colony {
    fn hatch(&mut self) -> Vec<Ant> {
        let periods = self.0.clone().into_iter().enumerate();
        periods
            .map(|(id, period)| Ant::start(id, period, self))
            .collect()
    }
    fn count(&mut self) {
        self.1.push(None);
    }
}

#[test]
fn many_children_act_in_the_order_of_their_deadlines_however_time_is_cut() {
    for seed in 0..40 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (count, longest) = (rng.usize(1..600), rng.choice([3, 50, 2_000]).unwrap());
        let periods: Vec<_> = (0..count).map(|_| rng.u32(1..=longest)).collect();
        let end = 3 * periods.iter().max().unwrap();
        let steps = periods
            .iter()
            .enumerate()
            .flat_map(|(id, period)| (1..=3).map(move |nth| (nth * period, Some(id))));
        let own_steps = (700..=end).step_by(700).map(|time| (time, None));
        let mut expected: Vec<_> = steps.chain(own_steps).collect();
        expected.sort_unstable();

        let mut colony = Colony(periods, Vec::new());
        let mut nest = Nest::start(&mut colony);
        while nest.is_in(NestStateId::Busy) {
            _ = nest.advance(rng.choice([1, 7, 300, 10_000]).unwrap(), &mut colony);
        }
        assert!(
            colony
                .1
                .into_iter()
                .eq(expected.into_iter().map(|(_, actor)| actor)),
            "seed {seed}"
        );
    }
}

const WORKERS: usize = 3;

statechart! {
    #[allow(statechart::all)]
    machine Hill(periods: [u32; WORKERS]) {
        clock 1hz;
        state Busy {
            children workers: [Ant; WORKERS] = recruit(periods);
            child queen: Ant(9, 12);
            if queen.next_deadline() == Some(3) => Quiet;
        }
        state Quiet;
    }
}

impl HillActions for Colony {
    fn recruit(&mut self, periods: [u32; WORKERS]) -> [Ant; WORKERS] {
        std::array::from_fn(|id| Ant::start(id, periods[id], self))
    }
}

#[test]
fn a_guard_sees_a_childs_time_after_each_step_of_another() {
    let mut colony = Colony(Vec::new(), Vec::new());
    let mut hill = Hill::start([12, 7, 23], &mut colony);
    _ = hill.advance(100, &mut colony);
    // The queen's second period has 3 ticks left at 21, when worker 1 takes its third step.
    assert_eq!(colony.1, [1, 0, 9, 1, 1].map(Some));
    assert!(hill.is_in(HillStateId::Quiet));
}

#[test]
fn a_stopped_child_shows_where_it_was_and_is_saved_but_gets_no_more_time() {
    let mut log = Log::default();
    let mut mine = Mine::start(&mut log);
    _ = mine.send(MineEvent::Shorten, &mut log);
    _ = mine.send(MineEvent::Clear, &mut log);
    assert_eq!(log.take(), "-f");
    let loaded = serde_json::from_str(&serde_json::to_string(&mine).unwrap()).unwrap();
    for mut mine in [mine, loaded] {
        assert!(mine.data().fuse.is_in(parts::FuseStateId::Short));
        assert_eq!(mine.next_deadline(), None);
        assert_eq!(mine.advance(100, &mut log), Outcome::Ignored);
        assert_eq!(log.take(), "");
    }
}

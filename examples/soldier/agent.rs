//! The agent of `charts/soldier/agent.sc`. An order is an event, and its payload a state's data.

use std::time::Duration;

statechart_runtime::include_chart!("soldier/agent");

pub type Order = AgentEvent;

/// The value is its distance along the road.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Desk = 2,
    Tower = 7,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Clip {
    Idle,
    Climb,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Object {
    Key,
    Alarm,
}

#[derive(Default)]
pub struct Body {
    position: i32,
    is_busy: bool,
    used: Vec<(Object, i32)>,
    pub log: Vec<String>,
}

impl AgentActions for Body {
    fn step_towards(&mut self, place: Place) {
        self.position += (place as i32 - self.position).signum();
    }
    fn is_at(&self, place: Place) -> bool {
        self.position == place as i32
    }
    fn length_of(&self, clip: Clip) -> Duration {
        Duration::from_secs(match clip {
            Clip::Idle => 2,
            Clip::Climb => 3,
        })
    }
    fn operate(&mut self, object: Object) {
        self.used.push((object, self.position));
    }
    fn finish_order(&mut self) {
        self.is_busy = false;
    }
}

/// Gives the agent each order once it has finished the one before.
pub fn carry_out(plan: &[Order]) -> Body {
    let mut body = Body::default();
    let mut agent = Agent::start(&mut body);
    let mut second = 0;
    for &order in plan {
        body.is_busy = true;
        // Only an idle clip of no length could livelock.
        let _ = agent.send(order, &mut body);
        body.log
            .push(format!("{second:2} s  {order:?} => {:?}", agent.state()));
        while body.is_busy {
            let _ = agent.advance(Duration::from_secs(1), &mut body);
            let _ = agent.update(&mut body);
            second += 1;
        }
    }
    body
}

#[test]
fn three_states_carry_out_a_whole_plan() {
    use crate::planner::{ALARM_RAISED, plan};

    let body = carry_out(&plan(0, ALARM_RAISED).unwrap());
    assert_eq!(AgentStateId::ALL.len(), 3);
    assert_eq!(
        body.log,
        [
            " 0 s  Walk(Desk) => GoTo",
            " 2 s  Use(Key) => UseObject",
            " 3 s  Walk(Tower) => GoTo",
            " 8 s  Play(Climb) => Animate",
            "11 s  Use(Alarm) => UseObject",
        ]
    );
    assert_eq!(body.used, [(Object::Key, 2), (Object::Alarm, 7)]);
}

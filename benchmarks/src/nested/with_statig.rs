//! The robot in `statig`.

use super::hand_written::Event;
use crate::tally::Tally;
use statig::prelude::*;

struct Robot(Tally);

#[state_machine(initial = "State::fast()")]
impl Robot {
    #[superstate(entry_action = "enter_on", exit_action = "exit_on")]
    fn on(event: &Event) -> Outcome<State> {
        match event {
            Event::Power => Transition(State::off()),
            _ => Super,
        }
    }

    #[action]
    fn enter_on(&mut self) {
        self.0.note(1);
    }

    #[action]
    fn exit_on(&mut self) {
        self.0.note(2);
    }

    #[superstate(
        superstate = "on",
        entry_action = "enter_work",
        exit_action = "exit_work"
    )]
    fn work(event: &Event) -> Outcome<State> {
        match event {
            Event::Switch => Transition(State::attack()),
            _ => Super,
        }
    }

    #[action]
    fn enter_work(&mut self) {
        self.0.note(3);
    }

    #[action]
    fn exit_work(&mut self) {
        self.0.note(4);
    }

    #[superstate(
        superstate = "work",
        entry_action = "enter_run",
        exit_action = "exit_run"
    )]
    fn run(event: &Event) -> Outcome<State> {
        match event {
            Event::Shift => Transition(State::sit()),
            _ => Super,
        }
    }

    #[action]
    fn enter_run(&mut self) {
        self.0.note(5);
    }

    #[action]
    fn exit_run(&mut self) {
        self.0.note(6);
    }

    #[state(
        superstate = "run",
        entry_action = "enter_fast",
        exit_action = "exit_fast"
    )]
    fn fast(event: &Event) -> Outcome<State> {
        match event {
            Event::Toggle => Transition(State::slow()),
            _ => Super,
        }
    }

    #[action]
    fn enter_fast(&mut self) {
        self.0.note(7);
    }

    #[action]
    fn exit_fast(&mut self) {
        self.0.note(8);
    }

    #[state(
        superstate = "run",
        entry_action = "enter_slow",
        exit_action = "exit_slow"
    )]
    fn slow(event: &Event) -> Outcome<State> {
        match event {
            Event::Toggle => Transition(State::fast()),
            _ => Super,
        }
    }

    #[action]
    fn enter_slow(&mut self) {
        self.0.note(9);
    }

    #[action]
    fn exit_slow(&mut self) {
        self.0.note(10);
    }

    #[superstate(
        superstate = "work",
        entry_action = "enter_rest",
        exit_action = "exit_rest"
    )]
    fn rest(event: &Event) -> Outcome<State> {
        match event {
            Event::Shift => Transition(State::fast()),
            _ => Super,
        }
    }

    #[action]
    fn enter_rest(&mut self) {
        self.0.note(11);
    }

    #[action]
    fn exit_rest(&mut self) {
        self.0.note(12);
    }

    #[state(
        superstate = "rest",
        entry_action = "enter_sit",
        exit_action = "exit_sit"
    )]
    fn sit(event: &Event) -> Outcome<State> {
        match event {
            Event::Toggle => Transition(State::lie()),
            _ => Super,
        }
    }

    #[action]
    fn enter_sit(&mut self) {
        self.0.note(13);
    }

    #[action]
    fn exit_sit(&mut self) {
        self.0.note(14);
    }

    #[state(
        superstate = "rest",
        entry_action = "enter_lie",
        exit_action = "exit_lie"
    )]
    fn lie(event: &Event) -> Outcome<State> {
        match event {
            Event::Toggle => Transition(State::sit()),
            _ => Super,
        }
    }

    #[action]
    fn enter_lie(&mut self) {
        self.0.note(15);
    }

    #[action]
    fn exit_lie(&mut self) {
        self.0.note(16);
    }

    #[superstate(
        superstate = "on",
        entry_action = "enter_play",
        exit_action = "exit_play"
    )]
    fn play(event: &Event) -> Outcome<State> {
        match event {
            Event::Switch => Transition(State::fast()),
            _ => Super,
        }
    }

    #[action]
    fn enter_play(&mut self) {
        self.0.note(17);
    }

    #[action]
    fn exit_play(&mut self) {
        self.0.note(18);
    }

    #[superstate(
        superstate = "play",
        entry_action = "enter_game",
        exit_action = "exit_game"
    )]
    fn game() -> Outcome<State> {
        Super
    }

    #[action]
    fn enter_game(&mut self) {
        self.0.note(19);
    }

    #[action]
    fn exit_game(&mut self) {
        self.0.note(20);
    }

    #[state(
        superstate = "game",
        entry_action = "enter_attack",
        exit_action = "exit_attack"
    )]
    fn attack(event: &Event) -> Outcome<State> {
        match event {
            Event::Toggle => Transition(State::defend()),
            _ => Super,
        }
    }

    #[action]
    fn enter_attack(&mut self) {
        self.0.note(21);
    }

    #[action]
    fn exit_attack(&mut self) {
        self.0.note(22);
    }

    #[state(
        superstate = "game",
        entry_action = "enter_defend",
        exit_action = "exit_defend"
    )]
    fn defend(event: &Event) -> Outcome<State> {
        match event {
            Event::Toggle => Transition(State::attack()),
            _ => Super,
        }
    }

    #[action]
    fn enter_defend(&mut self) {
        self.0.note(23);
    }

    #[action]
    fn exit_defend(&mut self) {
        self.0.note(24);
    }

    #[state(entry_action = "enter_off", exit_action = "exit_off")]
    fn off(event: &Event) -> Outcome<State> {
        match event {
            Event::Power => Transition(State::fast()),
            _ => Super,
        }
    }

    #[action]
    fn enter_off(&mut self) {
        self.0.note(25);
    }

    #[action]
    fn exit_off(&mut self) {
        self.0.note(26);
    }
}

pub fn run(events: &[Event]) -> u64 {
    let mut robot = Robot(Tally::default()).uninitialized_state_machine().init();
    for event in events {
        robot.handle(event);
    }
    robot.inner().0.0
}

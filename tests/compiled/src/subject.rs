//! One face for every generated machine, and for the interpreter.

use crate::world::{Fault, World};
use statechart_dsl::__private::chart::Chart;
use statechart_runtime::{Error, Outcome, StartError};
use std::convert::Infallible;

pub struct Case {
    pub name: &'static str,
    pub text: &'static str,
    /// `None` if `start` failed, or its future was dropped.
    pub start: fn(&mut World) -> Option<Box<dyn Subject>>,
    pub start_in: Option<StartIn>,
}

/// Takes the names of states, and whether to restore rather than start.
pub type StartIn = fn(&[String], bool, &mut World) -> Result<Box<dyn Subject>, StartError<()>>;

pub fn without_cause<E>(error: StartError<E>) -> StartError<()> {
    match error {
        StartError::Exclusive(a, b) => StartError::Exclusive(a, b),
        StartError::Choice(state) => StartError::Choice(state),
        StartError::Parameters(state) => StartError::Parameters(state),
        StartError::Runaway(outcome) => StartError::Runaway(outcome),
        _ => StartError::Action(()),
    }
}

#[derive(Debug)]
pub enum Call {
    /// The number makes the payload, if there is one.
    Send(String, u8),
    Advance(u128),
    Poll,
    Update,
    Draw,
}

impl Call {
    pub fn random(chart: &Chart, rng: &mut fastrand::Rng) -> Self {
        match rng.u8(..20) {
            0..4 if chart.clock.is_some() => Self::Advance(rng.u128(..9)),
            0..4 => Self::Advance(rng.u128(..18) * 50_000_000),
            4 => Self::Poll,
            5 if !chart.hooks.is_empty() => Self::Update,
            6 if !chart.hooks.is_empty() => Self::Draw,
            _ => {
                let public: Vec<_> = chart
                    .events
                    .iter()
                    .filter(|event| !event.is_internal)
                    .collect();
                Self::Send(rng.choice(public).unwrap().label.clone(), rng.u8(..4))
            }
        }
    }
}

/// The answer to every query.
#[derive(Debug, PartialEq)]
pub struct Look {
    pub leaves: Vec<String>,
    pub active: Vec<String>,
    pub suspended: Vec<String>,
    pub with_data: Vec<String>,
    pub is_done: bool,
    pub vars: Vec<Option<i128>>,
    pub deadline: Option<u128>,
    pub times: Vec<Option<u128>>,
    /// For each event, with each of four payloads.
    pub can: Vec<bool>,
}

/// The value of a var or a stopwatch, as the interpreter has it.
pub trait Number {
    fn get(self) -> i128;
}

macro_rules! numbers {
    ($($ty:ty),*) => {
        $(impl Number for $ty {
            fn get(self) -> i128 {
                self.into()
            }
        })*
    };
}
numbers!(bool, i8, i16, i32, u8, u16, u32);

impl Number for std::time::Duration {
    fn get(self) -> i128 {
        self.as_nanos() as i128
    }
}

pub trait Subject {
    /// `None` if the future was dropped.
    fn call(&mut self, call: &Call, world: &mut World) -> Option<String>;
    fn look(&self, world: &World) -> Look;
    fn state(&self) -> String;
    fn is_poisoned(&self) -> bool;
    /// Replaces the machine by its own snapshot, if it has them.
    fn reload(&mut self, as_text: bool) -> bool;
}

pub fn reload<M: serde::Serialize + serde::de::DeserializeOwned>(
    machine: &mut M,
    as_text: bool,
) -> bool {
    // Going through a `Value` also sorts the keys, which must not matter.
    let before = serde_json::to_value(&*machine).unwrap();
    *machine = if as_text {
        serde_json::from_value(before.clone()).unwrap_or_else(|error| panic!("{error}: {before}"))
    } else {
        postcard::from_bytes(postcard::to_slice(machine, &mut [0; 4096]).unwrap()).unwrap()
    };
    assert_eq!(serde_json::to_value(&*machine).unwrap(), before);
    true
}

pub fn reply(reply: impl Reply) -> String {
    reply.text()
}

pub trait Reply {
    fn text(self) -> String;
}

impl Reply for Outcome {
    fn text(self) -> String {
        format!("{self:?}")
    }
}

impl Reply for Fault {
    fn text(self) -> String {
        format!("{} failed", self.0)
    }
}

impl Reply for Infallible {
    fn text(self) -> String {
        match self {}
    }
}

impl<Event, E: Reply> Reply for Result<Outcome, Error<Event, E>> {
    fn text(self) -> String {
        match self {
            Ok(outcome) => outcome.text(),
            Err(Error::Action(fault)) => fault.text(),
            Err(_) => "Full".to_owned(),
        }
    }
}

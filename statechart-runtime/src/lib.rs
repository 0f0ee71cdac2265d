//! Harel statecharts, compiled to typed, `no_std`, heap-free Rust.
//!
//! Write a chart in [`statechart!`], or in a `.sc` file that `statechart_dsl::compile` turns into
//! code for [`include_chart!`]. This crate holds the few types that the generated code names, the
//! traits of every [`machine`], and an async [`driver`].
//!
//! | Feature | Default | Gives |
//! |---|---|---|
//! | `macros` | yes | [`statechart!`] |
//! | `serde` | no | Snapshots, for a machine that derives `Serialize` and `Deserialize` |
//! | `std`, `critical-section` | no | Somewhere for a [`trace`] to go, with `std` or without |
//! | `tokio` | no | `driver::TokioClock` |
//! | `embassy-time` | no | `driver::EmbassyClock` |

#![no_std]

mod children;
mod debug;
mod deferred;
pub mod driver;
mod error;
mod ids;
mod late;
pub mod machine;
mod mention;
mod numbers;
mod outcome;
mod packed;
mod queue;
mod run;
mod scoping;
#[cfg(feature = "serde")]
mod snapshot;
mod start;
mod step;
mod tables;
mod timers;
pub mod trace;

pub use error::{Error, UnknownName, UnlistedEvent};
pub use outcome::Outcome;
pub use start::StartError;
pub use step::Step;

/// Compiles the machines written inside it.
///
/// ```
/// statechart_runtime::statechart! {
///     machine Door {
///         state Closed { on Push if is_unlocked => Open do creak; }
///         state Open { after 5s => Closed; }
///     }
/// }
///
/// struct House { creaks: u32 }
///
/// impl DoorActions for House {
///     fn is_unlocked(&self) -> bool { true }
///     fn creak(&mut self) { self.creaks += 1 }
/// }
///
/// let mut house = House { creaks: 0 };
/// let mut door = Door::start(&mut house);
/// door.send(DoorEvent::Push, &mut house);
/// assert_eq!((door.state(), house.creaks), (DoorState::Open, 1));
/// door.advance(core::time::Duration::from_secs(5), &mut house);
/// assert_eq!(door.state(), DoorState::Closed);
/// ```
#[cfg(feature = "macros")]
#[macro_export]
macro_rules! statechart {
    ($($chart:tt)*) => {
        $crate::__private::statechart! { @runtime($crate) $($chart)* }
    };
}

/// Includes the machines that `statechart_dsl::compile` made from a chart file in `build.rs`.
///
/// The name is the file's path inside the folder that was compiled, without its extension:
/// `include_chart!("ghost")` for `charts/ghost.sc`.
#[macro_export]
macro_rules! include_chart {
    ($name:expr $(,)?) => {
        use $crate::__private::alias::*;
        ::core::include!(::core::concat!(::core::env!("OUT_DIR"), "/", $name, ".rs"));
    };
}

/// What generated code uses. Not API: it changes in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::debug::{filter, table, those};
    pub use crate::deferred::DeferredQueue;
    pub use crate::driver::host::GoOn;
    pub use crate::driver::run::{Ended, drive};
    pub use crate::driver::tasks::{Presence, Task, Visit};
    pub use crate::error::UNLISTED;
    pub use crate::ids::{StateId, find_by_name, prefix_of};
    pub use crate::late::Late;
    pub use crate::machine::call::{Call, Calls, Reply, apply, of_outcome, of_result};
    pub use crate::machine::inspect::{Probe, view};
    pub use crate::mention::{Mention, any};
    pub use crate::numbers::{Exact, clamped, exact, wide};
    pub use crate::outcome::{followed_by, is_halt, unless_halted};
    pub use crate::packed::Packed;
    pub use crate::run::{Run, Signal};
    pub use crate::scoping::{eval, type_of};
    pub use crate::start::{Starts, started_in, unless_failed};
    pub use crate::step::{taken, taken_on};
    pub use crate::tables::{has_bit, innermost, is_within};
    pub use crate::timers::{due, nearest, ticks_if, time_of};
    pub use core::convert::identity as typed;
    #[cfg(feature = "serde")]
    pub use serde;
    #[cfg(feature = "macros")]
    pub use statechart_macros::statechart;

    #[cfg(feature = "serde")]
    pub mod snapshot {
        pub use crate::snapshot::*;
    }

    pub mod children {
        pub use crate::children::*;
    }

    pub mod trace {
        pub use crate::trace::recorder::*;
    }

    /// Lets an included file name this crate whatever the user's manifest calls it.
    pub mod alias {
        pub use crate as statechart_runtime;
    }

    pub use crate::{
        __statechart_calls as calls, __statechart_child as child,
        __statechart_debug_by_name as debug_by_name, __statechart_ids as ids,
        __statechart_locals as locals, __statechart_machine as machine,
        __statechart_mention as mention, __statechart_observe_if_able as observe_if_able,
        __statechart_peek as peek, __statechart_require_serde as require_serde,
        __statechart_state_ids as state_ids,
    };
}

#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __statechart_require_serde {
    () => {};
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __statechart_require_serde {
    () => {
        ::core::compile_error!(
            "a machine that derives `Serialize` or `Deserialize` needs the feature `serde` of `statechart-runtime`"
        );
    };
}

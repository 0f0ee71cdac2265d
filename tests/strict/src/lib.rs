//! Generated code under the strictest settings, in editions 2021 and 2024. It has only to compile.

#![no_std]
#![forbid(unsafe_code)]
#![deny(
    warnings,
    missing_docs,
    missing_debug_implementations,
    clippy::pedantic
)]

/// The user's own types, with the names of those that generated code needs.
#[derive(Debug)]
pub struct Option;
/// As `Option`.
#[derive(Debug)]
pub struct Result;
/// As `Option`.
#[derive(Debug, Clone, Copy)]
pub enum Outcome {
    /// Hides the prelude's.
    Some,
    /// Hides the prelude's.
    None,
    /// Hides the prelude's.
    Ok,
    /// Hides the prelude's.
    Err,
}
pub use Outcome::{Err, None, Ok, Some};

/// Hides the runtime's.
#[derive(Debug)]
pub struct Step;
/// Hides the standard one.
#[derive(Debug)]
pub struct Duration;

statechart_runtime::statechart! {
    /// Uses most of the language.
    #[derive(serde::Serialize, serde::Deserialize)]
    pub machine Everything<T: Copy>(limit: T) {
        #[derive(Debug)]
        events<'a> { Text(&'a str), Judge { outcome: Outcome }, Later(u8), Pause, Back }
        error Result;
        hook update(dt: f32);
        view draw(canvas: &mut [u8]);
        stack SCREENS {
            parallel playing {
                let score: u32 = 0;
                state Left {
                    deep history Last;
                    state A { on Text(text) if is_long(text) => Pick do read(text, limit)?; }
                    choice Pick { if { *score > 1 } => Finished; else => A; }
                    final Finished;
                }
                state Right {
                    state C { on Judge { outcome: Outcome::Ok } => D do raise Pause; every 1.5s do { *score += 1; }; }
                    final D { enter do arrive(from, to); }
                }
                during update do step(&mut score, dt);
                during draw do paint(&score, canvas);
                on Pause => push Menu;
                on Later(_);
                on done => reenter Left.Last;
            }
            overlay state Menu { defer Later; on Back => pop; after nap() => pop; }
            on error(_) => reset playing;
        }
    }
}

/// The charts of `build.rs`.
pub mod included {
    #[allow(unused_imports)]
    use super::{Duration, Err, None, Ok, Option, Outcome, Result, Some, Step};

    statechart_runtime::include_chart!("ghost");
    statechart_runtime::include_chart!("ghost_basic");
    statechart_runtime::include_chart!("player");
}

macro_rules! toggle {
    ($name:ident, $on:ident, $payload:ty, $guard:expr) => {
        statechart_runtime::statechart! {
            pub machine $name {
                #[derive(Debug)]
                events { Flip($payload) }
                state Off { on Flip(amount) if { $guard(amount) } => $on; }
                state $on { on Flip(_) => Off; }
            }
        }
    };
}
toggle!(Lamp, Lit, u8, |amount| amount > 1);

/// A machine inside a function.
#[must_use]
pub fn inside_a_function() -> bool {
    struct Local;
    statechart_runtime::statechart! {
        machine Inner { state A { let local: Local = { Local }; on Go => B; } final B; }
    }
    let mut inner = Inner::start(&mut ());
    inner.send(InnerEvent::Go, &mut ());
    inner.is_done()
}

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
    statechart_runtime::include_chart!("large");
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

/// A machine that hides another of its name.
#[must_use]
pub fn hiding_a_machine() -> bool {
    statechart_runtime::statechart! {
        machine Lamp { state Dark { on Go => Broken; } final Broken; }
    }
    Lamp::start(&mut ()).is_in(LampStateId::Dark)
}

/// A module that takes away all it can, uses none of its machines, and may not say so.
#[no_implicit_prelude]
#[forbid(dead_code)]
#[allow(
    non_camel_case_types,
    non_upper_case_globals,
    missing_debug_implementations
)]
#[doc(hidden)]
pub mod hostile {
    macro_rules! hide {
        ($($ty:ident)*; $($constant:ident)*) => {
            $(pub struct $ty;)*
            $(pub const $constant: () = ();)*
        };
    }
    hide!(
        bool str u8 u32 usize Sized Iterator Clone From Default Error runtime fmt;
        cx run event done error id cell machine outcome dt steps left slot state name formatter
        offered settled signal kept value field_0 busy_data regions_pick left_pick from parts draft
        sink serializer values reply out index other loaded
    );

    macro_rules! calls_unseen {
        () => {
            let () = event;
        };
    }

    ::statechart_runtime::statechart! {
        #[allow(statechart::all)]
        machine Inline {
            events { Go(i8), Later(i8), Never { unread: i8 }, Pause }
            clock 10hz;
            error i8;
            action unused(amount: i8);
            hook update(frame: i8);
            stack Screens {
                parallel Regions {
                    state Left {
                        state Busy {
                            let count: i8 = { 1 };
                            defer Later;
                            on Go(amount) if { amount > *count } => Finished do fail()?;
                        }
                        final Finished;
                    }
                    state Right { on Go(_) do raise Later(1); every 1s if is_ready do tick; }
                    on done(Left) => Regions;
                    on Later(_) | Never { .. } | Pause => push Paused;
                    on error(_);
                }
                state Paused { during update do step(frame); on Pause => pop; }
            }
        }

        // It has no data, on which serde's own derive would fail here.
        #[derive(::serde::Serialize, ::serde::Deserialize)]
        machine Saved {
            events { Later(i8) }
            state A { defer Later; after 1s => B; }
            state B { on Later(_) => A; }
        }

        #[allow(statechart::all)]
        #[statechart(trace)]
        machine Traced {
            events { Go(i8), Later }
            error i8;
            var level: 0..=3;
            stack Screens {
                state A { let count: i8 = { 1 }; var lit: bool; on Go(1..) if { *count > 0 } => push B do level += 1, fail()?; }
                state B { defer Later; after nap() if is_ready => pop; }
                on error(0) | error(1);
            }
        }

        machine WithMacro { state A { on Go => B do { calls_unseen!(); }; } final B; }
    }

    ::statechart_runtime::include_chart!("ghost_basic");
    ::statechart_runtime::include_chart!("player");
}

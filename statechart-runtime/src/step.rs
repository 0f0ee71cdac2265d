//! What a machine shows of itself.

use core::fmt;

/// One thing that a machine does, as passed to `observe`. It displays as a line for a log.
///
/// `S` is the machine's state id, and `E` its event id. Each step comes before its own actions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Step<S, E> {
    /// `exit Walking`
    Exit(S),
    /// `enter Running`
    Enter(S),
    /// `suspend Playing`
    Suspend(S),
    /// `resume Playing`
    Resume(S),
    /// `ignored Jump`
    Ignored(E),
    /// `deferred Send`
    Deferred(E),
    /// `Walking => Running on Sprint`
    Transition {
        /// The state it is written on; `None` for the machine itself.
        source: Option<S>,
        /// Its first target: for a history its parent, for `pop` the layer that is resumed.
        target: Option<S>,
        /// `None` for a timer, `done`, an error, or an eventless transition.
        event: Option<E>,
    },
}

/// A transition that no event caused.
#[inline]
pub const fn taken<S, E>(source: S, target: S) -> Step<S, E> {
    Step::Transition {
        source: Some(source),
        target: Some(target),
        event: None,
    }
}

#[inline]
pub const fn taken_on<S, E>(source: S, target: S, event: E) -> Step<S, E> {
    Step::Transition {
        source: Some(source),
        target: Some(target),
        event: Some(event),
    }
}

impl<S: fmt::Display, E: fmt::Display> fmt::Display for Step<S, E> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exit(state) => write!(formatter, "exit {state}"),
            Self::Enter(state) => write!(formatter, "enter {state}"),
            Self::Suspend(state) => write!(formatter, "suspend {state}"),
            Self::Resume(state) => write!(formatter, "resume {state}"),
            Self::Ignored(event) => write!(formatter, "ignored {event}"),
            Self::Deferred(event) => write!(formatter, "deferred {event}"),
            Self::Transition {
                source,
                target,
                event,
            } => {
                match source {
                    Some(source) => write!(formatter, "{source}")?,
                    None => formatter.write_str("(machine)")?,
                }
                match target {
                    Some(target) => write!(formatter, " => {target}")?,
                    None => formatter.write_str(" stays")?,
                }
                event
                    .as_ref()
                    .map_or(Ok(()), |event| write!(formatter, " on {event}"))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    extern crate std;
    use super::Step;
    use std::string::ToString;

    #[test]
    fn a_step_reads_as_a_line() {
        let line = |source, target, event| {
            Step::Transition {
                source,
                target,
                event,
            }
            .to_string()
        };
        assert_eq!(line(Some("A"), Some("B"), Some("Go")), "A => B on Go");
        assert_eq!(line(Some("A"), None, Some("Go")), "A stays on Go");
        assert_eq!(line(None, Some("B"), None), "(machine) => B");
        assert_eq!(Step::<&str, &str>::Exit("A").to_string(), "exit A");
    }
}

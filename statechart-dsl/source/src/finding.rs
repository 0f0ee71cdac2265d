//! What the compiler has to tell the user, from a syntax error to a failed proof.

use crate::Span;

/// The kind of a finding, and the name of its lint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Code {
    UnreachableState,
    DeadTransition,
    DeadEnd,
    UnusedEvent,
    Conflict,
    HiddenTransition,
    RestartsRegions,
    StackMisuse,
    BusyLoop,
    OutOfRange,
    InexactTime,
    DistantState,
    AmbiguousGuard,
    MisspeltEvent,
    ScxmlImport,
    ScxmlExport,
    DiagramImport,
    NotProven,
    Livelock,
    Assertion,
    Invalid,
}

impl Code {
    pub const ALL: [Self; 21] = [
        Self::UnreachableState,
        Self::DeadTransition,
        Self::DeadEnd,
        Self::UnusedEvent,
        Self::Conflict,
        Self::HiddenTransition,
        Self::RestartsRegions,
        Self::StackMisuse,
        Self::BusyLoop,
        Self::OutOfRange,
        Self::InexactTime,
        Self::DistantState,
        Self::AmbiguousGuard,
        Self::MisspeltEvent,
        Self::ScxmlImport,
        Self::ScxmlExport,
        Self::DiagramImport,
        Self::NotProven,
        Self::Livelock,
        Self::Assertion,
        Self::Invalid,
    ];

    /// As in `#[allow(statechart::dead_end)]`.
    pub fn name(self) -> &'static str {
        match self {
            Self::UnreachableState => "unreachable_state",
            Self::DeadTransition => "dead_transition",
            Self::DeadEnd => "dead_end",
            Self::UnusedEvent => "unused_event",
            Self::Conflict => "conflict",
            Self::HiddenTransition => "hidden_transition",
            Self::RestartsRegions => "restarts_regions",
            Self::StackMisuse => "stack_misuse",
            Self::BusyLoop => "busy_loop",
            Self::OutOfRange => "out_of_range",
            Self::InexactTime => "inexact_time",
            Self::DistantState => "distant_state",
            Self::AmbiguousGuard => "ambiguous_guard",
            Self::MisspeltEvent => "misspelt_event",
            Self::ScxmlImport => "scxml_import",
            Self::ScxmlExport => "scxml_export",
            Self::DiagramImport => "diagram_import",
            Self::NotProven => "not_proven",
            Self::Livelock => "livelock",
            Self::Assertion => "assertion",
            Self::Invalid => "invalid",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Warning,
    Error,
}

/// A machine's place among those that were read together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct MachineId(pub usize);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub code: Code,
    pub severity: Severity,
    pub message: String,
    pub span: Span,
    /// The machines it is about: several for a fault in a fragment that they share, and none for
    /// a fault of the whole file.
    pub machines: Vec<MachineId>,
    /// Other places that explain it.
    pub labels: Vec<(Span, String)>,
    /// The fix.
    pub help: Option<String>,
    /// The labels of the states it is about.
    pub states: Vec<String>,
    /// The lines of a script that shows it.
    pub witness: Vec<String>,
}

impl Finding {
    /// A finding at its code's default severity.
    pub fn new(code: Code, span: Span, message: impl Into<String>) -> Self {
        let severity = match code {
            Code::Livelock | Code::Assertion | Code::Invalid => Severity::Error,
            _ => Severity::Warning,
        };
        Self {
            code,
            severity,
            message: message.into(),
            span,
            machines: Vec::new(),
            labels: Vec::new(),
            help: None,
            states: Vec::new(),
            witness: Vec::new(),
        }
    }

    pub fn invalid(span: Span, message: impl Into<String>) -> Self {
        Self::new(Code::Invalid, span, message)
    }

    #[must_use]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Sets the help, if there is any.
    #[must_use]
    pub fn help_if(mut self, help: Option<String>) -> Self {
        self.help = help.or(self.help);
        self
    }

    #[must_use]
    pub fn about(mut self, machine: MachineId) -> Self {
        self.machines.push(machine);
        self
    }

    /// Whether it is about that machine, or the whole file.
    pub fn concerns(&self, machine: MachineId) -> bool {
        self.machines.is_empty() || self.machines.contains(&machine)
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    #[must_use]
    pub fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.labels.push((span, text.into()));
        self
    }
}

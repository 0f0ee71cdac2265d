//! The statechart compiler, for build scripts: [`compile`] turns chart files into Rust.
//!
//! To write a chart inside Rust source instead, use `statechart_runtime::statechart!`.
//!
//! | Default feature | Gives |
//! |---|---|
//! | `pretty` | Formatted code, and errors shown with their lines of source |
//! | `scxml` | Reads `.scxml` files |
//! | `serde` | Snapshots, for machines that derive `Serialize` or `Deserialize` |
//!
//! The feature `diagrams` also reads PlantUML and Mermaid state diagrams, alone or in Markdown.

#[cfg(feature = "diagrams")]
mod diagram;
mod format;
mod passes;
mod picture;
#[cfg(feature = "scxml")]
mod scxml;
#[cfg(feature = "scxml")]
mod translation;

pub use passes::build_script::{Error, compile};

/// What the macro, the command line and the tests take from this crate, each by name. Not API: it
/// changes in any release.
#[doc(hidden)]
pub mod __private {
    pub mod source {
        pub use statechart_source::suggest::did_you_mean;
        pub use statechart_source::{FileId, SourceFile, Sources, Span, decode, limits, read};
    }
    pub mod finding {
        pub use statechart_source::finding::{Code, Finding, Severity};
        pub use statechart_source::report::render;
    }
    pub mod syntax {
        pub use statechart_chart::naming::{machine_type, snake};
        pub use statechart_syntax::tree::{Body, Item, ItemKind, Var};
        pub use statechart_syntax::{Run, Syntax, TokenKind, Tokens, Unsaved, block_comment_len};
    }
    pub mod chart {
        pub use statechart_chart::pattern::Shape;
        pub use statechart_chart::traced;
        pub use statechart_chart::{
            Action, ActionKind, ActionList, Assertion, AssertionKind, Assigned, Block, Bounds,
            Call, Calls, Chart, Comparison, ConstantValue, Datum, DatumId, Effect, EventId,
            ExpansionId, Form, Formula, Function, Guard, HookId, Init, Kind, Let, Operator,
            Passing, Pattern, Relation, Role, Signal, Source, StateId, Sum, Symbol, Term, Time,
            Transition, TransitionId, Trigger, Value, ValueKind, Var, VarId, VarKind, Variable,
            Written, joined,
        };
        pub use statechart_resolve::{from_text, resolve};
    }
    pub mod plan {
        pub use statechart_plan::{
            Cond, Label, Leaves, Observation, Plan, Role, SavedTimer, build, build_for_anywhere,
            fresh_targets, saved_timers,
        };
    }
    #[cfg(feature = "serde")]
    pub mod saved {
        pub use statechart_codegen::saved::{
            SavedField, data_setting, derives, needs_only_data, payload_names, payload_types,
            saved_fields, serde_settings,
        };
    }
    pub mod interpret {
        pub use statechart_interpret::{
            Answer, Asked, Command, Failure, Host, Machine, Message, Notice, Oracle, Outcome,
            Payload, Progress, Recorder, Reply, Report, Route, ScriptError, Session, Setting,
            SettingId, StartIn, Topic, Vocabulary, format_time, read_state,
        };
    }
    pub mod check {
        pub use statechart_check::{
            Answer, Engine, Progress, Reachability, run, run_on, run_reporting, spell,
        };
        #[cfg(feature = "tools")]
        pub use statechart_check::{
            Detail, Explanation, Guide, Occurrence, Passage, Script, Situation, Way, cover,
            explain, explain_at_a_glance, occurrences,
        };
    }
    pub mod picture {
        pub use crate::picture::{
            Edge, EdgeId, EdgeKind, Line, Node, NodeId, Picture, Role, Shade, Shape, View, dot,
            to_dot,
        };
    }
    #[cfg(feature = "scxml")]
    pub mod scxml {
        pub use crate::scxml::export;
    }
    pub mod passes {
        pub use crate::format::{Format, extension};
        pub use crate::passes::build_script::Build;
        pub use crate::passes::expand::expand;
        pub use crate::passes::{
            Compilation, Goal, Machine, read, run, run_reporting, rust_file, with_deep_stack,
        };
    }
}

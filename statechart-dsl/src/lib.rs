//! The statechart compiler, for build scripts: [`compile`] turns chart files into Rust.
//!
//! To write a chart inside Rust source instead, use `statechart_runtime::statechart!`.
//!
//! | Default feature | Gives |
//! |---|---|
//! | `pretty` | Formatted code, and errors shown with their lines of source |
//! | `scxml` | Reads `.scxml` files |
//! | `serde` | Snapshots, for machines that derive `Serialize` or `Deserialize` |

mod build_script;
mod chart;
mod check;
mod diagram;
mod expand;
mod finding;
mod interpret;
mod lean;
mod lifetimes;
mod limits;
mod naming;
mod passes;
mod plan;
mod report;
mod rust;
#[cfg(feature = "scxml")]
#[allow(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "not in the macro's build"
)]
mod scxml;
mod source;
mod suggest;
mod syntax;
mod trees;
mod units;

pub use build_script::{Error, compile};

/// What the macro and the command line share with this crate. Not API: it changes in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::build_script::Build;
    pub use crate::expand::expand;
    pub mod lean {
        pub use crate::lean::*;
    }
    pub mod limits {
        pub use crate::limits::*;
    }
    pub mod passes {
        pub use crate::passes::*;
    }
    pub mod report {
        pub use crate::report::*;
    }
    pub mod chart {
        pub use crate::chart::*;
    }
    pub mod check {
        pub use crate::check::*;
    }
    pub mod diagram {
        pub use crate::diagram::*;
    }
    pub mod finding {
        pub use crate::finding::*;
    }
    pub mod interpret {
        pub use crate::interpret::*;
    }
    pub mod plan {
        pub use crate::plan::*;
    }
    pub mod units {
        pub use crate::units::*;
    }
    pub mod naming {
        pub use crate::naming::*;
    }
    pub mod suggest {
        pub use crate::suggest::*;
    }
    pub mod syntax {
        pub use crate::syntax::*;
    }
    #[cfg(feature = "scxml")]
    pub mod scxml {
        pub use crate::scxml::*;
    }
    pub mod source {
        pub use crate::source::*;
    }
}

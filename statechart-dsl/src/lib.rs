//! The statechart compiler.

extern crate alloc;

mod chart;
mod diagram;
mod finding;
mod limits;
mod naming;
mod source;
mod suggest;
mod syntax;

/// What the macro and the command line share with this crate. Not API: it changes in any release.
#[doc(hidden)]
pub mod __private {
    pub mod chart {
        pub use crate::chart::*;
    }
    pub mod diagram {
        pub use crate::diagram::*;
    }
    pub mod finding {
        pub use crate::finding::*;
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
    pub mod source {
        pub use crate::source::*;
    }
}

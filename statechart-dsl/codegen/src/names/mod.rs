//! What things are called: in the user's module, and inside generated code.

mod public;
mod scope;
mod set;

pub use public::{Names, collisions, shown_children};
pub use scope::Scope;
pub use set::{NameSet, mentions, param_name, unqualified};

//! Where a piece of code stands, and what it may do there.

use proc_macro2::TokenStream;
use statechart_chart::{EventId, HookId, StateId};
use statechart_plan::Family;
use std::collections::BTreeSet;

/// What is in scope where a piece of code stands.
#[derive(Clone)]
pub struct Site {
    /// The machine's core.
    pub core: TokenStream,
    /// Of the signal being offered.
    pub family: Option<Family>,
    /// Which event it is, if that is known here.
    pub event: Option<EventId>,
    /// Whether that is known not to be an internal event.
    pub is_sent: bool,
    pub hook: Option<HookId>,
    /// The state whose data is still separate locals.
    pub making: Option<StateId>,
    /// The bindings that are references to what the user's pattern would have moved.
    pub borrowed: BTreeSet<String>,
    /// Inside `Op::Together`, where handed values wait in options.
    pub is_together: bool,
    /// In what follows an action's failure.
    pub has_failed: bool,
}

impl Site {
    pub fn new(core: TokenStream) -> Self {
        Self {
            core,
            family: None,
            event: None,
            is_sent: false,
            hook: None,
            making: None,
            borrowed: BTreeSet::new(),
            is_together: false,
            has_failed: false,
        }
    }
}

/// What a piece of code may do to the data that it mentions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// A guard, a time or a view.
    Reads,
    /// Arguments, which may lend data as `&mut`, though their blocks only read.
    Lends,
    /// An action's or an initialiser's block.
    Changes,
}

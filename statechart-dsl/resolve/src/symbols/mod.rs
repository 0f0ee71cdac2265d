//! The symbol tables. Each owns one kind of name: it declares them, looks them up, and words the
//! error for one that is unknown.

pub mod events;
pub mod functions;
pub mod hooks;
pub mod states;
pub mod timers;
pub mod variables;

use crate::base::draft::Draft;

/// The draft with its tables, for what may name anything.
pub struct Env<'a> {
    pub draft: Draft<'a>,
    pub states: states::States<'a>,
    pub events: events::Events<'a>,
    pub functions: functions::Functions<'a>,
    pub hooks: hooks::Hooks<'a>,
    pub timers: timers::Timers<'a>,
    pub variables: variables::Variables<'a>,
}

impl<'a> Env<'a> {
    pub fn new(draft: Draft<'a>) -> Self {
        Self {
            draft,
            states: Default::default(),
            events: Default::default(),
            functions: Default::default(),
            hooks: Default::default(),
            timers: Default::default(),
            variables: Default::default(),
        }
    }
}

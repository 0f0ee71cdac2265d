//! Any machine by its names alone, for a debug overlay.

use core::fmt;
use core::time::Duration;

/// Shows a machine of any type. `&dyn Inspect` can stand for each of several.
///
/// ```
/// use statechart_runtime::machine::Inspect;
///
/// statechart_runtime::statechart! {
///     machine Door { state Open { after 5s => Closed; on Slam => Closed; } state Closed { on Push => Open; } }
///     machine Lamp { state Dark { on Press => Lit; } state Lit { on Press => Dark; } }
/// }
///
/// let machines: [&dyn Inspect; 2] = [&Door::start(&mut ()), &Lamp::start(&mut ())];
/// assert_eq!(
///     machines.map(|machine| machine.inspect().to_string()),
///     ["Door in Open for 5s, hears Slam", "Lamp in Dark, hears Press"]
/// );
/// ```
pub trait Inspect {
    /// Where the machine is, and what it waits for.
    fn inspect(&self) -> View<'_>;
}

/// A machine's states and events, by their places in its lists of ids.
pub trait Probe {
    fn name(&self) -> &'static str;

    /// The state's name, if it is active.
    fn active(&self, state: usize) -> Option<&'static str>;

    fn event(&self, event: usize) -> &'static str;

    fn state_count(&self) -> usize;

    /// For each event, the states whose own transitions name it: a place, and a bit for each of
    /// the 64 from there. The machine itself comes after the last state.
    fn hearers(&self) -> &'static [&'static [(usize, u64)]];

    fn time_left(&self) -> Option<Duration>;

    fn has_ended(&self) -> bool;
}

/// What [`Inspect`] shows. It displays as one line.
#[derive(Clone, Copy)]
pub struct View<'a>(&'a dyn Probe);

pub fn view(machine: &dyn Probe) -> View<'_> {
    View(machine)
}

impl<'a> View<'a> {
    /// The machine's name in its chart.
    #[must_use]
    pub fn name(self) -> &'static str {
        self.0.name()
    }

    /// The names of all the active states, each before those inside it.
    pub fn states(self) -> impl Iterator<Item = &'static str> + Clone + use<'a> {
        (0..self.0.state_count()).filter_map(move |state| self.0.active(state))
    }

    /// The time until the next timer fires, also for a machine that counts ticks.
    #[must_use]
    pub fn time_left(self) -> Option<Duration> {
        self.0.time_left()
    }

    /// The events that can be sent and that a transition of an active state names, whatever its guard.
    pub fn events(self) -> impl Iterator<Item = &'static str> + Clone + use<'a> {
        let is_active =
            move |state| state == self.0.state_count() || self.0.active(state).is_some();
        let has_active = move |&(first, bits): &(usize, u64)| {
            (0..64).any(|bit| bits >> bit & 1 == 1 && is_active(first + bit))
        };
        (self.0.hearers().iter().enumerate())
            .filter(move |(_, hearers)| !self.0.has_ended() && hearers.iter().any(has_active))
            .map(move |(event, _)| self.0.event(event))
    }
}

fn list(
    formatter: &mut fmt::Formatter<'_>,
    lead: &str,
    names: impl Iterator<Item = &'static str>,
) -> fmt::Result {
    let gaps = core::iter::once(lead).chain(core::iter::repeat(", "));
    gaps.zip(names)
        .try_for_each(|(gap, name)| write!(formatter, "{gap}{name}"))
}

impl fmt::Display for View<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())?;
        list(formatter, " in ", self.states())?;
        if let Some(time) = self.time_left() {
            write!(formatter, " for {time:?}")?;
        }
        list(formatter, ", hears ", self.events())
    }
}

impl fmt::Debug for View<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

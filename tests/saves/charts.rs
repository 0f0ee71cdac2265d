//! Seeded charts full of timers, each with a later version in which the timers were edited.
//!
//! A timer keeps its `id` through the edits. The charts do not show it, so a loader has to work it out.

use fastrand::Rng;

pub const COUNT: u64 = 12;

/// In the order that they are written. `Main` is a parallel state, and `Menu` is pushed over it.
pub const STATES: [&str; 8] = ["Main", "Left", "L0", "L1", "Right", "R0", "R1", "Menu"];
pub const MENU: usize = 7;
/// What the machine's data `span` holds.
pub const SPAN: u32 = 13;

/// Where a timer of this state goes, if it has a target.
pub fn neighbour(state: usize) -> Option<usize> {
    match state {
        2 | 5 => Some(state + 1),
        3 | 6 => Some(state - 1),
        MENU => Some(0),
        _ => None,
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Literal,
    Constant,
    Call,
    Data,
}

#[derive(Clone)]
pub struct Timer {
    pub id: u32,
    pub state: usize,
    pub name: Option<String>,
    pub repeats: bool,
    pub seconds: u32,
    pub source: Source,
    pub is_guarded: bool,
    pub has_target: bool,
    /// What its action tells the context.
    pub note: u32,
    /// Whether the events `Stop{id}` and `Restart{id}` act on it.
    pub is_controlled: bool,
    pub was: Option<String>,
}

pub struct Chart {
    pub has_clock: bool,
    /// Whether its leaves have new names, with `was`.
    pub is_renamed: bool,
    /// By state, and then as written.
    pub timers: Vec<Timer>,
}

impl Timer {
    fn random(rng: &mut Rng, id: u32, state: usize) -> Self {
        let is_named = rng.u8(..3) == 0;
        let mut timer = Self {
            id,
            state,
            name: is_named.then(|| format!("t{id}")),
            repeats: rng.u8(..4) == 0,
            seconds: 0,
            source: Source::Literal,
            is_guarded: rng.u8(..3) == 0,
            has_target: neighbour(state).is_some() && rng.bool(),
            note: id,
            is_controlled: is_named && rng.bool(),
            was: None,
        };
        let seconds = rng.u32(1..30);
        timer.retune(rng, seconds);
        timer
    }

    fn retune(&mut self, rng: &mut Rng, seconds: u32) {
        (self.source, self.seconds) = match rng.u8(..10) {
            0 => (Source::Call, seconds),
            1 => (Source::Data, SPAN),
            2 | 3 => (Source::Constant, seconds),
            _ => (Source::Literal, seconds),
        };
    }

    fn trigger(&self) -> String {
        let keyword = if self.repeats { "every" } else { "after" };
        match self.source {
            Source::Literal => format!("{keyword} {}s", self.seconds),
            Source::Constant => format!("{keyword} TIME_{}", self.id),
            Source::Call => format!("{keyword} wait({})", self.seconds),
            Source::Data => format!("{keyword} span"),
        }
    }

    fn key(&self) -> String {
        self.name.clone().unwrap_or_else(|| self.trigger())
    }

    /// Edits that leave it something to be known by: its name, a `was`, what it does, or its length.
    fn edited(&self, rng: &mut Rng, siblings: &[Self]) -> Self {
        let mut new = self.clone();
        let changes_what_it_does = rng.u8(..3) == 0;
        if changes_what_it_does {
            new.note += 100;
            if self.name.is_none() && rng.bool() {
                return new;
            }
            new.has_target ^= neighbour(self.state).is_some() && rng.bool();
            if self.name.is_none() || rng.bool() {
                new.was = Some(self.key());
                new.name = self.name.as_ref().map(|name| format!("{name}_now"));
            }
        } else if rng.u8(..3) == 0 {
            new.name = rng.bool().then(|| format!("other{}", self.id));
        }
        match rng.u8(..4) {
            0 => {}
            1 => new.retune(rng, self.seconds),
            2 => {
                let seconds = siblings[rng.usize(..siblings.len())].seconds;
                new.retune(rng, seconds);
            }
            _ => {
                let seconds = rng.u32(1..30);
                new.retune(rng, seconds);
            }
        }
        new.is_guarded ^= rng.u8(..4) == 0;
        new.repeats ^= new.was.is_none() && rng.u8(..8) == 0;
        new.is_controlled &= new.name.is_some() && rng.u8(..4) > 0;
        new
    }
}

/// Whether each timer can be told from the others, so that there is one right answer.
fn is_unambiguous(old: &[Timer], new: &[Timer]) -> bool {
    let has_namesake = |timer: &Timer, others: &[Timer]| {
        let mut others = others.iter().filter(|other| other.id != timer.id);
        others.any(|other| other.seconds == timer.seconds)
    };
    let is_kept = |timer: &Timer| new.iter().any(|other| other.id == timer.id);
    let removed: Vec<Timer> = old
        .iter()
        .filter(|timer| !is_kept(timer))
        .cloned()
        .collect();
    new.iter().all(
        |timer| match old.iter().find(|before| before.id == timer.id) {
            None => {
                let takes_over = timer.has_target && removed.iter().any(|gone| gone.has_target);
                timer.source != Source::Call && !takes_over && !has_namesake(timer, old)
            }
            Some(before) if before.name.is_none() && before.note != timer.note => {
                !has_namesake(before, old) && !has_namesake(before, new)
            }
            Some(_) => true,
        },
    )
}

/// One state's timers, before and after.
fn timers(rng: &mut Rng, state: usize) -> (Vec<Timer>, Vec<Timer>) {
    let id = |at: u32| state as u32 * 10 + at;
    if rng.u8(..6) == 0 {
        // Timers that differ only in length are known by their order.
        let first = Timer {
            name: None,
            is_controlled: false,
            source: Source::Literal,
            ..Timer::random(rng, id(0), state)
        };
        let mut twins = |parity: u32| -> Vec<Timer> {
            let twin = |at| Timer {
                id: id(at),
                seconds: rng.u32(1..15) * 2 + parity,
                ..first.clone()
            };
            (0..3).map(twin).collect()
        };
        return (twins(0), twins(1));
    }
    loop {
        let old: Vec<Timer> = (0..rng.u32(1..5))
            .map(|at| Timer::random(rng, id(at), state))
            .collect();
        let mut new = Vec::new();
        for timer in &old {
            if rng.u8(..6) > 0 {
                new.push(timer.edited(rng, &old));
            }
        }
        if rng.u8(..3) == 0 {
            new.push(Timer::random(rng, id(9), state));
        }
        rng.shuffle(&mut new);
        if is_unambiguous(&old, &new) {
            return (old, new);
        }
    }
}

/// A chart, and its later version.
pub fn versions(seed: u64) -> [Chart; 2] {
    let mut rng = Rng::with_seed(seed);
    let (old, new): (Vec<_>, Vec<_>) = (0..STATES.len())
        .map(|state| timers(&mut rng, state))
        .unzip();
    let has_clock = seed.is_multiple_of(2);
    [(old, false), (new, seed.is_multiple_of(3))].map(|(timers, is_renamed)| Chart {
        has_clock,
        is_renamed,
        timers: timers.concat(),
    })
}

impl Chart {
    fn name(&self, state: usize) -> String {
        let is_new = self.is_renamed && neighbour(state).is_some();
        format!("{}{}", STATES[state], if is_new { "Now" } else { "" })
    }

    fn items(&self, state: usize) -> String {
        let mut text = String::new();
        for timer in self.timers.iter().filter(|timer| timer.state == state) {
            if let Some(was) = &timer.was {
                text += &format!("#[statechart(was = {was:?})] ");
            }
            if let Some(name) = &timer.name {
                text += &format!("timer {name} ");
            }
            text += &timer.trigger();
            if timer.is_guarded {
                text += " if is_open";
            }
            match neighbour(state).filter(|_| timer.has_target) {
                Some(_) if state == MENU => text += " => pop",
                Some(target) => text += &format!(" => {}", self.name(target)),
                None => {}
            }
            text += &format!(" do note({});\n", timer.note);
            if let (Some(name), true) = (&timer.name, timer.is_controlled) {
                let id = timer.id;
                text += &format!("on Stop{id} do stop {name}; on Restart{id} do restart {name};\n");
            }
        }
        text
    }

    fn leaf(&self, state: usize, parent: &str, transition: &str) -> String {
        let was = match self.is_renamed {
            true => format!("#[statechart(was = \"{parent}.{}\")]", STATES[state]),
            false => String::new(),
        };
        format!(
            "{was} state {} {{\n{}{transition};\n}}\n",
            self.name(state),
            self.items(state)
        )
    }

    fn region(&self, state: usize) -> String {
        let name = STATES[state];
        let [first, second] = [(1, 2), (2, 1)].map(|(own, other)| {
            let flip = format!("on Flip{name} => {}", self.name(state + other));
            self.leaf(state + own, &format!("Screens.Main.{name}"), &flip)
        });
        format!("state {name} {{\n{}{first}{second}}}\n", self.items(state))
    }

    /// The constants and the machine, as Rust. `Time` and `seconds` are the including module's.
    pub fn text(&self) -> String {
        let constants = self
            .timers
            .iter()
            .filter(|timer| timer.source == Source::Constant);
        let constants: String = constants
            .map(|timer| {
                format!(
                    "const TIME_{}: Time = seconds({});\n",
                    timer.id, timer.seconds
                )
            })
            .collect();
        let clock = if self.has_clock { "clock 1hz;" } else { "" };
        let (main, left, right) = (self.items(0), self.region(1), self.region(4));
        let menu = self.leaf(MENU, "Screens", "on Pause => pop");
        format!(
            "{constants}statechart_runtime::statechart! {{
            #[statechart(budget = 1)] #[allow(statechart::all)] #[derive(serde::Serialize, serde::Deserialize)]
            pub machine M(span: Time) {{
                {clock}
                action note(number: u32);
                action wait(whole: u32) -> Time;
                on Never if is_open do note(0);
                state Unused {{ after wait(1); }}
                initial Screens;
                stack Screens {{
                    parallel Main {{\n{main}on Pause => push {};\n{left}{right}}}
                    {menu}
                }}
            }} }}",
            self.name(MENU)
        )
    }
}

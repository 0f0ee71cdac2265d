//! Seeded timed charts in which some regions are copies of each other, or very nearly.
//!
//! The copies share a var that can hold their numbers, and a hub that hears what they raise and
//! raises what they all hear. The assertions are about the hub and one of the copies.

use fastrand::Rng;
use std::fmt::Write;

pub fn random(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let copies = 3 + usize::from(seed.is_multiple_of(5));
    let mut writer = Writer {
        states: rng.usize(2..=3),
        has_stopwatches: rng.u8(..3) == 0,
        has_count: rng.u8(..5) == 0,
        is_careless: rng.u8(..3) == 0,
        copies,
        rng,
    };
    let template = writer.copy();
    let mut regions = Vec::from_iter((1..=copies).map(|n| template.replace('#', &n.to_string())));
    if writer.is_careless && writer.rng.bool() {
        let (old, new) = writer.any([
            ("100ms", "200ms"),
            ("==", "!="),
            ("after", "every"),
            ("Up", "Down"),
        ]);
        regions[copies - 1] = regions[copies - 1].replacen(old, new, 1);
    }
    let place = writer.rng.usize(..=copies);
    regions.insert(place, writer.hub());

    let asked = writer.rng.usize(1..=copies);
    let mut assertions = String::new();
    for kind in [
        "never",
        "never",
        "reachable",
        "recoverable",
        "lasting",
        "lasting",
    ] {
        let (hub, own) = (writer.rng.u8(..3), writer.rng.usize(..writer.states));
        let condition = match writer.rng.u8(..6) {
            0 | 1 => format!("in(H{hub})"),
            2 => format!("in(S{asked}x{own})"),
            3 => format!("in(H{hub}) && id == {}", writer.rng.usize(..=copies)),
            _ => format!("in(H{hub}) && in(S{asked}x{own})"),
        };
        _ = match kind {
            "lasting" => writeln!(
                assertions,
                "assert never {condition} for more than {};",
                writer.time()
            ),
            _ => writeln!(assertions, "assert {kind} {condition};"),
        };
    }
    // It acts in the turn of the first region that has no transition for the event.
    let outer = writer.any([
        "",
        "",
        "on All do last = 0;",
        "on Reset do id = 0;",
        "on Up do last = 0;",
    ]);
    let wall = if seed % 4 == 3 { "wall" } else { "" };
    format!(
        "machine M {{ clock {wall} 10hz; internal events {{ Up, Down, All }}
        var id: 0..={copies}; var last: 0..={copies};
        {assertions} parallel P {{ {outer}\n{}}}
        state Off {{ after 200ms => P; on Reset => P; }} }}\n",
        regions.concat()
    )
}

struct Writer {
    rng: Rng,
    copies: usize,
    states: usize,
    has_stopwatches: bool,
    has_count: bool,
    /// Whether it may write what tells the copies apart.
    is_careless: bool,
}

impl Writer {
    fn any<T: Copy, const N: usize>(&mut self, choices: [T; N]) -> T {
        choices[self.rng.usize(..N)]
    }

    fn time(&mut self) -> String {
        format!("{}00ms", self.rng.u8(1..=3))
    }

    /// With `#` for its number.
    fn copy(&mut self) -> String {
        let mut text = String::from("state C# {\n");
        if self.has_count {
            text += "var n: 0..=1;\n";
        }
        for state in 0..self.states {
            _ = writeln!(text, "state S#x{state} {{");
            if self.has_stopwatches && state == 1 {
                text += "stopwatch w;\n";
            }
            if self.is_careless && self.rng.u8(..8) == 0 {
                text += self.any([
                    "enter do id = #;\n",
                    "enter do raise Up;\n",
                    "exit do raise Down;\n",
                ]);
            }
            for at in 0..self.rng.u8(1..=2) {
                let target = if at == 0 {
                    (state + 1) % self.states
                } else {
                    self.rng.usize(..self.states)
                };
                text += &self.transition(state, target);
            }
            if self.rng.u8(..8) == 0 {
                _ = writeln!(text, "every {} do work;", self.time());
            }
            text += "}\n";
        }
        text + "}\n"
    }

    fn transition(&mut self, state: usize, target: usize) -> String {
        let (mut line, is_shared) = match self.rng.u8(..10) {
            ..4 => (format!("after {}", self.time()), false),
            4 => (format!("every {}", self.time()), false),
            5..8 => ("on Go#".to_owned(), false),
            _ => (self.any(["on All", "on Reset"]).to_owned(), true),
        };
        line += &match self.rng.u8(..12) {
            ..6 if self.has_stopwatches && state == 1 => {
                format!(" if w {} {}", self.any([">", ">=", "<"]), self.time())
            }
            0..3 => self
                .any([" if id == 0", " if id == #", " if id != #", " if last == #"])
                .to_owned(),
            3 => format!(" if in(H{})", self.rng.u8(..3)),
            4 if self.has_count => " if n == 1".to_owned(),
            _ => String::new(),
        };
        _ = write!(line, " => S#x{target}");
        if self.has_count && self.rng.u8(..4) == 0 {
            line += " do n = 1 - n";
        } else if !is_shared || self.is_careless {
            line += self.any([
                " do id = #",
                " do id = #",
                " do id = 0",
                " do raise Up",
                " do raise Up",
                " do raise Down",
                "",
            ]);
        }
        line + ";\n"
    }

    fn hub(&mut self) -> String {
        let mut text = String::from("state Hub {\n");
        for state in 0..3 {
            _ = writeln!(text, "state H{state} {{");
            for at in 0..self.rng.u8(1..=3) {
                let (trigger, is_timer) = match self.rng.u8(..8) {
                    ..3 => (format!("after {}", self.time()), true),
                    _ => (
                        self.any(["on Up", "on Up", "on Down", "on Reset"])
                            .to_owned(),
                        false,
                    ),
                };
                let other = self.rng.usize(1..=self.copies);
                let guard = match self.rng.u8(..10) {
                    0 if self.is_careless => format!(" if in(S{other}x1)"),
                    1 if self.is_careless => format!(" if id {} {other}", self.any(["==", "<"])),
                    2 | 3 => self
                        .any([" if id == 0", " if id != 0", " if id == last"])
                        .to_owned(),
                    _ => String::new(),
                };
                let target = match self.rng.u8(..12) {
                    _ if at == 0 => format!("H{}", (state + 1) % 3),
                    0 | 1 if is_timer || self.is_careless => "Off".to_owned(),
                    _ => format!("H{}", self.rng.u8(..3)),
                };
                let action = match self.rng.u8(..6) {
                    0 | 1 if is_timer => " do raise All",
                    2 => " do last = id",
                    _ => "",
                };
                _ = writeln!(text, "{trigger}{guard} => {target}{action};");
            }
            text += "}\n";
        }
        text + "}\n"
    }
}

//! Charts whose findings depend on time, for the checker's tests and benchmark.

use fastrand::Rng;
use std::fmt::Write;

/// Fischer's lock. A write takes at most 2 units, so it is safe if a process waits for longer.
pub fn fischer(processes: usize, wait: u32, unit: &str) -> String {
    let (mut assertions, mut lock, mut regions) = (String::new(), String::new(), String::new());
    for n in 0..processes {
        for other in 0..n {
            let _ = writeln!(
                assertions,
                "assert never in(Inside{other}) && in(Inside{n});"
            );
        }
        let _ = writeln!(
            lock,
            "state Held{n}; on Write{n} if in(Asking{n}) => Held{n}; on Leave{n} if in(Inside{n}) => Free;"
        );
        let _ = writeln!(
            regions,
            "state Process{n} {{
                state Idle{n} {{ on Try{n} if in(Free) => Asking{n}; }}
                state Asking{n} {{ on Write{n} => Waiting{n}; after 2{unit} do raise Write{n}; }}
                state Waiting{n} {{ after {wait}{unit} if in(Held{n}) => Inside{n}; after {wait}{unit} => Idle{n}; }}
                state Inside{n} {{ on Leave{n} => Idle{n}; }}
            }}"
        );
    }
    format!(
        "machine Fischer {{ {assertions} parallel All {{ state Lock {{ state Free; {lock} }} {regions} }} }}"
    )
}

/// Regions that share nothing, each with a timeout around two timers. No two lengths are alike.
pub fn independent(regions: usize) -> String {
    let mut text =
        String::from("machine Independent { assert recoverable in(Idle0); parallel All {\n");
    for n in 0..regions {
        let [on, off, timeout, rest] = [101, 257, 1_009, 499].map(|base| base + 14 * n);
        let _ = writeln!(
            text,
            "state R{n} {{
                state Idle{n} {{ after {rest}ms => Busy{n}; }}
                state Busy{n} {{
                    after {timeout}ms => Idle{n};
                    on Stop{n} => Idle{n};
                    state On{n} {{ after {on}ms => Off{n}; }}
                    state Off{n} {{ after {off}ms => On{n}; }}
                }}
            }}"
        );
    }
    text + "} }\n"
}

/// Two seeded regions whose states have timeouts beside polls, watchdogs and timers that only work.
pub fn supervised(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let wall = if seed % 4 == 3 { "wall" } else { "" };
    let mut text = format!("machine M {{ clock {wall} 10hz; events {{ E0, E1 }} parallel P {{\n");
    for region in 0..2 {
        _ = writeln!(text, "state R{region} {{");
        for state in 0..4 {
            _ = writeln!(text, "state S{region}x{state} {{");
            for at in 0..rng.u8(1..=3) {
                let (time, event) = (format!("{}00ms", rng.u8(1..=4)), rng.u8(..2));
                let go = format!("=> S{region}x{}", rng.u8(..4));
                let other = format!("in(S{}x{})", 1 - region, rng.u8(..4));
                let name = format!("dog{region}x{state}x{at}");
                text += &match rng.u8(..12) {
                    ..3 => format!("after {time} {go};"),
                    3 => format!("after {time} if {other} {go};"),
                    4 => format!("every {time} if {other} {go};"),
                    5 => format!("every {time} if g0 {go};"),
                    6 => format!("every {time} if !g0 && {other} {go};"),
                    7 => format!("every {time} if g0 || {other} {go};"),
                    8 => format!("every {time} do work;"),
                    9 => format!("on E{event} {go};"),
                    _ => format!("timer {name} after {time} {go}; on E{event} do restart {name};"),
                };
            }
            text += "}\n";
        }
        text += "}\n";
    }
    text + "} }\n"
}

/// A seeded chart that is mostly timers, with one assertion of each kind. Under a clock its times
/// are a few ticks; without one they are as many tenths of a second, some a little more.
pub fn random(seed: u64, has_clock: bool) -> String {
    let mut writer = Writer {
        rng: Rng::with_seed(seed),
        has_clock,
        nodes: Vec::new(),
        seed,
        text: String::new(),
    };
    writer.grow("machine", 0, 4 + seed as usize % 9);
    writer.text += "machine M { events { E0, E1, E2 } queue 3;\n";
    let is_wall = seed % 13 >= 9;
    writer.text += match (has_clock, is_wall) {
        (true, true) => "clock wall 10hz;\n",
        (true, false) => "clock 10hz;\n",
        (false, true) => "clock wall;\n",
        (false, false) => "",
    };
    if writer.has_vars() {
        writer.text += "var n: 0..=2;\n";
    }
    for kind in ["never", "reachable", "recoverable", "never"]
        .into_iter()
        .enumerate()
    {
        let (a, b) = (writer.any_state(), writer.any_state());
        let operator = writer.rng.choice(["&& ", "&& !", "|| "]).unwrap();
        let time = if kind.0 == 3 {
            format!(" for more than {}", writer.time())
        } else {
            String::new()
        };
        let _ = writeln!(
            writer.text,
            "assert {} in(S{a}) {operator}in(S{b}){time};",
            kind.1
        );
        if kind.0 == 0 {
            let _ = writeln!(writer.text, "assert on E0 if in(S{a}) => !in(S{b});");
        }
    }
    let state = writer.any_state();
    let _ = writeln!(writer.text, "assert handled E1 if in(S{state});");
    writer.children(0);
    writer.text + "}\n"
}

struct Node {
    keyword: &'static str,
    parent: usize,
    children: Vec<usize>,
}

struct Writer {
    rng: Rng,
    has_clock: bool,
    /// Some features come only with some seeds, so that they do not drown the others.
    seed: u64,
    nodes: Vec<Node>,
    text: String,
}

impl Writer {
    fn percent(&mut self, chance: u8) -> bool {
        self.rng.u8(..100) < chance
    }

    fn has_vars(&self) -> bool {
        self.seed % 7 < 3
    }

    fn grow(&mut self, keyword: &'static str, parent: usize, size: usize) -> usize {
        let at = self.nodes.len();
        self.nodes.push(Node {
            keyword,
            parent,
            children: Vec::new(),
        });
        let mut sizes = vec![0; self.rng.usize(2..=3).min(size)];
        for _ in sizes.len()..size {
            let child = self
                .rng
                .usize(..if keyword == "machine" { 1 } else { sizes.len() });
            sizes[child] += 1;
        }
        for size in sizes {
            let inner = match (size, self.rng.u8(..10)) {
                (4.., ..5) => "parallel",
                (2.., 7..) => "stack",
                _ => "state",
            };
            let child = self.grow(inner, at, size);
            self.nodes[at].children.push(child);
        }
        at
    }

    fn any_state(&mut self) -> usize {
        self.rng.usize(1..self.nodes.len())
    }

    fn time(&mut self) -> String {
        let least = u32::from(self.seed % 5 != 1);
        let odd = if self.has_clock {
            0
        } else {
            self.rng.choice([0, 0, 0, 1, 37]).unwrap()
        };
        format!("{}ms", 100 * self.rng.u32(least..=5) + odd)
    }

    /// A timer's time. A call's name has its bounds in tenths of a second.
    fn length(&mut self) -> String {
        if self.seed % 11 >= 4 || !self.percent(35) {
            return self.time();
        }
        let least = self.rng.u8(1..=4);
        let most = least + self.rng.u8(1..=2);
        format!("span_{least}_{most}().clamp({least}00ms, {most}00ms)")
    }

    fn children(&mut self, at: usize) {
        for child in self.nodes[at].children.clone() {
            let _ = writeln!(self.text, "{} S{child} {{", self.nodes[child].keyword);
            if self.seed % 4 == 2 && self.percent(30) {
                let _ = writeln!(self.text, "defer E{};", self.rng.u8(..2));
            }
            if self.has_vars() {
                let _ = writeln!(self.text, "stopwatch w{child};");
            }
            if self.percent(8) {
                let _ = writeln!(self.text, "enter do raise E{};", self.rng.u8(..3));
            }
            let is_leaf = self.nodes[child].children.is_empty();
            for _ in 0..if is_leaf {
                self.rng.u8(1..=3)
            } else {
                self.rng.u8(..=1)
            } {
                self.transition(child);
            }
            self.children(child);
            self.text += "}\n";
        }
    }

    fn transition(&mut self, at: usize) {
        let (mut line, is_eventless) = match self.rng.u8(..20) {
            ..9 => (format!("after {}", self.length()), false),
            9..13 => (format!("every {}", self.length()), false),
            13 | 14 if self.seed.is_multiple_of(3) => (String::new(), true),
            _ => (format!("on E{}", self.rng.u8(..3)), false),
        };
        if self.has_vars() && self.percent(40) {
            let relation = self.rng.choice(["==", "!=", "<", "<=", ">", ">="]).unwrap();
            let parent = self.nodes[at].parent;
            line += &match self.rng.u8(..4) {
                0 if parent > 0 && !is_eventless => {
                    format!(" if w{parent} {relation} {}", self.time())
                }
                ..3 if !is_eventless => format!(" if w{at} {relation} {}", self.time()),
                _ => format!(" if n {relation} 1"),
            };
        } else if is_eventless || self.percent(30) {
            line += &match self.rng.u8(..4) {
                0 => " if ready".to_owned(),
                1 => format!(" if !in(S{})", self.any_state()),
                _ => format!(" if in(S{})", self.any_state()),
            };
        }
        let has_target = is_eventless || self.percent(88);
        if has_target {
            line += &format!(" => {}", self.target(at));
        }
        if self.percent(if has_target { 10 } else { 60 }) {
            line += &format!(" do raise E{}", self.rng.u8(..3));
        } else if self.has_vars() && self.percent(30) {
            let restart = format!(" do restart w{at}");
            line += self
                .rng
                .choice([" do n += 1", " do n -= 1", " do n = 0", &restart])
                .unwrap();
        } else if !has_target {
            line += " do work";
        }
        let _ = writeln!(self.text, "{line};");
    }

    fn target(&mut self, at: usize) -> String {
        let parents = std::iter::successors(Some(at), |&node| {
            (node > 0).then(|| self.nodes[node].parent)
        });
        let stack = parents
            .skip(1)
            .find(|&node| self.nodes[node].keyword == "stack");
        match (self.rng.u8(..10), stack) {
            (..3, Some(stack)) => format!(
                "push S{}",
                self.rng.choice(&self.nodes[stack].children).unwrap()
            ),
            (3..5, Some(_)) => "pop".to_owned(),
            (9, _) => format!("S{}", self.any_state()),
            _ => format!(
                "S{}",
                self.rng
                    .choice(&self.nodes[self.nodes[at].parent].children)
                    .unwrap()
            ),
        }
    }
}

//! Writes the vars and stopwatches of a random chart, what uses them, and choices that match a result.
//!
//! State `S3` may have the var `v3`, the flag `b3` and the stopwatch `c3`.

use super::Writer;
use super::behaviour::Moment;

/// Small enough to search, and of several types, widths and offsets.
const NARROW: &[(i64, i64)] = &[(0, 3), (0, 2), (1, 4), (-2, 2), (5, 5), (1_000, 1_003)];
const WIDE: &[(i64, i64)] = &[
    (0, 255),
    (-128, 127),
    (0, 300),
    (-200, 100),
    (70_000, 70_200),
    (-100, 100),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owned {
    Number(i64, i64),
    Flag,
    Stopwatch,
}

impl Owned {
    fn name(self, owner: usize) -> String {
        let letter = match self {
            Self::Number(..) => 'v',
            Self::Flag => 'b',
            Self::Stopwatch => 'c',
        };
        format!("{letter}{owner}")
    }
}

impl Writer {
    pub(super) fn declare_vars(&mut self, at: usize) -> Vec<String> {
        let ranges = if self.features.wide_vars && self.rng.bool() {
            WIDE
        } else {
            NARROW
        };
        let (least, greatest) = *self.rng.choice(ranges).unwrap();
        let kinds = [
            (Owned::Number(least, greatest), 30),
            (Owned::Flag, 15),
            (Owned::Stopwatch, 15),
        ];
        let mut items = Vec::new();
        for (kind, chance) in kinds {
            if self.percent(chance) {
                self.vars.push((at, kind));
                let (name, has_initial) = (kind.name(at), self.rng.bool());
                items.push(match kind {
                    Owned::Number(..) if has_initial => format!(
                        "var {name}: {least}..={greatest} = {};",
                        self.rng.i64(least..=greatest)
                    ),
                    Owned::Number(..) => format!("var {name}: {least}..={greatest};"),
                    Owned::Flag => format!(
                        "var {name}: bool{};",
                        if has_initial { " = true" } else { "" }
                    ),
                    Owned::Stopwatch => format!("stopwatch {name};"),
                });
            }
        }
        items
    }

    fn var_in_scope(&mut self, at: usize, is_wanted: fn(Owned) -> bool) -> Option<(String, Owned)> {
        let seen = self.vars.iter().filter(|&&(owner, kind)| {
            is_wanted(kind) && self.lineage(at).any(|outer| outer == owner)
        });
        let seen: Vec<_> = seen
            .map(|&(owner, kind)| (kind.name(owner), kind))
            .collect();
        self.rng.choice(seen)
    }

    pub(super) fn number_in_scope(&mut self, at: usize) -> Option<String> {
        Some(
            self.var_in_scope(at, |kind| matches!(kind, Owned::Number(..)))?
                .0,
        )
    }

    /// Sometimes, a guard on a var, or unless it `is_eventless` on a stopwatch.
    pub(super) fn var_guard(&mut self, at: usize, is_eventless: bool) -> Option<String> {
        let (name, kind) = self
            .var_in_scope(at, |_| true)
            .filter(|_| self.percent(50))?;
        let relation = self.rng.choice(["==", "!=", "<", "<=", ">", ">="]).unwrap();
        Some(match kind {
            Owned::Number(least, greatest) => {
                let number = self.rng.i64(least - 1..=greatest.min(least + 6) + 1);
                match self.number_in_scope(at).filter(|_| self.percent(30)) {
                    Some(other) => format!("({name} - {other} {relation} {})", self.rng.i64(-1..2)),
                    None => format!("({name} {relation} {number})"),
                }
            }
            Owned::Flag => name,
            Owned::Stopwatch if is_eventless => return None,
            Owned::Stopwatch => format!("({name} {relation} {}00ms)", self.rng.u8(1..8)),
        })
    }

    /// Sometimes, an action that assigns a var or passes one on.
    pub(super) fn var_action(&mut self, at: usize, moment: Moment) -> Option<String> {
        let (name, kind) = self
            .var_in_scope(at, |_| true)
            .filter(|_| self.percent(45))?;
        let is_byte = matches!(kind, Owned::Number(0.., ..256));
        let bounds = match kind {
            Owned::Number(least, greatest) => {
                if is_byte && let Some(formula) = self.formula(&name, (least, greatest), moment) {
                    return Some(formula);
                }
                match at % 3 * usize::from(least < greatest) {
                    0 => format!(".clamp({least}, {greatest})"),
                    1 => format!(".clamp({least}, {})", greatest - 1),
                    _ => format!(".clamp({}, {greatest})", least + 1),
                }
            }
            Owned::Flag | Owned::Stopwatch => String::new(),
        };
        Some(match (kind, self.rng.u8(..12)) {
            (Owned::Stopwatch, ..8) if self.features.expressions => format!("restart {name}"),
            (Owned::Stopwatch, _) | (_, 0) => format!("{}({name})", self.fresh_action()),
            (_, 1 | 2) => {
                let fails = if self.features.errors && self.rng.bool() {
                    "?"
                } else {
                    ""
                };
                format!("{name} = gives_{}(){fails}{bounds}", self.fresh_action())
            }
            (Owned::Flag, ..8) => format!("{name} = !{name}"),
            (Owned::Flag, _) => format!("{name} = {}", self.rng.bool()),
            (_, 3 | 4) if is_byte && moment == Moment::WithNumber => format!("{name} = n{bounds}"),
            (_, 3) if is_byte && self.features.payloads && kind == Owned::Number(0, 3) => {
                format!("raise Num({name})")
            }
            (_, 5) => format!("{name} -= {}", self.number_in_scope(at)?),
            (Owned::Number(least, greatest), 6) => {
                format!("{name} = {}", self.rng.i64(least..=greatest))
            }
            (_, 7 | 8) => format!("{name} -= 1"),
            _ => format!("{name} += {}", self.rng.u8(1..3)),
        })
    }

    /// The arms of a choice that matches a `Result<Token, u8>`.
    pub(super) fn arms(&mut self, at: usize, depth: usize) {
        let mut heads = vec![
            ("Ok(token)", ""),
            ("Err(0)", ""),
            ("Err(code @ 1..) if accepts(code)", " do notes(code)"),
        ];
        self.rng.shuffle(&mut heads);
        heads.retain(|&(head, _)| head == "Ok(token)" || self.percent(70));
        for (head, action) in heads.into_iter().chain([("Err(_)", "")]) {
            let mut target = self.named_any(at);
            if head == "Ok(token)" {
                target = target.replace("{ Token::new() }", "token");
            }
            let action = match self.failure_in_choice() {
                "?" if action.is_empty() => format!(" do {}?", self.fresh_action()),
                _ => action.to_owned(),
            };
            self.line(depth, &format!("{head} => {target}{action};"));
        }
    }
}

//! Writes regions that make a search harder, and cannot change what the rest of a chart does.

use fastrand::Rng;
use std::fmt::Write;

const MOST_REGIONS: usize = 24;

/// The same however many regions there are, since `on _` hears them.
pub fn events() -> impl Iterator<Item = String> {
    (0..MOST_REGIONS).map(|region| format!("T{region}"))
}

/// Rings of three states, whose guards look at each other.
pub fn regions(rng: &mut Rng, count: usize) -> String {
    let mut text = String::from("state Idle;");
    for n in 0..count.min(MOST_REGIONS) {
        let [a, b, c, d] = [(); 4].map(|()| rng.usize(..count));
        let more = match rng.u8(..6) {
            0 => format!("every {}00ms do tick_{n};", rng.u8(2..9)),
            1 => format!("var level{n}: 0..=9; exit do level{n} = read_{n}().min(9);"),
            _ => String::new(),
        };
        let _ = write!(
            text,
            "
            state Ring{n} {{ {more}
                state A{n} {{ on T{n} if in(A{a}) || in(B{b}) => B{n}; }}
                state B{n} {{ on T{n} if !in(B{c}) => C{n}; }}
                state C{n} {{ on T{n} if in(A{d}) || in(C{a}) => A{n}; }}
            }}"
        );
    }
    text
}

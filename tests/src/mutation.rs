//! Damages texts the way editing does, for tests that nothing panics.

use fastrand::Rng;

/// Names and numbers whole, and every other character by itself.
pub fn pieces(text: &str) -> Vec<&str> {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut pieces = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let word = rest.find(|letter| !is_word(letter)).unwrap_or(rest.len());
        let (piece, after) = rest.split_at(word.max(first.len_utf8()));
        pieces.push(piece);
        rest = after;
    }
    pieces
}

const ODDITIES: &[&str] = &[
    "_",
    "r#",
    "self",
    "Self",
    "é",
    "“",
    "'",
    "'a",
    "\"",
    "///",
    "/**/",
    "#[",
    "0",
    "1e",
    "0s",
    "99999999999999999999h",
    "&mut ",
    "&",
    "::",
    "..",
    "?",
    ".await",
    "<",
    ">",
    "=",
    ",",
    "()",
    "{}",
    "(x)",
    "{ x }",
    " final ",
    " stack ",
    " parallel ",
    " choice ",
    " history ",
    " deep ",
    " else ",
    " pop ",
    " push ",
    " reenter ",
    " done ",
    " error ",
    " raise ",
    " from ",
    " initial ",
    " include ",
    " machine ",
    " let ",
    "\r",
    "\0",
];

/// `text` with a few pieces or lines removed, moved, repeated or replaced.
pub fn mutate(text: &str, rng: &mut Rng) -> String {
    let by_line = rng.u8(..4) == 0;
    let mut parts = if by_line {
        text.split_inclusive('\n').collect()
    } else {
        pieces(text)
    };
    let solid: Vec<_> = (0..parts.len())
        .filter(|&at| !parts[at].trim().is_empty())
        .collect();
    for _ in 0..rng.usize(1..=3) {
        let (Some(&at), Some(&other)) = (rng.choice(&solid), rng.choice(&solid)) else {
            break;
        };
        match rng.u8(..5) {
            0 => parts[at] = "",
            1 => parts.swap(at, other),
            2 => parts[at] = parts[other],
            3 => parts[at] = ODDITIES[rng.usize(..ODDITIES.len())],
            _ => parts.insert(at, ODDITIES[rng.usize(..ODDITIES.len())]),
        }
    }
    parts.concat()
}

/// How many seeds a property test tries: `usual`, times `STATECHART_EFFORT` if that is set.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    let effort = std::env::var("STATECHART_EFFORT").map_or(1, |effort| effort.parse().unwrap());
    0..usual * effort
}

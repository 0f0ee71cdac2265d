//! Picks the known name that a misspelt one most likely meant.

use crate::lean::{Container, Gather};

/// The candidate nearest to `word`, if any is near enough. The first wins a tie.
pub fn closest<'a>(word: &str, candidates: &[&'a str]) -> Option<&'a str> {
    let word = letters(word);
    let allowed = (word.len() / 3).max(1);
    let (mut best, mut to_beat) = (None, word.len().min(allowed + 1));
    for &candidate in candidates {
        let other = letters(candidate);
        if other.len().abs_diff(word.len()) <= allowed {
            let distance = edit_distance(&word, &other);
            if distance < to_beat {
                (best, to_beat) = (Some(candidate), distance);
            }
        }
    }
    best
}

/// How many candidates are worth comparing after so many errors, so that a huge chart full of
/// them is still refused quickly.
pub fn effort(errors: usize) -> usize {
    if errors < 10 { usize::MAX } else { 500 }
}

/// "did you mean `X`?"
pub fn did_you_mean<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    let name = closest(word, &candidates.into_iter().gather::<Vec<_>>())?;
    Some(format!("did you mean `{name}`?"))
}

/// Case and underscores do not count, nor does the tail of a very long name.
fn letters(name: &str) -> Vec<char> {
    const LONGEST: usize = 48;
    let mut letters = Vec::new();
    for letter in name.chars() {
        if letters.len() >= LONGEST {
            break;
        }
        if letter != '_' {
            letters.add_all(letter.to_lowercase());
        }
    }
    letters.truncate(LONGEST);
    letters
}

/// Swapping two neighbours counts as one edit.
fn edit_distance(mut a: &[char], mut b: &[char]) -> usize {
    while let ([x, a_rest @ ..], [y, b_rest @ ..]) = (a, b)
        && x == y
    {
        (a, b) = (a_rest, b_rest);
    }
    let mut older = vec![0; b.len() + 1];
    let mut old: Vec<usize> = (0..b.len() + 1).gather();
    let mut row = older.clone();
    for i in 1..a.len() + 1 {
        row[0] = i;
        for j in 1..b.len() + 1 {
            let replace = old[j - 1] + usize::from(a[i - 1] != b[j - 1]);
            row[j] = replace.min(old[j] + 1).min(row[j - 1] + 1);
            if i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1] {
                row[j] = row[j].min(older[j - 2] + 1);
            }
        }
        (older, old, row) = (old, row, older);
    }
    old[b.len()]
}

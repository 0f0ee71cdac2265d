//! Picks the known name that a misspelt one most likely meant.

/// The candidate nearest to `word`, if any is near enough. The first wins a tie.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    closest_of(word, &mut candidates.into_iter())
}

fn closest_of<'a>(word: &str, candidates: &mut dyn Iterator<Item = &'a str>) -> Option<&'a str> {
    let word = letters(word);
    let length = word.chars().count();
    let allowed = (length / 3).max(1);
    let distances = candidates.filter_map(|candidate| {
        let other = letters(candidate);
        let may_be_near = other.chars().count().abs_diff(length) <= allowed;
        may_be_near.then(|| (candidate, strsim::osa_distance(&word, &other)))
    });
    let (nearest, distance) = distances.min_by_key(|&(_, distance)| distance)?;
    (distance <= allowed && distance < length).then_some(nearest)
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
    closest(word, candidates).map(|name| format!("did you mean `{name}`?"))
}

/// Case and underscores do not count, nor does the tail of a very long name.
fn letters(name: &str) -> String {
    let letters = name.chars().filter(|&letter| letter != '_');
    letters.flat_map(char::to_lowercase).take(48).collect()
}

/// Whether one name is more likely a slip of the finger for the other than a name of its own.
pub fn are_one_slip_apart(one: &str, other: &str) -> bool {
    let (a, b) = (Vec::from_iter(one.chars()), Vec::from_iter(other.chars()));
    if a.len().max(b.len()) < 4 || strsim::osa_distance(one, other) != 1 {
        return false;
    }
    let at = std::iter::zip(&a, &b).take_while(|(a, b)| a == b).count();
    let is_deliberate = match (a.get(at), b.get(at)) {
        (Some(a), Some(b)) if a.eq_ignore_ascii_case(b) => false,
        // `Close` and `Closed`, `Key` and `Key2`.
        (Some(last), None) | (None, Some(last)) => {
            matches!(last, 'd' | 's') || !last.is_lowercase()
        }
        // `Ping` and `Pong`, `KeyA` and `KeyB`, `Lock` and `Dock`.
        (Some(x), Some(y)) if a.get(at + 1..) == b.get(at + 1..) => {
            matches!((x, y), ('i', 'o') | ('o', 'i'))
                || at == 0
                || !x.is_lowercase()
                || !y.is_lowercase()
        }
        // `Key12` and `Key21`.
        (x, y) => x.into_iter().chain(y).any(|letter| letter.is_numeric()),
    };
    !is_deliberate
}

#[cfg(test)]
mod tests {
    use super::are_one_slip_apart;

    #[test]
    fn a_slip_is_told_from_a_pair_of_names() {
        for slip in [
            "Psuh", "Puhs", "Psh", "Pussh", "Pish", "push", "Pus", "Pushh",
        ] {
            assert!(are_one_slip_apart(slip, "Push"), "{slip}");
        }
        for (one, other) in [
            ("Ping", "Pong"),
            ("Close", "Closed"),
            ("KeyA", "KeyB"),
            ("Key1", "Key12"),
            ("Lock", "Dock"),
            ("On", "Of"),
            ("Push", "Pull"),
        ] {
            assert!(!are_one_slip_apart(one, other), "{one}");
        }
    }
}

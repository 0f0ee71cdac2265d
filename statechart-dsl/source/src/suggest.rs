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

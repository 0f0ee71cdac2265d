//! Rewrites a chart's text to call each event by its label, as buttons and scripts do.

use statechart_dsl::__private::chart::{ActionKind, Chart, Trigger};
use std::rc::Rc;

pub fn use_labels(
    Chart {
        events,
        states,
        transitions,
        ..
    }: &mut Chart,
) {
    for transition in &mut *transitions {
        let Trigger::On(alternatives) = &transition.trigger else {
            continue;
        };
        let (text, mut from) = (&mut transition.written.trigger, 0);
        for alternative in alternatives {
            if let Some(event) = alternative
                .signal
                .event()
                .map(|event| &events[event.index()])
            {
                from = replace_word(text, from, &event.name.text, &event.label);
            }
        }
    }
    let of_states = states.iter_mut().flat_map(|state| state.action_lists_mut());
    let lists = of_states.chain(
        transitions
            .iter_mut()
            .map(|transition| &mut transition.actions),
    );
    for action in lists.flatten() {
        if let ActionKind::Raise(event, _) = action.kind {
            let event = &events[event.index()];
            replace_word(
                &mut Rc::make_mut(action).text,
                0,
                &event.name.text,
                &event.label,
            );
        }
    }
}

/// Replaces the first `word` after `from` that has a space before it, and gives where that ends.
fn replace_word(text: &mut String, from: usize, word: &str, new: &str) -> usize {
    let is_whole = |&at: &usize| {
        let after = &text[at + word.len()..];
        text[..at].ends_with(' ')
            && !after.starts_with(|letter: char| letter.is_alphanumeric() || letter == '_')
    };
    let found = text[from..]
        .match_indices(word)
        .map(|(at, _)| from + at)
        .find(is_whole);
    found.map_or(from, |at| {
        text.replace_range(at..at + word.len(), new);
        at + new.len()
    })
}

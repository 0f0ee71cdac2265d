//! What a script has set so far.

use super::{Answer, SettingId};
use std::collections::{BTreeMap, VecDeque};

#[derive(Clone, Default)]
pub(super) struct Answers {
    current: BTreeMap<SettingId, Answer>,
    /// Each `set` that has more answers to come. No setting is in two.
    sequences: Vec<(Vec<SettingId>, VecDeque<Answer>)>,
}

impl Answers {
    /// The next answer, if one was set.
    pub fn peek(&self, id: SettingId) -> Option<&Answer> {
        self.current.get(&id)
    }

    /// The same, and the one after it is then the next.
    pub fn take(&mut self, id: SettingId) -> Option<Answer> {
        let answer = self.peek(id).cloned();
        if let Some(at) = self.sequences.iter().position(|(ids, _)| ids.contains(&id)) {
            let (ids, later) = self.sequences.remove(at);
            self.begin(ids, later);
        }
        answer
    }

    /// These take the place of any answers that were still to come.
    pub fn set(&mut self, ids: &[SettingId], answers: &[Answer]) {
        self.sequences
            .retain(|(others, _)| !others.iter().any(|other| ids.contains(other)));
        self.begin(ids.to_vec(), answers.iter().cloned().collect());
    }

    fn begin(&mut self, ids: Vec<SettingId>, mut answers: VecDeque<Answer>) {
        if let Some(first) = answers.pop_front() {
            self.current
                .extend(ids.iter().map(|&id| (id, first.clone())));
        }
        if !answers.is_empty() {
            self.sequences.push((ids, answers));
        }
    }

    /// Each `set` that would bring these answers about.
    pub fn sets(&self) -> impl Iterator<Item = (Vec<SettingId>, Vec<Answer>)> {
        let is_lasting = |id: &SettingId| self.sequences.iter().all(|(ids, _)| !ids.contains(id));
        let lasting = self.current.iter().filter(move |(id, _)| is_lasting(id));
        let in_turn = self.sequences.iter().map(|(ids, later)| {
            let answers = self.peek(ids[0]).into_iter().chain(later);
            (ids.clone(), answers.cloned().collect())
        });
        lasting
            .map(|(&id, answer)| (vec![id], vec![answer.clone()]))
            .chain(in_turn)
    }
}

//! Takes calls, each with an oracle that knows how it is to go, and writes a script that goes so.

use super::session::Dialogue;
use super::{Answer, Command, Oracle, Report, ScriptError, Session, SettingId, Topic};
use statechart_chart::Chart;
use statechart_plan::Plan;
use std::collections::BTreeMap;

/// A script so far, and the session that has run it.
#[derive(Clone)]
pub struct Recorder {
    pub session: Session,
    pub script: Vec<Command>,
}

impl Recorder {
    pub fn new(session: Session) -> Self {
        Self {
            session,
            script: Vec::new(),
        }
    }

    /// Runs the command as it is, and adds it to the script.
    pub fn say(
        &mut self,
        chart: &Chart,
        plan: &Plan,
        command: Command,
    ) -> Result<Option<Report>, ScriptError> {
        let report = self.session.run(chart, plan, &command)?;
        self.script.push(command);
        Ok(report)
    }

    /// Sets what the oracle answers otherwise than the script would, and then makes the call.
    pub fn force(
        &mut self,
        chart: &Chart,
        plan: &Plan,
        call: Command,
        oracle: &mut dyn Oracle,
    ) -> Result<Report, ScriptError> {
        let mut trial = self.session.clone();
        let (report, dialogue) = trial.run_with(chart, plan, &call, Some(oracle))?;
        let sets = self.sets_for(dialogue);
        if sets.is_empty() {
            self.session.machine = trial.machine;
            self.session.has_stepped = true;
            self.session.plan_for_anywhere = trial.plan_for_anywhere;
            self.script.push(call);
            return Ok(report.unwrap_or_default());
        }
        for set in sets {
            self.say(chart, plan, set)?;
        }
        Ok(self.say(chart, plan, call)?.unwrap_or_default())
    }

    /// Namesakes are set together, unless each of them has one answer and those differ.
    fn sets_for(&self, dialogue: Dialogue) -> Vec<Command> {
        let mut groups: BTreeMap<Vec<SettingId>, Dialogue> = BTreeMap::new();
        let mut namesakes = BTreeMap::new();
        for (id, answer) in dialogue {
            let vocabulary = &self.session.vocabulary;
            let ids: &Vec<_> = namesakes
                .entry(id)
                .or_insert_with(|| vocabulary.namesakes(id));
            groups.entry(ids.clone()).or_default().push((id, answer));
        }
        let mut sets = Vec::new();
        for (ids, dialogue) in groups {
            let answers = || {
                dialogue
                    .iter()
                    .filter_map(|(id, answer)| Some((*id, answer.as_ref()?)))
            };
            let last: BTreeMap<SettingId, &Answer> = answers().collect();
            let Some((_, first)) = answers().next() else {
                continue;
            };
            if answers().all(|(id, answer)| self.stands(id, answer)) {
                continue;
            } else if answers().all(|(_, answer)| answer == first) {
                sets.push(Command::Set(ids, vec![first.clone()]));
            } else if answers().all(|(id, answer)| last[&id] == answer) {
                let changed = last
                    .into_iter()
                    .filter(|(id, answer)| !self.stands(*id, answer));
                sets.extend(
                    changed.map(|(id, answer)| Command::Set(vec![id], vec![answer.clone()])),
                );
            } else {
                let mut turns = vec![first.clone()];
                for (_, answer) in &dialogue {
                    turns.push(answer.as_ref().unwrap_or(&turns[turns.len() - 1]).clone());
                }
                while matches!(&turns[..], [.., one, other] if one == other) {
                    turns.pop();
                }
                sets.push(Command::Set(ids, turns.split_off(1)));
            }
        }
        sets.sort_by_key(|set| match set {
            Command::Set(ids, _) => {
                Some((self.is_value(ids[0]), &self.session.vocabulary[ids[0]].text))
            }
            _ => None,
        });
        sets
    }

    fn is_value(&self, id: SettingId) -> bool {
        matches!(
            self.session.vocabulary[id].topic,
            Topic::Flag | Topic::Number | Topic::Result
        )
    }

    /// Whether the script gives this answer already.
    pub fn stands(&self, id: SettingId, answer: &Answer) -> bool {
        match self.session.answer(id) {
            Some(standing) => standing == answer,
            None => self.session.vocabulary[id].topic.initial().as_ref() == Some(answer),
        }
    }
}

//! Writes commands as the lines of a script, each in the plainest way that reads back as it.

use super::{Answer, Command, SettingId, Vocabulary};
use crate::Message;
use statechart_chart::Chart;
use statechart_syntax::units;

/// A time as a script would give it.
pub fn format_time(chart: &Chart, time: u128) -> String {
    if chart.clock.is_some() {
        format!("{time} ticks")
    } else {
        units::format(time)
    }
}

impl Answer {
    pub fn spell(&self, chart: &Chart) -> String {
        match self {
            Self::Holds(holds) => holds.to_string(),
            Self::Fails(fails) => if *fails { "fail" } else { "ok" }.to_owned(),
            Self::Time(time) => time.map_or("never".to_owned(), |time| format_time(chart, time)),
            Self::Value(value) => value.to_string(),
        }
    }
}

impl Vocabulary {
    pub fn print(&self, chart: &Chart, script: &[Command]) -> Vec<String> {
        let lines = script.iter().flat_map(|command| self.lines(chart, command));
        lines.collect()
    }

    /// One line, but for a `set` of several things that have no name in common.
    fn lines(&self, chart: &Chart, command: &Command) -> Vec<String> {
        vec![match command {
            Command::Send(message) => self.send_line(chart, message),
            Command::Advance(time) => format!("advance {}", format_time(chart, *time)),
            Command::Poll => "poll".to_owned(),
            Command::Discard(name) => format!("send {name}"),
            Command::Hook(hook) => chart[*hook].name.text.clone(),
            Command::StartOver => "start over".to_owned(),
            Command::StartIn(start) => {
                let verb = if start.skips_actions {
                    "restore"
                } else {
                    "start"
                };
                let states = Vec::from_iter(start.states.iter().map(|&state| &*chart[state].label));
                format!("{verb} in {}", states.join(" & "))
            }
            Command::Set(ids, answers) => return self.set_lines(chart, ids, answers),
        }]
    }

    /// By the event's label, unless a script cannot spell that.
    pub fn send_line(&self, chart: &Chart, message: &Message) -> String {
        let event = &chart[message.signal.event().expect("only events are sent")];
        let payload = message.spell_payload(chart);
        let is_awkward = |letter: char| {
            letter.is_control() || letter.is_whitespace() || "#({\"".contains(letter)
        };
        let names = [&event.label, &event.name.text].into_iter();
        let mut plain = names.filter(|name| !name.contains(is_awkward));
        let means_it = |name: &&String| {
            let read = self.read(chart, &format!("send {name}"));
            matches!(read, Ok(Some(Command::Send(read))) if read.signal == message.signal)
        };
        match plain.find(means_it) {
            Some(name) => format!("send {name}{payload}"),
            None => format!("send {}::{}{payload}", chart.name.text, event.name.text),
        }
    }

    fn set_lines(&self, chart: &Chart, ids: &[SettingId], answers: &[Answer]) -> Vec<String> {
        let values =
            Vec::from_iter(answers.iter().map(|answer| answer.spell(chart))).join(" then ");
        let by_text = format!("set {} {values}", self[ids[0]].text);
        if matches!(self.read(chart, &by_text), Ok(Some(Command::Set(read, _))) if read == ids) {
            return vec![by_text];
        }
        ids.iter()
            .map(|&id| format!("set {} {values}", self[id].name))
            .collect()
    }
}

//! A diff as text.

use super::Diff;
use super::changes::{Change, Edit};
use super::parts::PartKind;
use super::saves::Saves;
use std::fmt::{Display, Formatter, Result};

impl Display for Diff {
    fn fmt(&self, out: &mut Formatter) -> Result {
        if self.changes.is_empty() {
            writeln!(out, "`{}` has not changed.", self.machine)?;
        }
        for (at, changes) in self
            .changes
            .chunk_by(|one, other| one.change == other.change)
            .enumerate()
        {
            let title = match changes[0].change {
                Edit::Added => "Added",
                Edit::Removed => "Removed",
                Edit::Renamed => "Renamed",
                Edit::Changed => "Changed",
            };
            writeln!(out, "{}{title}", if at == 0 { "" } else { "\n" })?;
            changes
                .iter()
                .try_for_each(|change| write!(out, "{change}"))?;
        }
        self.saves
            .iter()
            .try_for_each(|saves| write!(out, "{saves}"))
    }
}

impl Display for Change {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let head = match (&self.state, self.kind) {
            (_, PartKind::Event) => "event ".to_owned(),
            (Some(state), _) if self.change != Edit::Renamed => format!("{state}: "),
            _ => String::new(),
        };
        let location = &self.location;
        match (&self.old, &self.new) {
            (Some(old), Some(new)) if self.change == Edit::Renamed => {
                writeln!(out, "  {head}{old} is now {new}  ({location})")
            }
            (Some(old), Some(new)) if old == new => writeln!(
                out,
                "  {head}{new}  ({location})\n    reads as before, but what it names has changed"
            ),
            (Some(old), Some(new)) => writeln!(out, "  {head}{new}  ({location})\n    was {old}"),
            (Some(text), None) | (None, Some(text)) => {
                writeln!(out, "  {head}{text}  ({location})")
            }
            (None, None) => Ok(()),
        }
    }
}

fn section(out: &mut Formatter, title: &str, lines: &[String]) -> Result {
    if !lines.is_empty() {
        writeln!(out, "\n{title}")?;
    }
    lines.iter().try_for_each(|line| writeln!(out, "  {line}"))
}

impl Display for Saves {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let fates = self
            .timers
            .iter()
            .map(|fate| format!("{}: `{}` {}", fate.state, fate.timer, fate.message));
        section(out, "Timers, when a save loads", &fates.collect::<Vec<_>>())?;
        section(
            out,
            "No run of the old chart makes these saves, which would be refused",
            &self.unreached,
        )?;
        section(
            out,
            "Refused only from a binary format, such as postcard",
            &self.refused_if_binary,
        )?;
        for refused in &self.refused {
            writeln!(out, "\nerror: {}", refused.cause)?;
            match refused.run.as_deref() {
                None => writeln!(
                    out,
                    "  no run that makes such a save was found, but there may be one"
                )?,
                Some([]) => writeln!(out, "  a machine that has just started makes such a save")?,
                Some(run) => writeln!(
                    out,
                    "  this run of the old chart makes such a save:\n    {}",
                    run.join("\n    ")
                )?,
            }
            writeln!(out, "  help: {}", refused.help)?;
        }
        if self.unexamined > 0 {
            writeln!(out, "\nThere may be {} more such errors.", self.unexamined)?;
        }
        writeln!(
            out,
            "\n{}",
            match (self.all_load, self.refused_if_binary.is_empty()) {
                (false, _) => "Some saves would be refused.",
                (true, true) => "Every save loads.",
                (true, false) => "Every save loads from a format that stores types, such as JSON.",
            }
        )
    }
}

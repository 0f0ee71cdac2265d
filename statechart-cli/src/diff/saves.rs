//! Asks the checker which of the loader's refusals a run of the old chart can meet.

use super::timers::Fate;
use super::{Pairing, Timers, Version, refusals};
use statechart_dsl::__private::check::{Occurrence, Script, occurrences};
use statechart_dsl::__private::saved::derives;

/// Each takes a search, and one is enough to fail.
const MOST_REFUSALS: usize = 20;

#[derive(Default, serde::Serialize)]
pub struct Saves {
    pub all_load: bool,
    pub refused: Vec<Refused>,
    /// How many more causes were not looked into.
    pub unexamined: usize,
    /// The causes that no run of the old chart meets. A machine that began in an earlier chart may.
    pub unreached: Vec<String>,
    /// The causes for which only a binary format refuses a save.
    pub refused_if_binary: Vec<String>,
    pub timers: Vec<Fate>,
}

#[derive(serde::Serialize)]
pub struct Refused {
    pub cause: String,
    pub help: String,
    /// `None` if the checker could neither rule it out nor show it.
    pub run: Option<Script>,
}

impl Saves {
    pub fn of_removed(old: Version) -> Option<Self> {
        let name = &old.chart.name.text;
        let refusal = Refused {
            cause: format!("the machine `{name}` is gone"),
            help: format!(
                "if it was renamed, give it `#[statechart(was = \"{name}\")]`; to compare only another, use `--machine`"
            ),
            run: Some(Script::default()),
        };
        derives(old.chart, "Serialize").then(|| Self {
            refused: vec![refusal],
            ..Self::default()
        })
    }

    pub fn new(pairing: &Pairing, timers: &Timers) -> Option<Self> {
        let (old, new) = (pairing.old, pairing.new);
        if !derives(old.chart, "Serialize")
            || !derives(old.chart, "Deserialize") && !derives(new.chart, "Deserialize")
        {
            return None;
        }
        let (binary, refusals): (Vec<_>, Vec<_>) = (refusals::list(pairing, timers).into_iter())
            .partition(|refusal| refusal.is_only_binary);
        let situations: Vec<_> = refusals.iter().map(|refusal| &refusal.situation).collect();
        let found = occurrences(old.chart, old.plan, &situations, MOST_REFUSALS);
        let unexamined = refusals.len() - found.len();
        let (mut refused, mut unreached) = (Vec::new(), Vec::new());
        for (refusal, occurrence) in refusals.into_iter().zip(found) {
            let run = match occurrence {
                Occurrence::Run(script) => Some(script),
                // `start_in` goes where no run does.
                Occurrence::Never if !old.chart.starts_anywhere => {
                    unreached.push(refusal.cause);
                    continue;
                }
                Occurrence::Never | Occurrence::Possible => None,
            };
            refused.push(Refused {
                cause: refusal.cause,
                help: refusal.fix,
                run,
            });
        }
        Some(Self {
            all_load: refused.is_empty(),
            refused,
            unexamined,
            unreached,
            refused_if_binary: binary.into_iter().map(|refusal| refusal.cause).collect(),
            timers: timers.fates.clone(),
        })
    }
}

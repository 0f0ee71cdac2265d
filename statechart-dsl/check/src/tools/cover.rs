//! Takes a chart and gives a few scripts that between them take every live transition.

use crate::model::Mark;
use crate::prover::{Answer, Found, Prover, Reachability};
use crate::search::{self, Engine, Goal, Search};
use crate::witnesses::{Replay, Witness};
use statechart_chart::{Chart, TransitionId};
use statechart_plan::Plan;
use std::collections::BTreeSet;

/// How many transitions a tour looks for at once, as long as it can reach one of those.
const MOST_AIMS: usize = 256;

#[derive(Default)]
pub struct Cover {
    /// Each is run from the start.
    pub scripts: Vec<Vec<String>>,
    /// Live, but no script was found that takes them.
    pub unforced: Vec<TransitionId>,
    /// The budget ran out before these were known to be live or dead.
    pub open: Vec<TransitionId>,
}

/// Each script goes on to the nearest transition not yet taken, for as long as there is one.
pub fn cover(chart: &Chart, plan: &Plan) -> Cover {
    let mut prover = Prover::new(chart, plan, Engine::Fitting, false, search::budget(chart));
    let reachability = Reachability::of(&mut prover);
    let answers = &reachability.transitions;
    let those = |answer| {
        chart
            .transition_ids()
            .filter(move |id| answers[id.index()] == answer)
    };
    let mut cover = Cover {
        open: those(Answer::Open).collect(),
        ..Cover::default()
    };
    let mut missing: BTreeSet<Mark> = those(Answer::Yes).map(Mark::Take).collect();
    if let Some(search) = prover.rough() {
        let (started, mut worth_trying) = (search.start(), missing.clone());
        loop {
            let before = missing.len();
            let script = search.tour(started.clone(), &mut missing, &mut worth_trying);
            if missing.len() == before {
                break;
            }
            cover.scripts.push(script);
        }
    }
    // A tour does not plan its timing, so what takes that gets a script of its own.
    for mark in missing.clone() {
        let mut query = prover.query_for(mark);
        if missing.contains(&mark)
            && let Found::Yes(evidence) = prover.find(&mut query)
            && let Some(Witness { replay, .. }) = prover.witness(&mut query, evidence, usize::MAX)
            && replay.seen.contains(&mark)
        {
            replay.seen.iter().for_each(|mark| _ = missing.remove(mark));
            cover.scripts.push(replay.lines(chart, plan));
        }
    }
    cover.unforced = those(Answer::Yes)
        .filter(|&id| missing.contains(&Mark::Take(id)))
        .collect();
    cover
}

impl Search<'_> {
    fn nearest(&mut self, replay: &Replay, aims: &BTreeSet<Mark>) -> Option<Mark> {
        self.reserve.set(search::budget(self.chart));
        self.ask_aside(|search| {
            let calls = search.calls_to(&search.position(replay), Goal::Marks(aims), usize::MAX)?;
            let marks = &calls.last()?.steps.last()?.marks;
            marks.iter().copied().find(|mark| aims.contains(mark))
        })
    }

    /// What cannot be forced even from the start is no longer `wanted`.
    fn tour(
        &mut self,
        mut replay: Replay,
        missing: &mut BTreeSet<Mark>,
        wanted: &mut BTreeSet<Mark>,
    ) -> Vec<String> {
        let (mut script, mut put_off) = (Vec::new(), Vec::new());
        loop {
            script.append(&mut replay.take_script());
            for mark in replay.seen.drain(..) {
                missing.remove(&mark);
                wanted.remove(&mark);
            }
            // Aiming at them all costs time for each, at every step.
            let some = (wanted.len() > MOST_AIMS)
                .then(|| wanted.iter().copied().take(MOST_AIMS).collect());
            let nearest = some
                .iter()
                .chain([&*wanted])
                .find_map(|aims| self.nearest(&replay, aims));
            let Some(nearest) = nearest else {
                wanted.extend(put_off.into_iter().filter(|mark| missing.contains(mark)));
                return replay.print(self.chart, self.plan, &script);
            };
            wanted.remove(&nearest);
            match self
                .ask_aside(|search| search.pursue(&replay, Goal::Marks(&BTreeSet::from([nearest]))))
            {
                Some(further) => {
                    put_off.push(nearest);
                    replay = further;
                }
                None if script.is_empty() => {}
                None => put_off.push(nearest),
            }
        }
    }
}

//! Makes each cone and each search of a chart once, and shares the budget among them.

use crate::model::{
    Cone, Details, Influence, Mark, Need, Options, Queue, Runs, Timers, Watch, are_timed, deciding,
};
use crate::search::{self, Burden, Doubt, Engine, Search};
use rustc_hash::{FxHashMap, FxHashSet};
use statechart_chart::{AssertionKind, Chart};
use statechart_plan::Plan;
use std::rc::Rc;

/// How much of either queue a timed model follows.
const TIMED_SLOTS: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Rough,
    /// As rough, and it forgets the order and number of raised signals.
    Loose,
    /// As rough, but with only the runs in which no timers race.
    Unhurried,
    Timed(Doubt),
}

struct Entry<'a> {
    kind: Kind,
    /// Whether it has a budget of its own.
    is_first: bool,
    /// `None` if the budget did not reach to it.
    search: Option<Search<'a>>,
    growths: usize,
}

/// How far the searches that follow time have got.
#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    /// Out of the budget.
    pub work: u64,
    pub budget: u64,
    /// Those that the search under way keeps.
    pub zones: usize,
}

/// With the cone's address, and the index of the assertion that is watched.
type Key = (Runs, Kind, Option<*const Cone>, Option<usize>);

pub struct Prover<'a> {
    pub chart: &'a Chart,
    pub plan: &'a Plan,
    pub report: &'a dyn Fn(Progress),
    pub(super) engine: Engine,
    pub(super) is_detailed: bool,
    /// Neither time nor the order of deferred events matters anywhere.
    pub(super) is_orderless: bool,
    /// For each var, whether a model without a cone follows it.
    pub(super) deciding: Vec<bool>,
    entries: Vec<Entry<'a>>,
    /// The runs that questions are about just now, and the index of the first search of those,
    /// which has the whole chart.
    pub(super) runs: Runs,
    pub(super) rough: usize,
    numbers: FxHashMap<Key, usize>,
    /// Of each first search.
    budget: u64,
    /// What is left for all the others.
    spare: u64,
    /// What is left besides, but only for later questions.
    held_back: u64,
    /// Whether a call may reach the limit of microsteps, and whether in choices alone, once that is known.
    pub(super) long_calls: [Option<bool>; 2],
    trusts_cones: bool,
    influence: Option<Influence<'a>>,
    /// By what they are about, and whether calls may be given up.
    cones: FxHashMap<(Vec<Need>, bool), Rc<Cone>>,
    distinct_cones: FxHashSet<Rc<Cone>>,
}

impl<'a> Prover<'a> {
    /// Runs the rough search, on a budget of its own.
    pub fn new(
        chart: &'a Chart,
        plan: &'a Plan,
        engine: Engine,
        is_detailed: bool,
        budget: u64,
    ) -> Self {
        let timers = plan.layout.timers.keys().copied();
        let deciding = deciding(chart);
        let mut prover = Self {
            chart,
            plan,
            report: &|_| {},
            engine,
            is_detailed,
            is_orderless: !chart.defers() && !are_timed(chart, plan, timers, &deciding),
            deciding,
            entries: Vec::new(),
            runs: Runs::Usual,
            rough: 0,
            budget,
            numbers: FxHashMap::default(),
            spare: search::budget(chart),
            held_back: 0,
            long_calls: [None; 2],
            trusts_cones: true,
            influence: None,
            cones: FxHashMap::default(),
            distinct_cones: FxHashSet::default(),
        };
        prover.first_search();
        prover
    }

    fn first_search(&mut self) -> usize {
        let key = (self.runs, Kind::Rough, None, None);
        if !self.numbers.contains_key(&key) {
            let options = self.options(Kind::Rough, None, None);
            self.numbers.insert(key, self.entries.len());
            self.entries.push(Entry {
                kind: Kind::Rough,
                is_first: true,
                search: Search::untimed(self.chart, self.plan, self.engine, &options, self.budget),
                growths: 0,
            });
        }
        self.numbers[&key]
    }

    /// Asks about other runs than the usual ones.
    pub(super) fn among<T>(&mut self, runs: Runs, work: impl FnOnce(&mut Self) -> T) -> T {
        let before = (self.runs, self.rough);
        self.runs = runs;
        self.rough = self.first_search();
        let result = work(self);
        (self.runs, self.rough) = before;
        result
    }

    /// On all searches but the first.
    pub fn spend_at_most(&mut self, budget: u64) {
        self.spare = self.spare.min(budget);
    }

    /// Keeps an eighth of what is left from the questions that follow, or lets them have it again.
    /// One question that is too hard would otherwise leave all the later ones open.
    pub fn hold_back(&mut self, is_held: bool) {
        let left = self.spare + self.held_back;
        self.held_back = if is_held { left / 8 } else { 0 };
        self.spare = left - self.held_back;
    }

    pub(super) fn spare(&self) -> u64 {
        self.spare
    }

    /// What the largest search that came to no end owes its size to.
    pub fn burdens(&mut self) -> Vec<Burden> {
        let searches = self
            .entries
            .iter_mut()
            .filter_map(|entry| entry.search.as_mut());
        let unfinished = searches.filter_map(|search| {
            let meter = *search.space.meter();
            (meter.is_spent() || !search.space.is_complete()).then_some((meter.used, search))
        });
        let largest = unfinished.max_by_key(|&(used, _)| used);
        largest.map_or_else(Vec::new, |(_, search)| search.burdens())
    }

    pub fn rough(&mut self) -> Option<&mut Search<'a>> {
        self.search(self.rough)
    }

    /// Whether it is about a var that decides nothing, which only a cone follows.
    pub(super) fn needs_a_cone(&self, about: &[Need]) -> bool {
        about
            .iter()
            .any(|need| matches!(need, Need::Var(var) if !self.deciding[var.index()]))
    }

    /// If there is one yet.
    pub(super) fn unhurried(&self) -> Option<usize> {
        self.numbers
            .get(&(self.runs, Kind::Unhurried, None, None))
            .copied()
    }

    pub(super) fn search(&mut self, at: usize) -> Option<&mut Search<'a>> {
        self.entries[at].search.as_mut()
    }

    pub(super) fn has_all_runs(&self, at: usize) -> bool {
        self.entries[at]
            .search
            .as_ref()
            .is_some_and(Search::has_all_runs)
    }

    pub(super) fn can_be_cut_short(&self, at: usize) -> bool {
        let cone = self.entries[at]
            .search
            .as_ref()
            .and_then(|search| search.model.cone.as_ref());
        cone.is_some_and(|cone| cone.can_be_cut_short)
    }

    pub(super) fn is_timed(&self, at: usize) -> bool {
        matches!(self.entries[at].kind, Kind::Timed(_))
    }

    pub(super) fn growths(&self, at: usize) -> usize {
        self.entries[at].growths
    }

    /// Uses a search, and charges for the work.
    pub(super) fn with<T>(
        &mut self,
        at: usize,
        work: impl FnOnce(&mut Search<'a>) -> T,
    ) -> Option<T> {
        let search = self.search(at)?;
        let (before, reserve) = (search.space.meter().used, search.reserve.get());
        let result = work(search);
        let aside = reserve.saturating_sub(search.reserve.get());
        let cost = search.space.meter().used - before + aside;
        self.spare = self
            .spare
            .saturating_sub(if self.entries[at].is_first { 0 } else { cost });
        Some(result)
    }

    pub(super) fn ask_in<T>(
        &mut self,
        at: usize,
        question: impl FnOnce(&mut Search<'a>) -> T,
    ) -> Option<T> {
        self.with(at, |search| search.ask(question))?
    }

    pub(super) fn grow(&mut self, at: usize, go_on: &dyn Fn(&mut Search) -> bool) -> bool {
        let (report, budget, spare) = (self.report, search::budget(self.chart), self.spare);
        let left = spare + self.held_back;
        let report = |more: u64, zones| {
            let work = budget - left.saturating_sub(more).max(left - spare);
            report(Progress {
                work,
                budget,
                zones,
            });
        };
        let has_grown = spare > 0
            && self.with(at, |search| go_on(search) && search.space.grow(&report)) == Some(true);
        self.entries[at].growths += usize::from(has_grown);
        has_grown
    }

    /// A part of the chart that nothing hears from can still keep a call from returning.
    pub fn distrust_cones(&mut self) {
        self.trusts_cones = false;
    }

    pub fn cone(&mut self, about: &[Need]) -> Rc<Cone> {
        let whole = Need::whole(about);
        let about = if self.trusts_cones() { about } else { &whole };
        let has_livelocks = matches!(self.runs, Runs::WithLivelocks { .. });
        let key = (about.to_vec(), has_livelocks);
        if let Some(cone) = self.cones.get(&key) {
            return cone.clone();
        }
        // With nothing left to search it with, a smaller cone is not worth working out.
        if self.spare == 0 && about != whole {
            return self.cone(&whole);
        }
        let cone = self.influence().cone(about, has_livelocks);
        let cone = self.shared(cone);
        self.cones.insert(key, cone.clone());
        cone
    }

    /// `None` if no part of the chart may be left out, or nothing is left to search it with.
    pub(super) fn sketch(
        &mut self,
        about: &[Need],
        whole: &Cone,
        details: &Details,
    ) -> Option<Rc<Cone>> {
        let cost = search::model_cost(self.chart);
        (self.trusts_cones() && self.spare > cost).then(|| {
            self.spare -= cost / 4;
            let sketch = self.influence().sketch(about, whole, details);
            self.shared(sketch)
        })
    }

    fn trusts_cones(&self) -> bool {
        self.trusts_cones && !matches!(self.runs, Runs::WithLivelocks { .. })
    }

    fn influence(&mut self) -> &mut Influence<'a> {
        let may_overflow = self.influence.is_none() && self.may_overflow();
        self.influence
            .get_or_insert_with(|| Influence::new(self.chart, self.plan, may_overflow))
    }

    /// The one that is like it, whose searches are then used again.
    fn shared(&mut self, cone: Cone) -> Rc<Cone> {
        self.spare = self.spare.saturating_sub(2 * cone.transitions.len() as u64);
        let cone = (self.distinct_cones.get(&cone).cloned()).unwrap_or_else(|| Rc::new(cone));
        self.distinct_cones.insert(cone.clone());
        cone
    }

    pub(super) fn wide_cone(&mut self, about: &[Need]) -> Rc<Cone> {
        let mut wide: Vec<Need> = about
            .iter()
            .map(|need| need.widened(self.chart, self.plan))
            .collect();
        wide.sort();
        wide.dedup();
        self.cone(&wide)
    }

    fn may_overflow(&mut self) -> bool {
        let never = |search: &mut Search| !search.space.is_live(Mark::Overflow);
        self.plan.runaways.can_overflow
            && self
                .with(0, |search| search.overapproximation()?.rule_out(never))
                .flatten()
                .is_none()
    }

    fn options(&self, kind: Kind, cone: Option<&Rc<Cone>>, watch: Option<usize>) -> Options<'a> {
        let tracked = watch.filter(|&at| self.chart.assertions[at].kind == AssertionKind::Handled);
        let watch =
            watch
                .map(|at| &self.chart.assertions[at])
                .and_then(|assertion| match assertion.kind {
                    AssertionKind::NeverFor(most) => Some(Watch(&assertion.condition, most)),
                    AssertionKind::Never
                    | AssertionKind::Reachable
                    | AssertionKind::Recoverable
                    | AssertionKind::On
                    | AssertionKind::Handled => None,
                });
        Options {
            runs: self.runs,
            queue: if kind == Kind::Loose {
                Queue::Loose
            } else {
                Queue::Slots(TIMED_SLOTS)
            },
            deferred_slots: (kind == Kind::Timed(Doubt::Skip)).then_some(TIMED_SLOTS),
            timers: match kind {
                Kind::Rough | Kind::Loose => Timers::Any,
                Kind::Unhurried => Timers::Unrivalled,
                Kind::Timed(_) => Timers::Followed,
            },
            watch,
            tracked,
            cone: cone.cloned(),
            is_detailed: self.is_detailed,
        }
    }

    /// Each new search may use only part of what is left, in case it comes to nothing.
    pub(super) fn search_for(
        &mut self,
        kind: Kind,
        cone: Option<&Rc<Cone>>,
        watch: Option<usize>,
    ) -> usize {
        let key = (self.runs, kind, cone.map(Rc::as_ptr), watch);
        if let Some(&at) = self.numbers.get(&key) {
            return at;
        }
        let (chart, plan, options) = (self.chart, self.plan, self.options(kind, cone, watch));
        let share = self.spare / 4 * if matches!(kind, Kind::Timed(_)) { 3 } else { 2 };
        let mut search = match kind {
            _ if share <= search::model_cost(chart) => None,
            Kind::Loose if plan.raised_capacity == 0 => None,
            Kind::Rough | Kind::Loose | Kind::Unhurried => {
                let search = Search::untimed(chart, plan, self.engine, &options, share);
                self.spare -= search.as_ref().map_or(share, |_| search::model_cost(chart));
                search
            }
            Kind::Timed(doubt) => Some(Search::timed(chart, plan, options, doubt, share)),
        };
        self.spare = self.spare.saturating_sub(
            search
                .as_mut()
                .map_or(0, |search| search.space.meter().used),
        );
        self.entries.push(Entry {
            kind,
            is_first: false,
            search,
            growths: 0,
        });
        *self.numbers.entry(key).or_insert(self.entries.len() - 1)
    }
}

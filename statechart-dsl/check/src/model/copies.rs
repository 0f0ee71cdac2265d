//! Takes a cone, and gives the regions that are copies of each other and that nothing tells apart.
//!
//! Each region is spelt as a list of [`Word`]s, with numbers for what is its own: its states and vars,
//! the events that only it takes, and the values that only it gives a shared var, such as its number
//! in a lock. Regions that are spelt alike can change places, and every run stays a run. That needs
//! document order to decide nothing between them, so a step that several can take together may
//! change nothing outside them.

use super::sketch::{Detail, Details, Timing};
use super::{Cone, Need, assignments, bounds};
use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};
use statechart_chart::{
    Action, ActionKind, Assigned, Chart, Effect, EventId, Guard, Kind, Relation, Signal, StateId,
    Sum, TransitionId, Trigger, VarId,
};
use statechart_plan::{Plan, domain};
use std::collections::BTreeMap;
use std::rc::Rc;

/// Two or more regions of one parallel state.
#[derive(PartialEq, Eq, Hash)]
pub struct Copies {
    pub regions: Vec<StateId>,
    /// For each shared var that can name a region: the values that name each.
    pub names: BTreeMap<VarId, Vec<Vec<i64>>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Word<'a> {
    State(StateId),
    Var(VarId),
    Timer(TransitionId),
    Takes(EventId),
    Raises(EventId),
    /// A literal that a var of this family is given, or is tested for being.
    Value(usize, i64),
    Text(&'a str),
    Number(i128),
    /// The region's own, by the order in which it first mentions them.
    Own(usize),
}

/// Vars that are copied to or compared with each other are a family.
struct Families {
    of: Vec<usize>,
    /// Those whose values are more than names: they are ordered, added up, or asked about.
    numeric: FxHashSet<usize>,
}

/// The var, if the sum is no more than that.
fn lone(sum: &Sum) -> Option<VarId> {
    match (&sum.terms[..], sum.constant) {
        (&[(1, var)], 0) => Some(var),
        _ => None,
    }
}

fn literal(sum: &Sum) -> Option<i64> {
    sum.terms.is_empty().then_some(sum.constant)
}

fn is_equality(relation: Relation) -> bool {
    matches!(relation, Relation::Equal | Relation::Unequal)
}

impl Families {
    fn new(chart: &Chart, about: &[Need]) -> Self {
        let (mut sets, mut numeric) = (UnionFind::new(chart.vars.len()), Vec::new());
        let mut relate = |var: VarId, sum: &Sum| match (lone(sum), literal(sum)) {
            (Some(other), _) => {
                sets.union(var.index(), other.index());
                chart[other].range() == chart[var].range()
            }
            (_, Some(value)) => chart[var].interval().contains(&value.into()),
            (None, None) => false,
        };
        for atom in chart.guard_atoms() {
            let Guard::Compare(comparison) = atom else {
                continue;
            };
            let (left, right) = (&comparison.left, &comparison.right);
            let sides = (lone(left).zip(Some(right))).or(lone(right).zip(Some(left)));
            if !(is_equality(comparison.relation)
                && sides.is_some_and(|(var, other)| relate(var, other)))
            {
                numeric.extend(super::compared_in(atom));
            }
        }
        for assignment in assignments(chart) {
            if !matches!(assignment.value, Assigned::Sum(sum) if relate(assignment.var, sum)) {
                numeric.extend(assignment.reads().into_iter().chain([assignment.var]));
            }
        }
        numeric.extend(about.iter().filter_map(|need| match *need {
            Need::Var(var) => Some(var),
            _ => None,
        }));
        let of = sets.into_labeling();
        Self {
            numeric: numeric.iter().map(|var| of[var.index()]).collect(),
            of,
        }
    }
}

struct Speller<'a, 's> {
    chart: &'a Chart,
    cone: &'s Cone,
    details: &'s Details,
    families: &'s Families,
    words: Vec<Word<'a>>,
}

impl<'a> Speller<'a, '_> {
    fn say(&mut self, text: &'a str, number: usize) {
        self.words
            .extend([Word::Text(text), Word::Number(number as i128)]);
    }

    fn state(&mut self, id: StateId) {
        let (chart, state) = (self.chart, &self.chart[id]);
        self.words.push(Word::State(id));
        self.say("children", state.children.len());
        for &var in &state.vars {
            let range = chart[var].range().map(|_| chart[var].interval());
            self.say(&chart[var].name.text, self.cone.vars[var.index()].into());
            self.words.push(Word::Var(var));
            let ends = range
                .iter()
                .flat_map(|range| [*range.start(), *range.end()]);
            self.words.extend(ends.map(Word::Number));
            let family = self.families.of[var.index()];
            self.words.push(Word::Value(family, chart[var].initial));
            self.timing(Timing::Stopwatch(var));
        }
        if let Some(initial) = &state.initial {
            self.states("initial", &initial.targets.states);
        }
        self.say("enter", state.enter.len());
        self.say("exit", state.exit.len());
        state.action_lists().for_each(|list| self.actions(list));
        state.transitions.iter().for_each(|&id| self.transition(id));
    }

    fn states(&mut self, text: &'a str, states: &[StateId]) {
        self.say(text, states.len());
        self.words.extend(states.iter().copied().map(Word::State));
    }

    fn timing(&mut self, timing: Timing) {
        for detail in [Detail::NeverEarly(timing), Detail::NeverLate(timing)] {
            self.say("exact", self.details.contains(&detail).into());
        }
    }

    fn transition(&mut self, id: TransitionId) {
        let (chart, transition) = (self.chart, &self.chart[id]);
        self.say("followed", self.cone.transitions.contains(&id).into());
        self.say("first", transition.is_first.into());
        if let Some(time) = transition.trigger.time() {
            let bounds = bounds(chart, id);
            let text = time.literal().map_or(&*transition.written.trigger, |_| "");
            self.say(text, matches!(transition.trigger, Trigger::Every(_)).into());
            self.say("named", transition.timer_name.is_some().into());
            self.words.push(Word::Timer(id));
            let ends = [bounds.least].into_iter().chain(bounds.most);
            self.words.extend(ends.map(|end| Word::Number(end as i128)));
            self.timing(Timing::Timer(id));
        }
        for alternative in transition.trigger.alternatives() {
            match alternative.signal {
                Signal::Event(event) => {
                    self.say("on", chart[event].is_internal.into());
                    self.words.push(Word::Takes(event));
                }
                Signal::Done(state) => self.states("done", &[state]),
                Signal::Error => self.say("error", 0),
            }
        }
        transition.guard.iter().for_each(|guard| self.guard(guard));
        if let Effect::Go { targets, reenter } = &transition.effect {
            self.states(if *reenter { "reenter" } else { "=>" }, &targets.states);
        }
        self.actions(&transition.actions);
    }

    fn guard(&mut self, guard: &'a Guard) {
        match guard {
            Guard::Call(call) => self.say(&call.text, 0),
            Guard::Block(block) => self.say(&block.text, 1),
            Guard::Let(binder) => self.say(&binder.text, 2),
            Guard::In(state) => self.states("in", &[*state]),
            Guard::Compare(comparison) => {
                self.say("compare", comparison.relation as usize);
                self.sum(&comparison.left, lone(&comparison.right));
                self.sum(&comparison.right, lone(&comparison.left));
            }
            Guard::Elapsed(stopwatch, relation, time) => {
                self.say("elapsed", *relation as usize);
                self.words
                    .extend([Word::Var(*stopwatch), Word::Number(*time as i128)]);
            }
            Guard::Not(inner) => {
                self.say("!", 1);
                self.guard(inner);
            }
            Guard::All(parts) | Guard::Any(parts) => {
                let is_all = matches!(guard, Guard::All(_));
                self.say(if is_all { "&&" } else { "||" }, parts.len());
                parts.iter().for_each(|part| self.guard(part));
            }
        }
    }

    /// `other` is the var that it is given to, or compared with.
    fn sum(&mut self, sum: &Sum, other: Option<VarId>) {
        self.say("sum", sum.terms.len());
        for &(sign, var) in &sum.terms {
            self.words
                .extend([Word::Number(sign.into()), Word::Var(var)]);
        }
        self.words.push(match other.zip(literal(sum)) {
            Some((var, value)) => Word::Value(self.families.of[var.index()], value),
            None => Word::Number(sum.constant.into()),
        });
    }

    fn actions(&mut self, actions: &'a [Rc<Action>]) {
        self.say("do", 0);
        for action in actions {
            match &action.kind {
                ActionKind::Call(_) | ActionKind::Block(_) => {}
                ActionKind::Raise(event, _) => self.words.push(Word::Raises(*event)),
                ActionKind::Restart(timer) | ActionKind::Stop(timer) => {
                    self.say("stop", matches!(action.kind, ActionKind::Stop(_)).into());
                    self.words.push(Word::Timer(*timer));
                }
                ActionKind::Assign(var, value) => {
                    self.say("=", 0);
                    self.words.push(Word::Var(*var));
                    match value {
                        Assigned::Sum(sum) => self.sum(sum, Some(*var)),
                        Assigned::Formula(formula) => self
                            .words
                            .extend(formula.term.vars().into_iter().map(Word::Var)),
                    }
                }
            }
        }
    }
}

/// One parallel state, and who mentions what.
struct Parallel<'a, 's> {
    chart: &'a Chart,
    state: StateId,
    families: &'s Families,
    /// The one region that has the word, or `None` if anything else has too.
    users: FxHashMap<Word<'a>, Option<StateId>>,
}

impl<'a> Parallel<'a, '_> {
    fn region_of(&self, state: StateId) -> Option<StateId> {
        (state != self.state && self.chart.holds(self.state, state))
            .then(|| self.chart.child_towards(self.state, state))?
    }

    /// The region that declares it.
    fn home(&self, word: Word) -> Option<StateId> {
        self.region_of(match word {
            Word::State(state) => state,
            Word::Var(var) => self.chart[var].state,
            Word::Timer(timer) => self.chart[timer].source,
            _ => return None,
        })
    }

    fn vars_of(&self, family: usize) -> impl Iterator<Item = VarId> {
        let vars = self.chart.var_ids();
        vars.filter(move |var| self.families.of[var.index()] == family)
    }

    fn is_own(&self, word: Word<'a>, region: StateId) -> bool {
        let is_shared = |var: VarId| self.chart.holds(self.chart[var].state, self.state);
        let is_only_here = self.users.get(&word) == Some(&Some(region));
        match word {
            Word::Takes(event) => is_only_here && !self.users.contains_key(&Word::Raises(event)),
            Word::Value(family, _) => {
                is_only_here
                    && !self.families.numeric.contains(&family)
                    && self.vars_of(family).all(is_shared)
            }
            _ => self.home(word) == Some(region),
        }
    }

    /// Whether the words say all that the region does, and it does so whatever its place among the others.
    fn is_orderless(&self, region: StateId) -> bool {
        let chart = self.chart;
        let is_own = |word| self.is_own(word, region);
        let is_spelt = |action: &Rc<Action>| match &action.kind {
            ActionKind::Assign(_, Assigned::Formula(_)) => false,
            ActionKind::Raise(_, values) => values.is_empty(),
            _ => true,
        };
        let stays_inside = |action: &Rc<Action>| match &action.kind {
            ActionKind::Call(_) | ActionKind::Block(_) => true,
            ActionKind::Raise(..) | ActionKind::Assign(_, Assigned::Formula(_)) => false,
            ActionKind::Restart(timer) | ActionKind::Stop(timer) => is_own(Word::Timer(*timer)),
            ActionKind::Assign(var, Assigned::Sum(sum)) => {
                is_own(Word::Var(*var)) && sum.terms.iter().all(|term| is_own(Word::Var(term.1)))
            }
        };
        // Whether two guards of these kinds are one question does not show in their text.
        let is_plain = |atom: &Guard| match atom {
            Guard::Call(call) => call.args.is_empty(),
            _ => !atom.asks_rust(),
        };
        let is_fit = |&id: &TransitionId| {
            let (transition, trigger) = (&chart[id], &chart[id].trigger);
            let mut alternatives = trigger.alternatives().iter();
            let is_alone = !matches!(trigger, Trigger::Eventless)
                && alternatives.clone().all(
                    |one| matches!(one.signal, Signal::Event(event) if is_own(Word::Takes(event))),
                );
            alternatives.all(|one| one.pattern.is_none())
                && transition.actions.iter().all(is_spelt)
                && transition.guard.iter().flat_map(Guard::lets).count() == 0
                && (is_alone
                    || transition.actions.iter().all(stays_inside)
                        && transition.guard.iter().flat_map(Guard::atoms).all(is_plain))
        };
        chart.subtree(region).map(|id| &chart[id]).all(|state| {
            let mut actions = state.action_lists().flatten();
            state.kind == Kind::Plain
                && state.data.is_empty()
                && state.during.is_empty()
                && state.suspend.len() + state.resume.len() == 0
                && actions.all(|action| is_spelt(action) && stays_inside(action))
                && state.transitions.iter().all(is_fit)
        })
    }

    /// A transition further out acts in the turn of the first region that has none of its own. Then it
    /// matters on which side of another region a copy lies.
    fn has_acting_ancestor(&self) -> bool {
        let chart = self.chart;
        let acts = |&id: &TransitionId| {
            let mut kinds = chart[id].actions.iter().map(|action| &action.kind);
            chart[id].trigger.time().is_none()
                && kinds.any(|kind| !matches!(kind, ActionKind::Call(_) | ActionKind::Block(_)))
        };
        (chart.lineage(self.state)).any(|state| chart[state].transitions.iter().any(acts))
    }

    /// `words` are by state.
    fn copies(&self, words: &[Vec<Word<'a>>], asked: &[Word]) -> Vec<Copies> {
        let chart = self.chart;
        let strangers = self
            .users
            .iter()
            .filter_map(|(&word, &user)| self.home(word).filter(|&home| user != Some(home)));
        let known: FxHashSet<StateId> = strangers
            .chain(asked.iter().filter_map(|&word| self.home(word)))
            .collect();
        let mut alike: BTreeMap<Vec<Word>, Copies> = BTreeMap::new();
        let (acts_in_turn, mut others) = (self.has_acting_ancestor(), 0);
        for &region in &chart[self.state].children {
            if known.contains(&region) || !self.is_orderless(region) {
                others += i128::from(acts_in_turn);
                continue;
            }
            let (mut spelling, mut own) = (vec![Word::Number(others)], FxHashMap::default());
            let mut names: BTreeMap<usize, Vec<i64>> = BTreeMap::new();
            for &word in chart
                .subtree(region)
                .flat_map(|state| &words[state.index()])
            {
                let (next, is_own) = (own.len(), self.is_own(word, region));
                let number = is_own.then(|| *own.entry(word).or_insert(next));
                if let (Word::Value(family, value), Some(number)) = (word, number)
                    && number == next
                {
                    names.entry(family).or_default().push(value);
                }
                spelling.push(match (word, number) {
                    (_, Some(number)) => Word::Own(number),
                    // The var stands beside it, and its family may be the region's own.
                    (Word::Value(_, value), None) => Word::Number(value.into()),
                    (_, None) => word,
                });
            }
            let copies = alike.entry(spelling).or_insert_with(|| Copies {
                regions: Vec::new(),
                names: BTreeMap::new(),
            });
            copies.regions.push(region);
            for (family, values) in names {
                for var in self.vars_of(family) {
                    copies.names.entry(var).or_default().push(values.clone());
                }
            }
        }
        let several = alike
            .into_values()
            .filter(|copies| copies.regions.len() > 1);
        several.collect()
    }
}

/// No region that the question is `about` is among them.
pub(super) fn copies(
    chart: &Chart,
    plan: &Plan,
    cone: &Cone,
    details: &Details,
    about: &[Need],
) -> Vec<Copies> {
    let parallels = chart.state_ids();
    let parallels = Vec::from_iter(parallels.filter(|&state| chart[state].kind == Kind::Parallel));
    let asked = about.iter().map(|need| match *need {
        Need::Inside(state) => Some(Word::State(state)),
        Need::Transition(id) => Some(Word::State(chart[id].source)),
        Need::Var(var) => Some(Word::Var(var)),
        _ => None,
    });
    let is_plain = !chart.defers()
        && !chart.matches_event_prefixes
        && !chart.actions().any(|action| action.is_fallible)
        && plan.layout.records.is_empty()
        && chart.states.iter().all(|state| state.kind != Kind::Stack)
        && (chart.transitions.iter()).all(|transition| !matches!(transition.trigger, Trigger::Any));
    let Some(asked) = asked
        .collect::<Option<Vec<Word>>>()
        .filter(|_| is_plain && !parallels.is_empty() && !details.contains(&Detail::Identities))
    else {
        return Vec::new();
    };
    let families = &Families::new(chart, about);
    let spell = |state| {
        let mut speller = Speller {
            chart,
            cone,
            details,
            families,
            words: Vec::new(),
        };
        speller.state(state);
        speller.words
    };
    let words: Vec<Vec<Word>> = chart.state_ids().map(spell).collect();
    let mut all = Vec::new();
    for state in parallels {
        let mut parallel = Parallel {
            chart,
            state,
            families,
            users: FxHashMap::default(),
        };
        // Such a transition cancels those of the regions after it, and loses to those before.
        let may_conflict = |id: TransitionId| {
            let ends = parallel.region_of(chart[id].source).zip(domain(chart, id));
            chart[id].trigger.time().is_none()
                && ends.is_some_and(|(region, domain)| !chart.holds(region, domain))
        };
        if chart.transition_ids().any(may_conflict) {
            continue;
        }
        for (user, words) in chart.state_ids().zip(&words) {
            let region = parallel.region_of(user);
            let things = words
                .iter()
                .filter(|word| !matches!(word, Word::Text(_) | Word::Number(_)));
            for &word in things {
                let known = parallel.users.entry(word).or_insert(region);
                *known = known.filter(|_| *known == region);
            }
        }
        all.extend(parallel.copies(&words, &asked));
    }
    // Nothing happens in the others, so there is nothing to put in order.
    all.retain(|copies| {
        let mut followed = cone.transitions.iter();
        followed.any(|&id| chart.holds(copies.regions[0], chart[id].source))
    });
    all
}

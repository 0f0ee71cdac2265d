//! Puts the copies of a region in order, so that states which differ only in which copy is which become one.

use super::copies::Copies;
use super::numbers::{Number, write};
use super::translate::Translator;
use super::{Clock, Mark, Test, Values, Var};
use rustc_hash::FxHashMap;
use statechart_chart::StateId;
use std::ops::Range;

/// For each copy, the one whose part it takes.
pub type Order = Vec<usize>;

/// Empty if there are no copies.
#[derive(Default)]
pub struct Symmetry {
    /// Those of a class are together, and their lists match.
    members: Vec<Member>,
    classes: Vec<Class>,
    /// The member that has each clock, and where in its list.
    owners: FxHashMap<Clock, (usize, usize)>,
    /// By state and by transition: whether it is in a copy.
    has_state: Vec<bool>,
    has_transition: Vec<bool>,
}

struct Member {
    class: usize,
    vars: Vec<Var>,
    clocks: Vec<Clock>,
}

struct Class {
    members: Range<usize>,
    /// Elsewhere the members' clocks may be those of other states.
    is_active: Test,
    names: Vec<Names>,
}

/// A var that can name a member, and the bands that name each.
type Names = (Number, Vec<Vec<i64>>);

impl Class {
    /// For each var that names a member just now: its index, the member, and which of its names it is.
    fn named(&self, values: &[u32]) -> Vec<(usize, usize, usize)> {
        let named = self
            .names
            .iter()
            .enumerate()
            .filter_map(|(at, (number, bands))| {
                let band = number.band_in(values);
                (self.members.clone().zip(bands)).find_map(|(member, own)| {
                    Some((at, member, own.iter().position(|&other| other == band)?))
                })
            });
        named.collect()
    }
}

impl Symmetry {
    pub fn is_empty(&self) -> bool {
        self.classes.is_empty()
    }

    pub fn unchanged(&self) -> Order {
        (0..self.members.len()).collect()
    }

    /// The order that gives the one state which stands for all that are like this one.
    pub fn order(&self, values: &[u32]) -> Order {
        let mut order = self.unchanged();
        for class in self
            .classes
            .iter()
            .filter(|class| class.is_active.holds(values))
        {
            let named = class.named(values);
            let own = |member: usize| self.members[member].vars.iter().map(|&var| values[var]);
            let name = |member| named.iter().position(|name| name.1 == member);
            order[class.members.clone()]
                .sort_by(|&a, &b| own(a).cmp(own(b)).then_with(|| name(a).cmp(&name(b))));
        }
        order
    }

    pub fn ordered(&self, values: &[u32], order: &Order) -> Values {
        let mut ordered = values.to_vec();
        for class in &self.classes {
            for (at, member, nth) in class.named(values) {
                let (number, bands) = &class.names[at];
                let place = order[class.members.clone()]
                    .iter()
                    .position(|&other| other == member);
                let place = place.expect("an order has every member");
                write(&number.bits, bands[place][nth], &mut ordered);
            }
            if class.is_active.holds(values) {
                for place in class.members.clone().filter(|&place| order[place] != place) {
                    let (to, from) = (&self.members[place], &self.members[order[place]]);
                    for (&to, &from) in to.vars.iter().zip(&from.vars) {
                        ordered[to] = values[from];
                    }
                }
            }
        }
        ordered
    }

    /// What a clock of the [ordered](Self::ordered) state was before.
    pub fn clock_before(&self, clock: Clock, values: &[u32], order: &Order) -> Clock {
        match self.owners.get(&clock) {
            Some(&(member, at))
                if order[member] != member
                    && self.classes[self.members[member].class]
                        .is_active
                        .holds(values) =>
            {
                self.members[order[member]].clocks[at]
            }
            _ => clock,
        }
    }

    /// Whether the first fires before the second when they are due together, in every order of the copies.
    pub fn precedes(&self, first: Clock, second: Clock) -> bool {
        if first >= second || self.is_empty() {
            return first < second;
        }
        let [a, b] = [first, second].map(|clock| self.owners.get(&clock).copied());
        let alike = |clock, owner: Option<(usize, usize)>| {
            let members = owner.into_iter().flat_map(|(member, at)| {
                let class = &self.classes[self.members[member].class];
                class
                    .members
                    .clone()
                    .map(move |member| self.members[member].clocks[at])
            });
            members.chain([clock])
        };
        a.zip(b).is_some_and(|(a, b)| a.0 == b.0) || alike(first, a).max() < alike(second, b).min()
    }

    /// Whether it may say which copy did something. A question that asks that has no copies.
    pub fn tells_apart(&self, mark: Mark) -> bool {
        match mark {
            _ if self.is_empty() => false,
            Mark::Enter(state) => self.has_state[state.index()],
            Mark::Attempt(id) | Mark::Take(id) => self.has_transition[id.index()],
            Mark::Truncated | Mark::Doubtful | Mark::Unsure => false,
            _ => true,
        }
    }
}

impl Translator<'_> {
    pub(super) fn symmetry(&self) -> Symmetry {
        let (chart, mut symmetry) = (self.chart, Symmetry::default());
        let mut has_state = vec![false; chart.states.len()];
        for copies in self.sketch().iter().flat_map(|sketch| &sketch.copies) {
            let Some((members, names)) = self.members(copies, symmetry.classes.len()) else {
                continue;
            };
            let first = symmetry.members.len();
            for (member, Member { clocks, .. }) in (first..).zip(&members) {
                let places = clocks.iter().enumerate();
                (symmetry.owners).extend(places.map(|(at, &clock)| (clock, (member, at))));
            }
            symmetry.members.extend(members);
            let is_active = self.plan.layout.active(chart, copies.regions[0]);
            symmetry.classes.push(Class {
                members: first..symmetry.members.len(),
                is_active: self.variables.test(&is_active),
                names,
            });
            for &region in &copies.regions {
                chart
                    .subtree(region)
                    .for_each(|state| has_state[state.index()] = true);
            }
        }
        // Two parallel states that are never active together share their clocks.
        let clocks = symmetry.members.iter().map(|member| member.clocks.len());
        if clocks.sum::<usize>() > symmetry.owners.len() {
            return Symmetry::default();
        }
        let sources = chart.transitions.iter().map(|transition| transition.source);
        symmetry.has_transition = sources.map(|source| has_state[source.index()]).collect();
        // The regions themselves are all entered together.
        let parents = chart.states.iter().map(|state| state.parent);
        symmetry.has_state = parents
            .map(|parent| parent.is_some_and(|parent| has_state[parent.index()]))
            .collect();
        symmetry
    }

    /// `None` unless the model keeps the same of each.
    fn members(&self, copies: &Copies, class: usize) -> Option<(Vec<Member>, Vec<Names>)> {
        let parts = Vec::from_iter(copies.regions.iter().map(|&region| self.parts(region)));
        let sizes = |vars: &[Option<Var>]| {
            Vec::from_iter(
                vars.iter()
                    .map(|var| var.map(|var| self.variables.sizes[var])),
            )
        };
        if parts
            .iter()
            .any(|(vars, _)| sizes(vars) != sizes(&parts[0].0))
        {
            return None;
        }
        // An assertion about one copy's var cuts its values into other bands.
        let numbers = |region| {
            let vars = self
                .chart
                .subtree(region)
                .flat_map(|state| &self.chart[state].vars);
            vars.filter_map(|&var| self.variables.numbers.get(var))
        };
        let is_cut_alike = |&region: &StateId| {
            (numbers(region).zip(numbers(copies.regions[0]))).all(|(a, b)| a.has_bands_of(b))
        };
        if !copies.regions.iter().all(is_cut_alike) {
            return None;
        }
        let mut names = Vec::new();
        for (&var, values) in &copies.names {
            let Some(number) = self.variables.numbers.get(var) else {
                continue;
            };
            let band = |&value: &i64| {
                let (value, range) = (i128::from(value), self.chart[var].interval());
                let band = number.band_of(value);
                (number.values_of(band, &range) == (value..=value)).then_some(band)
            };
            let bands = values.iter().map(|own| own.iter().map(band).collect());
            names.push((number.clone(), bands.collect::<Option<_>>()?));
        }
        let members = parts.into_iter().map(|(vars, clocks)| Member {
            class,
            vars: vars.into_iter().flatten().collect(),
            clocks,
        });
        Some((members.collect(), names))
    }

    /// The region's variables, each if the model keeps it, and its clocks.
    fn parts(&self, region: StateId) -> (Vec<Option<Var>>, Vec<Clock>) {
        let (chart, layout, variables) = (self.chart, &self.plan.layout, &self.variables);
        let mut vars = vec![variables.of_plan[layout.place(region).region.index()]];
        let mut clocks = Vec::new();
        for state in chart.subtree(region) {
            for &var in &chart[state].vars {
                let bits = variables
                    .numbers
                    .get(var)
                    .into_iter()
                    .flat_map(|number| &number.bits);
                vars.extend(bits.copied().map(Some).chain([None]));
                clocks.extend(self.clocks.of_stopwatch(var).into_iter().flatten());
            }
            for (_, timer) in layout.timers_of(chart, state) {
                let clock = self.clocks.of_slot(timer.live);
                if !clocks.contains(&clock) {
                    vars.push(variables.of_plan[layout[timer.live].running.index()]);
                    clocks.push(clock);
                }
            }
        }
        vars.extend(clocks.iter().map(|&clock| self.clocks.var(clock)));
        (vars, clocks)
    }
}

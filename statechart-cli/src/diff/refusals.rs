//! Lists the kinds of save that the new chart's loader refuses, whether or not the old chart can make them.

use super::pairing::var_path;
use super::placement::{Placement, is_tip};
use super::{Pairing, Timers};
use statechart_dsl::__private::chart::{Chart, DatumId, Kind, StateId, VarKind, joined};
use statechart_dsl::__private::check::{Detail, Situation};
use statechart_dsl::__private::plan::{Cond, Label, Role};
use statechart_dsl::__private::saved::{
    data_setting, derives, needs_only_data, payload_names, payload_types, saved_fields,
};
use statechart_runtime::__private::snapshot::line_up;
use std::collections::{BTreeMap, BTreeSet};

pub struct Refusal {
    /// Of the old machine, when it is saved.
    pub situation: Situation,
    pub cause: String,
    pub fix: String,
    /// Whether a format that stores types, such as JSON, loads it all the same.
    pub is_only_binary: bool,
}

pub fn list(pairing: &Pairing, timers: &Timers) -> Vec<Refusal> {
    let mut loader = Loader {
        old: pairing.old.chart,
        new: pairing.new.chart,
        pairing,
        placement: Placement::new(pairing),
        refusals: Vec::new(),
    };
    loader.heading();
    loader.lost_states();
    loader.exclusions();
    loader.stacks();
    loader.histories();
    loader.old_data();
    loader.new_parts(timers);
    loader.vars();
    loader.deferred_events();
    loader.refusals
}

struct Loader<'a> {
    old: &'a Chart,
    new: &'a Chart,
    pairing: &'a Pairing<'a>,
    placement: Placement<'a>,
    refusals: Vec<Refusal>,
}

fn was(name: &str) -> String {
    format!("`#[statechart(was = {name:?})]`")
}

fn forget(path: &str) -> String {
    format!("put `#[statechart(forget = {path:?})]` on the machine")
}

fn if_moved(path: &str) -> String {
    format!("if it was renamed or moved, put {} on it", was(path))
}

fn was_or_forget(path: &str) -> String {
    format!("{}; otherwise {}", if_moved(path), forget(path))
}

impl Loader<'_> {
    fn refuse(&mut self, states: Cond, cause: String, fix: impl Into<String>) {
        self.refuse_if(states, None, cause, fix);
    }

    fn refuse_if(
        &mut self,
        states: Cond,
        detail: Option<Detail>,
        cause: String,
        fix: impl Into<String>,
    ) {
        if !states.is_always(false) {
            self.refusals.push(Refusal {
                situation: Situation { states, detail },
                cause,
                fix: fix.into(),
                is_only_binary: false,
            });
        }
    }

    fn exists(&self, old: StateId) -> Cond {
        self.placement.any_of([&old])
    }

    /// Whether a save may not so much as name it.
    fn is_unknown(&self, old: StateId) -> bool {
        self.pairing.state(old).is_none() && !self.pairing.has_forgotten(&self.old.path(old))
    }

    fn heading(&mut self) {
        let (old, new) = (self.old, self.new);
        let name = &old.name.text;
        if !derives(new, "Deserialize") {
            self.refuse(
                Cond::TRUE,
                "the machine no longer derives `Deserialize`".to_owned(),
                "derive it again",
            );
        }
        if *name != new.name.text && !new.former.machine.contains(name) {
            self.refuse(
                Cond::TRUE,
                format!("the machine was called `{name}`"),
                format!("put {} on it", was(name)),
            );
        }
        if old.clock != new.clock {
            self.refuse(
                Cond::TRUE,
                "the machine counted time by another clock".to_owned(),
                "keep the old rate",
            );
        }
    }

    fn lost_states(&mut self) {
        let (old, pairing) = (self.old, self.pairing);
        let kept: BTreeSet<_> = pairing.states().map(|(_, to)| to).collect();
        let added: Vec<_> = self
            .new
            .named_states()
            .filter(|state| !kept.contains(state))
            .collect();
        let mut lost = BTreeMap::<_, Vec<_>>::new();
        for state in old
            .named_states()
            .filter(|&state| pairing.state(state).is_none())
        {
            if is_tip(old, state) {
                let gone = old
                    .lineage(state)
                    .take_while(|&outer| pairing.state(outer).is_none());
                lost.entry(gone.last().unwrap_or(state))
                    .or_default()
                    .push(state);
            }
        }
        let holding: BTreeSet<_> = pairing
            .states()
            .flat_map(|(from, _)| old.lineage(from))
            .collect();
        // One `was` on a state serves all that is in it, unless some of that has gone its own way.
        let lost = lost
            .into_iter()
            .flat_map(|(outer, leaves)| match holding.contains(&outer) {
                true => leaves,
                false => vec![outer],
            });
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        let mut by_parent = BTreeMap::<_, Vec<_>>::new();
        for &state in &added {
            by_name
                .entry(&self.new[state].name.text)
                .or_default()
                .push(state);
            by_parent
                .entry(self.new[state].parent)
                .or_default()
                .push(state);
        }
        for state in lost {
            let (path, parent) = (
                old.path(state),
                old[state].parent.and_then(|parent| pairing.state(parent)),
            );
            let likely = by_name
                .get(&old[state].name.text)
                .or(by_parent.get(&parent));
            let example = match likely.map(Vec::as_slice) {
                Some(&[only]) => format!(", such as `{}`", self.new.path(only)),
                _ => String::new(),
            };
            let fix = format!(
                "put {} on the state that takes its place{example}",
                was(&path)
            );
            self.refuse(
                self.exists(state),
                format!("the state `{path}` is gone"),
                fix,
            );
        }
        // These have lost no leaf, but a save names them for what they own.
        for state in holding
            .into_iter()
            .filter(|&state| self.is_unknown(state))
            .collect::<Vec<_>>()
        {
            if !old[state].data.is_empty() || old.timers(state).next().is_some() {
                let path = old.path(state);
                let cause = format!("the state `{path}` is gone, and it had data or timers");
                self.refuse(self.exists(state), cause, was_or_forget(&path));
            }
        }
    }

    /// Leaves that could be in one save, and now exclude each other.
    fn exclusions(&mut self) {
        let (old, new) = (self.old, self.new);
        let steps = |chart: &Chart, leaf| -> Vec<(StateId, StateId)> {
            chart.ancestors(leaf).zip(chart.lineage(leaf)).collect()
        };
        // By the old state that they shared and the new one that parts them: their children of each, and themselves.
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (from, to) in self.pairing.states().filter(|&(from, _)| is_tip(old, from)) {
            let partings = steps(new, to);
            for (shared, region) in steps(old, from) {
                for &(parting, child) in &partings {
                    if matches!(
                        (old[shared].kind, new[parting].kind),
                        (Kind::Parallel, Kind::Plain | Kind::Stack) | (Kind::Stack, Kind::Plain)
                    ) {
                        groups
                            .entry((shared, parting))
                            .or_default()
                            .push((region, child, from));
                    }
                }
            }
        }
        for ((shared, parting), leaves) in groups {
            let regions: BTreeSet<_> = leaves.iter().map(|&(region, ..)| region).collect();
            let children: BTreeSet<_> = leaves.iter().map(|&(_, child, _)| child).collect();
            if regions.len() < 2 || children.len() < 2 {
                continue;
            }
            let places: BTreeSet<_> = leaves
                .iter()
                .map(|&(region, child, _)| (region, child))
                .collect();
            let clashes = places.into_iter().map(|place| {
                let own = leaves.iter().filter(|leaf| (leaf.0, leaf.1) == place);
                let rivals = leaves
                    .iter()
                    .filter(|leaf| leaf.0 > place.0 && leaf.1 != place.1);
                Cond::all([
                    self.placement.any_of(own.map(|leaf| &leaf.2)),
                    self.placement.any_of(rivals.map(|leaf| &leaf.2)),
                ])
            });
            let (shared, parting) = (
                self.pairing.old.name(shared),
                self.pairing.new.name(parting),
            );
            let cause = format!(
                "states that were together in `{shared}` exclude each other in `{parting}`"
            );
            self.refuse(
                Cond::any(clashes),
                cause,
                "keep them in different regions or layers",
            );
        }
    }

    fn stacks(&mut self) {
        let (old, new, pairing) = (self.old, self.new, self.pairing);
        let (before, after) = (&pairing.old.plan.layout, &pairing.new.plan.layout);
        let places: BTreeSet<_> = (after.registers.iter())
            .flat_map(|register| {
                register
                    .labels
                    .iter()
                    .map(|label| (register.role, label.state()))
            })
            .filter(|(role, _)| matches!(role, Role::Beneath(..)))
            .collect();
        let mut unplaced = BTreeMap::<_, Vec<_>>::new();
        for id in before.register_ids() {
            let Role::Beneath(stack, depth) = before[id].role else {
                continue;
            };
            let mut strays = BTreeMap::new();
            for (value, layer) in (0..)
                .zip(&before[id].labels)
                .filter_map(|(value, label)| Some((value, label.state()?)))
            {
                let image = pairing.state(layer);
                let home = image
                    .and_then(|image| new[image].parent)
                    .filter(|&home| places.contains(&(Role::Beneath(home, depth), image)));
                // It needs the layers above it too.
                let is_stranded = home.map_or(Cond::TRUE, |home| {
                    let is_stray = |&leaf: &StateId| {
                        is_tip(old, leaf)
                            && pairing
                                .state(leaf)
                                .is_some_and(|image| !new.holds(home, image))
                    };
                    let leaves = || {
                        self.placement
                            .any_of(&old.subtree(stack).filter(is_stray).collect::<Vec<_>>())
                    };
                    strays.entry(home).or_insert_with(leaves).clone()
                });
                unplaced
                    .entry(layer)
                    .or_default()
                    .push(Cond::all([before.is(id, [value]), is_stranded]));
            }
        }
        for (layer, cases) in unplaced {
            let path = old.path(layer);
            let (cause, fix) = match pairing.state(layer) {
                Some(_) => (
                    "can no longer be suspended there",
                    "keep its stack, and the `push` that covers it".to_owned(),
                ),
                None => (
                    "is gone, and could be suspended",
                    format!("put {} on the layer that takes its place", was(&path)),
                ),
            };
            self.refuse(Cond::any(cases), format!("the layer `{path}` {cause}"), fix);
        }
    }

    fn histories(&mut self) {
        let (old, layout) = (self.old, &self.pairing.old.plan.layout);
        for id in layout.register_ids() {
            let role = layout[id].role;
            let (Role::LastChild(history) | Role::Recorded(history) | Role::Remembered(history, _)) =
                role
            else {
                continue;
            };
            let path = old.path(history);
            if self.is_unknown(history) && !matches!(role, Role::Remembered(..)) {
                let has_record = Some(Detail::HasLeft(old.extent(history)));
                self.refuse_if(
                    Cond::TRUE,
                    has_record,
                    format!("the history `{path}` is gone"),
                    was_or_forget(&path),
                );
            }
            for (value, label) in (0..)
                .zip(&layout[id].labels)
                .filter(|_| self.pairing.state(history).is_some())
            {
                let Label::State(state) = *label else {
                    continue;
                };
                let is_named = matches!(role, Role::LastChild(_)) || old.is_leaf(state);
                if is_named && self.is_unknown(state) {
                    let gone = old.path(state);
                    let has_record = layout
                        .register_ids()
                        .find(|&other| layout[other].role == Role::Recorded(history));
                    let holds = Cond::all(
                        has_record
                            .map(|flag| layout.is(flag, [1]))
                            .into_iter()
                            .chain([layout.is(id, [value])]),
                    );
                    self.refuse(
                        holds,
                        format!("the history `{path}` remembers `{gone}`, which is gone"),
                        was_or_forget(&gone),
                    );
                }
            }
        }
    }

    fn old_data(&mut self) {
        let (old, new, pairing) = (self.old, self.new, self.pairing);
        for state in old.state_ids().filter(|&state| !old[state].data.is_empty()) {
            let Some(to) = pairing.state(state) else {
                self.forgets(state, &old.path(state));
                continue;
            };
            if data_setting(old, state, "rename_all") != data_setting(new, to, "rename_all") {
                let cause = format!(
                    "serde spells the data of `{}` otherwise",
                    pairing.new.name(to)
                );
                self.refuse(self.exists(state), cause, "keep the old `rename_all`");
            }
            let fields = saved_fields(new, to);
            for saved in saved_fields(old, state) {
                let (name, path) = (&saved.names[0], joined(&new.path(to), &saved.names[0]));
                match pairing
                    .datum(DatumId {
                        state,
                        field: saved.field,
                    })
                    .and_then(|id| fields.iter().find(|field| field.field == id.field))
                {
                    Some(field) if field.ty == saved.ty => {}
                    Some(field) => {
                        let cause = format!(
                            "the data `{path}` had the type `{}`, and now has `{}`",
                            saved.ty, field.ty
                        );
                        self.refuse(
                            self.exists(state),
                            cause,
                            format!(
                                "keep the old type; or give the data a new name, and {}",
                                forget(&path)
                            ),
                        );
                    }
                    None if new.former.forgotten.contains(&path) => self.forgets(state, &path),
                    None => {
                        let alias =
                            format!("if it was renamed, put `#[serde(alias = {name:?})]` on it");
                        let fix = self.mend(to, name, &path, alias);
                        self.refuse(
                            self.exists(state),
                            format!("the data `{path}` is gone"),
                            fix,
                        );
                    }
                }
            }
        }
    }

    /// The fix for a var or a datum that is gone from this new state. `forget` takes no name that is in use.
    fn mend(&self, state: StateId, name: &str, path: &str, if_renamed: String) -> String {
        let (new, state) = (self.new, &self.new[state]);
        let vars = state.vars.iter().map(|&var| &new[var].name);
        let mut names = vars.chain(state.data.iter().map(|datum| &datum.name));
        match names.any(|own| own.text == name) {
            true => format!("give the new `{name}` another name, and {}", forget(path)),
            false => format!("{if_renamed}; otherwise {}", forget(path)),
        }
    }

    /// Only a format that stores types can pass over a value.
    fn forgets(&mut self, state: StateId, path: &str) {
        self.refusals
            .extend(self.pairing.has_forgotten(path).then(|| Refusal {
                situation: Situation {
                    states: self.exists(state),
                    detail: None,
                },
                cause: format!("the data of `{path}` is forgotten"),
                fix: String::new(),
                is_only_binary: true,
            }));
    }

    /// What loading would have to start, and cannot without the context.
    fn new_parts(&mut self, timers: &Timers) {
        let (old, new, pairing) = (self.old, self.new, self.pairing);
        let mut with_datum = BTreeMap::<_, BTreeSet<_>>::new();
        for state in old.state_ids() {
            for datum in (0..old[state].data.len())
                .filter_map(|field| pairing.datum(DatumId { state, field }))
            {
                with_datum.entry(datum).or_default().insert(state);
            }
        }
        let mut with_timer = BTreeMap::<_, BTreeSet<_>>::new();
        for (&from, &to) in &timers.pairs {
            with_timer.entry(to).or_default().insert(old[from].source);
        }
        let none = BTreeSet::new();
        let ends = new[StateId::ROOT]
            .children
            .iter()
            .filter(|&&child| new[child].kind == Kind::Final);
        let goes_on = Cond::any(ends.map(|&end| self.placement.lands_in(end, &none))).negated();
        for state in new.state_ids() {
            let name = || pairing.new.name(state);
            if new[state].kind == Kind::Choice {
                let cause = format!(
                    "the save would load into the choice `{}`, which needs the context",
                    name()
                );
                self.refuse(
                    self.placement.lands_in(state, &none),
                    cause,
                    "start in a state that leads to the choice",
                );
            }
            for field in saved_fields(new, state)
                .into_iter()
                .filter(|field| field.is_needed)
            {
                let saved = with_datum
                    .get(&DatumId {
                        state,
                        field: field.field,
                    })
                    .unwrap_or(&none);
                let cause = format!(
                    "the data `{}` of `{}` is new, and needs the context to start",
                    field.names[0],
                    name()
                );
                let fix = match new[state].data[field.field].children {
                    Some(_) => "name a function that makes it, with `#[serde(default = \"…\")]`",
                    None => "give it a constant initialiser, or `#[serde(default)]`",
                };
                self.refuse(self.placement.lands_in(state, saved), cause, fix);
            }
            for timer in new.timers(state) {
                if new[timer]
                    .trigger
                    .time()
                    .is_some_and(|time| !time.is_constant() && !needs_only_data(time))
                {
                    let mut lacks = self
                        .placement
                        .lands_in(state, with_timer.get(&timer).unwrap_or(&none));
                    if state == StateId::ROOT {
                        lacks = Cond::all([Cond::any([lacks, self.has_woken()]), goes_on.clone()]);
                    }
                    let cause = format!(
                        "the timer `{}` of `{}` is new, and needs the context to start",
                        new[timer].written.trigger,
                        name()
                    );
                    self.refuse(
                        lacks,
                        cause,
                        "give it a fixed time, or a `was` that names the timer which it replaces",
                    );
                }
            }
        }
    }

    /// The machine had ended, and so saved no timers, in a state that no longer ends it.
    fn has_woken(&self) -> Cond {
        let is_end = |chart: &Chart, state: StateId| {
            chart[state].kind == Kind::Final && chart[state].parent == Some(StateId::ROOT)
        };
        let woken = self
            .pairing
            .states()
            .filter(|&(from, to)| is_end(self.old, from) && !is_end(self.new, to));
        Cond::any(woken.map(|(from, _)| self.exists(from)))
    }

    fn vars(&mut self) {
        let (old, new) = (self.old, self.new);
        let mut sources = BTreeMap::<_, Vec<_>>::new();
        for var in old.var_ids() {
            let (path, exists) = (var_path(old, var), self.exists(old[var].state));
            let Some(to) = self.pairing.var(var) else {
                if !self.pairing.has_forgotten(&path) && self.keeps_a_leaf(old[var].state) {
                    let fix = match self.pairing.state(old[var].state) {
                        Some(to) => self.mend(to, &old[var].name.text, &path, if_moved(&path)),
                        None => was_or_forget(&path),
                    };
                    self.refuse(exists, format!("`{path}` is gone"), fix);
                }
                continue;
            };
            let earlier = sources.entry(to).or_default();
            let twice = Cond::all([exists.clone(), self.placement.any_of(&*earlier)]);
            earlier.push(old[var].state);
            self.refuse(
                twice,
                format!("`{path}` and another both become `{}`", var_path(new, to)),
                "`forget` one of them",
            );
            let rename = format!("give it a new name, and {}", forget(&path));
            if (old[var].kind == VarKind::Bool) != (new[to].kind == VarKind::Bool) {
                self.refuse(
                    exists,
                    format!("`{path}` has changed between a `bool` and a number"),
                    rename,
                );
            } else if let (Some(before), Some(range)) = (old[var].range(), new[to].range())
                && !(range.contains(before.start()) && range.contains(before.end()))
            {
                let cause = format!("`{path}` can be outside its new range {range:?}");
                self.refuse_if(
                    exists,
                    Some(Detail::Outside(var, range)),
                    cause,
                    format!("keep the old range; or {rename}"),
                );
            }
        }
    }

    /// If not, every save that is in it is refused for that.
    fn keeps_a_leaf(&self, state: StateId) -> bool {
        self.old
            .subtree(state)
            .any(|inner| self.pairing.state(inner).is_some())
    }

    fn deferred_events(&mut self) {
        let (old, new) = (self.old, self.new);
        let (deferred, deferrable) = (old.deferrable(), new.deferrable());
        for &event in &deferred {
            let (before, name) = (&old[event], &old[event].label);
            let (cause, fix) = match self.pairing.event(event) {
                None => ("is gone", format!("put {} on the event that takes its place", was(name))),
                Some(to) if !deferrable.contains(&to) => ("is deferred by no state now", "keep a `defer` for it".to_owned()),
                Some(to) if payload_types(before) != payload_types(&new[to]) => ("has other types of fields", "keep its fields, and add a new event".to_owned()),
                Some(to) if !line_up(&payload_names(before), &payload_names(&new[to])) || payload_names(&new[to]).is_empty() && !payload_names(before).is_empty() => {
                    ("has renamed fields", "rename one field at a time, and keep its place in the order of their names".to_owned())
                }
                Some(_) => continue,
            };
            let detail = Some(Detail::Deferred(vec![event], 1));
            self.refuse_if(
                Cond::TRUE,
                detail,
                format!("the deferred event `{name}` {cause}"),
                fix,
            );
        }
        let [before, after] =
            [self.pairing.old, self.pairing.new].map(|version| version.plan.deferred_capacity);
        if (1..before).contains(&after) {
            let cause =
                format!("up to {before} events could be deferred, and `queue` now allows {after}");
            self.refuse_if(
                Cond::TRUE,
                Some(Detail::Deferred(deferred.into_iter().collect(), after + 1)),
                cause,
                format!("keep `queue {before};`"),
            );
        }
    }
}

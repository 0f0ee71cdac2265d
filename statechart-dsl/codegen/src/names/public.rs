//! Every name that generated code puts in the user's module, and the collisions among them.

use proc_macro2::Ident;
use rustc_hash::FxHashMap;
use statechart_chart::naming::{ident, machine_type, snake, upper_camel};
use statechart_chart::{Chart, Kind, Name, StateId};
use statechart_source::Span;
use statechart_source::finding::Finding;

pub struct Names {
    pub machine: Ident,
    pub state_id: Ident,
    pub event: Ident,
    pub event_id: Ident,
    pub actions: Ident,
    pub views: Ident,
    pub core: Ident,
    /// The module of the storage types.
    pub hidden: Ident,
    states: Vec<StateNames>,
    pub types: Namespace,
    findings: Vec<Finding>,
}

pub struct StateNames {
    /// In the state id.
    pub id: Ident,
    /// That variant's index. The root's is one past the last.
    pub place: usize,
    /// In its parent's enum, or as a field of its parent's struct.
    pub member: Ident,
    /// Its own enum or struct, if it has states to show.
    pub shape: Option<Ident>,
    pub data: Option<DataNames>,
    /// In snake case and distinct, to build private names from.
    pub stem: String,
}

pub struct DataNames {
    pub ty: Ident,
    pub getter: Ident,
    pub mutable_getter: Ident,
}

/// Each name taken, with what it is and where that was written.
#[derive(Default)]
pub struct Namespace(pub FxHashMap<String, (String, Span)>);

impl Namespace {
    fn reserve(&mut self, name: &str, what: &str, span: Span) {
        self.0.insert(name.to_owned(), (what.to_owned(), span));
    }

    /// After a collision it gives some free name, so that one error stays one.
    fn claim(
        &mut self,
        wanted: &str,
        what: String,
        by: &Name,
        findings: &mut Vec<Finding>,
    ) -> Ident {
        let mut name = wanted.to_owned();
        if let Some(other) = self.0.get(wanted) {
            findings.push(collision(wanted, &(what.clone(), by.span), other));
        }
        while self.0.contains_key(&name) {
            name.push('_');
        }
        let ident = ident(&name, by.token);
        self.0.insert(name, (what, by.span));
        ident
    }
}

fn collision(
    name: &str,
    (what, span): &(String, Span),
    (other, other_span): &(String, Span),
) -> Finding {
    Finding::invalid(
        *span,
        format!("`{name}` would be the name of both {what} and {other}"),
    )
    .label(*other_span, "the other comes from here")
    .help("rename one of them; `#[name = \"…\"]` keeps what a state's or an event's `name()` gives")
}

/// The generated names that collide, within a machine or among machines that share a module.
pub fn collisions(charts: &[Chart]) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut taken: FxHashMap<String, (&str, (String, Span))> = FxHashMap::default();
    for chart in charts {
        let names = Names::new(chart);
        findings.extend(names.findings);
        let mut clashes = Vec::new();
        for (name, owner) in names.types.0 {
            match taken.get(&name) {
                // Namesakes are under different `#[cfg]`s, or already an error.
                Some((machine, other)) if *machine != chart.name.text => {
                    clashes.push((collision(&name, &owner, other), name))
                }
                _ => drop(taken.insert(name, (&chart.name.text, owner))),
            }
        }
        let first = clashes.into_iter().min_by(|a, b| a.1.cmp(&b.1));
        findings.extend(first.map(|(clash, _)| clash));
    }
    findings
}

/// Choices are never shown, so a state that has only those counts as a leaf.
pub fn shown_children(chart: &Chart, state: StateId) -> impl Iterator<Item = StateId> + '_ {
    chart[state]
        .children
        .iter()
        .copied()
        .filter(|&child| chart[child].kind != Kind::Choice)
}

impl Names {
    pub fn new(chart: &Chart) -> Self {
        let machine = &chart.name;
        let mut findings = Vec::new();
        let mut types = Namespace::default();
        types.reserve(
            &machine.text,
            &format!("the machine `{}`", machine.text),
            machine.span,
        );
        let mut fixed = |suffix: &str, what: &str| {
            let name = machine_type(&machine.text, suffix);
            if suffix != "Views" || chart.hooks.iter().any(|hook| hook.is_view) {
                types.reserve(
                    &name,
                    &format!("the {what} of `{}`", machine.text),
                    machine.span,
                );
            }
            ident(
                &name,
                proc_macro2::Span::call_site().located_at(machine.token),
            )
        };
        let [state_id, event, event_id, actions, views] = [
            ("StateId", "state ids"),
            ("Event", "events"),
            ("EventId", "event ids"),
            ("Actions", "actions trait"),
            ("Views", "views trait"),
        ]
        .map(|(suffix, what)| fixed(suffix, what));

        for event in chart
            .events
            .iter()
            .filter(|event| matches!(&*event.name.text, "ALL" | "from_name"))
        {
            let what = (format!("the event `{}`", event.name.text), event.name.span);
            findings.push(collision(
                &event.name.text,
                &what,
                &("an item of the events' own types".to_owned(), machine.span),
            ));
        }
        let states = state_names(chart, &mut types, &mut findings);
        let private = |name: String| ident(&name, proc_macro2::Span::call_site());
        Self {
            machine: machine.ident(),
            core: private(format!("__{}", machine_type(&machine.text, "Core"))),
            hidden: private(format!("__{}", snake(&machine.text))),
            state_id,
            event,
            event_id,
            actions,
            views,
            states,
            types,
            findings,
        }
    }
}

fn state_names(
    chart: &Chart,
    types: &mut Namespace,
    findings: &mut Vec<Finding>,
) -> Vec<StateNames> {
    let machine = &chart.name;
    let mut ids = Namespace::default();
    ids.reserve("ALL", "the list of all state ids", machine.span);
    let mut methods = Namespace::default();
    for hook in &chart.hooks {
        methods.reserve(
            &hook.name.text,
            &format!("the hook `{}`", hook.name.text),
            hook.name.span,
        );
    }
    let mut fields: FxHashMap<StateId, Namespace> = FxHashMap::default();

    let mut places = vec![chart.named_states().count(); chart.states.len()];
    for (place, state) in chart.named_states().enumerate() {
        places[state.index()] = place;
    }

    let mut all = Vec::new();
    for state in chart.state_ids() {
        let (name, label) = (&chart[state].name, &chart[state].label);
        let mut words: Vec<&str> = chart
            .lineage(state)
            .take(chart[state].prefixes + 1)
            .map(|outer| &*chart[outer].name.text)
            .collect();
        words.reverse();
        let is_root = state == StateId::ROOT;
        let camel: String = if is_root {
            String::new()
        } else {
            words.iter().map(|word| upper_camel(word)).collect()
        };
        let stem = words
            .iter()
            .map(|word| snake(word))
            .collect::<Vec<_>>()
            .join("_");
        let has_shape = is_root || shown_children(chart, state).next().is_some();

        let id = if is_root || chart.is_history(state) {
            name.ident()
        } else {
            ids.claim(
                if words.len() == 1 { &name.text } else { &camel },
                format!("the id of `{label}`"),
                name,
                findings,
            )
        };
        let member = match chart[state]
            .parent
            .filter(|&parent| chart[parent].kind == Kind::Parallel && has_shape)
        {
            Some(parent) => fields.entry(parent).or_default().claim(
                &snake(&name.text),
                format!("the field for `{label}`"),
                name,
                findings,
            ),
            None => name.ident(),
        };
        let shape = has_shape.then(|| {
            let wanted = machine_type(&machine.text, if is_root { "State" } else { &camel });
            types.claim(
                &wanted,
                format!("the type for the states of `{label}`"),
                name,
                findings,
            )
        });
        let data = (!chart[state].data.is_empty()).then(|| {
            let getter = if is_root {
                "data".to_owned()
            } else {
                format!("{stem}_data")
            };
            let accessor = format!("an accessor for the data of `{label}`");
            DataNames {
                ty: types.claim(
                    &machine_type(&machine.text, &format!("{camel}Data")),
                    format!("the data of `{label}`"),
                    name,
                    findings,
                ),
                getter: methods.claim(&getter, accessor.clone(), name, findings),
                mutable_getter: methods.claim(&format!("{getter}_mut"), accessor, name, findings),
            }
        });
        all.push(StateNames {
            id,
            place: places[state.index()],
            member,
            shape,
            data,
            stem,
        });
    }
    findings.dedup_by_key(|finding| finding.span);
    all
}

impl std::ops::Index<StateId> for Names {
    type Output = StateNames;

    fn index(&self, state: StateId) -> &StateNames {
        &self.states[state.index()]
    }
}

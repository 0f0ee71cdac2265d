//! Seeded charts that can be saved, each with a later version. The edits are those that loading has rules for.

use fastrand::Rng;
use statechart_dsl::__private::passes::{self, Goal};

pub const COUNT: u64 = 48;

#[derive(Clone, Default)]
struct State {
    id: u32,
    keyword: &'static str,
    was: Option<String>,
    children: Vec<State>,
    /// Whether an event leads straight to it.
    is_target: bool,
    starts_at_choice: bool,
    history: Option<&'static str>,
    /// Its var's greatest value, and how far events count it up.
    var: Option<(u32, u32)>,
    /// A `let`'s name, and whether it needs the context.
    datum: Option<(&'static str, bool)>,
    time: Option<&'static str>,
    defers: bool,
}

#[derive(Clone)]
struct Chart {
    root: State,
    forgotten: Vec<String>,
    queue: usize,
    ids: u32,
}

fn pick<T: Copy>(rng: &mut Rng, all: &[T]) -> T {
    all[rng.usize(..all.len())]
}

impl State {
    fn random(rng: &mut Rng, ids: &mut u32, depth: u32) -> Self {
        *ids += 1;
        let id = *ids;
        let has_children = depth == 0 || depth < 3 && *ids < 7 && rng.bool();
        let count = if has_children { 2 } else { 0 };
        let mut one_in = |odds: u8| rng.u8(..odds) == 0;
        let (is_target, has_history, has_var, has_datum, has_time, defers) = (
            !one_in(4),
            one_in(2),
            one_in(4),
            one_in(3),
            one_in(4),
            one_in(8),
        );
        let keyword = if has_children && depth > 0 {
            pick(rng, &["state", "parallel", "stack"])
        } else {
            "state"
        };
        Self {
            id,
            keyword,
            is_target: is_target && depth > 0,
            history: (has_history && has_children && depth > 0 && keyword == "state")
                .then(|| pick(rng, &["history", "deep history"])),
            var: has_var.then(|| (3, rng.u32(..3))),
            datum: has_datum.then(|| ("a", rng.bool())),
            time: has_time.then(|| pick(rng, &["5s", "wait()"])),
            defers: defers && depth > 0,
            children: (0..count)
                .map(|_| Self::random(rng, ids, depth + 1))
                .collect(),
            ..Self::default()
        }
    }

    /// The way to each state at or in this one, by children's places, and its path.
    fn routes(&self, route: &[usize], path: &str) -> Vec<(Vec<usize>, String)> {
        let inner = self.children.iter().enumerate().flat_map(|(at, child)| {
            child.routes(&[route, &[at]].concat(), &format!("{path}S{}.", child.id))
        });
        inner.chain([(route.to_vec(), path.to_owned())]).collect()
    }

    fn at(&mut self, route: &[usize]) -> &mut Self {
        route
            .iter()
            .fold(self, |state, &at| &mut state.children[at])
    }

    fn body(&self) -> String {
        let id = self.id;
        let mut items = Vec::new();
        items.extend(self.var.map(|(most, top)| {
            format!("var n: 0..={most} = 0; on Count{id} if n < {top} do n += 1;")
        }));
        items.extend(self.datum.map(|(name, is_made)| {
            format!("let {name}: u8 = {};", if is_made { "make()" } else { "7" })
        }));
        items.extend(self.time.map(|time| format!("after {time} do note;")));
        items.extend(self.defers.then(|| "defer Later;".to_owned()));
        items.extend(self.history.map(|keyword| format!("{keyword} H;")));
        if let Some(first) = self.children.first().filter(|_| self.starts_at_choice) {
            items.push(format!("choice C{id} {{ else => S{}; }}", first.id));
        }
        for child in &self.children {
            let (keyword, name, body) = (child.keyword, child.id, child.body());
            let motion = if self.keyword == "stack" { "push " } else { "" };
            items.extend(
                child
                    .is_target
                    .then(|| format!("on Go{name} => {motion}S{name};")),
            );
            items.extend(
                child
                    .was
                    .iter()
                    .map(|path| format!("#[statechart(was = {path:?})]")),
            );
            items.push(format!("{keyword} S{name} {{\n{body}\n}}"));
        }
        items.join("\n")
    }
}

impl Chart {
    fn edit(&mut self, rng: &mut Rng, kind: u64) -> Option<()> {
        let routes = self.root.routes(&[], "");
        let (route, inside) = &routes[rng.usize(..routes.len())];
        let path = inside.trim_end_matches('.').to_owned();
        let is_careful = rng.bool();
        let fresh = State::random(rng, &mut self.ids, 3);
        let state = self.root.at(route);
        let mut gone = None;
        match kind % 12 {
            0 => {
                (state.id, state.was) = (
                    route.first().and(Some(fresh.id))?,
                    is_careful.then_some(path),
                )
            }
            kind @ (1 | 2) => {
                let (last, outer) = route.split_last()?;
                let mut moved = self.root.at(outer).children.remove(*last);
                if kind == 1 {
                    gone = Some(path);
                } else {
                    moved.was = Some(path);
                    let routes = self.root.routes(&[], "");
                    self.root
                        .at(&routes[rng.usize(..routes.len())].0)
                        .children
                        .push(moved);
                }
            }
            3 => {
                state.keyword = state
                    .children
                    .first()
                    .and(Some(pick(rng, &["state", "parallel", "stack"])))?
            }
            4 => {
                state.starts_at_choice = is_careful && state.keyword == "state";
                state.children.push(fresh);
            }
            5 => state.datum = Some(("b", rng.bool())),
            6 => gone = Some(format!("{inside}{}", state.datum.take()?.0)),
            7 if is_careful => state.var = Some((1, state.var?.1.min(1))),
            7 => {
                gone = state
                    .var
                    .take()
                    .and(Some(format!("{inside}n")))
                    .filter(|_| rng.bool())
            }
            8 => state.time = Some(pick(rng, &["3s", "wait()"])),
            9 => gone = Some(state.history.take().and(Some(format!("{inside}H")))?),
            10 if state.defers && is_careful => self.queue = 1,
            10 => state.defers = state.defers.then_some(false)?,
            _ => {
                let is_stack = state.keyword == "stack";
                state.children.last_mut().filter(|_| is_stack)?.is_target ^= true;
            }
        }
        self.forgotten
            .extend(gone.filter(|_| is_careful || kind % 12 == 7));
        Some(())
    }

    fn text(&self) -> String {
        let forgotten = self
            .forgotten
            .iter()
            .map(|path| format!("#[statechart(forget = {path:?})] "));
        format!(
            "#[allow(statechart::all)] #[derive(serde::Serialize, serde::Deserialize)] {}
            pub machine M {{ queue {}; action make() -> u8; on Later do note;
            state Start {{ on Begin => Asking; }} state Asking {{ let z: u8 = make(); after wait(); }}\n{}\n}}",
            forgotten.collect::<String>(),
            self.queue,
            self.root.body()
        )
    }
}

fn is_valid(text: &str) -> bool {
    let syntax = passes::read("chart.sc".as_ref(), text.as_bytes());
    passes::run(syntax, &Goal::Plan, None).findings.is_empty()
}

/// The text of a chart, and of its later version. The machine is `M`, with the actions `make`, `note` and `wait`.
pub fn pair(seed: u64) -> [String; 2] {
    let mut rng = Rng::with_seed(seed);
    let attempt = |_| {
        let mut ids = 0;
        let old = Chart {
            root: State::random(&mut rng, &mut ids, 0),
            forgotten: Vec::new(),
            queue: 2,
            ids,
        };
        let mut new = old.clone();
        new.edit(&mut rng, seed)?;
        if rng.u8(..3) == 0 {
            let kind = rng.u64(..);
            new.edit(&mut rng, kind)?;
        }
        let texts = [old.text(), new.text()];
        (texts[0] != texts[1] && texts.iter().all(|text| is_valid(text))).then_some(texts)
    };
    (0..10_000).find_map(attempt).unwrap_or_default()
}

//! Seeded random charts. Every one is valid, and the same seed always gives the same text.
//!
//! They name the Rust types in [`crate::world`]. An inline block's first string is its name.

mod behaviour;
mod expressions;
mod numbers;
mod padding;
mod rivalry;
mod tree;

pub use rivalry::{crowding, rivalry};

use fastrand::Rng;
use std::fmt::Write;
use tree::{Kind, Node};

/// What a chart may use besides nesting, regions, history, choices, finals, timers and `raise`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Features {
    pub stacks: bool,
    pub payloads: bool,
    /// `let`, parameters, `from` and `to`.
    pub data: bool,
    pub hooks: bool,
    pub clock: bool,
    pub wall: bool,
    pub computed_times: bool,
    pub inline_rust: bool,
    pub fragments: bool,
    pub defer: bool,
    pub errors: bool,
    pub awaits: bool,
    pub generics: bool,
    pub snapshots: bool,
    pub small_queue: bool,
    pub firsts: bool,
    pub internal_events: bool,
    pub named_timers: bool,
    /// Of data and payloads, if there are any.
    pub fields: bool,
    /// Fragments with arguments.
    pub parts: bool,
    /// And stopwatches.
    pub vars: bool,
    /// Lets those have hundreds of values.
    pub wide_vars: bool,
    /// Choices that match one.
    pub results: bool,
    /// Constants, `if let`, nested calls, and bounds on times and values.
    pub expressions: bool,
    pub tasks: bool,
    /// Lets a choice end with a `push` or a `pop`, which the checker may refuse.
    pub stack_elses: bool,
    /// Puts the chart in a region, beside so many others that have nothing to do with it.
    pub padding: Option<usize>,
}

impl Features {
    /// Each feature that compiled machines are tested with is on for some seeds and off for others.
    /// Every sixteenth seed has them all.
    pub fn some(seed: u64) -> Self {
        let mut rng = Rng::with_seed(!seed);
        let mut percent = |chance| rng.u8(..100) < chance || seed % 16 == 13;
        Self {
            stacks: percent(50),
            payloads: percent(50),
            data: percent(50),
            hooks: percent(40),
            clock: percent(50),
            computed_times: percent(40),
            inline_rust: percent(35),
            fragments: percent(20),
            defer: percent(35),
            errors: percent(35),
            awaits: percent(20),
            generics: percent(15),
            snapshots: percent(60),
            small_queue: percent(40),
            firsts: percent(45),
            internal_events: percent(40),
            named_timers: percent(45),
            fields: percent(50),
            parts: percent(25),
            vars: percent(55),
            wide_vars: percent(50),
            results: percent(60),
            expressions: percent(55),
            wall: percent(25),
            ..Self::default()
        }
    }
}

/// The text of `machine M` with at most about `states` states. All its lints are allowed.
pub fn chart(seed: u64, states: usize, features: Features) -> String {
    let mut rng = Rng::with_seed(seed);
    let nodes = tree::grow(&mut rng, states, features);
    // Few events make regions meet on one more often.
    let events = rng.usize(2..=4);
    let mut writer = Writer {
        rng,
        features,
        nodes,
        events,
        actions: 0,
        named_timers: Vec::new(),
        vars: Vec::new(),
        is_eventless: false,
        errors_leave_choices: features.errors && seed % 4 == 2,
        text: String::new(),
    };
    writer.machine();
    writer.text
}

struct Writer {
    rng: Rng,
    features: Features,
    nodes: Vec<Node>,
    /// How many of the events have no payload.
    events: usize,
    actions: usize,
    /// The states that have a timer with a name: `w3` for `S3`.
    named_timers: Vec<usize>,
    vars: Vec<(usize, numbers::Owned)>,
    /// Whether the guard being written is that of an eventless transition.
    is_eventless: bool,
    /// Whether the root has the only `on error`, so that a choice's branches may fail.
    errors_leave_choices: bool,
    text: String,
}

impl Writer {
    fn percent(&mut self, chance: u8) -> bool {
        self.rng.u8(..100) < chance
    }

    fn line(&mut self, depth: usize, line: &str) {
        writeln!(self.text, "{:indent$}{line}", "", indent = 4 * depth).unwrap();
    }

    fn machine(&mut self) {
        let features = self.features;
        if features.fragments {
            self.line(
                0,
                "fragment Shared { enter do shared_entry; on E0 if g0 do shared_action; }",
            );
        }
        if features.parts {
            self.line(
                0,
                "fragment Part(work, wait, Nudge) { every wait do work; on Nudge if g1 do work; }",
            );
        }
        if features.expressions {
            self.line(0, "const ONE: u8 = 1;");
        }
        self.line(0, "#[allow(statechart::all)]");
        if features.snapshots {
            self.line(0, "#[derive(serde::Serialize, serde::Deserialize)]");
        }
        let asyncness = if features.awaits { "async " } else { "" };
        let generics = if features.generics {
            "<T: Copy>(limit: T)"
        } else {
            ""
        };
        self.line(0, &format!("pub {asyncness}machine M{generics} {{"));
        let mut events: Vec<String> = (0..self.events).map(|event| format!("E{event}")).collect();
        if features.payloads {
            events.extend(["Num(u8)", "Post { parcel: Parcel, urgent: bool }"].map(str::to_owned));
        }
        events.extend(features.padding.into_iter().flat_map(|_| padding::events()));
        self.line(1, &format!("events {{ {} }}", events.join(", ")));
        let settings = [
            (features.clock && !features.wall, "clock 10hz;"),
            (features.clock && features.wall, "clock wall 10hz;"),
            (!features.clock && features.wall, "clock wall;"),
            (features.inline_rust, "context cx: World;"),
            (features.errors, "error Fault;"),
            (features.small_queue, "queue 2;"),
            (
                features.internal_events && !features.payloads,
                "internal events { I0 }",
            ),
            (
                features.internal_events && features.payloads,
                "internal events { I0, Inner(u8) }",
            ),
            (features.results, "action outcome() -> Result<Token, u8>;"),
            (features.results, "guard accepts(code: u8);"),
            (features.results, "action notes(code: u8);"),
            (features.expressions, "const TWO: u8 = 2 * ONE;"),
            (features.expressions, "const BEAT = 100ms;"),
            (features.expressions, "guard finds() -> Option<Token>;"),
            (features.expressions, "guard half(number: u8) -> u8;"),
            (features.expressions, "guard suits(number: u8);"),
            (
                features.fields || features.expressions,
                "action weigh(weight: u8);",
            ),
            (features.fields, "action reweigh(weight: &mut u8);"),
            (features.hooks, "hook update(dt: u8);"),
            (features.hooks, "view draw(canvas: &mut u32);"),
        ];
        for (_, setting) in settings.into_iter().filter(|(is_on, _)| *is_on) {
            self.line(1, setting);
        }
        if features.padding.is_some() {
            self.line(1, "parallel Padded { state Own {");
        }
        if self.errors_leave_choices {
            let target = self.named_any(0);
            self.line(1, &format!("on error => {target};"));
        }
        self.body(0, 1);
        if let Some(count) = features.padding {
            let regions = padding::regions(&mut self.rng, count);
            self.line(1, &format!("}} {regions} }}"));
        }
        self.line(0, "}");
    }

    fn state(&mut self, at: usize, depth: usize) {
        let node = self.nodes[at].clone();
        let keyword = match node.kind {
            Kind::State => "state",
            Kind::Parallel => "parallel",
            Kind::Stack => "stack",
            Kind::Final => "final",
            Kind::Choice => "choice",
            Kind::History { deep } => {
                let default = self
                    .default_of(node.parent, false)
                    .map_or(String::new(), |default| format!(" => {default}"));
                return self.line(
                    depth,
                    &format!("{}history S{at}{default};", if deep { "deep " } else { "" }),
                );
            }
        };
        let overlay = if self.nodes[node.parent].kind == Kind::Stack && self.percent(50) {
            "overlay "
        } else {
            ""
        };
        let params = if node.has_param {
            format!("(d{at}: Token)")
        } else {
            String::new()
        };
        let matches = node.kind == Kind::Choice && self.features.results && self.percent(70);
        let subject = if matches { " match outcome()" } else { "" };
        self.line(
            depth,
            &format!("{overlay}{keyword} S{at}{params}{subject} {{"),
        );
        if matches {
            self.arms(at, depth + 1);
        } else if node.kind == Kind::Choice {
            self.branches(at, depth + 1);
        } else {
            self.body(at, depth + 1);
        }
        self.line(depth, "}");
    }

    fn body(&mut self, at: usize, depth: usize) {
        let node = self.nodes[at].clone();
        let mut items = Vec::new();
        if self.features.named_timers && node.kind != Kind::Final && self.percent(35) {
            self.named_timers.push(at);
        }
        if self.features.vars {
            items.extend(self.declare_vars(at));
        }
        if node.has_let {
            items.push(format!("let d{at}: Token{};", self.initialiser(at)));
        }
        if matches!(node.kind, Kind::State | Kind::Stack) {
            items.extend(
                self.default_of(at, true)
                    .map(|initial| format!("initial {initial};")),
            );
        }
        let is_layered = self
            .lineage(at)
            .skip(1)
            .any(|outer| self.nodes[outer].kind == Kind::Stack);
        let moments = [
            ("enter", 60),
            ("enter", 10),
            ("exit", 60),
            ("suspend", 50),
            ("resume", 50),
        ];
        for (keyword, chance) in moments.into_iter().take(if is_layered { 5 } else { 3 }) {
            if self.percent(chance) {
                items.push(format!(
                    "{keyword} do {};",
                    self.actions(at, behaviour::Moment::Passing)
                ));
            }
        }
        if self.features.hooks && self.percent(50) {
            items.push(format!(
                "during update do {};",
                self.actions(at, behaviour::Moment::Update)
            ));
        }
        if self.features.hooks && self.percent(60) {
            items.push(format!("during draw do draw_{at}(canvas);"));
        }
        if node.kind != Kind::Final {
            if self.features.fragments && self.percent(20) {
                items.push("include Shared;".to_owned());
            }
            if self.features.parts && self.percent(15) {
                items.push(format!(
                    "include Part({}, {}00ms, E1);",
                    self.fresh_action(),
                    self.rng.u8(2..8)
                ));
            }
            if self.features.tasks && self.percent(20) {
                items.push(format!("task task_{at} => E0;"));
            }
            if self.named_timers.contains(&at) {
                items.push(self.named_timer(at));
            }
            if self.features.defer && self.percent(35) {
                let payloads = ["Num", "Post"]
                    .into_iter()
                    .filter(|_| self.features.payloads)
                    .map(str::to_owned);
                // A task gives `E0`, which then cannot be deferred.
                let events: Vec<String> = (usize::from(self.features.tasks)..self.events)
                    .map(|event| format!("E{event}"))
                    .chain(payloads)
                    .chain(self.features.internal_events.then(|| "I0".to_owned()))
                    .collect();
                items.push(format!("defer {};", self.rng.choice(&events).unwrap()));
            }
            let most = if node.children.is_empty() { 3 } else { 2 };
            for _ in 0..self.rng.usize(usize::from(node.children.is_empty())..=most) {
                items.push(self.transition(at));
            }
        }
        for item in items {
            self.line(depth, &item);
        }
        for child in node.children {
            self.state(child, depth);
        }
    }

    /// Sometimes, a target inside `parent` with perhaps an action.
    fn default_of(&mut self, parent: usize, may_be_history: bool) -> Option<String> {
        let inside: Vec<usize> = self
            .inside(parent)
            .filter(|&at| !self.nodes[at].has_param)
            .collect();
        let target = self.rng.choice(inside).filter(|_| self.percent(35))?;
        if matches!(self.nodes[target].kind, Kind::History { .. }) && !may_be_history {
            return None;
        }
        let action = if self.percent(50) {
            format!(" do {}", self.fresh_action())
        } else {
            String::new()
        };
        Some(format!("S{target}{action}"))
    }

    fn lineage(&self, at: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(at), |&at| (at > 0).then(|| self.nodes[at].parent))
    }

    fn inside(&self, outer: usize) -> impl Iterator<Item = usize> + '_ {
        (1..self.nodes.len())
            .filter(move |&at| self.lineage(at).skip(1).any(|ancestor| ancestor == outer))
    }
}

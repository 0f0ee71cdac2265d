//! Writes the transitions, guards and actions of a random chart.

use super::Writer;
use super::tree::Kind;

/// Where an action list stands, which decides what its arguments can be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    /// Entry, exit, suspension or resumption.
    Passing,
    Update,
    Transition,
    WithNumber,
    WithParcel,
    WithFault,
}

impl Writer {
    pub(super) fn fresh_action(&mut self) -> String {
        self.actions += 1;
        format!("a{}", self.actions)
    }

    /// Some datum in scope at a state.
    fn datum(&mut self, at: usize) -> Option<usize> {
        let owners: Vec<usize> = self
            .lineage(at)
            .filter(|&at| self.nodes[at].has_let || self.nodes[at].has_param)
            .collect();
        self.rng.choice(owners)
    }

    /// Sometimes, data or a binding to take a field of.
    fn field_owner(&mut self, at: usize, moment: Moment) -> Option<String> {
        if !self.features.fields || !self.percent(25) {
            return None;
        }
        if moment == Moment::WithParcel {
            return Some("parcel".to_owned());
        }
        self.datum(at).map(|owner| format!("d{owner}"))
    }

    pub(super) fn initialiser(&mut self, at: usize) -> String {
        let outer = if at > 0 {
            self.datum(self.nodes[at].parent)
        } else {
            None
        };
        match (self.rng.u8(..5), outer) {
            (0, _) => String::new(),
            (1, _) => format!(" = make_{at}(from, to)"),
            (2, Some(outer)) => format!(" = make_{at}(&mut d{outer})"),
            (3, _) if self.features.inline_rust => " = { Token::new() }".to_owned(),
            _ => format!(" = make_{at}()"),
        }
    }

    pub(super) fn actions(&mut self, at: usize, moment: Moment) -> String {
        let count = if self.percent(25) { 2 } else { 1 };
        let actions: Vec<String> = (1..=count)
            .map(|nth| self.action(at, moment, nth == count))
            .collect();
        actions.join(", ")
    }

    fn action(&mut self, at: usize, moment: Moment, is_last: bool) -> String {
        if let Some(action) = self.var_action(at, moment) {
            return action;
        }
        if let Some(action) = self.nested_action() {
            return action;
        }
        let timers: Vec<usize> = self
            .lineage(at)
            .filter(|outer| self.named_timers.contains(outer))
            .collect();
        if !timers.is_empty() && self.percent(30) {
            let verb = if self.percent(60) { "restart" } else { "stop" };
            return format!("{verb} w{}", self.rng.choice(timers).unwrap());
        }
        if self.features.internal_events && self.percent(8) {
            return match moment {
                Moment::WithNumber => "raise Inner(n)".to_owned(),
                _ if self.features.payloads && self.rng.bool() => {
                    format!("raise Inner({})", self.rng.u8(..4))
                }
                _ => "raise I0".to_owned(),
            };
        }
        if let Some(owner) = self.field_owner(at, moment) {
            return if self.rng.bool() {
                format!("weigh({owner}.weight)")
            } else {
                format!("reweigh(&mut {owner}.weight)")
            };
        }
        if self.percent(9) {
            return match self.rng.u8(..4) {
                0 if self.features.payloads => format!("raise Num({})", self.rng.u8(..4)),
                _ => format!("raise E{}", self.rng.usize(..self.events)),
            };
        }
        let name = self.fresh_action();
        let fails = self.features.errors && self.percent(25);
        let datum = self.datum(at).filter(|_| self.percent(40));
        if self.features.inline_rust && self.percent(20) {
            let touch = datum.map_or(String::new(), |owner| format!("d{owner}.touch(); "));
            return if fails {
                format!("{{ {touch}cx.attempt(\"{name}\") }}?")
            } else {
                format!("{{ {touch}cx.act(\"{name}\"); }}")
            };
        }
        let mut args: Vec<String> = Vec::new();
        let own = match moment {
            Moment::Passing if self.features.data && self.percent(30) => "from, to",
            Moment::Update => "dt",
            Moment::WithNumber => "n",
            Moment::WithParcel if is_last && self.percent(60) => "parcel",
            Moment::WithParcel => "&parcel",
            Moment::WithFault => "&fault",
            _ if self.features.generics && self.percent(20) => "limit",
            _ => "",
        };
        args.extend((!own.is_empty()).then(|| own.to_owned()));
        args.extend(
            datum.map(|owner| format!("&{}d{owner}", if self.rng.bool() { "mut " } else { "" })),
        );
        let args = if args.is_empty() {
            String::new()
        } else {
            format!("({})", args.join(", "))
        };
        let awaits = self.features.awaits && self.percent(30);
        let args = if awaits && args.is_empty() {
            "()"
        } else {
            &args
        };
        format!(
            "{name}{args}{}{}",
            if awaits { ".await" } else { "" },
            if fails { "?" } else { "" }
        )
    }

    pub(super) fn guard(&mut self, at: usize, moment: Moment, depth: usize) -> String {
        if let Some(owner) = self.field_owner(at, moment) {
            return format!(
                "{owner}.{}",
                if self.rng.bool() {
                    "is_fine"
                } else {
                    "is_torn"
                }
            );
        }
        if let Some(guard) = self.var_guard(at, self.is_eventless) {
            return guard;
        }
        if let Some(guard) = self.guard_expression(at, moment) {
            return guard;
        }
        let number = self.rng.u8(..3);
        match (self.rng.u8(..12), self.datum(at)) {
            (0, _) if depth < 2 => format!(
                "({} && {})",
                self.guard(at, moment, depth + 1),
                self.guard(at, moment, depth + 1)
            ),
            (1, _) if depth < 2 => format!(
                "({} || {})",
                self.guard(at, moment, depth + 1),
                self.guard(at, moment, depth + 1)
            ),
            (2 | 3, _) if depth < 2 => format!("!{}", self.guard(at, moment, 2)),
            (4..=6, _) => {
                let states = (1..self.nodes.len())
                    .filter(|&at| !matches!(self.nodes[at].kind, Kind::History { .. }));
                format!(
                    "in(S{})",
                    self.rng.choice(states.collect::<Vec<_>>()).unwrap()
                )
            }
            (7, Some(owner)) => format!("holds_{number}(&d{owner})"),
            (8, _) if moment == Moment::WithParcel && self.features.inline_rust => {
                "{ parcel.is_whole() && cx.guard(\"whole\") }".to_owned()
            }
            (8, _) if self.features.inline_rust => format!("{{ cx.guard(\"inline_{number}\") }}"),
            (9 | 10, _) if moment == Moment::WithNumber => format!("likes_{number}(n)"),
            (9 | 10, _) if moment == Moment::WithParcel => format!("wants_{number}(&parcel)"),
            _ => format!("g{number}"),
        }
    }

    fn time(&mut self, at: usize) -> String {
        if let Some(owner) = self.field_owner(at, Moment::Transition) {
            return format!(
                "{owner}.{}",
                if self.features.clock { "ticks" } else { "wait" }
            );
        }
        if let Some(time) = self.time_expression() {
            return time;
        }
        match self.rng.u8(..10) {
            0 | 1 if self.features.computed_times => format!("t{}()", self.rng.u8(..2)),
            2 if self.features.clock => format!("{} ticks", self.rng.u8(1..8)),
            _ => format!("{}00ms", self.rng.u8(1..8)),
        }
    }

    fn trigger(&mut self, at: usize) -> (String, Moment) {
        let event = self.rng.usize(..self.events);
        let finishers = (1..self.nodes.len()).filter(|&at| self.can_finish(at));
        let finisher = self.rng.choice(finishers.collect::<Vec<_>>());
        let trigger = match (self.rng.u8(..100), finisher) {
            (..30, _) if self.can_finish(at) => "on done".to_owned(),
            (..4, Some(state)) => format!("on done(S{state})"),
            (4..8, _) => "on _".to_owned(),
            (8..18, _) => format!("after {}", self.time(at)),
            (18..24, _) => format!("every {}", self.time(at)),
            (24..30, _) => String::new(),
            (30..38, _) => format!("on E{event} | E{}", (event + 1) % self.events),
            (38..45, _) if self.features.errors && !self.errors_leave_choices => {
                return ("on error(fault)".to_owned(), Moment::WithFault);
            }
            (45..62, _) if self.features.payloads => {
                let (pattern, moment) = *self
                    .rng
                    .choice(&[
                        ("Num(n)", Moment::WithNumber),
                        ("Num(n @ 1..=2)", Moment::Transition),
                        ("Num(0 | 3) | E0", Moment::Transition),
                        ("Post { parcel, .. }", Moment::WithParcel),
                        ("Post { parcel, urgent: true }", Moment::WithParcel),
                    ])
                    .unwrap();
                let range = if self.features.expressions {
                    "ONE..=TWO"
                } else {
                    "1..=2"
                };
                return (format!("on {}", pattern.replace("1..=2", range)), moment);
            }
            (62..68, _) if self.features.internal_events && self.features.payloads => {
                return ("on Inner(n)".to_owned(), Moment::WithNumber);
            }
            (62..76, _) if self.features.internal_events => "on I0".to_owned(),
            _ => format!("on E{event}"),
        };
        (trigger, Moment::Transition)
    }

    fn can_finish(&self, at: usize) -> bool {
        let mut children = self.nodes[at]
            .children
            .iter()
            .filter(|&&child| !matches!(self.nodes[child].kind, Kind::History { .. }));
        match self.nodes[at].kind {
            Kind::Parallel => children.all(|&child| self.can_finish(child)),
            _ => at > 0 && children.any(|&child| self.nodes[child].kind == Kind::Final),
        }
    }

    pub(super) fn named_timer(&mut self, at: usize) -> String {
        let word = if self.rng.bool() { "after" } else { "every" };
        let trigger = format!("timer w{at} {word} {}", self.time(at));
        self.transition_on(at, trigger, Moment::Transition)
    }

    pub(super) fn transition(&mut self, at: usize) -> String {
        let (trigger, moment) = self.trigger(at);
        let is_timer = trigger.starts_with("after") || trigger.starts_with("every");
        let first = if self.features.firsts && !is_timer && self.percent(30) {
            "first "
        } else {
            ""
        };
        format!("{first}{}", self.transition_on(at, trigger, moment))
    }

    fn transition_on(&mut self, at: usize, mut text: String, moment: Moment) -> String {
        let is_eventless = text.is_empty();
        self.is_eventless = is_eventless;
        let binder = self.binding_guard(at, moment);
        if let Some(binder) = &binder {
            text += &format!(" if {binder}");
        } else if is_eventless || self.percent(35) {
            text += &format!(" if {}", self.guard(at, moment, 0));
        }
        let has_target = is_eventless || self.percent(78);
        if has_target {
            let made = "{ Token::new() }";
            let argument = if binder.is_some() { "token" } else { made };
            text += &format!(" => {}", self.target(at).replacen(made, argument, 1));
        }
        if self.percent(if has_target { 60 } else { 90 }) {
            // An attempt is rare by chance alone.
            let attempt = match moment {
                _ if !self.features.errors || !self.percent(35) => String::new(),
                Moment::WithParcel => format!("{}(&parcel)?, ", self.fresh_action()),
                _ => format!("{}?, ", self.fresh_action()),
            };
            text += &format!(" do {attempt}{}", self.actions(at, moment));
        }
        format!("{};", text.trim())
    }

    /// Sometimes a `?`, if an error is sure to leave the choice.
    pub(super) fn failure_in_choice(&mut self) -> &'static str {
        if self.errors_leave_choices && self.rng.bool() {
            "?"
        } else {
            ""
        }
    }

    pub(super) fn branches(&mut self, at: usize, depth: usize) {
        self.is_eventless = false;
        for _ in 0..self.rng.usize(..3) {
            let branch = format!(
                "if {} => {} do {}{};",
                self.guard(at, Moment::Transition, 0),
                self.target(at),
                self.fresh_action(),
                self.failure_in_choice(),
            );
            self.line(depth, &branch);
        }
        let first_sibling = self.nodes[self.nodes[at].parent].children[0];
        let target = if self.features.stack_elses {
            self.target(at)
        } else if self.percent(70) {
            self.named(first_sibling, at, false)
        } else {
            self.named_any(at)
        };
        self.line(depth, &format!("else => {target};"));
    }

    fn target(&mut self, at: usize) -> String {
        let layers = (1..self.nodes.len())
            .filter(|&layer| self.nodes[self.nodes[layer].parent].kind == Kind::Stack);
        let stack = self
            .lineage(at)
            .find(|&outer| self.nodes[outer].kind == Kind::Stack);
        let is_local = self.rng.u8(..100) < 80;
        let layers: Vec<usize> = layers
            .filter(|&layer| !is_local || stack == Some(self.nodes[layer].parent))
            .collect();
        match (self.rng.u8(..100), self.rng.choice(layers)) {
            (..32, Some(layer)) => format!("push {}", self.named(layer, at, false)),
            (32..38, Some(layer)) => format!("reset {}", self.named(layer, at, false)),
            (38..55, _) if stack.is_some() => "pop".to_owned(),
            (55..62, _) if at > 0 => format!("reenter {}", self.named_any(at)),
            (62..70, _) => self.two_targets(at).unwrap_or_else(|| self.named_any(at)),
            _ => self.named_any(at),
        }
    }

    /// Mostly a sibling, so that runs stay in one place long enough to be interesting.
    pub(super) fn named_any(&mut self, at: usize) -> String {
        let target = if self.percent(60) {
            *self
                .rng
                .choice(&self.nodes[self.nodes[at].parent].children)
                .unwrap()
        } else {
            self.rng.usize(1..self.nodes.len())
        };
        self.named(target, at, true)
    }

    fn two_targets(&mut self, at: usize) -> Option<String> {
        let parallels: Vec<usize> = (1..self.nodes.len())
            .filter(|&at| self.nodes[at].kind == Kind::Parallel)
            .collect();
        let parallel = self.rng.choice(parallels)?;
        let mut regions = self.nodes[parallel].children.clone();
        regions.retain(|&region| !matches!(self.nodes[region].kind, Kind::History { .. }));
        self.rng.shuffle(&mut regions);
        let targets = regions.into_iter().take(2).map(|region| {
            let inside: Vec<usize> = self.inside(region).collect();
            let target = self.rng.choice(inside).unwrap_or(region);
            self.named(target, at, false)
        });
        Some(targets.collect::<Vec<_>>().join(" & "))
    }

    /// A target with its argument. `may_move` says that a leaf source is sure to be left.
    fn named(&mut self, target: usize, source: usize, may_move: bool) -> String {
        let node = &self.nodes[source];
        match self.nodes[target].has_param {
            false => format!("S{target}"),
            true if may_move && node.children.is_empty() && (node.has_let || node.has_param) => {
                format!("S{target}(d{source})")
            }
            true => format!("S{target}({{ Token::new() }})"),
        }
    }
}

//! Takes a chart, and gives it as SCXML.

mod ids;
mod losses;
mod markup;
mod timers;
mod vars;
mod writer;

use super::vocabulary::{NAMESPACE, OWN_NAMESPACE, prefixes};
use markup::escape;
use statechart_chart::{
    ActionKind, ActionList, Call, Chart, Effect, Guard, Initial, Kind, Signal, StateId, Transition,
    TransitionId, Trigger,
};
use statechart_source::finding::Finding;
use std::collections::{HashMap, HashSet};
use timers::{LOST, TAKEN, time};
use writer::{Writer, kind};

/// The findings name what SCXML cannot say. If one is an error, the text is another machine's.
pub fn export(chart: &Chart) -> (String, Vec<Finding>) {
    let (ids, mut findings) = ids::state_ids(chart);
    let functions = ids::function_names(chart, &mut findings);
    findings.extend(losses::losses(chart, &ids));
    findings.sort_by_key(|finding| finding.span);
    let labels = chart
        .events
        .iter()
        .map(|event| &*event.label)
        .chain(ids.iter().map(|id| &**id));
    let taken: HashSet<_> = labels.flat_map(prefixes).collect();
    let mut stem = "timer".to_owned();
    while taken.contains(&*stem) {
        stem.push('_');
    }
    let has_timers = chart
        .transitions
        .iter()
        .any(|transition| time(transition).is_some());
    let mut writer = Writer {
        chart,
        ids: &ids,
        data_ids: &vars::data_ids(chart, &ids, &functions),
        functions: &functions,
        restarts: HashMap::new(),
        timer_stem: stem,
        has_timers,
        text: String::new(),
        depth: 0,
    };
    writer.document();
    (writer.text, findings)
}

impl Writer<'_> {
    fn document(&mut self) {
        let (chart, root) = (self.chart, &self.chart[StateId::ROOT]);
        self.line(r#"<?xml version="1.0" encoding="UTF-8"?>"#);
        self.comment(&chart.docs);
        // `<scxml>` holds only states, so a machine that does things itself is wrapped in one.
        let is_wrapped = !(root.enter.is_empty()
            && root.exit.is_empty()
            && root.transitions.is_empty()
            && root.histories.is_empty()
            && root.vars.is_empty())
            || root
                .initial
                .as_ref()
                .is_some_and(|initial| !initial.actions.is_empty());
        let initial = root
            .initial
            .as_ref()
            .filter(|_| !is_wrapped)
            .map_or(String::new(), |initial| self.list(&initial.targets.states));
        let (clock, queue) = (
            chart.clock.map(|rate| rate.to_string()),
            chart.queue.map(|size| size.to_string()),
        );
        let attributes = [
            ("xmlns", NAMESPACE),
            ("xmlns:sc", OWN_NAMESPACE),
            ("version", "1.0"),
            ("datamodel", "ecmascript"),
            (
                "name",
                &chart
                    .name
                    .text
                    .replace(|letter| !ids::is_name_letter(letter), "_"),
            ),
            ("initial", &initial),
            ("sc:clock", &clock.unwrap_or_default()),
            ("sc:queue", &queue.unwrap_or_default()),
        ];
        self.element("scxml", &attributes, |this| {
            this.data_model();
            match is_wrapped {
                true => this.wrapped_machine(),
                false => root.children.iter().for_each(|&child| this.state(child)),
            }
        });
    }

    fn wrapped_machine(&mut self) {
        let (chart, ids) = (self.chart, self.ids);
        let finals = chart[StateId::ROOT]
            .children
            .iter()
            .filter(|&&child| chart[child].kind == Kind::Final);
        let has_ended = finals
            .map(|&state| self.guard(&Guard::In(state)))
            .collect::<Vec<_>>()
            .join(" || ");
        let end = &ids[chart.states.len()];
        self.element(
            "state",
            &[("id", &ids[0]), ("sc:role", "machine")],
            |this| {
                if !has_ended.is_empty() {
                    this.element(
                        "transition",
                        &[("cond", &has_ended), ("target", end), ("sc:role", "end")],
                        |_| {},
                    );
                }
                this.body(StateId::ROOT);
            },
        );
        if !has_ended.is_empty() {
            self.element("final", &[("id", end), ("sc:role", "end")], |_| {});
        }
    }

    fn state(&mut self, id: StateId) {
        let (state, xml_id) = (&self.chart[id], &self.ids[id.index()]);
        self.comment(&state.docs);
        let (name, kind) = match state.kind {
            Kind::Parallel => ("parallel", ("", "")),
            Kind::Final => ("final", ("", "")),
            Kind::Choice if self.is_plain_choice(id) => ("state", ("sc:role", "choice")),
            Kind::History { deep } => ("history", ("type", if deep { "deep" } else { "shallow" })),
            Kind::Plain | Kind::Stack | Kind::Choice => ("state", ("", "")),
        };
        let label = if *xml_id == state.label {
            ""
        } else {
            &state.label
        };
        let attributes = [("id", &**xml_id), kind, ("sc:name", label)];
        match state.kind {
            Kind::History { deep } => self.history(id, deep, &attributes),
            _ => self.element(name, &attributes, |this| this.body(id)),
        }
    }

    /// Whether it is written with nothing but branches, the last of which has no condition.
    fn is_plain_choice(&self, choice: StateId) -> bool {
        let (chart, state) = (self.chart, &self.chart[choice]);
        state.subject.is_none()
            && state
                .transitions
                .last()
                .is_some_and(|&last| self.condition(&chart[last]).is_empty())
    }

    /// SCXML requires a default, so a history without gets the target that it would fall back on.
    fn history(&mut self, history: StateId, is_deep: bool, attributes: &[(&str, &str)]) {
        let (chart, own) = (self.chart, &self.chart[history]);
        let parent = &chart[own.parent.unwrap_or(StateId::ROOT)];
        let inherited = parent
            .initial
            .as_ref()
            .filter(|initial| initial.targets.states != [history]);
        let targets = match own.initial.as_ref().or(inherited) {
            Some(initial) => &initial.targets.states[..],
            None if parent.kind == Kind::Parallel => &parent.children,
            None => &parent.children[..1],
        };
        let default = |this: &mut Self| match &own.initial {
            Some(default) => this.way_in(default),
            None => this.element("transition", &[("target", &this.list(targets))], |_| {}),
        };
        if is_deep
            || targets
                .iter()
                .all(|&target| chart[target].parent == own.parent)
        {
            return self.element("history", attributes, default);
        }
        // A shallow history's default must be a child. A deep one beside it has no record either.
        let mut helper = self.ids[history.index()].clone() + "_default";
        while self.ids.contains(&helper) || self.data_ids.contains(&helper) {
            helper.push('_');
        }
        self.element("history", attributes, |this| {
            this.element("transition", &[("target", &helper)], |_| {});
        });
        self.element("history", &[("id", &helper), ("type", "deep")], default);
    }

    fn way_in(&mut self, initial: &Initial) {
        self.element(
            "transition",
            &[("target", &self.list(&initial.targets.states))],
            |this| this.actions(&initial.actions),
        );
    }

    fn body(&mut self, id: StateId) {
        let (chart, state) = (self.chart, &self.chart[id]);
        let timers: Vec<_> = state
            .transitions
            .iter()
            .copied()
            .filter(|&id| time(&chart[id]).is_some())
            .collect();
        self.make_vars(id);
        // The entry actions may stop a timer that has a name.
        let (named, unnamed): (Vec<_>, Vec<_>) = timers
            .iter()
            .partition(|&&timer| chart[timer].timer_name.is_some());
        self.start_timers(&named);
        for list in &state.enter {
            self.element("onentry", &[], |this| this.actions(list));
        }
        self.start_timers(&unnamed);
        if !timers.is_empty() {
            self.element("onexit", &[], |this| {
                timers.iter().for_each(|&timer| this.cancel_timer(timer))
            });
        }
        for list in &state.exit {
            self.element("onexit", &[], |this| this.actions(list));
        }
        if let Some(initial) = &state.initial {
            self.element("initial", &[], |this| this.way_in(initial));
        }
        let mut transitions = state.transitions.clone();
        transitions.sort_by_key(|&id| !chart[id].is_first);
        transitions.into_iter().for_each(|id| self.transition(id));
        let mut inner = [&state.children[..], &state.histories].concat();
        inner.sort();
        inner.into_iter().for_each(|child| self.state(child));
    }

    fn transition(&mut self, id: TransitionId) {
        let (chart, transition) = (self.chart, &self.chart[id]);
        let Some(event) = self.descriptors(id) else {
            return;
        };
        let cond = self.condition(transition);
        let targets = match &transition.effect {
            Effect::Go { targets, .. } => &targets.states[..],
            _ => &[],
        };
        let sends = self.send_suffixes(id);
        // SCXML requires an event, a condition or a target.
        let cond = if event.is_empty() && cond.is_empty() && targets.is_empty() {
            "true"
        } else {
            &cond
        };
        self.comment(&transition.docs);
        self.element(
            "transition",
            &[
                ("event", &event),
                ("cond", cond),
                ("target", &self.list(targets)),
                ("type", kind(chart, transition)),
            ],
            |this| {
                if sends.contains(&TAKEN) {
                    this.start_timer(id, TAKEN);
                }
                this.actions(&transition.actions);
            },
        );
        if sends.contains(&LOST) {
            self.element("transition", &[("event", &event)], |this| {
                this.start_timer(id, LOST)
            });
        }
    }

    /// `None` if nothing can trigger the transition.
    fn descriptors(&self, id: TransitionId) -> Option<String> {
        let chart = self.chart;
        let descriptors: Vec<_> = match &chart[id].trigger {
            Trigger::Eventless => return Some(String::new()),
            Trigger::After(_) | Trigger::Every(_) => return Some(self.timer_event(id)),
            // `*` would take the timers' events too.
            Trigger::Any if self.has_timers => {
                let labels = chart
                    .events
                    .iter()
                    .map(|event| event.label.clone())
                    .filter(|label| label != "*");
                labels.chain(["done.state".to_owned()]).collect()
            }
            Trigger::Any => return Some("*".to_owned()),
            Trigger::On(alternatives) => alternatives
                .iter()
                .filter_map(|alternative| self.event_name(alternative.signal))
                .collect(),
        };
        (!descriptors.is_empty()).then(|| descriptors.join(" "))
    }

    fn list(&self, states: &[StateId]) -> String {
        states
            .iter()
            .map(|state| &*self.ids[state.index()])
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// SCXML lets the inner state win, so a transition gives way to each `first` one around it.
    fn condition(&self, transition: &Transition) -> String {
        let chart = self.chart;
        let outer = chart
            .ancestors(transition.source)
            .flat_map(|state| &chart[state].transitions)
            .map(|&id| &chart[id]);
        let firsts =
            outer.filter(|other| other.is_first && other.trigger.overlaps(&transition.trigger));
        let mut parts: Vec<_> = firsts
            .map(|first| format!("!({})", self.is_enabled(first)))
            .chain(self.arm_test(transition))
            .collect();
        parts.extend(
            transition
                .guard
                .iter()
                .map(|guard| {
                    if parts.is_empty() {
                        self.guard(guard)
                    } else {
                        self.operand(guard)
                    }
                })
                .collect::<Vec<_>>(),
        );
        parts.join(" && ")
    }

    fn is_enabled(&self, transition: &Transition) -> String {
        let event = match &transition.trigger {
            Trigger::On(alternatives) => {
                let names = alternatives
                    .iter()
                    .filter_map(|alternative| self.event_name(alternative.signal));
                let tests: Vec<_> = names
                    .map(|name| format!("_event.name == '{name}'"))
                    .collect();
                Some(if tests.len() == 1 {
                    tests.concat()
                } else {
                    format!("({})", tests.join(" || "))
                })
            }
            _ => None,
        };
        let parts: Vec<_> = event
            .into_iter()
            .chain(transition.guard.iter().map(|guard| self.operand(guard)))
            .collect();
        if parts.is_empty() {
            "true".to_owned()
        } else {
            parts.join(" && ")
        }
    }

    fn event_name(&self, signal: Signal) -> Option<String> {
        ids::event_name(self.chart, self.ids, signal)
    }

    fn operand(&self, guard: &Guard) -> String {
        match guard {
            Guard::All(_) | Guard::Any(_) | Guard::Compare(_) | Guard::Elapsed(..) => {
                format!("({})", self.guard(guard))
            }
            _ => self.guard(guard),
        }
    }

    fn guard(&self, guard: &Guard) -> String {
        let operand = |guard| self.operand(guard);
        match guard {
            Guard::Call(call) => self.call(call),
            Guard::Block(block) if block.text == "{ false }" => "false".to_owned(),
            Guard::Block(block) => block.text.clone(),
            Guard::Let(binder) => format!(
                "matches({}, {:?})",
                binder.scrutinee.text(),
                binder.pattern.text
            ),
            Guard::Compare(comparison) => self.comparison(comparison),
            &Guard::Elapsed(stopwatch, relation, time) => self.elapsed(stopwatch, relation, time),
            Guard::In(state) => format!("In('{}')", self.ids[state.index()]),
            Guard::Not(inner) => format!("!{}", operand(inner)),
            Guard::Any(parts) if parts.is_empty() => "false".to_owned(),
            Guard::All(parts) => parts.iter().map(operand).collect::<Vec<_>>().join(" && "),
            Guard::Any(parts) => parts.iter().map(operand).collect::<Vec<_>>().join(" || "),
        }
    }

    /// Always with parentheses.
    fn call(&self, call: &Call) -> String {
        let arguments = call.text.find('(').map_or("()", |at| &call.text[at..]);
        format!("{}{arguments}", self.functions[call.function.index()])
    }

    fn script(&mut self, text: &str) {
        self.line(&format!("<script>{}</script>", escape(text)));
    }

    fn actions(&mut self, list: &ActionList) {
        for action in list {
            match &action.kind {
                ActionKind::Raise(event, _) => {
                    self.element("raise", &[("event", &self.chart[*event].label)], |_| {})
                }
                ActionKind::Call(call) => self.script(&self.call(call)),
                ActionKind::Block(block) => self.script(&block.text),
                ActionKind::Restart(timer) => self.restart_timer(*timer),
                ActionKind::Stop(timer) => self.cancel_timer(*timer),
                ActionKind::Assign(var, assigned) => self.assign(*var, assigned),
            }
        }
    }
}

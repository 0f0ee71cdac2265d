//! Writes `after` and `every` as delayed `<send>`s.

use super::writer::{Writer, kind};
use statechart_chart::{ActionKind, Effect, Kind, Time, Transition, TransitionId, Trigger};

pub const TAKEN: &str = ".taken";
pub const LOST: &str = ".lost";

impl Writer<'_> {
    pub(super) fn timer_event(&self, transition: TransitionId) -> String {
        format!("{}.{}", self.timer_stem, transition.index())
    }

    /// Each `<send>` needs an id of its own. An `every` is sent again when its transition is taken
    /// without exiting the state, and when its guard is false.
    pub(super) fn send_suffixes(&self, id: TransitionId) -> Vec<&'static str> {
        let (chart, transition) = (self.chart, &self.chart[id]);
        let repeats = matches!(transition.trigger, Trigger::Every(_));
        let stays = match &transition.effect {
            Effect::Go { .. } => {
                kind(chart, transition) == "internal"
                    && chart[transition.source].kind != Kind::Parallel
            }
            _ => true,
        };
        let sends = [
            ("", true),
            (TAKEN, repeats && stays),
            (LOST, repeats && transition.guard.is_some()),
        ];
        sends
            .into_iter()
            .filter(|send| send.1)
            .map(|send| send.0)
            .collect()
    }

    pub(super) fn start_timers(&mut self, timers: &[TransitionId]) {
        if timers.is_empty() {
            return;
        }
        self.element("onentry", &[], |this| {
            for &timer in timers {
                // A `restart` may have run while the state was being left.
                if this.restart_count(timer) > 0 {
                    this.cancel_timer(timer);
                }
                this.start_timer(timer, "");
            }
        });
    }

    pub(super) fn cancel_timer(&mut self, timer: TransitionId) {
        let restarts = (0..self.restart_count(timer)).map(restart_suffix);
        for suffix in self
            .send_suffixes(timer)
            .into_iter()
            .map(str::to_owned)
            .chain(restarts)
        {
            self.element(
                "cancel",
                &[("sendid", &(self.timer_event(timer) + &suffix))],
                |_| {},
            );
        }
    }

    pub(super) fn restart_timer(&mut self, timer: TransitionId) {
        self.cancel_timer(timer);
        let written = self.restarts.entry(timer).or_default();
        let suffix = restart_suffix(std::mem::replace(written, *written + 1));
        self.start_timer(timer, &suffix);
    }

    /// Of the actions that are exported.
    fn restart_count(&self, timer: TransitionId) -> usize {
        let chart = self.chart;
        if chart[timer].timer_name.is_none() {
            return 0;
        }
        let of_states = chart.states.iter().flat_map(|state| {
            let initial = state.initial.iter().map(|initial| &initial.actions);
            state.enter.iter().chain(&state.exit).chain(initial)
        });
        let exported = chart
            .transition_ids()
            .filter(|&id| self.descriptors(id).is_some());
        let actions = of_states
            .chain(exported.map(|id| &chart[id].actions))
            .flatten();
        actions
            .filter(|action| matches!(action.kind, ActionKind::Restart(own) if own == timer))
            .count()
    }

    pub(super) fn start_timer(&mut self, transition: TransitionId, id_suffix: &str) {
        let (attribute, delay, ticks) = match time(&self.chart[transition]).map(Time::unbounded) {
            Some(Time::Duration(duration)) => ("delay", delay(duration.as_nanos()), String::new()),
            Some(&Time::Ticks(ticks)) => {
                let nanos =
                    u128::from(ticks) * 1_000_000_000 / u128::from(self.chart.clock.unwrap_or(1));
                ("delay", delay(nanos), ticks.to_string())
            }
            Some(Time::Call(call)) => ("delayexpr", self.call(call), String::new()),
            Some(Time::Value(value)) => ("delayexpr", value.text.clone(), String::new()),
            Some(Time::Bounded(..)) | None => return,
        };
        let event = self.timer_event(transition);
        self.element(
            "send",
            &[
                ("id", &format!("{event}{id_suffix}")),
                ("event", &event),
                (attribute, &delay),
                ("sc:ticks", &ticks),
            ],
            |_| {},
        );
    }
}

fn restart_suffix(index: usize) -> String {
    format!(".restart{index}")
}

pub(super) fn time(transition: &Transition) -> Option<&Time> {
    match &transition.trigger {
        Trigger::After(time) | Trigger::Every(time) => Some(time),
        _ => None,
    }
}

fn delay(nanos: u128) -> String {
    if nanos.is_multiple_of(1_000_000_000) {
        return format!("{}s", nanos / 1_000_000_000);
    }
    let millis = format!("{}.{:06}", nanos / 1_000_000, nanos % 1_000_000);
    format!("{}ms", millis.trim_end_matches('0').trim_end_matches('.'))
}

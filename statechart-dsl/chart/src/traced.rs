//! What a trace calls a chart and its parts. Traces are stored, so none of this may change.

use crate::{Action, ActionKind, ActionList, Assigned, Chart, ConstantValue, Kind, Source, Time};
use rustc_hash::FxHashMap;
use std::fmt::Write;

/// For each transition, `Source: on Go if is_ready => Next`. Namesakes end in ` #2` and so on.
pub fn transition_names(chart: &Chart) -> Vec<String> {
    let mut seen = FxHashMap::default();
    let names = chart.transitions.iter().map(|transition| {
        let name = format!(
            "{}: {}",
            chart[transition.source].label,
            transition.written.line()
        );
        match *seen
            .entry(name.clone())
            .and_modify(|n| *n += 1)
            .or_insert(1)
        {
            1 => name,
            nth => format!("{name} #{nth}"),
        }
    });
    names.collect()
}

/// Unlike a script's name, never a position.
pub fn traced_action(action: &Action) -> &str {
    match (&action.kind, action.operands()) {
        (ActionKind::Call(call), _) => &call.name.text,
        (ActionKind::Block(block), _) => &block.text,
        (_, [first, ..]) => traced_source(&first.source),
        _ => &action.text,
    }
}

pub fn traced_source(source: &Source) -> &str {
    match source {
        Source::Call(call) => &call.name.text,
        Source::Value(value) => &value.text,
    }
}

/// `None` for a literal.
pub fn traced_time(time: &Time) -> Option<&str> {
    match time {
        Time::Ticks(_) | Time::Duration(_) => None,
        Time::Call(call) => Some(&call.name.text),
        Time::Value(value) => Some(&value.text),
        Time::Bounded(inner, _) => traced_time(inner),
    }
}

/// Whether the machine has `#[statechart(trace)]`, if only under a `cfg_attr`.
pub fn is_traced(chart: &Chart) -> bool {
    chart.attributes.iter().any(|attribute| {
        let Ok(list) = attribute.meta.require_list() else {
            return false;
        };
        let text = list.tokens.to_string().replace(' ', "");
        list.path.is_ident("statechart") && text == "trace"
            || list.path.is_ident("cfg_attr") && text.contains("statechart(trace")
    })
}

/// Changes with what the chart does, but not with its layout, comments or attributes.
pub fn fingerprint(chart: &Chart) -> String {
    format!("{}-{}", hash(&outline(chart)), hash(&moments(chart)))
}

/// A trace of release 0.1 has only the first half of a fingerprint.
pub fn is_same_version(fingerprint: &str, recorded: &str) -> bool {
    fingerprint == recorded || fingerprint.split('-').next() == Some(recorded)
}

/// What the outline leaves out: when each action runs, and which layers are overlays.
fn moments(chart: &Chart) -> String {
    let mut text = String::new();
    for state in &chart.states {
        let count = |lists: &[ActionList]| lists.iter().flatten().count();
        let counts =
            [&state.enter, &state.exit, &state.suspend, &state.resume].map(|lists| count(lists));
        let hooks = state
            .during
            .iter()
            .flat_map(|(hook, actions)| actions.iter().map(|_| &*chart[*hook].name.text));
        let counts = counts.map(|count| count.to_string()).join(" ");
        _ = writeln!(
            text,
            "{} {counts} {}",
            state.is_overlay,
            Vec::from_iter(hooks).join(" ")
        );
    }
    text
}

/// Release 0.1 clamped a value to its var's range unasked, so writing those bounds makes no other version.
fn without_needless_bounds(chart: &Chart, action: &Action) -> String {
    if let ActionKind::Assign(var, Assigned::Formula(formula)) = &action.kind
        && let Some(operand) = formula.clamped_operand()
        && let (least, most) = chart[*var].interval().into_inner()
        && formula.bounds(chart)
            == (least.max(*operand.bounds.start())..=most.min(*operand.bounds.end()))
    {
        let awaits = if action.is_async && matches!(operand.source, Source::Call(_)) {
            ".await"
        } else {
            ""
        };
        let fails = if action.is_fallible { "?" } else { "" };
        return format!(
            "{} = {}{awaits}{fails}",
            chart[*var].name.text,
            operand.source.text()
        );
    }
    action.text.clone()
}

fn outline(chart: &Chart) -> String {
    let mut text = format!("{} {}", chart.clock.unwrap_or(0), chart.queue.unwrap_or(0));
    let mut add = |part: &str| _ = write!(text, "\n{part}");
    if chart.is_wall {
        add("wall");
    }
    for constant in &chart.constants {
        add(&constant.name.text);
        add(&match constant.value {
            ConstantValue::Time(time) => time.to_string(),
            ConstantValue::Number(number, _) => number.to_string(),
        });
    }
    for state in &chart.states {
        add(&state.label);
        add(state.parent.map_or("", |parent| &chart[parent].label));
        add(match state.kind {
            Kind::Plain => "state",
            Kind::Parallel => "parallel",
            Kind::Stack => "stack",
            Kind::Final => "final",
            Kind::Choice => "choice",
            Kind::History { deep: false } => "history",
            Kind::History { deep: true } => "deep history",
        });
        let initial = state
            .initial
            .iter()
            .flat_map(|initial| &initial.targets.states);
        initial.for_each(|&target| add(&chart[target].label));
        state.vars.iter().for_each(|&var| add(&chart[var].text));
        state
            .defers
            .iter()
            .for_each(|deferred| add(&chart[deferred.0].label));
        let actions = state.action_lists().flatten().chain(&state.subject);
        actions.for_each(|action| add(&without_needless_bounds(chart, action)));
        for &transition in &state.transitions {
            add(&chart[transition].written.line());
            chart[transition]
                .actions
                .iter()
                .for_each(|action| add(&without_needless_bounds(chart, action)));
        }
    }
    text
}

/// FNV-1a, since std promises nothing of its own hash from one release to the next.
fn hash(text: &str) -> String {
    let hash = text.bytes().fold(0x811c_9dc5_u32, |hash, byte| {
        (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
    });
    format!("{hash:08x}")
}

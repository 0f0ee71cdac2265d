//! Works out, from `was` and `forget`, every name that an older snapshot may have.

use crate::base::draft::Draft;
use rustc_hash::FxHashMap;
use statechart_chart::{FormerTimer, StateId, Symbol, TransitionId, Trigger, joined};
use statechart_source::Span;
use statechart_source::finding::Finding;
use statechart_syntax::units::{self, SECOND};

/// Each name that is taken, with where it is written.
type Taken = FxHashMap<String, Span>;

fn is_name(text: &str) -> bool {
    !text.is_empty()
        && text
            .chars()
            .all(|letter| letter == '_' || letter.is_alphanumeric())
}

fn is_path(text: &str) -> bool {
    text.split('.').all(is_name)
}

pub fn resolve(draft: &mut Draft<'_>, forget: Vec<(String, Span)>) {
    let was = std::mem::take(&mut draft.former_names);
    if was.is_empty() && forget.is_empty() {
        return;
    }
    let chart = &draft.chart;
    // For each state, its path and then those that it had.
    let mut paths: Vec<Vec<String>> = chart
        .state_ids()
        .map(|state| vec![chart.path(state)])
        .collect();
    let mut taken = Taken::default();
    for (state, path) in chart.states.iter().zip(&paths) {
        taken.insert(path[0].clone(), state.name.span);
        let vars = state.vars.iter().map(|&var| &chart[var].name);
        let owned = vars.chain(state.data.iter().map(|datum| &datum.name));
        taken.extend(owned.map(|name| (joined(&path[0], &name.text), name.span)));
    }
    let mut events: Taken = chart
        .events
        .iter()
        .map(|event| (event.label.clone(), event.name.span))
        .collect();
    let mut var_names = Vec::new();
    for (owner, text, span) in was {
        match owner {
            Symbol::Event(event) if claim_former(draft, &mut events, &text, span) => {
                draft.chart.former.events.push((text, event))
            }
            Symbol::Timer(timer) => former_timer(draft, timer, text, span),
            Symbol::Event(_) | Symbol::Constant(_) | Symbol::Parameter(..) => {}
            Symbol::State(_) | Symbol::Var(_) if !is_former_path(draft, &text, span) => {}
            Symbol::State(StateId::ROOT) => draft.chart.former.machine.push(text),
            Symbol::State(state) if claim_former(draft, &mut taken, &text, span) => {
                paths[state.index()].push(text)
            }
            Symbol::State(_) => {}
            Symbol::Var(var) => {
                let own = &paths[draft.chart[var].state.index()][0];
                // Under its own name it can only have been elsewhere, and a root's var has no more of a path.
                let is_whole = text.contains('.') || text == draft.chart[var].name.text;
                let path = if is_whole {
                    text.clone()
                } else {
                    joined(own, &text)
                };
                if claim_former(draft, &mut taken, &path, span) {
                    draft.chart.former.vars.push((path, var));
                    var_names.extend((!is_whole).then_some((var, text)));
                }
            }
        }
    }

    // What is inside a state had each of that state's paths before its name, unless something else has it.
    let mut inherit = |outer: &[String], name: &str, span| -> Vec<String> {
        let all = outer[1..].iter().map(|outer| joined(outer, name));
        all.filter(|path| *taken.entry(path.clone()).or_insert(span) == span)
            .collect()
    };
    let chart = &mut draft.chart;
    for state in chart.state_ids() {
        if let Some(parent) = chart[state].parent {
            let inherited = inherit(
                &paths[parent.index()],
                &chart[state].name.text,
                chart[state].name.span,
            );
            paths[state.index()].extend(inherited);
        }
        chart.former.states.extend(
            paths[state.index()][1..]
                .iter()
                .map(|path| (path.clone(), state)),
        );
    }
    let renamed_vars = var_names.clone();
    var_names.extend(
        chart
            .var_ids()
            .map(|var| (var, chart[var].name.text.clone())),
    );
    for (var, name) in var_names {
        let inherited = inherit(
            &paths[chart[var].state.index()],
            &name,
            chart[var].name.span,
        );
        chart
            .former
            .vars
            .extend(inherited.into_iter().map(|path| (path, var)));
    }

    for (text, span) in forget {
        if !is_former_path(draft, &text, span) {
            continue;
        }
        let (outer, name) = text.rsplit_once('.').unwrap_or(("", &text));
        let spellings = match paths
            .iter()
            .find(|paths| paths.iter().any(|path| path == outer))
        {
            Some(paths) => paths.iter().map(|outer| joined(outer, name)).collect(),
            None => vec![text.clone()],
        };
        match spellings.iter().find_map(|path| taken.get(path)) {
            Some(&there) => draft.report(
                Finding::invalid(span, format!("`{text}` is not gone"))
                    .label(there, "it is here")
                    .help("`forget` is for what the chart no longer has"),
            ),
            None => draft.chart.former.forgotten.extend(spellings),
        }
    }

    // A bare name may also be that of a root's var, if nothing else answers to it.
    let former = &mut draft.chart.former;
    for (var, name) in &renamed_vars {
        let is_shared = renamed_vars
            .iter()
            .any(|(other, its_name)| other != var && its_name == name);
        if !is_shared && !taken.contains_key(name) && !former.forgotten.contains(name) {
            former.vars.push((name.clone(), *var));
        }
    }
}

fn is_former_path(draft: &mut Draft<'_>, text: &str, span: Span) -> bool {
    if !is_path(text) {
        let help = "write it as a snapshot has it: the names from the outermost state in, as in `Playing.Boss`";
        draft
            .report(Finding::invalid(span, format!("{text:?} is not a name or a path")).help(help));
    }
    is_path(text)
}

fn claim_former(draft: &mut Draft<'_>, taken: &mut Taken, name: &str, span: Span) -> bool {
    let first = *taken.entry(name.to_owned()).or_insert(span);
    if first != span {
        two_meanings(draft, name, span, first);
    }
    first == span
}

fn two_meanings(draft: &mut Draft<'_>, name: &str, span: Span, other: Span) {
    let finding = Finding::invalid(
        span,
        format!("in a snapshot, `{name}` would have two meanings"),
    );
    draft.report(
        finding
            .label(other, "this is the other")
            .help("remove this `was`, or rename the other"),
    );
}

fn former_timer(draft: &mut Draft<'_>, timer: TransitionId, text: String, span: Span) {
    let chart = &draft.chart;
    let keyword = |timer: TransitionId| {
        if matches!(chart[timer].trigger, Trigger::Every(_)) {
            "every"
        } else {
            "after"
        }
    };
    let time = text
        .strip_prefix(keyword(timer))
        .and_then(|rest| rest.strip_prefix(' '));
    let length = time.and_then(|time| literal_length(time, chart.clock));
    if time.map_or(!is_name(&text), |time| {
        length.is_none() && !time.starts_with(|letter: char| !letter.is_numeric() && letter != ' ')
    }) {
        let help = if is_path(&text) {
            "a saved timer is looked for only in its own state; one that has moved starts afresh"
                .to_owned()
        } else {
            format!(
                "write its old name, or its old trigger, as in `was = \"{} 7s\"`",
                keyword(timer)
            )
        };
        return draft.report(
            Finding::invalid(span, format!("this timer cannot have been {text:?}")).help(help),
        );
    }
    let is_it = |other: TransitionId, its_text: &str, its_length| {
        let is_same_text = its_text.contains(' ') == text.contains(' ')
            && its_text.replace(' ', "") == text.replace(' ', "");
        other != timer
            && chart[other].source == chart[timer].source
            && (is_same_text
                || keyword(other) == keyword(timer) && length.is_some() && its_length == length)
    };
    let present = chart
        .timers(chart[timer].source)
        .find(|&other| match &chart[other].timer_name {
            Some(name) => is_it(other, &name.text, None),
            None => is_it(
                other,
                &chart[other].written.trigger,
                chart[other].trigger.time().and_then(|time| time.literal()),
            ),
        });
    // The copies of one fragment's timer pair off in order.
    let rival = (chart.former.timers.iter())
        .find(|former| former.span != span && is_it(former.timer, &former.key, former.length));
    match present
        .map(|other| chart[other].span)
        .or(rival.map(|former| former.span))
    {
        Some(other) => two_meanings(draft, &text, span, other),
        None => draft.chart.former.timers.push(FormerTimer {
            timer,
            key: text,
            length,
            span,
        }),
    }
}

/// `7s` or `150 ticks`, in ticks under a clock and else in nanoseconds.
fn literal_length(time: &str, clock: Option<u32>) -> Option<u128> {
    match (units::split_unit(time), clock) {
        ((number, " ticks" | " tick"), Some(_)) => units::scaled(number, 1),
        ((number, unit), _) => {
            let nanos = units::scaled(number, units::nanos_in(unit)?)?;
            clock.map_or(Some(nanos), |rate| {
                Some(nanos.checked_mul(rate.into())?.div_ceil(SECOND))
            })
        }
    }
}

//! Writes a chart of any size: a tree with ten children to a state.

/// `machine Large`. Each state has `each` transitions, every other one with an action. Nothing
/// takes the event `Noise`.
pub fn text(states: usize, each: usize) -> String {
    let events: String = (0..20).map(|event| format!("E{event}, ")).collect();
    let inside: String = (1..=10.min(states))
        .map(|state| item(state, states, each))
        .collect();
    format!(
        "#[allow(statechart::unused_event, statechart::dead_transition)]\npub machine Large {{\nevents {{ {events}Noise }}\n{inside}}}\n"
    )
}

fn item(state: usize, states: usize, each: usize) -> String {
    let transitions = (0..each).map(|nth| {
        let target = if nth == 0 {
            state % states + 1
        } else {
            (state * 7 + nth * 131) % states + 1
        };
        let action = if nth % 2 == 0 {
            format!(" do act_{}", state % 10)
        } else {
            String::new()
        };
        format!("on E{} => S{target}{action};\n", (state + nth * 3) % 20)
    });
    let children =
        (state * 10 + 1..=(state * 10 + 10).min(states)).map(|child| item(child, states, each));
    format!(
        "state S{state} {{\n{}}}\n",
        transitions.chain(children).collect::<String>()
    )
}

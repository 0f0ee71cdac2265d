//! Charts with many states or events to choose among, which generated code does in another way for each count.

use std::fmt::Write;

/// `leaves` is at least 4. One leaf hears nothing, two leave `Next` to their parent, and the others
/// go round in a ring with an action each.
pub fn states(leaves: usize) -> String {
    let mut text = String::from(
        "machine Wide {
            events { Next, Rest }
            state S100 {
                on Next => S3 do leave;
                state S0 { on Rest => S1; }
                state S1;
            }
            state S2 { always => S100; }\n",
    );
    for leaf in 3..leaves {
        let next = match leaf + 1 < leaves {
            true => format!("S{}", leaf + 1),
            false => "S2".to_owned(),
        };
        let _ = writeln!(text, "state S{leaf} {{ on Next => {next} do act_{leaf}; }}");
    }
    text + "}"
}

/// Two regions share out `events` events, but for the second, which neither hears.
pub fn events(events: usize) -> String {
    let (mut names, mut regions) = (String::new(), [String::new(), String::new()]);
    for event in 0..events {
        let _ = write!(names, "E{event}, ");
        if event != 1 {
            let _ = write!(regions[event % 2], "on E{event} do act_{event}; ");
        }
    }
    let [even, odd] = regions;
    format!(
        "machine Wide {{
            events {{ {names} }}
            parallel S0 {{ state S1 {{ {even} }} state S2 {{ {odd} }} }}
        }}"
    )
}

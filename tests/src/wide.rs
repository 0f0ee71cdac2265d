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

/// Nested states whose transitions do nothing but move, so that each event is looked up.
pub fn moves(seed: u64) -> String {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut body = || {
        let mut transition = || {
            let trigger = ["E0", "E1", "E2 | E3", "E4", "_"][rng.usize(..5)];
            let target = match rng.usize(..12) {
                0 => String::new(),
                1 => format!("=> reenter S{}", rng.usize(..7)),
                _ => format!("=> S{}", rng.usize(..7)),
            };
            format!("on {trigger} {target};")
        };
        transition() + &transition()
    };
    let [s0, s1, s2, s3, s4, s5, s6] = [(); 7].map(|()| body());
    format!(
        "#[allow(statechart::all)] machine Wide {{
            events {{ E0, E1, E2, E3, E4, Stop }}
            state S0 {{ {s0} state S1 {{ {s1} state S2 {{ {s2} }} state S3 {{ {s3} }} }} state S4 {{ {s4} }} }}
            state S5 {{ {s5} state S6 {{ on Stop => S7; {s6} }} }}
            final S7;
        }}"
    )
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

/// A stack of `count` layers, each of which can push, pop, replace and reset.
pub fn layers(count: usize) -> String {
    let layer = |at: usize| {
        let [next, other, third] = [1, 3, 2].map(|step| (at + step) % count + 1);
        format!(
            "state S{} {{ resume do resumed(from, to); on E0 | E4 => push S{next}; on E1 => push S{other}; on E2 => pop; on E3 => S{third}; after {}ms => pop; }}\n",
            at + 1,
            100 * (at + 1)
        )
    };
    format!(
        "#[allow(statechart::all)] pub machine M {{ stack S0 {{\n{}}} }}\n",
        (0..count).map(layer).collect::<String>()
    )
}

/// `count` regions, each with a transition into the next.
pub fn regions(count: usize) -> String {
    let region = |at: usize| {
        let [own, first, second, next] = [
            3 * at + 1,
            3 * at + 2,
            3 * at + 3,
            3 * ((at + 1) % count) + 3,
        ];
        format!(
            "state S{own} {{ state S{first} {{ enter do a{at}; on E0 if g{at} => S{next}; on E0 | E1 => S{second}; }} state S{second} {{ on E0 => S{first}; }} }}\n"
        )
    };
    format!(
        "#[allow(statechart::all)] pub machine M {{ parallel S0 {{\n{}}} }}\n",
        (0..count).map(region).collect::<String>()
    )
}

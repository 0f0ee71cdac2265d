//! Charts of a given size and shape, for the checker's tests and benchmark. None has a finding.

use std::fmt::Write;

/// How the regions of [`regions`] move.
#[derive(Clone, Copy, Debug)]
pub enum Coupling {
    /// Each on events of its own.
    None,
    /// All on one event, each under a guard of its own.
    SharedEvent,
    /// Each step waits until the region before is in the state of the same number.
    Chain,
}

/// Rings of states side by side, with a reset that all take and an exit from their parent.
pub fn regions(regions: usize, states: usize, coupling: Coupling) -> String {
    let mut text = String::from("machine Regions {\nparallel Running {\n");
    for region in 0..regions {
        let _ = writeln!(text, "state R{region} {{ on Reset => R{region}S0;");
        for state in 0..states {
            let trigger = match coupling {
                Coupling::SharedEvent => format!("on Step if ready_{region}_{state}"),
                Coupling::Chain if region > 0 => {
                    format!("on Step{region}To{state} if in(R{}S{state})", region - 1)
                }
                Coupling::None | Coupling::Chain => format!("on Step{region}To{state}"),
            };
            let next = (state + 1) % states;
            let _ = writeln!(
                text,
                "state R{region}S{state} {{ {trigger} => R{region}S{next}; }}"
            );
        }
        text += "}\n";
    }
    text + "on Stop => Stopped;\n}\nstate Stopped { on Start => Running; }\n"
        + "assert recoverable in(R0S1) && in(R1S2);\nassert never in(R0S0) && in(Stopped);\n}\n"
}

/// A ring of about `states` states in groups of ten, with guards, timers and inherited transitions.
pub fn plain(states: usize) -> String {
    let groups = states / 10;
    let mut text = String::from("machine Plain {\non Home => G0;\nassert recoverable in(G1S3);\n");
    for group in 0..groups {
        let (next, far) = ((group + 1) % groups, (group * 7 + 3) % groups);
        let _ = writeln!(text, "state G{group} {{ on Skip{group} => G{far};");
        for state in 0..8 {
            let onward = format!("G{group}S{}", state + 1);
            let _ = writeln!(
                text,
                "state G{group}S{state} {{ on Next if ready => {onward}; after 1s => G{group}S0; }}"
            );
        }
        let _ = writeln!(text, "state G{group}S8 {{ on Next => G{next}; }} }}");
    }
    text + "}\n"
}

/// A ring of states, each of which can count up, count down, or go on.
pub fn counting(states: usize, most: u32) -> String {
    let mut text = format!(
        "machine Counting {{ var laps: 0..={most};
        assert reachable in(S1) && laps == {most};
        assert recoverable laps == 0;\n"
    );
    for n in 0..states {
        let _ = writeln!(
            text,
            "state S{n} {{ on Up if laps < {most} => S{0} do laps += 1; on Down if laps > {n} do laps -= 1; on Skip => S{0}; }}",
            (n + 1) % states
        );
    }
    text + "}\n"
}

/// One state with a transition to each of the others.
pub fn hub(spokes: usize) -> String {
    let arrows: String = (0..spokes)
        .map(|n| format!("on Go{n} => S{n};\n"))
        .collect();
    let states: String = (0..spokes)
        .map(|n| format!("state S{n} {{ on Back => Hub; }}\n"))
        .collect();
    format!("machine M {{ state Hub {{ {arrows} }} {states} }}")
}

/// A ring of states, each entered by its history.
pub fn histories(count: usize) -> String {
    let state = |n| {
        let next = (n + 1) % count;
        format!(
            "state G{n} {{ history H{n}; on Next => H{next}; state A{n} {{ on Flip => B{n}; }} state B{n} {{ on Flip => A{n}; }} }}\n"
        )
    };
    format!(
        "machine M {{ {} }}",
        (0..count).map(state).collect::<String>()
    )
}

/// States inside one another, each entered by its deep history.
pub fn deep_histories(depth: usize) -> String {
    let level = |n: usize| {
        let inward = if n + 1 < depth {
            format!("H{}", n + 1)
        } else {
            "Core".to_owned()
        };
        let outward = n
            .checked_sub(1)
            .map_or("Off".to_owned(), |n| format!("A{n}"));
        format!(
            "state L{n} {{ deep history H{n}; on Out{n} => {outward}; state A{n} {{ on In => {inward}; }}\n"
        )
    };
    let levels: String = (0..depth).map(level).collect();
    format!(
        "machine M {{ state Off {{ on In => H0; }} {levels} state Core; {} }}",
        "}".repeat(depth)
    )
}

/// A ring of boxes, in which each state has arrows to `arrows` others picked at random.
pub fn tangles(boxes: usize, states: usize, arrows: usize) -> String {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut text = String::from("machine Tangles {\n");
    for own in 0..boxes {
        let _ = writeln!(text, "state B{own} {{ on Next => B{};", (own + 1) % boxes);
        for state in 0..states {
            let _ = write!(
                text,
                "state S{state} {{ on E0 => S{};",
                (state + 1) % states
            );
            for arrow in 1..arrows {
                let _ = write!(text, " on E{arrow} => S{};", rng.usize(..states));
            }
            text += " }\n";
        }
        text += "}\n";
    }
    text + "}\n"
}

/// A ring of states without regions, each with a timeout and a timer that repeats under it.
pub fn timed(states: usize) -> String {
    let state = |n: usize| {
        let timeout = format!("after {}min => S{};", 1 + n % 7, (n + 1) % states);
        let mut timers = [timeout, "every 250ms do tick;".to_owned()];
        timers.rotate_left(n % 2);
        format!(
            "state S{n} {{ {} on Skip => S{}; }}\n",
            timers.concat(),
            (7 * n + 3) % states
        )
    };
    format!(
        "machine Timed {{\n{}}}\n",
        String::from_iter((0..states).map(state))
    )
}

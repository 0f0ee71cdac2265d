//! Seeded charts in which guards that are spelt alike often mean different things.
//!
//! Each transition has a line of its own, and tells the context that line's number.

use fastrand::Rng;

pub const COUNT: u64 = 16;

/// Each binds `n`, to one part of the payload or another.
const TRIGGERS: [&str; 7] = [
    "on Hit(n, _)",
    "on Hit(_, n)",
    "on Hit(n, _) | Heal(n)",
    "on Hit(_, n) | Heal(n)",
    "on Hit(0, n) | Hit(n, 1)",
    "on Hit(n, 2..)",
    "on Heal(n)",
];

pub fn chart(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let mut lines = vec!["fragment Part {".to_owned()];
    region(&mut rng, &mut lines, seed, "fuel");
    lines.extend(
        [
            "}",
            "machine M {",
            "events { Hit(u8, u8), Heal(u8), Go, Reset }",
            "context cx: World;",
            "guard big(n: u8);",
            "action draw() -> Option<u8>;",
            "action reading() -> u8;",
            "var score: 0..=2;",
            "on Reset => Both;",
            "parallel Both { state Left { include Part; } state Right { include Part; } state Own {",
        ]
        .map(str::to_owned),
    );
    region(&mut rng, &mut lines, seed, "score");
    lines.push("} } }".to_owned());
    lines.join("\n")
}

fn region(rng: &mut Rng, lines: &mut Vec<String>, seed: u64, var: &str) {
    let has_vars = seed.is_multiple_of(2);
    lines.push("let ammo: u8 = { cx.roll() };".to_owned());
    if has_vars {
        lines.push("var fuel: 1..=2;".to_owned());
    }
    for state in 0..3 {
        lines.push(format!("state S{state} {{ let heat: u8 = {{ cx.roll() }};"));
        if has_vars {
            lines.push("stopwatch age;".to_owned());
        }
        if seed % 4 == 3 && rng.bool() {
            lines.push(format!("defer {};", rng.choice(["Go", "Heal"]).unwrap()));
        }
        // One guard for the whole state, so that its transitions look as if they hid each other.
        let is_on_payload = rng.bool();
        let guard = match is_on_payload {
            true => rng.choice(["big(n)", "{ n > 1 }", "!big(n)"]),
            false => rng.choice([
                "big(ammo)",
                "big(heat)",
                "{ *ammo > 1 }",
                "big({ 3 - *heat })",
            ]),
        };
        for _ in 0..2 {
            let trigger = match is_on_payload {
                true => rng.choice(TRIGGERS),
                false => rng.choice(["on Go", "on Go", "on Heal(_)", "after 2s", "every 3s"]),
            };
            let more = rng.choice(["", "", "", ", { *ammo = cx.roll(); }", ", raise Go"]);
            let (mut guard, mut more) = (guard.unwrap().to_owned(), more.unwrap().to_owned());
            let mut target = format!("S{}", (state + rng.u8(1..3)) % 3);
            if has_vars {
                let tests = [
                    "",
                    "",
                    " && # == 1",
                    " && # > fuel - 1",
                    " && age >= 2s",
                    " && age < 1s",
                ];
                guard += &rng.choice(tests).unwrap().replace('#', var);
                let changes = ["", ", # += 1", ", # -= fuel", ", # = reading().clamp(1, 2)"];
                more += &rng.choice(changes).unwrap().replace('#', var);
                if rng.u8(..4) == 0 {
                    target = "Drawing".to_owned();
                }
            }
            lines.push(format!(
                "{} if {guard} => {target} do {{ cx.took({}); }}{more};",
                trigger.unwrap(),
                lines.len() + 1,
            ));
        }
        lines.push("}".to_owned());
    }
    if has_vars {
        lines.push("choice Drawing match draw() {".to_owned());
        for arm in [
            "Some(n) if big(n)",
            "Some(0) if fuel == 2",
            "Some(_)",
            "None",
        ] {
            let (target, line) = (rng.u8(..3), lines.len() + 1);
            lines.push(format!("{arm} => S{target} do {{ cx.took({line}); }};"));
        }
        lines.push("}".to_owned());
    }
}

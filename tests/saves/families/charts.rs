//! Seeded families of three machines. `Elder` has `Parent`s for children, and `Parent` has `Leaf`s.

use fastrand::Rng;

pub const COUNT: u64 = 12;

struct Writer {
    rng: Rng,
    /// The machine that this one's children are.
    inner: Option<&'static str>,
    marks: u32,
}

impl Writer {
    fn note(&mut self) -> String {
        self.marks += 1;
        format!("note(id, {})", self.marks)
    }

    fn time(&mut self) -> String {
        match self.rng.u8(..4) {
            0 => format!("id % {} + 1", self.rng.u8(2..7)),
            _ => format!("{}s", self.rng.u8(1..9)),
        }
    }

    /// A transition's target and action. It leaves the state `name` of `region`.
    fn leaving(&mut self, region: char, name: u8) -> String {
        let target = match self.rng.u8(..16) {
            0 => "End".to_owned(),
            1 => "push Paused".to_owned(),
            _ => format!("{region}{}", (name + self.rng.u8(1..3)) % 3),
        };
        format!("=> {target} do {}", self.note())
    }

    fn children(&mut self, inner: &str, region: char, name: u8) -> String {
        let (declaration, question) = if self.rng.bool() {
            (
                format!("child young: {inner}(id * 7 + {name});"),
                format!("young.is_in({inner}StateId::A2)"),
            )
        } else {
            (
                format!("children young: Vec<{inner}> = hatch(id);"),
                format!("young.iter().any(|one| one.is_in({inner}StateId::B1))"),
            )
        };
        let next = format!("=> {region}{} do {}", (name + 1) % 3, self.note());
        let watching = match self.rng.u8(..3) {
            0 => format!("if {question} {next};"),
            _ => format!("if done(young) {next};"),
        };
        let (time, event) = (self.time(), ["Go", "Go", "Pause"][self.rng.usize(..3)]);
        format!("{declaration} {watching} every {time} do send {event} to young;")
    }

    fn state(&mut self, region: char, name: u8) -> String {
        let mut items = vec![format!(
            "enter do {}; exit do {};",
            self.note(),
            self.note()
        )];
        match self.inner.filter(|_| name == 0 || self.rng.bool()) {
            Some(inner) => {
                items.push(self.children(inner, region, name));
                let time = self.rng.u8(5..40);
                items.push(format!("after {time}s {};", self.leaving(region, name)));
            }
            None => items.push(format!(
                "after {} {};",
                self.time(),
                self.leaving(region, name)
            )),
        }
        if self.rng.bool() {
            let (time, next) = (self.time(), (name + 1) % 3);
            items.push(format!(
                "var n: 0..=2; every {time} do n += 1; if n == 2 => {region}{next};"
            ));
        }
        if self.rng.bool() {
            let (least, leaving) = (self.rng.u8(1..5), self.leaving(region, name));
            items.push(format!("stopwatch age; on Go if age > {least}s {leaving};"));
        }
        format!("state {region}{name} {{ {} }}\n", items.join(" "))
    }

    fn machine(&mut self, name: &str) -> String {
        let [first, second] =
            ['A', 'B'].map(|region| String::from_iter((0..3).map(|name| self.state(region, name))));
        let hatch = (self.inner).map(|inner| format!("action hatch(id: u32) -> Vec<{inner}>;"));
        format!(
            "#[allow(statechart::all)] #[derive(serde::Serialize, serde::Deserialize)]
            pub machine {name}(id: u32) {{
                clock 1hz;
                events {{ Go, Pause }}
                action note(id: u32, mark: u32); {}
                stack Screens {{
                    parallel Main {{ on Pause => push Paused; state A {{ {first} }} state B {{ {second} }} }}
                    state Paused {{ after {} => pop; on Pause => pop; }}
                }}
                final End;
            }}\n",
            hatch.unwrap_or_default(),
            self.time()
        )
    }
}

pub fn family(seed: u64) -> String {
    let mut writer = Writer {
        rng: Rng::with_seed(seed),
        inner: None,
        marks: 0,
    };
    let mut text = String::new();
    for name in ["Leaf", "Parent", "Elder"] {
        text += &writer.machine(name);
        writer.inner = Some(name);
    }
    text
}

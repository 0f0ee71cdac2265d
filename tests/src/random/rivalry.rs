//! Charts in which parallel states at several depths take the same events, some of them with a
//! `push` or `reset` of a stack in another region. Other random charts hardly ever have that.

use fastrand::Rng;

const STACKS: usize = 2;

pub fn rivalry(seed: u64) -> String {
    let mut writer = Writer {
        rng: Rng::with_seed(seed),
        names: 0,
        ways_out: Vec::new(),
    };
    let mut regions: Vec<String> = (0..STACKS).map(|stack| writer.stack(stack)).collect();
    regions.push(writer.region(2));
    writer.rng.shuffle(&mut regions);
    let (regions, own) = (regions.concat(), writer.transitions("S0"));
    format!(
        "#[allow(statechart::all)] pub machine M {{ events {{ E0, E1 }}\nparallel S0 {{ {own}\n{regions}}} }}\n"
    )
}

/// Many regions and no stacks, with transitions that leave any of the parallel states around them.
pub fn crowding(seed: u64) -> String {
    let mut writer = Writer {
        rng: Rng::with_seed(seed),
        names: 0,
        ways_out: vec!["S0".to_owned()],
    };
    let regions: String = (0..5).map(|at| writer.region(at % 3)).collect();
    format!(
        "#[allow(statechart::all)] pub machine M {{ events {{ E0, E1 }}\nparallel S0 {{\n{regions}}} }}\n"
    )
}

struct Writer {
    rng: Rng,
    names: usize,
    /// Targets outside the parallel states being written. Empty if there are stacks instead.
    ways_out: Vec<String>,
}

impl Writer {
    fn name(&mut self) -> String {
        self.names += 1;
        format!("S{}", self.names)
    }

    fn layer(stack: usize, layer: usize) -> String {
        format!("S{}", 1_000 + 10 * stack + layer)
    }

    fn stack(&mut self, stack: usize) -> String {
        let layers: String = (0..3)
            .map(|layer| {
                self.leaf(
                    &Self::layer(stack, layer),
                    &Self::layer(stack, (layer + 1) % 3),
                )
            })
            .collect();
        format!("stack {} {{\n{layers}}}\n", self.name())
    }

    fn leaf(&mut self, name: &str, next: &str) -> String {
        let (id, transitions) = (name.to_lowercase(), self.transitions(next));
        format!("state {name} {{ enter do enter_{id}; exit do exit_{id}; {transitions} }}\n")
    }

    fn region(&mut self, depth: usize) -> String {
        let [region, first, second] = [(); 3].map(|()| self.name());
        if depth == 0 {
            let leaves = self.leaf(&first, &second) + &self.leaf(&second, &first);
            return format!("state {region} {{\n{leaves}}}\n");
        }
        let outside = self.ways_out.len();
        self.ways_out.extend((outside > 0).then(|| second.clone()));
        let inner: String = (0..self.rng.usize(2..=3))
            .map(|_| {
                let depth = self.rng.usize(..depth);
                self.region(depth)
            })
            .collect();
        self.ways_out.truncate(outside);
        let (own, other) = (self.transitions(&second), self.leaf(&second, &first));
        format!("state {region} {{ parallel {first} {{ {own}\n{inner}}}\n{other}}}\n")
    }

    fn transitions(&mut self, next: &str) -> String {
        (0..2)
            .filter_map(|event| self.transition(event, next))
            .collect()
    }

    fn transition(&mut self, event: usize, next: &str) -> Option<String> {
        let layer = Self::layer(self.rng.usize(..STACKS), self.rng.usize(..3));
        let target = match self.rng.u8(..10) {
            0..2 => format!("=> {next}"),
            2 if !self.ways_out.is_empty() => format!(
                "=> {}",
                self.ways_out[self.rng.usize(..self.ways_out.len())]
            ),
            3..5 if !self.ways_out.is_empty() => format!("=> {next}"),
            2 => format!("=> push {layer}"),
            3..5 => format!("=> reset {layer}"),
            5 => String::new(),
            _ => return None,
        };
        let guard = match self.rng.u8(..8) {
            number @ ..3 => format!("if g{number}"),
            _ => String::new(),
        };
        Some(format!(
            "on E{event} {guard} {target} do {}; ",
            self.name().to_lowercase()
        ))
    }
}

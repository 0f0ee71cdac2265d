enum Input {
    Jump,
    Move { dx: f32, dy: f32 },
    Say(String),
}

statechart_runtime::statechart! {
    machine Player {
        events: Input { Jump, Move { dx: f32 }, Say(Box<str>) }
        state Alive { on Jump | Move { .. } | Say(_) => Gone; }
        final Gone;
    }
}

fn main() {}

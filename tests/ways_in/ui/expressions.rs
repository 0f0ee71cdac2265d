const MINIONS: u8 = 12;

statechart_runtime::statechart! {
    machine Boss {
        events { Hit(u8), Summon }
        var alive: 0..=8;
        let name: String;

        state Idle {
            on Summon => Idle do alive = MINIONS;
            on Hit(damage) if damage.is_critical() && name.len() > "boss" => Idle;
        }
    }
}

fn main() {}

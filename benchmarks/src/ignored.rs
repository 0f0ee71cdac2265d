//! Events that a machine ignores, in a chart of ten states and at the bottom of one of a thousand.

use crate::tally::Tally;
use crate::work::{Contender, Work, pass};

macro_rules! contender {
    ($module:ident, $file:literal) => {
        mod $module {
            statechart_runtime::include_chart!($file);
            crate::noting!(LargeActions: act_0 = 1, act_1 = 2, act_2 = 3, act_3 = 4, act_4 = 5, act_5 = 6, act_6 = 7, act_7 = 8, act_8 = 9, act_9 = 10);

            pub fn event(number: u8) -> LargeEvent {
                [LargeEvent::Noise, LargeEvent::E2, LargeEvent::E9, LargeEvent::E17][usize::from(number)]
            }

            pub fn run(events: &[LargeEvent]) -> u64 {
                let mut tally = super::Tally::default();
                let mut machine = Large::start(&mut tally);
                for &event in events {
                    std::hint::black_box(&mut machine).send(event, &mut tally);
                }
                assert_eq!(tally.0, 0, "an event was taken");
                tally.0
            }
        }
    };
}
contender!(small, "states_10");
contender!(large, "states_1000");

pub fn work() -> Work {
    let contenders = vec![
        Contender("10 states", |stream| pass(stream, small::event, small::run)),
        Contender("1,000 states", |stream| {
            pass(stream, large::event, large::run)
        }),
    ];
    Work {
        name: "ignored",
        length: 300_000,
        steps_per_item: 1,
        events: 4,
        cycle: &[0, 1, 2, 3],
        contenders,
    }
}

//! A chart in a file of its own: `build.rs` compiles `charts/ghost.sc`, and this includes it.

statechart_runtime::include_chart!("ghost");

const SECOND: u32 = 60;

#[derive(Default)]
struct Sprite {
    faces_left: bool,
}

impl GhostActions for Sprite {
    fn reverse(&mut self) {
        self.faces_left = !self.faces_left;
    }
    fn fright_time(&self) -> u32 {
        6 * SECOND
    }
}

/// What Pac-Man does to the ghost, and in which second.
const STORY: [(u32, GhostEvent); 4] = [
    (12, GhostEvent::Energizer),
    (36, GhostEvent::Energizer),
    (38, GhostEvent::Caught),
    (41, GhostEvent::ReachedHouse),
];

/// A line for each change of mode.
fn story() -> Vec<String> {
    let mut sprite = Sprite::default();
    let mut ghost = Ghost::start(&mut sprite);
    let (mut lines, mut shown) = (Vec::new(), None);
    for second in 0..50 {
        let mut cause = String::new();
        if let Some(&(_, event)) = STORY.iter().find(|(at, _)| *at == second) {
            ghost.send(event, &mut sprite);
            cause = format!("on {event:?}");
        }
        if shown.replace(ghost.state()) != Some(ghost.state()) {
            let arrow = if sprite.faces_left { "<-" } else { "->" };
            let time_left = match ghost.next_deadline() {
                Some(ticks) => format!("for {} s", ticks / SECOND),
                None => String::new(),
            };
            for mode in ghost.active() {
                let line = format!(
                    "{second:2} s  {arrow}  {:10}  {time_left:8}  {cause}",
                    mode.name()
                );
                lines.push(line.trim_end().to_owned());
            }
        }
        ghost.advance(SECOND, &mut sprite);
    }
    lines
}

fn main() {
    println!("{}", story().join("\n"));
}

#[test]
fn the_ghost_takes_up_each_wave_where_fright_stopped_it() {
    assert_eq!(
        story(),
        [
            " 0 s  ->  Scatter     for 7 s",
            " 7 s  <-  Chase       for 20 s",
            "12 s  ->  Frightened  for 6 s   on Energizer",
            "18 s  ->  Chase       for 15 s",
            "33 s  <-  Scatter     for 7 s",
            "36 s  ->  Frightened  for 6 s   on Energizer",
            "38 s  ->  Eaten                 on Caught",
            "41 s  ->  Scatter     for 4 s   on ReachedHouse",
            "45 s  <-  Chase       for 20 s",
        ]
    );
}

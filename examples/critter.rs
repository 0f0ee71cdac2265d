//! A critter in a game loop: timers, an `update` hook, a `draw` view, and a var that counts its lives.

use statechart_runtime::statechart;
use std::time::Duration;

statechart! {
    machine Critter {
        events { Collision }
        hook update(delta: Duration);
        view draw(line: &mut String);
        const LIVES: u8 = 3;
        var lives: 0..=LIVES = LIVES;

        state Alive {
            state Sleeping {
                during draw do draw_asleep(line, lives);
                after 1s => Moving;
                on Collision => Moving;
            }
            state Moving {
                during update do crawl(delta);
                during draw do draw_awake(line, lives);
                after 2s => Sleeping;
                on Collision do turn_back, lives -= 1;
            }
            if lives == 0 => GameOver;
        }
        final GameOver;
    }
}

const WIDTH: f32 = 12.0;

struct World {
    x: f32,
    velocity: f32,
}

impl World {
    fn new() -> Self {
        Self {
            x: 0.0,
            velocity: 8.0,
        }
    }

    fn hits_a_wall(&self) -> bool {
        self.x == if self.velocity > 0.0 { WIDTH } else { 0.0 }
    }

    fn draw(&self, sprite: char, line: &mut String, lives: u8) {
        let (left, right) = (self.x as usize, WIDTH as usize - self.x as usize);
        *line = format!("|{:left$}{sprite}{:right$}|  lives: {lives}", "", "");
    }
}

impl CritterActions for World {
    fn crawl(&mut self, delta: Duration) {
        self.x = (self.x + self.velocity * delta.as_secs_f32()).clamp(0.0, WIDTH);
    }
    fn turn_back(&mut self) {
        self.velocity = -self.velocity;
    }
}

impl CritterViews for World {
    fn draw_asleep(&self, line: &mut String, lives: u8) {
        self.draw('z', line, lives);
    }
    fn draw_awake(&self, line: &mut String, lives: u8) {
        self.draw('@', line, lives);
    }
}

/// Runs one frame, and gives its picture.
fn frame(critter: &mut Critter, world: &mut World, delta: Duration) -> String {
    critter.update(delta, world);
    critter.advance(delta, world);
    if world.hits_a_wall() {
        critter.send(CritterEvent::Collision, world);
    }
    let mut line = String::new();
    critter.draw(&mut line, world);
    line
}

fn main() {
    let mut world = World::new();
    let mut critter = Critter::start(&mut world);
    while !critter.is_done() {
        println!(
            "{}",
            frame(&mut critter, &mut world, Duration::from_millis(500))
        );
    }
    println!("game over");
}

#[cfg(test)]
mod tests {
    use super::*;

    fn start() -> (Critter, World) {
        let mut world = World::new();
        (Critter::start(&mut world), world)
    }

    #[test]
    fn it_sleeps_one_second_moves_two_and_bounces_off_the_wall() {
        let (mut critter, mut world) = start();
        let frames = [(); 8].map(|()| frame(&mut critter, &mut world, Duration::from_millis(500)));
        assert_eq!(
            frames,
            [
                "|z            |  lives: 3",
                "|@            |  lives: 3",
                "|    @        |  lives: 3",
                "|        @    |  lives: 3",
                "|            @|  lives: 2",
                "|        z    |  lives: 2",
                "|        z    |  lives: 2",
                "|        @    |  lives: 2",
            ]
        );
    }

    #[test]
    fn a_collision_only_wakes_a_sleeper() {
        let (mut critter, mut world) = start();
        critter.send(CritterEvent::Collision, &mut world);
        assert_eq!(
            (critter.is_in(CritterStateId::Moving), critter.lives()),
            (true, 3)
        );
    }

    #[test]
    fn the_game_ends_with_the_third_collision_while_awake() {
        let (mut critter, mut world) = start();
        for _ in 0..4 {
            assert!(!critter.is_done());
            critter.send(CritterEvent::Collision, &mut world);
        }
        assert!(critter.is_done());
    }
}

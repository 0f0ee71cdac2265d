//! The game playing itself, with no terminal: what the charts do, and a few frames.

use crate::game::Game;
use crate::ghost::GhostStateId;
use crate::level::SECOND;
use crate::maze::{Direction, Tile};
use crate::screens::{Screens, ScreensEvent};
use std::io::{self, Write};

const FRAMES: u32 = 40 * SECOND;

pub fn play(out: &mut impl Write) -> io::Result<()> {
    let mut screens = Screens::start(&mut ());
    screens.send(ScreensEvent::Confirm, &mut ());
    let (mut said, mut has_shown_fright) = (String::new(), false);
    writeln!(
        out,
        "  time  screen   waves    Blinky      Pinky       Inky        Clyde"
    )?;
    for frame in 0..FRAMES {
        let Some(playing) = screens.playing_data() else {
            break;
        };
        let line = states(&screens, &playing.game);
        if line != said {
            writeln!(
                out,
                "{:4.1} s  {}",
                frame as f32 / SECOND as f32,
                line.trim_end()
            )?;
            said = line;
        }
        let mut ghosts = playing.game.ghosts.iter();
        if !has_shown_fright && ghosts.any(|(ghost, _)| ghost.is_in(GhostStateId::Frightened)) {
            writeln!(out, "\n{}", screens.picture())?;
            has_shown_fright = true;
        }
        if let Some(direction) = autopilot(&playing.game) {
            screens.send(ScreensEvent::Arrow(direction), &mut ());
        }
        screens.tick();
    }
    screens.send(ScreensEvent::Pause, &mut ());
    write!(out, "\n{}", screens.picture())
}

/// The screen, the schedule that the ghosts share, and each one's body.
fn states(screens: &Screens, game: &Game) -> String {
    let screen = screens.active().map(|id| id.name());
    let schedule = game.ghosts[0].0.active().take(1).map(|id| id.name());
    let bodies = game
        .ghosts
        .iter()
        .flat_map(|(ghost, _)| ghost.active().skip(1));
    let shared = screen.chain(schedule).map(|name| format!("{name:9}"));
    shared
        .chain(bodies.map(|id| format!("{:12}", id.name())))
        .collect()
}

/// Goes for a frightened ghost, or else a dot, and keeps away from the hunters.
fn autopilot(game: &Game) -> Option<Direction> {
    let tiles_of = |state| -> Vec<Tile> {
        let ghosts = game.ghosts.iter().filter(|(ghost, _)| ghost.is_in(state));
        ghosts.map(|(_, body)| body.mover.tile).collect()
    };
    let (prey, hunters) = (
        tiles_of(GhostStateId::Frightened),
        tiles_of(GhostStateId::Hunting),
    );
    let clearance = |tile: Tile| {
        hunters
            .iter()
            .map(|&hunter| tile.squared_distance(hunter))
            .min()
    };
    let is_safe =
        |tile: Tile| tile.is_corridor() && clearance(tile).is_none_or(|distance| distance > 4);
    let player = game.board.player;
    let ways = Direction::ALL.into_iter().filter(|&way| player.can_go(way));
    prey.first()
        .and_then(|_| player.tile.way_to(|tile| prey.contains(&tile), is_safe))
        .or_else(|| {
            player
                .tile
                .way_to(|tile| game.board.dots.contains(&tile), is_safe)
        })
        .or_else(|| ways.max_by_key(|&way| clearance(player.tile.next(way))))
}

#[test]
fn the_demo_shows_every_mode_of_a_ghost_and_ends_paused() {
    let mut out = Vec::new();
    play(&mut out).unwrap();
    let out = String::from_utf8(out).unwrap();
    for word in ["Scatter", "Chase", "Frightened", "Eaten", "PAUSED"] {
        assert!(out.contains(word), "no {word} in:\n{out}");
    }
}

//! One game. It runs the player's and the ghosts' machines, and carries news between them.

use crate::ghost::{Body, Ghost, GhostEvent, Haunt, Name};
use crate::level::Level;
use crate::maze::{Direction, Mover, START, Tile};
use crate::player::{Player, PlayerEvent, PlayerStateId};
use std::collections::BTreeSet;

const FIRST_BOUNTY: u32 = 200;

/// What the machines act on. It sits beside them, so that both can be borrowed at once.
pub struct Board {
    pub level: Level,
    pub dots: BTreeSet<Tile>,
    pub player: Mover,
    pub is_player_caught: bool,
    pub score: u32,
    /// What the next ghost eaten is worth.
    pub bounty: u32,
}

impl Board {
    pub fn new(level: Level, score: u32) -> Self {
        Self {
            level,
            dots: Tile::all()
                .filter(|tile| b".o".contains(&tile.mark()))
                .collect(),
            player: Mover::at(START),
            is_player_caught: false,
            score,
            bounty: FIRST_BOUNTY,
        }
    }
}

pub struct Game {
    pub board: Board,
    pub player: Player,
    pub ghosts: [(Ghost, Body); 4],
}

impl Default for Game {
    fn default() -> Self {
        let mut board = Board::new(Level(1), 0);
        let (player, ghosts) = line_up(&mut board);
        Self {
            board,
            player,
            ghosts,
        }
    }
}

fn line_up(board: &mut Board) -> (Player, [(Ghost, Body); 4]) {
    (board.player, board.is_player_caught) = (Mover::at(START), false);
    let ghosts = [Name::Blinky, Name::Pinky, Name::Inky, Name::Clyde].map(|name| {
        let mut body = Body::new(name);
        let mut ghost = Ghost::start(&mut Haunt {
            body: &mut body,
            board,
        });
        statechart_runtime::trace::name(&mut ghost, format_args!("{name:?}"));
        (ghost, body)
    });
    (Player::start(&mut board.player), ghosts)
}

impl Game {
    /// Starts new machines, and so starts the waves over.
    pub fn regroup(&mut self) {
        (self.player, self.ghosts) = line_up(&mut self.board);
    }

    pub fn next_level(&mut self) {
        self.board = Board::new(Level(self.board.level.0 + 1), self.board.score);
        self.regroup();
    }

    pub fn is_cleared(&self) -> bool {
        self.board.dots.is_empty()
    }

    pub fn steer(&mut self, direction: Direction) {
        self.player
            .send(PlayerEvent::Steer(direction), &mut self.board.player);
    }

    pub fn tick(&mut self) {
        let Self {
            board,
            player,
            ghosts,
            ..
        } = self;
        player.advance(1, &mut board.player);
        if !player.is_in(PlayerStateId::Alive) {
            return;
        }
        player.update(&mut board.player);

        let here = board.player.tile;
        let eaten = board.dots.take(&here).map(Tile::mark);
        match eaten {
            Some(b'o') => (board.score, board.bounty) = (board.score + 50, FIRST_BOUNTY),
            Some(_) => board.score += 10,
            None => {}
        }

        for (ghost, body) in ghosts {
            let haunt = &mut Haunt { body, board };
            // Only waves of no length could livelock.
            let _ = ghost.advance(1, haunt);
            if eaten == Some(b'o') {
                let _ = ghost.send(GhostEvent::Energizer, haunt);
            }
            // Both tiles count, or the two could swap places without meeting.
            let before = haunt.body.mover.tile;
            let _ = ghost.update(haunt);
            if [before, haunt.body.mover.tile].contains(&here) {
                let _ = ghost.send(GhostEvent::Touch, haunt);
            }
        }

        if board.is_player_caught {
            player.send(PlayerEvent::Caught, &mut board.player);
        }
    }
}

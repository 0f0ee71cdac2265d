//! The actions of `charts/pacman/ghost.sc`.

use crate::game::Board;
use crate::level::SECOND;
use crate::maze::{DOORSTEP, Direction, HEIGHT, HOME, Mover, Tile, WIDTH};

statechart_runtime::include_chart!("pacman/ghost");

#[derive(Clone, Copy, Debug)]
pub enum Name {
    Blinky,
    Pinky,
    Inky,
    Clyde,
}

pub struct Body {
    pub name: Name,
    pub mover: Mover,
    aims_at_player: bool,
    must_reverse: bool,
}

impl Body {
    pub fn new(name: Name) -> Self {
        let places = [
            DOORSTEP,
            HOME,
            Tile(HOME.0 - 2, HOME.1),
            Tile(HOME.0 + 2, HOME.1),
        ];
        let mover = Mover::at(places[name as usize]);
        Self {
            name,
            mover,
            aims_at_player: false,
            must_reverse: false,
        }
    }
}

/// A ghost's context, borrowed from the game for one call.
pub struct Haunt<'a> {
    pub body: &'a mut Body,
    pub board: &'a mut Board,
}

impl Haunt<'_> {
    fn target(&self) -> Tile {
        let corners = [
            Tile(WIDTH, 0),
            Tile(0, 0),
            Tile(WIDTH, HEIGHT),
            Tile(0, HEIGHT),
        ];
        let corner = corners[self.body.name as usize];
        let Mover { tile, heading, .. } = self.board.player;
        match self.body.name {
            _ if !self.body.aims_at_player => corner,
            Name::Pinky => tile.ahead(heading, 4),
            Name::Inky => tile.ahead(heading.opposite(), 3),
            Name::Clyde if self.body.mover.tile.squared_distance(tile) < 36 => corner,
            Name::Blinky | Name::Clyde => tile,
        }
    }

    /// Takes the cheapest way on. A ghost turns back only when told to.
    fn roam(&mut self, ticks_a_tile: u32, cost: impl Fn(Tile) -> i32) {
        let Body {
            mover,
            must_reverse,
            ..
        } = self.body;
        if mover.is_due(ticks_a_tile) {
            let (back, reverses) = (mover.heading.opposite(), std::mem::take(must_reverse));
            let ways = Direction::ALL.into_iter().filter(|&way| mover.can_go(way));
            let best =
                ways.min_by_key(|&way| ((way == back) != reverses, cost(mover.tile.next(way))));
            mover.go(best.expect("no tile is walled in"));
        }
    }

    /// Takes the shortest way, through the door if need be.
    fn travel(&mut self, ticks_a_tile: u32, goal: Tile) {
        let Body {
            mover,
            must_reverse,
            ..
        } = self.body;
        *must_reverse = false;
        if mover.is_due(ticks_a_tile)
            && let Some(way) = mover
                .tile
                .way_to(|tile| tile == goal, |tile| tile.mark() != b'#')
        {
            mover.go(way);
        }
    }
}

impl GhostActions for Haunt<'_> {
    fn wave_time(&self, wave: usize) -> u32 {
        *self.board.level.waves().get(wave).unwrap_or(&u32::MAX)
    }
    fn has_end(&self, wave: usize) -> bool {
        wave < self.board.level.waves().len()
    }
    fn next(&mut self, wave: &mut usize) {
        *wave += 1;
    }
    fn fright_time(&self) -> u32 {
        self.board.level.fright_time()
    }
    fn can_be_frightened(&self) -> bool {
        self.fright_time() > 0
    }
    fn time_at_home(&self) -> u32 {
        self.body.name as u32 * 2 * SECOND
    }

    fn aim_at_corner(&mut self) {
        self.body.aims_at_player = false;
    }
    fn aim_at_player(&mut self) {
        self.body.aims_at_player = true;
    }
    fn reverse(&mut self) {
        self.body.must_reverse = true;
    }
    fn hunt(&mut self) {
        let target = self.target();
        self.roam(9, |tile| tile.squared_distance(target));
    }
    fn flee(&mut self) {
        let player = self.board.player.tile;
        self.roam(14, |tile| -tile.squared_distance(player));
    }
    fn go_out(&mut self) {
        self.travel(14, DOORSTEP);
    }
    fn is_out(&self) -> bool {
        self.body.mover.tile == DOORSTEP
    }
    fn go_home(&mut self) {
        self.travel(4, HOME);
    }
    fn is_home(&self) -> bool {
        self.body.mover.tile == HOME
    }

    fn catch_player(&mut self) {
        self.board.is_player_caught = true;
    }
    fn pay_bounty(&mut self) {
        self.board.score += self.board.bounty;
        self.board.bounty *= 2;
    }
}

#[cfg(test)]
mod tests;

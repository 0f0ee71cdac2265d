//! The actions of `charts/pacman/player.sc`.

use crate::maze::{Direction, Mover};

statechart_runtime::include_chart!("pacman/player");

impl PlayerActions for Mover {
    fn walk(&mut self, wanted: Direction) {
        if self.is_due(8)
            && let Some(way) = [wanted, self.heading]
                .into_iter()
                .find(|&way| self.can_go(way))
        {
            self.go(way);
        }
    }
}

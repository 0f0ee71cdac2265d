//! What changes from level to level. These are tables, not states: one chart plays them all.

/// In ticks.
pub const SECOND: u32 = 60;

/// Counted from 1.
#[derive(Clone, Copy)]
pub struct Level(pub usize);

impl Level {
    /// The ticks of each wave: scatter, chase, scatter, and so on. Then it is chase for good.
    pub fn waves(self) -> [u32; 7] {
        const S: u32 = SECOND;
        match self.0 {
            1 => [7 * S, 20 * S, 7 * S, 20 * S, 5 * S, 20 * S, 5 * S],
            2..=4 => [7 * S, 20 * S, 7 * S, 20 * S, 5 * S, 1033 * S, 1],
            _ => [5 * S, 20 * S, 5 * S, 20 * S, 5 * S, 1037 * S, 1],
        }
    }

    pub fn fright_time(self) -> u32 {
        const SECONDS: [u32; 18] = [6, 5, 4, 3, 2, 5, 2, 2, 1, 5, 2, 1, 1, 3, 1, 1, 0, 1];
        SECONDS
            .get(self.0 - 1)
            .map_or(0, |seconds| seconds * SECOND)
    }
}

//! The maze, and moving through it.

use std::collections::{BTreeSet, VecDeque};

/// `#` is a wall, `-` the ghosts' door, `.` a dot and `o` an energizer. The sides wrap around.
const PLAN: [&[u8; WIDTH as usize]; HEIGHT as usize] = [
    b"#########################",
    b"#....#.............#....#",
    b"#o##...####.#.####...##o#",
    b"#.##.#......#......#.##.#",
    b"#....###.#######.###....#",
    b"##.#........ ........#.##",
    b" ..#.##.####-####.##.#.. ",
    b"##.#.##.#       #.##.#.##",
    b"#.......#########.......#",
    b"#.###.#..... .....#.###.#",
    b"#...#.####.###.####.#...#",
    b"###.#...............#.###",
    b"#o....###.##.##.###....o#",
    b"#.###.....#...#.....###.#",
    b"#.....###...#...###.....#",
    b"#########################",
];

pub const WIDTH: i32 = 25;
pub const HEIGHT: i32 = 16;
pub const DOORSTEP: Tile = Tile(12, 5);
pub const HOME: Tile = Tile(12, 7);
pub const START: Tile = Tile(12, 9);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    Up,
    Left,
    Down,
    Right,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Up, Self::Left, Self::Down, Self::Right];

    pub fn opposite(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }
}

/// A column and a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tile(pub i32, pub i32);

impl Tile {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..HEIGHT).flat_map(|y| (0..WIDTH).map(move |x| Self(x, y)))
    }

    pub fn mark(self) -> u8 {
        PLAN[self.1 as usize][self.0 as usize]
    }

    pub fn is_corridor(self) -> bool {
        !matches!(self.mark(), b'#' | b'-')
    }

    /// It may lie outside the maze.
    pub fn ahead(self, direction: Direction, tiles: i32) -> Self {
        let (dx, dy) = [(0, -1), (-1, 0), (0, 1), (1, 0)][direction as usize];
        Self(self.0 + dx * tiles, self.1 + dy * tiles)
    }

    pub fn next(self, direction: Direction) -> Self {
        let Self(x, y) = self.ahead(direction, 1);
        Self(x.rem_euclid(WIDTH), y.rem_euclid(HEIGHT))
    }

    pub fn squared_distance(self, other: Self) -> i32 {
        (self.0 - other.0).pow(2) + (self.1 - other.1).pow(2)
    }

    /// The first step of a shortest way to a goal.
    pub fn way_to(
        self,
        is_goal: impl Fn(Self) -> bool,
        is_open: impl Fn(Self) -> bool,
    ) -> Option<Direction> {
        let mut seen = BTreeSet::from([self]);
        let mut queue = VecDeque::from(Direction::ALL.map(|first| (self.next(first), first)));
        while let Some((tile, first)) = queue.pop_front() {
            if is_open(tile) && seen.insert(tile) {
                if is_goal(tile) {
                    return Some(first);
                }
                queue.extend(Direction::ALL.map(|direction| (tile.next(direction), first)));
            }
        }
        None
    }
}

/// Something that moves from tile to tile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mover {
    pub tile: Tile,
    pub heading: Direction,
    ticks: u32,
}

impl Mover {
    pub fn at(tile: Tile) -> Self {
        Self {
            tile,
            heading: Direction::Left,
            ticks: 0,
        }
    }

    /// Counts a tick, and says whether it is time for a step.
    pub fn is_due(&mut self, ticks_a_tile: u32) -> bool {
        self.ticks = (self.ticks + 1) % ticks_a_tile;
        self.ticks == 0
    }

    pub fn can_go(&self, direction: Direction) -> bool {
        self.tile.next(direction).is_corridor()
    }

    pub fn go(&mut self, direction: Direction) {
        (self.tile, self.heading) = (self.tile.next(direction), direction);
    }
}

#[test]
fn every_dot_can_be_reached() {
    for dot in Tile::all().filter(|tile| b".o".contains(&tile.mark())) {
        assert!(
            START
                .way_to(|tile| tile == dot, Tile::is_corridor)
                .is_some(),
            "{dot:?}"
        );
    }
}

//! A grid of coloured characters. It displays as plain text.

use crate::maze::{HEIGHT, Tile, WIDTH};
use crossterm::style::Color;
use std::fmt;

/// A tile is two columns wide, which makes it about square.
const COLUMNS: usize = 2 * WIDTH as usize;

#[derive(Clone, PartialEq)]
pub struct Canvas {
    /// The maze's, then one for the score.
    pub rows: [[(char, Color); COLUMNS]; HEIGHT as usize + 1],
}

impl Canvas {
    pub fn new() -> Self {
        Self {
            rows: [[(' ', Color::Reset); COLUMNS]; HEIGHT as usize + 1],
        }
    }

    pub fn put(&mut self, Tile(x, y): Tile, text: &str, colour: Color) {
        self.write(2 * x as usize, y, text, colour);
    }

    pub fn centre(&mut self, row: i32, text: &str, colour: Color) {
        self.write(
            COLUMNS.saturating_sub(text.chars().count()) / 2,
            row,
            text,
            colour,
        );
    }

    fn write(&mut self, column: usize, row: i32, text: &str, colour: Color) {
        for (cell, character) in self.rows[row as usize][column..]
            .iter_mut()
            .zip(text.chars())
        {
            *cell = (character, colour);
        }
    }
}

impl fmt::Display for Canvas {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rows.iter().try_for_each(|row| {
            let line: String = row.iter().map(|cell| cell.0).collect();
            writeln!(formatter, "{}", line.trim_end())
        })
    }
}

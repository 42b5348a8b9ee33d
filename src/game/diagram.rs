//! A position as a picture: the one description from which every front end draws.

use std::fmt;

use serde::Serialize;

use super::grid::{Board, Square, draw_grid};

/// What a cell of a [`Diagram`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cell {
    /// There is no cell here.
    Absent,
    /// A cell with nothing on it.
    Empty,
    /// A cell that has been used up.
    Covered,
    /// A square of material that moves take away.
    Tile,
    /// A piece or a mark, by its letter.
    Mark(char),
}

impl Cell {
    /// How a terminal shows it.
    pub fn letter(self) -> char {
        match self {
            Self::Absent => ' ',
            Self::Empty => '.',
            Self::Covered => '#',
            Self::Tile => 'o',
            Self::Mark(letter) => letter,
        }
    }
}

/// A space is no cell, `.` an empty one, `#` a covered one, and any other letter a mark.
impl From<char> for Cell {
    fn from(letter: char) -> Self {
        match letter {
            ' ' => Self::Absent,
            '.' => Self::Empty,
            '#' => Self::Covered,
            _ => Self::Mark(letter),
        }
    }
}

/// As its letter.
impl Serialize for Cell {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_char(self.letter())
    }
}

/// Cells on one or more grids of the same size. It displays as text for a terminal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Diagram {
    /// The size of each grid.
    pub board: Board,
    /// Row by row, and then layer by layer.
    pub cells: Vec<Cell>,
    /// Whether the first row is drawn at the bottom.
    pub rows_rise: bool,
}

impl Diagram {
    /// One grid, given what each cell shows.
    pub fn new<Shown: Into<Cell>>(board: Board, shown: impl Fn(usize) -> Shown) -> Self {
        Self::layered(1, board, shown)
    }

    /// Several grids, to be drawn side by side. The cells' numbers run on from one to the next.
    pub fn layered<Shown: Into<Cell>>(
        layers: usize,
        board: Board,
        shown: impl Fn(usize) -> Shown,
    ) -> Self {
        let cells = (0..layers * board.cells()).map(|cell| shown(cell).into()).collect();
        Self { board, cells, rows_rise: false }
    }

    /// The same, with the first row at the bottom.
    #[must_use]
    pub fn rising(self) -> Self {
        Self { rows_rise: true, ..self }
    }

    /// The cells of each grid.
    pub fn layers(&self) -> impl ExactSizeIterator<Item = &[Cell]> {
        self.cells.chunks_exact(self.board.cells().max(1))
    }

    fn draw_layer(&self, cells: &[Cell]) -> String {
        let Board { rows, columns } = self.board;
        let top_down = (0..rows).map(|row| if self.rows_rise { rows - 1 - row } else { row });
        draw_grid(top_down, columns, |square: Square| cells[self.board.cell(square)].letter())
    }
}

impl fmt::Display for Diagram {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.layers().len() == 1 {
            return out.write_str(&self.draw_layer(&self.cells));
        }
        let titled = |(number, cells)| format!(" layer {number}\n{}", self.draw_layer(cells));
        let layers: Vec<String> = (1..).zip(self.layers()).map(titled).collect();
        let width = layers.iter().flat_map(|it| it.lines()).map(|it| it.chars().count()).max();
        let width = width.unwrap_or(0);
        for number in 0..self.board.rows + 2 {
            let parts = layers.iter().filter_map(|layer| layer.lines().nth(number));
            let line: String = parts.map(|part| format!("{part:width$}    ")).collect();
            writeln!(out, "{}", line.trim_end())?;
        }
        Ok(())
    }
}

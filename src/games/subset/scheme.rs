//! What the shared index and kernel need to know of each game: which cells touch, and the planes.

use crate::error::{Error, Result};
use crate::games::grid::Board;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Cram,
    MisereCram,
    Domineering,
    Knight,
    Tour,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Scheme {
    pub(crate) kind: Kind,
    pub(crate) board: Board,
}

const SIDE_STEPS: [(isize, isize); 4] = [(-1, 0), (0, -1), (0, 1), (1, 0)];
const KNIGHT_STEPS: [(isize, isize); 8] =
    [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)];

impl Scheme {
    pub(crate) fn has_knight(self) -> bool {
        matches!(self.kind, Kind::Knight | Kind::Tour)
    }

    pub(crate) fn most_table_cells(self) -> usize {
        if self.has_knight() { 30 } else { 36 }
    }

    pub(super) fn check_table_size(self) -> Result<()> {
        let (board, cells, most) = (self.board, self.board.cells(), self.most_table_cells());
        if cells <= most {
            return Ok(());
        }
        Err(Error::bad_input(format!(
            "a table of this game is limited to {most} cells, and {board} has {cells}; choose a smaller board"
        )))
    }

    /// The cells that a domino on this one can also cover, or a knight on it can reach, in order.
    pub(crate) fn neighbours(self, cell: usize) -> impl Iterator<Item = usize> {
        let steps: &[_] = if self.has_knight() { &KNIGHT_STEPS } else { &SIDE_STEPS };
        steps.iter().filter_map(move |&step| self.board.step(cell, step))
    }

    pub(super) fn planes(self) -> usize {
        match self.kind {
            Kind::Cram | Kind::MisereCram => 1,
            Kind::Domineering => 2,
            Kind::Knight | Kind::Tour => self.board.cells(),
        }
    }

    /// Where a symmetry of the board takes a plane. Transposing swaps Domineering's sides.
    pub(super) fn plane_image(self, symmetry: usize, plane: usize) -> usize {
        match self.kind {
            Kind::Cram | Kind::MisereCram => plane,
            Kind::Domineering => plane ^ (symmetry / 4),
            Kind::Knight | Kind::Tour => self.board.image(symmetry, plane),
        }
    }

    /// The positions in a table. The knight games have the empty board besides.
    pub(super) fn positions(self) -> u64 {
        let sets = (self.planes() as u64) << self.board.cells();
        if self.has_knight() { sets / 2 + 1 } else { sets }
    }

    pub(crate) fn longest_game(self) -> u64 {
        (self.board.cells() / if self.has_knight() { 1 } else { 2 }) as u64
    }
}

//! What the shared index and kernel need to know of each game: which cells touch, and the planes.

use crate::error::{Error, Result};
use crate::game::Metric;
use crate::game::grid::Board;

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

/// Roughly what a metric's [`Ladder`](crate::solve::Ladder) takes, in passes and in bit planes.
pub(crate) struct Climb {
    pub(crate) rungs: u64,
    pub(crate) planes: u64,
    /// The table's size over that of the outcomes.
    pub(crate) coded_planes: f64,
    pub(crate) scratch_planes: u64,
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

    /// Nimbers stay far below the length of the game, and distances rather below it.
    pub(crate) fn climb(self, metric: Metric) -> Climb {
        let longest = self.longest_game();
        let (rungs, planes, coded_planes, scratch_planes) = match metric {
            Metric::Outcome => (1, 1, 1.0, 0),
            Metric::Nimber if self.has_knight() => (4, 2, 3.2, 3),
            Metric::Nimber => (longest / 2 + 1, 4, 3.2, 3),
            Metric::Distance => {
                (longest, u64::from(metric.largest_code(longest * 3 / 4).ilog2()) + 1, 3.2, 4)
            }
        };
        Climb { rungs, planes, coded_planes, scratch_planes }
    }

    pub(crate) fn longest_game(self) -> u64 {
        (self.board.cells() / if self.has_knight() { 1 } else { 2 }) as u64
    }
}

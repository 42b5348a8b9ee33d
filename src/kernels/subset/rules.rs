//! All that the index and the kernel know of a game: its moves as sets of cells, and its symmetries.
//!
//! Only the cells that exist are numbered here, so a set is one word however large the board.

use super::field::Field;
use super::symmetry::{self, Symmetry};
use crate::game::grid::{Board, Cells};
use crate::game::sets::members;

/// The most cells of a table, unless it is a knight game's.
pub(crate) const MOST_CELLS: usize = 36;

/// What the planes stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Play {
    Impartial,
    Partizan,
    Knight,
    Tour,
}

impl Play {
    #[inline]
    pub(super) fn has_knight(self) -> bool {
        matches!(self, Self::Knight | Self::Tour)
    }
}

/// A move from one plane to another that uses up a set of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Move {
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) uses: u64,
}

#[derive(Clone)]
pub(crate) struct SubsetRules {
    pub(super) play: Play,
    pub(super) is_misere: bool,
    /// The board of a [`Field`], and each cell's place on it.
    pub(super) board: Board,
    pub(super) places: Vec<usize>,
    pub(super) moves: Vec<Move>,
    /// A group of 1, 2, 4 or 8, the identity first.
    pub(super) symmetries: Vec<Symmetry>,
}

impl SubsetRules {
    /// A game on at most [`MOST_CELLS`] `places` of a board. `sides` has the moves of both players
    /// in one list, or a list for each. Bit `i` of a move is the cell at `places[i]`.
    pub(crate) fn packing(
        (board, places): (Board, Vec<usize>),
        sides: &[Vec<u64>],
        is_misere: bool,
    ) -> Self {
        let mut moves = Vec::new();
        for (from, sets) in sides.iter().enumerate() {
            let to = (from + 1) % sides.len();
            moves.extend(sets.iter().map(|&uses| Move { from, to, uses }));
        }
        let play = if sides.len() == 1 { Play::Impartial } else { Play::Partizan };
        let symmetries = symmetry::group(places.len(), sides);
        Self { play, is_misere, board, places, moves, symmetries }
    }

    pub(super) fn cells(&self) -> usize {
        self.places.len()
    }

    #[inline]
    pub(super) fn has_knight(&self) -> bool {
        self.play.has_knight()
    }

    pub(super) fn planes(&self) -> usize {
        match self.play {
            Play::Impartial => 1,
            Play::Partizan => 2,
            Play::Knight | Play::Tour => self.cells(),
        }
    }

    /// A position under each symmetry. The index folds just these together.
    pub(crate) fn images(&self, field: &Field) -> impl Iterator<Item = Field> {
        self.symmetries.iter().map(|symmetry| {
            let places = self.places.iter().zip(&symmetry.images);
            let free = places
                .filter(|(place, _)| field.free.has(**place))
                .map(|(_, &image)| self.places[image]);
            let plane = field.plane.map(|plane| self.plane_image(symmetry, plane));
            Field { free: Cells::of(self.board, free), plane }
        })
    }

    pub(super) fn plane_image(&self, symmetry: &Symmetry, plane: usize) -> usize {
        match self.play {
            Play::Impartial => plane,
            Play::Partizan => plane ^ usize::from(symmetry.swaps_sides),
            Play::Knight | Play::Tour => symmetry.images[plane],
        }
    }

    /// For each cell, the others that it *touches*: those that some move needs along with it.
    pub(super) fn touching(&self) -> Vec<u64> {
        let mut touching = vec![0; self.cells()];
        for step in &self.moves {
            // A knight also needs the square that it lands on.
            let needed = step.uses | if self.has_knight() { 1 << step.to } else { 0 };
            members(needed).for_each(|cell| touching[cell] |= needed ^ 1 << cell);
        }
        touching
    }

    /// The positions in a table. The knight games have the empty board besides.
    pub(super) fn positions(&self) -> u64 {
        let sets = (self.planes() as u64) << self.cells();
        if self.has_knight() { sets / 2 + 1 } else { sets }
    }
}

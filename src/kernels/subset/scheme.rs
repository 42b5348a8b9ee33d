//! The games that are played on a whole rectangle, and their rules in the kernel's terms.

use std::fmt::Display;

use super::rules::{MOST_CELLS, Move, Play, SubsetRules};
use super::symmetry::Symmetry;
use crate::error::{Error, Result};
use crate::game::grid::Board;

/// Impartial play is Cram here, and partizan play Domineering.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Scheme {
    pub(crate) play: Play,
    pub(crate) is_misere: bool,
    pub(crate) board: Board,
}

const SIDE_STEPS: [(isize, isize); 4] = [(-1, 0), (0, -1), (0, 1), (1, 0)];
const KNIGHT_STEPS: [(isize, isize); 8] =
    [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)];

impl Scheme {
    /// The game under normal play.
    pub(crate) fn normal(play: Play, board: Board) -> Self {
        Self { play, is_misere: false, board }
    }

    /// The same game on another board.
    pub(crate) fn on(self, board: Board) -> Self {
        Self { board, ..self }
    }

    /// Whether the two differ in nothing but the board.
    pub(crate) fn is_same_game(self, other: Self) -> bool {
        self.on(other.board) == other
    }

    pub(crate) fn most_table_cells(self) -> usize {
        if self.play.has_knight() { 30 } else { MOST_CELLS }
    }

    pub(crate) fn check_table_size(self) -> Result<()> {
        self.check_cells(self.board.cells(), &self.board)
    }

    /// Refuses a table of so many cells. The message calls their board `name`.
    pub(crate) fn check_cells(self, cells: usize, name: &dyn Display) -> Result<()> {
        let most = self.most_table_cells();
        if cells <= most {
            return Ok(());
        }
        Err(Error::bad_input(format!(
            "a table of this game is limited to {most} cells, and {name} has {cells}; choose a \
             smaller board"
        )))
    }

    /// The cells that a domino on this one can also cover, or a knight on it can reach, in order.
    pub(crate) fn neighbours(self, cell: usize) -> impl Iterator<Item = usize> {
        let steps: &[_] = if self.play.has_knight() { &KNIGHT_STEPS } else { &SIDE_STEPS };
        steps.iter().filter_map(move |&step| self.board.step(cell, step))
    }

    /// For a board of at most 64 cells. The symmetries are the board's, in its order.
    pub(crate) fn rules(self) -> SubsetRules {
        let (Self { play, board, .. }, mut moves) = (self, Vec::new());
        for cell in 0..board.cells() {
            for other in self.neighbours(cell) {
                let domino = 1 << cell | 1 << other;
                let (from, to, uses) = match play {
                    Play::Knight | Play::Tour => (cell, other, 1 << cell),
                    _ if other < cell => continue,
                    Play::Impartial => (0, 0, domino),
                    Play::Partizan if other == cell + board.columns => (0, 1, domino),
                    Play::Partizan => (1, 0, domino),
                };
                moves.push(Move { from, to, uses });
            }
        }
        SubsetRules { moves, ..self.without_moves() }
    }

    /// The part of the rules that a board of any size can have.
    pub(crate) fn without_moves(self) -> SubsetRules {
        let Self { play, is_misere, board } = self;
        let symmetry = |number: usize| Symmetry {
            images: (0..board.cells()).map(|cell| board.image(number, cell)).collect(),
            swaps_sides: play == Play::Partizan && number >= 4,
        };
        let (places, symmetries) =
            ((0..board.cells()).collect(), (0..board.symmetries()).map(symmetry).collect());
        SubsetRules { play, is_misere, board, places, moves: Vec::new(), symmetries }
    }
}

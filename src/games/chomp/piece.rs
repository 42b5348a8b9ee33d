//! Solving one piece, given the cells of its shapes with the bites in the rows that they share.
//!
//! The shapes are taken by the length of their next row, shortest first. Each length inherits the
//! cells handed down, ORed with that row's [sheet](super::sheet), and is solved the same way with
//! one row fewer, down to the leaves, which the [`Marking`] solves.

use super::index::ChompIndex;
use super::marking::{Marking, Piece};
use super::sheet::{vectors_for, widen};
use crate::bits::{Simd, VECTOR_BITS, Vector, words};

pub(super) struct PieceSolver<'a, M> {
    pub(super) index: &'a ChompIndex,
    pub(super) marking: M,
}

impl<M: Marking> PieceSolver<'_, M> {
    /// The vectors that hold a cell for each shape of `rows` rows of at most `longest` squares.
    #[inline(always)]
    pub(super) fn room(&self, rows: usize, longest: usize) -> usize {
        vectors_for(self.marking.bits(self.index.shapes(rows, longest)))
    }

    /// The vectors of `stack` that a piece needs.
    pub(super) fn stack_for(&self, rows: usize, longest: usize) -> usize {
        (1..rows).map(|rows| 2 * self.room(rows, longest)).sum()
    }

    /// Appends the piece's values to those `found`. The `cells` handed down may be overwritten.
    #[inline(always)]
    pub(super) fn solve(
        &self,
        simd: impl Simd,
        piece: Piece,
        cells: &mut [Vector],
        stack: &mut [Vector],
        found: &mut Vec<u32>,
    ) {
        if !self.marking.solve_leaf(simd, piece, cells, found) {
            self.split(simd, piece, cells, stack, found);
        }
    }

    /// Solves a piece that is larger than a leaf.
    #[inline(never)]
    fn split(
        &self,
        simd: impl Simd,
        piece: Piece,
        cells: &mut [Vector],
        stack: &mut [Vector],
        found: &mut Vec<u32>,
    ) {
        simd.run(
            #[inline(always)]
            || {
                let (Self { index, marking }, rows) = (self, piece.rows - 1);
                let room = self.room(rows, piece.longest);
                let (sheet, stack) = stack.split_at_mut(room);
                let (handed_down, stack) = stack.split_at_mut(room);
                let solved = marking.solve_short_rows(simd, piece, cells, sheet, found);
                for longest in solved + 1..piece.longest + 1 {
                    widen(simd, index, marking, sheet, rows, longest - 1);
                    let offset = index.shorter_than(piece.rows, longest);
                    let vectors = marking.bits(index.shapes(rows, longest)).div_ceil(VECTOR_BITS);
                    for (at, bits) in handed_down[..vectors].iter_mut().enumerate() {
                        let place = marking.bits(offset) + at * VECTOR_BITS;
                        *bits = simd.or(simd.bits_at(words(cells), place), sheet[at]);
                    }
                    let (before, first) = (found.len(), piece.first + offset as u32);
                    self.solve(simd, Piece { rows, longest, first }, handed_down, stack, found);
                    if longest < piece.longest {
                        marking.mark_found(sheet, &found[before..], first);
                    }
                }
            },
        );
    }
}

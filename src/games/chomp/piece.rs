//! Solving one piece, given the shapes in it that are won by a bite in the rows they share.
//!
//! The shapes are taken by the length of their next row, shortest first. Each length inherits the
//! wins handed down, ORed with that row's [sheet](super::sheet), and is solved the same way with one
//! row fewer, down to the [leaves](super::leaf). Only the rare losses cost more than a copy.

use super::index::ChompIndex;
use super::leaf::{LEAF_VECTORS, Masks};
use super::sheet::{mark, vectors_for, widen};
use crate::bits::{Simd, VECTOR_BITS, Vector, words};

/// The shapes of so many rows of at most some length, which lie in a slab from `first` on.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub(super) rows: usize,
    pub(super) longest: usize,
    pub(super) first: u32,
}

pub(super) struct PieceSolver<'a> {
    index: &'a ChompIndex,
    /// By the number of rows, from 2.
    masks: Vec<Masks>,
}

impl<'a> PieceSolver<'a> {
    pub(super) fn new(index: &'a ChompIndex) -> Self {
        Self { index, masks: (2..index.rows).map(|rows| Masks::new(index, rows)).collect() }
    }

    /// The vectors of `stack` that a piece needs.
    pub(super) fn stack_for(index: &ChompIndex, rows: usize, longest: usize) -> usize {
        (1..rows).map(|rows| 2 * (vectors_for(index.shapes(rows, longest)) + LEAF_VECTORS)).sum()
    }

    /// Appends the piece's losses in order, given the `wins` handed down.
    #[inline(always)]
    pub(super) fn solve_gathered(
        &self,
        simd: impl Simd,
        piece: Piece,
        wins: &[Vector],
        stack: &mut [Vector],
        losses: &mut Vec<u32>,
    ) {
        if piece.rows >= 2 && piece.longest > self.masks[piece.rows - 2].longest {
            self.split(simd, piece, wins, stack, losses);
        } else {
            self.solve(simd, piece, |place| wins[place / VECTOR_BITS], stack, losses);
        }
    }

    /// The same, where `wins(place)` gives 512 of them.
    #[inline(always)]
    fn solve(
        &self,
        simd: impl Simd,
        piece: Piece,
        wins: impl Fn(usize) -> Vector,
        stack: &mut [Vector],
        losses: &mut Vec<u32>,
    ) {
        let shapes = self.index.shapes(piece.rows, piece.longest) as usize;
        if piece.rows < 2 {
            // Of shapes that differ only in their last row, the longer can bite to the shorter.
            for place in (0..shapes).step_by(VECTOR_BITS) {
                let wins = wins(place);
                let word = simd.differing_words(wins, Vector::ONES).trailing_zeros() as usize;
                if let Some(bits) = wins.0.get(word) {
                    let loss = place + 64 * word + bits.trailing_ones() as usize;
                    return losses.extend((loss < shapes).then_some(piece.first + loss as u32));
                }
            }
        } else if piece.longest <= self.masks[piece.rows - 2].longest {
            self.masks[piece.rows - 2].solve(simd, wins, shapes, piece.first, losses);
        } else {
            let (gathered, stack) = stack.split_at_mut(vectors_for(shapes as u64) + LEAF_VECTORS);
            for (at, gathered) in gathered[..shapes.div_ceil(VECTOR_BITS)].iter_mut().enumerate() {
                *gathered = wins(at * VECTOR_BITS);
            }
            self.split(simd, piece, gathered, stack, losses);
        }
    }

    /// Solves a piece that is larger than a leaf. Its shortest next rows together make one.
    #[inline(never)]
    fn split(
        &self,
        simd: impl Simd,
        piece: Piece,
        wins: &[Vector],
        stack: &mut [Vector],
        losses: &mut Vec<u32>,
    ) {
        simd.run(
            #[inline(always)]
            || {
                let (index, masks, rows) =
                    (self.index, &self.masks[piece.rows - 2], piece.rows - 1);
                let (sheet, stack) = stack
                    .split_at_mut(vectors_for(index.shapes(rows, piece.longest)) + LEAF_VECTORS);
                let (before, in_leaf) =
                    (losses.len(), index.shapes(piece.rows, masks.longest) as usize);
                masks.solve(simd, |place| wins[place / VECTOR_BITS], in_leaf, piece.first, losses);
                sheet[..LEAF_VECTORS].copy_from_slice(&masks.sheet(
                    simd,
                    &losses[before..],
                    piece.first,
                ));

                for longest in masks.longest + 1..piece.longest + 1 {
                    widen(simd, index, sheet, rows, longest - 1);
                    let (before, offset) =
                        (losses.len(), index.shorter_than(piece.rows, longest) as usize);
                    let part = Piece { rows, longest, first: piece.first + offset as u32 };
                    self.solve(
                        simd,
                        part,
                        #[inline(always)]
                        |place| {
                            simd.or(
                                simd.bits_at(words(wins), offset + place),
                                sheet[place / VECTOR_BITS],
                            )
                        },
                        stack,
                        losses,
                    );
                    if longest < piece.longest {
                        mark(sheet, &losses[before..], part.first);
                    }
                }
            },
        );
    }
}

//! Solving one piece, given the shapes in it that are won by a bite in the rows they share.
//!
//! The shapes are taken by the length of their next row, shortest first. Each length inherits the
//! wins handed down, ORed with that row's [sheet](super::sheet), and is solved the same way with one
//! row fewer, down to the [leaves](super::leaf). Only the rare losses cost more than a copy.

use super::index::ChompIndex;
use super::leaf::{Masks, first_zero};
use super::sheet::{vectors_for, widen};
use crate::bits::{Simd, VECTOR_BITS, Vector, set_bits, words};

/// The shapes of so many rows of at most some length, which lie in a slab from `first` on.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub(super) rows: usize,
    pub(super) longest: usize,
    pub(super) first: u32,
}

pub(super) struct PieceSolver<'a> {
    index: &'a ChompIndex,
    /// By the number of rows, from 1.
    masks: Vec<Masks>,
}

impl<'a> PieceSolver<'a> {
    pub(super) fn new(index: &'a ChompIndex) -> Self {
        Self { index, masks: (1..index.rows).map(|rows| Masks::new(index, rows)).collect() }
    }

    /// The vectors of `stack` that a piece needs.
    pub(super) fn stack_for(index: &ChompIndex, rows: usize, longest: usize) -> usize {
        (1..rows).map(|rows| 2 * vectors_for(index.shapes(rows, longest))).sum()
    }

    /// Appends the piece's losses in order, given the `wins` handed down.
    #[inline(always)]
    pub(super) fn solve(
        &self,
        simd: impl Simd,
        piece: Piece,
        wins: &[Vector],
        stack: &mut [Vector],
        losses: &mut Vec<u32>,
    ) {
        let shapes = self.index.shapes(piece.rows, piece.longest) as usize;
        if piece.rows < 2 {
            // Of shapes that differ only in their last row, the longer can bite to the shorter.
            for (at, &wins) in wins[..shapes.div_ceil(VECTOR_BITS)].iter().enumerate() {
                if let Some(loss) = first_zero(simd, wins).map(|it| at * VECTOR_BITS + it) {
                    return losses.extend((loss < shapes).then_some(piece.first + loss as u32));
                }
            }
        } else if shapes <= VECTOR_BITS {
            self.masks[piece.rows - 1]
                .solve(simd, wins[0], shapes, |loss| losses.push(piece.first + loss as u32));
        } else {
            self.split(simd, piece, wins, stack, losses);
        }
    }

    /// Solves a piece that is larger than a leaf.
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
                let (index, rows) = (self.index, piece.rows - 1);
                let masked = self.masks[rows].longest_masked;
                let room = vectors_for(index.shapes(rows, piece.longest));
                let (sheet, stack) = stack.split_at_mut(room);
                let (handed_down, stack) = stack.split_at_mut(room);
                sheet[0] = self.solve_short_rows(simd, piece, wins, losses);
                for longest in masked + 1..piece.longest + 1 {
                    widen(simd, index, sheet, rows, longest - 1);
                    let offset = index.shorter_than(piece.rows, longest) as usize;
                    let vectors = (index.shapes(rows, longest) as usize).div_ceil(VECTOR_BITS);
                    for (at, bits) in handed_down[..vectors].iter_mut().enumerate() {
                        let inherited = simd.bits_at(words(wins), offset + at * VECTOR_BITS);
                        *bits = simd.or(inherited, sheet[at]);
                    }
                    let (before, first) = (losses.len(), piece.first + offset as u32);
                    self.solve(simd, Piece { rows, longest, first }, handed_down, stack, losses);
                    if longest < piece.longest {
                        set_bits(sheet, &losses[before..], first);
                    }
                }
            },
        );
    }

    /// Solves the start of a piece, as far as its next row's sheet fits in a register, and returns
    /// that sheet. The shortest rows together make one leaf, and each longer one makes another.
    #[inline(always)]
    fn solve_short_rows(
        &self,
        simd: impl Simd,
        piece: Piece,
        wins: &[Vector],
        losses: &mut Vec<u32>,
    ) -> Vector {
        let (index, masks) = (self.index, &self.masks[piece.rows - 1]);
        let (mut sheet, mut leaves) = (Vector::ZEROS, masks);
        let (mut start, mut inherited) = (0, wins[0]);
        for longest in masks.longest..masks.longest_masked.min(piece.longest) + 1 {
            let end = index.shapes(piece.rows, longest) as usize;
            leaves.solve(
                simd,
                simd.or(inherited, sheet),
                end - start,
                #[inline(always)]
                |loss| {
                    losses.push(piece.first + (start + loss) as u32);
                    sheet = simd.or(sheet, masks.sheets[start + loss]);
                },
            );
            (start, inherited) = (end, simd.bits_at(words(wins), end));
            leaves = &self.masks[piece.rows - 2];
        }
        sheet
    }
}

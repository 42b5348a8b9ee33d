//! Moves, taken for every set of an [array indexed by sets](crate::bits::Pattern) at once.
//!
//! A move leads from each set that has its cells to that set without them. Seen from the children,
//! it adds those cells: a shift within words, a swap of words, and a step to another vector.

use crate::bits::{Cell, Simd, VECTOR_BITS, Vector};
use crate::game::sets::members;

/// So many vectors of parents stay in registers while every move is taken for them.
const BLOCK_VECTORS: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Adding {
    /// The sets of a vector that have all of the inner cells, which select the bit within it.
    holding: Vector,
    inner: u64,
    /// The other cells, as bits of a vector's number.
    outer: usize,
}

impl Adding {
    pub(super) fn new(cells: u64) -> Self {
        let (inner, mut holding) = (cells % VECTOR_BITS as u64, Vector::ONES);
        for with_cell in members(inner).map(|cell| Cell::new(cell).holding()) {
            holding.0.iter_mut().zip(with_cell.0).for_each(|(all, one)| *all &= one);
        }
        Self { holding, inner, outer: cells as usize / VECTOR_BITS }
    }

    /// Gives each set with the inner cells the bit of the set without them, and the others zero.
    #[inline(always)]
    pub(super) fn within(&self, simd: impl Simd, bits: Vector) -> Vector {
        let moved = simd.shift_up(simd.swap_words(bits, self.inner / 64), self.inner % 64);
        simd.and(moved, self.holding)
    }

    /// ORs into a block of parents what the move brings from the block of their `children`.
    #[inline(always)]
    fn or_block<const N: usize>(
        &self,
        simd: impl Simd,
        parents: &mut [Vector; N],
        children: &[Vector; N],
    ) {
        // Most moves need no swap of words, which is slow, and many need no shift either.
        if self.outer.is_multiple_of(N) && self.inner == 0 {
            for (bits, &child) in parents.iter_mut().zip(children) {
                *bits = simd.or(*bits, child);
            }
        } else if self.outer.is_multiple_of(N) && self.inner < 64 {
            for (bits, &child) in parents.iter_mut().zip(children) {
                *bits = simd.or(*bits, simd.and(simd.shift_up(child, self.inner), self.holding));
            }
        } else {
            let cells = self.outer % N;
            for (at, bits) in parents.iter_mut().enumerate() {
                if at & cells == cells {
                    *bits = simd.or(*bits, self.within(simd, children[at ^ cells]));
                }
            }
        }
    }
}

/// For each of the `moves`, ORs the bit in `children` of each set with none of its cells into the
/// bit in `parents` of that set with them all. If the parents `are_stale`, they are cleared first.
#[inline(always)]
pub(super) fn or_moves(
    simd: impl Simd,
    moves: &[Adding],
    (parents, are_stale): (&mut [Vector], bool),
    children: &[Vector],
) {
    if parents.len() < BLOCK_VECTORS {
        or_by_blocks::<1>(simd, moves, (parents, are_stale), children);
    } else {
        or_by_blocks::<BLOCK_VECTORS>(simd, moves, (parents, are_stale), children);
    }
}

#[inline(always)]
fn or_by_blocks<const N: usize>(
    simd: impl Simd,
    moves: &[Adding],
    (parents, are_stale): (&mut [Vector], bool),
    children: &[Vector],
) {
    let (parents, children) = (parents.as_chunks_mut::<N>().0, children.as_chunks::<N>().0);
    // A block that lacks a cell which all the moves use gains nothing, and is passed over.
    let needed = if are_stale { 0 } else { moves.iter().fold(!0, |all, it| all & it.outer) / N };
    let mut number = needed;
    while let Some(block) = parents.get_mut(number) {
        let mut gathered = if are_stale { [Vector::ZEROS; N] } else { *block };
        for adding in moves {
            let cells = adding.outer / N;
            if number & cells == cells {
                adding.or_block(simd, &mut gathered, &children[number ^ cells]);
            }
        }
        *block = gathered;
        number = (number + 1) | needed;
    }
}

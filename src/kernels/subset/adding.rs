//! A move, taken for every set of an [array indexed by sets](crate::bits::Pattern) at once.
//!
//! A move leads from each set that has its cells to that set without them. Seen from the children,
//! it adds those cells: a shift within words, a swap of words, and a step to another vector.

use crate::bits::{Cell, Simd, VECTOR_BITS, Vector};
use crate::game::grid::members;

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

    /// ORs the bit in `children` of each set with none of the cells into the bit in `parents` of
    /// that set with them all.
    #[inline(always)]
    pub(super) fn or_into(&self, simd: impl Simd, parents: &mut [Vector], children: &[Vector]) {
        if self.inner == 0 {
            self.or_moved(
                simd,
                parents,
                children,
                #[inline(always)]
                |bits| bits,
            );
        } else if self.inner < 64 {
            self.or_moved(
                simd,
                parents,
                children,
                #[inline(always)]
                |bits| simd.and(simd.shift_up(bits, self.inner), self.holding),
            );
        } else {
            self.or_moved(
                simd,
                parents,
                children,
                #[inline(always)]
                |bits| self.within(simd, bits),
            );
        }
    }

    #[inline(always)]
    fn or_moved(
        &self,
        simd: impl Simd,
        parents: &mut [Vector],
        children: &[Vector],
        moved: impl Fn(Vector) -> Vector,
    ) {
        // The vectors that lack the outer cells lie in stretches of this length.
        let length = 1 << (self.outer | parents.len()).trailing_zeros();
        let mut first = 0;
        while first < parents.len() {
            let stretch = &mut parents[first + self.outer..][..length];
            for (parents, &children) in stretch.iter_mut().zip(&children[first..][..length]) {
                *parents = simd.or(*parents, moved(children));
            }
            first = ((first | self.outer) + length) & !self.outer;
        }
    }
}

//! Bit arrays indexed by sets, with operations on all the sets at once.
//!
//! A set of a board's cells is a number, with bit `c` set if it holds cell `c`. Bit `s` of the array
//! says something of the set `s`, such as whether that position is lost.
//!
//! ```text
//! cell     ... 11 10 9 | 8 7 6 | 5 4 3 2 1 0
//! selects  the vector  | word  | the bit in the word
//! ```
//!
//! So adding one cell to every set at once is a step to another vector, a swap of words, or a shift.

use super::simd::{Simd, VECTOR_BITS, VECTOR_CELLS, Vector};

/// Every subset of `set`, in increasing order.
#[inline(always)]
pub(crate) fn subsets(set: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(0), move |&subset: &usize| {
        (subset != set).then(|| subset.wrapping_sub(set) & set)
    })
}

/// For each cell that selects the bit within a vector, a mask of the sets that hold it.
static HOLDING: [Vector; VECTOR_CELLS] = {
    let mut holding = [Vector::ZEROS; VECTOR_CELLS];
    let mut at = 0;
    while at < VECTOR_CELLS * VECTOR_BITS {
        let (cell, set) = (at / VECTOR_BITS, at % VECTOR_BITS);
        holding[cell].0[set / 64] |= (set as u64 >> cell & 1) << (set % 64);
        at += 1;
    }
    holding
};

/// For each size, a mask of the sets within a vector that have it. The last is empty, and serves
/// for every size out of range.
static SIZED: [Vector; VECTOR_CELLS + 2] = {
    let mut sized = [Vector::ZEROS; VECTOR_CELLS + 2];
    let mut set: usize = 0;
    while set < VECTOR_BITS {
        sized[set.count_ones() as usize].0[set / 64] |= 1 << (set % 64);
        set += 1;
    }
    sized
};

/// The sets in vector number `vector` that have `size` members.
#[inline(always)]
pub(crate) fn sets_of_size(size: u32, vector: usize) -> &'static Vector {
    &SIZED[(size.wrapping_sub(vector.count_ones()) as usize).min(VECTOR_CELLS + 1)]
}

/// One of the cells that select the bit within a vector.
#[derive(Clone, Copy)]
pub(crate) struct Cell {
    holding: Vector,
    /// For cells 6 to 8, the bit that the cell sets in the number of a word. Otherwise zero.
    word_flip: u64,
    /// For cells 0 to 5, how far the cell moves a bit within its word. Otherwise zero.
    shift: u64,
}

impl Cell {
    #[inline(always)]
    pub(crate) fn new(cell: usize) -> Self {
        Self { holding: HOLDING[cell], word_flip: 1 << cell >> 6, shift: 1 << cell & 63 }
    }

    /// The sets that hold this cell.
    #[inline(always)]
    pub(crate) fn holding(self) -> Vector {
        self.holding
    }

    /// Gives each set with this cell the bit of the set without it, and the others zero.
    #[inline(always)]
    pub(crate) fn add(self, simd: impl Simd, bits: Vector) -> Vector {
        simd.and(simd.shift_up(simd.swap_words(bits, self.word_flip), self.shift), self.holding)
    }

    /// Gives each set without this cell the bit of the set with it, and the others zero.
    #[inline(always)]
    pub(crate) fn remove(self, simd: impl Simd, bits: Vector) -> Vector {
        simd.and_not(
            simd.shift_down(simd.swap_words(bits, self.word_flip), self.shift),
            self.holding,
        )
    }
}

/// The sets that hold all of the cells `with` and none of the cells `without`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pattern {
    pub(crate) with: u64,
    pub(crate) without: u64,
}

impl Pattern {
    pub(crate) fn holding(with: u64) -> Self {
        Self { with, without: 0 }
    }

    pub(crate) fn lacking(without: u64) -> Self {
        Self { with: 0, without }
    }

    #[inline(always)]
    pub(crate) fn matches(self, set: u64) -> bool {
        set & (self.with | self.without) == self.with
    }

    /// Calls `visit` with the place of each vector that has matching sets, and those sets, in an
    /// array of `vectors` vectors (a power of two) that starts at the set `first`.
    #[inline(always)]
    fn visit(
        self,
        simd: impl Simd,
        first: u64,
        vectors: usize,
        mut visit: impl FnMut(usize, Vector),
    ) {
        let named = self.with | self.without;
        // These cells are the same in every set of the array, so they match in all or in none.
        let fixed = !((vectors * VECTOR_BITS) as u64 - 1);
        if (first ^ self.with) & named & fixed != 0 {
            return;
        }
        let mut matching = Vector::ONES;
        let mut inner = named % VECTOR_BITS as u64;
        while inner != 0 {
            let cell = inner.trailing_zeros() as usize;
            let unwanted = Vector([(self.without >> cell & 1).wrapping_neg(); 8]);
            matching = simd.and(matching, simd.xor(HOLDING[cell], unwanted));
            inner &= inner - 1;
        }
        let with = (self.with >> VECTOR_CELLS) as usize & (vectors - 1);
        for rest in subsets(!(named >> VECTOR_CELLS) as usize & (vectors - 1)) {
            visit(rest | with, matching);
        }
    }

    /// Sets the bits of the matching sets in `bits`, which starts at the set `first`.
    #[inline(always)]
    pub(crate) fn set(self, simd: impl Simd, bits: &mut [Vector], first: u64) {
        self.visit(
            simd,
            first,
            bits.len(),
            #[inline(always)]
            |at, matching| bits[at] = simd.or(bits[at], matching),
        );
    }

    /// ORs the bit of each matching set into that of the set with some `cells` flipped. `bits` starts
    /// at the set `first`, and the pattern must name those cells.
    #[inline(always)]
    pub(crate) fn copy_flipping(
        self,
        simd: impl Simd,
        bits: &mut [Vector],
        first: u64,
        cells: u64,
    ) {
        let (up, down) = ((cells & self.without) % 64, (cells & self.with) % 64);
        self.visit(
            simd,
            first,
            bits.len(),
            #[inline(always)]
            |at, matching| {
                let copied = simd.swap_words(simd.and(bits[at], matching), cells / 64 % 8);
                let target = &mut bits[at ^ (cells as usize / VECTOR_BITS)];
                *target = simd.or(*target, simd.shift_down(simd.shift_up(copied, up), down));
            },
        );
    }

    /// Clears the bits of the matching sets in `bits`, which starts at the set `first`.
    #[inline(always)]
    pub(crate) fn clear(self, simd: impl Simd, bits: &mut [Vector], first: u64) {
        self.visit(
            simd,
            first,
            bits.len(),
            #[inline(always)]
            |at, matching| bits[at] = simd.and_not(bits[at], matching),
        );
    }
}

#[cfg(test)]
mod tests {
    use bitvec::{order::Lsb0, view::BitView};

    use super::*;
    use crate::bits::{VectorWidth, vectorised, words};

    #[test]
    fn a_pattern_clears_exactly_its_sets() {
        let mut random = fastrand::Rng::with_seed(2);
        for width in VectorWidth::available().into_iter().cycle().take(90) {
            let (named, sides) = (random.u64(..1 << 14) & random.u64(..), random.u64(..));
            let pattern = Pattern { with: named & sides, without: named & !sides };
            let (first, mut bits) = (random.u64(..4) << 12, [Vector::ONES; 8]);
            vectorised!(width, |simd| pattern.clear(simd, &mut bits, first));
            for (set, bit) in (first..).zip(words(&bits).view_bits::<Lsb0>()) {
                assert_eq!(*bit, set & named != pattern.with, "{pattern:?} at {set}");
            }
        }
    }
}

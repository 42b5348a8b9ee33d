//! A leaf of outcomes: a run of shapes short enough to be finished in one vector.
//!
//! The first shape not known to be a win is a loss. A precomputed mask then marks every shape of
//! the leaf that can bite to it, and so on until none is left.

use super::index::ChompIndex;
use crate::bits::{Plain, Simd, VECTOR_BITS, Vector, set_bit, words};

/// Bounds [`Masks::sheets`], which is only quick while it stays in the second-level cache.
const MOST_SHEET_MASKS: u64 = 2048;

/// Zeros and then ones, to cut from it a mask of the bits beyond any length.
static STEP: [Vector; 3] = [Vector::ZEROS, Vector::ONES, Vector::ONES];

/// The masks for the shapes of some number of rows.
pub(super) struct Masks {
    /// The greatest length of row for which all shapes fit in a leaf.
    pub(super) longest: usize,
    /// For each of those shapes: itself, and the shapes that can bite to it.
    parents: Vec<Vector>,
    /// The greatest length of the first row for which its sheet comes from masks.
    pub(super) longest_masked: usize,
    /// For each shape up to that length: what a loss there adds to the first row's sheet.
    pub(super) sheets: Vec<Vector>,
    /// Those shapes, cut into leaves: one for the first rows up to `longest`, and one for each
    /// longer row. An empty leaf follows them.
    pub(super) leaves: Vec<Leaf>,
}

/// Where a leaf lies among the shapes of its piece.
pub(super) struct Leaf {
    pub(super) start: usize,
    /// The bits of a vector that lie past its end.
    pub(super) beyond: Vector,
}

impl Masks {
    pub(super) fn new(index: &ChompIndex, rows: usize) -> Self {
        let longest_within = |rows: usize, shapes: u64| {
            (1..=index.columns).take_while(|&it| index.shapes(rows, it) <= shapes).count()
        };
        let set = |mask: &mut _, place: u64| set_bit(std::slice::from_mut(mask), place as usize);
        let longest = longest_within(rows, VECTOR_BITS as u64);
        let mut parents = vec![Vector::ZEROS; index.shapes(rows, longest) as usize];
        for rank in 0..index.shapes(rows, longest) {
            set(&mut parents[rank as usize], rank);
            index.each_bite(rows, &index.unrank(rows, rank), rank, |child| {
                set(&mut parents[child as usize], rank)
            });
        }
        let longest_masked = longest_within(rows - 1, VECTOR_BITS as u64)
            .min(longest_within(rows, MOST_SHEET_MASKS));
        let mut sheets = vec![Vector::ZEROS; index.shapes(rows, longest_masked) as usize];
        for rank in 0..index.shapes(rows - 1, longest_masked) {
            let later_rows = index.unrank(rows - 1, rank);
            for kept in 0..=longest_masked as u32 {
                let bitten =
                    [kept].into_iter().chain(later_rows.iter().map(|&length| length.min(kept)));
                set(&mut sheets[index.rank(rows, bitten) as usize], rank);
            }
        }
        let ends = (longest..=longest_masked).map(|length| index.shapes(rows, length) as usize);
        let mut start = 0;
        let leaf = |end: usize| Leaf {
            beyond: beyond(Plain, end - start),
            start: std::mem::replace(&mut start, end),
        };
        let leaves = ends.chain([sheets.len()]).map(leaf).collect();
        Self { longest, parents, longest_masked, sheets, leaves }
    }

    /// Calls `found` with each loss of a leaf, in order. `settled` holds its wins by bites in
    /// earlier rows, and all the bits beyond it.
    #[inline(always)]
    pub(super) fn solve(&self, simd: impl Simd, mut settled: Vector, mut found: impl FnMut(usize)) {
        while let Some(loss) = first_zero(simd, settled) {
            settled = simd.or(settled, self.parents[loss]);
            found(loss);
        }
    }
}

/// The bits of a vector from place `shapes` on.
#[inline(always)]
pub(super) fn beyond(simd: impl Simd, shapes: usize) -> Vector {
    simd.bits_at(words(&STEP), VECTOR_BITS - shapes)
}

#[inline(always)]
pub(super) fn first_zero(simd: impl Simd, bits: Vector) -> Option<usize> {
    let word = simd.differing_words(bits, Vector::ONES).trailing_zeros() as usize;
    Some(64 * word + bits.0.get(word)?.trailing_ones() as usize)
}

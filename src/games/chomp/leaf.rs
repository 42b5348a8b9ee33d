//! A leaf: a run of shapes short enough to be finished in registers.
//!
//! The first shape not known to be a win is a loss. A precomputed mask then marks every shape of
//! the leaf that can bite to it, and so on until none is left.

use bitvec::order::Lsb0;
use bitvec::view::BitView;

use super::index::ChompIndex;
use crate::bits::{Simd, VECTOR_BITS, Vector, words, words_mut};

pub(super) const LEAF_VECTORS: usize = 2;
const LEAF_BITS: usize = LEAF_VECTORS * VECTOR_BITS;

pub(super) type Leaf = [Vector; LEAF_VECTORS];
const EMPTY: Leaf = [Vector::ZEROS; LEAF_VECTORS];

/// Zeros and then ones, to cut from it a mask of the bits beyond any length.
static STEP: [Vector; 2 * LEAF_VECTORS + 1] = {
    let mut step = [Vector::ONES; 2 * LEAF_VECTORS + 1];
    let mut zeroed = 0;
    while zeroed < LEAF_VECTORS {
        step[zeroed] = Vector::ZEROS;
        zeroed += 1;
    }
    step
};

/// The masks for the shapes of some number of rows.
pub(super) struct Masks {
    /// The greatest length of row for which all shapes fit in a leaf.
    pub(super) longest: usize,
    /// For each shape: itself, and the shapes that can bite to it.
    parents: Vec<Leaf>,
    /// For each shape: what a loss there adds to the sheet of the first row, at `longest`.
    sheets: Vec<Leaf>,
}

impl Masks {
    pub(super) fn new(index: &ChompIndex, rows: usize) -> Self {
        let longest = (0..=index.columns)
            .take_while(|&it| index.shapes(rows, it) <= LEAF_BITS as u64)
            .count()
            - 1;
        let set = |leaf: &mut Leaf, place: u64| {
            words_mut(leaf).view_bits_mut::<Lsb0>().set(place as usize, true)
        };
        let mut parents = vec![EMPTY; index.shapes(rows, longest) as usize];
        let mut sheets = parents.clone();
        for rank in 0..index.shapes(rows, longest) {
            set(&mut parents[rank as usize], rank);
            index.each_bite(rows, &index.unrank(rows, rank), rank, |child| {
                set(&mut parents[child as usize], rank)
            });
        }
        for rank in 0..index.shapes(rows - 1, longest) {
            let later_rows = index.unrank(rows - 1, rank);
            for kept in 0..=longest as u32 {
                let bitten =
                    [kept].into_iter().chain(later_rows.iter().map(|&length| length.min(kept)));
                set(&mut sheets[index.rank(rows, bitten) as usize], rank);
            }
        }
        Self { longest, parents, sheets }
    }

    /// Appends the losses among the first `shapes` shapes, counted from `first`, given the wins
    /// by bites in earlier rows, 512 at a time.
    #[inline(always)]
    pub(super) fn solve(
        &self,
        simd: impl Simd,
        wins: impl Fn(usize) -> Vector,
        shapes: usize,
        first: u32,
        losses: &mut Vec<u32>,
    ) {
        let mut settled = EMPTY;
        for (at, settled) in settled.iter_mut().enumerate() {
            let beyond = simd.bits_at(words(&STEP), LEAF_BITS - shapes + at * VECTOR_BITS);
            *settled = simd.or(wins(at * VECTOR_BITS), beyond);
        }
        loop {
            let mut open = 0;
            for (at, &vector) in settled.iter().enumerate() {
                open |= u64::from(simd.differing_words(vector, Vector::ONES)) << (8 * at);
            }
            if open == 0 {
                return;
            }
            let word = open.trailing_zeros() as usize % (LEAF_BITS / 64);
            let loss = 64 * word + words(&settled)[word].trailing_ones() as usize;
            losses.push(first + loss as u32);
            or_into(simd, &mut settled, &self.parents[loss]);
        }
    }

    /// The first row's sheet after a full leaf with these `losses`, counted from `first`.
    #[inline(always)]
    pub(super) fn sheet(&self, simd: impl Simd, losses: &[u32], first: u32) -> Leaf {
        let mut sheet = EMPTY;
        for &loss in losses {
            or_into(simd, &mut sheet, &self.sheets[(loss - first) as usize]);
        }
        sheet
    }
}

#[inline(always)]
fn or_into(simd: impl Simd, leaf: &mut Leaf, other: &Leaf) {
    for (vector, &other) in leaf.iter_mut().zip(other) {
        *vector = simd.or(*vector, other);
    }
}

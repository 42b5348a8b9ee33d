//! How the balanced sets of a slab's local cells lie in memory: a stack of bit matrices.
//!
//! A *tier* holds the sets with so many even and so many odd cells. Its rows are the sets of even
//! cells and its columns the sets of odd ones, each in increasing order. Rows are whole vectors.

use std::ops::Range;

use crate::bits::{Simd, VECTOR_BITS, Vector, words};
use crate::game::sets;

/// No board has more local cells of one colour.
pub(super) const MOST_OF_A_COLOUR: usize = 16;

/// The number of smaller sets with as many members.
#[inline]
pub(super) fn rank(set: u64) -> usize {
    sets::rank(set, u64::MAX) as usize
}

/// The set of `size` members with this [`rank`].
pub(super) fn unrank(size: usize, rank: usize) -> u64 {
    sets::unrank(rank as u64, size, (1 << MOST_OF_A_COLOUR) - 1)
}

/// [`rank`] and [`unrank`] as tables, for the kernel.
pub(super) struct Ranks {
    of_set: Vec<u16>,
    by_size: Vec<Vec<u16>>,
}

impl Ranks {
    pub(super) fn new(cells: usize) -> Self {
        let (mut of_set, mut by_size) = (Vec::new(), vec![Vec::new(); cells + 1]);
        for set in 0..1u32 << cells {
            let peers = &mut by_size[set.count_ones() as usize];
            of_set.push(peers.len() as u16);
            peers.push(set as u16);
        }
        Self { of_set, by_size }
    }

    #[inline(always)]
    pub(super) fn of(&self, set: u64) -> usize {
        self.of_set[set as usize].into()
    }

    /// The sets of `size` members, in order. Those of fewer cells come first.
    #[inline(always)]
    pub(super) fn sets(&self, size: usize) -> &[u16] {
        &self.by_size[size]
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Tier {
    pub(super) evens: usize,
    pub(super) odds: usize,
    pub(super) rows: usize,
    pub(super) columns: usize,
    pub(super) row_vectors: usize,
    /// Within the slab.
    pub(super) first_vector: usize,
}

impl Tier {
    #[inline(always)]
    pub(super) fn vectors(&self) -> Range<usize> {
        self.first_vector..self.first_vector + self.rows * self.row_vectors
    }

    #[inline(always)]
    pub(super) fn row(&self, row: usize) -> Range<usize> {
        let first = self.first_vector + row * self.row_vectors;
        first..first + self.row_vectors
    }

    /// Clears the bits beyond the last column of each row.
    #[inline(always)]
    pub(super) fn clear_padding(&self, simd: impl Simd, slab: &mut [Vector]) {
        static STEP: [Vector; 3] = [Vector::ONES, Vector::ZEROS, Vector::ZEROS];
        let columns = simd.bits_at(words(&STEP), self.row_vectors * VECTOR_BITS - self.columns);
        for row in 0..self.rows {
            let last = &mut slab[self.row(row).end - 1];
            *last = simd.and(*last, columns);
        }
    }
}

/// The tiers of a slab, smallest sets first.
#[derive(Debug)]
pub(super) struct Stack(pub(super) Vec<Tier>);

impl Stack {
    /// For the sets of these local cells in which the even outnumber the odd by `excess`.
    pub(super) fn new(even_cells: usize, odd_cells: usize, excess: isize) -> Self {
        let (mut tiers, mut first_vector) = (Vec::new(), 0);
        for odds in 0..=odd_cells {
            let columns = sets::count(odd_cells, odds) as usize;
            if let Some(evens) = odds.checked_add_signed(excess).filter(|&it| it <= even_cells) {
                let rows = sets::count(even_cells, evens) as usize;
                let row_vectors = columns.div_ceil(VECTOR_BITS);
                tiers.push(Tier { evens, odds, rows, columns, row_vectors, first_vector });
                first_vector += rows * row_vectors;
            }
        }
        Self(tiers)
    }

    pub(super) fn vectors(&self) -> usize {
        self.0.last().map_or(0, |last| last.vectors().end)
    }

    pub(super) fn positions(&self) -> u64 {
        self.0.iter().map(|tier| (tier.rows * tier.columns) as u64).sum()
    }

    #[inline]
    pub(super) fn with_odds(&self, odds: usize) -> Option<&Tier> {
        self.0.get(odds.checked_sub(self.0.first()?.odds)?)
    }
}

//! Chomp's slots: shapes in the lexicographic order of their row lengths.
//!
//! All shapes with the same first rows then form one run, and every bite lowers the slot. Slot 0 is
//! the empty bar, which is no position. A bar with more rows than columns is transposed first.

use std::ops::RangeInclusive;

use super::rules::{Chomp, Shape, transposed};
use crate::error::Result;
use crate::model::TableIndex;
use crate::table::{Layout, STRIPE_SLOTS};

pub(crate) struct ChompIndex {
    /// After transposing, so no more than `columns`.
    pub(super) rows: usize,
    pub(super) columns: usize,
    pub(super) transposes: bool,
    /// By rows and then by length: the shapes of at most so many rows that are all shorter.
    shorter: Vec<u64>,
}

impl ChompIndex {
    /// The number of shapes must fit in 64 bits.
    pub(super) fn new(game: &Chomp) -> Self {
        let (rows, columns) = (game.rows.min(game.columns), game.rows.max(game.columns));
        let stride = columns + 2;
        let mut shorter = vec![0; (rows + 1) * stride];
        shorter[1..stride].fill(1);
        for at in (stride..shorter.len()).filter(|at| at % stride > 0) {
            shorter[at] = shorter[at - 1] + shorter[at - stride];
        }
        Self { rows, columns, transposes: game.rows > game.columns, shorter }
    }

    /// The shapes of at most `rows` rows, each shorter than `length`. That is also the rank of the
    /// first shape whose first row has that length.
    #[inline(always)]
    pub(super) fn shorter_than(&self, rows: usize, length: usize) -> u64 {
        self.shorter[rows * (self.columns + 2) + length]
    }

    /// [`ChompIndex::shorter_than`] for each length.
    #[inline(always)]
    pub(super) fn terms(&self, rows: usize) -> &[u64] {
        &self.shorter[rows * (self.columns + 2)..][..self.columns + 2]
    }

    /// The shapes of at most `rows` rows of at most `length` squares, the empty one included.
    #[inline(always)]
    pub(super) fn shapes(&self, rows: usize, length: usize) -> u64 {
        self.shorter_than(rows, length + 1)
    }

    /// The rank of the first shape of `rows` rows that begins with `lengths`.
    #[inline(always)]
    pub(super) fn rank(&self, rows: usize, lengths: impl Iterator<Item = u32>) -> u64 {
        let (stride, mut rank) = (self.columns + 2, 0);
        let mut row_start = (rows + 1) * stride;
        for length in lengths {
            row_start -= stride;
            rank += self.shorter[row_start + length as usize];
        }
        rank
    }

    /// For the kernels: calls `visit` with the rank after each bite, that of the corner included.
    #[inline]
    pub(super) fn each_bite(
        &self,
        rows: usize,
        shape: &Shape,
        rank: u64,
        mut visit: impl FnMut(u64),
    ) {
        let mut longer = shape.as_slice();
        for kept in 0..shape.first().map_or(0, |&length| length) {
            while let [rest @ .., last] = longer
                && *last <= kept
            {
                longer = rest;
            }
            let mut bitten = rank;
            for (row, &length) in longer.iter().enumerate().rev() {
                bitten -= self.shorter_than(rows - row, length as usize)
                    - self.shorter_than(rows - row, kept as usize);
                visit(bitten);
            }
        }
    }

    /// The first row of the shape of at most `rows` rows with this rank, known to be `longest` at most.
    #[inline]
    pub(super) fn first_row(&self, rows: usize, rank: u64, longest: usize) -> usize {
        let starts = &self.shorter[rows * (self.columns + 2)..][..=longest];
        // Most rows are about as long as the one before.
        match starts.iter().rev().take(4).position(|&start| start <= rank) {
            Some(shorter_by) => longest - shorter_by,
            None => starts.partition_point(|&start| start <= rank) - 1,
        }
    }

    /// The shape of at most `rows` rows with this rank.
    pub(super) fn unrank(&self, rows: usize, mut rank: u64) -> Shape {
        let (mut shape, mut length) = (Shape::new(), self.columns);
        while rank > 0 {
            length = self.first_row(rows - shape.len(), rank, length);
            rank -= self.shorter_than(rows - shape.len(), length);
            shape.push(length as u32);
        }
        shape
    }

    /// Bounds on the areas of the shapes in these slots, which all start with the rows that the
    /// first and the last share.
    pub(super) fn areas_within(&self, slots: RangeInclusive<u64>) -> RangeInclusive<u64> {
        let [first, last] = [slots.start(), slots.end()].map(|&it| self.unrank(self.rows, it));
        let shared = first.iter().zip(&last).take_while(|(a, b)| a == b).count();
        let area: u64 = first[..shared].iter().copied().map(u64::from).sum();
        let [shortest, longest] =
            [first, last].map(|shape| shape.get(shared).copied().map_or(0, u64::from));
        area + shortest..=area + longest * (self.rows - shared) as u64
    }
}

impl Layout for ChompIndex {
    fn slots(&self) -> u64 {
        self.shapes(self.rows, self.columns)
    }

    fn block_slots(&self) -> usize {
        STRIPE_SLOTS
    }
}

impl TableIndex for ChompIndex {
    type Position = Shape;

    #[inline(always)]
    fn slot(&self, shape: &Shape) -> Result<Option<u64>> {
        let rank = |shape: &Shape| self.rank(self.rows, shape.iter().copied());
        Ok(Some(if self.transposes { rank(&transposed(shape)) } else { rank(shape) }))
    }

    fn position(&self, slot: u64) -> Result<Option<Shape>> {
        let shape = (slot > 0).then(|| self.unrank(self.rows, slot));
        Ok(shape.map(|shape| if self.transposes { transposed(&shape) } else { shape }))
    }
}

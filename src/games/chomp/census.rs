//! Counting a table's losses by the smallest rectangle that holds each.
//!
//! Spelling out billions of shapes would take longer than solving them. But a run of shapes that
//! share their first rows always ends in the same list of later rows, whose heights are tabulated.

use rayon::prelude::*;

use super::index::ChompIndex;
use crate::error::Result;
use crate::game::Rectangle;
use crate::table::{Layout, STRIPE_SLOTS, Table};

/// The longest run whose heights are tabulated.
const LONGEST_RUN: u64 = 1 << 16;

struct Census<'a> {
    index: &'a ChompIndex,
    /// By the number of rows and then by rank: the rows of a shape that are not empty.
    heights: Vec<Vec<u8>>,
}

/// Reads the whole of a table of outcomes, on all cores.
pub(super) fn count(index: &ChompIndex, outcomes: &Table) -> Result<Vec<Rectangle>> {
    let census = Census::new(index);
    let add = |(mut tally, mut losses): (Vec<u64>, Vec<u32>), stripe: u64| {
        outcomes.ones(stripe, &mut losses)?;
        census.add(stripe * STRIPE_SLOTS as u64, &losses, &mut tally);
        Ok((tally, losses))
    };
    let sum = |a: Vec<u64>, b: Vec<u64>| Ok(a.iter().zip(b).map(|(a, b)| a + b).collect());
    let tally: Result<_> = (0..index.slots().div_ceil(STRIPE_SLOTS as u64))
        .into_par_iter()
        .try_fold(|| (census.empty_tally(), Vec::new()), add)
        .map(|counted: Result<_>| Ok(counted?.0))
        .try_reduce(|| census.empty_tally(), sum);
    Ok(census.rectangles(tally?))
}

impl<'a> Census<'a> {
    fn new(index: &'a ChompIndex) -> Self {
        let heights = |rows: usize| {
            let ranks = 0..index.shapes(rows, index.columns).min(LONGEST_RUN);
            ranks.map(|rank| index.unrank(rows, rank).len() as u8).collect()
        };
        Self { index, heights: (0..index.rows).map(heights).collect() }
    }

    /// No losses yet, by the length of the first row and then by height.
    fn empty_tally(&self) -> Vec<u64> {
        vec![0; (self.index.columns + 1) * (self.index.rows + 1)]
    }

    /// Adds the losses at these increasing `places`, counted from slot `first`.
    fn add(&self, first: u64, mut places: &[u32], tally: &mut [u64]) {
        let index = self.index;
        while let Some(&place) = places.first() {
            let (mut rows, mut start, mut length) = (index.rows, 0, index.columns);
            let mut entry = 0;
            while rows == index.rows || index.shapes(rows, length) > LONGEST_RUN {
                length = index.first_row(rows, first + u64::from(place) - start, length);
                start += index.shorter_than(rows, length);
                entry += if rows == index.rows { length * (index.rows + 1) } else { 0 };
                (entry, rows) = (entry + usize::from(length > 0), rows - 1);
            }
            let end = start + index.shapes(rows, length);
            let run;
            (run, places) =
                places.split_at(places.partition_point(|&it| first + u64::from(it) < end));
            for &place in run {
                let rank = first + u64::from(place) - start;
                tally[entry + usize::from(self.heights[rows][rank as usize])] += 1;
            }
        }
    }

    /// Every rectangle of the bar, by rows and then by columns.
    fn rectangles(&self, mut tally: Vec<u64>) -> Vec<Rectangle> {
        let (index, stride) = (self.index, self.index.rows + 1);
        (0..tally.len()).filter(|at| at % stride > 0).for_each(|at| tally[at] += tally[at - 1]);
        (stride..tally.len()).for_each(|at| tally[at] += tally[at - stride]);
        let rectangle = |(height, length): (usize, usize)| {
            let (rows, columns) =
                if index.transposes { (length, height) } else { (height, length) };
            let (positions, losses) =
                (index.shapes(height, length) - 1, tally[length * stride + height]);
            Rectangle { rows, columns, positions, losses }
        };
        let sizes = (1..=index.rows).flat_map(|it| std::iter::repeat(it).zip(1..=index.columns));
        let mut rectangles: Vec<_> = sizes.map(rectangle).collect();
        rectangles.sort_unstable_by_key(|it| (it.rows, it.columns));
        rectangles
    }
}

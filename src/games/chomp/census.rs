//! Counting a table's losses by area, or by the smallest rectangle that holds each.
//!
//! Spelling out billions of shapes would take longer than solving them. But a run of shapes that
//! share their first rows always ends in the same list of later rows, whose measures are tabulated.

use std::iter::repeat_with;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::index::ChompIndex;
use crate::error::Result;
use crate::game::{Metric, Outcome, Rectangle};
use crate::model::{CountParts, Holder, Tally};
use crate::sys::{cores, in_parallel, try_in_parallel};
use crate::table::{Layout, STRIPE_SLOTS, Table};

/// The longest run whose measures are tabulated.
const LONGEST_RUN: u64 = 1 << 16;
const STRIPES_A_PART: u64 = 16;

/// Of a shape as the index has it, which may be transposed.
#[derive(Clone, Copy)]
struct Measures {
    /// The length of the first row.
    length: usize,
    /// The rows that are not empty.
    height: usize,
    area: usize,
}

/// The losses of one bar, in a table of that bar or a larger one.
pub(super) struct Areas<'a> {
    bar: &'a ChompIndex,
    index: &'a ChompIndex,
    codes: &'a Table,
    metric: Metric,
    /// By the number of rows and then by rank: a shape's height and area.
    tails: Vec<Vec<(u8, u16)>>,
}

impl<'a> Areas<'a> {
    pub(super) fn new(bar: &'a ChompIndex, table: &Holder<'a>) -> Self {
        let (Holder { codes, metric, .. }, index) = (*table, table.index.get::<ChompIndex>());
        // A shape's area is no more than its rank, and so fits in 16 bits.
        let measure = |shape: &[u32]| (shape.len() as u8, shape.iter().sum::<u32>() as u16);
        let tails = |rows: usize| {
            let ranks = 0..index.shapes(rows, index.columns).min(LONGEST_RUN);
            ranks.map(|rank| measure(&index.unrank(rows, rank))).collect()
        };
        let tails = in_parallel(index.rows, &tails);
        Self { bar, index, codes, metric, tails }
    }

    fn parts(&self) -> u64 {
        self.stripes().div_ceil(STRIPES_A_PART)
    }

    /// The shapes that are no longer than the bar come first in the table.
    fn stripes(&self) -> u64 {
        self.index.shapes(self.index.rows, self.bar.columns).div_ceil(STRIPE_SLOTS as u64)
    }

    /// Calls `visit` with each loss in one part of the table that fits the bar.
    fn each_loss(&self, part: u64, mut visit: impl FnMut(Measures)) -> Result<()> {
        let mut places = Vec::new();
        for stripe in part * STRIPES_A_PART..self.stripes().min((part + 1) * STRIPES_A_PART) {
            self.losses(stripe, &mut places)?;
            self.measure(stripe * STRIPE_SLOTS as u64, &places, |loss| {
                if loss.length <= self.bar.columns && loss.height <= self.bar.rows {
                    visit(loss);
                }
            });
        }
        Ok(())
    }

    /// Replaces `places` by those of the losses in a stripe.
    fn losses(&self, stripe: u64, places: &mut Vec<u32>) -> Result<()> {
        if self.metric == Metric::Outcome {
            return self.codes.ones(stripe, places);
        }
        let (first, codes) = (stripe * STRIPE_SLOTS as u64, self.codes.stripe(stripe)?);
        let is_loss = |&place: &u32| {
            (1..self.index.slots()).contains(&(first + u64::from(place)))
                && self.metric.decode(codes.get(place as usize)).outcome == Outcome::Loss
        };
        *places = (0..STRIPE_SLOTS as u32).filter(is_loss).collect();
        Ok(())
    }

    /// Measures the shapes at these increasing `places`, counted from slot `first`.
    fn measure(&self, first: u64, mut places: &[u32], mut visit: impl FnMut(Measures)) {
        let index = self.index;
        while let Some(&place) = places.first() {
            let (mut rows, mut start, mut length) = (index.rows, 0, index.columns);
            let mut shared = Measures { length: 0, height: 0, area: 0 };
            while rows == index.rows || index.shapes(rows, length) > LONGEST_RUN {
                length = index.first_row(rows, first + u64::from(place) - start, length);
                start += index.shorter_than(rows, length);
                shared.length = shared.length.max(length);
                shared.height += usize::from(length > 0);
                shared.area += length;
                rows -= 1;
            }
            let end = start + index.shapes(rows, length);
            let run;
            (run, places) =
                places.split_at(places.partition_point(|&it| first + u64::from(it) < end));
            for &place in run {
                let (height, area) = self.tails[rows][(first + u64::from(place) - start) as usize];
                let (height, area) = (usize::from(height), usize::from(area));
                visit(Measures {
                    height: shared.height + height,
                    area: shared.area + area,
                    ..shared
                });
            }
        }
    }

    /// The wins and losses by area. Only the losses are read; the wins are the rest.
    pub(super) fn by_area(&self, count_parts: CountParts) -> Result<Tally> {
        let (shapes, loss) = (shapes_by_area(self.bar), Outcome::Loss.into());
        let mut tally = count_parts(self.parts(), &|part, tally| {
            let mut losses = vec![0; shapes.len()];
            self.each_loss(part, |loss| losses[loss.area] += 1)?;
            (0..).zip(losses).for_each(|(area, losses)| tally.add(area, loss, losses, None));
            Ok(())
        })?;
        let mut wins = Tally::new(Metric::Outcome);
        for (area, shapes) in (0..).zip(shapes).skip(1) {
            let losses = tally.by_band.get(&area).map_or(0, |counts| counts.losses);
            wins.add(area, Outcome::Win.into(), shapes - losses, None);
        }
        tally.merge(wins).map(|()| tally)
    }

    /// Every rectangle of the bar, by rows and then by columns.
    pub(super) fn by_rectangle(&self) -> Result<Vec<Rectangle>> {
        let (bar, stride) = (self.bar, self.bar.rows + 1);
        let (mut losses, next) = (vec![0u64; (bar.columns + 1) * stride], AtomicU64::new(0));
        // The counts can be large, so there is one set for each core and not for each part.
        let count = |_| {
            let (mut own, parts) = (vec![0; losses.len()], self.parts());
            for part in repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&it| it < parts) {
                self.each_loss(part, |loss| own[loss.length * stride + loss.height] += 1)
                    .inspect_err(|_| next.store(parts, Relaxed))?;
            }
            Ok(own)
        };
        for own in try_in_parallel(cores(), &count)? {
            losses.iter_mut().zip(own).for_each(|(all, own)| *all += own);
        }

        (0..losses.len()).filter(|at| at % stride > 0).for_each(|at| losses[at] += losses[at - 1]);
        (stride..losses.len()).for_each(|at| losses[at] += losses[at - stride]);
        let rectangle = |(height, length): (usize, usize)| {
            let (rows, columns) = if bar.transposes { (length, height) } else { (height, length) };
            let (positions, losses) =
                (bar.shapes(height, length) - 1, losses[length * stride + height]);
            Rectangle { rows, columns, positions, losses }
        };
        let sizes = (1..=bar.rows).flat_map(|it| std::iter::repeat(it).zip(1..=bar.columns));
        let mut rectangles: Vec<_> = sizes.map(rectangle).collect();
        rectangles.sort_unstable_by_key(|it| (it.rows, it.columns));
        Ok(rectangles)
    }
}

/// How many shapes of each area fit the bar. These are the coefficients of the Gaussian binomial:
/// the product of (1 - q^(columns + row)) / (1 - q^row) over the rows.
fn shapes_by_area(bar: &ChompIndex) -> Vec<u64> {
    let mut shapes = vec![0u64; bar.rows * bar.columns + 1];
    shapes[0] = 1;
    for row in 1..=bar.rows {
        for area in (bar.columns + row..shapes.len()).rev() {
            shapes[area] = shapes[area].wrapping_sub(shapes[area - bar.columns - row]);
        }
        for area in row..shapes.len() {
            shapes[area] = shapes[area].wrapping_add(shapes[area - row]);
        }
    }
    shapes
}

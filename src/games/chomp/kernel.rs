//! Chomp's kernel for outcomes. It keeps only the losses, and finds a slab's from earlier ones.
//!
//! Take a piece whose own row has length `n`. A bite in that row or an earlier one keeps some
//! length `k`, and leads into another piece:
//!
//! - With `k > n` the later rows are untouched, so that piece's losses are this one's wins, place
//!   for place.
//! - With `k <= n` the later rows are clipped to `k`. Those losses go into a [sheet](super::sheet),
//!   shortest first, which is widened after each length and serves all the pieces of the slab.
//!
//! The bites in the later rows are left to the [`PieceSolver`].

use std::ops::Range;
use std::sync::Arc;

use super::index::ChompIndex;
use super::losses::{Cursor, Losses};
use super::piece::{Piece, PieceSolver};
use super::plan::{Plan, Slab};
use super::sheet::{vectors_for, widen};
use crate::bits::{Buffer, Simd, VECTOR_BITS, Vector, set_bits, vectorised};
use crate::error::Result;
use crate::slabs::{Estimate, Kernel, StoredSlab, Worker};
use crate::table::{Counts, Layout, STRIPE_SLOTS};

/// Wins are marked in windows of this many, which stay in the second-level cache for all the bites.
const WINDOW_BITS: usize = 1 << 20;

pub(super) struct ChompKernel<'a> {
    index: &'a ChompIndex,
    plan: Plan,
    pieces: PieceSolver<'a>,
}

#[derive(Default)]
pub(super) struct Scratch {
    stack: Buffer,
    losses: Vec<u32>,
    read_back: Vec<u32>,
}

/// Large pieces read fewer earlier ones, and small pieces give more threads work at once.
fn piece_slots(index: &ChompIndex) -> u64 {
    (index.slots() >> 9).min(44 * index.slots().isqrt()).clamp(1 << 12, 1 << 24)
}

pub(super) fn estimate(index: &ChompIndex) -> Estimate {
    let (slots, rows, columns) = (index.slots() as f64, index.rows as f64, index.columns as f64);
    // The mean gap between losses, fitted to the counts from 4x40 to 20x20.
    let spacing = ((0.27 + 0.1 * rows / columns) * rows * (rows + columns)).max(2.0);
    let (losses, piece) = (slots / spacing, piece_slots(index).min(index.slots()));
    let slabs = index.slots() / piece * 2;
    // A thread holds on to a slab for each bite that leaves the later rows alone, whatever the cap.
    let in_hand = (rows * columns * piece as f64 / spacing).min(losses) as u64;
    Estimate {
        positions: index.slots() - 1,
        table_bytes: (losses * (spacing.log2() + 1.6) / 8.0) as u64
            + index.slots() / STRIPE_SLOTS as u64 * 20,
        seconds: slots * 0.1e-9 + losses * (45e-9 + 0.7e-9 * columns),
        fixed_bytes: slabs * 200 + index.rows as u64 * 150_000,
        thread_bytes: piece / 8 * 5 + (piece as f64 / spacing * 16.0) as u64 + in_hand,
        cache_bytes: (2.0 * losses) as u64 - 2 * in_hand + index.slots() / (1 << 14) + slabs * 200,
        spreadable: true,
        is_lower_bound: false,
    }
}

impl<'a> ChompKernel<'a> {
    pub(super) fn new(index: &'a ChompIndex) -> Self {
        Self { index, plan: Plan::new(index, piece_slots(index)), pieces: PieceSolver::new(index) }
    }

    /// The losses of the pieces that a bite leads to, for these `lengths` of the slab's own row.
    /// The bite is in `row`, and keeps `kept` squares.
    fn losses_after(
        &self,
        slab: &Slab,
        (row, kept): (usize, usize),
        lengths: Range<usize>,
        buffer: &mut Vec<u32>,
        worker: &mut Worker<Self>,
    ) -> Result<Cursor> {
        let clipped = slab
            .shared
            .iter()
            .enumerate()
            .map(|(it, &length)| if it < row { length } else { length.min(kept as u32) });
        let shared = self.index.rank(self.index.rows, clipped);
        let slot =
            |length| shared + self.index.shorter_than(self.index.rows - slab.shared.len(), length);
        let wanted = slot(lengths.start)..slot(lengths.end);
        let holder = self.plan.slab_holding(wanted.start);
        Ok(match worker.input_if_worthwhile(holder, wanted.end - wanted.start)? {
            Some(losses) => {
                Cursor::new(losses, (wanted.start - self.plan.slots[holder].start) as usize)
            }
            None => Cursor::new(
                Arc::new(read_losses(&mut worker.read_back(holder)?, wanted, buffer)?),
                0,
            ),
        })
    }

    #[inline(always)]
    fn find_losses(
        &self,
        simd: impl Simd,
        slab: &Slab,
        scratch: &mut Scratch,
        worker: &mut Worker<Self>,
    ) -> Result<()> {
        let (index, own_row, Range { start: shortest, end }) =
            (self.index, slab.shared.len(), slab.lengths.clone());
        let (rows, Scratch { stack, losses, read_back }) = (index.rows - own_row - 1, scratch);
        let room = vectors_for(index.shapes(rows, end - 1));
        let needed = 2 * room + PieceSolver::stack_for(index, rows, end - 1);
        let (sheet, stack) = stack.room(needed).split_at_mut(room);
        let (wins, stack) = stack.split_at_mut(room);
        let rows_longer_than =
            |kept: usize| 0..slab.shared.partition_point(|&length| length as usize > kept);

        // Longest first, so that each can be dropped from the end when the own row catches up.
        let mut unclipped = Vec::new();
        for kept in (shortest..slab.shared.first().map_or(0, |&it| it as usize)).rev() {
            for row in rows_longer_than(kept) {
                let lengths = shortest..end.min(kept + 1);
                unclipped.push((
                    kept,
                    self.losses_after(slab, (row, kept), lengths, read_back, worker)?,
                ));
            }
        }
        losses.clear();
        sheet[0] = Vector::ZEROS;
        for length in 0..end {
            let shapes = index.shapes(rows, length) as usize;
            if length > 0 {
                widen(simd, index, sheet, rows, length - 1);
            }
            if length < shortest {
                for row in 0..=own_row {
                    self.losses_after(slab, (row, length), length..length + 1, read_back, worker)?
                        .mark(simd, sheet, 0..shapes);
                }
                continue;
            }
            while let Some((_, mut cursor)) = unclipped.pop_if(|(kept, _)| *kept == length) {
                cursor.mark(simd, sheet, 0..shapes);
            }
            if own_row + length == 0 {
                // The empty bar is no position.
                continue;
            }
            for first in (0..shapes).step_by(WINDOW_BITS) {
                let window = first..shapes.min(first + WINDOW_BITS);
                let vectors = first / VECTOR_BITS..window.end.div_ceil(VECTOR_BITS);
                wins[vectors.clone()].copy_from_slice(&sheet[vectors]);
                for (_, cursor) in &mut unclipped {
                    cursor.mark(simd, wins, window.clone());
                }
            }
            let first = (index.shorter_than(rows + 1, length)
                - index.shorter_than(rows + 1, shortest)) as u32;
            let before = losses.len();
            self.pieces.solve(simd, Piece { rows, longest: length, first }, wins, stack, losses);
            if length + 1 < end {
                set_bits(sheet, &losses[before..], first);
            }
        }
        Ok(())
    }
}

/// The losses among the `wanted` slots of a stored slab.
fn read_losses(
    stored: &mut StoredSlab,
    wanted: Range<u64>,
    offsets: &mut Vec<u32>,
) -> Result<Losses> {
    offsets.clear();
    stored.ones(&wanted, |first, places| {
        let before = |slot: u64| places.partition_point(|&place| first + u64::from(place) < slot);
        let shift = first.wrapping_sub(wanted.start) as u32;
        offsets.extend(
            places[before(wanted.start)..before(wanted.end)]
                .iter()
                .map(|place| place.wrapping_add(shift)),
        );
    })?;
    Ok(Losses::new(offsets, wanted.end - wanted.start))
}

impl Kernel for ChompKernel<'_> {
    type Slab = Losses;
    type Scratch = Scratch;

    fn slabs(&self) -> &[Range<u64>] {
        &self.plan.slots
    }

    /// The whole bar can bite to nearly any slab's first rows.
    fn last_reader(&self, _slab: usize) -> usize {
        self.plan.slots.len() - 1
    }

    fn solve(
        &self,
        number: usize,
        scratch: &mut Scratch,
        worker: &mut Worker<Self>,
    ) -> Result<(Losses, Counts)> {
        let (slab, Range { start, end }) =
            (self.plan.slab(self.index, number), self.plan.slots[number].clone());
        vectorised!(worker.width(), |simd| self.find_losses(simd, &slab, scratch, worker))?;
        worker.emit_ones(&scratch.losses)?;
        let counts = Counts::decided(end - start.max(1), scratch.losses.len() as u64);
        Ok((Losses::new(&scratch.losses, end - start), counts))
    }

    fn restore(&self, slab: usize, stored: &mut StoredSlab, _spare: Losses) -> Result<Losses> {
        read_losses(stored, self.plan.slots[slab].clone(), &mut Vec::new())
    }
}

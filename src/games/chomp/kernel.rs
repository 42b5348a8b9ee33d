//! Chomp's kernel. It finds a slab's values from those of earlier slabs, for every metric: a
//! [`Marking`] says what is kept of the values that a shape can bite to.
//!
//! Take a piece whose own row has length `n`. A bite in that row or an earlier one keeps some
//! length `k`, and leads into another piece:
//!
//! - With `k > n` the later rows are untouched, so that piece's values are marked in this one's
//!   cells, place for place.
//! - With `k <= n` the later rows are clipped to `k`. Those values go into a [sheet](super::sheet),
//!   shortest first, which is widened after each length and serves all the pieces of the slab.
//!
//! The bites in the later rows are left to the [`PieceSolver`].
//!
//! Misère play is normal play in which the poison alone has one more move, which ends the game.

use std::ops::Range;
use std::sync::Arc;

use super::index::ChompIndex;
use super::marking::{Marking, Piece};
use super::piece::PieceSolver;
use super::plan::{ChompPlan, Slab};
use super::sheet::widen;
use crate::bits::{Buffer, Simd, VECTOR_BITS, Vector, vectorised};
use crate::error::Result;
use crate::metric::Counts;
use crate::slabs::{Kernel, StoredSlab, Worker};

/// The row and the squares kept of the bite that would eat the poison, which is no move.
const POISON: (usize, usize) = (0, 0);

pub(super) struct ChompKernel<'a, M> {
    index: &'a ChompIndex,
    misere: bool,
    plan: ChompPlan,
    pieces: PieceSolver<'a, M>,
}

#[derive(Default)]
pub(super) struct Scratch {
    stack: Buffer,
    found: Vec<u32>,
    read_back: Vec<u32>,
}

impl<'a, M: Marking> ChompKernel<'a, M> {
    pub(super) fn new(index: &'a ChompIndex, misere: bool, plan: ChompPlan, marking: M) -> Self {
        Self { index, misere, plan, pieces: PieceSolver { index, marking } }
    }

    /// The values of the pieces that a bite leads to, for these `lengths` of the slab's own row.
    /// The bite is in `row`, and keeps `kept` squares.
    fn values_after(
        &self,
        slab: &Slab,
        (row, kept): (usize, usize),
        lengths: Range<usize>,
        buffer: &mut Vec<u32>,
        worker: &mut Worker<Self>,
    ) -> Result<M::Cursor> {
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
            Some(held) => M::cursor(held, (wanted.start - self.plan.slots[holder].start) as usize),
            None => {
                let read = self.pieces.marking.read(&mut worker.read_back(holder)?, wanted, buffer);
                M::cursor(Arc::new(read?), 0)
            }
        })
    }

    #[inline(always)]
    fn find_values(
        &self,
        simd: impl Simd,
        slab: &Slab,
        scratch: &mut Scratch,
        worker: &mut Worker<Self>,
    ) -> Result<()> {
        let (PieceSolver { index, marking }, own_row) = (&self.pieces, slab.shared.len());
        let Range { start: shortest, end } = slab.lengths;
        let (rows, Scratch { stack, found, read_back }) = (index.rows - own_row - 1, scratch);
        let room = self.pieces.room(rows, end - 1);
        let needed = 2 * room + self.pieces.stack_for(rows, end - 1);
        let (sheet, stack) = stack.room(needed).split_at_mut(room);
        let (cells, stack) = stack.split_at_mut(room);
        let vectors_before = |shape: usize| marking.bits(shape as u64).div_ceil(VECTOR_BITS);
        let bites = |rows: usize, kept: usize| {
            (0..rows).map(move |row| (row, kept)).filter(|&bite| bite != POISON)
        };

        // Longest first, so that each can be dropped from the end when the own row catches up.
        let mut unclipped = Vec::new();
        for kept in (shortest..slab.shared.first().map_or(0, |&it| it as usize)).rev() {
            for bite in bites(slab.shared.partition_point(|&it| it as usize > kept), kept) {
                let lengths = shortest..end.min(kept + 1);
                unclipped.push((kept, self.values_after(slab, bite, lengths, read_back, worker)?));
            }
        }
        found.clear();
        sheet[..vectors_before(1)].fill(Vector::ZEROS);
        for length in 0..end {
            let shapes = index.shapes(rows, length) as usize;
            if length > 0 {
                widen(simd, index, marking, sheet, rows, length - 1);
            }
            if length < shortest {
                for bite in bites(own_row + 1, length) {
                    let lengths = length..length + 1;
                    let mut cursor = self.values_after(slab, bite, lengths, read_back, worker)?;
                    marking.mark(simd, &mut cursor, sheet, 0..shapes);
                }
                continue;
            }
            while let Some((_, mut cursor)) = unclipped.pop_if(|(kept, _)| *kept == length) {
                marking.mark(simd, &mut cursor, sheet, 0..shapes);
            }
            if own_row + length == 0 {
                // The empty bar is no position.
                continue;
            }
            for first in (0..shapes).step_by(marking.window()) {
                let window = first..shapes.min(first + marking.window());
                let vectors = vectors_before(first)..vectors_before(window.end);
                cells[vectors.clone()].copy_from_slice(&sheet[vectors]);
                for (_, cursor) in &mut unclipped {
                    marking.mark(simd, cursor, cells, window.clone());
                }
            }
            if self.misere && (own_row, length) == (0, 1) {
                // The first shape of this piece is the poison alone.
                cells[0].0[0] |= 1;
            }
            let first = (index.shorter_than(rows + 1, length)
                - index.shorter_than(rows + 1, shortest)) as u32;
            let before = found.len();
            self.pieces.solve(simd, Piece { rows, longest: length, first }, cells, stack, found);
            if length + 1 < end {
                marking.mark_found(sheet, &found[before..], first);
            }
        }
        Ok(())
    }
}

impl<M: Marking> Kernel for ChompKernel<'_, M> {
    type Slab = M::Slab;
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
    ) -> Result<(M::Slab, Counts)> {
        let slab = self.plan.slab(self.index, number);
        vectorised!(worker.width(), |simd| self.find_values(simd, &slab, scratch, worker))?;
        Ok(self.pieces.marking.keep(self.plan.slots[number].clone(), &mut scratch.found))
    }

    fn store(
        &self,
        slab: usize,
        _solved: &M::Slab,
        scratch: &mut Scratch,
        worker: &mut Worker<Self>,
    ) -> Result<()> {
        self.pieces.marking.emit(self.plan.slots[slab].start, &mut scratch.found, worker)
    }

    fn restore(&self, slab: usize, stored: &mut StoredSlab, _spare: M::Slab) -> Result<M::Slab> {
        self.pieces.marking.read(stored, self.plan.slots[slab].clone(), &mut Vec::new())
    }
}

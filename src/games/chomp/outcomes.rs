//! The marking for outcomes. A cell is one bit, and only the losses are listed and kept, so the
//! wins cost no more than a copy.

use std::ops::Range;
use std::sync::Arc;

use super::index::ChompIndex;
use super::leaf::{Masks, beyond, first_zero};
use super::losses::{Cursor, Losses};
use super::marking::{Marking, Piece};
use crate::bits::{Simd, VECTOR_BITS, Vector, set_bits, words};
use crate::error::Result;
use crate::metric::Counts;
use crate::slabs::{Kernel, StoredSlab, Worker};

/// Fits in the first-level cache.
const WINDOW_BITS: usize = 1 << 18;

pub(super) struct Outcomes<'a> {
    index: &'a ChompIndex,
    /// By the number of rows, from 1.
    masks: Vec<Masks>,
}

impl<'a> Outcomes<'a> {
    pub(super) fn new(index: &'a ChompIndex) -> Self {
        Self { index, masks: (1..index.rows).map(|rows| Masks::new(index, rows)).collect() }
    }
}

/// What is `found` is the offset of each loss in its slab.
impl Marking for Outcomes<'_> {
    type Slab = Losses;
    type Cursor = Cursor;

    #[inline(always)]
    fn bits(&self, shapes: u64) -> usize {
        shapes as usize
    }

    fn window(&self) -> usize {
        WINDOW_BITS
    }

    fn cursor(slab: Arc<Losses>, offset: usize) -> Cursor {
        Cursor::new(slab, offset)
    }

    #[inline(always)]
    fn mark(&self, simd: impl Simd, cursor: &mut Cursor, wins: &mut [Vector], at: Range<usize>) {
        cursor.mark(simd, wins, at);
    }

    #[inline(always)]
    fn mark_found(&self, wins: &mut [Vector], losses: &[u32], first: u32) {
        set_bits(wins, losses, first);
    }

    #[inline(always)]
    fn solve_leaf(
        &self,
        simd: impl Simd,
        piece: Piece,
        wins: &mut [Vector],
        losses: &mut Vec<u32>,
    ) -> bool {
        let shapes = self.index.shapes(piece.rows, piece.longest) as usize;
        if piece.rows < 2 {
            // Of shapes that differ only in their last row, the longer can bite to the shorter.
            for (at, &wins) in wins[..shapes.div_ceil(VECTOR_BITS)].iter().enumerate() {
                if let Some(loss) = first_zero(simd, wins).map(|it| at * VECTOR_BITS + it) {
                    losses.extend((loss < shapes).then_some(piece.first + loss as u32));
                    break;
                }
            }
        } else if shapes <= VECTOR_BITS {
            let settled = simd.or(wins[0], beyond(simd, shapes));
            self.masks[piece.rows - 1]
                .solve(simd, settled, |loss| losses.push(piece.first + loss as u32));
        } else {
            return false;
        }
        true
    }

    /// Goes as far as the sheet fits in a register.
    #[inline(always)]
    fn solve_short_rows(
        &self,
        simd: impl Simd,
        piece: Piece,
        wins: &mut [Vector],
        sheet: &mut [Vector],
        losses: &mut Vec<u32>,
    ) -> usize {
        let masks = &self.masks[piece.rows - 1];
        let leaves = &masks.leaves[..masks.leaves.len().min(piece.longest + 2 - masks.longest)];
        let (mut short_sheet, mut leaf_masks) = (Vector::ZEROS, masks);
        let mut inherited = simd.or(wins[0], leaves[0].beyond);
        for ((longest, leaf), next) in (masks.longest..).zip(leaves).zip(&leaves[1..]) {
            let settled = simd.or(inherited, short_sheet);
            // Read early, since the processor seldom foresees where the leaf's loop ends.
            inherited = simd.or(simd.bits_at(words(wins), next.start), next.beyond);
            // Nothing reads the last length's sheet, so its masks are left out of the cache.
            let wanted = if longest < piece.longest { usize::MAX } else { 0 };
            leaf_masks.solve(
                simd,
                settled,
                #[inline(always)]
                |loss| {
                    losses.push(piece.first + (leaf.start + loss) as u32);
                    short_sheet = simd.or(short_sheet, masks.sheets[(leaf.start + loss) & wanted]);
                },
            );
            leaf_masks = &self.masks[piece.rows - 2];
        }
        sheet[0] = short_sheet;
        masks.longest_masked
    }

    fn keep(&self, Range { start, end }: Range<u64>, losses: &mut Vec<u32>) -> (Losses, Counts) {
        (Losses::new(losses, end - start), Counts::decided(end - start.max(1), losses.len() as u64))
    }

    fn emit<K: Kernel>(&self, _: u64, losses: &mut [u32], worker: &mut Worker<K>) -> Result<()> {
        worker.emit_ones(losses)
    }

    fn read(
        &self,
        stored: &mut StoredSlab,
        wanted: Range<u64>,
        offsets: &mut Vec<u32>,
    ) -> Result<Losses> {
        offsets.clear();
        stored.ones(&wanted, |first, places| {
            let before = |slot: u64| places.partition_point(|&it| first + u64::from(it) < slot);
            let shift = first.wrapping_sub(wanted.start) as u32;
            let places = &places[before(wanted.start)..before(wanted.end)];
            offsets.extend(places.iter().map(|place| place.wrapping_add(shift)));
        })?;
        Ok(Losses::new(offsets, wanted.end - wanted.start))
    }
}

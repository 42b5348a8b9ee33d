//! The marking for nimbers and distances. A cell is the set of the children's values, a bit each.
//!
//! A nimber is the first that its cell lacks. Distances are even in a loss and odd in a win, so one
//! is the least even distance in its cell or else the greatest, plus one. In misère play the kernel
//! adds a move at the end of the game, which makes every distance one more than the table's.

use std::ops::Range;
use std::sync::Arc;

use super::index::ChompIndex;
use super::marking::{Marking, Piece};
use super::rules::Chomp;
use super::values::{Values, mark};
use crate::bits::{Planes, Simd, VECTOR_BITS, Vector, vectorised, words_mut};
use crate::error::Result;
use crate::game::sets::members;
use crate::game::{Metric, Outcome, Value};
use crate::metric::Counts;
use crate::slabs::{Kernel, StoredSlab, Worker};
use crate::table::STRIPE_SLOTS;

/// Fits in the first-level cache.
const WINDOW_BITS: usize = 1 << 17;
/// A set of the shapes in a leaf is one word.
const LEAF_SHAPES: u64 = 64;
const EVEN: u64 = 0x5555_5555_5555_5555;

pub(super) struct Numbers<'a> {
    index: &'a ChompIndex,
    is_distance: bool,
    misere: bool,
    /// Of a cell.
    words: usize,
    /// By the number of rows, and then for each shape of a leaf: those that can bite to it.
    parents: Vec<[u64; LEAF_SHAPES as usize]>,
}

/// The words of a cell. No value exceeds the moves of the longest play.
pub(super) fn cell_words(game: &Chomp) -> usize {
    (game.rows * game.columns + usize::from(game.misere)).div_ceil(64)
}

impl<'a> Numbers<'a> {
    pub(super) fn new(game: &Chomp, index: &'a ChompIndex, metric: Metric) -> Self {
        let parents = |rows: usize| {
            let mut parents = [0; LEAF_SHAPES as usize];
            for rank in 0..index.shapes(rows, index.columns).min(LEAF_SHAPES) {
                let shape = index.unrank(rows, rank);
                index.each_bite(rows, &shape, rank, |child| parents[child as usize] |= 1 << rank);
            }
            parents
        };
        Self {
            index,
            is_distance: metric == Metric::Distance,
            misere: game.misere,
            words: cell_words(game),
            parents: (0..index.rows).map(parents).collect(),
        }
    }

    /// The value of a shape with all its children in its cell, which is given `word` by word.
    #[inline(always)]
    fn value(&self, word: impl Fn(usize) -> u64) -> usize {
        let (flip, wanted) = if self.is_distance { (0, EVEN) } else { (!0, !0) };
        for at in 0..self.words {
            let bits = (word(at) ^ flip) & wanted;
            if bits != 0 {
                return 64 * at + bits.trailing_zeros() as usize + usize::from(self.is_distance);
            }
        }
        let last = (0..self.words).rfind(|&at| word(at) != 0);
        last.map_or(0, |at| 64 * at + word(at).ilog2() as usize + 1)
    }

    /// Solves the first so many `shapes` of `rows` rows, which make a leaf.
    #[inline(always)]
    fn solve_by_parents(&self, rows: usize, shapes: u64, cells: &mut [u64], found: &mut Vec<u32>) {
        let (within, words) = (!0 >> (LEAF_SHAPES - shapes), self.words);
        for (shape, parents) in self.parents[rows][..shapes as usize].iter().enumerate() {
            let value = self.value(|at| cells[shape * words + at]);
            found.push(value as u32);
            for parent in members(parents & within) {
                cells[parent * words + value / 64] |= 1 << (value % 64);
            }
        }
    }

    /// Solves so many `shapes` that differ only in their last row. Each can bite to all before it.
    #[inline(always)]
    fn solve_last_row(&self, shapes: u64, cells: &mut [u64], found: &mut Vec<u32>) {
        // The first shape's cell goes on to collect the values so far.
        let (shorter, longer) = cells[..shapes as usize * self.words].split_at_mut(self.words);
        let mut value = self.value(|at| shorter[at]);
        found.push(value as u32);
        shorter.fill(0);
        for cell in longer.chunks_exact(self.words) {
            shorter[value / 64] |= 1 << (value % 64);
            value = self.value(|at| cell[at] | shorter[at]);
            found.push(value as u32);
        }
    }

    #[inline(always)]
    fn is_loss(&self, value: u32) -> bool {
        if self.is_distance { value.is_multiple_of(2) } else { value == 0 }
    }

    #[inline(always)]
    fn distance_code(&self, value: u32) -> u32 {
        let outcome = if value.is_multiple_of(2) { Outcome::Loss } else { Outcome::Win };
        let distance = Some((value - u32::from(self.misere)).into());
        Metric::Distance.encode(Value { distance, ..outcome.into() }) as u32
    }

    #[inline(always)]
    fn distance_of(&self, code: u32) -> u32 {
        Metric::Distance.decode(code.into()).distance.unwrap_or(0) as u32 + u32::from(self.misere)
    }
}

/// What is `found` is the value of every shape.
impl Marking for Numbers<'_> {
    type Slab = Values;
    type Cursor = (Arc<Values>, usize);

    #[inline(always)]
    fn bits(&self, shapes: u64) -> usize {
        shapes as usize * self.words * 64
    }

    fn window(&self) -> usize {
        WINDOW_BITS.div_ceil(self.bits(1)).next_multiple_of(VECTOR_BITS)
    }

    fn cursor(slab: Arc<Values>, offset: usize) -> Self::Cursor {
        (slab, offset)
    }

    #[inline(always)]
    fn mark(
        &self,
        _simd: impl Simd,
        (values, next): &mut Self::Cursor,
        cells: &mut [Vector],
        places: Range<usize>,
    ) {
        let cells = &mut words_mut(cells)[places.start * self.words..];
        values.mark(*next..*next + places.len(), cells, self.words);
        *next += places.len();
    }

    #[inline(always)]
    fn mark_found(&self, cells: &mut [Vector], found: &[u32], _first: u32) {
        mark(found, words_mut(cells), self.words);
    }

    #[inline(always)]
    fn solve_leaf(
        &self,
        _simd: impl Simd,
        piece: Piece,
        cells: &mut [Vector],
        found: &mut Vec<u32>,
    ) -> bool {
        let shapes = self.index.shapes(piece.rows, piece.longest);
        if piece.rows < 2 {
            self.solve_last_row(shapes, words_mut(cells), found);
        } else if shapes <= LEAF_SHAPES {
            self.solve_by_parents(piece.rows, shapes, words_mut(cells), found);
        } else {
            return false;
        }
        true
    }

    /// Solves just the shape whose rows are empty.
    #[inline(always)]
    fn solve_short_rows(
        &self,
        _simd: impl Simd,
        _piece: Piece,
        cells: &mut [Vector],
        sheet: &mut [Vector],
        found: &mut Vec<u32>,
    ) -> usize {
        let value = self.value(|at| crate::bits::words(cells)[at]);
        found.push(value as u32);
        sheet[..self.bits(1).div_ceil(VECTOR_BITS)].fill(Vector::ZEROS);
        words_mut(sheet)[value / 64] = 1 << (value % 64);
        0
    }

    fn keep(&self, slots: Range<u64>, found: &mut Vec<u32>) -> (Values, Counts) {
        let losses = found.iter().filter(|&&value| self.is_loss(value)).count();
        let counts = Counts::decided(found.len() as u64, losses as u64);
        if slots.start == 0 {
            // The empty bar is no position, and stores 0.
            found.insert(0, 0);
        }
        (Values::new(found), counts)
    }

    fn emit<K: Kernel>(&self, first: u64, found: &mut [u32], worker: &mut Worker<K>) -> Result<()> {
        if self.is_distance {
            let positions = &mut found[usize::from(first == 0)..];
            positions.iter_mut().for_each(|value| *value = self.distance_code(*value));
        }
        worker.emit(|Range { start, end }, stripe| {
            let codes = &found[(start - first) as usize..(end - first) as usize];
            stripe.insert_codes(start as usize % STRIPE_SLOTS, codes);
            Ok(())
        })
    }

    fn read(
        &self,
        stored: &mut StoredSlab,
        wanted: Range<u64>,
        codes: &mut Vec<u32>,
    ) -> Result<Values> {
        let width = stored.width();
        codes.clear();
        stored.stripes(|slots, stripe| {
            let (start, end) = (slots.start.max(wanted.start), slots.end.min(wanted.end));
            let (first, count) = (start as usize % STRIPE_SLOTS, end.saturating_sub(start));
            vectorised!(width, |_simd| append(stripe, first..first + count as usize, codes));
            Ok(())
        })?;
        if self.is_distance {
            codes.iter_mut().for_each(|code| *code = self.distance_of(*code));
        }
        Ok(Values::new(codes))
    }
}

/// Appends the codes at these `places` of a `stripe`.
#[inline(always)]
fn append(stripe: &Planes, places: Range<usize>, codes: &mut Vec<u32>) {
    for first in (places.start / 32 * 32..places.end).step_by(32) {
        let mut group = [0; 32];
        for plane in 0..stripe.width() {
            let bits: u32 = bytemuck::cast_slice(stripe.plane(plane))[first / 32];
            for (at, code) in group.iter_mut().enumerate() {
                *code |= (bits >> at & 1) << plane;
            }
        }
        codes.extend(&group[places.start.saturating_sub(first)..(places.end - first).min(32)]);
    }
}

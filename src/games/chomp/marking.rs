//! What Chomp's kernel leaves to the metric.
//!
//! The kernel keeps a *cell* for each shape in hand: the set of values that its bites are known to
//! lead to. Cells lie end to end in a bit array, so the kernel can copy and OR them without knowing
//! what they hold. A [`Marking`] knows. For outcomes a cell is one bit, set if a bite leads to a
//! loss. For nimbers and distances it has a bit for each number. Either way, its first bit stands
//! for a game that is over and lost.

use std::ops::Range;
use std::sync::Arc;

use crate::bits::{Simd, Vector};
use crate::error::Result;
use crate::metric::Counts;
use crate::slabs::{Cacheable, Kernel, StoredSlab, Worker};

/// The shapes of so many rows of at most some length, which lie in a slab from `first` on.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub(super) rows: usize,
    pub(super) longest: usize,
    pub(super) first: u32,
}

/// Turns cells into values, and marks values in cells. The values go into a list, `found`, in a
/// form of its own.
pub(super) trait Marking: Sync {
    /// A solved slab.
    type Slab: Cacheable;
    /// Reads a slab in order, one stretch of slots after another.
    type Cursor;

    /// The bits of so many cells.
    fn bits(&self, shapes: u64) -> usize;

    /// How many cells to mark at a time, so that they stay in cache for all the bites. A multiple
    /// of the bits of a vector.
    fn window(&self) -> usize;

    fn cursor(slab: Arc<Self::Slab>, offset: usize) -> Self::Cursor;

    /// Lays the cursor's next slots over the `places` of `cells`, and marks their values.
    fn mark(
        &self,
        simd: impl Simd,
        cursor: &mut Self::Cursor,
        cells: &mut [Vector],
        places: Range<usize>,
    );

    /// Marks the values `found` in a piece, which starts at `first`.
    fn mark_found(&self, cells: &mut [Vector], found: &[u32], first: u32);

    /// Solves the piece if it needs no splitting, and returns whether it did. `cells` holds the
    /// bites in earlier rows, and may be overwritten.
    fn solve_leaf(
        &self,
        simd: impl Simd,
        piece: Piece,
        cells: &mut [Vector],
        found: &mut Vec<u32>,
    ) -> bool;

    /// Solves a piece that is no leaf as far as some length of its first row, which it returns.
    /// Fills in that row's `sheet`.
    fn solve_short_rows(
        &self,
        simd: impl Simd,
        piece: Piece,
        cells: &mut [Vector],
        sheet: &mut [Vector],
        found: &mut Vec<u32>,
    ) -> usize;

    /// The slab of these `slots`, from what was `found` in it.
    fn keep(&self, slots: Range<u64>, found: &mut Vec<u32>) -> (Self::Slab, Counts);

    /// Stores the slab that has just been kept, which starts at slot `first`.
    fn emit<K: Kernel>(&self, first: u64, found: &mut [u32], worker: &mut Worker<K>) -> Result<()>;

    /// The `wanted` slots of a stored slab, as a slab of their own.
    fn read(
        &self,
        stored: &mut StoredSlab,
        wanted: Range<u64>,
        buffer: &mut Vec<u32>,
    ) -> Result<Self::Slab>;
}

//! What the scheduler asks of a solver.

use std::ops::Range;

use super::bench::{ReadBack, Workbench};
use super::schedule::{self, Run};
use crate::bits::{Planes, Vector};
use crate::error::Result;
use crate::table::Counts;

/// A solver that works slab by slab.
pub(crate) trait Kernel: Sync + Sized {
    /// A solved slab, in the form that later slabs read.
    type Kept: Kept;
    /// One thread's buffers.
    type Scratch: Default;

    /// Whether the kernel holds all its results itself. After a restart it is then given every
    /// finished slab to [`Kernel::restore`] before any is solved, and it cannot be spread.
    const HOLDS_EVERYTHING: bool = false;

    /// The slots of each slab, with every slab after those it reads. Together they must cover the
    /// table once, and must not depend on the machine, or a run could not resume on another.
    fn slabs(&self) -> &[Range<u64>];

    /// The last slab that reads this one, after which it is dropped from memory.
    fn last_reader(&self, slab: usize) -> usize {
        slab
    }

    /// Solves a slab, and passes its values to [`Workbench::emit`].
    fn solve(
        &self,
        slab: usize,
        scratch: &mut Self::Scratch,
        bench: &mut Workbench<Self>,
    ) -> Result<(Self::Kept, Counts)>;

    /// Rebuilds a solved slab from its stored values alone, in the memory of `spare`.
    fn restore(&self, slab: usize, stored: &mut ReadBack, spare: Self::Kept) -> Result<Self::Kept>;
}

/// Something whose memory the scheduler accounts for. The default holds none.
pub(crate) trait Kept: Default + Send + Sync {
    fn bytes(&self) -> u64;
}

impl Kept for () {
    fn bytes(&self) -> u64 {
        0
    }
}

impl Kept for Planes {
    fn bytes(&self) -> u64 {
        (self.capacity() * size_of::<Vector>()) as u64
    }
}

/// Any kernel, behind a pointer.
pub(crate) trait Solver: Sync {
    fn run(&self, run: &Run) -> Result<()>;
}

impl<K: Kernel> Solver for K {
    fn run(&self, run: &Run) -> Result<()> {
        schedule::run(self, run)
    }
}

/// What generating a table will take. It must be quick to work out, however large the table.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Estimate {
    pub(crate) positions: u64,
    pub(crate) table_bytes: u64,
    /// Roughly, on one core.
    pub(crate) seconds: f64,
    /// Memory that the solver cannot do without.
    pub(crate) fixed_bytes: u64,
    /// Memory that each thread cannot do without.
    pub(crate) thread_bytes: u64,
    /// The peak of the solved slabs still to be read. Under a cap they are read back instead.
    pub(crate) kept_bytes: u64,
    /// Whether several machines can share the work.
    pub(crate) spreadable: bool,
    /// Whether the game is larger than these figures, by an amount that only solving will tell.
    pub(crate) is_lower_bound: bool,
}

/// The most memory that solved slabs hold at once, given each one's bytes and last reader.
pub(crate) fn peak_kept_bytes(slabs: impl ExactSizeIterator<Item = (u64, usize)>) -> u64 {
    let mut freed_after = vec![0; slabs.len()];
    let (mut held, mut peak) = (0, 0);
    for (slab, (bytes, last_reader)) in slabs.enumerate() {
        held += bytes;
        peak = peak.max(held);
        freed_after[last_reader] += bytes;
        held -= freed_after[slab];
    }
    peak
}

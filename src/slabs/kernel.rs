//! What the scheduler and a solver ask of each other. A solver implements [`Kernel`], and is handed
//! a [`Worker`], through which it reads earlier slabs and stores its results.

use std::ops::{Deref, DerefMut, Range};
use std::sync::Arc;

use super::cache::{AnySlab, Cacheable, typed};
use super::record::Entry;
use super::shared::Shared;
use super::stored::StoredSlab;
use super::worker::{AnyKernel, AnyWorker, Next};
use crate::error::Result;
use crate::metric::Counts;

/// A solver that works slab by slab.
pub(crate) trait Kernel: Sync + Sized {
    /// A solved slab, in the form that later slabs read. One of `Planes` can go to another process
    /// as it is. Any other is rebuilt there from the journal.
    type Slab: Cacheable;
    /// One thread's buffers.
    type Scratch: Default;

    /// Whether the kernel holds all its results itself, and not in the scheduler's cache. After a
    /// restart, every finished slab then goes to [`Kernel::restore`] before any more are solved.
    /// Such a kernel cannot be spread over several processes.
    const HOLDS_EVERYTHING: bool = false;

    /// The slots of each slab, with every slab after those it reads. Together they must cover the
    /// table once, and must not depend on the machine, or a run could not resume on another.
    fn slabs(&self) -> &[Range<u64>];

    /// The last slab that reads this one. Once that is solved, this one is dropped from memory.
    fn last_reader(&self, slab: usize) -> usize {
        slab
    }

    /// Whether the slab shares work with the one before it, so that one process should solve both.
    fn is_tied_to_previous(&self, _slab: usize) -> bool {
        false
    }

    /// The slots solved so far, for a kernel that works far ahead of the slabs that it hands over.
    fn slots_solved_ahead(&self) -> u64 {
        0
    }

    /// Solves a slab, and returns it in the form that later slabs read, with the counts of its
    /// wins, losses and draws. Its values go to [`AnyWorker::emit`], here or in [`Kernel::store`].
    fn solve(
        &self,
        slab: usize,
        scratch: &mut Self::Scratch,
        worker: &mut Worker<Self>,
    ) -> Result<(Self::Slab, Counts)>;

    /// Follows [`Kernel::solve`] on the same thread, while others may already read the slab. So
    /// values that are emitted here are coded without holding anyone up.
    fn store(
        &self,
        _slab: usize,
        _solved: &Self::Slab,
        _scratch: &mut Self::Scratch,
        _worker: &mut Worker<Self>,
    ) -> Result<()> {
        Ok(())
    }

    /// Rebuilds a solved slab from its stored values and notes alone, in the memory of `spare`.
    fn restore(
        &self,
        slab: usize,
        stored: &mut StoredSlab,
        spare: Self::Slab,
    ) -> Result<Self::Slab>;
}

impl<K: Kernel> AnyKernel for K {
    fn holds_everything(&self) -> bool {
        K::HOLDS_EVERYTHING
    }

    fn last_reader(&self, slab: usize) -> usize {
        Kernel::last_reader(self, slab)
    }

    fn is_tied_to_previous(&self, slab: usize) -> bool {
        Kernel::is_tied_to_previous(self, slab)
    }

    fn slots_solved_ahead(&self) -> u64 {
        Kernel::slots_solved_ahead(self)
    }

    fn work(&self, shared: &Shared, next: Next, announce: &dyn Fn(Entry)) -> Result<()> {
        let (mut worker, mut scratch) = (Worker::new(self, shared), K::Scratch::default());
        while let Some(slab) = next()? {
            worker.begin(slab);
            let (solved, counts) = self.solve(slab, &mut scratch, &mut worker)?;
            let solved = Arc::new(solved);
            worker.share(solved.clone(), solved.bytes());
            self.store(slab, &solved, &mut scratch, &mut worker)?;
            // Only a slab that nobody holds can become a spare.
            drop(solved);
            worker.finish(counts, announce)?;
        }
        Ok(())
    }

    fn restore(&self, slab: usize, stored: &mut StoredSlab) -> Result<(AnySlab, u64)> {
        let restored = Kernel::restore(self, slab, stored, stored.shared.cache.spare())?;
        let bytes = restored.bytes();
        Ok((Arc::new(restored), bytes))
    }
}

/// One thread's access to a run. Most of its methods are those of [`AnyWorker`].
pub(crate) struct Worker<'a, K: Kernel> {
    kernel: &'a K,
    any: AnyWorker<'a>,
}

impl<'a, K: Kernel> Worker<'a, K> {
    fn new(kernel: &'a K, shared: &'a Shared<'a>) -> Self {
        Self { kernel, any: AnyWorker::new(kernel, shared) }
    }

    /// A way to make more workers, through which other threads can read for this one.
    pub(crate) fn spawner(&self) -> impl Fn() -> Self + Sync + use<'a, K> {
        let (kernel, shared) = (self.kernel, self.shared);
        move || Self::new(kernel, shared)
    }

    /// A slab that has left the cache, whose memory can be used again, or else an empty one.
    pub(crate) fn spare(&self) -> K::Slab {
        self.shared.cache.spare()
    }

    /// An earlier slab, restored from the journal if it is not in memory.
    pub(crate) fn input(&mut self, slab: usize) -> Result<Arc<K::Slab>> {
        self.any_input(slab).map(typed)
    }

    /// Like [`Worker::input`], for a caller that needs only so many `wanted` slots. Gives `None` if
    /// it is cheaper to take just those from [`AnyWorker::read_back`].
    pub(crate) fn input_if_worthwhile(
        &mut self,
        slab: usize,
        wanted: u64,
    ) -> Result<Option<Arc<K::Slab>>> {
        Ok(self.any_input_if_worthwhile(slab, wanted)?.map(typed))
    }
}

impl<'a, K: Kernel> Deref for Worker<'a, K> {
    type Target = AnyWorker<'a>;

    fn deref(&self) -> &Self::Target {
        &self.any
    }
}

impl<K: Kernel> DerefMut for Worker<'_, K> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.any
    }
}

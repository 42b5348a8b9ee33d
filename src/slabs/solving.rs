//! The part of a run that is compiled for each kernel. The scheduler sees it as [`Solving`].

use std::sync::Arc;

use super::cache::{Cacheable, SlabCache};
use super::job::Job;
use super::journal::Journals;
use super::kernel::{Kernel, Shared, Worker};
use super::processes::Processes;
use super::record::Entry;
use super::status::Status;
use super::trace::Trace;
use crate::error::Result;

pub(super) trait Solving: Sync {
    /// Gives a kernel that holds everything the slabs that earlier runs `finished`.
    fn take_up(&self, finished: &[usize]) -> Result<()>;
    /// Solves the slabs that `next` gives on this thread, and passes word of each to `announce`.
    fn work(&self, next: &dyn Fn() -> Option<usize>, announce: &dyn Fn(Entry)) -> Result<()>;
    /// Tells the other processes of slabs that were `solved` here, and takes note of theirs.
    fn exchange(&self, processes: &dyn Processes, solved: &[Entry]);
    fn is_tied_to_previous(&self, slab: usize) -> bool;
    fn slots_solved_ahead(&self) -> u64;
}

pub(super) fn start_solving<'a>(
    kernel: &'a impl Kernel,
    job: &'a Job,
    journals: &'a Journals,
    status: &'a Status,
    trace: Option<&'a Trace>,
) -> Box<dyn Solving + 'a> {
    let cache = SlabCache::new(kernel.slabs().len(), job.budget);
    Box::new(Shared { kernel, job, journals, cache, status, trace })
}

impl<K: Kernel> Shared<'_, K> {
    fn note_solved(&self, entry: Entry) {
        self.status.mark_solved(entry);
        self.cache.release(self.status.first_unsolved());
    }
}

impl<K: Kernel> Solving for Shared<'_, K> {
    fn take_up(&self, finished: &[usize]) -> Result<()> {
        if !K::HOLDS_EVERYTHING {
            return Ok(());
        }
        let mut worker = Worker::new(self);
        finished.iter().try_for_each(|&slab| worker.input(slab).map(drop))
    }

    fn work(&self, next: &dyn Fn() -> Option<usize>, announce: &dyn Fn(Entry)) -> Result<()> {
        let (mut worker, mut scratch) = (Worker::new(self), K::Scratch::default());
        while let Some(slab) = next().filter(|_| self.status.check().is_ok()) {
            self.job.cancel.check()?;
            let entry = worker.solve(slab, &mut scratch)?;
            announce(entry);
            self.note_solved(entry);
        }
        Ok(())
    }

    fn exchange(&self, processes: &dyn Processes, solved: &[Entry]) {
        let held: Vec<_> = solved.iter().map(|entry| self.cache.peek(entry.slab())).collect();
        let planes: Vec<_> = held.iter().map(|slab| slab.as_ref()?.as_planes()).collect();
        processes.exchange(solved, &planes, &mut |entry, fill| {
            if let Some(fill) = fill {
                let mut slab = self.cache.spare();
                fill(slab.as_planes_mut().expect("every process has the same kernel"));
                let last_reader = self.kernel.last_reader(entry.slab());
                self.cache.insert(entry.slab(), last_reader, Arc::new(slab));
            }
            self.note_solved(entry);
        });
    }

    fn is_tied_to_previous(&self, slab: usize) -> bool {
        self.kernel.is_tied_to_previous(slab)
    }

    fn slots_solved_ahead(&self) -> u64 {
        self.kernel.slots_solved_ahead()
    }
}

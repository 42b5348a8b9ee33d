//! Which slabs are solved so far, and whether the run has failed. Threads wait here for the slabs
//! that they need.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::record::Entry;
use crate::error::{Error, ErrorKind, Result};

pub(super) struct Status<'a> {
    slabs: &'a [Range<u64>],
    /// Set once a slab can be read, which may be before it is stored, or the run has failed.
    readable: Box<[OnceLock<()>]>,
    /// Where each solved slab lies. After a failure the rest are set to `None`, to wake any waiter.
    entries: Box<[OnceLock<Option<Entry>>]>,
    /// No slab before this one is unsolved.
    solved_up_to: AtomicUsize,
    solved_slots: AtomicU64,
    journal_bytes: AtomicU64,
    waiting_threads: AtomicUsize,
    failure: OnceLock<Error>,
}

impl<'a> Status<'a> {
    pub(super) fn new(slabs: &'a [Range<u64>]) -> Self {
        Self {
            slabs,
            readable: slabs.iter().map(|_| OnceLock::new()).collect(),
            entries: slabs.iter().map(|_| OnceLock::new()).collect(),
            journal_bytes: 0.into(),
            solved_up_to: 0.into(),
            solved_slots: 0.into(),
            waiting_threads: 0.into(),
            failure: OnceLock::new(),
        }
    }

    /// Notes that a slab is solved, and wakes the threads that wait for it.
    pub(super) fn mark_solved(&self, entry: Entry) {
        let slots = &self.slabs[entry.slab()];
        if self.entries[entry.slab()].set(Some(entry)).is_ok() {
            self.solved_slots.fetch_add(slots.end - slots.start, Relaxed);
            self.journal_bytes.fetch_add(entry.length, Relaxed);
        }
        self.mark_readable(entry.slab());
    }

    /// Wakes the threads that can take a slab from memory, while it is still being stored.
    pub(super) fn mark_readable(&self, slab: usize) {
        _ = self.readable[slab].set(());
    }

    /// Runs one thread's part. If it fails or panics, stops the others, which may be waiting for it.
    pub(super) fn guard(&self, part: impl FnOnce() -> Result<()>) {
        match catch_unwind(AssertUnwindSafe(part)) {
            Ok(result) => result.unwrap_or_else(|error| self.fail(error)),
            Err(panic) => {
                self.fail(Error::new(ErrorKind::Io, "another thread panicked"));
                resume_unwind(panic);
            }
        }
    }

    /// Ends the run: every wait for an unsolved slab now gives the first error passed here.
    fn fail(&self, error: Error) {
        self.failure.get_or_init(|| error);
        self.entries.iter().for_each(|entry| _ = entry.set(None));
        (0..self.readable.len()).for_each(|slab| self.mark_readable(slab));
    }

    /// Fails if the run has.
    pub(super) fn check(&self) -> Result<()> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    /// Where a slab lies in the journals, once it is solved.
    pub(super) fn wait_for(&self, slab: usize) -> Result<Entry> {
        self.wait(&self.entries[slab]).ok_or_else(|| self.failure.wait().clone())
    }

    pub(super) fn wait_until_readable(&self, slab: usize) -> Result<()> {
        self.wait(&self.readable[slab]);
        self.check()
    }

    fn wait<'b, T>(&self, awaited: &'b OnceLock<T>) -> &'b T {
        awaited.get().unwrap_or_else(|| {
            self.waiting_threads.fetch_add(1, Relaxed);
            let value = awaited.wait();
            self.waiting_threads.fetch_sub(1, Relaxed);
            value
        })
    }

    pub(super) fn is_anyone_waiting(&self) -> bool {
        self.waiting_threads.load(Relaxed) > 0
    }

    /// Where a slab lies, if it is solved by now.
    pub(super) fn entry(&self, slab: usize) -> Option<Entry> {
        *self.entries[slab].get()?
    }

    /// All that has been written to the journals, deleted ones included.
    pub(super) fn journal_bytes(&self) -> u64 {
        self.journal_bytes.load(Relaxed)
    }

    pub(super) fn solved_slots(&self) -> u64 {
        self.solved_slots.load(Relaxed)
    }

    /// The first slab that is still to be solved, or the number of slabs if none is.
    pub(super) fn first_unsolved(&self) -> usize {
        let known = self.solved_up_to.load(Relaxed);
        let more = self.entries[known..].iter().take_while(|it| it.get().is_some()).count();
        self.solved_up_to.fetch_max(known + more, Relaxed);
        known + more
    }

    /// Whether every slab is solved, or the run has failed.
    pub(super) fn is_over(&self) -> bool {
        self.first_unsolved() == self.entries.len()
    }
}

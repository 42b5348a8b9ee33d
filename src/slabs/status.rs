//! Which slabs are solved so far, and whether the run has failed. Threads wait here for the slabs
//! that they need.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::journal::Entry;
use crate::error::{Error, Result};

pub(super) struct Status {
    /// Set once a slab can be read, which may be before it is stored, or the run has failed.
    readable: Box<[OnceLock<()>]>,
    /// Where each solved slab lies. After a failure the rest are set to `None`, to wake any waiter.
    entries: Box<[OnceLock<Option<Entry>>]>,
    /// No slab before this one is unsolved.
    solved_up_to: AtomicUsize,
    solved_slots: AtomicU64,
    waiting_threads: AtomicUsize,
    failure: OnceLock<Error>,
}

impl Status {
    pub(super) fn new(slabs: usize) -> Self {
        Self {
            readable: (0..slabs).map(|_| OnceLock::new()).collect(),
            entries: (0..slabs).map(|_| OnceLock::new()).collect(),
            solved_up_to: 0.into(),
            solved_slots: 0.into(),
            waiting_threads: 0.into(),
            failure: OnceLock::new(),
        }
    }

    /// Notes that a slab of so many `slots` is solved, and wakes the threads that wait for it.
    pub(super) fn mark_solved(&self, entry: Entry, slots: u64) {
        if self.entries[entry.slab].set(Some(entry)).is_ok() {
            self.solved_slots.fetch_add(slots, Relaxed);
        }
        self.mark_readable(entry.slab);
    }

    /// Wakes the threads that can take a slab from memory, while it is still being stored.
    pub(super) fn mark_readable(&self, slab: usize) {
        _ = self.readable[slab].set(());
    }

    /// Ends the run: every wait for an unsolved slab now gives the first error passed here.
    pub(super) fn fail(&self, error: Error) {
        self.failure.get_or_init(|| error);
        self.entries.iter().for_each(|entry| _ = entry.set(None));
        (0..self.readable.len()).for_each(|slab| self.mark_readable(slab));
    }

    pub(super) fn has_failed(&self) -> bool {
        self.failure.get().is_some()
    }

    /// Where a slab lies in the journals, once it is solved.
    pub(super) fn wait_for(&self, slab: usize) -> Result<Entry> {
        self.wait(&self.entries[slab]).ok_or_else(|| self.failure.wait().clone())
    }

    pub(super) fn wait_until_readable(&self, slab: usize) -> Result<()> {
        self.wait(&self.readable[slab]);
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    fn wait<'a, T>(&self, awaited: &'a OnceLock<T>) -> &'a T {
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

    pub(super) fn is_solved(&self, slab: usize) -> bool {
        matches!(self.entries[slab].get(), Some(Some(_)))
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

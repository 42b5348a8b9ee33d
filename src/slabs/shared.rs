//! What the threads of a run share.

use std::ops::Range;
use std::time::Instant;

use super::cache::SlabCache;
use super::earlier::Earlier;
use super::job::{Job, Run};
use super::journal::Journals;
use super::ledger::Ledger;
use super::record::{Entry, Records};
use super::status::Status;
use super::trace::Trace;
use crate::error::Result;
use crate::table::Draft;

pub(super) struct Shared<'a> {
    pub(super) job: &'a Job<'a>,
    pub(super) slabs: &'a [Range<u64>],
    pub(super) journals: Journals<'a>,
    pub(super) status: Status<'a>,
    pub(super) cache: SlabCache,
    pub(super) trace: Option<Trace>,
    pub(super) ledger: Option<Ledger>,
    /// So many parts were in the draft when the run began.
    pub(super) drafted_parts: usize,
    /// Until a run is first synced, a power cut may lose all of it, and so it need not wait for the
    /// disk. This is when such a run began, if it began with nothing.
    pub(super) began_afresh: Option<Instant>,
}

impl<'a> Shared<'a> {
    /// Takes up what earlier runs have left.
    pub(super) fn open(run: &'a Run, slabs: &'a [Range<u64>]) -> Result<Self> {
        let (Run { job, processes, .. }, status) = (run, Status::new(slabs));
        let records =
            Records::new(&Draft::describe(job.identity, job.layout, &job.sections), slabs);
        let Earlier { entries, next_journal, drafted_parts, ledger } = Earlier::find(run, records)?;
        let began_afresh = (job.folder.is_some() && entries.is_empty()).then(Instant::now);
        entries.into_iter().for_each(|entry| status.mark_solved(entry));
        let is_shared = processes.size_on_this_machine() < processes.size();
        let journals =
            Journals::new(job, records, next_journal + processes.rank() as u64, is_shared);
        let (cache, trace) = (SlabCache::new(slabs.len(), job.budget), Trace::from_environment());
        Ok(Self { job, slabs, journals, status, cache, trace, ledger, drafted_parts, began_afresh })
    }

    /// Wakes the slab's readers, and drops from memory the slabs that have no more.
    pub(super) fn note_solved(&self, entry: Entry) {
        self.status.mark_solved(entry);
        self.cache.release(self.status.first_unsolved());
    }
}

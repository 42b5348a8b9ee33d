//! The journals: files to which solved slabs are appended as they finish.
//!
//! A process has one for each [part](super::parts) of the table. Once a part's journals are deleted,
//! its slabs are read back from the draft of the table.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use super::job::Job;
use super::parts::{Parts, delete_journal, draft_path, journal_path};
use super::record::{Entry, Record, Records, stripes_of};
use crate::error::{Error, ErrorKind, Result};
use crate::metric::Counts;
use crate::table::{Draft, Medium, Stripes};

/// A power cut loses at most this much solving, and the slabs that were being solved.
pub(super) const SYNC_EVERY: Duration = Duration::from_secs(4);
/// How long another machine's writes may take to show. NFS trusts its caches for up to a minute.
const MOST_DELAY: Duration = Duration::from_secs(90);
const RETRY_EVERY: Duration = Duration::from_millis(50);

pub(super) struct Journals<'a> {
    job: &'a Job<'a>,
    pub(super) records: Records<'a>,
    pub(super) parts: Parts,
    own_number: u64,
    /// For each part.
    own: Box<[Mutex<Own>]>,
    syncing: Mutex<()>,
    /// Whether processes on other machines share the folder.
    pub(super) is_shared: bool,
}

/// A journal of this process, which is made when it is first needed.
#[derive(Default)]
struct Own {
    medium: Option<Arc<Medium>>,
    end: u64,
    synced_end: u64,
}

impl<'a> Journals<'a> {
    pub(super) fn new(
        job: &'a Job,
        records: Records<'a>,
        own_number: u64,
        is_shared: bool,
    ) -> Self {
        let parts = Parts::new(job.layout);
        let own = (0..parts.count()).map(|_| Mutex::default()).collect();
        Self { job, records, parts, own_number, own, syncing: Mutex::default(), is_shared }
    }

    pub(super) fn part_of(&self, slab: usize) -> usize {
        self.parts.of_slab(&self.records.slabs[slab])
    }

    fn folder(&self) -> &Path {
        self.job.folder.unwrap_or(Path::new("memory"))
    }

    fn path(&self, entry: &Entry) -> PathBuf {
        match entry.length {
            0 => draft_path(self.folder()),
            _ => journal_path(self.folder(), self.part_of(entry.slab()), entry.journal),
        }
    }

    pub(super) fn append(&self, record: &mut Record, counts: Counts) -> Result<Entry> {
        let (bytes, mut entry) = record.finish(counts);
        let own = &mut *self.own[self.part_of(entry.slab())].lock();
        (entry.journal, entry.offset) = (self.own_number, own.end);
        let medium = match (&own.medium, self.job.folder) {
            (Some(medium), _) => medium,
            (None, Some(_)) => own.medium.insert(Medium::open(&self.path(&entry))?.into()),
            (None, None) => own.medium.insert(Medium::memory().into()),
        };
        medium.write_at(entry.offset, bytes)?;
        own.end += entry.length;
        Ok(entry)
    }

    /// Waits until all that this process has appended would survive a power cut.
    pub(super) fn sync(&self) -> Result<()> {
        let _in_turn = self.syncing.lock();
        for own in &self.own {
            let unsynced = {
                let own = &mut *own.lock();
                let has_grown = std::mem::replace(&mut own.synced_end, own.end) < own.end;
                own.medium.clone().filter(|_| has_grown)
            };
            unsynced.map_or(Ok(()), |medium| medium.sync())?;
        }
        Ok(())
    }

    /// Deletes the journals of a part that have these `numbers`.
    pub(super) fn delete(&self, part: usize, numbers: impl IntoIterator<Item = u64>) {
        self.own[part].lock().medium = None;
        if let Some(folder) = self.job.folder {
            numbers.into_iter().for_each(|number| delete_journal(folder, part, number));
        }
    }

    /// Replaces `out` by the `wanted` stripes of a slab, or its notes. Those that it shares with other slabs may
    /// hold their values too.
    pub(super) fn read(&self, entry: &Entry, wanted: Range<u64>, out: &mut Stripes) -> Result<()> {
        let mut patience = if self.is_shared { MOST_DELAY } else { Duration::ZERO };
        let are_stripes = wanted.end <= stripes_of(&self.records.slabs[entry.slab()]).end;
        loop {
            let from_journal = self.read_journal(entry, wanted.clone(), out);
            if matches!(from_journal, Ok(true))
                || are_stripes && matches!(self.read_draft(wanted.clone(), out), Ok(true))
            {
                return Ok(());
            }
            if patience.is_zero() {
                return Err(from_journal.err().unwrap_or_else(|| self.damaged(entry)));
            }
            self.job.cancel.check()?;
            std::thread::sleep(RETRY_EVERY);
            patience = patience.saturating_sub(RETRY_EVERY);
        }
    }

    /// Another process's file is opened afresh, and only to read. That is when NFS looks for what
    /// has been added, which it does not do for a file that this machine has open to write.
    fn read_journal(&self, entry: &Entry, wanted: Range<u64>, out: &mut Stripes) -> Result<bool> {
        if entry.length == 0 {
            return Ok(false);
        }
        let own = self.own[self.part_of(entry.slab())].lock().medium.clone();
        match own.filter(|_| entry.journal == self.own_number) {
            Some(own) => self.records.read(&own, entry, wanted, out),
            None => {
                self.records.read(&Medium::open_to_read(&self.path(entry))?, entry, wanted, out)
            }
        }
    }

    pub(super) fn read_draft(&self, wanted: Range<u64>, out: &mut Stripes) -> Result<bool> {
        let Some(folder) = self.job.folder else { return Ok(false) };
        let medium = Medium::open_to_read(&draft_path(folder))?;
        Draft::new(&medium, self.job.identity, self.job.layout).read(wanted, out)
    }

    pub(super) fn damaged(&self, entry: &Entry) -> Error {
        damaged(&format!("slab {}", entry.slab()), &self.path(entry))
    }

    pub(super) fn damaged_draft(&self) -> Error {
        damaged("a block", &draft_path(self.folder()))
    }
}

fn damaged(what: &str, file: &Path) -> Error {
    let file = file.display();
    let message =
        format!("{what} in {file} is damaged; run the same command again to solve it anew");
    Error::new(ErrorKind::Damaged, message)
}

//! What earlier runs left in the folder. Nothing is taken up unless its checksums hold.
//!
//! Only the first process looks, and tells the others. On a network file system each might see
//! something else, and they would then wait for ever for slabs that none of them takes.

use std::path::Path;

use super::job::{Job, Run};
use super::ledger::Ledger;
use super::origin::Origin;
use super::parts::{Parts, delete_journal, journal_path, journals_in};
use super::record::{Entry, Records};
use crate::error::Result;
use crate::metric::Counts;
use crate::sys::{in_parallel, try_in_parallel, within_pool};
use crate::table::{Draft, Medium, Stripes};

#[derive(Default)]
pub(super) struct Earlier {
    /// The slabs that are solved.
    pub(super) entries: Vec<Entry>,
    /// No journal has this number or a higher one.
    pub(super) next_journal: u64,
    /// So many parts are in the draft. Like the ledger, it concerns only the first process.
    pub(super) drafted_parts: usize,
    /// `None` unless there are journals to delete while a draft is written on disk.
    pub(super) ledger: Option<Ledger>,
}

impl Earlier {
    pub(super) fn find(run: &Run, records: Records) -> Result<Self> {
        let (Run { job, processes, .. }, mut earlier) = (run, Self::default());
        if let (Some(folder), 0) = (job.folder, processes.rank()) {
            Origin::Slabs.note(
                folder,
                &format!("{:016x}", records.fingerprint),
                job.may_discard,
            )?;
            within_pool(job.pool, || {
                earlier.take_up_draft(job, folder, records)?;
                earlier.take_up_journals(job, folder, records)
            })?;
        }
        if earlier.drafted_parts == 0 {
            job.output.truncate(0)?;
        }
        let mut words = [bytemuck::cast_slice(&earlier.entries), &[earlier.next_journal]].concat();
        processes.broadcast(&mut words);
        earlier.next_journal = words.pop().unwrap_or(0);
        earlier.entries = bytemuck::cast_slice(&words).to_vec();
        Ok(earlier)
    }

    fn take_up_draft(&mut self, job: &Job, folder: &Path, records: Records) -> Result<()> {
        let parts = Parts::new(job.layout);
        if matches!(job.output, Medium::Memory(_)) || parts.count() == 1 {
            return Ok(());
        }
        let ledger = Ledger::open(folder, records.fingerprint)?;
        let (mut counts, draft) =
            (ledger.read()?, Draft::new(job.output, job.identity, job.layout));
        let is_sound = |part| {
            let mut stripes = Stripes::default();
            for wanted in Draft::pieces(parts.stripes_of(part)) {
                job.cancel.check()?;
                if !draft.read(wanted, &mut stripes)? {
                    return Ok(false);
                }
            }
            Ok(true)
        };
        let sound = try_in_parallel(counts.len(), &is_sound)?;
        counts.truncate(sound.iter().take_while(|&&is_sound| is_sound).count());
        ledger.keep(counts.len())?;
        for (slab, slots) in records.slabs.iter().enumerate() {
            // One slab of each part carries the counts of all.
            let counts: Option<Counts> = counts.get_mut(parts.of_slab(slots)).map(std::mem::take);
            self.entries.extend(counts.map(|counts| Entry::new(slab, counts)));
        }
        (self.drafted_parts, self.ledger) = (counts.len(), Some(ledger));
        Ok(())
    }

    fn take_up_journals(&mut self, job: &Job, folder: &Path, records: Records) -> Result<()> {
        let journals = journals_in(folder)?;
        self.next_journal = journals.iter().map(|(_, number)| number + 1).max().unwrap_or(0);
        let scan = |file: usize| -> Result<Vec<Entry>> {
            let ((part, number), mut entries) = (journals[file], Vec::new());
            job.cancel.check()?;
            if part >= self.drafted_parts {
                let medium = Medium::open_to_read(&journal_path(folder, part, number))?;
                entries = records.scan(number, &medium)?;
            }
            if entries.is_empty() {
                delete_journal(folder, part, number);
            }
            Ok(entries)
        };
        for entries in in_parallel(journals.len(), &scan) {
            self.entries.extend(entries?);
        }
        Ok(())
    }
}

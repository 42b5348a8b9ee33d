//! Running a full check on the slab scheduler, which gives it threads, processes and journals.
//!
//! To the scheduler, the findings are a small table like any other. Its first slab checks the values
//! digest, and each of the rest a run of the check's parts. A slab's counts are those that it found,
//! and its first word is how many stored values it checked.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use super::plain::PlainCheck;
use crate::bits::{words, words_mut};
use crate::error::Result;
use crate::generate::{Resumable, Settings};
use crate::metric::Counts;
use crate::model::{Finding, FullCheck};
use crate::progress::{Cancel, Event};
use crate::slabs::{Kernel, StoredSlab, Worker};
use crate::sys::{ThreadPool, each_on_threads};
use crate::table::{Identity, STRIPE_SLOTS, Table, TableFile, ValuesDigest, WholeStripes};

/// Enough to keep a cluster busy, and few enough that keeping track of them takes little memory.
const MOST_SLABS: u64 = 1 << 14;
const STRIPES_HASHED_TOGETHER: u64 = 1 << 10;
/// The digest takes no more than this share of a check.
const THREADS_A_HASHER: usize = 8;

pub(super) struct Findings<'a> {
    codes: &'a Table,
    check: &'a dyn FullCheck,
    plain: &'a PlainCheck<'a>,
    parts_a_slab: u64,
    /// A stripe each.
    slabs: Vec<Range<u64>>,
}

impl<'a> Findings<'a> {
    pub(super) fn new(
        codes: &'a Table,
        check: &'a dyn FullCheck,
        plain: &'a PlainCheck<'a>,
    ) -> Self {
        let parts_a_slab = check.parts().div_ceil(MOST_SLABS).max(1);
        let slots = |slab| slab * STRIPE_SLOTS as u64..(slab + 1) * STRIPE_SLOTS as u64;
        let slabs = (0..=check.parts().div_ceil(parts_a_slab)).map(slots).collect();
        Self { codes, check, plain, parts_a_slab, slabs }
    }

    /// Checks the digest, every value and the counts of the file with this `sha256`, keeping any
    /// journals beside `path`. The first of the processes gets the number of stored values.
    pub(super) fn gather(
        &self,
        (sha256, path): (&str, Option<PathBuf>),
        settings: &Settings,
        pool: &ThreadPool,
        report: &dyn Fn(Event),
    ) -> Result<Option<u64>> {
        let (header, layout) = (self.codes.file().header(), WholeStripes(self.slabs.len() as u64));
        let game = format!("{} parts of {sha256}", self.check.parts());
        let identity = Identity { game, ..header.identity.clone() };
        let report_share = |share: f64| {
            // Parts differ in size, and finish nearly in order.
            let (part, total) = ((share * self.check.parts() as f64) as u64, header.slots);
            let done = if part < self.check.parts() { self.check.first_slot(part) } else { total };
            report(Event::Progress { stage: "checking", unit: "slots", done, total });
        };
        let work = Resumable { solver: self, layout: &layout, identity, path };
        let Some(bytes) = work.run(settings, pool, report, &report_share)? else { return Ok(None) };

        let file = TableFile::new(Box::new(bytes), "the findings".to_owned())?;
        if file.header().counts != header.counts {
            let [claimed, found] = [header.counts, file.header().counts]
                .map(|it| format!("{} wins, {} losses and {} draws", it.wins, it.losses, it.draws));
            let fault = format!("its header counts {claimed}, and it holds {found}");
            return Err(self.codes.wrong(&fault));
        }
        let findings = Table::new(file, Arc::new(layout))?;
        let stored = |slab: usize| Ok(words(findings.stripe(slab as u64)?.plane_mut(0))[0]);
        (0..self.slabs.len()).map(stored).sum::<Result<u64>>().map(Some)
    }

    /// The stored values that a slab checks, and the counts.
    fn check_slab(&self, slab: u64, cancel: &Cancel) -> Result<(u64, Counts)> {
        let mut sum = (0, Counts::default());
        let Some(run) = slab.checked_sub(1) else { return self.check_digest(cancel).map(|()| sum) };
        for part in run * self.parts_a_slab..self.check.parts().min(slab * self.parts_a_slab) {
            cancel.check()?;
            match self.check.check(part)? {
                Finding::Sound { stored, counts } => sum = (sum.0 + stored, sum.1 + counts),
                Finding::Wrong { slot } => return Err(self.plain.explain(slot)),
            }
        }
        Ok(sum)
    }

    /// Also holds the values to the width in the header, which a check in bulk relies on.
    fn check_digest(&self, cancel: &Cancel) -> Result<()> {
        let header = self.codes.file().header();
        let hash = |stripe: u64| {
            cancel.check()?;
            let mut values = self.codes.stripe(stripe)?;
            let hash = ValuesDigest::hash_stripe(&mut values);
            if values.width() > header.width.into() {
                return Err(self.codes.wrong("its values are wider than its header says"));
            }
            Ok(hash)
        };
        let stripes = header.slots.div_ceil(STRIPE_SLOTS as u64);
        let mut digest = ValuesDigest::new(header.slots);
        for first in (0..stripes).step_by(STRIPES_HASHED_TOGETHER as usize) {
            let count = STRIPES_HASHED_TOGETHER.min(stripes - first) as usize;
            let threads = rayon::current_num_threads().div_ceil(THREADS_A_HASHER);
            // On the pool, this thread could take on another's slabs, and leave that one idle.
            let hashes = each_on_threads(threads, count, &|nth| Some(hash(first + nth as u64)));
            for hash in hashes.into_iter().flatten() {
                digest.push(&hash?);
            }
        }
        if digest.finish() != header.values_digest {
            return Err(self.codes.wrong("its values do not match the digest in its header"));
        }
        Ok(())
    }
}

impl Kernel for Findings<'_> {
    type Slab = ();
    type Scratch = ();

    fn slabs(&self) -> &[Range<u64>] {
        &self.slabs
    }

    fn solve(&self, slab: usize, (): &mut (), worker: &mut Worker<Self>) -> Result<((), Counts)> {
        let (stored, counts) = self.check_slab(slab as u64, worker.cancel()).or_else(|fault| {
            // The same table must give the same error, so that of any earlier part goes first.
            (1..slab).try_for_each(|earlier| worker.wait_for(earlier))?;
            Err(fault)
        })?;
        worker.emit(|_, stripe| {
            words_mut(stripe.plane_mut(0))[0] = stored;
            Ok(())
        })?;
        Ok(((), counts))
    }

    fn restore(&self, _slab: usize, _stored: &mut StoredSlab, (): ()) -> Result<()> {
        Ok(())
    }
}

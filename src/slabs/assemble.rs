//! Turns the journals into a table, and deletes them as it goes.
//!
//! The table is in slot order, so while slabs are being solved, one thread writes as far as the
//! first that is not. Afterwards all cores read the next batch while that thread writes the last.
//!
//! A run that resumes goes over the draft once more, for the digest, and writes only what follows.

use super::job::Stage;
use super::journal::SYNC_EVERY;
use super::ledger::Ledger;
use super::pieces::Pieces;
use super::shared::Shared;
use super::status::Status;
use super::stored::Buffers;
use crate::error::Result;
use crate::metric::Counts;
use crate::sys::{thread_seconds, try_in_parallel};
use crate::table::{Stripes, TableWriter};

const PIECES_A_THREAD: usize = 2;
/// Journals are deleted whenever this share of all of them is in the draft. Each time costs a wait
/// for the disk.
const DELETIONS: u64 = 24;

pub(super) struct Assembly<'a> {
    pieces: Pieces<'a>,
    output: Output<'a>,
    buffers: Buffers,
    piece: Stripes,
}

struct Output<'a> {
    shared: &'a Shared<'a>,
    writer: TableWriter<'a>,
    /// The stripes that are written.
    stripes: u64,
    /// The parts, and the slabs in slot order, whose journals are deleted.
    freed_parts: usize,
    freed_slabs: usize,
    /// What has been written since.
    unfreed_bytes: u64,
}

impl<'a> Assembly<'a> {
    /// Writes the table's sections.
    pub(super) fn begin(shared: &'a Shared) -> Result<Self> {
        let Shared { job, ref journals, drafted_parts: freed_parts, .. } = *shared;
        let pieces = Pieces::new(shared);
        let mut writer =
            TableWriter::new(job.output, job.identity.clone(), job.layout, &job.sections)?;
        writer.pass_over(pieces.drafted);
        let freed_slabs = pieces.order.partition_point(|&it| journals.part_of(it) < freed_parts);
        let output =
            Output { shared, writer, stripes: 0, freed_parts, freed_slabs, unfreed_bytes: 0 };
        Ok(Self { pieces, output, buffers: Buffers::new(job.width), piece: Stripes::default() })
    }

    /// Writes one more piece on this thread alone, and returns whether there was one.
    pub(super) fn advance(&mut self) -> Result<bool> {
        let Some(wanted) = self.pieces.starting_at(self.output.stripes) else { return Ok(false) };
        let timed = self.output.shared.trace.as_ref().map(|trace| (trace, thread_seconds()));
        self.pieces.read(wanted.clone(), &mut self.buffers, &mut self.piece)?;
        self.output.write(&self.piece, &self.pieces.order)?;
        if let Some((trace, started)) = timed {
            let last = self.pieces.slabs_in(wanted).map(|(slab, _)| slab).max();
            trace.note_writing(last.unwrap_or(0), thread_seconds() - started);
        }
        Ok(true)
    }

    /// Writes the rest, once every slab is solved.
    pub(super) fn finish(mut self, report: &dyn Fn(Stage, f64)) -> Result<()> {
        let Shared { job, journals, status, trace, .. } = self.output.shared;
        while trace.is_some() && self.advance()? {}
        let Self { pieces, mut output, .. } = self;
        let (first, left) = (output.stripes, journals.parts.stripes - output.stripes);
        let mut rest =
            std::iter::successors(pieces.starting_at(first), |last| pieces.starting_at(last.end));
        let mut ready: Vec<Stripes> = Vec::new();
        loop {
            report(Stage::Writing, (output.stripes - first) as f64 / left.max(1) as f64);
            job.cancel.check()?;
            let batch: Vec<_> =
                rest.by_ref().take(PIECES_A_THREAD * job.pool.current_num_threads()).collect();
            if batch.is_empty() && ready.is_empty() {
                break;
            }
            let read = |nth: usize| {
                let (mut buffers, mut piece) = (Buffers::new(job.width), Stripes::default());
                pieces.read(batch[nth].clone(), &mut buffers, &mut piece).map(|()| piece)
            };
            let mut next = Ok(Vec::new());
            job.pool.in_place_scope(|scope| {
                scope.spawn(|_| next = try_in_parallel(batch.len(), &read));
                ready.iter().try_for_each(|piece| output.write(piece, &pieces.order))
            })?;
            ready = next?;
        }
        output.writer.finish(sum_counts(status, &pieces.order)?)
    }
}

impl Output<'_> {
    fn write(&mut self, piece: &Stripes, order: &[usize]) -> Result<()> {
        let Shared { journals, status, ledger, .. } = self.shared;
        piece.iter().try_for_each(|stripe| self.writer.push(stripe))?;
        self.stripes = piece.end();
        // The last part keeps its journals until the table has its name.
        let whole_parts = journals.parts.of_stripe(self.stripes).min(journals.parts.count() - 1);
        if whole_parts >= self.freed_parts {
            self.unfreed_bytes += piece.bytes().len() as u64;
        }
        match ledger {
            Some(ledger)
                if whole_parts > self.freed_parts
                    && self.stripes == journals.parts.stripes_of(whole_parts).start
                    && self.unfreed_bytes >= status.journal_bytes() / DELETIONS =>
            {
                self.free(ledger, whole_parts, order)
            }
            _ => Ok(()),
        }
    }

    /// Deletes the journals of the first `parts`, once the draft is as safe as they were.
    fn free(&mut self, ledger: &Ledger, parts: usize, order: &[usize]) -> Result<()> {
        let Shared { job, journals, status, began_afresh, .. } = self.shared;
        let mut spent = Vec::new();
        self.writer.flush()?;
        for part in self.freed_parts..parts {
            let rest = &order[self.freed_slabs..];
            let slabs = &rest[..rest.partition_point(|&slab| journals.part_of(slab) == part)];
            ledger.add(part, sum_counts(status, slabs)?)?;
            let entries = slabs.iter().filter_map(|&slab| status.entry(slab));
            let mut numbers = Vec::from_iter(entries.map(|entry| entry.journal));
            numbers.sort_unstable();
            numbers.dedup();
            spent.push((part, numbers));
            self.freed_slabs += slabs.len();
        }
        if journals.is_shared || began_afresh.is_none_or(|began| began.elapsed() >= SYNC_EVERY) {
            job.output.sync().and_then(|()| ledger.sync())?;
        }
        spent.into_iter().for_each(|(part, numbers)| journals.delete(part, numbers));
        (self.freed_parts, self.unfreed_bytes) = (parts, 0);
        Ok(())
    }
}

fn sum_counts(status: &Status, slabs: &[usize]) -> Result<Counts> {
    slabs.iter().try_fold(Counts::default(), |sum, &slab| Ok(sum + status.wait_for(slab)?.counts()))
}

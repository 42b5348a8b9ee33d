//! All of a worker's job that is the same for every kernel, and so is compiled once.

use std::cell::RefCell;
use std::ops::Range;

use super::cache::AnySlab;
use super::record::{Entry, Record, stripes_of};
use super::shared::Shared;
use super::stored::{Buffers, StoredSlab, vector_places, within_stripe};
use super::trace::Stopwatch;
use crate::bits::{Planes, VectorWidth};
use crate::error::Result;
use crate::metric::Counts;
use crate::progress::Cancel;
use crate::table::{STRIPE_SLOTS, Stripe};

/// Notes are seldom read, and soon deleted.
const NOTES_LEVEL: i32 = -3;

/// Gives a thread the next slab to solve, if there is one.
pub(super) type Next<'a> = &'a dyn Fn() -> Result<Option<usize>>;
type Fill<'a> = dyn FnMut(Range<u64>, &mut Planes) -> Result<()> + 'a;

/// A [`Kernel`](super::Kernel) behind a pointer.
pub(super) trait AnyKernel: Sync {
    fn holds_everything(&self) -> bool;
    fn last_reader(&self, slab: usize) -> usize;
    fn is_tied_to_previous(&self, slab: usize) -> bool;
    fn slots_solved_ahead(&self) -> u64;
    /// Solves the slabs that `next` gives on this thread, and passes word of each to `announce`.
    fn work(&self, shared: &Shared, next: Next, announce: &dyn Fn(Entry)) -> Result<()>;
    /// The slab, and the bytes that it takes.
    fn restore(&self, slab: usize, stored: &mut StoredSlab) -> Result<(AnySlab, u64)>;
}

/// What every [`Worker`](super::Worker) derefs to.
pub(crate) struct AnyWorker<'a> {
    kernel: &'a dyn AnyKernel,
    pub(super) shared: &'a Shared<'a>,
    buffers: Buffers,
    /// The slab that is being solved, and its record for the journal.
    slab: usize,
    record: Record<'a>,
    stopwatch: RefCell<Option<Stopwatch<'a>>>,
}

impl<'a> AnyWorker<'a> {
    pub(super) fn new(kernel: &'a dyn AnyKernel, shared: &'a Shared<'a>) -> Self {
        let (buffers, record) =
            (Buffers::new(shared.job.width), Record::new(shared.journals.records));
        Self { kernel, shared, buffers, slab: 0, record, stopwatch: None.into() }
    }

    pub(super) fn begin(&mut self, slab: usize) {
        (self.slab, self.stopwatch) =
            (slab, self.shared.trace.as_ref().map(Stopwatch::start).into());
    }

    /// Lets other threads read the slab in hand, which takes so many `bytes`.
    pub(super) fn share(&mut self, solved: AnySlab, bytes: u64) {
        self.shared.cache.insert(self.slab, self.kernel.last_reader(self.slab), solved, bytes);
        self.shared.status.mark_readable(self.slab);
        self.stopwatch.get_mut().iter_mut().for_each(Stopwatch::note_solved);
    }

    /// Writes the slab in hand to the journal, and passes word of it to `announce`.
    pub(super) fn finish(&mut self, counts: Counts, announce: &dyn Fn(Entry)) -> Result<()> {
        let entry = self.shared.journals.append(&mut self.record, counts)?;
        self.stopwatch.take().into_iter().for_each(|stopwatch| stopwatch.stop(self.slab));
        announce(entry);
        self.shared.note_solved(entry);
        Ok(())
    }

    pub(crate) fn width(&self) -> VectorWidth {
        self.shared.job.width
    }

    /// For a kernel whose slabs can take long. The scheduler itself looks at it between slabs.
    pub(crate) fn cancel(&self) -> &'a Cancel {
        &self.shared.job.cancel
    }

    /// Waits until an earlier slab is solved.
    pub(crate) fn wait_for(&self, slab: usize) -> Result<()> {
        self.stopwatch.borrow_mut().iter_mut().for_each(|stopwatch| stopwatch.note_input(slab));
        self.shared.status.wait_until_readable(slab)
    }

    pub(super) fn any_input(&mut self, slab: usize) -> Result<AnySlab> {
        let (kernel, Shared { cache, job, .. }) = (self.kernel, self.shared);
        job.cancel.check()?;
        self.wait_for(slab)?;
        if let Some(held) = cache.get(slab) {
            return Ok(held);
        }
        let (restored, bytes) = kernel.restore(slab, &mut self.read_back(slab)?)?;
        cache.insert(slab, kernel.last_reader(slab), restored.clone(), bytes);
        Ok(restored)
    }

    pub(super) fn any_input_if_worthwhile(
        &mut self,
        slab: usize,
        wanted: u64,
    ) -> Result<Option<AnySlab>> {
        let (cache, Range { start, end }) = (&self.shared.cache, &self.shared.slabs[slab]);
        self.wait_for(slab)?;
        match cache.get(slab) {
            None if cache.is_worth_restoring(slab, wanted, end - start) => {
                self.any_input(slab).map(Some)
            }
            held => Ok(held),
        }
    }

    /// An earlier slab as the journal has it.
    pub(crate) fn read_back(&mut self, slab: usize) -> Result<StoredSlab<'_>> {
        let shared = self.shared;
        shared.job.cancel.check()?;
        self.wait_for(slab)?;
        let (entry, slots) = (shared.status.wait_for(slab)?, shared.slabs[slab].clone());
        Ok(StoredSlab { entry, slots, shared, buffers: &mut self.buffers })
    }

    /// Stores the slab being solved. `fill` is called for each stripe that it touches, with the
    /// slab's slots in that stripe and the stripe's values to fill in. Those start as zeros, and
    /// slot `s` has the place `s % STRIPE_SLOTS` among them.
    pub(crate) fn emit(
        &mut self,
        mut fill: impl FnMut(Range<u64>, &mut Planes) -> Result<()>,
    ) -> Result<()> {
        self.emit_stripes(&mut fill)
    }

    fn emit_stripes(&mut self, fill: &mut Fill) -> Result<()> {
        let Shared { slabs, job, .. } = self.shared;
        let (slots, Buffers { coder, values, .. }) = (&slabs[self.slab], &mut self.buffers);
        self.record.begin(self.slab);
        for number in stripes_of(slots) {
            values.reset(STRIPE_SLOTS);
            fill(within_stripe(slots, number), values)?;
            let encode = |out: &mut Vec<u8>| Stripe::encode(coder, job.layout, number, values, out);
            self.record.push(number, encode)?;
        }
        Ok(())
    }

    /// Adds to the stored slab what `Kernel::restore` needs and the table leaves out. Notes last
    /// only until the slab is in the draft, so only slabs of lower slots may read one that has them.
    pub(crate) fn emit_notes(&mut self, notes: &[u8]) -> Result<()> {
        let number = stripes_of(&self.shared.slabs[self.slab]).end;
        let mut frame = zstd::bulk::compress(notes, NOTES_LEVEL)?;
        self.record.push(number, |out| {
            out.append(&mut frame);
            Ok(())
        })
    }

    /// Stores a slab of one-bit values from the `offsets` of its ones, in increasing order.
    pub(crate) fn emit_ones(&mut self, mut offsets: &[u32]) -> Result<()> {
        let Shared { slabs, job, .. } = self.shared;
        let (slots, Buffers { coder, values, places, .. }) = (&slabs[self.slab], &mut self.buffers);
        self.record.begin(self.slab);
        for number in stripes_of(slots) {
            let end = within_stripe(slots, number).end - slots.start;
            let inside;
            (inside, offsets) =
                offsets.split_at(offsets.partition_point(|&it| u64::from(it) < end));
            let shift = slots.start.wrapping_sub(number * STRIPE_SLOTS as u64) as u32;
            places.clear();
            places.extend(inside.iter().map(|offset| offset.wrapping_add(shift)));
            self.record.push(number, |out| {
                Stripe::encode_ones(coder, job.layout, number, (places, values), out)
            })?;
        }
        Ok(())
    }

    /// Stores the slab being solved from all its values. Its ends must fall between vectors.
    pub(crate) fn emit_planes(&mut self, values: &Planes) -> Result<()> {
        let first = self.shared.slabs[self.slab].start;
        self.emit(|slots, stripe| {
            let (in_stripe, in_slab, vectors) = vector_places(&slots, first);
            stripe.insert(in_stripe, values, in_slab, vectors);
            Ok(())
        })
    }
}

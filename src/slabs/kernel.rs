//! What the scheduler and a solver ask of each other. A solver implements [`Kernel`], and is handed
//! a [`Worker`], through which it reads earlier slabs and stores its results.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

use super::cache::{Cacheable, SlabCache};
use super::job::Job;
use super::journal::Journals;
use super::record::{Entry, Record, stripes_of};
use super::status::Status;
use super::stored::{Buffers, StoredSlab, vector_places, within_stripe};
use super::trace::{Stopwatch, Trace};
use crate::bits::{Planes, VectorWidth};
use crate::error::Result;
use crate::metric::Counts;
use crate::progress::Cancel;
use crate::table::{STRIPE_SLOTS, Stripe};

/// Notes are seldom read, and soon deleted.
const NOTES_LEVEL: i32 = -3;

/// A solver that works slab by slab.
pub(crate) trait Kernel: Sync + Sized {
    /// A solved slab, in the form that later slabs read.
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
    /// wins, losses and draws. Its values go to [`Worker::emit`], here or in [`Kernel::store`].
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

/// What the threads of a run share.
pub(super) struct Shared<'a, K: Kernel> {
    pub(super) kernel: &'a K,
    pub(super) job: &'a Job<'a>,
    pub(super) journals: &'a Journals<'a>,
    pub(super) cache: SlabCache<K::Slab>,
    pub(super) status: &'a Status<'a>,
    pub(super) trace: Option<&'a Trace>,
}

/// One thread's access to a run.
pub(crate) struct Worker<'a, K: Kernel> {
    shared: &'a Shared<'a, K>,
    buffers: Buffers,
    /// The slab that is being solved, and its record for the journal.
    slab: usize,
    record: Record<'a>,
    stopwatch: RefCell<Option<Stopwatch<'a>>>,
}

impl<'a, K: Kernel> Worker<'a, K> {
    pub(super) fn new(shared: &'a Shared<'a, K>) -> Self {
        let buffers = Buffers::new(shared.job.width);
        Self {
            shared,
            buffers,
            record: Record::new(shared.journals.records),
            slab: 0,
            stopwatch: None.into(),
        }
    }

    /// Solves a slab and writes it to the journal.
    pub(super) fn solve(&mut self, slab: usize, scratch: &mut K::Scratch) -> Result<Entry> {
        let Shared { kernel, cache, journals, status, trace, .. } = self.shared;
        (self.slab, self.stopwatch) = (slab, trace.map(Stopwatch::start).into());
        let (solved, counts): (_, Counts) = kernel.solve(slab, scratch, self)?;
        let solved = Arc::new(solved);
        cache.insert(slab, kernel.last_reader(slab), solved.clone());
        status.mark_readable(slab);
        self.stopwatch.get_mut().iter_mut().for_each(Stopwatch::note_solved);
        kernel.store(slab, &solved, scratch, self)?;
        let entry = journals.append(&mut self.record, counts)?;
        self.stopwatch.take().into_iter().for_each(|stopwatch| stopwatch.stop(slab));
        Ok(entry)
    }

    /// A way to make more workers, through which other threads can read for this one.
    pub(crate) fn spawner(&self) -> impl Fn() -> Self + Sync + use<'a, K> {
        let shared = self.shared;
        move || Self::new(shared)
    }

    pub(crate) fn width(&self) -> VectorWidth {
        self.shared.job.width
    }

    /// For a kernel whose slabs can take long. The scheduler itself looks at it between slabs.
    pub(crate) fn cancel(&self) -> &'a Cancel {
        &self.shared.job.cancel
    }

    /// A slab that has left the cache, whose memory can be used again, or else an empty one.
    pub(crate) fn spare(&self) -> K::Slab {
        self.shared.cache.spare()
    }

    /// Waits until an earlier slab is solved.
    pub(crate) fn wait_for(&self, slab: usize) -> Result<()> {
        self.stopwatch.borrow_mut().iter_mut().for_each(|stopwatch| stopwatch.note_input(slab));
        self.shared.status.wait_until_readable(slab)
    }

    /// An earlier slab, restored from the journal if it is not in memory.
    pub(crate) fn input(&mut self, slab: usize) -> Result<Arc<K::Slab>> {
        let Shared { kernel, cache, job, .. } = self.shared;
        job.cancel.check()?;
        self.wait_for(slab)?;
        if let Some(held) = cache.get(slab) {
            return Ok(held);
        }
        let mut stored = self.read_back(slab)?;
        let restored = Arc::new(kernel.restore(slab, &mut stored, cache.spare())?);
        cache.insert(slab, kernel.last_reader(slab), restored.clone());
        Ok(restored)
    }

    /// Like [`Worker::input`], for a caller that needs only so many `wanted` slots. Gives `None` if
    /// it is cheaper to take just those from [`Worker::read_back`].
    pub(crate) fn input_if_worthwhile(
        &mut self,
        slab: usize,
        wanted: u64,
    ) -> Result<Option<Arc<K::Slab>>> {
        let Shared { kernel, cache, .. } = self.shared;
        let Range { start, end } = kernel.slabs()[slab];
        self.wait_for(slab)?;
        match cache.get(slab) {
            None if cache.is_worth_restoring(slab, wanted, end - start) => {
                self.input(slab).map(Some)
            }
            held => Ok(held),
        }
    }

    /// An earlier slab as the journal has it.
    pub(crate) fn read_back(&mut self, slab: usize) -> Result<StoredSlab<'_>> {
        let Shared { kernel, journals, job, .. } = self.shared;
        job.cancel.check()?;
        self.wait_for(slab)?;
        Ok(StoredSlab {
            entry: self.shared.status.wait_for(slab)?,
            slots: kernel.slabs()[slab].clone(),
            journals,
            job,
            buffers: &mut self.buffers,
        })
    }

    /// Stores the slab being solved. `fill` is called for each stripe that it touches, with the
    /// slab's slots in that stripe and the stripe's values to fill in. Those start as zeros, and
    /// slot `s` has the place `s % STRIPE_SLOTS` among them.
    pub(crate) fn emit(
        &mut self,
        mut fill: impl FnMut(Range<u64>, &mut Planes) -> Result<()>,
    ) -> Result<()> {
        let Shared { kernel, job, .. } = self.shared;
        let (slots, Buffers { coder, values, .. }) =
            (&kernel.slabs()[self.slab], &mut self.buffers);
        self.record.begin(self.slab);
        for number in stripes_of(slots) {
            values.reset(STRIPE_SLOTS);
            fill(within_stripe(slots, number), values)?;
            let encode = |out: &mut Vec<u8>| Stripe::encode(coder, job.layout, number, values, out);
            self.record.push(number, encode)?;
        }
        Ok(())
    }

    /// Adds to the stored slab what [`Kernel::restore`] needs and the table leaves out. Notes last
    /// only until the slab is in the draft, so only slabs of lower slots may read one that has them.
    pub(crate) fn emit_notes(&mut self, notes: &[u8]) -> Result<()> {
        let number = stripes_of(&self.shared.kernel.slabs()[self.slab]).end;
        let mut frame = zstd::bulk::compress(notes, NOTES_LEVEL)?;
        self.record.push(number, |out| {
            out.append(&mut frame);
            Ok(())
        })
    }

    /// Stores a slab of one-bit values from the `offsets` of its ones, in increasing order.
    pub(crate) fn emit_ones(&mut self, mut offsets: &[u32]) -> Result<()> {
        let Shared { kernel, job, .. } = self.shared;
        let (slots, Buffers { coder, values, places, .. }) =
            (&kernel.slabs()[self.slab], &mut self.buffers);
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
        let first = self.shared.kernel.slabs()[self.slab].start;
        self.emit(|slots, stripe| {
            let (in_stripe, in_slab, vectors) = vector_places(&slots, first);
            stripe.insert(in_stripe, values, in_slab, vectors);
            Ok(())
        })
    }
}

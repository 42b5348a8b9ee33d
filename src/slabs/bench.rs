//! What a kernel works with: the slabs solved so far, and a place to put its results.

use std::ops::Range;
use std::sync::Arc;

use super::journal::{Entry, Journals, Record, stripes_of};
use super::kernel::Kernel;
use super::schedule::Shared;
use crate::bits::{Planes, VECTOR_BITS, VectorWidth, ones, vectorised};
use crate::error::Result;
use crate::table::{Coder, Counts, Layout, STRIPE_SLOTS, Stripe};

/// One thread's view of a run.
pub(crate) struct Workbench<'a, K: Kernel> {
    shared: &'a Shared<'a, K>,
    buffers: Buffers,
    record: Record,
    slab: usize,
}

struct Buffers {
    coder: Coder,
    values: Planes,
    bytes: Vec<u8>,
    places: Vec<u32>,
}

impl<'a, K: Kernel> Workbench<'a, K> {
    pub(super) fn new(shared: &'a Shared<'a, K>) -> Self {
        let coder = Coder::new(shared.job.width);
        let buffers = Buffers { coder, values: Planes::default(), bytes: vec![], places: vec![] };
        Self { shared, buffers, record: Record::default(), slab: 0 }
    }

    /// Solves a slab and writes it to the journal.
    pub(super) fn solve(&mut self, slab: usize, scratch: &mut K::Scratch) -> Result<Entry> {
        let Shared { kernel, kept, journals, .. } = self.shared;
        self.slab = slab;
        let (solved, counts): (_, Counts) = kernel.solve(slab, scratch, self)?;
        kept.insert(slab, kernel.last_reader(slab), Arc::new(solved));
        journals.append(&mut self.record, counts)
    }

    pub(crate) fn width(&self) -> VectorWidth {
        self.shared.job.width
    }

    /// A dropped slab whose memory can be used again, or an empty one.
    pub(crate) fn spare(&self) -> K::Kept {
        self.shared.kept.spare()
    }

    /// Waits until an earlier slab is solved.
    pub(crate) fn wait_for(&self, slab: usize) -> Result<()> {
        self.shared.wait_for(slab).map(drop)
    }

    /// An earlier slab, restored from the journal if it is not in memory.
    pub(crate) fn input(&mut self, slab: usize) -> Result<Arc<K::Kept>> {
        let Shared { kernel, kept, .. } = self.shared;
        let mut stored = self.read_back(slab)?;
        if let Some(held) = kept.get(slab) {
            return Ok(held);
        }
        let restored = Arc::new(kernel.restore(slab, &mut stored, kept.spare())?);
        kept.insert(slab, kernel.last_reader(slab), restored.clone());
        Ok(restored)
    }

    /// An earlier slab, unless it is cheaper to read back just the `wanted` number of its slots.
    pub(crate) fn input_if_worthwhile(
        &mut self,
        slab: usize,
        wanted: u64,
    ) -> Result<Option<Arc<K::Kept>>> {
        let Shared { kernel, kept, .. } = self.shared;
        let Range { start, end } = kernel.slabs()[slab];
        self.wait_for(slab)?;
        match kept.get(slab) {
            None if kept.is_worth_restoring(slab, wanted, end - start) => {
                self.input(slab).map(Some)
            }
            held => Ok(held),
        }
    }

    /// The stored values of an earlier slab.
    pub(crate) fn read_back(&mut self, slab: usize) -> Result<ReadBack<'_>> {
        let Shared { kernel, journals, job, .. } = self.shared;
        Ok(ReadBack {
            entry: self.shared.wait_for(slab)?,
            slots: kernel.slabs()[slab].clone(),
            journals,
            layout: job.layout,
            width: job.width,
            buffers: &mut self.buffers,
        })
    }

    /// Stores the slab in hand. `fill` is called for each stripe that it touches, with the slab's
    /// slots in that stripe and the stripe's values, all zero, in which slot `s` has the place
    /// `s % STRIPE_SLOTS`.
    pub(crate) fn emit(
        &mut self,
        mut fill: impl FnMut(Range<u64>, &mut Planes) -> Result<()>,
    ) -> Result<()> {
        let Shared { kernel, journals, job, .. } = self.shared;
        let (slots, Buffers { coder, values, .. }) =
            (&kernel.slabs()[self.slab], &mut self.buffers);
        self.record.begin(self.slab, slots);
        for number in stripes_of(slots) {
            values.reset(STRIPE_SLOTS);
            fill(within_stripe(slots, number), values)?;
            let encode = |out: &mut Vec<u8>| Stripe::encode(coder, job.layout, number, values, out);
            self.record.push(journals, number, encode)?;
        }
        Ok(())
    }

    /// Stores the slab in hand from the increasing `offsets` of its ones. All else is zero.
    pub(crate) fn emit_ones(&mut self, mut offsets: &[u32]) -> Result<()> {
        let Shared { kernel, journals, job, .. } = self.shared;
        let (slots, Buffers { coder, values, places, .. }) =
            (&kernel.slabs()[self.slab], &mut self.buffers);
        self.record.begin(self.slab, slots);
        for number in stripes_of(slots) {
            let end = within_stripe(slots, number).end - slots.start;
            let inside;
            (inside, offsets) =
                offsets.split_at(offsets.partition_point(|&it| u64::from(it) < end));
            let shift = slots.start.wrapping_sub(number * STRIPE_SLOTS as u64) as u32;
            places.clear();
            places.extend(inside.iter().map(|offset| offset.wrapping_add(shift)));
            self.record.push(journals, number, |out| {
                Stripe::encode_ones(coder, job.layout, number, (places, values), out)
            })?;
        }
        Ok(())
    }

    /// Stores the slab in hand from all its values. Its ends must fall between vectors.
    pub(crate) fn emit_planes(&mut self, values: &Planes) -> Result<()> {
        let first = self.shared.kernel.slabs()[self.slab].start;
        self.emit(|slots, stripe| {
            let (in_stripe, in_slab, vectors) = vector_places(&slots, first);
            stripe.merge(in_stripe, values, in_slab, vectors);
            Ok(())
        })
    }
}

fn within_stripe(slots: &Range<u64>, number: u64) -> Range<u64> {
    let first = number * STRIPE_SLOTS as u64;
    slots.start.max(first)..slots.end.min(first + STRIPE_SLOTS as u64)
}

/// The vector at which `slots` start in their stripe and in a slab from `first` on, and how many
/// vectors they fill.
fn vector_places(slots: &Range<u64>, first: u64) -> (usize, usize, usize) {
    let vectors = |slots: u64| slots as usize / VECTOR_BITS;
    let in_stripe = slots.start % STRIPE_SLOTS as u64;
    (vectors(in_stripe), vectors(slots.start - first), vectors(slots.end - slots.start))
}

/// A solved slab in the journal. Slots that are not stored read as zero.
pub(crate) struct ReadBack<'a> {
    entry: Entry,
    slots: Range<u64>,
    journals: &'a Journals<'a>,
    layout: &'a dyn Layout,
    width: VectorWidth,
    buffers: &'a mut Buffers,
}

impl ReadBack<'_> {
    pub(crate) fn width(&self) -> VectorWidth {
        self.width
    }

    /// The reverse of [`Workbench::emit`].
    pub(crate) fn stripes(
        &mut self,
        mut visit: impl FnMut(Range<u64>, &Planes) -> Result<()>,
    ) -> Result<()> {
        let Buffers { coder, values, bytes, .. } = self.buffers;
        for stripe in self.journals.read(&self.entry, stripes_of(&self.slots), bytes)? {
            if !stripe.decode(coder, self.layout, values)? {
                return Err(self.journals.damaged(&self.entry));
            }
            visit(within_stripe(&self.slots, stripe.number), values)?;
        }
        Ok(())
    }

    /// The reverse of [`Workbench::emit_planes`].
    pub(crate) fn planes(&mut self, values: &mut Planes) -> Result<()> {
        let first = self.slots.start;
        values.reset((self.slots.end - first) as usize);
        self.stripes(|slots, stripe| {
            let (in_stripe, in_slab, vectors) = vector_places(&slots, first);
            values.merge(in_slab, stripe, in_stripe, vectors);
            Ok(())
        })
    }

    /// For a slab of one-bit values: calls `visit` for each stripe that `wanted` touches, with its
    /// first slot and the places of the slab's ones in it.
    pub(crate) fn ones(
        &mut self,
        wanted: &Range<u64>,
        mut visit: impl FnMut(u64, &[u32]),
    ) -> Result<()> {
        let Buffers { coder, values, bytes, places } = self.buffers;
        for stripe in self.journals.read(&self.entry, stripes_of(wanted), bytes)? {
            let first = stripe.number * STRIPE_SLOTS as u64;
            if let Some(listed) = stripe.listed_ones(coder, self.layout) {
                visit(first, listed);
            } else if stripe.decode(coder, self.layout, values)? {
                vectorised!(self.width, |simd| ones(simd, values.plane_mut(0), 0, places));
                visit(first, places);
            } else {
                return Err(self.journals.damaged(&self.entry));
            }
        }
        Ok(())
    }
}

//! Reading a solved slab back from the journal.
//!
//! Slabs are stored as *stripes*: the runs of [`STRIPE_SLOTS`] slots in which a table is coded. A
//! slab may begin or end within a stripe, and then holds only its own part of that one.

use std::ops::Range;

use super::record::{Entry, stripes_of};
use super::shared::Shared;
use crate::bits::{Planes, VECTOR_BITS, VectorWidth, ones, vectorised};
use crate::error::Result;
use crate::table::{Coder, STRIPE_SLOTS, Stripes};

type Visit<'a> = dyn FnMut(Range<u64>, &Planes) -> Result<()> + 'a;

/// One thread's memory for coding and decoding stripes.
pub(super) struct Buffers {
    pub(super) coder: Coder,
    pub(super) values: Planes,
    pub(super) stripes: Stripes,
    pub(super) places: Vec<u32>,
}

impl Buffers {
    pub(super) fn new(width: VectorWidth) -> Self {
        Self {
            coder: Coder::new(width),
            values: Planes::default(),
            stripes: Stripes::default(),
            places: vec![],
        }
    }
}

/// Those of `slots` that lie in stripe `number`.
pub(super) fn within_stripe(slots: &Range<u64>, number: u64) -> Range<u64> {
    let first = number * STRIPE_SLOTS as u64;
    slots.start.max(first)..slots.end.min(first + STRIPE_SLOTS as u64)
}

/// The same, counted from the start of that stripe.
fn places_in_stripe(slots: &Range<u64>, number: u64) -> Range<usize> {
    let (first, within) = (number * STRIPE_SLOTS as u64, within_stripe(slots, number));
    (within.start - first) as usize..(within.end - first) as usize
}

/// Counted in vectors: where `slots` start in their stripe, where they start in a slab whose first
/// slot is `first`, and how many they fill.
pub(super) fn vector_places(slots: &Range<u64>, first: u64) -> (usize, usize, usize) {
    let vectors = |slots: u64| slots as usize / VECTOR_BITS;
    let in_stripe = slots.start % STRIPE_SLOTS as u64;
    (vectors(in_stripe), vectors(slots.start - first), vectors(slots.end - slots.start))
}

/// A solved slab in the journal. Slots that are not stored read as zero.
pub(crate) struct StoredSlab<'a> {
    pub(super) entry: Entry,
    pub(super) slots: Range<u64>,
    pub(super) shared: &'a Shared<'a>,
    pub(super) buffers: &'a mut Buffers,
}

impl StoredSlab<'_> {
    pub(crate) fn width(&self) -> VectorWidth {
        self.shared.job.width
    }

    /// Calls `visit` for each stripe that the slab touches, with the slab's slots in that stripe and
    /// the stripe's values.
    pub(crate) fn stripes(
        &mut self,
        mut visit: impl FnMut(Range<u64>, &Planes) -> Result<()>,
    ) -> Result<()> {
        self.visit_stripes(&mut visit)
    }

    fn visit_stripes(&mut self, visit: &mut Visit) -> Result<()> {
        let Buffers { coder, values, stripes, .. } = self.buffers;
        self.shared.journals.read(&self.entry, stripes_of(&self.slots), stripes)?;
        for stripe in stripes.iter() {
            if !stripe.decode(coder, self.shared.job.layout, values)? {
                return Err(self.shared.journals.damaged(&self.entry));
            }
            values.keep_only(places_in_stripe(&self.slots, stripe.number));
            visit(within_stripe(&self.slots, stripe.number), values)?;
        }
        Ok(())
    }

    /// What was given to [`emit_notes`](super::worker::AnyWorker::emit_notes), up to a byte a slot.
    pub(crate) fn notes(&mut self) -> Result<Vec<u8>> {
        let (number, stripes) = (stripes_of(&self.slots).end, &mut self.buffers.stripes);
        self.shared.journals.read(&self.entry, number..number + 1, stripes)?;
        let most = (self.slots.end - self.slots.start) as usize;
        let notes = stripes.iter().find_map(|it| zstd::bulk::decompress(it.bytes, most).ok());
        notes.ok_or_else(|| self.shared.journals.damaged(&self.entry))
    }

    /// Replaces `values` by all the slab's. Its ends must fall between vectors.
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
        let Buffers { coder, values, stripes, places } = self.buffers;
        self.shared.journals.read(&self.entry, stripes_of(wanted), stripes)?;
        for stripe in stripes.iter() {
            let own = places_in_stripe(&self.slots, stripe.number);
            let mut visit = |all: &[u32]| {
                let before = |place| all.partition_point(|&it| (it as usize) < place);
                visit(
                    stripe.number * STRIPE_SLOTS as u64,
                    &all[before(own.start)..before(own.end)],
                );
            };
            if let Some(listed) = stripe.listed_ones(coder, self.shared.job.layout) {
                visit(listed);
            } else if stripe.decode(coder, self.shared.job.layout, values)? {
                vectorised!(self.shared.job.width, |simd| ones(
                    simd,
                    values.plane_mut(0),
                    0,
                    places
                ));
                visit(places);
            } else {
                return Err(self.shared.journals.damaged(&self.entry));
            }
        }
        Ok(())
    }
}

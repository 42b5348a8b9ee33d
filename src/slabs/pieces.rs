//! The solved slabs in slot order, as *pieces*: runs of stripes that are ready for the table.
//!
//! Stripes are copied as they are, except where two slabs share one: those parts are decoded,
//! joined and coded again.

use std::ops::Range;

use super::record::stripes_of;
use super::shared::Shared;
use super::stored::Buffers;
use crate::bits::{Planes, VECTOR_BITS};
use crate::error::Result;
use crate::table::{Draft, STRIPE_SLOTS, Stripe, Stripes};

/// A piece is what one thread reads at a time. It grows to about this many bytes of journal.
const PIECE_BYTES: u64 = 256 << 10;

pub(super) struct Pieces<'a> {
    shared: &'a Shared<'a>,
    /// The slabs' numbers, in slot order.
    pub(super) order: Vec<usize>,
    /// An earlier run left the stripes before this one in the draft.
    pub(super) drafted: u64,
}

impl<'a> Pieces<'a> {
    pub(super) fn new(shared: &'a Shared) -> Self {
        let slabs = shared.slabs;
        let mut order: Vec<usize> = (0..slabs.len()).collect();
        order.sort_unstable_by_key(|&slab| (slabs[slab].start, slabs[slab].end));
        let drafted = shared.journals.parts.stripes_of(shared.drafted_parts).start;
        Self { shared, order, drafted }
    }

    /// The slabs that touch some `stripes`, each with those of them that it touches.
    pub(super) fn slabs_in(
        &self,
        stripes: Range<u64>,
    ) -> impl Iterator<Item = (usize, Range<u64>)> {
        let of = |slab: usize| stripes_of(&self.shared.slabs[slab]);
        let first = self.order.partition_point(|&slab| of(slab).end <= stripes.start);
        self.order[first..].iter().map_while(move |&slab| {
            let Range { start, end } = of(slab);
            (start < stripes.end).then(|| (slab, start.max(stripes.start)..end.min(stripes.end)))
        })
    }

    /// The piece from stripe `start` on, unless that is unsolved or past the end. It lies in one part.
    pub(super) fn starting_at(&self, start: u64) -> Option<Range<u64>> {
        let parts = self.shared.journals.parts;
        let (mut end, mut room) = (parts.stripes_of(parts.of_stripe(start)).end, PIECE_BYTES);
        if start < self.drafted {
            return Draft::pieces(start..end).next();
        }
        for (slab, stripes) in self.slabs_in(start..end) {
            if stripes.start >= end {
                break;
            }
            let all = stripes_of(&self.shared.slabs[slab]);
            let Some(entry) = self.shared.status.entry(slab) else {
                end = stripes.start;
                break;
            };
            let each = entry.length.div_ceil((all.end - all.start).max(1)).max(1);
            let fitting = room.div_ceil(each).max(1);
            if fitting <= stripes.end - stripes.start {
                end = stripes.start + fitting;
            }
            room = room.saturating_sub(each * (stripes.end - stripes.start));
        }
        (start < end).then_some(start..end)
    }

    /// Replaces `piece` by the `wanted` stripes, with their hashes.
    pub(super) fn read(
        &self,
        wanted: Range<u64>,
        buffers: &mut Buffers,
        piece: &mut Stripes,
    ) -> Result<()> {
        let Shared { job, slabs, journals, status, .. } = self.shared;
        let (layout, Buffers { coder, values, stripes, .. }) = (job.layout, buffers);
        let mut joined = Planes::new(STRIPE_SLOTS);
        piece.start_at(wanted.start);
        if wanted.start < self.drafted {
            let damaged = || journals.damaged_draft();
            journals.read_draft(wanted, stripes)?.then_some(()).ok_or_else(damaged)?;
            for stripe in stripes.iter() {
                stripe.decode(coder, layout, values)?.then_some(()).ok_or_else(damaged)?;
                piece.push(|out| stripe.append_with_hash(values, out));
            }
            return Ok(());
        }
        for (slab, touched) in self.slabs_in(wanted) {
            let (entry, slots) = (status.wait_for(slab)?, &slabs[slab]);
            journals.read(&entry, touched, stripes)?;
            for stripe in stripes.iter().filter(|_| !slots.is_empty()) {
                let first = stripe.number * STRIPE_SLOTS as u64;
                let ends_it = slots.end >= layout.slots().min(first + STRIPE_SLOTS as u64);
                if slots.start <= first && ends_it && stripe.has_hash() {
                    piece.push(|out| out.extend_from_slice(stripe.bytes));
                    continue;
                }
                if !stripe.decode(coder, layout, values)? {
                    return Err(journals.damaged(&entry));
                }
                joined.merge(0, values, 0, STRIPE_SLOTS / VECTOR_BITS);
                if ends_it {
                    piece.push(|out| {
                        Stripe::encode(coder, layout, stripe.number, &mut joined, out)
                    })?;
                    joined.reset(STRIPE_SLOTS);
                }
            }
        }
        Ok(())
    }
}

//! Joining all the stripes of a small table into one block.
//!
//! The outcomes of an ending are rare exceptions that come again from stripe to stripe, so together
//! they take as little as a third of the room. An open table decodes that block once, and keeps it.

use super::block::{Coder, Layout, Storage};
use super::directory::PAGE_BLOCKS;
use super::sizes::{JOINED_SLOTS, STRIPE_SLOTS};
use super::stripe::Stripe;
use crate::bits::{Planes, VECTOR_BITS, VectorWidth};
use crate::error::Result;

const ZSTD_LEVEL: i32 = 19;

pub(crate) struct Joiner<'a> {
    layout: &'a dyn Layout,
    coder: Coder,
    values: Planes,
}

/// That of the one block, for so many slots.
struct Joined(u64);

impl Layout for Joined {
    fn slots(&self) -> u64 {
        self.0
    }

    fn storage(&self) -> Storage {
        Storage { zstd_level: ZSTD_LEVEL, ..Storage::QUICKEST }
    }
}

impl<'a> Joiner<'a> {
    /// Until it is joined, the table must have a block for each stripe. So many fill one page of
    /// the directory, and no run reads those back from its draft.
    pub(crate) const MOST_SLOTS: u64 = PAGE_BLOCKS * STRIPE_SLOTS as u64;

    pub(super) fn new(layout: &'a dyn Layout) -> Self {
        Self { layout, coder: Coder::new(VectorWidth::widest()), values: Planes::new(JOINED_SLOTS) }
    }

    pub(super) fn push(&mut self, stripe: Stripe) -> Result<()> {
        let (first, coded) = (stripe.number * STRIPE_SLOTS as u64, stripe.blocks().next());
        let (slots, at) = (first..first + STRIPE_SLOTS as u64, first as usize / VECTOR_BITS);
        let is_sound = self.coder.decode(
            self.layout,
            slots,
            coded.unwrap_or_default(),
            &mut self.values,
            at,
        )?;
        assert!(is_sound, "a journal's checksum vouches for its stripes");
        Ok(())
    }

    /// The coded block.
    pub(super) fn finish(mut self) -> Result<Vec<u8>> {
        let (layout, mut block) = (Joined(self.layout.slots()), Vec::new());
        self.coder.encode(&layout, 0..JOINED_SLOTS as u64, &mut self.values, 0, &mut block)?;
        Ok(block)
    }
}

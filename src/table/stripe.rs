//! A stripe: 2^17 slots, the unit in which values are hashed and handed to the writer.
//!
//! The digest of a table's values is a hash of its stripes' hashes. So it is computed on all cores
//! while the values are still in cache, and does not depend on blocks or codings.

use std::ops::Range;
use std::sync::LazyLock;

use super::block::{Coder, Layout};
use super::coding::{is_listed, read_field, write_field};
use super::sizes::STRIPE_SLOTS;
use crate::bits::{Planes, VECTOR_BITS, set_bits};
use crate::error::Result;

/// A coded stripe: its width, the hash of its values, and its blocks, each after its length. One
/// whose values are all zero has no bytes.
#[derive(Clone, Copy)]
pub(crate) struct Stripe<'a> {
    pub(crate) number: u64,
    pub(crate) bytes: &'a [u8],
}

const HASH_BYTES: usize = 32;
/// In place of the width, in a stripe that was read from a table and so has no hash.
const UNHASHED: u8 = u8::MAX;
static HASH_OF_ZEROS: LazyLock<[u8; HASH_BYTES]> = LazyLock::new(|| blake3::hash(&[]).into());

impl<'a> Stripe<'a> {
    /// Appends stripe `number`, given its values. Zeroes those that are not stored.
    pub(crate) fn encode(
        coder: &mut Coder,
        layout: &dyn Layout,
        number: u64,
        values: &mut Planes,
        out: &mut Vec<u8>,
    ) -> Result<()> {
        Self::encode_with(values, out, |values, out| {
            let mut block = Vec::with_capacity(layout.block_slots() / 8 + 8);
            for (slots, at) in blocks_of(layout, number) {
                block.clear();
                coder.encode(layout, slots, values, at, &mut block)?;
                write_field(out, &block);
            }
            Ok(())
        })
    }

    /// [`Stripe::encode`] for one-bit values, given as the increasing `places` of the ones. That
    /// saves searching for them. Both `places` and `values` are overwritten.
    pub(crate) fn encode_ones(
        coder: &mut Coder,
        layout: &dyn Layout,
        number: u64,
        (places, values): (&mut [u32], &mut Planes),
        out: &mut Vec<u8>,
    ) -> Result<()> {
        values.reset(STRIPE_SLOTS);
        set_bits(values.plane_mut(0), places, 0);
        if !(is_one_block(layout, number) && is_listed(places.len(), STRIPE_SLOTS)) {
            return Self::encode(coder, layout, number, values, out);
        }
        Self::encode_with(values, out, |_, out| {
            let mut block = Vec::with_capacity(2 * places.len() + 64);
            coder.encode_ones(places, &mut block);
            write_field(out, &block);
            Ok(())
        })
    }

    /// Appends a stripe whose blocks come from `append_blocks`. The hash in front of them is filled
    /// in afterwards, since coding the blocks zeroes the slots that are not stored.
    fn encode_with(
        values: &mut Planes,
        out: &mut Vec<u8>,
        append_blocks: impl FnOnce(&mut Planes, &mut Vec<u8>) -> Result<()>,
    ) -> Result<()> {
        let start = out.len();
        out.extend([0; HASH_BYTES + 1]);
        append_blocks(values, out)?;
        Self::fill_in_hash(values, start, out);
        Ok(())
    }

    fn fill_in_hash(values: &mut Planes, start: usize, out: &mut Vec<u8>) {
        out[start + 1..][..HASH_BYTES].copy_from_slice(&ValuesDigest::hash_stripe(values));
        match values.width() {
            0 => out.truncate(start),
            width => out[start] = width as u8,
        }
    }

    /// Appends the stripe that has these coded `blocks`.
    pub(super) fn append_without_hash(blocks: &[&[u8]], out: &mut Vec<u8>) {
        out.push(UNHASHED);
        out.extend([0; HASH_BYTES]);
        blocks.iter().for_each(|block| write_field(out, block));
    }

    /// Appends a copy of this stripe with the hash of its `values`.
    pub(crate) fn append_with_hash(self, values: &mut Planes, out: &mut Vec<u8>) {
        let start = out.len();
        out.extend_from_slice(self.bytes);
        Self::fill_in_hash(values, start, out);
    }

    pub(crate) fn has_hash(self) -> bool {
        self.width() != UNHASHED
    }

    pub(super) fn hash(self) -> &'a [u8] {
        self.bytes.get(1..=HASH_BYTES).unwrap_or(&*HASH_OF_ZEROS)
    }

    pub(super) fn width(self) -> u8 {
        self.bytes.first().copied().unwrap_or(0)
    }

    /// Those of a stripe of zeros never end.
    pub(super) fn blocks(self) -> impl Iterator<Item = &'a [u8]> {
        let mut rest = self.bytes.get(HASH_BYTES + 1..);
        std::iter::from_fn(move || rest.as_mut().map_or(Some(&[][..]), read_field))
    }

    /// Replaces `values` by the stripe's. Returns whether it was well formed.
    pub(crate) fn decode(
        self,
        coder: &mut Coder,
        layout: &dyn Layout,
        values: &mut Planes,
    ) -> Result<bool> {
        values.reset(STRIPE_SLOTS);
        let mut blocks = self.blocks();
        for (slots, at) in blocks_of(layout, self.number) {
            let Some(coded) = blocks.next() else { return Ok(false) };
            if !coder.decode(layout, slots, coded, values, at)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The places of the ones, if the stripe is one block that is coded as a list of them.
    pub(crate) fn listed_ones<'c>(
        self,
        coder: &'c mut Coder,
        layout: &dyn Layout,
    ) -> Option<&'c [u32]> {
        is_one_block(layout, self.number).then_some(())?;
        coder.listed_ones(self.blocks().next()?, STRIPE_SLOTS)
    }
}

/// Coded stripes with consecutive numbers, in a buffer that is used again and again.
#[derive(Default)]
pub(crate) struct Stripes {
    first: u64,
    bytes: Vec<u8>,
    places: Vec<Range<usize>>,
}

impl Stripes {
    /// Starts afresh at stripe `first`. The buffer can then be filled, and its stripes marked.
    pub(crate) fn start_at(&mut self, first: u64) -> &mut Vec<u8> {
        self.first = first;
        self.places.clear();
        self.bytes.clear();
        &mut self.bytes
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Adds the stripe that lies at `place` in the buffer.
    pub(crate) fn mark(&mut self, place: Range<usize>) {
        self.places.push(place);
    }

    /// Adds the stripe that `append` adds to the buffer.
    pub(crate) fn push<T>(&mut self, append: impl FnOnce(&mut Vec<u8>) -> T) -> T {
        let (start, result) = (self.bytes.len(), append(&mut self.bytes));
        self.mark(start..self.bytes.len());
        result
    }

    /// The number after the last stripe's.
    pub(crate) fn end(&self) -> u64 {
        self.first + self.places.len() as u64
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Stripe<'_>> {
        let stripe =
            |(number, place): (_, &Range<_>)| Stripe { number, bytes: &self.bytes[place.clone()] };
        (self.first..).zip(&self.places).map(stripe)
    }
}

/// The layout of so many stripes, each of which is one block.
pub(crate) struct WholeStripes(pub(crate) u64);

impl Layout for WholeStripes {
    fn slots(&self) -> u64 {
        self.0 * STRIPE_SLOTS as u64
    }

    fn block_slots(&self) -> usize {
        STRIPE_SLOTS
    }
}

/// Whether stripe `number` is a single, whole block that stores every slot.
pub(super) fn is_one_block(layout: &dyn Layout, number: u64) -> bool {
    layout.block_slots() == STRIPE_SLOTS
        && !layout.has_unstored_slots()
        && number < layout.slots() / STRIPE_SLOTS as u64
}

/// The slots of each block of stripe `number`, and the vector at which they start within it.
fn blocks_of(layout: &dyn Layout, number: u64) -> impl Iterator<Item = (Range<u64>, usize)> {
    let (first, size) = (number * STRIPE_SLOTS as u64, layout.block_slots());
    let within = (layout.slots() - first).min(STRIPE_SLOTS as u64) as usize;
    let slots = move |at: usize| first + at as u64..first + (at + size) as u64;
    (0..within).step_by(size).map(move |at| (slots(at), at / VECTOR_BITS))
}

/// The digest of a table's values, built from its stripes' hashes in order.
pub(crate) struct ValuesDigest(blake3::Hasher);

impl ValuesDigest {
    pub(crate) fn new(slots: u64) -> Self {
        let mut hasher = blake3::Hasher::new();
        hasher.update(&slots.to_le_bytes());
        Self(hasher)
    }

    /// The hash of a stripe's planes, up to the last that is not all zeros.
    pub(crate) fn hash_stripe(values: &mut Planes) -> [u8; HASH_BYTES] {
        values.trim();
        let mut hasher = blake3::Hasher::new();
        (0..values.width())
            .for_each(|plane| _ = hasher.update(bytemuck::cast_slice(values.plane(plane))));
        hasher.finalize().into()
    }

    pub(crate) fn push(&mut self, stripe_hash: &[u8]) {
        self.0.update(stripe_hash);
    }

    pub(crate) fn finish(&self) -> String {
        self.0.finalize().to_hex().to_string()
    }
}

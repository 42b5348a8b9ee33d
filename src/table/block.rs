//! Encoding and decoding a block: a run of slots that can be read without any other.
//!
//! A block keeps only the slots that its [`Layout`] says are stored. Their values are moved
//! together and split into bit planes. The block is its width in bits and then its planes, or no
//! bytes at all if every value is zero. In format 2 the low planes of wide values are coded together.

use std::ops::Range;

use super::coding::PlaneCoder;
use crate::bits::{
    Packer, Planes, Simd, Unpacker, VECTOR_BITS, Vector, VectorWidth, count_ones, vectorised,
    words, words_mut,
};
use crate::error::Result;

pub(crate) const USUAL_BLOCK_SLOTS: usize = 1 << 13;

/// Narrower values are coded as well by planes, of which a byte holds eight.
const LEAST_WIDTH_IN_BYTES: usize = 3;

/// The choices that a table's writer makes, beside the size of its blocks.
#[derive(Clone, Copy)]
pub(crate) struct Storage {
    /// The version of the format. A table has the lowest that will do, so that old programs read it.
    pub(crate) format: u32,
    pub(crate) zstd_level: i32,
    /// The fewest wide values that zstd may take for a repeat, or 0 to leave that to its level.
    pub(crate) least_repeat: u32,
    /// In a table of outcomes that leaves to a probe what one move shows: the slots below which
    /// that includes the moves to later slots.
    pub(crate) lookahead: Option<u64>,
    /// Whether the writer joins all blocks into one, so that zstd sees what they share. See [`Joiner`](super::Joiner).
    pub(crate) is_joined: bool,
}

impl Storage {
    pub(crate) const QUICKEST: Self =
        Self { format: 1, zstd_level: 1, least_repeat: 0, lookahead: None, is_joined: false };
}

/// What a table must know of a game's slots.
pub(crate) trait Layout: Send + Sync {
    /// One more than the highest slot.
    fn slots(&self) -> u64;

    /// The slots in a block: a power of two from 512 to a stripe's. About 1 kB when coded is best.
    fn block_slots(&self) -> usize {
        USUAL_BLOCK_SLOTS
    }

    fn storage(&self) -> Storage {
        Storage::QUICKEST
    }

    /// Whether some slots are left out, being illegal or answered by a rule.
    fn has_unstored_slots(&self) -> bool {
        false
    }

    /// Overwrites `mask` with a bit for each slot of the block from `first` on, set if it is stored.
    fn mark_stored(&self, _width: VectorWidth, _first: u64, _mask: &mut [Vector]) -> Result<()> {
        Ok(())
    }
}

/// Encodes and decodes blocks, reusing its buffers.
pub(crate) struct Coder {
    width: VectorWidth,
    planes: PlaneCoder,
    /// A bit for each slot of the current block, set if it is stored. Empty if all of them are.
    mask: Vec<Vector>,
    /// The values of the stored slots alone.
    packed: Planes,
}

impl Coder {
    pub(crate) fn new(width: VectorWidth) -> Self {
        Self { width, planes: PlaneCoder::default(), mask: Vec::new(), packed: Planes::default() }
    }

    /// Fills in the mask for the block of `slots`, and empties `packed`.
    fn load_mask(&mut self, layout: &dyn Layout, slots: &Range<u64>) -> Result<()> {
        if !layout.has_unstored_slots() {
            self.mask.clear();
            return Ok(());
        }
        let length = (slots.end - slots.start) as usize;
        self.mask.resize(length / VECTOR_BITS, Vector::ZEROS);
        self.packed.reset(length + VECTOR_BITS);
        layout.mark_stored(self.width, slots.start, &mut self.mask)
    }

    /// Appends the block of `slots`, whose values lie in `values` from vector `at` on. Zeroes
    /// those that are not stored.
    pub(crate) fn encode(
        &mut self,
        layout: &dyn Layout,
        slots: Range<u64>,
        values: &mut Planes,
        at: usize,
        out: &mut Vec<u8>,
    ) -> Result<()> {
        if values.width() == 0 {
            return Ok(());
        }
        self.load_mask(layout, &slots)?;
        let (Self { width, planes, mask, packed }, storage) = (self, layout.storage());
        let (mut length, vectors) = sizes(layout, &slots);
        let (values, at) = if mask.is_empty() {
            (&*values, at)
        } else {
            for plane in 0..values.width() {
                let (bits, packed) = (&mut values.plane_mut(plane)[at..], packed.push_plane());
                length = vectorised!(*width, with_pext | simd | pack(simd, mask, bits, packed));
            }
            (&*packed, 0)
        };
        let bits =
            |plane: usize| &values.plane(plane)[at..at + vectors.min(length.div_ceil(VECTOR_BITS))];
        let has_ones = |&plane: &usize| words(bits(plane)).iter().any(|&word| word != 0);
        let Some(highest) = (0..values.width()).rfind(has_ones) else { return Ok(()) };
        out.push(highest as u8 + 1);
        let mut done = 0;
        if storage.format > 1 && highest + 1 >= LEAST_WIDTH_IN_BYTES {
            planes.encode_bytes(
                values,
                (at, length),
                (storage.zstd_level, storage.least_repeat),
                out,
            );
            done = u8::BITS as usize;
        }
        for bits in (done..=highest).map(bits) {
            vectorised!(*width, |simd| planes.encode(simd, bits, length, storage.zstd_level, out));
        }
        Ok(())
    }

    /// Decodes the block of `slots` into `values` from vector `at` on, where they must be zero.
    /// Returns whether `coded` was well formed.
    pub(crate) fn decode(
        &mut self,
        layout: &dyn Layout,
        slots: Range<u64>,
        mut coded: &[u8],
        values: &mut Planes,
        at: usize,
    ) -> Result<bool> {
        let Some(&count @ 0..=64) = coded.split_off_first() else {
            return Ok(coded.is_empty());
        };
        self.load_mask(layout, &slots)?;
        let (Self { width, planes, mask, packed }, count) = (self, count.into());
        let mut decode = |values: &mut Planes, at: usize, length: usize| {
            vectorised!(*width, |_simd| planes.decode(&mut coded, count, values, (at, length)))
                .is_some()
                && coded.is_empty()
        };
        if mask.is_empty() {
            return Ok(decode(values, at, sizes(layout, &slots).0));
        }
        let is_sound =
            decode(packed, 0, vectorised!(*width, |_simd| count_ones(words(mask))) as usize);
        for plane in 0..packed.width() {
            let mut unpacker = Unpacker::new(words(packed.plane(plane)));
            let bits = &mut values.plane_mut(plane)[at..];
            vectorised!(
                *width,
                with_pext
                    | simd
                    | for (bits, mask) in bits.iter_mut().zip(&*mask) {
                        unpacker.pop_masked(simd, mask, bits);
                    }
            );
        }
        Ok(is_sound)
    }

    /// Appends a block of one-bit values that [`is_listed`](super::coding::is_listed), from the
    /// `places` of its ones, which are overwritten.
    pub(super) fn encode_ones(&mut self, places: &mut [u32], out: &mut Vec<u8>) {
        out.push(1);
        vectorised!(self.width, |_simd| self.planes.encode_ones(places, out));
    }

    /// A short cut for a block of `length` one-bit values, all stored, that is coded as a list of
    /// its ones: their places. `None` for any other block.
    pub(super) fn listed_ones(&mut self, coded: &[u8], length: usize) -> Option<&[u32]> {
        let (plane, planes) = (coded.strip_prefix(&[1])?, &mut self.planes);
        vectorised!(self.width, |_simd| PlaneCoder::listed_ones(planes, plane, length))
    }
}

/// Moves the `bits` that the mask has together, and clears the others. Returns how many there are.
#[inline(always)]
fn pack(simd: impl Simd, mask: &[Vector], bits: &mut [Vector], packed: &mut [Vector]) -> usize {
    let mut packer = Packer::new(words_mut(packed));
    for (bits, mask) in bits.iter_mut().zip(mask) {
        packer.push_masked(simd, bits, mask);
        *bits = simd.and(*bits, *mask);
    }
    let length = packer.finish();
    words_mut(packed)[length.div_ceil(64)..][..8].fill(0);
    length
}

/// The slots of a block that lie within the table, and the vectors that the whole block spans.
fn sizes(layout: &dyn Layout, slots: &Range<u64>) -> (usize, usize) {
    let within = slots.end.min(layout.slots()) - slots.start;
    (within as usize, (slots.end - slots.start) as usize / VECTOR_BITS)
}

//! Encoding and decoding a block: a run of slots that can be read without any other.
//!
//! A block keeps only the slots that its [`Layout`] says are stored. Their values are moved
//! together and split into bit planes, and each plane is coded by itself. The block is its width
//! in bits and then its planes, or no bytes at all if every value is zero.

use std::ops::Range;

use super::coding::PlaneCoder;
use crate::bits::{
    Packer, Planes, Simd, Unpacker, VECTOR_BITS, Vector, VectorWidth, count_ones, vectorised,
    words, words_mut,
};
use crate::error::Result;

pub(crate) const USUAL_BLOCK_SLOTS: usize = 1 << 13;

/// What a table must know of a game's slots.
pub(crate) trait Layout: Send + Sync {
    /// One more than the highest slot.
    fn slots(&self) -> u64;

    /// The slots in a block: a power of two from 512 to a stripe's. About 1 kB when coded is best.
    fn block_slots(&self) -> usize {
        USUAL_BLOCK_SLOTS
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
    /// One plane of the stored slots alone.
    packed: Vec<Vector>,
}

impl Coder {
    pub(crate) fn new(width: VectorWidth) -> Self {
        Self { width, planes: PlaneCoder::default(), mask: Vec::new(), packed: Vec::new() }
    }

    /// Fills in the mask for the block of `slots`.
    fn load_mask(&mut self, layout: &dyn Layout, slots: &Range<u64>) -> Result<()> {
        if !layout.has_unstored_slots() {
            self.mask.clear();
            return Ok(());
        }
        self.mask.resize((slots.end - slots.start) as usize / VECTOR_BITS, Vector::ZEROS);
        self.packed.resize(self.mask.len() + 1, Vector::ZEROS);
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
        let (length, vectors) = sizes(layout, &slots);
        // The first byte is the width. Planes of zeros at the top are cut off afterwards.
        let (start, mut end) = (out.len(), out.len());
        out.push(0);
        for plane in 0..values.width() {
            let bits = &mut values.plane_mut(plane)[at..at + vectors];
            let plane_start = out.len();
            vectorised!(self.width, with_pext | simd | self.encode_plane(simd, bits, length, out));
            if out[plane_start..] != [0] {
                (out[start], end) = (plane as u8 + 1, out.len());
            }
        }
        out.truncate(end);
        Ok(())
    }

    #[inline(always)]
    fn encode_plane(
        &mut self,
        simd: impl Simd,
        bits: &mut [Vector],
        length: usize,
        out: &mut Vec<u8>,
    ) {
        let (bits, length) = if self.mask.is_empty() {
            (&*bits, length)
        } else {
            let mut packer = Packer::new(words_mut(&mut self.packed));
            for (bits, mask) in bits.iter_mut().zip(&self.mask) {
                packer.push_masked(simd, bits, mask);
                *bits = simd.and(*bits, *mask);
            }
            let length = packer.finish();
            words_mut(&mut self.packed)[length.div_ceil(64)..][..8].fill(0);
            (self.packed.as_slice(), length)
        };
        self.planes.encode(simd, bits, length, out);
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
        let Some(&width @ 0..=64) = coded.split_off_first() else {
            return Ok(coded.is_empty());
        };
        self.load_mask(layout, &slots)?;
        let (length, vectors) = sizes(layout, &slots);
        let sound = (0..width.into()).all(|plane| {
            let bits = &mut values.plane_mut(plane)[at..at + vectors];
            vectorised!(
                self.width,
                with_pext | simd | self.decode_plane(simd, &mut coded, length, bits)
            )
            .is_some()
        });
        Ok(sound && coded.is_empty())
    }

    #[inline(always)]
    fn decode_plane(
        &mut self,
        simd: impl Simd,
        coded: &mut &[u8],
        length: usize,
        bits: &mut [Vector],
    ) -> Option<()> {
        if self.mask.is_empty() {
            return self.planes.decode(coded, length, bits);
        }
        let length = count_ones(words(&self.mask)) as usize;
        self.packed[..length.div_ceil(VECTOR_BITS)].fill(Vector::ZEROS);
        self.planes.decode(coded, length, &mut self.packed)?;
        let mut unpacker = Unpacker::new(words(&self.packed));
        for (bits, mask) in bits.iter_mut().zip(&self.mask) {
            unpacker.pop_masked(simd, mask, bits);
        }
        Some(())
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

/// The slots of a block that lie within the table, and the vectors that the whole block spans.
fn sizes(layout: &dyn Layout, slots: &Range<u64>) -> (usize, usize) {
    let within = slots.end.min(layout.slots()) - slots.start;
    (within as usize, (slots.end - slots.start) as usize / VECTOR_BITS)
}

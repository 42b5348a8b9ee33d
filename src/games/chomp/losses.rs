//! A slab's losses, which are all that later slabs need of it: two bytes each.

use std::ops::Range;
use std::sync::Arc;

use crate::bits::{Simd, Vector, set_bit};
use crate::slabs::Cacheable;

const CHUNK_BITS: u32 = 16;
/// How many losses ahead of the one being marked are asked for from memory.
const AHEAD: usize = 256;

/// Increasing offsets, split into chunks of 2^16 slots so that only the low bits are stored.
#[derive(Default)]
pub(super) struct Losses {
    lows: Vec<u16>,
    /// For each chunk, the losses before it; then all of them.
    starts: Vec<u32>,
}

impl Losses {
    /// The `offsets` into a run of so many `slots`.
    pub(super) fn new(offsets: &[u32], slots: u64) -> Self {
        let before = |chunk: u64| {
            offsets.partition_point(|&offset| u64::from(offset) < chunk << CHUNK_BITS) as u32
        };
        let starts = (0..=slots.div_ceil(1 << CHUNK_BITS)).map(before).collect();
        Self { lows: offsets.iter().map(|&offset| offset as u16).collect(), starts }
    }
}

impl Cacheable for Losses {
    fn bytes(&self) -> u64 {
        (2 * self.lows.len() + 4 * self.starts.len() + 200) as u64
    }
}

/// Reads losses in order, one stretch of slots after another.
pub(super) struct Cursor {
    losses: Arc<Losses>,
    offset: usize,
    next: usize,
}

impl Cursor {
    pub(super) fn new(losses: Arc<Losses>, offset: usize) -> Self {
        let (chunk, low) = (offset >> CHUNK_BITS, offset as u16);
        let first = losses.starts[chunk] as usize;
        let in_chunk = &losses.lows[first..losses.starts[chunk + 1] as usize];
        Self { next: first + in_chunk.partition_point(|&it| it < low), losses, offset }
    }

    /// Lays the next slots over the `places` of `bits`, and sets those that are losses.
    #[inline(always)]
    pub(super) fn mark(&mut self, simd: impl Simd, bits: &mut [Vector], places: Range<usize>) {
        let Losses { lows, starts } = &*self.losses;
        let (end, mut next) = (self.offset + places.len(), self.next);
        for chunk in self.offset >> CHUNK_BITS..end.div_ceil(1 << CHUNK_BITS) {
            let shift = (places.start + (chunk << CHUNK_BITS)).wrapping_sub(self.offset);
            let is_due = |low: u16| usize::from(low) < end - (chunk << CHUNK_BITS);
            let mut unmarked = &lows[next..starts[chunk + 1] as usize];
            while let Some((eight, rest)) = unmarked.split_first_chunk::<8>()
                && is_due(eight[7])
            {
                simd.prefetch(eight.as_ptr().wrapping_add(AHEAD));
                for &low in eight {
                    set_bit(bits, shift.wrapping_add(low.into()));
                }
                unmarked = rest;
            }
            while let [low, rest @ ..] = unmarked
                && is_due(*low)
            {
                set_bit(bits, shift.wrapping_add((*low).into()));
                unmarked = rest;
            }
            next = starts[chunk + 1] as usize - unmarked.len();
        }
        (self.offset, self.next) = (end, next);
    }
}

//! What has been proved, by position, for all threads. It holds whole keys, so no position is ever
//! taken for another, and when it is full it keeps what took most work.
//!
//! A bucket is a cache line of entries. An entry is a word of data and then its key. The data has a
//! version, which is odd during a write, so a reader can tell whether the key was the data's own.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, fence};

use parking_lot::Mutex;

use super::scale::{Known, Scale};
use crate::bits::Unsigned;
use crate::sys::{Atomics, on_threads};

const BUCKET_WORDS: usize = 8;
pub(super) const BUCKET_BYTES: u64 = 8 * BUCKET_WORDS as u64;

/// Above the 32 bits of what is known, the data has these.
const BEST_SHIFT: u32 = 32;
const WORK_SHIFT: u32 = 40;
const SIDE: u64 = 1 << 46;
const WRITING: u64 = 1 << 47;

/// What tells a class of positions from all others.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Key {
    low: u64,
    high: u64,
    /// One bit more, for a board that fills the words. It is in its place in the data.
    side: u64,
}

impl Key {
    #[inline(always)]
    pub(crate) fn new(bits: impl Unsigned, side: bool) -> Self {
        Self { low: bits.low(), high: (bits >> 32 >> 32).low(), side: u64::from(side) * SIDE }
    }

    #[inline(always)]
    pub(super) fn hash(self) -> u64 {
        let folded = self.low ^ self.high.wrapping_mul(0xc2b2_ae3d_27d4_eb4f) ^ self.side;
        (folded ^ folded >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    pub(super) known: Known,
    /// The place of the move that settled a question, counted from 1, or 0.
    pub(super) best: u8,
    /// The bits of the number of positions that were searched, below 64. Only an empty entry has 0.
    pub(super) work: u8,
}

impl Entry {
    #[inline(always)]
    fn of(data: u64) -> Self {
        let (best, work) = ((data >> BEST_SHIFT) as u8, (data >> WORK_SHIFT) as u8 & 63);
        Self { known: Known(data as u32), best, work }
    }
}

pub(crate) struct Transpositions {
    words: Atomics<AtomicU64>,
    pub(super) buckets: u64,
    scale: Scale,
    /// The positions that have been searched with it, and with those that it has grown from.
    pub(super) searched: AtomicU64,
    /// Those that have been stored in it.
    pub(super) stored: AtomicU64,
}

/// In each method, `is_wide` says whether keys take both their words.
impl Transpositions {
    pub(super) fn new(buckets: u64, scale: Scale) -> Self {
        let words = Atomics::zeroed(buckets as usize * BUCKET_WORDS);
        Self { words, buckets, scale, searched: 0.into(), stored: 0.into() }
    }

    /// Buckets keep their order, so each of the `threads` fills a stretch of its own.
    pub(super) fn grown(&self, buckets: u64, is_wide: bool, threads: usize) -> Self {
        let searched = self.searched.load(Relaxed).into();
        let grown = Self { searched, ..Self::new(buckets, self.scale) };
        let share = (self.buckets as usize).div_ceil(threads);
        let stretches = Mutex::new(self.words.as_chunks().0.chunks(share));
        let copy = || {
            for bucket in std::iter::from_fn(|| stretches.lock().next()).flatten() {
                let held = Self::entries(bucket, is_wide).filter_map(Self::read);
                held.filter(|(_, entry)| entry.work > 0)
                    .for_each(|(key, entry)| grown.insert(key, entry, is_wide));
            }
        };
        on_threads(threads, &copy);
        grown
    }

    #[inline(always)]
    pub(super) fn bucket(&self, key: Key) -> &[AtomicU64; BUCKET_WORDS] {
        let place = (u128::from(key.hash()) * u128::from(self.buckets)) >> 64;
        &self.words.as_chunks().0[place as usize]
    }

    #[inline(always)]
    fn entries(
        bucket: &[AtomicU64; BUCKET_WORDS],
        is_wide: bool,
    ) -> impl Iterator<Item = &[AtomicU64]> {
        bucket.chunks_exact(2 + usize::from(is_wide))
    }

    #[inline(always)]
    fn read(words: &[AtomicU64]) -> Option<(Key, Entry)> {
        let data = words[0].load(Acquire);
        let (low, high) =
            (words[1].load(Relaxed), words.get(2).map_or(0, |word| word.load(Relaxed)));
        fence(Acquire);
        let is_whole = data & WRITING == 0 && words[0].load(Relaxed) == data;
        is_whole.then_some((Key { low, high, side: data & SIDE }, Entry::of(data)))
    }

    #[inline(always)]
    pub(super) fn get(&self, key: Key, is_wide: bool) -> Entry {
        for words in Self::entries(self.bucket(key), is_wide) {
            if words[1].load(Relaxed) == key.low
                && let Some((_, entry)) = Self::read(words).filter(|&(held, _)| held == key)
            {
                return entry;
            }
        }
        Entry::default()
    }

    /// Adds to what is known of the position. It does nothing if another thread is in the way.
    #[inline(always)]
    pub(super) fn insert(&self, key: Key, mut entry: Entry, is_wide: bool) {
        let bucket = self.bucket(key);
        let (mut place, mut least) = (&bucket[..2], u8::MAX);
        for words in Self::entries(bucket, is_wide) {
            let Some((held, old)) = Self::read(words) else { return };
            if held == key {
                let best = if entry.best == 0 { old.best } else { entry.best };
                let known = self.scale.merged(old.known, entry.known);
                (place, entry) = (words, Entry { known, best, work: entry.work.max(old.work) });
                break;
            }
            (place, least) = std::hint::select_unpredictable(
                old.work < least,
                (words, old.work),
                (place, least),
            );
        }
        let version = place[0].fetch_or(WRITING, Acquire) & WRITING.wrapping_neg();
        if version & WRITING == 0 {
            fence(Release);
            place[1..]
                .iter()
                .zip([key.low, key.high])
                .for_each(|(word, bits)| word.store(bits, Relaxed));
            let Entry { known: Known(known), best, work } = entry;
            let data =
                u64::from(known) | u64::from(best) << BEST_SHIFT | u64::from(work) << WORK_SHIFT;
            place[0].store(version.wrapping_add(2 * WRITING) | key.side | data, Release);
        }
    }
}

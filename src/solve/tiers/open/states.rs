//! A small number for every place of a tier, which threads share, in as few bits as will do.

use std::io;
use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::bits::{Simd, VectorWidth, vectorised};
use crate::game::sets::members;
use crate::solve::tiers::checkpoint::{Put, Take};
use crate::sys::Atomics;

const WORDS_AT_ONCE: usize = 1 << 13;

/// Several to a word, so that they can be looked through a word at a time.
pub(super) struct States {
    pub(super) words: Atomics<AtomicU64>,
    /// 8, 16 or 32.
    pub(super) bits: u32,
}

impl States {
    pub(super) fn bytes(places: u64, bits: u32) -> u64 {
        8 * (places * u64::from(bits)).div_ceil(64)
    }

    /// All 0.
    pub(super) fn new(places: u64, bits: u32) -> Self {
        Self { words: Atomics::zeroed(Self::bytes(places, bits) as usize / 8), bits }
    }

    pub(super) fn write(&self, put: Put) -> io::Result<()> {
        self.words.chunks(WORDS_AT_ONCE).try_for_each(|words| {
            put(bytemuck::cast_slice(&Vec::from_iter(words.iter().map(|it| it.load(Relaxed)))))
        })
    }

    pub(super) fn read(places: u64, bits: u32, take: Take) -> Option<Self> {
        let states = [8, 16, 32].contains(&bits).then(|| Self::new(places, bits))?;
        let mut read = vec![0_u64; WORDS_AT_ONCE];
        for words in states.words.chunks(WORDS_AT_ONCE) {
            take(bytemuck::cast_slice_mut(&mut read[..words.len()]))?;
            words.iter().zip(&read).for_each(|(word, &it)| word.store(it, Relaxed));
        }
        Some(states)
    }

    #[inline(always)]
    pub(super) fn highest(&self) -> u32 {
        u32::MAX >> (32 - self.bits)
    }

    #[inline(always)]
    pub(super) fn get(&self, place: u64) -> u32 {
        let (word, shift) = locate(&self.words, self.bits, place);
        (word.load(Relaxed) >> shift) as u32 & self.highest()
    }

    /// Keeps the places whose states are `wanted`. The loop has no branch, so all its waits for
    /// memory are under way at once.
    #[inline(always)]
    pub(super) fn retain(&self, places: &mut Vec<u64>, wanted: impl Fn(u32) -> bool) {
        let (words, bits, highest) = (&*self.words, self.bits, self.highest());
        let (list, mut kept) = (places.as_mut_slice(), 0);
        for nth in 0..list.len() {
            let (word, shift) = locate(words, bits, list[nth]);
            list[kept] = list[nth];
            kept += usize::from(wanted((word.load(Relaxed) >> shift) as u32 & highest));
        }
        places.truncate(kept);
    }

    /// Replaces the states of some places by what `next` makes of them, and keeps the places that it
    /// has changed to the state `wanted`.
    #[inline(always)]
    pub(super) fn update(&self, places: &mut Vec<u64>, next: impl Fn(u32) -> u32, wanted: u32) {
        let (words, bits, highest) = (&*self.words, self.bits, self.highest());
        let (list, mut kept) = (places.as_mut_slice(), 0);
        for nth in 0..list.len() {
            let (word, shift) = locate(words, bits, list[nth]);
            let (mut old, mut new) = (0, 0);
            let _ = word.fetch_update(Relaxed, Relaxed, |word| {
                old = (word >> shift) as u32 & highest;
                new = next(old);
                (new != old).then_some(word ^ u64::from(old ^ new) << shift)
            });
            list[kept] = list[nth];
            kept += usize::from((new != old) & (new == wanted));
        }
        places.truncate(kept);
    }

    /// Unless another thread has changed it.
    #[inline(always)]
    pub(super) fn replace(&self, place: u64, old: u32, new: u32) {
        let (word, shift) = locate(&self.words, self.bits, place);
        let _ = word.fetch_update(Relaxed, Relaxed, |word| {
            let is_unchanged = (word >> shift) as u32 & self.highest() == old;
            is_unchanged.then_some(word ^ u64::from(old ^ new) << shift)
        });
    }

    /// In a word that no other thread uses meanwhile.
    #[inline(always)]
    pub(super) fn set(&self, place: u64, state: u32) {
        let (word, shift) = locate(&self.words, self.bits, place);
        word.store(word.load(Relaxed) ^ u64::from(self.get(place) ^ state) << shift, Relaxed);
    }

    /// The same for a run of places.
    pub(super) fn fill(&self, first: u64, states: impl Iterator<Item = u32>) {
        (first..).zip(states).for_each(|(place, state)| self.set(place, state));
    }

    /// Appends the places that have a `state` other than 0. The range starts at a word.
    pub(super) fn find(&self, places: Range<u64>, state: u32, found: &mut Vec<u64>) {
        let (ones, a_word) = (u64::MAX / u64::from(self.highest()), 64 / u64::from(self.bits));
        let (wanted, tops) = (ones * u64::from(state), ones << (self.bits - 1));
        let words = (places.start / a_word) as usize..places.end.div_ceil(a_word) as usize;
        let runs = self.words[words].chunks(self.bits as usize);
        vectorised!(
            VectorWidth::widest(),
            with_pext
                | simd
                | for (first, run) in places.step_by(64).zip(runs) {
                    // A bit for each of 64 places, which spares most of the branches that are hard to foresee.
                    let mut equal = 0;
                    for word in run.iter().rev() {
                        // The sum carries into a state's top bit unless its other bits are those wanted.
                        let differing = word.load(Relaxed) ^ wanted;
                        equal = equal << a_word
                            | simd.extract(!(((differing & !tops) + !tops) | differing), tops);
                    }
                    for nth in members(equal) {
                        found.push(first + nth as u64);
                    }
                }
        )
    }
}

/// The word of a place, and the first bit of its state.
#[inline(always)]
fn locate(words: &[AtomicU64], bits: u32, place: u64) -> (&AtomicU64, u64) {
    let bit = place * u64::from(bits);
    (&words[(bit / 64) as usize], bit % 64)
}

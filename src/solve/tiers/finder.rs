//! Sorted keys in memory, and a quick way to find the places of many of them.

use std::borrow::Cow;
use std::hint::select_unpredictable;

use crate::bits::Unsigned;

/// The directory has about one entry for so many keys.
const KEYS_AN_ENTRY: usize = 4;
/// So many searches advance together, so that their waits for memory overlap.
const LANES: usize = 16;

/// Many keys may crowd into a few entries, and a search there waits for memory at every step. Then
/// every so many keys are a *sample*, which is searched first.
const SAMPLE_STEP: usize = 16;
const FEWEST_KEYS_SAMPLED: usize = 1 << 18;
/// The keys in the entry of an average key, from which on they are crowded.
const CROWD: usize = 64;

/// Keys are kept as offsets from the first, in half the room if they are close enough together.
#[derive(Default)]
pub(super) struct Finder<K> {
    first: K,
    len: usize,
    /// Offsets that agree above this many bits share an entry of the directory.
    shift: usize,
    /// The place of the first offset of each entry, and then the number of keys.
    directory: Vec<u32>,
    /// In place of the directory.
    sample: Option<Box<Self>>,
    offsets: Offsets<K>,
}

#[derive(Default)]
enum Offsets<K> {
    /// They are 0, 1, 2 and so on, like the slots of an index.
    #[default]
    Consecutive,
    Narrow(Vec<u32>),
    Wide(Vec<K>),
}

impl<K: Unsigned> Finder<K> {
    pub(super) fn consecutive(first: K, len: usize) -> Self {
        Self { first, len, ..Self::default() }
    }

    /// `keys` must rise, and there must be one at least.
    pub(super) fn new(keys: Cow<[K]>) -> Self {
        let (first, len) = (keys[0], keys.len());
        let span = keys[len - 1] - first;
        if span == K::widen(len as u64 - 1) {
            return Self::consecutive(first, len);
        }
        let shift = span.bit_length().saturating_sub((len / KEYS_AN_ENTRY + 2).ilog2() as usize);
        let entry_of = |key: K| ((key - first) >> shift).low() as usize;
        let entries = keys.chunk_by(|&a, &b| entry_of(a) == entry_of(b));
        let is_crowded = len >= FEWEST_KEYS_SAMPLED
            && entries.map(|it| (it.len() as u64).pow(2)).sum::<u64>() > (CROWD * len) as u64;
        let sample = || Self::new(keys.iter().copied().step_by(SAMPLE_STEP).collect()).into();
        let (sample, mut directory) = (is_crowded.then(sample), Vec::new());
        if !is_crowded {
            directory.resize(entry_of(keys[len - 1]) + 2, 0);
            (1..).zip(&*keys).for_each(|(end, &key)| directory[entry_of(key) + 1] = end);
            (1..directory.len())
                .for_each(|nth| directory[nth] = directory[nth].max(directory[nth - 1]));
        }
        let offsets = if span.bit_length() <= 32 {
            Offsets::Narrow(keys.iter().map(|&key| (key - first).low() as u32).collect())
        } else {
            let mut keys = keys.into_owned();
            keys.iter_mut().for_each(|key| *key = *key - first);
            Offsets::Wide(keys)
        };
        Self { first, len, shift, directory, sample, offsets }
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.directory)
            + self.sample.as_ref().map_or(0, |it| it.bytes())
            + match &self.offsets {
                Offsets::Consecutive => 0,
                Offsets::Narrow(offsets) => size_of_val(&**offsets),
                Offsets::Wide(offsets) => size_of_val(&**offsets),
            }
    }

    #[inline]
    pub(super) fn key(&self, place: u64) -> K {
        self.first
            + match &self.offsets {
                Offsets::Consecutive => K::widen(place),
                Offsets::Narrow(offsets) => K::widen(offsets[place as usize].into()),
                Offsets::Wide(offsets) => offsets[place as usize],
            }
    }

    /// Appends the place of each of `keys`, or one that is out of range if it is not here.
    pub(super) fn find(&self, keys: &[K], places: &mut Vec<u32>) {
        self.locate(keys, true, places);
    }

    /// Unless it `is_exact`, a key between two gets the place of the lower.
    fn locate(&self, keys: &[K], is_exact: bool, places: &mut Vec<u32>) {
        match &self.offsets {
            Offsets::Consecutive => places.extend(keys.iter().map(|key| {
                key.wrapping_sub(&self.first).min(K::widen(u32::MAX.into())).low() as u32
            })),
            Offsets::Narrow(offsets) => {
                self.search(offsets, |it| K::widen(it.into()), (keys, is_exact), places)
            }
            Offsets::Wide(offsets) => self.search(offsets, |it| it, (keys, is_exact), places),
        }
    }

    /// Replaces `places` by the same, for a tier that may be too large for 32 bits.
    pub(super) fn find_wide(&self, keys: &[K], places: &mut Vec<u64>) {
        places.clear();
        if let Offsets::Consecutive = self.offsets {
            let place = |key: &K| key.wrapping_sub(&self.first).min(K::widen(u64::MAX)).low();
            return places.extend(keys.iter().map(place));
        }
        let mut narrow = Vec::with_capacity(keys.len());
        self.find(keys, &mut narrow);
        places.extend(narrow.into_iter().map(u64::from));
    }

    /// Binary searches without branches. Each goes on for as long as the longest of its lanes, past
    /// the end of its own entry if need be, where all offsets are larger.
    #[inline(always)]
    fn search<T: Copy>(
        &self,
        offsets: &[T],
        widen: impl Fn(T) -> K,
        (keys, is_exact): (&[K], bool),
        places: &mut Vec<u32>,
    ) {
        let Some(last) = offsets.len().checked_sub(1) else { return };
        let (first_place, last_entry) = (places.len(), self.directory.len().saturating_sub(2));
        match &self.sample {
            Some(sample) => sample.locate(keys, false, places),
            None => places.resize(first_place + keys.len(), 0),
        }
        let offset_at = |place: usize| widen(offsets[place.min(last)]);
        for (keys, places) in keys.chunks(LANES).zip(places[first_place..].chunks_mut(LANES)) {
            let (mut wanted, mut found, mut span) = ([K::zero(); LANES], [0; LANES], 0);
            for (lane, (key, &place)) in keys.iter().zip(&*places).enumerate() {
                wanted[lane] = key.wrapping_sub(&self.first);
                if self.sample.is_some() {
                    (found[lane], span) = (place as usize * SAMPLE_STEP, SAMPLE_STEP);
                } else {
                    let entry = (wanted[lane] >> self.shift).min(K::widen(last_entry as u64)).low()
                        as usize;
                    found[lane] = self.directory[entry] as usize;
                    span = span.max(self.directory[entry + 1] as usize - found[lane]);
                }
            }
            while span > 1 {
                let half = span / 2;
                for (found, &wanted) in found.iter_mut().zip(&wanted) {
                    let middle = *found + half;
                    *found = select_unpredictable(offset_at(middle) <= wanted, middle, *found);
                }
                span -= half;
            }
            for ((place, found), wanted) in places.iter_mut().zip(found).zip(wanted) {
                let (offset, found) = (offset_at(found), found.min(last) as u32);
                *place = match is_exact {
                    true => select_unpredictable(offset == wanted, found, u32::MAX),
                    false => found - u32::from(offset > wanted),
                };
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_are_those_of_a_plain_search() {
        let mut random = fastrand::Rng::with_seed(3);
        for (count, bits) in
            [(1, 4), (2, 64), (200, 3), (900, 12), (5000, 32), (5000, 64), (600_000, 64)]
        {
            let mut clustered =
                || 100_u64.saturating_add(random.u64(..) >> random.u32(64 - bits..64));
            let mut keys: Vec<u64> = (0..count).map(|_| clustered()).collect();
            keys.sort_unstable();
            keys.dedup();
            let wanted =
                keys.iter().flat_map(|&key| [key, key - 1, key.wrapping_add(1 << 32), !key]);
            let (finder, wanted, mut places) =
                (Finder::new(keys.as_slice().into()), Vec::from_iter(wanted), vec![]);
            finder.find(&wanted, &mut places);
            assert_eq!(finder.sample.is_some(), count > FEWEST_KEYS_SAMPLED);
            assert_eq!(places.len(), wanted.len());
            for (key, place) in wanted.into_iter().zip(places) {
                let place = Some(place as usize).filter(|&place| place < keys.len());
                assert_eq!(place, keys.binary_search(&key).ok());
                assert!(place.is_none_or(|place| finder.key(place as u64) == key));
            }
        }
    }
}

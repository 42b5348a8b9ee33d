//! Sorted keys in memory, and a quick way to find the places of many of them.

use std::hint::select_unpredictable;

use crate::bits::Unsigned;

/// The directory has about one entry for so many keys.
const KEYS_AN_ENTRY: usize = 4;
/// So many searches advance together, so that their waits for memory overlap.
const LANES: usize = 8;

/// Keys are kept as offsets from the first, in half the room if they are close enough together.
#[derive(Default)]
pub(super) struct Finder<K> {
    first: K,
    len: usize,
    /// Offsets that agree above this many bits share an entry of the directory.
    shift: usize,
    /// The place of the first offset of each entry, and then the number of keys.
    directory: Vec<u32>,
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
    pub(super) fn new(keys: &[K]) -> Self {
        let (first, len) = (keys[0], keys.len());
        let span = keys[len - 1] - first;
        if span == K::widen(len as u64 - 1) {
            return Self::consecutive(first, len);
        }
        let shift = span.bit_length().saturating_sub((len / KEYS_AN_ENTRY + 2).ilog2() as usize);
        let mut directory = vec![0; (span >> shift).low() as usize + 2];
        for (end, &key) in (1..).zip(keys) {
            directory[((key - first) >> shift).low() as usize + 1] = end;
        }
        let mut end = 0;
        for entry in &mut directory {
            end = end.max(*entry);
            *entry = end;
        }
        let offsets = keys.iter().map(|&key| key - first);
        let offsets = if span.bit_length() <= 32 {
            Offsets::Narrow(offsets.map(|offset| offset.low() as u32).collect())
        } else {
            Offsets::Wide(offsets.collect())
        };
        Self { first, len, shift, directory, offsets }
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.directory)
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
        match &self.offsets {
            Offsets::Consecutive => places.extend(keys.iter().map(|key| {
                key.wrapping_sub(&self.first).min(K::widen(u32::MAX.into())).low() as u32
            })),
            Offsets::Narrow(offsets) => {
                self.search(offsets, |it| K::widen(it.into()), keys, places)
            }
            Offsets::Wide(offsets) => self.search(offsets, |it| it, keys, places),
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
        keys: &[K],
        places: &mut Vec<u32>,
    ) {
        let Some(last) = offsets.len().checked_sub(1) else { return };
        let last_entry = K::widen(self.directory.len() as u64 - 2);
        let offset_at = |place: usize| widen(offsets[place.min(last)]);
        for keys in keys.chunks(LANES) {
            let (mut wanted, mut found, mut span) = ([K::zero(); LANES], [0; LANES], 0);
            for ((wanted, found), key) in wanted.iter_mut().zip(&mut found).zip(keys) {
                *wanted = key.wrapping_sub(&self.first);
                let entry = (*wanted >> self.shift).min(last_entry).low() as usize;
                *found = self.directory[entry] as usize;
                span = span.max(self.directory[entry + 1] as usize - *found);
            }
            while span > 1 {
                let half = span / 2;
                for (found, &wanted) in found.iter_mut().zip(&wanted) {
                    let middle = *found + half;
                    *found = select_unpredictable(offset_at(middle) <= wanted, middle, *found);
                }
                span -= half;
            }
            places.extend(found.iter().zip(&wanted).take(keys.len()).map(|(&found, &wanted)| {
                if offset_at(found) == wanted { found.min(last) as u32 } else { u32::MAX }
            }));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_are_those_of_a_plain_search() {
        let mut random = fastrand::Rng::with_seed(3);
        for (count, bits) in [(1, 4), (2, 64), (200, 3), (900, 12), (5000, 32), (5000, 64)] {
            let mut clustered =
                || 100_u64.saturating_add(random.u64(..) >> random.u32(64 - bits..64));
            let mut keys: Vec<u64> = (0..count).map(|_| clustered()).collect();
            keys.sort_unstable();
            keys.dedup();
            let wanted =
                keys.iter().flat_map(|&key| [key, key - 1, key.wrapping_add(1 << 32), !key]);
            let (finder, wanted, mut places) = (Finder::new(&keys), Vec::from_iter(wanted), vec![]);
            finder.find(&wanted, &mut places);
            assert_eq!(places.len(), wanted.len());
            for (key, place) in wanted.into_iter().zip(places) {
                let place = Some(place as usize).filter(|&place| place < keys.len());
                assert_eq!(place, keys.binary_search(&key).ok());
                assert!(place.is_none_or(|place| finder.key(place as u64) == key));
            }
        }
    }
}

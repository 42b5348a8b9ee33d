//! Sets of keys as *clusters*: the keys that differ only in their lowest six bits, as a bit each.
//!
//! Similar positions tend to have close keys, and most repeats of a child come from parents that
//! are close too. So gathering children in clusters leaves several times fewer things to sort.

use std::hint::select_unpredictable;

use crate::bits::Unsigned;

const LOW_BITS: usize = 6;
/// The clusters that are being filled fit in the processor's first cache.
const RECENT_BITS: u32 = 10;
const MOST_DIGIT_BITS: usize = 12;
/// With more digits or fewer clusters than these, comparing is quicker than sorting by digits.
const MOST_DIGITS: usize = 4;
const FEWEST_CLUSTERS: usize = 1 << 9;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Cluster<K> {
    /// What its keys share.
    pub(super) high: K,
    pub(super) lows: u64,
}

/// From keys that rise.
pub(super) fn clusters_of<K: Unsigned>(keys: &[K]) -> Vec<Cluster<K>> {
    let cluster = |keys: &[K]| Cluster {
        high: keys[0] >> LOW_BITS,
        lows: keys.iter().fold(0, |lows, key| lows | 1 << (key.low() % 64)),
    };
    keys.chunk_by(|&a, &b| a >> LOW_BITS == b >> LOW_BITS).map(cluster).collect()
}

/// Appends the keys of some clusters.
#[inline(always)]
pub(super) fn append_keys<K: Unsigned>(clusters: &[Cluster<K>], keys: &mut Vec<K>) {
    /// Keys are written this many at a time and the excess is dropped, which spares most branches.
    const GROUP: usize = 6;
    let mut end = keys.len();
    let count: usize = clusters.iter().map(|cluster| cluster.lows.count_ones() as usize).sum();
    keys.resize(end + count + GROUP, K::zero());
    let room = keys.as_mut_slice();
    for &Cluster { high, mut lows } in clusters {
        while lows != 0 {
            for key in &mut room[end..end + GROUP] {
                *key = high << LOW_BITS | K::widen(lows.trailing_zeros().into());
                end += usize::from(lows != 0);
                lows &= lows.wrapping_sub(1);
            }
        }
    }
    keys.truncate(end);
}

/// Turns keys in any order into clusters, a few of which may share their high bits.
pub(super) struct Gatherer<K> {
    recent: Vec<Cluster<K>>,
    clusters: Vec<Cluster<K>>,
}

impl<K: Unsigned> Gatherer<K> {
    pub(super) const TABLE_BYTES: u64 = (size_of::<Cluster<K>>() as u64) << RECENT_BITS;

    /// Without a table of recent clusters, it joins keys only when it is drained.
    pub(super) fn new(has_table: bool) -> Self {
        let recent = vec![Cluster::default(); usize::from(has_table) << RECENT_BITS];
        Self { recent, clusters: Vec::new() }
    }

    /// The clusters that it has memory for.
    pub(super) fn capacity(&self) -> usize {
        self.clusters.capacity()
    }

    pub(super) fn shrink(&mut self) {
        self.clusters.shrink_to_fit();
    }

    /// Roughly the number of clusters so far.
    pub(super) fn len(&self) -> usize {
        self.clusters.len()
    }

    #[inline(always)]
    pub(super) fn extend(&mut self, keys: impl ExactSizeIterator<Item = K>) {
        if self.recent.is_empty() {
            let alone = |key: K| Cluster { high: key >> LOW_BITS, lows: 1 << (key.low() % 64) };
            return self.clusters.extend(keys.map(alone));
        }
        let mut end = self.clusters.len();
        self.clusters.resize(end + keys.len(), Cluster::default());
        let (room, recent) = (self.clusters.as_mut_slice(), &mut self.recent[..1 << RECENT_BITS]);
        for key in keys {
            let high = key >> LOW_BITS;
            let hash = high.low().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - RECENT_BITS);
            let old = recent[hash as usize];
            let lows = select_unpredictable(old.high == high, old.lows, 0);
            recent[hash as usize] = Cluster { high, lows: lows | 1 << (key.low() % 64) };
            room[end] = old;
            end += usize::from(lows != old.lows);
        }
        self.clusters.truncate(end);
    }

    /// Passes on all the clusters, sorted and joined, and starts afresh. `spare` is a buffer.
    pub(super) fn drain<T>(
        &mut self,
        spare: &mut Vec<Cluster<K>>,
        take: impl FnOnce(&[Cluster<K>]) -> T,
    ) -> T {
        let recent = self.recent.iter_mut().map(std::mem::take);
        self.clusters.extend(recent.filter(|cluster| cluster.lows != 0));
        sort_and_join(&mut self.clusters, spare);
        let taken = take(&self.clusters);
        self.clusters.clear();
        taken
    }
}

/// Sorts clusters, and joins those that share their high bits. `spare` is a buffer.
pub(super) fn sort_and_join<K: Unsigned>(
    clusters: &mut Vec<Cluster<K>>,
    spare: &mut Vec<Cluster<K>>,
) {
    let Some(&first) = clusters.first() else { return };
    let ends = |(least, most): (K, K), it: &Cluster<K>| (least.min(it.high), most.max(it.high));
    let (least, most) = clusters.iter().fold((first.high, first.high), ends);
    let bits = (most - least).bit_length();
    let digits = bits.div_ceil(MOST_DIGIT_BITS);
    if digits > MOST_DIGITS || clusters.len() < FEWEST_CLUSTERS {
        clusters.sort_unstable_by_key(|cluster| cluster.high);
    } else {
        spare.resize(clusters.len(), first);
        for nth in 0..digits {
            let width = bits.div_ceil(digits);
            sort_by_digit(clusters, spare, width, |it| {
                ((it.high - least) >> (nth * width)).low() as usize
            });
            std::mem::swap(clusters, spare);
        }
    }
    let (list, mut last) = (clusters.as_mut_slice(), 0);
    let mut joined = list[0];
    for nth in 1..list.len() {
        let Cluster { high, lows } = list[nth];
        let is_new = high != joined.high;
        joined = Cluster { high, lows: lows | select_unpredictable(is_new, 0, joined.lows) };
        last += usize::from(is_new);
        list[last] = joined;
    }
    clusters.truncate(last + 1);
}

/// By the lowest `width` bits of `number`.
#[inline(always)]
fn sort_by_digit<T: Copy>(
    items: &[T],
    sorted: &mut [T],
    width: usize,
    number: impl Fn(&T) -> usize,
) {
    let (mut cursors, mut start) = ([0_u32; 1 << MOST_DIGIT_BITS], 0);
    let mask = ((1 << width) - 1) % (1 << MOST_DIGIT_BITS);
    items.iter().for_each(|item| cursors[number(item) & mask] += 1);
    for cursor in &mut cursors[..=mask] {
        start += std::mem::replace(cursor, start);
    }
    for item in items {
        let cursor = &mut cursors[number(item) & mask];
        sorted[*cursor as usize] = *item;
        *cursor += 1;
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn gathered_keys_are_those_of_a_set() {
        let (mut random, mut gatherers) =
            (fastrand::Rng::with_seed(4), [true, false].map(Gatherer::new));
        for (count, bits) in
            [(0, 1), (9, 2), (3000, 0), (3000, 11), (9000, 19), (3000, 40), (3000, 90)]
        {
            for (flip, nth) in [(0, 0), (u128::MAX, 0), (0, 1)] {
                let gatherer = &mut gatherers[nth];
                let keys: Vec<_> = (0..count).map(|_| flip ^ random.u128(..1 << bits)).collect();
                gatherer.extend(keys.iter().copied());
                let mut sorted = Vec::new();
                gatherer.drain(&mut Vec::new(), |clusters| append_keys(clusters, &mut sorted));
                assert_eq!(sorted, Vec::from_iter(BTreeSet::from_iter(keys)));
            }
        }
    }
}

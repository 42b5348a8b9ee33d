//! A stretch of a tier's keys, between their merging and the making of their moves.

use std::ops::Range;

use super::clusters::{Cluster, append_keys, clusters_of};
use crate::bits::{Unsigned, VectorWidth, vectorised};

/// Rising keys, in the parts in which they were merged. They stay clusters, whose number a range
/// bounds: as keys they could take 64 times the room.
#[derive(Default)]
pub(super) struct Merged<K> {
    parts: Vec<Part<K>>,
    pub(super) len: usize,
}

pub(super) struct Part<K> {
    clusters: Vec<Cluster<K>>,
    /// The place of the first key of each block of clusters, and then the number of keys.
    starts: Vec<usize>,
}

impl<K: Unsigned> Part<K> {
    const BLOCK: usize = 32;

    pub(super) fn new(clusters: &[Cluster<K>]) -> Self {
        let (mut starts, mut end) = (vec![0], 0);
        vectorised!(VectorWidth::widest(), |_simd| {
            for block in clusters.chunks(Self::BLOCK) {
                end += block.iter().map(|it| it.lows.count_ones() as usize).sum::<usize>();
                starts.push(end);
            }
        });
        Self { clusters: clusters.to_vec(), starts }
    }

    fn len(&self) -> usize {
        self.starts[self.starts.len() - 1]
    }

    /// Appends the keys in some places.
    fn copy(&self, places: Range<usize>, keys: &mut Vec<K>) {
        let first = self.starts.partition_point(|&start| start <= places.start) - 1;
        let end = self.starts.partition_point(|&start| start < places.end);
        let blocks =
            &self.clusters[first * Self::BLOCK..self.clusters.len().min(end * Self::BLOCK)];
        let before = keys.len();
        vectorised!(VectorWidth::widest(), |_simd| append_keys(blocks, keys));
        keys.drain(before..before + places.start - self.starts[first]);
        keys.truncate(before + places.len());
    }
}

impl<K: Unsigned> Merged<K> {
    /// Replaces `keys` by those in some places.
    pub(super) fn copy(&self, places: Range<usize>, keys: &mut Vec<K>) {
        keys.clear();
        let mut start = 0;
        for part in &self.parts {
            let within = |place: usize| place.saturating_sub(start).min(part.len());
            if within(places.start) < within(places.end) {
                part.copy(within(places.start)..within(places.end), keys);
            }
            start += part.len();
        }
    }

    /// The keys from place `first` on, and then `more`.
    pub(super) fn rest_and(self, first: usize, mut more: Vec<Part<K>>) -> Self {
        let mut rest = Vec::new();
        self.copy(first..self.len, &mut rest);
        more.insert(0, Part::new(&clusters_of(&rest)));
        Self { len: more.iter().map(Part::len).sum(), parts: more }
    }
}

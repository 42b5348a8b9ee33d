//! A *run* is clusters that rise, as they lie in memory, and is kept there or in a file. Runs may
//! repeat one another, and are merged one range of keys at a time.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use bytemuck::pod_read_unaligned;

use super::clusters::{Cluster, sort_and_join};
use crate::bits::Unsigned;
use crate::error::Result;
use crate::table::Medium;

/// A run remembers where every so many clusters start. Reading any part of it reads up to two such
/// pages in vain.
pub(super) const PAGE_CLUSTERS: usize = 64;

pub(super) struct Run<K> {
    len: usize,
    page_clusters: usize,
    /// The high bits of the first cluster of each page.
    firsts: Vec<K>,
    bytes: Bytes,
}

/// Each cluster's high bits and then its low ones.
pub(super) enum Bytes {
    InMemory(Vec<u8>),
    InFile { file: Arc<RunFile>, offset: u64 },
}

impl<K: Unsigned> Run<K> {
    pub(super) const CLUSTER_BYTES: usize = size_of::<K>() + 8;

    /// With no clusters yet.
    pub(super) fn new(bytes: Bytes, page_clusters: usize) -> Self {
        Self { len: 0, page_clusters, firsts: Vec::new(), bytes }
    }

    /// Appends clusters that go on rising.
    pub(super) fn extend(&mut self, clusters: &[Cluster<K>]) -> Result<()> {
        let append = |bytes: &mut Vec<u8>| {
            let start = bytes.len();
            bytes.resize(start + clusters.len() * Self::CLUSTER_BYTES, 0);
            let places = bytes[start..].chunks_exact_mut(Self::CLUSTER_BYTES);
            for (cluster, bytes) in clusters.iter().zip(places) {
                let (high, lows) = bytes.split_at_mut(size_of::<K>());
                high.copy_from_slice(bytemuck::bytes_of(&cluster.high));
                lows.copy_from_slice(bytemuck::bytes_of(&cluster.lows));
            }
        };
        match &mut self.bytes {
            Bytes::InMemory(bytes) => append(bytes),
            Bytes::InFile { file, offset } => {
                let mut bytes = Vec::new();
                append(&mut bytes);
                file.medium
                    .write_at(*offset + self.len as u64 * Self::CLUSTER_BYTES as u64, &bytes)?;
            }
        }
        let paged = clusters.iter().skip(self.firsts.len() * self.page_clusters - self.len);
        self.firsts.extend(paged.step_by(self.page_clusters).map(|first| first.high));
        self.len += clusters.len();
        Ok(())
    }

    /// The number of its clusters.
    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn bytes_in_memory(&self) -> u64 {
        if let Bytes::InMemory(bytes) = &self.bytes { bytes.capacity() as u64 } else { 0 }
    }

    /// The memory that it takes besides, with a guess at the allocator's own.
    pub(super) fn index_bytes(&self) -> u64 {
        (2 * size_of::<Self>() + self.firsts.capacity() * size_of::<K>()) as u64
    }

    /// Appends the clusters whose high bits lie in a range. A file is read by way of `buffer`.
    fn read(
        &self,
        highs: &Range<K>,
        clusters: &mut Vec<Cluster<K>>,
        buffer: &mut Vec<u8>,
    ) -> Result<()> {
        let first = self.firsts.partition_point(|&first| first <= highs.start).saturating_sub(1);
        let pages = [first, self.firsts.partition_point(|&first| first < highs.end)];
        let [start, end] =
            pages.map(|page| self.len.min(page * self.page_clusters) * Self::CLUSTER_BYTES);
        let bytes = match &self.bytes {
            Bytes::InMemory(bytes) => &bytes[start..end],
            Bytes::InFile { file, offset } => {
                buffer.resize(end - start, 0);
                file.medium.read_at(offset + start as u64, buffer)?;
                buffer
            }
        };
        let read = |bytes: &[u8]| {
            let (high, lows) = bytes.split_at(size_of::<K>());
            Cluster { high: pod_read_unaligned(high), lows: pod_read_unaligned(lows) }
        };
        let all = bytes.chunks_exact(Self::CLUSTER_BYTES).map(read);
        let before = all.clone().take_while(|it| it.high < highs.start).count();
        let after = all.clone().rev().take_while(|it| it.high >= highs.end).count();
        let within =
            &bytes[before * Self::CLUSTER_BYTES..bytes.len() - after * Self::CLUSTER_BYTES];
        clusters.extend(within.chunks_exact(Self::CLUSTER_BYTES).map(read));
        Ok(())
    }
}

/// Cuts all high bits into ranges that hold about `size` of the clusters in `runs`.
pub(super) fn ranges<K: Unsigned>(runs: &[Run<K>], size: usize) -> Vec<Range<K>> {
    let mut pages = Vec::with_capacity(runs.iter().map(|run| run.firsts.len()).sum());
    for run in runs {
        pages.extend(run.firsts.iter().map(|&first| (first, run.len.min(run.page_clusters))));
    }
    pages.sort_unstable();
    let (mut cuts, mut held) = (Vec::new(), size);
    for (first, len) in pages {
        if held >= size {
            cuts.push(first);
            held = 0;
        }
        held += len;
    }
    cuts.push(K::max_value());
    cuts.dedup();
    cuts.windows(2).map(|ends| ends[0]..ends[1]).collect()
}

/// The buffers for merging runs.
#[derive(Default)]
pub(super) struct Merger<K> {
    clusters: Vec<Cluster<K>>,
    pub(super) spare: Vec<Cluster<K>>,
    bytes: Vec<u8>,
}

impl<K: Unsigned> Merger<K> {
    /// The clusters of one range, sorted and joined.
    pub(super) fn merge(&mut self, runs: &[Run<K>], range: &Range<K>) -> Result<&[Cluster<K>]> {
        let Self { clusters, spare, bytes } = self;
        clusters.clear();
        runs.iter().try_for_each(|run| run.read(range, clusters, bytes))?;
        sort_and_join(clusters, spare);
        Ok(clusters)
    }
}

/// A file of runs, which is deleted with the last of them.
pub(super) struct RunFile {
    medium: Medium,
    path: PathBuf,
}

impl RunFile {
    pub(super) fn new(path: PathBuf) -> Result<Arc<Self>> {
        Ok(Arc::new(Self { medium: Medium::open(&path)?, path }))
    }
}

impl Drop for RunFile {
    fn drop(&mut self) {
        // If this fails, the file goes with its folder.
        let _ = std::fs::remove_file(&self.path);
    }
}

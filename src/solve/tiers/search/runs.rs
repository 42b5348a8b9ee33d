//! The keys that wait in tiers not yet reached, as sorted runs that may repeat one another.
//!
//! A run is clusters as they lie in memory. Runs stay there while there is room, and then go to a
//! file.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytemuck::pod_read_unaligned;
use parking_lot::Mutex;

use super::clusters::Cluster;
use crate::bits::Unsigned;
use crate::error::Result;
use crate::table::Medium;

/// A run remembers where every so many clusters start. Reading any part of it reads up to two such
/// pages in vain.
const PAGE_CLUSTERS: usize = 64;

pub(super) struct Run<K> {
    len: usize,
    /// The high bits of the first cluster of each page.
    firsts: Vec<K>,
    bytes: Bytes,
}

/// Each cluster's high bits and then its low ones.
enum Bytes {
    InMemory(Vec<u8>),
    InFile { file: Arc<RunFile>, offset: u64 },
}

impl<K: Unsigned> Run<K> {
    const CLUSTER_BYTES: usize = size_of::<K>() + 8;

    /// From clusters that rise.
    pub(super) fn new(clusters: &[Cluster<K>]) -> Self {
        let mut bytes = vec![0; clusters.len() * Self::CLUSTER_BYTES];
        for (cluster, bytes) in clusters.iter().zip(bytes.chunks_exact_mut(Self::CLUSTER_BYTES)) {
            let (high, lows) = bytes.split_at_mut(size_of::<K>());
            high.copy_from_slice(bytemuck::bytes_of(&cluster.high));
            lows.copy_from_slice(bytemuck::bytes_of(&cluster.lows));
        }
        let firsts = clusters.iter().step_by(PAGE_CLUSTERS).map(|first| first.high).collect();
        Self { len: clusters.len(), firsts, bytes: Bytes::InMemory(bytes) }
    }

    /// The number of its clusters.
    pub(super) fn len(&self) -> usize {
        self.len
    }

    fn bytes_in_memory(&self) -> u64 {
        if let Bytes::InMemory(bytes) = &self.bytes { bytes.len() as u64 } else { 0 }
    }

    /// Appends the clusters whose high bits lie in a range. A file is read by way of `buffer`.
    pub(super) fn read(
        &self,
        highs: &Range<K>,
        clusters: &mut Vec<Cluster<K>>,
        buffer: &mut Vec<u8>,
    ) -> Result<()> {
        let first = self.firsts.partition_point(|&first| first <= highs.start).saturating_sub(1);
        let pages = [first, self.firsts.partition_point(|&first| first < highs.end)];
        let [start, end] =
            pages.map(|page| self.len.min(page * PAGE_CLUSTERS) * Self::CLUSTER_BYTES);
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
    let mut firsts: Vec<K> = runs.iter().flat_map(|run| run.firsts.iter().copied()).collect();
    firsts.sort_unstable();
    let mut cuts = Vec::from_iter(firsts.into_iter().step_by(size.div_ceil(PAGE_CLUSTERS)));
    cuts.push(K::max_value());
    cuts.dedup();
    cuts.windows(2).map(|ends| ends[0]..ends[1]).collect()
}

/// The runs of every tier that play has reached and the search has not.
pub(super) struct Pending<'a, K> {
    /// Where runs go once those in memory take `room` bytes.
    folder: Option<&'a Path>,
    room: u64,
    state: Mutex<State<K>>,
}

#[derive(Default)]
struct State<K> {
    tiers: BTreeMap<u32, Vec<Run<K>>>,
    bytes_in_memory: u64,
    /// The tier that was last taken out, and how many of those bytes it has.
    tier_taken: Option<u32>,
    bytes_taken: u64,
    /// The file in use, and its length. Each tier that is taken out starts a new one.
    file: Option<(Arc<RunFile>, u64)>,
}

impl<'a, K: Unsigned> Pending<'a, K> {
    pub(super) fn new(folder: Option<&'a Path>, room: u64) -> Self {
        Self { folder, room, state: Mutex::default() }
    }

    /// Adds clusters that rise.
    pub(super) fn add(&self, tier: u32, clusters: &[Cluster<K>]) -> Result<()> {
        let (mut run, mut state) = (Run::new(clusters), self.state.lock());
        if let (Some(folder), Bytes::InMemory(bytes)) = (self.folder, &run.bytes)
            && state.bytes_in_memory + bytes.len() as u64 > self.room
        {
            let (file, offset) = match state.file.take() {
                Some(in_use) => in_use,
                None => (RunFile::new(folder, state.tier_taken)?, 0),
            };
            file.medium.write_at(offset, bytes)?;
            state.file = Some((file.clone(), offset + bytes.len() as u64));
            run.bytes = Bytes::InFile { file, offset };
        }
        state.bytes_in_memory += run.bytes_in_memory();
        state.tiers.entry(tier).or_default().push(run);
        Ok(())
    }

    /// Takes out the lowest tier. The runs of the one before must have been dropped.
    pub(super) fn take_lowest(&self) -> Option<(u32, Vec<Run<K>>)> {
        let state = &mut *self.state.lock();
        let (tier, runs) = state.tiers.pop_first()?;
        state.bytes_in_memory -= state.bytes_taken;
        (state.bytes_taken, state.file) = (runs.iter().map(Run::bytes_in_memory).sum(), None);
        state.tier_taken = Some(tier);
        Some((tier, runs))
    }
}

/// A file of runs, which is deleted with the last of them.
struct RunFile {
    medium: Medium,
    path: PathBuf,
}

impl RunFile {
    fn new(folder: &Path, tier: Option<u32>) -> Result<Arc<Self>> {
        let path = folder.join(tier.map_or("runs".to_owned(), |tier| format!("runs-{tier}")));
        Ok(Arc::new(Self { medium: Medium::open(&path)?, path }))
    }
}

impl Drop for RunFile {
    fn drop(&mut self) {
        // If this fails, the file goes with its folder.
        let _ = std::fs::remove_file(&self.path);
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn ranges_give_back_every_cluster_from_memory_and_from_a_file() {
        let (folder, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(5));
        let (pending, mut expected) = (Pending::new(Some(folder.path()), 30_000), Vec::new());
        for bits in [1, 9, 58, 20, 58, 33] {
            let highs = BTreeSet::from_iter((0..700).map(|_| random.u64(..1 << bits)));
            let clusters =
                Vec::from_iter(highs.into_iter().map(|high| Cluster { high, lows: !high }));
            pending.add(7, &clusters).unwrap();
            expected.extend(clusters);
        }
        let ((_, runs), mut read) = (pending.take_lowest().unwrap(), Vec::new());
        assert!(runs[0].bytes_in_memory() > 0 && runs[4].bytes_in_memory() == 0);
        for range in ranges(&runs, 300) {
            let before = read.len();
            runs.iter().for_each(|run| run.read(&range, &mut read, &mut Vec::new()).unwrap());
            read[before..].sort_unstable_by_key(|cluster| cluster.high);
        }
        expected.sort_unstable_by_key(|cluster| cluster.high);
        assert_eq!(read, expected);
        drop((pending, runs));
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}

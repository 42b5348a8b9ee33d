//! The keys that wait in tiers not yet reached, as runs.
//!
//! Runs stay in memory while there is room, and then go to files. Even there each takes a little
//! memory, so when a tier has too many they are merged into one, which also drops their repeats.

use std::collections::BTreeMap;
use std::mem::take;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::clusters::Cluster;
use super::room::Room;
use super::runs::{Bytes, Merger, PAGE_CLUSTERS, Run, RunFile, ranges};
use crate::bits::Unsigned;
use crate::error::Result;
use crate::sys::reserve_large;

/// Merging fewer runs than these would cost more than it saves.
const FEWEST_MERGED: usize = 8;
/// Runs of less than a page are merged when there are so many, whatever the room.
const MOST_SCRAPS: usize = 32;
/// A file is full when it has this share of all that is in files. So few are open at a time, and
/// runs that are done with are soon deleted.
const FILES: u64 = 8;
const LEAST_FILE_BYTES: u64 = 1 << 20;

pub(super) struct Pending<'a, K> {
    room: &'a Room<'a>,
    state: Mutex<State<K>>,
}

#[derive(Default)]
struct State<K> {
    tiers: BTreeMap<u32, Tier<K>>,
    bytes_in_memory: u64,
    /// How many of those bytes belong to the tier that was last taken out.
    bytes_taken: u64,
    /// Each with its length. The last is the one in use.
    files: Vec<(Weak<RunFile>, u64)>,
    files_made: u64,
}

#[derive(Default)]
struct Tier<K> {
    /// The results of merging, the longest first.
    merged: Vec<Run<K>>,
    fresh: Vec<Run<K>>,
    fresh_clusters: usize,
    fresh_index_bytes: u64,
}

impl<'a, K: Unsigned> Pending<'a, K> {
    pub(super) fn new(room: &'a Room) -> Self {
        Self { room, state: Mutex::default() }
    }

    /// Adds clusters that rise.
    pub(super) fn add(&self, tier: u32, clusters: &[Cluster<K>]) -> Result<()> {
        let mut run = Run::new(self.reserve(clusters.len())?, PAGE_CLUSTERS);
        run.extend(clusters)?;
        let mut state = self.state.lock();
        // Each thread may be merging a share, while the tier fills again.
        let shares = (state.tiers.len() + rayon::current_num_threads()) as u64;
        let Tier { merged, fresh, fresh_clusters, fresh_index_bytes } =
            state.tiers.entry(tier).or_default();
        *fresh_clusters += run.len();
        *fresh_index_bytes += run.index_bytes();
        fresh.push(run);
        // A range may take a page of each run beyond its size.
        let is_crowded = *fresh_index_bytes > self.room.index_bytes / shares
            || fresh.len() * PAGE_CLUSTERS > 4 * self.room.most_task_keys;
        let are_scraps =
            fresh.len() >= MOST_SCRAPS && *fresh_clusters < fresh.len() * PAGE_CLUSTERS;
        if !(is_crowded || are_scraps) || fresh.len() < FEWEST_MERGED {
            return Ok(());
        }
        let (mut runs, mut len, _) = (take(fresh), take(fresh_clusters), take(fresh_index_bytes));
        // A run is merged again only with half as much that is new, and so only a few times.
        while let Some(earlier) = merged.pop_if(|earlier| earlier.len() <= 2 * len) {
            len += earlier.len();
            runs.push(earlier);
        }
        drop(state);
        let run = self.merge(&runs, len)?;
        let mut state = self.state.lock();
        state.bytes_in_memory -= runs.iter().map(Run::bytes_in_memory).sum::<u64>();
        let merged = &mut state.tiers.entry(tier).or_default().merged;
        merged.insert(merged.partition_point(|longer| longer.len() > run.len()), run);
        Ok(())
    }

    /// Of runs that have `len` clusters in all.
    fn merge(&self, runs: &[Run<K>], len: usize) -> Result<Run<K>> {
        let mut run = Run::new(self.reserve(len)?, len.isqrt().max(PAGE_CLUSTERS));
        let mut merger = Merger::default();
        for range in ranges(runs, self.room.most_task_keys.min(1 << 14)) {
            run.extend(merger.merge(runs, &range)?)?;
            self.room.task.cancel.check()?;
        }
        Ok(run)
    }

    /// A place for so many clusters.
    fn reserve(&self, clusters: usize) -> Result<Bytes> {
        let (size, mut state) =
            (clusters as u64 * Run::<K>::CLUSTER_BYTES as u64, self.state.lock());
        let is_full = state.bytes_in_memory + size > self.room.run_bytes;
        let Some(folder) = self.room.task.folder.as_ref().filter(|_| is_full) else {
            state.bytes_in_memory += size;
            drop(state);
            let mut bytes = Vec::new();
            reserve_large(&mut bytes, size as usize);
            return Ok(Bytes::InMemory(bytes));
        };
        self.room.claim_disk(size, 0)?;
        state.files.retain(|(file, _)| file.strong_count() > 0);
        let full = state.files.iter().map(|(_, length)| length).sum::<u64>() / FILES;
        if let Some((file, length)) = state.files.last_mut()
            && *length < full.max(LEAST_FILE_BYTES)
            && let Some(file) = file.upgrade()
        {
            *length += size;
            return Ok(Bytes::InFile { file, offset: *length - size });
        }
        state.files_made += 1;
        let file = RunFile::new(folder.join(format!("runs-{}", state.files_made)))?;
        state.files.push((Arc::downgrade(&file), size));
        Ok(Bytes::InFile { file, offset: 0 })
    }

    /// Takes out the lowest tier. The runs of the one before must have been dropped.
    pub(super) fn take_lowest(&self) -> Option<(u32, Vec<Run<K>>)> {
        let state = &mut *self.state.lock();
        let (tier, Tier { merged, fresh: mut runs, .. }) = state.tiers.pop_first()?;
        runs.extend(merged);
        state.bytes_in_memory -= state.bytes_taken;
        state.bytes_taken = runs.iter().map(Run::bytes_in_memory).sum();
        Some((tier, runs))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::slabs::Task;

    #[test]
    fn every_cluster_comes_back_from_few_runs_in_memory_and_in_files() {
        let (folder, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(5));
        let mut task = Task::unlimited();
        task.folder = Some(folder.path().to_owned());
        let mut room = Room::new(&task, 16);
        (room.run_bytes, room.index_bytes, room.most_task_keys) = (30_000, 0, 3000);
        let (pending, mut expected) = (Pending::new(&room), BTreeMap::new());
        for bits in [1, 9, 58, 20, 58, 33].repeat(25) {
            let cluster = |_| (random.u64(..1 << bits), 1 << random.u8(..64));
            let mut clusters = Vec::new();
            for (high, lows) in BTreeMap::from_iter((0..700).map(cluster)) {
                *expected.entry(high).or_insert(0) |= lows;
                clusters.push(Cluster { high, lows });
            }
            pending.add(7, &clusters).unwrap();
        }
        let ((_, runs), mut read) = (pending.take_lowest().unwrap(), Vec::new());
        assert!(runs.len() < 12 && runs.iter().any(|run| run.bytes_in_memory() > 0));
        assert!(std::fs::read_dir(folder.path()).unwrap().count() > 0);
        for range in ranges(&runs, 300) {
            let mut merger = Merger::default();
            read.extend(merger.merge(&runs, &range).unwrap().iter().map(|it| (it.high, it.lows)));
        }
        assert!(read.into_iter().eq(expected));
        drop(runs);
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}

//! How a search shares out its memory, and how it keeps from filling the disk.

use std::fs;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::error::{Error, ErrorKind, Result};
use crate::slabs::Task;
use crate::sys::free_disk_bytes;
use crate::text::bytes;

/// What the plan of a run allows each thread for its buffers, whatever the cap.
const LEAST_THREAD_BYTES: u64 = 3 << 20;
/// A thread's buffers hold about so many clusters for each key of its task.
const CLUSTERS_A_KEY: u64 = 16;
/// The most of the disk that is left free for others.
const MOST_SPARE_BYTES: u64 = 1 << 30;

/// The shares of memory come to five eighths. The rest is for the heads of the pages found.
pub(super) struct Room<'a> {
    pub(super) task: &'a Task,
    /// For runs in memory.
    pub(super) run_bytes: u64,
    /// For what stays in memory of every run, even one in a file.
    pub(super) index_bytes: u64,
    /// For the tables of one thread's gatherers.
    pub(super) table_bytes: u64,
    pub(super) most_task_keys: usize,
    spare_disk_bytes: u64,
    /// Written since the last look at the disk.
    unchecked_bytes: AtomicU64,
}

impl<'a> Room<'a> {
    /// For the threads of the current pool, and clusters of so many bytes.
    pub(super) fn new(task: &'a Task, cluster_bytes: usize) -> Self {
        let threads = rayon::current_num_threads() as u64;
        let shared = task.room().saturating_sub(threads * LEAST_THREAD_BYTES);
        let task_keys =
            (LEAST_THREAD_BYTES + shared / 6 / threads) / (CLUSTERS_A_KEY * cluster_bytes as u64);
        let free = task.folder.as_deref().and_then(free_disk_bytes).unwrap_or(0);
        Self {
            task,
            run_bytes: shared / 3,
            index_bytes: shared / 16,
            table_bytes: shared / 16 / threads,
            most_task_keys: task_keys.min(1 << 24) as usize,
            spare_disk_bytes: (free / 32).min(MOST_SPARE_BYTES),
            unchecked_bytes: 0.into(),
        }
    }

    /// Like [`Room::check_disk`], but it looks only now and then.
    pub(super) fn claim_disk(&self, more: u64, key_bytes: u64) -> Result<()> {
        if self.unchecked_bytes.fetch_add(more, Relaxed) + more < self.spare_disk_bytes / 16 {
            return Ok(());
        }
        self.unchecked_bytes.store(0, Relaxed);
        self.check_disk(more, key_bytes)
    }

    /// Fails unless the disk has room for `more` bytes at once, and in the end for two copies of
    /// `key_bytes`: the search's and the table's.
    pub(super) fn check_disk(&self, more: u64, key_bytes: u64) -> Result<()> {
        let Some(folder) = self.task.folder.as_deref() else { return Ok(()) };
        let Some(free) = free_disk_bytes(folder) else { return Ok(()) };
        let files = fs::read_dir(folder).into_iter().flatten().flatten();
        let taken: u64 = files.filter_map(|file| Some(file.metadata().ok()?.len())).sum();
        let needed = more.max((2 * key_bytes).saturating_sub(taken));
        if needed == 0 || needed + self.spare_disk_bytes <= free {
            return Ok(());
        }
        let message = format!(
            "the search has stopped short of filling the disk, which had {} for it. Make room and \
             run the same command again, or delete the work so far, {}",
            bytes(taken + free),
            folder.display()
        );
        Err(Error::new(ErrorKind::TooLarge, message))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_would_fill_the_disk_at_once_or_in_the_end_is_refused() {
        let (folder, mut task) = (tempfile::tempdir().unwrap(), Task::unlimited());
        task.folder = Some(folder.path().to_owned());
        let (room, free) = (Room::new(&task, 16), free_disk_bytes(folder.path()).unwrap());
        room.claim_disk(free / 4, free / 4).unwrap();
        for (more, key_bytes) in [(free, 0), (free / 4, free / 4 * 3)] {
            assert_eq!(room.claim_disk(more, key_bytes).unwrap_err().kind(), ErrorKind::TooLarge);
        }
    }
}

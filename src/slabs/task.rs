//! What a long step of work that is not a slab may use, and how far it has come.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use crate::error::{Error, ErrorKind, Result};
use crate::progress::Cancel;
use crate::sys::{HAS_THREADS, ThreadPool, Work, resident_bytes, run_by};

/// Even the least memory cap leaves this much to spare.
const SMALL_BYTES: u64 = 1 << 18;
const REPORT_EVERY: Duration = Duration::from_millis(100);
/// Asking the system how much memory is in use takes too long to do for every position.
const FOUND_BETWEEN_LOOKS: u64 = 1 << 12;

pub(crate) struct Task {
    resident_limit: u64,
    pub(crate) cancel: Cancel,
    solved_slots: AtomicU64,
    /// Where a search may keep files, from which a later run for the same `table` goes on.
    pub(crate) folder: Option<PathBuf>,
    pub(crate) table: String,
    /// Whether other machines may read those files.
    pub(crate) is_shared: bool,
}

impl Task {
    /// A task that must keep the process's resident memory within `resident_limit`.
    pub(crate) fn new(resident_limit: u64, cancel: Cancel) -> Self {
        let (folder, table) = (None, String::new());
        Self { resident_limit, cancel, solved_slots: 0.into(), folder, table, is_shared: false }
    }

    /// A task with no memory cap, which is never cancelled.
    pub(crate) fn unlimited() -> Self {
        Self::new(u64::MAX, Cancel::default())
    }

    /// Notes that so many more slots are solved. Fails if the task is cancelled.
    pub(crate) fn advance(&self, slots: u64) -> Result<()> {
        self.solved_slots.fetch_add(slots, Relaxed);
        self.cancel.check()
    }

    pub(crate) fn solved_slots(&self) -> u64 {
        self.solved_slots.load(Relaxed)
    }

    /// Runs `work` on a pool, while this thread tells `report` how far it has [advanced](Task::advance).
    pub(crate) fn run_on<T: Send>(
        &self,
        pool: &ThreadPool,
        work: impl FnOnce() -> T + Send,
        report: impl Fn(u64),
    ) -> T {
        run_by(work, |work| self.run_and_report(pool, work, &report))
    }

    fn run_and_report(&self, pool: &ThreadPool, work: Work, report: &dyn Fn(u64)) {
        if !HAS_THREADS {
            return work();
        }
        let (sender, ended) = mpsc::channel::<()>();
        pool.in_place_scope(|scope| {
            scope.spawn(move |_| {
                work();
                drop(sender);
            });
            while ended.recv_timeout(REPORT_EVERY) == Err(RecvTimeoutError::Timeout) {
                report(self.solved_slots());
            }
        });
    }

    /// The bytes of memory that are left.
    pub(crate) fn room(&self) -> u64 {
        self.resident_limit.saturating_sub(resident_bytes().unwrap_or(0))
    }

    /// A check for a search in memory, to be told how many positions of `size` bytes it has found.
    /// There must be room to copy them in a merge, and afterwards for `more` bytes for each.
    pub(crate) fn watch_search(&self, size: u64, more: u64) -> impl FnMut(usize) -> Result<()> {
        let mut next_look = FOUND_BETWEEN_LOOKS;
        move |found| {
            let found = found as u64;
            if found < next_look {
                return Ok(());
            }
            next_look = found + FOUND_BETWEEN_LOOKS;
            self.cancel.check()?;
            let purpose = format!("the {found} positions found so far");
            self.make_room(found * size.max(more), found * size, &purpose)
        }
    }

    /// Fails unless `bytes` more fit in memory, where at least `held` are in use. `purpose` follows
    /// "memory for".
    pub(crate) fn make_room(&self, bytes: u64, held: u64, purpose: &str) -> Result<()> {
        let left = self.resident_limit.saturating_sub(resident_bytes().unwrap_or(held));
        if bytes <= left.max(SMALL_BYTES) {
            return Ok(());
        }
        let message = format!(
            "there is not enough memory for {purpose}: that takes at least {} MB more, and {} MB \
             are left. Give it more room, or choose a smaller game",
            bytes.div_ceil(1_000_000),
            left / 1_000_000
        );
        Err(Error::new(ErrorKind::TooLarge, message))
    }
}

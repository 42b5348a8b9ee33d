//! What the solvers that work on a whole table at once may use, and how far they have come.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::error::{Error, ErrorKind, Result};
use crate::progress::Cancel;
use crate::sys::resident_bytes;

pub(crate) struct Task {
    resident_limit: u64,
    pub(crate) cancel: Cancel,
    solved_slots: AtomicU64,
}

impl Task {
    /// A task that must keep the process's resident memory within `resident_limit`.
    pub(crate) fn new(resident_limit: u64, cancel: Cancel) -> Self {
        Self { resident_limit, cancel, solved_slots: 0.into() }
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

    /// Fails unless `bytes` more fit in memory, where at least `held` are in use. `purpose` follows
    /// "memory for".
    pub(crate) fn make_room(&self, bytes: u64, held: u64, purpose: &str) -> Result<()> {
        let left = self.resident_limit.saturating_sub(resident_bytes().unwrap_or(held));
        if bytes <= left {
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

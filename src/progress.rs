//! Following a long task, and stopping it from another thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::error::{Error, ErrorKind, Result};

/// News of a long task.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event {
    /// Another run is generating the same table, or checking it.
    Waiting,
    /// How far a stage has come. One that starts above zero has been resumed.
    #[non_exhaustive]
    Progress {
        /// What is being done, such as `solving` or `writing`.
        stage: &'static str,
        /// What is counted, such as `positions`.
        unit: &'static str,
        /// How many are behind.
        done: u64,
        /// How many there are.
        total: u64,
    },
    /// A search for the game's positions is under way, and cannot tell how many are to come.
    #[non_exhaustive]
    Searching {
        /// Those found so far, with symmetric images counted once.
        found: u64,
    },
    /// A search for one position's value is under way.
    #[non_exhaustive]
    Proving {
        /// Those that it has looked into.
        positions: u64,
    },
}

/// A flag that a long task looks at now and then. The default is never set.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cancel(pub(crate) Option<Arc<AtomicBool>>);

impl Cancel {
    /// Fails once the flag is set.
    #[inline]
    pub(crate) fn check(&self) -> Result<()> {
        if self.0.as_ref().is_some_and(|flag| flag.load(Relaxed)) { cancelled() } else { Ok(()) }
    }
}

#[cold]
fn cancelled() -> Result<()> {
    Err(Error::new(ErrorKind::Cancelled, "the work was cancelled"))
}

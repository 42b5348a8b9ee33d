//! What a probe's searches may use.

use std::cell::{Cell, OnceCell};
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::game::{AnyPosition, Value};
use crate::progress::{Cancel, Event};
use crate::sys::{HAS_THREADS, usable_memory};

/// Where there is no clock, time is counted in positions.
const POSITIONS_A_SECOND: f64 = 1e6;
/// More memory than this for each second of a search would go unused.
const BYTES_A_SECOND: f64 = 96e6;
/// Left to the rest of the program under a cap.
const PROGRAM_BYTES: u64 = 24 << 20;

#[derive(Clone)]
pub(crate) struct Limits {
    /// For each probe.
    pub(crate) time: Duration,
    /// 0 for all cores.
    pub(crate) threads: usize,
    pub(crate) memory: Option<u64>,
    pub(crate) cancel: Cancel,
    pub(crate) report: Option<Arc<dyn Fn(Event) + Send + Sync>>,
}

impl Limits {
    /// The default budget. A search that may take no longer leaves nothing on disk.
    pub(crate) const SHORT: Duration = Duration::from_secs(1);

    /// On one thread, and with no time.
    pub(crate) fn none() -> Self {
        Self {
            time: Duration::ZERO,
            threads: 1,
            memory: None,
            cancel: Cancel::default(),
            report: None,
        }
    }

    /// For all that a game's searches keep.
    pub(crate) fn bytes(&self) -> u64 {
        let useful = (BYTES_A_SECOND * self.time.as_secs_f64().max(1.0)) as u64;
        let asked = self.memory.map_or(useful, |cap| cap.saturating_sub(PROGRAM_BYTES));
        asked.min(usable_memory() / 2)
    }
}

/// The tables that a search can end in.
#[derive(Clone, Copy)]
pub(crate) struct Leaves<'a> {
    /// With no lead.
    pub(crate) value: &'a (dyn Fn(&AnyPosition) -> Option<Value> + Sync),
    /// Whether they are held decoded, so that a lookup costs about as much as a position does.
    pub(crate) are_quick: bool,
}

/// The time of one probe, which starts with its first search.
pub(crate) struct Allowance<'a> {
    pub(crate) limits: &'a Limits,
    pub(crate) time: Cell<Duration>,
    started: OnceCell<Instant>,
    pub(crate) searched: Cell<u64>,
}

impl<'a> Allowance<'a> {
    #[inline]
    pub(crate) fn new(limits: &'a Limits) -> Self {
        Self { limits, time: limits.time.into(), started: OnceCell::new(), searched: 0.into() }
    }

    pub(crate) fn spent(&self) -> Duration {
        match HAS_THREADS {
            true => self.started.get_or_init(Instant::now).elapsed(),
            false => Duration::from_secs_f64(self.searched.get() as f64 / POSITIONS_A_SECOND),
        }
    }

    pub(super) fn left(&self) -> Duration {
        self.time.get().saturating_sub(self.spent())
    }
}

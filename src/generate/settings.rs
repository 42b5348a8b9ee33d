//! The options of a run.

use crate::bits::VectorWidth;
use crate::error::Result;
use crate::game::Metric;
use crate::progress::Cancel;
use crate::slabs::{OneProcess, Processes};
use crate::sys;

/// How to generate. Only the metric affects the table's bytes.
#[derive(Clone)]
pub(crate) struct Settings<'a> {
    pub(crate) metric: Metric,
    /// 0 for all cores.
    pub(crate) threads: usize,
    /// A cap on the resident memory that the run adds to its process. The default is a safe share
    /// of what is free.
    pub(crate) memory: Option<u64>,
    /// Whether the cap also covers what the process held before, as suits a program that does
    /// nothing else.
    pub(crate) caps_whole_process: bool,
    pub(crate) force: bool,
    pub(crate) width: VectorWidth,
    pub(crate) processes: &'a dyn Processes,
    /// A run that is cancelled leaves its journals, from which the next goes on.
    pub(crate) cancel: Cancel,
}

impl Settings<'_> {
    /// Whether this is the first of the processes, which takes the lock and keeps the result.
    pub(crate) fn leads(&self) -> bool {
        self.processes.rank() == 0
    }

    /// What the process holds already, as far as that counts against its cap.
    pub(crate) fn held_bytes(&self) -> u64 {
        if self.caps_whole_process { sys::resident_bytes().unwrap_or(0) } else { 0 }
    }

    /// The highest cap that the machine allows this process.
    pub(crate) fn usable_bytes(&self) -> u64 {
        self.held_bytes() + sys::usable_memory() / self.processes.size_on_this_machine() as u64
    }

    /// The threads that were asked for, or else one for each core as far as they fit in `room`.
    pub(crate) fn threads_within(&self, room: u64, bytes_each: u64) -> Result<usize> {
        match self.threads {
            0 => Ok((room / bytes_each).clamp(1, sys::cores() as u64) as usize),
            asked => sys::thread_count(asked),
        }
    }
}

impl Default for Settings<'_> {
    fn default() -> Self {
        Self {
            metric: Metric::Outcome,
            threads: 0,
            memory: None,
            caps_whole_process: false,
            force: false,
            width: VectorWidth::widest(),
            processes: &OneProcess,
            cancel: Cancel::default(),
        }
    }
}

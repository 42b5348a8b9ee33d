//! The options of a run.

use crate::bits::VectorWidth;
use crate::game::Metric;
use crate::progress::Cancel;
use crate::slabs::{OneProcess, Processes};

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

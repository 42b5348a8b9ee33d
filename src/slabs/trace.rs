//! A record of how long each slab took and when it asked for its inputs, from which
//! `scripts/measure/cores` replays the run on any number of cores.
//!
//! It is written to the file that `TABLEBASE_TRACE` names, a JSON object for each line. Times are
//! a thread's own processor time in seconds, so they leave out its waits and other programs.

use std::path::PathBuf;

use indexmap::IndexMap;
use parking_lot::Mutex;
use serde::Serialize;

use crate::error::{Error, Result};
use crate::sys::thread_seconds;

#[derive(Serialize)]
#[serde(untagged)]
enum Line {
    /// `solved` is when other threads could read the slab, and `stored` when this one was free.
    Slab { slab: usize, inputs: Vec<(usize, f64)>, solved: f64, stored: f64 },
    /// A stretch of the table was written, which had to wait for the slabs up to `after`.
    Writing { after: usize, seconds: f64 },
}

pub(super) struct Trace {
    path: PathBuf,
    lines: Mutex<Vec<Line>>,
}

impl Trace {
    /// `None` unless one is asked for.
    pub(super) fn from_environment() -> Option<Self> {
        let path = std::env::var_os("TABLEBASE_TRACE")?.into();
        Some(Self { path, lines: Mutex::default() })
    }

    pub(super) fn note_writing(&self, after: usize, seconds: f64) {
        self.lines.lock().push(Line::Writing { after, seconds });
    }

    pub(super) fn save(&self) -> Result<()> {
        let line = |line: &Line| serde_json::to_string(line).expect("it has only numbers") + "\n";
        let text: String = self.lines.lock().iter().map(line).collect();
        std::fs::File::create_new(&self.path)
            .and_then(|mut file| std::io::Write::write_all(&mut file, text.as_bytes()))
            .map_err(|cause| Error::io("write", &self.path, cause))
    }
}

/// The times of the slab that this thread is solving.
pub(super) struct Stopwatch<'a> {
    trace: &'a Trace,
    started: f64,
    /// When each input was first asked for.
    inputs: IndexMap<usize, f64>,
    solved: f64,
}

impl<'a> Stopwatch<'a> {
    pub(super) fn start(trace: &'a Trace) -> Self {
        Self { trace, started: thread_seconds(), inputs: IndexMap::new(), solved: 0.0 }
    }

    pub(super) fn note_input(&mut self, slab: usize) {
        self.inputs.entry(slab).or_insert_with(|| thread_seconds() - self.started);
    }

    pub(super) fn note_solved(&mut self) {
        self.solved = thread_seconds() - self.started;
    }

    pub(super) fn stop(self, slab: usize) {
        let (inputs, stored) = (self.inputs.into_iter().collect(), thread_seconds() - self.started);
        self.trace.lines.lock().push(Line::Slab { slab, inputs, solved: self.solved, stored });
    }
}

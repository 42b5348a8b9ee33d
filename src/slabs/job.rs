//! What the scheduler is given to do: one table to generate, and the means to do it.

use std::path::Path;

use super::cache::Budget;
use super::processes::Processes;
use crate::bits::VectorWidth;
use crate::error::Result;
use crate::progress::Cancel;
use crate::sys::ThreadPool;
use crate::table::{Identity, Layout, Medium, SectionBytes};

/// Anything that can generate a table. Every [`Kernel`](super::Kernel) is one.
pub(crate) trait Solver: Sync {
    fn run(&self, run: &Run) -> Result<()>;
}

/// A solver that is one function.
pub(crate) struct SolveWith<F>(pub(crate) F);

impl<F: Fn(&Run) -> Result<()> + Sync> Solver for SolveWith<F> {
    fn run(&self, run: &Run) -> Result<()> {
        self.0(run)
    }
}

/// The parts of generating a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    Solving,
    Writing,
}

/// A [`Job`], with the things that only the calling thread may use.
pub(crate) struct Run<'a> {
    pub(crate) job: Job<'a>,
    pub(crate) processes: &'a dyn Processes,
    /// Told the share of a stage that is done. The first call gives what earlier runs had solved.
    pub(crate) report: &'a dyn Fn(Stage, f64),
}

/// The part of a [`Run`] that all its threads share.
pub(crate) struct Job<'a> {
    pub(crate) identity: &'a Identity,
    pub(crate) layout: &'a dyn Layout,
    /// What the table stores beside its values, such as a list of its positions.
    pub(crate) sections: Vec<SectionBytes<'a>>,
    /// Where the journals lie, or `None` to hold one in memory.
    pub(crate) folder: Option<&'a Path>,
    /// Whether journals that were begun under other rules or other slabs may be deleted.
    pub(crate) may_discard: bool,
    /// Where the table is written.
    pub(crate) output: &'a Medium,
    pub(crate) pool: &'a ThreadPool,
    pub(crate) width: VectorWidth,
    pub(crate) budget: Budget,
    pub(crate) cancel: Cancel,
}

impl<'a> Job<'a> {
    /// The same job under another budget.
    pub(crate) fn within(&self, budget: Budget) -> Self {
        Self { budget, sections: self.sections.clone(), cancel: self.cancel.clone(), ..*self }
    }

    /// A job with no folder and no memory cap, which is never cancelled.
    pub(crate) fn in_memory(
        identity: &'a Identity,
        layout: &'a dyn Layout,
        sections: Vec<SectionBytes<'a>>,
        output: &'a Medium,
        pool: &'a ThreadPool,
    ) -> Self {
        Self {
            identity,
            layout,
            sections,
            folder: None,
            may_discard: true,
            output,
            pool,
            width: VectorWidth::widest(),
            budget: Budget::UNLIMITED,
            cancel: Cancel::default(),
        }
    }
}

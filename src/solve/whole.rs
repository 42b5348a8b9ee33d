//! Stores a table that is worked out whole, in memory, and not slab by slab.

use std::ops::Range;

use crate::error::Result;
use crate::game::Metric;
use crate::metric::Counts;
use crate::model::TableIndex;
use crate::slabs::{Job, Kernel, Run, Solver, Stage, StoredSlab, Task, Worker};
use crate::table::STRIPE_SLOTS;

/// A solver whose `solve` gives the code of every slot at once.
pub(crate) struct Whole<'a, I, F> {
    pub(crate) index: &'a I,
    pub(crate) metric: Metric,
    pub(crate) solve: F,
}

impl<I, F, Code> Solver for Whole<'_, I, F>
where
    I: TableIndex,
    F: Fn(&Task) -> Result<Vec<Code>> + Sync,
    Code: Copy + Into<u64> + Send + Sync,
{
    fn run(&self, run: &Run) -> Result<()> {
        let Self { index, metric, .. } = *self;
        let task = &Task::new(run.job.budget.resident_bytes, run.job.cancel.clone());
        let slots = index.slots();
        (run.report)(Stage::Solving, 0.0);
        let report =
            |solved: u64| (run.report)(Stage::Solving, solved.min(slots) as f64 / slots as f64);
        let codes = task.run_on(run.job.pool, || (self.solve)(task), report)?;
        let stripe = |first: u64| first..slots.min(first + STRIPE_SLOTS as u64);
        let slabs = (0..slots).step_by(STRIPE_SLOTS).map(stripe).collect();
        let report = |stage, share| {
            if stage == Stage::Writing {
                (run.report)(stage, share);
            }
        };
        // Nothing can be resumed, so the journal stays in memory.
        let (sections, cancel) = (run.job.sections.clone(), run.job.cancel.clone());
        let job = Job { folder: None, sections, cancel, ..run.job };
        Solved { index, metric, codes, slabs }.run(&Run { job, report: &report, ..*run })
    }
}

/// A kernel that only counts and hands over codes that are known.
struct Solved<'a, I, Code> {
    index: &'a I,
    metric: Metric,
    codes: Vec<Code>,
    slabs: Vec<Range<u64>>,
}

impl<I, Code> Kernel for Solved<'_, I, Code>
where
    I: TableIndex,
    Code: Copy + Into<u64> + Sync,
{
    type Slab = ();
    type Scratch = Vec<u64>;

    fn slabs(&self) -> &[Range<u64>] {
        &self.slabs
    }

    fn solve(
        &self,
        slab: usize,
        stored: &mut Vec<u64>,
        worker: &mut Worker<Self>,
    ) -> Result<((), Counts)> {
        let mut counts = Counts::default();
        for slot in self.slabs[slab].clone() {
            let Some(position) = self.index.position(slot)? else {
                stored.push(0);
                continue;
            };
            let code = self.codes[slot as usize].into();
            let outcome = self.index.decode(self.metric, &position, code).outcome;
            counts = counts + outcome.counted(self.index.copy_count(&position));
            stored.push(code);
        }
        worker.emit(|_, values| {
            values.insert_run(0, stored.drain(..));
            Ok(())
        })?;
        Ok(((), counts))
    }

    fn restore(&self, _slab: usize, _stored: &mut StoredSlab, (): ()) -> Result<()> {
        Ok(())
    }
}

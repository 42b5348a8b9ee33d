//! Stores a table that is worked out whole, in memory, and not slab by slab.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use crate::error::{Error, ErrorKind, Result};
use crate::game::{Index, Metric, Rules};
use crate::slabs::{Job, Kernel, ReadBack, Run, Solver, Stage, Workbench, resident_bytes};
use crate::table::{Counts, STRIPE_SLOTS};

const REPORT_EVERY: Duration = Duration::from_millis(100);

/// What the work on a whole table may use, and how far it has come.
pub(crate) struct Task {
    resident_limit: u64,
    solved_slots: AtomicU64,
}

impl Task {
    pub(crate) fn within(resident_limit: u64) -> Self {
        Self { resident_limit, solved_slots: 0.into() }
    }

    pub(crate) fn advance(&self, slots: u64) {
        self.solved_slots.fetch_add(slots, Relaxed);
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

/// A solver whose `solve` gives the code of every slot at once.
pub(crate) struct Whole<'a, R, I, F> {
    pub(crate) rules: &'a R,
    pub(crate) index: &'a I,
    pub(crate) metric: Metric,
    pub(crate) solve: F,
}

impl<R, I, F, Code> Solver for Whole<'_, R, I, F>
where
    R: Rules,
    I: Index<Position = R::Position>,
    F: Fn(&Task) -> Result<Vec<Code>> + Sync,
    Code: Copy + Into<u64> + Send + Sync,
{
    fn run(&self, run: &Run) -> Result<()> {
        let Self { rules, index, metric, .. } = *self;
        let (task, slots) = (&Task::within(run.job.budget.resident_bytes), index.slots());
        let (sender, receiver) = mpsc::channel();
        let codes = run.job.pool.in_place_scope(|scope| {
            (run.report)(Stage::Solving, 0.0);
            scope.spawn(move |_| _ = sender.send((self.solve)(task)));
            loop {
                match receiver.recv_timeout(REPORT_EVERY) {
                    Err(RecvTimeoutError::Timeout) => {
                        let solved = task.solved_slots.load(Relaxed).min(slots);
                        (run.report)(Stage::Solving, solved as f64 / slots as f64);
                    }
                    ended => break ended.ok(),
                }
            }
        });
        let codes = codes.expect("the scope passes on the solver's panic")?;
        let stripe = |first: u64| first..slots.min(first + STRIPE_SLOTS as u64);
        let slabs = (0..slots).step_by(STRIPE_SLOTS).map(stripe).collect();
        let report = |stage, share| {
            if stage == Stage::Writing {
                (run.report)(stage, share);
            }
        };
        // Nothing can be resumed, so the journal stays in memory.
        let job = Job { folder: None, sections: run.job.sections.clone(), ..run.job };
        Solved { rules, index, metric, codes, slabs }.run(&Run { job, report: &report, ..*run })
    }
}

/// A kernel that only counts and hands over codes that are known.
struct Solved<'a, R, I, Code> {
    rules: &'a R,
    index: &'a I,
    metric: Metric,
    codes: Vec<Code>,
    slabs: Vec<Range<u64>>,
}

impl<R, I, Code> Kernel for Solved<'_, R, I, Code>
where
    R: Rules,
    I: Index<Position = R::Position>,
    Code: Copy + Into<u64> + Sync,
{
    type Kept = ();
    type Scratch = Vec<u64>;

    fn slabs(&self) -> &[Range<u64>] {
        &self.slabs
    }

    fn solve(
        &self,
        slab: usize,
        stored: &mut Vec<u64>,
        bench: &mut Workbench<Self>,
    ) -> Result<((), Counts)> {
        let mut counts = Counts::default();
        for slot in self.slabs[slab].clone() {
            let Some(position) = self.index.position(slot)? else {
                stored.push(0);
                continue;
            };
            let code = self.codes[slot as usize].into();
            let outcome = self.rules.read(self.metric, &position, code).outcome;
            counts = counts + outcome.counted(self.index.copy_count(&position));
            stored.push(code);
        }
        bench.emit(|_, values| {
            values.insert_run(0, stored.drain(..));
            Ok(())
        })?;
        Ok(((), counts))
    }

    fn restore(&self, _slab: usize, _stored: &mut ReadBack, (): ()) -> Result<()> {
        Ok(())
    }
}

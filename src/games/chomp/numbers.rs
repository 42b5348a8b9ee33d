//! Chomp's kernel for nimbers and distances, which look at every bite of every shape.

use std::ops::Range;

use super::index::ChompIndex;
use super::plan::Plan;
use crate::error::Result;
use crate::game::{Backup, Metric, Outcome};
use crate::slabs::{Kernel, StoredSlab, Worker};
use crate::solve::Memo;
use crate::table::{Counts, Layout};

pub(super) struct NumberKernel<'a> {
    index: &'a ChompIndex,
    metric: Metric,
    memo: Memo,
    plan: Plan,
}

impl<'a> NumberKernel<'a> {
    pub(super) fn new(index: &'a ChompIndex, metric: Metric, largest_code: u64) -> Self {
        let plan = Plan::new(index, (index.slots() >> 8).clamp(1 << 10, 1 << 20));
        Self { index, metric, memo: Memo::new(index.slots(), largest_code), plan }
    }

    fn area(&self, slab: usize) -> u32 {
        self.index.unrank(self.index.rows, self.plan.slots[slab].start).iter().sum()
    }
}

impl Kernel for NumberKernel<'_> {
    type Slab = ();
    /// The slabs that this thread has seen solved.
    type Scratch = usize;
    const HOLDS_EVERYTHING: bool = true;

    fn slabs(&self) -> &[Range<u64>] {
        &self.plan.slots
    }

    fn solve(
        &self,
        slab: usize,
        solved: &mut usize,
        worker: &mut Worker<Self>,
    ) -> Result<((), Counts)> {
        while self.area(*solved) < self.area(slab) {
            worker.wait_for(*solved)?;
            *solved += 1;
        }
        let (rows, slots, mut counts) =
            (self.index.rows, &self.plan.slots[slab], Counts::default());
        for slot in slots.start.max(1)..slots.end {
            let mut backup = Backup::new(self.metric);
            self.index.each_bite(rows, &self.index.unrank(rows, slot), slot, |child| {
                if child > 0 {
                    let _ = backup.add(self.memo.solved(child));
                }
            });
            let code = backup.finish(|| Outcome::Loss);
            self.memo.set(slot, code);
            counts = counts + self.metric.decode(code).outcome.counted(1);
        }
        self.memo.emit(worker)?;
        Ok(((), counts))
    }

    fn restore(&self, _slab: usize, stored: &mut StoredSlab, (): ()) -> Result<()> {
        self.memo.restore(stored, |_| Ok(true))
    }
}

//! The slab scheduler.
//!
//! Threads take slabs in the kernel's order and wait only when they ask for one that is still
//! being solved. The earliest unsolved slab never waits, so there is no deadlock, and there are no
//! barriers between tiers. Meanwhile the calling thread reports progress and talks to the other
//! processes, and one more thread makes the journal durable.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use rayon::ThreadPool;

use super::assemble::assemble;
use super::bench::Workbench;
use super::journal::{Entry, Journals};
use super::kept::{Budget, KeptSlabs};
use super::kernel::Kernel;
use super::team::Team;
use crate::bits::VectorWidth;
use crate::error::{Error, ErrorKind, Result};
use crate::game::Index;
use crate::table::{Identity, Layout, Medium};

/// A power cut loses at most this much solving, and the slabs in hand.
const SYNC_EVERY: Duration = Duration::from_secs(4);
const REPORT_EVERY: Duration = Duration::from_millis(100);
/// Listening for the other processes takes time from the solving threads, unless one is waiting.
const LISTEN_EVERY: Duration = Duration::from_millis(2);
const LISTEN_WHILE_WAITING_EVERY: Duration = Duration::from_micros(100);

/// The parts of generating a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    Solving,
    Writing,
}

/// One table to generate, and the means to do it.
pub(crate) struct Run<'a> {
    pub(crate) job: Job<'a>,
    pub(crate) team: &'a dyn Team,
    /// Told the share of a stage that is done. The first call gives what earlier runs had solved.
    pub(crate) report: &'a dyn Fn(Stage, f64),
}

/// The part of a [`Run`] that its threads share.
pub(crate) struct Job<'a> {
    pub(crate) identity: &'a Identity,
    pub(crate) layout: &'a dyn Layout,
    pub(crate) sections: Vec<&'a [u8]>,
    /// Where the journals lie, or `None` to hold one in memory.
    pub(crate) folder: Option<&'a Path>,
    pub(crate) output: &'a Medium,
    pub(crate) pool: &'a ThreadPool,
    pub(crate) width: VectorWidth,
    pub(crate) budget: Budget,
}

impl<'a> Job<'a> {
    /// A job with no folder and no memory cap.
    pub(crate) fn in_memory(
        identity: &'a Identity,
        index: &'a impl Index,
        output: &'a Medium,
        pool: &'a ThreadPool,
    ) -> Self {
        let (sections, width) = (index.sections(), VectorWidth::widest());
        Self {
            identity,
            layout: index,
            sections,
            folder: None,
            output,
            pool,
            width,
            budget: Budget::UNLIMITED,
        }
    }
}

pub(super) struct Shared<'a, K: Kernel> {
    pub(super) kernel: &'a K,
    pub(super) job: &'a Job<'a>,
    pub(super) journals: &'a Journals<'a>,
    pub(super) kept: KeptSlabs<K::Kept>,
    /// Where each solved slab lies. After a failure the rest are set to `None`, to wake any waiter.
    solved: Box<[OnceLock<Option<Entry>>]>,
    first_unsolved: AtomicUsize,
    solved_slots: AtomicU64,
    waiting_threads: AtomicUsize,
    failure: OnceLock<Error>,
}

pub(super) fn run<K: Kernel>(kernel: &K, run: &Run) -> Result<()> {
    let Run { job, team, report } = run;
    let (slabs, table) = (kernel.slabs(), format!("{:?}", job.identity));
    let (journals, earlier) = Journals::open(job.folder, team.rank(), &table, slabs)?;
    team.all_agree(true);
    journals.drop_torn_end()?;
    let shared = Shared {
        kernel,
        job,
        journals: &journals,
        kept: KeptSlabs::new(slabs.len(), job.budget),
        solved: slabs.iter().map(|_| OnceLock::new()).collect(),
        first_unsolved: 0.into(),
        solved_slots: 0.into(),
        waiting_threads: 0.into(),
        failure: OnceLock::new(),
    };
    earlier.into_iter().for_each(|entry| shared.note_solved(entry));
    let (finished, unsolved): (Vec<usize>, Vec<usize>) =
        (0..slabs.len()).partition(|&slab| shared.solved[slab].get().is_some());
    report(Stage::Solving, shared.share_solved());
    if K::HOLDS_EVERYTHING && !unsolved.is_empty() {
        let mut bench = Workbench::new(&shared);
        finished.into_iter().try_for_each(|slab| bench.input(slab).map(drop))?;
    }

    let own: Vec<usize> = unsolved.into_iter().skip(team.rank()).step_by(team.size()).collect();
    let (taken, (sender, receiver)) = (AtomicUsize::new(0), mpsc::channel());
    let next = || own.get(taken.fetch_add(1, Relaxed)).copied();
    job.pool.in_place_scope(|scope| {
        for sender in vec![sender; job.pool.current_num_threads()] {
            let (shared, next, announces) = (&shared, &next, team.size() > 1);
            scope.spawn(move |_| shared.guard(|| shared.work(next, announces.then_some(&sender))));
        }
        std::thread::scope(|threads| {
            let (shared, (_overseeing, ended)) = (&shared, mpsc::channel());
            if job.folder.is_some() {
                threads.spawn(move || shared.guard(|| shared.sync_until(&ended)));
            }
            shared.guard(|| shared.oversee(run, &receiver));
        });
    });
    let entries = (0..slabs.len()).map(|slab| shared.wait_for(slab)).collect::<Result<_>>()?;
    drop(shared);
    if team.rank() == 0 { assemble(run, &journals, slabs, entries) } else { Ok(()) }
}

impl<K: Kernel> Shared<'_, K> {
    pub(super) fn wait_for(&self, slab: usize) -> Result<Entry> {
        let entry = self.solved[slab].get().unwrap_or_else(|| {
            self.waiting_threads.fetch_add(1, Relaxed);
            let entry = self.solved[slab].wait();
            self.waiting_threads.fetch_sub(1, Relaxed);
            entry
        });
        entry.ok_or_else(|| self.failure.wait().clone())
    }

    fn share_solved(&self) -> f64 {
        self.solved_slots.load(Relaxed) as f64 / self.job.layout.slots().max(1) as f64
    }

    fn note_solved(&self, entry: Entry) {
        if self.solved[entry.slab].set(Some(entry)).is_ok() {
            let slots = &self.kernel.slabs()[entry.slab];
            self.solved_slots.fetch_add(slots.end - slots.start, Relaxed);
        }
        self.kept.release(self.first_unsolved());
    }

    fn first_unsolved(&self) -> usize {
        let known = self.first_unsolved.load(Relaxed);
        let first = known + self.solved[known..].iter().take_while(|it| it.get().is_some()).count();
        self.first_unsolved.fetch_max(first, Relaxed);
        first
    }

    /// Runs one thread's part. If it fails or panics, stops the others, which may be waiting for it.
    fn guard(&self, part: impl FnOnce() -> Result<()>) {
        let stop = |error: Error| {
            self.failure.get_or_init(|| error);
            self.solved.iter().for_each(|slab| _ = slab.set(None));
        };
        match catch_unwind(AssertUnwindSafe(part)) {
            Ok(result) => result.unwrap_or_else(stop),
            Err(panic) => {
                stop(Error::new(ErrorKind::Io, "another thread panicked"));
                resume_unwind(panic);
            }
        }
    }

    fn work(
        &self,
        next: impl Fn() -> Option<usize>,
        announce: Option<&Sender<Entry>>,
    ) -> Result<()> {
        let (mut bench, mut scratch) = (Workbench::new(self), K::Scratch::default());
        while let Some(slab) = next().filter(|_| self.failure.get().is_none()) {
            let entry = bench.solve(slab, &mut scratch)?;
            announce.map(|others| others.send(entry));
            self.note_solved(entry);
        }
        Ok(())
    }

    fn sync_until(&self, ended: &Receiver<()>) -> Result<()> {
        while ended.recv_timeout(SYNC_EVERY) == Err(RecvTimeoutError::Timeout) {
            self.journals.sync()?;
        }
        Ok(())
    }

    /// Returns when this process's threads have ended and every slab is accounted for.
    fn oversee(&self, run: &Run, solved_here: &Receiver<Entry>) -> Result<()> {
        let is_on_one_machine = run.team.size_on_this_machine() == run.team.size();
        let mut reported = Instant::now();
        loop {
            let pause = match (run.team.size(), self.waiting_threads.load(Relaxed)) {
                (1, _) => REPORT_EVERY,
                (_, 0) => LISTEN_EVERY,
                _ => LISTEN_WHILE_WAITING_EVERY,
            };
            let news: Vec<Entry> = match solved_here.recv_timeout(pause) {
                Ok(first) => std::iter::once(first).chain(solved_here.try_iter()).collect(),
                Err(RecvTimeoutError::Timeout) => Vec::new(),
                Err(_) if self.first_unsolved() == self.solved.len() => return Ok(()),
                Err(_) => {
                    std::thread::sleep(pause);
                    Vec::new()
                }
            };
            // Another machine can read only what has reached the shared disk.
            if !(news.is_empty() || is_on_one_machine) {
                self.journals.sync()?;
            }
            run.team.exchange(&news).into_iter().for_each(|entry| self.note_solved(entry));
            if reported.elapsed() >= REPORT_EVERY {
                reported = Instant::now();
                (run.report)(Stage::Solving, self.share_solved());
            }
        }
    }
}

//! Hands slabs to threads until all are solved.
//!
//! Threads take slabs in the kernel's order and wait only when they ask for one that is still
//! being solved. The earliest unsolved slab never waits, so there is no deadlock, and there are no
//! barriers between tiers. Meanwhile the calling thread reports progress and talks to the other
//! processes, and one more thread flushes the journal to disk.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use super::assemble::assemble;
use super::cache::SlabCache;
use super::job::{Run, Solver, Stage};
use super::journal::{Entry, Journals};
use super::kernel::{Kernel, Shared, Worker};
use super::status::Status;
use super::trace::Trace;
use crate::error::{Error, ErrorKind, Result};
use crate::sys::{HAS_THREADS, thread_seconds};

/// A power cut loses at most this much solving, and the slabs that were being solved.
const SYNC_EVERY: Duration = Duration::from_secs(4);
const REPORT_EVERY: Duration = Duration::from_millis(100);
/// Listening for the other processes takes time from the solving threads, unless one is waiting.
const LISTEN_EVERY: Duration = Duration::from_millis(2);
const LISTEN_WHILE_WAITING_EVERY: Duration = Duration::from_micros(100);

impl<K: Kernel> Solver for K {
    fn run(&self, run: &Run) -> Result<()> {
        let Run { job, processes, report } = run;
        let (slabs, table) = (self.slabs(), format!("{:?}", job.identity));
        let (journals, earlier) = Journals::open(job.folder, processes.rank(), &table, slabs)?;
        // Every process must have read the journals before any is cut short or added to.
        processes.all_agree(true);
        journals.drop_torn_end()?;
        let trace = Trace::from_environment();
        let shared = Shared {
            kernel: self,
            job,
            journals: &journals,
            cache: SlabCache::new(slabs.len(), job.budget),
            status: Status::new(slabs.len()),
            trace: trace.as_ref(),
        };
        earlier.into_iter().for_each(|entry| shared.note_solved(entry));
        let (finished, unsolved): (Vec<usize>, Vec<usize>) =
            (0..slabs.len()).partition(|&slab| shared.status.is_solved(slab));
        report(Stage::Solving, shared.share_solved());
        if K::HOLDS_EVERYTHING && !unsolved.is_empty() {
            let mut worker = Worker::new(&shared);
            finished.into_iter().try_for_each(|slab| worker.input(slab).map(drop))?;
        }

        // The processes take the unsolved slabs in turn, and those that are tied together.
        let runs =
            unsolved.chunk_by(|_, &next| processes.size() > 1 && self.is_tied_to_previous(next));
        let own: Vec<_> =
            runs.skip(processes.rank()).step_by(processes.size()).flatten().copied().collect();
        shared.solve_on_all_threads(run, &own);
        let entries =
            (0..slabs.len()).map(|slab| shared.status.wait_for(slab)).collect::<Result<_>>()?;
        drop(shared);
        if processes.rank() > 0 {
            return Ok(());
        }
        let timed = trace.map(|trace| (trace, thread_seconds()));
        assemble(run, &journals, slabs, entries)?;
        timed.map_or(Ok(()), |(trace, started)| {
            trace.note_writing(slabs.len().saturating_sub(1), thread_seconds() - started);
            trace.save()
        })
    }
}

impl<K: Kernel> Shared<'_, K> {
    /// Solves this process's `own` slabs. Returns once all processes are done, or the run has failed.
    fn solve_on_all_threads(&self, run: &Run, own: &[usize]) {
        let (taken, (sender, receiver)) = (AtomicUsize::new(0), mpsc::channel());
        let next = &|| own.get(taken.fetch_add(1, Relaxed)).copied();
        if !HAS_THREADS {
            return self.guard(|| self.work(next, None));
        }
        let announces = run.processes.size() > 1;
        self.job.pool.in_place_scope(|scope| {
            // Each thread owns a sender, so the channel closes when the last thread ends.
            for sender in vec![sender; self.job.pool.current_num_threads()] {
                scope.spawn(move |_| self.guard(|| self.work(next, announces.then_some(&sender))));
            }
            std::thread::scope(|threads| {
                let (_closed_at_the_end, ended) = mpsc::channel();
                if self.job.folder.is_some() {
                    threads.spawn(move || self.guard(|| self.sync_until(&ended)));
                }
                self.guard(|| self.coordinate(run, &receiver));
            });
        });
    }

    fn share_solved(&self) -> f64 {
        let solved = self.status.solved_slots().max(self.kernel.slots_solved_ahead());
        (solved as f64 / self.job.layout.slots().max(1) as f64).min(1.0)
    }

    fn note_solved(&self, entry: Entry) {
        let slots = &self.kernel.slabs()[entry.slab];
        self.status.mark_solved(entry, slots.end - slots.start);
        self.cache.release(self.status.first_unsolved());
    }

    /// Runs one thread's part. If it fails or panics, stops the others, which may be waiting for it.
    fn guard(&self, part: impl FnOnce() -> Result<()>) {
        match catch_unwind(AssertUnwindSafe(part)) {
            Ok(result) => result.unwrap_or_else(|error| self.status.fail(error)),
            Err(panic) => {
                self.status.fail(Error::new(ErrorKind::Io, "another thread panicked"));
                resume_unwind(panic);
            }
        }
    }

    /// Solves the slabs that `next` gives, and passes word of each to `announce`.
    fn work(
        &self,
        next: impl Fn() -> Option<usize>,
        announce: Option<&Sender<Entry>>,
    ) -> Result<()> {
        let (mut worker, mut scratch) = (Worker::new(self), K::Scratch::default());
        while let Some(slab) = next().filter(|_| !self.status.has_failed()) {
            self.job.cancel.check()?;
            let entry = worker.solve(slab, &mut scratch)?;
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

    /// Reports progress, and trades word of solved slabs with the other processes. Returns when
    /// this process's threads have ended and every slab is accounted for.
    fn coordinate(&self, run: &Run, solved_here: &Receiver<Entry>) -> Result<()> {
        let is_on_one_machine = run.processes.size_on_this_machine() == run.processes.size();
        let mut reported = Instant::now();
        loop {
            // The solving threads cannot look while they wait for another process.
            self.job.cancel.check()?;
            let pause = match (run.processes.size(), self.status.is_anyone_waiting()) {
                (1, _) => REPORT_EVERY,
                (_, false) => LISTEN_EVERY,
                (_, true) => LISTEN_WHILE_WAITING_EVERY,
            };
            let news: Vec<Entry> = match solved_here.recv_timeout(pause) {
                Ok(first) => std::iter::once(first).chain(solved_here.try_iter()).collect(),
                Err(RecvTimeoutError::Timeout) => Vec::new(),
                Err(RecvTimeoutError::Disconnected) if self.status.is_over() => return Ok(()),
                Err(RecvTimeoutError::Disconnected) => {
                    std::thread::sleep(pause);
                    Vec::new()
                }
            };
            // Another machine can read only what has reached the shared disk.
            if !(news.is_empty() || is_on_one_machine) {
                self.journals.sync()?;
            }
            run.processes.exchange(&news).into_iter().for_each(|entry| self.note_solved(entry));
            if reported.elapsed() >= REPORT_EVERY {
                reported = Instant::now();
                (run.report)(Stage::Solving, self.share_solved());
            }
        }
    }
}

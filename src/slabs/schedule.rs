//! Hands slabs to threads until all are solved.
//!
//! Threads take slabs in the kernel's order and wait only when they ask for one that is still
//! being solved. The earliest unsolved slab never waits, so there is no deadlock, and there are no
//! barriers between tiers. Meanwhile the calling thread reports progress and talks to the other
//! processes, one more flushes the journals to disk, and another [writes the table](super::assemble).

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use super::assemble::Assembly;
use super::cache::Cacheable;
use super::job::{Run, Solver, Stage};
use super::journal::SYNC_EVERY;
use super::kernel::Kernel;
use super::record::Entry;
use super::shared::Shared;
use super::trace::Trace;
use super::worker::{AnyKernel, AnyWorker};
use crate::bits::Planes;
use crate::error::Result;
use crate::sys::HAS_THREADS;

const REPORT_EVERY: Duration = Duration::from_millis(100);
const WRITE_EVERY: Duration = Duration::from_millis(20);
/// Talking to the other processes takes time from the solving threads, unless one is waiting.
const LISTEN_EVERY: Duration = Duration::from_millis(10);
const LISTEN_WHILE_WAITING_EVERY: Duration = Duration::from_micros(100);

impl<K: Kernel> Solver for K {
    fn run(&self, run: &Run) -> Result<()> {
        Schedule::run(run, self, self.slabs())
    }
}

struct Schedule<'a> {
    run: &'a Run<'a>,
    kernel: &'a dyn AnyKernel,
    shared: &'a Shared<'a>,
}

impl<'a> Schedule<'a> {
    fn run(run: &Run, kernel: &dyn AnyKernel, slabs: &[Range<u64>]) -> Result<()> {
        let (Run { processes, report, .. }, shared) = (run, &Shared::open(run, slabs)?);
        let schedule = Schedule { run, kernel, shared };
        let (finished, unsolved): (Vec<usize>, Vec<usize>) =
            (0..slabs.len()).partition(|&slab| shared.status.entry(slab).is_some());
        schedule.report_solved();
        if kernel.holds_everything() && !unsolved.is_empty() {
            let mut worker = AnyWorker::new(kernel, shared);
            finished.iter().try_for_each(|&slab| worker.any_input(slab).map(drop))?;
        }

        // The processes take the unsolved slabs in turn, and those that are tied together.
        let runs =
            unsolved.chunk_by(|_, &next| processes.size() > 1 && kernel.is_tied_to_previous(next));
        let own: Vec<_> =
            runs.skip(processes.rank()).step_by(processes.size()).flatten().copied().collect();
        let assembly = schedule.solve(&own);
        shared.cache.clear();
        shared.status.check()?;
        if processes.rank() > 0 {
            return Ok(());
        }
        assembly.map_or_else(|| Assembly::begin(shared), Ok)?.finish(report)?;
        shared.trace.as_ref().map_or(Ok(()), Trace::save)
    }

    /// Solves this process's `own` slabs. Returns once all processes are done, or the run has
    /// failed, with the assembly if that has begun.
    fn solve(&self, own: &[usize]) -> Option<Assembly<'a>> {
        let Self { kernel, shared, .. } = *self;
        let (Shared { job, status, .. }, taken) = (shared, AtomicUsize::new(0));
        let next = &|| {
            let slab = own.get(taken.fetch_add(1, Relaxed)).filter(|_| status.check().is_ok());
            slab.map(|&slab| job.cancel.check().map(|()| slab)).transpose()
        };
        if !HAS_THREADS {
            status.guard(|| kernel.work(shared, next, &drop));
            return None;
        }
        let ((sender, receiver), announces) = (mpsc::channel(), self.run.processes.size() > 1);
        let mut assembly = None;
        job.pool.in_place_scope(|scope| {
            // Each thread owns a sender, so the channel closes when the last thread ends.
            for sender in vec![sender; job.pool.current_num_threads()] {
                let announce = move |entry| _ = announces.then(|| sender.send(entry));
                scope.spawn(move |_| status.guard(|| kernel.work(shared, next, &announce)));
            }
            let assembly = &mut assembly;
            thread::scope(|threads| {
                let [(_ends_syncing, syncing), (_ends_writing, writing)] =
                    [(); 2].map(|()| mpsc::channel());
                if job.folder.is_some() {
                    threads.spawn(move || status.guard(|| sync_until(&syncing, shared)));
                }
                if shared.ledger.is_some() {
                    threads.spawn(move || status.guard(|| write_until(&writing, shared, assembly)));
                }
                status.guard(|| self.coordinate(&receiver));
            });
        });
        assembly
    }

    fn report_solved(&self) {
        let solved = self.shared.status.solved_slots().max(self.kernel.slots_solved_ahead());
        let share = solved as f64 / self.run.job.layout.slots().max(1) as f64;
        (self.run.report)(Stage::Solving, share.min(1.0));
    }

    /// Reports progress, and trades word of solved slabs with the other processes. Returns when
    /// this process's threads have ended and every slab is accounted for.
    fn coordinate(&self, solved_here: &Receiver<Entry>) -> Result<()> {
        let (processes, Shared { job, journals, status, .. }) = (self.run.processes, self.shared);
        let (mut reported, mut talked) = (Instant::now(), Instant::now());
        loop {
            // The solving threads cannot look while they wait for another process.
            job.cancel.check()?;
            let pause = match (processes.size(), status.is_anyone_waiting()) {
                (1, _) => REPORT_EVERY,
                (_, false) => LISTEN_EVERY,
                (_, true) => LISTEN_WHILE_WAITING_EVERY,
            };
            let news: Vec<Entry> = match solved_here.recv_timeout(pause) {
                Ok(first) => {
                    // Slabs that follow each other closely are told together.
                    thread::sleep(pause.saturating_sub(talked.elapsed()) / 2);
                    std::iter::once(first).chain(solved_here.try_iter()).collect()
                }
                Err(RecvTimeoutError::Timeout) => Vec::new(),
                Err(RecvTimeoutError::Disconnected) if status.is_over() => return Ok(()),
                Err(RecvTimeoutError::Disconnected) => {
                    thread::sleep(pause);
                    Vec::new()
                }
            };
            // Another machine can read only what has reached the shared disk.
            if journals.is_shared && !news.is_empty() {
                journals.sync()?;
            }
            self.exchange(&news);
            if !news.is_empty() {
                talked = Instant::now();
            }
            if reported.elapsed() >= REPORT_EVERY {
                reported = Instant::now();
                self.report_solved();
            }
        }
    }

    /// Tells the other processes of slabs that were `solved` here, and takes note of theirs.
    fn exchange(&self, solved: &[Entry]) {
        let cache = &self.shared.cache;
        let held: Vec<_> = solved.iter().map(|entry| cache.peek(entry.slab())).collect();
        let planes: Vec<_> = held.iter().map(|slab| slab.as_deref()?.downcast_ref()).collect();
        self.run.processes.exchange(solved, &planes, &mut |entry, fill| {
            if let Some(fill) = fill {
                let mut planes: Planes = cache.spare();
                fill(&mut planes);
                let (slab, bytes) = (entry.slab(), planes.bytes());
                cache.insert(slab, self.kernel.last_reader(slab), Arc::new(planes), bytes);
            }
            self.shared.note_solved(entry);
        });
    }
}

/// Waits so long, and returns whether the channel is still open.
fn goes_on(ended: &Receiver<()>, pause: Duration) -> bool {
    ended.recv_timeout(pause) == Err(RecvTimeoutError::Timeout)
}

fn sync_until(ended: &Receiver<()>, Shared { job, journals, ledger, .. }: &Shared) -> Result<()> {
    while goes_on(ended, SYNC_EVERY) {
        journals.sync()?;
        if let Some(ledger) = ledger {
            job.output.sync().and_then(|()| ledger.sync())?;
        }
    }
    Ok(())
}

fn write_until<'a>(
    ended: &Receiver<()>,
    shared: &'a Shared,
    assembly: &mut Option<Assembly<'a>>,
) -> Result<()> {
    let (assembly, mut pause) = (assembly.insert(Assembly::begin(shared)?), WRITE_EVERY);
    while goes_on(ended, pause) {
        pause = if assembly.advance()? { Duration::ZERO } else { WRITE_EVERY };
    }
    Ok(())
}

//! Hands slabs to threads until all are solved.
//!
//! Threads take slabs in the kernel's order and wait only when they ask for one that is still
//! being solved. The earliest unsolved slab never waits, so there is no deadlock, and there are no
//! barriers between tiers. Meanwhile the calling thread reports progress and talks to the other
//! processes, one more flushes the journals to disk, and another [writes the table](super::assemble).

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use super::assemble::{Assembly, Sources};
use super::earlier::Earlier;
use super::job::{Run, Solver, Stage};
use super::journal::{Journals, SYNC_EVERY};
use super::kernel::Kernel;
use super::record::{Entry, Records};
use super::solving::{Solving, start_solving};
use super::status::Status;
use super::trace::Trace;
use crate::error::Result;
use crate::sys::HAS_THREADS;
use crate::table::Draft;

const REPORT_EVERY: Duration = Duration::from_millis(100);
const WRITE_EVERY: Duration = Duration::from_millis(20);
/// Talking to the other processes takes time from the solving threads, unless one is waiting.
const LISTEN_EVERY: Duration = Duration::from_millis(10);
const LISTEN_WHILE_WAITING_EVERY: Duration = Duration::from_micros(100);

impl<K: Kernel> Solver for K {
    fn run(&self, run: &Run) -> Result<()> {
        let schedule = Schedule::open(run, self.slabs())?;
        let Schedule { journals, status, trace, .. } = &schedule;
        schedule.run(start_solving(self, &run.job, journals, status, trace.as_ref()))
    }
}

struct Schedule<'a> {
    run: &'a Run<'a>,
    journals: Journals<'a>,
    status: Status<'a>,
    earlier: Earlier,
    trace: Option<Trace>,
}

impl<'a> Schedule<'a> {
    fn open(run: &'a Run, slabs: &'a [Range<u64>]) -> Result<Self> {
        let (Run { job, processes, .. }, status) = (run, Status::new(slabs));
        let records =
            Records::new(&Draft::describe(job.identity, job.layout, &job.sections), slabs);
        let mut earlier = Earlier::find(run, records)?;
        std::mem::take(&mut earlier.entries).into_iter().for_each(|it| status.mark_solved(it));
        let own_number = earlier.next_journal + processes.rank() as u64;
        let is_shared = processes.size_on_this_machine() < processes.size();
        let journals = Journals::new(job, records, own_number, is_shared);
        Ok(Self { run, journals, status, earlier, trace: Trace::from_environment() })
    }

    fn run(&self, solving: Box<dyn Solving + '_>) -> Result<()> {
        let (Run { job, processes, report }, status) = (self.run, &self.status);
        let (finished, unsolved): (Vec<usize>, Vec<usize>) =
            (0..self.journals.records.slabs.len()).partition(|&slab| status.entry(slab).is_some());
        let sources = Sources {
            job,
            journals: &self.journals,
            status,
            ledger: self.earlier.ledger.as_ref(),
            trace: self.trace.as_ref(),
            drafted_parts: self.earlier.drafted_parts,
            began_afresh: (job.folder.is_some() && finished.is_empty()).then(Instant::now),
        };
        self.report_solved(&*solving);
        if !unsolved.is_empty() {
            solving.take_up(&finished)?;
        }

        // The processes take the unsolved slabs in turn, and those that are tied together.
        let runs =
            unsolved.chunk_by(|_, &next| processes.size() > 1 && solving.is_tied_to_previous(next));
        let own: Vec<_> =
            runs.skip(processes.rank()).step_by(processes.size()).flatten().copied().collect();
        let assembly = self.solve(&*solving, &own, sources);
        drop(solving);
        status.check()?;
        if processes.rank() > 0 {
            return Ok(());
        }
        assembly.map_or_else(|| Assembly::begin(sources), Ok)?.finish(report)?;
        self.trace.as_ref().map_or(Ok(()), Trace::save)
    }

    /// Solves this process's `own` slabs. Returns once all processes are done, or the run has
    /// failed, with the assembly if that has begun.
    fn solve<'s>(
        &self,
        solving: &dyn Solving,
        own: &[usize],
        sources: Sources<'s>,
    ) -> Option<Assembly<'s>> {
        let (Sources { job, status, .. }, taken) = (sources, AtomicUsize::new(0));
        let next = &|| own.get(taken.fetch_add(1, Relaxed)).copied();
        if !HAS_THREADS {
            status.guard(|| solving.work(next, &drop));
            return None;
        }
        let ((sender, receiver), announces) = (mpsc::channel(), self.run.processes.size() > 1);
        let mut assembly = None;
        job.pool.in_place_scope(|scope| {
            // Each thread owns a sender, so the channel closes when the last thread ends.
            for sender in vec![sender; job.pool.current_num_threads()] {
                let announce = move |entry| _ = announces.then(|| sender.send(entry));
                scope.spawn(move |_| status.guard(|| solving.work(next, &announce)));
            }
            let assembly = &mut assembly;
            thread::scope(|threads| {
                let [(_ends_syncing, syncing), (_ends_writing, writing)] =
                    [(); 2].map(|()| mpsc::channel());
                if job.folder.is_some() {
                    threads.spawn(move || status.guard(|| sync_until(&syncing, sources)));
                }
                if sources.ledger.is_some() {
                    threads
                        .spawn(move || status.guard(|| write_until(&writing, sources, assembly)));
                }
                status.guard(|| self.coordinate(solving, &receiver));
            });
        });
        assembly
    }

    fn report_solved(&self, solving: &dyn Solving) {
        let solved = self.status.solved_slots().max(solving.slots_solved_ahead());
        let share = solved as f64 / self.run.job.layout.slots().max(1) as f64;
        (self.run.report)(Stage::Solving, share.min(1.0));
    }

    /// Reports progress, and trades word of solved slabs with the other processes. Returns when
    /// this process's threads have ended and every slab is accounted for.
    fn coordinate(&self, solving: &dyn Solving, solved_here: &Receiver<Entry>) -> Result<()> {
        let (Run { job, processes, .. }, status) = (self.run, &self.status);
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
            if self.journals.is_shared && !news.is_empty() {
                self.journals.sync()?;
            }
            solving.exchange(*processes, &news);
            if !news.is_empty() {
                talked = Instant::now();
            }
            if reported.elapsed() >= REPORT_EVERY {
                reported = Instant::now();
                self.report_solved(solving);
            }
        }
    }
}

/// Waits so long, and returns whether the channel is still open.
fn goes_on(ended: &Receiver<()>, pause: Duration) -> bool {
    ended.recv_timeout(pause) == Err(RecvTimeoutError::Timeout)
}

fn sync_until(ended: &Receiver<()>, Sources { job, journals, ledger, .. }: Sources) -> Result<()> {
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
    sources: Sources<'a>,
    assembly: &mut Option<Assembly<'a>>,
) -> Result<()> {
    let (assembly, mut pause) = (assembly.insert(Assembly::begin(sources)?), WRITE_EVERY);
    while goes_on(ended, pause) {
        pause = if assembly.advance()? { Duration::ZERO } else { WRITE_EVERY };
    }
    Ok(())
}

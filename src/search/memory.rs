//! All that a game's searches on one scale have proved, and the answering of one more question.
//!
//! A question is first tried on the caller's thread, since most are small. Then all threads take it
//! up. They pause when the table of transpositions must grow, and start again from the top, which is
//! quick with what it holds.

use std::panic::resume_unwind;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use parking_lot::Mutex;

use super::limits::{Allowance, Leaves, Limits};
use super::log::Log;
use super::names::Names;
use super::scale::{Known, Scale};
use super::transpositions::{BUCKET_BYTES, Entry, Transpositions};
use super::tree::Tree;
use super::walk::{COSTLY_WORK, Shared, Stop};
use crate::error::{Error, ErrorKind, Result};
use crate::game::{AnyGame, AnyPosition, Game};
use crate::progress::Event;
use crate::sys::{HAS_THREADS, thread_count};

const FIRST_BUCKETS: u64 = 1 << 12;
const GROWTH: u64 = 4;
/// The table grows after so many are stored. Most are cheap to prove again, and fresh memory is slow
/// to get.
const POSITIONS_A_BUCKET: u64 = 5;
const SMALL_BUCKETS: u64 = 1 << 12;
/// The positions that a question gets on one thread, and those that it gets with no time left.
const POSITIONS_ALONE: u64 = 1 << 12;
const POSITIONS_IN_NO_TIME: u64 = 1;
const LOOK_EVERY: Duration = Duration::from_millis(100);
const MARKS: usize = 1 << 12;

pub(crate) struct Search {
    pub(super) tree: Arc<dyn Tree>,
    pub(super) rules: AnyGame,
    pub(crate) scale: Scale,
    table: Mutex<Arc<Transpositions>>,
    /// Those that no thread is using.
    small_tables: Mutex<Vec<Transpositions>>,
    most_buckets: u64,
    names: Names,
    log: Option<Log>,
    /// The results that are still to be added to the log.
    pub(super) costly: Mutex<Vec<(AnyPosition, Known)>>,
    /// Why they could not be.
    pub(crate) failure_to_keep: Mutex<Option<Error>>,
}

impl Search {
    /// It keeps within so many `bytes`.
    pub(crate) fn new(tree: Arc<dyn Tree>, rules: AnyGame, scale: Scale, bytes: u64) -> Self {
        let for_names = bytes / 8 * tree.eighths_for_names();
        // A table is held beside the one that it grows from.
        let most_buckets =
            ((bytes - for_names) / (GROWTH + 1) * GROWTH / BUCKET_BYTES).max(FIRST_BUCKETS);
        let first = std::iter::successors(Some(most_buckets), |it| Some(it / GROWTH));
        let first = first.take_while(|&it| it >= FIRST_BUCKETS).last().unwrap_or(FIRST_BUCKETS);
        let (table, names) =
            (Arc::new(Transpositions::new(first, scale)).into(), Names::new(for_names));
        let (small_tables, costly, failure_to_keep) = Default::default();
        Self {
            tree,
            rules,
            scale,
            table,
            small_tables,
            most_buckets,
            names,
            log: None,
            costly,
            failure_to_keep,
        }
    }

    /// Takes in the costly results that are kept in `folder`, and keeps its own there. `subject`
    /// must tell the game and its rules from all others.
    pub(crate) fn kept_in(self, folder: &Path, name: &str, subject: &str) -> Self {
        let log = Log::new(folder, name, &format!("{subject} {:?}", self.scale));
        for (count, (text, known)) in (1..).zip(log.read()) {
            let key = self.rules.parse(&text).ok().and_then(|it| self.tree.key(&it, &self.names));
            let (table, work) = (self.table.lock().clone(), COSTLY_WORK.ilog2() as u8 + 8);
            key.inspect(|&key| {
                table.insert(key, Entry { known, best: 0, work }, self.tree.is_wide())
            });
            if count * GROWTH > table.buckets {
                self.grow(&table, 1);
            }
        }
        Self { log: Some(log), ..self }
    }

    fn grow(&self, full: &Transpositions, threads: usize) {
        let mut table = self.table.lock();
        if let Some(buckets) = self.next_size(full).filter(|_| table.buckets == full.buckets) {
            *table = Arc::new(table.grown(buckets, self.tree.is_wide(), threads));
        }
    }

    fn next_size(&self, table: &Transpositions) -> Option<u64> {
        Some(table.buckets * GROWTH).filter(|&buckets| buckets <= self.most_buckets)
    }

    /// `None` if the time runs out, or the tree is too large to go on.
    pub(super) fn answer(
        &self,
        position: &AnyPosition,
        question: i32,
        (allowance, leaves): (&Allowance, Option<Leaves>),
    ) -> Result<Option<i32>> {
        let is_late = || allowance.left().is_zero();
        let mut alone = Some(if is_late() { POSITIONS_IN_NO_TIME } else { POSITIONS_ALONE });
        loop {
            let table = &*self.table.lock().clone();
            let before = table.searched.load(Relaxed);
            let full =
                self.next_size(table).map_or(u64::MAX, |_| POSITIONS_A_BUCKET * table.buckets);
            let threads = if alone.is_some() { 1 } else { thread_count(allowance.limits.threads)? };
            let marks = if threads > 1 { MARKS } else { 0 };
            let shared = &Shared {
                scale: self.scale,
                table,
                names: &self.names,
                leaves,
                most_searched: alone.map_or(u64::MAX, |positions| before + positions),
                most_stored: full,
                is_paused: AtomicBool::new(false),
                busy: (0..marks).map(|_| 0.into()).collect(),
                costly: &self.costly,
            };
            let work = &|| {
                let spare = self.small_tables.lock().pop();
                let small = spare.unwrap_or_else(|| Transpositions::new(SMALL_BUCKETS, self.scale));
                let answer = self.tree.answer(position, (shared, &small), question);
                self.small_tables.lock().push(small);
                answer
            };
            let answer = match alone.is_none() && HAS_THREADS {
                true => self.on_threads(threads, (shared, before), allowance, work)?,
                false => work(),
            };
            let searched = table.searched.load(Relaxed);
            allowance.searched.set(allowance.searched.get() + searched - before);
            if table.stored.load(Relaxed) >= full {
                self.grow(table, if HAS_THREADS { threads } else { 1 });
            }
            allowance.limits.cancel.check()?;
            match answer {
                Ok(answer) => return Ok(Some(answer)),
                Err(Stop::Failed(error)) => return Err(error),
                Err(Stop::Paused) if !is_late() => {
                    alone = (!HAS_THREADS).then_some(16 * POSITIONS_ALONE)
                }
                Err(_) => return Ok(None),
            }
        }
    }

    /// The result of the first thread to end. This one watches the clock, reports and keeps results.
    fn on_threads(
        &self,
        threads: usize,
        (shared, before): (&Shared, u64),
        allowance: &Allowance,
        work: &(dyn Fn() -> Result<i32, Stop> + Sync),
    ) -> Result<Result<i32, Stop>> {
        let Limits { cancel, report, .. } = allowance.limits;
        thread::scope(|scope| {
            let (sender, ended) = mpsc::channel::<()>();
            let start = |sender: mpsc::Sender<()>| {
                thread::Builder::new().spawn_scoped(scope, move || {
                    let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
                    shared.is_paused.store(true, Relaxed);
                    (result, sender).0
                })
            };
            let started: Vec<_> =
                vec![sender; threads].into_iter().map_while(|it| start(it).ok()).collect();
            while ended.recv_timeout(allowance.left().clamp(LOOK_EVERY / 100, LOOK_EVERY))
                == Err(mpsc::RecvTimeoutError::Timeout)
            {
                if allowance.left().is_zero() || cancel.check().is_err() {
                    shared.is_paused.store(true, Relaxed);
                }
                let positions =
                    allowance.searched.get() + shared.table.searched.load(Relaxed) - before;
                report.iter().for_each(|report| report(Event::Proving { positions }));
                self.keep();
            }
            let results = started
                .into_iter()
                .map(|it| it.join().and_then(|it| it).unwrap_or_else(|panic| resume_unwind(panic)));
            let first = results.min_by_key(|result| matches!(result, Err(Stop::Paused)));
            first.ok_or_else(|| {
                Error::new(ErrorKind::TooLarge, "cannot start a thread; close other programs")
            })
        })
    }

    /// Adds the costly results to the log, once the searching has gone on for a while.
    pub(super) fn keep(&self) {
        if self.log.as_ref().is_some_and(|log| log.opened.elapsed() < Limits::SHORT) {
            return;
        }
        let costly = std::mem::take(&mut *self.costly.lock());
        if let Some(log) = self.log.as_ref().filter(|_| !costly.is_empty()) {
            let results =
                costly.iter().map(|(position, known)| (self.rules.write(position), *known));
            *self.failure_to_keep.lock() = log.append(results).err();
        }
    }

    /// Whether a long search leaves its costly results for the next.
    pub(crate) fn is_kept(&self) -> bool {
        self.log.is_some()
    }
}

//! Solving a small game without touching the disk, for a probe that no table answers.

use std::panic::resume_unwind;
use std::sync::Arc;
use std::thread;

use parking_lot::{Condvar, Mutex};

use crate::error::Result;
use crate::game::Metric;
use crate::model::Model;
use crate::progress::Cancel;
use crate::slabs::{Job, OneProcess, Run, Task};
use crate::store::{GameTable, identity};
use crate::sys::{HAS_THREADS, catch_out_of_memory, thread_pool, within_pool};
use crate::table::{Medium, TableFile};

/// How many slow solves a process runs at once. Each may take half a gigabyte.
const MOST_SLOW_SOLVES: usize = 4;

static SLOW_SOLVES: Mutex<usize> = Mutex::new(0);
static ONE_ENDED: Condvar = Condvar::new();

/// One of the [`MOST_SLOW_SOLVES`] places, until it is dropped.
struct Permit;

impl Permit {
    fn wait_for_one() -> Self {
        let mut running = SLOW_SOLVES.lock();
        ONE_ENDED.wait_while(&mut running, |running| *running == MOST_SLOW_SOLVES);
        *running += 1;
        Self
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        *SLOW_SOLVES.lock() -= 1;
        ONE_ENDED.notify_one();
    }
}

/// A slow solve waits while several others run. A quick one starts at once.
pub(crate) fn solve_in_memory(game: &Arc<Model>, metric: Metric) -> Result<GameTable> {
    let _place = (!game.estimate(metric)?.is_quick()).then(Permit::wait_for_one);
    let solve = || solve_at_once(game, metric, Cancel::default());
    if !HAS_THREADS || rayon::current_thread_index().is_none() {
        return solve();
    }
    // A thread of the caller's own rayon pool would take on other probes while it waited for ours,
    // and those could need a place or a lock that it holds.
    thread::scope(|threads| threads.spawn(solve).join())
        .unwrap_or_else(|panic| resume_unwind(panic))
}

/// Waits for no other solve, and stops when it is cancelled.
pub(crate) fn solve_at_once(
    game: &Arc<Model>,
    metric: Metric,
    cancel: Cancel,
) -> Result<GameTable> {
    catch_out_of_memory(|| solve(game, metric, cancel))
}

fn solve(game: &Arc<Model>, metric: Metric, cancel: Cancel) -> Result<GameTable> {
    let (pool, medium, identity) = (thread_pool(0)?, Medium::memory(), identity(game, metric));
    let index = within_pool(&pool, || game.new_index(&Task::unlimited(), metric))?;
    let layout = index.layout();
    let job =
        Job { cancel, ..Job::in_memory(&identity, &*layout, index.sections(), &medium, &pool) };
    game.solver(&*index, metric, &|_| None).run(&Run {
        job,
        processes: &OneProcess,
        report: &|_, _| (),
    })?;
    let bytes = medium.into_bytes().unwrap_or_default();
    GameTable::new(game, metric, TableFile::new(Box::new(bytes), game.spec.clone())?)
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;
    use std::time::Duration;

    use rayon::prelude::*;

    use super::*;
    use crate::{Outcome, Tablebase};

    #[test]
    fn a_quick_solve_passes_slow_ones_of_the_same_game() {
        let folder = tempfile::tempdir().unwrap();
        let chomp = Tablebase::new(folder.path()).open("chomp:20x20").unwrap();
        let taken = [(); MOST_SLOW_SOLVES].map(|()| Permit::wait_for_one());
        let (sender, answers) = mpsc::channel();
        let ask = |position: String| {
            let (chomp, sender) = (chomp.clone(), sender.clone());
            thread::spawn(move || sender.send(chomp.probe(&position).unwrap().position));
        };
        let slow = ["16"; 14].join(",") + ",3,1";
        ask(slow.clone());
        assert!(answers.recv_timeout(Duration::from_millis(200)).is_err());
        ask("4,3,3,1".into());
        assert_eq!(answers.recv_timeout(Duration::from_secs(60)).unwrap(), "4,3,3,1");
        drop(taken);
        assert_eq!(answers.recv().unwrap(), slow);
    }

    #[test]
    fn probes_from_a_rayon_pool_can_solve() {
        let folder = tempfile::tempdir().unwrap();
        let chomp = Tablebase::new(folder.path()).open("chomp:3x20").unwrap();
        let is_won =
            |side| chomp.probe(&format!("{side},{side},{side}")).unwrap().outcome == Outcome::Win;
        assert!((1..=20).into_par_iter().all(is_won));
    }
}

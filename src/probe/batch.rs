//! Reading many positions from one table.

use std::any::Any;
use std::thread;

use parking_lot::Mutex;
use rayon::prelude::*;

use super::query::Query;

/// A smaller batch gains nothing from sorting or from threads.
pub(super) const SMALLEST_SORTED: usize = 256;

/// Where a position lies in its table.
pub(super) struct Located {
    pub(super) slot: u64,
    /// The position, if it came as text, which is too slow to read twice.
    pub(super) parsed: Option<Box<dyn Any + Send + Sync>>,
}

/// Calls `visit` with the number of each query that can be located, and its position, on all cores.
/// They are taken in slot order, so that each block is decoded once.
///
/// The game is behind the two closures, so that the sorting is compiled once and not for each game.
pub(super) fn visit_sorted(
    queries: &[Query],
    locate: &(dyn Fn(Query) -> Option<Located> + Sync),
    visit: &(dyn Fn(usize, Query) + Sync),
) {
    let located: Vec<_> = queries.par_iter().map(|&query| locate(query)).collect();
    let slot = |number: usize| Some((located[number].as_ref()?.slot, number));
    let mut order: Vec<_> = (0..queries.len()).filter_map(slot).collect();
    order.par_sort_unstable();
    let runs = Mutex::new(order.chunks(SMALLEST_SORTED));
    let next_run = || runs.lock().next();
    let work = || {
        for &(_, number) in std::iter::from_fn(next_run).flatten() {
            let parsed = located[number].as_ref().and_then(|it| it.parsed.as_deref());
            visit(number, parsed.map_or(queries[number], Query::Typed));
        }
    };
    // A probe may solve a small table while it holds a lock. One of rayon's threads would take up
    // other probes meanwhile, and could then wait for its own lock.
    thread::scope(|scope| {
        for _ in 1..rayon::current_num_threads().min(order.len() / SMALLEST_SORTED) {
            // If the system refuses a thread, the others do its share.
            let _ = thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
}

//! Reading many positions from one table.
//!
//! They are taken in slot order, so that each block is decoded once. That scatters the reads of the
//! positions and the writes of their results over memory. So both are done a run at a time, in loops
//! so short that the processor waits for many cache misses at once.

use parking_lot::Mutex;
use rayon::prelude::*;

use super::query::Query;
use crate::game::{AnyGame, AnyPosition, Game};
use crate::sys::{in_parallel, on_a_pool, on_threads};

/// The positions that a thread takes at a time. A smaller batch gains nothing from being sorted.
const RUN_LENGTH: usize = 256;

/// The positions that are kept together.
const LIST_LENGTH: usize = 1 << 12;

/// Takes a run of positions, each with its number in the batch.
pub(crate) type VisitRun<'a> = dyn Fn(&[(usize, Query)]) + Sync + 'a;

/// Visits, on all cores and in slot order, each query for which `locate` gives a slot and a position.
/// The positions are kept meanwhile, since text is too slow to read twice.
pub(super) fn visit_sorted(
    game: &AnyGame,
    queries: &[Query],
    locate: &(dyn Fn(Query) -> Option<(u64, AnyPosition)> + Sync),
    visit: &VisitRun,
) {
    let locate_some = |list: usize| {
        let queries = &queries[list * LIST_LENGTH..queries.len().min((list + 1) * LIST_LENGTH)];
        let (mut slots, mut positions) = (Vec::new(), Vec::with_capacity(queries.len()));
        for (number, &query) in (list * LIST_LENGTH..).zip(queries) {
            let located = locate(query);
            slots.extend(located.as_ref().map(|(slot, _)| (*slot, number)));
            // Any position will do to keep the places.
            positions.push(located.map_or_else(|| game.start(), |(_, position)| position));
        }
        (slots, game.list(&positions))
    };
    let (slots, lists): (Vec<_>, Vec<_>) =
        in_parallel(queries.len().div_ceil(LIST_LENGTH), &locate_some).into_iter().unzip();
    let mut order = Vec::with_capacity(slots.iter().map(Vec::len).sum());
    slots.into_iter().for_each(|mut slots| order.append(&mut slots));
    on_a_pool(|| order.par_sort_unstable_by_key(|&(slot, _)| slot));
    let runs = Mutex::new(order.chunks(RUN_LENGTH));
    let next_run = || runs.lock().next();
    on_threads(order.len() / RUN_LENGTH, &|| {
        for run in std::iter::from_fn(next_run) {
            let kept = |&(_, number): &(u64, usize)| {
                let list = &lists[number / LIST_LENGTH];
                Some((number, game.adopt(list.at(number % LIST_LENGTH)).ok()?))
            };
            let run = Vec::from_iter(run.iter().filter_map(kept));
            visit(&Vec::from_iter(run.iter().map(|(number, it)| (*number, Query::Typed(&**it)))));
        }
    });
}

/// What `find` makes of each of the `count` positions that `visit_all` comes to, in the batch's order.
/// A small batch is not visited.
pub(crate) fn find_each<T: Send>(
    count: usize,
    visit_all: impl FnOnce(&VisitRun),
    find: impl Fn(Query) -> Option<T> + Sync,
) -> Vec<Option<T>> {
    if count < RUN_LENGTH {
        return (0..count).map(|_| None).collect();
    }
    // Fresh memory is slow to touch, so even that is shared out.
    let found =
        Mutex::new(on_a_pool(|| Vec::from_par_iter((0..count).into_par_iter().map(|_| None))));
    visit_all(&|run| {
        let results = Vec::from_iter(run.iter().map(|&(number, query)| (number, find(query))));
        let mut found = found.lock();
        results.into_iter().for_each(|(number, result)| found[number] = result);
    });
    found.into_inner()
}

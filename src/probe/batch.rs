//! Reading many positions from one table.

use rayon::prelude::*;

use super::query::Query;
use crate::game::Value;

/// A smaller batch gains nothing from sorting or from threads.
const SMALLEST_SORTED: usize = 256;

/// Gives the value of each query that has one, on all cores. They are read in slot order, so that
/// each block is decoded once.
///
/// The game is behind the two closures, so that the sorting is compiled once and not for each game.
pub(super) fn read_sorted(
    queries: &[Query],
    slot: &(dyn Fn(Query) -> Option<u64> + Sync),
    value: &(dyn Fn(Query) -> Option<Value> + Sync),
) -> Vec<Option<Value>> {
    if queries.len() < SMALLEST_SORTED {
        return queries.iter().map(|&query| value(query)).collect();
    }
    let mut values = vec![None; queries.len()];
    let mut order: Vec<_> = queries
        .par_iter()
        .zip(&mut values)
        .map(|(query, value)| (slot(*query), query, value))
        .collect();
    order.par_sort_unstable_by_key(|&(slot, ..)| slot);
    order
        .into_par_iter()
        .with_min_len(SMALLEST_SORTED)
        .for_each(|(_, &query, found)| *found = value(query));
    values
}

//! Finds every position that play can reach, in parallel, knowing only how positions compare.
//!
//! The positions seen so far lie in a few sorted runs, each far shorter than the one before. The
//! children of a batch are sorted too, so one forward walk along each run weeds out the known
//! ones. Nothing is stored but the positions themselves.

use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use crate::error::Result;
use crate::sys::{in_parallel, on_a_pool, reserve_large};

/// Positions expanded by one task: few enough that their children are sorted in cache.
const TASK: usize = 1 << 9;
/// Positions expanded between two updates of the runs.
const BATCH: usize = 1 << 18;
/// A batch is cut short once it has found this many, and an eighth as many as were known. So the
/// memory does not leap between two calls of the watcher.
const ENOUGH_FOUND: usize = 1 << 17;
/// Each run is more than this many times as long as the next.
const RUN_RATIO: usize = 4;

/// Appends the positions that are one move from some.
type Children<'a, P> = dyn Fn(&[P], &mut Vec<P>) -> Result<()> + Sync + 'a;

/// Everything reachable from `starts`, sorted. `watch` hears the count so far, and stops the search
/// by failing.
pub(crate) fn discover<P: Ord + Clone + Send + Sync>(
    starts: Vec<P>,
    children: &Children<P>,
    watch: &mut dyn FnMut(usize) -> Result<()>,
) -> Result<Vec<P>> {
    let mut seen = Runs(Vec::new());
    let mut unexpanded = Vec::new();
    let mut fresh = starts;
    while !(fresh.is_empty() && unexpanded.is_empty()) {
        on_a_pool(|| fresh.par_sort());
        fresh.dedup();
        let known = seen.0.iter().map(Vec::len).sum::<usize>() + fresh.len();
        watch(known)?;
        unexpanded.extend_from_slice(&fresh);
        seen.add(fresh);

        let batch = unexpanded.split_off(unexpanded.len().saturating_sub(BATCH));
        let count = AtomicUsize::new(0);
        let tasks: Vec<&[P]> = batch.chunks(TASK).collect();
        let found = in_parallel(tasks.len(), &|task| {
            if count.load(Relaxed) >= ENOUGH_FOUND.max(known / 8) {
                return None;
            }
            let mut found = Vec::new();
            Some(children(tasks[task], &mut found).map(|()| {
                let unseen = seen.unseen_among(found);
                count.fetch_add(unseen.len(), Relaxed);
                unseen
            }))
        });
        fresh = Vec::new();
        reserve_large(&mut fresh, count.into_inner());
        for (parents, found) in tasks.into_iter().zip(found) {
            match found {
                Some(unseen) => fresh.extend(unseen?),
                None => unexpanded.extend_from_slice(parents),
            }
        }
    }
    drop(unexpanded);
    Ok(seen.into_sorted())
}

/// Appends the place of each of `wanted` in `sorted`, which must hold them all. The binary searches
/// advance together and never branch, so their waits for memory overlap.
pub(crate) fn locate<P: Ord>(sorted: &[P], wanted: &[P], places: &mut Vec<u32>) {
    let first = places.len();
    places.resize(first + wanted.len(), 0);
    let mut span = sorted.len() as u32;
    while span > 1 {
        let half = span / 2;
        for (place, item) in places[first..].iter_mut().zip(wanted) {
            let middle = *place + half;
            *place = select_unpredictable(sorted[middle as usize] <= *item, middle, *place);
        }
        span -= half;
    }
}

/// A set, as disjoint sorted runs from the longest to the shortest.
struct Runs<P>(Vec<Vec<P>>);

impl<P: Ord + Send> Runs<P> {
    fn add(&mut self, mut run: Vec<P>) {
        while let Some(longer) = self.0.pop_if(|last| last.len() <= RUN_RATIO * run.len()) {
            run = merged(longer, run);
        }
        if !run.is_empty() {
            self.0.push(run);
        }
    }

    fn unseen_among(&self, mut candidates: Vec<P>) -> Vec<P> {
        candidates.sort_unstable();
        candidates.dedup();
        for run in &self.0 {
            let mut rest = run.as_slice();
            candidates.retain(|candidate| {
                rest = skip_below(rest, candidate);
                rest.first() != Some(candidate)
            });
        }
        candidates.shrink_to_fit();
        candidates
    }

    fn into_sorted(self) -> Vec<P> {
        self.0.into_iter().rev().fold(Vec::new(), |run, longer| merged(longer, run))
    }
}

/// A stable sort notices the two sorted halves, so this takes linear time.
fn merged<P: Ord + Send>(mut longer: Vec<P>, mut shorter: Vec<P>) -> Vec<P> {
    reserve_large(&mut longer, shorter.len());
    longer.append(&mut shorter);
    drop(shorter);
    on_a_pool(|| longer.par_sort());
    longer
}

/// `sorted` from its first item not below `bound`, in time logarithmic in the distance skipped.
fn skip_below<'a, P: Ord>(sorted: &'a [P], bound: &P) -> &'a [P] {
    let mut reach = 1;
    while sorted.get(reach - 1).is_some_and(|item| item < bound) {
        reach *= 2;
    }
    let (from, to) = (reach / 2, (reach - 1).min(sorted.len()));
    &sorted[from + sorted[from..to].partition_point(|item| item < bound)..]
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::error::Error;

    fn discover<P: Ord + Clone + Send + Sync>(
        start: P,
        children: impl Fn(&P, &mut Vec<P>) + Sync,
        mut watch: impl FnMut(usize) -> Result<()>,
    ) -> Result<Vec<P>> {
        let of_each = |parents: &[P], found: &mut Vec<P>| {
            parents.iter().for_each(|parent| children(parent, found));
            Ok(())
        };
        super::discover(vec![start], &of_each, &mut watch)
    }

    #[test]
    fn finds_what_a_plain_search_finds() {
        for modulus in [1, 2, 97, 1024, 300_007_u64] {
            let children = |&n: &u64, found: &mut Vec<u64>| {
                found.extend([n * 4 % modulus, n * n % modulus, n * 9 % modulus]);
            };
            let (mut expected, mut stack) = (BTreeSet::new(), vec![1]);
            while let Some(n) = stack.pop() {
                if expected.insert(n) {
                    children(&n, &mut stack);
                }
            }
            let found = discover(1, children, |_| Ok(())).unwrap();
            assert_eq!(found, Vec::from_iter(expected), "modulo {modulus}");
            let mut places = Vec::new();
            locate(&found, &found, &mut places);
            assert_eq!(places, Vec::from_iter(0..found.len() as u32));
        }
    }

    #[test]
    fn a_wide_game_is_found_whole_and_in_small_steps() {
        let (size, threads) = (2_000_000_u32, rayon::ThreadPoolBuilder::new().num_threads(2));
        let children = |&n: &u32, found: &mut Vec<u32>| {
            found.extend(100 * n + 1..size.min(100 * n + 101));
        };
        let mut known = 0;
        let watch = |found: usize| {
            assert!(found - known <= ENOUGH_FOUND.max(known / 8) + 2 * TASK * 100, "{found}");
            known = found;
            Ok(())
        };
        let found = threads.build().unwrap().install(|| discover(0, children, watch));
        assert!(found.unwrap().into_iter().eq(0..size));
    }

    #[test]
    fn the_watcher_stops_an_endless_game() {
        let watch = |found| if found < 1000 { Ok(()) } else { Err(Error::bad_input("enough")) };
        let result = discover(0_u64, |&n, found| found.push(n + 1), watch);
        assert_eq!(result.unwrap_err().to_string(), "enough");
    }
}

//! Finds every position that play can reach, in parallel, knowing only how positions compare.
//!
//! The positions seen so far lie in a few sorted runs, each far shorter than the one before. The
//! children of a batch are sorted too, so one forward walk along each run weeds out the known
//! ones. Nothing is stored but the positions themselves.

use std::collections::VecDeque;
use std::hint::select_unpredictable;

use parking_lot::Mutex;
use rayon::prelude::*;

use crate::error::Result;
use crate::sys::{cores, in_parallel, on_a_pool, reserve_large, try_in_parallel};

/// Positions expanded by one task: few enough that their children are sorted in cache.
const TASK: usize = 1 << 9;
/// A batch ends once it has so many children, and an eighth as many as there are positions known.
/// Fewer would lie far apart in the runs, and more would make the memory leap.
const ENOUGH_FOUND: usize = 1 << 17;
/// The children that one task looks for in the runs.
const SOUGHT: usize = 1 << 13;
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
    Discovery::of_lists(Vec::new()).finish(starts, children, &mut |it| watch(it.known()))
}

/// A search between two batches.
pub(crate) struct Discovery<P> {
    seen: Runs<P>,
    /// Those of them whose children may not be.
    unexpanded: VecDeque<Vec<P>>,
}

impl<P: Ord + Clone + Send + Sync> Discovery<P> {
    /// Lists of positions that hold all that it knows: those seen, an empty one, and the unexpanded.
    pub(crate) fn lists(&self) -> impl Iterator<Item = &[P]> {
        let (seen, unexpanded) = (self.seen.0.iter(), self.unexpanded.iter());
        seen.map(Vec::as_slice).chain([&[][..]]).chain(unexpanded.map(Vec::as_slice))
    }

    pub(crate) fn of_lists(lists: Vec<Vec<P>>) -> Self {
        let mut lists = lists.into_iter();
        let seen = Runs(lists.by_ref().take_while(|run| !run.is_empty()).collect());
        Self { seen, unexpanded: lists.collect() }
    }

    pub(crate) fn known(&self) -> usize {
        self.seen.0.iter().map(Vec::len).sum()
    }

    /// As [`discover`], with a `watch` that may save the search.
    pub(crate) fn finish(
        mut self,
        mut found: Vec<P>,
        children: &Children<P>,
        watch: &mut dyn FnMut(&Self) -> Result<()>,
    ) -> Result<Vec<P>> {
        while !(found.is_empty() && self.unexpanded.is_empty()) {
            on_a_pool(|| found.par_sort_unstable());
            found.dedup();
            let sought: Vec<&[P]> = found.chunks(SOUGHT).collect();
            let fresh =
                in_parallel(sought.len(), &|nth| self.seen.unseen_among(sought[nth])).concat();
            self.unexpanded.extend(fresh.chunks(TASK).map(<[P]>::to_vec));
            self.seen.add(fresh);
            watch(&self)?;

            let known = self.known();
            found.clear();
            let batch = Mutex::new((&mut self.unexpanded, &mut found));
            let next = || {
                let (unexpanded, found) = &mut *batch.lock();
                (found.len() < ENOUGH_FOUND.max(known / 8)).then(|| unexpanded.pop_front())?
            };
            let expand = |_| {
                let mut reached = Vec::new();
                for parents in std::iter::from_fn(next) {
                    children(&parents, &mut reached)?;
                    reached.sort_unstable();
                    reached.dedup();
                    batch.lock().1.append(&mut reached);
                }
                Ok(())
            };
            let tasks = batch.lock().0.len().min(cores());
            try_in_parallel(tasks, &expand)?;
        }
        drop(found);
        Ok(self.seen.into_sorted())
    }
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

impl<P: Ord + Clone> Runs<P> {
    fn add(&mut self, mut run: Vec<P>) {
        while let Some(longer) = self.0.pop_if(|last| last.len() <= RUN_RATIO * run.len()) {
            run = merged(longer, run);
        }
        if !run.is_empty() {
            self.0.push(run);
        }
    }

    fn unseen_among(&self, sorted: &[P]) -> Vec<P> {
        let mut candidates = sorted.to_vec();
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

/// Two sorted lists as one. It is made in the memory of the longer, from the back.
pub(super) fn merged<P: Ord + Clone>(mut longer: Vec<P>, shorter: Vec<P>) -> Vec<P> {
    let mut unmoved = longer.len();
    reserve_large(&mut longer, shorter.len());
    longer.extend_from_slice(&shorter);
    for (before, item) in shorter.into_iter().enumerate().rev() {
        while unmoved > 0 && longer[unmoved - 1] > item {
            longer.swap(unmoved - 1, unmoved + before);
            unmoved -= 1;
        }
        longer[unmoved + before] = item;
    }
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
    fn a_search_goes_on_from_its_lists_and_expands_nothing_twice() {
        let expanded = Mutex::new(Vec::new());
        let children = |parents: &[u32], found: &mut Vec<u32>| {
            expanded.lock().extend_from_slice(parents);
            found.extend(parents.iter().flat_map(|n| [n * 2 % 5003, (n + 1) % 5003]));
            Ok(())
        };
        let mut lists = Vec::new();
        let stopped = Discovery::of_lists(Vec::new()).finish(vec![0], &children, &mut |it| {
            lists = it.lists().map(<[_]>::to_vec).collect();
            if it.known() < 2000 { Ok(()) } else { Err(Error::bad_input("enough")) }
        });
        assert!(stopped.is_err());
        let found = Discovery::of_lists(lists).finish(vec![0], &children, &mut |_| Ok(()));
        assert!(found.unwrap().into_iter().eq(0..5003) && expanded.lock().len() == 5003);
    }

    #[test]
    fn the_watcher_stops_an_endless_game() {
        let watch = |found| if found < 1000 { Ok(()) } else { Err(Error::bad_input("enough")) };
        let result = discover(0_u64, |&n, found| found.push(n + 1), watch);
        assert_eq!(result.unwrap_err().to_string(), "enough");
    }
}

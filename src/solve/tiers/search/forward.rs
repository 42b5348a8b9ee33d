//! The search's pass over one tier after another.

use std::collections::BTreeMap;
use std::ops::Range;

use rayon::prelude::*;

use super::clusters::{Cluster, Gatherer, append_keys, clusters_of, sort_and_join};
use super::found::{Found, Pages};
use super::runs::{Pending, Run, ranges};
use crate::bits::{Unsigned, VectorWidth, vectorised};
use crate::error::Result;
use crate::slabs::Task;
use crate::solve::discover::discover;
use crate::solve::tiers::network::{Child, Moves, Network, falling_tier};
use crate::solve::tiers::per_thread::PerThread;
use crate::table::{Address, PAGE_KEYS};

/// The fewest keys that one task takes: few enough that their children are sorted in cache.
const LEAST_TASK_KEYS: usize = 1 << 14;
/// Every range of keys reads a page of every run, so tasks grow with the square root of a tier.
const TASK_GROWTH: usize = 64;
/// The ranges that each thread merges between two writes.
const RANGES_A_THREAD: usize = 4;

/// Goes on from wherever an earlier run of the task stopped.
pub(crate) fn search<K: Unsigned>(
    network: &dyn Network<K>,
    start: Address<K>,
    task: &Task,
) -> Result<Found<K>> {
    let mut found = Found::open(task)?;
    let search = Search {
        network,
        task,
        pending: Pending::new(task.folder.as_deref(), task.room() / 3),
        scratch: PerThread::new(Scratch::default),
    };
    match found.tiers().last() {
        Some(last) => search.take_up(&found, last.number)?,
        None => search.pending.add(start.tier, &clusters_of(&[start.key]))?,
    }
    while let Some((tier, runs)) = search.pending.take_lowest() {
        if !search.record(tier, &runs, false, &mut found)? {
            found.forget_unfinished();
            let whole = [Run::new(&clusters_of(&search.close(tier, runs)?))];
            search.record(tier, &whole, true, &mut found)?;
        }
    }
    if task.is_shared {
        found.sync()?;
    }
    Ok(found)
}

struct Search<'a, K> {
    network: &'a dyn Network<K>,
    task: &'a Task,
    pending: Pending<'a, K>,
    scratch: PerThread<Scratch<K>>,
}

#[derive(Default)]
struct Scratch<K> {
    keys: Vec<K>,
    clusters: Vec<Cluster<K>>,
    spare: Vec<Cluster<K>>,
    bytes: Vec<u8>,
    moves: Moves<K>,
    /// The children so far, by tier.
    children: BTreeMap<u32, Gatherer<K>>,
    idle: Vec<Gatherer<K>>,
}

/// What the moves of some positions show.
#[derive(Clone, Copy, Default)]
struct Seen {
    highest_tier: u32,
    has_inner_move: bool,
}

/// For a tier of so many keys, or clusters of them.
fn task_keys(tier_keys: usize) -> usize {
    (TASK_GROWTH * tier_keys).isqrt().max(LEAST_TASK_KEYS).next_multiple_of(PAGE_KEYS)
}

impl<K: Unsigned> Search<'_, K> {
    /// Makes again the children that an earlier run had waiting in the tiers after `last`.
    fn take_up(&self, found: &Found<K>, last: u32) -> Result<()> {
        for tier in found.tiers().iter().filter(|tier| tier.reach > last) {
            let Range { start, end } = tier.slots;
            let size = task_keys((end - start) as usize);
            let firsts = Vec::from_iter((start..end).step_by(size));
            firsts.into_par_iter().try_for_each(|first| {
                let scratch = &mut *self.scratch.get();
                scratch.keys.clear();
                found.read(&(first..end.min(first + size as u64)), &mut scratch.keys)?;
                self.expand(tier.number, last, scratch).map(drop)
            })?;
        }
        Ok(())
    }

    /// Adds a tier to those found, and its children to those pending. Unless it `is_open`, gives up
    /// at the first inner move. Returns whether it got through.
    fn record(
        &self,
        tier: u32,
        runs: &[Run<K>],
        is_open: bool,
        found: &mut Found<K>,
    ) -> Result<bool> {
        let size = task_keys(runs.iter().map(Run::len).sum());
        let ranges = ranges(runs, size);
        let mut batches = ranges.chunks(RANGES_A_THREAD * rayon::current_num_threads());
        let (mut merged, mut reach) = (Merged::default(), tier);
        loop {
            let batch = batches.next();
            // Only a tier's last page may be short.
            let ready =
                if batch.is_some() { merged.len - merged.len % PAGE_KEYS } else { merged.len };
            let take = |first: usize| {
                let scratch = &mut *self.scratch.get();
                merged.copy(first..ready.min(first + size), &mut scratch.keys);
                Ok((Pages::encode(&scratch.keys)?, self.expand(tier, tier, scratch)?))
            };
            let (taken, next): (Result<Vec<_>>, Result<Vec<_>>) = rayon::join(
                || (0..ready).into_par_iter().step_by(size).with_max_len(1).map(take).collect(),
                || {
                    let ranges = batch.unwrap_or_default().par_iter().with_max_len(1);
                    ranges.map(|range| self.merge(runs, range)).collect()
                },
            );
            for (pages, seen) in taken? {
                if seen.has_inner_move && !is_open {
                    return Ok(false);
                }
                found.append(tier, &pages)?;
                reach = reach.max(seen.highest_tier);
            }
            self.task.advance(ready as u64)?;
            if batch.is_none() {
                return found.finish_tier(tier, reach, is_open).map(|()| true);
            }
            merged = merged.rest_and(ready, next?);
        }
    }

    /// The distinct keys of one range.
    fn merge(&self, runs: &[Run<K>], range: &Range<K>) -> Result<Vec<K>> {
        let Scratch { clusters, spare, bytes, .. } = &mut *self.scratch.get();
        clusters.clear();
        runs.iter().try_for_each(|run| run.read(range, clusters, bytes))?;
        sort_and_join(clusters, spare);
        let mut keys = Vec::new();
        vectorised!(VectorWidth::widest(), |_simd| append_keys(clusters, &mut keys));
        Ok(keys)
    }

    /// Makes the moves of the scratch's keys, which are of `tier`, and adds the children in the
    /// tiers after `last` to those pending.
    fn expand(&self, tier: u32, last: u32, scratch: &mut Scratch<K>) -> Result<Seen> {
        let Scratch { keys, spare, moves, children, idle, .. } = scratch;
        let (mut rest, mut seen) = (keys.as_slice(), Seen::default());
        while !rest.is_empty() {
            moves.clear();
            self.network.moves(rest, moves)?;
            let mut number = 0;
            for alike in moves.children.chunk_by(|a, b| a.tier == b.tier) {
                let Child { tier: reached, key, .. } = alike[0];
                if reached < tier {
                    return Err(falling_tier(self.network, rest[moves.row_of(number)], key));
                }
                seen.has_inner_move |= reached == tier;
                seen.highest_tier = seen.highest_tier.max(reached);
                if reached > last {
                    let fresh = || idle.pop().unwrap_or_else(Gatherer::new);
                    children
                        .entry(reached)
                        .or_insert_with(fresh)
                        .extend(alike.iter().map(|it| it.key));
                }
                number += alike.len();
            }
            rest = &rest[moves.rows.len()..];
            let waiting: usize = children.values().map(Gatherer::len).sum();
            if rest.is_empty() || waiting >= 2 * keys.len().max(LEAST_TASK_KEYS) {
                while let Some((tier, mut gatherer)) = children.pop_first() {
                    gatherer.drain(spare, |clusters| self.pending.add(tier, clusters))?;
                    idle.push(gatherer);
                }
                self.task.cancel.check()?;
            }
        }
        Ok(seen)
    }

    /// All the keys of an open tier: those in its `runs`, and whatever inner moves lead to.
    fn close(&self, tier: u32, runs: Vec<Run<K>>) -> Result<Vec<K>> {
        let ranges = ranges(&runs, task_keys(runs.iter().map(Run::len).sum()));
        let merged = ranges.into_par_iter().map(|range| self.merge(&runs, &range));
        let entered = merged.collect::<Result<Vec<_>>>()?.concat();
        drop(runs);
        let inner_children = |mut keys: &[K], found: &mut Vec<K>| {
            let moves = &mut self.scratch.get().moves;
            while !keys.is_empty() {
                moves.clear();
                self.network.moves(keys, moves)?;
                found.extend(moves.children.iter().filter(|it| it.tier == tier).map(|it| it.key));
                keys = &keys[moves.rows.len()..];
            }
            Ok(())
        };
        discover(entered, &inner_children, &mut self.task.watch_search(size_of::<K>() as u64, 0))
    }
}

/// Rising keys, in the parts in which they were merged.
#[derive(Default)]
struct Merged<K> {
    parts: Vec<Vec<K>>,
    len: usize,
}

impl<K: Unsigned> Merged<K> {
    /// Replaces `keys` by those in some places.
    fn copy(&self, places: Range<usize>, keys: &mut Vec<K>) {
        keys.clear();
        let mut start = 0;
        for part in &self.parts {
            let within = |place: usize| place.saturating_sub(start).min(part.len());
            keys.extend_from_slice(&part[within(places.start)..within(places.end)]);
            start += part.len();
        }
    }

    /// The keys from place `first` on, and then `more`.
    fn rest_and(self, first: usize, mut more: Vec<Vec<K>>) -> Self {
        more.insert(0, Vec::new());
        self.copy(first..self.len, &mut more[0]);
        Self { len: more.iter().map(Vec::len).sum(), parts: more }
    }
}

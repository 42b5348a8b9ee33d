//! The search's pass over one tier after another.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::clusters::{Cluster, Gatherer, append_keys, clusters_of};
use super::found::{Found, Pages};
use super::merged::{Merged, Part};
use super::pending::Pending;
use super::room::Room;
use super::runs::{Merger, Run, ranges};
use crate::bits::Unsigned;
use crate::error::Result;
use crate::slabs::Task;
use crate::solve::discover::Discovery;
use crate::solve::tiers::checkpoint::Checkpoint;
use crate::solve::tiers::network::{Child, Moves, Network, falling_tier};
use crate::solve::tiers::per_thread::PerThread;
use crate::sys::try_in_parallel;
use crate::table::{Address, FRAME_KEYS};

/// The fewest keys that one task takes, given room: few enough that their children are sorted in cache.
const LEAST_TASK_KEYS: usize = 1 << 14;
/// Every range of keys reads a page of every run, so tasks grow with the square root of a tier.
const TASK_GROWTH: usize = 64;
/// The ranges that each thread merges between two writes.
const RANGES_A_THREAD: usize = 4;
/// Children in more tiers than these are too thinly spread to pay for more gatherers' tables.
const MOST_TABLES: u64 = 256;

/// Goes on from wherever an earlier run of the task stopped.
///
/// As it is never inlined, a user's crate links to this crate's copy and compiles none.
#[inline(never)]
pub(crate) fn search<K: Unsigned>(
    network: &dyn Network<K>,
    start: Address<K>,
    task: &Task,
) -> Result<Found<K>> {
    let mut found = Found::open(task)?;
    let room = Room::new(task, size_of::<Cluster<K>>());
    let (pending, scratch) = (Pending::new(&room), PerThread::new(Scratch::default));
    let search = KeySearch { network, task, room: &room, pending, scratch };
    match found.tiers().last() {
        Some(last) => search.take_up(&found, last.number)?,
        None => search.pending.add(start.tier, &clusters_of(&[start.key]))?,
    }
    while let Some((tier, runs)) = search.pending.take_lowest() {
        if !search.record(tier, &runs, &mut found)? {
            found.forget_unfinished();
            search.record_open(tier, runs, &mut found)?;
        }
    }
    room.check_disk(0, found.key_bytes())?;
    if task.is_shared {
        found.sync()?;
    }
    Ok(found)
}

struct KeySearch<'a, K> {
    network: &'a dyn Network<K>,
    task: &'a Task,
    room: &'a Room<'a>,
    pending: Pending<'a, K>,
    scratch: PerThread<Scratch<K>>,
}

#[derive(Default)]
struct Scratch<K> {
    keys: Vec<K>,
    merger: Merger<K>,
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

impl<K: Unsigned> KeySearch<'_, K> {
    /// For a tier of so many keys, or clusters of them.
    fn task_keys(&self, tier_keys: usize) -> usize {
        let given_room = (TASK_GROWTH * tier_keys).isqrt().max(LEAST_TASK_KEYS);
        given_room.min(self.room.most_task_keys).next_multiple_of(FRAME_KEYS)
    }

    /// Makes again the children that an earlier run had waiting in the tiers after `last`.
    fn take_up(&self, found: &Found<K>, last: u32) -> Result<()> {
        for tier in found.tiers().iter().filter(|tier| tier.reach > last) {
            let Range { start, end } = tier.slots;
            let size = self.task_keys((end - start) as usize);
            try_in_parallel(((end - start) as usize).div_ceil(size), &|nth| {
                let (first, scratch) = (start + (nth * size) as u64, &mut *self.scratch.get());
                scratch.keys.clear();
                found.read(&(first..end.min(first + size as u64)), &mut scratch.keys)?;
                self.expand(tier.number, last, scratch).map(drop)
            })?;
        }
        Ok(())
    }

    /// Adds a tier to those found, and its children to those pending. It gives up at the first
    /// inner move, and returns whether it got through.
    fn record(&self, tier: u32, runs: &[Run<K>], found: &mut Found<K>) -> Result<bool> {
        let size = self.task_keys(runs.iter().map(Run::len).sum());
        let ranges = ranges(runs, size);
        let mut batches = ranges.chunks(RANGES_A_THREAD * rayon::current_num_threads());
        let (mut merged, mut reach) = (Merged::default(), tier);
        loop {
            let batch = batches.next();
            // Only a tier's last frame may be short.
            let ready =
                if batch.is_some() { merged.len - merged.len % FRAME_KEYS } else { merged.len };
            let take = |nth: usize| {
                let (first, scratch) = (nth * size, &mut *self.scratch.get());
                merged.copy(first..ready.min(first + size), &mut scratch.keys);
                Ok((Pages::encode(&scratch.keys)?, self.expand(tier, tier, scratch)?))
            };
            let ranges = batch.unwrap_or_default();
            let merge =
                |nth: usize| self.scratch.get().merger.merge(runs, &ranges[nth]).map(Part::new);
            let (taken, next) = rayon::join(
                || try_in_parallel(ready.div_ceil(size), &take),
                || try_in_parallel(ranges.len(), &merge),
            );
            for (pages, seen) in taken? {
                if seen.has_inner_move {
                    return Ok(false);
                }
                found.append(tier, &pages, self.room)?;
                reach = reach.max(seen.highest_tier);
            }
            self.task.advance(ready as u64)?;
            if batch.is_none() {
                return found.finish_tier(tier, reach, false).map(|()| true);
            }
            merged = merged.rest_and(ready, next?);
        }
    }

    /// The same for a tier with inner moves.
    fn record_open(&self, tier: u32, runs: Vec<Run<K>>, found: &mut Found<K>) -> Result<()> {
        let (whole, may_leave) = self.close(tier, runs)?;
        let (size, mut reach) = (self.task_keys(whole.len()), tier);
        let take = |keys: &[K]| {
            let scratch = &mut *self.scratch.get();
            keys.clone_into(&mut scratch.keys);
            let seen = if may_leave { self.expand(tier, tier, scratch)? } else { Seen::default() };
            Ok((Pages::encode(keys)?, seen))
        };
        let pieces = Vec::from_iter(whole.chunks(size));
        for batch in pieces.chunks(RANGES_A_THREAD * rayon::current_num_threads()) {
            for (pages, seen) in try_in_parallel(batch.len(), &|nth| take(batch[nth]))? {
                found.append(tier, &pages, self.room)?;
                reach = reach.max(seen.highest_tier);
            }
            self.task.cancel.check()?;
        }
        found.finish_tier(tier, reach, true)
    }

    /// Makes the moves of the scratch's keys, which are of `tier`, and adds the children in the
    /// tiers after `last` to those pending.
    fn expand(&self, tier: u32, last: u32, scratch: &mut Scratch<K>) -> Result<Seen> {
        let Scratch { keys, merger, moves, children, idle } = scratch;
        let Room { table_bytes, most_task_keys, .. } = *self.room;
        let most_tables = MOST_TABLES.min(table_bytes / Gatherer::<K>::TABLE_BYTES + 2);
        let most_waiting = 2 * keys.len().max(self.task_keys(0));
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
                    let has_table = (children.len() as u64) < most_tables;
                    let fresh = || idle.pop().unwrap_or_else(|| Gatherer::new(has_table));
                    children
                        .entry(reached)
                        .or_insert_with(fresh)
                        .extend(alike.iter().map(|it| it.key));
                }
                number += alike.len();
            }
            rest = &rest[moves.rows.len()..];
            let waiting: usize = children.values().map(Gatherer::len).sum();
            if rest.is_empty() || waiting >= most_waiting {
                while let Some((tier, mut gatherer)) = children.pop_first() {
                    gatherer
                        .drain(&mut merger.spare, |clusters| self.pending.add(tier, clusters))?;
                    idle.push(gatherer);
                }
                // Gatherers change tiers, so each could grow to the size of the largest.
                if idle.iter().map(Gatherer::capacity).sum::<usize>() > 4 * most_task_keys {
                    idle.iter_mut().for_each(Gatherer::shrink);
                }
                self.task.cancel.check()?;
            }
        }
        Ok(seen)
    }

    /// All the keys of an open tier: those in its `runs`, and whatever inner moves lead to. Also
    /// whether any move may leave it.
    fn close(&self, tier: u32, runs: Vec<Run<K>>) -> Result<(Vec<K>, bool)> {
        let size = self.task_keys(runs.iter().map(Run::len).sum());
        // The search starts by copying these keys twice.
        let mut watch = self.task.watch_search(size_of::<K>() as u64, 2 * size_of::<K>() as u64);
        let (mut entered, may_leave) = (Vec::new(), AtomicBool::new(false));
        for batch in ranges(&runs, size).chunks(RANGES_A_THREAD * rayon::current_num_threads()) {
            let merge =
                |nth: usize| self.scratch.get().merger.merge(&runs, &batch[nth]).map(<[_]>::to_vec);
            for clusters in try_in_parallel(batch.len(), &merge)? {
                append_keys(&clusters, &mut entered);
                watch(entered.len())?;
            }
        }
        drop(runs);
        let inner_children = |mut keys: &[K], found: &mut Vec<K>| {
            let moves = &mut self.scratch.get().moves;
            while !keys.is_empty() {
                moves.clear();
                self.network.moves(keys, moves)?;
                let all = found.len() + moves.children.len();
                found.extend(moves.children.iter().filter(|it| it.tier == tier).map(|it| it.key));
                if found.len() < all {
                    may_leave.store(true, Relaxed);
                }
                keys = &keys[moves.rows.len()..];
            }
            Ok(())
        };
        let path = self.task.folder.as_ref().map(|folder| folder.join("search"));
        let mut checkpoint =
            path.map(|it| Checkpoint::new(it, &format!("{} {tier}", self.task.table)));
        // Merging is in place, so with a batch of children it takes under half as much again.
        let mut watch = self.task.watch_search(size_of::<K>() as u64 / 2, 0);
        let (saved, mut known) = (checkpoint.as_ref().and_then(load_lists), 0);
        let mut watch = |search: &Discovery<K>| {
            self.task
                .advance((search.known() - std::mem::replace(&mut known, search.known())) as u64)?;
            watch(known)?;
            checkpoint.as_mut().filter(|it| it.is_due()).map_or(Ok(()), |it| save_lists(it, search))
        };
        let is_resumed = saved.is_some();
        let search = Discovery::of_lists(saved.unwrap_or_default());
        let whole = search.finish(entered, &inner_children, &mut watch)?;
        Ok((whole, is_resumed || may_leave.into_inner()))
    }
}

fn save_lists<K: Unsigned>(checkpoint: &mut Checkpoint, search: &Discovery<K>) -> Result<()> {
    let lengths = Vec::from_iter(search.lists().map(<[K]>::len));
    checkpoint
        .save(&lengths, |put| search.lists().try_for_each(|keys| put(bytemuck::cast_slice(keys))))
}

fn load_lists<K: Unsigned>(checkpoint: &Checkpoint) -> Option<Vec<Vec<K>>> {
    checkpoint.load(|lengths: Vec<u64>, most_bytes, take| {
        let read = |length: u64| {
            let mut keys = (length <= most_bytes / size_of::<K>() as u64)
                .then(|| vec![K::zero(); length as usize])?;
            take(bytemuck::cast_slice_mut(&mut keys)).map(|()| keys)
        };
        lengths.into_iter().map(read).collect()
    })
}

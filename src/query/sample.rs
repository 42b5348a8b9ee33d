//! A uniform sample of the rows that meet a filter, which depends on the seed and not on the threads.
//!
//! Slots are drawn at random until enough rows have turned up. If such rows prove too rare for
//! that, every slot is read in order, each row gets a random ticket, and the lowest tickets win.

use std::collections::BTreeMap;

use fastrand::Rng;
use foldhash::HashSet;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::positions::Positions;
use super::row::Row;
use super::runs::Runs;
use super::selection::Selection;
use super::workers::Workers;
use crate::error::Result;

/// A slot read at random costs about as much as this many read in order.
const SLOTS_A_DRAW: u64 = 32;
/// With a filter on the stage, reading in order can pass over most slots, and so is tried sooner.
const MOST_DRAWS_BY_STAGE: u64 = 1 << 21;
const DRAWS_A_TASK: u64 = 64;
const SLOTS_A_TASK: u64 = 1 << 12;
/// The slots that are looked at to learn how many copies a class can have.
const CLASSES_MEASURED: usize = 256;

/// A row's slot, and its place among that slot's rows.
type RowAddress = (u64, usize);

pub(super) struct Sampler<'a> {
    pub(super) positions: &'a Positions,
    pub(super) selection: &'a Selection,
    pub(super) workers: &'a Workers,
}

impl Sampler<'_> {
    /// In slot order. There are fewer than `size` only if no more meet the filters.
    pub(super) fn sample(&self, size: usize) -> Result<Vec<Row>> {
        let mut rows = match self.by_drawing(size)? {
            Some(rows) => rows,
            None => self.by_tickets(size)?,
        };
        rows.sort_unstable_by_key(|&(address, _)| address);
        Ok(rows.into_iter().map(|(_, row)| row).collect())
    }

    fn random(&self, numbers: [u64; 2]) -> u64 {
        xxh3_64_with_seed(bytemuck::cast_slice(&numbers), self.selection.seed)
    }

    fn rows_in(&self, slot: u64) -> Result<Vec<Row>> {
        let mut rows = Vec::new();
        self.positions.select(slot, self.selection, &mut rows).map(|()| rows)
    }

    /// The most rows that a slot is seen to have. A slot with fewer is taken that much less often.
    fn most_rows_a_slot(&self) -> Result<u64> {
        let mut random = Rng::with_seed(0);
        let measured = if self.selection.all { CLASSES_MEASURED } else { 0 };
        (0..measured).try_fold(1, |most, _| {
            Ok(most.max(self.positions.copy_count(random.u64(..self.positions.slots()))?))
        })
    }

    fn by_drawing(&self, size: usize) -> Result<Option<Vec<(RowAddress, Row)>>> {
        let slots = self.positions.slots();
        let most = if self.selection.stage.is_some() { MOST_DRAWS_BY_STAGE } else { u64::MAX };
        let tasks = (slots / SLOTS_A_DRAW).min(most) / DRAWS_A_TASK;
        if tasks * DRAWS_A_TASK <= size as u64 {
            return Ok(None);
        }
        let most_rows = self.most_rows_a_slot()?;
        let draw = |task: u64| {
            let (mut random, mut drawn) = (Rng::with_seed(self.random([task, u64::MAX])), vec![]);
            for _ in 0..DRAWS_A_TASK {
                let slot = random.u64(..slots);
                let rows = self.rows_in(slot)?;
                let copy = random.u64(..most_rows.max(rows.len() as u64)) as usize;
                drawn.extend(rows.into_iter().nth(copy).map(|row| ((slot, copy), row)));
            }
            Ok(drawn)
        };
        let (mut chosen, mut seen, mut done) = (Vec::new(), HashSet::default(), 0);
        while done < tasks {
            // Batches grow, so that a small sample stops early and a rare one seldom waits.
            let batch = (done / 4 + 2).min(64 * self.workers.batch() as u64).min(tasks - done);
            let drawn = self.workers.run(batch as usize, &|task| draw(done + task as u64))?;
            for (place, row) in drawn.into_iter().flatten() {
                if chosen.len() == size {
                    return Ok(Some(chosen));
                }
                chosen.extend(seen.insert(place).then_some((place, row)));
            }
            done += batch;
        }
        Ok(None)
    }

    fn by_tickets(&self, size: usize) -> Result<Vec<(RowAddress, Row)>> {
        let Self { positions, selection, workers } = *self;
        let mut runs = Runs::new(positions.slots(), selection.stage.clone());
        let mut lowest: BTreeMap<(u64, RowAddress), Row> = BTreeMap::new();
        let mut slots_a_task = 16;
        loop {
            let tasks = runs.take(positions, workers.batch(), slots_a_task);
            if tasks.is_empty() {
                return Ok(lowest.into_iter().map(|((_, place), row)| (place, row)).collect());
            }
            slots_a_task = SLOTS_A_TASK.min(2 * slots_a_task);
            let highest = lowest.keys().next_back().filter(|_| lowest.len() == size);
            let to_beat = highest.map_or(u64::MAX, |&(ticket, _)| ticket);
            let read = |task: usize| {
                let mut entered = Vec::new();
                for slot in tasks[task].iter().cloned().flatten() {
                    let ticket = |copy: usize| self.random([slot, copy as u64]);
                    if selection.all || ticket(0) <= to_beat {
                        let rows = self.rows_in(slot)?.into_iter().enumerate();
                        let rows = rows.map(|(copy, row)| ((ticket(copy), (slot, copy)), row));
                        entered.extend(rows.filter(|&((ticket, _), _)| ticket <= to_beat));
                    }
                }
                Ok(entered)
            };
            lowest.extend(workers.run(tasks.len(), &read)?.into_iter().flatten());
            while lowest.len() > size {
                lowest.pop_last();
            }
        }
    }
}

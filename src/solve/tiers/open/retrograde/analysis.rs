//! The states of a tier's places: their first tally, and keeping their codes within a few bits.

use std::collections::BTreeMap;
use std::ops::Range;

use indexmap::IndexSet;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::follower::{Buffers, Followers};
use crate::error::Result;
use crate::metric::{DRAW, DRAWN_EXIT, win_and_distance};
use crate::slabs::Task;
use crate::solve::tiers::checkpoint::Checkpoint;
use crate::solve::tiers::links::Tally;
use crate::solve::tiers::open::states::States;
use crate::solve::tiers::per_thread::PerThread;
use crate::sys::{in_parallel, try_in_parallel};

pub(super) const CHUNK_PLACES: u64 = 1 << 12;
/// The chunks whose moves are counted between two chances to save.
const CHUNKS_A_STEP: u64 = 1 << 10;
/// The bits of a state and the first that is a code, each tried if the last has too few.
const LAYOUTS: [(u32, u32); 3] = [(8, 64), (16, 1 << 13), (32, 1 << 30)];

/// Stands for any retired code, and is no win.
pub(super) const RETIRED: u32 = DRAW | 4;
/// One code in so many is retired at a time, if at most one place in the second number has them.
const RETIRED_SHARES: (usize, u64) = (4, 64);

/// What an analysis has beside its states.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Notes {
    pub(super) first_code: u32,
    codes: Vec<u32>,
    /// Places with their codes, in order.
    retired: Vec<(u64, u32)>,
    /// The chunks whose places have their first states.
    pub(super) tallied: u64,
    pub(super) longest_losing_exit: u32,
    /// By a distance and whether it wins: chunks that have such places, whose parents are not yet told.
    due: Vec<((u32, bool), Vec<u32>)>,
    /// Half of a place's work is to be counted, and half to be decided.
    pub(super) halves_done: u64,
}

pub(crate) struct Analysis {
    pub(super) places: u64,
    pub(super) states: States,
    pub(super) notes: Notes,
    pub(super) codes: IndexSet<u32>,
    pub(super) due: BTreeMap<(u32, bool), Vec<u32>>,
}

impl Analysis {
    /// Counts the moves of every place, or takes up the work of an earlier run. With `is_wide`, no
    /// place is tallied twice. `None` if a move keeps the turn, which the followers cannot tell.
    pub(crate) fn begin(
        (places, is_wide): (u64, bool),
        followers: &Followers,
        checkpoint: &mut Option<Checkpoint>,
        task: &Task,
    ) -> Result<Option<Self>> {
        let mut saved = checkpoint.as_ref().and_then(|checkpoint| {
            checkpoint.load(|(bits, notes): (_, Notes), _, take| {
                Some((notes, States::read(places, bits, take)?))
            })
        });
        'layouts: for &(bits, first_code) in &LAYOUTS[2 * usize::from(is_wide)..] {
            if saved.is_none() {
                task.make_room(States::bytes(places, bits), 0, "a tier with moves inside it")?;
            }
            let fresh = || (Notes { first_code, ..Notes::default() }, States::new(places, bits));
            let (mut notes, states) = saved.take().unwrap_or_else(fresh);
            let (codes, mut due) = (notes.codes.drain(..).collect(), BTreeMap::new());
            due.extend(notes.due.drain(..));
            task.advance(notes.halves_done / 2)?;
            let mut analysis = Self { places, states, notes, codes, due };
            while analysis.notes.tallied < places.div_ceil(CHUNK_PLACES) {
                match analysis.count_some(followers, task)? {
                    Counted::Well => analysis.save(checkpoint)?,
                    Counted::TooMany => continue 'layouts,
                    Counted::KeptTurn => return Ok(None),
                }
            }
            return Ok(Some(analysis));
        }
        unreachable!("no position has a billion moves")
    }

    pub(super) fn chunk(&self, number: u64) -> Range<u64> {
        number * CHUNK_PLACES..self.places.min((number + 1) * CHUNK_PLACES)
    }

    fn count_some(&mut self, followers: &Followers, task: &Task) -> Result<Counted> {
        let Notes { first_code, tallied: first, .. } = self.notes;
        let end = self.places.div_ceil(CHUNK_PLACES).min(first + CHUNKS_A_STEP);
        let shared = Mutex::new((std::mem::take(&mut self.codes), Vec::new(), 0, 0));
        let count = |chunk: u64| {
            let (follower, Buffers { places, tallies, .. }) = &mut *followers.threads.get();
            places.clear();
            places.extend(self.chunk(chunk));
            tallies.clear();
            follower.tally(places, tallies)?;
            // Each exit, and whether it is the place's value for now. Most follow their like.
            let mut exits = Vec::from_iter(tallies.iter().map(|it| (it.exit, it.is_decided())));
            exits.dedup();
            exits.sort_unstable();
            exits.dedup();
            exits.retain(|&(exit, _)| exit != 0);
            let gaps = tallies.iter().filter(|it| it.exit == 0 && it.inner == 0).count() as u64;
            let states = {
                let (codes, due, longest, halves) = &mut *shared.lock();
                *halves += tallies.len() as u64 + gaps;
                Vec::from_iter(exits.iter().map(|&(exit, is_decided)| {
                    match (exit == DRAW, is_decided) {
                        (false, true) => due.push((exit, chunk as u32)),
                        (false, false) => *longest = win_and_distance(exit).1.max(*longest),
                        (true, _) => {}
                    }
                    first_code + codes.insert_full(exit).0 as u32
                }))
            };
            let state = |tally: &Tally| match tally.is_decided() {
                true => states[exits.partition_point(|&(exit, _)| exit < tally.exit)],
                false if tally.exit == DRAW => first_code - 1,
                false => tally.inner.min(first_code - 2),
            };
            if !followers.may_keep_turn && tallies.iter().any(|tally| tally.keeps_turn) {
                return Ok(Counted::KeptTurn);
            }
            if tallies.iter().any(|tally| (first_code - 2..Tally::UNCOUNTED).contains(&tally.inner))
                || states.iter().any(|&state| state > self.states.highest())
            {
                return Ok(Counted::TooMany);
            }
            self.states.fill(places[0], tallies.iter().map(state));
            task.advance((tallies.len() as u64 + gaps) / 2).map(|()| Counted::Well)
        };
        let counted = try_in_parallel((end - first) as usize, &|nth| count(first + nth as u64))?;
        let (codes, due, longest, halves) = shared.into_inner();
        self.notes.longest_losing_exit = self.notes.longest_losing_exit.max(longest);
        (self.codes, self.notes.tallied) = (codes, end);
        self.notes.halves_done += halves;
        self.schedule(due);
        Ok(counted.into_iter().fold(Counted::Well, Counted::max))
    }

    pub(super) fn schedule(&mut self, chunks_by_code: impl IntoIterator<Item = (u32, u32)>) {
        for (code, chunk) in chunks_by_code {
            let (is_win, distance) = win_and_distance(code);
            self.due.entry((distance, is_win)).or_default().push(chunk);
        }
    }

    pub(super) fn save(&self, checkpoint: &mut Option<Checkpoint>) -> Result<()> {
        let Some(checkpoint) = checkpoint.as_mut().filter(|it| it.is_due()) else {
            return Ok(());
        };
        let (codes, due) = (self.codes.iter().copied().collect(), Vec::from_iter(self.due.clone()));
        checkpoint.save(&(self.states.bits, Notes { codes, due, ..self.notes.clone() }), |put| {
            self.states.write(put)
        })
    }

    /// Moves on to the next of the layouts.
    pub(super) fn widen(&mut self, cause: &str, task: &Task) -> Result<()> {
        let wider = LAYOUTS.into_iter().find(|&(bits, _)| bits > self.states.bits);
        let (bits, first_code) = wider.expect("no tier has a billion values, or moves a position");
        task.make_room(States::bytes(self.places, bits), 0, cause)?;
        let (wider, old_first) = (States::new(self.places, bits), self.notes.first_code);
        let moved =
            |state| if state < old_first - 2 { state } else { state + first_code - old_first };
        wider.fill(0, (0..self.places).map(|place| moved(self.states.get(place))));
        (self.states, self.notes.first_code) = (wider, first_code);
        Ok(())
    }

    /// Retires some codes of less than this `distance`, if they are rare enough.
    pub(super) fn retire(&mut self, distance: u32, task: &Task) -> Result<bool> {
        let (first_code, chunks) = (self.notes.first_code, self.notes.tallied as usize);
        let by_thread = PerThread::new(|| vec![0_u64; 1 + self.codes.len()]);
        in_parallel(chunks, &|chunk| {
            let (states, counts) = (&self.states, &mut by_thread.get()[..]);
            self.chunk(chunk as u64).for_each(|place| {
                counts[(states.get(place) + 1).saturating_sub(first_code) as usize] += 1
            });
        });
        let by_thread = by_thread.into_all();
        let counts = Vec::from_iter(
            (1..=self.codes.len()).map(|nth| by_thread.iter().map(|it| it[nth]).sum::<u64>()),
        );
        let is_finished = |&nth: &usize| {
            self.codes[nth] & DRAW == 0 && win_and_distance(self.codes[nth]).1 < distance
        };
        let mut rare = Vec::from_iter((0..self.codes.len()).filter(is_finished));
        rare.sort_by_key(|&nth| counts[nth]);
        rare.truncate(self.codes.len() / RETIRED_SHARES.0);
        let more: u64 = rare.iter().map(|&nth| counts[nth]).sum();
        let total = self.notes.retired.len() as u64 + more;
        if rare.len() < self.codes.len() / RETIRED_SHARES.0
            || total > self.places / RETIRED_SHARES.1
        {
            return Ok(false);
        }
        task.make_room(
            2 * total * size_of::<(u64, u32)>() as u64,
            0,
            "a tier with such long distances",
        )?;
        let mut kept = Vec::from_iter(self.codes.iter().copied());
        rare.iter().for_each(|&nth| kept[nth] = RETIRED);
        let old = std::mem::replace(&mut self.codes, kept.iter().copied().collect());
        let states = Vec::from_iter(kept.iter().map(|&code| self.state_of(code)));
        let renumber = |place: u64| {
            let nth = self.states.get(place).checked_sub(first_code)? as usize;
            self.states.set(place, states[nth]);
            (kept[nth] != old[nth]).then(|| (place, old[nth]))
        };
        let retired = |chunk| Vec::from_iter(self.chunk(chunk as u64).filter_map(renumber));
        self.notes.retired.extend(in_parallel(chunks, &retired).concat());
        self.notes.retired.sort_unstable();
        Ok(true)
    }

    /// Once it has [spread](Analysis::spread).
    #[inline]
    pub(crate) fn code(&self, place: u64) -> u32 {
        let Notes { first_code, ref retired, .. } = self.notes;
        let state = self.states.get(place);
        match state.checked_sub(first_code).map(|nth| self.codes[nth as usize]) {
            Some(RETIRED) => retired[retired.partition_point(|it| it.0 < place)].1,
            Some(code) => code,
            None if state == first_code - 1 => DRAWN_EXIT,
            None if state == 0 => 0,
            None => DRAW,
        }
    }

    pub(super) fn state_of(&self, code: u32) -> u32 {
        self.notes.first_code + self.codes.get_index_of(&code).expect("it is listed") as u32
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Counted {
    Well,
    /// Moves or codes, for the bits of a state.
    TooMany,
    KeptTurn,
}

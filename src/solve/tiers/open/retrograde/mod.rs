//! Retrograde analysis, for tiers with cycles, in about a byte a place.
//!
//! Values spread backward from the ends of the game, the shortest distance first. A position is won
//! as soon as one move is known to win, and lost once its last is known to lose; so wins get the
//! shortest distance and losses the longest. What is never reached is a draw.
//!
//! Of a position's moves out of the tier only the best matters. It is that position's *exit*, and
//! so is the ending of a finished game. A place's state is one of these:
//!
//! | State | Is |
//! |---|---|
//! | 0 | A gap |
//! | Below `first_code - 2` | The inner moves that are not known to lose |
//! | `first_code - 2` | Some such moves, not counted until one loses |
//! | `first_code - 1` | An exit that draws, so that the place cannot be lost |
//! | From `first_code` on | A code, by its place in a list. An exit that wins is there from the first, until an inner move wins sooner |
//!
//! When the list outgrows a state's bits, its rarest finished codes are *retired*: their places are
//! listed apart, and share one state. If none are rare, the states get more bits.
//!
//! There is no queue of places, only a note of the chunks in which each code is to be found.

mod step;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, AtomicU64};

use indexmap::IndexSet;
use parking_lot::Mutex;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::step::{Hearers, Step};
use super::states::States;
use crate::error::Result;
use crate::metric::{DRAW, DRAWN_EXIT, decided, win_and_distance};
use crate::slabs::Task;
use crate::solve::tiers::checkpoint::Checkpoint;
use crate::solve::tiers::links::Tally;
use crate::solve::tiers::network::{Lists, Portion};
use crate::solve::tiers::per_thread::PerThread;

const CHUNK_PLACES: u64 = 1 << 12;
/// The chunks whose moves are counted between two chances to save.
const CHUNKS_A_STEP: u64 = 1 << 10;
/// The bits of a state and the first that is a code, each tried if the last has too few.
const LAYOUTS: [(u32, u32); 3] = [(8, 64), (16, 1 << 13), (32, 1 << 30)];

/// Stands for any retired code, and is no win.
const RETIRED: u32 = DRAW | 4;
/// One code in so many is retired at a time, if at most one place in the second number has them.
const RETIRED_SHARES: (usize, u64) = (4, 64);

/// States are widened once the counts that were too large for them are one for so many places.
const PLACES_AN_OVERFLOW: u64 = 16;

/// One thread's way to follow a tier's moves.
pub(super) trait Follower: Send {
    /// Whether an inner move may keep the turn.
    const MAY_KEEP_TURN: bool;

    /// Appends a tally for each place.
    fn tally(&mut self, places: &[u64], tallies: &mut Vec<Tally>) -> Result<()>;

    /// The moves that a tally makes. With exits alone, it leaves the inner moves uncounted.
    fn portion(&self) -> Portion {
        Portion::All
    }

    /// Appends a list for each place that was tallied as uncounted: where its first so many inner
    /// moves lead, with no repeats.
    fn children(&mut self, _places: &[u64], _most: u32, _found: &mut Lists<u64>) -> Result<()> {
        Ok(())
    }

    /// Appends the parent in each move to these places that does or does not keep the turn. With
    /// `is_exact` they must be just those that were tallied, and otherwise they may repeat.
    fn parents(&mut self, places: &[u64], keeps_turn: bool, is_exact: bool, found: &mut Vec<u64>);
}

/// What an analysis has beside its states.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Notes {
    first_code: u32,
    codes: Vec<u32>,
    /// Places with their codes, in order.
    retired: Vec<(u64, u32)>,
    /// The chunks whose places have their first states.
    tallied: u64,
    longest_losing_exit: u32,
    /// By a distance and whether it wins: chunks that have such places, whose parents are not yet told.
    due: Vec<((u32, bool), Vec<u32>)>,
    /// Half of a place's work is to be counted, and half to be decided.
    halves_done: u64,
}

pub(super) struct Analysis {
    places: u64,
    states: States,
    notes: Notes,
    codes: IndexSet<u32>,
    due: BTreeMap<(u32, bool), Vec<u32>>,
}

#[derive(Default)]
struct Buffers {
    places: Vec<u64>,
    parents: Vec<u64>,
    tallies: Vec<Tally>,
    children: Lists<u64>,
}

impl Analysis {
    /// Counts the moves of every place, or takes up the work of an earlier run. With `is_wide`, no
    /// place is tallied twice. `None` if a move keeps the turn, which the follower cannot tell.
    pub(super) fn begin<F: Follower>(
        (places, is_wide): (u64, bool),
        follower: &impl Fn() -> F,
        checkpoint: &mut Option<Checkpoint>,
        task: &Task,
    ) -> Result<Option<Self>> {
        let threads = PerThread::new(|| (follower(), Buffers::default()));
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
            let (codes, due) = (notes.codes.drain(..).collect(), notes.due.drain(..).collect());
            task.advance(notes.halves_done / 2)?;
            let mut analysis = Self { places, states, notes, codes, due };
            while analysis.notes.tallied < places.div_ceil(CHUNK_PLACES) {
                match analysis.count_some(&threads, task)? {
                    Counted::Well => analysis.save(checkpoint)?,
                    Counted::TooMany => continue 'layouts,
                    Counted::KeptTurn => return Ok(None),
                }
            }
            return Ok(Some(analysis));
        }
        unreachable!("no position has a billion moves")
    }

    fn chunk(&self, number: u64) -> Range<u64> {
        number * CHUNK_PLACES..self.places.min((number + 1) * CHUNK_PLACES)
    }

    fn count_some<F: Follower>(
        &mut self,
        threads: &PerThread<(F, Buffers)>,
        task: &Task,
    ) -> Result<Counted> {
        let Notes { first_code, tallied: first, .. } = self.notes;
        let end = self.places.div_ceil(CHUNK_PLACES).min(first + CHUNKS_A_STEP);
        let shared = Mutex::new((std::mem::take(&mut self.codes), Vec::new(), 0, 0));
        let count = |chunk: u64| {
            let (follower, Buffers { places, tallies, .. }) = &mut *threads.get();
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
            if !F::MAY_KEEP_TURN && tallies.iter().any(|tally| tally.keeps_turn) {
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
        let counted = (first..end).into_par_iter().map(count);
        let counted = counted.try_reduce(|| Counted::Well, |one, other| Ok(one.max(other)))?;
        let (codes, due, longest, halves) = shared.into_inner();
        self.notes.longest_losing_exit = self.notes.longest_losing_exit.max(longest);
        (self.codes, self.notes.tallied) = (codes, end);
        self.notes.halves_done += halves;
        self.schedule(due);
        Ok(counted)
    }

    fn schedule(&mut self, chunks_by_code: impl IntoIterator<Item = (u32, u32)>) {
        for (code, chunk) in chunks_by_code {
            let (is_win, distance) = win_and_distance(code);
            self.due.entry((distance, is_win)).or_default().push(chunk);
        }
    }

    fn save(&self, checkpoint: &mut Option<Checkpoint>) -> Result<()> {
        let Some(checkpoint) = checkpoint.as_mut().filter(|it| it.is_due()) else {
            return Ok(());
        };
        let (codes, due) = (self.codes.iter().copied().collect(), Vec::from_iter(self.due.clone()));
        checkpoint.save(&(self.states.bits, Notes { codes, due, ..self.notes.clone() }), |put| {
            self.states.write(put)
        })
    }

    /// Decides all that can be.
    ///
    /// Most wins are by an exit. If the places are uncounted, wins up to the distance `last_early_win` are
    /// told to no parent: each open place looks at its own moves once, which is less work. Later
    /// distances then come out too long, so this is for tables of outcomes.
    pub(super) fn spread<F: Follower>(
        &mut self,
        follower: &impl Fn() -> F,
        last_early_win: Option<u32>,
        checkpoint: &mut Option<Checkpoint>,
        task: &Task,
    ) -> Result<()> {
        let portion = follower().portion();
        let last_early_win = last_early_win.filter(|_| portion == Portion::Exits);
        let first_due = self.due.first_key_value().map(|(&first, _)| first);
        if let Some(last) =
            last_early_win.filter(|&it| first_due.is_some_and(|first| first <= (it, true)))
        {
            self.codes.insert(decided(true, last));
            self.due.insert((last, true), (0..self.notes.tallied as u32).collect());
        }
        let threads = PerThread::new(|| (follower(), Buffers::default()));
        // The last code that each chunk was found to have, which spares most repeats in `due`.
        let noted = Vec::from_iter((0..self.notes.tallied).map(|_| AtomicU32::new(0)));
        let mut overflows = AtomicU64::new(0);
        while let Some(((distance, is_won), mut chunks)) = self.due.pop_first() {
            chunks.sort_unstable();
            chunks.dedup();
            if *overflows.get_mut() > self.places / PLACES_AN_OVERFLOW {
                self.widen("a tier with so many moves a position", task)?;
                overflows = AtomicU64::new(0);
            }
            let hearers = match last_early_win.filter(|_| is_won) {
                Some(last) if distance < last => Hearers::Nobody,
                Some(last) if distance == last => Hearers::Uncounted,
                _ if distance == 0 && portion == Portion::Unfinished => Hearers::Nobody,
                _ => Hearers::Parents,
            };
            for keeps_turn in [false, true].into_iter().take(1 + usize::from(F::MAY_KEEP_TURN)) {
                let offered = decided(is_won == keeps_turn, distance + 1);
                let is_new = self.codes.insert(offered);
                if self.state_of(offered) > self.states.highest() && !self.retire(distance, task)? {
                    self.widen("a tier with such long distances", task)?;
                }
                let (told, noted, overflows) = (decided(is_won, distance), &noted, &overflows);
                let step =
                    Step { analysis: self, told, hearers, keeps_turn, offered, noted, overflows };
                let tell = |&chunk: &u32| step.tell(chunk, &mut threads.get(), task);
                let news = chunks.par_iter().map(tell).collect::<Result<Vec<_>>>()?;
                if is_new
                    && news.iter().all(|(_, due)| due.iter().all(|&(code, _)| code != offered))
                {
                    self.codes.pop();
                }
                for (told, due) in news {
                    self.notes.halves_done += told;
                    self.schedule(due);
                }
            }
            self.save(checkpoint)?;
        }
        Ok(())
    }

    /// Moves on to the next of the layouts.
    fn widen(&mut self, cause: &str, task: &Task) -> Result<()> {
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
    fn retire(&mut self, distance: u32, task: &Task) -> Result<bool> {
        let (first_code, chunks) = (self.notes.first_code, 0..self.notes.tallied);
        let by_thread = PerThread::new(|| vec![0_u64; 1 + self.codes.len()]);
        chunks.clone().into_par_iter().for_each(|chunk| {
            let (states, counts) = (&self.states, &mut by_thread.get()[..]);
            self.chunk(chunk).for_each(|place| {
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
        let retired = |chunk| Vec::from_iter(self.chunk(chunk).filter_map(renumber));
        let retired: Vec<_> = chunks.into_par_iter().map(retired).collect();
        self.notes.retired.extend(retired.into_iter().flatten());
        self.notes.retired.sort_unstable();
        Ok(true)
    }

    /// Once it has [spread](Analysis::spread).
    #[inline]
    pub(super) fn code(&self, place: u64) -> u32 {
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

    fn state_of(&self, code: u32) -> u32 {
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

#[cfg(test)]
mod tests {
    use std::sync::atomic::Ordering::Relaxed;

    use super::*;
    use crate::error::Error;

    /// A row in which each place has a move to the one before, and the first is lost, as is any beyond the row. It counts
    /// the calls for parents, and fails if its moves are counted after one.
    struct Row<'a>(&'a AtomicU32);

    const PLACES: u64 = 700;

    impl Follower for Row<'_> {
        const MAY_KEEP_TURN: bool = false;

        fn tally(&mut self, places: &[u64], tallies: &mut Vec<Tally>) -> Result<()> {
            let ending = |place| if place == 0 || place >= PLACES { decided(false, 0) } else { 0 };
            tallies.extend(places.iter().map(|&it| Tally {
                exit: ending(it),
                inner: (1..PLACES).contains(&it).into(),
                keeps_turn: false,
            }));
            if places.len() > 1 && self.0.load(Relaxed) > 0 {
                Err(Error::bad_input("counted again"))
            } else {
                Ok(())
            }
        }

        fn parents(&mut self, places: &[u64], _: bool, _: bool, found: &mut Vec<u64>) {
            self.0.fetch_add(1, Relaxed);
            found.extend(places.iter().map(|place| place + 1).filter(|&it| it < PLACES));
        }
    }

    /// The same row, and after it as many places that have moves to its first 150 won places. Every second
    /// of those can also stay where it is. Any others are gaps. No moves are counted at first.
    struct Fans;

    impl Fans {
        fn children(place: u64) -> Vec<u64> {
            match place {
                0 => Vec::new(),
                1..PLACES => vec![place - 1],
                _ => (1..300).step_by(2).chain((place % 2 == 1).then_some(place)).collect(),
            }
        }
    }

    impl Follower for Fans {
        const MAY_KEEP_TURN: bool = false;

        fn portion(&self) -> Portion {
            Portion::Exits
        }

        fn tally(&mut self, places: &[u64], tallies: &mut Vec<Tally>) -> Result<()> {
            tallies.extend(places.iter().map(|&place| match place {
                0 => Tally { exit: decided(false, 0), inner: 0, keeps_turn: false },
                _ if place >= 2 * PLACES => Tally { exit: 0, inner: 0, keeps_turn: false },
                _ => Tally { exit: 0, inner: Tally::UNCOUNTED, keeps_turn: false },
            }));
            Ok(())
        }

        fn children(&mut self, places: &[u64], most: u32, found: &mut Lists<u64>) -> Result<()> {
            for &place in places {
                found.items.extend(Self::children(place).into_iter().take(most as usize));
                found.ends.push(found.items.len());
            }
            Ok(())
        }

        fn parents(&mut self, places: &[u64], _: bool, _: bool, found: &mut Vec<u64>) {
            for &place in places.iter().filter(|&&it| it < PLACES) {
                found.extend((place + 1 < PLACES).then_some(place + 1));
                found.extend((PLACES..2 * PLACES).filter(|_| place < 300 && place % 2 == 1));
            }
        }
    }

    #[test]
    fn moves_that_are_too_many_for_a_byte_are_counted_late_and_right() {
        // Among many places the counts wait until they fit, and among few the states are widened.
        for (places, bits) in [(2 * PLACES, 16), (2000 * PLACES, 8)] {
            let task = Task::unlimited();
            let begun = Analysis::begin((places, false), &|| Fans, &mut None, &task);
            let mut analysis = begun.unwrap().unwrap();
            analysis.spread(&|| Fans, None, &mut None, &task).unwrap();
            let expected = |place: u64| match place {
                ..PLACES => decided(place % 2 == 1, place as u32),
                _ if place % 2 == 1 => DRAW,
                _ => decided(false, 300),
            };
            assert!((0..2 * PLACES).all(|place| analysis.code(place) == expected(place)));
            assert_eq!(analysis.states.bits, bits);
        }
    }

    #[test]
    fn rare_distances_keep_a_place_within_a_byte() {
        let (places, task, calls) = (100 * PLACES, Task::unlimited(), AtomicU32::new(0));
        let mut analysis =
            Analysis::begin((places, false), &|| Row(&calls), &mut None, &task).unwrap().unwrap();
        analysis.spread(&|| Row(&calls), None, &mut None, &task).unwrap();
        let expected = |place: u64| decided(place % 2 == 1, place as u32);
        assert!(
            (0..places).all(|it| analysis.code(it) == expected(if it < PLACES { it } else { 0 }))
        );
        assert_eq!(analysis.states.bits, 8);
    }

    #[test]
    fn distances_outgrow_a_byte_and_a_saved_analysis_goes_on_where_it_was() {
        let (folder, task, calls) =
            (tempfile::tempdir().unwrap(), Task::unlimited(), AtomicU32::new(0));
        let (path, follower) = (folder.path().join("tier"), || Row(&calls));
        let solve = |subject, saves_at_once| {
            let mut checkpoint = Some(Checkpoint::new(path.clone(), subject));
            let mut analysis =
                Analysis::begin((PLACES, false), &follower, &mut checkpoint, &task)?.unwrap();
            checkpoint
                .iter_mut()
                .filter(|_| saves_at_once)
                .for_each(|it| it.due -= std::time::Duration::from_secs(5));
            analysis.spread(&follower, None, &mut checkpoint, &task)?;
            assert!(
                (0..PLACES)
                    .all(|place| analysis.code(place) == decided(place % 2 == 1, place as u32))
            );
            Result::<_>::Ok(calls.load(Relaxed))
        };
        assert_eq!(solve("rules", true).unwrap(), PLACES as u32);
        assert_eq!(solve("rules", false).unwrap(), 2 * PLACES as u32 - 1);
        assert!(solve("other rules", false).is_err());
        let mut bytes = std::fs::read(&path).unwrap();
        *bytes.iter_mut().nth_back(100).unwrap() ^= 1;
        std::fs::write(&path, bytes).unwrap();
        assert!(solve("rules", false).is_err());
    }
}

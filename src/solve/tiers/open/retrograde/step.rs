//! One step of the analysis: the telling of one code to the parents of the places that have it.

use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

use super::analysis::{Analysis, CHUNK_PLACES, Notes, RETIRED};
use super::follower::{Buffers, Follower};
use crate::error::Result;
use crate::metric::{DRAW, win_and_distance};
use crate::slabs::Task;
use crate::solve::tiers::network::{Lists, Portion};

/// One of a place's first few moves usually shows that it is not lost yet.
const MOVES_TRIED_FIRST: u32 = 2;
/// All the children of so many places are in memory at a time.
const PLACES_COUNTED_AT_ONCE: usize = 256;

/// Which places hear of a step's code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Hearers {
    /// The parents know already, or will be told of several codes at once.
    Nobody,
    Parents,
    /// Every uncounted place looks at its own moves, for this win and all shorter ones.
    Uncounted,
}

pub(super) struct Step<'a> {
    pub(super) analysis: &'a Analysis,
    pub(super) portion: Portion,
    pub(super) told: u32,
    pub(super) hearers: Hearers,
    pub(super) keeps_turn: bool,
    /// What a move to one of those is worth.
    pub(super) offered: u32,
    pub(super) noted: &'a [AtomicU32],
    /// How often a count has been too large for a state.
    pub(super) overflows: &'a AtomicU64,
}

/// How many children some moves have, and how many of those are won by the end of a step.
struct Children {
    all: u32,
    won: u32,
    /// Those among them that have the step's own code.
    just_won: u32,
}

impl Step<'_> {
    /// Returns how many places of the chunk have the code, and the new codes with their chunks.
    pub(super) fn tell(
        &self,
        chunk: u32,
        follower: &mut dyn Follower,
        Buffers { places, parents, tallies, children }: &mut Buffers,
        task: &Task,
    ) -> Result<(u64, Vec<(u32, u32)>)> {
        let Analysis {
            states, codes, notes: Notes { first_code, longest_losing_exit, .. }, ..
        } = self.analysis;
        let ((wins, distance), offered) =
            (win_and_distance(self.offered), self.analysis.state_of(self.offered));
        let (first_code, uncounted) = (*first_code, first_code - 2);
        places.clear();
        parents.clear();
        states.find(self.analysis.chunk(chunk.into()), self.analysis.state_of(self.told), places);
        let told = places.len() as u64 * u64::from(!self.keeps_turn);
        match self.hearers {
            Hearers::Nobody => {}
            Hearers::Parents => follower.parents(places, self.keeps_turn, !wins, parents),
            Hearers::Uncounted => {
                states.find(self.analysis.chunk(chunk.into()), uncounted, parents);
                let mut tried = self.children(follower, parents, MOVES_TRIED_FIRST, children)?;
                parents.retain(|_| tried.next().is_some_and(|it| it.won == it.all));
            }
        }

        states.retain(parents, |state| {
            (state != 0) & (state != offered) & (wins | (state <= uncounted))
        });
        if wins {
            let is_slower_win =
                |code: u32| code & DRAW == 0 && win_and_distance(code) > (true, distance);
            let is_open = |state: u32| {
                state < first_code || is_slower_win(codes[(state - first_code) as usize])
            };
            states.update(parents, |state| if is_open(state) { offered } else { state }, offered);
        } else {
            if self.portion == Portion::Exits {
                places.clone_from(parents);
                self.count(follower, places, children)?;
            }
            let counted_down = |state: u32| select_unpredictable(state == 1, offered, state - 1);
            states.update(
                parents,
                |state| if state < uncounted { counted_down(state) } else { state },
                offered,
            );
        }

        // A lost position holds out for as long as its exit does.
        tallies.clear();
        if !wins && distance < *longest_losing_exit {
            follower.tally(parents, tallies)?;
        }
        let mut due = Vec::new();
        for (nth, &parent) in parents.iter().enumerate() {
            let exit =
                tallies.get(nth).map(|it| it.exit).filter(|&it| win_and_distance(it).1 > distance);
            exit.inspect(|&exit| states.replace(parent, offered, self.analysis.state_of(exit)));
            let (code, chunk) = (exit.unwrap_or(self.offered), parent / CHUNK_PLACES);
            if self.noted[chunk as usize].load(Relaxed) != code {
                self.noted[chunk as usize].store(code, Relaxed);
                due.push((code, chunk as u32));
            }
        }
        task.advance(told / 2).map(|()| (told, due))
    }

    /// Gives a count to those of some places that have none. It still includes the children that this
    /// step tells of, since each of those will take one off, on whichever thread. A place whose count
    /// is too large for a state stays uncounted, and is tried again when next told.
    fn count(
        &self,
        follower: &mut dyn Follower,
        places: &mut Vec<u64>,
        children: &mut Lists<u64>,
    ) -> Result<()> {
        let (states, uncounted) = (&self.analysis.states, self.analysis.notes.first_code - 2);
        states.retain(places, |state| state == uncounted);
        places.sort_unstable();
        places.dedup();
        for places in places.chunks(PLACES_COUNTED_AT_ONCE) {
            let children = self.children(follower, places, u32::MAX, children)?;
            for (&place, Children { all, won, just_won }) in places.iter().zip(children) {
                let to_be_taken_off = if self.hearers == Hearers::Parents { just_won } else { 1 };
                // A lost place may have too many moves to count, and so ends at the first.
                match if won == all { 1 } else { all - won + to_be_taken_off } {
                    count if count < uncounted => states.replace(place, uncounted, count),
                    _ => _ = self.overflows.fetch_add(1, Relaxed),
                }
            }
        }
        Ok(())
    }

    /// For the first so many inner moves of each place, in a step that tells of a win.
    fn children<'b>(
        &self,
        follower: &mut dyn Follower,
        places: &[u64],
        most: u32,
        lists: &'b mut Lists<u64>,
    ) -> Result<impl Iterator<Item = Children> + use<'b>> {
        let Analysis { states, codes, notes: Notes { first_code, .. }, .. } = self.analysis;
        lists.clear();
        follower.children(places, most, lists)?;
        // One loop, whose waits for memory overlap, replaces each child by the running totals of
        // `won` and `just_won`, in the halves of a word.
        let (mut sums, distance) = (0, win_and_distance(self.told).1);
        for child in &mut lists.items {
            let nth = states.get(*child).wrapping_sub(*first_code) as usize;
            let code =
                select_unpredictable(nth < codes.len(), codes[nth.min(codes.len() - 1)], DRAW);
            let (is_win, its_distance) = win_and_distance(code);
            // An open place has no child that was lost in an earlier step, so a retired one was won.
            let is_won = (is_win & (its_distance <= distance)) | (code == RETIRED);
            sums += u64::from(code == self.told) << 32 | u64::from(is_won);
            *child = sums;
        }
        let (Lists { items, ends }, mut start, mut earlier) = (&*lists, 0, 0);
        Ok(ends.iter().map(move |&end| {
            let (all, sums) = (end - start, items[..end].last().unwrap_or(&0) - earlier);
            (start, earlier) = (end, earlier + sums);
            Children { all: all as u32, won: sums as u32, just_won: (sums >> 32) as u32 }
        }))
    }
}

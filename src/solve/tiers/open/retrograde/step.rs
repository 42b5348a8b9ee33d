//! One step of the analysis: the telling of one code to the parents of the places that have it.

use std::cmp::Ordering;
use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::{Analysis, Buffers, CHUNK_PLACES, Follower, Notes, RETIRED};
use crate::error::Result;
use crate::metric::{DRAW, decided, win_and_distance};
use crate::slabs::Task;
use crate::solve::tiers::network::{Lists, Portion};

/// One of a place's first few moves usually shows that it is not lost yet.
const MOVES_TRIED_FIRST: u32 = 2;

pub(super) struct Step<'a> {
    analysis: &'a Analysis,
    told: u32,
    keeps_turn: bool,
    /// What a move to one of those is worth.
    offered: u32,
    /// For a win: how its distance compares with that of the last [early one](Analysis::spread).
    turn: Ordering,
    /// By a state, less the first code's: whether it is a win of this step or an earlier one, by
    /// [`Step::NOW`] and [`Step::BEFORE`]. The counts come first, as one.
    lost_moves: Vec<u64>,
    noted: &'a [AtomicU32],
}

impl<'a> Step<'a> {
    const NOW: u64 = 1 << 32;
    const BEFORE: u64 = 1;

    pub(super) fn new(
        analysis: &'a Analysis,
        (distance, is_won): (u32, bool),
        keeps_turn: bool,
        early_wins: Option<u32>,
        noted: &'a [AtomicU32],
    ) -> Self {
        let turn = early_wins.filter(|_| is_won).map_or(Ordering::Greater, |it| distance.cmp(&it));
        // An open place has no child that was lost in an earlier step, so a retired one was won.
        let lost_move = |&code: &u32| match win_and_distance(code) {
            (true, its) if its == distance && turn.is_gt() => Self::NOW,
            (is_win, its) if is_win && its <= distance || code == RETIRED => Self::BEFORE,
            _ => 0,
        };
        let lost_moves = [0].into_iter().chain(analysis.codes.iter().map(lost_move)).collect();
        let [told, offered] =
            [decided(is_won, distance), decided(is_won == keeps_turn, distance + 1)];
        Self { analysis, told, keeps_turn, offered, turn, lost_moves, noted }
    }

    /// Returns how many places of the chunk have the code, and the new codes with their chunks.
    pub(super) fn tell(
        &self,
        chunk: u32,
        (follower, Buffers { places, parents, tallies, children }): &mut (impl Follower, Buffers),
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
        match self.turn {
            Ordering::Less => {}
            // These were exits to their parents.
            _ if distance == 1 && follower.portion() == Portion::Unfinished => {}
            Ordering::Equal => {
                states.find(self.analysis.chunk(chunk.into()), uncounted, parents);
                let mut lost = self.lost_moves(follower, parents, MOVES_TRIED_FIRST, children)?;
                parents.retain(|_| lost.next().is_some_and(|[all, before, _]| all == before));
            }
            Ordering::Greater => follower.parents(places, self.keeps_turn, !wins, parents),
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
            if follower.portion() == Portion::Exits {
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

    /// Gives those of some places that are uncounted the count that they would have had before this
    /// step. Threads that do so at once agree. A count that is too large for a state is made again
    /// at the next news.
    fn count(
        &self,
        follower: &mut impl Follower,
        places: &mut Vec<u64>,
        children: &mut Lists<u64>,
    ) -> Result<()> {
        let (states, uncounted) = (&self.analysis.states, self.analysis.notes.first_code - 2);
        states.retain(places, |state| state == uncounted);
        places.sort_unstable();
        places.dedup();
        let lost = self.lost_moves(follower, places, u32::MAX, children)?;
        for (&place, [all, before, now]) in places.iter().zip(lost) {
            // In the step of the early wins, each place is counted down once.
            let count = all - before + u32::from(self.turn.is_eq());
            let count = if all == before + now { 1 } else { count.min(uncounted) };
            states.replace(place, uncounted, count);
        }
        Ok(())
    }

    /// Of each place's first so many inner moves: how many children they have, how many of those
    /// were won before this step, and how many are in it.
    fn lost_moves<'b, F: Follower>(
        &self,
        follower: &mut F,
        places: &[u64],
        most: u32,
        children: &'b mut Lists<u64>,
    ) -> Result<impl Iterator<Item = [u32; 3]> + use<'b, F>> {
        children.clear();
        follower.children(places, most, children)?;
        let Analysis { states, notes: Notes { first_code, .. }, .. } = self.analysis;
        // Each child becomes the sum so far, in one loop whose waits for memory overlap.
        let mut sum = 0;
        for child in &mut children.items {
            sum += self.lost_moves[(states.get(*child) + 1).saturating_sub(*first_code) as usize];
            *child = sum;
        }
        let (Lists { items: sums, ends }, mut start, mut earlier) = (&*children, 0, 0);
        Ok(ends.iter().map(move |&end| {
            let (all, sum) = (end - start, sums[..end].last().unwrap_or(&0) - earlier);
            (start, earlier) = (end, earlier + sum);
            [all as u32, sum as u32, (sum / Self::NOW) as u32]
        }))
    }
}

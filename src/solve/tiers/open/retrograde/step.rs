//! One step of the analysis: the telling of one code to the parents of the places that have it.

use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::{Analysis, Buffers, CHUNK_PLACES, Follower, Notes};
use crate::error::Result;
use crate::metric::{DRAW, win_and_distance};
use crate::slabs::Task;

pub(super) struct Step<'a> {
    pub(super) analysis: &'a Analysis,
    pub(super) told: u32,
    pub(super) keeps_turn: bool,
    /// What a move to one of those is worth.
    pub(super) offered: u32,
    pub(super) noted: &'a [AtomicU32],
}

impl Step<'_> {
    /// Returns how many places of the chunk have the code, and the new codes with their chunks.
    pub(super) fn tell(
        &self,
        chunk: u32,
        (follower, Buffers { places, parents, tallies }): &mut (impl Follower, Buffers),
        task: &Task,
    ) -> Result<(u64, Vec<(u32, u32)>)> {
        let Analysis {
            states, codes, notes: Notes { first_code, longest_losing_exit, .. }, ..
        } = self.analysis;
        let ((wins, distance), offered) =
            (win_and_distance(self.offered), self.analysis.state_of(self.offered));
        places.clear();
        parents.clear();
        states.find(self.analysis.chunk(chunk.into()), self.analysis.state_of(self.told), places);
        let told = places.len() as u64 * u64::from(!self.keeps_turn);
        follower.parents(places, self.keeps_turn, !wins, parents);

        let first_code = *first_code;
        states.retain(parents, |state| {
            (state != 0) & (state != offered) & (wins | (state < first_code - 1))
        });
        if wins {
            let is_slower_win =
                |code: u32| code & DRAW == 0 && win_and_distance(code) > (true, distance);
            let is_open = |state: u32| {
                state < first_code || is_slower_win(codes[(state - first_code) as usize])
            };
            states.update(parents, |state| if is_open(state) { offered } else { state }, offered);
        } else {
            let counted_down = |state: u32| select_unpredictable(state == 1, offered, state - 1);
            states.update(
                parents,
                |state| if state < first_code { counted_down(state) } else { state },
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
            exit.inspect(|&exit| {
                states.update(&mut vec![parent], |_| self.analysis.state_of(exit), 0)
            });
            let (code, chunk) = (exit.unwrap_or(self.offered), parent / CHUNK_PLACES);
            if self.noted[chunk as usize].load(Relaxed) != code {
                self.noted[chunk as usize].store(code, Relaxed);
                due.push((code, chunk as u32));
            }
        }
        task.advance(told / 2).map(|()| (told, due))
    }
}

//! The steps of an analysis, in the order of their distances.

use std::sync::atomic::{AtomicU32, AtomicU64};

use super::analysis::Analysis;
use super::follower::Followers;
use super::step::{Hearers, Step};
use crate::error::Result;
use crate::metric::decided;
use crate::slabs::Task;
use crate::solve::tiers::checkpoint::Checkpoint;
use crate::solve::tiers::network::Portion;
use crate::sys::try_in_parallel;

/// States are widened once the counts that were too large for them are one for so many places.
const PLACES_AN_OVERFLOW: u64 = 16;

impl Analysis {
    /// Decides all that can be.
    ///
    /// Most wins are by an exit. If the places are uncounted, wins up to the distance `last_early_win` are
    /// told to no parent: each open place looks at its own moves once, which is less work. Later
    /// distances then come out too long, so this is for tables of outcomes.
    pub(crate) fn spread(
        &mut self,
        &Followers { ref threads, portion, may_keep_turn }: &Followers,
        last_early_win: Option<u32>,
        checkpoint: &mut Option<Checkpoint>,
        task: &Task,
    ) -> Result<()> {
        let last_early_win = last_early_win.filter(|_| portion == Portion::Exits);
        let first_due = self.due.first_key_value().map(|(&first, _)| first);
        if let Some(last) =
            last_early_win.filter(|&it| first_due.is_some_and(|first| first <= (it, true)))
        {
            self.codes.insert(decided(true, last));
            self.due.insert((last, true), (0..self.notes.tallied as u32).collect());
        }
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
            for keeps_turn in [false, true].into_iter().take(1 + usize::from(may_keep_turn)) {
                let offered = decided(is_won == keeps_turn, distance + 1);
                let is_new = self.codes.insert(offered);
                if self.state_of(offered) > self.states.highest() && !self.retire(distance, task)? {
                    self.widen("a tier with such long distances", task)?;
                }
                let (told, noted, overflows) = (decided(is_won, distance), &noted, &overflows);
                let step = Step {
                    analysis: self,
                    portion,
                    told,
                    hearers,
                    keeps_turn,
                    offered,
                    noted,
                    overflows,
                };
                let news = try_in_parallel(chunks.len(), &|nth| {
                    let (follower, buffers) = &mut *threads.get();
                    step.tell(chunks[nth], &mut **follower, buffers, task)
                })?;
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
}

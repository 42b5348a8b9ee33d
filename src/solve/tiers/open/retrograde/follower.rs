//! What the analysis asks of a tier's moves.

use crate::error::Result;
use crate::solve::tiers::links::Tally;
use crate::solve::tiers::network::{Lists, Portion};
use crate::solve::tiers::per_thread::PerThread;

/// One thread's way to follow a tier's moves.
pub(crate) trait Follower: Send {
    /// Appends a tally for each place.
    fn tally(&mut self, places: &[u64], tallies: &mut Vec<Tally>) -> Result<()>;

    /// Appends a list for each place that was tallied as uncounted: where its first so many inner
    /// moves lead, with no repeats.
    fn children(&mut self, _places: &[u64], _most: u32, _found: &mut Lists<u64>) -> Result<()> {
        Ok(())
    }

    /// Appends the parent in each move to these places that does or does not keep the turn. With
    /// `is_exact` they must be just those that were tallied, and otherwise they may repeat.
    fn parents(&mut self, places: &[u64], keeps_turn: bool, is_exact: bool, found: &mut Vec<u64>);
}

/// A follower for each thread of the current pool, and what they have in common.
pub(crate) struct Followers<'a> {
    pub(super) threads: PerThread<(Box<dyn Follower + 'a>, Buffers)>,
    /// The moves that a tally makes. With exits alone, it leaves the inner moves uncounted.
    pub(super) portion: Portion,
    /// Whether an inner move may keep the turn.
    pub(super) may_keep_turn: bool,
}

impl<'a> Followers<'a> {
    pub(crate) fn new<F: Follower + 'a>(
        portion: Portion,
        may_keep_turn: bool,
        make: impl Fn() -> F,
    ) -> Self {
        let threads = PerThread::new(|| (Box::new(make()) as _, Buffers::default()));
        Self { threads, portion, may_keep_turn }
    }

    /// Makes all the inner moves of a place that is no gap, to see whether that fails.
    pub(crate) fn check_children(&self, place: u64) -> Result<()> {
        match self.portion {
            Portion::Exits => {
                self.threads.get().0.children(&[place], u32::MAX, &mut Lists::default())
            }
            _ => Ok(()),
        }
    }
}

/// Those that go with a follower.
#[derive(Default)]
pub(super) struct Buffers {
    pub(super) places: Vec<u64>,
    pub(super) parents: Vec<u64>,
    pub(super) tallies: Vec<Tally>,
    pub(super) children: Lists<u64>,
}

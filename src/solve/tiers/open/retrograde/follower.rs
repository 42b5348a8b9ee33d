//! What the analysis asks of a tier's moves.

use crate::error::Result;
use crate::solve::tiers::links::Tally;
use crate::solve::tiers::network::{Lists, Portion};

/// One thread's way to follow a tier's moves.
pub(crate) trait Follower: Send {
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

/// Those that go with a follower.
#[derive(Default)]
pub(super) struct Buffers {
    pub(super) places: Vec<u64>,
    pub(super) parents: Vec<u64>,
    pub(super) tallies: Vec<Tally>,
    pub(super) children: Lists<u64>,
}

//! The numbering of positions that a game may offer.

use std::ops::Range;

/// A numbering of a game's positions, which [`Game::index`](super::Game::index) may offer.
///
/// It spares the search for positions and their room in the table. Gaps are allowed.
pub trait Index<Position>: Send + Sync {
    /// One more than the highest slot.
    fn slots(&self) -> u64;

    /// The slot of a position, or `None` if the table is not to hold it. It must hold the start,
    /// if that [fits](super::Game::fit), and whatever is one move from a position that it holds,
    /// unless that is finished.
    fn slot(&self, position: &Position) -> Option<u64>;

    /// The position in a slot, or `None` for a gap.
    fn position(&self, slot: u64) -> Option<Position>;

    /// The first slot of each tier, in rising order. No move may lead to an earlier tier. Only a few
    /// tiers are then in memory at a time, and a run can resume and be spread over machines. A tier
    /// with moves inside it is limited to 1,000,000,000 slots, unless it is solved by
    /// [un-moves](super::Game::unmoves).
    fn tiers(&self) -> Vec<u64> {
        vec![0]
    }
}

/// For a game whose positions are the numbers of a range.
impl Index<u64> for Range<u64> {
    fn slots(&self) -> u64 {
        self.end.saturating_sub(self.start)
    }

    fn slot(&self, number: &u64) -> Option<u64> {
        self.contains(number).then(|| number - self.start)
    }

    fn position(&self, slot: u64) -> Option<u64> {
        Some(self.start + slot)
    }
}

impl<Position> Index<Position> for Box<dyn Index<Position>> {
    fn slots(&self) -> u64 {
        (**self).slots()
    }

    fn slot(&self, position: &Position) -> Option<u64> {
        (**self).slot(position)
    }

    fn position(&self, slot: u64) -> Option<Position> {
        (**self).position(slot)
    }

    fn tiers(&self) -> Vec<u64> {
        (**self).tiers()
    }
}

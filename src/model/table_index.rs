//! Where each position lies in a table, as the solvers, probes and checks need to know it.

use crate::error::Result;
use crate::table::{Layout, SectionBytes};

/// How positions are numbered. The methods can fail because an index may read from its table.
pub(crate) trait TableIndex: Layout + 'static {
    type Position: Clone;

    /// Raised whenever the numbering changes, which makes older tables need a migration.
    const VERSION: u32 = 1;

    /// Whether moves tend to raise the slot number. Only the general solver's speed depends on it.
    fn moves_go_up(&self) -> bool {
        false
    }

    /// The slot of a position, which is the same for all its symmetric copies. `None` for one that
    /// the table does not cover, such as a finished game; its value comes from its children.
    fn slot(&self, position: &Self::Position) -> Result<Option<u64>>;

    /// The slot that stores the position's value: its own, or that of a simpler position known to
    /// be worth the same. `None` if its value comes from its children.
    #[inline(always)]
    fn stored_slot(&self, position: &Self::Position) -> Result<Option<u64>> {
        self.slot(position)
    }

    /// What stands for the position's class in a fingerprint of the rules. It reads no table.
    fn label(&self, position: &Self::Position) -> u64 {
        self.slot(position).ok().flatten().unwrap_or(u64::MAX)
    }

    /// The position that a slot stands for, if any.
    fn position(&self, slot: u64) -> Result<Option<Self::Position>>;

    /// Where an index spells several copies of a class: the slot that stands for this one's.
    fn least_slot(&self, slot: u64) -> Result<Option<u64>> {
        self.position(slot)?.map_or(Ok(None), |position| self.slot(&position))
    }

    /// The distinct symmetric copies of a position, itself included.
    fn copies(&self, position: &Self::Position) -> Vec<Self::Position> {
        vec![position.clone()]
    }

    /// As many as [`TableIndex::copies`] lists. An index with symmetry must give both.
    fn copy_count(&self, _position: &Self::Position) -> u64 {
        1
    }

    /// The data to store with a new table, from which the index can be opened again.
    fn sections(&self) -> Vec<SectionBytes<'_>> {
        Vec::new()
    }
}

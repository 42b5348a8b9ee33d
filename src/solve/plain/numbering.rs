//! What the three ways of numbering a game's positions have in common.

use crate::error::Result;
use crate::game::Metric;
use crate::slabs::Run;
use crate::table::SectionBytes;

/// It numbers one position of each class of symmetric images: the canonical one.
pub(super) trait Numbering<Position>: Send + Sync {
    fn slots(&self) -> u64;

    /// The slot of any position of a class.
    fn slot(&self, position: &Position) -> Result<Option<u64>>;

    /// The [label](crate::game::TableIndex::label) of a canonical position.
    fn label(&self, position: &Position) -> u64;

    fn position(&self, slot: u64) -> Result<Option<Position>>;

    /// What a new table stores beside its values.
    fn sections(&self) -> Vec<SectionBytes<'_>> {
        Vec::new()
    }

    /// Generates a new table, with the codes of `metric`.
    fn solve(&self, metric: Metric, run: &Run) -> Result<()>;
}

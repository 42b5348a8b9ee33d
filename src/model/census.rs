//! Questions about a whole table that a game can answer better than position by position.

use std::ops::RangeInclusive;

use serde_json::Value as Json;

use super::any_index::{AnyIndex, Holder};
use super::tally::{CountParts, Tally};
use crate::error::Result;
use crate::game::{AnyPosition, Board, Rectangle};
use crate::metric::Value;

/// Reads a position's value from a table.
pub(crate) type ValueOf<'a> = &'a dyn Fn(AnyPosition) -> Result<Value>;

pub(crate) trait Census: Send + Sync {
    /// The number of positions, where that takes longer to count than an estimate may.
    fn positions(&self) -> Result<Option<u64>> {
        Ok(None)
    }

    /// What `info` adds for this game.
    fn facts(&self, _value_of: ValueOf) -> Result<Vec<(&'static str, Json)>> {
        Ok(Vec::new())
    }

    /// Whether play can reach the position, if that is known without a search.
    fn is_reachable(&self, _position: &AnyPosition) -> Option<bool> {
        None
    }

    /// Bounds on the stages of the positions in these slots, so that a filter can pass them over.
    fn stages_within(
        &self,
        _index: &dyn AnyIndex,
        _slots: RangeInclusive<u64>,
    ) -> Option<RangeInclusive<u64>> {
        None
    }

    /// Counts by value and by stage.
    fn tally(&self, _table: Holder, _count_parts: CountParts) -> Option<Result<Tally>> {
        None
    }

    /// The board, for a game whose table is read rectangle by rectangle.
    fn outer_rectangle(&self) -> Option<Board> {
        None
    }

    /// The counts of every rectangle within [`Census::outer_rectangle`].
    fn rectangles(&self, _table: Holder) -> Result<Vec<Rectangle>> {
        Ok(Vec::new())
    }
}

/// For a game that has none.
impl Census for () {}

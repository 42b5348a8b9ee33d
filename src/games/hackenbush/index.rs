//! A position's slot is its set of edges, followed by one bit for the side to move.

use super::rules::{EdgeSet, Position};
use crate::error::Result;
use crate::model::TableIndex;
use crate::table::Layout;
use crate::values::Side;

pub(crate) struct SetIndex {
    pub(super) edges: usize,
}

impl Layout for SetIndex {
    fn slots(&self) -> u64 {
        2 << self.edges
    }
}

impl TableIndex for SetIndex {
    type Position = Position;

    fn slot(&self, position: &Position) -> Result<Option<u64>> {
        Ok(match position.edges {
            EdgeSet::Bits(set) => Some(u64::from(set) << 1 | position.side as u64),
            EdgeSet::Numbers(_) => None,
        })
    }

    fn position(&self, slot: u64) -> Result<Option<Position>> {
        let (edges, side) = (EdgeSet::Bits((slot >> 1) as u32), Side::BOTH[slot as usize & 1]);
        Ok(Some(Position { edges, side }))
    }
}

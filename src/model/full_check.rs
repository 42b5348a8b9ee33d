//! Checking every value of a table against the rules, part by part.
//!
//! `verify` can do that for any game, one position at a time. A game may offer a check that takes
//! many positions at once. That must share no code with the game's kernel, and be plain enough to
//! read as a proof: it reads the table and the layout, and solves nothing.

use std::sync::Arc;

use super::any_index::Holder;
use crate::error::Result;
use crate::metric::Counts;
use crate::table::Decoded;

/// A game with a check that is quicker than position by position.
pub(crate) trait BulkCheck: Send + Sync {
    /// For a table that is the game's own.
    fn check<'a>(&'a self, table: Holder<'a>) -> Result<Box<dyn FullCheck + 'a>>;
}

/// A check of every stored value. Its parts can be taken in any order, on any machine.
pub(crate) trait FullCheck: Sync {
    /// How many parts there are. They must not depend on the machine.
    fn parts(&self) -> u64;

    /// Where a part begins. Each is a run of slots, and they come in order.
    fn first_slot(&self, part: u64) -> u64;

    /// The most memory that checking one part takes.
    fn part_bytes(&self) -> u64;

    /// For a check that reads values at random: where from. It is then given the most that fit in memory.
    fn decoded(&mut self) -> Option<&mut Arc<Decoded>> {
        None
    }

    fn check(&self, part: u64) -> Result<Finding>;
}

/// What came of checking one part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Finding {
    /// So many values are `stored`, and each follows from those of its moves. The `counts` are of
    /// all the positions that they answer for.
    Sound { stored: u64, counts: Counts },
    /// The value of this slot's position does not.
    Wrong { slot: u64 },
}

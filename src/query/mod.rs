//! Questions about a whole table: its counts, and the rows that meet a filter.

mod openings;
mod positions;
mod reachable;
mod row;
mod rows;
mod runs;
mod sample;
mod selection;
mod stats;
#[cfg(test)]
mod tests;
mod workers;

pub use openings::Opening;
pub(crate) use openings::openings;
pub(crate) use positions::Positions;
pub use row::Row;
pub use rows::Rows;
pub use selection::{Column, Selection};
pub(crate) use stats::{MOST_SLOTS_IN_SECONDS, stats};
pub use stats::{StageCounts, Stats, ValueCount};
pub(crate) use workers::Workers;

//! Games whose moves use up cells: Cram, Domineering, packing games and the knight games. They
//! share one index and one kernel.
//!
//! A position is a set of free cells and a *plane*: the side to move where the sides differ, the
//! knight's square in the knight games, and otherwise 0. The knight's own square counts as free
//! until it leaves.

mod adding;
mod arrangement;
mod census;
mod check;
mod estimate;
mod field;
mod index;
mod kernel;
mod numbering;
mod plan;
mod rules;
mod scheme;
mod sums;
mod sweep;
mod symmetry;

pub(crate) use self::census::tally;
pub(crate) use self::check::bulk_check;
pub(crate) use self::field::{Field, bitboard};
pub(crate) use self::index::SubsetIndex;
pub(crate) use self::kernel::SubsetKernel;
pub(crate) use self::numbering::Numbering;
pub(crate) use self::rules::{MOST_CELLS, Play, SubsetRules};
pub(crate) use self::scheme::Scheme;

//! Solves a tier that has inner moves, all at once and in memory.
//!
//! With un-moves, retrograde analysis does it in about a byte a slot, and can resume. Without, depth-first search is
//! tried first, since it stores none either. It gives up at the first cycle, and retrograde
//! analysis takes over with the moves stored in reverse.

mod cycles;
mod descent;
mod graph;
mod parents;
mod retrograde;
mod scores;
mod states;
mod tier;
mod unmoves;

pub(crate) use cycles::has_cycle;
pub(super) use tier::{Codes, solve_open};
pub(crate) use tier::{MOST_OPEN_SLOTS, OPEN_BYTES_A_SLOT};

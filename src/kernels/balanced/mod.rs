//! `cram:RxC,reachable`: Cram on the *balanced* sets of free cells only.
//!
//! A domino covers one even cell and one odd one, as colours go on a chessboard. So in play the free
//! even cells outnumber the free odd ones just as on the empty board. On 6x7 that is one set in eight.

mod census;
mod check;
mod columns;
mod estimate;
mod index;
mod kernel;
mod matrix;
mod plan;
mod tiers;
mod turn;

pub(crate) use self::census::tally;
pub(crate) use self::check::bulk_check;
pub(crate) use self::estimate::estimate;
pub(crate) use self::index::{BalancedIndex, MOST_CELLS, excess};
pub(crate) use self::kernel::BalancedKernel;

#[cfg(test)]
mod tests;

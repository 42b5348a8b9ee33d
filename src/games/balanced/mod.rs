//! `cram:RxC,reachable`: Cram on the *balanced* sets of free cells only.
//!
//! A domino covers one even cell and one odd one, as colours go on a chessboard. So in play the free
//! even cells outnumber the free odd ones just as on the empty board. On 6x7 that is one set in eight.

mod columns;
mod index;
mod kernel;
mod plan;
mod tiers;
mod turn;

pub(crate) use self::index::{BalancedIndex, MOST_CELLS, excess};
pub(crate) use self::kernel::BalancedKernel;
pub(crate) use self::plan::estimate;

#[cfg(test)]
mod tests;

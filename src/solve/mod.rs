//! The solvers that need only a game's rules.

mod descent;
mod discover;
mod general;
mod memo;
mod network;
mod parents;
mod plain;
mod retrograde;
mod whole;

pub(crate) use discover::{discover, locate};
pub(crate) use general::General;
pub(crate) use memo::Memo;
pub(crate) use network::{Network, has_cycle, solve_network, with_distances};
pub(crate) use plain::Plain;
pub(crate) use whole::Whole;

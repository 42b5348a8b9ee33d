//! The solvers that need only a game's rules.
//!
//! | Part | Job |
//! |---|---|
//! | `plain/` | Gives any game a table, by numbering its positions in one of three ways |
//! | `tiers/` | The solver behind that: tier by tier, with cycles, past memory |
//! | `general.rs` | A memoised search, for a game without cycles that has its own codes or leaves positions out of its table. The kernels are tested against it |
//! | `whole.rs` | Stores what a game's own algorithm has worked out |
//! | `discover.rs` | Finds, in memory, every position that play can reach |
//! | `census.rs` | Estimates from a sample how many those are |

mod census;
mod discover;
mod general;
mod memo;
mod plain;
pub(crate) mod tiers;
mod whole;

pub(crate) use discover::{discover, locate};
pub(crate) use general::General;
pub(crate) use memo::Memo;
pub(crate) use plain::{Plain, book, own_kind, plain_kind};
pub(crate) use whole::Whole;

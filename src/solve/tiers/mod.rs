//! The solver for any game, tier by tier, on the slab scheduler.
//!
//! A *tier* is a set of positions such that no move leads to an earlier one; a game that names none
//! is a single tier. Tiers are solved from the last to the first. A move that stays within its tier
//! is *inner*, and a tier that has such moves is *open*.
//!
//! The solver sees a game as a [`Network`] of keys, so it is compiled once and not for each game.
//! A position's key is its slot in an index, or else the game's own packing of it.
//!
//! | Step | Where |
//! |---|---|
//! | Without an index, find each tier's keys, going forward from the start | `search/` |
//! | Cut the tiers into slabs | `plan.rs` |
//! | Solve a slab: make its moves, and look up what they lead to | `kernel.rs`, `reader.rs` |
//! | For a user's game, try its symmetries and un-moves on some positions | `spot_checks.rs` |
//! | On meeting an inner move, solve the whole tier at once | `open/` |
//! | Reduce a table of outcomes to what a probe needs | `free_slots.rs` |

mod checkpoint;
mod finder;
mod free_slots;
mod kernel;
mod links;
mod network;
mod open;
mod per_thread;
mod plan;
mod reader;
mod repeats;
mod search;
mod solved;
mod spot_checks;

pub(crate) use kernel::{solve, thread_bytes};
pub(crate) use network::{Child, Lists, Moves, Network, Portion, never_found};
pub(crate) use open::{MOST_OPEN_SLOTS, OPEN_BYTES_A_SLOT, has_cycle};
pub(crate) use plan::TierPlan;
pub(crate) use search::{Found, search};
pub(crate) use spot_checks::check_symmetries;

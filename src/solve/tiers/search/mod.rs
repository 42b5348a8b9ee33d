//! Finds the keys of every position that play can reach, tier by tier from the start.
//!
//! A tier is the distinct keys of the children of earlier tiers. Those wait as sorted runs, which
//! are merged one range of keys at a time. Each stretch of the result is coded for the table and
//! has its own children made at once, so no tier is ever whole in memory. Only an open tier is,
//! while the positions that its inner moves reach are added to it.

mod clusters;
mod forward;
mod found;
mod merged;
mod pending;
mod room;
mod runs;

pub(crate) use forward::search;
pub(crate) use found::Found;

//! Retrograde analysis, for tiers with cycles, in about a byte a place.
//!
//! Values spread backward from the ends of the game, the shortest distance first. A position is won
//! as soon as one move is known to win, and lost once its last is known to lose; so wins get the
//! shortest distance and losses the longest. What is never reached is a draw.
//!
//! Of a position's moves out of the tier only the best matters. It is that position's *exit*, and
//! so is the ending of a finished game. A place's state is one of these:
//!
//! | State | Is |
//! |---|---|
//! | 0 | A gap |
//! | Below `first_code - 2` | The inner moves that are not known to lose |
//! | `first_code - 2` | Some such moves, not counted until one loses |
//! | `first_code - 1` | An exit that draws, so that the place cannot be lost |
//! | From `first_code` on | A code, by its place in a list. An exit that wins is there from the first, until an inner move wins sooner |
//!
//! When the list outgrows a state's bits, its rarest finished codes are *retired*: their places are
//! listed apart, and share one state. If none are rare, the states get more bits.
//!
//! There is no queue of places, only a note of the chunks in which each code is to be found.

mod analysis;
mod follower;
mod spread;
mod step;
#[cfg(test)]
mod tests;

pub(super) use analysis::Analysis;
pub(super) use follower::{Follower, Followers};

//! Tuned solvers that several games share.

pub(crate) mod balanced;
mod ladder;
pub(crate) mod subset;

pub(crate) use ladder::{Ladder, Rung};

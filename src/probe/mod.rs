//! Answering probes: reading a position, finding a table that holds it, and wording the answer.

mod prober;
mod tables;

pub(crate) use prober::{AnyProber, GameProber, Query};

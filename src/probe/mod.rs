//! Answering probes: reading a position, finding a table that holds it, and wording the answer.

mod after;
mod batch;
mod prober;
mod query;
mod searches;
mod tables;
mod why;

pub(crate) use batch::find_each;
pub(crate) use prober::{GameProber, POSITIONS_SHARED_OUT};
pub use query::Query;

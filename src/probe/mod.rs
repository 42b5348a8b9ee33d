//! Answering probes: reading a position, finding a table that holds it, and wording the answer.

mod batch;
mod prober;
mod query;
mod tables;

pub(crate) use prober::{AnyProber, GameProber};
pub use query::Query;

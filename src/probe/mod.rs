//! Answering probes.

mod prober;

pub(crate) use prober::Oracle;
